//! Numbers at the ends of their types, and single operations on them.

use super::*;

/// Any constant expression, which can stand at file scope too.
pub fn constant(g: &mut Generator, mode: Mode, depth: usize) -> Expr {
    g.outside(|g| g.expression(mode, depth))
}

/// A constant that a `ty` holds, or a bit-field of it: often small, and often at an end.
pub fn literal(g: &mut Generator, ty: Scalar, width: Option<u32>) -> Expr {
    if !ty.is_integer() {
        return g.part(|g| g.constant_in(ty, Range::ANY));
    }
    let range = Range::of_bits(ty, width.unwrap_or(ty.bits()));
    g.part(|g| {
        let power = 1i128 << g.pick(&[7, 8, 15, 16, 31, 31, 32, 32, 53, 63]);
        let value = match g.below(6) {
            0 => g.below(10) as i128,
            1 => -(g.between(1, 130) as i128),
            2 => g.pick(&[range.most, range.least, range.most - 1, range.most / 2 + 1]),
            3 => g.pick(&[power - 1, power, power + 1, -power, -power - 1]),
            _ => g.integer_in(range),
        };
        Expr::int(range.least + (value - range.least).rem_euclid(range.span() + 1))
    })
}

/// `holder`, which has the type `ty` and the value of `value`.
pub fn holding(holder: &Expr, ty: impl Into<Type>, value: &Expr) -> Expr {
    holder.of_type(ty).within(value.range)
}

/// A new variable of type `ty`, which must hold `value` unchanged.
pub fn kept(g: &mut Generator, ty: Scalar, value: &Expr) -> Expr {
    g.variable(ty, value).within(value.range)
}

/// A number of exactly the type `ty`: a variable in code that runs, and otherwise a constant.
pub fn typed(g: &mut Generator, ty: Scalar, mode: Mode) -> Expr {
    let value = literal(g, ty, None);
    match value.exact() {
        _ if mode.runs() => kept(g, ty, &value),
        Some(exact) if ty >= Int && g.chance(0.6) => Expr::constant(ty, exact),
        _ => g.cast_to(ty, value),
    }
}

/// One operation on two integers, often near the ends of their type, and then a conversion that
/// shows any bits that the result should have lost.
pub fn boundary_expression(g: &mut Generator, mode: Mode) -> Expr {
    let ty = g.variant(&[
        (C::Plain, Int),
        (C::Unsigned, Unsigned),
        (C::Unsigned, Unsigned),
        (C::Unsigned, Unsigned),
        (C::LongLong, LongLong),
        (C::LongLong, UnsignedLongLong),
        (C::NarrowInteger, UnsignedShort),
    ]);
    let mut left = typed(g, ty, mode);
    if ty == Unsigned && !mode.runs() && g.planted(false, true) {
        left = holding(&(&left + Expr::constant(UnsignedLongLong, 0)), ty, &left);
    }
    let (operator, count) = g.outside(|g| g.operation(ty, Mode::INTEGER_CONSTANT, 0));
    let other = if g.chance(0.25) { g.integer_type() } else { ty };
    let right_mode = if g.chance(0.35) { Mode::INTEGER_CONSTANT } else { mode };
    let right = if matches!(operator, "<<" | ">>") { count } else { typed(g, other, right_mode) };
    let result = g.combine(left, operator, right);
    let operator = match g.choose(&[C::Plain, C::Plain, C::Comparison, C::Division, C::Floating]) {
        C::Comparison => g.pick(&["<", ">=", "=="]),
        C::Division => g.pick(&["/", "%"]),
        C::Floating if mode.reals => return g.cast_to(Double, result),
        _ => return g.cast_to(LongLong, result),
    };
    let right = typed(g, ty, mode);
    g.combine(result, operator, right)
}

/// One operation on two reals, whose result is then converted, compared or used again.
pub fn floating_expression(g: &mut Generator, mode: Mode) -> Expr {
    let ty = g.floating_type();
    let (left, right) = (real_operand(g, ty, mode), real_operand(g, ty, mode));
    let operator = g.pick(&["+", "-", "*", "*", "/"]);
    let result = g.combine(left, operator, right);
    let (operator, right) =
        match g.choose(&[C::Plain, C::Cast, C::Cast, C::Comparison, C::Division]) {
            C::Cast => {
                let target = if g.chance(0.4) { Double } else { g.arithmetic_type() };
                return g.cast_to(target, result);
            }
            C::Comparison => (g.pick(&["==", "<", ">=", "&&"]), real_operand(g, ty, mode)),
            C::Division => ("/", g.expression(mode, 0)),
            _ => return result,
        };
    g.combine(result, operator, right)
}

/// A real, as a rule of type `ty`.
fn real_operand(g: &mut Generator, ty: Scalar, mode: Mode) -> Expr {
    g.part(|g| match g.choose(&[C::Plain, C::Cast, C::Rounding, C::Rounding]) {
        C::Cast => {
            let operand = g.expression(mode, 0);
            g.cast_to(ty, operand)
        }
        // Every operation on such a number rounds.
        C::Rounding if ty != LongDouble => {
            let value = Expr::real(ty, g.between(1, 9999) as f64 / g.pick(&[1000.0, 0.1, 7.0]));
            if mode.runs() { kept(g, ty, &value) } else { value }
        }
        _ if mode.runs() => typed(g, ty, mode),
        _ => g.real_literal(),
    })
}

/// Any arithmetic type, and `number` as a value that converts to it.
pub fn converted(g: &mut Generator, number: Expr) -> (Scalar, Expr) {
    let ty = if g.uses(C::ImplicitConversion, 0.6) { g.arithmetic_type() } else { number.scalar() };
    (ty, g.storable(number, ty, Range::of(ty)))
}
