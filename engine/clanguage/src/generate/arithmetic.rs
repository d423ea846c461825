//! Operators and conversions whose results are always defined.

use super::{Generator, Mode};
use crate::construct::Construct as C;
use crate::tree::{Expr, Kind, Range};
use diffboard_ctypes::Scalar::{self, *};

/// The whole numbers that every floating type holds.
pub(super) const WHOLE_REALS: Range = Range::up_to(1 << f32::MANTISSA_DIGITS);

pub const COMPARISONS: [&str; 6] = ["<", ">", "<=", ">=", "==", "!="];

impl Generator {
    /// The values of `number` after a conversion to `ty`, if that is defined.
    pub(super) fn converted(&mut self, number: &Expr, ty: Scalar) -> Option<Range> {
        let range = number.range.converted(number.scalar(), ty)?;
        let is_certain = match ty.is_integer() {
            true => {
                ty.is_unsigned() || Range::of(ty).contains(number.range) || self.take(C::Wrapping)
            }
            false => WHOLE_REALS.contains(range) || self.take(C::Rounding),
        };
        is_certain.then_some(range)
    }

    /// The type and the values of `left operator right`, if that is defined.
    pub(super) fn result(
        &mut self,
        left: &Expr,
        operator: &str,
        right: &Expr,
    ) -> Option<(Scalar, Range)> {
        if matches!(operator, "&&" | "||") {
            let decisive = Some(operator == "||");
            let truth = match (left.range.truth(), right.range.truth()) {
                (first, second) if first == decisive || second == decisive => decisive,
                (first, second) => first.and(second),
            };
            return Some((Int, Range::of_truth(truth)));
        }
        if matches!(operator, "<<" | ">>") {
            let ty = left.scalar().promoted();
            let range =
                left.range.binary(operator, right.range, ty).filter(|_| right.is_integer())?;
            return (left.range.least >= 0 || self.take(C::NegativeShift)).then_some((ty, range));
        }
        let ty = left.scalar().common(right.scalar());
        let (first, second) = (self.converted(left, ty)?, self.converted(right, ty)?);
        if COMPARISONS.contains(&operator) {
            return Some((Int, first.compared(operator, second)));
        }
        let range = first.binary(operator, second, ty)?;
        let is_certain = ty.is_integer()
            || (operator != "/" && WHOLE_REALS.contains(range))
            || (self.allows(C::Rounding)
                && (range != Range::ANY
                    || (self.options.magnitudes.real.is_none() && self.take(C::NotANumber)))
                && self.take(C::Rounding));
        is_certain.then_some((ty, range))
    }

    /// `left operator right`, with the operands narrowed or converted if it needs that.
    pub fn combine(&mut self, left: Expr, operator: &'static str, right: Expr) -> Expr {
        if let Some((ty, range)) = self.result(&left, operator, &right) {
            return Expr::new(Kind::Binary(left, operator, right), ty).within(range);
        }
        let ty = left.scalar().common(right.scalar());
        let room = Range::of(ty).most;
        let (left, right) = match operator {
            "%" | "<<" | ">>" | "&" | "|" | "^" if !ty.is_integer() => {
                (self.integer(left), self.integer(right))
            }
            "/" if !ty.is_integer() && !self.allows(C::Rounding) => {
                (self.integer(left), self.integer(right))
            }
            "/" if !ty.is_integer() => {
                let right = self.integer(right);
                (self.fit(left, Range::up_to(1 << 60)), self.divisor(right))
            }
            _ if !ty.is_integer() => {
                let small = Range::up_to(1 << 11);
                (self.fit(left, small), self.fit(right, small))
            }
            "/" | "%" => (left, self.divisor(right)),
            "<<" | ">>" => self.shiftable(left, right),
            _ => match self.choose(&[C::Plain, C::Unsigned, C::Unsigned, C::LongLong]) {
                C::Unsigned if !self.in_directive => (self.cast_to(ty.unsigned(), left), right),
                C::LongLong if ty == Int && !self.in_directive => {
                    (self.cast_to(LongLong, left), right)
                }
                _ => {
                    let (first, second) = (left.range.magnitude(), right.range.magnitude());
                    let bounds = match operator {
                        "*" if second <= room.isqrt() => (room / second.max(1), second),
                        "*" if first <= room.isqrt() => (first, room / first.max(1)),
                        "*" => (room.isqrt(), room.isqrt()),
                        _ => (room / 2, room / 2),
                    };
                    (self.narrowed(left, bounds.0), self.narrowed(right, bounds.1))
                }
            },
        };
        self.combine(left, operator, right)
    }

