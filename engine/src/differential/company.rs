//! Failures that a program of several cases has, and none of its cases alone.

use diffboard_manifest::{Bucket, Outcome, Row, Side};

use super::answers::{Survey, each_answer};
use super::judge::Trial;
use super::limits::CRASH_REPEATS;
use super::{Attempt, Observer, Pipeline, subject_failure};
use crate::lab::Observation;
use crate::{Result, Signature, Verdict};

/// The search for the smallest group that fails ends after this many builds.
const MOST_BUILDS: usize = 64;
/// How often each half of a group is tried for a failure that comes by chance.
const CHANCE_TRIES: usize = 8;
/// The tag of the case that stands for such a group.
pub const GROUP_TAG: &str = "in-a-group";

/// The subject at one level, and the cases that it was asked.
struct Company<'a, 'c, O: Observer> {
    pipeline: Pipeline<'a>,
    observer: &'a O,
    trials: &'a [Trial<'c, O>],
}

/// The case that takes the failure of a program of several.
struct Blame {
    place: usize,
    verdict: Verdict,
    /// Empty for a failure that comes by chance.
    group: Vec<usize>,
}

impl Pipeline<'_> {
    /// Cases that pass alone must pass together. If they do not, one of them takes the failure.
    /// Returns the places of those that fail together on every run.
    pub(super) fn judge_company<O: Observer>(
        &self,
        observer: &O,
        trials: &mut [Trial<'_, O>],
        surveys: &[Survey<O::Answer>],
    ) -> Result<Vec<usize>> {
        for (level, survey) in surveys.iter().enumerate() {
            let company =
                Company { pipeline: self.at(&self.sides.levels[level]), observer, trials };
            if let Some(Blame { place, verdict, group }) = company.failure(level, survey)? {
                (trials[place].verdict, trials[place].failing) = (verdict, vec![level]);
                return Ok(group);
            }
        }
        Ok(Vec::new())
    }
}

impl<O: Observer> Company<'_, '_, O> {
    fn passes(&self, place: usize) -> bool {
        self.trials[place].verdict.outcome() == Outcome::Pass
    }

    fn failure(&self, level: usize, survey: &Survey<O::Answer>) -> Result<Option<Blame>> {
        let passing = Vec::from_iter((0..self.trials.len()).filter(|place| self.passes(*place)));
        let Some(&first) = passing.first() else { return Ok(None) };
        let program_of = |place: &usize| self.trials[*place].levels[level].shared;
        let passed_together = program_of(&first).is_some()
            && passing.iter().all(|it| program_of(it) == program_of(&first));
        let was_troubled = !survey.failed.is_empty()
            || passing.iter().any(|place| self.trials[*place].failed_in_company);

        // A refusal is explained by any case that fails alone, and a crash only by a crash, which
        // a case that varies may have had.
        let explains = |place: &usize, bucket: Bucket| match bucket {
            _ if self.trials[*place].verdict.varies() => true,
            Bucket::CompilerCrash => self.trials[*place].levels[level]
                .answer
                .as_ref()
                .is_err_and(|failure| failure.bucket == bucket),
            _ => !self.passes(*place),
        };
        let unexplained = survey.failed.iter().filter(|(group, failure)| {
            failure.side == Side::Subject
                && failure.is_repeatable()
                && !group.iter().any(|place| explains(place, failure.bucket))
        });
        let unexplained = unexplained.min_by_key(|(group, _)| group.len());
        let (group, bucket) = match unexplained {
            Some((group, failure)) => (group.clone(), Some(failure.bucket)),
            None if was_troubled && !passed_together && passing.len() > 1 => (passing, None),
            None => return Ok(None),
        };
        let bucket = bucket.filter(|bucket| *bucket == Bucket::CompilerCrash);
        let shown = self.first_failure(&group, self.answers(&group)?);
        let shown = shown.filter(|(_, it)| bucket.is_none_or(|bucket| it.case().is_in(bucket)));
        let Some(shown) = shown else {
            let Some((_, once)) = unexplained else { return Ok(None) };
            return self.by_chance(group, Verdict::error(once.clone()));
        };

        let (group, (place, verdict)) = self.smallest(group, shown)?;
        if !verdict.case().is_in(Bucket::Timeout) && !self.fails_again(&group, &verdict)? {
            return self.by_chance(group, verdict);
        }
        let bearer = [place].into_iter().chain(group.clone()).find(|it| self.passes(*it));
        let verdict = self.restated(verdict, &group)?;
        Ok(Some(Blame { place: bearer.unwrap_or(first), verdict, group }))
    }

