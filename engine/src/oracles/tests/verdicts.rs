//! From what a test did to its verdict and its cause.

use std::sync::LazyLock;

use bstr::ByteSlice;
use diffboard_manifest::{Bucket, Exhibit, Outcome, Side, digest, visible};
use regex::bytes::Regex;

use super::RULES;
use super::compare::Difference;
use super::execute::{Behaviour, SIGNAL_BASE, without_chance};
use super::prepared::Prepared;
use super::settings::Settings;
use super::test::file_name;
use crate::differential::gist;
use crate::directives::Shortfall;
use crate::lab::{End, Observed};
use crate::pattern::pattern;
use crate::{Finding, Signature, Verdict};

const ORACLE: &str = RULES.oracle;
const LAST_LINES: usize = 20;
const MOST_TITLE_CHARS: usize = 60;

static COMPLAINT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)error|fail|assert|expected|panic"));

impl Prepared {
    /// The verdict on one run.
    pub fn verdict(&self, seen: &Observed<Behaviour>) -> Verdict {
        let (verdict, text, errors) = match &**seen {
            Behaviour::Ran { text, errors, end } => {
                let verdict = Verdict::against_truth(seen, |_| self.finding(text, errors, end));
                (verdict, text.clone(), &errors[..])
            }
            Behaviour::Compiled { message, is_refused } => {
                let text = self.cleaned(message.as_bytes());
                let verdict = self.message_verdict(seen, message, *is_refused, &text);
                (verdict, text, &[][..])
            }
        };
        if verdict.outcome() == Outcome::Pass {
            return verdict;
        }
        verdict
            .evidence(self.outputs(&text).or_else(|| end_of("the output", &text)))
            .evidence(end_of("stderr", errors))
    }

    fn message_verdict(
        &self,
        seen: &Observed<Behaviour>,
        message: &str,
        is_refused: bool,
        text: &[u8],
    ) -> Verdict {
        let Settings { directives, command, .. } = &self.test.settings;
        let refusal = directives.refusal().unwrap_or_default();
        let name = &self.test.name;
        let not_refused = |answer: &str| {
            let title = format!("{name} is not {}", refusal.participle());
            Some(Finding {
                bucket: Bucket::NotRefused,
                signature: Signature::new(&format!("{ORACLE} {title}"), title),
                answer: answer.into(),
                expected: refusal.demand().into(),
            })
        };
        let finding = match refusal.shortfall(is_refused, message, &self.test.own_texts()) {
            Some(Shortfall::OtherWords) => return refusal.other_words(seen, ORACLE, name, message),
            Some(Shortfall::Silent) => not_refused("fails without a message"),
            Some(Shortfall::Accepted) if command.is_some() => not_refused("exits with status 0"),
            Some(Shortfall::Accepted) => not_refused("builds it"),
            None => self.wrong_output(text),
        };
        Verdict::against_truth(seen, |_| finding)
    }

    fn wrong_output(&self, text: &[u8]) -> Option<Finding> {
        self.difference(text).map(|difference| wrong_line(&difference, text))
    }

    fn finding(&self, text: &[u8], errors: &[u8], end: &End) -> Option<Finding> {
        let wrong_output = self.wrong_output(text);
        match *end {
            End::Signalled(signal) if self.status == Some(SIGNAL_BASE + signal) => wrong_output,
            End::Exited(status) if self.status.is_none_or(|wanted| wanted == status) => {
                wrong_output
            }
            // The output of a program that was stopped by an error is only cut short.
            End::Exited(_) if errors.is_empty() && wrong_output.is_some() => {
                wrong_output.map(|it| Finding { answer: format!("{} ({end})", it.answer), ..it })
            }
            End::Exited(_) => Some(self.wrong_end(Bucket::ExitDiff, end, text, errors)),
            _ => Some(self.wrong_end(Bucket::RunCrash, end, text, errors)),
        }
    }

