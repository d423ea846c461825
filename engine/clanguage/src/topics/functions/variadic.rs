//! Variable arguments: every way to hold a `va_list`, and every place for a `va_arg`.

use super::{parameter_types, promoted, typed_argument};
use crate::topics::crossing::wrapped;
use crate::topics::shared::*;

pub fn arguments(g: &mut Generator) {
    let prefix = if g.uses(C::Builtin, 0.2) { "__builtin_" } else { "" };
    if prefix.is_empty() {
        g.include("stdarg.h");
    }
    let mut named = match g.uses(C::ManyArguments, 0.15) {
        true => parameter_types(g),
        false => g.list(0, 2, |g, _| value_type(g)),
    };
    named.push(g.variant(&[(C::Plain, Scalar::Int), (C::Floating, Scalar::Double)]).into());
    let types = match g.uses(C::StructArgument, 0.3) {
        true => g.list(
            1,
            3,
            |g, _| if g.chance(0.6) { g.small_struct() } else { two_register_struct(g) },
        ),
        false if g.uses(C::Floating, 0.2) => vec![Scalar::Double.into(); g.pick(&[2, 3, 10])],
        false => parameter_types(g),
    };
    let read_all = |g: &mut Generator, list: &str| {
        for (index, ty) in types.iter().map(promoted).enumerate() {
            g.part(|g| read(g, prefix, list, &ty, &format!("argument{index}")));
        }
    };
    let ways = [C::VaListArgument, C::VaListPointer, C::VaCopy, C::Loop, C::OutParameter];
    let way = g.sometimes(0.5, &ways);
    match way {
        C::VaListArgument => {
            define(g, &format!("static void read@({prefix}va_list list)"), |g| read_all(g, "list"))
        }
        C::VaListPointer => define(g, &format!("static void read@({prefix}va_list *list)"), |g| {
            read_all(g, "*list")
        }),
        // A function with no object of its own.
        C::OutParameter => {
            global!(g, "typedef {};", promoted(&types[0]).declare("First@"));
            let store = format!("to[1] = {prefix}va_arg(list, First@);");
            global!(g, "static void read@({prefix}va_list list, First@ *to) {{ {store} }}");
        }
        _ => {}
    }
    let function = Function { returns: Type::Void, parameters: named.clone(), variadic: true };
    define(g, &format!("static {}", function.head("f@", |index| format!("p{index}"))), |g| {
        let (declaration, list) = g.variant(&[
            (C::Plain, ("{} list;", "list")),
            (C::Plain, ("{} list;", "list")),
            (C::Plain, ("{} list;", "list")),
            (C::Array, ("{} lists[2];", "lists[1]")),
            (C::Struct, ("struct { char c; {} list; } holder;", "holder.list")),
            (C::StaticLocal, ("static {} list;", "list")),
            (C::VaListPointer, ("{} list, *where = &list;", "*where")),
        ]);
        g.write(Scope::Block, declaration.replace("{}", &format!("{prefix}va_list")));
        nest(
            g,
            if way == C::Loop { "for (int round = 0; round < 2; round++) " } else { "" },
            "",
            |g| {
                local!(g, "{prefix}va_start({list}, p{});", named.len() - 1);
                match way {
                    C::VaListArgument => local!(g, "read@({list});"),
                    C::VaListPointer => local!(g, "read@(&{list});"),
                    C::OutParameter => {
                        local!(g, "First@ taken[2];\nread@({list}, taken);");
                        show_leaves(g, "argument0", &promoted(&types[0]), "taken[1]");
                    }
                    C::VaCopy => {
                        local!(g, "{prefix}va_list copy;");
                        local!(g, "{prefix}va_copy(copy, {list});");
                        read_all(g, list);
                        read_all(g, "copy");
                        local!(g, "{prefix}va_end(copy);");
                    }
                    _ => read_all(g, list),
                }
                local!(g, "{prefix}va_end({list});");
            },
        );
        show_leaves(g, "p0", &named[0], "p0");
    });
    let arguments: Vec<_> =
        named.iter().chain(&types).map(|ty| g.part(|g| typed_argument(g, ty))).collect();
    let callee = match g.uses(C::FunctionPointer, 0.2) {
        true => g.variable(Type::from(function).pointer(), "f@"),
        false => "f@".into(),
    };
    local!(g, "{callee}({});", arguments.join(", "));
}

/// Takes the next argument, a `ty`, and as a rule prints it.
fn read(g: &mut Generator, prefix: &str, list: &str, ty: &Type, name: &str) {
    // `va_arg` needs a type name that a `*` can follow.
    let mut type_name = ty.to_string();
    if type_name.contains('(') {
        type_name = g.local_name("A");
        local!(g, "typedef {};", ty.declare(&type_name));
    }
    let next = format!("{prefix}va_arg({list}, {type_name})");
    let uses = [C::DiscardedValue, C::Assignment, C::Array, C::MemberAccess, C::Parentheses];
    let leaf =
        first_leaves(ty).into_iter().find(|it| it.ty.scalar().is_some() && !it.path.contains('['));
    let value = match (g.sometimes(0.5, &uses), leaf) {
        (C::DiscardedValue, _) => return local!(g, "{}{next};", g.pick(&["", "(void)"])),
        (C::MemberAccess, Some(leaf)) => {
            return g.show(
                name,
                leaf.ty.scalar().unwrap_or(Scalar::Int),
                &format!("{next}{}", leaf.path),
            );
        }
        (C::Assignment, _) => {
            let storage = g.storage();
            let array = g.object(storage, &ty.clone().array(2), None);
            local!(g, "{array}[opaque(1)] = {next};");
            format!("{array}[1]")
        }
        (C::Array, _) => format!("{}[0]", g.variable(ty.clone().array(2), &format!("{{{next}}}"))),
        (C::Parentheses, _) => {
            let next = wrapped(g, Expr::written(next, ty.clone()), Mode::RUN_TIME);
            g.variable(ty.clone(), &next.argument())
        }
        _ => return show_stored(g, name, ty, &next),
    };
    show_leaves(g, name, ty, &value);
}
