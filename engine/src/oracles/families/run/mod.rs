//! Runs one trial: installs both releases, damages them if the trial says so, runs the checker and
//! reads its report.

mod activity;
mod checker;
pub mod client;
mod result;

use std::path::{Path, PathBuf};

use diffboard_manifest::{Bucket, Side};

use self::activity::Activity;
pub use self::checker::Checker;
use self::checker::{Call, exit_status};
pub use self::result::Run;
use self::result::last_line;
use super::ablate::{self, Ablation, Snapshot};
use super::build::{Builder, WorkDir};
use super::harness::document;
use super::load::{Age, Operands, Route, Switch, Words};
use super::parse::Output;
use super::plan::{Input, Trial, Varied};
use super::step::{StepResult, harness_fault};
use crate::Result;
use crate::lab::{Failure, Observed, Ran};

const REPORT_FILE: &str = "report.out";

pub struct TrialRunner<'a> {
    checker: Checker<'a>,
    builder: &'a Builder<'a>,
    trial: &'a Trial,
    pub work: WorkDir<'a>,
    /// The folder in which a reader will paste the recorded commands, if they are for that.
    pasted_in: Option<PathBuf>,
}

impl<'a> TrialRunner<'a> {
    pub fn new(checker: Checker<'a>, builder: &'a Builder<'a>, trial: &'a Trial) -> Result<Self> {
        let work = WorkDir::new(checker.context.lab())?;
        Ok(Self { checker, builder, trial, work, pasted_in: None })
    }

    /// Records commands that print the checker's answer, for a reader who runs them in `folder`.
    pub fn record_for_pasting(&mut self, folder: PathBuf) {
        self.pasted_in = Some(folder);
    }

    /// Records a call of the checker, at the `{}` of the line for a reproducer or for a reader.
    fn record_call(&mut self, call: &Call, in_reproducer: &str, when_pasted: &str) {
        let Some(folder) = &self.pasted_in else {
            return self.work.record_command(in_reproducer, &call.env, &call.argv);
        };
        let (scratch, context) = (self.work.absolute(""), self.checker.context);
        // The recording has its own way to name the scratch folder, which may lie in the checkout.
        let shown = |word: &String| match word.contains(&scratch) {
            true => word.clone(),
            false => context.relative_word(self.checker.as_typed(word), folder),
        };
        let env = Vec::from_iter(call.env.iter().map(|(name, value)| (name.clone(), shown(value))));
        let argv = Vec::from_iter(call.argv.iter().map(shown));
        self.work.record_command(when_pasted, &env, &argv);
    }

    pub fn run(&mut self) -> StepResult<Observed<Run>> {
        let trial = self.trial;
        for age in Age::BOTH {
            self.install(age)?;
        }
        self.ablate(|input| !matches!(input, Input::Snapshot | Input::Field(_)))?;
        for age in Age::BOTH {
            if self.is_stored(age)
                && let Some(refusal) = self.dump(age)?.split().next()
            {
                return Ok(refusal);
            }
        }
        self.ablate(|input| matches!(input, Input::Snapshot | Input::Field(_)))?;
        let warm_up = self.warm_cache()?;
        let unread = activity::mark_unread(&self.work)?;
        let headers =
            if matches!(trial.varied, Some(Varied::Request)) { &[][..] } else { &trial.headers };
        let run = self.compare(headers)?;
        let cache_read = run.activity.cache_read || activity::was_read(&unread);
        Ok(run.map(|run| Run { activity: Activity { cache_read, ..run.activity }, warm_up, ..run }))
    }

    /// The text of the old side's snapshot.
    pub fn snapshot(&mut self) -> StepResult<Observed<String>> {
        self.install(Age::Old)?;
        let dumped = self.dump(Age::Old)?;
        if let Some(refusal) = &*dumped {
            return Err(refusal.as_fault().into());
        }
        let text = String::from_utf8_lossy(&self.work.read(&snapshot_file(Age::Old))?).into_owned();
        Ok(dumped.map(|_| text))
    }

    fn route(&self) -> &Route {
        &self.checker.adapter.routes[&self.trial.route]
    }

    /// Whether the checker is given a snapshot of this side, in place of its library.
    fn is_stored(&self, age: Age) -> bool {
        self.route().takes == Operands::Snapshots && self.trial.live_side != Some(age)
    }

    /// A side's directory, as the checker is told of it.
    fn dir(&self, age: Age) -> String {
        let suffix = if self.trial.through_links { "-link" } else { "" };
        format!("{}{suffix}", self.trial.dirs[age as usize])
    }

    fn file(&self, age: Age, input: &Input) -> String {
        let (dir, library) = (self.dir(age), self.trial.releases[age as usize].library());
        match input {
            Input::Library | Input::DebugInfo | Input::Section(_) => format!("{dir}/{library}"),
            Input::Pdb => format!("{dir}/{}", library.replace(".dll", ".pdb")),
            Input::Header => format!("{dir}/{}", self.trial.headers[0]),
            Input::Snapshot | Input::Field(_) => snapshot_file(age),
        }
    }

