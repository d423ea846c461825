//! Verdicts for a side that could not be looked at.

use std::sync::LazyLock;

use diffboard_manifest::{Side, bucket};
use regex::Regex;

use crate::lab::Blind;
use crate::{Signature, Verdict};

/// A case that the reference has no answer for is a skip; a reference that is not there is an error.
pub fn unanswered(blind: Blind) -> Verdict {
    if blind.side == Side::Harness || blind.bucket == bucket::TOOL_MISSING {
        Verdict::error(blind)
    } else {
        Verdict::skip_for(blind)
    }
}

/// An error, grouped by the compiler's message if it gave one, and otherwise by `place`.
pub fn subject_failure(oracle: &str, place: &str, blind: Blind) -> Verdict {
    if blind.side != Side::Subject || blind.bucket == bucket::TOOL_MISSING {
        return Verdict::error(blind);
    }
    let is_compilers = [bucket::COMPILE_FAIL, bucket::COMPILER_CRASH].contains(&blind.bucket.as_str());
    let title = match gist(&blind.log).filter(|_| is_compilers) {
        Some(gist) => gist,
        None if place.is_empty() => blind.note.clone(),
        None => format!("{place}: {}", blind.note),
    };
    let signature = Signature::new(&format!("{oracle} {} {title}", blind.bucket), title);
    Verdict::error(blind).signature(signature)
}

/// The line of a compiler's message that names the cause, without what is particular to one program.
fn gist(log: &str) -> Option<String> {
    fn pattern(text: &str) -> Regex {
        Regex::new(text).expect("the pattern is valid")
    }
    static CAUSE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)undefined reference|\berror\b|assert"));
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:[^ :]+(?::\([^)]*\)|:[0-9]+|\([0-9,]+\)|, line [0-9]+)*: *)*?(?i-u:(?:fatal )?error: *)|^(?:[^ :]+(?::\([^)]*\)|:[0-9]+|\([0-9,]+\)|, line [0-9]+)+: *)",
        )
    });
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u)\b(?:0x[0-9a-fA-F]+|\$[0-9A-F]+|([glp]_|func_|[fSU])?[0-9]+)\b"));
    let lines = || log.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines().find(|line| CAUSE.is_match(line)).or_else(|| lines().next_back())?;
    Some(NUMBER.replace_all(&PLACE.replace(line, ""), "${1}N").chars().take(120).collect())
}

#[cfg(test)]
mod tests {
    use super::gist;

    #[test]
    fn one_cause_has_one_gist_wherever_it_strikes() {
        for (log, expected) in [
            ("case.c: In function 'f':\ncase.c:9:3: error: bad g_12 in func_7\n 9 | x", "bad g_N in func_N"),
            ("tcc: error: undefined symbol 'log1p'", "undefined symbol 'log1p'"),
            (
                "ld: in function `main':\ncase.c:(.text+0x1f): undefined reference to `rint'\ncollect2: error: ld",
                "undefined reference to `rint'",
            ),
            ("reading\ngave up at 0x7ffe12, line 40\n", "gave up at N, line N"),
        ] {
            assert_eq!(gist(log).unwrap(), expected);
        }
        assert_eq!(gist(""), None);
    }
}
