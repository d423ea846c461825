//! From reports to verdicts.

use diffboard_ctypes::{Scalar, Type};
use diffboard_manifest::{Bucket, Exhibit, Row, Side};

use super::RULES;
use super::call::Call;
use super::cause::{broken_rule, cause, guilty_part};
use super::class::Class;
use super::report::{ITSELF, Report, Wrong};
use super::runner::{Runner, is_build_failure};
use super::shrink::{Seen, shrink};
use super::{example, fields};
use crate::differential::{Varying, confirm, report_crash, subject_failure};
use crate::lab::{Failure, Observation};
use crate::{Finding, Result, Signature, Verdict};

const EXPECTED: &str = "every value arrives as it was sent";
/// The types that a compiler may lack altogether.
const OPTIONAL: [(Class, Scalar); 3] = [
    (Class::LongDouble, Scalar::LongDouble),
    (Class::Int128, Scalar::Int128),
    (Class::Complex, Scalar::DoubleComplex),
];

pub struct Judge<'a> {
    pub runner: Runner<'a>,
    /// The verdict on every call with a type that one of the compilers lacks.
    lacking: Vec<(Class, Verdict)>,
    /// Why not even the plainest call can be made.
    obstacle: Option<Failure>,
}

impl<'a> Judge<'a> {
    pub fn open(runner: Runner<'a>) -> Result<Self> {
        let obstacle = runner.obstacle(None)?;
        let trials = OPTIONAL.map(|(_, scalar)| Call::new(Type::Void, [scalar.into()]));
        let mut lacking = Vec::new();
        let observations = runner.observe(&trials.each_ref())?;
        for (((class, scalar), trial), seen) in OPTIONAL.into_iter().zip(&trials).zip(observations)
        {
            let Some(failure) = seen.err().filter(is_build_failure) else { continue };
            let note =
                format!("the {} cannot compile a call with `{}`", failure.side, scalar.name());
            let verdict = match failure.side {
                Side::Subject => {
                    let name = format!("{} lacks {}", RULES.oracle, class.name());
                    let signature =
                        Signature::new(&name, format!("{} does not compile", class.phrase()));
                    let verdict = Verdict::error(Failure { note, ..failure });
                    verdict.signature(signature).evidence(example::files(trial, ITSELF))
                }
                _ if class == Class::Int128 => Verdict::skip(note),
                _ => Verdict::error(failure),
            };
            lacking.push((class, verdict));
        }
        Ok(Self { runner, lacking, obstacle })
    }

    fn verdict_on_lack(&self, call: &Call) -> Option<Verdict> {
        let classes = Vec::from_iter(call.types().flat_map(Class::all_in));
        let lack = self.lacking.iter().find(|(class, _)| classes.contains(class));
        lack.map(|(_, verdict)| verdict.clone())
    }

    pub fn lacks_a_type_of(&self, call: &Call) -> bool {
        self.verdict_on_lack(call).is_some()
    }

    /// The calls are all generated, or all from one header.
    pub fn judge(&self, calls: &[&Call]) -> Result<Vec<Verdict>> {
        let obstacle = match calls.first().and_then(|call| call.header.clone()) {
            Some(header) => self.runner.obstacle(Some(header))?,
            None => self.obstacle.clone(),
        };
        if let Some(failure) = obstacle {
            return Ok(vec![subject_failure(RULES.oracle, "", failure); calls.len()]);
        }
        let mut verdicts = Vec::from_iter(calls.iter().map(|call| self.verdict_on_lack(call)));
        let open = Vec::from_iter((0..calls.len()).filter(|index| verdicts[*index].is_none()));
        let open_calls = Vec::from_iter(open.iter().map(|index| calls[*index]));
        let (observations, crash) = self.runner.observe_with_crash(&open_calls)?;
        let (mut failing, mut failures) = (Vec::new(), Vec::new());
        for (index, observation) in open.into_iter().zip(observations) {
            let seen = Seen { call: calls[index].clone(), observation };
            if verdicts[index].insert(verdict(&seen, &seen)).case().state().is_finding() {
                failing.push(index);
                failures.push(seen);
            }
        }
        for (index, verdict) in failing.into_iter().zip(self.judge_failures(failures)?) {
            verdicts[index] = Some(verdict);
        }
        let mut verdicts = Vec::from_iter(verdicts.into_iter().flatten());
        if let Some(crash) = crash {
            report_crash(RULES.oracle, crash, &mut verdicts);
        }
        Ok(verdicts)
    }

