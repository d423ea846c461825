//! Builds a program, runs it, and remembers what it did.

use std::cell::Cell;
use std::fmt::Display;
use std::sync::LazyLock;
use std::time::Duration;

use bstr::ByteSlice;
use diffboard_manifest::{Bucket, Side};
use regex::bytes::{NoExpand, Regex};
use serde::{Deserialize, Serialize};

use super::{Compiler, Program, Rules};
use crate::cache::Cache;
use crate::costs::Cost;
use crate::lab::{End, Failure, Job, Observation, Output, Scratch};
use crate::toolchain::{Binary, Built, Compile, Libc};
use crate::{Result, SuiteContext};

pub const OUTPUT_LIMIT_BYTES: usize = 1 << 20;
const LOG_LIMIT_CHARS: usize = 2000;
const BATCH_TIME_LIMIT: Duration = Duration::from_secs(2);
const CANDIDATE_TIME_LIMIT: Duration = Duration::from_secs(1);
/// A build that confirms a failure is run this often, unless that takes longer than `RERUN_TIME`.
const RERUNS: usize = 8;
const RERUN_TIME: Duration = Duration::from_millis(300);

static LACKS_MAIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)undefined (?:reference to|symbol):? [`']?main\b")
        .expect("the pattern is valid")
});

/// What a program did, from its start to its own end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub side: Side,
    /// With stderr, unless the program has two pipes.
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    pub end: End,
    /// What the compiler printed, if the oracle keeps warnings.
    pub warnings: String,
    pub libc: Option<Libc>,
    /// It ended, but only past the time limit.
    pub was_slow: bool,
    pub(crate) cost: Cost,
    #[serde(skip)]
    pub(super) was_cached: bool,
}

/// Two runs are equal if they printed the same and ended alike.
impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        (&self.output, &self.stderr, &self.end) == (&other.output, &other.stderr, &other.end)
    }
}

impl Run {
    /// For a run that holds no answer. `what` continues a sentence that starts with the side.
    pub fn failure(&self, bucket: Bucket, what: impl Display) -> Failure {
        let printed = [&self.stderr[..], &self.output].concat();
        let log: String = printed.trim_ascii_end().chars().take(LOG_LIMIT_CHARS).collect();
        Failure { log, ..Failure::new(self.side, bucket, what) }
    }
}

/// Builds and runs programs by an oracle's rules, with any compiler.
#[derive(Clone, Copy)]
pub struct Executor<'a> {
    pub context: SuiteContext<'a>,
    pub rules: Rules,
    /// For the subject and for the reference.
    caches: [Cache<'a>; 2],
    /// Whether a reference's program that seems endless gets a second try.
    retries_endless: bool,
}

impl<'a> Executor<'a> {
    pub fn new(context: SuiteContext<'a>, rules: &Rules) -> Self {
        Self {
            context,
            rules: *rules,
            caches: rules.caches.map(|name| context.cache(name)),
            retries_endless: true,
        }
    }

    /// For programs that read files of which no cache key knows.
    pub fn without_cache(self) -> Self {
        Self { caches: self.caches.map(Cache::off), ..self }
    }

    /// For an oracle that has no caches at all.
    pub fn uncached(context: SuiteContext<'a>, rules: &Rules) -> Self {
        let caches = [context.engine.caches.named(rules.oracle, None); 2];
        Self { context, rules: *rules, caches, retries_endless: true }
    }

    pub(super) fn for_candidates(self) -> Self {
        let rules = Rules { endless_after: Some(CANDIDATE_TIME_LIMIT), ..self.rules };
        Self { rules, retries_endless: false, ..self.without_cache() }
    }

    /// Runs one side's programs afresh, and replaces what the cache has of them.
    pub(super) fn refreshing(mut self, side: Side) -> Self {
        self.caches[usize::from(side != Side::Subject)] = self.cache(side).refreshing();
        self
    }

    fn cache(&self, side: Side) -> Cache<'a> {
        self.caches[usize::from(side != Side::Subject)]
    }

    /// Builds and runs a program once. A failure is not cached, as the machine may be its cause.
    pub fn run(&self, compiler: &Compiler<'_>, program: &Program) -> Result<Observation<Run>> {
        let (is_fresh, was_built) = (Cell::new(false), Cell::new(false));
        let compute = || {
            is_fresh.set(true);
            let (scratch, built) = self.build(compiler, program)?;
            was_built.set(built.is_ok());
            built.map_or_else(
                |failure| Ok(Err(failure)),
                |built| Ok(self.start(compiler, program, &scratch, &built, 0)?.0),
            )
        };
        let keep = |run: &Observation<Run>| match run {
            Ok(run) => !run.was_slow,
            // It would otherwise be waited for at every commit.
            Err(failure) => {
                was_built.get() && failure.bucket == Bucket::Timeout && self.is_endless(compiler)
            }
        };
        let key = self.key(compiler, program);
        let run = self.cache(compiler.side()).get_or(&[&key], compute, keep)?;
        Ok(run.map(|run| run.map(|run| Run { was_cached: !is_fresh.get(), ..run })))
    }

    /// Builds a program again and runs it several times, each in a new folder. Never empty.
    pub fn rerun(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
        round: u8,
    ) -> Result<Vec<Observation<Run>>> {
        let compute = || {
            let (_scratch, built) = self.build(compiler, program)?;
            let built = match built {
                Ok(built) => built,
                Err(failure) => return Ok(vec![Err(failure)]),
            };
            let (mut runs, mut spent) = (Vec::new(), Duration::ZERO);
            for repeat in 1..=RERUNS {
                let scratch = program.write(self.context.lab().scratch()?)?;
                fs_err::hard_link(&built.path, scratch.path().join(self.rules.output()))?;
                let (run, elapsed) = self.start(compiler, program, &scratch, &built, repeat)?;
                runs.push(run);
                spent += elapsed;
                if spent > RERUN_TIME {
                    break;
                }
            }
            runs.dedup();
            Ok(runs)
        };
        // A run that ended badly is always repeated for real: the machine may have been short of something.
        let keep = |runs: &Vec<Observation<Run>>| matches!(&runs[..], [Ok(run)] if run.end == End::Exited(0) && !run.was_slow);
        let key = [self.key(compiler, program), round.to_string()];
        self.cache(compiler.side()).get_or(&key.each_ref().map(String::as_str), compute, keep)
    }

    /// The compiler's message if it refuses the program, and nothing if it builds it.
    /// A crash is no refusal, and neither is a failure without a message.
    pub fn refusal(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
    ) -> Result<Observation<Option<String>>> {
        let scratch = program.write(self.context.lab().scratch()?)?;
        let sources = Vec::from_iter(program.sources.iter().map(String::as_str));
        let (ran, failure) =
            self.with_compile(compiler, program, &sources, self.rules.output(), |compile| {
                compiler.toolchain.try_compile(&scratch, compile)
            })?;
        Ok(match failure {
            Some(failure)
                if failure.bucket != Bucket::CompileFail
                    || failure.log.is_empty()
                    || ran.output().succeeded() =>
            {
                Err(failure)
            }
            // The compiler took it, and only the linker did not.
            Some(failure) if LACKS_MAIN.is_match(failure.log.as_bytes()) => {
                ran.observe(|_| Ok(None))
            }
            Some(failure) => match self.build(compiler, &self.canary_like(program))?.1 {
                Ok(_) => ran.observe(|_| Ok(Some(failure.log))),
                Err(mut control) => {
                    control.note += ", nor a program that is valid";
                    Err(control)
                }
            },
            None => ran.observe(|_| Ok(None)),
        })
    }

    /// A valid program with the same flags. A compiler that refuses it too has shown nothing.
    fn canary_like(&self, program: &Program) -> Program {
        let language = self.rules.language;
        let canary = Program::new(&format!("canary.{}", language.extensions[0]), language.canary);
        Program { flags: program.flags.clone(), ..canary }
    }

    /// What a compiler's programs are, as far as this one shows. Nothing is run.
    pub fn target(&self, compiler: &Compiler<'_>, program: &Program) -> Result<Binary> {
        let measure = || {
            let (_scratch, built) = self.build(compiler, program)?;
            Ok(built.map(|built| built.binary()).unwrap_or_default())
        };
        let key = [&*self.key(compiler, program), "target"];
        self.cache(compiler.side()).get_or(&key, measure, |target: &Binary| target.arch.is_some())
    }

    /// Builds a program in a scratch folder, which lasts for as long as it is kept.
    pub fn build(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
    ) -> Result<(Scratch, Result<Built, Failure>)> {
        let scratch = program.write(self.context.lab().scratch()?)?;
        if !program.flags.words.is_empty() && !compiler.toolchain.takes_flags() {
            let what = format!(
                "cannot give the {} the case's flags; put {{flags}} in its template",
                compiler.side()
            );
            return Ok((scratch, Err(Failure::new(Side::Harness, Bucket::BadInput, what))));
        }
        let mut built = None;
        self.for_each_step(compiler, program, |step, compile| {
            if built.as_ref().is_none_or(Result::is_ok) {
                built = Some(step.toolchain.compile(&scratch, compile)?);
            }
            Ok(())
        })?;
        let built = built.expect("a build has a step");
        Ok((scratch, built))
    }

    /// Goes through the compiler calls of a build: one for each object, then the program's.
    pub(super) fn for_each_step(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
        mut step: impl FnMut(&Compiler<'_>, Compile<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut inputs = program.sources.clone();
        for input in &mut inputs {
            if let Some((source, maker)) =
                compiler.objects.iter().find(|(source, _)| source == input)
            {
                *input =
                    std::path::Path::new(source).with_extension("o").to_string_lossy().into_owned();
                self.with_compile(maker, program, &[source], input, |compile| {
                    step(maker, Compile { flags: &[compile.flags, &["-c"]].concat(), ..compile })
                })?;
            }
        }
        let inputs = Vec::from_iter(inputs.iter().map(String::as_str));
        self.with_compile(compiler, program, &inputs, self.rules.output(), |compile| {
            step(compiler, compile)
        })
    }

    fn with_compile<T>(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
        sources: &[&str],
        output: &str,
        then: impl FnOnce(Compile<'_>) -> T,
    ) -> T {
        let is_subject = compiler.toolchain.side() == Side::Subject;
        let own_flags = if is_subject { &[] } else { self.rules.reference_flags };
        then(Compile {
            sources,
            output,
            flags: &Vec::from_iter(
                compiler.level.iter().flat_map(|level| level.split_whitespace()),
            ),
            user_flags: &Vec::from_iter(program.flags.words.iter().map(String::as_str)),
            plain_flags: &[own_flags, self.rules.plain_flags].concat(),
            hides_warnings: is_subject && !self.rules.keeps_warnings,
            folder: program.build_folder.as_deref(),
        })
    }

    /// Runs a built program, and says how long that took.
    fn start(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
        scratch: &Scratch,
        built: &Built,
        repeat: usize,
    ) -> Result<(Observation<Run>, Duration)> {
        let job = match compiler.toolchain.program_job(built) {
            Ok(job) => program.start(job).blaming(compiler.side()).output_limit(OUTPUT_LIMIT_BYTES),
            Err(failure) => return Ok((Err(failure), Duration::MAX / 2)),
        };
        // An emulator gives the stack the same address every time, unless the environment grows.
        let job = self
            .with_time_limit(job, compiler, program)
            .env("DIFFBOARD_PADDING", "-".repeat(48 * repeat));
        let (ran, binary) = (self.context.lab().run(scratch, &job)?, built.binary());
        let compile_cpu_us = built.ran.output().cpu.as_micros() as u64;
        let read = |output: &Output| {
            Ok(Run {
                side: compiler.side(),
                output: own_output(&output.stdout, &output.end, scratch),
                stderr: own_output(&output.stderr, &output.end, scratch),
                end: output.end.clone(),
                warnings: if self.rules.keeps_warnings { built.ran.log() } else { String::new() },
                libc: binary.libc,
                was_slow: output.was_slow,
                cost: Cost { compile_cpu_us, code_bytes: binary.code_bytes, programs: 1 },
                was_cached: false,
            })
        };
        Ok((ran.observe(read), ran.output().elapsed))
    }

    fn with_time_limit(&self, job: Job, compiler: &Compiler<'_>, program: &Program) -> Job {
        match self.rules.endless_after.filter(|_| self.is_endless(compiler)) {
            _ if program.is_batch => {
                job.timeout(self.context.lab().timeout_or(BATCH_TIME_LIMIT)).patience(0)
            }
            Some(limit) => {
                job.timeout(limit.min(self.time_limit())).patience(self.retries_endless.into())
            }
            None => job.timeout(self.time_limit()).patience(self.rules.patience),
        }
    }

    pub fn time_limit(&self) -> Duration {
        self.context.lab().timeout_or(self.rules.time_limit)
    }

    /// Whether a time-out of this compiler's program means that the program itself never ends.
    fn is_endless(&self, compiler: &Compiler<'_>) -> bool {
        self.rules.endless_after.is_some() && compiler.side() != Side::Subject
    }

    fn key(&self, compiler: &Compiler<'_>, program: &Program) -> String {
        if !self.cache(compiler.side()).is_on() {
            return String::new();
        }
        format!("{} {} {:?} {:?}", compiler.key(), program.digest(), self.time_limit(), self.rules)
    }
}

/// The output without qemu's report of a crash, and without the folder that differs from run to run.
fn own_output(output: &[u8], end: &End, scratch: &Scratch) -> Vec<u8> {
    static QEMU: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"qemu: uncaught target signal .*\n\z").expect("the pattern is valid")
    });
    let output = match end {
        End::Signalled(_) => QEMU.replace(output, NoExpand(b"")),
        _ => output.into(),
    };
    output.replace(scratch.root().as_os_str().as_encoded_bytes(), "{scratch}")
}
