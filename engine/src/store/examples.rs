//! The reduced programs of each cause, which its write-up shows in place of a recorded case.

use std::collections::BTreeSet;

use diffboard_manifest::{Case, Commit, Suite, digest};
use serde::{Deserialize, Serialize};

use super::{CommandsKey, PlainCommands, Store};
use crate::{Result, scrub};

/// It has a folder for each signature. The first release had one file for each.
const FOLDER: &str = "examples";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Example {
    /// With its evidence. The signature says which cause it shows.
    pub case: Case,
    #[serde(default)]
    pub commands: PlainCommands,
    /// Where it was seen to fail.
    pub commit: Commit,
    /// How far it was reduced, such as "7 members to 3".
    pub reduced: Option<String>,
    /// The shas at which it was seen to pass, though its case failed with the same signature.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub passes_at: BTreeSet<String>,
}

impl Example {
    pub fn new(case: Case, commit: &Commit) -> Self {
        let (commands, reduced, passes_at) = Default::default();
        Self { case, commands, commit: commit.clone(), reduced, passes_at }
    }
}

/// An example holds for as long as the case that it was made from fails in the same way.
#[derive(Clone, Debug)]
pub struct ExampleKey {
    signature: String,
    digest: String,
}

impl ExampleKey {
    /// A case without a signature shows no cause.
    pub fn of(suite: &Suite, case: &Case) -> Option<Self> {
        let answer = scrub::text(case.answer.as_deref().unwrap_or_default());
        let digest = digest::short([&CommandsKey::of(suite, case).0, &*answer]);
        Some(Self { signature: case.signature.clone()?, digest })
    }
}

impl Store {
    /// It replaces no earlier reduction, which may have got further, or be shown in a ticket.
    pub fn put_example(&self, key: &ExampleKey, example: &Example) -> Result<()> {
        let Commit { sha, dirty, .. } = &example.commit;
        let own = digest::short([format!("{sha} {dirty} {:?}", example.case.size)]);
        let (_lock, folder) = (self.lock()?, format!("{FOLDER}/{}", key.signature));
        self.write_json(&folder, &format!("{}-{own}", key.digest), example)
    }

    /// Records that the example with this name among those of its cause passes at `sha`.
    pub(crate) fn put_pass(&self, name: &str, example: &Example, sha: &str) -> Result<()> {
        let signature = example.case.signature.as_deref().unwrap_or_default();
        let (_lock, folder) = (self.lock()?, format!("{FOLDER}/{signature}"));
        let mut example = self.read_json(&folder, name).unwrap_or_else(|| example.clone());
        example.passes_at.insert(sha.into());
        self.write_json(&folder, name, &example)
    }

    /// Those that were made from these cases of a cause, as they fail at `commit`.
    pub fn examples_at(&self, suite: &Suite, commit: &Commit, cases: &[&Case]) -> Vec<Example> {
        let holds = |(name, example): &(Option<String>, Example)| {
            let case = cases.iter().find(|case| case.id == example.case.id);
            let key = case.and_then(|case| ExampleKey::of(suite, case));
            key.is_some_and(|key| name.as_ref().is_none_or(|name| name.starts_with(&key.digest)))
                && !example.passes_at.contains(&commit.sha)
                && (commit.dirty || !example.commit.dirty)
        };
        let signature = cases.first().and_then(|case| case.signature.as_ref());
        let all = signature.into_iter().flat_map(|signature| self.examples(signature));
        all.filter(holds).map(|(_, example)| example).collect()
    }

    /// Every example that a cause has ever had, each with its name if it has one. A name starts
    /// with its key's digest.
    pub fn examples(&self, signature: &str) -> Vec<(Option<String>, Example)> {
        let folder = format!("{FOLDER}/{signature}");
        let files = std::fs::read_dir(self.folder().join(&folder)).into_iter().flatten().flatten();
        let stems = files.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_owned()));
        let read = |stem: String| self.read_json(&folder, &stem).map(|it| (Some(stem), it));
        let mut all = Vec::from_iter(stems.filter_map(read));
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.extend(self.read_json(FOLDER, signature).map(|example| (None, example)));
        all
    }
}
