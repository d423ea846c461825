//! One case and its verdict.

use serde::{Deserialize, Serialize};

use crate::canonical::exact_list;
use crate::{Bucket, Exhibit, FLAKY_COMPILE_TAG, FLAKY_TAG, worded};

/// The name of the error that a suite gains when it cannot even list all of its cases.
pub const MISSING_RESULTS: &str = "incomplete results";
/// The tag of an error that only shows that the subject lacks an optional feature.
pub const MISSING_FEATURE: &str = "missing-feature";

worded! {
    Outcome {
        Pass = "pass",
        Diff = "diff",
        /// Could not look.
        Error = "error",
        /// Does not apply.
        Skip = "skip",
    }
}

impl Outcome {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Diff | Self::Error)
    }
}

worded! {
    /// Who kept an error from being judged.
    Side {
        Subject = "subject",
        Reference = "reference",
        Harness = "harness",
    }
}

worded! {
    /// What a verdict rests on.
    Basis {
        Reference = "reference",
        /// The subject against itself, which says nothing about any other tool.
        SelfDifferential = "self",
        GroundTruth = "ground-truth",
        Relation = "relation",
    }
}

// Fields stand in alphabetical order, here and in every stored type: that is the canonical key order.
/// One input and its verdict.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Case {
    /// The subject's wrong answer, in one short line. Another answer is another bug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// Present where it is not the suite's basis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bucket: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "exact_list")]
    pub evidence: Vec<Exhibit>,
    /// What `answer` was compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// Properties of the input that might predict a divergence.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "exact_list")]
    pub features: Vec<String>,
    /// The suite's name, a slash, and a name that does not depend on position.
    pub id: String,
    /// A digest of the input.
    pub input: String,
    /// Why the case is an error or a skip, or a remark on a diff; one line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    pub outcome: Outcome,
    /// Present for an error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// The cause, stable across seeds and commits; lower-case letters, digits and hyphens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    /// How large the input of a finding is, in the oracle's own unit. The smallest leads its group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "exact_list")]
    pub tags: Vec<String>,
}

impl Case {
    pub fn new(id: impl Into<String>, input: impl Into<String>, outcome: Outcome) -> Self {
        Self {
            answer: None,
            basis: None,
            bucket: None,
            evidence: Vec::new(),
            expected: None,
            features: Vec::new(),
            id: id.into(),
            input: input.into(),
            note: None,
            outcome,
            side: None,
            signature: None,
            size: None,
            tags: Vec::new(),
        }
    }

    /// The place-holder for a case that another shard judges.
    pub fn not_run(id: impl Into<String>, input: impl Into<String>) -> Self {
        Self::lost(id, input, Bucket::NotRun, "not run: its shard has not been merged")
    }

    /// Whether an exhibit already puts its two answers side by side.
    pub fn shows_answers(&self) -> bool {
        self.evidence.iter().any(|exhibit| match exhibit {
            Exhibit::Layout { .. } | Exhibit::Outputs { .. } => true,
            Exhibit::Facts(facts) => [&self.answer, &self.expected]
                .iter()
                .all(|answer| facts.iter().any(|(_, fact)| answer.as_ref() == Some(fact))),
            Exhibit::Source { .. } | Exhibit::Log { .. } => false,
        })
    }

    pub(crate) fn lost(
        id: impl Into<String>,
        input: impl Into<String>,
        bucket: Bucket,
        note: &str,
    ) -> Self {
        Self {
            bucket: Some(bucket.word().into()),
            note: Some(note.into()),
            side: Some(Side::Harness),
            ..Self::new(id, input, Outcome::Error)
        }
    }
}

/// What an outcome says about the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Pass,
    Diff,
    /// The subject could not build or run the case.
    Broken,
    /// Skipped, lost to the reference or the harness, or the subject is not there: nothing is known.
    Unjudged,
}

impl State {
    pub fn of(outcome: Outcome, side: Option<Side>) -> Self {
        match (outcome, side) {
            (Outcome::Pass, _) => Self::Pass,
            (Outcome::Diff, _) => Self::Diff,
            (Outcome::Error, Some(Side::Subject)) => Self::Broken,
            (Outcome::Error | Outcome::Skip, _) => Self::Unjudged,
        }
    }