    /// Confirms each failure of the subject, and finds the cause of each diff.
    fn judge_failures(&self, failures: Vec<Seen>) -> Result<Vec<Verdict>> {
        let calls = Vec::from_iter(failures.iter().map(|seen| &seen.call));
        let repeated = self.runner.repeating().observe(&calls)?;
        let diffs = failures.iter().filter(|seen| is_diff(&seen.observation)).cloned().collect();
        let mut shrunk = shrink(&self.runner, diffs, is_diff, || true)?.into_iter();
        let judge = |(first, observation): (&Seen, Observation<Report>)| {
            let smallest = is_diff(&first.observation).then(|| shrunk.next()).flatten();
            let (call, smallest) = (&first.call, smallest.as_ref().unwrap_or(first));
            let varying = Varying {
                oracle: RULES.oracle,
                place: call.class().name(),
                bucket: RULES.varying_bucket,
                expected: EXPECTED.into(),
            };
            let again = verdict(&Seen { call: call.clone(), observation }, smallest);
            let confirmed =
                confirm(verdict(first, smallest), varying, |_| Ok(vec![again.clone()]))?;
            let size = call.arguments.len() + fields::count(call);
            Ok(confirmed.size(size).evidence(sources(call, smallest)))
        };
        failures.iter().zip(repeated).map(judge).collect()
    }
}

/// A short program for the smallest call. Where that would need the user's header, or assembly to
/// see a broken rule, it is only the prototype.
fn sources(call: &Call, smallest: &Seen) -> Vec<Exhibit> {
    let report = smallest.observation.as_ref().ok();
    if call.header.is_some() || report.is_some_and(|report| broken_rule(report).is_some()) {
        return vec![Exhibit::source("call.h", call.listing())];
    }
    let fault = report.and_then(|report| report.fault());
    example::files(&smallest.call, fault.map_or(ITSELF, |wrong| wrong.direction))
}

pub fn is_diff(observation: &Observation<Report>) -> bool {
    observation.as_ref().is_ok_and(|report| report.fault().is_some())
}

/// The verdict on one run of a call. A diff is named after the smallest call that fails too.
pub fn verdict(seen: &Seen, smallest: &Seen) -> Verdict {
    let report = match &seen.observation {
        Ok(report) => report,
        Err(failure) => {
            return subject_failure(RULES.oracle, seen.call.class().name(), failure.clone());
        }
    };
    if let Some(control) = &report.control {
        let what = "gets the call wrong when it calls itself";
        let failure = Failure::new(Side::Reference, Bucket::BadOutput, what);
        let log = format!("{}\n{}", seen.call, control.lines.join("\n"));
        return Verdict::error(Failure { log, ..failure });
    }
    let least = smallest.observation.as_ref().unwrap_or(report);
    let verdict = Verdict::against_truth(report, |report| {
        report.fault()?;
        let directions = Vec::from_iter(report.wrong.iter().map(|wrong| wrong.direction));
        Some(Finding {
            bucket: Bucket::CallDiff,
            signature: cause(&smallest.call, least),
            answer: format!("wrong when {}", directions.join(", and when ")),
            expected: EXPECTED.into(),
        })
    });
    if report.is_right() {
        return verdict;
    }
    let mut facts = vec![("smallest failing call".into(), smallest.call.to_string())];
    facts.extend(guilty_part(&smallest.call, least).map(|part| ("at fault".into(), part)));
    facts.push(("whole call".into(), seen.call.to_string()));
    verdict
        .evidence([Exhibit::Facts(facts)])
        .evidence(report.wrong.iter().map(sent_against_received))
}

fn sent_against_received(wrong: &Wrong) -> Exhibit {
    let (sent, received) = wrong.sent_and_received();
    let label = format!("received when {}", wrong.direction);
    Exhibit::outputs((&label, received.as_bytes()), ("sent", sent.as_bytes()))
}
