//! What `prove -v` prints: the TAP of each file, between the file's name and prove's verdict on it.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::report::{Flaw, Report, Status, TestResult, are_too_many};
use super::tap;
use crate::input;
use crate::pattern::pattern;

/// `t/add.t ..`, with the time before it under `--timer`.
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^(?:\[[0-9:]{8}\] )?(\S+) \.{2,}[ \t]*(skipped: .*|ok\b.*)?$\n?")
});
static PASSED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ok(?: +[0-9.]+ m?s\b.*)?$"));
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^(?:All tests successful\.|Test Summary Report|Files=.*)[ \t]*$")
});
static END: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^Result: (?:PASS|FAIL|NOTESTS)[ \t]*$"));
static WAIT_STATUS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^(\S+) +\(Wstat: ([0-9]+) .*Failed: ([0-9]+)\)[ \t]*$"));

pub(super) fn wrote(text: &str) -> bool {
    let mut headings = HEADING.captures_iter(text).peekable();
    headings.peek().is_some()
        && (END.is_match(text) || headings.any(|heading| heading[1].ends_with(".t")))
}

pub(super) fn read(text: &str) -> Report {
    let (mut report, bad_ends) = (Report::default(), bad_ends(text));
    let mut headings = HEADING.captures_iter(text).peekable();
    while let Some(heading) = headings.next().filter(|_| !are_too_many(&report.results)) {
        let (file, start) = (&heading[1], heading.get_match().end());
        let body = &text[start..headings.peek().map_or(text.len(), |it| it.get_match().start())];
        let body = body[..SUMMARY.find(body).map_or(body.len(), |it| it.start())].trim_end();
        let verdict = heading.get(2).map_or("", |verdict| verdict.as_str());
        let mut part = match verdict.strip_prefix("skipped: ") {
            Some(reason) => tap::read(&format!("1..0 # {reason}")),
            None => tap::read(without_verdict(body)),
        };
        if let Some(flaw) = part.flaw.filter(|_| report.flaw.is_none()) {
            let line = input::line_of(text, start) - 1;
            report.flaw = Some(match flaw.is_malformed {
                true => Flaw::incomplete(Some(line), format!("has no TAP of {file} (is -v set?)")),
                false => Flaw { line: flaw.line.map(|more| line + more), ..flaw },
            });
        }
        part.results.iter_mut().for_each(|result| result.prefix(file));
        report.results.append(&mut part.results);
        report.results.extend(bad_ends.get(file).map(|message| {
            let mut result = TestResult::new(file, Status::Unresolved, file);
            result.explain(message);
            result
        }));
    }
    if !END.is_match(text) {
        let what = "is cut short: it lacks prove's `Result:` line";
        report.flaw.get_or_insert(Flaw::incomplete(Some(text.lines().count()), what));
    }
    report
}

/// prove's verdict on a file that passed is a bare `ok`, which would count as one more test.
fn without_verdict(body: &str) -> &str {
    // `--timer` ends the last file with the time.
    let is_time = |line: &str| line.starts_with('[') && line.ends_with(']');
    match body.rsplit_once('\n') {
        Some((rest, last)) if is_time(last) => without_verdict(rest),
        Some((rest, last)) if PASSED.is_match(last.trim_end()) => rest,
        _ => body,
    }
}

/// The files whose programs ended in a way that their failed tests do not explain.
fn bad_ends(text: &str) -> HashMap<&str, String> {
    let ends = WAIT_STATUS.captures_iter(text).filter_map(|found| {
        let [file, status, failed] = found.extract().1;
        let (status, failed): (u32, u32) = (status.parse().ok()?, failed.parse().ok()?);
        // Test::More exits with the number of failures, and most other libraries with 1.
        let is_explained = |code| code == failed.min(254) || code == failed.min(1) || code == 0;
        match (status & 0x7f, status >> 8) {
            (0, code) if is_explained(code) => None,
            (0, code) => Some((file, format!("{file} exited with status {code}"))),
            (signal, _) => Some((file, format!("{file} died of signal {signal}"))),
        }
    });
    ends.collect()
}
