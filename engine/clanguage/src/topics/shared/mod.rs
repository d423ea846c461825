//! What the forms of every topic write with.

/// Emits a formatted statement or declaration in the current block.
macro_rules! local {
    ($g:expr, $($format:tt)+) => {{
        let text = format!($($format)+);
        $g.write($crate::generate::Scope::Block, text)
    }};
}

/// Emits a formatted declaration at file scope.
macro_rules! global {
    ($g:expr, $($format:tt)+) => {{
        let text = format!($($format)+);
        $g.write($crate::generate::Scope::File, text)
    }};
}

/// Prints the value of a formatted integer expression under a name.
macro_rules! show {
    ($g:expr, $name:expr, $($format:tt)+) => {{
        let text = format!($($format)+);
        $crate::topics::shared::observe($g, $name, diffboard_ctypes::Scalar::Int, &text)
    }};
}

/// Like `show!`, for a size, an offset or an alignment, which depend on the target.
macro_rules! show_size {
    ($g:expr, $($arguments:tt)+) => {
        if $g.take($crate::Construct::Size) {
            show!($g, $($arguments)+)
        }
    };
}

/// Like `show_size!`, in some cases only. A compiler that gets a side observation wrong then still
/// shows, in other cases, whether it gets the main one right.
macro_rules! sometimes_show_size {
    ($g:expr, $($arguments:tt)+) => {
        if $g.chance(0.4) {
            show_size!($g, $($arguments)+)
        }
    };
}

mod blocks;
mod contexts;
mod layouts;
mod leaves;
mod lvalues;
mod numbers;
mod respelled;
mod slots;

pub use blocks::*;
pub use contexts::*;
pub use layouts::*;
pub use leaves::*;
pub use lvalues::*;
pub use numbers::*;
pub use respelled::*;
pub use slots::*;

pub use crate::construct::Construct as C;
pub use crate::generate::{Generator, Mode, Phase, Scope, Storage};
pub use crate::tree::{Expr, Kind, Range, Stmt};
pub use diffboard_ctypes::{Function, Length, Member, Qualifier, Record, RecordKind, Scalar, Type};

/// Prints a number. Nothing later may rely on its side effects: a reduction can leave it out.
pub fn observe(g: &mut Generator, name: &str, ty: Scalar, expression: &str) {
    if is_observed(g) {
        g.show(name, ty, expression);
    }
}

/// Counts an observation, and tells whether the case still has it.
pub fn is_observed(g: &mut Generator) -> bool {
    g.around.observations += 1;
    !g.around.left_out.contains(&(g.around.observations - 1))
}

/// Prints what can be seen of an arithmetic expression's type, without evaluating it.
pub fn show_type(g: &mut Generator, name: &str, expression: &str) {
    if !g.take(C::Size) {
        return;
    }
    if !g.uses(C::Generic, 0.6) {
        show!(g, &format!("{name}.size"), "sizeof({expression})");
        show!(g, &format!("{name}.signed"), "(1 ? -1 : ({expression})) < 0");
    } else if is_observed(g) {
        g.print(&format!("{name}.type"), "%s", &format!("TYPE_OF(({expression}))"));
    }
}
