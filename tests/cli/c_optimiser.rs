//! The oracle `c-optimiser`, with real compilers and with wrappers that give them a fault.

use std::collections::BTreeSet;

use diffboard_engine::oracles::c_language::generator::optimiser::{Program, joint_text};
use diffboard_engine::oracles::c_language::generator::{Construct, Constructs, Dialect};
use serde_json::Value;

use crate::needs;
use crate::support::{Ran, Sandbox, baseline};

/// Without these, programs are quick to build and to reduce.
const WITHOUT: &str = "gnu,array,struct,pointer,floating,call,vla,loop,if,switch,goto";
/// Takes a signed variable for an unsigned one when it is shifted right.
const LOGICAL_SHIFT: &str = r"s/(^|[(=] ?)([vp][0-9]+) >> /\1(unsigned long long)\2 >> /g";
/// Rounds the quotient of a variable and a small constant away from zero.
const WRONG_QUOTIENT: &str = r"s,(^|[(=] ?)([vp][0-9]+) / ([0-9]+)\b,\1(\2 + \2 % \3) / \3,g";

/// Writes `faulty`: tcc, after a `sed` script has edited the program if it is given `-O2`.
fn faulty_optimiser(edit: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let edits = format!("case \"$*\" in *-O2*) sed -E -i '{edit}' case.c ;; esac");
    sandbox.script("faulty", &format!("{edits}\nexec tcc \"$@\""));
    sandbox
}

fn failures(report: &Value) -> Vec<&Value> {
    report["cases"].as_array().unwrap().iter().filter(|case| case["outcome"] != "pass").collect()
}

/// The first `run` of a project whose subject is this script.
fn run_with(sandbox: &Sandbox, script: &str, count: usize) -> Ran {
    let keys = format!("reference = 'tcc'\ncount = {count}\nwithout = '{WITHOUT}'");
    let suite = format!("[suite.o]\noracle = 'c-optimiser'\nsubject = '{{checkout}}/{script}'");
    sandbox.gcc_project(&format!("{suite}\n{keys}\n")).commit("Start");
    sandbox.run("run")
}

fn reduced_lines(run: &Ran) -> usize {
    let after = run.stdout.split_once(" lines to ").map_or("", |(_, after)| after);
    let digits = String::from_iter(after.chars().take_while(char::is_ascii_digit));
    digits.parse().unwrap_or(usize::MAX)
}

fn build_and_run(banned: impl Fn(&Construct) -> bool, seed: u64, count: usize, compiler: &str) {
    let banned: Constructs = Construct::all().filter(banned).collect();
    let programs = Vec::from_iter((0..count).map(|index| Program::generate(seed, index, &banned)));
    let sandbox = Sandbox::new();
    sandbox.write("all.c", joint_text(&Vec::from_iter(&programs)));
    let script = format!("{compiler} all.c && ./a.out > output");
    Ran::of(sandbox.program("sh").args(["-c", &script])).exits(0);
}

#[test]
fn an_optimising_compiler_agrees_with_another_and_the_suite_is_proven() {
    needs!("clang");
    let line = "try c-optimiser --subject gcc --reference clang --count 3 --format json";
    let report = Sandbox::new().run(line).exits(0).json();
    assert_eq!(baseline(&report, "c-optimiser"), "3/0/0");
    assert_eq!(report["suites"]["c-optimiser"]["conditions"]["levels"], "-O0, -O2");
    let proofs = Sandbox::new().run("selftest c-optimiser").exits(0);
    proofs.says("signed division by a power of two rounds down");
}

#[test]
fn nothing_rounds_if_a_compiler_may_fuse_a_product_and_a_sum() {
    needs!("clang");
    for (subject, unsupported) in [("clang", Some("rounding")), ("gcc", None)] {
        let line = format!("try c-optimiser --subject {subject} --count 1 --format json");
        let report = Sandbox::new().run(&line).exits(0).json();
        assert_eq!(
            report["suites"]["c-optimiser"]["conditions"]["unsupported"].as_str(),
            unsupported
        );
    }
}

#[test]
fn no_sanitizer_fires() {
    let checks = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all";
    build_and_run(|_| false, 2, 8, &format!("gcc -w {checks}"));
}

