//! Variable-length arrays: their sizes, when those are computed, and how long the arrays live.

mod stack;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "variable-arrays",
    about: "variable-length arrays: sizes, pointers to them, parameters and lifetimes",
    fault: "`sizeof` computes a variable length again",
    share: 2,
    forms: &[
        form(4, &[C::Vla], object),
        form(3, &[C::VlaType, C::Vla, C::Size], type_evaluation),
        form(2, &[C::VlaParameter, C::Vla], parameter),
        form(2, &[C::VlaLifetime, C::Vla, C::Volatile], stack::lifetime),
        form(2, &[C::Vla], stack::elements),
        form(1, &[C::Alloca], stack::alloca),
    ],
};

/// An array type with at least one variable length, and the value of each length. `variable`
/// writes a length that has the given value.
fn variable_type(
    g: &mut Generator,
    element: Scalar,
    mut variable: impl FnMut(&mut Generator, usize) -> Expr,
) -> (Declaration, Vec<usize>) {
    let (mut ty, variable_at) = (Declaration::from(element), g.below(3));
    let count = if g.uses(C::MultidimensionalArray, 0.6) { g.between(2, 3) } else { 1 };
    let mut lengths = g.list(count, count, |g, index| {
        let length = g.between(2, 4);
        let is_variable = index == variable_at % count || g.chance(0.4);
        ty = ty.array(if is_variable { variable(g, length) } else { int(length) });
        length
    });
    lengths.reverse();
    (ty, lengths)
}

fn random_path(g: &mut Generator, lengths: &[usize]) -> String {
    lengths.iter().map(|length| format!("[{}]", g.below(*length))).collect()
}

/// Numbers the elements of `array` from 1.
fn number_elements(g: &mut Generator, array: &Expr, lengths: &[usize]) {
    let count = Expr::token("count", Int);
    g.emit((count.is(0), numbering(array, lengths, &count, counting_declared)));
}

fn object(g: &mut Generator) {
    let (element, mut changes) = (g.arithmetic_type(), Vec::new());
    let (written, lengths) = variable_type(g, element, |g, length| {
        let ty = g.integer_type().max(SignedChar);
        let variable = g.variable(ty, length);
        changes.push(variable.postfix("++"));
        variable
    });
    let (is_typedef, array) = (g.uses(C::Typedef, 0.3), written.named("array").expr());
    interlude(g);
    if is_typedef {
        let alias = typedef(g, Scope::Block, written.named("Array"));
        g.emit((&changes, array.of_type(alias).declared()));
    } else {
        g.emit(written.named("array"));
    }
    number_elements(g, &array, &lengths);
    g.emit(changes);
    observe_size(g, "size", g.planted(array.size(), type_name(written).size()));
    let depth = g.below(lengths.len());
    let (outer, inner) = (random_path(g, &lengths[..depth]), random_path(g, &lengths[depth..]));
    let row = array.part(&outer);
    sometimes_observe_size(g, "row-size", row.at(0).bare_size());
    if g.uses(C::PointerArithmetic, 0.4) {
        observe(g, "difference", row.at(1).address() - &row);
    }
    if g.uses(C::ArrayPointer, 0.4) {
        observe_size(g, "bytes", bytes_after(&(row.address() + 1), &row));
    }
    observe(g, "element", row.part(&inner));
    match g.sometimes(0.6, &[C::ArrayPointer, C::ArrayPointer, C::Typeof]) {
        C::ArrayPointer => {
            let bounds = lengths[1..].iter().rev().map(|it| opaque(*it));
            let row = bounds.fold(Declaration::from(element), |ty, length| ty.array(length));
            let declaration = row.pointer().named("rows").is(&array);
            let rows = declaration.expr();
            let moved = g.pick(&[
                rows.postfix("++"),
                rows.prefix("++"),
                rows.with("+=", 1),
                rows.set(int(1) + &rows),
                rows.with("+=", 2).then(rows.postfix("--")),
            ]);
            g.emit((declaration, moved));
            let rest = random_path(g, &lengths[1..]);
            observe(g, "through-pointer", rows.target().part(&rest));
            observe(g, "moved", rows - array);
        }
        C::Typeof => {
            let twin = type_of(row).named("twin");
            g.emit(&twin);
            observe_size(g, "twin-size", twin.expr().size());
        }
        _ => {}
    }
}

