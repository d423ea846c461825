//! The plain commands that show a case's fault, where its manifest does not say enough to derive them.

use diffboard_manifest::{Case, Suite, digest};

use super::Store;
use crate::Result;

const FOLDER: &str = "commands";

/// Texts to paste into a shell in a built checkout, each after a label that says whose answer it prints.
pub type PlainCommands = Vec<(String, String)>;

/// Names all that the commands of a case depend on. The commit is no part of that.
#[derive(Clone, Debug)]
pub struct CommandsKey(String);

impl CommandsKey {
    pub fn of(suite: &Suite, case: &Case) -> Self {
        let tools = suite.conditions.iter().filter(|(name, _)| *name != "corpus");
        let own = [&case.id, &case.input].into_iter().chain(&case.signature);
        Self(digest::short(own.chain(tools.map(|(_, value)| value))))
    }
}

impl Store {
    pub fn commands(&self, key: &CommandsKey) -> Option<PlainCommands> {
        self.read_json(FOLDER, &key.0)
    }

    pub(crate) fn put_commands(&self, all: &[(CommandsKey, PlainCommands)]) -> Result<()> {
        let _lock = self.lock()?;
        all.iter().try_for_each(|(key, commands)| self.write_json(FOLDER, &key.0, commands))
    }
}
