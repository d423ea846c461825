//! The `calls` oracle, on a pair of compilers that agree and on one that does not.

use diffboard_engine::programs;

use crate::measure::{Figures, Target, once};
use crate::support::Sandbox;

const SIGNATURES: u64 = 1000;

pub fn run(figures: &mut Figures) {
    let subjects = [
        ("gcc", Target::AtMost(10.0)),
        ("clang", Target::AtMost(10.0)),
        // Each of its failures is also confirmed, and cut down to its cause.
        ("tcc", Target::None),
    ];
    for (subject, target) in subjects {
        let what = format!("calls: 1,000 signatures, {subject} against gcc");
        if programs::find(subject).is_none() {
            figures.not_measured(&what, subject);
            continue;
        }
        let (cpu_seconds, counts) = judge(subject);
        let from = format!("{counts}, each in four directions, with no cache");
        figures.add(&what, cpu_seconds, "s of CPU", target, &from);
    }
}

/// Both tools make each of their own signatures' calls in the four pairs of gcc and clang.
pub fn beside_abi_cafe(figures: &mut Figures) {
    const PAIRS: &str = "gcc_calls_gcc,gcc_calls_clang,clang_calls_gcc,clang_calls_clang";
    let what = "calls: signatures a second, over abi-cafe's";
    if let Some(lacking) = ["abi-cafe", "clang"].into_iter().find(|it| programs::find(it).is_none())
    {
        return figures.not_measured(what, lacking);
    }
    let sandbox = Sandbox::new();
    let mut peer = sandbox.program("abi-cafe");
    peer.args([
        "--toolchains",
        "gcc,clang",
        "--pairs",
        PAIRS,
        "--conventions",
        "c",
        "--reprs",
        "c",
    ]);
    let (cost, ran) = once(peer.args(["--output-format", "json"]));
    let report = ran.json();
    let tests = report["tests"].as_array().unwrap().iter();
    let calls = tests.filter_map(|test| test["results"]["check"]["subtest_names"].as_array());
    let signatures = calls.map(Vec::len).sum::<usize>() / PAIRS.split(',').count();
    assert!(signatures > 1000);

    let (theirs, ours) = (cost.cpu_seconds, judge("clang").0);
    let ratio = (SIGNATURES as f64 / ours) / (signatures as f64 / theirs);
    let from = format!("{SIGNATURES} in {ours:.1} s of CPU, and {signatures} in {theirs:.1} s");
    figures.add(what, ratio, "times", Target::AtLeast(20.0), &from);
}

/// The CPU time in seconds, and the counts of passes, diffs and errors.
fn judge(subject: &str) -> (f64, String) {
    let line = format!("try calls --subject {subject} --count {SIGNATURES} --format json");
    let (cost, ran) = once(&Sandbox::new().command(&line));
    let report = ran.json();
    let [pass, diff, error] = ["pass", "diff", "error"]
        .map(|outcome| report["suites"]["calls"][outcome].as_u64().unwrap());
    assert!(pass + diff + error == SIGNATURES && pass > SIGNATURES / 2);
    (cost.cpu_seconds, format!("{pass}/{diff}/{error}"))
}
