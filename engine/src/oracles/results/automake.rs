//! What automake's `make check` prints. Its lines look like DejaGnu's, and its summary does not.

use std::sync::LazyLock;

use regex::Regex;

use super::report::{Flaw, Report, Status, TestResult, are_too_many};
use crate::pattern::pattern;

const TOTAL: &str = "# TOTAL:";

/// The word; the program; and from the TAP driver, a number, a description and a directive.
static RESULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(PASS|FAIL|XPASS|XFAIL|SKIP|ERROR): ((\S+)(?: ([0-9]+)(?: -)?)?(?: (.*?))??)(?: # (?:SKIP|TODO)\b ?(.*))?$",
    )
});

pub(super) fn wrote(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(TOTAL))
}

pub(super) fn read(text: &str) -> Report {
    let (mut results, mut total) = (Vec::new(), 0usize);
    for line in text.lines() {
        if let Some(count) = line.strip_prefix(TOTAL) {
            total = total.saturating_add(count.trim().parse().unwrap_or(0));
        }
        results.extend(result_in(line));
        if are_too_many(&results) {
            break;
        }
    }
    let flaw = (results.len() != total).then(|| {
        let what = format!("is cut short: it lists {} results, and sums up {total}", results.len());
        Flaw::incomplete(Some(text.lines().count()), what)
    });
    Report { results, flaw }
}

fn result_in(line: &str) -> Option<TestResult> {
    let found = RESULT.captures(line.trim_end())?;
    let part = |index| found.get(index).map_or("", |part| part.as_str());
    let status = match part(1) {
        "PASS" => Status::Pass,
        "FAIL" => Status::Fail,
        "XPASS" => Status::UnexpectedPass,
        "XFAIL" => Status::ExpectedFailure,
        "SKIP" => Status::Skip,
        _ => Status::Unresolved,
    };
    let name = match (part(3), part(4), part(5)) {
        (_, "", _) => part(2).into(),
        (program, number, "") => format!("{program}/test {number}"),
        (program, _, description) => format!("{program}/{description}"),
    };
    let mut result = TestResult::new(&name, status, part(2));
    result.explain(part(6));
    Some(result)
}
