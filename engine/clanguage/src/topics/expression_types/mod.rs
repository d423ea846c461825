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
        form(2, &[C::Typeof], types_of),
    ],
};

fn arithmetic(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let (mode, depth) =
            (g.pick(&[Mode::RUN_TIME, Mode::RUN_TIME, Mode::ARITHMETIC_CONSTANT]), g.between(0, 2));
        let expression = g.before(|g| g.expression(mode, depth)).promoted();
        // An expression may hold labels, and so is written only once.
        if expression.has_statements() {
            return g.show_number("value", &expression);
        }
        observe_type(g, "expression", &expression);
        observe(g, "value", expression);
    });
}

/// One narrow operand under each operator that does or does not promote it.
fn promotion(g: &mut Generator) {
    let (scalar, is_bit_field) = (g.integer_type(), g.uses(C::BitField, 0.65));
    let slot = Slot::new(g, scalar, is_bit_field);
    let (x, own, one) = (&slot.lvalue, slot.scalar, Expr::constant(LongLong, 1));
    // A signed field of one bit would turn 1 into -1, which may not be shifted.
    let value = i32::from(slot.range().holds(1));
    g.emit(x.set(value));
    g.list(2, 4, |g, _| {
        let other = g.integer_type();
        let operand = g.variant(&[
            (C::Plain, x.clone()),
            (C::Plain, x.clone()),
            (C::Cast, x.cast(own)),
            (C::Cast, x.cast(own)),
            (C::Cast, x.cast(other)),
            (C::Comma, int(0).discarded().then(x)),
            (C::Assignment, x.set(value)),
            (C::CompoundAssignment, x.with("*=", 1)),
            (C::Conditional, int(1).select(x, x)),
            (C::Increment, x.set(value - 1).then(x.prefix("++"))),
            // gcc promotes the old value of a bit-field, and clang does not.
            (C::Increment, if is_bit_field { x.clone() } else { x.set(0).then(x.postfix("++")) }),
        ]);
        let operand = if slot.is_wide_bit_field() { operand.cast(own) } else { operand };
        let used = g.pick(&[
            operand.with("<", -1),
            &operand - 2,
            -&operand,
            operand.prefix("~"),
            &operand << &one,
            &operand / -1,
        ]);
        let used = g.planted(used.clone(), used.cast(own));
        observe_type(g, "promoted", &used);
        observe(g, "is-negative", used.with("<", 0));
        if !is_bit_field {
            let unpromoted = g.pick(&[
                operand,
                x.postfix("++"),
                x.prefix("--"),
                x.with("<<=", &one),
                x.with("+=", 1.0),
                !x,
            ]);
            observe_type(g, "unpromoted", &unpromoted);
        }
    });
}

fn literals(g: &mut Generator) {
    g.list(2, 4, |g, _| {
        let literal = g.integer_literal(Phase::Translation);
        observe_type(g, "literal", &literal);
        observe(g, "negated-is-negative", (-literal).with("<", 0));
    });
}

/// The definition of an enum with any values, its constants, and whether one is negative.
fn any_enum(g: &mut Generator) -> (Declaration, Vec<Expr>, bool) {
    let underlying = g.uses(C::FixedEnum, 0.15).then(|| g.pick(&[UnsignedChar, Short, LongLong]));
    let packed = (underlying.is_none() && g.uses(C::PackedEnum, 0.15)).then(|| gnu("packed"));
    let (mut all, mut has_sign) = (Vec::<Expr>::new(), false);
    let constants = g.list(1, 4, |g, _| {
        let value = match (g.below(6), all.last()) {
            (1, _) => Some(int(g.below(100))),
            (2, Some(last)) => Some(last / 2 + 1),
            _ if underlying.is_some() => None,
            (3, _) => {
                has_sign = true;
                Some(int(g.pick(&[-1, -129, -40000])))
            }
            (4, _) => Some(g.pick(&[
                int(255),
                Expr::token("'a'", Int),
                int(70000),
                int(1) << 30,
                type_name(Int).size(),
                Expr::constant(Unsigned, 5),
                int(1).cast(Char),
                Expr::constant(LongLong, 1),
            ])),
            (5, _) if g.take(C::WideEnum) => Some(g.pick(&[
                Expr::token("0x80000000", Unsigned),
                Expr::token("0x100000000", Long),
                Expr::constant(LongLong, 1) << 40,
                Expr::token("0xfffffff0", Unsigned),
            ])),
            _ => None,
        };
        all.push(fresh(g, "C", Int));
        all[all.len() - 1].is(value)
    });
    let has_trailing_comma = g.uses(C::TrailingComma, 0.2);
    let list = Enumerators { underlying, constants, has_trailing_comma };
    (Specifier::Enum(Tagged::new(&g.name("N"), packed), list).into(), all, has_sign)
}

