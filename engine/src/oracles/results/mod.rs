//! The `results` oracle: what another test runner reported, as TAP, JUnit XML, a DejaGnu summary or
//! lit's console output.

mod automake;
mod dejagnu;
mod junit;
mod lit;
mod names;
mod prove;
mod report;
mod repro;
mod rerun;
mod runner;
mod tap;
mod verdicts;

use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use diffboard_manifest::{Basis, Proof};
use schemars::JsonSchema;
use serde::Deserialize;

pub use report::Format;

use crate::oracle::{Description, Kind, Listed, Options, Oracle, Repro, Subject};
use crate::{Result, SuiteContext, Verdict, input, suggest};
use report::TestResult;
use runner::Runner;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(12 * 3600);
/// Judging a result is so quick that threads are only worth it for many at a time.
const BATCH_SIZE: usize = 4096;

pub const KIND: Kind = Kind {
    subject: Subject::Optional(None),
    checks: "Shows the results that another test runner reported.",
    keys: &["files"],
    options: Options::of::<Keys>(),
    check: |context| runner(context, &context.options()?).map(|_| Vec::new()),
    prove: Some(|_| Ok(Format::ALL.into_iter().flat_map(verdicts::proofs).collect())),
    ..Kind::new(
        "results",
        "what another test runner reported: TAP, JUnit XML, DejaGnu or lit",
        |context| Ok(Box::new(Results::open(context)?)),
    )
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Keys {
    /// `tap`, `junit`, `dejagnu` or `lit`. The default goes by the extension in `files`.
    format: Option<String>,
    /// Run by sh in the built checkout. Without `files`, what it prints is the report.
    command: Option<String>,
    /// How often the command is run again while a test fails, to find flaky ones. The default is 1.
    reruns: Option<u32>,
    /// The command's time limit, in seconds.
    timeout: Option<NonZeroU32>,
}

struct Results<'a> {
    runner: Runner<'a>,
    /// Sorted by name.
    results: Vec<TestResult>,
}

impl<'a> Results<'a> {
    fn open(context: SuiteContext<'a>) -> Result<Self> {
        let keys: Keys = context.options()?;
        let runner = runner(context, &keys)?;
        let reruns = if keys.command.is_some() { keys.reruns.unwrap_or(1) } else { 0 };
        Ok(Self { results: rerun::confirmed_results(&runner, reruns)?, runner })
    }
}

fn runner<'a>(context: SuiteContext<'a>, keys: &Keys) -> Result<Runner<'a>> {
    if keys.command.is_none() && context.suite.keys.files.is_empty() {
        let message = "there is nothing to read; name the reports in `files`, or set `command`";
        return Err(context.suite.complain("files", message).into());
    }
    let timeout = keys.timeout.map(|seconds| Duration::from_secs(seconds.get().into()));
    Ok(Runner {
        context,
        format: format(context, keys)?,
        command: keys.command.clone(),
        timeout: timeout.unwrap_or(context.lab().timeout_or(DEFAULT_TIMEOUT)),
        scrubber: crate::scrub::Output::new(&[&context.checkout_folder(), &context.config.base]),
    })
}

fn format(context: SuiteContext<'_>, keys: &Keys) -> Result<Format> {
    let files = &context.suite.keys.files;
    let is_meant = |format: &Format| match &keys.format {
        Some(typed) => typed.trim().eq_ignore_ascii_case(format.word()),
        None => {
            let has_it = |file| input::has_extension(Path::new(file), &[format.extension()]);
            !files.is_empty() && files.iter().all(has_it)
        }
    };
    Format::ALL.into_iter().find(is_meant).ok_or_else(|| {
        let message = match &keys.format {
            Some(typed) => {
                format!(
                    "unknown format `{typed}`; {}",
                    suggest(typed, Format::ALL.map(Format::word))
                )
            }
            None => {
                "the format is not known; set `format` to `tap`, `junit`, `dejagnu` or `lit`".into()
            }
        };
        context.suite.complain("format", message).into()
    })
}

impl Oracle for Results<'_> {
    /// A report does not say what a test's input was, so an edited test is still the same case.
    fn cases(&self) -> Vec<Listed> {
        let listed =
            |result: &TestResult| Listed { name: result.name.to_string(), ..Listed::default() };
        self.results.iter().map(listed).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        let verdict = verdicts::verdict(self.runner.format, &self.results[index]);
        let command = self.runner.command.iter().filter(|_| verdict.is_finding());
        let commands = command.map(|it| ("the test runner".into(), it.replace("{checkout}", ".")));
        let commands = Vec::from_iter(commands);
        Ok(verdict.commands(commands))
    }

    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        wanted.chunks(BATCH_SIZE).map(Vec::from).collect()
    }

    fn describe(&self) -> Description {
        let format = ("format".into(), self.runner.format.word().into());
        let command = self.runner.command.clone().map(|command| ("command".into(), command));
        Description::new(Basis::GroundTruth, [format].into_iter().chain(command))
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        Ok(verdicts::proofs(self.runner.format))
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        repro::repro(&self.runner, &self.results[index])
    }
}
