//! What has become of the cases that a ticket lists.

use diffboard_manifest::{Case, Claim, Manifest, Row, State};

use super::scope::Scope;
use super::{Ticket, draft};
use crate::write_up::Writer;

pub(super) struct Progress<'a> {
    manifest: &'a Manifest,
    pub ticket: &'a Ticket,
    pub claim: &'a Claim,
    /// The ids of those that pass. A flaky case may pass by chance, so it is not among them.
    pub fixed: Vec<String>,
    /// Those that still fail as the ticket says.
    pub failing: Vec<&'a Case>,
    /// Those that end in an error of another cause, which may hide the bug.
    pub hidden: Vec<&'a Case>,
    /// Whether some have been seen to pass, and none is flaky or unjudged.
    shows_change: bool,
}

impl<'a> Progress<'a> {
    /// Nothing for a ticket that lists no cases.
    pub fn of(ticket: &'a Ticket, manifest: &'a Manifest) -> Option<Self> {
        let claim = ticket.claim.as_ref().filter(|claim| !claim.only_cases.is_empty())?;
        let (mut fixed, mut failing, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_known = true;
        for id in &claim.only_cases {
            match manifest.case(id) {
                Some(case) if case.state().is_finding() && claim.selects(case) => {
                    is_known &= !case.may_be_chance();
                    failing.push(case);
                }
                Some(case) if case.is_lately_flaky() || claim.selects_when_flaky(case) => {
                    is_known = false
                }
                Some(case) if case.state() == State::Pass => fixed.push(id.clone()),
                Some(case) if case.state() == State::Diff => {}
                Some(case) if case.state().is_finding() => hidden.push(case),
                _ => is_known = false,
            }
        }
        let shows_change = is_known && !(fixed.is_empty() && ticket.fixed_cases.is_empty());
        Some(Self { manifest, ticket, claim, fixed, failing, hidden, shows_change })
    }

    /// Whether every case passes, or has a wrong answer for another cause.
    pub fn has_ended(&self) -> bool {
        self.shows_change && self.failing.is_empty() && self.hidden.is_empty()
    }

    pub fn all_pass(&self) -> bool {
        self.fixed.len() == self.claim.only_cases.len()
    }

    /// Whether the bug that diffboard's write-up shows first is fixed, so that the failures that
    /// remain are other bugs. `is_new` tells whether a filter has failures that no ticket lists.
    pub fn first_bug_is_fixed(
        &self,
        writer: &Writer,
        broad_suites: &[&str],
        is_new: impl Fn(&str) -> bool,
    ) -> bool {
        let is_fit = self.shows_change && !self.fixed.is_empty() && self.claim.pins.is_empty();
        let Some(write_up) = draft::unedited(&self.ticket.body).filter(|_| is_fit) else {
            return false;
        };
        let is_broad =
            |id: &&String| id.split_once('/').is_some_and(|(it, _)| broad_suites.contains(&it));
        match self.first_shown(write_up).filter(is_broad) {
            Some(shown) => self.remaining().all(|case| {
                case.id != *shown || writer.shows_passing_form(self.manifest, case, write_up)
            }),
            None => self.first_of_joined().is_some_and(|first| {
                let is_other = |case: &&Case| Scope::of(case).filter() != first;
                self.hidden.is_empty() && !is_new(&first) && self.failing.iter().all(is_other)
            }),
        }
    }

    /// Whether diffboard's write-up shows a program that passes, for a case that still fails.
    pub fn shows_passing_program(&self, writer: &Writer) -> bool {
        draft::unedited(&self.ticket.body).is_some_and(|write_up| {
            let mut shown = self.failing.iter().filter(|case| write_up.contains(&case.id));
            shown.any(|case| writer.shows_passing_form(self.manifest, case, write_up))
        })
    }

    pub fn remaining(&self) -> impl Iterator<Item = &'a Case> {
        self.failing.iter().chain(&self.hidden).copied()
    }

    fn first_shown(&self, write_up: &str) -> Option<&'a String> {
        let ids = self.claim.only_cases.iter();
        ids.filter_map(|id| Some((write_up.find(&format!("`{id}`"))?, id))).min().map(|it| it.1)
    }

    /// The filter of the cause that the ticket is named after, if `accept` joined others to it.
    fn first_of_joined(&self) -> Option<String> {
        let (name, covers) = (&self.ticket.name, &self.claim.covers);
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches('-');
        let mut filters =
            [name, stem].map(|signature| Scope::Cause { signature }.filter()).into_iter();
        filters.find(|filter| covers.len() > 1 && covers.iter().any(|it| it.text() == filter))
    }
}
