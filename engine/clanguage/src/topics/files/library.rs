//! The C library, which another compiler has built.

use crate::topics::shared::*;

/// A function of the C library as any other external function.
pub fn declared_by_hand(g: &mut Generator) {
    let text = Type::from(Scalar::Char).qualified(Qualifier::Const).pointer();
    let pointer = Type::from(Function {
        returns: Scalar::Int.into(),
        parameters: vec![text],
        variadic: true,
    })
    .pointer();
    if g.uses(C::BlockExtern, 0.3) {
        local!(g, "extern int printf(const char *restrict format, ...);");
    }
    let (storage, address) = (g.storage(), g.pick(&["printf", "&printf"]));
    let table = g.object(storage, &pointer.array(2), Some(&format!("{{0, {address}}}")));
    local!(g, "{table}[1](\"called %d %s %g\\n\", 1, \"two\", 3.0);");
    show!(g, "is-same", "{table}[1] == printf");
}

/// Its objects, and the functions that take or give more than integers.
pub fn calls(g: &mut Generator) {
    ["errno.h", "stdio.h", "stdlib.h"].into_iter().for_each(|header| include_library(g, header));
    match g.choose(&[C::Plain, C::FunctionPointer, C::StructValue, C::VaListArgument, C::Floating])
    {
        C::FunctionPointer => callback(g),
        C::StructValue => {
            let (function, dividend) = (g.pick(&["div", "ldiv", "lldiv"]), g.between(1, 999));
            local!(g, "{function}_t both = {function}(-{dividend}, opaque(7));");
            show!(g, "parts", "both.quot * 10 + both.rem + {function}(9, 4).rem");
        }
        C::VaListArgument => formatted(g),
        C::Floating => {
            let functions =
                [(C::Plain, "strtod"), (C::Float, "strtof"), (C::LongDouble, "strtold")];
            let function = g.variant(&functions);
            g.show(
                "sum",
                Scalar::Double,
                &format!("{function}(\"2.5\", 0) + {function}(\"4\", 0)"),
            );
        }
        _ => {
            local!(g, "errno = 0;\nstrtol(\"99999999999999999999999\", 0, 10);");
            show!(g, "is-too-large", "errno == ERANGE");
            local!(
                g,
                "FILE *streams[] = {{stderr, stdout}};\nfputs(\"text\\n\", streams[opaque(1)]);"
            );
        }
    }
}

/// The macros and types of its headers, which need no other library to be linked.
pub fn headers(g: &mut Generator) {
    let (header, uses): (_, &[&str]) = g.pick(&[
        ("assert.h", &["assert(step(1)), 2"][..]),
        ("ctype.h", &["!isdigit(opaque('1'))", "toupper(opaque('a'))", "!(isspace)('\\t')"]),
        ("inttypes.h", &["imaxdiv(-7, 2).rem", "printf(\"%\" PRIx64 \"\\n\", UINT64_MAX)"]),
        ("math.h", &["HUGE_VAL > 1e308", "-INFINITY < -1e38", "NAN != NAN", "isless(1, 1.5)"]),
        ("math.h", &["!isnan(NAN * opaque(1))", "!signbit(-0.0 * opaque(1))", "!isinf(1.5L)"]),
        ("signal.h", &["signal(SIGTERM, SIG_IGN) != SIG_ERR && !raise(SIGTERM)"]),
        ("string.h", &["strlen(strchr(\"abc\", 'b'))", "memcmp(pool, pool + 1, sizeof *pool) < 0"]),
        ("time.h", &["gmtime(&(time_t){86400})->tm_mday", "difftime(5, 2)"]),
        ("wchar.h", &["wcslen(L\"a\" \"\\x1234\")", "wcscmp(L\"ab\", L\"a\") > 0"]),
    ]);
    include_library(g, header);
    g.list(1, 2, |g, _| show!(g, "value", "{}", g.pick(uses)));
}

/// The library keeps values in the registers that a function must save.
fn callback(g: &mut Generator) {
    let ty = g.arithmetic_type().max(Scalar::SignedChar);
    define(g, "static int order@(const void *a, const void *b)", |g| {
        // How often it is called is up to the library, so it has no effects.
        let zero = g.repeatable(|g| g.expression(Mode::RUN_TIME.without_reals(), 2));
        local!(g, "const {0} x = *(const {0} *)a, y = *(const {0} *)b;", ty.name());
        local!(g, "return (x > y) - (x < y) + 0 * !{};", zero.operand());
    });
    let (array, storage) = (Type::from(ty).array(5), g.storage());
    let name = g.object(storage, &array, Some("{4, 1, 5, 3, 2}"));
    local!(g, "qsort({name}, 5, sizeof *{name}, order@);");
    show_leaves(g, "sorted", &array, &name);
}

/// A `va_list` that the subject starts and the library reads.
fn formatted(g: &mut Generator) {
    g.include("stdarg.h");
    let pairs = g.list(1, 14, |g, index| {
        g.variant(&[
            (C::Plain, ("%d", format!("{index}"))),
            (C::LongLong, ("%lld", format!("{index}LL << 33"))),
            (C::Floating, ("%.1f", format!("{index}.5"))),
            (C::Float, ("%.1f", format!("{index}.5f"))),
            (C::LongDouble, ("%.1Lf", format!("{index}.5L"))),
            (C::StringPointer, ("%s", format!("\"s{index}\""))),
        ])
    });
    let (formats, arguments): (Vec<&str>, Vec<String>) = pairs.into_iter().unzip();
    let body = "va_list list; va_start(list, format); vprintf(format, list); va_end(list);";
    global!(g, "static void say@(const char *format, ...) {{ {body} }}");
    let callee = g.pick(&["say@", "printf"]);
    local!(g, "{callee}(\"text {}\\n\", {});", formats.join(" "), arguments.join(", "));
}
