//! Lists of statements, branches, and code that never runs.

use super::{Generator, Mode, Production};
use crate::construct::Construct as C;
use crate::tree::{Expr, Kind, Stmt, if_else, if_then};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::open(14, &[C::If], branch),
    Production::open(1, &[C::DeadCode], dead_branch),
    Production::statement(1, &[C::DoWhile], once),
    Production::statement(2, &[C::DiscardedValue], discarded),
    Production::printing(2, &[], |g| {
        let number = g.before(|g| g.expression(Mode::RUN_TIME, g.options.size.depth));
        g.keep(number);
        Some(())
    }),
];

impl Generator {
    pub(super) fn may_nest(&self) -> bool {
        self.frame.nesting <= self.options.size.nesting
    }

    pub fn statement(&mut self) {
        self.statements(1, 1);
    }

    /// Emits from `least` to `most` statements and declarations.
    pub fn statements(&mut self, least: usize, most: usize) {
        let is_listed = std::mem::replace(&mut self.frame.exits.is_listed, true);
        self.list(least, most, |g, _| {
            g.maybe_label();
            g.any_statement();
        });
        if !is_listed {
            self.place_labels();
        }
        self.frame.exits.is_listed = is_listed;
    }

    /// The statements that an `if` or a loop controls.
    pub fn body(&mut self) -> Vec<Stmt> {
        self.block(|g| {
            g.statements(1, g.options.size.statements);
            g.digest_block();
            g.maybe_label();
        })
    }
}

fn branch(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let (condition, then) = (g.condition(g.options.size.depth), g.body());
    let otherwise = if g.chance(0.4) { g.body() } else { Vec::new() };
    g.emit(if_else(condition, then, otherwise));
    Some(())
}

/// `do { } while (0)`, which `break` and `continue` leave.
fn once(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let in_loop = std::mem::replace(&mut g.frame.exits.in_loop, true);
    let body = g.body();
    g.frame.exits.in_loop = in_loop;
    g.emit(Stmt::DoWhile(body, Expr::int(0)));
    Some(())
}

/// An expression that is there only for its effects, which may depend on a condition.
fn discarded(g: &mut Generator) -> Option<()> {
    let depth = g.options.size.depth;
    let expression = match g.choose(&[C::Plain, C::Logical, C::Conditional]) {
        C::Logical => g.condition(1).with(g.pick(&["&&", "||"]), g.assignment(depth)?),
        C::Conditional => {
            let (condition, then) = (g.condition(1), g.before(|g| g.assignment(depth))?);
            g.assignment(depth)?.wrapped(|it| Kind::Conditional(condition, Some(then), it))
        }
        _ => g.expression(Mode::RUN_TIME, depth).discarded(),
    };
    g.emit(expression);
    Some(())
}

/// Only a jump can enter it.
fn dead_branch(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let body = g.body();
    let branch = match g.chance(0.4) {
        true => if_else(1, g.body(), body),
        false => if_then(0, body),
    };
    g.emit(branch);
    Some(())
}
