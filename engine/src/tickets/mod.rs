//! Tickets: Markdown files whose `covers` filter is a claim that is checked at every commit.

mod folder;
mod front_matter;
mod ledger;
mod markdown;
mod mismatch;
#[cfg(test)]
mod tests;
mod ticket;

use std::collections::BTreeMap;

use diffboard_manifest::Claim;

pub use ledger::{Census, Ledger, Standing};
pub use mismatch::Mismatch;
pub use ticket::Ticket;

/// The tickets of a project. The default is a project without any.
#[derive(Debug, Default)]
pub struct Tickets {
    by_id: BTreeMap<String, Ticket>,
    /// How many Markdown files in the folder are not tickets.
    pub other_files: usize,
}

/// Something odd in a ticket. The ticket is shown all the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark {
    pub line: usize,
    pub message: String,
    /// The ticket's claim could not be read, so it covers nothing.
    pub voids_claim: bool,
}

impl Remark {
    fn warning(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), voids_claim: false }
    }

    fn void_claim(line: usize, fix: &str) -> Self {
        Self { line, message: format!("the ticket covers nothing until you {fix}"), voids_claim: true }
    }
}

impl Tickets {
    /// In the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Ticket> {
        self.by_id.values()
    }

    pub fn get(&self, id: &str) -> Option<&Ticket> {
        self.by_id.get(id)
    }

    /// The claims that make a case known: those of open tickets and of deliberate differences.
    pub fn claims(&self) -> Vec<Claim> {
        self.iter().filter(|ticket| ticket.is_in_force()).filter_map(|ticket| ticket.claim.clone()).collect()
    }

    /// Finds a ticket by `name`, `Name.md`, `../done/name.md` or `name#section`.
    fn resolve(&self, target: &str) -> Option<&Ticket> {
        let path = target.split('#').next().unwrap_or_default().replace("%20", " ");
        let name = path.trim().rsplit('/').next().unwrap_or_default();
        self.get(&ticket::id_of(folder::markdown_stem(name).unwrap_or(name)))
    }

    /// Fills in the backlinks, and remarks on each link that leads nowhere.
    fn link(&mut self) {
        let mut edges = Vec::new();
        for ticket in self.iter() {
            for link in ticket.blockers.iter().cloned().chain(markdown::links(ticket)) {
                edges.push((ticket.id.clone(), self.resolve(&link.target).map(|to| to.id.clone()), link));
            }
        }
        for (from, to, link) in edges {
            match to {
                Some(to) if to != from => _ = self.by_id.entry(to).or_default().backlinks.insert(from),
                None if link.must_be_ticket => {
                    let remark =
                        Remark::warning(link.line, format!("the link to `{}` names no ticket", link.target));
                    self.by_id.entry(from).or_default().remarks.push(remark);
                }
                _ => {}
            }
        }
        self.by_id.values_mut().for_each(|ticket| ticket.remarks.sort());
    }

    /// The tickets that `blocked-by` names and that exist.
    pub fn blockers<'a>(&'a self, ticket: &'a Ticket) -> impl Iterator<Item = &'a Ticket> {
        ticket.blockers.iter().filter_map(|link| self.resolve(&link.target))
    }
}
