//! The pages of tickets, as a reader sees them.

use std::collections::BTreeSet;

use serde_json::json;

use super::Visit;
use crate::board::sample::{self, LATEST, short};
use crate::support::Sandbox;

const NOTES: &str = "\
# `sizeof` and __attribute__((packed))

See [the log](layout/crash.md#the-log), [the café](caf%C3%A9.md) and https://example.org/bug.

| member of the struct | offset with mycc | offset with gcc | size with mycc | size with gcc | remark |
|---|---|---|---|---|---|
| payload_length | 1028 | 1032 | 4096 | 4096 | follows a bit-field that crosses its unit |
";

fn project() -> Sandbox {
    let sandbox = sample::project(LATEST);
    let returned =
        "---\ntitle: Fixed by PR #12\nstatus: done\ncovers: id:layout/r2\n---\n[[notes]]";
    sandbox
        .write("tickets/notes.md", NOTES)
        .write("tickets/café.md", returned)
        .write("tickets/layout/crash.md", "# Layout crashes\n\n## The log\n")
        .write("tickets/probes/crash.md", "# Probes crash\n")
        .write("tickets/blocked/later.md", "# Later\n");
    sandbox
}

/// How many lines the table's cell with 1028 takes, and whether the page fits the window.
const TABLE_FITS: &str = "const range = document.createRange();
    range.selectNodeContents([...document.querySelectorAll('td')].find(cell => cell.innerText == '1028'));
    return [range.getClientRects().length, document.documentElement.scrollWidth <= innerWidth]";

#[test]
fn tickets_read_as_they_were_written_and_tell_their_history() {
    let Some(visit) = Visit::to(project(), true) else { return };
    let browser = &visit.browser;
    let open = |page: &str| browser.open(&format!("{}{page}", visit.roots[0]));
    let phone = json!({ "width": 360, "height": 900, "deviceScaleFactor": 1, "mobile": false });
    browser.devtools("Emulation.setDeviceMetricsOverride", phone);

    // A `blocked/` folder drops no other ticket, and titles keep their words.
    open("tickets.html")
        .sees("#open", "Later")
        .click("#open a", "sizeof and __attribute__((packed))");
    browser.sees("h1 code", "sizeof").sees("#backlinks", "Fixed by PR #12");
    assert_eq!(browser.script("return document.title.includes('`')"), false);
    assert_eq!(browser.script(TABLE_FITS), json!([1, true]));

    browser.sees(".prose a[href='https://example.org/bug']", "example.org");
    browser.click(".prose a", "the log").sees("h1", "Layout crashes").sees(":target", "The log");
    for address in ["t/crash/index.html", "t/crash-2/index.html"] {
        open(address)
            .sees("h1", "2 tickets")
            .click(".rows a", "Probes crash")
            .sees("h1", "Probes crash");
    }

    // A bug that came back, and its closed ticket.
    open("t/notes/index.html").click(".prose a", "the café");
    browser.sees(".facts", &format!("Fixed by {} Mend the first fields", short(3)));
    browser.sees(".facts", &format!("Came back in {}", short(LATEST)));
    open("tickets.html").sees("#stale", "pointer is closed");
    assert_eq!(
        browser.script("return document.querySelector('#untracked a[href*=pointer]')"),
        json!(null)
    );

    // A fixed ticket leads to its cause, its commit and its cases.
    open("t/early/index.html").sees(".facts a[href*='d/early-field']", "");
    browser.sees(&format!("#fixed-in a[href='https://example.org/{}']", sample::sha(3)), "");
    browser.sees("#cases h2", "4 fixed cases").click("#cases a", "layout/r0").sees("main", "fixed");
    browser.sees("#listed", "1 case");
    many_tickets_are_found_by_search_and_by_page(&visit);
    assert_eq!(browser.complaints(), [""; 0]);
}

fn many_tickets_are_found_by_search_and_by_page(visit: &Visit) {
    for number in 0..230 {
        let text = format!("---\nstatus: done\n---\n# Old bug {number} in <b>unions</b>\n");
        visit.sandbox.write(&format!("tickets/old-{number:03}.md"), text);
    }
    visit.sandbox.run(&format!("site --out diffboard-site/{}", super::SUB_PATH)).exits(0);
    visit.both_ways(|browser, root| {
        let open = || browser.open(&format!("{root}tickets.html"));
        assert!(open().texts(".tickets li").len() < 40);
        browser.fill("#search input", "UNIONS").sees("#search", "230 tickets match. These are the");
        browser.fill("#search input", "old-217 done").sees("#search", "1 ticket matches.");
        browser.click("#search a", "Old bug 217 in <b>unions</b>").sees("h1", "Old bug 217");

        open().click("summary", "232 closed tickets").click("a", "All 232 closed tickets");
        let mut titles = browser.sees("h1", "232 closed").texts(".tickets .title");
        browser.click(".subnav a", "2").sees(".subnav [aria-current]", "2");
        titles.extend(browser.texts(".tickets .title"));
        assert_eq!(BTreeSet::from_iter(titles).len(), 232);
    });
    for number in 0..230 {
        std::fs::remove_file(visit.sandbox.path(&format!("tickets/old-{number:03}.md"))).unwrap();
    }
    visit.sandbox.run(&format!("site --out diffboard-site/{}", super::SUB_PATH)).exits(0);
    visit.both_ways(|browser, root| {
        browser.open(&format!("{root}tickets/closed-2.html")).sees("h1", "Tickets");
    });
}