    /// A failure that does not repeat is mostly that of one case, which passed alone by chance. So
    /// the group is halved for as long as a half shows it in several tries.
    fn by_chance(&self, mut group: Vec<usize>, once: Verdict) -> Result<Option<Blame>> {
        let fresh = Self { pipeline: self.pipeline.refreshing(Side::Subject), ..*self };
        let mut tries = 0;
        while group.len() > 1 && tries < 2 * CHANCE_TRIES {
            let (first, second) = group.split_at(group.len() / 2);
            let half = [first, second][tries % 2];
            tries += 1;
            if self.failure_like(&once, half, fresh.answers(half)?).is_some() {
                (group, tries) = (half.to_vec(), 0);
            }
        }
        let flaky = |place: usize| {
            let name = self.observer.place(self.trials[place].case);
            let verdict = once.by_chance(self.pipeline.executor.rules.oracle, &name);
            Blame { place, verdict, group: Vec::new() }
        };
        Ok(group.into_iter().find(|place| self.passes(*place)).map(flaky))
    }

    fn cases(&self, group: &[usize]) -> Vec<&O::Case> {
        group.iter().map(|place| self.trials[*place].case).collect()
    }

    fn answers(&self, group: &[usize]) -> Result<Vec<Observation<O::Answer>>> {
        let level = &self.pipeline.sides.levels[0];
        let attempt = Attempt::new(self.pipeline.executor, level, None);
        Ok(each_answer(self.observer.observe(&attempt, &self.cases(group))?, group.len(), level))
    }

    /// The first of the group's cases that the subject fails, by these answers.
    fn first_failure(
        &self,
        group: &[usize],
        answers: Vec<Observation<O::Answer>>,
    ) -> Option<(usize, Verdict)> {
        let oracle = self.pipeline.executor.rules.oracle;
        let verdict = |(place, answer): (&usize, Observation<O::Answer>)| {
            let trial = &self.trials[*place];
            let alone = trial.levels[0].answer.as_ref().ok();
            let alone = alone.filter(|_| self.pipeline.executor.rules.asks_reference);
            let verdict = match answer {
                Ok(answer) => self.observer.judge(trial.case, &answer, trial.expected().or(alone)),
                Err(failure) => subject_failure(oracle, "", failure),
            };
            (*place, verdict)
        };
        let is_failure =
            |(_, it): &(usize, Verdict)| it.is_finding() && !it.case().is_in(Bucket::Killed);
        group.iter().zip(answers).map(verdict).find(is_failure)
    }

    fn failure_like(
        &self,
        other: &Verdict,
        group: &[usize],
        answers: Vec<Observation<O::Answer>>,
    ) -> Option<(usize, Verdict)> {
        let shown = self.first_failure(group, answers);
        shown.filter(|(_, it)| it.case().bucket() == other.case().bucket())
    }

    /// Drops ever shorter runs of cases, for as long as the rest fails in the same way.
    fn smallest(
        &self,
        mut group: Vec<usize>,
        mut shown: (usize, Verdict),
    ) -> Result<(Vec<usize>, (usize, Verdict))> {
        // Each try could take the whole time limit again.
        let mut builds = if shown.1.case().is_in(Bucket::Timeout) { 0 } else { MOST_BUILDS };
        let (mut length, mut start) = (group.len() / 2, 0);
        while length > 0 && builds > 0 && group.len() > 2 {
            let end = (start + length).min(group.len());
            let rest = [&group[..start], &group[end..]].concat();
            builds -= 1;
            let answers = if rest.len() < 2 { Vec::new() } else { self.answers(&rest)? };
            match self.failure_like(&shown.1, &rest, answers) {
                Some(next) => (group, shown) = (rest, next),
                None => start = end,
            }
            if start >= group.len() {
                (length, start) = (length.min(group.len()) / 2, 0);
            }
        }
        Ok((group, shown))
    }

    fn fails_again(&self, group: &[usize], once: &Verdict) -> Result<bool> {
        let level = &self.pipeline.sides.levels[0];
        let runs =
            self.pipeline.rebuilt(self.observer, level, &self.cases(group), CRASH_REPEATS)?;
        let answers = |repeat: usize| runs.iter().map(|own| own[repeat].clone()).collect();
        Ok((0..runs[0].len())
            .all(|repeat| self.failure_like(once, group, answers(repeat)).is_some()))
    }

    /// The verdict under a cause of its own, with the group's program.
    fn restated(&self, verdict: Verdict, group: &[usize]) -> Result<Verdict> {
        let company = format!("on a program of {} cases and on none of them alone", group.len());
        let verdict = match (verdict.outcome(), verdict.case().note.clone()) {
            (Outcome::Error, Some(note)) => verdict.note(format!("{note}, {company}")),
            _ => {
                let name = format!("{} only in a group", self.pipeline.executor.rules.oracle);
                let title = "a larger program is wrong, though each of its parts is right alone";
                let note = format!("the subject is wrong {company}");
                verdict.signature(Signature::new(&name, title)).note(note)
            }
        };
        let program = self.observer.program(&self.cases(group));
        let mut verdict = self.pipeline.show(verdict.without_sources().tag(GROUP_TAG), &program);
        verdict.group = Some(self.pipeline.repro(&program)?.into());
        Ok(verdict)
    }
}
