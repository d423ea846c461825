//! `selftest`, and the three ways in which a rung can rot.

use diffboard_engine::config::Config;
use diffboard_engine::oracles::pasmith::generator::{RUNGS, Rung};
use diffboard_engine::oracles::pasmith::{prove_rungs, silent_rungs};
use diffboard_engine::{Builtin, Engine, SuiteContext, oracles};
use diffboard_manifest::ProofStatus;
use serde_json::Value;

use crate::needs;
use crate::pasmith::{ZERO_CONSTANT, faulty_fpc};
use crate::support::{Quiet, Sandbox};

/// A pasmith suite of one seed, for tests that need rungs or hooks that no command line reaches.
pub fn with_suite<T>(subject: &str, test: impl FnOnce(SuiteContext<'_>) -> T) -> T {
    let table = format!("[suite.pasmith]\noracle = 'pasmith'\ncount = 1\nsubject = {subject:?}");
    let config =
        Config::from_table(std::env::temp_dir(), &table.parse().unwrap(), oracles::ALL).unwrap();
    let engine = Engine::new(Builtin::default(), 1, None, false, Box::new(Quiet)).unwrap();
    test(SuiteContext::new(&engine, &config, &config.suites[0], None))
}

fn rungs_with<'a>(report: &'a Value, status: &str) -> Vec<&'a str> {
    let rungs = report["rungs"].as_array().unwrap().iter();
    rungs
        .filter(|rung| rung["status"] == status)
        .map(|rung| rung["name"].as_str().unwrap())
        .collect()
}

#[test]
fn every_rung_and_oracle_is_proven_with_no_config() {
    needs!("fpc", "gcc", "csmith", "abidiff");
    let report = Sandbox::new().run("selftest --format json").exits(0).json();
    let proofs = report["proofs"].as_array().unwrap();
    assert!(proofs.iter().all(|proof| proof["status"] == "PASS"), "{proofs:?}");
    for kind in oracles::ALL.iter().filter(|kind| kind.name != "pasmith") {
        assert!(
            proofs.iter().any(|proof| proof["suite"] == kind.name),
            "{} has no proof",
            kind.name
        );
    }
    assert_eq!(rungs_with(&report, "PASS"), RUNGS.map(|rung| rung.name));
    assert_eq!([&report["rungs"][2]["name"], &report["rungs"][2]["kind"]], ["forvarlimit", "twin"]);
    assert_eq!([&report["rungs"][4]["name"], &report["rungs"][4]["kind"]], ["consts", "value"]);
}

#[test]
fn a_rung_whose_fold_is_dropped_fails() {
    needs!("fpc");
    let sandbox = Sandbox::new();
    faulty_fpc(&sandbox, r"s/^ *Fold\(.*co_k.*/;/");
    let report = sandbox.run("selftest pasmith --reference ./faulty --format json").exits(1).json();
    assert_eq!(rungs_with(&report, "FAIL"), ["consts"]);
    assert_eq!(rungs_with(&report, "PASS").len(), 20);
}

#[test]
fn a_rung_of_probability_zero_is_named_with_the_seed_count() {
    let mut rungs = RUNGS;
    assert!(silent_rungs(&rungs).is_empty());
    rungs[2].probability = 0;
    let [complaint] = &silent_rungs(&rungs)[..] else { panic!("one rung is silent") };
    assert!(
        complaint.message.contains("`forvarlimit` emitted nothing in 50 seeds")
            && !complaint.is_warning
    );
}

#[test]
fn a_rung_without_a_mutation_is_unproven() {
    needs!("fpc");
    let mut rungs = [*Rung::named("consts").unwrap(), *Rung::named("case").unwrap()];
    rungs[0].mutation = None;
    let proofs = with_suite("fpc", |context| prove_rungs(context, &rungs).unwrap());
    assert_eq!([proofs[0].status, proofs[1].status], [ProofStatus::Unproven, ProofStatus::Pass]);
}

#[test]
fn a_mutant_that_does_not_build_proves_nothing() {
    needs!("fpc");
    let sandbox = Sandbox::new();
    faulty_fpc(&sandbox, r"s/^const co_k[0-9]+: (Double|Single) = 0;/no Pascal/");
    let suite =
        "oracle = 'pasmith'\nsubject = 'fpc'\nreference = './faulty'\nrungs = ['consts', 'case']";
    sandbox.write("diffboard.toml", format!("[suite.pascal]\n{suite}"));
    let ran = sandbox.run("selftest pascal").exits(0).says("1 PASS, 1 UNPROVEN");
    let line = ran.stdout.lines().find(|line| line.contains("consts")).unwrap();
    assert!(line.starts_with("UNPROVEN") && line.contains("could not build"), "{line}");
}

#[test]
fn without_a_compiler_nothing_is_proven() {
    let sandbox = Sandbox::new();
    sandbox
        .run("selftest pasmith --reference nofpc")
        .exits(3)
        .says("21 UNPROVEN")
        .never_says("PASS");
    sandbox.run("selftest pasmith --reference nofpc --format junit").exits(3).says("errors=\"21\"");
    sandbox
        .run("selftest pasmith --reference nofpc --format markdown")
        .exits(3)
        .says("| UNPROVEN | pasmith | units |");
    sandbox.run("selftest pasmit").exits(2).says("did you mean `pasmith`?");
}

#[test]
fn a_rung_fires_against_the_commit_that_has_its_bug() {
    needs!("fpc", "git");
    let sandbox = Sandbox::new();
    let suite =
        "oracle = 'pasmith'\nsubject = '{checkout}/faulty -O2'\ncount = 1\nrungs = 'consts'";
    sandbox.write(
        "diffboard.toml",
        format!("[project]\nbuild = 'test -f faulty'\n[suite.pascal]\n{suite}"),
    );
    let unbuildable = sandbox.commit("no compiler yet");
    faulty_fpc(&sandbox, ZERO_CONSTANT);
    let buggy = sandbox.commit("a compiler");
    faulty_fpc(&sandbox, "");
    sandbox.commit("the fix");

    let report =
        sandbox.run(&format!("selftest consts --against {buggy} --format json")).exits(0).json();
    assert_eq!(rungs_with(&report, "PASS"), ["consts"]);
    sandbox.run(&format!("selftest --against {buggy}")).exits(0).says("such as pascal/1-consts");
    sandbox.run("selftest --against HEAD").exits(1).says("silent on all 1 cases");
    sandbox.run(&format!("selftest consts --against {unbuildable}")).exits(3).says("did not build");
    sandbox.run("selftest const --against HEAD").exits(2).says("did you mean `consts`?");
}
