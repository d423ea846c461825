//! Asks a compiler about a program with one fault, with its valid twin as the control.

use diffboard_clanguage::invalid::{Joint, Pair, Twin};
use diffboard_clanguage::{Construct, Dialect};
use diffboard_manifest::{Bucket, Exhibit, Side};
use regex::regex;

use super::{RULES, cause, compile_case, compile_only};
use crate::differential::{Attempt, Compiler, Failed, Observer, Pipeline, Program, Run};
use crate::lab::{Failure, Observation, Observed};
use crate::messages::{self, Severity};
use crate::oracles::c_language::features::lacking;
use crate::{Finding, Result, Verdict};

pub(super) const VALID_FILE: &str = "valid.c";
const ON_THE_TWIN: &str = " (the valid twin)";

pub(super) struct Case {
    pub pair: Pair,
    /// Which twin stands in the faulty one's place. A proof puts the valid one there, since that is
    /// what a compiler without the check sees.
    pub shown: Twin,
}

impl Case {
    pub fn new(pair: Pair) -> Self {
        Self { pair, shown: Twin::Faulty }
    }

    pub fn faulty(&self) -> Program {
        compile_only(RULES.main_file, self.pair.twin(self.shown))
    }

    pub fn valid(&self) -> Program {
        compile_only(VALID_FILE, self.pair.twin(Twin::Valid))
    }

    /// Points at the fault, by the lines in which the twins differ.
    fn difference(&self) -> Exhibit {
        let [faulty, valid] = [Twin::Faulty, Twin::Valid].map(|twin| self.pair.twin(twin));
        let pairs = (1..).zip(faulty.lines().zip(valid.lines()));
        let lines = pairs.filter(|(_, (faulty, valid))| faulty != valid).map(
            |(number, (faulty, valid))| {
                format!("line {number}: {}\nvalid twin: {}", faulty.trim(), valid.trim())
            },
        );
        Exhibit::log("the fault", Vec::from_iter(lines).join("\n"))
    }
}

/// What a compiler that accepts the valid twin makes of the fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    /// A refusal, or a warning that the valid twin does not get.
    Diagnosed,
    Silent,
    /// Only warnings that the valid twin gets too.
    SameWarnings,
}

pub(super) struct Twins {
    /// Whether the subject's dialect is C23, whose differences are then none of its faults.
    pub is_c23: bool,
}

fn joint(cases: &[&Case], twin: impl Fn(&Case) -> Twin) -> Joint {
    Joint::new(cases.iter().map(|case| (&case.pair, twin(case))))
}

/// The positions of the cases in which a log has an error.
fn with_errors(joint: &Joint, log: &str) -> Vec<usize> {
    let errors = messages::read(log).filter(|it| it.severity == Severity::Error);
    errors.filter_map(|it| joint.pair_at(it.line)).collect()
}

/// A log's warnings, without what tells the twins apart anyway: places, and the numbers in names.
/// The twins use different operands, so a warning about something unused is not about the fault.
fn warnings(log: &str) -> Vec<String> {
    let unused = regex!(r"(?i-u)unused|not used|no effect");
    let placed = Vec::from_iter(messages::read(log).filter(|it| it.severity != Severity::Note));
    let texts = match placed.is_empty() {
        true => log.lines().filter(|line| !line.trim().is_empty()).collect(),
        false => Vec::from_iter(placed.iter().map(|it| it.text)),
    };
    let plain = |text: &str| {
        text.replace(VALID_FILE, RULES.main_file).replace(|it: char| it.is_ascii_digit(), "")
    };
    texts.into_iter().filter(|text| !unused.is_match(text)).map(plain).collect()
}

/// Has a valid program compiled. A refusal is a failure here.
fn accepted(attempt: &Attempt<'_>, program: &Program) -> Result<Observation<Run>> {
    let refusal = |run: Run| match run.is_refused() {
        false => Ok(run),
        true => Err(Failure {
            log: run.warnings.clone(),
            ..run.failure(Bucket::CompileFail, "refused a program")
        }),
    };
    let run = attempt.run(program)?.and_then(|run| run.try_map(refusal));
    Ok(run.map_err(|failure| match failure.bucket {
        Bucket::ToolMissing => failure,
        _ => Failure { note: failure.note + ON_THE_TWIN, ..failure },
    }))
}

/// Compiles the faulty twin alone.
fn answer(attempt: &Attempt<'_>, case: &Case) -> Result<Result<Answer, Failure>> {
    let run = match compile_case(attempt, case.faulty())? {
        Ok(run) if run.is_refused() => return Ok(Ok(Answer::Diagnosed)),
        Ok(run) => run,
        Err(failure) => return Ok(Err(failure)),
    };
    let given = warnings(&run.warnings);
    if given.is_empty() {
        return Ok(Ok(Answer::Silent));
    }
    Ok(accepted(attempt, &case.valid())?.map(|control| {
        let usual = warnings(&control.warnings);
        let count = |all: &[String], one: &String| all.iter().filter(|it| *it == one).count();
        let is_new = |one: &String| count(&given, one) > count(&usual, one);
        if given.iter().any(is_new) { Answer::Diagnosed } else { Answer::SameWarnings }
    }))
}

/// Which faulty twins get an error in a shared program. A compiler gives up after some errors, so
/// the others are tried together again.
fn refused_together(attempt: &Attempt<'_>, cases: &[&Case]) -> Result<Vec<bool>> {
    let mut is_refused = vec![false; cases.len()];
    loop {
        let is_open = |place: &usize| !is_refused[*place] && !cases[*place].pair.rule.is_alone;
        let open = Vec::from_iter((0..cases.len()).filter(is_open));
        if open.len() < 2 {
            return Ok(is_refused);
        }
        let joint = joint(&Vec::from_iter(open.iter().map(|place| cases[*place])), |it| it.shown);
        let run = attempt.run(&compile_only(RULES.main_file, joint.text.clone()))?;
        let refused = run.map_or(Vec::new(), |run| with_errors(&joint, &run.warnings));
        if refused.is_empty() {
            return Ok(is_refused);
        }
        refused.into_iter().for_each(|place| is_refused[open[place]] = true);
    }
}

