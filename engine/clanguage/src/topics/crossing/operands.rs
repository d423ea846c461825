//! Operands: named constants, and variables in every kind of place.

use super::super::shared::*;
use super::anything;
use crate::generate::Production;

pub const PRODUCTIONS: &[Production] = &[
    Production::leaf(22, &[], |g, mode, _| mode.runs().then(|| variable(g, mode))),
    Production::leaf(6, &[], |g, mode, _| match mode.phase {
        Phase::Preprocessing => in_directive(g),
        _ => named_constant(g),
    }),
    Production::leaf(2, &[], |g, mode, _| mode.runs().then(|| from_pointers(g))?),
    Production::leaf(2, &[C::StackAlignment], |_, mode, _| {
        mode.runs().then(|| exactly(call("on_aligned_stack", Int, 2), 2))
    }),
];

/// A number that the running program reads from a new place.
pub fn variable(g: &mut Generator, mode: Mode) -> Expr {
    let scalar = if mode.reals { g.arithmetic_type() } else { g.integer_type() };
    let is_bit_field = scalar.is_integer() && g.uses(C::BitField, 0.12);
    if is_bit_field || g.chance(0.15) {
        let slot = Slot::new(g, scalar, is_bit_field);
        return slot.set(g);
    }
    let (value, mut ty) = (literal(g, scalar, None), g.spelled(scalar));
    let (name, holders) = (
        g.name("v"),
        [C::Call, C::CompoundLiteral, C::Register, C::StaticStorage, C::OutParameter],
    );
    let holder = g.sometimes(0.25, &holders);
    if holder != C::OutParameter && g.uses(C::Const, 0.1) {
        ty = ty.qualified(Const);
    }
    let variable = Expr::token(&name, &ty);
    let read = match holder {
        C::Call => {
            let head = function(&name, scalar, ()).prefixed("static");
            global(g, head.body(returning(&value)));
            head.expr().call(())
        }
        C::CompoundLiteral => compound_literal(ty, &value),
        C::Register => {
            g.emit(variable.is(&value).prefixed("register"));
            variable
        }
        C::StaticStorage => any_object(g, ty, &value),
        C::OutParameter => {
            let p = Expr::token("p", pointer_to(scalar));
            let set = static_function(g, "set", Type::Void, &p, p.target().set(&value));
            g.emit((variable.declared(), set.call(variable.address())));
            variable
        }
        _ => g.variable(ty, &value),
    };
    holding(&read, scalar, &value)
}

fn exactly(number: Expr, value: i128) -> Expr {
    number.within(Range::exactly(value))
}

fn named_constant(g: &mut Generator) -> Option<Expr> {
    let kinds = [
        C::CharacterConstant,
        C::Enum,
        C::Sizeof,
        C::Cast,
        C::Cast,
        C::Cast,
        C::Floating,
        C::LimitMacro,
        C::UnevaluatedOperand,
        C::Offsetof,
    ];
    Some(match g.choose(&kinds) {
        C::CharacterConstant => {
            let (text, value) = g.variant(&[
                (C::Plain, ("'a'", 97)),
                (C::Plain, ("'\\n'", 10)),
                (C::Plain, ("'\\0'", 0)),
                (C::PlainChar, ("'\\377'", -1)),
                (C::PlainChar, ("'\\x80'", -128)),
            ]);
            exactly(Expr::token(text, Int), value)
        }
        C::Enum => {
            let (constant, value) = (fresh(g, "E", Int), literal(g, Int, None));
            global(g, enumeration("", constant.is(&value)));
            constant.within(value.range)
        }
        C::Sizeof if g.take(C::Long) => {
            let pair = structure("", together(names(Short, ["a", "b"]).to_vec()));
            let (size, value) = g.variant(&[
                (C::Plain, (type_name(Int).size(), 4)),
                (C::Plain, (type_name(array_of(Char, 3)).size(), 3)),
                (C::Plain, (string("abcd").bare_size(), 5)),
                (C::Plain, (Expr::token("'a'", Int).bare_size(), 4)),
                (C::Plain, (type_name(array_of(Short, 3).array(2)).size(), 12)),
                (C::Plain, ((int(1) / Expr::real(Float, 1.0)).size(), 4)),
                (C::Plain, (pool().bare_size(), 24)),
                (C::Plain, (pool().target().bare_size(), 4)),
                (C::LocalType, (type_name(pair).size(), 4)),
                (
                    C::CompoundLiteral,
                    (compound_literal(open_array(Char), braces((1, 2))).bare_size(), 2),
                ),
            ]);
            exactly(size, value)
        }
        C::Cast => {
            let ty = g.integer_type();
            let value = literal(g, ty, None);
            g.cast_to(ty, value)
        }
        C::Floating => {
            let (whole, ty) = (g.pick(&[2, 0, 100]), g.integer_type().max(SignedChar));
            let real = Expr::token(format!("{whole}.{}", g.pick(&["5", "0", "99f"])), Double);
            exactly(real.cast(ty), whole)
        }
        C::LimitMacro => limit_macro(g),
        C::UnevaluatedOperand => exactly(anything(g).size().with(">", 0), 1),
        C::Offsetof => {
            g.include("stddef.h");
            let (first, rest) =
                (Expr::token("first", Char), Expr::token("rest", array_of(Char, 4)));
            let ty = global_struct(g, "S", together((first, &rest)));
            exactly(call("offsetof", UnsignedLong, (ty, rest.at(2))).cast(Int).with(">", 2), 1)
        }
        _ => return None,
    })
}

