//! Reduces a program that fails, and names the cause after what is left of it.

use diffboard_clanguage::optimiser::Program as Generated;
use diffboard_clanguage::{Limit, shrink_in_batches};
use diffboard_manifest::{Bucket, Case, Exhibit, Row, Side};

use super::RULES;
use super::checkpoints::Checkpoints;
use crate::c::reduce::generated::trimmed;
use crate::differential::{Compiler, Joint, Jointly, Pipeline, SameFailure, gist};
use crate::lab::Observation;
use crate::oracles::c_language::features::{Features, lacking};
use crate::{Result, Signature, Verdict};

/// The failures that only a reduced program tells apart, and how a title words each.
const WORDINGS: [(Bucket, &str); 3] = [
    (Bucket::OutputDiff, "wrong code for"),
    (Bucket::RunCrash, "code that crashes, for"),
    (Bucket::CompilerCrash, "the subject crashes on"),
];

/// A time limit would let the machine decide the cause.
const LIMIT: Limit<'_> = Limit::Candidates(1200);

const OBSERVER: &Checkpoints<'_> = &Checkpoints::UNEXPLAINED;
const JOINTLY: &Jointly<'_, Checkpoints<'_>> = &Jointly(OBSERVER);

pub(super) struct Reducer<'a> {
    pipeline: &'a Pipeline<'a>,
    features: &'a Features<'a>,
    /// The reference, or without one the subject's first level.
    trusted: &'a Compiler<'a>,
}

/// A compiler's own message names its failure better, and a program that never ends takes too long.
pub(super) fn is_named_by_program(case: &Case) -> bool {
    let is_message = |it: &Exhibit| matches!(it, Exhibit::Log { text, .. } if text.inline().and_then(gist).is_some());
    let is_worded = WORDINGS.iter().any(|(bucket, _)| case.is_in(*bucket));
    is_worded && case.side != Some(Side::Reference) && !case.evidence.iter().any(is_message)
}

/// Gives the verdict the cause that `reduced` shows.
fn named(verdict: Verdict, reduced: &Generated) -> Verdict {
    let wording = WORDINGS.iter().find(|(bucket, _)| verdict.case().is_in(*bucket));
    let Some((bucket, words)) = wording else { return verdict };
    let cause = reduced.cause().join(" with ");
    // A signature keeps only letters and digits.
    let name = format!("{} {} {bucket}", RULES.oracle, cause.replace("`?:`", "conditional"));
    verdict.signature(Signature::new(&name, format!("{words} {cause}"))).needs(reduced.cause())
}

impl<'a> Reducer<'a> {
    pub fn new(pipeline: &'a Pipeline<'a>, features: &'a Features<'a>) -> Self {
        let trusted = pipeline.sides.compilers().next().expect("there is a level");
        Self { pipeline, features, trusted }
    }

    /// The verdict on `whole` at the one level of `at`, with its cause and its reduced program.
    pub fn explain(
        &self,
        at: &Pipeline<'_>,
        whole: &Generated,
        verdict: Verdict,
    ) -> Result<Verdict> {
        if verdict.case().is_in(Bucket::CompileFail)
            && let Some(missing) = self.features.missing_from(whole.constructs())?
        {
            return Ok(lacking(verdict, RULES.oracle, missing));
        }
        if !is_named_by_program(verdict.case()) {
            return Ok(verdict);
        }
        let level = &at.sides.levels[0];
        let failure = SameFailure::at(self.pipeline, OBSERVER, level, whole)?;
        let reduced = shrink_in_batches(whole, LIMIT, failure.batch_bytes(), |candidates| {
            failure.first_among(&Vec::from_iter(candidates))
        })?;
        let mut verdict = named(verdict, &reduced);
        let reduced = Joint::of(OBSERVER, vec![reduced]);
        let reduced = trimmed(&failure.seen_by(JOINTLY), reduced)?;
        let (first, again) = (self.answer(level, &reduced)?, self.answer(level, &reduced)?);
        // What it prints may now be an address, which is not the same twice.
        if let (Ok(actual), Ok(again), Ok(expected)) =
            (first, again, self.answer(self.trusted, &reduced)?)
            && *actual == *again
        {
            let (wrong, right) = (level.label(), self.trusted.label());
            verdict = verdict.evidence([Exhibit::outputs(
                (&wrong, actual.as_bytes()),
                (&right, expected.as_bytes()),
            )]);
        }
        Ok(self.pipeline.show(verdict, &reduced.program))
    }

    fn answer(
        &self,
        compiler: &Compiler<'_>,
        program: &Joint<Generated>,
    ) -> Result<Observation<String>> {
        let answer =
            self.pipeline.for_candidates().answers(JOINTLY, compiler, &[program])?.remove(0);
        Ok(answer.map(|all| all.map(|all| all.concat())))
    }
}