/// The most unusual construct of a pair that the subject refuses even in its plainest use.
fn lacked(pipeline: &Pipeline<'_>, pair: &Pair) -> Result<Option<Construct>> {
    for &construct in &pair.constructs {
        let Some(text) = construct.plainest_use() else { continue };
        let run =
            pipeline.executor.run(&pipeline.sides.levels[0], &compile_only(VALID_FILE, text))?;
        if run.is_ok_and(|run| run.is_refused()) {
            return Ok(Some(construct));
        }
    }
    Ok(None)
}

impl Observer for Twins {
    type Case = Case;
    type Answer = Answer;

    /// The valid twins. Each faulty one is a program of its own, since a refusal ends a compiler.
    fn program(&self, cases: &[&Case]) -> Program {
        match cases {
            [case] => case.valid(),
            _ => compile_only(VALID_FILE, joint(cases, |_| Twin::Valid).text),
        }
    }

    fn read(&self, _: &[&Case], _: &Run) -> Result<Vec<Answer>, Failure> {
        unreachable!("`observe` reads the runs")
    }

    fn observe(&self, attempt: &Attempt<'_>, cases: &[&Case]) -> Result<Observation<Vec<Answer>>> {
        let control = match accepted(attempt, &self.program(cases))? {
            Ok(control) => control,
            Err(failure) => return Ok(Err(failure)),
        };
        // Only the reference is trusted to go on after an error, and to say where each one is.
        let is_refused = match attempt.side() {
            Side::Subject => vec![false; cases.len()],
            _ => refused_together(attempt, cases)?,
        };
        let mut answers = Vec::new();
        for (case, is_refused) in cases.iter().zip(is_refused) {
            match if is_refused { Ok(Answer::Diagnosed) } else { answer(attempt, case)? } {
                Ok(answer) => answers.push(answer),
                Err(failure) if cases.len() == 1 => return Ok(Err(failure)),
                Err(_) => break,
            }
        }
        Ok(Ok(control.map(|_| answers)))
    }

    fn suspects(&self, cases: &[&Case], failure: &Failure) -> Vec<usize> {
        with_errors(&joint(cases, |_| Twin::Valid), &failure.log)
    }

    fn is_isolated(&self) -> bool {
        true
    }

    fn place(&self, case: &Case) -> String {
        case.pair.rule.title()
    }

    fn vet(&self, _: &Case, expected: &Observed<Answer>) -> Option<Verdict> {
        (**expected != Answer::Diagnosed)
            .then(|| Verdict::skip("the reference has no message for this fault either"))
    }

    fn judge(
        &self,
        case: &Case,
        answer: &Observed<Answer>,
        _: Option<&Observed<Answer>>,
    ) -> Verdict {
        let rule = case.pair.rule;
        match **answer {
            Answer::Silent | Answer::SameWarnings
                if self.is_c23 && rule.lifted_by.contains(&Dialect::C23) =>
            {
                Verdict::skip("the subject follows C23, which lifts this rule")
            }
            Answer::SameWarnings => {
                let what = "says the same about the valid twin, so the case shows nothing";
                Verdict::error(Failure::new(Side::Subject, Bucket::BadOutput, what))
                    .signature(cause::of_rule(rule, Bucket::BadOutput))
            }
            _ => Verdict::against_truth(answer, |answer| {
                (*answer == Answer::Silent).then(|| Finding {
                    bucket: Bucket::NotRefused,
                    signature: cause::of_rule(rule, Bucket::NotRefused),
                    answer: "no message".into(),
                    expected: "an error or a warning".into(),
                })
            }),
        }
    }

    fn blame(&self, case: &Case, _: &Compiler<'_>, failure: Failure) -> Option<Verdict> {
        let is_obsolete = case.pair.constructs.iter().any(|it| it.is_obsolete());
        let signature = match (cause::is_compilers(&failure), failure.note.ends_with(ON_THE_TWIN)) {
            (false, _) => return None,
            (true, true) if self.is_c23 && is_obsolete && failure.bucket == Bucket::CompileFail => {
                return Some(Verdict::skip(
                    "the subject follows C23, in which neither twin is valid",
                ));
            }
            (true, true) => cause::of_valid_code(&failure),
            (true, false) => cause::of_rule(case.pair.rule, failure.bucket),
        };
        Some(Verdict::error(failure).signature(signature))
    }

    fn explain(
        &self,
        pipeline: &Pipeline<'_>,
        failed: Vec<Failed<'_, Case, Answer>>,
    ) -> Result<Vec<Verdict>> {
        let explain = |Failed { case, mut verdict, answer, .. }: Failed<'_, Case, Answer>| {
            let Some(failure) = answer.err().filter(|it| it.note.ends_with(ON_THE_TWIN)) else {
                return Ok(verdict.evidence([case.difference()]));
            };
            if failure.bucket == Bucket::CompileFail
                && let Some(construct) = lacked(pipeline, &case.pair)?
            {
                verdict = lacking(verdict, RULES.oracle, construct);
            }
            Ok(pipeline.show(verdict, &case.valid()))
        };
        failed.into_iter().map(explain).collect()
    }

    fn example(&self, case: &Case) -> Program {
        case.faulty()
    }
}
