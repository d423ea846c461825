//! What a maintainer asks, and what a stranger asks, each answered a few clicks from the front page.

use serde_json::json;

use super::Visit;
use super::driver::{Browser, ENTER, file_url};
use crate::board::pxx_board;
use crate::board::sample::{self, LATEST, MARKUP, short};
use crate::support::have;

#[test]
fn each_question_is_answered_in_two_clicks() {
    let Some(visit) = Visit::to(sample::project(LATEST), true) else { return };
    let (browser, root) = (&visit.browser, &visit.roots[0]);
    let front = || browser.open(&format!("{root}index.html"));

    // Did the last commit make anything worse, and could everything be judged?
    front()
        .sees(".verdict", "Worse: ▼ 4 regressed")
        .click(".judged a", "1 case could not be judged");
    browser.sees("#case", "probes/getopt").sees("#case", "the reference was killed");

    // Which commit broke this case, and has it flipped before?
    front().click(".verdict a", "4 regressed").click(".line", "layout/r2");
    let flips = format!(
        "regressed in {} {MARKUP} ▲ fixed in {} or in the 3 unmeasured commits",
        short(4),
        short(3)
    );
    browser
        .sees("#flips", &flips)
        .sees("#flips", &format!("regressed in {} Widen bit-field units", short(1)));

    // What exactly differs? For a layout, a probe and a relation.
    browser
        .sees(".layout tr.moved", "bit 8, width 30 bit 5, width 30")
        .sees(".listing", "long long b:30");
    let bits = "return [...document.querySelectorAll('.map > svg')].slice(0, 2).map(row =>
        Math.round(32 * (row.querySelector('.moved rect').getBoundingClientRect().x - row.getBoundingClientRect().x) / row.clientWidth))";
    assert_eq!(browser.script(bits), json!([8, 5]));
    browser.sees(".command", &format!("diffboard repro layout/r2 --commit {}", short(LATEST)));
    front().click(".verdict a", "4 regressed").click(".line", MARKUP);
    browser.sees(".outputs .side-1 mark", "·").sees(".outputs", MARKUP).sees(".listing", "strtol");
    assert_eq!(
        browser.script("return document.querySelectorAll('main img, main script').length"),
        0
    );
    front().click("#causes a", "cleaner").sees("#evidence", "never a silently cleaner verdict");

    // What do the diffs have in common?
    front()
        .click(".suites a.title", "layout")
        .sees("#causes li", "4 cases A wide field starts a new unit");
    browser.sees("#predictors tr", "long long after a smaller bit-field 80% differ (4 of 5)");

    // Which failing cases have no ticket? Which tickets are stale?
    front().click("#causes a", "4 cases without an open ticket").sees("#listed", "4 cases");
    front()
        .click("#ticket-news a", "2 tickets out of date")
        .sees("#stale", "early is open, but its cases all pass");

    // Is this green suite proven able to fail?
    front()
        .click(".suites .proof", "all pass, but not proven")
        .sees("#proofs", "No fault was planted");
    front()
        .click(".suites .proof", "✓ proven able to fail")
        .sees("#proofs li", "PASS a shifted offset");

    // Does it differ on i386 only?
    front()
        .click("#targets a", "1 failing only on i386")
        .sees("#case h2", "layout-i386/r9")
        .sees("#case .pair", "layout pass");
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
fn the_board_reads_without_javascript() {
    let Some(visit) = Visit::to(sample::project(LATEST), false) else { return };
    visit.both_ways(|browser, root| {
        browser
            .open(&format!("{root}c/{}/index.html", short(1)))
            .sees(".verdict", "Worse: ▼ 8 regressed.");
        // A number leads to all its cases, and not to the four that the page names.
        browser
            .click(".verdict a", "8 regressed")
            .sees("h1", "8 cases")
            .sees(".names", "r2 r3 r4 r5");
        browser.sees("section", "4 cases in layout-i386: diff").call("back", json!({}));
        browser.click("#causes a", "A wide field").sees(".layout tr.moved", "bit 8");
        browser.sees(
            "#cases li",
            &format!("layout/r2 ▼ regressed in {} ▲ fixed by {}", short(4), short(3)),
        );
        browser.click(".chart a", &format!("{}: did not build", short(2))).sees("pre", "Error 1");
        browser.click("nav a", "Compare").sees("noscript p", "needs JavaScript");
    });
}

/// Follows a link: with the mouse, or by pressing Tab until it has the focus and then Enter.
fn follow(browser: &Browser, by_keyboard: bool, selector: &str, text: &str) {
    const TAB: &str = "\u{e004}";
    const MOST_TAB_STOPS: usize = 25;
    if !by_keyboard {
        browser.click(selector, text);
        return;
    }
    browser.sees(selector, text);
    let has_focus = format!(
        "const link = document.activeElement; return link.matches({}) && link.textContent.includes({})",
        json!(selector),
        json!(text)
    );
    let is_reached = (0..MOST_TAB_STOPS).any(|_| browser.press(TAB).script(&has_focus) == true);
    assert!(is_reached, "`{text}` is more than {MOST_TAB_STOPS} tab stops away");
    browser.press(ENTER);
}

#[test]
fn a_stranger_learns_seven_things_about_pxx_in_at_most_two_clicks_each() {
    if !have(&["chromedriver", "chromium-headless-shell"]) {
        return;
    }
    let (browser, root) = (Browser::start(true), file_url(pxx_board()));
    let fits = "return document.documentElement.scrollWidth <= innerWidth";
    for (width, by_keyboard) in [(1200, false), (360, false), (360, true)] {
        super::charts::set_width(&browser, width);
        let front = || browser.open(&format!("{root}index.html"));
        let follow = |selector, text| {
            assert_eq!(browser.script(fits), true, "before `{text}` at {width}");
            follow(&browser, by_keyboard, selector, text);
        };

        // Did the last commit make it worse?
        front().sees(".verdict", "worse in places: ▼ 1 regressed, ▲ 12 fixed");

        // What is the biggest cause, and what is wrong in it?
        browser.sees("#biggest", "75 cases");
        follow("#biggest a", "a bit-field crosses the boundary");
        browser
            .sees("#wrong", "pascal26 lays out a type differently from gcc. In this case pascal26");

        // Since when? Is there a ticket? How do I reproduce it?
        browser.sees(
            ".event",
            "already there when its cases were first judged, at 9ae7a3617c of 2026-07-13",
        );
        browser
            .sees("#reproduce pre", "int main")
            .sees(".commands", "gcc layout.c -o expected && ./expected");
        follow("#ticket a", "A bit-field crosses its type's storage unit");
        browser.sees("h1", "A bit-field crosses its type's storage unit");

        // Which compiler is best at a topic?
        front();
        follow("nav a", "Scoreboard");
        browser.sees("#board-layout-bits thead", "pascal26 tcc");
        browser.sees("#board-layout-bits .total", "46 of 100 100 of 100 ★");
        browser.sees("#board-probes .caution", "tcc links glibc");
        follow("#board-layout-bits a", "they disagree on 54");
        browser.sees(".contested", "✕ diff ✓ pass");
        assert_eq!(browser.script(fits), true);
    }
    super::charts::each_dot_opens_its_own_commit(&browser, &root);
    assert_eq!(browser.complaints(), [""; 0]);
}
