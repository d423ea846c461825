//! One function for each parser that we wrote. Each takes any bytes, and panics only on a bug.
//!
//! The tests include this file, and replay `tests/fixtures/fuzz/NAME/` through it.

use std::path::Path;

use diffboard_engine::c::syntax::Unit;
use diffboard_engine::config::{Config, Section};
use diffboard_engine::input::decode;
use diffboard_engine::oracles::layout::corpus::list;
use diffboard_engine::oracles::{self, families, probes};
use diffboard_engine::tickets::Tickets;
use diffboard_manifest::{Candidate, Case, Comparison, Filter, Manifest, Outcome};
use diffboard_view::{Route, Rows, Viewer};

pub fn filter(bytes: &[u8]) {
    let text = decode(bytes);
    let case = Case::new(format!("s/{text}"), "", Outcome::Diff);
    match Filter::parse(&text) {
        Ok(filter) => drop(filter.matches(&Candidate::alone(&case))),
        Err(error) => assert!(error.column <= text.chars().count()),
    }
    let quoted =
        Filter::parse(&format!("id:{}", Filter::quote(&case.id))).expect("a quoted id parses");
    assert!(quoted.matches(&Candidate::alone(&case)));
}

/// Each format of test results. Whatever has no result has a flaw, on a line that exists.
pub fn results(bytes: &[u8]) {
    let text = decode(bytes);
    for format in oracles::results::Format::ALL {
        let report = format.read(&text);
        assert!(report.flaw.is_some() || !report.results.is_empty());
        let line = report.flaw.and_then(|flaw| flaw.line);
        assert!(line.is_none_or(|line| line <= text.lines().count() + 1));
    }
}

/// The table of the names in the standard headers.
pub fn header_table(bytes: &[u8]) {
    let mut table = oracles::libc_headers::Table::default();
    let _ = table.read("table.txt", &decode(bytes));
    assert!(table.names.iter().all(|name| name.id().starts_with(&name.header)));
}

pub fn manifest(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let Ok(manifest) = Manifest::<Case>::parse(&text) else { return };
    assert_eq!(Manifest::parse(&manifest.to_canonical()).as_ref(), Ok(&manifest));
    assert!(Comparison::of(&manifest, &manifest).counts.total() == 0);
    assert_eq!(
        manifest.clone().merge(manifest.clone()).map(|merged| merged.cases),
        Ok(manifest.cases)
    );
}

/// The address, the packed rows, and the viewer's own small JSON reader.
pub fn viewer(bytes: &[u8]) {
    let route = Route::parse(&decode(bytes));
    assert_eq!(Route::parse(&route.fragment()).fragment(), route.fragment());
    drop(Rows::from_bytes(bytes));
    let mut viewer = Viewer::default();
    viewer.open_local(bytes.to_vec());
    for path in viewer.show("a=local&b=local&q=").wanted {
        viewer.deliver(&path, Ok(CATALOG.into()));
    }
    viewer.show("a=local&b=local&q=");
    viewer.lines(0..viewer.line_count().unwrap_or(0));
}

/// An empty catalog, and an empty list of whatever else the viewer asks for.
const CATALOG: &[u8] = b"[]";

pub fn case_list(bytes: &[u8]) {
    for case in list::parse(Path::new("list"), "list", &decode(bytes)).unwrap_or_default() {
        assert_eq!(case.digest().len(), 16);
    }
}

pub fn header(bytes: &[u8]) {
    let text = decode(bytes);
    let unit = Unit::parse(&text).expect("nothing interrupts it");
    assert!(unit.definitions().all(|found| unit.excerpt(found.declaration).contains(['{', '%'])));
    assert!(unit.removable().into_iter().all(|piece| text.get(piece).is_some()));
    unit.only_types();
    oracles::calls::prototypes::read(&text, |_| true).expect("nothing interrupts it");
}

pub fn config(bytes: &[u8]) {
    let read = Section::parse(Some("config".into()), decode(bytes));
    if let Err(error) = read.and_then(|root| Config::from_section(".".into(), root, oracles::ALL)) {
        assert!(error.to_string().starts_with("config:"), "{error}");
    }
}

/// Here-documents, directives, side effects in argument lists, compilers' messages and C tokens.
pub fn probes(bytes: &[u8]) {
    let text = decode(bytes);
    if let Err((line, _)) = probes::heredoc::read(text.as_bytes()) {
        assert!(line <= text.lines().count());
    }
    if let Err((line, _)) = diffboard_engine::directives::Directives::from_text(&text) {
        assert!(line <= text.lines().count());
    }
    probes::lint::order_traps(&text);
    assert!(diffboard_engine::messages::read(&text).all(|message| text.contains(message.file)));
    assert!(diffboard_engine::lab::gist(&text).is_none_or(|gist| !gist.contains('\n')));
    assert!(diffboard_engine::tokens::same(bytes, &[bytes, b"\n"].concat()));
}

pub fn ticket(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    std::fs::write(folder.path().join("bug.md"), bytes).expect("the folder can be written");
    let tickets = Tickets::load(folder.path()).expect("no ticket is a hard failure");
    for ticket in tickets.iter() {
        let html = diffboard_site::markdown::html(&tickets, ticket, |id| id.into()).to_lowercase();
        assert!(!html.contains("<script") && !html.contains("<a href=\"javascript:"), "{html}");
    }
}

/// A checker's help, and its decorated symbols.
pub fn checker(bytes: &[u8]) {
    let text = decode(bytes);
    families::flags::listed(&["checker".into(), "--help".into()], &text);
    assert!(families::decoration::entity(&text).split("::").all(|name| text.contains(name)));
}
