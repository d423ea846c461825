//! One `ok` or `not ok` line: the test's name, and what a directive makes of its verdict.

use std::sync::LazyLock;

use regex::Regex;

use super::super::report::{Status, TestResult};
use crate::pattern::pattern;

/// Only the first `#` after a space can start a directive.
static HASH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[ \t])#[ \t]*"));
/// TAP's own two; KTAP's; and what kselftest, Bats and node-tap add to a name.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^((?i:skip[a-z]*|todo)\b|(?:XFAIL|XPASS|TIMEOUT|ERROR)\b|exit=[0-9]+|timeout after [0-9]+s|(?i:time)=\S*):?[ \t]*(.*)$",
    )
});
/// Git's test library puts a skipped test's name before the reason.
static GIT_SKIP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+) \((missing [^()]+|GIT_SKIP_TESTS|--run)\)$"));

/// Where the producers of TAP differ.
#[derive(Clone, Copy, Default)]
pub(super) struct Dialect {
    /// In TAP 14 and KTAP, `not ok # SKIP` is a skip. Before them it is a failure.
    pub skip_excuses_failure: bool,
    /// kselftest writes `ok 1 # SKIP name`.
    pub name_follows_skip: bool,
}

/// `rest` is what follows the number: a description, a directive, both or neither.
pub(super) fn read(dialect: Dialect, is_ok: bool, number: usize, rest: &str) -> TestResult {
    let (mut spelling, directive, mut reason) = split(rest, is_ok);
    let word = directive.to_lowercase();
    let word = if word.starts_with("skip") { "skip" } else { &word };
    let status = match (is_ok, word) {
        (true, "skip") => Status::Skip,
        (false, "skip") if dialect.skip_excuses_failure => Status::Skip,
        (true, "todo" | "xpass") => Status::UnexpectedPass,
        (false, "todo") | (_, "xfail") => Status::ExpectedFailure,
        (true, _) => Status::Pass,
        (false, _) => Status::Fail,
    };
    if spelling.is_empty() {
        match (word, GIT_SKIP.captures(reason)) {
            ("skip", Some(found)) => [spelling, reason] = found.extract().1,
            ("skip", None) if !dialect.name_follows_skip => {}
            ("skip" | "xfail" | "xpass" | "error", _) => (spelling, reason) = (reason, ""),
            _ => {}
        }
    }
    let name = match spelling {
        "" => format!("test {number}"),
        _ => spelling.replace(r"\#", "#").replace(r"\\", r"\"),
    };
    let mut test =
        TestResult::new(&name, status, if spelling.is_empty() { &name } else { spelling });
    if word.starts_with("exit=") || word.starts_with("timeout") {
        test.explain(&format!("{directive} {reason}"));
    }
    test.explain(reason);
    test
}

/// The description, the directive's word, and the text after it.
fn split(rest: &str, is_ok: bool) -> (&str, &str, &str) {
    let Some(hash) = HASH.find(rest) else { return (rest, "", "") };
    let (description, comment) = (rest[..hash.start()].trim(), &rest[hash.end()..]);
    if let Some(found) = DIRECTIVE.captures(comment) {
        let [directive, reason] = found.extract().1;
        return (description, directive, reason);
    }
    match comment.strip_prefix("error ") {
        // kselftest's, which anywhere else may be a part of a name.
        Some(name) if description.is_empty() && !is_ok => ("", "error", name),
        _ => (rest, "", ""),
    }
}
