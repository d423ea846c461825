//! The built-in functions of GNU C.

use crate::topics::shared::*;

/// Prints an integer expression as it runs, or as a static initialiser.
fn show_folded_or_not(g: &mut Generator, name: &str, text: &str, is_constant: bool) {
    match is_constant && g.uses(C::StaticInitialiser, 0.5) {
        true => {
            let constant = g.name("c");
            local!(g, "static long long {constant} = {text};");
            show!(g, name, "{constant}");
        }
        false => show!(g, name, "{text}"),
    }
}

pub(super) fn bits(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let (suffix, ty) = g.variant(&[
            (C::Plain, ("", Scalar::Unsigned)),
            (C::Long, ("l", Scalar::UnsignedLong)),
            (C::LongLong, ("ll", Scalar::UnsignedLongLong)),
        ]);
        let function = match g.pick(&["popcount", "clz", "ctz", "ffs", "parity", "clrsb", "bswap"])
        {
            "bswap" => format!("bswap{}", g.pick(&[32, 16, 64])),
            name => format!("{name}{}", g.planted(suffix, "")),
        };
        let value =
            Some(literal(g, ty, None)).filter(|it| it.exact() != Some(0)).unwrap_or(Expr::int(1));
        let is_constant = g.chance(0.4);
        let operand =
            if is_constant { value.to_string() } else { g.variable(ty, &value.to_string()) };
        show_folded_or_not(g, "result", &format!("__builtin_{function}({operand})"), is_constant);
    });
}

pub(super) fn overflow(g: &mut Generator) {
    let types = [(); 3].map(|()| g.integer_type().max(Scalar::SignedChar));
    let [a, b, result] = types.map(|ty| {
        let value = literal(g, ty, None);
        g.variable(ty, &value.to_string())
    });
    let operation = g.pick(&["add", "sub", "mul"]);
    g.show(
        "overflowed",
        Scalar::Int,
        &format!("__builtin_{operation}_overflow({a}, {b}, &{result})"),
    );
    show!(g, "result", "{result}");
}

pub(super) fn floating(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let values = [
            "__builtin_inf()",
            "-__builtin_inff()",
            "__builtin_huge_val()",
            "__builtin_nan(\"\")",
            "__builtin_nanf(\"\")",
            "-0.0",
            "1.5",
        ];
        let (ty, storage, value) = (g.floating_type(), g.storage(), g.pick(&values));
        let x = g.object(storage, &ty.into(), Some(value));
        let test = g.pick(&[
            format!("{x} > 1e30"),
            format!("{x} != {x}"),
            format!("!!__builtin_isnan({x})"),
            format!("!!__builtin_isinf({x})"),
            format!("!!__builtin_signbit({x})"),
            format!("__builtin_isunordered({x}, 1.0)"),
            format!("__builtin_fabs({x}) > 1"),
        ]);
        show!(g, "test", "{test}");
    });
}

pub(super) fn strings(g: &mut Generator) {
    local!(g, "char a[8] = \"abcdef\", b[8] = \"abx\";");
    let length = g.pick(&["3", "opaque(3)", "0", "sizeof b - 1"]);
    let call = g.pick(&[
        format!("*(char *)__builtin_memcpy(b, a, {length})"),
        format!("*(char *)__builtin_memmove(b + 1, b, {length})"),
        format!("*(char *)__builtin_memset(b, 65, {length})"),
        format!("__builtin_memcmp(a, b, {length}) < 0"),
        "__builtin_strlen(a) + __builtin_strlen(\"ab\\0c\")".into(),
        "__builtin_strcmp(a, b) < 0".into(),
        "__builtin_abs(-a[0])".into(),
    ]);
    g.show("result", Scalar::Int, &call);
    g.print("text", "%s", "b");
}

pub(super) fn expect(g: &mut Generator) {
    let value = g.expression(Mode::RUN_TIME.without_reals(), 1);
    let value = g.fit(value, Range::of(Scalar::Int));
    let call = format!("(int)__builtin_expect({}, {})", value.argument(), g.pick(&["0", "1"]));
    use_at_run_time(g, holding(format!("({call})"), Scalar::Int, &value));
}

pub(super) fn constant_test(g: &mut Generator) {
    let number = constant(g, Mode::INTEGER_CONSTANT, 1).argument();
    let operand = g.pick(&[&number, "1.5", "tick(1)", "ticks++"]);
    local!(g, "ticks = 0;");
    let test = format!("__builtin_constant_p({operand})");
    match g.uses(C::Conditional, 0.4) {
        true => show_folded_or_not(g, "value", &format!("{test} ? ({operand}) : -1"), true),
        false => show_folded_or_not(g, "is-constant", &test, operand == number),
    }
    show!(g, "evaluations", "ticks");
}

pub(super) fn choose(g: &mut Generator) {
    let condition = constant(g, Mode::INTEGER_CONSTANT, 1).argument();
    local!(g, "int a = 0, b = 0;");
    let chosen = format!("__builtin_choose_expr({condition}, (signed char)++a, ++b + 0.5)");
    show_type(g, "chosen", &chosen);
    g.show("chosen", Scalar::Double, &chosen);
    local!(g, "__builtin_choose_expr({condition}, a, b) += 5;");
    show!(g, "evaluations", "a * 10 + b");
}

pub(super) fn variable_offset(g: &mut Generator) {
    local!(g, "struct S {{ char c; struct {{ short a, b; }} m[4]; }};");
    local!(g, "ticks = 0;");
    g.show("offset", Scalar::Int, "__builtin_offsetof(struct S, m[tick(2)].b)");
    show!(g, "evaluations", "ticks");
}