    /// Whether the subject is to blame for something.
    pub fn is_finding(self) -> bool {
        matches!(self, Self::Diff | Self::Broken)
    }
}

/// The part of a case that diffs, tallies and filters read, so that they also run on borrowed rows.
pub trait Row {
    fn id(&self) -> &str;
    fn input(&self) -> &str;
    fn outcome(&self) -> Outcome;
    fn side(&self) -> Option<Side>;
    fn bucket(&self) -> Option<&str>;
    fn signature(&self) -> Option<&str>;
    fn answer(&self) -> Option<&str>;
    fn expected(&self) -> Option<&str>;
    fn tags(&self) -> impl Iterator<Item = &str>;
    fn features(&self) -> impl Iterator<Item = &str>;

    fn state(&self) -> State {
        match self.outcome() {
            Outcome::Error if self.is_flaky() => State::Broken,
            Outcome::Error if self.is_in(Bucket::ToolMissing) => State::Unjudged,
            outcome => State::of(outcome, self.side()),
        }
    }

    fn suite(&self) -> &str {
        self.id().split_once('/').map_or(self.id(), |(suite, _)| suite)
    }

    /// The id without its suite: the same input has the same name in every suite.
    fn name(&self) -> &str {
        self.id().split_once('/').map_or("", |(_, name)| name)
    }

    fn is_in(&self, bucket: Bucket) -> bool {
        self.bucket() == Some(bucket.word())
    }

    fn has_tag(&self, wanted: &str) -> bool {
        self.tags().any(|tag| tag == wanted)
    }

    /// Whether the subject gave two answers on this very commit.
    fn is_flaky(&self) -> bool {
        // The first release blamed the harness when two runs disagreed.
        matches!(self.side(), Some(Side::Subject | Side::Harness)) && self.is_in(Bucket::Unstable)
    }

    /// Whether it is flaky on this commit, or was on a recent one.
    fn is_lately_flaky(&self) -> bool {
        self.is_flaky() || self.has_tag(FLAKY_TAG)
    }

    /// Whether it was flaky lately, in a way that can explain this verdict.
    fn may_be_chance(&self) -> bool {
        self.is_lately_flaky() && (!self.failed_to_compile() || self.has_tag(FLAKY_COMPILE_TAG))
    }

    fn failed_to_compile(&self) -> bool {
        self.is_in(Bucket::CompileFail) || self.is_in(Bucket::CompilerCrash)
    }

    /// Whether it fails to build, crashes or hangs, where `old` gave an answer.
    fn is_worse_than(&self, old: &Self) -> bool {
        let crashes = |case: &Self| case.is_in(Bucket::RunCrash);
        match old.state() {
            State::Diff => self.state() == State::Broken || (crashes(self) && !crashes(old)),
            _ => old.is_flaky() && self.failed_to_compile(),
        }
    }

    fn is_missing_feature(&self) -> bool {
        self.outcome() == Outcome::Error && self.has_tag(MISSING_FEATURE)
    }

    fn is_missing_results(&self) -> bool {
        self.name() == MISSING_RESULTS
    }
}

impl Row for Case {
    fn id(&self) -> &str {
        &self.id
    }
    fn input(&self) -> &str {
        &self.input
    }
    fn outcome(&self) -> Outcome {
        self.outcome
    }
    fn side(&self) -> Option<Side> {
        self.side
    }
    fn bucket(&self) -> Option<&str> {
        self.bucket.as_deref()
    }
    fn signature(&self) -> Option<&str> {
        self.signature.as_deref()
    }
    fn answer(&self) -> Option<&str> {
        self.answer.as_deref()
    }
    fn expected(&self) -> Option<&str> {
        self.expected.as_deref()
    }
    fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(String::as_str)
    }
    fn features(&self) -> impl Iterator<Item = &str> {
        self.features.iter().map(String::as_str)
    }
}
