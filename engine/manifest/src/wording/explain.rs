//! A plain sentence for each identifier that a reader meets.

mod first_release;

use super::Names;
use crate::{Bucket, Case, Change, Row, Side};

/// The six words that every reader meets, each with its meaning.
pub const GLOSSARY: [(&str, &str); 6] = [
    ("suite", "One kind of check, run on one compiler over a set of cases."),
    ("case", "One input that is checked, such as a program, a struct or a test."),
    ("pass", "The compiler's answer is the expected one."),
    ("diff", "The compiler's answer differs from the expected one."),
    ("error", "There is no answer. An error says whose fault that is, and never counts as a pass."),
    ("cause", "Cases that fail the same way, most often because of one bug."),
];

/// What went wrong in the cases of a bucket. `side` is an error's, and `None` for a diff.
pub fn bucket(word: &str, side: Option<Side>, names: &Names) -> String {
    let own = names.sentences.get(word).filter(|_| side.is_none_or(|side| side == Side::Subject));
    let template = match (own, Bucket::named(word), side) {
        (Some(own), ..) => own,
        (_, None, _) => "The case failed in a way that this version of diffboard does not know.",
        (_, Some(bucket), Some(side)) => of_error(bucket, side),
        (_, Some(bucket), None) => of_bucket(bucket),
    };
    fill(&template.replace("{side}", names.of_side(side.unwrap_or(Side::Subject))), names)
}

/// What went wrong in a case, if it has a bucket to say so.
pub fn failure<R: Row>(case: &R, names: &Names) -> Option<String> {
    if case.is_missing_feature() {
        return Some(fill("The program uses an optional feature that {subject} lacks.", names));
    }
    // The cells of `families` are in their family's bucket whatever their outcome.
    let has_failed = case.outcome().is_failure();
    let word = case.bucket().filter(|_| has_failed || case.is_in(Bucket::Slow))?;
    Some(bucket(word, case.side(), names))
}

/// A case's note, with the tools named. A missing tool keeps its role, which is the key to correct.
pub fn note(case: &Case, names: &Names) -> Option<String> {
    let note = case.note.as_deref()?;
    Some(if case.is_in(Bucket::ToolMissing) { note.into() } else { names.put_in(note) })
}

/// The buckets whose meaning depends on who is at fault.
fn of_error(bucket: Bucket, side: Side) -> &'static str {
    use Bucket::{CompileFail, F1, F2, F3, F4, F5, F6, F7, Unstable};
    match (bucket, side) {
        (CompileFail, Side::Reference) => {
            "{reference} rejects the program, so there is nothing to compare with."
        }
        (CompileFail, Side::Harness) => "diffboard could not build the program.",
        (Unstable, Side::Reference) => {
            "{reference} gave two different answers, so there is nothing to compare with."
        }
        (Unstable, Side::Harness) => {
            "The case is flaky: two runs on one commit gave different answers."
        }
        (F1 | F2 | F3 | F4 | F5 | F6 | F7, _) => "{side} gave no usable answer.",
        _ => of_bucket(bucket),
    }
}