    fn narrowed(&mut self, number: Expr, magnitude: i128) -> Expr {
        self.fit(number, Range::up_to(magnitude.max(1)))
    }

    fn divisor(&mut self, number: Expr) -> Expr {
        let most = self.pick(&[8, 2, 256, 1 << 16, 1 << 30]);
        let is_negative = !self.in_directive && self.chance(0.25);
        self.fit(number, if is_negative { Range::new(-most - 1, -2) } else { Range::new(1, most) })
    }

    fn shiftable(&mut self, left: Expr, right: Expr) -> (Expr, Expr) {
        let ty = left.scalar().promoted();
        let counts = Range::new(0, i128::from(ty.bits()) - 1);
        if !counts.contains(right.range) {
            return (left, self.fit(right, counts));
        }
        match !self.in_directive && self.uses(C::Unsigned, 0.7) {
            true => (self.cast_to(ty.unsigned(), left), right),
            false => {
                let room = Range::of(ty).most >> right.range.most;
                (self.fit(left, Range::new(0, room)), right)
            }
        }
    }

    /// `number`, converted if it is a real.
    pub fn integer(&mut self, number: Expr) -> Expr {
        if number.is_integer() {
            return number;
        }
        let ty = self.integer_type();
        let ty = if ty != Bool && self.converted(&number, ty).is_some() { ty } else { Int };
        self.cast_to(ty, number)
    }

    /// `number` under a cast to `ty`.
    pub fn cast_to(&mut self, ty: Scalar, number: Expr) -> Expr {
        match self.converted(&number, ty) {
            Some(range) => number.cast(self.spelled(ty)).of_type(ty).within(range),
            None => {
                let room = if ty.is_integer() { Range::of(ty) } else { WHOLE_REALS };
                let room = room.intersection(Range::up_to(1 << 62)).expect("both hold 0");
                let number = self.fit(number, room);
                self.cast_to(ty, number)
            }
        }
    }

    /// `number`, or something that depends on it and lies in `range`.
    pub fn fit(&mut self, number: Expr, range: Range) -> Expr {
        if range.contains(number.range) {
            return number;
        }
        let fitted = self.part(|g| match number.is_integer() {
            true => g.fit_integer(number, range),
            false => g.fit_real(number, range),
        });
        self.fit(fitted, range)
    }

    fn fit_integer(&mut self, number: Expr, range: Range) -> Expr {
        let (ty, magnitude) = (number.scalar().promoted(), number.range.magnitude());
        let room = if number.range.least < 0 { range.most.min(-range.least) } else { range.most };
        if range.least <= 0 && room > 0 {
            let narrow = [UnsignedShort, Short, UnsignedChar, SignedChar];
            let narrow = narrow.into_iter().find(|it| range.contains(Range::of(*it)));
            let room = room.min(Range::of(ty).most - 1);
            let excess = (magnitude / room).max(1).ilog2() + 1;
            match (
                self.choose(&[C::Plain, C::Division, C::Division, C::Shift, C::NarrowInteger]),
                narrow,
            ) {
                (C::Division, _) => {
                    let modulus =
                        self.pick(&[room + 1, room / 2 + 2, 10i128.pow(room.ilog10()) + 1]);
                    return self.combine(number, "%", Expr::int(modulus.min(room + 1)));
                }
                (C::Shift, _) if excess < ty.bits() && excess < 20 => {
                    return self.combine(number, ">>", Expr::int(excess.into()));
                }
                (C::NarrowInteger, Some(narrow)) if !self.in_directive => {
                    return self.cast_to(narrow, number);
                }
                _ => {}
            }
        }
        let offset = if range.least <= 0 && range.most > 0 { 0 } else { range.least };
        let mask = (1 << (range.most - offset).saturating_add(1).ilog2().min(ty.bits() - 1)) - 1;
        let mut masked = self.combine(number, "&", Expr::int(mask));
        if offset == 0 {
            return masked;
        }
        let sum = Range::new(offset, offset + mask).union(Range::exactly(mask)).holder();
        if offset < 0 && ty.is_unsigned() {
            masked = self.cast_to(sum, masked);
        }
        self.combine(masked, "+", Expr::constant(sum, offset))
    }

