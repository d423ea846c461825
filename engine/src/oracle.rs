//! What an oracle is. A new one is a folder under `oracles/` and a line in its table.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use diffboard_manifest::{Basis, Proof, ProofStatus, Table};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::config::{Registered, Section, SuiteConfig};
use crate::toolchain::Language;
pub use crate::verdict::Repro;
use crate::{Complaint, Error, ReduceBudget, Result, SuiteContext, Verdict};

/// Reads the corpus and measures the tools. A tool that fails is the cases' error, not its own.
type Open = for<'a> fn(SuiteContext<'a>) -> Result<Box<dyn Oracle + 'a>>;

type Prove = fn(SuiteContext<'_>) -> Result<Vec<Proof>>;

/// An oracle before it has a suite: all that the commands know of it.
#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    /// One line, for `--help`.
    pub about: &'static str,
    /// The sentence that stands for its suites on every page, with `{subject}` and `{reference}`.
    pub checks: &'static str,
    /// A sentence for each bucket of its own, and for any shared one that it means otherwise.
    pub buckets: &'static [(&'static str, &'static str)],
    /// Which of `reference`, `levels`, `seed`, `count` and `files` it reads. The others are refused.
    pub keys: &'static [&'static str],
    /// Lists of keys, of each of which a suite must have one.
    pub needs: &'static [&'static [&'static str]],
    pub open: Open,
    pub subject: Subject,
    pub options: Options,
    /// The name of each cache that it uses.
    pub caches: &'static [&'static str],
    /// What can be found wrong without compiling anything.
    pub check: fn(SuiteContext<'_>) -> Result<Vec<Complaint>>,
    /// What is wrong with the oracle itself, whatever the config says.
    pub check_itself: fn() -> Vec<Complaint>,
    /// The suites that `init` offers to the project in a folder.
    pub starters: fn(&Path) -> Vec<Starter>,
    /// Plants its faults for `selftest`, where opening a suite needs files or takes long.
    pub prove: Option<Prove>,
    pub topics: Option<Topics>,
    pub case_files: Option<FindCaseFiles>,
    /// Whether a case shrinks in a few seconds, and every candidate is safe to run. `run` then
    /// reduces each new cause without being asked.
    pub reduces_quickly: bool,
    /// Whether a signature names only a construct, in which a compiler may have several bugs. A
    /// ticket is then about the program that it shows, and not about its whole cause.
    pub has_broad_signatures: bool,
}

/// Finds a case by name among a checkout's files, so that `bisect` can take it back to older commits.
type FindCaseFiles = fn(SuiteContext<'_>, &str) -> Result<Option<CaseFiles>>;

/// The files that make up a case.
#[derive(Clone, Debug)]
pub struct CaseFiles {
    /// As in [`Listed`].
    pub input: String,
    /// The case's own source comes first.
    pub paths: Vec<PathBuf>,
}

impl Kind {
    /// An oracle for C compilers, with no keys or caches of its own. Override what differs.
    pub const fn new(name: &'static str, about: &'static str, open: Open) -> Self {
        Self {
            name,
            about,
            checks: "",
            buckets: &[],
            keys: &["reference", "levels", "seed", "count", "files"],
            needs: &[],
            open,
            subject: Subject::Compiler(&Language::C),
            options: Options::of::<NoKeys>(),
            caches: &[],
            check: |_| Ok(Vec::new()),
            check_itself: Vec::new,
            starters: |_| Vec::new(),
            prove: None,
            topics: None,
            case_files: None,
            reduces_quickly: false,
            has_broad_signatures: false,
        }
    }

    /// What a manifest keeps of its wording, so that no reader needs to know the oracle.
    pub(crate) fn sentences(&self) -> BTreeMap<String, String> {
        let all = [(self.name, self.checks)].into_iter().chain(self.buckets.iter().copied());
        all.filter(|(_, text)| !text.is_empty())
            .map(|(key, text)| (key.into(), text.into()))
            .collect()
    }

    pub fn of(suite: &SuiteConfig) -> &'static Self {
        suite.kind.entry.downcast_ref().expect("only a `Kind` registers an oracle")
    }
}

impl From<&'static Kind> for Registered {
    fn from(kind: &'static Kind) -> Self {
        Self {
            name: kind.name,
            caches: kind.caches,
            needs_subject: !matches!(kind.subject, Subject::Optional(_)),
            keys: kind.keys,
            needs: kind.needs,
            validate: kind.options.validate,
            entry: kind,
        }
    }
}

