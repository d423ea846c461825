//! Makes sure of a failure before the subject is blamed for it, so that chance never reads as a change.

use std::time::{Duration, Instant};

use diffboard_manifest::{Bucket, Outcome, Row, Side, State};

use super::judge::Trial;
use super::limits::CRASH_REPEATS;
use super::{Compiler, Observer, Pipeline};
use crate::lab::{Failure, Observation, without_numbers};
use crate::{Result, Verdict};

/// Stands for the words of a message that differ from run to run.
pub const VARYING_PART: &str = "…";
/// The cases of a batch that crash the compiler share this many builds, but each gets one.
const CRASH_BUILDS: usize = 8 * CRASH_REPEATS;
/// Those of one case end after this long.
const CRASH_BUILD_TIME: Duration = Duration::from_secs(1);

impl Pipeline<'_> {
    pub(super) fn confirm<O: Observer>(
        &self,
        observer: &O,
        trials: &mut [Trial<'_, O>],
    ) -> Result<()> {
        for trial in trials.iter_mut().filter(|trial| trial.fails()) {
            self.excuse_if_undefined(observer, trial)?;
        }
        let is_diff = |trial: &Trial<'_, O>| trial.verdict.outcome() == Outcome::Diff;
        let were_diffs = Vec::from_iter(trials.iter().map(is_diff));
        self.confirm_subject(observer, trials)?;
        let diffs = trials.iter_mut().zip(were_diffs).filter(|(it, was)| *was || is_diff(it));
        let diffs = diffs.map(|(trial, _)| trial).filter(|trial| trial.expected().is_some());
        self.confirm_reference(observer, diffs.collect())
    }

    fn confirm_subject<O: Observer>(
        &self,
        observer: &O,
        trials: &mut [Trial<'_, O>],
    ) -> Result<()> {
        let crashes = trials.iter().filter(|it| it.verdict.case().is_in(Bucket::CompilerCrash));
        let builds = (CRASH_BUILDS / crashes.count().max(1)).clamp(1, CRASH_REPEATS);
        let is_open = |trial: &&mut Trial<'_, O>| match trial.fails() {
            // The lab has tried these twice already.
            true => {
                ![Bucket::Timeout, Bucket::Killed].iter().any(|it| trial.verdict.case().is_in(*it))
            }
            false => trial.failed_in_company && trial.verdict.outcome() == Outcome::Pass,
        };
        let (shared, mut alone): (Vec<_>, Vec<_>) =
            trials.iter_mut().filter(is_open).partition(|trial| trial.shares_a_program());
        alone.extend(self.confirm_together(observer, shared)?);
        for trial in alone {
            self.take_aside(observer, trial)?;
            self.confirm_alone(observer, trial, builds)?;
            // The odd run out may be an old one, from a moment when the machine was in trouble.
            if trial.verdict.varies() && trial.levels.iter().any(|seen| seen.trace.was_cached) {
                let fresh = self.refreshing(Side::Subject);
                let levels = fresh.sides.levels.iter();
                let levels = levels.map(|level| fresh.alone(observer, level, trial.case));
                let levels = levels.collect::<Result<_>>()?;
                let again = self.trial(observer, trial.case, trial.reference.take(), levels);
                *trial = Trial { failed_in_company: trial.failed_in_company, ..again };
                fresh.confirm_alone(observer, trial, builds)?;
            }
        }
        Ok(())
    }

    /// A diff counts only if the reference gives its answer again.
    fn confirm_reference<O: Observer>(
        &self,
        observer: &O,
        trials: Vec<&mut Trial<'_, O>>,
    ) -> Result<()> {
        let Some(reference) = self.asked_reference().filter(|_| !trials.is_empty()) else {
            return Ok(());
        };
        let is_steady = |trial: &Trial<'_, O>, again: &[Observation<O::Answer>]| {
            again.iter().all(|answer| answer.as_ref().ok() == trial.expected())
        };
        let cases = Vec::from_iter(trials.iter().map(|trial| trial.case));
        for (trial, again) in trials.into_iter().zip(self.repeats(observer, reference, &cases)?) {
            if is_steady(trial, &again) {
                continue;
            }
            // The odd answer may be an old one, or be due to the other cases.
            let is_doubtful = |first: &super::answers::Seen<_>| {
                first.trace.was_cached || first.shared.is_some() || cases.len() > 1
            };
            if trial.reference.as_ref().is_some_and(is_doubtful) {
                let fresh = self.refreshing(Side::Reference);
                let seen = fresh.alone(observer, reference, trial.case)?;
                let levels = std::mem::take(&mut trial.levels);
                *trial = self.trial(observer, trial.case, Some(seen), levels);
                if is_steady(trial, &fresh.repeats(observer, reference, &[trial.case])?[0]) {
                    self.confirm_subject(observer, std::slice::from_mut(trial))?;
                    continue;
                }
            }
            let what = "gave two answers to the same program; print nothing that depends on \
                        addresses, time or chance";
            trial.verdict = Verdict::error(Failure::new(Side::Reference, Bucket::Unstable, what));
        }
        Ok(())
    }

    /// Repeats isolated cases in one program, and returns those that this leaves in doubt.
    fn confirm_together<'t, 'c, O: Observer>(
        &self,
        observer: &O,
        trials: Vec<&'t mut Trial<'c, O>>,
    ) -> Result<Vec<&'t mut Trial<'c, O>>> {
        let [first, _, ..] = &trials[..] else { return Ok(trials) };
        // A compiler that is wrong only on a large program would be wrong on this one again.
        let level = first.failing[0];
        let alone = self.alone(observer, &self.sides.levels[level], first.case)?;
        let mut answers = Vec::from_iter(first.levels.iter().map(|seen| &seen.answer));
        answers[level] = &alone.answer;
        let reference = first.reference.as_ref().map(|seen| &seen.answer);
        if !self.weigh(observer, first.case, reference, &answers).1.contains(&level) {
            return Ok(trials);
        }
        let cases = Vec::from_iter(trials.iter().map(|trial| trial.case));
        let again = self.at_each_level(|level| self.repeats(observer, level, &cases))?;
        let is_doubtful = |(place, trial): &(usize, &mut Trial<'c, O>)| {
            let runs = Vec::from_iter(again.iter().map(|level| level[*place].clone()));
            !self.judge_runs(observer, trial, &runs).iter().all(|it| is_alike(it, &trial.verdict))
        };
        Ok(trials.into_iter().enumerate().filter(is_doubtful).map(|(_, trial)| trial).collect())
    }

    /// The verdict stands if every run has it. If some pass and some fail, the case is flaky. If
    /// they fail in several ways, it has one verdict that says so, and none of their output.
    fn confirm_alone<O: Observer>(
        &self,
        observer: &O,
        trial: &mut Trial<'_, O>,
        builds: usize,
    ) -> Result<()> {
        let runs = self.at_each_level(|level| {
            Ok(self.rebuilt(observer, level, &[trial.case], builds)?.remove(0))
        })?;
        let mut verdicts = self.judge_runs(observer, trial, &runs);
        verdicts.push(trial.verdict.clone());
        verdicts
            .retain(|it| it.case().state() != State::Unjudged && !it.case().is_in(Bucket::Killed));
        let (failures, passes): (Vec<_>, Vec<_>) = verdicts.iter().partition(|it| it.is_finding());
        let Some(first) = failures.first() else { return Ok(()) };
        let (rules, place) = (&self.executor.rules, observer.place(trial.case));
        if !passes.is_empty() {
            (trial.verdict, trial.failing) = (first.by_chance(rules.oracle, &place), Vec::new());
        } else if !failures.iter().all(|other| is_alike(other, first)) {
            trial.verdict = Verdict::erratic(rules.oracle, &place, rules.varying_bucket, &failures);
        } else if first.outcome() == Outcome::Error {
            let mut levels = std::mem::take(&mut trial.levels);
            for (seen, runs) in levels.iter_mut().zip(&runs) {
                if let Err(failure) = &mut seen.answer {
                    runs.iter().filter_map(|run| run.as_ref().err()).for_each(|other| {
                        failure.note = steady_part(&failure.note, &other.note);
                        failure.log = steady_part(&failure.log, &other.log);
                    });
                }
            }
            *trial = self.trial(observer, trial.case, trial.reference.take(), levels);
        }
        Ok(())
    }

    /// As [`Self::repeats`]. A compiler too may crash by chance, so it is called again while it does.
    pub(super) fn rebuilt<O: Observer>(
        &self,
        observer: &O,
        level: &Compiler<'_>,
        cases: &[&O::Case],
        builds: usize,
    ) -> Result<Vec<Vec<Observation<O::Answer>>>> {
        let crashes = |run: &Observation<O::Answer>| {
            run.as_ref().is_err_and(|failure| failure.bucket == Bucket::CompilerCrash)
        };
        let (started, mut all) = (Instant::now(), self.repeats(observer, level, cases)?);
        for _ in 1..builds {
            if !all[0].iter().all(crashes) || started.elapsed() > CRASH_BUILD_TIME {
                break;
            }
            let more = self.repeats(observer, level, cases)?;
            all.iter_mut().zip(more).for_each(|(own, more)| own.extend(more));
        }
        Ok(all)
    }

    fn at_each_level<T>(&self, work: impl Fn(&Compiler<'_>) -> Result<T>) -> Result<Vec<T>> {
        self.sides.levels.iter().map(work).collect()
    }

    /// The verdict on each repeat. `runs` has the answers of each level.
    fn judge_runs<O: Observer>(
        &self,
        observer: &O,
        trial: &Trial<'_, O>,
        runs: &[Vec<Observation<O::Answer>>],
    ) -> Vec<Verdict> {
        let reference = trial.reference.as_ref().map(|seen| &seen.answer);
        let verdict = |repeat: usize| {
            let answers = Vec::from_iter(runs.iter().map(|own| &own[repeat.min(own.len() - 1)]));
            self.weigh(observer, trial.case, reference, &answers).0
        };
        (0..runs.iter().map(Vec::len).max().unwrap_or(0)).map(verdict).collect()
    }
}

fn is_alike(one: &Verdict, other: &Verdict) -> bool {
    let (one, other) = (one.case(), other.case());
    (one.outcome, one.bucket(), one.answer()) == (other.outcome, other.bucket(), other.answer())
}

/// What two runs' messages have in common, word by word, as far as their lines match up.
pub fn steady_part(one: &str, other: &str) -> String {
    let common_line = |(one, other): (&str, &str)| {
        let (one, other) = (one.split(' '), other.split(' '));
        let words = one.clone().zip(other.clone());
        let words = words.map(|(one, other)| match without_numbers(one) {
            _ if one == other => one.into(),
            // As in a cause's title, which so stays the same whether or not the numbers vary.
            common if common == without_numbers(other) => common,
            _ => VARYING_PART.into(),
        });
        (one.count() == other.count()).then(|| Vec::from_iter(words).join(" "))
    };
    Vec::from_iter(one.split('\n').zip(other.split('\n')).map_while(common_line)).join("\n")
}
