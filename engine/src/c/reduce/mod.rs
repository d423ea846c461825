//! Shrinks C programs, without letting them slide into undefined behaviour: any text with cvise and
//! a guard, and a generated program by edits that are safe in themselves.

mod cvise;
pub mod generated;
mod guard;
mod unused;

pub use cvise::{Shrunk, shrink};
