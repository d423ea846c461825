//! What the page of a cause says, and how causes are listed.

use diffboard_manifest::{Case, Manifest, Outcome, Row};

use super::{Board, Browser, record};
use crate::board::blind_spots::{mend_wide, set};
use crate::board::sample::{self, LATEST, sha, short};

pub fn first_seen_names_the_commit_or_says_that_it_was_earlier(board: &Board<'_>) {
    board.cause("early-field").sees(".event", "It came in earlier than the board can tell");
    let came = format!("It came in {} of 2026-01-02, Widen bit-field units", short(1));
    let wrong = "mycc lays out a type differently from gcc-13. \
        In this case mycc puts b at bit 8, and gcc-13 at bit 5.";
    let browser = board.cause("wide-field").sees("#wrong", wrong).sees(".event", &came);
    browser.click(".event a", &short(1)).sees("h1", "Widen bit-field units");
}

/// One signature may be several bugs, as with csmith's checksums. Here r2 was fixed and broke again.
pub fn cases_that_broke_in_different_commits_are_told_apart(board: &Board<'_>) {
    let browser = board.cause("wide-field");
    browser.sees("#batches li", &format!("6 cases Broke in {}", short(1)));
    browser.sees("#batches li", &format!("2 cases Broke in {}", short(LATEST)));
    browser.click("#batches a", "2 cases").sees("h1", "2 cases").lacks(".names", "r3");
}

pub fn a_pascal_cause_is_told_in_words_and_names_fpc(pxx: &Board<'_>) {
    let browser = pxx.cause("pasmith-exdtor").sees("h1", "a destructor does not run");
    browser.sees("#wrong", "with pascal26 than with fpc").sees("#evidence", "reduced from");
    browser.lacks("main", "gcc").lacks("main", "GCC").sees(".commands", "fpc ");
    let lines = browser.texts("#reproduce pre").concat().lines().count();
    assert!((5..100).contains(&lines), "the program has {lines} lines");
    pxx.front().click(".suites a.title", "pasmith").sees(".hero", "pascal26 against fpc");
    browser.sees("#buckets", "another result with pascal26 than with fpc").lacks("main", "gcc");
}

pub fn probes_that_fail_alike_share_a_row(pxx: &Board<'_>) {
    let browser = pxx.front().click(".suites a.title", "probes-i386");
    let (rows, causes) = (browser.texts("#causes > ul > li"), browser.texts("#causes a.title"));
    assert!(rows.len() <= 12 && causes.len() > 40, "{} in {rows:?}", causes.len());
    browser.click("#causes summary", "Topic printf. With pascal26, the program prints the wrong");
    browser.click("#causes details[open] a.title", "printf").sees("h1", "printf");
}

/// The release put the folders that pxx had searched into the signature.
pub fn a_header_that_was_stored_as_two_causes_does_not_read_as_fixed(pxx: &Board<'_>) {
    let browser = pxx.cause(
        "probes-compile-fail-c-include-file-not-found-sys-wait-h-searched-compile-c9e2584f50d2a414",
    );
    browser.sees("h1", "sys/wait.h").lacks("h1", "searched").sees("#now", "Not fixed");
    browser.click("#now a", "goes on under another signature").sees("#now", "Failing");
    browser.sees("h1", "sys/wait.h").sees(".event", "under another signature at 9ae7a3617c");
}

pub fn a_suite_counts_only_its_own_tickets(browser: &Browser) {
    let project = sample::project(1);
    let ticket = "---\ncovers: suite:layout signature:wide-field\n---\n# Wide fields\n";
    let board = Board::build(browser, project.write("tickets/wide.md", ticket));
    let suite = |name: &str| board.open(&format!("c/{}/suite-{name}.html", sha(1)));
    suite("layout").sees("#causes", "ticket: wide").lacks("#causes", "no ticket");
    suite("layout-i386").sees("#causes", "no ticket").lacks("#causes", "ticket: wide");
    board.front().sees("#causes", "4 with no ticket");
}

pub fn a_closed_ticket_stays_with_its_cause(browser: &Browser) {
    let project = sample::project(1);
    let ticket = "---\nstatus: closed\ncovers: signature:wide-field\n---\n# Wide fields\n";
    project.write("tickets/wide.md", ticket);
    let (fixed, back) =
        (format!("It was fixed in {}", short(2)), format!("It came back in {}", short(3)));

    record(&project, 2, mend_wide);
    let front = Board::build(browser, &project).front();
    front.sees("#fixed", "8 fixed A wide field").click("#fixed a", "A wide field");
    browser.sees("#now", "Fixed.").sees(".event", &fixed).sees("#ticket", "Wide fields closed");
    browser.lacks("main", "no ticket").lacks("#ticket", "None").lacks("main", "Reopen");

    record(&project, 3, |_| ());
    Board::build(browser, &project).front().click("#biggest a", "A wide field");
    browser.sees(".event", &fixed).sees(".event", &back).lacks("#ticket", "diffboard ticket");
    browser.lacks("#ticket", "None").click("#reopen a", "Wide fields").sees("h1", "Wide fields");
    browser.sees(".facts", &format!("Fixed in {}", short(2)));
    browser.sees(".facts", &format!("Came back in {}", short(3)));
}

fn fail_probes(manifest: &mut Manifest) {
    for case in manifest.cases.iter_mut().filter(|case| case.suite() == "probes") {
        let signature = Some(format!("probe-{}", case.name().len()));
        *case = Case {
            bucket: Some("OUTPUT_DIFF".into()),
            signature,
            ..Case::new(&case.id, &case.input, Outcome::Diff)
        };
    }
}

pub fn causes_that_came_and_went_together_are_shown_together(browser: &Browser) {
    let project = sample::project(1);
    record(&project, 2, fail_probes);
    record(&project, 3, |manifest| set(manifest, Outcome::Pass, |case| case.suite() == "probes"));
    let row = format!("2 cases Broke together in {}: Step 2 2 causes that look alike", short(2));
    Board::build(browser, &project).commit(&sha(2)).click("#causes summary", &row);
    browser.click("#causes details[open] a.title", "probe-6");
    browser.sees(".companions", "The same commit brought in these");
    browser.sees(".companions", "The same commit fixed these");
    a_cause_without_a_source_says_why(browser);
}

/// On the page of a cause whose cases have no evidence.
fn a_cause_without_a_source_says_why(browser: &Browser) {
    browser.sees("#evidence .absence", "only the verdict was stored for this commit");
}