    fn install(&mut self, age: Age) -> StepResult<()> {
        let (trial, side) = (self.trial, age as usize);
        for releases in [&trial.releases].into_iter().chain(&trial.neighbours) {
            self.builder.install(&mut self.work, &releases[side], &trial.dirs[side])?;
        }
        if trial.through_links {
            let link = self.dir(age);
            self.work.link(Path::new(&trial.dirs[side]), &link)?;
        }
        Ok(())
    }

    fn ablate(&mut self, is_due: fn(&Input) -> bool) -> StepResult<()> {
        let mut due = self.trial.ablations.iter().filter(|(_, input, _)| is_due(input));
        due.try_for_each(|(age, input, how)| self.ablate_one(*age, input, *how))
    }

    fn ablate_one(&mut self, age: Age, input: &Input, how: Ablation) -> StepResult<()> {
        let file = self.file(age, input);
        let before = self.work.read(&file)?;
        let nothing = || {
            let what = format!("finds nothing to make {} in {file}", how.name());
            Failure::new(Side::Harness, Bucket::NothingToAblate, what)
        };
        match input {
            Input::DebugInfo => _ = self.work.run_tool(&["objcopy", "--strip-debug", &file])?,
            Input::Section(name) => {
                let sections = ablate::sections(&before).unwrap_or_default();
                let section = sections.iter().find(|section| section.name == *name);
                let edit = section.and_then(|section| section.ablate(how)).ok_or_else(nothing)?;
                self.work.edit(&file, &edit)?;
            }
            Input::Field(name) => {
                let text = String::from_utf8_lossy(&before);
                let ablated =
                    self.snapshot_table()?.ablate(&text, name, how).ok_or_else(nothing)?;
                let aside = format!("ablated-{file}");
                self.work.write(&aside, &ablated)?;
                self.work.copy(&aside, &file)?;
            }
            _ => self.work.edit(&file, &ablate::of_file(before.len(), how))?,
        }
        // An ablation that changed nothing would pass, and prove nothing.
        if self.work.read(&file).is_ok_and(|after| after == before) {
            return Err(nothing().into());
        }
        Ok(())
    }

