//! What a runner's report says, in whichever format it came.

use regex::regex;

use super::{automake, dejagnu, junit, lit, prove, tap};
use crate::config::MAX_CASES;

/// How much of a failure's output is kept as evidence.
pub(super) const MOST_LOG_LINES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tap,
    Junit,
    Dejagnu,
    Lit,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Tap, Self::Junit, Self::Dejagnu, Self::Lit];

    /// As a config spells it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Tap => "tap",
            Self::Junit => "junit",
            Self::Dejagnu => "dejagnu",
            Self::Lit => "lit",
        }
    }

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::Tap => "tap",
            Self::Junit => "xml",
            Self::Dejagnu => "sum",
            Self::Lit => "lit",
        }
    }

    /// Reads a report as far as it makes sense. One that holds no result has a flaw.
    /// Reading stops once it has more results than a suite may hold.
    pub fn read(self, text: &str) -> Report {
        let colour = regex!(r"\x1b\[[0-9;]*m");
        let text = &*colour.replace_all(text, "");
        if text.trim().is_empty() {
            return Report { results: Vec::new(), flaw: Some(Flaw::incomplete(None, "is empty")) };
        }
        let mut report = match self {
            Self::Tap if prove::wrote(text) => prove::read(text),
            Self::Tap => tap::read(text),
            Self::Junit => junit::read(text),
            Self::Dejagnu if automake::wrote(text) => automake::read(text),
            Self::Dejagnu => dejagnu::read(text),
            Self::Lit => lit::read(text),
        };
        if report.results.is_empty() {
            report.flaw.get_or_insert_with(|| Flaw::incomplete(None, "holds no result"));
        }
        report
    }
}

#[derive(Debug, Default)]
pub struct Report {
    pub results: Vec<TestResult>,
    /// Why there may have been more results than these.
    pub flaw: Option<Flaw>,
}

/// Whether these are more results than a suite may hold.
pub(super) fn are_too_many(results: &[TestResult]) -> bool {
    results.len() > MAX_CASES
}

/// What is wrong with a report as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub line: Option<usize>,
    /// Continues a sentence that starts with the report's name, and ends with the fix.
    pub message: String,
    /// The text is not in its format, as opposed to only a part of a report.
    pub is_malformed: bool,
}

impl Flaw {
    pub(super) fn incomplete(line: Option<usize>, what: impl std::fmt::Display) -> Self {
        let message = format!("{what}; see that the runner gets to its end");
        Self { line, message, is_malformed: false }
    }

    pub(super) fn malformed(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into(), is_malformed: true }
    }
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Pass,
    UnexpectedPass,
    Skip,
    ExpectedFailure,
    /// It both passed and failed.
    Flaky,
    /// The runner came to no verdict.
    Unresolved,
    Fail,
    /// Stands for the results that a missing, stale or flawed report lacks.
    Incomplete,
}

impl Status {
    pub(super) fn is_pass(self) -> bool {
        matches!(self, Self::Pass | Self::UnexpectedPass)
    }

    /// Whether it is a failure that the runner did not expect.
    pub(super) fn is_failure(self) -> bool {
        matches!(self, Self::Unresolved | Self::Fail | Self::Incomplete)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestResult {
    pub name: Box<str>,
    pub status: Status,
    /// Absent for a plain pass, of which there may be a million.
    pub(super) detail: Option<Box<Detail>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Detail {
    /// One line: why the test failed, or why it was skipped.
    pub message: String,
    pub log: Vec<String>,
    /// The test's own name as the report spells it, for a reproducer to look for.
    pub spelling: String,
}

impl TestResult {
    pub(super) fn new(name: &str, status: Status, spelling: &str) -> Self {
        let detail = || Box::new(Detail { spelling: spelling.into(), ..Detail::default() });
        Self { name: name.into(), status, detail: (status != Status::Pass).then(detail) }
    }

    pub(super) fn message(&self) -> &str {
        self.detail.as_ref().map_or("", |detail| &detail.message)
    }

    /// Keeps the first line of the first message that it is given.
    pub(super) fn explain(&mut self, message: &str) {
        if let Some(detail) = self.detail.as_mut().filter(|detail| detail.message.is_empty()) {
            detail.message = message.trim().lines().next().unwrap_or_default().into();
        }
    }

    pub(super) fn log(&mut self, line: &str) {
        if let Some(detail) = self.detail.as_mut().filter(|it| it.log.len() < MOST_LOG_LINES) {
            detail.log.push(line.trim_end().into());
        }
    }

    /// Puts the result into a group, such as the test that it is a subtest of.
    pub(super) fn prefix(&mut self, group: &str) {
        self.name = [group, "/", &self.name].concat().into();
    }
}
