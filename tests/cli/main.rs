//! The binary, end to end: a module for each feature.

mod support;

mod backfill;
mod bisect;
mod board;
mod browser;
mod check;
mod csmith;
mod families;
mod gate;
mod pasmith;
mod probes;
mod selftest;
mod tickets;
mod triage;