#[test]
fn a_program_without_tags_is_standard_c99() {
    build_and_run(|it| it.dialect() != Dialect::C99, 3, 10, "gcc -std=c99 -pedantic-errors");
}

#[test]
fn a_refusal_that_its_message_names_is_reduced_unasked() {
    needs!("tcc");
    let sandbox = faulty_optimiser(r"/ \^ /i #error no such instruction");
    run_with(&sandbox, "faulty", 1).says("no such instruction").says("reduced from");
}

#[test]
fn two_bugs_of_one_level_are_two_causes_with_small_programs() {
    needs!("tcc");
    let sandbox = faulty_optimiser(&format!("{LOGICAL_SHIFT};{WRONG_QUOTIENT}"));
    let line = format!(
        "try c-optimiser --subject ./faulty --reference tcc --set without={WITHOUT} --seed 11 --count 14 --format json"
    );
    let report = sandbox.run(&line).exits(1).json();
    let causes: BTreeSet<_> =
        failures(&report).iter().map(|it| it["signature"].as_str().unwrap()).collect();
    let expected =
        ["c-optimiser-signed-division-output-diff", "c-optimiser-signed-right-shift-output-diff"];
    assert_eq!(causes, expected.into());
    for case in failures(&report) {
        assert_eq!(case["note"], "wrong at -O2");
        assert!(case["size"].as_u64().unwrap() <= 25, "{case}");
    }
    let again = sandbox.run(&format!("{line} -v")).exits(1);
    assert!(!again.stderr.contains("reference: tcc case.c"), "the reference built something again");
}

#[test]
fn a_refusal_is_named_after_its_message_and_reduces_to_what_is_refused() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    sandbox.script(
        "young",
        "grep -q ' & ' case.c && { echo 'error: no masks yet' >&2; exit 1; }\nexec tcc \"$@\"",
    );
    let keys = format!("subject = './young'\nreference = 'tcc'\ncount = 1\nwithout = '{WITHOUT}'");
    sandbox.write("diffboard.toml", format!("[suite.big]\noracle = 'c-optimiser'\n{keys}\n"));
    sandbox.git("init -q");
    sandbox.commit("first");
    sandbox.run("run").says("young rejects valid code: no masks yet");
    sandbox.run("reduce big/1-r0 --out small").exits(0);
    let small = sandbox.read("small/case.c");
    assert!(small.contains(" & ") && small.lines().count() <= 10, "{small}");
}

#[test]
fn refusals_that_quote_different_names_are_one_cause_and_are_reduced() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let refusal =
        "grep -o 'v[0-9][0-9]*' case.c | tail -n 1 | sed 's/^/error: no room for /' | grep . >&2";
    sandbox.script("full", &format!("{refusal} && exit 1\nexec tcc \"$@\""));
    let run =
        run_with(&sandbox, "full", 4).says("4 errors: full rejects valid code: no room for vN");
    assert!(reduced_lines(&run) <= 10, "{}", run.stdout);
}

#[test]
fn a_wrong_result_that_varies_is_reduced_unasked() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let varies = r#"grep -q ' & ' case.c && sed -i '/^int main/a printf("%d", getpid());' case.c"#;
    sandbox.script("erratic", &format!("{varies}\nexec tcc -w \"$@\""));
    let run = run_with(&sandbox, "erratic", 1).says("wrong on every run, but not always the same");
    assert!(reduced_lines(&run) <= 10, "{}", run.stdout);
}

#[test]
fn a_jit_that_gives_up_is_quoted_and_its_program_reduced() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let gives_up = "grep -q ' & ' $1 && { echo 'no pattern for and, 7' >&2; exit 1; }";
    sandbox.script("jit", &format!("{gives_up}\nexec tcc -run $1"));
    let line = format!(
        "try c-optimiser --subject './jit {{src}}' --reference tcc --set without={WITHOUT} --count 1 --format json"
    );
    let report = sandbox.run(&line).exits(1).json();
    let case = failures(&report)[0];
    assert!(case["note"].as_str().unwrap().ends_with("after `no pattern for and, N`"), "{case}");
    assert!(case["size"].as_u64().unwrap() <= 10, "{case}");
}
