//! Types that only `_Generic` can tell apart.

use crate::topics::shared::*;

/// Types that differ from `ty` in one detail, and so are not compatible with it.
fn near_misses(ty: &Type) -> Vec<Type> {
    let is_qualified = |it: &Type| it.contains(&|part| matches!(part, Type::Qualified(..)));
    match ty.plain() {
        Type::Scalar(scalar) => {
            let others = Scalar::INTEGERS.into_iter().chain(Scalar::FLOATS);
            let alike = others.filter(|it| it != scalar && it.bytes() == scalar.bytes());
            alike.map(Type::from).collect()
        }
        Type::Pointer(target) => {
            let mut targets = near_misses(target);
            if is_qualified(target) {
                return vec![Type::Void.pointer()];
            }
            if !matches!(target.plain(), Type::Function(_) | Type::Array(..)) {
                targets.push(Type::clone(target).qualified(Qualifier::Const));
                targets.push(Type::clone(target).qualified(Qualifier::Volatile));
            }
            targets.into_iter().map(Type::pointer).collect()
        }
        Type::Array(element, length) => {
            let others = near_misses(element).into_iter().map(|it| it.array_of(length.clone()));
            others.chain([Type::clone(element).array(9)]).collect()
        }
        Type::Function(function) => {
            let longer = [&function.parameters[..], &[Scalar::Int.into()]].concat();
            let others = near_misses(&function.returns).into_iter();
            let others = others.map(|it| Type::function(it, function.parameters.clone()));
            others.chain([Type::function(function.returns.clone(), longer)]).collect()
        }
        _ => Vec::new(),
    }
}

/// `_Generic` must tell a type from its near misses, after it drops qualifiers and lets arrays decay.
pub fn selection(g: &mut Generator) {
    let base = g.leaf_type();
    let ty = derived_type(g, base, 2);
    let (selected, is_array) = match ty.plain() {
        Type::Array(element, _) => (Type::clone(element).pointer(), true),
        _ => (ty.clone(), false),
    };
    let qualifier = g.variant(&[
        (C::Plain, None),
        (C::Const, Some(Qualifier::Const)),
        (C::Volatile, Some(Qualifier::Volatile)),
    ]);
    let declared = qualifier.map_or(ty.clone(), |it| ty.clone().qualified(it));
    let object = g.object(Storage::Internal, &declared, None);
    let record = g.struct_of(vec![Member::new("m", ty.clone())]);
    let controlling = g.variant(&[
        (C::Plain, object.clone()),
        (C::Plain, object.clone()),
        (C::AddressOf, format!("*&{object}")),
        (C::Comma, format!("((void)0, {object})")),
        (C::Cast, format!("({})0", if is_array { &selected } else { &declared })),
        (C::Struct, format!("((const {record} *)0)->m")),
    ]);
    let mut types = near_misses(&selected);
    types.truncate(g.between(1, 6));
    types.insert(g.below(types.len() + 1), selected.clone());
    if let Some(qualifier) = qualifier.filter(|_| g.chance(0.6)) {
        types.insert(g.below(2) * types.len(), selected.clone().qualified(qualifier));
    }
    let mut associations: Vec<_> =
        types.iter().enumerate().map(|(index, it)| format!("{it}: {index}")).collect();
    associations.insert(g.below(associations.len() + 1), "default: -1".into());
    show!(g, "selected", "_Generic({controlling}, {})", associations.join(", "));
    if g.uses(C::TypesCompatible, 0.3) {
        show!(g, "compatible", "__builtin_types_compatible_p({declared}, {})", g.pick(&types));
    }
    match g.sometimes(0.3, &[C::Assignment, C::Call]) {
        C::Assignment => {
            local!(g, "int a = 0, b = 0;");
            local!(g, "_Generic(a++, int: b, default: a++) = 5;");
            show!(g, "assigned", "10 * a + b");
        }
        C::Call => show!(g, "called", "_Generic({object}, {selected}: twice, default: negate)(4)"),
        _ => {}
    }
}

