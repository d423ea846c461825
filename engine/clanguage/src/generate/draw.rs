//! Draws a production for an expression, a statement or a declaration.

use super::effects::{Region, Use};
use super::productions::{Entry, Menu, Planted, PlantedItem, Rule};
use super::{Generator, Mode, Phase};
use crate::choices::Role;
use crate::tree::{Expr, real_type};
use diffboard_ctypes::{Random, Scalar, Type};
use std::panic::Location;

/// How many productions are tried in one place.
const ATTEMPTS: usize = 6;

impl Generator {
    /// Any number, with at most `depth` levels of operators.
    pub fn expression(&mut self, mode: Mode, depth: usize) -> Expr {
        let in_directive = mode.phase == Phase::Preprocessing;
        let outer = std::mem::replace(&mut self.in_directive, in_directive);
        let mut number =
            self.part_as(Role::Expression, 0, |g| g.operand(|g| g.any_number(mode, depth)));
        self.in_directive = outer;
        if mode.phase == Phase::Translation {
            number = self.folded(number);
        }
        if in_directive {
            // In `#if`, every integer has the widest type of its signedness.
            let is_unsigned = number.scalar().is_unsigned();
            number.ty =
                if is_unsigned { Scalar::UnsignedLongLong } else { Scalar::LongLong }.into();
        }
        number
    }

    fn any_number(&mut self, mode: Mode, depth: usize) -> Expr {
        if let Some(constant) = self.chooser.constant() {
            return Expr::int([0, -7, 1_234_567_891][constant]);
        }
        if let Some(Planted::Expression(rule)) = self.planted.clone()
            && let Some(number) = self.plant(0.2, |g| rule(g, mode, depth))
        {
            return number;
        }
        let menu = if depth > 0 && self.chance(0.85) { Menu::Numbers } else { Menu::Leaves };
        let number = self.draw(menu, |g, rule| match rule {
            Rule::Leaf(write) | Rule::Number(write) => {
                write(g, mode, depth.saturating_sub(1)).filter(|it| mode.reals || it.is_integer())
            }
            _ => None,
        });
        let number = number.unwrap_or_else(|| Expr::int(self.pick(&[1, 0, 2, 3, -1])));
        self.maybe_wrapped(number, mode)
    }

    /// A value that an object of type `ty` can hold, unless that is an array.
    pub fn value(&mut self, ty: &Type, mode: Mode, depth: usize) -> Expr {
        if let Some(scalar) = real_type(ty) {
            return self.number_for(scalar, self.usual_range(ty), mode, depth);
        }
        self.part(|g| {
            g.operand(|g| {
                let value = g.draw(Menu::Values, |g, rule| match rule {
                    Rule::Value(write) => write(g, ty, mode, depth),
                    _ => None,
                });
                let value = value.unwrap_or_else(|| g.new_value(ty));
                g.maybe_wrapped(value, mode)
            })
        })
    }

    fn maybe_wrapped(&mut self, inner: Expr, mode: Mode) -> Expr {
        if self.menus.0[Menu::Wrappers as usize].is_empty() || !self.chance(0.1) {
            return inner;
        }
        let wrapped = self.draw(Menu::Wrappers, |g, rule| match rule {
            Rule::Wrapper(wrap) => Some(wrap(g, inner.clone().promoted(), mode)),
            _ => None,
        });
        wrapped.unwrap_or(inner)
    }

    /// Emits a statement, or now and then a declaration. In a reduced program it may be nothing.
    pub(super) fn any_statement(&mut self) {
        self.frame.work += self.frame.trips;
        self.part_as(Role::Statement, 0, |g| {
            match g.chooser.holds(Role::Expression) && g.may((Region::Output, Use::Write)) {
                true => {
                    let number = g.before(|g| g.expression(Mode::RUN_TIME, g.options.size.depth));
                    g.keep(number);
                }
                false => g.drawn_statement(),
            }
        });
    }

    fn drawn_statement(&mut self) {
        if let Some(Planted::Statement(rule)) = self.planted.clone()
            && self.may_print()
            && self.plant(0.1 + 0.1 * self.frame.nesting as f64, |g| g.printing(&*rule)).is_some()
        {
            return;
        }
        if self.chance(0.12) {
            return self.declaration();
        }
        self.frame.nesting += 1;
        self.before(|g| {
            g.draw(Menu::Statements, |g, rule| match rule {
                Rule::Open(write) => g.enclosed(&write),
                Rule::Statement(write) => g.without_entries(|g| g.enclosed(&write)),
                Rule::Printing(write) if g.may_print() => g.printing(&write),
                _ => None,
            })
        });
        self.frame.nesting -= 1;
    }

