//! Tells which candidates of a reduction still fail as their case does.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use diffboard_manifest::{Bucket, Exhibit, Row, Side};

use super::answers::pick;
use super::{Compiler, Observer, Pipeline, gist, steady_part};
use crate::lab::{Observation, without_name_numbers};
use crate::{ReduceBudget, Result};

/// About as much text as the reference compiles in the time that it takes to start and to link.
const BATCH_BYTES: usize = 4000;
/// How often a compiler that crashes is called, to see whether it always does.
const BUILDS: usize = 8;

/// How a case fails at one level.
pub struct SameFailure<'a, O> {
    pipeline: Pipeline<'a>,
    observer: &'a O,
    level: Compiler<'a>,
    way: Way,
    /// The digests of the programs that did not fail so. The steps of a reduction meet them again.
    passed: Mutex<HashSet<String>>,
}

#[derive(Clone, PartialEq)]
enum Way {
    WrongAnswer,
    /// With the gist of its message.
    Failure(Bucket, Option<String>),
    /// Now in one of those ways, and now in another.
    Varying,
}

impl Way {
    fn of<A>(answer: &Observation<A>) -> Self {
        let Err(failure) = answer else { return Self::WrongAnswer };
        Self::Failure(failure.bucket, gist(&without_name_numbers(&failure.log)))
    }

    /// What two runs have in common. A message may name a temporary file.
    fn shared_with(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Failure(bucket, Some(one)), Self::Failure(same, Some(other)))
                if bucket == same =>
            {
                Self::Failure(*bucket, Some(steady_part(one, other)))
            }
            _ if self == other => self.clone(),
            _ => Self::Varying,
        }
    }
}

impl<'a, O: Observer> SameFailure<'a, O> {
    /// For a case that is known to fail in one way on every run.
    pub fn at(
        pipeline: &Pipeline<'a>,
        observer: &'a O,
        level: &Compiler<'a>,
        case: &O::Case,
    ) -> Result<Self> {
        let (pipeline, level) = (pipeline.for_candidates(), level.clone());
        let way = Way::of(&pipeline.answers(observer, &level, &[case])?[0]);
        Ok(Self { pipeline, observer, level, way, passed: Mutex::default() })
    }

