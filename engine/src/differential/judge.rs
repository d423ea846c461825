//! From a batch of cases to their verdicts.

use diffboard_manifest::{Bucket, Outcome, Row};

use super::answers::{Seen, Survey, pick};
use super::{Failed, Observer, Pipeline, subject_failure};
use crate::costs::Costs;
use crate::lab::{Observation, Observed};
use crate::{Result, Verdict};

/// A case that the subject was asked, and what is known of it so far.
pub(super) struct Trial<'c, O: Observer> {
    pub case: &'c O::Case,
    /// Absent if the reference is not asked.
    pub reference: Option<Seen<O::Answer>>,
    /// One for each level.
    pub levels: Vec<Seen<O::Answer>>,
    pub verdict: Verdict,
    /// The places of the levels that fail as the verdict says.
    pub failing: Vec<usize>,
    /// Whether it failed beside other cases, whatever it does alone.
    pub failed_in_company: bool,
}

impl<O: Observer> Trial<'_, O> {
    pub fn fails(&self) -> bool {
        self.verdict.is_finding()
    }

    pub fn expected(&self) -> Option<&Observed<O::Answer>> {
        self.reference.as_ref()?.answer.as_ref().ok()
    }

    pub fn shares_a_program(&self) -> bool {
        self.levels.iter().any(|seen| seen.shared.is_some())
    }
}

/// A batch after one run of each case.
struct Round<'c, O: Observer> {
    /// For each case, its verdict if the subject was not asked.
    unasked: Vec<Option<Verdict>>,
    trials: Vec<Trial<'c, O>>,
    /// One for each level, without the answers.
    surveys: Vec<Survey<O::Answer>>,
    costs: Option<Costs>,
}

impl<O: Observer> Round<'_, O> {
    fn into_verdicts(self) -> Vec<Verdict> {
        let mut asked = self.trials.into_iter().map(|trial| trial.verdict);
        self.unasked.into_iter().filter_map(|verdict| verdict.or_else(|| asked.next())).collect()
    }
}

