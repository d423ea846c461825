//! Tickets: Markdown files whose `covers` filter is a claim that is checked at every commit.

mod accept;
mod cause;
mod claim;
mod draft;
mod edit;
mod folder;
mod front_matter;
mod ledger;
pub mod markdown;
mod mismatch;
mod names;
mod progress;
mod scope;
mod status;
#[cfg(test)]
mod tests;
mod ticket;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use diffboard_manifest::{Candidate, Case, Claims, Manifest};

use crate::Complaint;

pub use accept::{Acceptance, Fixed};
pub use draft::Drafter;
pub use edit::Edit;
pub use ledger::{Census, Ledger, Return, Standing};
pub use mismatch::Mismatch;
pub use ticket::Ticket;

/// The tickets of a project. The default is a project without any.
#[derive(Debug, Default)]
pub struct Tickets {
    by_id: BTreeMap<String, Ticket>,
    /// The ids of the tickets whose files have each name.
    by_name: BTreeMap<String, Vec<String>>,
    claims: Claims,
    /// For the cases that were fixed and taken off their tickets.
    former_claims: Claims,
    hunt_claims: OnceLock<Claims>,
    root: PathBuf,
    /// The status folder for new tickets, if tickets are sorted into such.
    inbox: Option<String>,
    /// How many Markdown files in the folder are not tickets.
    pub other_files: usize,
    /// Those of them that are left out only because they lie outside the status folders.
    pub left_out: Vec<PathBuf>,
}

/// Something odd in a ticket. The ticket is shown all the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark {
    pub line: usize,
    pub message: String,
    weight: Weight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Warning,
    /// A warning that the gate names too, since the ticket may excuse more than was meant.
    Caution,
    /// The ticket covers nothing.
    VoidsClaim,
}

impl Remark {
    fn warning(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), weight: Weight::Warning }
    }

    fn caution(line: usize, message: String) -> Self {
        Self { line, message, weight: Weight::Caution }
    }

    fn void_claim(line: usize, fix: &str) -> Self {
        let message = format!("the ticket covers nothing until you {fix}");
        Self { line, message, weight: Weight::VoidsClaim }
    }

    fn voids_claim(&self) -> bool {
        self.weight == Weight::VoidsClaim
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

    pub fn claims(&self) -> &Claims {
        &self.claims
    }

    /// One for each ticket in force. They tell later which tickets a commit already had.
    pub fn digests(&self) -> Vec<String> {
        let in_force = self.claims.all().iter().filter(|claim| claim.in_force);
        in_force.map(|claim| claim.digest.clone()).collect()
    }

    /// The ticket whose claim holds for a failing case: one in force, or else a closed one.
    pub fn of_case(&self, case: &Case) -> Option<&Ticket> {
        self.holder(&self.claims, case)
    }

    /// The same for a case that a hunt found.
    pub fn of_hunted_case(&self, case: &Case) -> Option<&Ticket> {
        self.holder(self.hunt_claims.get_or_init(|| self.claims.for_hunts()), case)
    }

    fn holder(&self, claims: &Claims, case: &Case) -> Option<&Ticket> {
        let pair = Candidate::alone(case).pair;
        let holding = claims.selecting(case).into_iter().filter(|claim| claim.covers(&pair));
        self.get(&holding.min_by_key(|claim| !claim.in_force)?.ticket)
    }

    /// Every remark on every ticket. One that voids a claim is a failure, and the others are warnings.
    pub fn complaints(&self) -> Vec<Complaint> {
        self.complaints_from(Weight::Warning)
    }

    /// What a gate must name: tickets that cover nothing, unknown statuses, and mistyped pins.
    pub fn gate_notes(&self, head: &Manifest) -> Vec<String> {
        let pins = self.stray_pins(head).into_iter().filter(|pin| !pin.is_warning);
        let complaints = self.complaints_from(Weight::Caution).into_iter().chain(pins);
        complaints.map(|complaint| complaint.to_string()).collect()
    }

    fn complaints_from(&self, least: Weight) -> Vec<Complaint> {
        let mut complaints = Vec::new();
        for ticket in self.iter() {
            for remark in ticket.remarks.iter().filter(|remark| remark.weight >= least) {
                let complaint = Complaint::at(self.path_of(ticket), remark.line, &remark.message);
                complaints.push(Complaint { is_warning: !remark.voids_claim(), ..complaint });
            }
        }
        complaints
    }

    pub fn path_of(&self, ticket: &Ticket) -> PathBuf {
        self.root.join(&ticket.file)
    }

    /// Where a new open ticket goes, under a name that no other has.
    pub fn path_for_new(&self, name: &str) -> PathBuf {
        self.root.join(self.inbox.as_deref().unwrap_or_default()).join(self.free_id(name) + ".md")
    }
}
