//! Writes a cell's reproducer, by running its trials again and recording each file and command.

use diffboard_manifest::{Row, Side};

use crate::lab::Failure;
use crate::oracle::Repro;
use crate::oracles::families::Families;
use crate::oracles::families::build::WorkDir;
use crate::oracles::families::load::Truth;
use crate::oracles::families::plan::{Cell, Test};
use crate::oracles::families::run::{TrialRunner, client};
use crate::oracles::families::step::split_fatal;
use crate::{Error, Result};

impl Families<'_> {
    pub fn reproducer(&self, cell: &Cell) -> Result<Repro> {
        let mut repro = Repro::default();
        if let Test::Client(fixture) = &cell.test {
            let mut work = WorkDir::new(self.context.lab())?;
            split_fatal(client::works(&self.builder, &mut work, fixture))?
                .map_err(cannot_record)?;
            repro = work.recording;
            let test = if fixture.truth == Truth::Compatible { "-eq" } else { "-ne" };
            repro.commands.push(format!("test $status {test} 0"));
            return Ok(repro);
        }
        if cell.test.trials().is_empty() {
            return Err(Error::usage(
                "this cell runs no comparison; `diffboard show` has all that there is to it",
            ));
        }
        let mut as_recorded = Vec::new();
        for (trial, folder) in cell.test.trials().iter().zip(["first", "second"]) {
            let mut runner = TrialRunner::new(self.checker(), &self.builder, trial)?;
            let run = split_fatal(runner.run())?;
            let Repro { files, commands } = runner.work.recording;
            repro
                .files
                .extend(files.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
            repro.commands.push(format!("mkdir -p {folder} && cd {folder} && rm -rf old new old-link new-link cache report.out *.snapshot"));
            repro.commands.extend(commands);
            repro.commands.push(format!(
                "echo \"== {folder}: exit status $status\"; head -n 40 report.out 2> /dev/null; echo; cd .."
            ));
            as_recorded.push(match run {
                Ok(run) if !run.report.word.is_empty() => {
                    let (exit, word) = (run.exit, &run.report.word);
                    let word = shlex::try_quote(word).unwrap_or_default();
                    format!(
                        "grep -qx {exit} {folder}/status && grep -qw {word} {folder}/report.out"
                    )
                }
                Ok(run) => format!("grep -qx {} {folder}/status", run.exit),
                Err(failure) if failure.side == Side::Subject => {
                    format!("! grep -qx 0 {folder}/status")
                }
                Err(failure) => return Err(cannot_record(failure)),
            });
        }
        // A script cannot check the relation, so it checks that the answers are still the same.
        let is_finding = self.judge_cell(cell, None)?.case().state().is_finding();
        let (same, other) = if is_finding { (1, 0) } else { (0, 1) };
        let unchanged = as_recorded.join(" && ");
        repro.commands.push(format!("if {unchanged}; then exit {same}; else exit {other}; fi"));
        let mut seen = std::collections::BTreeSet::new();
        repro.files.retain(|(name, _)| seen.insert(name.clone()));
        Ok(repro)
    }
}

fn cannot_record(failure: Failure) -> Error {
    Error::cannot_judge(failure.side, failure.note)
}
