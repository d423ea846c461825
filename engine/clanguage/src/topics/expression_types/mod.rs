//! The type of an expression, read by `sizeof`, by its sign and by `_Generic`.

mod generic;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "types",
    about: "the type of each expression: promotions, conversions, `?:`, bit-fields, enums, literals",
    fault: "narrow operands are not promoted to `int`",
    share: 5,
    forms: &[
        form(6, &[C::ExpressionType], arithmetic),
        form(6, &[C::Promotion], promotion),
        form(2, &[C::LiteralType], literals),
        form(3, &[C::EnumType, C::Enum], enums),
        form(3, &[C::Qualifiers, C::Generic], generic::qualifiers),
        form(4, &[C::GenericSelection, C::Generic], generic::selection),
        form(2, &[C::PointerConditional, C::Generic], generic::pointer_conditional),
        form(2, &[C::Typeof], type_of),
    ],
};

fn arithmetic(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let (mode, depth) =
            (g.pick(&[Mode::RUN_TIME, Mode::RUN_TIME, Mode::ARITHMETIC_CONSTANT]), g.between(0, 2));
        let expression = g.before(|g| g.expression(mode, depth)).promoted();
        // An expression may hold labels, and so is written only once.
        if expression.to_string().contains("({") {
            return g.show_number("value", &expression);
        }
        show_type(g, "expression", &expression.to_string());
        observe(g, "value", expression.scalar(), &expression.argument());
    });
}

/// One narrow operand under each operator that does or does not promote it.
fn promotion(g: &mut Generator) {
    let (scalar, is_bit_field) = (g.integer_type(), g.uses(C::BitField, 0.65));
    let slot = Slot::new(g, scalar, is_bit_field);
    let (x, name) = (slot.lvalue.operand(), slot.scalar.name());
    // A signed field of one bit would turn 1 into -1, which may not be shifted.
    let value = i32::from(slot.range().holds(1));
    local!(g, "{x} = {value};");
    g.list(2, 4, |g, _| {
        let cast = g.integer_type().name();
        let operand = g.variant(&[
            (C::Plain, x.clone()),
            (C::Plain, x.clone()),
            (C::Cast, format!("({name}){x}")),
            (C::Cast, format!("({name}){x}")),
            (C::Cast, format!("({cast}){x}")),
            (C::Comma, format!("((void)0, {x})")),
            (C::Assignment, format!("({x} = {value})")),
            (C::CompoundAssignment, format!("({x} *= 1)")),
            (C::Conditional, format!("(1 ? {x} : {x})")),
            (C::Increment, format!("({x} = {}, ++{x})", value - 1)),
            // gcc promotes the old value of a bit-field, and clang does not.
            (C::Increment, if is_bit_field { x.clone() } else { format!("({x} = 0, {x}++)") }),
        ]);
        let operand = if slot.is_wide_bit_field() { format!("({name}){operand}") } else { operand };
        let used = g.pick(&[
            format!("({operand} < -1)"),
            format!("{operand} - 2"),
            format!("-{operand}"),
            format!("~{operand}"),
            format!("{operand} << 1LL"),
            format!("{operand} / -1"),
        ]);
        let used = g.planted(used.clone(), format!("({name})({used})"));
        show_type(g, "promoted", &used);
        show!(g, "is-negative", "({used}) < 0");
        if !is_bit_field {
            let unpromoted = g.pick(&[
                operand,
                format!("{x}++"),
                format!("--{x}"),
                format!("{x} <<= 1LL"),
                format!("{x} += 1.0"),
                format!("!{x}"),
            ]);
            show_type(g, "unpromoted", &unpromoted);
        }
    });
}

fn literals(g: &mut Generator) {
    g.list(2, 4, |g, _| {
        let literal = g.integer_literal(Phase::Translation).to_string();
        show_type(g, "literal", &literal);
        show!(g, "negated-is-negative", "-{literal} < 0");
    });
}

