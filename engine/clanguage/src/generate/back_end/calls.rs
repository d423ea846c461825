//! Calls whose arguments are in the way of other values.

use crate::construct::Construct as C;
use crate::generate::functions::{Callee, function_address};
use crate::generate::{Generator, Mode, Production, Scope};
use crate::tree::{Expr, Stmt, braces, function, returning};
use diffboard_ctypes::Type;

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::declaration(2, &[C::TailCall, C::Call], forwarding_function),
    Production::declaration(2, &[C::ManyArguments, C::Call], |g| {
        (g.frame.nesting < 2 && !g.frame.is_leaf).then(|| g.define_callee(long_head, 1, 0))
    }),
    Production::number(3, &[C::FunctionPointer, C::Call], computed_callee),
];

/// A function that hands its parameters on in another order, so that their registers change places.
fn forwarding_function(g: &mut Generator) -> Option<()> {
    let suits = |it: &&Callee| it.parameters.len() > 1 && !it.ty.variadic && !it.is_leaf;
    let callees = Vec::from_iter(g.callees.iter().filter(suits).cloned());
    let callee = &callees[g.among(&Vec::from_iter(callees.iter().map(|it| it.key)))?];
    let mut parameters = callee.parameters.clone();
    let (turn, swapped) = (g.below(parameters.len()), g.between(1, parameters.len() - 1));
    parameters.rotate_left(turn);
    parameters.swap(0, swapped);
    let head = Callee::new(g.key(), g.name("f"), callee.ty.returns.clone(), parameters, Vec::new());
    let own = Callee { claims: callee.claims.clone(), work: callee.work, ..head };
    let call = g.call_of(callee, callee.parameters.iter().map(|it| it.expr()).collect());
    let statement = if call.ty == Type::Void { Stmt::Expression(call) } else { returning(call) };
    g.outside(|g| {
        g.define_function("", &own.name, &own.ty, &own.parameters, |g| g.emit(statement))
    });
    g.callees.push(own);
    Some(())
}

/// More parameters of one kind than there are registers for them, with a few others in between.
fn long_head(g: &mut Generator) -> Callee {
    let (key, name, returns) = (g.key(), g.name("f"), g.arithmetic_type().into());
    let usual: Type = match g.choose(&[C::Plain, C::Floating, C::Floating, C::StructValue]) {
        C::Floating => g.floating_type().into(),
        C::StructValue if g.take(C::Struct) => g.small_struct(),
        _ => g.integer_type().into(),
    };
    let least = if g.chooser.is_replay() { 0 } else { 7 };
    let parameters = g.list(least, 13, |g, _| {
        let ty = if g.chance(0.15) { g.arithmetic_type().into() } else { usual.clone() };
        g.parameter(&ty, ty.record().is_some())
    });
    Callee::new(key, name, returns, parameters, Vec::new())
}

/// A call whose target takes registers, or another call, to compute.
fn computed_callee(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let callee = g.pick_callee(mode, |it| mode.admits(it))?;
    let arguments = g.start_call(&callee, depth.min(1));
    let (name, address) = (g.name("target"), function_address(&callee.name, &callee.ty));
    let target = match g.uses(C::Array, 0.5) {
        true => {
            let table = Expr::token(name, address.ty.clone().array(2));
            g.emit_in(Scope::File, table.is(braces((&address, &address))));
            table.at(g.index(2))
        }
        false => {
            let head = function(&name, &address.ty, ());
            g.emit_in(Scope::File, head.body(returning(address)));
            head.expr().call(())
        }
    };
    Some(target.call(arguments).within(g.call_of(&callee, Vec::new()).range))
}
