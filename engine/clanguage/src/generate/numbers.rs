//! The productions of numbers.

use super::arithmetic::COMPARISONS;
use super::effects::Use;
use super::places::is_volatile;
use super::{Access, Generator, Mode, Phase, Production};
use crate::construct::Construct as C;
use crate::tree::{Expr, Kind, Range, real_type};
use diffboard_ctypes::{Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::leaf(6, &[], |g, mode, _| Some(g.integer_literal(mode.phase))),
    Production::leaf(2, &[C::Floating], |g, mode, _| mode.reals.then(|| g.real_literal())),
    Production::leaf(60, &[], |g, mode, _| g.read_number(mode)),
    Production::number(40, &[], arithmetic),
    Production::number(8, &[C::Comparison], |g, mode, depth| Some(g.comparison(mode, depth))),
    Production::number(3, &[C::Logical], |g, mode, depth| Some(g.logical(mode, depth))),
    Production::number(7, &[], unary),
    Production::number(9, &[C::Cast], cast),
    Production::number(5, &[C::Conditional], conditional),
    Production::number(1, &[C::Comma], comma),
    Production::number(1, &[C::Sizeof, C::Long], size),
    Production::number(1, &[C::StatementExpression], statement_expression),
];

/// The operators that have a compound assignment.
const ARITHMETIC: [(C, &str); 16] = [
    (C::Plain, "+"),
    (C::Plain, "+"),
    (C::Plain, "+"),
    (C::Plain, "-"),
    (C::Plain, "-"),
    (C::Multiplication, "*"),
    (C::Multiplication, "*"),
    (C::Division, "/"),
    (C::Division, "/"),
    (C::Division, "%"),
    (C::Shift, "<<"),
    (C::Shift, ">>"),
    (C::Bitwise, "&"),
    (C::Bitwise, "|"),
    (C::Bitwise, "^"),
    (C::Bitwise, "^"),
];

impl Generator {
    fn read_number(&mut self, mode: Mode) -> Option<Expr> {
        let suits = |ty: &Type| real_type(ty).is_some_and(|it| mode.reals || it.is_integer());
        mode.runs().then_some(())?;
        self.place(Access::Read, suits).map(|place| place.loaded())
    }

    /// A variable whose values all lie in `range`.
    pub(super) fn variable_within(&mut self, range: Range, mode: Mode) -> Option<Expr> {
        let variable = self.pick_variable(|g, it| {
            let is_number = it.ty.scalar().is_some_and(|it| mode.reals || it.is_integer());
            is_number
                && range.contains(it.range)
                && !is_volatile(&it.ty)
                && g.may((it.region, Use::Read))
        })?;
        self.claim((variable.region, Use::Read));
        Some(variable.expr())
    }

