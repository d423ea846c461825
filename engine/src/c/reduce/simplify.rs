//! Simplifies the text of a program that its generator cannot make any smaller.

use super::edits::{Edit, simplifications, with_edits, without_unused};
use super::guard::Guard;
use crate::differential::{Goal, Joint, Jointly, Observer, Program, SameFailure};
use crate::lab::Lab;
use crate::{ReduceBudget, Result};

/// The simplest form to which both compilers answer as they do to `joint`, and the words of
/// [`ReduceBudget::finish`].
pub(super) fn simplified<O: Observer<Case: Clone>>(
    lab: &Lab,
    failure: &SameFailure<'_, Jointly<'_, O>>,
    joint: &Joint<O::Case>,
    budget: &ReduceBudget,
) -> Result<(Option<Joint<O::Case>>, &'static str)> {
    // The guard cannot tell when two source files come to disagree about a type.
    if joint.program.goal != Goal::Run || joint.program.sources.len() > 1 {
        return Ok((None, ""));
    }
    if budget.is_spent() {
        return Ok((None, budget.finish()));
    }
    let with = |program: &Program| Joint { program: program.clone(), cases: joint.cases.clone() };
    let (guard, is_unchanged) = (Guard::tolerating(lab, &joint.program)?, failure.as_it_is(joint)?);
    let quick = |it: &Program| Ok(is_unchanged(&with(it))? && guard.new_warning(it)?.is_none());
    let sure = |it: &Program| Ok(is_unchanged(&with(it))? && guard.objection(it)?.is_none());
    // The sanitizers cost more than all else, and seldom object, so at first they see only the result.
    let mut simplest = search(&joint.program, budget, quick)?;
    let mut ending = budget.finish();
    if let Some(program) = &simplest
        && guard.bad_run(program)?.is_some()
    {
        if !ending.is_empty() {
            return Ok((None, ending));
        }
        simplest = search(&joint.program, budget, sure)?;
        ending = budget.finish();
    }
    Ok((simplest.as_ref().map(with), ending))
}

/// Makes two passes, since one edit may free another that was refused before it.
fn search(
    start: &Program,
    budget: &ReduceBudget,
    holds: impl Fn(&Program) -> Result<bool>,
) -> Result<Option<Program>> {
    let pass = |start: &Program| with_edits(start, all_edits, |it| budget.accepts(|| holds(it)));
    let Some(simpler) = pass(start)? else { return Ok(None) };
    Ok(pass(&simpler)?.or(Some(simpler)))
}

fn all_edits(program: &Program) -> Vec<Edit> {
    without_unused(program).into_iter().chain(simplifications(program)).collect()
}
