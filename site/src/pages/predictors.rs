//! The features of an input that go with a diff.

use std::collections::{BTreeMap, HashMap};

use diffboard_manifest::{Case, Manifest, Outcome};

const SHOWN: usize = 8;

/// So many of so many cases have the diff.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Share {
    pub hits: usize,
    pub cases: usize,
}

#[derive(Debug)]
pub struct Predictor<'a> {
    pub feature: &'a str,
    pub title: &'a str,
    pub with: Share,
    pub without: Share,
}

/// How many of some cases have each feature. Cases that were not judged count nowhere.
pub struct FeatureCounts {
    cases: usize,
    by_feature: BTreeMap<String, usize>,
}

impl FeatureCounts {
    pub fn of<'a>(cases: impl Iterator<Item = &'a Case>) -> Self {
        let (mut judged, mut by_feature) = (0, HashMap::<&String, usize>::new());
        for case in cases.filter(|case| matches!(case.outcome, Outcome::Pass | Outcome::Diff)) {
            judged += 1;
            case.features.iter().for_each(|feature| *by_feature.entry(feature).or_default() += 1);
        }
        let by_feature = by_feature.into_iter().map(|(feature, count)| (feature.clone(), count));
        Self { cases: judged, by_feature: by_feature.collect() }
    }
}

/// What tells the diffs among `cases` from the rest of `population`, the strongest first.
pub fn of<'a, 'c>(
    manifest: &'a Manifest,
    population: &'a FeatureCounts,
    cases: impl Iterator<Item = &'c Case>,
) -> Vec<Predictor<'a>> {
    let hits = FeatureCounts::of(cases.filter(|case| case.outcome == Outcome::Diff));
    let predictor = |(feature, &cases): (&'a String, &usize)| {
        let with = Share { hits: *hits.by_feature.get(feature)?, cases };
        let without = Share {
            hits: hits.cases.saturating_sub(with.hits),
            cases: population.cases.saturating_sub(with.cases),
        };
        Some(Predictor { feature, title: manifest.title(feature), with, without })
    };
    let mut predictors: Vec<_> = population.by_feature.iter().filter_map(predictor).collect();
    predictors.retain(|predictor| predictor.strength() > 0.0);
    predictors.sort_by(|a, b| b.strength().total_cmp(&a.strength()));
    predictors.truncate(SHOWN);
    predictors
}

impl Predictor<'_> {
    /// With the feature, and without it.
    pub fn shares(&self) -> [Share; 2] {
        [self.with, self.without]
    }

    /// Proportional to the phi coefficient, so that 90 of 100 comes before 1 of 1. Not a number if every case has the feature.
    fn strength(&self) -> f64 {
        let rate = |share: Share| share.hits as f64 / share.cases as f64;
        (rate(self.with) - rate(self.without))
            * (self.with.cases as f64 * self.without.cases as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use diffboard_manifest::Commit;

    use super::*;

    #[test]
    fn a_common_cause_beats_a_lone_case_and_the_unjudged_count_nowhere() {
        let case = |outcome, features: &[&str]| Case {
            features: features.iter().map(|&f| f.into()).collect(),
            ..Case::new("s/c", "", outcome)
        };
        let mut cases = vec![case(Outcome::Diff, &["all", "common"]); 9];
        cases.extend(vec![case(Outcome::Pass, &["all", "harmless"]); 9]);
        cases.extend([
            case(Outcome::Pass, &["all", "common"]),
            case(Outcome::Diff, &["all", "lone"]),
            case(Outcome::Error, &["common"]),
        ]);
        let manifest = Manifest::new(Commit::default());
        let population = FeatureCounts::of(cases.iter());
        let found: Vec<_> = of(&manifest, &population, cases.iter())
            .iter()
            .map(|p| (p.feature, p.with.hits, p.with.cases, p.without.hits))
            .collect();
        assert_eq!(found, [("common", 9, 10, 1), ("lone", 1, 1, 9)]);
    }
}
