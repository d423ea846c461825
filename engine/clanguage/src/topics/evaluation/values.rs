//! Structs and pointers as the values of assignments, calls, `?:` and all else.

use crate::topics::crossing::wrapped;
use crate::topics::shared::*;

pub fn of_structs(g: &mut Generator) {
    let kind = if g.uses(C::Union, 0.3) { RecordKind::Union } else { RecordKind::Struct };
    let ty = g.record_type(kind, 4);
    let source = any_object(g, &ty, ());
    fill(g, &source);
    let counter = Counter::new(g);
    let mut value = if g.chance(0.5) { source.address().at(counter.tick(0)) } else { source };
    g.list(1, 3, |g, _| {
        value = match g.uses(C::Conditional, 0.2) {
            true => {
                let other = filled(g, &ty);
                g.pick(&[
                    counter.tick(1).select(&value, &other),
                    counter.tick(0).select(&other, &value),
                ])
            }
            false => wrapped(g, value.clone(), Mode::RUN_TIME),
        };
    });
    let leaves = first_leaves(&ty);
    let leaf = g.pick(&leaves);
    let is_read =
        g.uses(C::MemberAccess, 0.5) && (!leaf.path.contains('[') || g.take(C::TemporaryArray));
    if is_read && leaf.ty.scalar().is_some() {
        g.show("member", value.part(&leaf.path));
    } else if g.uses(C::DiscardedValue, 0.15) {
        g.emit(value);
    } else {
        let copy = g.variable(ty, value);
        observe_leaves(g, "copy", &copy);
    }
    counter.observe(g);
}

/// A value from whatever is in scope.
pub fn of_any_type(g: &mut Generator) {
    let ty = match g.choose(&[C::Plain, C::Struct, C::Struct, C::Pointer, C::Pointer]) {
        C::Struct => g.record_type(RecordKind::Struct, 3),
        C::Pointer => g.object_type(2).pointer(),
        _ => g.leaf_type(),
    };
    g.list(1, 2, |g, _| {
        let (storage, length) = (g.storage(), g.below(3));
        g.declare(storage, &if length == 0 { ty.clone() } else { ty.clone().array(length) })
    });
    let mut value = g.value(&ty, Mode::RUN_TIME, 1).promoted();
    g.list(1, 2, |g, _| value = wrapped(g, value.clone(), Mode::RUN_TIME));
    let Type::Pointer(target) = value.ty.plain() else { return g.keep(value) };
    let leaves = first_leaves(target);
    let leaf = g.pick(&leaves);
    match leaf.ty.scalar() {
        _ if g.uses(C::Condition, 0.2) => use_as_condition(g, &value),
        Some(_) => g.show("reached", value.target().part(&leaf.path)),
        None => g.keep(value),
    }
}

/// A struct's new value is complete before it replaces the old one that it is computed from.
pub fn self_assignment(g: &mut Generator) {
    let (scalar, count) = (g.arithmetic_type().max(SignedChar), g.between(2, 5));
    let ty =
        g.struct_of((0..count).map(|index| Member::new(format!("m{index}"), scalar)).collect());
    let reversed = |member: &dyn Fn(&str) -> Expr| {
        braces(Vec::from_iter((0..count).rev().map(|index| member(&format!("m{index}")))))
    };
    let (object, r) = (any_object(g, &ty, ()), Expr::token("r", &ty));
    fill(g, &object);
    let value = match g.choose(&[C::Plain, C::Pointer, C::CompoundLiteral]) {
        C::CompoundLiteral => compound_literal(&ty, reversed(&|it| object.member(it))),
        C::Pointer => {
            let x = Expr::token("x", pointer_to(&ty));
            let body = (r.is(reversed(&|it| x.arrow(it))), returning(r));
            static_function(g, "f", &ty, &x, body).call(object.address())
        }
        _ => {
            let x = Expr::token("x", &ty);
            let body = (r.is(reversed(&|it| x.member(it))), returning(r));
            let f = static_function(g, "f", &ty, &x, body);
            f.call(f.call(f.call(&object)))
        }
    };
    g.emit(object.set(value));
    observe_leaves(g, "reversed", &object);
}
