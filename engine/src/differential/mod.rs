//! What every oracle that builds and runs programs shares.
//!
//! An oracle gives its [`Rules`], and says how to observe a set of cases ([`Observer`]). The
//! [`Pipeline`] does the rest in the same way for all: it picks the reference, batches, builds, runs,
//! caches, confirms a failure, blames a side, plants faults and writes the commands.

mod answers;
mod attempt;
mod blame;
mod build;
mod candidates;
mod commands;
mod company;
mod dialect;
mod execute;
mod interpret;
mod joint;
mod judge;
mod limits;
mod observer;
mod program;
mod proofs;
mod repeat;
mod repro;
mod run;
mod sides;
mod undefined;

use std::time::Duration;

use diffboard_manifest::{Basis, Bucket, Side};

pub use crate::lab::gist;
pub use attempt::Attempt;
pub use blame::{Unanswered, failure_signature, subject_failure};
pub use build::LIBRARY;
pub use candidates::SameFailure;
pub use company::GROUP_TAG;
pub use dialect::Dialect;
pub use execute::Executor;
pub use joint::{Joint, Jointly};
pub use limits::OUTPUT_LIMIT_BYTES;
pub use observer::{Failed, Observer};
pub use program::{Goal, Program};
pub use proofs::Planted;
pub use repeat::{VARYING_PART, steady_part};
pub use run::Run;
pub use sides::{Compiler, Sides, reference_for};

use crate::oracle::Description;
use crate::toolchain::Language;
use crate::{Result, SuiteContext};

/// The choices in which oracles differ. Start from [`Rules::new`], and override what must differ.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The oracle's name, with which its signatures start.
    pub oracle: &'static str,
    pub language: &'static Language,
    /// For the subject and for the reference. The oracle's `Kind` must list them.
    pub caches: [&'static str; 2],
    /// The file that the oracle's programs start in. Its stem names what is built.
    pub main_file: &'static str,
    /// For a plain command on either side, such as `-lm`.
    pub plain_flags: &'static [&'static str],
    /// The same, for the reference alone.
    pub reference_flags: &'static [&'static str],
    /// Whether the reference gives each case's right answer. If not, the oracle knows it.
    pub asks_reference: bool,
    /// Whether the programs may be users' own, so that the sanitizers are asked about a failure.
    pub may_be_undefined: bool,
    /// Whether the subject is built at two optimisation levels even if the config names none.
    pub compares_levels: bool,
    /// Whether answers depend on the processor, so that a reference for another one is none.
    pub needs_same_target: bool,
    /// Whether the oracle reads the compilers' [`Dialect`]s, which costs each a build.
    pub reads_dialects: bool,
    pub unanswered: Unanswered,
    /// How long a program may run, unless `--timeout` says otherwise.
    pub time_limit: Duration,
    /// How many times that limit a program gets on its second try, with the machine to itself.
    pub patience: u32,
    /// For a corpus with programs that never end: how long to wait for the reference's build.
    pub endless_after: Option<Duration>,
    /// Whether a compiler's warnings are a part of the answer.
    pub keeps_warnings: bool,
    /// The bucket of a case that is wrong in another way on each run.
    pub varying_bucket: Bucket,
}

impl Rules {
    /// For C programs that are built one way, and that the reference can build.
    pub const fn new(oracle: &'static str, caches: [&'static str; 2]) -> Self {
        Self {
            oracle,
            language: &Language::C,
            caches,
            main_file: "case.c",
            plain_flags: &[],
            reference_flags: &[],
            asks_reference: true,
            may_be_undefined: false,
            compares_levels: false,
            needs_same_target: false,
            reads_dialects: false,
            unanswered: Unanswered::Error,
            time_limit: Duration::from_secs(5),
            patience: 1,
            endless_after: None,
            keeps_warnings: false,
            varying_bucket: Bucket::OutputDiff,
        }
    }

    /// The name of the file that a build makes.
    pub fn output(&self) -> &'static str {
        self.main_file.split_once('.').map_or("program", |(stem, _)| stem)
    }
}

/// A suite's compilers, and the way from a case to its verdict.
#[derive(Clone)]
pub struct Pipeline<'a> {
    pub executor: Executor<'a>,
    pub sides: Sides<'a>,
}

impl<'a> Pipeline<'a> {
    pub fn open(context: SuiteContext<'a>, rules: &Rules) -> Result<Self> {
        let executor = Executor::new(context, rules);
        Ok(Self { sides: Sides::open(&executor)?, executor })
    }

    /// With the compilers as they are given, and nothing built to measure them.
    pub fn with(
        context: SuiteContext<'a>,
        rules: &Rules,
        subject: Compiler<'a>,
        reference: Option<Compiler<'a>>,
    ) -> Result<Self> {
        let executor = match context.suite.kind.caches {
            [] => Executor::uncached(context, rules),
            _ => Executor::new(context, rules),
        };
        Ok(Self { sides: Sides::new(&executor, subject, reference)?, executor })
    }

    /// With the reference in the subject's place too, for proofs that must not depend on the subject.
    pub fn of_reference(context: SuiteContext<'a>, rules: &Rules) -> Result<Self> {
        let reference = Compiler::new(context.reference(rules.language)?);
        Ok(Self { sides: Sides::of_reference(reference), executor: Executor::new(context, rules) })
    }

    /// For programs that read files of which no cache key knows.
    pub fn without_cache(&self) -> Self {
        Self { executor: self.executor.without_cache(), sides: self.sides.clone() }
    }

    /// For a fresh look at the subject.
    pub fn without_subjects_cache(&self) -> Self {
        Self { executor: self.executor.without_subjects_cache(), sides: self.sides.clone() }
    }

    /// With the subject at one level only.
    pub fn at(&self, level: &Compiler<'a>) -> Self {
        let sides = Sides { levels: vec![level.clone()], ..self.sides.clone() };
        Self { executor: self.executor, sides }
    }

    fn refreshing(&self, side: Side) -> Self {
        Self { executor: self.executor.refreshing(side), sides: self.sides.clone() }
    }

    fn asked_reference(&self) -> Option<&Compiler<'a>> {
        self.sides.reference.as_ref().filter(|_| self.executor.rules.asks_reference)
    }

    /// For the candidates of a reduction, which often never end.
    pub fn for_candidates(&self) -> Self {
        Self { executor: self.executor.for_candidates(), sides: self.sides.clone() }
    }

    /// The tools and the target, to which the oracle adds what it knows of its corpus.
    pub fn describe(&self) -> Description {
        let mut description = Description::new(Basis::Reference, self.sides.conditions.clone());
        if self.sides.reference.is_none() {
            description.basis = Basis::SelfDifferential;
            description.conditions.retain(|name, _| !name.starts_with("reference"));
        }
        description
    }
}
