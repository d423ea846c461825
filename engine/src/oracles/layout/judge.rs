//! From a batch of types to their verdicts.

use std::borrow::Cow;

use diffboard_manifest::{Basis, Bucket, Row, Side};

use super::case::{Origin, TypeCase};
use super::compare;
use super::compilers::Compilers;
use super::measure::{Measurements, Measurer, RULES};
use super::probe::{Facts, Method};
use crate::c::syntax::Unreadable;
use crate::costs::{Cost, Costs};
use crate::differential::{Varying, confirm, report_crash, subject_failure};
use crate::lab::Failure;
use crate::{Result, Verdict};

/// Marks a type of which only the excerpt was measured, as a compiler rejects its header.
const ISOLATED: &str = "isolated";

/// The verdicts from measuring a batch once.
struct Round {
    verdicts: Vec<Verdict>,
    /// The cases that the subject failed, where no second compile has shown the same yet.
    unconfirmed: Vec<usize>,
    crash: Option<Failure>,
    compiled: Option<Compiled>,
}

/// How the subject and the reference compiled a whole batch, and what that cost each.
type Compiled = [(Method, Cost); 2];

/// A batch as one compiler gets it: the cases, or their excerpts if it rejects their header.
struct Batch<'a> {
    measurer: &'a Measurer<'a>,
    cases: Vec<Cow<'a, TypeCase>>,
    header_failure: Option<Failure>,
}

impl<'a> Batch<'a> {
    fn new(measurer: &'a Measurer<'a>, cases: &[&'a TypeCase]) -> Result<Self> {
        let header_failure = match cases.first().and_then(|case| case.header()) {
            Some(header) => measurer.header_failure(header)?,
            None => None,
        };
        let buildable = |case: &&'a TypeCase| match header_failure {
            Some(_) => Cow::Owned(case.isolated()),
            None => Cow::Borrowed(*case),
        };
        Ok(Self { measurer, cases: cases.iter().map(buildable).collect(), header_failure })
    }

    fn measure(&self, picked: &[usize], asked: Facts, judged: Facts) -> Result<Measurements> {
        let cases = Vec::from_iter(picked.iter().map(|index| &*self.cases[*index]));
        self.measurer.measure(&cases, asked, judged)
    }
}

