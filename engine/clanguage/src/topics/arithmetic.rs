//! Arithmetic and conversions at run time, on operands from every kind of place.

use super::crossing::variable;
use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "arithmetic",
    about: "operators and conversions at run time, in assignments, arguments and conditions",
    fault: "a conversion to a narrower type keeps the whole value",
    share: 4,
    forms: &[
        form(10, &[C::Expression], expression),
        form(4, &[C::Conversion], conversions),
        form(4, &[C::Conversion, C::Floating], round_trips),
        form(3, &[C::Comparison], comparisons),
        form(3, &[C::TruthValue], truth_values),
        form(2, &[C::FloatingArithmetic, C::Floating], floating),
        form(2, &[C::SpecialReal, C::NotANumber, C::Floating], special_reals),
        form(1, &[C::ExtendedPrecision, C::LongDouble], extended_precision),
        form(1, &[C::DeepExpression], deep),
    ],
};

fn expression(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let depth = g.between(1, 2);
        let expression = g.before(|g| match g.uses(C::BoundaryValue, 0.35) {
            true => boundary_expression(g, Mode::RUN_TIME),
            false => g.expression(Mode::RUN_TIME, depth),
        });
        use_at_run_time(g, expression);
    });
}

/// A value at a boundary of its type, through a chain of casts.
fn conversions(g: &mut Generator) {
    g.list(1, 3, |g, _| {
        let mut expression = variable(g, Mode::RUN_TIME);
        g.list(1, 3, |g, _| {
            let target = g.arithmetic_type();
            let target = g.planted(target, target.max(LongLong));
            expression = g.cast_to(target, expression.clone());
        });
        match g.chance(0.3) {
            true => use_at_run_time(g, expression),
            false => observe(g, "converted", expression),
        }
    });
}

/// Each of the three as often as the others.
fn any_real_type(g: &mut Generator) -> Scalar {
    g.variant(&[(C::Plain, Double), (C::Float, Float), (C::LongDouble, LongDouble)])
}

/// Integers that become reals, and integers again. Most pairs of types take code of their own.
fn round_trips(g: &mut Generator) {
    let real = any_real_type(g);
    g.list(2, 5, |g, _| {
        let integer = g.integer_type();
        let value = typed(g, integer, Mode::RUN_TIME);
        let value = g.cast_to(real, value);
        let value = kept(g, real, &value);
        observe(g, "real", &value);
        let back = g.cast_to(integer, value);
        observe(g, "integer", back);
    });
}

/// Several comparisons of two numbers of one type, which are often equal.
fn comparisons(g: &mut Generator) {
    let ty = if g.uses(C::Floating, 0.5) { any_real_type(g) } else { g.integer_type() };
    let left = typed(g, ty, Mode::RUN_TIME);
    let right = match g.chance(0.35) {
        true => kept(g, ty, &left),
        false => typed(g, ty, Mode::RUN_TIME),
    };
    g.list(2, 6, |g, _| {
        let operator = g.pick(&COMPARISONS);
        let comparison = g.combine(left.clone(), operator, right.clone());
        use_at_run_time(g, comparison);
    });
}

/// A compiler may keep a truth in the flags or in pending jumps while it computes something else.
fn truth_values(g: &mut Generator) {
    let mut value = truth(g);
    g.list(1, 2, |g, _| {
        let other = if g.chance(0.6) { truth(g) } else { g.expression(Mode::RUN_TIME, 0) };
        let (first, operator) =
            (value.clone(), g.pick(&["+", "==", "|", "*", "&&", "||", "<", "-"]));
        value = match g.choose(&[C::Plain, C::Plain, C::Conditional, C::Conditional, C::Cast]) {
            C::Conditional => {
                let mut operands = [first.clone(), other, truth(g)];
                operands.rotate_left(g.below(3));
                let [condition, then, otherwise] = operands;
                g.select(condition, Some(then), otherwise).unwrap_or(first)
            }
            C::Cast => {
                let ty = g.arithmetic_type();
                g.cast_to(ty, first)
            }
            _ if g.chance(0.5) => g.combine(other, operator, first),
            _ => g.combine(first, operator, other),
        };
    });
    use_at_run_time(g, value);
}

fn truth(g: &mut Generator) -> Expr {
    g.part(|g| {
        let left = g.expression(Mode::RUN_TIME, 0);
        let operators = [
            (C::Plain, "<"),
            (C::Plain, "=="),
            (C::Logical, "&&"),
            (C::Logical, "||"),
            (C::Logical, "!"),
        ];
        match g.variant(&operators) {
            "!" => g.prefixed("!", left),
            operator => {
                let right = g.expression(Mode::RUN_TIME, 0);
                g.combine(left, operator, right)
            }
        }
    })
}

