//! Turns today's failures into tickets: one for each cause, which covers only the cases it lists.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use diffboard_manifest::{Case, Change, Claim, Cover, Decision, Manifest, Priority, Row, Ruling};

use super::cause::{Cause, NewTicket, Texts};
use super::draft::Drafter;
use super::progress::Progress;
use super::scope::Scope;
use super::{Edit, Ticket, Tickets, Weight};
use crate::Result;
use crate::write_up::Writer;

/// What it takes for every failure and removal of a commit to have an excuse. Nothing is written yet.
#[derive(Debug, Default)]
pub struct Acceptance<'a> {
    pub edits: Vec<Edit<'a>>,
    /// Closed tickets whose cases fail, by id. Only their author can say whether to reopen them.
    pub to_reopen: BTreeMap<&'a str, &'a Ticket>,
    pub to_close: Vec<Fixed<'a>>,
}

/// An open ticket whose bug is fixed.
#[derive(Debug)]
pub struct Fixed<'a> {
    pub ticket: &'a Ticket,
    /// If not, some of its cases fail for another cause.
    pub all_pass: bool,
}

impl Tickets {
    /// Fails if a ticket covers nothing because of a slip, since its cases would get a second one.
    /// `broad_suites` are those whose oracle `has_broad_signatures`.
    pub fn accept<'a>(
        &'a self,
        ruling: &Ruling<'a>,
        writer: &Writer,
        board_url: Option<&str>,
        broad_suites: &[&str],
    ) -> Result<Acceptance<'a>> {
        if let Some(slip) = self.complaints_from(Weight::VoidsClaim).into_iter().next() {
            return Err(slip.into());
        }
        let (manifest, mut acceptance) = (ruling.excuses.head, Acceptance::default());
        let (mut causes, mut edits) = (Causes::new(), BTreeMap::<&str, Edit<'a>>::new());
        let renewal = |ticket: &'a Ticket| self.renew(ticket, &manifest.commit);
        let removed = ruling
            .objections()
            .filter(|it| it.change == Change::Removed && it.decision == Decision::Fail);
        let failing = ruling.unknown().filter(|pair| !pair.latest().is_missing_results());
        for pair in failing.chain(removed.map(|objection| objection.pair)) {
            let (case, outdated) = (pair.latest(), ruling.excuses.outdated(&pair));
            if let Some(ticket) = outdated.first().and_then(|id| self.get(id)) {
                let edit = edits.entry(&ticket.id).or_insert_with(|| renewal(ticket));
                edit.renewed.push(case.id.clone());
            } else if let Some(closed) = pair.new.and_then(|case| self.of_case(case)) {
                acceptance.to_reopen.insert(&closed.id, closed);
            } else {
                let scope = pair.new.map_or(Scope::Removed { suite: case.suite() }, Scope::of);
                add(&mut causes, scope, case, manifest);
            }
        }

        let open = self.iter().filter(|ticket| ticket.is_open);
        let is_new = |filter: &str| causes.keys().any(|(new, _)| new == filter);
        let (fixed, listing): (Vec<_>, Vec<_>) = open
            .filter_map(|ticket| Progress::of(ticket, manifest))
            .partition(|progress| progress.first_bug_is_fixed(writer, broad_suites, is_new));
        for progress in fixed {
            let ticket = progress.ticket;
            for case in progress.remaining() {
                let edit = edits.entry(&ticket.id).or_insert_with(|| renewal(ticket));
                edit.moved.push(case.id.clone());
            }
            progress.failing.iter().for_each(|it| add(&mut causes, Scope::of(it), it, manifest));
            acceptance.to_close.push(Fixed { ticket, all_pass: progress.all_pass() });
        }
        let mut still_failing = Vec::new();
        for progress in listing {
            let (ticket, added) =
                (progress.ticket, take_causes(&mut causes, progress.ticket, progress.claim));
            if added.is_empty() && progress.has_ended() {
                acceptance.to_close.push(Fixed { ticket, all_pass: progress.all_pass() });
            } else if !added.is_empty()
                || !progress.fixed.is_empty()
                || progress.shows_passing_program(writer)
            {
                let Progress { fixed, mut failing, .. } = progress;
                let edit = edits.entry(&ticket.id).or_insert_with(|| renewal(ticket));
                failing.extend(added.iter().filter_map(|id| manifest.case(id)));
                still_failing.extend((!failing.is_empty()).then_some((&*ticket.id, failing)));
                (edit.added, edit.dropped) = (added, fixed);
            }
        }

        let mut causes = Vec::from_iter(causes.into_values());
        causes.sort_by_cached_key(|it| {
            (Priority::of(it.cases[0]), Reverse(it.cases.len()), it.name.clone())
        });
        let present = causes.iter().filter(|it| !matches!(it.scope, Scope::Removed { .. }));
        let lists = present.map(|cause| &cause.cases).chain(still_failing.iter().map(|it| &it.1));
        let drafter = Drafter { commit: &manifest.commit, board_url };
        let texts = Texts::of(writer, manifest, drafter, lists.map(Vec::as_slice))?;
        for (ticket, cases) in &still_failing {
            edits.entry(ticket).and_modify(|edit| edit.write_up = Some(texts.of_cases(cases)));
        }
        acceptance.edits.extend(edits.into_values());
        let mut taken = BTreeSet::new();
        for NewTicket { name, title, ids, text } in texts.new_tickets(causes) {
            let numbered = (2..).map(|number| format!("{name}-{number}"));
            let mut files =
                [name.clone()].into_iter().chain(numbered).map(|it| self.path_for_new(&it));
            let file = files.find(|file| !file.exists() && taken.insert(file.clone()));
            acceptance.edits.push(Edit::new(
                file.expect("numbers never run out"),
                title,
                ids,
                text,
            ));
        }
        Ok(acceptance)
    }
}

/// The failures that need a ticket, by their cause's filter and name.
type Causes<'a> = BTreeMap<(String, String), Cause<'a>>;

fn add<'a>(causes: &mut Causes<'a>, scope: Scope<'a>, case: &'a Case, manifest: &Manifest) {
    let cause = Cause::of(scope, case, manifest);
    causes.entry((scope.filter(), cause.name.clone())).or_insert(cause).cases.push(case);
}

/// The new cases of the causes for which this ticket was written.
fn take_causes(causes: &mut Causes<'_>, ticket: &Ticket, claim: &Claim) -> Vec<String> {
    let take = |cover: &Cover| {
        let alike = causes.range((cover.text().to_owned(), String::new())..);
        let mut alike = alike.take_while(|((filter, _), _)| filter == cover.text());
        // All flaky causes have one filter.
        let (key, _) =
            alike.find(|(_, it)| it.scope != Scope::Flaky || ticket.name.starts_with(&it.name))?;
        causes.remove(&key.clone())
    };
    let covers = claim.covers.iter().filter(|_| claim.pins.is_empty());
    covers.filter_map(take).flat_map(|cause| Vec::from_iter(cause.ids())).collect()
}
