//! A script for each trial of a cell, for the page of a cause. It holds its own sources.

use diffboard_manifest::wording;

use crate::Result;
use crate::lab::quote;
use crate::oracle::Repro;
use crate::oracles::families::Families;
use crate::oracles::families::build::WorkDir;
use crate::oracles::families::judge::trial_labels;
use crate::oracles::families::plan::{Cell, Test};
use crate::oracles::families::run::{TrialRunner, client};
use crate::oracles::families::step::split_fatal;
use crate::store::PlainCommands;

/// A longer script, such as one with a large snapshot, is left to `diffboard repro`.
const MAX_SCRIPT_BYTES: usize = 32 << 10;
const END_OF_FILE: &str = "EOF";

impl Families<'_> {
    /// Runs the cell's trials again to record them. A cell that runs no comparison has no script.
    pub fn scripts(&self, cell: &Cell) -> Result<PlainCommands> {
        if let Test::Client(fixture) = &cell.test {
            let mut work = WorkDir::new(self.context.lab())?;
            work.start_recording();
            drop(split_fatal(client::works(&self.builder, &mut work, fixture))?);
            let recording = work.recording.unwrap_or_default();
            return Ok(vec![("a client".into(), script("trial", &recording))]);
        }
        let labels = match &cell.test {
            Test::Pair(_, rule) => <[&str; 2]>::from(trial_labels(rule)).map(String::from).into(),
            _ => vec![wording::tool(self.tool.typed())],
        };
        let mut scripts = PlainCommands::new();
        for ((trial, label), number) in cell.test.trials().iter().zip(labels).zip(1..) {
            let folder = format!("trial-{number}");
            let mut runner = TrialRunner::new(self.checker(), &self.builder, trial)?;
            runner.record_for_pasting(self.context.checkout_folder().join(&folder));
            // The checker's failure may be the very finding.
            drop(split_fatal(runner.run())?);
            scripts.push((label, script(&folder, &runner.work.recording.unwrap_or_default())));
        }
        let are_short = scripts.iter().all(|(_, script)| script.len() <= MAX_SCRIPT_BYTES);
        Ok(if are_short { scripts } else { PlainCommands::new() })
    }
}

/// It runs in a shell of its own and a new folder, so it can be pasted twice and overwrites nothing.
fn script(folder: &str, Repro { files, commands }: &Repro) -> String {
    let mut folders = Vec::from_iter(files.iter().filter_map(|(name, _)| name.rsplit_once('/')));
    folders.dedup_by_key(|(folder, _)| *folder);
    let folders = Vec::from_iter(folders.iter().map(|(folder, _)| quote(folder)));
    let mut lines = vec![format!("(cd \"$(mktemp -d {folder}.XXXX)\" || exit")];
    lines.extend((!folders.is_empty()).then(|| format!("mkdir -p {}", folders.join(" "))));
    lines.extend(files.iter().map(|(name, bytes)| write(name, &String::from_utf8_lossy(bytes))));
    lines.extend(commands.iter().cloned());
    lines.join("\n") + "\n)"
}

fn write(name: &str, text: &str) -> String {
    if text.ends_with('\n') && text.lines().all(|line| line != END_OF_FILE) {
        format!("cat > {} <<'{END_OF_FILE}'\n{text}{END_OF_FILE}", quote(name))
    } else {
        format!("printf %s {} > {}", quote(text), quote(name))
    }
}
