//! Variable arguments: every way to hold a `va_list`, and every place for a `va_arg`.

use super::{maybe_through_pointer, parameter_types, promoted, typed_argument};
use crate::topics::crossing::wrapped;
use crate::topics::shared::*;

pub fn arguments(g: &mut Generator) {
    let list =
        if g.uses(C::Builtin, 0.2) { VaList::new("__builtin_", "list") } else { g.va_list("list") };
    let mut named = match g.uses(C::ManyArguments, 0.15) {
        true => parameter_types(g),
        false => g.list(0, 2, |g, _| value_type(g)),
    };
    named.push(g.variant(&[(C::Plain, Int), (C::Floating, Double)]).into());
    let types = match g.uses(C::StructArgument, 0.3) {
        true => g.list(
            1,
            3,
            |g, _| if g.chance(0.6) { g.small_struct() } else { two_register_struct(g) },
        ),
        false if g.uses(C::Floating, 0.2) => vec![Double.into(); g.pick(&[2, 3, 10])],
        false => parameter_types(g),
    };
    let read_all = |g: &mut Generator, list: &VaList| {
        for (index, ty) in types.iter().map(promoted).enumerate() {
            g.part(|g| read(g, list, &ty, &format!("argument{index}")));
        }
    };
    let ways = [C::VaListArgument, C::VaListPointer, C::VaCopy, C::Loop, C::OutParameter];
    let (way, first) = (g.sometimes(0.5, &ways), promoted(&types[0]).typedef(g.name("First")));
    let reader = match way {
        C::VaListArgument => {
            let head = static_head(g, "read", Type::Void, &list.lvalue);
            Some(define(g, &head, |g| read_all(g, &list)))
        }
        C::VaListPointer => {
            let pointer = Expr::token("list", pointer_to(&list.lvalue.ty));
            let head = static_head(g, "read", Type::Void, &pointer);
            Some(define(g, &head, |g| read_all(g, &list.held_at(pointer.target()))))
        }
        // A function with no object of its own.
        C::OutParameter => {
            global(g, Stmt::Definition(first.clone()));
            let to = Expr::token("to", pointer_to(&first));
            Some(static_function(
                g,
                "read",
                Type::Void,
                (&list.lvalue, &to),
                to.at(1).set(list.next(&first)),
            ))
        }
        _ => None,
    };
    let (parameters, round) = (numbered(&named), Expr::token("round", Int));
    let head = Declaration::from(Type::Void).variadic_function(&parameters).named(&g.name("f"));
    let function = define(g, &head.prefixed("static"), |g| {
        let held = declare_anywhere(g, &list);
        let around = |body| if way == C::Loop { counting_declared(&round, 2, body) } else { body };
        nest(g, around, |g| {
            g.emit(held.start(&parameters[named.len() - 1]));
            match (way, reader) {
                (C::VaListPointer, Some(reader)) => g.emit(reader.call(held.lvalue.address())),
                (C::OutParameter, Some(reader)) => {
                    let taken = Expr::token("taken", first.array(2));
                    g.emit((taken.declared(), reader.call((&held.lvalue, &taken))));
                    observe_leaves(g, "argument0", &taken.at(1));
                }
                (_, Some(reader)) => g.emit(reader.call(&held.lvalue)),
                (C::VaCopy, _) => {
                    let copy = list.held_at(Expr::token("copy", &list.lvalue.ty));
                    g.emit((copy.declared(), copy.copy(&held)));
                    read_all(g, &held);
                    read_all(g, &copy);
                    g.emit(copy.end());
                }
                _ => read_all(g, &held),
            }
            g.emit(held.end());
        });
        observe_each(g, &parameters[..1]);
    });
    let arguments =
        Vec::from_iter(named.iter().chain(&types).map(|ty| g.part(|g| typed_argument(g, ty))));
    let callee = maybe_through_pointer(g, function, 0.2);
    g.emit(callee.call(arguments));
}

/// Declares `list`, or another place that holds one.
fn declare_anywhere(g: &mut Generator, list: &VaList) -> VaList {
    let (own, ty) = (&list.lvalue, &list.lvalue.ty);
    let (lists, pointer) =
        (Expr::token("lists", array_of(ty, 2)), Expr::token("where", pointer_to(ty)));
    let holder = structure("", (Expr::token("c", Char), own)).named("holder");
    let plain = (C::Plain, (own.declared(), own.clone()));
    let (declaration, lvalue) = g.variant(&[
        plain.clone(),
        plain.clone(),
        plain,
        (C::Array, (lists.declared(), lists.at(1))),
        (C::Struct, (holder.clone(), holder.expr().member("list"))),
        (C::StaticLocal, (own.declared().prefixed("static"), own.clone())),
        (C::VaListPointer, (together((own, pointer.is(own.address()))), pointer.target())),
    ]);
    g.emit(declaration);
    list.held_at(lvalue)
}

/// Takes the next argument, a `ty`, and as a rule prints it.
fn read(g: &mut Generator, list: &VaList, ty: &Type, name: &str) {
    // `va_arg` needs a type name that a `*` can follow.
    let written = match ty.to_string().contains('(') {
        true => {
            let alias = Declaration::from(ty).named(&g.local_name("A"));
            typedef(g, Scope::Block, alias)
        }
        false => ty.clone(),
    };
    let next = list.next(&written).of_type(ty);
    let uses = [C::DiscardedValue, C::Assignment, C::Array, C::MemberAccess, C::Parentheses];
    let leaf =
        first_leaves(ty).into_iter().find(|it| it.ty.scalar().is_some() && !it.path.contains('['));
    let value = match (g.sometimes(0.5, &uses), leaf) {
        (C::DiscardedValue, _) => return discard(g, next),
        (C::MemberAccess, Some(leaf)) => return g.show(name, next.part(&leaf.path)),
        (C::Assignment, _) => {
            let array = any_object(g, array_of(ty, 2), ());
            g.emit(array.at(opaque(1)).set(next));
            array.at(1)
        }
        (C::Array, _) => g.variable(array_of(ty, 2), braces(next)).at(0),
        (C::Parentheses, _) => {
            let next = wrapped(g, next, Mode::RUN_TIME);
            g.variable(ty, next)
        }
        _ => return observe_stored(g, name, next),
    };
    observe_leaves(g, name, &value);
}
