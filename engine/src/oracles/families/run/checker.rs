//! Turns an adapter's command into a process of the checker under test.

use std::path::{Path, PathBuf};
use std::time::Duration;

use diffboard_manifest::{Bucket, Side};

use crate::lab::{End, Failure, Observed, Ran};
use crate::oracles::families::build::WorkDir;
use crate::oracles::families::load::{Adapter, Switch, Words, fill};
use crate::oracles::families::step::StepResult;
use crate::programs;
use crate::toolchain::Tool;
use crate::{Result, SuiteContext};

/// A real library takes some checkers tens of seconds.
const TIMEOUT: Duration = Duration::from_secs(120);
/// The checker's own cache, inside the trial's folder.
pub const CACHE_FOLDER: &str = "cache";

#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub context: SuiteContext<'a>,
    pub adapter: &'a Adapter,
    pub tool: &'a Tool,
    /// A mutant script, which is run with each command as its arguments.
    pub wrapper: Option<&'a Path>,
    /// A mutant's copy of the checkout, for `{checkout}`.
    pub checkout: Option<&'a Path>,
}

/// A command, ready to run or to be written into a repro.
pub struct Call {
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
}

impl<'a> Checker<'a> {
    pub fn new(context: SuiteContext<'a>, adapter: &'a Adapter, tool: &'a Tool) -> Self {
        Self { context, adapter, tool, wrapper: None, checkout: None }
    }

    /// Replaces `{checkout}` and `{bin}` in a word.
    pub fn expand(&self, word: &str) -> String {
        let checkout = self.checkout.map_or_else(|| self.context.checkout_folder(), Path::to_owned);
        let word = fill(word, &[("{checkout}", &checkout.to_string_lossy())]);
        if word.contains("{bin}") {
            fill(&word, &[("{bin}", &self.bin().to_string_lossy())])
        } else {
            word
        }
    }

    fn argv(&self, words: &[String]) -> Result<Vec<String>, Failure> {
        let mut argv = self.program(&words[0])?;
        argv.extend(words[1..].iter().map(|word| self.expand(word)));
        Ok(argv)
    }

    /// The real folder of the checker's program, where its other programs are looked for first.
    fn bin(&self) -> PathBuf {
        let real = self.tool.program().and_then(|program| program.canonicalize().ok());
        real.and_then(|program| Some(program.parent()?.to_owned())).unwrap_or_default()
    }

    /// A word of a call as a reader would type it. If `PATH` finds the checker, it finds its other
    /// programs too.
    pub fn as_typed<'w>(&self, word: &'w str) -> &'w str {
        let is_on_path = self.tool.typed().split(' ').next().is_some_and(|it| !it.contains('/'));
        let name = word.strip_prefix(&format!("{}/", self.bin().display()));
        name.filter(|name| is_on_path && !name.contains('/')).unwrap_or(word)
    }

    /// Resolves a command's first word to the subject's command or to a program's path.
    pub fn program(&self, first: &str) -> Result<Vec<String>, Failure> {
        if let Some(missing) = self.tool.missing() {
            return Err(missing);
        }
        if first == self.adapter.program {
            return Ok(self.tool.words().to_vec());
        }
        let name = self.expand(first);
        let nearby =
            if name.contains('/') { self.context.path(&name) } else { self.bin().join(&name) };
        let found = programs::find(&nearby.to_string_lossy()).or_else(|| programs::find(&name));
        let missing = || {
            let what = format!("is missing a part: {}", programs::not_found(first));
            Failure::new(Side::Subject, Bucket::ToolMissing, what)
        };
        found.map(|path| vec![path.to_string_lossy().into_owned()]).ok_or_else(missing)
    }

    /// Adds the wrapper, the switch and the trial's own cache folder to a filled command.
    pub fn call(
        &self,
        work: &WorkDir,
        words: Vec<String>,
        switch: &Switch,
    ) -> Result<Call, Failure> {
        let folder = work.absolute(CACHE_FOLDER);
        let cache = self.adapter.switches.cache.as_ref();
        let cache = cache.map(|cache| cache.filled(&[("{cache}", &folder)]));
        let mut argv = self.argv(&words)?;
        if let Some(script) = self.wrapper {
            argv.splice(0..0, ["sh".to_owned(), script.to_string_lossy().into_owned()]);
        }
        let mut env = self.adapter.env.clone();
        for switch in cache.iter().chain([switch]) {
            argv.extend_from_slice(&switch.args.0);
            env.extend(switch.env.clone());
        }
        Ok(Call { argv, env: env.into_iter().collect() })
    }

    pub fn run(&self, work: &WorkDir, call: &Call) -> Result<Ran> {
        let mut job = self.tool.job_of(&call.argv);
        for (name, value) in &call.env {
            job = job.env(name, value);
        }
        work.run(&job.timeout(self.context.lab().timeout_or(TIMEOUT)).alias(&self.bin(), "{bin}"))
    }

    /// What a command such as the help prints, whatever its exit status: abidiff's help exits 3.
    pub fn output_of(&self, command: &Words) -> StepResult<Observed<String>> {
        let work = WorkDir::new(self.context.lab())?;
        let env = self.adapter.env.clone().into_iter().collect();
        let call = Call { argv: self.argv(&command.0)?, env };
        Ok(self.run(&work, &call)?.observe(|output| {
            exit_status(&output.end)?;
            Ok(String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned())
        })?)
    }
}

pub fn exit_status(end: &End) -> Result<i32, String> {
    match end {
        End::Exited(status) => Ok(*status),
        other => Err(other.to_string()),
    }
}
