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
    mut variable: impl FnMut(&mut Generator, usize) -> String,
) -> (Type, Vec<usize>) {
    let (mut ty, variable_at) = (Type::from(element), g.below(3));
    let count = if g.uses(C::MultidimensionalArray, 0.6) { g.between(2, 3) } else { 1 };
    let mut lengths = g.list(count, count, |g, index| {
        let length = g.between(2, 4);
        ty = match index == variable_at % count || g.chance(0.4) {
            true => ty.clone().array_of(Length::Written(variable(g, length))),
            false => ty.clone().array(length),
        };
        length
    });
    lengths.reverse();
    (ty, lengths)
}

fn random_path(g: &mut Generator, lengths: &[usize]) -> String {
    lengths.iter().map(|length| format!("[{}]", g.below(*length))).collect()
}

/// Numbers the elements of `array` from 1.
fn number_elements(g: &mut Generator, array: &str, lengths: &[usize]) {
    let counters = &["i", "j", "k"][..lengths.len()];
    let loops = counters
        .iter()
        .zip(lengths)
        .map(|(it, length)| format!("for (int {it} = 0; {it} < {length}; {it}++) "));
    local!(g, "int count = 0;");
    local!(g, "{}{array}[{}] = ++count;", loops.collect::<String>(), counters.join("]["));
}

fn object(g: &mut Generator) {
    let (element, mut variables) = (g.arithmetic_type(), Vec::new());
    let (written, lengths) = variable_type(g, element, |g, length| {
        let ty = g.integer_type().max(Scalar::SignedChar);
        variables.push(g.variable(ty, &length.to_string()));
        variables[variables.len() - 1].clone()
    });
    let is_typedef = g.uses(C::Typedef, 0.3);
    interlude(g);
    let change_lengths = |g: &mut Generator| variables.iter().for_each(|it| local!(g, "{it}++;"));
    if is_typedef {
        local!(g, "typedef {};", written.declare("Array"));
        change_lengths(g);
        local!(g, "Array array;");
    } else {
        local!(g, "{};", written.declare("array"));
    }
    number_elements(g, "array", &lengths);
    change_lengths(g);
    show_size!(g, "size", "sizeof({})", g.planted("array".into(), written.to_string()));
    let depth = g.below(lengths.len());
    let (outer, inner) = (random_path(g, &lengths[..depth]), random_path(g, &lengths[depth..]));
    let row = format!("array{outer}");
    sometimes_show_size!(g, "row-size", "sizeof {row}[0]");
    if g.uses(C::PointerArithmetic, 0.4) {
        show!(g, "difference", "&{row}[1] - {row}");
    }
    if g.uses(C::ArrayPointer, 0.4) {
        show_size!(g, "bytes", "(char *)(&{row} + 1) - (char *){row}");
    }
    observe(g, "element", element, &format!("{row}{inner}"));
    match g.sometimes(0.6, &[C::ArrayPointer, C::ArrayPointer, C::Typeof]) {
        C::ArrayPointer => {
            let bounds: String = lengths[1..].iter().map(|it| format!("[opaque({it})]")).collect();
            local!(g, "{} (*rows){bounds} = array;", element.name());
            local!(
                g,
                "{};",
                g.pick(&["rows++", "++rows", "rows += 1", "rows = 1 + rows", "rows += 2, rows--"])
            );
            let rest = random_path(g, &lengths[1..]);
            observe(g, "through-pointer", element, &format!("(*rows){rest}"));
            show!(g, "moved", "rows - array");
        }
        C::Typeof => {
            local!(g, "__typeof__({row}) twin;");
            show_size!(g, "twin-size", "sizeof(twin)");
        }
        _ => {}
    }
}

