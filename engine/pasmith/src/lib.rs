//! Random Object Pascal programs that are well defined and always end.
//!
//! A [`Rung`] covers one area of the language. For a seed it generates a [`Part`], a program tree that
//! folds what it observes into a checksum. Any set of parts renders into one program ([`Sources`]).
//! A part depends on its rung's name and the seed alone, so its text is the same in any company.
//!
//! This crate touches no files and starts no processes.

mod build;
mod mutate;
mod random;
mod reduce;
mod render;
mod rungs;
mod tree;
mod value;

pub use mutate::Mutation;
pub use reduce::reduce;
pub use render::{END_MARKER, SourceFile, Sources};
pub use rungs::{RUNGS, Rung};
pub use tree::Part;
