//! Numbers, often at the ends of types, and the ways to write them.

use super::arithmetic::WHOLE_REALS;
use super::{Generator, Phase};
use crate::construct::Construct as C;
use crate::number::{Number, range};
use crate::tree::{Expr, Kind, Range};
use diffboard_ctypes::Scalar::{self, *};

/// Reals that every floating type holds exactly.
const EXACT_REALS: [f64; 12] =
    [1.0, 0.0, 0.5, 2.5, 3.75, 0.125, 100.0, 255.5, 65536.0, 2147483648.0, 4294967296.0, 1e10];
/// Reals that `float` rounds, and some near the ends of the integer types.
const ROUNDED_REALS: [f64; 10] =
    [0.1, 0.3, 1.1, 2.9, 1e-5, 1e12, 16777217.0, 4294967295.0, 9.3e18, 1.8e19];

impl Generator {
    /// A value of type `ty`, or of a bit-field of it: often small, and often at a boundary.
    pub fn number(&mut self, ty: Scalar, width: Option<u32>) -> Number {
        self.part(|g| {
            if !ty.is_integer() {
                let sign = if g.chance(0.3) { -1.0 } else { 1.0 };
                return Number::real(ty, sign * g.real(ty));
            }
            let bits = width.unwrap_or(ty.bits());
            let (least, greatest) = range(ty, bits);
            let value = match g.below(6) {
                0 | 1 => g.below(10) as i128,
                2 => -(g.between(1, 130) as i128),
                3 => g.pick(&[greatest, least, greatest - 1, greatest / 2 + 1]),
                _ => g.magnitude(),
            };
            Number::in_bits(ty, bits, value)
        })
    }

    fn real(&mut self, ty: Scalar) -> f64 {
        match ty != LongDouble && self.uses(C::Rounding, 0.4) {
            true => self.pick(&ROUNDED_REALS),
            false => self.pick(&EXACT_REALS),
        }
    }

    /// A number below 2⁶⁴.
    fn magnitude(&mut self) -> i128 {
        match self.below(8) {
            0..=2 => self.below(10) as i128,
            3 => self.below(300) as i128,
            4..=6 => {
                let power = 1i128 << self.pick(&[7, 8, 15, 16, 31, 31, 32, 32, 53, 63, 64]);
                (power - self.pick(&[1, 0, 2, -1])).min(u64::MAX.into())
            }
            _ => {
                let quarters = self.pick(&[2, 2, 4]);
                (0..quarters).fold(0, |high, _| high << 16 | self.below(1 << 16) as i128)
            }
        }
    }

    /// An integer literal, whose type follows from its value, its radix and its suffix.
    pub fn integer_literal(&mut self, phase: Phase) -> Expr {
        let value = self.magnitude();
        let radixes = [C::Hexadecimal, C::Hexadecimal, C::Hexadecimal, C::Octal, C::BinaryLiteral];
        let radix = self.sometimes(0.3, &radixes);
        let mut digits = match radix {
            C::Hexadecimal if self.chance(0.3) => format!("0X{value:X}"),
            C::Hexadecimal => format!("0x{value:x}"),
            C::Octal => format!("0{value:o}"),
            C::BinaryLiteral => format!("0b{value:b}"),
            _ => value.to_string(),
        };
        if digits.len() > 4 && self.uses(C::DigitSeparator, 0.03) {
            digits.insert(digits.len() - 2, '\'');
        }
        let (mut least, mut length) = match self.sometimes(0.25, &[C::Long, C::LongLong]) {
            C::Long => (Long, self.pick(&["L", "l"])),
            C::LongLong => (LongLong, self.pick(&["LL", "ll"])),
            _ => (Int, ""),
        };
        if value > u32::MAX.into() && !self.allows(C::Long) {
            (least, length) = (LongLong, "LL");
        }
        if phase == Phase::Preprocessing {
            least = LongLong;
        }
        let is_decimal = radix == C::Plain;
        let is_unsigned = self.uses(C::Unsigned, 0.25) || (is_decimal && value > i64::MAX.into());
        let suits = |ty: &Scalar| {
            let has_sign = if ty.is_unsigned() { is_unsigned || !is_decimal } else { !is_unsigned };
            let is_certain = !matches!(ty, Long | UnsignedLong) || self.allows(C::Long);
            *ty >= least && is_certain && has_sign && value <= range(*ty, ty.bits()).1
        };
        let ty = Scalar::INTEGERS.into_iter().find(suits).expect("the widest type holds it");
        let suffix = match (is_unsigned, self.below(3)) {
            (false, _) => length.into(),
            (true, 0) => format!("u{length}"),
            (true, 1) => format!("U{length}"),
            (true, _) => format!("{length}u"),
        };
        Expr::token(digits + &suffix, ty).within(Range::exactly(value))
    }

