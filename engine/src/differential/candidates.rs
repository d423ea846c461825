//! Tells which candidates of a reduction still fail as their case does.

use diffboard_manifest::{Bucket, Row};

use super::{Compiler, Observer, Pipeline, gist};
use crate::lab::Observation;
use crate::{ReduceBudget, Result};

/// About as much text as the reference compiles in the time that it takes to start and to link.
const BATCH_BYTES: usize = 4000;

/// How a case fails at one level: with a wrong answer, or in a bucket and with a message.
///
/// Every candidate must be a valid program.
pub struct SameFailure<'a, O> {
    pipeline: Pipeline<'a>,
    observer: &'a O,
    level: Compiler<'a>,
    way: Option<(Bucket, Option<String>)>,
}

/// A candidate's names are numbered anew, and a message may quote them.
fn way<A>(answer: Observation<A>) -> Option<(Bucket, Option<String>)> {
    let words = |log: &str| Some(gist(log)?.replace(char::is_numeric, ""));
    answer.err().map(|failure| (failure.bucket, words(&failure.log)))
}

impl<'a, O: Observer> SameFailure<'a, O> {
    pub fn at(
        pipeline: &Pipeline<'a>,
        observer: &'a O,
        level: &Compiler<'a>,
        case: &O::Case,
    ) -> Result<Self> {
        let (pipeline, level) = (pipeline.for_candidates(), level.clone());
        let way = way(pipeline.answers(observer, &level, &[case])?.remove(0));
        Ok(Self { pipeline, observer, level, way })
    }

    /// At the first level that has the case's verdict, if it fails at all.
    pub fn of(pipeline: &Pipeline<'a>, observer: &'a O, case: &O::Case) -> Result<Option<Self>> {
        let worst = pipeline.first_verdicts(observer, &[case])?.remove(0);
        for level in &pipeline.sides.levels {
            let failure = Self::at(pipeline, observer, level, case)?;
            let is_worst = match &failure.way {
                Some((bucket, _)) => worst.case().is_in(*bucket),
                None => worst.case().side.is_none() && failure.first_among(&[case])?.is_some(),
            };
            if is_worst {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// How much text to give [`Self::first_among`] at once. Only the reference gains by more.
    pub fn batch_bytes(&self) -> usize {
        if self.way.is_none() { BATCH_BYTES } else { 0 }
    }

    pub fn first_among(&self, candidates: &[&O::Case]) -> Result<Option<usize>> {
        let Self { pipeline, observer, level, .. } = self;
        // The reference, or without one the subject's first level.
        let trusted = pipeline.sides.compilers().next().expect("there is a level");
        let expected = match self.way {
            None => pipeline.answers(*observer, trusted, candidates)?,
            Some(_) => Vec::new(),
        };
        for (place, candidate) in candidates.iter().enumerate() {
            let answer = pipeline.answers(*observer, level, &[candidate])?.remove(0);
            let still_fails = match (answer, expected.get(place)) {
                (Ok(answer), Some(Ok(expected))) => *answer != **expected,
                (answer, None) => way(answer) == self.way,
                _ => false,
            };
            if still_fails {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// The same, and nothing once the budget is spent.
    pub fn first_within(
        &self,
        budget: &ReduceBudget,
        candidates: &[&O::Case],
    ) -> Result<Option<usize>> {
        let mut first = None;
        budget.accepts(|| {
            first = self.first_among(candidates)?;
            Ok(first.is_some())
        })?;
        Ok(first)
    }
}