impl Pipeline<'_> {
    /// The verdicts on cases that can share a program. A failure is confirmed before the subject
    /// is blamed for it.
    pub fn verdicts<O: Observer>(&self, observer: &O, cases: &[&O::Case]) -> Result<Vec<Verdict>> {
        let (mut round, context) = (self.round(observer, cases)?, self.executor.context);
        if let Some(costs) = round.costs {
            context.engine.costs.add(&context.suite.name, costs);
        }
        self.confirm(observer, &mut round.trials)?;
        self.explain(observer, &mut round.trials)?;
        self.judge_company(observer, &mut round.trials, &round.surveys)?;
        for trial in round.trials.iter_mut().filter(|trial| trial.fails()) {
            trial.verdict = self.naming_levels(trial.verdict.clone(), &trial.failing);
        }
        let shown = |(verdict, case): (Verdict, &&O::Case)| match verdict.outcome().is_failure()
            && !verdict.case().is_in(Bucket::ToolMissing)
        {
            true => self.show(verdict, &observer.example(case)),
            false => verdict,
        };
        Ok(round.into_verdicts().into_iter().zip(cases).map(shown).collect())
    }

    pub fn verdict<O: Observer>(&self, observer: &O, case: &O::Case) -> Result<Verdict> {
        Ok(self.verdicts(observer, &[case])?.remove(0))
    }

    /// The fewest of these cases that fail in one program, though none does alone. Mostly none.
    pub fn failing_group<'c, O: Observer>(
        &self,
        observer: &O,
        cases: &[&'c O::Case],
    ) -> Result<Vec<&'c O::Case>> {
        let mut round = self.round(observer, cases)?;
        let places = self.judge_company(observer, &mut round.trials, &round.surveys)?;
        Ok(places.into_iter().map(|place| round.trials[place].case).collect())
    }

    /// The verdicts on one run, unconfirmed and unexplained. They suit the candidates of a reduction.
    pub fn first_verdicts<O: Observer>(
        &self,
        observer: &O,
        cases: &[&O::Case],
    ) -> Result<Vec<Verdict>> {
        Ok(self.round(observer, cases)?.into_verdicts())
    }

    /// The verdict on one run, unconfirmed, under its cause.
    pub fn explained_verdict<O: Observer>(&self, observer: &O, case: &O::Case) -> Result<Verdict> {
        let mut round = self.round(observer, &[case])?;
        self.explain(observer, &mut round.trials)?;
        Ok(round.into_verdicts().remove(0))
    }

    fn round<'c, O: Observer>(&self, observer: &O, cases: &[&'c O::Case]) -> Result<Round<'c, O>> {
        let mut round =
            Round { unasked: Vec::new(), trials: Vec::new(), surveys: Vec::new(), costs: None };
        if let Some(obstacle) = self.sides.obstacle() {
            round.unasked = vec![Some(Verdict::error(obstacle.clone())); cases.len()];
            return Ok(round);
        }
        let (mut expected, mut reference_cost) = (vec![None; cases.len()], None);
        if let Some(reference) = self.asked_reference() {
            let survey = self.survey(observer, reference, cases)?;
            (expected, reference_cost) = (survey.seen.into_iter().map(Some).collect(), survey.cost);
        }
        let unfit = |(case, seen): (&&O::Case, &Option<Seen<_>>)| match &seen.as_ref()?.answer {
            Ok(answer) => observer.vet(case, answer),
            Err(failure) => Some(self.executor.rules.unanswered.verdict(failure.clone()))
                // The levels can still be held against each other.
                .filter(|it| it.outcome() == Outcome::Skip || self.sides.levels.len() < 2),
        };
        round.unasked = cases.iter().zip(&expected).map(unfit).collect();

        let asked = Vec::from_iter((0..cases.len()).filter(|at| round.unasked[*at].is_none()));
        let mut answers = Vec::new();
        for level in &self.sides.levels {
            let mut survey = self.survey(observer, level, &pick(cases, &asked))?;
            answers.push(std::mem::take(&mut survey.seen).into_iter());
            round.surveys.push(survey);
        }
        let costs =
            round.surveys[0].cost.zip(reference_cost).filter(|_| asked.len() == cases.len());
        round.costs = costs.map(|(subject, reference)| Costs { subject, reference });
        for place in asked {
            let levels = answers.iter_mut().filter_map(Iterator::next).collect();
            let mut trial = self.trial(observer, cases[place], expected[place].take(), levels);
            // A case that overruns its memory could spoil the answer of the next.
            if trial.fails() && !observer.is_isolated() {
                self.take_aside(observer, &mut trial)?;
            }
            round.trials.push(trial);
        }
        Ok(round)
    }

    /// Judges a failed case by programs that hold no other.
    pub(super) fn take_aside<O: Observer>(
        &self,
        observer: &O,
        trial: &mut Trial<'_, O>,
    ) -> Result<()> {
        if !trial.shares_a_program() {
            return Ok(());
        }
        let alone = |(level, seen): (_, &Seen<O::Answer>)| match seen.shared {
            Some(_) => self.alone(observer, level, trial.case),
            None => Ok(seen.clone()),
        };
        let levels = self.sides.levels.iter().zip(&trial.levels).map(alone);
        let levels = levels.collect::<Result<_>>()?;
        let aside = self.trial(observer, trial.case, trial.reference.take(), levels);
        *trial = Trial { failed_in_company: true, ..aside };
        Ok(())
    }

    /// Decides on one answer from each compiler.
    pub(super) fn trial<'c, O: Observer>(
        &self,
        observer: &O,
        case: &'c O::Case,
        reference: Option<Seen<O::Answer>>,
        levels: Vec<Seen<O::Answer>>,
    ) -> Trial<'c, O> {
        let answers = Vec::from_iter(levels.iter().map(|seen| &seen.answer));
        let expected = reference.as_ref().map(|seen| &seen.answer);
        let (mut verdict, failing) = self.weigh(observer, case, expected, &answers);
        let slow = self.sides.levels.iter().zip(&levels).find(|(_, seen)| seen.trace.was_slow);
        if let Some((slow, _)) = slow.filter(|_| verdict.outcome() == Outcome::Pass) {
            let note = format!("{} is right, but ran past the limit", slow.label());
            verdict = verdict.bucket(Bucket::Slow).note(note);
        }
        Trial { case, reference, levels, verdict, failing, failed_in_company: false }
    }

    /// The worst of the levels' verdicts, and the places of the levels that have it.
    pub(super) fn weigh<O: Observer>(
        &self,
        observer: &O,
        case: &O::Case,
        reference: Option<&Observation<O::Answer>>,
        answers: &[&Observation<O::Answer>],
    ) -> (Verdict, Vec<usize>) {
        let (rules, levels) = (&self.executor.rules, &self.sides.levels);
        let expected = reference.and_then(|answer| answer.as_ref().ok());
        let first_level =
            answers[0].as_ref().ok().filter(|_| rules.asks_reference && answers.len() > 1);
        let of_level = |(place, answer): (usize, &&Observation<O::Answer>)| match answer {
            Ok(answer) => observer.judge(case, answer, expected.or(first_level)),
            // With no reference to finish it, a program that runs on may simply be endless.
            Err(failure)
                if failure.bucket == Bucket::Timeout
                    && rules.endless_after.is_some()
                    && reference.is_none()
                    && (place == 0 || first_level.is_none()) =>
            {
                Verdict::skip_for(failure.clone())
            }
            Err(failure) => {
                observer.blame(case, &levels[place], failure.clone()).unwrap_or_else(|| {
                    subject_failure(rules.oracle, &observer.place(case), failure.clone())
                })
            }
        };
        let verdicts = Vec::from_iter(answers.iter().enumerate().map(of_level));
        let (worst, failing) = worst(&verdicts);
        // A program that the reference fails on too may be nobody's fault but its author's.
        if let Some(Err(failure)) = reference.filter(|_| worst.outcome() != Outcome::Diff) {
            return (rules.unanswered.verdict(failure.clone()), Vec::new());
        }
        if !worst.is_finding() {
            return (worst.clone(), Vec::new());
        }
        let all = self.asked_reference().zip(reference).into_iter();
        let all = Vec::from_iter(all.chain(levels.iter().zip(answers.iter().copied())));
        (observer.across_levels(case, worst.clone(), &all), failing)
    }

    /// Hands the steady failures to the observer, by the first level that has them.
    fn explain<O: Observer>(&self, observer: &O, trials: &mut [Trial<'_, O>]) -> Result<()> {
        for (place, level) in self.sides.levels.iter().enumerate() {
            let is_here = |trial: &&mut Trial<'_, O>| {
                trial.fails() && !trial.verdict.varies() && trial.failing.first() == Some(&place)
            };
            let here = Vec::from_iter(trials.iter_mut().filter(is_here));
            let failed = Vec::from_iter(here.iter().map(|trial| Failed {
                case: trial.case,
                verdict: trial.verdict.clone(),
                answer: trial.levels[place].answer.clone(),
                expected: trial.expected().cloned(),
            }));
            if !failed.is_empty() {
                let verdicts = observer.explain(&self.at(level), failed)?;
                here.into_iter().zip(verdicts).for_each(|(trial, it)| trial.verdict = it);
            }
        }
        Ok(())
    }

    /// One verdict from one for each level, for an oracle that judges the levels by itself.
    pub fn worst_of_levels(&self, verdicts: &[Verdict]) -> Verdict {
        match worst(verdicts) {
            (worst, failing) if worst.is_finding() => self.naming_levels(worst.clone(), &failing),
            (worst, _) => worst.clone(),
        }
    }

    fn naming_levels(&self, verdict: Verdict, failing: &[usize]) -> Verdict {
        let names = failing.iter().filter_map(|place| self.sides.levels[*place].level_name());
        let levels = match &Vec::from_iter(names)[..] {
            [] => return verdict,
            [only] => only.to_string(),
            [first @ .., last] => format!("{} and {last}", first.join(", ")),
        };
        let note = match &verdict.case().note {
            Some(note) => format!("at {levels}, {note}"),
            None => format!("wrong at {levels}"),
        };
        verdict.note(note)
    }
}

/// The first of the worst verdicts, and the places of all that are of its kind.
fn worst(verdicts: &[Verdict]) -> (&Verdict, Vec<usize>) {
    let worst = verdicts.iter().min_by_key(|verdict| rank(verdict)).expect("there is a level");
    let is_alike = |place: &usize| {
        let (one, other) = (verdicts[*place].case(), worst.case());
        (one.outcome, one.bucket()) == (other.outcome, other.bucket())
    };
    (worst, (0..verdicts.len()).filter(is_alike).collect())
}

/// From the worst to the best.
fn rank(verdict: &Verdict) -> u8 {
    match verdict.outcome() {
        Outcome::Error if verdict.is_finding() => 0,
        Outcome::Diff => 1,
        Outcome::Error => 2,
        Outcome::Skip => 3,
        Outcome::Pass => 4,
    }
}
