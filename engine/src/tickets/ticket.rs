//! One ticket, and what the keys of its front matter mean.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use diffboard_manifest::Claim;

use super::claim::{self, FIXED_CASES, ONLY_CASES, SEEN_AT};
use super::front_matter::{Field, Parts, Value};
use super::markdown::{self, Link};
use super::{Remark, Weight, status};

#[derive(Clone, Debug, Default)]
pub struct Ticket {
    /// Its name, after its folders if another ticket has the same name.
    pub id: String,
    /// The file's name in lower case, safe as a file name and in a URL.
    pub name: String,
    /// Relative to the tickets folder.
    pub file: PathBuf,
    /// Plain text, in which backticks mark code.
    pub title: String,
    /// In the project's own word, such as `backlog` or `done`.
    pub status: String,
    pub is_open: bool,
    /// The difference is meant, so the ticket covers its cases even when closed.
    pub is_deliberate: bool,
    pub claim: Option<Claim>,
    /// The line of `covers`.
    pub claim_line: usize,
    /// An `http` or `https` address in an outside tracker.
    pub tracker: Option<String>,
    /// The keys that mean nothing to diffboard, in the file's order.
    pub fields: Vec<(String, String)>,
    /// The ids of the tickets that link here.
    pub backlinks: BTreeSet<String>,
    /// By line.
    pub remarks: Vec<Remark>,
    /// The front matter from where it could not be read.
    pub unread: Option<String>,
    pub(super) only_cases_lines: Option<RangeInclusive<usize>>,
    /// The ids that `accept` has taken off `only-cases`. They only count in the ticket's history.
    pub(super) fixed_cases: Vec<String>,
    pub(super) fixed_cases_lines: Option<RangeInclusive<usize>>,
    pub(super) seen_at_lines: Option<RangeInclusive<usize>>,
    pub(super) blockers: Vec<Link>,
    /// The Markdown below the front matter.
    pub body: String,
    pub(super) body_line: usize,
}

pub(super) fn id_of(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower
        .split(|c: char| !c.is_alphanumeric() && !"_.".contains(c))
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").trim_matches('.').to_owned()
}

impl Ticket {
    pub fn is_in_force(&self) -> bool {
        self.is_open || self.is_deliberate
    }

    /// Whether it has `covers`, and a slip that makes it cover nothing.
    pub fn is_void(&self) -> bool {
        self.remarks.iter().any(Remark::voids_claim)
    }

    /// What it covered of the cases that are now fixed.
    pub(super) fn former_claim(&self) -> Option<Claim> {
        let claim = self.claim.as_ref().filter(|_| !self.fixed_cases.is_empty())?;
        let only_cases = BTreeSet::from_iter(self.fixed_cases.iter().cloned());
        Some(Claim { only_cases: only_cases.into_iter().collect(), ..claim.clone() })
    }

    /// `self` has the id, the name, the file and the remarks so far.
    pub(super) fn read(mut self, parts: Parts<'_>, folder: Option<status::Folder<'_>>) -> Self {
        let (status, mut doubts) = status::read(&parts.fields, folder);
        self.is_open = !status::is_closed(&status);
        self.status = status;
        match &parts.unread {
            Some((line, text)) => {
                let fix = "correct the YAML here; a key starts its line, and `'` quotes a value";
                doubts.push(Remark::void_claim(*line, fix));
                self.unread = Some(text.clone());
            }
            None => self.claim = claim::read(&self.id, &parts.fields, &mut self.remarks),
        }
        if doubts.iter().any(Remark::voids_claim) {
            self.claim = None;
        }
        // Without `covers`, nothing hangs on the status.
        if !parts.mentions("covers") {
            doubts.retain(|doubt| doubt.weight == Weight::Warning);
            let invalid = |(line, _): &(usize, String)| {
                Remark::warning(*line, "the front matter is not valid YAML here; correct it")
            };
            doubts.extend(parts.unread.as_ref().map(invalid));
        }
        self.remarks.extend(doubts);
        let has_status = parts.mentions("status");
        for field in parts.fields.iter().filter(|field| has_status || field.key != "state") {
            self.take(field);
        }
        let in_force = self.is_in_force();
        self.claim.iter_mut().for_each(|claim| claim.in_force = in_force);
        (self.body, self.body_line) = (parts.body.to_owned(), parts.body_line);
        if self.title.is_empty() {
            let summary = self.fields.iter().find(|(key, _)| key == "summary");
            let summary = summary.map(|(_, text)| text.clone());
            self.title = markdown::title(&self.body).or(summary).unwrap_or_else(|| self.id.clone());
        }
        self
    }

    fn take(&mut self, field: &Field) {
        let (key, line, text) = (&field.key, field.line(), field.text());
        let mut warn = |message: &str| self.remarks.push(Remark::warning(line, message));
        match key.as_str() {
            "covers" => self.claim_line = line,
            ONLY_CASES => self.only_cases_lines = Some(field.lines.clone()),
            FIXED_CASES => {
                self.fixed_cases_lines = Some(field.lines.clone());
                if let Value::Texts(ids) = &field.value {
                    self.fixed_cases.clone_from(ids);
                }
            }
            SEEN_AT => self.seen_at_lines = Some(field.lines.clone()),
            "pin" | "status" => {}
            _ if text.is_empty() => {}
            "title" => self.title = text,
            "deliberate" => match text.to_lowercase().as_str() {
                "true" | "yes" => self.is_deliberate = true,
                "false" | "no" => self.is_deliberate = false,
                _ => warn("`deliberate` is `true` or `false`; give the reason in the text"),
            },
            "tracker" if markdown::is_web_address(&text) => self.tracker = Some(text),
            "blocked-by" => {
                let names = text.split(',').map(|name| name.trim_matches(['[', ']', ' ', '`']));
                let names = names.filter(|name| !matches!(id_of(name).as_str(), "" | "none"));
                let link = |name: &str| Link { target: name.into(), line, must_be_ticket: true };
                self.blockers.extend(names.map(link));
            }
            _ => {
                if key == "tracker" {
                    warn(
                        "`tracker` is shown as text, since it does not start with https:// or http://",
                    );
                } else if let Some(meant) = claim::meant_key(key) {
                    warn(&format!("`{key}` means nothing to diffboard; did you mean `{meant}`?"));
                }
                self.fields.push((key.clone(), text));
            }
        }
    }
}
