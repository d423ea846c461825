//! Reals, which reach the checksum through a comparison bracket and in no other way.
//!
//! A compiler may keep extra precision or reassociate, so the exact value of a real is nobody's promise.
//! A [`Real`] converts to no other type and never gives away its expression, not even the name of a constant.

use super::Bool;
use crate::build::Builder;
use crate::tree::{Expr, Name, Node, Operand, Stmt};

#[derive(Clone, Debug)]
pub struct Real {
    expr: Expr,
    /// Computed with IEEE addition, multiplication and division alone, which agree on every machine.
    about: f64,
}

impl Real {
    pub fn thousandths(value: i64) -> Self {
        Self { expr: Node::Real(value).into(), about: value as f64 / 1000.0 }
    }

    /// A real written as an integer. A value mutation makes it 0.
    pub fn whole(value: i64) -> Self {
        Self { expr: Expr::witness(value, 0), about: value as f64 }
    }

    pub fn plus(self, right: Self) -> Self {
        Self { about: self.about + right.about, expr: self.expr.infix("+", right.expr) }
    }

    pub fn times(self, right: Self) -> Self {
        Self { about: self.about * right.about, expr: self.expr.infix("*", right.expr) }
    }

    pub fn over(self, divisor: i64) -> Self {
        Self { about: self.about / divisor as f64, expr: self.expr.infix("/", divisor) }
    }

    /// Declares a constant with this value, and stands for it.
    pub fn constant(self, builder: &mut Builder, ty: Option<&'static str>) -> Self {
        Self { expr: builder.constant(ty.map(Name::builtin), self.expr).into(), ..self }
    }

    /// Folds whether the value is within 1% and 0.01 of what it should be: far more than a `Single` rounds by.
    pub fn fold_bracket(self) -> Stmt {
        let margin = self.about.abs() / 100.0 + 0.01;
        let bound = |value: f64| Expr::from(Node::Real((value * 1000.0) as i64));
        let above = self.expr.clone().infix(">", bound(self.about - margin));
        let below = self.expr.infix("<", bound(self.about + margin));
        Bool::new(above.infix("and", below)).fold()
    }
}
