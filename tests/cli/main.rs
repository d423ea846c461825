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
mod faults;
mod fuzzed;
mod gate;
mod layout;
mod limits;
mod manual;
mod merge;
mod ourselves;
mod pasmith;
mod probes;
mod project;
mod promises;
mod selftest;
mod slurm;
mod structure;
mod tickets;
mod triage;
