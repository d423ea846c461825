//! `ticket`. The reading of tickets is tested in the engine.

use crate::backfill::{History, PACKED};
use crate::support::case;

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
    for part in ["reduced from", "```c\n", "\ngot ", "\nexpected ", &permalink, &repro] {
        assert!(draft.contains(part), "no `{part}` in\n{draft}");
    }
    history.run("gate").exits(0);
    history.run("check").exits(0).says("0 failures, 0 warnings");

    let pinned = draft.replace("# pin:\n#", "pin:\n");
    history.write(&file, &pinned).run("gate").exits(0);
    history.run("ticket layout/cases/wide").exits(0).says("covers it already");
    assert_eq!(history.read(&file), pinned);
    history.record("-fpack-struct=2");
    history.run("gate").exits(1).says("not the pinned answer");
}
