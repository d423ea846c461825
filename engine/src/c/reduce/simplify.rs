//! Simplifies the text of a program that its generator cannot make any smaller.

use std::collections::HashSet;

use super::edits::{simplifications, without_unused};
use super::guard::Guard;
use crate::differential::{Goal, Joint, Jointly, Observer, Program, SameFailure};
use crate::lab::Lab;
use crate::{ReduceBudget, Result};

const PASSES: usize = 2;
/// How many of the last steps are put to the sanitizers, which cost more than all other tries.
const MOST_GUARDED: usize = 3;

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
    let holds = |it: &Program| Ok(is_unchanged(&with(it))? && guard.new_warning(it)?.is_none());
    let (mut steps, mut refused) = (Vec::<Program>::new(), HashSet::new());
    // One edit may free another that was refused before it.
    for _ in 0..PASSES {
        let before = steps.len();
        'pass: loop {
            let last = steps.last().unwrap_or(&joint.program);
            for edit in without_unused(last).into_iter().chain(simplifications(last)) {
                if !refused.contains(&edit.name) && budget.accepts(|| holds(&edit.program))? {
                    steps.push(edit.program);
                    continue 'pass;
                }
                refused.insert(edit.name);
            }
            break;
        }
        if steps.len() == before {
            break;
        }
        refused.clear();
    }
    budget.finish();
    for step in steps.iter().rev().take(MOST_GUARDED) {
        if guard.objection(step)?.is_none() {
            return Ok(Some(with(step)));
        }
    }
    Ok(None)
}
