//! How many real fixes `c-language` sees, beside csmith with ten times its CPU time.
//!
//! An oracle sees a fix if a case fails at the fix's parent and passes at the fix.

use diffboard_engine::config::Config;
use diffboard_engine::run::OpenSuite;
use diffboard_engine::{Builtin, Engine, SuiteContext, oracles, programs};
use diffboard_manifest::{Outcome, Row};
use serde::Deserialize;

use crate::measure::{Figures, Target, once};
use crate::support::{Quiet, Sandbox};

/// Names the list of fixes. The compilers are other projects' code, so they are built elsewhere.
const LIST_VARIABLE: &str = "DIFFBOARD_BENCH_FIXES";
/// csmith's cost for each seed is taken from this many.
const SAMPLE_SEEDS: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    fix: Vec<Fix>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fix {
    /// The subjects, as in a suite: the compiler before the fix, and with it.
    parent: String,
    fixed: String,
    /// A case of `c-language` to try first, and then its topic. It only saves time.
    first: Option<String>,
}

pub fn run(figures: &mut Figures) {
    let what = "fixes that c-language sees";
    let Some(file) = std::env::var_os(LIST_VARIABLE) else {
        return figures.not_measured(what, &format!("a list in {LIST_VARIABLE}"));
    };
    if let Some(lacking) = ["tcc", "csmith"].into_iter().find(|it| programs::find(it).is_none()) {
        return figures.not_measured(what, lacking);
    }
    let fixes = toml::from_str::<List>(&fs_err::read_to_string(file).unwrap()).unwrap().fix;

    let sandbox = Sandbox::new();
    let cpu_seconds = |line: &str| once(&sandbox.command(line)).0.cpu_seconds;
    let budget = 10.0 * cpu_seconds("try c-language --subject tcc");
    let sample = cpu_seconds(&format!("try csmith --subject tcc --count {SAMPLE_SEEDS}"));
    let seeds = (budget / sample * SAMPLE_SEEDS as f64).ceil();

    let seen_by = |keys: &str| {
        let is_seen = |fix: &&Fix| {
            let case = telling_case(&sandbox, keys, fix);
            eprintln!("{}: {}", fix.fixed, case.as_deref().unwrap_or("not seen"));
            case.is_some()
        };
        fixes.iter().filter(is_seen).count() as f64
    };
    let ours = seen_by("oracle = 'c-language'");
    let (total, least) = (fixes.len(), (0.75 * fixes.len() as f64).ceil());
    figures.add(what, ours, "fixes", Target::AtLeast(least), &format!("of {total}"));
    figures.add(
        "fixes that csmith sees in ten times the CPU",
        seen_by(&format!("oracle = 'csmith'\ncount = {seeds}")),
        "fixes",
        Target::AtMost(ours - 1.0),
        &format!("of {total}; {seeds} seeds, which take {budget:.0} s on tcc"),
    );
}

/// The first case of a suite that tells the parent from the fix.
fn telling_case(sandbox: &Sandbox, keys: &str, fix: &Fix) -> Option<String> {
    let Fix { parent, fixed, first } = fix;
    let suites = format!(
        "[suite.parent]\n{keys}\nsubject = {parent:?}\n[suite.fixed]\n{keys}\nsubject = {fixed:?}"
    );
    let config =
        Config::from_table(sandbox.path(""), &suites.parse().unwrap(), oracles::ALL).unwrap();
    let engine = Engine::new(Builtin::default(), 1, None, false, Box::new(Quiet)).unwrap();
    // All the fixes share the generated programs and the reference's answers.
    let cache = sandbox.path("cache");
    let [parent, fixed] = ["parent", "fixed"].map(|name| {
        let suite = config.select(&[name.into()]).unwrap()[0];
        let context = SuiteContext::new(&engine, &config, suite, None);
        OpenSuite::open(SuiteContext { cache_folder: Some(&cache), ..context }).unwrap()
    });

    let cases = parent.oracle.cases();
    let mut order = Vec::from_iter(0..cases.len());
    if let Some(first) = cases.iter().find(|case| Some(&case.name) == first.as_ref()) {
        order.sort_by_key(|index| {
            (cases[*index].name != first.name, cases[*index].features != first.features)
        });
    }
    let tells = |index: &usize| {
        parent.judge_one(*index).unwrap().state().is_finding()
            && fixed.judge_one(*index).unwrap().outcome == Outcome::Pass
    };
    order.into_iter().find(tells).map(|index| cases[index].name.clone())
}
