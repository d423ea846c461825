//! Puts a rung's bug into the program instead of the compiler, to prove that the checksum would notice.

use crate::tree::{Block, Expr, Node, Part, Stmt, Visitor};

/// How a rung proves that it can see its bug.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    /// For a bug in what something holds: a literal that the fold reads is corrupted.
    Value,
    /// For a bug in when something is evaluated: the buggy semantics are spelled out in source.
    Twin,
}

impl Mutation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Twin => "twin",
        }
    }

    /// The mutant of `part`, which is the same but for the places that its rung marked.
    pub fn apply(mut self, part: &Part) -> Part {
        let mut mutant = part.clone();
        self.walk(&mut mutant);
        mutant
    }
}

impl Visitor for Mutation {
    fn block(&mut self, block: &mut Block) {
        for stmt in block {
            if let (Self::Twin, Stmt::Twin { actual, buggy }) = (*self, stmt) {
                std::mem::swap(actual, buggy);
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        if let (Self::Value, Node::Witness(pair)) = (*self, &mut expr.node) {
            pair.swap(0, 1);
        }
    }
}