    fn snapshot_table(&self) -> Result<&'a Snapshot, Failure> {
        let table = self.checker.adapter.snapshot.as_ref();
        table.ok_or_else(|| harness_fault("has no command for snapshots"))
    }

    /// Has the checker write a side's snapshot. If it refuses to, that run is returned.
    fn dump(&mut self, age: Age) -> StepResult<Observed<Option<Run>>> {
        let (snapshot, library) = (self.snapshot_table()?, self.file(age, &Input::Library));
        let mut words =
            snapshot.command.fill(&[("{library}", &library), ("{out}", &snapshot_file(age))]);
        words.extend(self.header_words(&snapshot.headers, &self.trial.headers, &[("", age)]));
        let call = self.checker.call(&self.work, words, &Switch::default())?;
        self.record_call(&call, &keeping_status(""), "{}");
        let ran = self.checker.run(&self.work, &call)?;
        let (reader, is_written) =
            (&self.route().read, self.work.path(&snapshot_file(age)).exists());
        self.fail_on_crash(&ran)?;
        Ok(ran.observe(|output| match exit_status(&output.end)? {
            0 if is_written => Ok(None),
            exit if reader.refuses(exit) => Ok(Some(Run::refused(exit, &ran))),
            exit => Err(format!("wrote no snapshot, and exited with status {exit}")),
        })?)
    }

    /// Fills the checker's cache with an earlier run, if the trial asks for a warm one.
    fn warm_cache(&mut self) -> StepResult<Option<Box<Run>>> {
        let trial = self.trial;
        if !trial.warm {
            return Ok(None);
        }
        let Some(Varied::File(age, input)) = &trial.varied else {
            return Ok(Some(Box::new(self.compare(&trial.headers)?.into_inner())));
        };
        let (own, other) = (self.file(*age, input), self.file(age.other(), input));
        let length = self.work.read(&own)?.len().max(self.work.read(&other)?.len());
        let padding = if *input == Input::Header { b'\n' } else { 0 };
        self.work.copy(&own, "set-aside")?;
        self.work.swap_content(&other, &own, length, padding)?;
        let warm_up = self.compare(&trial.headers)?.into_inner();
        self.work.swap_content("set-aside", &own, length, padding)?;
        Ok(Some(Box::new(warm_up)))
    }

    /// The arguments that name the headers. `sides` gives each side's prefix in the placeholders.
    fn header_words(
        &self,
        template: &Option<Words>,
        headers: &[String],
        sides: &[(&str, Age)],
    ) -> Vec<String> {
        let mut words = Vec::new();
        for header in headers {
            let mut filled = template.clone().unwrap_or_default();
            for (prefix, age) in sides {
                let path = format!("{}/{header}", self.dir(*age));
                let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
                filled = Words(filled.fill(&[
                    (&format!("{{{prefix}header}}"), &path),
                    (&format!("{{{prefix}header_dir}}"), folder),
                ]));
            }
            words.extend(filled.0);
        }
        words
    }

    fn compare(&mut self, headers: &[String]) -> StepResult<Observed<Run>> {
        let (adapter, trial) = (self.checker.adapter, self.trial);
        let route = &adapter.routes[&trial.route];
        let [old, new] = Age::BOTH.map(|age| match route.takes {
            Operands::Directories => format!("{}/lib", self.dir(age)),
            _ => {
                self.file(age, if self.is_stored(age) { &Input::Snapshot } else { &Input::Library })
            }
        });
        let mut words =
            route.command.fill(&[("{old}", &old), ("{new}", &new), ("{report}", REPORT_FILE)]);
        let sides = [("old_", Age::Old), ("new_", Age::New)];
        words.extend(self.header_words(&route.headers, headers, &sides));
        let mut call = self.checker.call(&self.work, words, &trial.switch)?;
        let writes_file = route.command.mentions("{report}");
        let redirection = if writes_file { "> /dev/null" } else { "> report.out" };
        let show_report = if writes_file { "; cat report.out" } else { "" };
        let when_pasted = format!("{{}}; echo \"exit status $?\"{show_report}");
        self.record_call(&call, &keeping_status(redirection), &when_pasted);
        if trial.counts_threads {
            let counter = self.builder.install_thread_counter(&mut self.work)?;
            call.env.extend(activity::thread_log_env(&counter, &self.work));
        }
        // Remove the report that the warm-up run may have left.
        drop(std::fs::remove_file(self.work.path(REPORT_FILE)));
        let ran = self.checker.run(&self.work, &call)?;
        self.fail_on_crash(&ran)?;
        let written = self.work.read(REPORT_FILE).unwrap_or_default();
        Ok(ran.observe(|output| {
            let exit = exit_status(&output.end)?;
            let raw_report = if writes_file { &written } else { &output.stdout };
            let text = self.relocated(raw_report, route.read.is_json());
            let stderr = self.relocated(&output.stderr, false);
            let library = trial.releases[0].library().replace("lib/", "");
            let input_is_intact = trial.ablations.is_empty();
            let printed = Output { exit, report: &text, stderr: &stderr, input_is_intact };
            let read = route.read.read(&printed, &library);
            let mut report = read.map_err(|why| format!("gave no answer: {why}"))?;
            if report.answer.verdict.is_none() {
                return Ok(Run::refused(exit, &ran));
            }
            for path in &adapter.drop {
                document::remove(&mut report.answer.document, path);
            }
            let text =
                if route.read.is_json() { String::new() } else { text + &ran.scrub(&stderr) };
            let cache = adapter.switches.cache.as_ref();
            let activity = Activity::after(&self.work, &trial.switch, cache, output);
            Ok(Run { report, exit, text, activity, warm_up: None })
        })?)
    }

    fn fail_on_crash(&self, ran: &Ran) -> StepResult<()> {
        let stderr = String::from_utf8_lossy(&ran.output().stderr);
        if ran.output().succeeded() || !self.route().read.crashed(&stderr) {
            return Ok(());
        }
        let log = last_line(ran);
        let failure = ran.failure(Bucket::RunCrash, format!("crashed: {log}"));
        Err(Failure { log, ..failure }.into())
    }

    /// The checker's output with the trial's folders renamed to `old` and `new`, so that the
    /// reports of two trials can be compared.
    fn relocated(&self, bytes: &[u8], is_json: bool) -> String {
        let mut text = String::from_utf8_lossy(bytes).into_owned();
        // JSON may spell a path with escapes.
        if is_json && text.contains("\\u") {
            text = serde_json::from_str::<serde_json::Value>(&text)
                .map_or(text, |value| value.to_string());
        }
        text =
            text.replace(&(self.work.absolute("") + "/"), "").replace(&self.work.absolute(""), ".");
        for age in Age::BOTH {
            for dir in [self.dir(age), self.trial.dirs[age as usize].clone()] {
                if dir != "old" && dir != "new" {
                    text = text.replace(&dir, age.name());
                }
            }
        }
        text
    }
}

/// A reproducer's line for a command of the checker, which saves its exit status and goes on.
fn keeping_status(redirection: &str) -> String {
    format!("status=0; {{}} {redirection} || status=$?; echo $status > status")
}

fn snapshot_file(age: Age) -> String {
    format!("{}.snapshot", age.name())
}
