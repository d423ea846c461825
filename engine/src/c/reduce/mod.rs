//! Shrinks C programs, without letting them slide into undefined behaviour: any text with cvise and
//! a guard, and a generated program by edits of our own.

mod contrast;
mod cvise;
mod edits;
pub mod generated;
mod guard;
mod simplify;

pub use cvise::{Shrunk, shrink};
