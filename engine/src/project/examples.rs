//! Reduces the smallest case of each cause that has no small example yet, and tells which
//! examples have come to pass.

use std::collections::HashMap;
use std::time::Duration;

use diffboard_manifest::{Bucket, Case, Commit, Exhibit, Group, Priority, Row, wording};

use super::Project;
use crate::oracle::Kind;
use crate::run::JudgedSuite;
use crate::store::{Example, ExampleKey};
use crate::verdict::NEEDS;
use crate::{Error, ReduceBudget, Result, parallel};

const TIME_FOR_A_CAUSE: Duration = Duration::from_secs(8);
/// A suite's reductions may take four times as long as judging it did, or else this long.
const LEAST_TIME_FOR_A_SUITE: Duration = Duration::from_secs(10);
/// A source of this size is read as quickly as a reduced one.
const SMALL_BYTES: usize = 120;

impl Project {
    /// The causes that it has no time for are left to the next run.
    pub(super) fn new_examples(
        &self,
        judged: &JudgedSuite<'_>,
        commit: &Commit,
        passing: &[(String, Example)],
        judging_took: Duration,
    ) -> Result<Vec<(ExampleKey, Example)>> {
        let JudgedSuite { suite, cases, oracle: Some(open) } = judged else {
            return Ok(Vec::new());
        };
        let (engine, config) = (open.context.engine, open.context.suite);
        if !Kind::of(config).reduces_quickly {
            return Ok(Vec::new());
        }
        let passes = |stored: &Example| {
            passing.iter().any(|(_, it)| it.case.id == stored.case.id && it.commit == stored.commit)
        };
        let mut groups = Group::all(cases);
        groups.retain(|group| {
            group.priority() < Priority::Unclear
                // One look at a case that hangs would take more than the whole budget.
                && !group.leader().is_in(Bucket::Timeout)
                // Only a reduction tells what a case needs, so this one has had its own.
                && !group.leader().tags.iter().any(|tag| tag.starts_with(NEEDS))
                && source_bytes(group.leader()) > SMALL_BYTES
                && self.store.examples_at(suite, commit, &group.cases).iter().all(passes)
        });
        if groups.is_empty() {
            return Ok(Vec::new());
        }
        let listed = open.oracle.cases();
        let places: HashMap<&str, usize> = listed.iter().map(|it| &*it.name).zip(0..).collect();
        let whole = ReduceBudget::in_passing(LEAST_TIME_FOR_A_SUITE.max(4 * judging_took));
        let reduce = |group: &Group<'_>| {
            let (case, index) = (group.leader(), places[group.leader().name()]);
            let budget = ReduceBudget::in_passing(TIME_FOR_A_CAUSE);
            // What cannot be reduced is kept as it is, so that no later run tries again.
            let mut example = Example::new(case.clone(), commit);
            match open.oracle.reduce(index, group.signature, &budget) {
                Ok(mut reduced) if reduced.verdict.case().signature == case.signature => {
                    example.commands = reduced.verdict.take_commands();
                    example.case = open.named(listed[index].clone(), reduced.verdict).0;
                    example.reduced = Some(reduced.progress);
                }
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Ok(_) | Err(_) => {}
            }
            Ok(ExampleKey::of(suite, case).map(|key| (key, example)))
        };
        let causes = wording::count(groups.len(), "new cause");
        engine.progress.begin(&format!("{}: reducing {causes}", config.name), 0);
        let in_time = |group| if whole.is_spent() { Ok(None) } else { reduce(group) };
        let examples = parallel::map(engine.jobs, &groups, in_time);
        engine.progress.end();
        Ok(examples?.into_iter().flatten().collect())
    }

    /// The stored examples that pass now, though another bug keeps their case under its signature.
    pub(super) fn passing_examples(
        &self,
        judged: &JudgedSuite<'_>,
        commit: &Commit,
    ) -> Result<Vec<(String, Example)>> {
        let JudgedSuite { cases, oracle: Some(open), .. } = judged else { return Ok(Vec::new()) };
        if commit.dirty || !Kind::of(open.context.suite).has_broad_signatures {
            return Ok(Vec::new());
        }
        let (mut stored, listed) = (Vec::new(), open.oracle.cases());
        for group in Group::all(cases) {
            let is_to_run = |example: &Example| {
                let is_own = |case: &&Case| case.id == example.case.id && !case.may_be_chance();
                example.reduced.is_some()
                    && example.commit.sha != commit.sha
                    && group.cases.iter().any(is_own)
            };
            let own = self.store.examples(group.signature).into_iter();
            stored.extend(own.filter_map(|(name, it)| name.zip(Some(it).filter(is_to_run))));
        }
        let if_passing = |(name, example): (String, Example)| {
            let index = listed.iter().position(|it| it.name == example.case.name());
            let files = Vec::from_iter(example.case.evidence.iter().filter_map(Exhibit::file));
            let passes = index.map_or(Ok(false), |it| open.oracle.passes_reduced(it, files))?;
            Ok(passes.then_some((name, example)))
        };
        let passing = parallel::map(open.context.engine.jobs, stored, if_passing)?;
        Ok(passing.into_iter().flatten().collect())
    }
}

fn source_bytes(case: &Case) -> usize {
    case.evidence.iter().filter_map(Exhibit::file).map(|(_, text)| text.len()).sum()
}
