//! A program whose answer is the checkpoints that it prints.

use bstr::ByteSlice;
use diffboard_clanguage::optimiser::{END_OF_PROGRAM, Program as Generated, joint_text};
use diffboard_manifest::{Bucket, digest};

use super::RULES;
use super::cause::Reducer;
use crate::differential::{
    Compiler, Failed, Observer, Pipeline, Program, Run, failure_signature, gist,
};
use crate::lab::{End, Failure, Observed, without_name_numbers};
use crate::{Finding, Result, Signature, Verdict};

pub(super) struct Checkpoints<'a> {
    /// Without one, failures keep their whole programs and are not told apart.
    pub reducer: Option<Reducer<'a>>,
}

impl Checkpoints<'_> {
    pub const UNEXPLAINED: Self = Self { reducer: None };
}

impl Observer for Checkpoints<'_> {
    type Case = Generated;
    type Answer = String;

    fn program(&self, cases: &[&Generated]) -> Program {
        Program::new(RULES.main_file, joint_text(cases))
    }

    fn read(&self, cases: &[&Generated], run: &Run) -> Result<Vec<String>, Failure> {
        let output = run.output.to_str_lossy();
        if run.end != End::Exited(0) {
            // How far it came may be chance, so only a message is kept, such as a JIT's. A
            // checkpoint has two words.
            let mut lines = output.split(END_OF_PROGRAM).flat_map(str::lines);
            let message = lines.find(|line| line.split_whitespace().count() > 2);
            let after = message.and_then(gist).map(|message| format!(", after `{message}`"));
            let what = format!("built a program that {}{}", run.end, after.unwrap_or_default());
            return Err(Failure::new(run.side, Bucket::RunCrash, what));
        }
        Ok(match cases {
            [_] => vec![output.into()],
            _ => output.split_terminator(END_OF_PROGRAM).map(String::from).collect(),
        })
    }

    fn place(&self, _: &Generated) -> String {
        "a generated program".into()
    }

    fn judge(
        &self,
        _: &Generated,
        answer: &Observed<String>,
        expected: Option<&Observed<String>>,
    ) -> Verdict {
        Verdict::differing(answer, expected, |answer, expected| first_difference(answer, expected))
    }

    /// The names that a message quotes are numbered anew in each program.
    fn blame(&self, case: &Generated, _: &Compiler<'_>, failure: Failure) -> Option<Verdict> {
        let alike = Failure { log: without_name_numbers(&failure.log).into(), ..failure.clone() };
        let signature = failure_signature(RULES.oracle, &self.place(case), &alike)?;
        Some(Verdict::error(failure).signature(signature))
    }

    fn explain(
        &self,
        pipeline: &Pipeline<'_>,
        failed: Vec<Failed<'_, Generated, String>>,
    ) -> Result<Vec<Verdict>> {
        let explain = |failed: Failed<'_, Generated, String>| match &self.reducer {
            Some(reducer) => reducer.explain(pipeline, failed.case, failed.verdict),
            None => Ok(failed.verdict),
        };
        failed.into_iter().map(explain).collect()
    }
}

fn first_difference(actual: &str, expected: &str) -> Finding {
    let common = actual.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
    let line = |output: &str| output.lines().nth(common).unwrap_or("nothing more").to_string();
    let mut answer = line(actual);
    // The answer must change whenever any wrong checkpoint does.
    if !actual.lines().skip(common + 1).eq(expected.lines().skip(common + 1)) {
        answer += &format!(", and more (#{})", digest::short([actual]));
    }
    let signature = Signature::new(&format!("{} wrong code", RULES.oracle), "wrong code");
    Finding { bucket: Bucket::OutputDiff, signature, answer, expected: line(expected) }
}
