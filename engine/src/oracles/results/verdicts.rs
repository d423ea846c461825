//! From a runner's result to a verdict, and the proof that a failure gets through.

use std::sync::LazyLock;

use diffboard_manifest::{Bucket, Exhibit, Outcome, Proof, ProofStatus, Side};
use regex::Regex;

use super::report::{Format, Status, TestResult};
use crate::lab::{Failure, Observed};
use crate::pattern::pattern;
use crate::{Finding, Signature, Verdict, proof};

/// A shorter message, such as "Failed", does not show that two tests have one cause.
const LEAST_TELLING_WORDS: usize = 3;
/// Nor does one that only tells how a test ended.
static HOW_IT_ENDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:exit (?:code|status):? -?[0-9]+$|timeout\b|test timed out|reached timeout|[0-9]+ subtests? failed$|the program (?:exited|is no longer running)$|required regular expression not found)",
    )
});

pub(super) fn verdict(format: Format, result: &TestResult) -> Verdict {
    let message = result.message();
    let error = |bucket, what: &str| {
        let note = if message.is_empty() { what.into() } else { format!("{what}: {message}") };
        Verdict::error(Failure { side: Side::Subject, bucket, note, log: String::new() })
    };
    let verdict = match result.status {
        Status::Pass => return compare(format, result),
        Status::UnexpectedPass => return compare(format, result).tag("known"),
        Status::Skip if message.is_empty() => return Verdict::skip("the runner skipped it"),
        Status::Skip => return Verdict::skip(format!("the runner skipped it: {message}")),
        Status::Fail => compare(format, result),
        Status::ExpectedFailure => compare(format, result).tag("known"),
        Status::Unresolved => error(Bucket::Unresolved, "the runner came to no verdict")
            .signature(cause("unresolved", format, result)),
        Status::Flaky => return Verdict::flaky("results", &result.name),
        // It has no cause, so that no ticket for one gap can cover the next.
        Status::Incomplete => error(Bucket::BadOutput, "results are missing"),
    };
    let log = result.detail.iter().filter(|detail| !detail.log.is_empty());
    verdict.evidence(log.map(|detail| Exhibit::log("the runner's message", detail.log.join("\n"))))
}

fn compare(format: Format, result: &TestResult) -> Verdict {
    Verdict::against_truth(&Observed::reported(result), |result| {
        (!result.status.is_pass()).then(|| Finding {
            bucket: Bucket::TestFail,
            signature: cause("fail", format, result),
            answer: Some(result.message()).filter(|it| !it.is_empty()).unwrap_or("fail").into(),
            expected: "pass".into(),
        })
    })
}

/// The runner's message if it says enough, and otherwise the test.
fn cause(kind: &str, format: Format, result: &TestResult) -> Signature {
    let message = result.message();
    let is_telling = message.split_whitespace().count() >= LEAST_TELLING_WORDS;
    let title = if is_telling && !HOW_IT_ENDED.is_match(message) {
        message.into()
    } else if format == Format::Dejagnu {
        // One file is tested with many options, and checked on many lines.
        format!("{} fails", result.name.split([' ', ':']).next().unwrap_or_default())
    } else {
        format!("{} fails", result.name)
    };
    Signature::new(&format!("results {kind} {title}"), title)
}

/// Reads a small report as it is, with its test failed, and with its last line lost.
pub(super) fn proofs(format: Format) -> Vec<Proof> {
    let (passing, failing, end) = match format {
        Format::Tap => ("ok 1 - a\n", "not ok 1 - a\n", "1..1\n"),
        Format::Junit => (
            "<testsuite><testcase name='a'/>",
            "<testsuite><testcase name='a'><failure/></testcase>",
            "</testsuite>",
        ),
        Format::Dejagnu => {
            ("PASS: a\n", "FAIL: a\n", "=== x Summary ===\n# of expected passes 1\n")
        }
        Format::Lit => (
            "-- Testing: 1 tests --\nPASS: x :: a (1 of 1)\n",
            "-- Testing: 1 tests --\nFAIL: x :: a (1 of 1)\n",
            "Testing Time: 1s\n",
        ),
    };
    let judge = |start: &str| match format.read(&[start, end].concat()) {
        report if report.flaw.is_none() => verdict(format, &report.results[0]),
        _ => Verdict::skip("the report was not read"),
    };
    let control = judge(passing);
    let (status, note) = match (control.outcome(), format.read(passing).flaw) {
        (Outcome::Pass, Some(_)) => (ProofStatus::Pass, "the planted fault was seen"),
        _ => (ProofStatus::Fail, "the planted fault went unseen"),
    };
    vec![
        proof(&format!("failed test in {}", format.word()), "value", &control, &judge(failing)),
        Proof {
            kind: "value".into(),
            name: format!("{} cut short", format.word()),
            note: note.into(),
            status,
        },
    ]
}
