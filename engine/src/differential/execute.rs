//! Builds a program, runs it, and remembers what it did.

use std::cell::Cell;
use std::time::Duration;

use diffboard_manifest::{Bucket, Side};

use super::build::cost_of;
use super::limits::{repeated, varied};
use super::{Compiler, Goal, Program, Rules, Run};
use crate::cache::Cache;
use crate::lab::{End, Failure, Observation, Output, Scratch};
use crate::toolchain::{Binary, Built};
use crate::{Result, SuiteContext};

const CANDIDATE_TIME_LIMIT: Duration = Duration::from_secs(1);

/// Builds and runs programs by an oracle's rules, with any compiler.
#[derive(Clone, Copy)]
pub struct Executor<'a> {
    pub context: SuiteContext<'a>,
    pub rules: Rules,
    /// For the subject and for the reference.
    caches: [Cache<'a>; 2],
    /// Whether a time-out gets a second try. That of a batch or a candidate is no verdict.
    pub(super) is_patient: bool,
}

impl<'a> Executor<'a> {
    pub fn new(context: SuiteContext<'a>, rules: &Rules) -> Self {
        let caches = [context.cache(rules.caches[0]), context.reference_cache(rules.caches[1])];
        Self { context, rules: *rules, caches, is_patient: true }
    }

    /// For programs that read files of which no cache key knows.
    pub fn without_cache(self) -> Self {
        Self { caches: self.caches.map(Cache::off), ..self }
    }

    pub(super) fn without_subjects_cache(self) -> Self {
        Self { caches: [self.caches[0].off(), self.caches[1]], ..self }
    }

    /// For an oracle that has no caches at all.
    pub fn uncached(context: SuiteContext<'a>, rules: &Rules) -> Self {
        let caches = [context.engine.caches.named(rules.oracle, None); 2];
        Self { context, rules: *rules, caches, is_patient: true }
    }

    pub(super) fn for_batch(self) -> Self {
        Self { is_patient: false, ..self }
    }

    /// While a bug stays, each commit's reduction puts the same candidates to the reference.
    pub(super) fn for_candidates(self) -> Self {
        let rules = Rules { endless_after: Some(CANDIDATE_TIME_LIMIT), ..self.rules };
        Self { rules, is_patient: false, ..self.without_subjects_cache() }
    }

    /// Runs one side's programs afresh, and replaces what the cache has of them.
    pub(super) fn refreshing(mut self, side: Side) -> Self {
        self.caches[usize::from(side != Side::Subject)] = self.cache(side).refreshing();
        self
    }

