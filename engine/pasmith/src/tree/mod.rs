//! The program tree: what rungs build, and what rendering, mutation and reduction read.

mod decl;
mod expr;
mod stmt;
mod walk;

pub use decl::{Class, Decl, Header, Member, Mode, Param, Property, Routine, TypeDef, Unit, Var};
pub(crate) use expr::list;
pub use expr::{Expr, Name, Node, Operand, Sort};
pub use stmt::{Arm, Block, ForLoop, Handler, Stmt};
pub use walk::Visitor;

/// What one rung emits for one seed.
#[derive(Clone, Debug)]
pub struct Part {
    pub(crate) rung: &'static str,
    /// Prefixes the global names, which keeps the parts of one program apart.
    pub(crate) tag: &'static str,
    pub(crate) needs_sysutils: bool,
    pub(crate) units: Vec<Unit>,
    pub(crate) decls: Vec<Decl>,
    pub(crate) entry: Routine,
}

impl Part {
    /// The name of the rung that emitted it.
    pub fn rung(&self) -> &'static str {
        self.rung
    }

    /// Whether it is sure to run a construct of its rung. A part that is not proves nothing by passing.
    pub fn has_construct(&self) -> bool {
        self.entry.body.iter().any(|stmt| matches!(stmt, Stmt::Construct(body) if !body.is_empty()))
    }
}
