//! The steps that the reductions of all generated programs share.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::unused::{without_last_statement, without_unused};
use crate::differential::{Joint, Jointly, Observer, Pipeline, Program, SameFailure};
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
        let still_fails = tries.next().is_some() && failure.is_shown_by(&candidate)?;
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
    let mut needed = HashSet::new();
    while let Some(edit) =
        without_unused(&joint.program).into_iter().find(|edit| !needed.contains(&edit.name))
    {
        if !takes(&mut joint, edit.program)? {
            needed.insert(edit.name);
        }
    }
    Ok(joint)
}

/// What a reduction of `whole` to `smallest` comes to, under the cause of `whole`.
pub fn reduced<O: Observer<Case: Clone>>(
    pipeline: &Pipeline<'_>,
    observer: &O,
    [whole, smallest]: [Vec<O::Case>; 2],
    signature: &str,
    ending: &str,
) -> Result<Reduced> {
    let [whole, smallest] = [whole, smallest].map(|cases| Joint::of(observer, cases));
    let observer = Jointly(observer);
    let trimmed = match SameFailure::of(pipeline, &observer, &smallest)? {
        Some(failure) => trimmed(&failure, smallest.clone())?,
        None => smallest.clone(),
    };
    // A candidate may have failed by chance.
    let (mut shown, mut verdict) = (&trimmed, pipeline.verdict(&observer, &trimmed)?);
    for larger in [&smallest, &whole] {
        if !verdict.is_finding() {
            (shown, verdict) = (larger, pipeline.verdict(&observer, larger)?);
        }
    }
    // A manifest keeps no output that varies, but a reader needs one.
    if verdict.varies() {
        verdict = verdict.evidence(pipeline.wrong_output(&observer, shown)?);
    }
    let lines = |it: &Program| it.files.iter().map(|(_, text)| text.lines().count()).sum::<usize>();
    Ok(Reduced {
        progress: format!("{} lines to {}{ending}", lines(&whole.program), lines(&shown.program)),
        repro: pipeline.repro(&shown.program)?,
        verdict: if verdict.is_finding() { verdict.under(signature) } else { verdict },
    })
}

/// Reduces a failure that some cases of a batch have together and none alone, if there is one.
/// `shrink` is given one of those cases after another.
pub fn reduced_group<O: Observer<Case: Clone>>(
    pipeline: &Pipeline<'_>,
    observer: &O,
    batch: &[O::Case],
    (signature, budget): (&str, &ReduceBudget),
    shrink: impl Fn(&O::Case, FirstFailing<'_, O::Case>) -> Result<O::Case>,
) -> Result<Option<Reduced>> {
    let whole = pipeline.failing_group(observer, &Vec::from_iter(batch))?;
    let (whole, jointly) = (Vec::from_iter(whole.into_iter().cloned()), Jointly(observer));
    if whole.is_empty() {
        return Ok(None);
    }
    let Some(failure) = SameFailure::of(pipeline, &jointly, &Joint::of(observer, whole.clone()))?
    else {
        return Ok(None);
    };
    let mut group = whole.clone();
    for place in 0..group.len() {
        let fails_only_together = |candidate: &O::Case| {
            let mut cases = group.clone();
            cases[place] = candidate.clone();
            let fails = |cases| {
                Ok::<_, Error>(failure.first_among(&[&Joint::of(observer, cases)])?.is_some())
            };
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
    reduced(pipeline, observer, [whole, group], signature, budget.finish()).map(Some)
}
