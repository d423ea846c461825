//! The productions that store: assignments, increments and sums.

use super::effects::Use;
use super::places::Place;
use super::values::pointee;
use super::{Access, Generator, Mode, Production};
use crate::construct::Construct as C;
use crate::tree::{Expr, Kind, Range, real_type};
use diffboard_ctypes::{Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::statement(50, &[], |g| {
        let place = g.before(|g| {
            let place = g.find_place(Some(Access::Write), &|it| real_type(it).is_some())?;
            let assignment = g.store(&place, g.options.size.depth);
            g.emit(assignment);
            Some(place)
        })?;
        if is_repeatable(&place.expr) && g.chance(0.25) {
            g.digest(place.loaded());
        }
        Some(())
    }),
    Production::statement(4, &[C::StructCopy], |g| copy(g, |it| it.record().is_some())),
    Production::statement(4, &[C::Pointer], |g| copy(g, |it| pointee(it).is_some())),
    Production::statement(6, &[C::Accumulator], accumulate),
    Production::number(3, &[C::Assignment], assigned),
];

impl Generator {
    /// Stores to a number that is in scope. Its own value has no certain type.
    pub fn assignment(&mut self, depth: usize) -> Option<Expr> {
        self.attempt(|g| {
            let place = g.find_place(Some(Access::Write), &|it| real_type(it).is_some())?;
            Some(g.store(&place, depth))
        })
    }

    fn store(&mut self, place: &Place, depth: usize) -> Expr {
        let ways = [
            C::Plain,
            C::Plain,
            C::Plain,
            C::CompoundAssignment,
            C::CompoundAssignment,
            C::Increment,
        ];
        let way = if place.expr.ty.scalar().is_some() { self.choose(&ways) } else { C::Plain };
        // The members of a union overlap, and an assignment's operands may not.
        self.claim(match way {
            _ if place.is_punned || place.is_volatile => (place.region, Use::Write),
            C::Plain => (place.region, Use::Target),
            _ => (place.region, Use::Read),
        });
        let stored = match way {
            C::Plain => {
                let value = self.expression(Mode::RUN_TIME, depth);
                self.assign(place, value)
            }
            _ => self.update(place, way == C::Increment, depth),
        };
        self.claim((place.region, Use::Write));
        stored.within(place.expr.range)
    }

    /// `place = value`, with `value` narrowed if the place cannot hold it.
    pub fn assign(&mut self, place: &Place, value: Expr) -> Expr {
        let (ty, range) = (place.expr.scalar(), place.expr.range);
        let wraps = value.is_integer() && self.wraps(place);
        let value = if wraps { value } else { self.storable(value, ty, range) };
        place.expr.set(value)
    }

    /// Whether it is a bit-field that any integer may be stored in.
    fn wraps(&mut self, place: &Place) -> bool {
        place.width.is_some() && (place.expr.scalar().is_unsigned() || self.take(C::Wrapping))
    }

    fn update(&mut self, place: &Place, is_increment: bool, depth: usize) -> Expr {
        let (old, ty) = (place.clone().loaded(), place.expr.scalar());
        let (operator, right) = match is_increment {
            true => (self.pick(&["+", "-"]), Expr::int(1)),
            false => self.operation(old.scalar(), Mode::RUN_TIME, depth.saturating_sub(1)),
        };
        // A wide bit-field is computed with in a type that compilers do not agree on.
        let is_certain = place.width.is_none() || old.is_bit_field;
        let is_kept = self.result(&old, operator, &right).is_some_and(|(computed, range)| {
            let new = Expr::token("", computed).within(range);
            (computed.is_integer() && self.wraps(place))
                || self.converted(&new, ty).is_some_and(|it| place.expr.range.contains(it))
        });
        if is_kept && is_certain {
            let (target, twice) = (place.expr.clone(), if operator == "+" { "++" } else { "--" });
            return match is_increment && ty != Scalar::Bool {
                true if self.chance(0.5) => target.wrapped(|it| Kind::Prefix(twice, it)),
                true => target.wrapped(|it| Kind::Postfix(it, twice)),
                false => target.update(operator, right),
            };
        }
        let value = match is_repeatable(&place.expr) && !place.is_volatile && !place.is_punned {
            true => self.combine(old, operator, right),
            false => right,
        };
        self.assign(place, value)
    }
}

/// Whether an lvalue is so simple that it can be written twice.
fn is_repeatable(expr: &Expr) -> bool {
    match &*expr.kind {
        Kind::Token(_) => !super::places::is_volatile(&expr.ty),
        Kind::Prefix("*", inner) | Kind::Member(inner, ..) => is_repeatable(inner),
        Kind::Index(left, right) | Kind::Binary(left, "&" | "%" | "+", right) => {
            is_repeatable(left) && is_repeatable(right)
        }
        _ => false,
    }
}

fn assigned(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    mode.runs().then_some(())?;
    let place = g.find_place(Some(Access::Write), &|it| real_type(it).is_some())?;
    let stored = g.store(&place, depth);
    let ty = place.expr.scalar();
    Some(match place.width {
        Some(_) => stored.cast(ty).within(place.expr.range),
        None => place.typed(stored),
    })
}

/// Assigns a struct, a union or a pointer.
fn copy(g: &mut Generator, wanted: fn(&Type) -> bool) -> Option<()> {
    let place = g.find_place(Some(Access::Write), &wanted)?;
    let assignment = copy_to(g, place, g.options.size.depth);
    g.emit(assignment);
    Some(())
}

pub(super) fn copy_to(g: &mut Generator, place: Place, depth: usize) -> Expr {
    g.claim((place.region, Use::Target));
    let ty = &place.expr.ty;
    let value = match pointee(ty) {
        Some(_) => g.pointer(ty, place.reach, Mode::RUN_TIME, depth),
        None => g.value(ty, Mode::RUN_TIME, depth),
    };
    g.claim((place.region, Use::Write));
    place.expr.set(value)
}

/// Adds to a signed sum, by so little that all the turns of the loops around it cannot overflow it.
fn accumulate(g: &mut Generator) -> Option<()> {
    let trips = g.frame.trips;
    let step = |it: &super::scope::Variable| it.slack / 2 / trips.div_ceil(it.trips) as i128;
    let sum = g.pick_variable(|g, it| step(it) > 1 && g.may((it.region, Use::Write)))?;
    g.variable_mut(&sum.name)?.slack /= 2;
    g.claim((sum.region, Use::Read));
    let mode = Mode { reals: !sum.expr().is_integer(), ..Mode::RUN_TIME };
    let term = g.expression(mode, g.options.size.depth);
    let term = g.fit(term, Range::up_to(step(&sum)));
    g.claim((sum.region, Use::Write));
    let sum = sum.expr().with(g.pick(&["+=", "+=", "-="]), term);
    g.emit(sum);
    Some(())
}
