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
    let storage = g.storage();
    let array = g.object(storage, &ty, None);
    let counters = &["i", "j", "k"][..lengths.len()];
    let loops = counters
        .iter()
        .zip(&lengths)
        .map(|(it, length)| format!("for ({it} = 0; {it} < {length}; {it}++) "));
    local!(g, "int n = 0, {};", counters.join(", "));
    local!(g, "{}{array}[{}] = ++n;", loops.collect::<String>(), counters.join("]["));

    let mut access = Lvalue::new(&array, &ty);
    let depth = g.pick(&[0, 1, 1, lengths.len() - 1]);
    for length in &lengths[..depth] {
        let index = g.below(*length);
        let path = maybe_variable_subscripts(g, &format!("[{index}]"));
        access = access.follow(g, &path);
    }
    let Type::Array(row, Length::Fixed(length)) = access.ty.plain().clone() else {
        unreachable!("one dimension is left")
    };
    sometimes_show_size!(g, "size", "sizeof({access})");
    sometimes_show_size!(g, "stride", "(char *)({access} + 1) - (char *){access}");
    if g.uses(C::ArrayPointer, 0.4) {
        show_size!(g, "whole-stride", "(char *)(&{access} + 1) - (char *)&{access}");
    }
    let leaves = access.ty.leaves();
    let path = g.pick(&leaves).path;
    let read = |g: &mut Generator, pointer: &str| {
        sometimes_show_size!(g, "row-size", "sizeof(*{pointer})");
        observe(g, "element", scalar, &format!("{pointer}{path}"));
    };
    let row = Type::clone(&row);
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
                [row.clone().pointer(), row.array_of(Length::Written(bound)), access.ty.clone()];
            let (name, parameter) = (g.name("f"), g.pick(&forms).declare("x"));
            define(g, &format!("static void {name}({parameter})"), |g| {
                sometimes_show_size!(g, "parameter-size", "sizeof(x)");
                // However it is declared, it is a pointer that can change.
                if is_variable && g.uses(C::PointerArithmetic, 0.4) {
                    local!(g, "{};", g.pick(&["x++, x = x - 1", "++*&x, x -= 1"]));
                }
                read(g, "x");
            });
            local!(g, "{name}({access});");
        }
        C::ArrayPointer => {
            let pointer = g.variable(access.ty.clone().pointer(), &format!("&{access}"));
            read(g, &format!("(*{pointer})"));
        }
        _ => {
            let pointer = match g.uses(C::Struct, 0.4) {
                true => {
                    let holder = g.struct_of(vec![Member::new("rows", row.clone().pointer())]);
                    let object = g.variable(holder.clone(), &format!("{{{access}}}"));
                    let holder = Lvalue::new(object, &holder).maybe_indirect(g);
                    holder.member(g, "rows", &row.pointer()).operand()
                }
                false => g.variable(row.pointer(), &access.to_string()),
            };
            read(g, &pointer);
        }
    }
}

/// An array, a string or a function, where it turns into a pointer and where it does not.
pub fn decay(g: &mut Generator) {
    let (operand, target, first) = match g.choose(&[
        C::Plain,
        C::Plain,
        C::StringPointer,
        C::FunctionPointer,
        C::FunctionPointer,
        C::Struct,
    ]) {
        C::StringPointer => ("\"abcdefghijk\"".to_string(), Type::from(Scalar::Char), Scalar::Char),
        C::FunctionPointer => (
            "twice".into(),
            Type::function(Scalar::Int.into(), vec![Scalar::Int.into()]),
            Scalar::Int,
        ),
        way => {
            let scalar =
                if g.uses(C::Floating, 0.4) { g.floating_type() } else { g.integer_type() };
            let (element, storage) = (g.spelled(scalar), g.storage());
            let operand = match way {
                C::Struct => {
                    let member = Member::new("m", element.clone().array(3));
                    let record = g.struct_of(vec![member]);
                    format!("{}.m", g.object(storage, &record, Some("{{7}}")))
                }
                _ => g.object(storage, &element.clone().array(3), Some("{7}")),
            };
            (operand, element, scalar)
        }
    };
    let (is_function, pointer) = (matches!(target, Type::Function(_)), target.pointer());
    let erased = if is_function { "void (*)(void)" } else { "void *" };
    g.list(1, 3, |g, _| {
        let variants = [
            (C::Plain, operand.clone()),
            (C::Parentheses, format!("({operand})")),
            (C::Comma, format!("((void)0, {operand})")),
            (C::Comma, format!("(opaque(0), {operand})")),
            (C::Conditional, format!("(opaque(1) ? {operand} : {operand})")),
            (C::Conditional, format!("(0 ? 0 : {operand})")),
            (C::AddressOf, format!("(&*{operand})")),
            (if is_function { C::AddressOf } else { C::ArrayPointer }, format!("(*&{operand})")),
            (C::PointerCast, format!("({pointer}){operand}")),
            (C::PointerCast, format!("({pointer})({erased}){operand}")),
            (C::StatementExpression, format!("({{ {operand}; }})")),
            (C::OmittedOperand, format!("({operand} ?: 0)")),
            (C::CompoundLiteral, format!("({pointer}){{{operand}}}")),
            (C::Generic, format!("_Generic({operand}, {pointer}: {operand}, default: 0)")),
        ];
        let decayed = if g.chance(0.8) { g.variant(&variants) } else { operand.clone() };
        let read = |it: &str| if is_function { format!("({it})(4)") } else { format!("*{it}") };
        if g.chance(0.7) && (!is_function || g.take(C::VoidArithmetic)) {
            show_size!(g, "size", "sizeof({decayed})");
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
                let (name, cast) = (g.name("f"), g.pick(&["", "(void *)"]));
                global!(g, "static void *{name}(void *x) {{ return x; }}");
                observe(g, "passed", first, &format!("*({pointer}){name}({cast}{decayed})"));
            }
            C::Argument | C::Return => {
                let name = g.name("f");
                let head = pointer.declare(&format!("{name}({})", pointer.declare("x")));
                global!(g, "static {head} {{ return x; }}");
                observe(g, "passed", first, &read(&format!("{name}({decayed})")));
            }
            C::Condition => {
                let tests = [
                    (C::Plain, format!("!{decayed}")),
                    (C::Logical, format!("{decayed} && 1")),
                    (C::Bool, format!("(_Bool){decayed}")),
                ];
                show!(g, "truth", "{}", g.variant(&tests))
            }
            C::Comparison if !operand.starts_with('"') => {
                let start =
                    if is_function { format!("&{operand}") } else { format!("&{operand}[0]") };
                show!(g, "same", "{decayed} == {}", g.pick(&[&start, &operand]));
            }
            _ => {
                let copy = g.variable(pointer.clone(), &decayed);
                observe(g, "stored", first, &read(&copy));
            }
        }
        observe(g, "direct", first, &read(&decayed));
    });
    // Its address is no value of the elements' type, whatever it is cast to.
    if !is_function && !operand.starts_with('"') && g.uses(C::VoidPointer, 0.5) {
        let cast = g.pick(&["void *", "char *", "const void *"]);
        show!(g, "same-address", "({cast}){operand} == ({cast})&{operand}[0]");
    }
}
