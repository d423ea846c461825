//! A subject that runs the program itself, so that its messages and the program's output come together.

use bstr::ByteSlice;
use diffboard_manifest::Bucket;
use regex::bytes::regex;

use super::limits::{repeated, varied};
use super::{Compiler, Executor, Goal, Program, Run};
use crate::Result;
use crate::lab::{End, Failure, Observation, Ran, Scratch};
use crate::toolchain::reports_a_crash;

impl Executor<'_> {
    /// One run, or several.
    pub(super) fn interpret(
        &self,
        compiler: &Compiler<'_>,
        program: &Program,
        is_repeat: bool,
    ) -> Result<Vec<Observation<Run>>> {
        let (scratch, unfit) = self.prepare(compiler, program)?;
        if let Some(failure) = compiler.toolchain.tool().missing().or(unfit) {
            return Ok(vec![Err(failure)]);
        }
        let calls = self.calls(compiler, program, self.rules.output());
        let (own, others) = calls.split_last().expect("a build has a call");
        for call in others {
            if let Err(failure) = call.build(self, &scratch)? {
                return Ok(vec![Err(failure)]);
            }
        }
        // Unless the program has a limit of its own, it gets a compiler's too.
        let limit =
            program.time_limit.unwrap_or(self.time_limit().max(self.context.lab().timeout()));
        let job = self.limit(program.start(own.job().program()), compiler, Some(limit));
        repeated(is_repeat, |repeat| {
            let copy = is_repeat.then(|| self.copy(program, &scratch)).transpose()?;
            let scratch = copy.as_ref().unwrap_or(&scratch);
            let ran = self.context.lab().run(scratch, &varied(job.clone(), repeat))?;
            let run = ran.observe(|output| Ok(Run::of(compiler.side(), output, scratch)));
            let run = run.and_then(|run| run.try_map(|run| read(run, program, &ran, scratch)));
            Ok((run, Some(ran.output().clone())))
        })
    }
}

/// The compiler speaks before the program starts. It has refused the program if it names an error
/// there, and ends with a status that says so. If a signal ends it instead, it has crashed.
fn read(mut run: Run, program: &Program, ran: &Ran, scratch: &Scratch) -> Result<Run, Failure> {
    let printed = if program.has_two_pipes { &mut run.stderr } else { &mut run.output };
    let lines = printed
        .lines_with_terminator()
        .map_while(|line| Some((kind_of(line, program)?, line.len())));
    let lines = Vec::from_iter(lines);
    let has_error = lines.iter().any(|(kind, _)| *kind == Line::Error);
    let is_refused = has_error && matches!(run.end, End::Exited(1..=128 | 160..));
    let is_signalled = matches!(run.end, End::Signalled(_));
    let messages = lines.iter().take_while(|(kind, _)| is_refused || *kind == Line::Remark);
    let length: usize = messages.map(|(_, length)| length).sum();
    run.warnings = ran.scrub(&printed.drain(..length).as_slice().trim_ascii_end().to_str_lossy());
    match program.goal {
        Goal::Run if is_refused => {
            Err(ran.failure(Bucket::CompileFail, "could not build the case"))
        }
        Goal::Run if !(has_error && is_signalled) => Ok(run),
        _ if is_signalled || reports_a_crash(ran, scratch) => {
            Err(ran.failure(Bucket::CompilerCrash, format!("compiler crashed: it {}", run.end)))
        }
        _ => Ok(Run { end: End::Exited(is_refused.into()), ..run }),
    }
}

#[derive(PartialEq)]
enum Line {
    /// A warning, or what stands around a message.
    Remark,
    Error,
}

/// A compiler's line starts with a place in a source, or with its own name.
fn kind_of(line: &[u8], program: &Program) -> Option<Line> {
    let context = regex!(r"(?-u)^(?:In file included from | +(?:from \S+:[0-9]|[0-9]* *\| |\^))");
    let own = regex!(
        r"(?-u)^(?:\S+\.h:[0-9]+:|[-\w.]+: (?:fatal error|error|warning): |can not load symbol )"
    );
    let names = |source: &String| {
        line.strip_prefix(source.as_bytes()).is_some_and(|rest| matches!(rest, [b':' | b'(', ..]))
    };
    if !own.is_match(line) && !program.sources.iter().any(names) {
        return context.is_match(line).then_some(Line::Remark);
    }
    let is_remark = ["warning", "note:", "In function"].iter().any(|word| line.contains_str(word));
    Some(if is_remark { Line::Remark } else { Line::Error })
}
