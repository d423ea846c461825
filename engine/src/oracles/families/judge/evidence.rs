//! What is stored with a diff: the relation that broke, both reports and the fixture's sources.

use diffboard_manifest::Exhibit;

use crate::Signature;
use crate::oracles::families::harness::Family;
use crate::oracles::families::harness::relation::Broken;
use crate::oracles::families::load::Age;
use crate::oracles::families::plan::{Cell, Optimisation, PairRule, Release};
use crate::oracles::families::run::Run;

/// The report on a real library can run to megabytes.
const MAX_REPORT_BYTES: usize = 96 << 10;

/// Groups by the kind of site, since one bug in a checker usually shows at many sections.
pub fn signature(cell: &Cell, violation: &str) -> Signature {
    let site = match cell.family {
        Family::F6 => &cell.fixture,
        Family::F7 => &cell.transform,
        _ => cell.site_kind(),
    };
    let title = format!("{}: {}, at {site}", cell.family, violation.replace('-', " "));
    Signature::new(&format!("families {} {violation} {site}", cell.family), title)
}

pub fn facts(cell: &Cell, broken: &Broken) -> Exhibit {
    let family = format!("{}, {}", cell.family, cell.family.title());
    let facts = [
        ("relation", broken.relation.statement()),
        ("broken by", &broken.detail),
        ("family", &family),
        ("fixture", &cell.fixture),
        ("site", &cell.site),
        ("transform", &cell.transform),
    ];
    Exhibit::Facts(facts.map(|(label, fact)| (label.to_owned(), fact.to_owned())).into())
}

/// What the two trials of a cell are called.
pub fn trial_labels(rule: &PairRule) -> (&'static str, &'static str) {
    match rule {
        PairRule::DegradesOpenly(_) => ("all evidence", "ablated"),
        PairRule::Equal(_) | PairRule::EqualOrRefused(_) | PairRule::SameAcceptance => {
            ("plain", "transformed")
        }
        PairRule::EqualWhen(Optimisation::ReferenceMode) => ("reference mode", "default"),
        PairRule::EqualWhen(Optimisation::Threads) => ("one thread", "many threads"),
        PairRule::EqualWhen(_) => ("cold cache", "warm cache"),
        PairRule::SameSeverity(_) => ("neutral name", "suggestive name"),
    }
}

pub fn both_reports(rule: &PairRule, base: &Run, other: &Run) -> Exhibit {
    let (base_label, other_label) = trial_labels(rule);
    Exhibit::outputs((other_label, report(other).as_bytes()), (base_label, report(base).as_bytes()))
}

/// A summary of what was read from a report, followed by the report itself.
pub fn report(run: &Run) -> String {
    let answer = &run.report.answer;
    let mut lines = vec![format!("verdict: {} (exit status {})", answer.verdict_word(), run.exit)];
    for scale in answer.assurance.keys() {
        let level = answer.document["assurance"][scale].as_str().unwrap_or("dropped");
        lines.push(format!("assurance: {scale} is {level}"));
    }
    lines.extend(answer.gaps.iter().map(|gap| format!("gap: {gap}")));
    for found in &run.report.findings {
        let label = if found.breaking { "break" } else { "finding" };
        lines.push(format!("{label}: {} {}", found.kind, found.symbol));
    }
    let json = Some(&answer.document["report"]).filter(|report| report.is_object());
    let body = json.map_or_else(|| run.text.trim_end().to_owned(), |report| format!("{report:#}"));
    let mut text = format!("{}\n\n{body}\n", lines.join("\n"));
    if text.len() > MAX_REPORT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_REPORT_BYTES));
        text.push_str("\n[cut]\n");
    }
    text
}

pub fn sources(cell: &Cell) -> Vec<Exhibit> {
    let Some(trial) = cell.test.trials().last() else { return Vec::new() };
    let mut exhibits = Vec::new();
    for (age, release) in Age::BOTH.map(Age::name).into_iter().zip(&trial.releases) {
        match release {
            Release::Built(recipe) => {
                for (name, text) in recipe.sources() {
                    exhibits.push(Exhibit::source(format!("{age}/{name}"), text));
                }
            }
            Release::Fetched { package, library } => {
                exhibits.push(Exhibit::Facts(vec![(age.into(), format!("{library} of {package}"))]))
            }
        }
    }
    exhibits
}
