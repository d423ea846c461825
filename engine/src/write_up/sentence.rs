//! What is wrong in one case, in words.

use diffboard_manifest::wording::{self, Names};
use diffboard_manifest::{Basis, Bucket, Case, Exhibit, Row, Suite};

use super::layout;
use crate::differential::GROUP_TAG;
use crate::lab::hides_a_crash;
use crate::verdict::VARYING_ANSWER;

/// A longer answer is left to the evidence.
const LONGEST_QUOTED: usize = 60;

pub(super) fn of(case: &Case, suite: &Suite, names: &Names, is_preprocessed: bool) -> String {
    let general = match is_preprocessed && case.is_in(Bucket::OutputDiff) {
        true => Some(names.put_in("With the subject, the preprocessor gives the wrong output, here with a space after each token.")),
        false => wording::failure(case, names).or_else(|| wording::note(case, names)),
    };
    let varies = case.answer() == Some(VARYING_ANSWER);
    let particular = match suite.basis {
        Basis::Relation => broken_rule(case, names),
        _ => layout::sentence(case, names)
            .or_else(|| first_wrong_line(case))
            .or_else(|| answers(case).filter(|_| !varies))
            .or_else(|| silence(case)),
    };
    let variation =
        varies.then(|| "The answer is wrong on every run, but not always the same.".into());
    Vec::from_iter(general.into_iter().chain(particular).chain(variation)).join(" ")
}

/// What a reader cannot see in a file's text, though it may be the cause.
pub(super) fn encoding(name: &str, text: &str) -> Option<String> {
    let what = match text {
        _ if text.starts_with('\u{feff}') => "starts with a byte order mark",
        _ if text.contains("\r\n") => "has CRLF line ends",
        _ if !text.is_empty() && !text.ends_with('\n') => "has no final newline",
        _ => return None,
    };
    Some(format!("`{name}` {what}."))
}

fn is_quotable(text: &&str) -> bool {
    (1..=LONGEST_QUOTED).contains(&text.len()) && !text.contains('`')
}

/// Where two reports are held to a rule, neither is the right answer for the other.
fn broken_rule(case: &Case, names: &Names) -> Option<String> {
    match case.answer.as_ref().zip(case.expected.as_ref()) {
        Some((answer, rule)) => {
            Some(format!("In this case: {answer}. That breaks the rule “{rule}”"))
        }
        None => Some(format!("In this case {}.", wording::note(case, names)?)),
    }
}

/// The first line in which the two outputs differ, and its number. Past its end an output is empty.
pub(super) fn first_difference(case: &Case) -> Option<((&str, &str), usize)> {
    let (actual, expected) = case.evidence.iter().find_map(|exhibit| match exhibit {
        Exhibit::Outputs { actual, expected, .. } => actual.inline().zip(expected.inline()),
        _ => None,
    })?;
    let [actual, expected] = [actual, expected].map(|output| output.lines().chain([""]));
    actual.zip(expected).zip(1..).find(|((actual, expected), _)| actual != expected)
}

fn first_wrong_line(case: &Case) -> Option<String> {
    let ((actual, expected), number) = first_difference(case)?;
    let is_call = case.is_in(Bucket::CallDiff);
    let line = match case.has_tag(GROUP_TAG) {
        true => format!("Line {number} of one case's output"),
        false => format!("Its line {number}"),
    };
    Some(match [actual, expected].map(|it| is_quotable(&it)) {
        [true, true] if is_call => {
            format!("In this case `{expected}` is sent, and what arrives is `{actual}`.")
        }
        [true, true] => format!("{line} is `{actual}`, and should be `{expected}`."),
        [_, true] if actual.is_empty() && !is_call => {
            format!("{line} should be `{expected}`, and is missing.")
        }
        [true, _] if expected.is_empty() && !is_call => {
            format!("{line} is `{actual}`, and should not be there.")
        }
        _ => return None,
    })
}

/// A missing refusal has no answer to quote.
fn answers(case: &Case) -> Option<String> {
    let [answer, expected] =
        [&case.answer, &case.expected].map(|text| text.as_deref().filter(is_quotable));
    let (answer, expected) = answer.zip(expected).filter(|_| !case.is_in(Bucket::NotRefused))?;
    Some(format!("In this case the answer is `{answer}`, and should be `{expected}`."))
}

fn silence(case: &Case) -> Option<String> {
    let says_nothing = |exhibit: &Exhibit| match exhibit {
        Exhibit::Log { text, .. } => text.inline().is_some_and(hides_a_crash),
        _ => true,
    };
    (case.is_in(Bucket::CompileFail)
        && case.size.is_some()
        && case.evidence.iter().all(says_nothing))
    .then(|| "It names no fault in the program, so its driver may hide a crash.".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_encoding_that_cannot_be_seen_is_named() {
        assert_eq!(encoding("a.c", "\u{feff}x\n").unwrap(), "`a.c` starts with a byte order mark.");
        assert_eq!(encoding("a.c", "x\r\n").unwrap(), "`a.c` has CRLF line ends.");
        assert_eq!(encoding("a.c", "x").unwrap(), "`a.c` has no final newline.");
        assert_eq!(encoding("a.c", "x\n"), None);
    }

    #[test]
    fn a_line_that_only_one_output_has_is_named() {
        let sentence = |actual: &str, expected: &str| {
            let mut case = Case::new("s/case", "", diffboard_manifest::Outcome::Diff);
            case.evidence =
                vec![Exhibit::outputs(("a", actual.as_bytes()), ("b", expected.as_bytes()))];
            first_wrong_line(&case).unwrap()
        };
        assert_eq!(sentence("a\n", "a\nb\n"), "Its line 2 should be `b`, and is missing.");
        assert_eq!(sentence("a\nb\n", "a\n"), "Its line 2 is `b`, and should not be there.");
    }
}