/// A length is computed once wherever its type is written, and `sizeof` evaluates an operand only
/// if that has a variable length.
fn type_evaluation(g: &mut Generator) {
    let (element, counter) = (g.arithmetic_type(), Counter::new(g));
    let (ty, lengths) = variable_type(g, element, |_, length| counter.tick(length));
    let (pointer, room) = (ty.pointer(), Expr::token("room", array_of(element, 64)));
    let first = pointer.named("p").is(erased(&room));
    let ([a, b], p) = (names(pointer.ty(), ["a", "b"]), first.expr());
    g.emit(room.declared());
    let stars = g.between(1, lengths.len() + 1);
    let size_at = |start: &Expr| (0..stars).fold(start.clone(), |it, _| it.target()).bare_size();
    match g.choose(&[
        C::Plain,
        C::Sizeof,
        C::PointerCast,
        C::CompoundLiteral,
        C::Typedef,
        C::Typeof,
        C::StaticLocal,
        C::Conditional,
        C::DeclaratorList,
        C::ForDeclaration,
        C::StatementExpression,
        C::Alignof,
    ]) {
        C::Conditional => {
            g.emit(first);
            let chosen = opaque(1).select(&p, g.pick(&[p.clone(), int(0)]));
            observe(g, "stride", bytes_after(&(chosen + 1), &room));
        }
        C::DeclaratorList => {
            let ([first, last], a) = (names(element, ["first", "last"]), ty.named("a"));
            g.emit(together((first.is(&counter.count), &a, last.is(&counter.count))));
            let counts = (first.cast(Int) * 1000, last.cast(Int) * 10000);
            observe(g, "size", chained("+", (a.expr().bare_size(), counts)));
        }
        C::ForDeclaration => {
            nest(
                g,
                |body| for_loop(first, &p, p.set(0), body),
                |g| observe(g, "size", size_at(&p)),
            );
        }
        C::StatementExpression => {
            let alias = ty.named("T");
            let body = (alias.prefixed("typedef"), type_name(alias.alias()).size());
            g.show("size", statement_expression(body));
        }
        C::Alignof => g.show("alignment", type_name(ty).parenthesised().prefix("_Alignof")),
        C::Sizeof => g.show("size", type_name(ty).size()),
        C::PointerCast => g.show("size", room.cast(pointer).target().bare_size()),
        C::CompoundLiteral => {
            g.show("size", compound_literal(pointer, erased(&room)).target().bare_size())
        }
        C::Typedef => {
            let alias = typedef(g, Scope::Block, pointer.named("Pointer"));
            g.emit(together((a.of_type(&alias).is(erased(&room)), b.of_type(alias).is(&a))));
            observe_size(g, "size", size_at(&a) + b.target().bare_size());
        }
        C::Typeof => {
            let ty = type_of(ty);
            let a = ty.named("a");
            g.emit(together((&a, ty.pointer().named("b").is(a.expr().address()))));
            observe_size(g, "size", a.expr().bare_size() + size_at(&b));
        }
        C::StaticLocal => {
            g.emit((first.is(()).prefixed("static"), p.set(erased(&room))));
            observe_size(g, "size", size_at(&p));
        }
        _ => {
            let start = Expr::token("start", pointer_to(element));
            g.emit(together((first, start.is(room))));
            g.show("size", size_at(&p.postfix("++")));
            observe(g, "moved", p.cast(&start.ty) - start);
        }
    }
    counter.observe(g);
}

fn parameter(g: &mut Generator) {
    let (element, mut sizes, mut arguments) = (g.arithmetic_type(), Vec::new(), Vec::new());
    let (ty, lengths) = variable_type(g, element, |g, length| {
        let n = Expr::token(format!("n{}", sizes.len()), Int);
        let (written, passed) = g.variant(&[
            (C::Plain, (n.clone(), length)),
            (C::Plain, (&n + 1, length - 1)),
            (C::SideEffect, (n.postfix("++"), length)),
            (C::Call, (opaque(&n), length)),
            (C::Conditional, (n.with(">", 9).select(1, &n), length)),
        ]);
        sizes.push(n);
        arguments.push(passed);
        written
    });
    let fixed = lengths.iter().rev().fold(Type::from(element), |ty, length| ty.array(*length));
    let (is_pointer, name) = (g.uses(C::ArrayPointer, 0.3), g.name("f"));
    let passed = |array: Declaration| if is_pointer { array.pointer() } else { array };
    let head =
        |parameters: Vec<Declaration>| function(&name, Type::Void, parameters).prefixed("static");
    if g.uses(C::PrototypeScope, 0.25) {
        global(g, head((&sizes, passed(ty.clone())).nodes()));
    }
    if g.uses(C::StarLength, 0.3) {
        let star = |ty: Type, _| ty.array_of(Length::Written("*".into()));
        let unknown = lengths.iter().fold(element.into(), star);
        global(g, head((vec![Int; sizes.len()], passed(unknown.into())).nodes()));
    }
    let x = passed(ty).named("x");
    let function = define(g, &head((&sizes, &x).nodes()), |g| {
        sizes.iter().for_each(|n| g.show("length", n.postfix("--")));
        let array = if is_pointer { x.expr().target() } else { x.expr() }.of_type(&fixed);
        sometimes_observe_size(g, "size", array.size());
        observe_size(g, "row-size", array.at(0).bare_size());
        let path = random_path(g, &lengths);
        let reached = follow_path(g, &array, &path);
        observe(g, "element", reached);
    });
    let array = Expr::token("array", fixed);
    g.emit(array.declared());
    number_elements(g, &array, &lengths);
    g.emit(function.call((arguments, if is_pointer { array.address() } else { array })));
}