    fn printing(&mut self, write: &PlantedItem) -> Option<()> {
        self.without_entries(|g| g.enclosed(write))?;
        self.claim_output();
        Some(())
    }

    fn enclosed(&mut self, write: &PlantedItem) -> Option<()> {
        let mut applied = None;
        let items = self.block(|g| applied = write(g));
        applied.map(|()| self.emit_all(items))
    }

    /// Emits a declaration in the current scope, file or block.
    pub fn declaration(&mut self) {
        self.part_as(Role::Definition, 0, |g| {
            if let Some(Planted::Declaration(rule)) = g.planted.clone()
                && g.plant(0.4, |g| rule(g)).is_some()
            {
                return;
            }
            g.before(|g| {
                g.draw(Menu::Declarations, |g, rule| match rule {
                    Rule::Declaration(write) => write(g),
                    _ => None,
                })
            });
        });
    }

    /// Emits random code that uses `planted` exactly once, and tells whether it found a place.
    pub fn somewhere(&mut self, planted: Planted) -> bool {
        let outer = self.planted.replace(planted);
        let most = self.options.size.statements;
        match self.at_file_scope() {
            true => drop(self.list(0, most, |g, _| g.declaration())),
            false => self.statements(0, most),
        }
        let is_placed = match std::mem::replace(&mut self.planted, outer) {
            None => Some(()),
            Some(Planted::Declaration(rule)) => self.attempt(|g| rule(g)),
            Some(_) if self.at_file_scope() => None,
            Some(Planted::Statement(rule)) => self.attempt(|g| g.before(|g| g.printing(&*rule))),
            Some(Planted::Expression(rule)) => self.attempt(|g| {
                let number = g.before(|g| rule(g, Mode::RUN_TIME, 1))?;
                g.keep(number);
                Some(())
            }),
        };
        is_placed.is_some()
    }

    fn plant<T>(&mut self, chance: f64, write: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.is_repeated || self.frame.is_leaf || !self.chance(chance) {
            return None;
        }
        self.attempt(|g| {
            g.planted = None;
            write(g)
        })
    }

    /// What the first production that applies gives, of a few that are drawn from `menu`.
    #[track_caller]
    fn draw<T>(&mut self, menu: Menu, apply: impl Fn(&mut Self, Rule) -> Option<T>) -> Option<T> {
        for _ in 0..ATTEMPTS {
            let mut is_drawn = false;
            let written = self.attempt(|g| {
                let entries = &g.menus.0[menu as usize];
                let count = entries.len() as u32 + 1;
                let number = g.chooser.number(Location::caller(), count, |it| lot(entries, it));
                let entry = entries[(number as usize).checked_sub(1)?];
                is_drawn = true;
                if entry.weight == 0.0 || (g.is_repeated && !entry.is_own) {
                    return None;
                }
                g.used.extend(entry.production.needs);
                apply(g, entry.production.rule)
            });
            if written.is_some() || !is_drawn {
                return written;
            }
        }
        None
    }

    /// What `write` gives. If that is `None`, all that it emitted and used is taken back.
    #[track_caller]
    pub fn attempt<T>(&mut self, write: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (used, callees, planted) = (self.used.len(), self.callees.len(), self.planted.clone());
        let file = (self.file.items.len(), self.file.variables.len());
        let block = (self.innermost().items.len(), self.innermost().variables.len());
        let (claims, after) = (self.frame.effects.open.len(), self.around.after.len());
        let written = self.part(write);
        if written.is_none() {
            self.used.truncate(used);
            self.callees.truncate(callees);
            self.planted = planted;
            self.file.items.truncate(file.0);
            self.file.variables.truncate(file.1);
            self.innermost().items.truncate(block.0);
            self.innermost().variables.truncate(block.1);
            self.frame.effects.open.truncate(claims);
            self.around.after.truncate(after);
        }
        written
    }
}

/// One more than the position of an entry, drawn by weight, or 0 if none has any.
fn lot(entries: &[Entry], random: &mut Random) -> u32 {
    let mut left = random.fraction() * entries.iter().map(|it| it.weight).sum::<f64>();
    let position = entries.iter().position(|it| {
        left -= it.weight;
        left < 0.0
    });
    position.map_or(0, |it| it as u32 + 1)
}