fn enums(g: &mut Generator) {
    let (definition, constants, has_sign) = any_enum(g);
    let (ty, scope, zero) = (&definition.ty(), g.storage().scope(), Expr::constant(Unsigned, 0));
    let [e, counted, m] = names(ty, ["e", "counted", "m"]);
    g.emit_in(scope, definition);
    g.emit(e.is(&constants[0]));
    for (index, constant) in constants.iter().enumerate() {
        observe(g, &format!("C{index}"), constant);
    }
    // Before C23, compilers differ on the constants' types once one of them is too large for `int`.
    if !g.used.contains(&C::WideEnum) {
        observe_type(g, "constant", &constants[0]);
    }
    let used = g.pick(&[e.clone(), &e + 0, int(1).cast(ty), int(1).select(&e, &zero), -&e]);
    observe_type(g, "object", &used);
    if g.uses(C::Generic, 0.3) {
        let another = enumeration("", fresh(g, "other", Int));
        let other = g.pick(&[ty.into(), another, Int.into(), Unsigned.into()]);
        let selector = g.pick(&[e.clone(), zero, int(0).cast(ty)]);
        observe(g, "is-compatible", selector.generic([on_type(other, 1), by_default(0)]));
    }
    if g.uses(C::Update, 0.3) {
        let update =
            g.pick(&[counted.postfix("++"), counted.prefix("--"), counted.with("*=", 2.5)]);
        g.emit((counted.is(1), update, switch(e, (case(&constants[0]), step(&counted)))));
    }
    if g.uses(C::BitField, 0.3) {
        let holder = structure("", m.declared().bits(3)).named("s");
        g.emit(holder.is(braces(if has_sign { -2 } else { 7 })));
        observe(g, "bit-field", holder.expr().member("m"));
    }
}

fn types_of(g: &mut Generator) {
    if g.chance(0.5) {
        let value = g.expression(Mode::RUN_TIME, 1).promoted().parenthesised();
        let copy = Expr::token("copy", &value.ty);
        match g.uses(C::AutoType, 0.3) {
            true => g.emit(Declaration::bare("copy").prefixed("__auto_type").is(value)),
            false if value.has_statements() => g.emit(type_of(value).named("copy").is(1)),
            false => g.emit(type_of(&value).named("copy").is(value)),
        }
        observe_type(g, "copy", &copy);
        return observe(g, "value", copy);
    }
    let base = g.object_type(4);
    let ty = derived_type(g, base, 2);
    let (object, calls) = (g.object(Storage::Internal, ty, ()), Expr::token("calls", Int));
    g.emit(calls.is(0));
    let ty = type_of(g.pick(&[
        object.clone(),
        object.address(),
        calls.postfix("++").then(&object),
        object.address().at(calls.postfix("++")),
        type_name(type_of(&object).array(2)),
        object.address().target(),
        twice().target().select(negate(), twice()),
        string("text"),
    ]));
    let (one, two, three) =
        (ty.named("one"), ty.array(2).named("two"), ty.pointer().named("three"));
    g.emit(together((&one, &two, &three)));
    for object in [one.expr(), two.expr(), three.expr().target()] {
        observe_size(g, &object.to_string(), object.size());
    }
    observe(g, "calls", calls);
}
