//! The binary, end to end: a module for each feature.

mod support;

mod backfill;
mod bisect;
mod board;
mod browser;
mod check;
mod config;
mod csmith;
mod families;
mod gate;
mod layout;
mod pasmith;
mod probes;
mod project;
mod selftest;
mod tickets;
mod triage;
