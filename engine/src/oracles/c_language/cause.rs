//! Names the construct that a failure depends on.
//!
//! If the plainest program fails in the same way, no construct is the cause. If the subject refuses
//! a case and lacks one of its constructs, that is the cause. Otherwise the case is written again
//! with nothing optional. If it still fails, the cause is what the case is about. If not, its
//! constructs are taken out one by one, the most unusual first, and the cause is the one whose
//! removal ends the failure. A compiler that then gives another message has met another bug.

use diffboard_clanguage::{Case, Construct};
use diffboard_manifest::{Bucket, Row};

use super::RULES;
use super::features::lacking;
use super::printed::Printed;
use crate::differential::{Pipeline, VARYING_PART};
use crate::lab::{Failure, Observation, hides_a_crash, unquoted_gist};
use crate::{Result, Signature, Verdict};

/// The failures that are named after a construct, and how a title words each.
const FAILURES: [(Bucket, &str); 6] = [
    (Bucket::OutputDiff, "wrong result with"),
    (Bucket::CompileFail, "the subject rejects valid code with"),
    (Bucket::CompilerCrash, "the subject crashes on"),
    (Bucket::RunCrash, "the program crashes with"),
    (Bucket::Timeout, "a hang with"),
    (Bucket::OutputFlood, "endless output with"),
];

pub(super) fn signature(oracle: &str, construct: Construct, bucket: Bucket) -> Signature {
    let what = FAILURES.iter().find(|(it, _)| *it == bucket).map_or("fails with", |(_, what)| what);
    let ending = if bucket == Bucket::OutputDiff { "" } else { bucket.word() };
    let name = format!("{oracle} {} {ending}", construct.name());
    Signature::new(&name, format!("{what} {}", construct.title()))
}

/// For a build that fails without a message, which is mostly a crash that a driver hides.
fn silent_signature(construct: Construct) -> Signature {
    let name = format!("{} {} silent {}", RULES.oracle, construct.name(), Bucket::CompileFail);
    Signature::new(&name, format!("the subject fails without a message on {}", construct.title()))
}

/// The construct of a case that a signature names, if it names one.
pub(super) fn named_by(slug: &str, case: &Case) -> Option<Construct> {
    let is_named = |construct: &Construct| {
        let all = FAILURES.iter().map(|(bucket, _)| signature(RULES.oracle, *construct, *bucket));
        all.chain([silent_signature(*construct)]).any(|it| it.slug() == slug)
    };
    case.constructs().iter().copied().find(is_named)
}

/// A plainer form of a case, with the construct that it is the first to lack.
type Version = (Construct, Case);

/// What a plainer version shares with its case, if both meet one bug.
struct Symptom {
    bucket: Bucket,
    is_silent: bool,
    /// The compiler's, unless it varies from build to build.
    message: Option<String>,
}

impl Symptom {
    fn new(bucket: Bucket, failure: Option<&Failure>) -> Self {
        let is_compilers = matches!(bucket, Bucket::CompileFail | Bucket::CompilerCrash);
        let log = failure.filter(|_| is_compilers).map(|failure| &*failure.log);
        Self {
            bucket,
            is_silent: bucket == Bucket::CompileFail && log.is_some_and(hides_a_crash),
            message: log.filter(|it| !it.contains(VARYING_PART)).and_then(unquoted_gist),
        }
    }

    fn signature(&self, construct: Construct) -> Signature {
        match self.is_silent {
            true => silent_signature(construct),
            false => signature(RULES.oracle, construct, self.bucket),
        }
    }

    fn is_that_of(
        &self,
        actual: &Observation<String>,
        expected: Option<&Observation<String>>,
    ) -> bool {
        match (actual, expected) {
            (Err(failure), _) => {
                let other = Self::new(failure.bucket, Some(failure));
                (self.bucket, self.is_silent) == (other.bucket, other.is_silent)
                    && (self.message.is_none() || self.message == other.message)
            }
            (Ok(actual), Some(Ok(expected))) => **actual != **expected,
            (Ok(_), _) => false,
        }
    }
}

/// A failure whose cause is still to be found.
struct Search {
    /// Its place among the batch's failures.
    place: usize,
    symptom: Symptom,
    /// Ever plainer ones.
    versions: Vec<Version>,
}

