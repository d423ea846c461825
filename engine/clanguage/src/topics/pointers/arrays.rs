//! Arrays as pointers: their rows, and where they decay.

use crate::topics::shared::*;

/// Takes an array of several dimensions apart: by rows, by pointers to rows, and as a parameter.
pub fn rows(g: &mut Generator) {
    let scalar = g.arithmetic_type();
    let lengths = g.list(2, 3, |g, _| g.between(2, 4));
    let mut ty = g.spelled(scalar);
    for length in lengths.iter().rev() {
        ty = g.aliased(ty.array(*length), 0.12);
    }
    let (array, n) = (any_object(g, ty, ()), Expr::token("n", Int));
    g.emit((
        together((n.is(0), counters(lengths.len()))),
        numbering(&array, &lengths, &n, counting),
    ));

    let mut access = array;
    let depth = g.pick(&[0, 1, 1, lengths.len() - 1]);
    for length in &lengths[..depth] {
        let index = g.below(*length);
        let steps = maybe_variable_subscripts(g, &format!("[{index}]"));
        access = follow(g, access, steps);
    }
    let Type::Array(row, Length::Fixed(length)) = access.ty.plain().clone() else {
        unreachable!("one dimension is left")
    };
    sometimes_observe_size(g, "size", access.size());
    sometimes_observe_size(g, "stride", bytes_after(&(&access + 1), &access));
    if g.uses(C::ArrayPointer, 0.4) {
        observe_size(g, "whole-stride", bytes_after(&(access.address() + 1), &access.address()));
    }
    let path = g.pick(&access.ty.leaves()).path;
    let read = |g: &mut Generator, pointer: &Expr| {
        sometimes_observe_size(g, "row-size", pointer.target().size());
        observe(g, "element", pointer.part(&path));
    };
    let pointer = pointer_to(&*row);
    match g.choose(&[C::Plain, C::Plain, C::Argument, C::Argument, C::ArrayPointer]) {
        C::Argument => {
            let bound = g.variant(&[
                (C::Plain, String::new()),
                (C::Plain, length.to_string()),
                (C::QualifiedArrayParameter, format!("static {length}")),
                (C::QualifiedArrayParameter, "const restrict".into()),
            ]);
            let is_variable = !bound.contains("const");
            let forms =
                [pointer, Type::clone(&row).array_of(Length::Written(bound)), access.ty.clone()];
            let x = &Expr::token("x", g.pick(&forms));
            let head = static_head(g, "f", Type::Void, x);
            let function = define(g, &head, |g| {
                sometimes_observe_size(g, "parameter-size", x.size());
                // However it is declared, it is a pointer that can change.
                if is_variable && g.uses(C::PointerArithmetic, 0.4) {
                    let there_and_back = g.pick(&[
                        x.postfix("++").then(x.set(x - 1)),
                        x.address().target().prefix("++").then(x.with("-=", 1)),
                    ]);
                    g.emit(there_and_back);
                }
                read(g, x);
            });
            g.emit(function.call(access));
        }
        C::ArrayPointer => {
            let pointer = g.variable(pointer_to(&access.ty), access.address());
            read(g, &pointer.target());
        }
        _ if g.uses(C::Struct, 0.4) => {
            let holder = g.struct_of(vec![Member::new("rows", pointer)]);
            let holder = g.variable(holder, braces(access));
            let holder = maybe_indirect(g, holder);
            let rows = follow_path(g, &holder, ".rows");
            read(g, &rows);
        }
        _ => {
            let pointer = g.variable(pointer, access);
            read(g, &pointer);
        }
    }
}

/// An array, a string or a function.
fn decaying(g: &mut Generator) -> (Expr, C) {
    let kinds =
        [C::Plain, C::Plain, C::StringPointer, C::FunctionPointer, C::FunctionPointer, C::Struct];
    let kind = g.choose(&kinds);
    let operand = match kind {
        C::StringPointer => string("abcdefghijk"),
        C::FunctionPointer => twice(),
        _ => {
            let scalar =
                if g.uses(C::Floating, 0.4) { g.floating_type() } else { g.integer_type() };
            let (array, storage) = (g.spelled(scalar).array(3), g.storage());
            if kind == C::Struct {
                let record = g.struct_of(vec![Member::new("m", array)]);
                g.object(storage, record, braces(braces(7))).member("m")
            } else {
                g.object(storage, array, braces(7))
            }
        }
    };
    (operand, kind)
}

/// One of those, where it turns into a pointer and where it does not.
pub fn decay(g: &mut Generator) {
    let (x, kind) = &decaying(g);
    let (is_function, is_string) = (*kind == C::FunctionPointer, *kind == C::StringPointer);
    let (pointer, void) = (&x.target().ty.pointer(), pointer_to(Type::Void));
    let other =
        if is_function { Type::function(Type::Void, Vec::new()).pointer() } else { void.clone() };
    let read = |it: &Expr| if is_function { it.parenthesised().call(4) } else { it.target() };
    let variants = [
        (C::Plain, x.clone()),
        (C::Parentheses, x.parenthesised()),
        (C::Comma, int(0).discarded().then(x)),
        (C::Comma, opaque(0).then(x)),
        (C::Conditional, opaque(1).select(x, x)),
        (C::Conditional, int(0).select(0, x)),
        (C::AddressOf, x.target().address()),
        (if is_function { C::AddressOf } else { C::ArrayPointer }, x.address().target()),
        (C::PointerCast, x.cast(pointer)),
        (C::PointerCast, x.cast(other).cast(pointer)),
        (C::StatementExpression, statement_expression(x)),
        (C::OmittedOperand, x.or_else(0)),
        (C::CompoundLiteral, compound_literal(pointer, x)),
        (C::Generic, x.generic([on_type(pointer, x), by_default(0)])),
    ];
    g.list(1, 3, |g, _| {
        let decayed = &if g.chance(0.8) { g.variant(&variants) } else { x.clone() };
        if g.chance(0.7) && (!is_function || g.take(C::VoidArithmetic)) {
            observe_size(g, "size", decayed.size());
        }
        match g.choose(&[
            C::Plain,
            C::VoidPointer,
            C::Argument,
            C::Return,
            C::Condition,
            C::Comparison,
        ]) {
            C::VoidPointer if !is_function => {
                let passed = identity(g, &void).call(g.pick(&[decayed.clone(), erased(decayed)]));
                observe(g, "passed", passed.cast(pointer).target());
            }
            C::Argument | C::Return => {
                let passed = identity(g, pointer).call(decayed);
                observe(g, "passed", read(&passed));
            }
            C::Condition => {
                let test = g.variant(&[
                    (C::Plain, !decayed),
                    (C::Logical, decayed.with("&&", 1)),
                    (C::Bool, decayed.cast(Bool)),
                ]);
                observe(g, "truth", test);
            }
            C::Comparison if !is_string => {
                let start = if is_function { x.address() } else { x.at(0).address() };
                let same = decayed.with("==", g.pick(&[&start, x]));
                observe(g, "same", same);
            }
            _ => {
                let copy = g.variable(pointer, decayed);
                observe(g, "stored", read(&copy));
            }
        }
        observe(g, "direct", read(decayed));
    });
    // Its address is no value of the elements' type, whatever it is cast to.
    if !is_function && !is_string && g.uses(C::VoidPointer, 0.5) {
        let to = g.pick(&[Type::Void, Char.into(), qualified(Const, Type::Void)]).pointer();
        observe(g, "same-address", x.cast(&to).with("==", x.at(0).address().cast(&to)));
    }
}
