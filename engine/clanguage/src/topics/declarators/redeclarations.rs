//! Names that are declared more than once.

use crate::topics::shared::*;

/// One name declared several times, with types that add up to a composite type.
pub(super) fn redeclaration(g: &mut Generator) {
    let (scalar, length) = (g.arithmetic_type(), g.between(2, 4));
    let element = g.spelled(scalar);
    let (complete, incomplete) = (array_of(&element, length), open_array(&element));
    let a = fresh(g, "a", &complete);
    let open = a.of_type(&incomplete);
    match g.choose(&[
        C::Plain,
        C::Plain,
        C::ArrayPointer,
        C::Call,
        C::Call,
        C::RepeatedTypedef,
        C::IncompleteType,
        C::TentativeDefinition,
        C::ForwardEnum,
    ]) {
        C::ArrayPointer => {
            let (mut both, name) = ([pointer_to(&incomplete), complete.pointer()], g.name("p"));
            both.rotate_left(g.below(2));
            let [first, p] = both.map(|ty| Expr::token(&name, ty));
            global(g, (a.declared(), first.declared().prefixed("extern"), p.is(a.address())));
            observe_size(g, "size", p.target().size());
            let open = Expr::token("open", incomplete.pointer());
            g.emit((open.is(p), open.target().at(1).set(1)));
            observe(g, "value", a.at(1));
        }
        C::Call => redeclared_function(g, &element),
        C::RepeatedTypedef => {
            let declared = Declaration::from(derived_type(g, element, 2)).named(&g.name("R"));
            let scope = g.pick(&[Scope::File, Scope::Block]);
            let alias = typedef(g, Scope::File, declared.clone());
            g.emit_in(scope, declared.specified("typedef"));
            typedef(g, scope, Declaration::from(&alias).named(&declared.name));
            observe_size(g, "size", type_name(alias).size());
        }
        C::ForwardEnum => forward_enum(g),
        C::TentativeDefinition => {
            global(g, open.declared());
            match g.below(3) {
                0 => {}
                1 => global_after(g, a.declared()),
                _ => global_after(g, open.is(braces((1, 2)))),
            }
            observe(g, "value", a.at(0));
        }
        C::IncompleteType => completed_later(g, complete),
        _ => {
            let arrays = g.list(1, 2, |g, _| g.pick(&[&open, &a]));
            let defined = g.pick(&[&a, &open]);
            let is_last = defined == &open || !arrays.contains(&&open) || g.chance(0.5);
            let mut declarations =
                Vec::from_iter(arrays.iter().map(|it| it.declared().prefixed("extern")));
            declarations
                .insert(if is_last { declarations.len() } else { 0 }, defined.is(braces((1, 2))));
            global(g, declarations);
            if g.uses(C::BlockExtern, 0.3) {
                g.emit(open.declared().prefixed("extern"));
            }
            observe_size(g, "size", a.size());
            observe(g, "value", a.at(1));
        }
    }
}

/// An enum that is used before it is defined.
fn forward_enum(g: &mut Generator) {
    let [first, second] = ["first", "second"].map(|stem| fresh(g, stem, Int));
    let defined = enumeration(&g.name("Late"), (first.is(g.pick(&[4, -4])), &second));
    let (early, late) = (fresh(g, "early", defined.ty().pointer()), defined.named(&g.name("late")));
    let head = function(&g.name("f"), defined.ty(), ());
    global(g, (together((&early, &head)), late.is(second), head.body(returning(early.target()))));
    observe(g, "value", early.set(late.expr().address()).then(head.expr().call(())));
}

/// A struct or a union that objects and functions have before it has its member `array`.
fn completed_later(g: &mut Generator, array: Type) {
    let (kind, tag) = (g.pick(&[RecordKind::Struct, RecordKind::Union]), g.name("Late"));
    let (qualifier, name) = (g.uses(C::Const, 0.4).then_some(Const), g.name("Alias"));
    let m = Expr::token("m", array);
    let ty = record(kind, &tag, &m).ty();
    let alias = typedef(g, Scope::File, Declaration::from(&ty).prefixed(qualifier).named(&name));
    let (late, early) = (fresh(g, "late", &alias), fresh(g, "early", pointer_to(&alias)));
    let class = g.pick(&["extern", ""]);
    global(g, (late.declared().prefixed(class), early.is(late.address())));
    let callees = g.uses(C::Call, 0.5).then(|| {
        let (same, x) = (static_head(g, "same", &ty, &alias), Expr::token("x", &alias));
        let pointer = same.pointer().named(&g.name("call"));
        global(g, together((&same, pointer.is(same.expr()))));
        global_after(g, function(&same.name, &ty, &x).prefixed("static").body(returning(x)));
        [same.expr(), pointer.expr()]
    });
    global(g, record(kind, &tag, (m, Expr::token("self", &early.ty))));
    global(g, late.is(braces(braces((1, 2)))));
    observe_size(g, "size", early.target().size());
    observe_size(g, "stride", bytes_after(&(&early + 1), &early));
    observe(g, "value", early.arrow("m").at(1));
    if let Some(callees) = callees {
        let (copy, callee) = (Expr::token("copy", alias), g.pick(&callees));
        g.emit(copy.is(callee.call(late)));
        observe(g, "passed", copy.member("m").at(1));
    }
}

