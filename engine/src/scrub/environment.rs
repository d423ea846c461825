//! The secrets and the home folder that the run's environment holds.

use std::borrow::Cow;

use diffboard_manifest::visible;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::{Captures, Regex, regex};

use super::patterns::{self, BEFORE_PATH, URL_PASSWORD};
use super::replace_all;
use crate::pattern::pattern;

/// A secret is looked for by this many of its first bytes, since a long text is cut short before
/// it gets here. A shorter secret counts only as a whole word.
const START_BYTES: usize = 12;
const URL_ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) struct Environment {
    /// The longest first, since one may hold another.
    secrets: Vec<Secret>,
    /// The folder, and the pattern that finds it.
    home: Option<(String, Regex)>,
}

struct Secret {
    value: String,
    /// The variable's name in braces. It stays the same when the secret is renewed.
    mark: String,
}

impl Environment {
    pub fn new(variables: impl Iterator<Item = (String, String)>) -> Self {
        let (mut secrets, mut home) = (Vec::new(), None);
        for (name, value) in variables {
            if name == "HOME" {
                home = home_pattern(value.trim_end_matches('/'));
            }
            let mark = format!("{{{}}}", name.to_uppercase());
            for secret in secrets_in(&name, &value) {
                let in_url = utf8_percent_encode(secret, URL_ESCAPED).to_string();
                let forms = [secret.into(), visible::escape(secret.as_bytes()), in_url];
                secrets.extend(forms.map(|value| Secret { value, mark: mark.clone() }));
            }
        }
        secrets.sort_by(|a, b| {
            (b.value.len(), &a.value, &a.mark).cmp(&(a.value.len(), &b.value, &b.mark))
        });
        secrets.dedup_by(|a, b| a.value == b.value);
        Self { secrets, home }
    }

    /// A text that holds none of these does not change.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.secrets.iter().map(Secret::start).chain(self.home())
    }

    pub fn home(&self) -> Option<&str> {
        self.home.as_ref().map(|(folder, _)| folder.as_str())
    }

    pub fn without_secrets<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        self.secrets.iter().fold(text, |text, secret| match text.contains(secret.start()) {
            true => secret.take_out(&text).into(),
            false => text,
        })
    }

    /// `$HOME` is the same on every machine, and still works in a command.
    pub fn without_home<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        let Some((folder, regex)) = &self.home else { return text };
        replace_all(text, regex, |found: &Captures<'_>| match &found[2] == folder {
            true => format!("{}$HOME", &found[1]),
            false => found[0].to_owned(),
        })
    }
}

impl Secret {
    fn start(&self) -> &str {
        &self.value[..self.value.floor_char_boundary(START_BYTES)]
    }

    fn take_out(&self, text: &str) -> String {
        let (mut clean, mut copied) = (String::new(), 0);
        for (start, _) in text.match_indices(self.start()) {
            let same = text[start..].chars().zip(self.value.chars()).take_while(|(a, b)| a == b);
            let end = start + same.map(|(it, _)| it.len_utf8()).sum::<usize>();
            let (before, after) = (&text[..start], &text[end..]);
            let is_secret = if self.value.len() < START_BYTES {
                !before.ends_with(char::is_alphanumeric)
                    && !after.starts_with(char::is_alphanumeric)
            } else {
                let is_cut =
                    after.is_empty() || ["…", "...", "\n"].iter().any(|cut| after.starts_with(cut));
                end - start == self.value.len() || is_cut
            };
            if is_secret && start >= copied {
                clean.extend([&text[copied..start], &self.mark]);
                copied = end;
            }
        }
        clean + &text[copied..]
    }
}

/// Each line of a value that is secret by its name or its looks, and the password of any URL in it.
fn secrets_in<'v>(name: &str, value: &'v str) -> Vec<&'v str> {
    let secret_name = regex!(
        r"(?i)(?:token|secret|passw(?:or)?d|passphrase|credential|apikey|(?:^|_)(?:key|pat|pass|auth|cookie|dsn|webhook)|_pwd)s?(?:$|[_\d])"
    );
    let is_random = value.split(|it: char| !it.is_ascii_alphanumeric()).any(|word| {
        let kinds = [char::is_ascii_lowercase, char::is_ascii_uppercase, char::is_ascii_digit];
        word.len() >= 20 && kinds.iter().all(|is| word.chars().any(|it| is(&it)))
    });
    // Such as `SSH_AUTH_SOCK`, or `TOKEN_FILE`.
    let is_path = value.starts_with('/') && std::path::Path::new(value).exists();
    let is_word = !value.contains([' ', ':']);
    let is_secret = !is_path && (secret_name.is_match(name) || (is_random && is_word));
    let lines = value.lines().map(str::trim).filter(|_| is_secret);
    let passwords =
        URL_PASSWORD.captures_iter(value).filter_map(|url| Some(url.name("value")?.as_str()));
    // To take out `1`, `true` or `test` would damage every text.
    lines.chain(passwords).filter(|it| it.len() >= 8 || patterns::looks_random(it)).collect()
}

/// Nothing for a folder such as `/` or `/tmp`, which is nobody's own.
fn home_pattern(folder: &str) -> Option<(String, Regex)> {
    let is_own = folder == "/root" || (folder.starts_with('/') && folder[1..].contains('/'));
    let regex = || pattern(&format!(r"({BEFORE_PATH})({}(?:\.?[-\w])*)", regex::escape(folder)));
    is_own.then(|| (folder.into(), regex()))
}
