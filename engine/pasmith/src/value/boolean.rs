//! Conditions.

use super::Int;
use crate::tree::{Expr, Operand, Sort};

#[derive(Clone, Debug)]
pub struct Bool(Expr);

impl Bool {
    pub const RELATIONS: [&str; 6] = ["=", "<>", "<", "<=", ">", ">="];

    /// Vouches that `expr` is a boolean, and that either value of it is safe.
    pub fn new(expr: impl Into<Expr>) -> Self {
        Self(expr.into().sorted(Sort::Bool))
    }

    pub fn compare(left: Int, relation: &'static str, right: impl Into<Int>) -> Self {
        let right = right.into();
        let signed = left.span().low < 0 || right.span().low < 0;
        let (left, right) = if signed { (left.signed(), right.signed()) } else { (left, right) };
        Self::new(left.operand().infix(relation, right.operand()))
    }

    /// Marks a condition that keeps the program defined or finite, which the reducer leaves alone.
    pub fn guard(self) -> Self {
        fn fix(expr: &mut Expr) {
            expr.sort = Sort::Fixed;
            expr.children_mut().into_iter().for_each(fix);
        }
        let mut expr = self.0;
        fix(&mut expr);
        Self(expr)
    }

    /// `and`, `or` or `xor`. With a guard on the left, the result is a guard.
    pub fn join(self, operator: &'static str, right: Self) -> Self {
        let sort = self.0.sort;
        Self(self.0.infix(operator, right.0).sorted(sort))
    }

    pub fn negated(self) -> Self {
        Self::new(self.0.prefixed("not "))
    }
}

impl From<Bool> for Expr {
    fn from(condition: Bool) -> Self {
        condition.0
    }
}
