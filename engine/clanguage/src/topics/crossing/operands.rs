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
        mode.runs().then(|| exactly("on_aligned_stack(2)", Scalar::Int, 2))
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
        ty = ty.qualified(Qualifier::Const);
    }
    let text = match holder {
        C::Call => {
            global!(g, "static {} {name}(void) {{ return {value}; }}", scalar.name());
            format!("{name}()")
        }
        C::CompoundLiteral => format!("({ty}){{{value}}}"),
        C::Register => {
            local!(g, "register {} = {value};", ty.declare(&name));
            name
        }
        C::StaticStorage => {
            let storage = g.storage();
            g.object(storage, &ty, Some(&value.to_string()))
        }
        C::OutParameter => {
            global!(g, "static void set_{name}({} *p) {{ *p = {value}; }}", scalar.name());
            local!(g, "{};", ty.declare(&name));
            local!(g, "set_{name}(&{name});");
            name
        }
        _ => g.variable(ty, &value.to_string()),
    };
    holding(text, scalar, &value)
}

fn exactly(text: impl Into<String>, ty: Scalar, value: i128) -> Expr {
    Expr::token(text, ty).within(Range::exactly(value))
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
            exactly(text, Scalar::Int, value)
        }
        C::Enum => {
            let (name, value) = (g.name("E"), literal(g, Scalar::Int, None));
            g.write(g.type_scope, format!("enum {{ {name} = {value} }};"));
            holding(name, Scalar::Int, &value)
        }
        C::Sizeof if g.take(C::Long) => {
            let (operand, size) = g.variant(&[
                (C::Plain, ("(int)", 4)),
                (C::Plain, ("(char[3])", 3)),
                (C::Plain, (" \"abcd\"", 5)),
                (C::Plain, (" 'a'", 4)),
                (C::Plain, ("(short[2][3])", 12)),
                (C::Plain, ("(1 / 1.0f)", 4)),
                (C::Plain, (" pool", 24)),
                (C::Plain, (" *pool", 4)),
                (C::LocalType, ("(struct { short a, b; })", 4)),
                (C::CompoundLiteral, ("(char[]){1, 2}", 2)),
            ]);
            exactly(format!("(sizeof{operand})"), Scalar::UnsignedLong, size)
        }
        C::Cast => {
            let ty = g.integer_type();
            let value = literal(g, ty, None);
            g.cast_to(ty, value)
        }
        C::Floating => {
            let (whole, ty) = (g.pick(&[2, 0, 100]), g.integer_type().max(Scalar::SignedChar));
            let real =
                Expr::token(format!("{whole}.{}", g.pick(&["5", "0", "99f"])), Scalar::Double);
            Expr::new(Kind::Cast(ty.into(), real), ty).within(Range::exactly(whole))
        }
        C::LimitMacro => limit_macro(g),
        C::UnevaluatedOperand => exactly(format!("(sizeof({}) > 0)", anything(g)), Scalar::Int, 1),
        C::Offsetof => {
            g.include("stddef.h");
            let name = g.name("S");
            global!(g, "struct {name} {{ char first, rest[4]; }};");
            exactly(format!("((int)offsetof(struct {name}, rest[2]) > 2)"), Scalar::Int, 1)
        }
        _ => return None,
    })
}

fn limit_macro(g: &mut Generator) -> Expr {
    g.include("limits.h");
    let (name, ty, value) = g.pick(&[
        ("INT_MAX", Scalar::Int, i32::MAX.into()),
        ("INT_MIN", Scalar::Int, i32::MIN.into()),
        ("UINT_MAX", Scalar::Unsigned, u32::MAX.into()),
        ("USHRT_MAX", Scalar::Int, u16::MAX.into()),
        ("SCHAR_MIN", Scalar::Int, i8::MIN.into()),
        ("LLONG_MIN", Scalar::LongLong, i64::MIN.into()),
        ("ULLONG_MAX", Scalar::UnsignedLongLong, u64::MAX.into()),
    ]);
    exactly(name, ty, value)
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
            return Some(exactly(g.pick(&["u'\\xffff'", "U'\\xffff'"]), Scalar::Unsigned, 0xffff));
        }
        C::LimitMacro => return Some(limit_macro(g)),
        _ => return None,
    };
    Some(exactly(text, Scalar::Int, value))
}

/// A number that comes of addresses or of a string.
fn from_pointers(g: &mut Generator) -> Option<Expr> {
    let (a, b) = (g.below(6) as i128, g.below(6) as i128);
    let kinds = [C::PointerArithmetic, C::Comparison, C::StringSubscript, C::Condition];
    let (text, value) = match g.choose(&kinds) {
        C::PointerArithmetic => (format!("((int)(&pool[{a}] - (pool + {b})))"), a - b),
        C::Comparison => (format!("(pool + {a} < &pool[opaque({b})])"), (a < b).into()),
        C::StringSubscript => (format!("(+\"\\0\\1\\2\\3\\4\\5\"[{a}])"), a),
        C::Condition => g.pick(&[("(!pool)".into(), 0), ("(twice && \"\")".into(), 1)]),
        _ => return None,
    };
    Some(exactly(text, Scalar::Int, value))
}
