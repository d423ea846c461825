//! Builds and runs a test, or gives it to the suite's command.

use bstr::ByteSlice;
use diffboard_manifest::{Bucket, Side};
use regex::bytes::regex;

use super::prepared::Prepared;
use crate::Result;
use crate::differential::{Attempt, Goal, Program, Run};
use crate::lab::{End, Failure, Job, Observation, Output, Ran, Scratch, quote};
use crate::toolchain::reports_a_crash;

/// With this status a script says that it does not apply, as in Automake and Meson.
pub(super) const SKIP_STATUS: i32 = 77;
/// A shell reports its child's signal as this plus the signal's number.
pub(super) const SIGNAL_BASE: i32 = 128;
/// What `sh` exits with when it cannot find a program.
const NOT_FOUND: i32 = 127;
/// The same for a program that it may not run.
const NOT_EXECUTABLE: i32 = 126;

/// What a test did, free of what depends on where it ran.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Behaviour {
    Ran {
        /// What is held against the expected output.
        text: Vec<u8>,
        /// The stderr of a failed command that is held against a reference. Each implementation
        /// has its own words for an error, so they are shown and not compared.
        errors: Vec<u8>,
        end: End,
    },
    /// It was only given to the compiler.
    Compiled { message: String, is_refused: bool },
}

impl Prepared {
    pub fn observe(&self, attempt: &Attempt<'_>) -> Result<Observation<Behaviour>> {
        let seen = match self.shell_line(attempt.context(), attempt.compiler, |word| quote(word)) {
            Some(line) => self.run_command(attempt, &line)?,
            None => self.build(attempt)?,
        };
        let stop = match (seen.as_deref(), self.test.settings.directives.refusal()) {
            // An expected file says exactly where the compiler must stop.
            (Ok(Behaviour::Compiled { message, is_refused: true }), Some(refusal))
                if self.expected.is_none() =>
            {
                refusal.stop_in_header(attempt.side(), message, &self.test.own_texts())
            }
            _ => None,
        };
        Ok(stop.map_or(seen, Err))
    }

    fn build(&self, attempt: &Attempt<'_>) -> Result<Observation<Behaviour>> {
        let mut program = self.program.clone();
        // An interpreter runs the test where it is called, which must not be the checkout.
        if attempt.compiler.toolchain.interprets() {
            let sources = self.test.sources().map(|path| path.to_string_lossy().into_owned());
            program = Program { sources: sources.collect(), build_folder: None, ..program };
        }
        let mut run = attempt.run(&program)?;
        let is_refused = run.as_ref().is_err_and(|failure| failure.bucket == Bucket::CompileFail);
        // The expected file may hold this very message.
        if is_refused && program.goal == Goal::Run && self.expects_diagnostics() {
            program.goal = Goal::Link;
            run = attempt.run(&program)?;
        }
        let behaviour = |run: Run| match program.goal {
            Goal::Run => self.read_run(&run),
            _ => Behaviour::Compiled { is_refused: run.is_refused(), message: run.warnings },
        };
        Ok(run.map(|run| run.map(behaviour)))
    }

    pub fn read_run(&self, run: &Run) -> Behaviour {
        let text = self.comparable(&run.warnings, &run.output);
        Behaviour::Ran { text, errors: Vec::new(), end: run.end.clone() }
    }

    fn run_command(&self, attempt: &Attempt<'_>, line: &str) -> Result<Observation<Behaviour>> {
        let context = attempt.context();
        let scratch = self.program.write(context.lab().scratch()?)?;
        let job = Job::new(attempt.side(), ["/bin/sh", "-c", line])
            .stdin(self.program.stdin.clone())
            .alias(&self.test.top, ".")
            .alias(&context.checkout_folder(), ".");
        let job = if self.asks_reference { job } else { job.one_pipe() };
        let ran = context.lab().run(&scratch, &attempt.limit(job, self.program.time_limit))?;
        Ok(match self.command_failure(&ran, &scratch) {
            Some(failure) => Err(failure),
            None => ran.observe(|printed| Ok(self.read_command(attempt.side(), printed, &scratch))),
        })
    }

    /// Why the end of a command is no answer.
    fn command_failure(&self, ran: &Ran, scratch: &Scratch) -> Option<Failure> {
        let end = &ran.output().end;
        let End::Exited(status @ 1..) = *end else { return None };
        if status == NOT_FOUND
            && self.test.status != Some(status)
            && ran.log().contains("not found")
        {
            let what =
                "could not be started; tests run in an empty folder, so write {checkout}/PATH";
            Some(ran.failure(Bucket::ToolMissing, what))
        } else if !self.test.settings.directives.expects_refusal() {
            None
        } else if [NOT_EXECUTABLE, NOT_FOUND].contains(&status) {
            Some(ran.failure(Bucket::ToolMissing, "could not be started"))
        } else {
            let crash =
                || ran.failure(Bucket::CompilerCrash, format!("compiler crashed: it {end}"));
            reports_a_crash(ran, scratch).then(crash)
        }
    }

    fn read_command(&self, side: Side, printed: &Output, scratch: &Scratch) -> Behaviour {
        let folder = scratch.path().as_os_str().as_encoded_bytes();
        let cleaned = |bytes: &[u8]| self.cleaned(&bytes.replace(folder, "{scratch}"));
        let (mut text, mut errors) = (cleaned(&printed.stdout), cleaned(&printed.stderr));
        let end = match printed.end {
            End::Exited(status @ 129..=159) => End::Signalled(status - SIGNAL_BASE),
            ref end => end.clone(),
        };
        match end {
            End::Exited(status)
                if status != SKIP_STATUS && self.test.settings.directives.expects_refusal() =>
            {
                let message = text.to_str_lossy().into_owned();
                return Behaviour::Compiled { message, is_refused: status != 0 };
            }
            End::Exited(0 | SKIP_STATUS) => text.append(&mut errors),
            _ if side == Side::Reference => errors.clear(),
            _ => errors = without_chance(&errors),
        }
        Behaviour::Ran { text, errors, end }
    }
}

/// A failing test's words without the addresses and durations, which differ on each run.
pub(super) fn without_chance(text: &[u8]) -> Vec<u8> {
    let chance = regex!(r"(?-u)\b(?:(0x)[0-9a-f]{9,12}|[0-9]+\.[0-9]+( ?(?:m?s|secs?|seconds)))\b");
    chance.replace_all(text, "${1}N${2}".as_bytes()).into_owned()
}
