//! The steps that the reductions of all generated programs share.

use bstr::ByteSlice;

use super::contrast::contrasts;
use super::edits::{with_edits, without_last_statement, without_unused};
use super::simplify::simplified;
use crate::differential::{GROUP_TAG, Joint, Jointly, Observer, Pipeline, Program, SameFailure};
use crate::oracle::Reduced;
use crate::{Error, ReduceBudget, Result};

/// How many edits of a program's text are tried. Their time is not a part of any budget.
const MOST_TRIES: usize = 32;

/// Gives the place of the first candidate that still fails.
pub type FirstFailing<'f, C> = &'f mut dyn FnMut(&[C]) -> Result<Option<usize>>;

/// The program without what plays no part in its failure. A generator writes some of that whatever
/// it chooses.
pub fn trimmed<O: Observer<Case: Clone>>(
    failure: &SameFailure<'_, Jointly<'_, O>>,
    mut joint: Joint<O::Case>,
) -> Result<Joint<O::Case>> {
    let mut tries = 0..MOST_TRIES;
    let mut takes = |joint: &mut Joint<O::Case>, program: Program| {
        let candidate = Joint { program, ..joint.clone() };
        let still_fails = tries.next().is_some() && failure.is_valid_and_fails(&candidate)?;
        if still_fails {
            *joint = candidate;
        }
        Ok::<_, Error>(still_fails)
    };
    while let Some(shorter) = without_last_statement(&joint.program)
        && takes(&mut joint, shorter)?
    {}
    let all_edits = |program: &Program| Some(without_unused(program).pop()?.program);
    let barest = std::iter::successors(all_edits(&joint.program), all_edits).last();
    if barest.map_or(Ok(true), |barest| takes(&mut joint, barest))? {
        return Ok(joint);
    }
    let start = joint.program.clone();
    with_edits(&start, without_unused, |program| takes(&mut joint, program.clone()))?;
    Ok(joint)
}

/// The reduction of one case. Its result stays under the cause that `signature` names.
pub struct Reduction<'r, O> {
    pub pipeline: &'r Pipeline<'r>,
    pub observer: &'r O,
    pub signature: &'r str,
    /// The time in which the program's text may be simplified too.
    pub simplify_within: Option<&'r ReduceBudget>,
}

impl<O: Observer<Case: Clone>> Reduction<'_, O> {
    /// For a case that fails alone, and has been shrunk to `smallest`.
    pub fn of_case(
        &self,
        failure: &SameFailure<'_, O>,
        [whole, smallest]: [&O::Case; 2],
        ending: &str,
    ) -> Result<Reduced> {
        let [whole, smallest] = [whole, smallest].map(|case| self.joint(vec![case.clone()]));
        self.finish(&failure.seen_by(&Jointly(self.observer)), &whole, smallest, ending)
    }

    /// For a case that does not fail alone. If some cases of its batch fail together, `shrink` is
    /// given one of those after another.
    pub fn of_group(
        &self,
        case: &O::Case,
        batch: &[O::Case],
        budget: &ReduceBudget,
        mut shrink: impl FnMut(&O::Case, FirstFailing<'_, O::Case>) -> Result<O::Case>,
    ) -> Result<Reduced> {
        let members = self.pipeline.failing_group(self.observer, &Vec::from_iter(batch))?;
        if members.is_empty() {
            return self.result(&self.joint(vec![case.clone()]), &[], "").map(|(it, _)| it);
        }
        let mut group = Vec::from_iter(members.into_iter().cloned());
        let (whole, jointly) = (self.joint(group.clone()), Jointly(self.observer));
        let Some(failure) = SameFailure::of(self.pipeline, &jointly, &whole)? else {
            return self.result(&whole, &[], "").map(|(it, _)| it);
        };
        let fails = |cases| failure.still_fails(&self.joint(cases));
        for place in 0..group.len() {
            let fails_only_together = |candidate: &O::Case| {
                let mut cases = group.clone();
                cases[place] = candidate.clone();
                Ok(fails(cases)? && !fails(vec![candidate.clone()])?)
            };
            let smaller = shrink(&group[place], &mut |candidates| {
                for (first, candidate) in candidates.iter().enumerate() {
                    if budget.accepts(|| fails_only_together(candidate))? {
                        return Ok(Some(first));
                    }
                }
                Ok(None)
            })?;
            group[place] = smaller;
        }
        self.finish(&failure, &whole, self.joint(group), budget.finish())
    }

    /// Edits the text of the `smallest` form that the generator has.
    fn finish(
        &self,
        failure: &SameFailure<'_, Jointly<'_, O>>,
        whole: &Joint<O::Case>,
        smallest: Joint<O::Case>,
        mut ending: &str,
    ) -> Result<Reduced> {
        let mut forms = vec![trimmed(failure, smallest.clone())?, smallest];
        let lab = self.pipeline.executor.context.lab();
        if let Some(budget) = self.simplify_within.filter(|_| ending.is_empty()) {
            let simplest;
            (simplest, ending) = simplified(lab, failure, &forms[0], budget)?;
            forms.splice(..0, simplest);
        }
        let (mut reduced, shown) = self.result(whole, &forms, ending)?;
        let is_steady =
            failure.is_steady() && reduced.verdict.is_finding() && !reduced.verdict.varies();
        if let Some(budget) = self.simplify_within.filter(|_| ending.is_empty() && is_steady) {
            reduced.verdict = reduced.verdict.evidence(contrasts(lab, failure, shown, budget)?);
        }
        Ok(reduced)
    }

    fn joint(&self, cases: Vec<O::Case>) -> Joint<O::Case> {
        Joint::of(self.observer, cases)
    }

    /// Shows the first of the `smaller` forms that still fails, since one may have failed by chance.
    fn result<'j>(
        &self,
        whole: &'j Joint<O::Case>,
        smaller: &'j [Joint<O::Case>],
        ending: &str,
    ) -> Result<(Reduced, &'j Joint<O::Case>)> {
        let (pipeline, observer) = (self.pipeline, Jointly(self.observer));
        let mut forms = smaller.iter();
        let (shown, mut verdict) = loop {
            let form = forms.next();
            let verdict = pipeline.verdict(&observer, form.unwrap_or(whole))?;
            if verdict.is_finding() || form.is_none() {
                break (form.unwrap_or(whole), verdict);
            }
        };
        // A manifest has plain line ends and no byte order mark, but those may be what fails.
        verdict = verdict.with_exact_sources(&shown.program.files);
        // A manifest keeps no output that varies, but a reader needs one.
        if verdict.varies() {
            verdict = verdict.evidence(pipeline.wrong_output(&observer, shown)?);
        }
        if shown.cases.len() > 1 {
            verdict = verdict.tag(GROUP_TAG);
        }
        let [before, after] = [whole, shown]
            .map(|it| it.program.files.iter().map(|(_, text)| text.lines().count()).sum::<usize>());
        let reduced = Reduced {
            progress: format!("{before} lines to {after}{ending}"),
            repro: pipeline.repro(&shown.program)?,
            verdict: if verdict.is_finding() { verdict.under(self.signature) } else { verdict },
        };
        Ok((reduced, shown))
    }
}
