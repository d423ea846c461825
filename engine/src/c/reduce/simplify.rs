//! Simplifies the text of a program that its generator cannot make any smaller.

use std::collections::HashSet;

use super::edits::{simplifications, without_unused};
use super::guard::Guard;
use crate::differential::{Goal, Joint, Jointly, Observer, Program, SameFailure};
use crate::lab::Lab;
use crate::{ReduceBudget, Result};

const PASSES: usize = 2;

/// The simplest form to which both compilers answer as they do to `joint`.
pub(super) fn simplified<O: Observer<Case: Clone>>(
    lab: &Lab,
    failure: &SameFailure<'_, Jointly<'_, O>>,
    joint: &Joint<O::Case>,
    budget: &ReduceBudget,
) -> Result<Option<Joint<O::Case>>> {
    // The guard cannot tell when two source files come to disagree about a type.
    if joint.program.goal != Goal::Run || joint.program.sources.len() > 1 || budget.is_spent() {
        return Ok(None);
    }
    let with = |program: &Program| Joint { program: program.clone(), cases: joint.cases.clone() };
    let (guard, is_unchanged) = (Guard::tolerating(lab, &joint.program)?, failure.as_it_is(joint)?);
    let quick = |it: &Program| Ok(is_unchanged(&with(it))? && guard.new_warning(it)?.is_none());
    let sure = |it: &Program| Ok(is_unchanged(&with(it))? && guard.objection(it)?.is_none());
    // The sanitizers cost more than all else, and seldom object, so at first they see only the result.
    let mut simplest = search(&joint.program, budget, quick)?;
    budget.finish();
    if let Some(program) = &simplest
        && guard.objection(program)?.is_some()
    {
        simplest = search(&joint.program, budget, sure)?;
        budget.finish();
    }
    Ok(simplest.as_ref().map(with))
}

/// Takes each edit that `holds`, if any does.
fn search(
    start: &Program,
    budget: &ReduceBudget,
    holds: impl Fn(&Program) -> Result<bool>,
) -> Result<Option<Program>> {
    let mut simplest = None;
    // One edit may free another that was refused before it.
    for _ in 0..PASSES {
        let (mut refused, mut has_changed) = (HashSet::new(), false);
        'pass: loop {
            let last = simplest.as_ref().unwrap_or(start);
            for edit in without_unused(last).into_iter().chain(simplifications(last)) {
                if !refused.contains(&edit.name) && budget.accepts(|| holds(&edit.program))? {
                    (simplest, has_changed) = (Some(edit.program), true);
                    continue 'pass;
                }
                refused.insert(edit.name);
            }
            break;
        }
        if !has_changed {
            break;
        }
    }
    Ok(simplest)
}