/// The type of `?:` between pointers, null pointer constants and pointers to `void`.
pub fn pointer_conditional(g: &mut Generator) {
    let name = g.arithmetic_type().name();
    let qualifiers = ["", "const ", "volatile ", "const volatile "];
    let mut typed = Vec::new();
    let mut operand = |g: &mut Generator, may_be_null: bool| match g.below(4) {
        0 if may_be_null => g
            .pick(&[
                "0",
                "(void *)0",
                "(void *)(1 - 1)",
                "(const void *)0",
                "(void *)(char *)0",
                "0L",
                "'\\0'",
            ])
            .into(),
        kind => {
            let target =
                format!("{}{}", g.pick(&qualifiers), if kind == 1 { "void" } else { name });
            let pointer = g.variable(Type::Named(target).pointer(), "0");
            typed.extend((kind != 1).then(|| pointer.clone()));
            pointer
        }
    };
    let mut operands = [false, true].map(|may_be_null| operand(g, may_be_null));
    operands.rotate_left(g.below(2));
    let targets =
        [name, "void"].into_iter().flat_map(|it| qualifiers.map(|q| format!("{q}{it} *")));
    let associations: Vec<_> = targets.map(|it| format!("{it}: \"{it}\"")).collect();
    let [a, b] = operands;
    if typed.is_empty() || !g.chance(0.3) {
        let selection = format!("_Generic(1 ? {a} : {b}, {})", associations.join(", "));
        return g.print("type", "%s", &selection);
    }
    // The operands keep their own types.
    show!(g, "is-null", "!(opaque(1) ? {a} : {b})");
    typed.iter().for_each(|pointer| show_size!(g, "operand.size", "sizeof *{pointer}"));
}

/// Qualifiers pass from a struct to its members and through `typeof`, and no value keeps them.
pub fn qualifiers(g: &mut Generator) {
    let (name, all) = (g.arithmetic_type().name(), ["", "const ", "volatile ", "const volatile "]);
    let [inner, outer] = [(); 2].map(|()| g.pick(&all));
    global!(g, "typedef {inner}{name} T@, A@[2];");
    global!(g, "struct S@ {{ T@ m; A@ a; struct {{ T@ m; }} in; T@ *p; }};");
    local!(g, "extern {outer}struct S@ s@, *p@;");
    local!(g, "extern {outer}A@ a@;");
    local!(g, "extern {outer}T@ x@;");
    write_after(g, format!("{outer}struct S@ s@, *p@;\n{outer}A@ a@;\n{outer}T@ x@;"));
    let associations = all.map(|it| format!("{it}{name} *: \"{it}\"")).join(", ");
    g.list(1, 3, |g, _| {
        let lvalue =
            g.pick(&["x@", "s@.m", "p@->in.m", "s@.a[1]", "*a@", "*p@->p", "(1 ? p@ : 0)->m"]);
        let pointer = g.variant(&[
            (C::Plain, format!("&{lvalue}")),
            (C::Plain, format!("&{lvalue}")),
            (C::Decay, "p@->a".into()),
            (C::Decay, "a@ + 1".into()),
            (C::CompoundLiteral, format!("&({outer}T@){{0}}")),
            (C::Conditional, format!("1 ? &{lvalue} : (T@ *)0")),
            (C::Typeof, format!("(__typeof__({lvalue}) *)0")),
            (C::Typeof, format!("(__typeof__((void)0, {lvalue}) *)0")),
            (C::Typeof, format!("(__typeof__(({outer}T@)0) *)0")),
            (C::Typeof, format!("(__typeof__(1 ? {lvalue} : x@) *)0")),
        ]);
        g.print(
            "qualifiers",
            "[%s]",
            &format!("_Generic({pointer}, {associations}, default: \"other\")"),
        );
    });
}
