//! Builds each release of a library once, and installs it in a trial's folder.

mod fetch;
mod recipe;
mod work_dir;

pub use self::recipe::{Language, Recipe, Target, Unit};
pub use self::work_dir::WorkDir;
use super::load::builtin_text;
use super::plan::Release;
use super::step::{StepResult, harness_fault, split_fatal};
use crate::SuiteContext;
use crate::cache::Memo;
use crate::lab::{Lab, Observation, Observed};

pub const BUILDS: &str = "families-builds";
const THREAD_COUNTER: &str = "thread-counter.so";

/// Each file of a release: its path and its content.
type Files = Vec<(String, Vec<u8>)>;

pub struct Builder<'a> {
    lab: &'a Lab,
    built: Memo<'a, Observation<Files>>,
    thread_counter: String,
}

impl<'a> Builder<'a> {
    pub fn new(context: SuiteContext<'a>) -> Self {
        let thread_counter = builtin_text(context, "thread-counter.c").unwrap_or_default();
        Self { lab: context.lab(), built: context.cache(BUILDS).memo(), thread_counter }
    }

    /// Puts the library under `dir/lib`, and its headers under `dir/include`.
    pub fn install(&self, work: &mut WorkDir, release: &Release, dir: &str) -> StepResult<()> {
        work.record("mkdir -p {}", &[&format!("{dir}/lib")]);
        match release {
            Release::Built(recipe) => self.install_built(work, recipe, dir),
            Release::Fetched { package, library } => {
                fetch::install(self.lab, work, package, library, dir)
            }
        }
    }

    fn install_built(&self, work: &mut WorkDir, recipe: &Recipe, dir: &str) -> StepResult<()> {
        for (name, bytes) in self.built(recipe)?.iter() {
            work.place(&format!("{dir}/{name}"), bytes)?;
        }
        let sources = format!("{dir}-{}", recipe.stem);
        for (name, text) in recipe.sources() {
            work.recording.files.push((format!("{sources}/{name}"), text.into()));
        }
        work.record("cd {}", &[&sources]);
        for command in recipe.commands(&work.absolute("")) {
            work.record_command("{}", &[], &command);
        }
        work.record("cd - > /dev/null", &[]);
        for (made, installed) in recipe.products() {
            let (from, to) = (format!("{sources}/{made}"), format!("{dir}/{installed}"));
            work.record("install -D -m 644 {} {}", &[&from, &to]);
        }
        Ok(())
    }

    /// The installed files of a recipe, the library first.
    pub fn built(&self, recipe: &Recipe) -> StepResult<Observed<Files>> {
        let built =
            self.built.get_or(&format!("{recipe:?}"), || split_fatal(self.build(recipe)))?;
        Ok(built.as_ref().clone()?)
    }

    fn build(&self, recipe: &Recipe) -> StepResult<Observed<Files>> {
        let mut work = WorkDir::new(self.lab)?;
        for (name, text) in recipe.sources() {
            work.write(&name, &text)?;
        }
        let mut done = Err(harness_fault("has no command to build with"));
        for command in recipe.commands(&work.absolute("")) {
            done = Ok(work.run_tool(&command)?);
        }
        let mut files = Files::new();
        for (made, installed) in recipe.products() {
            files.push((installed, work.read(&made)?));
        }
        Ok(done?.map(|()| files))
    }

    /// Installs the library that logs each thread that starts, and gives its path.
    pub fn install_thread_counter(&self, work: &mut WorkDir) -> StepResult<String> {
        const COMMAND: [&str; 7] =
            ["gcc", "-shared", "-fPIC", "thread-counter.c", "-o", THREAD_COUNTER, "-ldl"];
        let build = || -> StepResult<Observed<Files>> {
            let mut work = WorkDir::new(self.lab)?;
            work.write(COMMAND[3], &self.thread_counter)?;
            let (done, bytes) = (work.run_tool(&COMMAND)?, work.read(THREAD_COUNTER)?);
            Ok(done.map(|()| vec![(THREAD_COUNTER.to_owned(), bytes)]))
        };
        let built = self.built.get_or(THREAD_COUNTER, || split_fatal(build()))?;
        for (name, bytes) in built.as_ref().clone()?.iter() {
            work.place(name, bytes)?;
        }
        Ok(work.absolute(THREAD_COUNTER))
    }
}
