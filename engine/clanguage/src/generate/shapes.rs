//! Expressions in the shapes that optimisers have rules for.

use super::arithmetic::COMPARISONS;
use super::{Generator, Mode, Phase, Production};
use crate::construct::Construct as C;
use crate::tree::{Expr, Range};
use diffboard_ctypes::Scalar;

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::number(7, &[], |g, mode, depth| running(g, mode, depth, constant_chain)),
    Production::number(4, &[C::CommonSubexpression], |g, mode, depth| {
        running(g, mode, depth, same_operands)
    }),
    Production::number(3, &[C::Select, C::Conditional], |g, mode, depth| {
        running(g, mode, depth, select)
    }),
    Production::number(2, &[C::Rotate, C::Unsigned, C::Shift], |g, mode, depth| {
        running(g, mode, depth, rotation)
    }),
    Production::number(3, &[C::Shift], |g, mode, depth| running(g, mode, depth, shifted_field)),
    Production::number(3, &[C::Multiplication], |g, mode, depth| {
        running(g, mode, depth, scaled_sum)
    }),
    Production::number(2, &[C::RangeCheck, C::Logical], |g, mode, depth| {
        running(g, mode, depth, range_check)
    }),
    Production::number(2, &[C::Division, C::Conditional], |g, mode, depth| {
        running(g, mode, depth, checked_division)
    }),
    Production::number(2, &[C::Floating, C::Conditional], |g, mode, depth| {
        running(g, mode, depth, checked_conversion)
    }),
    Production::number(3, &[C::Cast], |g, mode, depth| running(g, mode, depth, conversions)),
    Production::number(1, &[C::DeepExpression], |g, mode, depth| {
        running(g, mode, depth, many_operands)
    }),
    Production::number(3, &[C::Floating, C::NotANumber, C::Rounding], |g, mode, depth| {
        running(g, mode, depth, unordered)
    }),
    Production::number(3, &[], |g, mode, depth| {
        running(g, mode, depth, |g, mode, depth| {
            Some(g.expression(Mode { phase: Phase::Translation, ..mode }, depth + 1))
        })
    }),
];

type Shape = fn(&mut Generator, Mode, usize) -> Option<Expr>;

fn running(g: &mut Generator, mode: Mode, depth: usize, shape: Shape) -> Option<Expr> {
    if mode.runs() { shape(g, mode, depth) } else { None }
}

impl Generator {
    /// A number that can be written several times.
    pub(super) fn shared(&mut self, mode: Mode, depth: usize) -> Expr {
        self.repeatable(|g| g.expression(mode, depth))
    }

    /// `left`, under an operator with a constant.
    fn with_constant(&mut self, left: Expr, operator: &'static str) -> Expr {
        let ty = left.scalar().promoted();
        let constant = match operator {
            "<<" | ">>" => Expr::int(self.below(ty.bits().min(64) as usize) as i128),
            _ => self.special_constant(ty),
        };
        match !matches!(operator, "<<" | ">>" | "/" | "%") && self.chance(0.2) {
            true => self.combine(constant, operator, left),
            false => self.combine(left, operator, constant),
        }
    }

    pub(super) fn any_operator(&mut self, left: Scalar) -> &'static str {
        if self.uses(C::Comparison, 0.25) { self.pick(&COMPARISONS) } else { self.operator(left) }
    }

    /// A real that is `number`, or else not a number or infinite.
    pub(super) fn maybe_special(&mut self, number: Expr) -> Expr {
        let bit = self.shared(Mode::RUN_TIME.without_reals(), 0);
        let bit = self.fit(bit, Range::new(0, 1));

        let bit = bit.cast(number.scalar());
        let dividend = if self.chance(0.25) { number } else { number.with("*", bit.clone()) };
        dividend.with("/", bit)
    }
}

/// `(x + 3) + 4`, `x * 6 / 3`, `x + 1 < 8`: two constants that could be folded into one.
fn constant_chain(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let operand = g.expression(mode, depth);
    let first = g.operator(operand.scalar());
    let inner = g.with_constant(operand, first);
    let second = if g.chance(0.6) { g.any_operator(inner.scalar()) } else { first };
    Some(g.with_constant(inner, second))
}

