//! What the formats say of a manifest, worked out once.

use std::collections::BTreeMap;

use diffboard_engine::write_up::{Likeness, Origin, WriteUp, by_title, join_alike};
use diffboard_manifest::wording::Names;
use diffboard_manifest::{
    Bucket, Candidate, Case, Comparison, Group, Manifest, Outcome, ProofStatus, Row, Ruling, Side,
    State, Suite, Tally, wording,
};
use diffboard_view::{Scoreboard, Topic};

use super::View;

const SAME_SIZE: &str = "same-size";

pub struct Shown<'a> {
    pub view: &'a View,
    pub manifest: &'a Manifest,
    pub ruling: &'a Ruling<'a>,
    pub selected: &'a [&'a Case],
    /// Present when the suites are compared side by side.
    pub scoreboard: Option<&'a Scoreboard>,
}

pub struct SuiteSummary<'a> {
    pub name: &'a str,
    pub suite: &'a Suite,
    pub names: Names,
    cases: &'a [Case],
    pub tally: Tally,
    pub same_size: usize,
    pub known: usize,
    /// Cases tagged `known` that pass.
    pub stale: Vec<&'a str>,
}

impl<'a> Shown<'a> {
    pub fn suites(&self) -> impl Iterator<Item = SuiteSummary<'a>> {
        self.manifest.suites.iter().map(|(name, suite)| {
            let cases = self.manifest.cases_of(name);
            let findings = || cases.iter().filter(|case| case.state().is_finding());
            SuiteSummary {
                name,
                suite,
                tally: Tally::of(cases),
                names: Names::of(suite),
                cases,
                same_size: findings().filter(|case| case.has_tag(SAME_SIZE)).count(),
                known: findings().filter(|case| self.is_known(case)).count(),
                stale: cases
                    .iter()
                    .filter(|case| case.state() == State::Pass && case.has_tag("known"))
                    .map(Row::id)
                    .collect(),
            }
        })
    }

    pub fn headline(&self) -> String {
        let since = format!("Since {}. ", self.ruling.comparison.old.commit.short_sha());
        format!(
            "{}{}",
            if self.ruling.has_baseline() { &since } else { "" },
            self.ruling.headline()
        )
    }

    /// A fixed case stays with its ticket in a comparison, but is no known failure.
    pub fn is_known(&self, case: &Case) -> bool {
        let pair = self.ruling.comparison.pair(&case.id).filter(|_| case.state() != State::Pass);
        self.ruling.excuses.is_known(&pair.unwrap_or(Candidate::alone(case).pair))
    }

    /// The topics of a suite that still have failing cases, if each of its cases has exactly one.
    pub fn to_do(&self, suite: &str) -> Vec<Topic> {
        let has_topics = self.manifest.cases_of(suite).iter().all(|case| case.features.len() == 1);
        if !has_topics || self.scoreboard.is_some() {
            return Vec::new();
        }
        let mut topics = Scoreboard::of(self.manifest, &[suite]).topics;
        topics.retain(|topic| topic.tallies[0].verdicts() > topic.tallies[0].pass);
        topics
    }

    /// The recent commits on which a case gave both answers, nearest first.
    pub fn flaky_on(&self, case: &Case) -> Vec<String> {
        let store = self.view.writer.store.as_ref().filter(|_| case.is_lately_flaky());
        let history = store.map(|store| store.flaky_history(&self.manifest.commit.sha));
        let own = history.into_iter().flatten().filter(|(_, flaky)| flaky.id == case.id);
        own.map(|(sha, _)| wording::short_sha(&sha).into()).collect()
    }

    /// The findings of each cause, with the causes that look alike together. Known ones and
    /// missing features are left out unless a filter asks for them.
    pub fn causes(&self) -> Vec<Vec<Vec<&'a Case>>> {
        let is_listed = |case: &&Case| self.view.filter.is_some() || !case.is_missing_feature();
        let with_likenesses = |group: Group<'a>| {
            let write_up = self.view.writer.cause(self.manifest, &group.cases);
            (group.cases, Likeness::of(&write_up))
        };
        join_alike(Group::all(self.listed().filter(is_listed)).into_iter().map(with_likenesses))
    }

    pub fn write_up(&self, cases: &[&Case]) -> WriteUp<'a> {
        let write_up = self.view.writer.cause(self.manifest, cases);
        WriteUp { origin: Origin::in_ruling(self.ruling, &write_up.case.id), ..write_up }
    }

    /// The title of each, with the number of its cases, the most needed first.
    pub fn missing_features(&self) -> Vec<(String, usize)> {
        let features = by_title(self.manifest, self.listed().filter(|it| it.is_missing_feature()));
        features.into_iter().map(|(title, cases)| (title, cases.len())).collect()
    }

    /// Errors and skips that have no signature, by their reason.
    pub fn unjudged(&self) -> Vec<Vec<&'a Case>> {
        let mut by_reason = BTreeMap::<_, Vec<&Case>>::new();
        for case in
            self.listed().filter(|case| case.outcome != Outcome::Pass && case.signature.is_none())
        {
            by_reason
                .entry((case.outcome, &case.bucket, &case.note, case.suite()))
                .or_default()
                .push(case);
        }
        by_reason.into_values().collect()
    }

    fn listed(&self) -> impl Iterator<Item = &'a Case> {
        let is_listed = |case: &&Case| {
            self.view.filter.is_some() || case.outcome == Outcome::Pass || !self.is_known(case)
        };
        self.selected.iter().copied().filter(is_listed)
    }
}

