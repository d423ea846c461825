//! GNU C's `asm` statement.

use super::{Expr, Stmt};

/// Its strings are held as they stand between their quotes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assembly {
    pub keywords: &'static str,
    pub template: String,
    pub outputs: Vec<Operand>,
    pub inputs: Vec<Operand>,
    pub clobbers: &'static [&'static str],
    pub labels: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    pub name: Option<&'static str>,
    pub constraint: String,
    pub value: Expr,
}

impl Assembly {
    pub fn new(template: impl Into<String>) -> Self {
        Self { keywords: "__asm__", template: template.into(), ..Self::default() }
    }

    /// With one more operand: an output if `constraint` starts with `=` or `+`, or else an input.
    pub fn operand(mut self, constraint: &str, value: impl Into<Expr>) -> Self {
        let is_output = constraint.starts_with(['=', '+']);
        let operands = if is_output { &mut self.outputs } else { &mut self.inputs };
        operands.push(Operand { name: None, constraint: constraint.into(), value: value.into() });
        self
    }

    /// The whole statement.
    pub fn clobbering(self, clobbers: &'static [&'static str]) -> Stmt {
        Stmt::Assembly(Box::new(Self { clobbers, ..self }))
    }
}
