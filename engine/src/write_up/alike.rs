//! Causes that are most likely one bug, and so one entry in a list.

use std::collections::{BTreeSet, HashMap};

use diffboard_manifest::{Bucket, Case, Exhibit, Row, digest};
use regex::regex;
use serde::{Deserialize, Serialize};

use super::WriteUp;
use super::sentence::first_difference;
use crate::lab::{unquoted_gist, without_name_numbers};
use crate::verdict::NEEDS;

/// One commit often brings in two bugs, so it takes a second change to tell.
const LEAST_TURNS: usize = 2;
/// Unrelated bugs often get a size or a count wrong by the same small amount.
const LEAST_TELLING_ERROR: u128 = 256;

/// Causes that share one of these are one entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Likeness {
    /// A digest of the compiler's name and the smallest program.
    Program(String),
    /// A digest of the compiler's name and the check that fails in it.
    Assertion(String),
    /// A cause shares this with the one that is closest to it among the larger ones.
    Needs(Needs),
    /// The sha of each commit at which the cause came or went.
    Turns(Vec<String>),
}

/// What the smallest program of a cause cannot do without, and how it fails.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Needs {
    way: String,
    things: BTreeSet<String>,
    /// A digest of the first wrong value and the right one, or of the compiler's message.
    lines: Option<String>,
    /// The first wrong number less the right one, if that is large.
    error: Option<String>,
}

impl Needs {
    fn of(case: &Case, subject: &str, oracle: &str) -> Option<Self> {
        let things =
            BTreeSet::from_iter(case.tags.iter().filter(|it| it.starts_with(NEEDS)).cloned());
        // Whether wrong code crashes or prints a wrong value is chance.
        let bucket = case.bucket().filter(|_| !case.is_in(Bucket::RunCrash));
        let bucket = bucket.unwrap_or(Bucket::OutputDiff.word());
        // A compiler that fails with different messages has different bugs.
        let message = logs(case).find_map(unquoted_gist).filter(|_| case.failed_to_compile());
        let message = message.map(|it| digest::short([it]));
        let way = digest::short([subject, oracle, bucket, message.as_deref().unwrap_or_default()]);
        let values = first_difference(case).map(|(it, _)| [it.0, it.1].map(without_label));
        let (lines, error) = (values.map(digest::short).or(message), values.and_then(large_error));
        let is_telling = !things.is_empty() && !case.is_missing_feature();
        is_telling.then_some(Self { way, things, lines, error })
    }

    /// How close the two are, if they are likely to be one bug: this needs all that the first cause
    /// of an entry does, or the two share half of their needs, or one of them and the wrong value or
    /// message, or their values are off by the same large amount.
    fn closeness(&self, earlier: &Self, is_first: bool) -> Option<(bool, usize)> {
        let shared = self.things.intersection(&earlier.things).count();
        let has_all = is_first && shared == earlier.things.len();
        let has_half = shared > 1 && 2 * shared >= self.things.union(&earlier.things).count();
        let has_line = shared > 0 && self.lines.is_some() && self.lines == earlier.lines;
        let has_error = self.error.is_some() && self.error == earlier.error;
        let is_close = self.way == earlier.way && (has_all || has_half || has_line || has_error);
        is_close.then_some((has_line, shared))
    }
}

impl Likeness {
    /// All that one commit can tell.
    pub fn of(write_up: &WriteUp<'_>) -> Vec<Self> {
        let needs = Needs::of(&write_up.case, subject(write_up), &write_up.suite.oracle);
        Self::sure(write_up).into_iter().chain(needs.map(Self::Needs)).collect()
    }

    /// Those that leave so little doubt that one program can stand for both causes.
    pub(crate) fn sure(write_up: &WriteUp<'_>) -> Vec<Self> {
        let case = &write_up.case;
        let check = logs(case).find_map(failed_check).filter(|_| case.is_in(Bucket::CompilerCrash));
        let assertion = check.map(|it| Self::Assertion(digest::short([subject(write_up), it])));
        Self::of_program(write_up).into_iter().chain(assertion).collect()
    }

    fn of_program(write_up: &WriteUp<'_>) -> Option<Self> {
        let case = &write_up.case;
        let is_telling = !write_up.files.is_empty() && !case.is_missing_feature();
        let texts = write_up.files.iter().map(|(_, text)| without_name_numbers(text).into());
        let subject = subject(write_up).to_owned();
        is_telling.then(|| Self::Program(digest::short(texts.chain([subject]))))
    }

    pub fn of_turns(shas: Vec<String>) -> Option<Self> {
        (shas.len() >= LEAST_TURNS).then_some(Self::Turns(shas))
    }
}

/// A generated program names each value that it prints by one word.
fn without_label(line: &str) -> &str {
    line.split_once(' ').map_or(line, |(_, value)| value)
}

