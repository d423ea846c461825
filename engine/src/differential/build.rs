//! The compiler calls that take a program to its goal.

use std::path::Path;
use std::sync::LazyLock;

use diffboard_manifest::{Bucket, Side};
use regex::Regex;

use super::{Compiler, Executor, Goal, Program, Run};
use crate::Result;
use crate::costs::Cost;
use crate::lab::{End, Failure, Job, Observation, Output, Ran, Scratch, hides_a_crash};
use crate::pattern::pattern;
use crate::toolchain::{Built, Compile};

static LACKS_MAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"undefined (?:reference to|symbol):? [`']?main(?-u:\b)"));

pub const LIBRARY: &str = "libreference.so";

/// One call of a compiler.
pub(super) struct Call<'a> {
    compiler: &'a Compiler<'a>,
    sources: Vec<String>,
    pub output: String,
    flags: Vec<&'a str>,
    plain_flags: Vec<&'a str>,
    hides_warnings: bool,
    program: &'a Program,
}

impl Call<'_> {
    fn with<T>(&self, then: impl FnOnce(Compile<'_>) -> T) -> T {
        then(Compile {
            sources: &Vec::from_iter(self.sources.iter().map(String::as_str)),
            output: &self.output,
            flags: &self.flags,
            user_flags: &Vec::from_iter(self.program.flags.words.iter().map(String::as_str)),
            plain_flags: &self.plain_flags,
            hides_warnings: self.hides_warnings,
            folder: self.program.build_folder.as_deref(),
        })
    }

    pub fn build(
        &self,
        executor: &Executor<'_>,
        scratch: &Scratch,
    ) -> Result<Result<Built, Failure>> {
        let limit = |job| executor.hurry(job, self.compiler.toolchain.side());
        self.with(|compile| self.compiler.toolchain.compile_within(scratch, compile, limit))
    }

    pub fn job(&self) -> Job {
        self.with(|compile| self.compiler.toolchain.compile_job(compile))
    }
}