fn of_bucket(bucket: Bucket) -> &'static str {
    match bucket {
        Bucket::LayoutDiff => "{subject} lays out a type differently from {reference}.",
        Bucket::LayoutSuspect => {
            "A program with bit-fields computes another result with {subject} than with {reference}."
        }
        Bucket::MiscompileVsGcc => {
            "The program computes another result with {subject} than with {reference}."
        }
        Bucket::MiscompileOpt => "The result depends on {subject}'s optimisation level.",
        Bucket::OutputDiff => "With {subject}, the program prints the wrong output.",
        Bucket::ExitDiff => "With {subject}, the program ends with the wrong exit status.",
        Bucket::Interleaving => "stdout and stderr are each right, and come in another order.",
        Bucket::ProbeSuspect => {
            "{subject} and {reference} differ, but the program may have more than one right answer."
        }
        Bucket::CallDiff => {
            "A call between {subject} and {reference} breaks the calling convention."
        }
        Bucket::MissingName => "A standard header of {subject} lacks a name that it must declare.",
        Bucket::MissingSymbol => "{subject} declares a name that does not link.",
        Bucket::WrongDeclaration => "{subject} declares a name with the wrong type or value.",
        Bucket::TestFail => "The test failed.",
        Bucket::NotRefused => "{subject} accepts a program that it should reject.",
        Bucket::Unresolved => "The test runner came to no verdict.",
        Bucket::BadInput => "A file that the case needs is missing or unreadable.",
        Bucket::ToolMissing => {
            "A program that {side} needs is not installed, or cannot be started."
        }
        Bucket::CompileFail => "{side} rejects a valid program.",
        Bucket::CompilerCrash => "{side} crashes while compiling.",
        Bucket::RunCrash => "With {side}, the program crashes.",
        Bucket::Timeout => "{side}, or the program that it built, does not finish in time.",
        Bucket::Killed => "A program was killed from outside, such as for lack of memory.",
        Bucket::Slow => "The answer is right, but came after the time limit.",
        Bucket::OutputFlood => "{side}, or the program that it built, prints more than the limit.",
        Bucket::BadOutput => "{side} gave no usable answer.",
        Bucket::NotRun => "The case was not run: it belongs to a shard that has not been merged.",
        Bucket::Unstable => "The case is flaky: {side} gave different answers on one commit.",
        Bucket::NothingToAblate => "The part that this case takes away is not in the library.",
        Bucket::F1 => "{subject} takes missing or damaged information for a fact.",
        Bucket::F2 => "{subject} answers differently when it gets the same libraries another way.",
        Bucket::F3 => "{subject} mistakes one thing for two, or two things for one.",
        Bucket::F4 => "{subject} judges a change by how a name is spelled.",
        Bucket::F5 => "{subject} answers differently with its cache or its threads.",
        Bucket::F6 => "{subject} is wrong about a pair of libraries whose compatibility is known.",
        Bucket::F7 => "A check on the suite itself failed.",
    }
}

/// What a suite of this oracle checks.
pub fn oracle(name: &str, names: &Names) -> String {
    let old = || first_release::CHECKS.iter().find(|(it, _)| *it == name).map(|(_, text)| *text);
    match names.sentences.get(name).map(String::as_str).or_else(old) {
        Some(template) => fill(template, names),
        None => format!("The manifest does not say what the oracle `{name}` checks."),
    }
}

impl Change {
    /// What the word means, to follow it after a colon.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Regressed => "passed before, and now gives a wrong answer",
            Self::Broke => "gave an answer before, and now fails to build, crashes or hangs",
            Self::Fixed => "failed before, and now passes",
            Self::Changed => "failed before, and now fails in another way",
            Self::Unseen => "was judged before, and could not be judged now",
            Self::Added => "has its first verdict",
            Self::Removed => "is no longer there",
            Self::Flaky => "has another verdict, but gives both answers by chance",
            Self::Incomparable => "was edited, so its two verdicts cannot be compared",
        }
    }
}

/// Puts the names into a sentence. A program's name keeps its letter case at the start.
fn fill(template: &str, names: &Names) -> String {
    let text = template.replace("{subject}", &names.subject);
    let text = text.replace("{reference}", &names.reference);
    text.strip_prefix("the ").map(|rest| ["The ", rest].concat()).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bucket_has_a_sentence_that_names_tools_and_not_roles() {
        let names = Names { subject: "pxx".into(), reference: "fpc".into(), ..Names::default() };
        for word in Bucket::WORDS {
            for side in Side::ALL.iter().copied().map(Some).chain([None]) {
                let sentence = bucket(word, side, &names);
                let leftovers = ["{", "subject", "reference", "gcc", "does not know"];
                assert!(!leftovers.iter().any(|word| sentence.contains(word)), "{sentence}");
            }
        }
        let rejected = |side| bucket("COMPILE_FAIL", Some(side), &names);
        assert_eq!(rejected(Side::Subject), "pxx rejects a valid program.");
        assert!(rejected(Side::Reference).starts_with("fpc rejects the program"));
    }
}