/// `x - x`, `a / b + a % b`, `(a - b) ^ (b - a)`, `(a + b) - b`.
fn same_operands(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let a = g.shared(mode, depth);
    let (first, outer) = (g.any_operator(a.scalar()), g.any_operator(a.scalar()));
    if !g.chance(0.85) {
        return Some(g.combine(a.clone(), first, a));
    }
    let b = g.shared(mode, 0);
    let left = g.combine(a.clone(), first, b.clone());
    let right = match g.below(6) {
        0 => a,
        1 => b,
        2 => g.combine(b, first, a),
        3 if g.take(C::Cast) => {
            let ty = g.integer_type();
            let a = g.cast_to(ty, a);
            g.combine(a, first, b)
        }
        4 => left.clone(),
        _ => {
            let second = g.any_operator(a.scalar());
            g.combine(a, second, b)
        }
    };
    Some(g.combine(left, outer, right))
}

/// The lesser or the greater of two, a magnitude, or one of two constants.
fn select(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let (a, operator) = (g.shared(mode, depth), g.pick(&COMPARISONS));
    let (b, then, otherwise) = match g.below(4) {
        0 => {
            let b = g.shared(mode, 0);
            (b.clone(), a.clone(), b)
        }
        1 => (Expr::int(0), g.prefixed("-", a.clone()), a.clone()),
        2 => {
            let limit = g.special_constant(a.scalar().promoted());
            (limit.clone(), limit, a.clone())
        }
        _ => {
            let [then, otherwise] = g.pick(&[[1, 0], [0, 1], [-1, 0], [1, -1], [8, 0], [5, 4]]);
            (g.expression(mode, 0), Expr::int(then), Expr::int(otherwise))
        }
    };
    let condition = g.combine(a, operator, b);
    g.select(condition, Some(then), otherwise)
}

/// A rotation, or two shifts that just miss being one.
fn rotation(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let (ty, operand) =
        (g.integer_type().max(Scalar::Char).unsigned(), g.shared(mode.without_reals(), depth));
    let (bits, operand) = (i128::from(ty.bits()), g.repeatable(|g| g.cast_to(ty, operand)));
    let count = g.repeatable(|g| g.within(Range::new(1, bits - 1), mode.without_reals(), 0));
    let whole = bits - g.pick(&[0, 0, 0, 1]);
    let rest = match count.exact() {
        Some(count) => Expr::int(whole - count),
        None => g.combine(Expr::int(whole), "-", count.clone()),
    };
    let (high, low) = (g.combine(operand.clone(), "<<", count), g.combine(operand, ">>", rest));
    let join = g.pick(&["|", "|", "+", "^"]);
    Some(g.combine(high, join, low))
}

/// Takes a field out of a number, or extends its sign, by shifts and masks.
fn shifted_field(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let operand = g.expression(mode.without_reals(), depth);
    let ty = operand.scalar().promoted();
    let bits = ty.bits() as usize;
    let any = g.between(1, bits - 1);
    let count = g.pick(&[8, 16, 24, bits - 8, bits - 1, bits / 2, any, any]) as i128;
    let mask = Expr::int((1 << g.pick(&[8, 1, 4, 16, 31, 32])) - 1);
    let (first, second) = match g.below(5) {
        0 => ((">>", Expr::int(count)), ("&", mask)),
        1 => (("&", mask), ("<<", Expr::int(count))),
        2 => ((">>", Expr::int(count)), ("<<", Expr::int(count))),
        3 => (("<<", Expr::int(count)), (">>", Expr::int(count))),
        _ => (("<<", Expr::int(count)), (">>", Expr::int(any as i128))),
    };
    let inner = g.combine(operand, first.0, first.1);
    let inner = if g.uses(C::Cast, 0.5) { g.cast_to(ty, inner) } else { inner };
    Some(g.combine(inner, second.0, second.1))
}

/// `a + b * 4 + 12`, as an address is computed.
fn scaled_sum(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let (base, index) = (g.expression(mode, depth), g.expression(mode, 0));
    let scale = match g.chance(0.8) {
        true => Expr::int(g.pick(&[4, 2, 8, 1, 3, 5, 9, 16])),
        false => g.expression(mode, 0),
    };
    let (scaled, sign) = (g.combine(index, "*", scale), g.pick(&["+", "+", "-"]));
    let sum =
        if g.chance(0.5) { g.combine(scaled, sign, base) } else { g.combine(base, sign, scaled) };
    Some(if g.chance(0.6) { g.with_constant(sum, "+") } else { sum })
}

