//! A script for each trial of a cell, for the page of a cause. It holds its own sources.

use crate::lab::quote;
use crate::oracle::Repro;
use crate::store::PlainCommands;

/// A longer script, such as one with a large snapshot, is left to `diffboard repro`.
const MAX_SCRIPT_BYTES: usize = 32 << 10;
const END_OF_FILE: &str = "EOF";

/// The label and the recording of each trial that a reader is to be shown.
#[derive(Default)]
pub struct Recordings(Vec<(String, Repro)>);

impl Recordings {
    /// Keeps a trial's recording, and returns its result.
    pub fn keep<T>(&mut self, label: &str, (result, recording): (T, Repro)) -> T {
        self.0.push((label.into(), recording));
        result
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn scripts(self) -> PlainCommands {
        let numbered = self.0.into_iter().zip(1..);
        let scripts = PlainCommands::from_iter(numbered.map(|((label, recording), number)| {
            (label, script(&format!("trial-{number}"), &recording))
        }));
        let are_short = scripts.iter().all(|(_, script)| script.len() <= MAX_SCRIPT_BYTES);
        if are_short { scripts } else { PlainCommands::new() }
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
