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
            let target = g.planted(target, target.max(Scalar::LongLong));
            expression = g.cast_to(target, expression.clone());
        });
        match g.chance(0.3) {
            true => use_at_run_time(g, expression),
            false => observe(g, "converted", expression.scalar(), &expression.argument()),
        }
    });
}

/// Each of the three as often as the others.
fn any_real_type(g: &mut Generator) -> Scalar {
    g.variant(&[
        (C::Plain, Scalar::Double),
        (C::Float, Scalar::Float),
        (C::LongDouble, Scalar::LongDouble),
    ])
}

/// Integers that become reals, and integers again. Most pairs of types take code of their own.
fn round_trips(g: &mut Generator) {
    let real = any_real_type(g);
    g.list(2, 5, |g, _| {
        let integer = g.integer_type();
        let value = typed(g, integer, Mode::RUN_TIME);
        let value = g.cast_to(real, value);
        let value = holding(g.variable(real, &value.argument()), real, &value);
        observe(g, "real", real, &value.argument());
        let back = g.cast_to(integer, value);
        observe(g, "integer", integer, &back.argument());
    });
}

/// Several comparisons of two numbers of one type, which are often equal.
fn comparisons(g: &mut Generator) {
    let ty = if g.uses(C::Floating, 0.5) { any_real_type(g) } else { g.integer_type() };
    let left = typed(g, ty, Mode::RUN_TIME);
    let right = match g.chance(0.35) {
        true => holding(g.variable(ty, &left.argument()), ty, &left),
        false => typed(g, ty, Mode::RUN_TIME),
    };
    g.list(2, 6, |g, _| {
        let operator = g.pick(&["==", "!=", "<", "<=", ">", ">="]);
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
    let name = ty.name();
    let zero = if is_static { format!("({name})0") } else { g.variable(ty, "0") };
    let [a, b] = [(); 2].map(|()| {
        let dividend = g.pick(&["0", "0", "1", "-1"]);
        let text = g.pick(&[
            format!("{dividend} / {zero}"),
            format!("-{zero}"),
            format!("{zero} * -1"),
            "0.25".into(),
            format!("({name})1e-30f * 1e-30f * 1e-30f"),
        ]);
        let variable = g.name("v");
        local!(g, "{}{name} {variable} = {text};", if is_static { "static " } else { "" });
        (variable, text)
    });
    let ((a, a_text), (b, _)) = (a, b);
    g.list(2, 4, |g, _| {
        let comparison = format!("{a} {} {b}", g.pick(&["==", "!=", "<", "<=", ">", ">="]));
        let test = g.pick(&[
            comparison.clone(),
            format!("!({comparison})"),
            a.clone(),
            format!("!{a}"),
            format!("{a} && {b}"),
            format!("1 / -{a} < 0"),
            format!("1 / {a} > 0"),
            format!("{a} || {b}"),
            format!("({a_text}) ? 1 : 0"),
            format!("({a_text}) != ({a_text})"),
        ]);
        let result = g.name("r");
        match g.choose(&[C::Plain, C::Condition, C::Conditional, C::StaticInitialiser]) {
            C::Condition => local!(g, "int {result} = 0; if ({test}) {result} = 1;"),
            C::Conditional => local!(g, "int {result} = ({test}) ? 1 : 0;"),
            C::StaticInitialiser if is_static => local!(
                g,
                "static int {result} = ({a_text}) {} 0;",
                g.pick(&["<", ">=", "!=", "||"])
            ),
            _ => local!(g, "_Bool {result} = {test};"),
        }
        show!(g, "test", "{result}");
    });
}

/// Values that `long double` holds and `double` does not.
fn extended_precision(g: &mut Generator) {
    let class = if g.uses(C::StaticStorage, 0.5) { "static " } else { "" };
    let integer = g.pick(&[
        "9007199254740993LL",
        "-9223372036854775801LL",
        "9223372036854775809ULL",
        "18446744073709550591ULL",
    ]);
    let text = g.pick(&[
        integer.into(),
        format!("(long double){integer} - 2"),
        "0.1L".into(),
        "1.0L / 3".into(),
        "0x1.000000000000002p0L".into(),
        "1e-4000L * 1e4000L".into(),
    ]);
    local!(g, "{class}long double x = {text};");
    observe(g, "high", Scalar::Double, "x");
    observe(g, "low", Scalar::Double, "x - (double)x");
    let target = if text.starts_with('-') || text.contains(")-") {
        "long long"
    } else {
        "unsigned long long"
    };
    local!(g, "{class}{target} n = {};", if class.is_empty() { "x" } else { &text });
    show!(g, "truncated", "n");
}

/// More live intermediate results than a machine has registers.
fn deep(g: &mut Generator) {
    let ty = match g.uses(C::Floating, 0.5) {
        true => g.floating_type(),
        false => {
            g.variant(&[(C::Plain, Scalar::Unsigned), (C::LongLong, Scalar::UnsignedLongLong)])
        }
    };
    local!(g, "{} a = 3, b = 5, c[2] = {{7, 11}};", ty.name());
    let mut text = "a".to_string();
    g.list(6, 20, |g, _| {
        let operand = g.variant(&[
            (C::Plain, "(a * b)"),
            (C::Plain, "(b - a)"),
            (C::Array, "c[a < b]"),
            (C::Call, "opaque(2)"),
            (C::Conditional, "(a ? b : 1)"),
            (C::Logical, "(a && b)"),
            (C::Division, "(opaque(9) / opaque(2))"),
            (C::Shift, "(1 << opaque(2))"),
            (C::Comparison, "(a < b)"),
        ]);
        text = format!("{operand} {} ({text})", g.pick(&["+", "-"]));
    });
    observe(g, "value", ty, &text);
}
