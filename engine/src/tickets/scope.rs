//! What a ticket that diffboard writes covers: some listed cases, for as long as they fail in one way.

use std::collections::BTreeSet;

use diffboard_manifest::{Bucket, Case, Commit, Filter, Row};

use super::claim::{ONLY_CASES, SEEN_AT};
use super::front_matter::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope<'a> {
    Cause {
        signature: &'a str,
    },
    /// Failures with no known cause, by their bucket or else their outcome.
    Kind {
        suite: &'a str,
        key: &'static str,
        kind: &'a str,
    },
    /// On another day a flaky case shows as a plain failure, which may have another signature.
    Flaky,
    Removed {
        suite: &'a str,
    },
}

impl<'a> Scope<'a> {
    pub fn of(case: &'a Case) -> Self {
        let kind = |key, kind| Self::Kind { suite: case.suite(), key, kind };
        match (case.signature(), case.bucket()) {
            _ if case.may_be_chance() => Self::Flaky,
            (Some(signature), _) => Self::Cause { signature },
            (None, Some(bucket)) => kind("bucket", bucket),
            (None, None) => kind("outcome", case.outcome.word()),
        }
    }

    pub fn filter(self) -> String {
        match self {
            Self::Cause { signature } => format!("signature:{}", Filter::quote(signature)),
            Self::Kind { suite, key, kind } => {
                format!("suite:{} {key}:{}", Filter::quote(suite), Filter::quote(kind))
            }
            Self::Flaky => format!("bucket:{}", Bucket::Unstable),
            Self::Removed { suite } => format!("suite:{} outcome:absent", Filter::quote(suite)),
        }
    }
}

pub(super) fn front_matter<'i>(
    title: &str,
    filters: &[String],
    ids: impl IntoIterator<Item = &'i String>,
    commit: &Commit,
) -> String {
    let (title, cases) = (quoted(&crate::scrub::text(title)), list(ONLY_CASES, ids));
    format!("---\ntitle: {title}\n{}{}{cases}---\n", seen_at(commit), covers(filters))
}

fn covers(filters: &[String]) -> String {
    match filters {
        [only] => format!("covers: {}\n", quoted(only)),
        _ => list("covers", filters),
    }
}

pub(super) fn seen_at(commit: &Commit) -> String {
    format!("{SEEN_AT}: {}\n", quoted(commit.short_sha()))
}

/// A key with its values in order, or nothing without any.
pub(super) fn list<'a>(key: &str, values: impl IntoIterator<Item = &'a String>) -> String {
    let values = BTreeSet::from_iter(values).into_iter();
    let items: String = values.map(|value| format!("  - {}\n", quoted(value))).collect();
    if items.is_empty() { items } else { format!("{key}:\n{items}") }
}