/// A length is computed once wherever its type is written, and `sizeof` evaluates an operand only
/// if that has a variable length.
fn type_evaluation(g: &mut Generator) {
    let element = g.arithmetic_type();
    let (ty, lengths) = variable_type(g, element, |_, length| format!("tick({length})"));
    let pointer = ty.clone().pointer();
    local!(g, "{} room[64];", element.name());
    local!(g, "ticks = 0;");
    let stars = "*".repeat(g.between(1, lengths.len() + 1));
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
            local!(g, "{} = (void *)room;", pointer.declare("p"));
            show!(
                g,
                "stride",
                "(char *)((opaque(1) ? p : {}) + 1) - (char *)room",
                g.pick(&["p", "0"])
            );
        }
        C::DeclaratorList => {
            let (specifiers, declarator) = ty.split("a");
            local!(g, "{specifiers} first = ticks, {declarator}, last = ticks;");
            show!(g, "size", "sizeof a + (int)first * 1000 + (int)last * 10000");
        }
        C::ForDeclaration => {
            nest(
                g,
                &format!("for ({} = (void *)room; p; p = 0) ", pointer.declare("p")),
                "",
                |g| show!(g, "size", "sizeof {stars}p"),
            );
        }
        C::StatementExpression => {
            g.show(
                "size",
                Scalar::Int,
                &format!("({{ typedef {}; sizeof(T); }})", ty.declare("T")),
            );
        }
        C::Alignof => g.show("alignment", Scalar::Int, &format!("_Alignof({ty})")),
        C::Sizeof => g.show("size", Scalar::Int, &format!("sizeof({ty})")),
        C::PointerCast => g.show("size", Scalar::Int, &format!("sizeof *({pointer})room")),
        C::CompoundLiteral => {
            g.show("size", Scalar::Int, &format!("sizeof *({pointer}){{(void *)room}}"))
        }
        C::Typedef => {
            local!(g, "typedef {};", pointer.declare("Pointer"));
            local!(g, "Pointer a = (void *)room, b = a;");
            show_size!(g, "size", "sizeof {stars}a + sizeof *b");
        }
        C::Typeof => {
            local!(g, "__typeof__({ty}) a, *b = &a;");
            show_size!(g, "size", "sizeof a + sizeof {stars}b");
        }
        C::StaticLocal => {
            local!(g, "static {};", pointer.declare("p"));
            local!(g, "p = (void *)room;");
            show_size!(g, "size", "sizeof {stars}p");
        }
        _ => {
            local!(g, "{} = (void *)room, *start = room;", pointer.declare("p"));
            g.show("size", Scalar::Int, &format!("sizeof {stars}p++"));
            show!(g, "moved", "({} *)p - start", element.name());
        }
    }
    show!(g, "evaluations", "ticks");
}

fn parameter(g: &mut Generator) {
    let (element, mut sizes) = (g.arithmetic_type(), Vec::new());
    let (ty, lengths) = variable_type(g, element, |g, length| {
        let name = format!("n{}", sizes.len());
        let (text, passed) = g.variant(&[
            (C::Plain, (name.clone(), length)),
            (C::Plain, (format!("{name} + 1"), length - 1)),
            (C::SideEffect, (format!("{name}++"), length)),
            (C::Call, (format!("opaque({name})"), length)),
            (C::Conditional, (format!("{name} > 9 ? 1 : {name}"), length)),
        ]);
        sizes.push((name, passed));
        text
    });
    let fixed = lengths.iter().rev().fold(Type::from(element), |ty, length| ty.array(*length));
    let is_pointer = g.uses(C::ArrayPointer, 0.3);
    let (declared, array) = if is_pointer { (ty.pointer(), "(*x)") } else { (ty, "x") };
    let list: String = sizes.iter().map(|(name, _)| format!("int {name}, ")).collect();
    if g.uses(C::PrototypeScope, 0.25) {
        global!(g, "static void f@({list}{});", declared.declare(""));
    }
    if g.uses(C::StarLength, 0.3) {
        let (stars, ints) = ("[*]".repeat(lengths.len()), "int, ".repeat(sizes.len()));
        global!(
            g,
            "static void f@({ints}{} {}{stars});",
            element.name(),
            if is_pointer { "(*)" } else { "" }
        );
    }
    define(g, &format!("static void f@({list}{})", declared.declare("x")), |g| {
        for (name, _) in &sizes {
            g.show("length", Scalar::Int, &format!("{name}--"));
        }
        sometimes_show_size!(g, "size", "sizeof({array})");
        show_size!(g, "row-size", "sizeof {array}[0]");
        let path = random_path(g, &lengths);
        let reached = Lvalue::new(array, &fixed).follow(g, &path);
        observe(g, "element", element, &reached.to_string());
    });
    local!(g, "{};", fixed.declare("array"));
    number_elements(g, "array", &lengths);
    let arguments: String = sizes.iter().map(|(_, value)| format!("{value}, ")).collect();
    local!(g, "f@({arguments}{}array);", if is_pointer { "&" } else { "" });
}
