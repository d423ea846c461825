//! A table of the config file that still knows its lines.

use std::path::PathBuf;
use std::sync::Arc;

use regex::regex;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::{Complaint, Result, input, suggest};

#[derive(Debug)]
struct Document {
    /// Absent for a config that was made from the command line.
    file: Option<PathBuf>,
    text: &'static str,
}

impl Document {
    fn complain(&self, offset: usize, message: String) -> Complaint {
        match &self.file {
            Some(file) => Complaint::at(file, input::line_of(self.text, offset), message),
            None => Complaint::new(message),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Section {
    document: Arc<Document>,
    table: Spanned<DeTable<'static>>,
}

impl Section {
    /// The top of a TOML file.
    pub fn parse(file: Option<PathBuf>, text: String) -> Result<Self> {
        // The parsed tables borrow the text, and a config is read once and used until the end.
        let document = Arc::new(Document { file, text: text.leak() });
        let table = DeTable::parse(document.text).map_err(|error| {
            let message =
                format!("this is not TOML: {}", error.message().trim_end().replace('\n', "; "));
            document.complain(error.span().map_or(0, |span| span.start), message)
        })?;
        Ok(Self { document, table })
    }

    /// The table under a key, in any letter case.
    pub fn get(&self, key: &str) -> Result<Option<Self>> {
        self.entry(key).map(|(name, value)| self.child(name, value)).transpose()
    }

    /// Each table in this one, with its name as typed.
    pub fn children(&self) -> Result<Vec<(String, Self)>> {
        let entries = self.table.get_ref().iter();
        entries
            .map(|(name, value)| Ok((name.get_ref().to_string(), self.child(name, value)?)))
            .collect()
    }

    /// Reads the table as `T`, which should deny unknown fields.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        self.read_where(|_| true, &[])
    }

    /// Reads the keys that `wanted` picks. `others` are the remaining valid keys, for suggestions.
    pub(crate) fn read_where<T: DeserializeOwned>(
        &self,
        wanted: impl Fn(&str) -> bool,
        others: &[&str],
    ) -> Result<T> {
        let mut table = DeTable::new();
        for (key, value) in self.table.get_ref() {
            let name = key.get_ref().to_lowercase();
            if wanted(&name)
                && table.insert(Spanned::new(key.span(), name.into()), value.clone()).is_some()
            {
                let message = format!("`{}` stands twice; remove one", key.get_ref());
                return Err(self.document.complain(key.span().start, message).into());
            }
        }
        let value = Spanned::new(self.table.span(), DeValue::Table(table));
        T::deserialize(ValueDeserializer::from(value)).map_err(|error| {
            let offset = error.span().unwrap_or(self.table.span()).start;
            self.document.complain(offset, reword(error.message(), others)).into()
        })
    }

    /// A complaint on the line of a key, or of the table if it lacks that key.
    pub fn complain(&self, key: &str, message: impl Into<String>) -> Complaint {
        let span = self.entry(key).map_or(self.table.span(), |(key, _)| key.span());
        self.document.complain(span.start, message.into())
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    fn entry(&self, key: &str) -> Option<(&Key, &Spanned<DeValue<'static>>)> {
        self.table.get_ref().iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(key))
    }

    fn child(&self, name: &Key, value: &Spanned<DeValue<'static>>) -> Result<Self> {
        let Some(table) = value.get_ref().as_table() else {
            let message = format!(
                "`{}` must be a table; give it a heading such as [suite.layout]",
                name.get_ref()
            );
            return Err(self.document.complain(name.span().start, message).into());
        };
        Ok(Self {
            document: self.document.clone(),
            table: Spanned::new(name.span(), table.clone()),
        })
    }
}

type Key = Spanned<std::borrow::Cow<'static, str>>;

/// Turns serde's words into the user's, with a suggestion.
fn reword(message: &str, others: &[&str]) -> String {
    let quoted = regex!("`([^`]*)`");
    let words: Vec<&str> =
        quoted.captures_iter(message).map(|found| found.extract::<1>().1[0]).collect();
    match (message.split(" `").next(), words.as_slice()) {
        (Some("unknown field"), [word, known @ ..]) => {
            format!("unknown key `{word}`; {}", suggest(word, known.iter().chain(others).copied()))
        }
        (Some("unknown variant"), [word, known @ ..]) => {
            format!("unknown value `{word}`; {}", suggest(word, known.iter().copied()))
        }
        (Some("missing field"), [word]) => format!("this table lacks `{word}`; add `{word} = ...`"),
        _ => message
            .replace("expected u64", "expected a whole number")
            .replace("expected usize", "expected a whole number"),
    }
}
