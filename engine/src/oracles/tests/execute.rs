//! Builds and runs a test, or gives it to the suite's command.

use std::path::Path;

use bstr::ByteSlice;
use diffboard_manifest::{Bucket, Side};

use super::shell;
use super::test::{Test, stem};
use crate::differential::{Compiler, Executor, OUTPUT_LIMIT_BYTES, Program, Rules, Run};
use crate::lab::{End, Failure, Job, Observation, quote};
use crate::toolchain::{Flags, Language, reports_a_crash, split};
use crate::{Complaint, Result, SuiteContext, input};

/// How often a failed command or refusal is repeated before it is believed.
const RERUNS: usize = 2;
/// What `sh` exits with when it cannot find a program.
const NOT_FOUND: i32 = 127;
/// The same for a program that it may not run.
const NOT_EXECUTABLE: i32 = 126;

/// What a test did.
#[derive(Clone, Debug)]
pub(super) enum Behaviour {
    Ran {
        /// stdout and stderr, in the order written.
        output: Vec<u8>,
        end: End,
        /// What the compiler printed.
        diagnostics: String,
    },
    /// The compiler refused it with this message.
    Refused(String),
    /// The compiler built what it should have refused.
    Accepted,
}

impl From<Run> for Behaviour {
    fn from(run: Run) -> Self {
        Self::Ran { output: run.output, end: run.end, diagnostics: run.warnings }
    }
}

pub(super) struct TestRunner<'a> {
    pub context: SuiteContext<'a>,
    pub language: &'static Language,
    /// Absent if every test has a command.
    pub subject: Option<Compiler<'a>>,
}

/// A test with its files read and its placeholders filled.
pub(super) struct Prepared<'t> {
    pub test: &'t Test,
    pub expected: Option<Vec<u8>>,
    pub program: Program,
}