impl Executor<'_> {
    /// One call for each object that another compiler makes, and then the program's. An interpreter
    /// links nothing, so its program is to load them from [`LIBRARY`].
    pub(super) fn calls<'c>(
        &self,
        compiler: &'c Compiler<'c>,
        program: &'c Program,
        output: &str,
    ) -> Vec<Call<'c>> {
        let call = |by: &'c Compiler<'c>, sources, output, goal: Goal| {
            let toolchain = &*by.toolchain;
            let is_subject = toolchain.side() == Side::Subject;
            let own_flags = if is_subject { &[] } else { self.rules.reference_flags };
            let level = by.level.iter().flat_map(|level| level.split_whitespace());
            let mut plain_flags = [own_flags, self.rules.plain_flags].concat();
            // A compiler may warn of a library that it is not going to link.
            plain_flags.retain(|flag| goal.flag().is_none() || !flag.starts_with("-l"));
            let mut sources: Vec<String> = sources;
            if goal == Goal::Preprocess && !toolchain.takes_flags() {
                sources.splice(..0, goal.flag().map(String::from));
            }
            Call {
                compiler: by,
                sources,
                output,
                flags: level.chain(goal.flag().filter(|_| !toolchain.interprets())).collect(),
                plain_flags,
                hides_warnings: is_subject && !self.rules.keeps_warnings,
                program,
            }
        };
        let (mut calls, mut inputs) = (Vec::new(), program.sources.clone());
        if compiler.toolchain.interprets() {
            let is_made = |input: &mut String| compiler.objects.iter().any(|(it, _)| it == input);
            let made = Vec::from_iter(inputs.extract_if(.., is_made));
            if let Some((_, maker)) = compiler.objects.first().filter(|_| !made.is_empty()) {
                calls.push(call(maker, made, LIBRARY.into(), Goal::Run));
                calls[0].flags.extend(["-shared", "-fPIC"]);
            }
        }
        for input in &mut inputs {
            if let Some((source, maker)) = compiler.objects.iter().find(|(it, _)| it == input) {
                *input = Path::new(source).with_extension("o").to_string_lossy().into_owned();
                calls.push(call(maker, vec![source.clone()], input.clone(), Goal::Object));
            }
        }
        calls.push(call(compiler, inputs, output.into(), program.goal));
        calls
    }

    /// A scratch folder with the program's files, or why the compiler cannot be given the program.
    pub(super) fn prepare(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
    ) -> Result<(Scratch, Option<Failure>)> {
        let needs_flags = !program.flags.words.is_empty();
        let unfit = (needs_flags && !compiler.toolchain.takes_flags()).then(|| {
            let side = compiler.side();
            let what =
                format!("cannot give the {side} the case's flags; put {{flags}} in its template");
            Failure::new(Side::Harness, Bucket::BadInput, what)
        });
        Ok((program.write(self.context.lab().scratch()?)?, unfit))
    }

    /// Builds a program in a scratch folder, which lasts for as long as it is kept.
    pub fn build(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
    ) -> Result<(Scratch, Result<Built, Failure>)> {
        let (scratch, unfit) = self.prepare(compiler, program)?;
        if let Some(unfit) = unfit {
            return Ok((scratch, Err(unfit)));
        }
        let calls = self.calls(compiler, program, &program.goal.file_name(self.rules.output()));
        let (own, objects) = calls.split_last().expect("a build has a call");
        for call in objects {
            if let Err(failure) = self.make_object(call, &scratch)? {
                return Ok((scratch, Err(failure)));
            }
        }
        let built = own.build(self, &scratch)?;
        Ok((scratch, built))
    }

    /// The reference's objects do not change with the subject, and so come from the cache.
    fn make_object(&self, call: &Call<'_>, scratch: &Scratch) -> Result<Result<(), Failure>> {
        if call.compiler.side() == Side::Subject {
            return Ok(call.build(self, scratch)?.map(drop));
        }
        let mut part =
            Program { sources: call.sources.clone(), goal: Goal::Object, ..call.program.clone() };
        part.files.retain(|(name, _)| {
            call.sources.contains(name) || !call.program.sources.contains(name)
        });
        match self.run(call.compiler, &part)? {
            Ok(object) => scratch.write(&call.output, &object.output).map(|_| Ok(())),
            Err(failure) => Ok(Err(failure)),
        }
    }

    /// For the goals whose answer is the file that the compiler writes.
    pub(super) fn make(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
    ) -> Result<(Observation<Run>, Option<Output>)> {
        let (_scratch, built) = self.build(compiler, program)?;
        Ok(match built {
            Ok(built) => {
                let output = fs_err::read(&built.path)?;
                let run =
                    Run { output, cost: cost_of(&built.ran, 0), ..Run::empty(compiler.side()) };
                (built.ran.observe(|_| Ok(run)), Some(built.ran.output().clone()))
            }
            Err(failure) => (Err(failure), None),
        })
    }

    /// For the goals whose answer is whether the compiler takes the program. A crash is no
    /// refusal, and neither is a failure without a message.
    pub(super) fn offer(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
    ) -> Result<Observation<Run>> {
        let (scratch, unfit) = self.prepare(compiler, program)?;
        if let Some(unfit) = unfit {
            return Ok(Err(unfit));
        }
        let calls = self.calls(compiler, program, &program.goal.file_name(self.rules.output()));
        let call = calls.last().expect("a build has a call");
        let limit = |job: Job| {
            let job = program
                .time_limit
                .into_iter()
                .filter(|_| program.goal == Goal::Compile)
                .fold(job, Job::timeout);
            self.hurry(job, call.compiler.toolchain.side())
        };
        let (ran, failure) =
            call.with(|it| call.compiler.toolchain.try_compile(&scratch, it, limit))?;
        let is_refused = match failure {
            Some(failure) if failure.bucket != Bucket::CompileFail || ran.output().succeeded() => {
                return Ok(Err(failure));
            }
            Some(failure) if hides_a_crash(&failure.log) => {
                return Ok(Err(ran.failure(
                    Bucket::CompilerCrash,
                    "compiler failed, and blamed nothing in the program",
                )));
            }
            // The compiler took it, and only the linker did not.
            Some(failure) => !LACKS_MAIN.is_match(&failure.log),
            None => false,
        };
        let run = Run {
            end: End::Exited(is_refused.into()),
            warnings: ran.message(),
            cost: cost_of(&ran, 0),
            ..Run::empty(compiler.side())
        };
        Ok(ran.observe(|_| Ok(run)))
    }
}

pub(super) fn cost_of(compile: &Ran, code_bytes: u64) -> Cost {
    Cost {
        compile_cpu_us: compile.output().cpu.as_micros() as u64,
        code_bytes,
        programs: 1,
        run_cpu_us: 0,
    }
}
