//! Verdicts for a side that gave no answer.

use diffboard_manifest::{Bucket, Side};

use super::repeat::VARYING_PART;
use crate::lab::{Failure, gist};
use crate::{Signature, Verdict};

/// What a case is when the reference has no answer to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unanswered {
    /// An error of the reference: the oracle's cases are all meant to be valid.
    Error,
    /// A skip if the reference refuses to build it, as users' programs may need another library.
    SkipIfRefused,
    /// A skip, as a generator also makes programs that never end.
    Skip,
}

impl Unanswered {
    /// A reference that is missing or was killed is an error under any rule.
    pub fn is_skip(self, failure: &Failure) -> bool {
        let is_own = failure.side != Side::Harness
            && ![Bucket::ToolMissing, Bucket::Killed].contains(&failure.bucket);
        match self {
            Self::Error => false,
            Self::SkipIfRefused => is_own && failure.bucket == Bucket::CompileFail,
            Self::Skip => is_own,
        }
    }

    pub fn verdict(self, failure: Failure) -> Verdict {
        if self.is_skip(&failure) { Verdict::skip_for(failure) } else { Verdict::error(failure) }
    }
}

/// An error, grouped by the compiler's message if it gave one, and otherwise by `place`.
pub fn subject_failure(oracle: &str, place: &str, failure: Failure) -> Verdict {
    match failure_signature(oracle, place, &failure) {
        Some(signature) => Verdict::error(failure).signature(signature),
        None => Verdict::error(failure),
    }
}

/// Only a failure of the subject has one.
pub fn failure_signature(oracle: &str, place: &str, failure: &Failure) -> Option<Signature> {
    if failure.side != Side::Subject || failure.bucket == Bucket::ToolMissing {
        return None;
    }
    let what = match failure.bucket {
        Bucket::CompileFail => Some("rejects valid code"),
        Bucket::CompilerCrash => Some("crashes"),
        _ => None,
    };
    let gist = what.and_then(|_| gist(&failure.log));
    let at_place = |what: &str| match place {
        "" => what.to_owned(),
        _ => format!("{place}: {what}"),
    };
    let cause = gist.clone().unwrap_or_else(|| at_place(&failure.note));
    let title = match what.zip(gist) {
        Some((what, gist)) => {
            // A temporary file's name is of no interest.
            format!("the subject {what}: {}", gist.trim_start_matches(VARYING_PART).trim_start())
        }
        None if failure.bucket == Bucket::CompileFail => {
            at_place("the subject fails without a message")
        }
        None => cause.clone(),
    };
    Some(Signature::new(&format!("{oracle} {} {cause}", failure.bucket), title))
}