/// One object's type, spelled in another way in each of its declarations.
pub(super) fn in_other_words(g: &mut Generator) {
    let (base, probability, name) = (g.leaf_type(), 0.4, g.name("x"));
    let base = maybe_qualified(g, base, probability);
    let ty = derived_type(g, base, 2);
    let ty = maybe_qualified(g, ty, probability);
    let declare = |g: &mut Generator| {
        let ty = g.aliased(ty.clone(), probability);
        respelled(g, &ty, &name)
    };
    g.list(1, 2, |g, _| {
        let scope = if g.uses(C::BlockExtern, 0.3) { Scope::Block } else { Scope::File };
        let declaration = declare(g);
        g.emit_in(scope, declaration.prefixed("extern"));
    });
    let definition = declare(g);
    global_after(g, definition.is(braces(0)));
    observe_size(g, "size", definition.expr().bare_size());
}

fn redeclared_function(g: &mut Generator, returns: &Type) {
    let (a, b) = (Expr::token("a", Double), Expr::token("b", open_array(Int)));
    let (c, name) = (Expr::token("c", int_function()), g.name("f"));
    let of_constant = Type::function(Int.into(), vec![qualified(Const, Int)]).pointer();
    let register = Declaration::from(Double).prefixed("register");
    let heads = [
        function(&name, returns, (Double, pointer_to(Int), int_function().pointer())),
        function(&name, returns, (&a, &b, &c)),
        function(&name, returns, (qualified(Const, Double), array_of(Int, 3), int_function())),
        function(&name, returns, (register, qualified(Const, pointer_to(Int)), of_constant)),
        Declaration::from(returns).old_style_function(&[]).named(&name),
    ];
    let (linkage, first) = (g.pick(&["", "static"]), g.pick(&heads[..4]));
    global(g, first.prefixed(linkage));
    g.list(0, 2, |g, _| {
        let (scope, class) = (g.pick(&[Scope::File, Scope::Block]), g.pick(&["", "extern"]));
        let index = g.below(if g.allows(C::Unprototyped) { 5 } else { 4 });
        if index == 4 {
            g.take(C::Unprototyped);
        }
        let ty = match g.sometimes(0.3, &[C::Typedef, C::Typeof]) {
            C::Typedef => {
                let alias = heads[index].named(&g.name("F"));
                typedef(g, Scope::File, alias).into()
            }
            C::Typeof => type_of(first.expr()),
            _ => heads[index].clone(),
        };
        g.emit_in(scope, ty.named(&name).prefixed(class));
    });
    global_after(g, heads[1].body(returning(c.call(a) + b.at(1))));
    observe(g, "call", first.expr().call((3, pool(), twice())));
}

/// Prototypes that spell one function's type in different ways. In parentheses, a typedef's name
/// starts a list of parameters and any other name is the parameter's.
pub(super) fn prototypes(g: &mut Generator) {
    let (int, alias, name) = (Declaration::from(Int), g.name("Number"), g.name("f"));
    let number = typedef(g, Scope::File, int.named(&alias));
    let types = g.list(1, 2, |g, _| {
        let base = g.leaf_type();
        derived_type(g, base, 2).pointer()
    });
    let (enclosed, hiding) = (int.derived(Step::Parentheses), Expr::token(&alias, &number));
    let callbacks = [
        int_function().pointer().into(),
        int.function(&number),
        enclosed.function(&number),
        int.function(&hiding).derived(Step::Parentheses).named("f"),
        function("", &number, enclosed.named("n")),
    ];
    let numbers = [
        int.clone(),
        enclosed.named("n"),
        hiding.declared(),
        qualified(Const, &number).into(),
        enclosed.derived(Step::Parentheses).named("n").prefixed("register"),
        Declaration::bare(&alias).prefixed("signed"),
    ];
    g.list(1, 2, |g, _| {
        let first = Vec::from_iter(types.iter().map(|ty| parameter(g, ty, "")));
        let head = function(&name, Int, (first, g.pick(&callbacks), g.pick(&numbers)));
        let scope = g.pick(&[Scope::File, Scope::Block]);
        g.emit_in(scope, head);
    });
    let (pointers, f, n) =
        (numbered(&types), Expr::token("f", int_function()), Expr::token("n", Int));
    let first = Vec::from_iter(pointers.iter().map(|it| parameter(g, &it.ty, &it.to_string())));
    let head = function(&name, Int, (first, &f, &n));
    global_after(g, head.body(returning(f.call(n) + !&pointers[0])));
    observe(g, "call", head.expr().call((vec![0; types.len()], twice(), 3)));
}
