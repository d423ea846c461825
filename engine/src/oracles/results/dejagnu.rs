//! DejaGnu's `.sum` files, and glibc's `tests.sum`.

use std::sync::LazyLock;

use regex::Regex;

use super::names::Places;
use super::report::{Flaw, Report, Status, TestResult, are_too_many};
use crate::pattern::pattern;

/// The word that starts a result's line, and how the summary counts it.
const RESULTS: [(&str, &str, Status); 9] = [
    ("PASS", "expected passes", Status::Pass),
    ("FAIL", "unexpected failures", Status::Fail),
    ("XPASS", "unexpected successes", Status::UnexpectedPass),
    ("XFAIL", "expected failures", Status::ExpectedFailure),
    ("KPASS", "unknown successes", Status::UnexpectedPass),
    ("KFAIL", "known failures", Status::ExpectedFailure),
    ("UNRESOLVED", "unresolved testcases", Status::Unresolved),
    ("UNTESTED", "untested testcases", Status::Skip),
    ("UNSUPPORTED", "unsupported tests", Status::Skip),
];
/// The board of a plain native run, which is left out of names.
const DEFAULT_TARGET: &str = "unix";

/// What DejaGnu and GDB's library add to a test's name when it fails.
static REMARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r" \((PRMS[^()]*|timeout|eof|GDB internal error|GDB died|the program (?:exited|is no longer running)|got (?:interactive prompt|breakpoint menu)|unknown output[^()]*|unexpected output|buffer overflow|pattern [0-9]+|stopped at wrong place|[a-z ]+ went away)\)$",
    )
});

pub(super) fn read(text: &str) -> Report {
    let (mut results, mut scripts) = (Vec::<TestResult>::new(), Places::default());
    let mut target = DEFAULT_TARGET;
    let (mut is_dejagnu, mut is_glibc) = (false, false);
    // Each target has a summary of its own. Only the one for a whole tool ends a run.
    let mut is_in_summary = false;
    // One Tcl error takes several `ERROR:` lines, and is told again after the summary.
    let (mut is_in_tcl_error, mut is_retelling) = (false, false);
    let (mut listed, mut summed_up) = (0usize, 0usize);
    for line in text.lines() {
        if let Some(mut result) = result_in(line) {
            if target != DEFAULT_TARGET {
                result.prefix(target);
            }
            results.push(result);
            listed += 1;
            (is_in_summary, is_in_tcl_error, is_retelling) = (false, false, false);
        } else if let Some(error) = line.strip_prefix("ERROR: ") {
            is_retelling |= is_in_summary && error.starts_with("-----");
            let starts_tcl_error = error.starts_with("tcl error sourcing ");
            match results.last_mut() {
                _ if is_retelling => {}
                Some(last) if is_in_tcl_error && !starts_tcl_error => last.log(error),
                _ => {
                    let mut result = TestResult::new(line, Status::Unresolved, error.trim());
                    result.explain(error);
                    results.push(result);
                    is_in_tcl_error = starts_tcl_error;
                }
            }
        } else if let Some(name) = line.strip_prefix("Running target ") {
            target = name.trim();
        } else if let Some(script) = line.strip_prefix("Running ") {
            scripts.enter(&results, last_two_parts(script.trim_end_matches(['.', ' '])));
            (is_in_tcl_error, is_retelling) = (false, false);
        } else if let Some(heading) = line.trim().strip_prefix("=== ") {
            is_dejagnu = true;
            is_glibc = heading == "glibc tests ===";
            is_in_summary = heading.ends_with(" Summary ===");
        } else if is_in_summary && line.starts_with("# of unexpected core files") {
            results.push(TestResult::new("unexpected core files", Status::Unresolved, ""));
        } else if is_in_summary {
            summed_up = summed_up.saturating_add(count_in(line).unwrap_or(0));
        }
        if are_too_many(&results) {
            break;
        }
    }
    scripts.tell_apart(&mut results);
    let last_line = Some(text.lines().count());
    let flaw = if results.is_empty() && !is_dejagnu {
        Some(Flaw::malformed(1, "has no line such as `PASS: name`; check `format`"))
    } else if is_glibc {
        // It has no summary. glibc itself writes an `ERROR:` for each folder that has no results.
        None
    } else if !is_in_summary {
        Some(Flaw::incomplete(last_line, "is cut short: it does not end with a summary"))
    } else if listed != summed_up {
        let what = format!("is cut short: it lists {listed} results, and sums up {summed_up}");
        Some(Flaw::incomplete(last_line, what))
    } else {
        None
    };
    Report { results, flaw }
}

fn result_in(line: &str) -> Option<TestResult> {
    let (word, name) = line.split_once(':')?;
    let (_, _, status) = RESULTS.iter().find(|(known, ..)| *known == word)?;
    // A remark that comes and goes with the result is no part of the test's name.
    let (mut name, mut remark) = (name.trim(), "");
    while let Some(found) =
        Some(name).filter(|it| it.ends_with(')')).and_then(|it| REMARK.captures(it))
    {
        let (whole, [inner]) = found.extract();
        name = &name[..name.len() - whole.len()];
        remark = if remark.is_empty() { inner } else { remark };
    }
    let mut result = TestResult::new(name, *status, name);
    result.explain(remark);
    if let Some(crash) = name.find("internal compiler error: ") {
        result.explain(name[crash..].trim_end_matches(')'));
    }
    Some(result)
}

/// A script and its folder, such as `gcc.dg/dg.exp`.
fn last_two_parts(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(slash, _)| &path[slash + 1..])
}

/// The number on a line such as `# of expected passes  9283`.
fn count_in(line: &str) -> Option<usize> {
    let counted = line.strip_prefix("# of ")?;
    RESULTS.iter().find_map(|(_, label, _)| counted.strip_prefix(label)?.trim().parse().ok())
}
