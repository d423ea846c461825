//! Finds the smallest changes with which a reduced program comes out right. They tell a reader
//! which of its constructs matter.

use bstr::ByteSlice;
use diffboard_manifest::Exhibit;

use super::edits::removals;
use super::guard::Guard;
use crate::differential::{Goal, Joint, Jointly, Observer, Program, SameFailure};
use crate::lab::Lab;
use crate::{ReduceBudget, Result};

const MOST_TRIES: usize = 24;
const MOST_SHOWN: usize = 3;
/// In a longer line, a reader would not find the change.
const LONGEST_LINE: usize = 120;

/// Nothing if no change of one line is found.
pub(super) fn contrasts<O: Observer<Case: Clone>>(
    lab: &Lab,
    failure: &SameFailure<'_, Jointly<'_, O>>,
    joint: &Joint<O::Case>,
    budget: &ReduceBudget,
) -> Result<Option<Exhibit>> {
    if joint.program.goal != Goal::Run || budget.is_spent() {
        return Ok(None);
    }
    let (guard, is_right) = (Guard::tolerating(lab, &joint.program)?, failure.mended(joint)?);
    let with_fact = |program: Program| Some((changed_line(&joint.program, &program)?, program));
    let edited = removals(&joint.program).into_iter().map(|edit| edit.program);
    let mut candidates = Vec::from_iter(edited.filter_map(with_fact));
    candidates.sort_by_key(|(_, program)| std::cmp::Reverse(program.main_source().len()));
    let mut facts = Vec::new();
    for (fact, program) in candidates.into_iter().take(MOST_TRIES) {
        let candidate = Joint { program, cases: joint.cases.clone() };
        let holds =
            || Ok(is_right(&candidate)? && guard.new_warning(&candidate.program)?.is_none());
        if facts.len() < MOST_SHOWN && !facts.contains(&fact) && budget.accepts(holds)? {
            facts.push(fact);
        }
    }
    budget.finish();
    Ok((!facts.is_empty()).then_some(Exhibit::Facts(facts)))
}

/// The label and the text, for an edit that keeps much of one line or takes out one directive. A
/// larger one leaves nothing that could be wrong.
fn changed_line(old: &Program, new: &Program) -> Option<(String, String)> {
    let [old, new] = [old, new].map(|it| Vec::from_iter(it.main_source().lines()));
    let place = old.iter().zip(&new).position(|(old, new)| old != new)?;
    let (number, after) = (place + 1, &old[place + 1..]);
    let (label, line) = match after {
        _ if after == &new[place + 1..]
            && 5 * new[place].trim_ascii().len() > 2 * old[place].trim_ascii().len() =>
        {
            (format!("if source line {number} is"), new[place])
        }
        _ if after == &new[place..] && old[place].starts_with(b"#") => {
            (format!("without source line {number}"), old[place])
        }
        _ => return None,
    };
    let line = line.trim_ascii().to_str_lossy();
    (line.len() <= LONGEST_LINE).then(|| (format!("the subject is right {label}"), line.into()))
}
