//! `site`, `diff` and the viewer beside piglit, Allure and plain JavaScript, on the same results.

#[allow(dead_code)]
#[path = "../../tests/cli/browser/driver.rs"]
mod driver;
mod peers;
mod results;
#[allow(dead_code)]
#[path = "../../tests/cli/board/sample.rs"]
mod sample;
#[allow(dead_code)]
#[path = "../../tests/cli/board/server.rs"]
mod server;
mod viewer;

use std::path::Path;

use self::results::Results;
use crate::measure::{Figures, Target, afresh, once, wall_seconds};
use crate::support::Sandbox;

const CASES: usize = 10_000;
const COMMITS: usize = 1000;

pub fn run(figures: &mut Figures) {
    let results = Results::measure(CASES);
    one_commit(figures, &results);
    two_commits(figures, &results);
    viewer::run(figures, &results);
    long_history(figures, &results);
    packed_store(figures, &results);
}

fn has(program: &str) -> bool {
    diffboard_engine::programs::find(program).is_some()
}

/// The number of files below a folder, and their megabytes.
fn weigh(path: &Path) -> (usize, f64) {
    let Ok(entries) = std::fs::read_dir(path) else {
        return (1, path.metadata().unwrap().len() as f64 / 1e6);
    };
    entries
        .map(|entry| weigh(&entry.unwrap().path()))
        .fold((0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1))
}

fn one_commit(figures: &mut Figures, results: &Results) {
    let sandbox = results.project(1);
    let ours = afresh(&sandbox, 9, &sandbox.command("site --out out"));
    let (files, megabytes) = weigh(&sandbox.path("out"));
    figures.add(
        "`site`, files for one commit",
        files as f64,
        "files",
        Target::AtMost(99.0),
        "assets included",
    );
    figures.add(
        "`site`, size of one commit",
        megabytes,
        "MB",
        Target::AtMost(2.0),
        "assets included",
    );

    let manifest = results.at(0);
    peers::write_for_piglit(&sandbox, "piglit", &manifest);
    peers::write_for_allure(&sandbox, "allure", &manifest);
    let peers = [
        ("piglit", ["summary", "html", "out", "piglit"], 3, 10.0),
        ("allure", ["awesome", "allure", "--output", "out"], 1, 50.0),
    ];
    for (peer, arguments, runs, least) in peers {
        let what = format!("`site` on 10,000 results, less CPU than {peer}");
        if !has(peer) {
            figures.not_measured(&what, peer);
            continue;
        }
        let theirs = afresh(&sandbox, runs, sandbox.program(peer).args(arguments));
        let (files, megabytes) = weigh(&sandbox.path("out"));
        assert!(files > CASES, "{peer} wrote only {files} files");
        let from = format!(
            "{:.3} s against {:.2} s; {peer} took {:.0} MiB and wrote {files} files, {megabytes:.0} MB",
            ours.cpu_seconds, theirs.cpu_seconds, theirs.peak_mib
        );
        figures.add(
            &what,
            theirs.cpu_seconds / ours.cpu_seconds,
            "times",
            Target::AtLeast(least),
            &from,
        );
    }
}

fn two_commits(figures: &mut Figures, results: &Results) {
    let sandbox = results.project(2);
    let site = afresh(&sandbox, 3, &sandbox.command("site --out out"));
    figures.add(
        "`site`, memory",
        site.peak_mib,
        "MiB",
        Target::AtMost(30.0),
        "two commits of 10,000 results",
    );

    let what = "`diff` of 10,000 results, faster than `piglit summary console -d`";
    if !has("piglit") {
        return figures.not_measured(what, "piglit");
    }
    let files =
        [0, 1].map(|commit| format!("diffboard-data/manifests/{}.json", sample::sha(commit)));
    let regressed = results.regressions(1);
    let ours = wall_seconds(9, &mut sandbox.command(&format!("diff {}", files.join(" "))), |ran| {
        ran.exits(1).says(&format!("{regressed} regressed"));
    });
    peers::write_for_piglit(&sandbox, "old", &results.at(0));
    peers::write_for_piglit(&sandbox, "new", &results.at(1));
    let theirs = wall_seconds(
        9,
        sandbox.program("piglit").args(["summary", "console", "-d", "old", "new"]),
        |ran| {
            assert_eq!(ran.exits(0).stdout.matches(": pass fail").count(), regressed);
        },
    );
    let from = format!("{ours:.3} s against {theirs:.2} s of wall time");
    figures.add(what, theirs / ours, "times", Target::AtLeast(10.0), &from);
}

fn long_history(figures: &mut Figures, results: &Results) {
    let sandbox = results.project(COMMITS);
    let full = afresh(&sandbox, 1, &sandbox.command("site --out out"));
    let ((files, megabytes), (_, store)) =
        (weigh(&sandbox.path("out")), weigh(&sandbox.path("diffboard-data")));
    let from = format!("{files} files, from a store of {store:.0} MB");
    figures.add(
        "`site`, size of 1,000 commits of 10,000 cases",
        megabytes,
        "MB",
        Target::AtMost(1000.0),
        &from,
    );
    figures.add("`site`, memory for those", full.peak_mib, "MiB", Target::AtMost(500.0), "");
    sample::record(&sandbox, COMMITS, &results.at(COMMITS), 0);
    let (added, ran) = once(&sandbox.command("site --out out"));
    ran.exits(0).says("1001 commits, 1 read afresh");
    let from = format!("{:.2} s against {:.1} s of CPU", added.cpu_seconds, full.cpu_seconds);
    figures.add(
        "`site`, adding a commit to those",
        added.cpu_seconds / full.cpu_seconds,
        "of a full build",
        Target::AtMost(0.1),
        &from,
    );
}

/// As the workflow keeps the store: a git commit for each manifest, which git packs with its default settings.
fn packed_store(figures: &mut Figures, results: &Results) {
    let sandbox = Sandbox::new();
    sandbox.git("init -q -b diffboard-data --template=");
    let mut unpacked = 0.0;
    for (commit, manifest) in results.drifting().take(COMMITS).enumerate() {
        sample::record(&sandbox, commit, &manifest, 0);
        unpacked += weigh(&sandbox.path("diffboard-data")).1;
        sandbox.git("add --ignore-removal .");
        sandbox.git("-c maintenance.auto=false commit -q -m Record");
        std::fs::remove_dir_all(sandbox.path("diffboard-data")).unwrap();
    }
    let kept = sandbox.git("ls-tree --name-only HEAD diffboard-data/manifests/");
    assert_eq!(kept.lines().count(), COMMITS);
    sandbox.git("gc -q");
    figures.add(
        "a store of 1,000 commits of 10,000 cases, as a packed git branch",
        weigh(&sandbox.path(".git/objects")).1,
        "MB",
        Target::AtMost(400.0),
        &format!("{unpacked:.0} MB of files; `git gc` of {}", sandbox.git("--version")),
    );
}