    fn fit_real(&mut self, number: Expr, range: Range) -> Expr {
        let ty = number.scalar();
        if number.range == Range::ANY {
            let is_repeatable =
                matches!(*number.kind, Kind::Token(_)) && !super::places::is_volatile(&number.ty);
            if !is_repeatable {
                let (operator, other) = (self.pick(&COMPARISONS), self.constant_in(ty, Range::ANY));
                return number.with(operator, other);
            }
            let limit = self.pick(&[1 << 10, 1 << 30, 1 << 62]);
            let [low, high] = [-limit, limit].map(|it| Expr::real(ty, it as f64));
            let is_inside = number.with(">", low).with("&&", number.with("<", high));
            let clamped = Kind::Conditional(is_inside, Some(number), Expr::int(0));
            return Expr::new(clamped, ty).within(Range::up_to(limit));
        }
        let room = if number.range.least < 0 { range.most.min(-range.least) } else { range.most };
        if range.least <= 0 && room >= 4 && self.take(C::Rounding) {
            let excess = (number.range.magnitude() / room).max(1).ilog2() + 1;
            return self.combine(number, "/", Expr::real(ty, (1i128 << excess) as f64));
        }
        self.cast_to(Int, number)
    }

    /// Any number in `range`. Where it can, it takes one that needs no narrowing.
    pub fn within(&mut self, range: Range, mode: Mode, depth: usize) -> Expr {
        self.part(|g| {
            let found = match g.below(5) {
                0 => Some(Expr::int(g.integer_in(range))),
                1..=3 if mode.runs() => g.variable_within(range, mode),
                _ => None,
            };
            found.unwrap_or_else(|| {
                let number = g.expression(mode, depth);
                g.fit(number, range)
            })
        })
    }

    /// `number`, narrowed unless its conversion to `ty` is defined and lies in `range`.
    pub fn storable(&mut self, number: Expr, ty: Scalar, range: Range) -> Expr {
        match self.converted(&number, ty) {
            Some(converted) if range.contains(converted) => number,
            _ if ty.is_integer() || self.allows(C::Rounding) => self.fit(number, range),
            _ => self.fit(number, range.intersection(WHOLE_REALS).unwrap_or(range)),
        }
    }

    /// A number whose conversion to `ty` is defined.
    pub fn expression_for(&mut self, ty: Scalar, mode: Mode, depth: usize) -> Expr {
        let number = self.expression(mode, depth);
        self.storable(number, ty, Range::of(ty))
    }

    /// A number for an object of type `ty` that keeps to `range`.
    pub(super) fn number_for(
        &mut self,
        ty: Scalar,
        range: Range,
        mode: Mode,
        depth: usize,
    ) -> Expr {
        let (construct, share) = if mode.runs() {
            (C::InitialiserExpression, 0.85)
        } else {
            (C::StaticInitialiser, 0.15)
        };
        if !self.uses(construct, share) {
            return self.constant_in(ty, range);
        }
        let number = self.expression(self.mode_for(ty, mode), depth);
        self.storable(number, ty, range)
    }

    /// Reals in an integer's expression would often have to be narrowed to almost nothing.
    pub(super) fn mode_for(&self, ty: Scalar, mode: Mode) -> Mode {
        if ty.is_integer() && !mode.runs() { mode.without_reals() } else { mode }
    }
}
