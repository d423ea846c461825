//! `accept`.

use diffboard_manifest::{Basis, Bucket, Case, Commit, Manifest, Outcome, Side};
use serde_json::json;

use crate::backfill::{History, PACKED};
use crate::board::sample;
use crate::support::Sandbox;

#[test]
fn a_project_with_no_tickets_and_no_results_is_green_after_one_command() {
    let history = History::new();
    let config = history.read("diffboard.toml").replace("tickets = 'tickets'", "# my comment");
    history.write("diffboard.toml", &config);
    history.code(PACKED);
    history.run("accept --dry-run").exits(0).says("Would accept 2 failing cases");
    assert_eq!(history.git("status --porcelain"), "");
    history.run("gate").exits(1);

    history.run("accept").exits(0).says("sets tickets = \"diffboard-tickets\"");
    let edited = history.read("diffboard.toml");
    assert_eq!(edited.replace("tickets = \"diffboard-tickets\"\n", ""), config);
    history.run("gate").exits(0);
    history.run("check").exits(0).says("0 failures, 0 warnings");
}

/// A project whose verdicts the test makes up.
struct Project(Sandbox);

impl Project {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let config = "[project]\ntickets = 't'\n[suite.s]\noracle = 'layout'\nsubject = 'gcc'\n";
        sandbox.write("diffboard.toml", config);
        Self(sandbox)
    }

    /// Records a new commit with a case for each name. `.` passes, `~` is flaky, `?` is lost to the
    /// reference, `-` fails with no signature, and any other letter is a signature.
    fn record(&self, verdicts: &str) -> &Sandbox {
        const NAMES: [&str; 5] = ["a*", "a*b", "A*", "c: \"d\", e", "f"];
        let case = |(name, verdict): (&&str, char)| {
            let case = |outcome| Case::new(format!("s/{name}"), "input", outcome);
            let bucket = Some(Bucket::Unstable.word().into());
            match verdict {
                '.' => case(Outcome::Pass),
                '-' => case(Outcome::Diff),
                '?' => Case { side: Some(Side::Reference), ..case(Outcome::Error) },
                '~' => Case { side: Some(Side::Subject), bucket, ..case(Outcome::Error) },
                _ => Case { signature: Some(verdict.into()), ..case(Outcome::Diff) },
            }
        };
        let mut manifest =
            Manifest::new(Commit { sha: self.0.commit(verdicts), ..Commit::default() });
        let cases = NAMES.iter().zip(verdicts.chars()).map(case).collect();
        manifest.put_suite("s", sample::suite("layout", Basis::Reference, None), cases);
        self.0
            .write("../manifest.json", manifest.to_canonical())
            .run("merge ../manifest.json")
            .exits(0);
        &self.0
    }
}

#[test]
fn the_same_cause_in_another_case_is_a_new_failure_until_it_is_accepted_too() {
    let project = Project::new();
    let sandbox = project.record("x..x-");
    let report = sandbox.run("accept --format json").exits(0).json();
    assert_eq!(report["tickets"][1]["added"], json!(["s/f"]));
    assert_eq!(report["tickets"][0]["added"], json!(["s/a*", "s/c: \"d\", e"]));
    sandbox.run("gate").exits(0);
    let ticket = sandbox.read("t/x.md").replace("\n---\n", "\nowner: me\n---\n") + "My notes.\n";
    sandbox.write("t/x.md", &ticket).run("accept").exits(0).says("Nothing to accept");
    assert_eq!(sandbox.read("t/x.md"), ticket);

    project.record("xxxx-").run("gate").exits(1).says("2 regressed with no ticket");
    project
        .record("xxx.-")
        .run("accept")
        .exits(0)
        .says("t/x.md: 2 cases added, 1 fixed case taken off");
    assert!(sandbox.read("t/x.md").contains("\"s/a*b\"\nowner: me\n---\n"));
    assert!(sandbox.read("t/x.md").ends_with("My notes.\n"));
    sandbox.run("gate HEAD~2").exits(0);
    project.record("xxxx-").run("gate").exits(1).says("1 regressed with no ticket");
    project
        .record("xxx..")
        .run("accept")
        .exits(0)
        .says("t/s-diff.md: its cases all pass; close it");
}

#[test]
fn a_fix_closes_its_ticket_though_a_second_bug_keeps_a_case_wrong() {
    let project = Project::new();
    project.record("xxy").run("accept").exits(0);
    // No case passes, so the second bug may only hide the first.
    project.record("yyy").run("accept --dry-run").never_says("close it");
    project.record(".?y").run("accept --dry-run").never_says("close it");
    let accepted = project.record(".yy").run("accept").exits(0).says("t/y.md: 1 case added");
    accepted.says("t/x.md: its cases pass, or fail for another cause; close it");
}

#[test]
fn a_flaky_case_stays_covered_however_it_fails_but_not_when_it_goes_unjudged() {
    let project = Project::new();
    project.record("~..").run("accept").exits(0).says("t/flaky-s-unstable.md: 1 case");
    project.record("...").run("accept").exits(0).says("Nothing to accept").never_says("close it");
    project.record("x..").run("gate").exits(0);
    project.record("~..").run("gate").exits(0);
    project.record("?..").run("accept").exits(3).says("Not accepted: 1 error of the reference");
    assert_ne!(project.0.run("gate").status, 0);
    project.record("~~.").run("gate HEAD~2").exits(1);
}

#[test]
fn a_closed_or_unreadable_ticket_gets_no_duplicate() {
    let project = Project::new();
    let sandbox = project.record("x.");
    sandbox.write("t/old.md", "---\nstatus: done\ncovers: signature:x\n---\n");
    sandbox.run("accept").exits(1).says("t/old.md: it is closed, but its cases fail; reopen it");
    sandbox.write("t/old.md", "---\ncovers: signatur:x\n---\n");
    sandbox.run("accept").exits(2).says("t/old.md:2: the ticket covers nothing");
    assert_eq!(sandbox.path("t").read_dir().unwrap().count(), 1);
}
