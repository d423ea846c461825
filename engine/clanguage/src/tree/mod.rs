//! A C program as a typed tree. The tree checks nothing, so it can hold invalid programs too.

mod assembly;
mod declaration;
mod expr;
mod initialiser;
mod nodes;
mod operators;
mod print;
mod range;
mod specifier;
mod stmt;
mod va_list;
mod visit;

pub use assembly::*;
pub use declaration::*;
pub use expr::*;
pub use initialiser::*;
pub use nodes::Nodes;
pub use operators::*;
pub use print::lines;
pub use range::Range;
pub use specifier::*;
pub use stmt::*;
pub use va_list::VaList;

/// A source file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    pub items: Vec<Stmt>,
}