fn enums(g: &mut Generator) {
    let fixed =
        g.uses(C::FixedEnum, 0.15).then(|| g.pick(&["unsigned char", "short", "long long"]));
    let packed = if fixed.is_none() && g.uses(C::PackedEnum, 0.15) {
        "__attribute__((packed)) "
    } else {
        ""
    };
    let mut has_sign = false;
    let constants = g.list(1, 4, |g, index| {
        let value = match g.below(6) {
            1 => g.below(100).to_string(),
            2 if index > 0 => format!("C{}@ / 2 + 1", index - 1),
            3 if fixed.is_none() => {
                has_sign = true;
                format!("-{}", g.pick(&[1, 129, 40000]))
            }
            4 if fixed.is_none() => g
                .pick(&["255", "'a'", "70000", "1 << 30", "sizeof(int)", "5u", "(char)1", "1LL"])
                .into(),
            5 if fixed.is_none() && g.take(C::WideEnum) => {
                g.pick(&["0x80000000", "0x100000000", "1LL << 40", "0xfffffff0"]).into()
            }
            _ => return format!("C{index}@"),
        };
        format!("C{index}@ = {value}")
    });
    let underlying = fixed.map(|name| format!(" : {name}")).unwrap_or_default();
    let comma = if g.uses(C::TrailingComma, 0.2) { "," } else { "" };
    let scope = g.storage().scope();
    g.write(scope, format!("enum {packed}N@{underlying} {{ {}{comma} }};", constants.join(", ")));
    local!(g, "enum N@ e = C0@;");
    for index in 0..constants.len() {
        show!(g, &format!("C{index}"), "C{index}@");
    }
    // Before C23, compilers differ on the constants' types once one of them is too large for `int`.
    if !g.used.contains(&C::WideEnum) {
        show_type(g, "constant", "C0@");
    }
    let used = g.pick(&["e", "e + 0", "(enum N@)1", "1 ? e : 0u", "-e"]);
    show_type(g, "object", used);
    if g.uses(C::Generic, 0.3) {
        let other = g.pick(&["enum N@", "enum { other@ }", "int", "unsigned"]);
        show!(
            g,
            "is-compatible",
            "_Generic({}, {other}: 1, default: 0)",
            g.pick(&["e", "0u", "(enum N@)0"])
        );
    }
    if g.uses(C::Update, 0.3) {
        local!(
            g,
            "enum N@ counted = 1;\n{};",
            g.pick(&["counted++", "--counted", "counted *= 2.5"])
        );
        local!(g, "switch (e) {{ case C0@: step(counted); }}");
    }
    if g.uses(C::BitField, 0.3) {
        local!(g, "struct {{ enum N@ m : 3; }} s = {{{}}};", if has_sign { -2 } else { 7 });
        show!(g, "bit-field", "s.m");
    }
}

fn type_of(g: &mut Generator) {
    if g.chance(0.5) {
        let expression = g.expression(Mode::RUN_TIME, 1).promoted();
        let text = format!("({expression})");
        match g.uses(C::AutoType, 0.3) {
            true => local!(g, "__auto_type copy = {text};"),
            false if text.contains("({") => local!(g, "__typeof__({text}) copy = 1;"),
            false => local!(g, "__typeof__({text}) copy = {text};"),
        }
        show_type(g, "copy", "copy");
        return observe(g, "value", expression.scalar(), "copy");
    }
    let base = g.object_type(4);
    let ty = derived_type(g, base, 2);
    let object = g.object(Storage::Internal, &ty, None);
    local!(g, "int calls = 0;");
    let operand = g.pick(&[
        object.clone(),
        format!("&{object}"),
        format!("calls++, {object}"),
        format!("(&{object})[calls++]"),
        format!("__typeof__({object})[2]"),
        format!("*&{object}"),
        "*twice ? negate : twice".into(),
        "\"text\"".into(),
    ]);
    local!(g, "__typeof__({operand}) one, two[2], *three;");
    for name in ["one", "two", "*three"] {
        show_size!(g, name, "sizeof({name})");
    }
    show!(g, "calls", "calls");
}