    /// At the first level that has the case's verdict, if it fails at all.
    pub fn of(pipeline: &Pipeline<'a>, observer: &'a O, case: &O::Case) -> Result<Option<Self>> {
        let worst = pipeline.first_verdicts(observer, &[case])?.remove(0);
        for level in pipeline.sides.levels.iter().filter(|_| worst.is_finding()) {
            let mut failure = Self::at(pipeline, observer, level, case)?;
            if !worst.case().is_in(Bucket::Timeout) {
                let runs = failure.pipeline.rebuilt(observer, level, &[case], BUILDS)?.remove(0);
                failure.way =
                    runs.iter().fold(failure.way, |way, run| way.shared_with(&Way::of(run)));
            }
            let is_worst = match &failure.way {
                Way::Failure(bucket, _) => worst.case().is_in(*bucket),
                Way::WrongAnswer if worst.case().side.is_some() => false,
                _ => failure.still_fails(case)?,
            };
            if is_worst {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    /// The same failure, for another observer of the same programs.
    pub fn seen_by<'b, P>(&'b self, observer: &'b P) -> SameFailure<'b, P> {
        let (pipeline, level) = (self.pipeline.clone(), self.level.clone());
        SameFailure { pipeline, observer, level, way: self.way.clone(), passed: Mutex::default() }
    }

    fn needs_reference(&self) -> bool {
        !matches!(self.way, Way::Failure(..))
    }

    /// How much text to give [`Self::first_among`] at once. Only the reference gains by more.
    pub fn batch_bytes(&self) -> usize {
        if self.needs_reference() { BATCH_BYTES } else { 0 }
    }

    /// The reference, or without one the subject's first level.
    fn trusted(&self) -> &Compiler<'a> {
        self.pipeline.sides.compilers().next().expect("there is a level")
    }

    fn ask(&self, compiler: &Compiler<'_>, case: &O::Case) -> Result<Observation<O::Answer>> {
        Ok(self.pipeline.answers(self.observer, compiler, &[case])?.remove(0))
    }

    /// Whether a candidate that may be invalid is valid, and still fails.
    pub fn is_valid_and_fails(&self, candidate: &O::Case) -> Result<bool> {
        let valid = || self.ask(self.trusted(), candidate);
        Ok(self.still_fails(candidate)? && (self.needs_reference() || valid()?.is_ok()))
    }

    /// A test of whether both compilers answer a candidate as they do this case. The candidate may
    /// be invalid. The subject is asked first, since it is mostly the quicker.
    pub fn as_it_is(&self, case: &O::Case) -> Result<impl Fn(&O::Case) -> Result<bool>> {
        let (wrong, right) =
            (self.ask(&self.level, case)?.ok(), self.ask(self.trusted(), case)?.ok());
        Ok(move |candidate: &O::Case| {
            let answer = self.ask(&self.level, candidate)?;
            Ok(match &wrong {
                Some(_) => {
                    answer.ok() == wrong && self.ask(self.trusted(), candidate)?.ok() == right
                }
                None => {
                    !self.needs_reference()
                        && self.way.shared_with(&Way::of(&answer)) == self.way
                        && self.ask(self.trusted(), candidate)?.is_ok()
                }
            })
        })
    }

    /// A test of whether both compilers agree on a candidate, which may be invalid. If this case has
    /// a wrong answer, they must give its right one.
    pub fn mended(&self, case: &O::Case) -> Result<impl Fn(&O::Case) -> Result<bool>> {
        let right = self.ask(self.trusted(), case)?.ok();
        Ok(move |candidate: &O::Case| {
            let answer = self.ask(&self.level, candidate)?.ok();
            let is_fit = if self.needs_reference() { answer == right } else { answer.is_some() };
            Ok(is_fit && self.ask(self.trusted(), candidate)?.ok() == answer)
        })
    }

    /// Whether it fails in the same way on every run.
    pub fn is_steady(&self) -> bool {
        self.way != Way::Varying
    }

    /// Whether a valid program still fails.
    pub fn still_fails(&self, candidate: &O::Case) -> Result<bool> {
        Ok(self.first_among(&[candidate])?.is_some())
    }

    /// The place of the first that still fails. All must be valid programs.
    pub fn first_among(&self, candidates: &[&O::Case]) -> Result<Option<usize>> {
        let passed = || self.passed.lock().unwrap_or_else(PoisonError::into_inner);
        let digest = |candidate: &&O::Case| self.observer.program(&[candidate]).digest();
        let digests = Vec::from_iter(candidates.iter().map(digest));
        let new = Vec::from_iter((0..digests.len()).filter(|it| !passed().contains(&digests[*it])));
        let first = self.first_tried(&pick(candidates, &new))?;
        passed().extend(new[..first.unwrap_or(new.len())].iter().map(|it| digests[*it].clone()));
        Ok(first.map(|first| new[first]))
    }

    fn first_tried(&self, candidates: &[&O::Case]) -> Result<Option<usize>> {
        let Self { pipeline, observer, level, .. } = self;
        let expected = match self.needs_reference() {
            true => pipeline.answers(*observer, self.trusted(), candidates)?,
            false => Vec::new(),
        };
        for (place, candidate) in candidates.iter().enumerate() {
            let answer = self.ask(level, candidate)?;
            let still_fails = match (&answer, expected.get(place)) {
                (_, None) => self.way.shared_with(&Way::of(&answer)) == self.way,
                (Ok(answer), Some(Ok(expected))) => answer != expected,
                (Err(failure), Some(Ok(_))) => {
                    self.way == Way::Varying && failure.bucket != Bucket::CompileFail
                }
                (_, Some(Err(_))) => false,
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

impl Pipeline<'_> {
    /// Both outputs of the first of a few new builds that prints a wrong one.
    pub fn wrong_output<O: Observer>(
        &self,
        observer: &O,
        case: &O::Case,
    ) -> Result<Option<Exhibit>> {
        for _ in 0..BUILDS {
            let verdict =
                self.refreshing(Side::Subject).first_verdicts(observer, &[case])?.remove(0);
            let mut evidence = verdict.case().evidence.iter();
            if let Some(outputs) = evidence.find(|it| matches!(it, Exhibit::Outputs { .. })) {
                return Ok(Some(outputs.clone()));
            }
        }
        Ok(None)
    }
}
