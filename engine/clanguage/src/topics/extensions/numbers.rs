//! The arithmetic types that a compiler may lack.

use crate::topics::shared::*;

pub fn int128(g: &mut Generator) {
    let [a, b] = [(); 2].map(|()| {
        let (high, low) = (literal(g, LongLong, None), literal(g, UnsignedLongLong, None));
        any_object(g, UnsignedInt128, high.cast(UnsignedInt128) << 64 | low | 1)
    });
    let ([x, result], n) = (names(UnsignedInt128, ["x", "result"]), Expr::token("n", Int));
    let pass = static_function(g, "pass", UnsignedInt128, (&n, &x), returning(&x + &n));
    let value = match g.below(4) {
        0 => a.with(g.pick(&["+", "-", "*", "/", "%", "^", "<", "&&"]), b),
        1 => {
            let (operator, right) = g.pick(&[(">>", 70), ("/", 3), ("%", 1000), ("<", 0)]);
            a.cast(Int128).with(operator, right)
        }
        2 => a.with(g.pick(&["<<", ">>"]), opaque(g.pick(&[1, 0, 63, 64, 127]))),
        _ => g.pick(&[pass.call((1, &a)), -&a, !&a, a.postfix("++"), opaque(-2)]),
    };
    g.emit(result.is(value));
    observe(g, "high", &result >> 64);
    observe(g, "low", result);
}

pub fn complex(g: &mut Generator) {
    let part = g.floating_type();
    let z = Expr::token(
        "z",
        match part {
            Float => FloatComplex,
            Double => DoubleComplex,
            _ => LongDoubleComplex,
        },
    );
    let both = record(RecordKind::Union, "", (Expr::token("parts", array_of(part, 2)), &z));
    let [first, second] = ["a", "b"].map(|name| {
        let parts = (g.between(1, 9), g.between(1, 9));
        g.emit(both.named(name).is(braces(braces(parts))));
        both.named(name).expr()
    });
    let pass = static_function(g, "pass", &z.ty, &z, returning(&z));
    let (a, b) = (&first.member("z"), &second.member("z"));
    let update = g.variant(&[
        (C::Plain, a.with("+=", b)),
        (C::Plain, a.set(a * b)),
        (C::Plain, a.set(int(2) - b)),
        (C::Plain, a.set(a.with("==", b))),
        (C::Cast, a.set(b.cast(Double))),
        (C::Cast, a.set(-b.cast(FloatComplex))),
        (C::Call, a.set(pass.call(b))),
        (C::ComplexExtension, a.prefix("__imag__").set(b.prefix("__real__"))),
        (C::ComplexExtension, a.set(b.prefix("~") + Expr::token("2.0i", DoubleComplex))),
    ]);
    g.emit(update);
    observe(g, "real", first.part(".parts[0]"));
    observe(g, "imaginary", first.part(".parts[1]"));
}

pub fn bit_int(g: &mut Generator) {
    let signed = format!("_BitInt({})", g.pick(&[7, 2, 24, 32, 33, 64, 65, 128]));
    let ty = Type::Named(format!("unsigned {signed}"));
    let [a, b] = &[(); 2].map(|()| {
        let value = literal(g, LongLong, None);
        any_object(g, &ty, value)
    });
    let pass = identity(g, &ty);
    let result = g.pick(&[
        a + b,
        a * b,
        a / (b | 1),
        -a,
        a.prefix("~"),
        a >> 1,
        a.with("<<=", 1),
        a.cast(Type::Named(signed)),
        a.postfix("--"),
        pass.call(a),
        opaque(1).select(a, b),
    ]);
    observe_size(g, "size", result.size());
    g.show("result", result);
    observe(g, "less", a.with("<", b));
}
