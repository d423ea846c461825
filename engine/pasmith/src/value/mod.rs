//! Typed expressions. Their operations are the only way into the checksum, and each is defined for all inputs.

mod boolean;
mod fold;
mod int;
mod real;
mod span;
mod text;

pub use boolean::Bool;
pub use fold::Folded;
pub use int::{Int, Op, Place};
pub use real::Real;
pub use span::{IntType, Span, Width};
pub use text::Text;
