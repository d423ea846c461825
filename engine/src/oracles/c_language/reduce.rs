//! Shrinks a case, and finds out what its failure cannot do without.

use diffboard_clanguage::{Case, Construct, Constructs, Limit, shrink, shrink_in_batches};
use diffboard_manifest::Row;

use super::printed::Printed;
use super::{CLanguage, cause};
use crate::c::reduce::generated::Reduction;
use crate::differential::SameFailure;
use crate::oracle::{Oracle, Reduced};
use crate::{ReduceBudget, Result};

type Failure<'a> = SameFailure<'a, Printed<'a>>;

impl CLanguage<'_> {
    pub(super) fn reduced(
        &self,
        index: usize,
        signature: &str,
        budget: &ReduceBudget,
    ) -> Result<Reduced> {
        let (whole, observer) = (&self.case(index), self.observer());
        let reduction = Reduction {
            pipeline: &self.pipeline,
            observer: &observer,
            signature,
            simplify_within: Some(budget),
        };
        let limit = Limit::Until(&|| budget.is_spent());
        let Some(failure) = SameFailure::of(&self.pipeline, &observer, whole)? else {
            let batch = Vec::from_iter(self.batch_of(index).into_iter().map(|it| self.case(it)));
            let mut needed = Constructs::new();
            let reduced = reduction.of_group(whole, &batch, budget, |case, first_failing| {
                let small = shrink_in_batches(case, limit, 0, &mut *first_failing)?;
                let fails = |it: &Case| Ok(first_failing(std::slice::from_ref(it))?.is_some());
                needed.extend(needs(small.clone(), fails)?);
                small.with_one_observation(first_failing)
            })?;
            return Ok(with_needs(reduced, needed));
        };
        let named = cause::named_by(signature, whole);
        let mut shown = smallest(&failure, whole, named, budget)?;
        let mut core = shown.clone();
        if named.is_some() && !budget.is_spent() && !self.has_signature(&shown, signature)? {
            // It may have turned into another bug. Naming each candidate's cause is slower, and sure.
            shown = shrink(whole, limit, |case| {
                budget.accepts(|| self.has_signature(case, signature))
            })?;
            if !budget.is_spent() {
                core = shown.clone();
            }
        }
        // The construct that names the cause may only have held the one that fails.
        let core = smallest(&failure, &core, None, budget)?;
        let ending = budget.finish();
        shown = shown.with_one_observation(|cases| failure.first_among(&Vec::from_iter(cases)))?;
        let reduced = reduction.of_case(&failure, [whole, &shown], ending)?;
        Ok(with_needs(reduced, needs(core, |it| failure.still_fails(it))?))
    }

    /// Whether a candidate fails for the cause that `signature` names.
    fn has_signature(&self, case: &Case, signature: &str) -> Result<bool> {
        let observer = self.observer();
        let verdict = self.pipeline.for_candidates().explained_verdict(&observer, case)?;
        Ok(verdict.case().signature() == Some(signature))
    }
}

/// The smallest form that fails in the same way, and still has the construct that is to be `kept`.
fn smallest(
    failure: &Failure<'_>,
    case: &Case,
    kept: Option<Construct>,
    budget: &ReduceBudget,
) -> Result<Case> {
    let batch_bytes = if case.is_alone() { 0 } else { failure.batch_bytes() };
    shrink_in_batches(case, Limit::Until(&|| budget.is_spent()), batch_bytes, |candidates| {
        let is_fit = |it: &Case| kept.is_none_or(|kept| it.constructs().contains(&kept));
        let (places, fit): (Vec<usize>, Vec<&Case>) =
            candidates.iter().enumerate().filter(|(_, it)| is_fit(it)).unzip();
        Ok(failure.first_within(budget, &fit)?.map(|first| places[first]))
    })
}

/// Each telling construct whose removal would end a reduced case's failure, or else what the case
/// is about.
fn needs(mut case: Case, mut fails: impl FnMut(&Case) -> Result<bool>) -> Result<Constructs> {
    for construct in Vec::from_iter(case.optional_constructs().filter(|it| it.tells_bugs_apart())) {
        let plainer = case.without(construct);
        if plainer.sources() == case.sources() || fails(&plainer)? {
            case = plainer;
        }
    }
    let mut needed = case.constructs().clone();
    needed.retain(|it| it.tells_bugs_apart());
    if needed.is_empty() {
        needed.extend(case.constructs().get(&case.subject()).or(case.constructs().first()));
    }
    Ok(needed.into_iter().map(Construct::family).collect())
}

fn with_needs(mut reduced: Reduced, needed: Constructs) -> Reduced {
    if reduced.verdict.is_finding() {
        reduced.verdict = reduced.verdict.needs(needed.into_iter().map(Construct::name));
    }
    reduced
}
