//! What `probes` and `csmith` share: building and running whole C programs, and shrinking them.

mod bench;
mod cvise;
mod failure;
mod guard;
mod includes;
mod libc;
mod pairing;
mod repro;

pub(super) use bench::{Arm, Behaviour, Bench, Limit, Trial};
pub(super) use cvise::shrink;
pub(super) use failure::{subject_failure, unanswered};
pub(super) use includes::inline_includes;
pub(super) use libc::Libc;
pub(super) use pairing::{Pairing, sibling};

const SOURCE: &str = "case.c";
const PROGRAM: &str = "case";
