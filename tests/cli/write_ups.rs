//! What the terminal, JUnit, tickets and pages say of a cause.

mod commands;

use diffboard_manifest::{Basis, Case, Commit, Exhibit, Manifest, Outcome};
use serde_json::Value;

use crate::board::sample;
use crate::needs;
use crate::support::Sandbox;

/// Each ticket's file and title.
fn accept(sandbox: &Sandbox) -> Vec<(String, String)> {
    let report = sandbox.run("accept --format json").exits(0).json();
    let text = |ticket: &Value, key: &str| ticket[key].as_str().unwrap().to_owned();
    let tickets = report["tickets"].as_array().unwrap().iter();
    tickets
        .map(|it| (std::fs::read_to_string(text(it, "file")).unwrap(), text(it, "title")))
        .collect()
}

#[test]
fn tccs_bugs_are_reduced_unasked_and_its_missing_features_are_kept_apart() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let suite =
        "oracle = 'c-language'\nsubject = 'tcc'\ntopics = 'initialisers,storage'\ncount = 64";
    sandbox.write("diffboard.toml", format!("[suite.c]\n{suite}\n")).commit("Start");
    let run = sandbox.run("run").exits(0).says("reduced from").says("$ tcc ");
    let run = run.says("with a feature that tcc lacks").says("\n  tcc lacks `<stdatomic.h>`: ");
    let place = |text: &str| run.stdout.find(text).unwrap();
    assert!(place("wrong result with") < place("tcc rejects valid code"));
    assert!(place("tcc rejects valid code") < place("Missing features"));
    sandbox.run("run").exits(0).says("reduced from").never_says("reducing");

    let (tickets, junit) = (accept(&sandbox), sandbox.run("show --format junit").stdout);
    sandbox.run("site").exits(0);
    let front = sandbox.read("diffboard-site/index.html");
    let (causes, features) = front.split_once("id=\"features\"").unwrap();
    assert!(
        features.contains("tcc lacks <code>&#60;stdatomic.h&#62;</code>")
            && !causes.contains("lacks <code>")
    );
    let ((table, title), bugs) = tickets.split_last().unwrap();
    assert_eq!(title, "Features that tcc lacks");
    assert!(
        table.contains("| tcc lacks `<stdatomic.h>` | ")
            && table.contains("#include <stdatomic.h>")
    );
    assert!(bugs.len() >= 2);
    for (text, title) in bugs {
        assert!(run.stdout.contains(title) && junit.contains(title), "{title}");
        for part in ["```c\n", "```sh\n# tcc\ntcc ", "`gcc` (", "since the first commit"] {
            assert!(text.contains(part), "no {part} in {text}");
        }
        assert!(!text.contains("subject") && !text.contains("lacks"), "{text}");
    }
    sandbox.run("gate").exits(0);
}

/// Records a commit with a probe for each word. `.` passes; in `x1`, `x` is the cause and `1` the
/// program; `X` is a missing feature.
pub fn record(sandbox: &Sandbox, verdicts: &str) -> String {
    let case = |(place, word): (usize, &str)| {
        let pass = Case::new(format!("s/p{place}"), "input", Outcome::Pass);
        let (cause, program) = word.split_at(1);
        let source = Exhibit::source("p.c", format!("int main(void) {{ return {program}; }}"));
        let (signature, evidence) = (Some(cause.to_lowercase()), vec![source]);
        let diff = Case { outcome: Outcome::Diff, signature, evidence, ..pass.clone() };
        match cause {
            "." => pass,
            _ if cause == cause.to_lowercase() => diff,
            _ => Case {
                outcome: Outcome::Error,
                side: Some(diffboard_manifest::Side::Subject),
                bucket: Some("COMPILE_FAIL".into()),
                tags: vec!["missing-feature".into()],
                ..diff
            },
        }
    };
    let commit = Commit { sha: sandbox.commit(verdicts), subject: verdicts.into(), dirty: false };
    let mut manifest = Manifest::new(commit);
    let cases = verdicts.split(' ').enumerate().map(case).collect();
    manifest.put_suite("s", sample::suite("probes", Basis::Reference, None), cases);
    sandbox
        .write("../manifest.json", manifest.to_canonical())
        .run("merge ../manifest.json")
        .exits(0);
    manifest.commit.sha
}

pub fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("diffboard.toml", "[suite.s]\noracle = 'probes'\nsubject = 'gcc'\n");
    sandbox
}