    /// An arithmetic operator that suits a left operand of type `left`.
    pub(super) fn operator(&mut self, left: Scalar) -> &'static str {
        self.variant(&ARITHMETIC[..if left.is_integer() { 16 } else { 9 }])
    }

    /// An arithmetic operator, and a right operand that suits it and a left one of type `left`.
    pub fn operation(&mut self, left: Scalar, mode: Mode, depth: usize) -> (&'static str, Expr) {
        let left = left.promoted();
        let operator = self.operator(left);
        let integers = mode.without_reals();
        let right = match operator {
            "<<" | ">>" if self.chance(0.4) => {
                self.within(Range::new(0, i128::from(left.bits()) - 1), integers, depth)
            }
            "<<" | ">>" => {
                let bits = left.bits() as usize;
                let count = self.below(bits);
                Expr::int(self.pick(&[1, count, count, 2, 3, 8, 16, bits - 1, bits / 2, 0]) as i128)
            }
            _ if !self.in_directive
                && !self.chance(if matches!(operator, "/" | "%") { 0.4 } else { 0.65 }) =>
            {
                self.special_constant(left)
            }
            "/" | "%" if left.is_integer() && self.chance(0.6) => {
                let most = Range::of(left).most;
                let range =
                    self.pick(&[Range::new(1, most), Range::new(1, most), Range::new(-most, -2)]);
                let is_plain = self.in_directive || left.is_unsigned();
                self.within(if is_plain { Range::new(1, most) } else { range }, integers, depth)
            }
            "+" | "-" | "*" | "/" => self.expression(mode, depth),
            _ => self.expression(integers, depth),
        };
        (operator, right)
    }

    /// A constant of the promoted type `ty`, of the kind that optimisers have rules for.
    pub(super) fn special_constant(&mut self, ty: Scalar) -> Expr {
        if !ty.is_integer() {
            return self.constant_in(ty, Range::ANY);
        }
        let (whole, power) = (Range::of(ty), 1i128 << self.below(ty.bits() as usize));
        let value = match self.below(8) {
            0 | 1 => self.pick(&[2, 4, 8, 16, 32, 256]),
            2 => self.pick(&[1, 0, -1, -2, -4, -8]),
            3 => self.pick(&[3, 5, 6, 7, 9, 10, 12, 24, 100, 255, 1000, 65535, -3, -7]),
            4 => power,
            5 => self.pick(&[power - 1, power + 1, -power, !power]),
            _ => self.integer_in(whole),
        };
        let wrapped = Range::exactly(value).converted(ty, ty).expect("integers wrap").least;
        if Range::of(Scalar::Int).holds(value) && self.chance(0.6) {
            Expr::int(value)
        } else {
            Expr::constant(ty, wrapped)
        }
    }

    /// A comparison, often with a constant at an end of its left operand's values or type.
    pub fn comparison(&mut self, mode: Mode, depth: usize) -> Expr {
        let (left, operator) = (self.expression(mode, depth), self.pick(&COMPARISONS));
        if !left.is_integer()
            && mode.runs()
            && self.allows(C::Rounding)
            && self.uses(C::NotANumber, 0.4)
        {
            let (left, right) = (self.maybe_special(left), self.expression(mode, depth));
            return if self.chance(0.5) {
                right.with(operator, left)
            } else {
                left.with(operator, right)
            };
        }
        let right = match self.below(6) {
            _ if !left.is_integer() => self.expression(mode, depth),
            0 => Expr::int(0),
            1 => Expr::int(self.integer_in(left.range)),
            2 if !self.in_directive => {
                let (own, ty) = (Range::of(left.scalar()), self.integer_type().promoted());
                let end = self.pick(&[own.most, own.least, left.range.most, left.range.least]);
                let near = Range::exactly(end + self.pick(&[0, 1, -1])).converted(ty, ty);
                Expr::constant(ty, near.expect("integers wrap").least)
            }
            _ => self.expression(mode, depth),
        };
        match self.chance(0.2) {
            true => self.combine(right, operator, left),
            false => self.combine(left, operator, right),
        }
    }

    fn logical(&mut self, mode: Mode, depth: usize) -> Expr {
        let (left, operator) = (self.before(|g| g.truth(mode, depth)), self.pick(&["&&", "||"]));
        let right = self.truth(mode, depth);
        self.combine(left, operator, right)
    }

    /// A number that is only tested.
    fn truth(&mut self, mode: Mode, depth: usize) -> Expr {
        self.part(|g| {
            g.operand(|g| {
                match g.choose(&[
                    C::Plain,
                    C::Comparison,
                    C::Comparison,
                    C::Comparison,
                    C::Logical,
                    C::Bitwise,
                ]) {
                    C::Comparison => g.comparison(mode, depth.saturating_sub(1)),
                    C::Logical if depth > 0 => g.logical(mode, depth - 1),
                    C::Bitwise => {
                        let number = g.expression(mode.without_reals(), depth.saturating_sub(1));
                        let mask = Expr::int(g.pick(&[1, 2, 4, 3, 128]));
                        g.combine(number, "&", mask)
                    }
                    _ => g.expression(mode, depth),
                }
            })
        })
    }

    /// What an `if` or a loop tests. A sequence point follows it.
    pub fn condition(&mut self, depth: usize) -> Expr {
        self.before(|g| g.truth(Mode::RUN_TIME, depth))
    }

    /// `operator operand` for `+`, `-`, `~` or `!`.
    pub fn prefixed(&mut self, operator: &'static str, operand: Expr) -> Expr {
        let operand = match operator {
            "~" => self.integer(operand),
            "-" if operand.is_integer() && !operand.scalar().promoted().is_unsigned() => {
                let most = Range::of(operand.scalar().promoted()).most;
                self.fit(operand, Range::up_to(most))
            }
            _ => operand,
        };
        let (ty, Range { least, most }) = (operand.scalar().promoted(), operand.range);
        let (ty, range) = match operator {
            "!" => (Scalar::Int, Range::of_truth(operand.range.truth().map(|it| !it))),
            "-" => (ty, Range::new(-most, -least)),
            "~" => (ty, Range::new(!most, !least)),
            _ => (ty, operand.range),
        };
        let range = range.converted(ty, ty).expect("integers wrap");
        Expr::new(Kind::Prefix(operator, operand), ty).within(range)
    }

    /// `condition ? then : otherwise` of two numbers. Without `then`, it is GNU C's `?:`.
    pub fn select(&mut self, condition: Expr, then: Option<Expr>, otherwise: Expr) -> Option<Expr> {
        let first = then.as_ref().unwrap_or(&condition);
        let ty = first.scalar().common(otherwise.scalar());
        let (first, second) = (self.converted(first, ty)?, self.converted(&otherwise, ty)?);
        let range = match condition.range.truth() {
            Some(true) => first,
            Some(false) => second,
            None => first.union(second),
        };
        Some(Expr::new(Kind::Conditional(condition, then, otherwise), ty).within(range))
    }
}

