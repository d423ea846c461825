//! A page for each ticket.

mod overview;

use anyhow::Result;
use askama::Template;
use diffboard_engine::tickets::{Mismatch, Standing, Ticket};
use diffboard_manifest::{Manifest, Row, State, wording};
use diffboard_view::paths;

use super::trend;
use crate::Source;
use crate::chart::{Chart, Point};
use crate::folder::Folder;
use crate::frame::{Cases, Frame};
use crate::history::History;
use crate::lists::Lists;
use crate::summary::GroupSummary;

/// Further cases are folded away.
const CASES_LISTED: usize = 60;

#[derive(Template)]
#[template(path = "ticket.html")]
struct TicketPage<'a> {
    frame: &'a Frame<'a>,
    history: &'a History,
    ticket: &'a Ticket,
    body: String,
    latest: &'a Manifest,
    cases: Cases,
    stale: Option<&'a Mismatch<'a>>,
    /// Present if the ticket has a claim.
    claim_history: Option<(&'a Standing, Chart<'a>)>,
    /// The ids of the latest commit's cases that the claim holds for.
    held: Vec<&'a String>,
    /// The causes of its cases, when they last failed.
    groups: Vec<&'a GroupSummary>,
}

/// Stands at an address that several tickets could be meant by.
#[derive(Template)]
#[template(path = "ticket-choice.html")]
struct ChoicePage<'a> {
    frame: &'a Frame<'a>,
    name: &'a str,
    tickets: &'a [&'a Ticket],
}

/// Returns the number of stale tickets.
pub fn write(lists: Lists<'_>, history: &History, latest: &Manifest) -> Result<usize> {
    let Lists { source, folder } = lists;
    let mismatches = source.tickets.mismatches(&history.ledger, latest);
    let line = history.line_to(history.latest());
    for ticket in source.tickets.iter() {
        let frame = Frame::new(source, paths::ticket(&ticket.id));
        let chart = |standing: &Standing| {
            let points = line
                .iter()
                .zip(&standing.counts)
                .map(|(&index, &value)| Point { value, ..trend::blank(history, index) });
            Chart::new(&frame.root, "of this ticket", &points.collect::<Vec<_>>())
        };
        let held = ticket.claim.iter().flat_map(|claim| {
            latest.cases.iter().filter(|case| case.state() != State::Pass && claim.selects(*case))
        });
        let standing = history.ledger.standing(&ticket.id);
        let last_seen = standing.and_then(|it| history.catalog.position(it.last_seen.as_ref()?));
        let groups = last_seen.iter().flat_map(|&index| &history.commits[index].summary.groups);
        let page = TicketPage {
            frame: &frame,
            history,
            ticket,
            body: crate::markdown::html(source.tickets, ticket, |id| frame.to(paths::ticket(id))),
            latest,
            cases: frame.cases(None, &latest.commit.sha),
            stale: mismatches
                .iter()
                .find(|mismatch| mismatch.ticket().is_some_and(|stale| stale.id == ticket.id)),
            claim_history: standing.map(|it| chart(it).map(|chart| (it, chart))).transpose()?,
            held: held.map(|case| &case.id).collect(),
            groups: groups.filter(|group| group.tickets.contains(&ticket.id)).collect(),
        };
        frame.write(folder, &page)?;
    }
    write_choices(source, folder)?;
    overview::write(lists, history, latest, &mismatches)?;
    Ok(mismatches.iter().filter_map(Mismatch::ticket).count())
}

/// Links to `t/crash/` and `t/crash-2/` lead to a list of the tickets whose files are `crash.md`.
fn write_choices(source: &Source<'_>, folder: &Folder) -> Result<()> {
    for name in source.tickets.shared_names() {
        let tickets = source.tickets.named(name);
        let numbered = (2..=tickets.len()).map(|number| format!("{name}-{number}"));
        for id in numbered.chain([name.to_owned()]).filter(|id| source.tickets.get(id).is_none()) {
            let frame = Frame::new(source, paths::ticket(&id));
            frame.write(folder, &ChoicePage { frame: &frame, name, tickets: &tickets })?;
        }
    }
    Ok(())
}

impl TicketPage<'_> {
    /// Whether the ticket's cases were judged at the commit just before this one, which is then to
    /// blame for what changed.
    fn is_exact(&self, sha: &str) -> bool {
        let History { catalog, ledger, .. } = self.history;
        let before =
            ledger.shas.iter().position(|other| other == sha).and_then(|step| step.checked_sub(1));
        let counted = before
            .zip(self.claim_history.as_ref())
            .and_then(|(step, (standing, _))| standing.counts[step]);
        counted.is_some() && catalog.position(sha).is_some_and(|index| catalog.0[index].gap == 0)
    }

    fn subject(&self, sha: &str) -> &str {
        let catalog = &self.history.catalog;
        catalog.position(sha).map_or("", |index| &catalog.0[index].subject)
    }

    /// The ids of the ticket's cases that pass now, and the comparison that shows their fix.
    fn fixed_cases(&self) -> Option<(Vec<&String>, Cases)> {
        let (standing, _) = self.claim_history.as_ref()?;
        let passes =
            |id: &&String| self.latest.case(id).is_some_and(|it| it.state() == State::Pass);
        let fix = self.frame.cases(standing.last_seen.as_deref(), standing.fixed_in.as_ref()?);
        Some((standing.cases.iter().filter(passes).collect(), fix))
    }

    /// The cases in which to look for the ticket's filters: those of the fix, if there was one.
    fn covered(&self) -> Cases {
        let lists_cases = self.ticket.claim.as_ref().is_some_and(|it| !it.only_cases.is_empty());
        match self.fixed_cases() {
            Some((_, fix)) => fix,
            None if lists_cases && self.ticket.is_in_force() => {
                self.cases.with("ticket", &self.ticket.id)
            }
            None => self.cases.clone(),
        }
    }

    /// The other tickets whose files have this one's name.
    fn namesakes(&self) -> Vec<&Ticket> {
        let mut tickets = self.frame.source.tickets.named(&self.ticket.name);
        tickets.retain(|other| other.id != self.ticket.id);
        tickets
    }
}
