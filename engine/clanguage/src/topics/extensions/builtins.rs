//! The built-in functions of GNU C.

use crate::topics::shared::*;

fn builtin(name: &str, returns: impl Into<Type>, arguments: impl Nodes<Expr>) -> Expr {
    call(&format!("__builtin_{name}"), returns, arguments)
}

/// Prints an integer as it runs, or as a static initialiser.
fn observe_folded_or_not(g: &mut Generator, name: &str, number: Expr, is_constant: bool) {
    if !is_constant || !g.uses(C::StaticInitialiser, 0.5) {
        return observe(g, name, number.of_type(LongLong));
    }
    let constant = fresh(g, "c", LongLong);
    g.emit(constant.is(number).prefixed("static"));
    observe(g, name, constant);
}

pub(super) fn bits(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let (suffix, ty) = g.variant(&[
            (C::Plain, ("", Unsigned)),
            (C::Long, ("l", UnsignedLong)),
            (C::LongLong, ("ll", UnsignedLongLong)),
        ]);
        let function = match g.pick(&["popcount", "clz", "ctz", "ffs", "parity", "clrsb", "bswap"])
        {
            "bswap" => format!("bswap{}", g.pick(&[32, 16, 64])),
            name => format!("{name}{}", g.planted(suffix, "")),
        };
        let value =
            Some(literal(g, ty, None)).filter(|it| it.exact() != Some(0)).unwrap_or(Expr::int(1));
        let is_constant = g.chance(0.4);
        let operand = if is_constant { value } else { g.variable(ty, value) };
        observe_folded_or_not(g, "result", builtin(&function, Int, operand), is_constant);
    });
}

pub(super) fn overflow(g: &mut Generator) {
    let types = [(); 3].map(|()| g.integer_type().max(SignedChar));
    let [a, b, result] = types.map(|ty| {
        let value = literal(g, ty, None);
        g.variable(ty, value)
    });
    let name = format!("{}_overflow", g.pick(&["add", "sub", "mul"]));
    g.show("overflowed", builtin(&name, Bool, (a, b, result.address())));
    observe(g, "result", result);
}

pub(super) fn floating(g: &mut Generator) {
    let values = [
        builtin("inf", Double, ()),
        -builtin("inff", Float, ()),
        builtin("huge_val", Double, ()),
        builtin("nan", Double, string("")),
        builtin("nanf", Float, string("")),
        (-0.0).into(),
        1.5.into(),
    ];
    g.list(1, 2, |g, _| {
        let (ty, storage, value) = (g.floating_type(), g.storage(), g.pick(&values));
        let x = &g.object(storage, ty, value);
        let test = g.pick(&[
            x.with(">", 1e30),
            x.with("!=", x),
            !!builtin("isnan", Int, x),
            !!builtin("isinf", Int, x),
            !!builtin("signbit", Int, x),
            builtin("isunordered", Int, (x, 1.0)),
            builtin("fabs", Double, x).with(">", 1),
        ]);
        observe(g, "test", test);
    });
}

pub(super) fn strings(g: &mut Generator) {
    let [a, b] = &names(array_of(Char, 8), ["a", "b"]);
    g.emit(together((a.is(string("abcdef")), b.is(string("abx")))));
    let length = &g.pick(&[int(3), opaque(3), int(0), b.bare_size() - 1]);
    let first = |name: &str, to: &Expr, from: &Expr| {
        builtin(name, pointer_to(Type::Void), (to, from, length)).cast(pointer_to(Char)).target()
    };
    let call = g.pick(&[
        first("memcpy", b, a),
        first("memmove", &(b + 1), b),
        first("memset", b, &int(65)),
        builtin("memcmp", Int, (a, b, length)).with("<", 0),
        builtin("strlen", UnsignedLong, a) + builtin("strlen", UnsignedLong, string("ab\\0c")),
        builtin("strcmp", Int, (a, b)).with("<", 0),
        builtin("abs", Int, -a.at(0)),
    ]);
    g.show("result", call);
    g.print("text", "%s", b);
}

pub(super) fn expect(g: &mut Generator) {
    let value = g.expression(Mode::RUN_TIME.without_reals(), 1);
    let value = g.fit(value, Range::of(Int));
    let call = builtin("expect", Long, (&value, g.pick(&[0, 1])));
    use_at_run_time(g, call.cast(Int).within(value.range));
}

pub(super) fn constant_test(g: &mut Generator) {
    let (number, counter) = (constant(g, Mode::INTEGER_CONSTANT, 1), Counter::new(g));
    let operand =
        g.pick(&[number.clone(), 1.5.into(), counter.tick(1), counter.count.postfix("++")]);
    let test = builtin("constant_p", Int, &operand);
    match g.uses(C::Conditional, 0.4) {
        true => observe_folded_or_not(g, "value", test.select(operand, -1), true),
        false => observe_folded_or_not(g, "is-constant", test, operand == number),
    }
    counter.observe(g);
}

pub(super) fn choose(g: &mut Generator) {
    let (condition, [a, b]) = (constant(g, Mode::INTEGER_CONSTANT, 1), names(Int, ["a", "b"]));
    g.emit(together((a.is(0), b.is(0))));
    let either = (a.prefix("++").cast(SignedChar), b.prefix("++") + 0.5);
    let chosen = builtin("choose_expr", Double, (&condition, either));
    observe_type(g, "chosen", &chosen);
    g.show("chosen", chosen);
    g.emit(builtin("choose_expr", Int, (condition, &a, &b)).with("+=", 5));
    observe(g, "evaluations", a * 10 + b);
}

pub(super) fn variable_offset(g: &mut Generator) {
    let m = structure("", together(names(Short, ["a", "b"]).to_vec())).array(4).named("m");
    let record = structure("S", (Expr::token("c", Char), &m));
    let counter = Counter::new(g);
    g.emit(&record);
    let designator = m.expr().at(counter.tick(2)).member("b");
    g.show("offset", builtin("offsetof", UnsignedLong, (record.ty(), designator)));
    counter.observe(g);
}
