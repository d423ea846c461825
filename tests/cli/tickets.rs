//! `ticket`. The reading of tickets is tested in the engine.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::backfill::{History, PACKED};
use crate::support::{Ran, Sandbox, case};

#[test]
fn a_draft_has_all_that_a_reader_needs_and_lets_the_gate_pass() {
    let history = History::new();
    history.write("cases.txt", history.read("cases.txt").replace("wider|", "# "));
    history.write("tickets/backlog/other.md", "# Another bug\n");
    history.record("");
    let sha = history.record(PACKED);
    let wide = case(&history.run("show --format json").json(), "wide").clone();
    let signature = wide["signature"].as_str().unwrap();
    history
        .run("ticket layout/cases/wide --format markdown --no-reduce")
        .exits(0)
        .says("## The case\n")
        .says("char i;");
    history.run("gate").exits(1);

    history.run("ticket layout/cases/wide").exits(0);
    let file = format!("tickets/backlog/{signature}.md");
    let draft = history.read(&file);
    let (permalink, repro) = (
        format!("<https://example.org/b/d/{signature}/"),
        format!("repro layout/cases/wide --commit {}", &sha[..10]),
    );
    let origin = format!("Brought in by {} (`Use [{PACKED}]`).", &sha[..10]);
    for part in [&origin, "reduced from", "```c\n", "\ngot ", "\nexpected ", &permalink, &repro] {
        assert!(draft.contains(part), "no `{part}` in\n{draft}");
    }
    history.run("gate").exits(0);
    history.run("check").exits(0).says("0 failures, 0 warnings");

    let pinned = draft.replacen(
        "covers:",
        &format!("pin:\n  layout/cases/wide: {}\ncovers:", wide["answer"]),
        1,
    );
    history.write(&file, &pinned).run("gate").exits(0);
    history.run("ticket layout/cases/wide").exits(0).says("covers it already");
    assert_eq!(history.read(&file), pinned);
    history.record("-fpack-struct=2");
    history.run("gate").exits(1).says("not the failure that its ticket knows");
}

#[test]
fn a_ticket_that_was_meant_to_be_closed_excuses_nothing_and_gets_no_duplicate() {
    let history = History::new();
    history.record("");
    history.code(PACKED);
    history.record(PACKED);
    let draft = history.run("ticket layout/cases/wide --no-reduce --format markdown").exits(0);
    draft.says("passes at").says("`diffboard bisect`").never_says("Brought in");
    let with = |status: &str| {
        history
            .write("tickets/bug.md", format!("---\ncovers: suite:layout\nstatus: {status}\n---\n"))
    };
    with("parked").run("gate").exits(0).says("bug.md:3: the status `parked` is unknown");
    history.run("check").exits(0).says("bug.md:3: the status `parked` is unknown");
    with("clsoed").run("gate").exits(1).says("did you mean `closed`?");
    with("Won't fix").run("gate").exits(1);
    history.run("check").exits(1).says("reopen `bug`").never_says("draft one");
    history.run("ticket layout/cases/wide").exits(0).says("bug.md is the closed ticket for it");
    assert_eq!(history.path("tickets").read_dir().unwrap().count(), 1);
}

/// A project with one probe, which its compiler gets wrong.
fn wrong_probe() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.gcc_project("[suite.p]\noracle = 'probes'\nsubject = 'mycc'\nfiles = 'probes'\n");
    let config =
        sandbox.read("diffboard.toml").replace("[project]", "[project]\ntickets = 'tickets'");
    let probe =
        "#include <stdio.h>\nint main(void) {\n  printf(\"%d\\n\", (int)sizeof(enum { A }));\n}\n";
    sandbox.write("diffboard.toml", config).write("flags", "-fshort-enums");
    sandbox.write("probes/size.c", probe).commit("Start");
    sandbox
}

pub fn only_ticket(sandbox: &Sandbox) -> String {
    let files = diffboard_engine::input::files_below(&sandbox.path("tickets")).unwrap();
    assert_eq!(files.len(), 1);
    std::fs::read_to_string(&files[0]).unwrap()
}

#[test]
fn the_draft_is_written_before_the_reduction_and_outlives_ctrl_c() {
    let sandbox = wrong_probe();
    sandbox.script("../bin/cvise", "exec sleep 600");
    let path = format!("{}:{}", sandbox.path("../bin").display(), std::env::var("PATH").unwrap());
    let mut command = sandbox.command("ticket size --budget 10m");
    let mut child =
        command.env("PATH", path).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines();
    messages.find(|line| line.as_ref().unwrap().starts_with("wrote tickets/")).unwrap().unwrap();
    assert!(only_ticket(&sandbox).contains("sizeof(enum { A })"));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert!(only_ticket(&sandbox).contains("sizeof(enum { A })"));
}

#[test]
fn a_reduction_ends_when_its_budget_is_spent() {
    let sandbox = wrong_probe();
    sandbox.script("../bin/cvise", "exec sleep 600");
    let path = format!("{}:{}", sandbox.path("../bin").display(), std::env::var("PATH").unwrap());
    Ran::of(sandbox.command("ticket size --budget 0.2s").env("PATH", path)).exits(0);
    assert!(only_ticket(&sandbox).contains("when the time was up"));
}
