//! Takes secrets and the paths of the machine out of a text.
//!
//! What is taken out leaves a mark in braces. Different values leave different marks, so two
//! answers that differed still do, and a text that was cleaned once does not change again.

mod environment;
mod output;
mod patterns;
mod stored;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Regex, regex};

use crate::pattern::pattern;
use environment::Environment;

pub use output::{Output, replace_word};
pub use stored::{json, manifest, value};

static SCRUBBER: LazyLock<Scrubber> = LazyLock::new(|| {
    let variables = std::env::vars_os();
    Scrubber::new(
        variables.map(|(name, value)| (name.display().to_string(), value.display().to_string())),
    )
});

/// Without secrets and home folders.
pub fn text(text: &str) -> Cow<'_, str> {
    SCRUBBER.text(text)
}

/// The same for the name of a cause, which does not depend on what a setting's value was.
pub fn cause(name: &str) -> Cow<'_, str> {
    let mark = regex!(r"=\{(?:value:\w{4}|[A-Z_\d]+)\}");
    replace_all(text(name), mark, "={value}")
}

struct Scrubber {
    environment: Environment,
    /// Matches every text that might change, also as JSON. Most texts get no second look.
    suspect: Regex,
}

impl Scrubber {
    fn new(variables: impl Iterator<Item = (String, String)>) -> Self {
        let environment = Environment::new(variables);
        let literals = environment.literals().map(|literal| {
            let json = serde_json::Value::from(literal).to_string();
            format!("|{}|{}", regex::escape(literal), regex::escape(&json[1..json.len() - 1]))
        });
        let suspect = pattern(&(patterns::SUSPECT.to_owned() + &String::from_iter(literals)));
        Self { environment, suspect }
    }

    fn text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !self.suspect.is_match(text) {
            return text.into();
        }
        self.without_homes(self.without_secrets(text.into()))
    }

    /// A program may well say `password="x"`, so it loses only what the environment holds.
    fn source<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.environment.without_home(self.environment.without_secrets(text.into()))
    }

    fn without_secrets<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        patterns::without_secrets(self.environment.without_secrets(text))
    }

    fn without_homes<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        patterns::without_users(self.environment.without_home(text))
    }
}

fn replace_all<'t>(text: Cow<'t, str>, regex: &Regex, with: impl regex::Replacer) -> Cow<'t, str> {
    match regex.replace_all(&text, with) {
        Cow::Owned(changed) => changed.into(),
        Cow::Borrowed(_) => text,
    }
}

#[cfg(test)]
mod tests;