    /// The cause is the test's complaint if it printed one, else the signal, else the test itself.
    fn wrong_end(&self, bucket: Bucket, end: &End, text: &[u8], errors: &[u8]) -> Finding {
        let steady = without_chance(text);
        let last = steady.lines().rev().take(LAST_LINES).find(|line| COMPLAINT.is_match(line));
        let error = self.error_line(errors);
        let complaint = error.or(last).map(|line| line.trim_ascii().to_str_lossy());
        // glibc's `assert` starts with the program, the file and the function.
        let cause =
            complaint.as_ref().and_then(|line| gist(&line[line.find("Assertion").unwrap_or(0)..]));
        let title = match cause {
            Some(cause) => cause,
            None if bucket == Bucket::RunCrash => format!("the program {end}"),
            None => format!("{} {end}", self.test.name),
        };
        // A signature keeps no punctuation, which may be all that tells two syntax errors apart.
        let mark = if error.is_some() { &digest::short([&title])[..4] } else { "" };
        let answer = complaint.map_or(end.to_string(), |complaint| format!("{end}: {complaint}"));
        Finding {
            bucket,
            signature: Signature::new(&format!("{ORACLE} {bucket} {title} {mark}"), title),
            answer: answer + &self.other_faults(text, last),
            expected: self.status.map_or("no crash".into(), |it| End::Exited(it).to_string()),
        }
    }

    /// The line in which an interpreter says what went wrong, without the place. A trace of the
    /// calls is indented, under a heading.
    fn error_line<'e>(&self, errors: &'e [u8]) -> Option<&'e [u8]> {
        let name = file_name(&self.test.path);
        let without_place = |line: &'e [u8]| match line.rsplit_once_str(&name) {
            Some((_, rest)) => {
                rest.trim_start_with(|it| it.is_ascii_digit() || ":,() ".contains(it))
            }
            None => line,
        };
        let lines =
            errors.lines().filter(|line| !line.starts_with(b" ") && !line.starts_with(b"\t"));
        let mut lines = lines.map(without_place).filter(|it| !it.is_empty() && !it.ends_with(b":"));
        lines.clone().find(|line| COMPLAINT.is_match(line)).or_else(|| lines.next())
    }

    /// A digest of what else is wrong in the output of a test that ends badly, so that the answer
    /// changes when more goes wrong: its other complaints, or its wrong lines.
    fn other_faults(&self, text: &[u8], last_complaint: Option<&[u8]>) -> String {
        let steady = without_chance(text);
        let mut faults: Vec<_> = match (&self.expected, self.difference(text)) {
            (_, Some(first)) => steady.lines().skip(first.line - 1).collect(),
            (Some(_), None) => Vec::new(),
            (None, _) => steady.lines().filter(|line| COMPLAINT.is_match(line)).collect(),
        };
        faults.retain(|line| Some(*line) != last_complaint);
        if faults.is_empty() { String::new() } else { and_more(faults) }
    }

    fn outputs(&self, text: &[u8]) -> Option<Exhibit> {
        let expected = self.expected_text().filter(|_| self.difference(text).is_some())?;
        let source = self.test.expected_file.as_deref().map(file_name);
        let source = source.as_deref().unwrap_or(Side::Reference.word());
        Some(Exhibit::outputs((Side::Subject.word(), text), (source, &expected)))
    }
}

fn end_of(what: &str, text: &[u8]) -> Option<Exhibit> {
    let lines = Vec::from_iter(text.lines());
    let last = without_chance(&lines[lines.len().saturating_sub(LAST_LINES)..].join(&b'\n'));
    (!last.is_empty()).then(|| Exhibit::log(format!("the end of {what}"), visible::escape(&last)))
}

fn and_more<'t>(parts: impl IntoIterator<Item = &'t [u8]>) -> String {
    format!(" (and more, #{})", &digest::short(parts)[..6])
}

/// A line of several words names its cause. A bare number does so only with the right one beside it.
fn wrong_line(difference: &Difference, text: &[u8]) -> Finding {
    let Difference { line, actual, expected, is_only_one } = difference;
    let quoted = |line: &[u8]| {
        format!("`{}`", String::from_iter(visible::escape(line).chars().take(MOST_TITLE_CHARS)))
    };
    let title = match (actual, expected) {
        (Some(actual), Some(expected)) if !actual.trim_ascii().contains(&b' ') => {
            format!("prints {} in place of {}", quoted(actual), quoted(expected))
        }
        (Some(actual), _) => format!("wrongly prints {}", quoted(actual)),
        (None, expected) => {
            format!("ends before {}", quoted(expected.as_deref().unwrap_or_default()))
        }
    };
    let shown = |text: &Option<Vec<u8>>| match text {
        Some(text) => format!("line {line}: {}", text.as_bstr()),
        None => format!("no line {line}"),
    };
    let others = if *is_only_one { String::new() } else { and_more([text]) };
    // A signature keeps no punctuation, and `-1` is another answer than `1`.
    let signature = format!("{ORACLE} {title} {}", &digest::short([&title])[..4]);
    Finding {
        bucket: Bucket::OutputDiff,
        signature: Signature::new(&signature, title),
        answer: shown(actual) + &others,
        expected: shown(expected),
    }
}
