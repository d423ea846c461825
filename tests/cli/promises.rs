//! What has shipped keeps working.

use diffboard_engine::input::files_below;
use diffboard_engine::oracles::families::harness::document::differences;
use diffboard_engine::store::Store;
use diffboard_manifest::{FORMAT, Manifest};
use serde_json::Value;

use crate::ourselves::inventory;
use crate::support::{Sandbox, case, fixture, source};

/// A copy of a frozen store, which gives all that it gave in the release that wrote it.
fn opened_whole(name: &str) -> (Sandbox, Store) {
    let sandbox = Sandbox::copy_of(fixture(&format!("stores/{name}")));
    let store = Store::at(sandbox.path("diffboard-data"));
    assert_eq!(store.verify().unwrap(), []);
    let history = store.history().unwrap();
    let (first, last) = (&history[0].sha, &history[history.len() - 1].sha);
    for (line, expected) in
        [(format!("show {last}"), "show.json"), (format!("diff {first} {last}"), "diff.json")]
    {
        let now = sandbox.run(&format!("{line} --format json")).json();
        has_all_of(&sandbox.read(expected), &now);
    }
    sandbox.run("site").exits(0);
    for address in sandbox.read("addresses.txt").lines() {
        assert!(sandbox.path("diffboard-site").join(address).is_file(), "{address}");
    }
    (sandbox, store)
}

#[track_caller]
fn has_all_of(frozen: &str, now: &Value) {
    let mut frozen: Value = serde_json::from_str(frozen).unwrap();
    // A correction: cases that come and go are changes, and no change of conditions.
    if let Some(conditions) = frozen.get_mut("conditions").and_then(Value::as_array_mut) {
        conditions.retain(|change| change["condition"] != "corpus");
    }
    let mut lost = differences(&frozen, now);
    lost.retain(|place| place.left.is_some() && place.pointer != "/headline");
    assert!(lost.is_empty(), "{lost:?}");
}

#[test]
fn a_store_of_every_format_opens_whole() {
    (1..=FORMAT).for_each(|format| drop(opened_whole(&format!("format-{format}"))));
}

#[test]
fn a_store_with_every_oracle_keeps_its_tickets_hunts_and_examples() {
    let (sandbox, store) = opened_whole("every-oracle");
    let files = |folder: &str| files_below(&sandbox.path(folder)).unwrap();
    let text = |file: &std::path::Path| std::fs::read_to_string(file).unwrap();
    assert_eq!(store.history().unwrap().len(), 5);

    let [hunt] = &store.hunts().unwrap()[..] else { panic!("there is one hunt") };
    has_all_of(&text(&files("diffboard-data/hunts")[0]), &serde_json::to_value(hunt).unwrap());
    let examples = files("diffboard-data/examples");
    for file in &examples {
        let (_, example) = store.examples(file.file_stem().unwrap().to_str().unwrap()).remove(0);
        has_all_of(&text(file), &serde_json::to_value(example).unwrap());
    }
    let (list, tickets) = (sandbox.read("diffboard-site/tickets.html"), files("diffboard-tickets"));
    for ticket in &tickets {
        assert!(list.contains(ticket.file_stem().unwrap().to_str().unwrap()), "{ticket:?}");
    }
    assert_eq!((hunt.findings.len(), examples.len(), tickets.len()), (3, 2, 10));

    let flaky = sandbox.run("show 861886b164 --format json").json();
    assert_eq!(case(&flaky, "threads")["bucket"], "UNSTABLE");
    sandbox.run("show 900d5c739e").says("parse.c:7: error: expected a type");
}

#[test]
fn every_flag_and_key_that_shipped_is_still_there_and_new_ones_are_listed() {
    let listed = std::fs::read_to_string(fixture("surface.txt")).unwrap();
    let now: String = inventory::flags()
        .into_iter()
        .chain(inventory::config_keys())
        .map(|entry| entry + "\n")
        .collect();
    assert_eq!(listed, now, "add what is new to tests/fixtures/surface.txt, and remove nothing");
}

#[test]
fn the_published_schema_is_the_models() {
    let (file, schema) =
        (source("docs/manifest.schema.json"), format!("{:#}\n", Manifest::json_schema()));
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&file, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(file).unwrap() == schema, "run `BLESS=1 cargo test promises`");
}