impl<'a> SuiteSummary<'a> {
    /// The number of cases in each bucket that did not pass, or passed slowly.
    pub fn buckets(&self) -> BTreeMap<&'a str, usize> {
        let mut buckets = BTreeMap::new();
        for ((bucket, _), count) in self.buckets_by_side() {
            *buckets.entry(bucket).or_default() += count;
        }
        buckets
    }

    fn buckets_by_side(&self) -> BTreeMap<(&'a str, Option<Side>), usize> {
        let counts = |case: &&Case| case.outcome != Outcome::Pass || case.is_in(Bucket::Slow);
        let mut buckets = BTreeMap::new();
        for case in self.cases.iter().filter(counts) {
            if let Some(bucket) = case.bucket() {
                *buckets.entry((bucket, case.side)).or_default() += 1;
            }
        }
        buckets
    }

    /// A sentence for each kind of failure, and one for what is counted apart.
    pub fn details(&self) -> Vec<String> {
        let sentence = |((bucket, side), count)| {
            format!("{} ({count} {bucket})", wording::bucket(bucket, side, &self.names))
        };
        let mut details: Vec<String> = self.buckets_by_side().into_iter().map(sentence).collect();
        let lacking = self.cases.iter().filter(|case| case.is_missing_feature()).count();
        let apart = [
            (lacking, "of those rejected need a missing feature"),
            (self.same_size, "of the same size, with members in other places"),
            (self.known, "known from a ticket or a tag"),
            (self.tally.skip, "skipped"),
        ];
        let apart = apart.iter().filter(|(count, _)| *count > 0);
        let apart: Vec<String> = apart.map(|(count, what)| format!("{count} {what}")).collect();
        details.extend((!apart.is_empty()).then(|| apart.join("; ") + "."));
        details
    }

    pub fn warnings(&self) -> Vec<String> {
        let suite = self.suite;
        let problem = suite
            .problem
            .iter()
            .map(|problem| format!("could not start ({}): {}", problem.side, problem.message));
        let proofs = suite.proofs.iter().filter(|proof| proof.status != ProofStatus::Pass);
        let proofs = proofs
            .map(|proof| format!("the proof `{}` is {}: {}", proof.name, proof.status, proof.note));
        let stale = self
            .stale
            .iter()
            .map(|id| format!("{id} is tagged `known` but passes: the tag is stale; remove it"));
        let warnings = suite.warnings.iter().map(|warning| self.names.put_in(warning));
        problem
            .chain(warnings)
            .chain(wording::mostly_skipped(self.tally))
            .chain(proofs)
            .chain(stale)
            .collect()
    }
}

/// What the two sides of a case's suite are called.
pub fn names_for(manifest: &Manifest, case: &Case) -> Names {
    manifest.suites.get(case.suite()).map(Names::of).unwrap_or_default()
}

/// A case's verdict in one line.
pub fn verdict(case: Option<&Case>) -> String {
    let Some(case) = case else { return "absent".into() };
    match (&case.answer, &case.note) {
        (Some(answer), _) => format!("{} [{answer}]", case.outcome),
        // A verdict is on the compiler under test, so that goes without saying.
        (None, Some(note)) => format!("{}: {}", case.outcome, note.replace("the subject ", "")),
        (None, None) => case.outcome.to_string(),
    }
}

/// Each suite of either side: its name, its two baselines and its basis.
pub fn baselines<'a>(comparison: &Comparison<'a>) -> Vec<(&'a str, String, String, String)> {
    let suites: BTreeMap<&String, &Suite> =
        comparison.old.suites.iter().chain(&comparison.new.suites).collect();
    let baseline = |manifest: &Manifest, name: &str| match manifest.suites.contains_key(name) {
        true => Tally::of(manifest.cases_of(name)).to_string(),
        false => "not run".into(),
    };
    let row = |(name, suite): (&'a String, &Suite)| {
        (
            name.as_str(),
            baseline(comparison.old, name),
            baseline(comparison.new, name),
            wording::basis(suite),
        )
    };
    suites.into_iter().map(row).collect()
}