    pub fn real_literal(&mut self) -> Expr {
        let ty = self.floating_type();
        let suffix = match ty {
            Float => self.pick(&["f", "F"]),
            LongDouble => self.pick(&["L", "l"]),
            _ => "",
        };
        if self.uses(C::HexadecimalFloat, 0.1) && self.take(C::Rounding) {
            let (sixteenths, exponent) = (self.between(16, 255), self.below(12) as i32 - 4);
            let value = sixteenths as f64 / 16.0 * f64::from(1 << (exponent + 4)) / 16.0;
            let text = format!("0x{:x}.{:x}p{exponent}{suffix}", sixteenths / 16, sixteenths % 16);
            return Expr::token(text, ty).within(Range::around(value));
        }
        let value = self.real(ty);
        let value = if self.holds_exactly(value) { value } else { 3.0 };
        let digits = if self.chance(0.2) { format!("{value:e}") } else { format!("{value:?}") };
        Expr::token(digits + suffix, ty).within(Range::around(value))
    }

    /// Where operations may not round, reals are small whole numbers, so that none does.
    fn holds_exactly(&mut self, value: f64) -> bool {
        (value.fract() == 0.0 && WHOLE_REALS.holds(value as i128)) || self.take(C::Rounding)
    }

    /// A constant expression, or a literal in its place if the compiler is to fold none.
    pub fn folded(&mut self, constant: Expr) -> Expr {
        let magnitude = match &*constant.kind {
            Kind::Prefix("-", operand) => operand,
            _ => &constant,
        };
        let (ty, value) = (constant.scalar(), 1.clamp(constant.range.least, constant.range.most));
        match ty.is_integer() {
            _ if matches!(*magnitude.kind, Kind::Token(_)) => constant,
            true if !self.take(C::IntegerConstant) => Expr::constant(ty, value),
            false if !self.take(C::FloatingConstant) => Expr::real(ty, value as f64),
            _ => constant,
        }
    }

    /// Whether a `case` may have this value.
    pub fn takes_label(&mut self, value: i128) -> bool {
        Range::of(Int).holds(value) || self.take(C::WideCaseLabel)
    }

    /// An integer in `range`: small, at one of its ends, near a power of two, or any.
    pub fn integer_in(&mut self, range: Range) -> i128 {
        self.part(|g| {
            let range = range.intersection(Range::of(LongLong).union(Range::of(UnsignedLongLong)));
            let range = range.expect("it holds an integer");
            let value = match g.below(8) {
                0 | 1 => g.between(1, 12) as i128,
                2 => g.between(13, 1000) as i128,
                3 => g.pick(&[0, range.most, range.least, range.most - 1, range.least + 1]),
                4 => (1 << g.below(64)) + g.pick(&[0, 0, -1, 1]),
                5 => g.magnitude(),
                _ => (0..4).fold(0, |high, _| high << 16 | g.below(1 << 16) as i128) >> g.below(60),
            };
            let value = if range.least < 0 && g.chance(0.45) { -value } else { value };
            match range.holds(value) {
                true => value,
                false => range.least + value.rem_euclid(range.span() + 1),
            }
        })
    }

    /// A constant in `range` that suits an object of type `ty`.
    pub fn constant_in(&mut self, ty: Scalar, range: Range) -> Expr {
        if ty.is_integer() {
            let value = self.integer_in(range);
            return if Range::of(Int).holds(value) {
                Expr::int(value)
            } else {
                Expr::constant(ty, value)
            };
        }
        let value = if self.chance(0.3) { -self.real(ty) } else { self.real(ty) };
        match range.contains(Range::around(value)) && self.holds_exactly(value) {
            true => Expr::real(ty, value),
            false => {
                let whole = range.intersection(Range::up_to(999)).unwrap_or(range);
                Expr::real(ty, self.integer_in(whole) as f64)
            }
        }
    }
}
