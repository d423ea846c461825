//! Plants faults in what the subject builds, to show that the comparison can fail.

use diffboard_manifest::{Proof, ProofStatus, Side};

use super::{Observer, Pipeline};
use crate::lab::Observation;
use crate::{Result, Verdict, parallel, proof};

/// A case that the subject is shown in place of another, and that has another answer.
pub struct Planted<'c, C> {
    pub name: String,
    /// How it was planted, such as `value` or `twin`.
    pub kind: &'static str,
    pub sound: &'c C,
    pub faulty: &'c C,
    /// The place of the one level that gets it. By default every level does.
    pub level: Option<usize>,
}

impl<'c, C> Planted<'c, C> {
    pub fn new(name: impl Into<String>, sound: &'c C, faulty: &'c C) -> Self {
        Self { name: name.into(), kind: "value", sound, faulty, level: None }
    }
}

impl Pipeline<'_> {
    /// Remembers proofs that the subject has no part in, if all of them pass. `cases` must cover
    /// whatever chooses their cases.
    pub fn cached_proofs(
        &self,
        cases: &str,
        prove: impl FnOnce() -> Result<Vec<Proof>>,
    ) -> Result<Vec<Proof>> {
        let reference = self.sides.reference.as_ref().expect("it takes the subject's place");
        let all_pass = |all: &Vec<Proof>| all.iter().all(|it| it.status == ProofStatus::Pass);
        let key = [&*self.executor.settings_key(reference), "proofs", cases];
        self.executor.cache(Side::Reference).get_or(&key, prove, all_pass)
    }

    /// A fault is proven if its case passes without it, and is a diff with it.
    pub fn proofs<'c, O: Observer>(
        &self,
        observer: &O,
        planted: &[Planted<'c, O::Case>],
    ) -> Result<Vec<Proof>>
    where
        O::Answer: Send,
    {
        if let Some(obstacle) = self.sides.obstacle() {
            let error = Verdict::error(obstacle.clone());
            return Ok(planted.iter().map(|it| proof(&it.name, it.kind, &error, &error)).collect());
        }
        let mut sound = Vec::<&O::Case>::new();
        let mut place_of = |case: &'c O::Case| {
            sound.iter().position(|known| std::ptr::eq(*known, case)).unwrap_or_else(|| {
                sound.push(case);
                sound.len() - 1
            })
        };
        let places = Vec::from_iter(planted.iter().map(|fault| place_of(fault.sound)));
        let faulty = Vec::from_iter(planted.iter().map(|fault| fault.faulty));
        // In another order it is another program, even where the reference stands in for the subject.
        let reversed = Vec::from_iter(sound.iter().rev().copied());

        let levels = &self.sides.levels;
        let builds = levels.iter().flat_map(|level| [(level, &sound), (level, &faulty)]);
        let builds = builds.chain(self.asked_reference().map(|reference| (reference, &reversed)));
        let answers = parallel::map(self.executor.context.engine.jobs, builds, |(by, cases)| {
            self.answers(observer, by, cases)
        })?;
        let score = |(index, fault): (usize, &Planted<'_, O::Case>)| {
            let expected =
                answers.get(2 * levels.len()).map(|all| &all[sound.len() - 1 - places[index]]);
            let verdict = |has_fault: bool| {
                let answer = |level: usize| -> &Observation<O::Answer> {
                    match has_fault && fault.level.is_none_or(|own| own == level) {
                        true => &answers[2 * level + 1][index],
                        false => &answers[2 * level][places[index]],
                    }
                };
                let answers = Vec::from_iter((0..levels.len()).map(answer));
                self.weigh(observer, fault.sound, expected, &answers).0
            };
            proof(&fault.name, fault.kind, &verdict(false), &verdict(true))
        };
        Ok(planted.iter().enumerate().map(score).collect())
    }
}
