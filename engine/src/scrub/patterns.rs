//! Secrets and users' names that are known by how they are written.

use std::borrow::Cow;
use std::sync::LazyLock;

use diffboard_manifest::digest;
use regex::{Captures, Regex, regex};

use super::replace_all;
use crate::pattern::pattern;

/// A quick test that every pattern here passes.
pub(super) const SUSPECT: &str = r"(?i-u:token|secret|pass(?:w|phrase)|credential|key|_p(?:ass|wd|at)|bearer|authorization)|://|/home/|/Users/|gh[pousr]_|glpat-|xox[abprs]-|AKIA|ASIA|eyJ";
/// What comes before an absolute path, and not before the rest of a longer one: a separator, an
/// option such as `-o`, or a line end or tab that was escaped.
pub(super) const BEFORE_PATH: &str = r"^|[^-\w./~}]|file://|(?:^|[ ,=])-[A-Za-z]+|\\[nt]";

/// Each pattern calls its secret `value`.
pub(super) static URL_PASSWORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"://[^\s/:@"']*:(?<value>[^\s/@"']+)@"#));
static SELF_EVIDENT: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"(?i-u:authorization[[:punct:] ]{1,4}(?:bearer|basic|token)) +(?<value>[-\w.+/=]{4,})",
        r"(?-u:\b)(?<value>(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-)[-0-9A-Z_a-z]{16,}|A[KS]IA[0-9A-Z]{16}|eyJ[-0-9A-Z_a-z]{8,}\.eyJ[-.0-9A-Z_a-z]+)",
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----\s*(?<value>[0-9A-Za-z+/=\s]*[0-9A-Za-z+/=])",
    ]
    .map(pattern)
});
static SETTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x)
        (?<name> [-0-9A-Z_a-z]* (?i-u: token | secret | passw(?:or)?d | passphrase | credentials? | key | _pass | _pwd | _pat | bearer ) (?:_?[0-9]+)? )
        (?<joint> = | ["']?\ *[:=]\ * | \ + )
        (?<value> "[^"\n]*" | '[^'\n]*' | ["']?[^\s"'=][^\s"']* )"#,
    )
});
/// A lexer's `token` or a table's `key` is no secret; these are.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?i: secret | passw | passphrase | credential | (?:api|access|auth\d*|private|deploy|refresh|session|github|gitlab|gh|npm|job|ci)[-_]?(?:token|key) )
        | [0-9A-Z]_?TOKEN | _KEY | (?:DB|SQL|PG|SMTP|USER)_(?:PASS|PWD)",
    )
});

pub(super) fn without_secrets(text: Cow<'_, str>) -> Cow<'_, str> {
    let mut text = SELF_EVIDENT.iter().chain([&*URL_PASSWORD]).fold(text, |text, regex| {
        replace_all(text, regex, |found: &Captures<'_>| {
            let (whole, value) = (found.get_match(), found.name("value").expect("it has a value"));
            let (before, rest) = whole.as_str().split_at(value.start() - whole.start());
            match is_placeholder(value.as_str()) {
                true => whole.as_str().to_owned(),
                false => [before, &mark("value", value.as_str()), &rest[value.len()..]].concat(),
            }
        })
    });
    let mut from = 0;
    while let Some(found) = SETTING.captures_at(&text, from) {
        let value = found.name("value").expect("it has a value");
        let bare = value.as_str().trim_matches(['"', '\'']);
        // A value that stays may itself be the name of the next setting.
        from = value.start();
        if is_secret(&found["name"], &found["joint"], bare) {
            let (range, mark) = (value.range(), mark("value", bare));
            from += mark.len();
            text.to_mut().replace_range(range, &mark);
        }
    }
    text
}

fn is_secret(name: &str, joint: &str, value: &str) -> bool {
    let is_named = SECRET_NAME.is_match(name);
    let word = value.trim_end_matches([';', ',', ')']).to_lowercase();
    let is_plain = word.len() < 4 || ["null", "true", "false", "none"].contains(&&*word);
    match joint {
        _ if is_plain || is_placeholder(value) => false,
        "=" => is_named || looks_random(value),
        // As in prose, so it takes an option or a header.
        _ if joint.trim().is_empty() => {
            (name.starts_with("--") || name == "Bearer") && looks_random(value)
        }
        // `"password": "x"` is JSON, and `password: expected` a message.
        _ => is_named && (joint.starts_with(['"', '\'']) || looks_random(value)),
    }
}

/// A mark of ours, or a variable that a shell or make has yet to fill in.
fn is_placeholder(value: &str) -> bool {
    let placeholder = regex!(r"^(?:\{[\w:]+\}|\$[({]|\$[A-Z_][0-9A-Z_]*(?:$|\W)|\*+$)");
    placeholder.is_match(value)
}

/// Unlike a word, a number or an expression.
pub(super) fn looks_random(value: &str) -> bool {
    let has = |is: fn(&u8) -> bool| value.as_bytes().iter().any(is);
    value.len() >= 5
        && has(u8::is_ascii_alphabetic)
        && has(u8::is_ascii_digit)
        && !value.starts_with("0x")
        && !value.contains(['(', '['])
}

pub(super) fn without_users(text: Cow<'_, str>) -> Cow<'_, str> {
    static HOME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(r"((?:{BEFORE_PATH})/(?:home|Users)/)(\w(?:[.@]?[-\w])*)"))
    });
    replace_all(text, &HOME, |found: &Captures<'_>| found[1].to_owned() + &mark("user", &found[2]))
}

/// Sixteen bits of a digest tell values apart, and are too few to find a secret by.
pub(super) fn mark(kind: &str, value: &str) -> String {
    format!("{{{kind}:{}}}", &digest::of(value.as_bytes())[..4])
}
