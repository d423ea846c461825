//! The `tests` oracle: a project's own test files, against their expected output or exit status.

mod commands;
mod compare;
mod corpus;
mod execute;
mod proofs;
mod repro;
mod settings;
pub(super) mod shell;
mod starters;
mod test;
mod verdicts;

use diffboard_manifest::{Basis, Bucket, Exhibit, Proof, Row, Side};

use crate::differential::{Compiler, Varying, confirm};
use crate::lab::Failure;
use crate::oracle::{CaseFiles, Description, Kind, Listed, Options, Oracle, Repro, Subject};
use crate::store::PlainCommands;
use crate::toolchain::Language;
use crate::{Complaint, Error, Result, SuiteContext, Verdict, input};
use corpus::Corpus;
use execute::TestRunner;
use settings::Keys;
use test::{Test, file_name};
use verdicts::ORACLE;

pub static KIND: Kind = Kind {
    subject: Subject::Optional(Some(Language::C.default_reference)),
    options: Options::of::<Keys>(),
    check,
    starters: starters::starters,
    prove: Some(prove),
    case_files: Some(case_files),
    ..Kind::new(ORACLE, "the project's own tests, against their expected output", |context| {
        Ok(Box::new(Tests::open(context)?))
    })
};

struct Tests<'a> {
    corpus: Corpus,
    runner: TestRunner<'a>,
    conditions: Vec<(String, String)>,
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
        let language = corpus.language();
        let has_subject = !context.suite.keys.subject.is_empty();
        let subject = has_subject.then(|| context.subject(language)).transpose()?;
        let conditions =
            subject.as_ref().map(|it| it.conditions()).transpose()?.unwrap_or_default();
        let runner = TestRunner { context, language, subject: subject.map(Compiler::new) };
        Ok(Self { corpus, runner, conditions })
    }

    fn judge_test(&self, test: &Test) -> Result<Verdict> {
        if let Some(reason) = &test.settings.skip {
            return Ok(Verdict::skip(reason));
        }
        let prepared = match self.runner.prepare(test) {
            Err(Error::Input(complaint)) => return Ok(bad_input(test, &complaint)),
            prepared => prepared?,
        };
        let first = self.runner.run(&prepared)?;
        let varying = Varying {
            oracle: ORACLE,
            place: &test.name,
            bucket: Bucket::OutputDiff,
            expected: "a pass".into(),
        };
        confirm(prepared.verdict(&first), varying, |round| {
            let runs = self.runner.rerun(&prepared, &first, round)?;
            Ok(runs.iter().map(|run| prepared.verdict(run)).collect())
        })
    }
}

/// The commit brought the test as it is, so the error is the subject's, and fails the gate.
fn bad_input(test: &Test, complaint: &Complaint) -> Verdict {
    let file = test.relative(complaint.file.as_deref().unwrap_or(&test.path));
    let line = complaint.line.map(|line| format!(":{line}")).unwrap_or_default();
    let note = format!("{file}{line}: {}", complaint.message);
    Verdict::error(Failure {
        side: Side::Subject,
        bucket: Bucket::BadInput,
        note,
        log: String::new(),
    })
}

impl Oracle for Tests<'_> {
    fn cases(&self) -> Vec<Listed> {
        self.corpus.tests.iter().map(Test::listed).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        let test = &self.corpus.tests[index];
        let verdict = self.judge_test(test)?;
        if !verdict.case().state().is_finding() {
            return Ok(verdict);
        }
        let text = input::read_text(&test.path).unwrap_or_default();
        Ok(verdict
            .size(text.lines().count())
            .evidence([Exhibit::source(file_name(&test.path), text)]))
    }

    fn describe(&self) -> Description {
        let warnings = self.corpus.unmatched.iter().map(|it| it.message.clone()).collect();
        Description { warnings, ..Description::new(Basis::GroundTruth, self.conditions.clone()) }
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        self.proofs()
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        repro::repro(&self.runner, &self.runner.prepare(&self.corpus.tests[index])?)
    }

    /// They are written afresh, since the test may have moved.
    fn plain_commands(
        &self,
        name: &str,
        _: Option<&PlainCommands>,
    ) -> Result<Option<PlainCommands>> {
        let test = self.corpus.tests.iter().find(|test| test.name == name);
        // A test that cannot be prepared is an error that says why, and has nothing to run.
        let prepared = test.and_then(|test| self.runner.prepare(test).ok());
        prepared.map(|prepared| commands::plain(&self.runner, &prepared)).transpose()
    }
}

/// The tests, if the config gives a way to run them.
fn read_corpus(context: SuiteContext<'_>) -> Result<Corpus> {
    let (suite, corpus) = (context.suite, Corpus::read(context)?);
    let needs_subject =
        |test: &Test| test.settings.command.as_ref().is_none_or(|it| it.contains("{subject}"));
    let message = if suite.keys.files.is_empty() {
        "there are no tests; name their folder, or a pattern such as `tests/*.c`, in `files`"
    } else if corpus.tests.is_empty() && corpus.unmatched.is_empty() {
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
    let language = &Language::C;
    let subject = Some(Compiler::new(context.subject(language)?));
    let runner = TestRunner { context, language, subject };
    Tests { corpus: Corpus::default(), runner, conditions: Vec::new() }.proofs()
}

fn case_files(context: SuiteContext<'_>, name: &str) -> Result<Option<CaseFiles>> {
    let test = Corpus::read(context)?.tests.into_iter().find(|test| test.name == name);
    Ok(test.map(|test| CaseFiles { input: test.listed().input, paths: test.own_files() }))
}
