//! How a case is observed: by what it prints, or by the tokens that the preprocessor makes of it.

use std::cell::LazyCell;

use bstr::ByteSlice;
use diffboard_clanguage::{Case, Construct, END_OF_CASE, Sources};
use diffboard_manifest::{Bucket, Exhibit, Outcome, digest};

use super::features::Features;
use super::{RULES, cause};
use crate::differential::{Failed, Goal, Observer, Pipeline, Program, Run};
use crate::lab::{End, Failure, Observed};
use crate::{Finding, Result, Verdict, messages, tokens};

pub(super) struct Printed<'f> {
    pub features: &'f Features<'f>,
}

pub(super) fn program(sources: Sources) -> Program {
    let names = sources.files.iter().map(|(name, _)| name.clone());
    let mut program = Program {
        sources: names.filter(|name| name.ends_with(".c")).collect(),
        files: sources.files.into_iter().map(|(name, text)| (name, text.into())).collect(),
        goal: if sources.is_preprocessed { Goal::Preprocess } else { Goal::Run },
        ..Program::default()
    };
    program.flags.words = sources.options;
    program
}

/// Each token and a space, with a new line wherever a statement or a case ends.
pub(super) fn token_lines(text: &[u8]) -> String {
    let written = |token: &[u8]| match &*token.to_str_lossy() {
        last @ (";" | "]" | "{" | END_OF_CASE) => format!("{last}\n"),
        other => format!("{other} "),
    };
    tokens::split(text).map(|token| written(&text[token])).collect()
}

/// Names the first observation that differs.
fn difference(case: &Case, actual: &str, expected: &str) -> Finding {
    let common = actual.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
    let line = |output: &str| output.lines().nth(common).unwrap_or("nothing more").to_string();
    let mut answer = line(actual);
    // The answer must change whenever any wrong observation does.
    if !actual.lines().skip(common + 1).eq(expected.lines().skip(common + 1)) {
        answer += &format!(", and more (#{})", digest::short([actual]));
    }
    Finding {
        bucket: Bucket::OutputDiff,
        signature: cause::signature(RULES.oracle, case.subject(), Bucket::OutputDiff),
        answer,
        expected: line(expected),
    }
}

impl Observer for Printed<'_> {
    type Case = Case;
    type Answer = String;

    fn program(&self, cases: &[&Case]) -> Program {
        program(Sources::of(cases))
    }

    fn read(&self, cases: &[&Case], run: &Run) -> Result<Vec<String>, Failure> {
        let mut output = match cases[0].is_preprocessed() {
            true => token_lines(&run.output),
            false => run.output.to_str_lossy().into_owned(),
        };
        let fail = |bucket, what: &str| run.failure(bucket, format!("built a program that {what}"));
        match &run.end {
            End::Exited(0) => {}
            // Alone, a wrong status is one more observation.
            End::Exited(status) if cases.len() == 1 => output += &format!("exit-status {status}\n"),
            end => return Err(fail(Bucket::RunCrash, &end.to_string())),
        }
        if cases.len() == 1 {
            return Ok(vec![output]);
        }
        let end = format!("{END_OF_CASE}\n");
        let shares = Vec::from_iter(output.split_terminator(&end).map(String::from));
        match output.ends_with(&end) && shares.len() == cases.len() {
            true => Ok(shares),
            false => Err(fail(Bucket::BadOutput, "did not run all its cases")),
        }
    }

    fn place(&self, case: &Case) -> String {
        case.subject().title().into()
    }

    fn judge(
        &self,
        case: &Case,
        answer: &Observed<String>,
        expected: Option<&Observed<String>>,
    ) -> Verdict {
        let verdict = Verdict::differing(answer, expected, |a, b| difference(case, a, b));
        let outputs = expected.filter(|_| verdict.outcome() == Outcome::Diff).map(|expected| {
            Exhibit::outputs(("subject", answer.as_bytes()), ("reference", expected.as_bytes()))
        });
        verdict.evidence(outputs)
    }

    /// The cases that the message points at, and all that need a feature which those show to be
    /// missing.
    fn suspects(&self, cases: &[&Case], failure: &Failure) -> Vec<usize> {
        if cases.iter().any(|case| case.constructs().contains(&Construct::LineNumber)) {
            return Vec::new();
        }
        let sources = LazyCell::new(|| Sources::of(cases));
        let errors =
            messages::read(&failure.log).filter(|it| it.severity == messages::Severity::Error);
        let mut places = Vec::from_iter(errors.filter_map(|it| sources.case_at(it.file, it.line)));
        let missing =
            |place: &usize| self.features.missing_from(cases[*place].constructs()).ok().flatten();
        let missing = Vec::from_iter(places.iter().filter_map(missing));
        let needs_one =
            |place: &usize| missing.iter().any(|it| cases[*place].constructs().contains(it));
        places.extend((0..cases.len()).filter(needs_one));
        places
    }

    fn explain(
        &self,
        pipeline: &Pipeline<'_>,
        failed: Vec<Failed<'_, Case, String>>,
    ) -> Result<Vec<Verdict>> {
        let failed = failed.into_iter().map(|it| (it.case, it.verdict, it.answer.err()));
        cause::name_causes(self, pipeline, failed.collect())
    }
}
