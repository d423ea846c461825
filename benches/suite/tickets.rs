//! What tickets cost: `accept` beside `run`, and `check` and `site` on ten times as many.

use diffboard_engine::programs;

use crate::measure::{Figures, Target, afresh, once};
use crate::support::Sandbox;

const CONFIG: &str = "[suite.t]\noracle = 'results'\nfiles = '{checkout}/r.tap'\n";

/// The CPU seconds of both commands. One result in 20 fails, and has a ticket of its own.
fn cost(results: usize) -> [f64; 2] {
    let line =
        |number| format!("{}ok {number} - t{number}\n", if number % 20 == 0 { "not " } else { "" });
    let report = format!("1..{results}\n") + &String::from_iter((1..=results).map(line));
    let sandbox = Sandbox::new();
    sandbox.write("diffboard.toml", CONFIG).write("r.tap", report).commit("first");
    sandbox.run("accept").exits(0).says(&format!("with {} causes", results / 20));
    ["check", "site --out out"].map(|line| afresh(&sandbox, 5, &sandbox.command(line)).cpu_seconds)
}

/// Each command judges tcc into an empty store. The reference's answers are cached, which leaves
/// the tickets the largest share.
fn accept(figures: &mut Figures) {
    if programs::find("tcc").is_none() {
        return figures.not_measured("accept", "tcc");
    }
    let sandbox = Sandbox::new();
    let config = "[suite.c]\noracle = 'c-language'\nsubject = 'tcc'\n";
    sandbox.write("diffboard.toml", config).commit("first");
    let [_, (run, _), (accept, accepted)] = ["run", "run", "accept"].map(|command| {
        let (cost, ran) = once(&sandbox.command(command));
        std::fs::remove_dir_all(sandbox.path("diffboard-data")).unwrap();
        (cost.cpu_seconds, ran)
    });
    accepted.exits(0).says("tickets");
    let what = "`accept` on tcc's `c-language`: CPU, over that of `run`";
    let from = format!("{accept:.1} s and {run:.1} s");
    figures.add(what, accept / run, "times", Target::AtMost(2.0), &from);
}

pub fn run(figures: &mut Figures) {
    accept(figures);
    let (small, large) = (cost(10_000), cost(100_000));
    for ((command, small), large) in ["check", "site"].into_iter().zip(small).zip(large) {
        figures.add(
            &format!(
                "`{command}`: CPU for 100,000 results and 5,000 tickets, over a tenth of each"
            ),
            large / small,
            "times",
            Target::AtMost(13.0),
            &format!("{large:.2} s and {small:.2} s"),
        );
    }
}
