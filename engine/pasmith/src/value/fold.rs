//! The ways into the checksum.

use super::{Bool, Int, IntType, Place, Text};
use crate::tree::{Expr, Stmt};

/// A value on its way into the checksum. Only integers, booleans and strings can become one.
#[derive(Clone, Debug)]
pub struct Folded {
    expr: Expr,
    text: bool,
}

impl Folded {
    pub fn is_text(&self) -> bool {
        self.text
    }

    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    pub fn expr_mut(&mut self) -> &mut Expr {
        &mut self.expr
    }
}

impl Int {
    pub fn fold(self) -> Stmt {
        Stmt::Fold(Folded { expr: self.into_span(IntType::INT64.span), text: false })
    }
}

impl Place {
    pub fn fold(&self) -> Stmt {
        self.get().fold()
    }
}

impl Bool {
    pub fn fold(self) -> Stmt {
        Int::ordinal(self).fold()
    }
}

impl Text {
    pub fn fold(self) -> Stmt {
        Stmt::Fold(Folded { expr: self.into(), text: true })
    }
}