fn limit_macro(g: &mut Generator) -> Expr {
    g.include("limits.h");
    let (name, ty, value) = g.pick(&[
        ("INT_MAX", Int, i32::MAX.into()),
        ("INT_MIN", Int, i32::MIN.into()),
        ("UINT_MAX", Unsigned, u32::MAX.into()),
        ("USHRT_MAX", Int, u16::MAX.into()),
        ("SCHAR_MIN", Int, i8::MIN.into()),
        ("LLONG_MIN", LongLong, i64::MIN.into()),
        ("ULLONG_MAX", UnsignedLongLong, u64::MAX.into()),
    ]);
    exactly(Expr::token(name, ty), value)
}

fn in_directive(g: &mut Generator) -> Option<Expr> {
    let kinds = [
        C::DefinedOperator,
        C::DefinedOperator,
        C::CharacterConstant,
        C::UnicodeLiteral,
        C::LimitMacro,
    ];
    let (text, value) = match g.choose(&kinds) {
        C::DefinedOperator => g.pick(&[
            ("defined __LINE__", 1),
            ("defined(__STDC__)", 1),
            ("defined ( NOT_DEFINED )", 0),
            ("NOT_DEFINED", 0),
            ("sizeof", 0),
        ]),
        // A plain character constant is unsigned here wherever `char` is.
        C::CharacterConstant if g.take(C::PlainChar) => g.pick(&[
            ("'a'", 97),
            ("'\\n'", 10),
            ("'\\x41'", 65),
            ("'\\377'", -1),
            ("L'\\377'", 255),
        ]),
        C::UnicodeLiteral => {
            return Some(exactly(
                Expr::token(g.pick(&["u'\\xffff'", "U'\\xffff'"]), Unsigned),
                0xffff,
            ));
        }
        C::LimitMacro => return Some(limit_macro(g)),
        _ => return None,
    };
    Some(exactly(Expr::token(text, Int), value))
}

/// A number that comes of addresses or of a string.
fn from_pointers(g: &mut Generator) -> Option<Expr> {
    let (a, b) = (g.below(6) as i128, g.below(6) as i128);
    let kinds = [C::PointerArithmetic, C::Comparison, C::StringSubscript, C::Condition];
    let (number, value) = match g.choose(&kinds) {
        C::PointerArithmetic => {
            ((pool().at(int(a)).address() - (pool() + int(b))).cast(Int), a - b)
        }
        C::Comparison => {
            ((pool() + int(a)).with("<", pool().at(opaque(int(b))).address()), (a < b).into())
        }
        C::StringSubscript => (string("\\0\\1\\2\\3\\4\\5").at(int(a)).prefix("+"), a),
        C::Condition => g.pick(&[(!pool(), 0), (twice().with("&&", string("")), 1)]),
        _ => return None,
    };
    Some(exactly(number, value))
}