/// What an oracle judges.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// A compiler, which is held against a reference.
    Compiler(&'static Language),
    /// Another kind of tool, with no reference. `selftest` plants its faults in the one named here.
    Tool(&'static str),
    /// A suite may do without one. `selftest` uses the tool named here, if any.
    Optional(Option<&'static str>),
}

impl Subject {
    /// The tool with which `selftest` proves the oracle when no suite names one.
    pub fn trusted_tool(self) -> Option<&'static str> {
        match self {
            Self::Compiler(language) => Some(language.default_reference),
            Self::Tool(tool) => Some(tool),
            Self::Optional(tool) => tool,
        }
    }
}

/// A suite that `init` writes into a new config.
#[derive(Clone, Debug, Default)]
pub struct Starter {
    pub name: String,
    /// A sentence on what it checks.
    pub about: &'static str,
    /// Lines of TOML, without `oracle`, `subject` and `reference`.
    pub keys: String,
    /// The programs that must be installed for it to run.
    pub needs: &'static [&'static str],
    /// The extension of the project's files that the subject must take, if the suite has such files.
    pub extension: Option<String>,
    /// Whether those files come without their answers, so that a reference can give them.
    pub wants_reference: bool,
    /// Why it may not fit the project, or what the user must fill in first. It is then written as a comment.
    pub doubt: Option<String>,
}

impl Starter {
    pub fn new(name: &str, about: &'static str) -> Self {
        Self { name: name.into(), about, ..Self::default() }
    }
}

/// The parts of a generator that `selftest` proves one by one, and takes by name with `--against`.
#[derive(Clone, Copy, Debug)]
pub struct Topics {
    /// Whether the JSON lists their proofs under `rungs`, and not with all others under `proofs`.
    pub has_own_list: bool,
    pub names: fn() -> Vec<&'static str>,
    /// Looks for a case of the named topic that the suite's subject gets wrong.
    pub fires: fn(SuiteContext<'_>, &str) -> Result<(ProofStatus, String)>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoKeys {}

/// The suite keys that are an oracle's own.
#[derive(Debug)]
pub struct Options {
    validate: fn(&Section) -> Result<()>,
    pub schema: fn() -> Schema,
}

impl Options {
    /// `T` denies unknown fields, and [`SuiteContext::options`] reads it.
    pub const fn of<T: DeserializeOwned + JsonSchema>() -> Self {
        Self {
            validate: |section| section.read_options::<T>().map(drop),
            schema: || schemars::schema_for!(T),
        }
    }
}

/// An open suite. Cases are addressed by their place in [`Oracle::cases`].
pub trait Oracle: Sync {
    fn cases(&self) -> Vec<Listed>;

    fn judge(&self, index: usize) -> Result<Verdict>;

    /// Groups cases that are cheaper to judge together. Reference mode does not ask.
    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        wanted.iter().map(|index| vec![*index]).collect()
    }

    /// The batch that a case is in when all are judged.
    fn batch_of(&self, index: usize) -> Vec<usize> {
        let batches = self.batches(&Vec::from_iter(0..self.cases().len()));
        batches.into_iter().find(|batch| batch.contains(&index)).unwrap_or_default()
    }

    /// Must give exactly what `judge` gives for each case alone.
    fn judge_batch(&self, batch: &[usize]) -> Result<Vec<Verdict>> {
        batch.iter().map(|index| self.judge(*index)).collect()
    }

    /// Asked after judging. Apart from the warnings, it must not depend on which cases were judged.
    fn describe(&self) -> Description;

    /// Plants faults that the oracle must see. With none, the suite is unproven.
    fn prove(&self) -> Result<Vec<Proof>>;

    /// The case as files and commands that run without diffboard.
    fn repro(&self, index: usize) -> Result<Repro>;

    /// Shrinks a finding for as long as it keeps its signature and the budget lasts.
    fn reduce(&self, _index: usize, _signature: &str, _budget: &ReduceBudget) -> Result<Reduced> {
        Err(Error::usage(
            "this oracle's cases cannot be reduced; `diffboard repro` writes one out as it is",
        ))
    }

    /// Whether the files that a case was once reduced to are seen to pass. Only an oracle that
    /// `has_broad_signatures` is asked.
    fn passes_reduced(&self, _index: usize, _files: Vec<(String, String)>) -> Result<bool> {
        Ok(false)
    }
}

/// A case before it is judged.
#[derive(Clone, Debug, Default)]
pub struct Listed {
    /// The id without the suite's name.
    pub name: String,
    /// From `digest::short`.
    pub input: String,
    pub tags: Vec<String>,
    pub features: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Description {
    pub basis: Basis,
    pub conditions: BTreeMap<String, String>,
    pub warnings: Vec<String>,
    pub tables: Vec<Table>,
    /// A phrase for each feature.
    pub titles: BTreeMap<String, String>,
}

impl Description {
    pub fn new(basis: Basis, conditions: impl IntoIterator<Item = (String, String)>) -> Self {
        let conditions = conditions.into_iter().collect();
        Self {
            basis,
            conditions,
            warnings: Vec::new(),
            tables: Vec::new(),
            titles: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Reduced {
    pub repro: Repro,
    /// The reduced case's own verdict.
    pub verdict: Verdict,
    /// Such as "7 members to 3".
    pub progress: String,
}
