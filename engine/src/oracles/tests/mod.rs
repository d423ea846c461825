//! The `tests` oracle: a project's own test files, against their expected answers or a reference.

mod commands;
mod compare;
mod corpus;
mod execute;
mod observer;
mod prepared;
mod proofs;
mod reduce;
mod repro;
mod settings;
pub(super) mod shell;
mod starters;
mod test;
mod verdicts;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use diffboard_manifest::{Basis, Bucket, Proof, Side};
pub use starters::is_test_folder;

use crate::differential::{Compiler, Pipeline, Program, Rules, Unanswered};
use crate::directives::WRONG_MESSAGE;
use crate::lab::{Failure, Observation};
use crate::oracle::{
    CaseFiles, Description, Kind, Listed, Options, Oracle, Reduced, Repro, Subject,
};
use crate::toolchain::{Binary, Language};
use crate::{Complaint, Error, ReduceBudget, Result, SuiteContext, Verdict};
use corpus::Corpus;
use execute::Behaviour;
use observer::EachTest;
use prepared::Prepared;
use settings::Keys;
use test::Test;

/// It has no caches: a test can read any file, so no key could cover it.
const RULES: Rules = Rules {
    main_file: "test.c",
    time_limit: Duration::from_secs(20),
    keeps_warnings: true,
    unanswered: Unanswered::SkipIfRefused,
    ..Rules::new("tests", ["tests"; 2])
};

pub const KIND: Kind = Kind {
    checks: "Runs the project's own test files, and checks their output and exit status.",
    buckets: &[WRONG_MESSAGE],
    keys: &["reference", "levels", "count", "files"],
    needs: &[&["files"], &["subject", "command", "case"]],
    subject: Subject::Optional(Some(Language::C.default_reference)),
    options: Options::of::<Keys>(),
    check,
    starters: starters::starters,
    prove: Some(prove),
    case_files: Some(case_files),
    ..Kind::new(RULES.oracle, "the project's own tests, in any language", |context| {
        Ok(Box::new(Tests::open(context)?))
    })
};

#[derive(Clone)]
struct Tests<'a> {
    corpus: Arc<Corpus>,
    pipeline: Pipeline<'a>,
    /// What the subject's programs are, once a failure has called for it.
    target: OnceLock<Binary>,
}

impl<'a> Tests<'a> {
    fn open(context: SuiteContext<'a>) -> Result<Self> {
        let corpus = read_corpus(context)?;
        // A commit may be older than a test that the config names. In `try`, that is a typing slip.
        match corpus.unmatched.first() {
            Some(first) if context.checkout.is_none() => return Err(first.clone().into()),
            Some(first) if corpus.tests.is_empty() => {
                return Err(Error::cannot_judge(Side::Harness, first.message.clone()));
            }
            _ => {}
        }
        let reference = context.suite.keys.reference.as_ref();
        let reference = reference.map(|_| context.reference(corpus.language())).transpose()?;
        Self::new(context, corpus.into(), reference.map(Compiler::new))
    }

    fn new(
        context: SuiteContext<'a>,
        corpus: Arc<Corpus>,
        reference: Option<Compiler<'a>>,
    ) -> Result<Self> {
        let language = corpus.language();
        let subject = match context.suite.keys.subject.is_empty() {
            // Every test has a command then.
            true => context.toolchain(Side::Subject, "/bin/sh", language)?,
            false => context.subject(language)?,
        };
        let asks_reference = reference.is_some();
        let are_built = corpus.tests.iter().all(|test| test.settings.command.is_none());
        let may_be_undefined = asks_reference && are_built;
        let rules = Rules { language, asks_reference, may_be_undefined, ..RULES };
        let pipeline = Pipeline::with(context, &rules, Compiler::new(subject), reference)?;
        Ok(Self { corpus, pipeline, target: OnceLock::new() })
    }

