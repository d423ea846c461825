//! The mechanism of the defect families, with nothing in it about ABI checkers.
//!
//! A harness derives an inventory of sites, applies transforms to each, and asks that a [`relation`] holds
//! between the answers. What it does not exercise stands in [`coverage::Uncovered`], and [`mutant`] proves
//! that it can fail. The `families` oracle points this at a checker; diffboard's tests point it at diffboard.

pub mod coverage;
pub mod document;
mod family;
pub mod heuristic;
pub mod history;
pub mod mutant;
pub mod registry;
pub mod relation;

pub use family::Family;