fn plainer_versions(case: &Case) -> Vec<Version> {
    let tells = |it: &Construct| it.tells_more_than(case.subject());
    let (mut versions, mut plainest) = (Vec::new(), case.clone());
    while let Some(construct) = { plainest.optional_constructs().find(tells) } {
        let plainer = plainest.without(construct);
        if plainer.sources() != plainest.sources() {
            versions.push((construct, plainer.clone()));
        }
        plainest = plainer;
    }
    versions
}

/// Gives each of the subject's failures the signature of its cause.
pub(super) fn name_causes(
    observer: &Printed<'_>,
    pipeline: &Pipeline<'_>,
    failed: Vec<(&Case, Verdict, Option<Failure>)>,
) -> Result<Vec<Verdict>> {
    let (mut verdicts, mut searches) = (Vec::new(), Vec::new());
    let general = observer.features.general_failure(&pipeline.sides.levels[0])?;
    for (place, (case, verdict, failure)) in failed.into_iter().enumerate() {
        let mut buckets = FAILURES.into_iter().map(|(bucket, _)| bucket);
        let Some(bucket) = buckets.find(|bucket| verdict.case().is_in(*bucket)) else {
            verdicts.push(verdict);
            continue;
        };
        let symptom = Symptom::new(bucket, failure.as_ref());
        if general == Some(bucket) {
            verdicts.push(verdict.signature(symptom.signature(Construct::Plain)));
            continue;
        }
        if bucket == Bucket::CompileFail
            && let Some(missing) = observer.features.missing_from(case.constructs())?
        {
            verdicts.push(lacking(verdict, RULES.oracle, missing));
            continue;
        }
        verdicts.push(verdict.signature(symptom.signature(case.subject())));
        // Each version could take the whole time limit again.
        if !matches!(bucket, Bucket::Timeout | Bucket::OutputFlood) {
            searches.push(Search { place, symptom, versions: plainer_versions(case) });
        }
    }

    let trial = Trial { observer, pipeline };
    let by_plainest = trial.first_that_ends(&searches, |it| &it[it.len().saturating_sub(1)..])?;
    let open = searches.into_iter().zip(by_plainest).filter_map(|(it, last)| Some((it, last?)));
    let (open, lasts): (Vec<_>, Vec<_>) = open.unzip();
    let by_others = trial.first_that_ends(&open, |it| &it[..it.len() - 1])?;
    for ((search, earlier), last) in open.iter().zip(by_others).zip(lasts) {
        let cause = search.symptom.signature(earlier.unwrap_or(last));
        verdicts[search.place] = verdicts[search.place].clone().signature(cause);
    }
    Ok(verdicts)
}

struct Trial<'t> {
    observer: &'t Printed<'t>,
    pipeline: &'t Pipeline<'t>,
}

impl Trial<'_> {
    /// For each search, the first of the `chosen` versions that does not fail as its case does.
    fn first_that_ends(
        &self,
        searches: &[Search],
        chosen: fn(&[Version]) -> &[Version],
    ) -> Result<Vec<Option<Construct>>> {
        // Only a wrong output takes the reference to see.
        let diffs = searches.iter().filter(|search| search.symptom.bucket == Bucket::OutputDiff);
        let compared =
            Vec::from_iter(diffs.flat_map(|it| chosen(&it.versions)).map(|(_, case)| case));
        let mut expected = self.expected(&compared)?.into_iter();
        let search_one = |search: &Search| {
            let versions = chosen(&search.versions);
            let count =
                if search.symptom.bucket == Bucket::OutputDiff { versions.len() } else { 0 };
            let expected = Vec::from_iter(expected.by_ref().take(count));
            for (index, (construct, version)) in versions.iter().enumerate() {
                let level = &self.pipeline.sides.levels[0];
                let actual = self.pipeline.answers(self.observer, level, &[version])?.remove(0);
                if !search.symptom.is_that_of(&actual, expected.get(index)) {
                    return Ok(Some(*construct));
                }
            }
            Ok(None)
        };
        searches.iter().map(search_one).collect()
    }

    fn expected(&self, cases: &[&Case]) -> Result<Vec<Observation<String>>> {
        let Some(reference) = &self.pipeline.sides.reference else { return Ok(Vec::new()) };
        let programs = cases.chunk_by(|one, other| !one.is_alone() && !other.is_alone());
        let answers = programs.map(|cases| self.pipeline.answers(self.observer, reference, cases));
        Ok(answers.collect::<Result<Vec<_>>>()?.concat())
    }
}
