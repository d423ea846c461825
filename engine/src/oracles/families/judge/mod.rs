//! Judges a cell: runs its trials, and turns their results or their failure into a verdict.

mod evidence;
mod mutants;
mod rules;
mod scripts;

use diffboard_manifest::{Basis, Bucket, Exhibit, Side, wording};

pub use self::mutants::Replay;
use self::scripts::Recordings;
use super::Families;
use super::build::{Target, WorkDir};
use super::harness::relation::{Relation, first_few};
use super::plan::{Cell, Expected, Release, Test, Trial};
use super::run::{Checker, Run, TrialRunner, client};
use super::step::{StepResult, harness_fault, split_fatal};
use crate::lab::{Failure, Observation};
use crate::oracle::Repro;
use crate::{Result, Verdict};

/// A trial's result, and what a reader would type to get it.
pub type Recorded = (Observation<Run>, Repro);

impl Families<'_> {
    /// Judges a cell on the subject, or on a mutant of it.
    pub fn judge_cell(&self, cell: &Cell, mutant: Option<Checker>) -> Result<Verdict> {
        let mut recordings = Recordings::default();
        let judged = split_fatal(self.run_test(cell, mutant, &mut recordings))?;
        let verdict = judged.unwrap_or_else(|failure| verdict_of_failure(cell, failure));
        Ok(match verdict.outcome().is_failure() {
            true => verdict.commands(recordings.scripts()),
            false => verdict,
        })
    }

    fn record(&self, mutant: Option<Checker>, trial: &Trial) -> Result<Recorded> {
        let checker = mutant.unwrap_or(self.checker());
        let mut runner = TrialRunner::new(checker, &self.builder, trial)?;
        runner.record_for_pasting(self.context.checkout_folder().join("trial"));
        Ok((split_fatal(runner.run())?, runner.work.recording))
    }

    /// For a trial that many cells have in common.
    fn record_once(&self, mutant: Option<Checker>, trial: &Trial) -> Result<Recorded> {
        if mutant.is_some() {
            return self.record(mutant, trial);
        }
        let key = serde_json::json!(trial).to_string();
        Ok(self.runs.get_or(&key, || self.record(None, trial))?.as_ref().clone())
    }

    fn run_test(
        &self,
        cell: &Cell,
        mutant: Option<Checker>,
        recordings: &mut Recordings,
    ) -> StepResult<Verdict> {
        if let Some(missing) = self.tool.missing() {
            return Err(missing.into());
        }
        let tool = wording::tool(self.tool.typed());
        match &cell.test {
            Test::Skip(reason) => Ok(Verdict::skip(reason)),
            Test::Unlisted(failure) | Test::Inventory(Err(failure)) => Err(failure.clone().into()),
            Test::Pair(trials, rule) => {
                let program = &self.adapter.routes[&trials[1].route].command.0[0];
                if program.starts_with("{bin}") && self.checker().program(program).is_err() {
                    return Ok(Verdict::skip(format!("this installation has no {program}")));
                }
                // A refusal of damaged input only counts if the route accepts the intact input.
                let controls =
                    if trials[0].ablations.is_empty() { &trials[..1] } else { &trials[..] };
                for control in controls.iter().filter(|_| rule.allows_refusal()) {
                    let intact = Trial { ablations: Vec::new(), ..control.clone() };
                    recordings
                        .keep(&tool, self.record_once(mutant, &intact)?)?
                        .require_verdict()?;
                    recordings.clear();
                }
                let labels = evidence::trial_labels(rule);
                let base = recordings.keep(labels.0, self.record_once(mutant, &trials[0])?)?;
                let other = recordings.keep(labels.1, self.record(mutant, &trials[1])?)?;
                rules::pair(cell, rule, &base.as_ref().zip(other.as_ref()))
            }
            Test::Single(trial, expected) => {
                self.require_symbol(trial, expected)?;
                let run = recordings.keep(&tool, self.record_once(mutant, trial)?)?;
                rules::single(cell, expected, &run)
            }
            Test::Client(fixture) => {
                let mut work = WorkDir::new(self.context.lab())?;
                let works = client::works(&self.builder, &mut work, fixture);
                let works = recordings.keep("a client", (works, work.recording))?;
                let held = client::confirms(fixture.truth, *works);
                Ok(rules::verdict(cell, &works, held, Vec::new).basis(Basis::GroundTruth))
            }
            Test::Inventory(Ok(audit)) => {
                let problems = audit.problems();
                let held =
                    Relation::Accounted.require(problems.is_empty(), || first_few(&problems));
                let all = Exhibit::log("every entry that is unaccounted for", problems.join("\n"));
                Ok(rules::verdict(cell, audit, held, || vec![all]))
            }
            Test::Mutant(index) => self.judge_mutant(cell, *index),
        }
    }

    /// Fails unless the built library exports the decorated symbol that the cell is about.
    fn require_symbol(&self, trial: &Trial, expected: &Expected) -> StepResult<()> {
        let (Expected::Loses { symbol, .. }, Release::Built(recipe)) =
            (expected, &trial.releases[0])
        else {
            return Ok(());
        };
        let library = String::from_utf8_lossy(&self.builder.built(recipe)?[0].1).into_owned();
        // ELF keeps a symbol's version apart from its name.
        let stored = match recipe.version {
            Some(_) => symbol.replace("@@", "\0 "),
            None => format!("\0{symbol}"),
        };
        if (stored + "\0").split(' ').all(|part| library.contains(part)) {
            return Ok(());
        }
        Err(harness_fault(format!("built a library that does not export `{symbol}`")).into())
    }
}

/// A cell without an answer is an error, or a skip where there was nothing to test.
fn verdict_of_failure(cell: &Cell, failure: Failure) -> Verdict {
    let needs_cross_tools = cell.test.trials().iter().any(|trial| match &trial.releases[0] {
        Release::Built(recipe) => recipe.target != Target::Elf,
        Release::Fetched { .. } => false,
    });
    match (failure.side, failure.bucket) {
        (Side::Harness, Bucket::ToolMissing) if needs_cross_tools => Verdict::skip_for(failure),
        (_, Bucket::NothingToAblate) => Verdict::skip_for(failure),
        (Side::Subject, bucket) if bucket != Bucket::ToolMissing => {
            let violation = bucket.word().to_lowercase().replace("run_", "").replace('_', "-");
            Verdict::error(failure)
                .bucket(cell.family.bucket())
                .signature(evidence::signature(cell, &violation))
                .evidence(evidence::sources(cell))
        }
        _ => Verdict::error(failure),
    }
}