/// A value that lost its sign or its upper half is off by one amount, whatever it was and whatever
/// type it then took.
fn large_error([wrong, right]: [&str; 2]) -> Option<String> {
    let error = whole_number(wrong)?.checked_sub(whole_number(right)?)?;
    (error.unsigned_abs() >= LEAST_TELLING_ERROR).then(|| error.to_string())
}

/// A generated program prints a floating value as the bits of a `double`.
fn whole_number(value: &str) -> Option<i128> {
    let Some(bits) = value.strip_prefix("0x") else { return value.parse().ok() };
    f64::from_bits(u64::from_str_radix(bits, 16).ok()?).to_string().parse().ok()
}

fn subject<'a>(write_up: &WriteUp<'a>) -> &'a str {
    write_up.suite.conditions.get("subject").map_or("", String::as_str)
}

fn logs(case: &Case) -> impl Iterator<Item = &str> {
    case.evidence.iter().filter_map(|exhibit| match exhibit {
        Exhibit::Log { text, .. } => text.inline(),
        _ => None,
    })
}

/// The words of a crash that name a place in the compiler's own source.
fn failed_check(log: &str) -> Option<&str> {
    let check =
        regex!(r"[^ \n]*:[0-9]+: .*Assertion.*|internal (compiler )?error.* at [^ ]+:[0-9]+");
    check.find(log).map(|found| found.as_str())
}