    fn context(&self) -> SuiteContext<'a> {
        self.pipeline.executor.context
    }

    /// The subject's levels, and then the reference.
    fn compilers(&self) -> impl Iterator<Item = &Compiler<'a>> {
        self.pipeline.sides.levels.iter().chain(&self.pipeline.sides.reference)
    }

    fn target(&self) -> Result<Binary> {
        if let Some(known) = self.target.get() {
            return Ok(known.clone());
        }
        let language = self.corpus.language();
        let canary = Program::new(&format!("canary.{}", language.extensions[0]), language.canary);
        let target = self.pipeline.executor.target(&self.pipeline.sides.subject, &canary)?;
        Ok(self.target.get_or_init(|| target).clone())
    }

    /// What one run shows.
    fn answer(&self, test: &Prepared, compiler: &Compiler<'_>) -> Result<Observation<Behaviour>> {
        Ok(self.pipeline.answers(&EachTest, compiler, &[test])?.remove(0))
    }

    fn prepare(&self, index: usize) -> Result<Prepared> {
        Prepared::new(self.context(), &self.corpus.tests[index])
    }

    /// The commit brought the test as it is, so the error is the subject's, and fails the gate.
    fn bad_input(&self, test: &Test, complaint: &Complaint) -> Verdict {
        let file = test.relative(complaint.file.as_deref().unwrap_or(&test.path));
        let line = complaint.line.map(|line| format!(":{line}")).unwrap_or_default();
        let note = format!("{file}{line}: {}", complaint.message);
        let (side, bucket, log) = (Side::Subject, Bucket::BadInput, String::new());
        let verdict = Verdict::error(Failure { side, bucket, note, log });
        self.pipeline.show(verdict, &test.example()).commands(Vec::new())
    }
}

impl Oracle for Tests<'_> {
    fn cases(&self) -> Vec<Listed> {
        self.corpus.tests.iter().map(Test::listed).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        let test = &self.corpus.tests[index];
        if let Some(reason) = &test.settings.skip {
            return Ok(Verdict::skip(reason));
        }
        let prepared = match self.prepare(index) {
            Err(Error::Input(complaint)) => return Ok(self.bad_input(test, &complaint)),
            prepared => prepared?,
        };
        let verdict = self.pipeline.verdict(&EachTest, &prepared)?;
        let commands = if verdict.is_finding() { self.commands(&prepared)? } else { Vec::new() };
        Ok(verdict.commands(commands))
    }

    fn describe(&self) -> Description {
        let mut description = self.pipeline.describe();
        if self.pipeline.sides.reference.is_none() {
            description.basis = Basis::GroundTruth;
        }
        if self.context().suite.keys.subject.is_empty() {
            description.conditions.clear();
        }
        let warnings = self.corpus.unmatched.iter().map(|it| it.message.clone()).collect();
        Description { warnings, ..description }
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        self.proofs()
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        self.script(&self.prepare(index)?)
    }

    fn reduce(&self, index: usize, _signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        self.shrink(self.prepare(index)?, budget)
    }
}

/// The tests, if the config gives a way to run them.
fn read_corpus(context: SuiteContext<'_>) -> Result<Corpus> {
    let (suite, corpus) = (context.suite, Corpus::read(context)?);
    let needs_subject =
        |test: &Test| test.settings.command.as_ref().is_none_or(|it| it.contains("{subject}"));
    let lacks_subject = corpus.tests.iter().find(|test| !needs_subject(test));
    for (key, is_set) in
        [("reference", suite.keys.reference.is_some()), ("levels", !suite.keys.levels.is_empty())]
    {
        if let Some(test) = lacks_subject.filter(|_| is_set) {
            let message = format!(
                "the `command` of `{}` has no {{subject}}, so `{key}` would do nothing; put it in",
                test.name
            );
            return Err(suite.complain(key, message).into());
        }
    }
    let message = if corpus.tests.is_empty() && corpus.unmatched.is_empty() {
        "every file is excluded, or only serves another; check `files` and `exclude`"
    } else if suite.keys.subject.is_empty() && corpus.tests.iter().any(needs_subject) {
        "nothing can run these tests; name the compiler as the `subject`, or set `command`"
    } else {
        return Ok(corpus);
    };
    Err(suite.complain("files", message).into())
}

fn check(context: SuiteContext<'_>) -> Result<Vec<Complaint>> {
    let Corpus { tests, unmatched } = read_corpus(context)?;
    let run = tests.iter().filter(|test| test.settings.skip.is_none());
    Ok(unmatched.into_iter().chain(run.filter_map(Test::problem)).collect())
}

/// Without a suite, the trusted C compiler builds the planted faults.
fn prove(context: SuiteContext<'_>) -> Result<Vec<Proof>> {
    if !context.suite.keys.files.is_empty() {
        return Tests::open(context)?.proofs();
    }
    Tests::new(context, Arc::default(), None)?.proofs()
}

fn case_files(context: SuiteContext<'_>, name: &str) -> Result<Option<CaseFiles>> {
    let test = Corpus::read(context)?.tests.into_iter().find(|test| test.name == name);
    Ok(test.map(|test| test.case_files()))
}
