//! The `calls` oracle beside its floor: each batch and each failing case, built and run once.

use diffboard_engine::oracles::calls::generated_files;
use diffboard_engine::programs;
use serde_json::Value;

use crate::measure::{Figures, Target, once};
use crate::support::Sandbox;

const SEED: u64 = 20260830;
const SIGNATURES: usize = 400;
/// The oracle makes two batches of so many signatures.
const BATCHES: usize = 2;

pub fn run(figures: &mut Figures) {
    for (subject, target) in [("tcc", Target::AtMost(1.5)), ("clang", Target::None)] {
        let what = format!("calls, {subject}: CPU over the floor");
        if programs::find(subject).is_none() {
            figures.not_measured(&what, subject);
            continue;
        }
        let sandbox = Sandbox::new();
        let corpus = format!("--seed {SEED} --count {SIGNATURES}");
        let line = format!("try calls --subject {subject} {corpus} --format json");
        let (cost, ran) = once(&sandbox.command(&line));
        let report = ran.json();
        let [diffs, errors] = ["diff", "error"].map(|outcome| indices(&report, outcome));
        assert!(diffs.len() + errors.len() < SIGNATURES / 2);

        // A batch with a case that does not build would never run.
        let built = Vec::from_iter((0..SIGNATURES).filter(|index| !errors.contains(index)));
        let batches = built.chunks(built.len().div_ceil(BATCHES));
        let programs = batches.chain(diffs.chunks(1)).chain(errors.chunks(1));
        let floor: f64 = programs.map(|cases| build_and_run(&sandbox, subject, cases)).sum();
        let from = format!(
            "{:.1} s and {floor:.1} s; {SIGNATURES} signatures, of which {} fail",
            cost.cpu_seconds,
            diffs.len() + errors.len()
        );
        figures.add(&what, cost.cpu_seconds / floor, "times", target, &from);
    }
}

/// Of the cases with an outcome. An id ends with its index, after `-r`.
fn indices(report: &Value, outcome: &str) -> Vec<usize> {
    let cases = report["cases"].as_array().unwrap().iter();
    let ids = cases.filter(|case| case["outcome"] == outcome).map(|case| &case["id"]);
    ids.map(|id| id.as_str().unwrap().rsplit("-r").next().unwrap().parse().unwrap()).collect()
}

/// The CPU time in seconds. All programs have the same driver, so only the first compiles it.
fn build_and_run(sandbox: &Sandbox, subject: &str, cases: &[usize]) -> f64 {
    for (name, text) in generated_files(SEED, cases) {
        sandbox.write(&name, text);
    }
    let driver = if sandbox.path("driver.o").exists() { "" } else { "driver.c" };
    let line = format!(
        "gcc -c reference.c {driver} && {subject} subject.c reference.o driver.o -o calls && ./calls"
    );
    once(sandbox.program("sh").args(["-c", &line])).0.cpu_seconds
}
