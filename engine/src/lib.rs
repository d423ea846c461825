//! The batch engine. Data flows one way: config, cases, observations, verdicts, manifest.
//!
//! It knows no HTML pages and prints nothing. Only the `diffboard` command uses it; it is not a stable interface.

#[cfg(not(target_os = "linux"))]
compile_error!(
    "diffboard runs on Linux only; on Windows use WSL 2, and on macOS a Linux container"
);

pub mod atomic;
mod budget;
mod builtin;
pub mod c;
pub mod cache;
pub mod checkout;
pub mod config;
mod context;
pub mod costs;
pub mod differential;
pub mod directives;
mod engine;
mod error;
pub mod gate;
pub mod git;
pub mod history;
pub mod hunt;
pub mod input;
pub mod lab;
pub mod messages;
pub mod oracle;
pub mod oracles;
pub mod parallel;
mod pattern;
pub mod programs;
pub mod project;
pub mod reduce;
pub mod run;
pub mod scrub;
pub mod slurm;
pub mod stamp;
pub mod store;
pub mod tickets;
pub mod tokens;
pub mod toolchain;
mod verdict;
pub mod write_up;

pub use budget::ReduceBudget;
pub use builtin::Builtin;
pub use context::SuiteContext;
pub use engine::{Engine, Progress};
pub use error::{Complaint, Error, Result, nearest, suggest};
pub use verdict::{Finding, Signature, Verdict, proof};
