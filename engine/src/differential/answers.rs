//! Gets one compiler's answers to many cases from as few programs as will do.

use diffboard_manifest::Bucket;

use super::attempt::{Repeats, Trace};
use super::{Attempt, Compiler, Observer, Pipeline};
use crate::Result;
use crate::costs::Cost;
use crate::lab::{Failure, Observation};

/// One compiler's answer to one case, and where it came from.
#[derive(Clone)]
pub(super) struct Seen<A> {
    pub answer: Observation<A>,
    /// The number of the program that it shared with others.
    pub shared: Option<usize>,
    pub trace: Trace,
}

/// What one compiler made of a batch.
pub(super) struct Survey<A> {
    pub seen: Vec<Seen<A>>,
    /// The cases of each shared program that failed, with the way in which it did.
    pub failed: Vec<(Vec<usize>, Failure)>,
    /// Of the one program that held the whole batch.
    pub cost: Option<Cost>,
}

pub(super) fn pick<'c, C>(cases: &[&'c C], places: &[usize]) -> Vec<&'c C> {
    places.iter().map(|place| cases[*place]).collect()
}

impl Pipeline<'_> {
    /// What a compiler answers to each case, unconfirmed.
    pub fn answers<O: Observer>(
        &self,
        observer: &O,
        compiler: &Compiler<'_>,
        cases: &[&O::Case],
    ) -> Result<Vec<Observation<O::Answer>>> {
        let survey = self.survey(observer, compiler, cases)?;
        Ok(survey.seen.into_iter().map(|seen| seen.answer).collect())
    }

    /// Tries the cases together, then in ever smaller groups, and at last alone.
    pub(super) fn survey<O: Observer>(
        &self,
        observer: &O,
        compiler: &Compiler<'_>,
        cases: &[&O::Case],
    ) -> Result<Survey<O::Answer>> {
        let (mut seen, mut failed, mut cost) = (vec![None; cases.len()], Vec::new(), None);
        let (mut groups, mut programs) = (vec![Vec::from_iter(0..cases.len())], 0..);
        while let Some(group) = groups.pop() {
            if group.len() < 2 || !self.shares(observer) {
                continue;
            }
            let members = pick(cases, &group);
            let attempt = Attempt::new(self.executor.for_batch(), compiler, None);
            let (observed, trace) = (observer.observe(&attempt, &members)?, attempt.into_trace());
            match observed {
                Ok(answers) => {
                    let (count, shared) = (answers.len(), programs.next());
                    if count == cases.len() {
                        cost = trace.cost;
                    } else if count < group.len() {
                        failed.push((group.clone(), stopped_early(compiler)));
                        groups.push(group[count + 1..].to_vec());
                    }
                    for (place, answer) in group.iter().zip(answers.split()) {
                        seen[*place] =
                            Some(Seen { answer: Ok(answer), shared, trace: trace.clone() });
                    }
                }
                Err(failure) => {
                    groups.extend(smaller_groups(&group, &failure, || {
                        observer.suspects(&members, &failure)
                    }));
                    failed.push((group, failure));
                }
            }
        }
        let settle = |(seen, case): (Option<_>, &&O::Case)| {
            seen.map_or_else(|| self.alone(observer, compiler, case), Ok)
        };
        let seen = seen.into_iter().zip(cases).map(settle).collect::<Result<Vec<_>>>()?;
        if let [only] = &seen[..] {
            cost = only.trace.cost;
        }
        Ok(Survey { seen, failed, cost })
    }

    fn shares(&self, observer: &impl Observer) -> bool {
        observer.can_share() && !self.executor.context.engine.reference_mode
    }

    pub(super) fn alone<O: Observer>(
        &self,
        observer: &O,
        compiler: &Compiler<'_>,
        case: &O::Case,
    ) -> Result<Seen<O::Answer>> {
        let attempt = Attempt::new(self.executor, compiler, None);
        let answer = each_answer(observer.observe(&attempt, &[case])?, 1, compiler).remove(0);
        Ok(Seen { answer, shared: None, trace: attempt.into_trace() })
    }

    /// Builds the cases' one program again, and gives each case's answers in several runs of it.
    pub(super) fn repeats<O: Observer>(
        &self,
        observer: &O,
        compiler: &Compiler<'_>,
        cases: &[&O::Case],
    ) -> Result<Vec<Vec<Observation<O::Answer>>>> {
        if cases.len() > 1 && !self.shares(observer) {
            let alone = cases.chunks(1).map(|case| self.repeats(observer, compiler, case));
            return Ok(alone.collect::<Result<Vec<_>>>()?.concat());
        }
        let (repeats, mut all) = (Repeats::default(), vec![Vec::new(); cases.len()]);
        for place in (0..).take_while(|place| *place < repeats.count()) {
            let attempt = Attempt::new(self.executor, compiler, Some((place, &repeats)));
            let answers = each_answer(observer.observe(&attempt, cases)?, cases.len(), compiler);
            all.iter_mut().zip(answers).for_each(|(own, answer)| own.push(answer));
        }
        Ok(all)
    }
}

/// What to try next for the cases of a program that failed. The others are tried alone.
fn smaller_groups(
    group: &[usize],
    failure: &Failure,
    suspects: impl FnOnce() -> Vec<usize>,
) -> Vec<Vec<usize>> {
    // Halving would meet the same time-out again and again.
    if !failure.is_repeatable() {
        return Vec::new();
    }
    let suspects = suspects();
    // A compiler that stops at its first error is given first what it has not read yet.
    let start = suspects.first().copied().unwrap_or(0);
    let rest = (start..group.len()).chain(0..start).filter(|place| !suspects.contains(place));
    let rest = Vec::from_iter(rest.map(|place| group[place]));
    if rest.len() < group.len() {
        return vec![rest];
    }
    let (first, second) = group.split_at(group.len() / 2);
    vec![second.to_vec(), first.to_vec()]
}

/// Takes one program's answers apart. A case that it did not reach has the program's failure.
pub(super) fn each_answer<A: Clone>(
    observed: Observation<Vec<A>>,
    count: usize,
    compiler: &Compiler<'_>,
) -> Vec<Observation<A>> {
    let (mut answers, failure) = match observed {
        Ok(answers) => (Vec::from_iter(answers.split().map(Ok)), stopped_early(compiler)),
        Err(failure) => (Vec::new(), failure),
    };
    answers.resize(count, Err(failure));
    answers
}

fn stopped_early(compiler: &Compiler<'_>) -> Failure {
    Failure::new(compiler.side(), Bucket::RunCrash, "built a program that stopped before its end")
}
