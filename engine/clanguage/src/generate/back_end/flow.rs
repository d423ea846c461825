//! Branches and jumps that make unusual graphs of blocks.

use crate::construct::Construct as C;
use crate::generate::arithmetic::COMPARISONS;
use crate::generate::loops::{declared, stepped};
use crate::generate::{Generator, Mode, Production};
use crate::tree::{Expr, Range, Stmt, if_else, if_then, label_address};
use diffboard_ctypes::{Qualifier, Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::statement(5, &[C::If], kept_comparison),
    Production::statement(2, &[C::Goto, C::BackwardGoto], irregular_loop),
    Production::statement(2, &[C::Goto, C::DeadCode], unreached_jumps),
    Production::statement(3, &[C::EmptyStatement], empty_branches),
];

/// A comparison that decides a branch, and is also needed as a number.
fn kept_comparison(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let comparison = g.before(|g| match g.chance(0.4) {
        true => {
            let right = g.expression(Mode::RUN_TIME, 0);
            let (left, operator) =
                (g.constant_in(right.scalar(), right.range), g.pick(&COMPARISONS));
            g.combine(left, operator, right)
        }
        false => g.comparison(Mode::RUN_TIME, 0),
    });
    let kept = g.temporary(comparison);
    let then = g.block(|g| {
        g.digest(Expr::int(3));
        g.statements(0, 1);
    });
    let condition = if g.chance(0.25) { g.prefixed("!", kept.clone()) } else { kept.clone() };
    g.emit(if_then(condition, then));
    g.digest(kept);
    Some(())
}

/// Blocks with labels, after each of which `jump` may go to one of them. Some read a variable that
/// others set to a constant, so its value depends on which jumps can be taken.
fn labelled_blocks(g: &mut Generator, jump: impl Fn(&mut Generator, Stmt) -> Stmt) {
    let labels = g.list(2, 4, |g, _| g.local_name("at"));
    let (state, may_compute) =
        (g.temporary(Expr::int(3).within(Range::new(3, 12))), !g.in_closed_scope());
    g.innermost().variables.pop();

    let any_jump = |g: &mut Generator| {
        let [one, other] = [(); 2].map(|()| g.pick(&labels));
        let goto = match may_compute && g.uses(C::ComputedGoto, 0.3) {
            true => Stmt::ComputedGoto(
                g.condition(0).select(label_address(&one), label_address(&other)),
            ),
            false => Stmt::Goto(one),
        };
        let statement = jump(g, goto);
        g.emit(statement);
    };
    if may_compute && g.uses(C::ComputedGoto, 0.5) {
        let label = label_address(&g.pick(&labels));
        g.variable(Type::Void.pointer().qualified(Qualifier::Volatile), label);
    }
    g.chance(0.6).then(|| g.part(any_jump));
    g.list(labels.len(), labels.len(), |g, index| {
        g.emit(Stmt::Label(labels[index].clone()));
        match g.pick(&[None, None, Some(3), Some(12)]) {
            Some(value) => g.emit(state.set(Expr::int(value))),
            None => g.digest(state.clone()),
        }
        let statements = g.sealed(|g| g.statements(0, 1));
        g.emit_all(statements);
        g.chance(0.8).then(|| any_jump(g));
    });
}

/// Loops that have several entries. All their jumps count, and so come to an end.
fn irregular_loop(g: &mut Generator) -> Option<()> {
    let turns = g.pick(&[2, 3, 5]);
    g.has_room(turns).then_some(())?;
    let counter = g.counter(Scalar::Unsigned, Range::of(Scalar::Unsigned));
    g.emit(declared(&counter, Some(Expr::int(0))));
    let has_turns = stepped(&counter, 1).with("<", Expr::int(turns as i128));
    g.repeated(turns, |g| {
        labelled_blocks(g, |g, goto| if_then(g.condition(1).with("&&", has_turns.clone()), goto))
    });
    Some(())
}

/// Jumps that never run, and so may make loops without an end and blocks that nothing leads to.
fn unreached_jumps(g: &mut Generator) -> Option<()> {
    let never = g.false_condition()?;
    let body = g.block(|g| {
        labelled_blocks(g, |g, goto| match g.below(4) {
            0 | 1 => goto,
            2 => if_then(Expr::int(g.pick(&[5, 0])), goto),
            _ => if_then(g.condition(1), goto),
        })
    });
    g.emit(if_then(never, body));
    Some(())
}

/// Branches that hold nothing, so that both of their edges lead to one block.
fn empty_branches(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let nothing = || vec![Stmt::Empty];
    let statement = match g.choose(&[C::Plain, C::Plain, C::Switch, C::While]) {
        C::Switch => {
            let selector = g.before(|g| g.expression(Mode::RUN_TIME.without_reals(), 1));
            let labels = [Stmt::Default, Stmt::Case(Expr::int(1), None)].into_iter();
            let body = labels.take(g.below(3)).flat_map(|label| [label, Stmt::Empty]);
            Stmt::Switch(selector, body.collect())
        }
        C::While => {
            let turns = g.turns()?;
            let counter = g.counter(Scalar::Int, Range::new(0, turns as i128));
            g.emit(declared(&counter, Some(Expr::int(0))));
            let has_turns = stepped(&counter, 1).with("<", Expr::int(turns as i128 - 1));
            let condition = g.repeated(turns, |g| g.condition(1));
            g.emit(Stmt::While(has_turns.with("&&", condition), nothing()));
            g.digest(counter.expr());
            return Some(());
        }
        _ => {
            let condition = g.condition(1);
            if_else(condition, nothing(), if g.chance(0.5) { g.body() } else { Vec::new() })
        }
    };
    g.emit(statement);
    Some(())
}
