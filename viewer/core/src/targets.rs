//! Whether a finding is peculiar to one target.

use diffboard_manifest::{Case, Manifest, Outcome, Row, Suite};

/// The tag that the board gives a finding whose case passes on every other target of its oracle.
pub const ONLY_THIS_TARGET: &str = "only-this-target";

pub fn target_of(suite: &Suite) -> Option<&str> {
    suite.conditions.get("target").map(String::as_str)
}

/// For each suite, the cases of the suites with the same oracle and another target.
pub(crate) struct Siblings<'a>(Vec<(&'a str, Vec<&'a [Case]>)>);

impl<'a> Siblings<'a> {
    pub fn of(manifest: &'a Manifest) -> Self {
        let siblings = |suite: &Suite| {
            let others = manifest.suites.iter().filter(|(_, other)| other.oracle == suite.oracle);
            let others = others.filter(|(_, other)| target_of(other) != target_of(suite));
            others.map(|(name, _)| manifest.cases_of(name)).collect()
        };
        Self(manifest.suites.iter().map(|(name, suite)| (name.as_str(), siblings(suite))).collect())
    }

    /// A target on which the case is missing or was not judged is not ruled out.
    pub fn all_pass(&self, case: &Case) -> bool {
        let passes = |cases: &&[Case]| {
            let found = cases.binary_search_by(|other| other.name().cmp(case.name()));
            found.is_ok_and(|index| cases[index].outcome == Outcome::Pass)
        };
        case.state().is_finding()
            && self.0.iter().any(|(suite, others)| {
                *suite == case.suite() && !others.is_empty() && others.iter().all(passes)
            })
    }
}
