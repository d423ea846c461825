//! The headers that a compiler brings with it.

use crate::topics::shared::*;
use crate::topics::text::integer;

/// Macros that stand for numbers, which a `ty` holds.
fn constants(ty: Scalar, names: &str) -> Vec<Expr> {
    names.split(' ').map(|name| Expr::token(name, ty)).collect()
}

fn cast(number: impl Into<Expr>, ty: Scalar, name: &str) -> Expr {
    number.into().cast(Type::from(ty).typedef(name))
}

/// Expressions that use what `header` defines.
fn uses(header: &str) -> Vec<Expr> {
    match header {
        "stddef.h" => vec![
            cast(-1, UnsignedLong, "size_t"),
            cast(-1, Long, "ptrdiff_t"),
            cast(-1, Int, "wchar_t"),
            Expr::token("NULL", pointer_to(Type::Void)).bare_size(),
        ],
        "limits.h" => (
            constants(Int, "CHAR_BIT CHAR_MIN UCHAR_MAX SHRT_MIN"),
            constants(LongLong, "UINT_MAX LONG_MIN ULONG_MAX LLONG_MAX"),
        )
            .nodes(),
        "stdint.h" => (
            constants(LongLong, "INT8_MIN UINT16_MAX INT32_MIN UINT32_MAX INT64_MIN"),
            call("UINT64_C", UnsignedLong, 1),
            constants(UnsignedLong, "SIZE_MAX"),
            cast(200, SignedChar, "int8_t"),
            cast(-1, UnsignedLong, "uint64_t"),
            cast(-1, Long, "intptr_t"),
            call("INTMAX_C", Long, 1),
        )
            .nodes(),
        "float.h" => (
            constants(Int, "FLT_RADIX FLT_MANT_DIG DBL_DIG LDBL_MANT_DIG DBL_MAX_EXP"),
            constants(Float, "FLT_EPSILON FLT_MAX"),
            constants(Double, "DBL_MIN DBL_MAX"),
            constants(LongDouble, "LDBL_EPSILON"),
        )
            .nodes(),
        "stdbool.h" => {
            let truth = Expr::token("true", Int);
            vec![truth.prefix("+"), cast(2, Bool, "bool"), cast(0.5, Bool, "bool"), &truth + &truth]
        }
        "iso646.h" => ["1 and not 0", "6 bitand 3 xor 1", "compl 5 not_eq 0"].map(integer).into(),
        _ => {
            let aligned =
                Expr::token("c", Char).declared().prefixed(Specifier::Applied("alignas", int(16)));
            vec![
                call("alignof", UnsignedLong, type_name(Double)),
                type_name(structure("", aligned)).size(),
            ]
        }
    }
}

pub fn macros(g: &mut Generator) {
    let (header, is_about_alignment) = g.variant(&[
        (C::Plain, ("stddef.h", false)),
        (C::Plain, ("limits.h", false)),
        (C::Plain, ("stdint.h", false)),
        (C::Plain, ("float.h", false)),
        (C::Plain, ("stdbool.h", false)),
        (C::Plain, ("iso646.h", false)),
        (C::Alignof, ("stdalign.h", false)),
        (C::NoreturnHeader, ("stdnoreturn.h", false)),
        (C::Alignof, ("stddef.h", true)),
    ]);
    g.include(header);
    if header == "stdnoreturn.h" {
        // Its macro would change the attribute of that name in other cases.
        g.around.is_alone = true;
        let stop = function(&g.name("stop"), Type::Void, ());
        global(
            g,
            (stop.prefixed("noreturn"), stop.specified("_Noreturn").body(endless(Stmt::Empty))),
        );
        return g.emit(if_then(step(0), stop.expr().call(())));
    }
    if !matches!(header, "stdbool.h" | "iso646.h") && !g.take(C::Size) {
        return g.emit(step(0));
    }
    let strictest = type_name(Type::Named("max_align_t".into())).parenthesised().prefix("_Alignof");
    let uses = if is_about_alignment { vec![strictest] } else { uses(header) };
    g.list(1, 3, |g, _| {
        let used = g.pick(&uses);
        observe_type(g, "name", &used);
        observe(g, "value", used);
    });
}