fn arithmetic(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let left = g.expression(mode, depth);
    let (operator, right) = g.operation(left.scalar(), mode, depth);
    let is_swapped = !matches!(operator, "<<" | ">>" | "/" | "%") && g.chance(0.2);
    let (left, right) = if is_swapped { (right, left) } else { (left, right) };
    Some(g.combine(left, operator, right)).filter(|it| mode.runs() || it.range != Range::ANY)
}

fn unary(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let operand = g.expression(mode, depth);
    let (minus, not) = ((C::Plain, "-"), (C::Bitwise, "~"));
    let operator =
        g.variant(&[minus, minus, minus, not, not, (C::Logical, "!"), (C::UnaryPlus, "+")]);
    Some(g.prefixed(operator, operand))
}

fn cast(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    (mode.phase != Phase::Preprocessing).then_some(())?;
    // What runs can turn a real into an integer anywhere.
    let operand = g.expression(if mode.runs() { Mode::RUN_TIME } else { mode }, depth);
    let ty = if mode.reals { g.arithmetic_type() } else { g.integer_type() };
    Some(g.cast_to(ty, operand))
}

fn conditional(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let condition = g.before(|g| g.truth(mode, depth));
    let is_omitted = !g.in_directive && !condition.is_bit_field && g.uses(C::OmittedOperand, 0.05);
    let then = (!is_omitted).then(|| g.before(|g| g.expression(mode, depth)));
    let otherwise = g.expression(mode, depth);
    g.select(condition, then, otherwise)
}

fn comma(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    mode.runs().then_some(())?;
    let first = g.before(|g| g.assignment(depth).unwrap_or_else(|| g.expression(mode, depth)));
    Some(g.expression(mode, depth).promoted().wrapped(|it| Kind::Binary(first, ",", it)))
}

fn size(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    (mode.phase != Phase::Preprocessing).then_some(())?;
    let inner = if g.at_file_scope() { Mode::ARITHMETIC_CONSTANT } else { Mode::RUN_TIME };
    let operand = g.unevaluated(|g| g.expression(inner, depth)).promoted();
    let bytes = Some(operand.scalar()).filter(|it| *it != Scalar::LongDouble)?.bytes();
    Some(operand.size().within(Range::exactly(bytes.into())))
}

fn statement_expression(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    (mode.runs() && !g.at_file_scope() && !g.is_repeated && g.may_nest()).then_some(())?;
    let mut last = Expr::int(0);
    g.frame.nesting += 1;
    let body = g.sealed(|g| {
        g.statements(0, g.options.size.statements);
        last = g.expression(mode, depth).promoted();
        // Compilers differ on whether a value that is narrower than `int` is promoted here.
        if last.scalar() < Scalar::Int {
            last = g.prefixed("+", last.clone());
        }
        g.emit(last.clone());
    });
    g.frame.nesting -= 1;
    Some(last.wrapped(|_| Kind::Statements(body)))
}