fn floating(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let expression = floating_expression(g, Mode::RUN_TIME);
        use_at_run_time(g, expression);
    });
}

/// NaN, the infinities and negative zero, as Annex F defines them.
fn special_reals(g: &mut Generator) {
    let (ty, is_static) = (g.floating_type(), g.uses(C::StaticStorage, 0.3));
    let zero = if is_static { int(0).cast(ty) } else { g.variable(ty, 0) };
    let class = if is_static { "static" } else { "" };
    let [(a, first), (b, _)] = [(); 2].map(|()| {
        let (dividend, tiny) = (int(g.pick(&[0, 0, 1, -1])), Expr::real(Float, 1e-30));
        let values =
            [dividend / &zero, -&zero, &zero * -1, 0.25.into(), tiny.cast(ty) * &tiny * &tiny];
        let (value, variable) = (g.pick(&values), fresh(g, "v", ty));
        g.emit(variable.is(&value).prefixed(class));
        (variable, value)
    });
    g.list(2, 4, |g, _| {
        let comparison = a.with(g.pick(&COMPARISONS), &b);
        let test = g.pick(&[
            comparison.clone(),
            !comparison,
            a.clone(),
            !&a,
            a.with("&&", &b),
            (int(1) / -&a).with("<", 0),
            (int(1) / &a).with(">", 0),
            a.with("||", &b),
            first.select(1, 0),
            first.with("!=", &first),
        ]);
        let result = fresh(g, "r", Int);
        match g.choose(&[C::Plain, C::Condition, C::Conditional, C::StaticInitialiser]) {
            C::Condition => g.emit((result.is(0), if_then(test, result.set(1)))),
            C::Conditional => g.emit(result.is(test.select(1, 0))),
            C::StaticInitialiser if is_static => {
                let operator = g.pick(&["<", ">=", "!=", "||"]);
                g.emit(result.is(first.with(operator, 0)).prefixed("static"));
            }
            _ => g.emit(result.of_type(Bool).is(test)),
        }
        observe(g, "test", result);
    });
}

/// Values that `long double` holds and `double` does not.
fn extended_precision(g: &mut Generator) {
    let class = if g.uses(C::StaticStorage, 0.5) { "static" } else { "" };
    let integer = int(g.pick(&[(1i128 << 53) + 1, 7 - (1 << 63), (1 << 63) + 1, (1 << 64) - 1025]));
    let real = |text: &str| Expr::token(text, LongDouble);
    let value = g.pick(&[
        integer.clone(),
        holding(&(integer.cast(LongDouble) - 2), LongDouble, &integer),
        real("0.1L"),
        real("1.0L") / 3,
        real("0x1.000000000000002p0L"),
        real("1e-4000L") * real("1e4000L"),
    ]);
    let target = if value.range.most < 0 { LongLong } else { UnsignedLongLong };
    let (x, n) = (Expr::token("x", LongDouble), Expr::token("n", target));
    g.emit(x.is(&value).prefixed(class));
    observe(g, "high", &x);
    observe(g, "low", &x - x.cast(Double));
    g.emit(n.is(if class.is_empty() { x } else { value }).prefixed(class));
    observe(g, "truncated", n);
}

/// More live intermediate results than a machine has registers.
fn deep(g: &mut Generator) {
    let ty = match g.uses(C::Floating, 0.5) {
        true => g.floating_type(),
        false => g.variant(&[(C::Plain, Unsigned), (C::LongLong, UnsignedLongLong)]),
    };
    let ([a, b], c) = (names(ty, ["a", "b"]), Expr::token("c", array_of(ty, 2)));
    g.emit(together((a.is(3), b.is(5), c.is(braces((7, 11))))));
    let operands = [
        (C::Plain, &a * &b),
        (C::Plain, &b - &a),
        (C::Array, c.at(a.with("<", &b))),
        (C::Call, opaque(2)),
        (C::Conditional, a.select(&b, 1)),
        (C::Logical, a.with("&&", &b)),
        (C::Division, opaque(9) / opaque(2)),
        (C::Shift, int(1) << opaque(2)),
        (C::Comparison, a.with("<", &b)),
    ];
    let mut value = a;
    g.list(6, 20, |g, _| value = g.variant(&operands).with(g.pick(&["+", "-"]), &value));
    observe(g, "value", value);
}
