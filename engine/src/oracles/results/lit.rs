//! What LLVM's lit prints. Unlike its XML, this tells expected failures from passes.

use std::sync::LazyLock;

use regex::Regex;

use super::report::{Flaw, Report, Status, TestResult, are_too_many};
use crate::pattern::pattern;

/// Stands around a test's output.
const STARS: &str = "********************";

static START: LazyLock<Regex> = LazyLock::new(|| pattern(r"^-- Testing: ([0-9]+) "));
static RESULT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([A-Z]+): (.+ :: .+) \([0-9]+ of ([0-9]+)(?:, [^()]*)?\)$"));

pub(super) fn read(text: &str) -> Report {
    let mut results: Vec<TestResult> = Vec::new();
    // Several runs may follow each other. `planned` is their sum.
    let (mut planned, mut running) = (0usize, None);
    let mut is_in_output = false;
    for line in text.lines().map(str::trim_end) {
        if is_in_output {
            is_in_output = line != STARS;
            if let Some(result) = results.last_mut().filter(|_| is_in_output) {
                if line.starts_with("Exit Code: ") || result.status == Status::Unresolved {
                    result.explain(line);
                }
                result.log(line);
            }
        } else if line.strip_prefix(STARS).is_some_and(|rest| rest.starts_with(" TEST '")) {
            is_in_output = true;
        } else if let Some(start) = START.captures(line) {
            running = Some(start.extract::<1>().1[0]);
            planned = planned.saturating_add(start[1].parse().unwrap_or(usize::MAX));
        } else if line.starts_with("Testing Time: ") {
            running = None;
        } else if let Some(found) = RESULT.captures(line) {
            let [word, spelling, total] = found.extract().1;
            // Under `-a`, what a passing test prints has no mark before it.
            if running.is_none_or(|running| running == total) {
                let name = spelling.replace(" :: ", "/");
                results.push(TestResult::new(&name, status_of(word), spelling));
            }
        }
        if are_too_many(&results) {
            break;
        }
    }
    let (listed, last_line) = (results.len(), Some(text.lines().count()));
    let flaw = if listed == 0 && planned == 0 {
        Some(Flaw::malformed(1, "has no line such as `-- Testing: 6 tests`; check `format`"))
    } else if running.is_some() {
        Some(Flaw::incomplete(last_line, "is cut short: it does not end with a summary"))
    } else if listed != planned {
        let message = format!(
            "lists {listed} tests, and announces {planned}; run lit to its end, without -s or -q"
        );
        Some(Flaw { line: last_line, message, is_malformed: false })
    } else {
        None
    };
    Report { results, flaw }
}

fn status_of(word: &str) -> Status {
    match word {
        "PASS" => Status::Pass,
        "XPASS" => Status::UnexpectedPass,
        "XFAIL" => Status::ExpectedFailure,
        "UNSUPPORTED" | "EXCLUDED" => Status::Skip,
        "FLAKYPASS" => Status::Flaky,
        "FAIL" => Status::Fail,
        // `UNRESOLVED`, `TIMEOUT`, and the words that a test format adds of its own.
        _ => Status::Unresolved,
    }
}
