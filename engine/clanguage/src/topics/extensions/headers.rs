//! The headers that a compiler brings with it.

use crate::topics::shared::*;

pub fn macros(g: &mut Generator) {
    let (header, names): (&str, &[&str]) = g.variant(&[
        (
            C::Plain,
            ("stddef.h", &["(size_t)-1", "(ptrdiff_t)-1", "(wchar_t)-1", "sizeof NULL"][..]),
        ),
        (
            C::Plain,
            (
                "limits.h",
                &[
                    "CHAR_BIT",
                    "CHAR_MIN",
                    "UCHAR_MAX",
                    "SHRT_MIN",
                    "UINT_MAX",
                    "LONG_MIN",
                    "ULONG_MAX",
                    "LLONG_MAX",
                ],
            ),
        ),
        (
            C::Plain,
            (
                "stdint.h",
                &[
                    "INT8_MIN",
                    "UINT16_MAX",
                    "INT32_MIN",
                    "UINT32_MAX",
                    "INT64_MIN",
                    "UINT64_C(1)",
                    "SIZE_MAX",
                    "(int8_t)200",
                    "(uint64_t)-1",
                    "(intptr_t)-1",
                    "INTMAX_C(1)",
                ],
            ),
        ),
        (
            C::Plain,
            (
                "float.h",
                &[
                    "FLT_RADIX",
                    "FLT_MANT_DIG",
                    "DBL_DIG",
                    "LDBL_MANT_DIG",
                    "DBL_MAX_EXP",
                    "FLT_EPSILON",
                    "FLT_MAX",
                    "DBL_MIN",
                    "DBL_MAX",
                    "LDBL_EPSILON",
                ],
            ),
        ),
        (C::Plain, ("stdbool.h", &["+true", "(bool)2", "(bool)0.5", "true + true"])),
        (C::Plain, ("iso646.h", &["1 and not 0", "6 bitand 3 xor 1", "compl 5 not_eq 0"])),
        (
            C::Alignof,
            ("stdalign.h", &["alignof(double)", "sizeof(struct { alignas(16) char c; })"]),
        ),
        (C::NoreturnHeader, ("stdnoreturn.h", &[])),
        (C::Alignof, ("stddef.h", &["_Alignof(max_align_t)"])),
    ]);
    g.include(header);
    if header == "stdnoreturn.h" {
        // Its macro would change the attribute of that name in other cases.
        g.around.is_alone = true;
        global!(g, "noreturn void stop@(void);\nvoid _Noreturn stop@(void) {{ for (;;) ; }}");
        return local!(g, "if (step(0)) stop@();");
    }
    if !matches!(header, "stdbool.h" | "iso646.h") && !g.take(C::Size) {
        return local!(g, "step(0);");
    }
    g.list(1, 3, |g, _| {
        let text = g.pick(names);
        show_type(g, "name", text);
        observe(g, "value", if header == "float.h" { Scalar::Double } else { Scalar::Int }, text);
    });
}