/// Two comparisons of one number with constants.
fn range_check(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let number = g.shared(mode.without_reals(), depth);
    let low = g.integer_in(number.range);
    let high = low.saturating_add(g.pick(&[9, 0, 1, 2, 255])).min(number.range.most);
    let usual = [(">=", "&&", "<="), ("<", "||", ">"), ("==", "||", "=="), ("!=", "&&", "!=")];
    let (first, join, second) = match g.chance(0.3) {
        true => (g.pick(&COMPARISONS), g.pick(&["&&", "||", "&", "|"]), g.pick(&COMPARISONS)),
        false => g.pick(&usual),
    };
    let left = g.combine(number.clone(), first, Expr::int(low));
    let right = g.combine(number, second, Expr::int(high));
    Some(g.combine(left, join, right))
}

/// A division that would trap if it were moved out of its branch.
fn checked_division(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let dividend = g.expression(mode.without_reals(), depth);
    let divisor = g.shared(mode.without_reals(), 0);
    let positive =
        divisor.range.intersection(Range::new(1, i128::MAX)).unwrap_or(Range::exactly(1));
    let condition = divisor.with(if divisor.range.least < 0 { ">" } else { "!=" }, Expr::int(0));
    let operator = g.pick(&["/", "%"]);
    let quotient = g.combine(dividend, operator, divisor.within(positive));
    let otherwise = g.expression(mode, 0);
    g.select(condition, Some(quotient), otherwise)
}

/// A real as an integer, wherever in the type's range it lies.
fn checked_conversion(g: &mut Generator, _: Mode, depth: usize) -> Option<Expr> {
    let (from, to) = (g.floating_type(), g.integer_type().max(Scalar::SignedChar));
    let number = g.shared(Mode::RUN_TIME, depth);
    let real = if number.is_integer() { g.repeatable(|g| g.cast_to(from, number)) } else { number };
    let Range { least, most } = Range::of(to);
    let [low, high] = [least, most + 1].map(|it| Expr::real(Scalar::Double, it as f64));
    let condition = real.with(">=", low).with("&&", real.with("<", high));
    let converted = real.cast(to);
    g.select(condition, Some(converted), Expr::int(0))
}

/// A comparison or a test of a real that may not be a number.
fn unordered(g: &mut Generator, _: Mode, depth: usize) -> Option<Expr> {
    let (ty, operand) = (g.floating_type(), g.expression(Mode::RUN_TIME, depth));
    let operand = if operand.is_integer() { g.cast_to(ty, operand) } else { operand };
    let (left, operator) = (g.maybe_special(operand), g.pick(&COMPARISONS));
    let test = if g.chance(0.85) {
        left.with(operator, g.expression(Mode::RUN_TIME, 0))
    } else {
        left.with("&&", 1)
    };
    match g.below(3) {
        0 => Some(test),
        1 => Some(g.prefixed("!", test)),
        _ => g.select(test, Some(Expr::int(3)), Expr::int(5)),
    }
}

/// Several conversions in a row, of which some may be needless.
fn conversions(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let mut number = g.expression(mode, depth);
    g.list(2, 3, |g, _| {
        let ty = if mode.reals { g.arithmetic_type() } else { g.integer_type() };
        number = g.cast_to(ty, number.clone());
    });
    Some(number)
}

/// More values at once than there are registers.
fn many_operands(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let (mut whole, leans_right) = (g.expression(mode, depth), g.chance(0.7));
    g.list(0, 8 * g.options.size.depth.min(2), |g, _| {
        let depth = usize::from(g.frame.nesting < 2 && g.chance(0.3));
        g.frame.nesting += 2;
        let (operand, operator) = (g.expression(mode, depth), g.pick(&["+", "-", "^"]));
        g.frame.nesting -= 2;
        let operator = if operand.is_integer() && whole.is_integer() { operator } else { "+" };
        let rest = std::mem::replace(&mut whole, Expr::int(0));
        whole = if leans_right {
            g.combine(operand, operator, rest)
        } else {
            g.combine(rest, operator, operand)
        };
    });
    Some(whole)
}