#[test]
fn causes_with_one_program_or_one_history_are_one_entry() {
    let sandbox = project();
    for verdicts in ["a1 b1 c2 d3 . .", "a1 b1 . . . .", "a1 b1 c2 d3 e4 f5"] {
        record(&sandbox, verdicts);
    }
    sandbox.run("show").exits(0).says("2 diffs: a\n").says("signature:a signature:b");
    sandbox.run("site").exits(0);
    assert_eq!(
        sandbox.read("diffboard-site/index.html").matches("2 causes that look alike").count(),
        3
    );

    // `e` and `f` have only come together.
    let tickets = accept(&sandbox);
    assert_eq!(Vec::from_iter(tickets.iter().map(|it| &it.1)), ["a", "c", "e", "f"]);
    let programs = |text: &str| text.matches("int main").count();
    assert_eq!([programs(&tickets[0].0), programs(&tickets[1].0)], [1, 2]);
    assert!(tickets[1].0.contains("covers:\n  - \"signature:c\"\n  - \"signature:d\"\n"));
    sandbox.run("gate").exits(0);
}

#[test]
fn a_fix_of_the_first_of_joined_causes_closes_the_ticket_and_the_others_get_their_own() {
    let sandbox = project();
    record(&sandbox, "a1 a2 b1 c1");
    let joined = accept(&sandbox).remove(0).0;
    record(&sandbox, ". a2 b1 c1");
    sandbox.run("accept --dry-run").exits(0).never_says("close it").never_says("moved");

    record(&sandbox, ". . b1 .");
    sandbox.write("diffboard-tickets/a.md", joined.replace("## The case", "Mine.\n\n## The case"));
    sandbox.run("accept --dry-run").exits(0).never_says("close it").says("3 fixed cases");

    sandbox.write("diffboard-tickets/a.md", &joined);
    let accepted = sandbox.run("accept").exits(0).says("a.md: 1 case of other bugs moved out");
    accepted.says("a.md: its cases pass, or fail for another cause; close it").says("b.md: 1 case");
    let text = sandbox.read("diffboard-tickets/a.md");
    assert!(!text.contains("\"s/p2\"") && text.ends_with("to other tickets.\n"), "{text}");

    sandbox.write("diffboard-tickets/a.md", text.replacen("---\n", "---\nstatus: closed\n", 1));
    sandbox.run("accept").exits(0).says("Nothing to accept");
    sandbox.run("gate").exits(0);
    sandbox.run("check").exits(0).says("0 failures, 0 warnings");
}

#[test]
fn a_ticket_that_is_named_after_a_construct_ends_with_the_bug_of_its_program() {
    let sandbox = project();
    sandbox.write("diffboard.toml", sandbox.read("diffboard.toml").replace("probes", "c-language"));
    let record = |verdicts| record(&sandbox, verdicts);
    record("a1 a2 a3 a4 X5 .");
    accept(&sandbox);
    // Its program still fails, or is no longer built.
    for verdicts in ["a1 . . . X5 .", "X1 . . . X5 ."] {
        record(verdicts);
        sandbox.run("accept --dry-run").exits(0).never_says("close it").never_says("moved");
    }

    record(". . a3 X4 X5 .");
    let accepted = sandbox.run("accept").exits(0).says("a.md: 2 cases of other bugs moved out");
    accepted
        .says("a.md: its cases pass, or fail for another cause; close it")
        .says("a-2.md: 1 case");
    assert!(sandbox.read("diffboard-tickets/a-2.md").contains("return 3;"));
    sandbox.run("gate").exits(0);

    record(". . a3 X4 X5 a6");
    sandbox.run("accept").exits(0).says("a-2.md: 1 case added").says("a.md: its cases all pass");
    let text = sandbox.read("diffboard-tickets/a.md");
    sandbox.write("diffboard-tickets/a.md", text.replacen("---\n", "---\nstatus: closed\n", 1));
    sandbox.run("gate").exits(0);
    sandbox.run("check").exits(0).says("0 failures, 0 warnings");
}

#[test]
fn gaining_a_feature_is_no_regression_and_losing_one_is() {
    let sandbox = project();
    record(&sandbox, "X1 Y2 . .");
    assert_eq!(accept(&sandbox).len(), 1);
    record(&sandbox, "Z1 Y2 . .");
    sandbox.run("gate").exits(0);
    record(&sandbox, "Z1 Y2 Y3 .");
    sandbox.run("gate").exits(1);
}

#[test]
fn a_ticket_shows_a_case_that_still_fails_and_keeps_what_its_author_wrote() {
    let sandbox = project();
    record(&sandbox, "a1 a2 a3");
    assert!(accept(&sandbox)[0].0.contains("return 1;"));
    record(&sandbox, ". a2 a3");
    sandbox.run("accept").says("Updated 1 ticket at");
    let text = sandbox.read("diffboard-tickets/a.md");
    assert!(text.contains("return 2;") && !text.contains("return 1;"), "{text}");

    sandbox.write("diffboard-tickets/a.md", text.replace("## The case", "My note.\n\n## The case"));
    record(&sandbox, ". . a3");
    let text = accept(&sandbox).remove(0).0;
    let (edited, added) = text.split_once("# A case that still fails").unwrap();
    assert!(edited.contains("My note.") && added.contains("return 3;"), "{text}");
    assert!(text.contains("fixed-cases:\n  - \"s/p0\"\n  - \"s/p1\"\n"), "{text}");
    sandbox.run("check").exits(0);
}
