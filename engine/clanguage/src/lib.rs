//! Generates small C programs that are free of undefined behaviour.
//!
//! A [`Case`] is a few lines about one [`Topic`] of the language, and prints named observations.
//! Any cases can share one program ([`Sources`]), and print the same there as alone.
//!
//! A case is the result of a tree of random choices, and every such tree gives a valid program.
//! So a case is changed by editing its tree and generating it again: that is how [`shrink()`]
//! shrinks it, and how [`Case::without`] takes one [`Construct`] out of it.
//!
//! This crate touches no files and starts no processes.

mod case;
mod choices;
mod construct;
pub mod generate;
pub mod invalid;
mod number;
pub mod optimiser;
mod program;
mod requirements;
mod shrink;
mod topics;
pub mod tree;

pub use case::{Case, REVISION};
pub use construct::{Construct, Constructs, Dialect};
pub use program::{END_OF_CASE, Sources};
pub use requirements::{requirements, target_dependent};
pub use shrink::{Limit, Replay, shrink, shrink_in_batches};
pub use topics::{TOPICS, Topic};
