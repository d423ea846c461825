//! String expressions whose length is bounded, so that no loop makes a string grow for ever.

use super::{Int, Span};
use crate::random::Random;
use crate::tree::{Expr, Node, Operand, Sort, list};

#[derive(Clone, Debug)]
pub struct Text {
    expr: Expr,
    longest: i64,
}

impl Text {
    /// No string variable holds more. Six such strings, joined, still fit a `ShortString`.
    pub const LONGEST: i64 = 40;

    /// Vouches that `expr` is a string of at most [`Self::LONGEST`] characters.
    pub fn new(expr: impl Into<Expr>) -> Self {
        Self { expr: expr.into(), longest: Self::LONGEST }
    }

    /// A literal of `shortest` to `longest` letters, few enough for searches and comparisons to hit.
    pub fn letters(random: &Random, shortest: i64, longest: i64) -> Self {
        let length = random.between(shortest, longest);
        let letters = (0..length).map(|_| char::from(*random.pick(b"aabbcdeXYZ01"))).collect();
        Self { expr: Node::Text(letters).into(), longest: length }
    }

    /// A literal that a value mutation replaces with another of the same length.
    pub fn witness(random: &Random) -> Self {
        let Self { expr, longest } = Self::letters(random, 2, 8);
        let corrupt = Node::Text("q".repeat(longest as usize));
        Self { expr: Expr::witness(expr, corrupt), longest }
    }

    pub fn joined(self, right: Self) -> Self {
        Self { longest: self.longest + right.longest, expr: self.infix("+", right) }
    }

    /// `Copy`, which is defined for any start from 1 on.
    pub fn slice(self, start: Int, count: Int) -> Self {
        let (start, count) = (start.into_span(Span::new(1, 8)), count.into_span(Span::new(0, 15)));
        Self { longest: self.longest.min(15), expr: "Copy".call(list![self, start, count]) }
    }

    /// The value for a variable of unbounded capacity.
    pub fn bounded(self) -> Expr {
        if self.longest <= Self::LONGEST {
            self.into()
        } else {
            Self::new("Copy".call(list![self, 1, Self::LONGEST])).into()
        }
    }
}

impl From<Text> for Expr {
    fn from(text: Text) -> Self {
        text.expr.sorted(Sort::Text)
    }
}
