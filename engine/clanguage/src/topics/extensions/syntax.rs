//! What GNU C accepts beyond the standard's syntax and constraints.

use crate::topics::shared::*;

pub(super) fn any(g: &mut Generator) {
    let (ty, count) = (g.arithmetic_type(), g.between(1, 3));
    match g.choose(&[
        C::Plain,
        C::VoidArithmetic,
        C::ZeroSize,
        C::ZeroSize,
        C::GnuKeyword,
        C::ModeAttribute,
        C::ImplicitInt,
        C::TransparentUnion,
        C::Vector,
    ]) {
        C::VoidArithmetic => void_arithmetic(g, count),
        C::ZeroSize => zero_size(g, ty, count),
        C::GnuKeyword => keywords(g, ty, count),
        C::TransparentUnion => transparent_union(g, ty),
        C::Vector => vector(g, count),
        C::ModeAttribute => {
            let (base, mode) =
                (g.pick(&[Int, Unsigned]), g.pick(&["QI", "HI", "SI", "DI", "__word__"]));
            let mode = gnu(attribute("mode", Expr::token(mode, Type::Void)));
            let sized =
                typedef(g, Scope::Block, Declaration::from(base).named("Sized").suffixed(mode));
            observe_type(g, "mode", &int(1).cast(sized));
        }
        C::ImplicitInt => implicit_int(g, count),
        _ => extra_semicolons(g, ty, count),
    }
}

fn void_arithmetic(g: &mut Generator, count: usize) {
    let [start, p] = &names(pointer_to(Type::Void), ["start", "p"]);
    let moved = g.pick(&[p.with("+=", count), p.postfix("++"), p.set(int(count) + p)]);
    g.emit((together((start.is(pool()), p.is(start))), moved));
    observe_size(
        g,
        "moved",
        (p - start) * 10 + type_name(Type::Void).size() + p.target().bare_size(),
    );
}

fn zero_size(g: &mut Generator, ty: Scalar, count: usize) {
    let nothing = g.pick(&[
        structure("", ()),
        array_of(Int, 0).into(),
        record(RecordKind::Union, "", ()).array(2),
        structure("", Expr::token("m", array_of(Char, 0))),
        array_of(Char, 0).into(),
    ]);
    let holder = global_struct(
        g,
        "Z",
        (Expr::token("a", Char), nothing.named("none"), Expr::token("b", ty)),
    );
    let [e, empty, copy] = names(global_struct(g, "Empty", ()), ["e", "empty", "copy"]);
    let [a, b] = names(Int, ["a", "b"]);
    let pass = static_function(g, "pass", &e.ty, (&a, &e, &b), (step(&a * 10 + &b), returning(&e)));
    let object = any_object(g, holder, braces((1, braces(()), 2)));
    g.emit(together((empty.is(braces(())), copy.is(pass.call((1, &empty, count))))));
    let none = object.member("none");
    observe_size(g, "offset", offset_in(&none, &object));
    observe_size(g, "sizes", object.bare_size() * 100 + none.bare_size() + copy.bare_size());
    observe(g, "after", object.member("b"));
}

fn keywords(g: &mut Generator, ty: Scalar, count: usize) {
    let qualifier = g.pick(&["__const", "__const__", "__volatile__", "__volatile"]);
    let restrict = Specifier::Keyword(g.pick(&["__restrict", "__restrict__"]).into());
    let (x, c) = (Expr::token("x", ty), Expr::token("c", Char));
    let p = Declaration::from(ty).pointer().derived(Step::Before(restrict)).named("p");
    let signed = g.pick(&["__signed__", "__signed"]);
    g.emit((
        together((x.is(count), p.is(x.address()))).prefixed(qualifier),
        c.is(-1).prefixed(signed),
    ));
    observe(g, "values", p.expr().target() + c);
    if g.uses(C::GnuAlignof, 0.5) {
        observe_size(
            g,
            "alignment",
            x.parenthesised().prefix("__alignof") + x.prefix("__alignof__"),
        );
    }
}

fn transparent_union(g: &mut Generator, ty: Scalar) {
    let members = (Expr::token("i", pointer_to(Int)), Expr::token("p", pointer_to(ty).pointer()));
    let union = record(RecordKind::Union, "", members)
        .specified(gnu("transparent_union"))
        .named(&g.name("U"));
    let u = Expr::token("u", typedef(g, Scope::File, union));
    let first = static_function(
        g,
        "first",
        Int,
        &u,
        returning(u.member("i").select(u.member("i").target(), -1)),
    );
    let argument = g.pick(&[pool() + 1, int(0), compound_literal(u.ty, pool())]);
    observe(g, "passed", first.call(argument));
}

fn vector(g: &mut Generator, count: usize) {
    let element = g.pick(&[Int, Unsigned, Float]);
    let declared =
        Declaration::from(element).named(&g.name("V")).suffixed(gnu(attribute("vector_size", 16)));
    let [a, b, c] = names(typedef(g, Scope::File, declared), ["a", "b", "c"]);
    let result = a.with(g.pick(&["+", "*"]), &b);
    g.emit(together((a.is(braces((1, 2, 3, 4))), b.is(braces(count)), c.is(result))));
    let elements = c.of_type(array_of(element, 4));
    observe(g, "elements", elements.at(0) * 100 + elements.at(3) + c.bare_size());
}

fn implicit_int(g: &mut Generator, count: usize) {
    let (number, [a, b, n]) = (Declaration::bare(&g.name("number")), names(Int, ["a", "b", "n"]));
    let add = Declaration::bare(&g.name("add")).old_style_function(&[a.clone(), b.clone()]);
    let (sum, class) = (Declaration::bare("sum").prefixed("register"), g.pick(&["", "static"]));
    let body = (sum.is(a + &b), returning(sum.expr()));
    global(
        g,
        (
            number.is(count).prefixed("static"),
            add.prefixed(class).old_style_body(b.of_type(Short), body),
        ),
    );
    let later = function(&g.name("later"), Int, &n);
    global_after(g, later.body(returning(n + 1)));
    let size = type_name(Declaration::default().prefixed(Const)).size();
    observe_size(g, "sum", add.expr().call((number.expr(), 2)) + size + later.expr().call(1));
}

/// Also a `return` of nothing, which is a value of type `void`.
fn extra_semicolons(g: &mut Generator, ty: Scalar, count: usize) {
    let nothing = static_function(g, "nothing", Type::Void, (), returning(step(count).discarded()));
    let (a, b) = (Expr::token("a", ty).declared(), Expr::token("b", Char).declared());
    let members = stmts((Stmt::Empty, a, Stmt::Empty, b));
    let loose = Declaration::from(Specifier::Record(
        Tagged::new(&g.name("Loose"), ()),
        RecordKind::Struct,
        members,
    ));
    global(g, (Stmt::Empty, &loose, Stmt::Empty));
    g.emit(nothing.call(()));
    observe_size(g, "size", type_name(loose.ty()).size());
}