/// Joins the causes that share a likeness, directly or through a third. The order stays.
pub fn join_alike<T>(causes: impl IntoIterator<Item = (T, Vec<Likeness>)>) -> Vec<Vec<T>> {
    // For each cause an earlier one of its entry, or itself.
    let (mut earlier, mut first_with, mut all) = (Vec::new(), HashMap::new(), Vec::new());
    // Each with the needs of the first cause of its entry.
    let mut all_needs = Vec::<(Needs, Needs)>::new();
    let first = |earlier: &[usize], mut place: usize| {
        while earlier[place] != place {
            place = earlier[place];
        }
        place
    };
    for (place, (cause, likenesses)) in causes.into_iter().enumerate() {
        earlier.push(place);
        all.push(cause);
        for mut likeness in likenesses {
            if let Likeness::Needs(own) = &mut likeness {
                let close = all_needs.iter().rev().filter_map(|(other, first)| {
                    Some((own.closeness(other, other == first)?, first))
                });
                let first = close
                    .max_by_key(|(closeness, _)| *closeness)
                    .map_or(&*own, |(_, first)| first)
                    .clone();
                all_needs.push((std::mem::replace(own, first.clone()), first));
            }
            let other = *first_with.entry(likeness).or_insert(place);
            let [one, other] = [place, other].map(|it| first(&earlier, it));
            earlier[one.max(other)] = one.min(other);
        }
    }
    let mut entries = Vec::from_iter(all.iter().map(|_| Vec::new()));
    for (place, cause) in all.into_iter().enumerate() {
        entries[first(&earlier, place)].push(cause);
    }
    entries.retain(|entry| !entry.is_empty());
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needs(way: &str, things: &str, lines: Option<&str>) -> Vec<Likeness> {
        let things = things.chars().map(String::from).collect();
        let (way, lines) = (way.into(), lines.map(Into::into));
        vec![Likeness::Needs(Needs { way, things, lines, error: None })]
    }

    #[test]
    fn half_of_the_needs_join_two_causes_and_so_does_one_with_the_same_wrong_line() {
        let causes = [
            ("abc", None),
            ("abd", None),
            ("abxyz", None),
            ("cm", Some("7")),
            ("cn", Some("8")),
            ("co", Some("7")),
            ("pq", Some("7")),
        ];
        let causes = causes.iter().map(|(things, lines)| (*things, needs("diff", things, *lines)));
        let entries = [&["abc", "abd"][..], &["abxyz"], &["cm", "co"], &["cn"], &["pq"]];
        assert_eq!(join_alike(causes), entries);
    }

    #[test]
    fn a_cause_joins_the_closest_whose_needs_it_has_and_links_no_two() {
        let causes = [
            ("diff", "xy"),
            ("diff", "a"),
            ("diff", "b"),
            ("diff", "ab"),
            ("crash", "ac"),
            ("diff", "bc"),
            ("diff", "axy"),
            ("diff", "x"),
        ];
        let causes = causes
            .into_iter()
            .enumerate()
            .map(|(it, (way, things))| (it, needs(way, things, None)));
        assert_eq!(join_alike(causes), [vec![0, 6], vec![1, 3], vec![2, 5], vec![4], vec![7]]);
    }

    #[test]
    fn wrong_code_is_one_entry_whether_it_crashes_or_prints_a_wrong_value() {
        let cause = |(place, bucket): (usize, Bucket)| {
            let mut case = Case::new("s/case", "", diffboard_manifest::Outcome::Diff);
            case.bucket = Some(bucket.to_string());
            case.tags = vec![format!("{NEEDS}union")];
            (place, Vec::from_iter(Needs::of(&case, "mycc", "c-language").map(Likeness::Needs)))
        };
        let causes = [Bucket::OutputDiff, Bucket::RunCrash, Bucket::CompilerCrash];
        let entries = join_alike(causes.into_iter().enumerate().map(cause));
        assert_eq!(entries, [vec![0, 1], vec![2]]);
    }

    #[test]
    fn values_that_are_off_by_the_same_large_amount_are_one_entry_with_no_shared_need() {
        let outputs = [
            ("value 4294967295", "value -1"),
            ("size 4", "size 8"),
            ("real 0x41e0000000000000", "real 0xc1e0000000000000"),
            ("count 0", "count 4"),
            ("value -1", "value 4294967295"),
            ("real 0x7ff8000000000000", "real 0x0"),
            ("real 0x7ff8000000000000", "real 0x3ff0000000000000"),
        ];
        let cause = |(place, (wrong, right)): (usize, (&str, &str))| {
            let mut case = Case::new("s/case", "", diffboard_manifest::Outcome::Diff);
            case.tags = vec![format!("{NEEDS}{place}")];
            case.evidence =
                vec![Exhibit::outputs(("a", wrong.as_bytes()), ("b", right.as_bytes()))];
            (place, Vec::from_iter(Needs::of(&case, "mycc", "c-language").map(Likeness::Needs)))
        };
        let entries = join_alike(outputs.into_iter().enumerate().map(cause));
        assert_eq!(entries, [vec![0, 2], vec![1], vec![3], vec![4], vec![5], vec![6]]);
    }

    /// The entries of causes that each have a message, and a need for each letter.
    fn by_message(
        bucket: Bucket,
        prefix: fn(usize) -> String,
        causes: &[(&str, &str)],
    ) -> Vec<Vec<usize>> {
        let cause = |(place, (message, needs)): (usize, &(&str, &str))| {
            let mut case = Case::new("s/case", "", diffboard_manifest::Outcome::Error);
            case.bucket = Some(bucket.to_string());
            case.tags = needs.chars().map(|it| format!("{NEEDS}{it}")).collect();
            case.evidence = vec![Exhibit::log("message", prefix(place) + message)];
            (place, Vec::from_iter(Needs::of(&case, "mycc", "c-language").map(Likeness::Needs)))
        };
        join_alike(causes.iter().enumerate().map(cause))
    }

    #[test]
    fn refusals_are_one_entry_if_they_share_their_message_and_a_need() {
        let causes = [("bad v1", "ab"), ("bad v2", "ac"), ("worse", "ab"), ("bad v1", "d")];
        let entries = by_message(Bucket::CompileFail, |at| format!("a.c:{at}: error: "), &causes);
        assert_eq!(entries, [vec![0, 1], vec![2], vec![3]]);
    }

    #[test]
    fn crashes_are_one_entry_if_they_share_a_need_and_their_message_but_for_what_it_quotes() {
        let causes = [("bad '+'", "abc"), ("bad ')'", "ade"), ("no room", "abc")];
        let entries = by_message(Bucket::CompilerCrash, |_| "compiler error: ".into(), &causes);
        assert_eq!(entries, [vec![0, 1], vec![2]]);
    }

    #[test]
    fn a_crash_is_known_by_its_place_in_the_compiler() {
        let logs = [
            (
                "cc: gen.c:9: put: Assertion `n' failed.\nAborted",
                Some("gen.c:9: put: Assertion `n' failed."),
            ),
            ("internal error at parse.c:1413\n", Some("internal error at parse.c:1413")),
            (
                "case.c:3:1: internal compiler error: in fold, at expr.cc:12",
                Some("internal compiler error: in fold, at expr.cc:12"),
            ),
            ("major internal compiler error: case.c, line 3", None),
        ];
        logs.into_iter().for_each(|(log, check)| assert_eq!(failed_check(log), check));
    }

    #[test]
    fn a_third_cause_joins_two_entries_and_a_single_turn_joins_none() {
        let program = || Likeness::Program("p".into());
        let turns = |shas: &[&str]| Likeness::of_turns(shas.iter().map(|&it| it.into()).collect());
        let causes = [
            ('a', vec![program()]),
            ('b', Vec::from_iter(turns(&["1"]))),
            ('c', Vec::from_iter(turns(&["1", "2"]))),
            ('d', Vec::from_iter(turns(&["1"]))),
            ('e', vec![turns(&["1", "2"]).unwrap(), program()]),
        ];
        assert_eq!(join_alike(causes), [vec!['a', 'c', 'e'], vec!['b'], vec!['d']]);
    }
}