impl Compilers<'_> {
    pub fn judge_one(&self, case: &TypeCase, facts: Facts) -> Result<Verdict> {
        Ok(self.judge(&[case], &[case], facts)?.remove(0))
    }

    /// The subject is given `shown` and the reference `cases`, which differ only in a proof.
    /// The cases must be able to share a compile.
    pub fn judge(
        &self,
        shown: &[&TypeCase],
        cases: &[&TypeCase],
        facts: Facts,
    ) -> Result<Vec<Verdict>> {
        Ok(self.judge_and_confirm(shown, cases, facts)?.0)
    }

    /// Judges a batch of the suite's own cases, and adds its probe to the run's costs.
    pub fn judge_batch(&self, cases: &[&TypeCase], facts: Facts) -> Result<Vec<Verdict>> {
        let (verdicts, compiled) = self.judge_and_confirm(cases, cases, facts)?;
        let context = self.subject.executor.context;
        let is_recorded = context.checkout.is_some() && self.description.basis == Basis::Reference;
        if let Some([(method, subject), (reference_method, reference)]) = compiled
            && is_recorded
        {
            // A ratio means something only if both sides compiled the same probe.
            let reference = match reference_method == method {
                true => Some(reference),
                false => self.reference.cost(cases, facts, method)?,
            };
            if let Some(reference) = reference {
                context.engine.costs.add(&context.suite.name, Costs { subject, reference });
            }
        }
        Ok(verdicts)
    }

    fn judge_and_confirm(
        &self,
        shown: &[&TypeCase],
        cases: &[&TypeCase],
        facts: Facts,
    ) -> Result<(Vec<Verdict>, Option<Compiled>)> {
        if let Some(reason) = self.skip {
            return Ok((vec![Verdict::skip(reason); cases.len()], None));
        }
        if let Origin::Unreadable(why @ Unreadable::TooManyMembers) = cases[0].origin {
            // A compiler may take as long over it as we would.
            return Ok((vec![error(cases[0], unreadable(why))], None));
        }
        let Round { mut verdicts, unconfirmed, crash, compiled } =
            self.round(&self.subject, shown, cases, facts)?;
        let (shown_again, again): (Vec<_>, Vec<_>) =
            unconfirmed.iter().map(|index| (shown[*index], cases[*index])).unzip();
        let second = self.round(&self.subject.without_cache(), &shown_again, &again, facts)?;
        for (index, second) in unconfirmed.into_iter().zip(second.verdicts) {
            let varying = Varying {
                oracle: RULES.oracle,
                place: "a type's layout",
                bucket: RULES.varying_bucket,
                expected: "one layout on every run".into(),
            };
            verdicts[index] =
                confirm(verdicts[index].clone(), varying, |_| Ok(vec![second.clone()]))?;
        }
        if let Some(crash) = crash {
            report_crash(RULES.oracle, crash, &mut verdicts);
        }
        Ok((verdicts, compiled))
    }

    fn round(
        &self,
        subject: &Measurer<'_>,
        shown: &[&TypeCase],
        cases: &[&TypeCase],
        facts: Facts,
    ) -> Result<Round> {
        let (subject, reference) =
            (Batch::new(subject, shown)?, Batch::new(&self.reference, cases)?);
        let all = Vec::from_iter(0..cases.len());
        let Measurements { each: ours, crash, compiled } = subject.measure(&all, facts, facts)?;
        let Measurements { each: theirs, compiled: by_reference, .. } =
            reference.measure(&all, facts, facts)?;

        // A diff is measured again in full, to draw it and to name its cause.
        let differs = |index: &usize| {
            ours[*index].is_ok() && theirs[*index].is_ok() && ours[*index] != theirs[*index]
        };
        let differing = Vec::from_iter(all.into_iter().filter(differs));
        let mut our_details = subject.measure(&differing, Facts::All, facts)?.each.into_iter();
        let mut their_details = reference.measure(&differing, Facts::All, facts)?.each.into_iter();

        let header_failure = reference.header_failure.as_ref().or(subject.header_failure.as_ref());
        let mut round = Round {
            verdicts: Vec::with_capacity(cases.len()),
            unconfirmed: Vec::new(),
            crash,
            compiled: compiled
                .zip(by_reference)
                .filter(|_| header_failure.is_none())
                .map(Into::into),
        };
        for (index, case) in cases.iter().enumerate() {
            let mut is_confirmed = false;
            let verdict = match (&ours[index], &theirs[index], &case.origin, header_failure) {
                (Ok(ours), Ok(theirs), origin, _) if ours != theirs => {
                    let (our_detail, their_detail) = (our_details.next(), their_details.next());
                    let details =
                        our_detail.and_then(Result::ok).zip(their_detail.and_then(Result::ok));
                    let details = details.as_ref().map(|(ours, theirs)| (&**ours, &**theirs));
                    is_confirmed = details.is_some_and(|(detail, _)| ours.is_part_of(detail));
                    match origin {
                        Origin::Unreadable(why) => error(case, unreadable(*why)),
                        _ => compare::verdict(case, facts, (ours, theirs), details),
                    }
                }
                // An excerpt has the reference's types and macros, so it never earns a pass.
                (Ok(_), Ok(_), _, Some(failure)) => error(case, rejected_header(failure)),
                // What the reference rejects is not a fair question for the subject.
                (.., Some(failure)) if reference.header_failure.is_some() => {
                    error(case, rejected_header(failure))
                }
                (_, Err(failure), ..) => error(case, failure.clone()),
                (_, _, Origin::Unreadable(why), _) => error(case, unreadable(*why)),
                (Err(failure), ..) => error(case, failure.clone()),
                (Ok(ours), Ok(theirs), ..) => compare::verdict(case, facts, (ours, theirs), None),
            };
            let may_repeat = ours[index].as_ref().err().is_none_or(Failure::is_repeatable);
            if verdict.case().state().is_finding() && may_repeat && !is_confirmed {
                round.unconfirmed.push(index);
            }
            round.verdicts.push(if header_failure.is_some() {
                verdict.tag(ISOLATED)
            } else {
                verdict
            });
        }
        Ok(round)
    }
}

fn unreadable(why: Unreadable) -> Failure {
    Failure::new(Side::Harness, Bucket::BadOutput, format!("cannot list the members: {why}"))
}

/// Rewords a failure to build a header for one of its types.
fn rejected_header(failure: &Failure) -> Failure {
    let note = match (failure.bucket, failure.side) {
        (Bucket::CompileFail, Side::Reference) => {
            "the reference could not build the header; if it needs an earlier include or a -D, \
             set the suite's `prelude` or `flags`"
        }
        (Bucket::CompileFail, _) => "the subject could not build the header",
        _ => &failure.note,
    };
    Failure { note: note.into(), ..failure.clone() }
}

fn error(case: &TypeCase, failure: Failure) -> Verdict {
    let source = (failure.bucket != Bucket::ToolMissing).then(|| compare::source(case));
    let verdict = match failure.side {
        Side::Reference => RULES.unanswered.verdict(failure),
        _ => subject_failure(RULES.oracle, "", failure),
    };
    verdict.evidence(source)
}
