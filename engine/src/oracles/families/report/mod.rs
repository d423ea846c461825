//! What a suite gives besides its verdicts.

mod check;
mod commands;
mod repro;
mod tables;
