//! What a job showed, or why it showed nothing.

use diffboard_manifest::{Bucket, Side, visible};
use regex::regex;
use serde::{Deserialize, Serialize};

use super::message::{excerpt, without_colours};
use super::trouble::Trouble;
use super::{End, Job, Output, Scratch};

/// Either what was seen, or why nothing was.
pub type Observation<T> = Result<Observed<T>, Failure>;

/// Something read from the whole output of a job. Only the lab makes one, and a verdict needs one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Observed<T>(T);

impl<T> Observed<T> {
    /// What another test runner says that it saw. Only imported results may take a runner's word.
    pub fn reported(value: T) -> Self {
        Self(value)
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Observed<U> {
        Observed(change(self.0))
    }

    /// Reads an answer out of what was seen.
    pub fn try_map<U>(self, read: impl FnOnce(T) -> Result<U, Failure>) -> Observation<U> {
        read(self.0).map(Observed)
    }

    pub fn as_ref(&self) -> Observed<&T> {
        Observed(&self.0)
    }

    pub fn zip<U>(self, other: Observed<U>) -> Observed<(T, U)> {
        Observed((self.0, other.0))
    }

    pub fn into_inner(self) -> T {
        self.0
    }

    /// Takes a batch apart.
    pub fn split(self) -> impl Iterator<Item = Observed<T::Item>>
    where
        T: IntoIterator,
    {
        self.0.into_iter().map(Observed)
    }
}

impl<T> std::ops::Deref for Observed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Why one side gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub side: Side,
    pub bucket: Bucket,
    /// One line that names the side.
    pub note: String,
    /// The tool's own message, free of temporary paths.
    pub log: String,
}

impl Failure {
    /// `what` continues a sentence that starts with the side: "could not build the case".
    pub fn new(side: Side, bucket: Bucket, what: impl std::fmt::Display) -> Self {
        let note = visible::one_line(&format!("the {side} {what}"));
        Self { side, bucket, note, log: String::new() }
    }

    /// Says in the note at which optimisation level it happened.
    pub fn at_level(mut self, level: Option<&str>) -> Self {
        if let Some(level) = level.filter(|_| self.bucket != Bucket::ToolMissing) {
            self.note = format!("at {level}, {}", self.note);
        }
        self
    }

    /// Whether the same tool and input would fail the same way, whatever else the machine is doing.
    pub fn is_repeatable(&self) -> bool {
        self.side != Side::Harness
            && ![Bucket::Timeout, Bucket::ToolMissing, Bucket::Killed].contains(&self.bucket)
    }
}

/// A job that is over.
#[derive(Debug)]
pub struct Ran {
    side: Side,
    output: Output,
    trouble: Option<Trouble>,
    aliases: Vec<(String, &'static str)>,
}

impl Ran {
    pub(super) fn new(job: &Job, output: Output, scratch: &Scratch) -> Self {
        let mut aliases = job.aliases.clone();
        aliases.push((scratch.root().to_string_lossy().into_owned(), "{scratch}"));
        aliases.retain(|(path, _)| path.len() > 1);
        aliases.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        Self { side: job.side, trouble: Trouble::of(job, &output, scratch), output, aliases }
    }

    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Reads a job that came to its own end. `read` refuses output that is not whole by saying what
    /// the side did: "printed no end marker". A job that was stopped is never handed to it.
    pub fn observe<T>(&self, read: impl FnOnce(&Output) -> Result<T, String>) -> Observation<T> {
        if let Some(failure) = self.trouble() {
            return Err(failure);
        }
        let end = &self.output.end;
        match end {
            End::TimedOut => Err(self.failure(Bucket::Timeout, end)),
            End::Flooded => Err(self.failure(Bucket::OutputFlood, end)),
            End::NotStarted(_) => Err(self.failure(Bucket::ToolMissing, end)),
            End::Exited(_) => read(&self.output)
                .map(Observed)
                .map_err(|what| self.failure(Bucket::BadOutput, what)),
            End::Signalled(_) => {
                read(&self.output).map(Observed).map_err(|_| self.failure(Bucket::RunCrash, end))
            }
        }
    }

    /// The failure of a job that was killed, ran out of memory, or lacked a part of its installation.
    pub fn trouble(&self) -> Option<Failure> {
        let trouble = self.trouble?;
        let bucket = if trouble.may_pass() { Bucket::Killed } else { Bucket::ToolMissing };
        let side = if trouble == Trouble::MissingLoader { Side::Harness } else { self.side };
        // How far a job got before it was killed is chance.
        let log = if trouble.may_pass() { String::new() } else { self.log() };
        Some(Failure { log, ..Failure::new(side, bucket, trouble.explanation()) })
    }

    /// A failure of this job, with its message attached.
    pub fn failure(&self, bucket: Bucket, what: impl std::fmt::Display) -> Failure {
        Failure {
            log: self.log(),
            ..Failure::new(self.side, bucket, self.scrub(&what.to_string()))
        }
    }

    /// All that the job printed, without colours or temporary names. How far a hung job got is
    /// chance, so that is left out.
    pub fn message(&self) -> String {
        if self.output.end == End::TimedOut {
            return String::new();
        }
        let printed = [&self.output.stderr[..], &self.output.stdout].concat();
        self.scrub(&without_colours(&String::from_utf8_lossy(&printed))).trim_end().into()
    }

    /// The message, cut to a length that can be stored. The line that names the cause stays in it.
    pub fn log(&self) -> String {
        excerpt(self.message())
    }

    /// Replaces the scratch folder, the checkout, the job's other aliased paths and temporary names.
    pub fn scrub(&self, text: &str) -> String {
        let aliases = self.aliases.iter();
        let text =
            aliases.fold(text.into(), |text: String, (path, alias)| text.replace(path, alias));
        // A compiler's own temporary files have random names, and pcc's ignore TMPDIR.
        match text.contains("{scratch}/") || text.contains("/tmp/") {
            true => regex!(r"\{scratch\}/[-.0-9A-Z_a-z]+|/tmp/[a-z]+\.[0-9A-Za-z]{6}(?-u:\b)")
                .replace_all(&text, "{temporary}")
                .into_owned(),
            false => text,
        }
    }
}