    pub(super) fn cache(&self, side: Side) -> Cache<'a> {
        self.caches[usize::from(side != Side::Subject)]
    }

    /// Takes a program to its goal once.
    pub fn run(&self, compiler: &Compiler<'_>, program: &Program) -> Result<Observation<Run>> {
        let is_fresh = Cell::new(false);
        let compute = || {
            is_fresh.set(true);
            Ok(self.observe(compiler, program, false)?.remove(0))
        };
        // A failure may be the machine's doing, unless the reference says what is wrong.
        let keep = |run: &Observation<Run>| match run {
            Ok(run) if program.goal.allows_refusal() && run.is_refused() => {
                program.is_named_in(&run.warnings)
            }
            Ok(run) => !run.was_slow,
            Err(_) if compiler.side() == Side::Subject => false,
            Err(failure) if failure.bucket == Bucket::CompileFail => {
                program.is_named_in(&failure.log)
            }
            // It would otherwise be waited for at every commit.
            Err(failure) => {
                failure.bucket == Bucket::Timeout
                    && self.is_endless(compiler)
                    && self.is_patient
                    && !failure.note.contains("compiler")
            }
        };
        let key = self.key(compiler, program);
        let run = self.cache(compiler.side()).get_or(&[&key], compute, keep)?;
        Ok(run.map(|run| run.map(|run| Run { was_cached: !is_fresh.get(), ..run })))
    }

    /// Builds a program again and runs it several times, each in a new folder. Never empty.
    pub(super) fn repeat(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
    ) -> Result<Vec<Observation<Run>>> {
        // A run that ended badly is always repeated for real: the machine may have
        // been short of something.
        let keep = |runs: &Vec<Observation<Run>>| match &runs[..] {
            [Ok(run)] if compiler.side() == Side::Subject => {
                run.end == End::Exited(0) && !run.was_slow
            }
            [Ok(run)] => matches!(run.end, End::Exited(_)) && !run.was_slow,
            _ => false,
        };
        let key = [&*self.key(compiler, program), "again"];
        self.cache(compiler.side()).get_or(&key, || self.observe(compiler, program, true), keep)
    }

    fn observe(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
        is_repeat: bool,
    ) -> Result<Vec<Observation<Run>>> {
        let once = match program.goal {
            Goal::Run if compiler.toolchain.interprets() => {
                return self.interpret(compiler, program, is_repeat);
            }
            Goal::Run => return self.build_and_run(compiler, program, is_repeat),
            Goal::Preprocess => return repeated(is_repeat, |_| self.make(compiler, program)),
            Goal::Object => self.make(compiler, program)?.0,
            _ if compiler.toolchain.interprets() => {
                self.interpret(compiler, program, false)?.remove(0)
            }
            Goal::Compile | Goal::Link => self.offer(compiler, program)?,
        };
        let is_refused =
            program.goal == Goal::Link && once.as_ref().is_ok_and(|it| it.is_refused());
        Ok(vec![if is_refused { self.control(compiler, program)?.and(once) } else { once }])
    }

    /// A compiler that refuses a valid program with the same flags too has shown nothing.
    fn control(&self, compiler: &Compiler<'_>, program: &Program) -> Result<Result<(), Failure>> {
        let language = self.rules.language;
        let canary = Program::new(&format!("canary.{}", language.extensions[0]), language.canary);
        let canary = Program { flags: program.flags.clone(), ..canary };
        Ok(self.try_target(compiler, &canary)?.map(drop).map_err(|mut failure| {
            failure.note += ", nor a program that is valid";
            failure
        }))
    }

    fn build_and_run(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
        is_repeat: bool,
    ) -> Result<Vec<Observation<Run>>> {
        let (scratch, built) = self.build(compiler, program)?;
        let built = match built {
            Ok(built) => built,
            Err(failure) => return Ok(vec![Err(failure)]),
        };
        let binary = built.binary();
        repeated(is_repeat, |repeat| {
            let copy = is_repeat.then(|| self.copy(program, &scratch)).transpose()?;
            self.start(
                compiler,
                program,
                copy.as_ref().unwrap_or(&scratch),
                (&built, &binary),
                repeat,
            )
        })
    }

    /// A new folder with the program's files, and all that its build made.
    pub(super) fn copy(&self, program: &Program, built: &Scratch) -> Result<Scratch> {
        let copy = program.write(self.context.lab().scratch()?)?;
        copy.link_missing(built)?;
        Ok(copy)
    }

    /// What a compiler's programs are, as far as this one shows. Nothing is run.
    pub fn target(&self, compiler: &Compiler<'_>, program: &Program) -> Result<Binary> {
        Ok(self.try_target(compiler, program)?.unwrap_or_default())
    }

    pub(super) fn try_target(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
    ) -> Result<Result<Binary, Failure>> {
        let measure = || match compiler.toolchain.interprets() {
            true => {
                Ok(self.interpret(compiler, program, false)?.remove(0).map(|_| Binary::default()))
            }
            false => {
                let (_scratch, built) = self.build(compiler, program)?;
                Ok(built.map(|built| built.binary()))
            }
        };
        let key = [&*self.key(compiler, program), "target"];
        self.cache(compiler.side()).get_or(&key, measure, Result::is_ok)
    }

    /// Runs a built program.
    fn start(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
        scratch: &Scratch,
        (built, binary): (&Built, &Binary),
        repeat: usize,
    ) -> Result<(Observation<Run>, Option<Output>)> {
        let job = match compiler.toolchain.run_job(self.rules.output(), binary.arch.as_ref()) {
            Ok(job) => self.limit(program.start(job), compiler, program.time_limit),
            Err(failure) => return Ok((Err(failure), None)),
        };
        let ran = self.context.lab().run(scratch, &varied(job, repeat))?;
        let read = |output: &Output| {
            Ok(Run {
                warnings: if self.rules.keeps_warnings {
                    built.ran.message()
                } else {
                    String::new()
                },
                libc: binary.libc,
                cost: cost_of(&built.ran, binary.code_bytes),
                ..Run::of(compiler.side(), output, scratch)
            })
        };
        Ok((ran.observe(read), Some(ran.output().clone())))
    }

    fn key(&self, compiler: &Compiler<'_>, program: &Program) -> String {
        if !self.cache(compiler.side()).is_on() {
            return String::new();
        }
        format!("{} {}", self.settings_key(compiler), program.digest())
    }

    pub(super) fn settings_key(&self, compiler: &Compiler<'_>) -> String {
        format!("{} {:?} {:?}", compiler.key(), self.time_limit(), self.rules)
    }
}
