//! What a suite gives besides its verdicts.

mod check;
mod repro;
mod tables;