impl<'a> TestRunner<'a> {
    pub fn prepare<'t>(&self, test: &'t Test) -> Result<Prepared<'t>> {
        if let Some(problem) = test.problem() {
            return Err(problem.into());
        }
        let directives = &test.settings.directives;
        let complain = |why: String| Complaint::in_file(&test.path, why);
        let places = self.places(test);
        let fill = |word: String| {
            places.iter().fold(word, |word, (name, value)| word.replace(name, value))
        };
        let mut flags = Vec::new();
        for text in directives.flags.iter() {
            flags.extend(split(text).map_err(complain)?.into_iter().map(fill));
        }
        let data =
            test.data_files().into_iter().map(|(name, path)| Ok((name, fs_err::read(path)?)));
        let program = Program {
            files: data.collect::<Result<_>>()?,
            sources: test.sources().map(|source| test.relative(source)).collect(),
            build_folder: Some(test.top.clone()),
            flags: Flags::of_words(flags, test.folder()),
            args: directives.arguments().map_err(complain)?.into_iter().map(fill).collect(),
            stdin: test.stdin_file.as_ref().map(fs_err::read).transpose()?,
            ..Program::default()
        };
        let expected = test.expected_file.as_deref().map(input::read_source).transpose()?;
        Ok(Prepared { test, expected, program })
    }

    /// The placeholders that stand for one word each.
    fn places(&self, test: &Test) -> [(&'static str, String); 4] {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        [
            ("{checkout}", text(&self.context.checkout_folder())),
            ("{dir}", text(test.folder())),
            ("{file}", text(&test.path)),
            ("{stem}", stem(&test.path)),
        ]
    }

    pub fn run(&self, prepared: &Prepared<'_>) -> Result<Observation<Behaviour>> {
        let Prepared { test, program, .. } = prepared;
        if let Some(command) = &test.settings.command {
            return self.run_command(prepared, command);
        }
        let (executor, subject) = (self.executor(test), self.subject());
        let refusal = || {
            let behaviour =
                |message: Option<_>| message.map_or(Behaviour::Accepted, Behaviour::Refused);
            Ok(executor.refusal(subject, program)?.map(|message| message.map(behaviour)))
        };
        if test.settings.directives.expects_refusal() {
            return refusal();
        }
        match executor.run(subject, program)? {
            // The expected file may hold this very message.
            Err(failure)
                if failure.bucket == Bucket::CompileFail && prepared.expects_diagnostics() =>
            {
                refusal()
            }
            run => Ok(run.map(|run| run.map(Behaviour::from))),
        }
    }

    /// One more round of runs, for a test that has failed. `first` is what it did then.
    pub fn rerun(
        &self,
        prepared: &Prepared<'_>,
        first: &Observation<Behaviour>,
        round: u8,
    ) -> Result<Vec<Observation<Behaviour>>> {
        let Prepared { test, program, .. } = prepared;
        if test.settings.command.is_some() || !matches!(first.as_deref(), Ok(Behaviour::Ran { .. }))
        {
            return (0..RERUNS).map(|_| self.run(prepared)).collect();
        }
        let runs = self.executor(test).rerun(self.subject(), program, round)?;
        Ok(runs.into_iter().map(|run| run.map(|run| run.map(Behaviour::from))).collect())
    }

    pub fn subject(&self) -> &Compiler<'a> {
        self.subject.as_ref().expect("a suite with a test to build does not open without a subject")
    }

    pub fn executor(&self, test: &Test) -> Executor<'a> {
        let rules = Rules {
            language: self.language,
            main_file: "test.c",
            time_limit: test.settings.time_limit(),
            keeps_warnings: true,
            ..Rules::new("tests", ["tests"; 2])
        };
        // A test can read any file, so no key could cover it.
        Executor::uncached(self.context, &rules)
    }

    fn run_command(
        &self,
        prepared: &Prepared<'_>,
        command: &str,
    ) -> Result<Observation<Behaviour>> {
        let Prepared { test, program, .. } = prepared;
        let lab = self.context.lab();
        let scratch = program.write(lab.scratch()?)?;
        let job = Job::new(Side::Subject, ["/bin/sh", "-c", &self.shell_line(prepared, command)])
            .stdin(program.stdin.clone())
            .one_pipe()
            .timeout(self.executor(test).time_limit())
            .output_limit(OUTPUT_LIMIT_BYTES)
            .alias(&test.top, ".")
            .alias(&self.context.checkout_folder(), ".");
        let ran = lab.run(&scratch, &job)?;
        let lacks_program = ran.output().end == End::Exited(NOT_FOUND)
            && ran.log().contains("not found")
            && test.settings.directives.exit != Some(NOT_FOUND);
        if lacks_program {
            let what =
                "could not be started; tests run in an empty folder, so write {checkout}/PATH";
            return Ok(Err(Failure {
                log: ran.log(),
                ..Failure::new(Side::Subject, Bucket::ToolMissing, what)
            }));
        }
        if let end @ End::Exited(status @ 1..) = &ran.output().end
            && test.settings.directives.expects_refusal()
        {
            if [NOT_EXECUTABLE, NOT_FOUND].contains(status) {
                return Ok(Err(ran.failure(Bucket::ToolMissing, "could not be started")));
            }
            if reports_a_crash(&ran, &scratch) {
                return Ok(Err(
                    ran.failure(Bucket::CompilerCrash, format!("compiler crashed: it {end}"))
                ));
            }
        }
        Ok(ran.observe(|printed| {
            let folder = scratch.path().as_os_str().as_encoded_bytes();
            let output = printed.stdout.replace(folder, "{scratch}");
            Ok(Behaviour::Ran { output, end: printed.end.clone(), diagnostics: String::new() })
        }))
    }

    /// The command for one test. Arguments that it has no place for come last.
    pub fn shell_line(&self, prepared: &Prepared<'_>, command: &str) -> String {
        self.shell_line_with(prepared, command, str::to_owned)
    }

    /// The same, after an edit of each word that is filled in.
    pub fn shell_line_with(
        &self,
        prepared: &Prepared<'_>,
        command: &str,
        edit: impl Fn(&str) -> String,
    ) -> String {
        let Prepared { test, program, .. } = prepared;
        let sources = test.further_sources.iter().map(|path| path.to_string_lossy().into_owned());
        let mut values = Vec::from_iter(self.places(test).map(|(name, word)| (name, vec![word])));
        values.extend([
            ("{args}", program.args.clone()),
            ("{flags}", program.flags.words.clone()),
            ("{with}", sources.collect()),
        ]);
        values.extend(
            self.subject.iter().map(|it| ("{subject}", it.toolchain.tool().words().to_vec())),
        );
        values.iter_mut().flat_map(|(_, words)| words).for_each(|word| *word = edit(word));
        let command = command.trim();
        let has_place = command.contains("{args}") || program.args.is_empty();
        let line =
            shell::fill(&[command, if has_place { "" } else { " {args}" }].concat(), &values);
        // As in a toolchain, `./run-test` is a program of the project's.
        let first = command.split(' ').next().unwrap_or_default();
        let checkout = self.context.checkout_folder();
        match first.contains('/') && !first.starts_with('/') && checkout.join(first).is_file() {
            true => format!("{}/{line}", quote(edit(&checkout.to_string_lossy()))),
            false => line,
        }
    }
}
