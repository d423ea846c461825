//! Productions that only a back end tells apart from plainer ones.

use super::arithmetic::COMPARISONS;
use super::functions::Callee;
use super::loops::declared;
use super::{Generator, Mode, Production};
use crate::construct::Construct as C;
use crate::tree::{Expr, Kind, Range, Stmt, real_type};
use diffboard_ctypes::{Function, Qualifier, Scalar, Type};

pub const PRODUCTIONS: &[Production] = &[
    Production::statement(5, &[C::If], kept_comparison),
    Production::statement(5, &[], known_operands),
    Production::statement(1, &[C::Assignment], unchanged),
    Production::statement(2, &[C::Goto, C::BackwardGoto], irregular_loop),
    Production::statement(2, &[C::Goto, C::DeadCode], unreached_jumps),
    Production::declaration(2, &[C::TailCall, C::Call], forwarding_function),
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
    g.emit(Stmt::If(condition, then, Vec::new()));
    g.digest(kept);
    Some(())
}

/// Operations on variables whose values only an optimiser knows, and so computes by itself.
fn known_operands(g: &mut Generator) -> Option<()> {
    let ty = g.arithmetic_type();
    let [left, right] = [(); 2].map(|()| {
        let ty = if g.chance(0.2) { g.arithmetic_type() } else { ty };
        let value =
            g.constant_in(ty, if ty == Scalar::Char { Range::new(0, 127) } else { Range::of(ty) });
        let range = g.converted(&value, ty)?;
        Some(g.temporary(Expr { ty: ty.into(), range, ..value }))
    });
    let (left, right) = (left?, right?);
    g.list(1, 4, |g, _| {
        let operator = g.any_operator(left.scalar().common(right.scalar()));
        let mut result = g.combine(left.clone(), operator, right.clone());
        if g.uses(C::Cast, 0.3) {
            let ty = g.arithmetic_type();
            result = g.cast_to(ty, result);
        }
        g.digest(result);
    });
    Some(())
}

/// Stores what a place holds already.
fn unchanged(g: &mut Generator) -> Option<()> {
    let place = g.before(|g| g.repeatable_place(&|it| real_type(it).is_some()))?;
    (!place.is_punned).then(|| g.store_in(&place, place.clone().loaded()))
}

/// Blocks with labels, after each of which `jump` may go to one of them. Some read a variable that
/// others set to a constant, so its value depends on which jumps can be taken.
fn labelled_blocks(g: &mut Generator, jump: impl Fn(&mut Generator, Stmt) -> Stmt) {
    let labels = g.list(2, 4, |g, _| g.local_name("at"));
    let (state, may_compute) =
        (g.temporary(Expr::int(3).within(Range::new(3, 12))), !g.in_closed_scope());
    g.innermost().variables.pop();
    let address = |label| Expr::token(format!("&&{label}"), Type::Void.pointer());
    let any_jump = |g: &mut Generator| {
        let [one, other] = [(); 2].map(|()| g.pick(&labels));
        let goto = match may_compute && g.uses(C::ComputedGoto, 0.3) {
            true => {
                let condition = g.condition(0);
                let choose = |other| Kind::Conditional(condition, Some(address(one)), other);
                Stmt::ComputedGoto(address(other).wrapped(choose))
            }
            false => Stmt::Goto(one),
        };
        let statement = jump(g, goto);
        g.emit(statement);
    };
    if may_compute && g.uses(C::ComputedGoto, 0.5) {
        let label = address(g.pick(&labels));
        g.variable(Type::Void.pointer().qualified(Qualifier::Volatile), &label.to_string());
    }
    g.chance(0.6).then(|| g.part(any_jump));
    g.list(labels.len(), labels.len(), |g, index| {
        g.emit(Stmt::Label(labels[index].clone()));
        match g.pick(&[None, None, Some(3), Some(12)]) {
            Some(value) => g.emit(Stmt::Expression(state.clone().with("=", Expr::int(value)))),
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
    let count = counter.expr().wrapped(|it| Kind::Postfix(it, "++"));
    let has_turns = count.test("<", Expr::int(turns as i128));
    g.repeated(turns, |g| {
        labelled_blocks(g, |g, goto| {
            Stmt::If(g.condition(1).test("&&", has_turns.clone()), vec![goto], Vec::new())
        })
    });
    Some(())
}

/// Jumps that never run, and so may make loops without an end and blocks that nothing leads to.
fn unreached_jumps(g: &mut Generator) -> Option<()> {
    let never = g.false_condition()?;
    let body = g.block(|g| {
        labelled_blocks(g, |g, goto| match g.below(4) {
            0 | 1 => goto,
            2 => Stmt::If(Expr::int(g.pick(&[5, 0])), vec![goto], Vec::new()),
            _ => Stmt::If(g.condition(1), vec![goto], Vec::new()),
        })
    });
    g.emit(Stmt::If(never, body, Vec::new()));
    Some(())
}

/// A function that hands its parameters on in another order, so that their registers change places.
fn forwarding_function(g: &mut Generator) -> Option<()> {
    let suits = |it: &&Callee| it.parameters.len() > 1 && !it.ty.variadic && !it.is_leaf;
    let callees = Vec::from_iter(g.callees.iter().filter(suits).cloned());
    let callee = &callees[g.among(&Vec::from_iter(callees.iter().map(|it| it.key)))?];
    let mut parameters = callee.parameters.clone();
    let (turn, swapped) = (g.below(parameters.len()), g.between(1, parameters.len() - 1));
    parameters.rotate_left(turn);
    parameters.swap(0, swapped);
    let types = parameters.iter().map(|it| it.ty.clone()).collect();
    let ty = Function { parameters: types, ..callee.ty.clone() };
    let own = Callee { key: g.key(), name: g.name("f"), ty, parameters, ..callee.clone() };
    let call = g.call_of(callee, callee.parameters.iter().map(|it| it.expr()).collect());
    let statement =
        if call.ty == Type::Void { Stmt::Expression(call) } else { Stmt::Return(Some(call)) };
    g.outside(|g| {
        g.define_function("", &own.name, &own.ty, &own.parameters, |g| g.emit(statement))
    });
    g.callees.push(own);
    Some(())
}
