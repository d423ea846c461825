//! The signatures and titles of what a compiler gets wrong.

use diffboard_clanguage::invalid::Rule;
use diffboard_manifest::{Bucket, Side};
use regex::regex;

use super::RULES;
use crate::Signature;
use crate::differential::gist;
use crate::lab::Failure;
use crate::messages::{self, Severity};

/// Whether the subject ran, and failed by itself.
pub(super) fn is_compilers(failure: &Failure) -> bool {
    failure.side == Side::Subject
        && ![Bucket::ToolMissing, Bucket::Killed].contains(&failure.bucket)
}

fn what_happens(bucket: Bucket) -> &'static str {
    match bucket {
        Bucket::Timeout => "the compiler hangs",
        Bucket::OutputFlood => "the compiler prints without end",
        Bucket::CompileFail => "the compiler fails without a message",
        Bucket::BadOutput => "the valid twin gets the same warning",
        _ => "the compiler crashes",
    }
}

/// Silence is named by the rule alone.
pub(super) fn of_rule(rule: &Rule, bucket: Bucket) -> Signature {
    let name = format!("{} {}", RULES.oracle, rule.name);
    match bucket {
        Bucket::NotRefused => Signature::new(&name, rule.title()),
        _ => Signature::new(
            &format!("{name} {bucket}"),
            format!("{} when {}", what_happens(bucket), rule.title()),
        ),
    }
}

/// By the compiler's message, since the rule has no part in it.
pub(super) fn of_valid_code(failure: &Failure) -> Signature {
    let name = regex!(r"(?-u)\b([A-Za-z]+)[0-9N]+\b");
    let first = messages::read(&failure.log).find(|it| it.severity == Severity::Error);
    let message = gist(first.map_or(&failure.log, |it| it.text))
        .map(|gist| name.replace_all(&gist, "${1}N").into_owned());
    let title = match (failure.bucket, message) {
        (Bucket::CompileFail, Some(message)) => format!("valid C is refused: {message}"),
        (bucket, _) => match own_place(failure) {
            Some(place) => format!("{} on valid C: {place}", what_happens(bucket)),
            None => format!("{} on valid C", what_happens(bucket)),
        },
    };
    Signature::new(&format!("{} {title}", RULES.oracle), title)
}

/// By the place in the compiler if that says where it failed, and otherwise by the `place` of the
/// damage: "in an initialiser".
pub(super) fn of_damage(failure: &Failure, place: &str) -> Signature {
    let what = what_happens(failure.bucket);
    let title = match own_place(failure) {
        Some(own) => format!("{what} on damaged code: {own}"),
        None => format!("{what} on damaged code {place}"),
    };
    Signature::new(&format!("{} {title}", RULES.oracle), title)
}

/// The line in which a compiler says where it failed itself, without numbers that any commit changes.
fn own_place(failure: &Failure) -> Option<String> {
    let internal_error = regex!(
        r"\w+: Assertion .*|(?i-u:(?:internal (?:compiler )?|compiler )error|panicked at).*"
    );
    let number = regex!(r"0x[0-9a-f]+|[0-9]+");
    // pcc names only the line of the program.
    let own = internal_error.find_iter(&failure.log).find(|it| !it.as_str().contains(", line "))?;
    Some(number.replace_all(own.as_str(), "N").chars().take(120).collect())
}
