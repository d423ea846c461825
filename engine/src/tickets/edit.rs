//! A ticket to write, or a change to one that leaves the rest as its author wrote it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use diffboard_manifest::Commit;

use super::claim::{FIXED_CASES, ONLY_CASES};
use super::scope::{list, seen_at};
use super::{Ticket, Tickets, draft};
use crate::{Result, atomic};

#[derive(Debug, serde::Serialize)]
pub struct Edit<'a> {
    pub file: PathBuf,
    pub title: String,
    pub is_new: bool,
    /// The ids of the cases that it now lists too.
    pub added: Vec<String>,
    /// The ids of the cases that it no longer lists, since they pass.
    pub dropped: Vec<String>,
    /// The ids of the cases that it leaves to other tickets, since the fix of its bug left them failing.
    pub moved: Vec<String>,
    /// The ids of the cases that it had matched, and that got worse after it was written.
    pub renewed: Vec<String>,
    /// What diffboard now has to say of the ticket's cases.
    #[serde(skip)]
    pub(super) write_up: Option<String>,
    #[serde(skip)]
    content: Content<'a>,
}

#[derive(Debug)]
enum Content<'a> {
    New(String),
    /// With the commit whose failures it now knows of.
    Changed(&'a Ticket, &'a Commit),
}

impl Tickets {
    /// An edit that so far only says at which commit the ticket's cases were seen.
    pub fn renew<'a>(&self, ticket: &'a Ticket, commit: &'a Commit) -> Edit<'a> {
        Edit::of(self.path_of(ticket), ticket.title.clone(), Content::Changed(ticket, commit))
    }
}

impl<'a> Edit<'a> {
    pub(super) fn new(file: PathBuf, title: String, added: Vec<String>, text: String) -> Self {
        Self { added, ..Self::of(file, title, Content::New(text)) }
    }

    fn of(file: PathBuf, title: String, content: Content<'a>) -> Self {
        let is_new = matches!(content, Content::New(_));
        let (added, dropped, moved, renewed, write_up) = Default::default();
        Self { file, title, is_new, added, dropped, moved, renewed, write_up, content }
    }

    pub fn write(&self) -> Result<()> {
        match self.content {
            Content::New(ref text) => Ok(atomic::create(&self.file, text)?),
            Content::Changed(ticket, commit) => {
                let change =
                    |old: &str| self.with_write_up(self.changed(old, ticket, commit), ticket);
                atomic::edit(&self.file, |old| Ok(change(old)))
            }
        }
    }

    /// An author's text stays. If it shows a case that now passes, one that fails comes after it.
    fn with_write_up(&self, file: String, ticket: &Ticket) -> String {
        if !self.moved.is_empty() {
            let note = "The cases that the fix left failing have moved to other tickets.";
            return format!("{}\n\n{note}\n", file.trim_end_matches('\n'));
        }
        let Some(write_up) = &self.write_up else { return file };
        let is_in_id = |letter: char| letter.is_alphanumeric() || letter == '-';
        let shows = |id: &String| ticket.body.split(id).skip(1).any(|it| !it.starts_with(is_in_id));
        match draft::with_marked(&file, write_up) {
            Some(updated) => updated,
            None if self.dropped.iter().any(shows) => {
                let heading = "# A case that still fails";
                format!(
                    "{}\n\n{heading}\n\n{}",
                    file.trim_end_matches('\n'),
                    draft::marked(write_up)
                )
            }
            None => file,
        }
    }

    fn changed(&self, old: &str, ticket: &Ticket, commit: &Commit) -> String {
        let mut lines: Vec<String> = old.split_inclusive('\n').map(Into::into).collect();
        let span = |lines: &std::ops::RangeInclusive<usize>| lines.start() - 1..*lines.end();
        let before_covers = ticket.claim_line - 1..ticket.claim_line - 1;
        let mut parts = vec![(
            ticket.seen_at_lines.as_ref().map_or(before_covers.clone(), span),
            seen_at(commit),
        )];
        let mut list_again = |lines: &Option<_>, text| {
            parts.push((lines.as_ref().map_or(before_covers.clone(), span), text));
        };
        if let Some(claim) = &ticket.claim
            && self.added.len() + self.dropped.len() + self.moved.len() > 0
        {
            let mut ids: BTreeSet<&String> = claim.only_cases.iter().chain(&self.added).collect();
            self.dropped.iter().chain(&self.moved).for_each(|id| _ = ids.remove(id));
            let fixed = ticket.fixed_cases.iter().chain(&self.dropped);
            let fixed = list(FIXED_CASES, fixed.filter(|id| !ids.contains(id)));
            list_again(&ticket.only_cases_lines, list(ONLY_CASES, ids));
            list_again(&ticket.fixed_cases_lines, fixed);
        }
        // From the last to the first, so that the line numbers hold.
        parts.sort_by_key(|(span, _)| std::cmp::Reverse((span.start, span.end)));
        for (span, text) in parts.into_iter().filter(|(span, _)| span.start < old.lines().count()) {
            // A pasted ticket may be indented as a whole.
            let first = &lines[span.start];
            let margin = first[..first.len() - first.trim_start().len()].to_owned();
            lines.splice(span, text.lines().map(|line| format!("{margin}{line}\n")));
        }
        lines.concat()
    }
}
