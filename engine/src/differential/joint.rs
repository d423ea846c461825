//! Cases and the one program that runs them, judged as a single case. A reduction can then edit
//! the program's text, and shrink a failure that only a group has.

use super::{Compiler, Failed, Observer, Pipeline, Program, Run};
use crate::lab::{Failure, Observed};
use crate::{Result, Verdict};

#[derive(Clone)]
pub struct Joint<C> {
    pub cases: Vec<C>,
    pub program: Program,
}

impl<C> Joint<C> {
    pub fn of(observer: &impl Observer<Case = C>, cases: Vec<C>) -> Self {
        Self { program: observer.program(&Vec::from_iter(&cases)), cases }
    }
}

/// Observes a [`Joint`] as its observer would the cases.
pub struct Jointly<'o, O>(pub &'o O);

impl<O: Observer> Observer for Jointly<'_, O> {
    type Case = Joint<O::Case>;
    type Answer = Vec<O::Answer>;

    fn program(&self, joints: &[&Self::Case]) -> Program {
        joints[0].program.clone()
    }

    fn read(&self, joints: &[&Self::Case], run: &Run) -> Result<Vec<Self::Answer>, Failure> {
        let answers = self.0.read(&Vec::from_iter(&joints[0].cases), run)?;
        let is_whole = answers.len() == joints[0].cases.len();
        Ok(Vec::from_iter(is_whole.then_some(answers)))
    }

    fn place(&self, joint: &Self::Case) -> String {
        self.0.place(&joint.cases[0])
    }

    /// That of the first case that fails.
    fn judge(
        &self,
        joint: &Self::Case,
        answers: &Observed<Self::Answer>,
        expected: Option<&Observed<Self::Answer>>,
    ) -> Verdict {
        let expected = Vec::from_iter(expected.cloned().into_iter().flat_map(Observed::split));
        let cases = joint.cases.iter().zip(answers.clone().split()).enumerate();
        let verdicts =
            cases.map(|(at, (case, answer))| self.0.judge(case, &answer, expected.get(at)));
        verdicts.min_by_key(|verdict| !verdict.is_finding()).expect("there is a case")
    }

    fn can_share(&self) -> bool {
        false
    }

    fn blame(
        &self,
        joint: &Self::Case,
        compiler: &Compiler<'_>,
        failure: Failure,
    ) -> Option<Verdict> {
        self.0.blame(&joint.cases[0], compiler, failure)
    }

    fn explain(
        &self,
        pipeline: &Pipeline<'_>,
        failed: Vec<Failed<'_, Self::Case, Self::Answer>>,
    ) -> Result<Vec<Verdict>> {
        let first = |all: Observed<Self::Answer>| all.split().next().expect("there is a case");
        let explain = |Failed { case: joint, verdict, answer, expected }: Failed<
            '_,
            Self::Case,
            _,
        >| {
            let [case] = &joint.cases[..] else { return Ok(verdict) };
            let failed =
                Failed { case, verdict, answer: answer.map(first), expected: expected.map(first) };
            Ok(self.0.explain(pipeline, vec![failed])?.remove(0))
        };
        failed.into_iter().map(explain).collect()
    }
}
