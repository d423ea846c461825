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
                targets.push(Type::clone(target).qualified(Const));
                targets.push(Type::clone(target).qualified(Volatile));
            }
            targets.into_iter().map(Type::pointer).collect()
        }
        Type::Array(element, length) => {
            let others = near_misses(element).into_iter().map(|it| it.array_of(length.clone()));
            others.chain([Type::clone(element).array(9)]).collect()
        }
        Type::Function(function) => {
            let longer = [&function.parameters[..], &[Int.into()]].concat();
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
    let qualifier =
        g.variant(&[(C::Plain, None), (C::Const, Some(Const)), (C::Volatile, Some(Volatile))]);
    let declared = qualifier.map_or(ty.clone(), |it| ty.clone().qualified(it));
    let object = g.object(Storage::Internal, &declared, ());
    let record = g.struct_of(vec![Member::new("m", ty.clone())]);
    let controlling = g.variant(&[
        (C::Plain, object.clone()),
        (C::Plain, object.clone()),
        (C::AddressOf, object.address().target()),
        (C::Comma, int(0).discarded().then(&object)),
        (C::Cast, int(0).cast(if is_array { &selected } else { &declared })),
        (C::Struct, null(qualified(Const, record)).arrow("m")),
    ]);
    let mut types = near_misses(&selected);
    types.truncate(g.between(1, 6));
    types.insert(g.below(types.len() + 1), selected.clone());
    if let Some(qualifier) = qualifier.filter(|_| g.chance(0.6)) {
        types.insert(g.below(2) * types.len(), selected.clone().qualified(qualifier));
    }
    let mut associations =
        Vec::from_iter(types.iter().enumerate().map(|(index, it)| on_type(it, index)));
    associations.insert(g.below(associations.len() + 1), by_default(-1));
    observe(g, "selected", controlling.generic(associations));
    if g.uses(C::TypesCompatible, 0.3) {
        let other = g.pick(&types);
        observe(g, "compatible", call("__builtin_types_compatible_p", Int, (declared, other)));
    }
    match g.sometimes(0.3, &[C::Assignment, C::Call]) {
        C::Assignment => {
            let [a, b] = names(Int, ["a", "b"]);
            let chosen = a.postfix("++").generic([on_type(Int, &b), by_default(a.postfix("++"))]);
            g.emit((together((a.is(0), b.is(0))), chosen.set(5)));
            observe(g, "assigned", int(10) * a + b);
        }
        C::Call => {
            let callee = object.generic([on_type(selected, twice()), by_default(negate())]);
            observe(g, "called", callee.call(4));
        }
        _ => {}
    }
}

/// `ty` without a qualifier, with `const`, with `volatile`, and with both.
fn each_qualified(ty: &Type) -> [Type; 4] {
    let volatile = qualified(Volatile, ty);
    [ty.clone(), qualified(Const, ty), volatile.clone(), qualified(Const, volatile)]
}

/// For a pointer to each of `targets`, the name of its type.
fn pointer_names(targets: impl IntoIterator<Item = Type>) -> Vec<Association> {
    let pointers = targets.into_iter().map(Type::pointer);
    pointers.map(|it| on_type(&it, string(&it.to_string()))).collect()
}

/// The type of `?:` between pointers, null pointer constants and pointers to `void`.
pub fn pointer_conditional(g: &mut Generator) {
    let (numbers, voids) =
        (each_qualified(&g.arithmetic_type().into()), each_qualified(&Type::Void));
    let mut typed = Vec::new();
    let mut operand = |g: &mut Generator, may_be_null: bool| match g.below(4) {
        0 if may_be_null => g.pick(&[
            int(0),
            null(Type::Void),
            erased(&(int(1) - 1)),
            null(qualified(Const, Type::Void)),
            erased(&null(Char)),
            Expr::constant(Long, 0),
            Expr::token("'\\0'", Int),
        ]),
        kind => {
            let target = g.pick(if kind == 1 { &voids } else { &numbers });
            let pointer = g.variable(target.pointer(), 0);
            typed.extend((kind != 1).then(|| pointer.clone()));
            pointer
        }
    };
    let mut operands = [false, true].map(|may_be_null| operand(g, may_be_null));
    operands.rotate_left(g.below(2));
    let [a, b] = operands;
    if typed.is_empty() || !g.chance(0.3) {
        let names = pointer_names(numbers.into_iter().chain(voids));
        return g.print("type", "%s", int(1).select(a, b).generic(names));
    }
    // The operands keep their own types.
    observe(g, "is-null", !opaque(1).select(a, b));
    typed.iter().for_each(|it| observe_size(g, "operand.size", it.target().bare_size()));
}

/// Qualifiers pass from a struct to its members and through `typeof`, and no value keeps them.
pub fn qualifiers(g: &mut Generator) {
    let all = each_qualified(&g.arithmetic_type().into());
    let (inner, outer) = (Declaration::from(g.pick(&all)), g.below(all.len()));
    let with_outer = |ty: &Type| each_qualified(ty)[outer].clone();
    let (number, pair) = (inner.named(&g.name("T")), inner.array(2).named(&g.name("A")));
    global(g, together((&number, &pair)).prefixed("typedef"));
    let (number, pair) = (number.alias(), pair.alias());
    let (m, p) = (Expr::token("m", &number), Expr::token("p", pointer_to(&number)));
    let record =
        global_struct(g, "S", (&m, Expr::token("a", &pair), structure("", &m).named("in"), p));
    let (s, p) = (fresh(g, "s", with_outer(&record)), fresh(g, "p", with_outer(&record).pointer()));
    let (a, x) = (fresh(g, "a", with_outer(&pair)), fresh(g, "x", with_outer(&number)));
    for declaration in [together((&s, &p)), a.declared(), x.declared()] {
        g.emit(declaration.prefixed("extern"));
        global_after(g, declaration);
    }
    let associations = [pointer_names(all), vec![by_default(string("other"))]].concat();
    let null_like = |operand: Expr| int(0).cast(type_of(operand).pointer());
    g.list(1, 3, |g, _| {
        let lvalue = g.pick(&[
            x.clone(),
            s.member("m"),
            p.arrow("in").member("m"),
            s.member("a").at(1),
            a.target(),
            p.arrow("p").target(),
            int(1).select(&p, 0).arrow("m"),
        ]);
        let pointer = g.variant(&[
            (C::Plain, lvalue.address()),
            (C::Plain, lvalue.address()),
            (C::Decay, p.arrow("a")),
            (C::Decay, &a + 1),
            (C::CompoundLiteral, compound_literal(&x.ty, 0).address()),
            (C::Conditional, int(1).select(lvalue.address(), null(&number))),
            (C::Typeof, null_like(lvalue.clone())),
            (C::Typeof, null_like(int(0).discarded().then(&lvalue))),
            (C::Typeof, null_like(int(0).cast(&x.ty))),
            (C::Typeof, null_like(int(1).select(&lvalue, &x))),
        ]);
        g.print("qualifiers", "%s", pointer.generic(associations.clone()));
    });
}
