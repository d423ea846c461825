//! The failing cases that belong in one ticket, and what it says of them.

use std::collections::{BTreeMap, HashMap};

use diffboard_manifest::wording::{self, Names};
use diffboard_manifest::{Case, Group, Manifest, Row};

use super::draft::{self, Drafter};
use super::scope::{Scope, front_matter};
use super::ticket::id_of;
use crate::Result;
use crate::write_up::{Likeness, Past, WriteUp, Writer, join_alike};

/// How many recorded commits are read to tell since when a case fails, and with which others.
const DEPTH: usize = 50;

/// Cases that one filter covers.
pub(super) struct Cause<'a> {
    pub scope: Scope<'a>,
    pub name: String,
    pub title: String,
    pub cases: Vec<&'a Case>,
}

/// A ticket that is yet to be written.
pub(super) struct NewTicket {
    pub name: String,
    pub title: String,
    pub ids: Vec<String>,
    pub text: String,
}

impl<'a> Cause<'a> {
    /// The cause of a case, without any cases so far.
    pub fn of(scope: Scope<'a>, case: &Case, manifest: &Manifest) -> Self {
        let (suite, kind) = (case.suite(), case.bucket().unwrap_or(case.outcome.word()));
        let (name, title) = match (scope, case.signature().zip(manifest.cause_title(case))) {
            (Scope::Removed { .. }, _) => {
                (format!("{suite} removed"), format!("Cases that were removed from {suite}"))
            }
            (_, Some((signature, title))) => (signature.into(), title),
            (_, None) => (
                format!("{suite} {}", kind.replace('_', " ")),
                format!("Failures of {suite} with no known cause ({kind})"),
            ),
        };
        let (name, title) = match scope {
            Scope::Flaky => (format!("flaky {name}"), format!("Flaky: {title}")),
            _ => (name, title),
        };
        Self { scope, name: id_of(&name), title, cases: Vec::new() }
    }

    pub fn ids(&self) -> impl Iterator<Item = String> {
        self.cases.iter().map(|case| case.id.clone())
    }
}

/// The write-ups of one commit's failures.
pub(super) struct Texts<'a> {
    manifest: &'a Manifest,
    drafter: Drafter<'a>,
    /// For each list of cases that was given, one for each of its causes, with its turns.
    write_ups: HashMap<&'a str, Vec<(WriteUp<'a>, Vec<String>)>>,
}

impl<'a> Texts<'a> {
    /// `lists` has the failing cases of each ticket and of each new cause.
    pub fn of<'l>(
        writer: &Writer,
        manifest: &'a Manifest,
        drafter: Drafter<'a>,
        lists: impl Iterator<Item = &'l [&'a Case]>,
    ) -> Result<Self>
    where
        'a: 'l,
    {
        let mut all = Vec::new();
        for cases in lists.filter(|cases| !cases.iter().all(|it| it.is_missing_feature())) {
            let groups = Group::all(cases.iter().copied()).into_iter().map(|group| group.cases);
            let unsigned = cases.iter().copied().filter(|case| case.signature.is_none());
            let unsigned = unsigned.min_by_key(|case| case.size.unwrap_or(u32::MAX));
            let groups = groups.chain(unsigned.map(|case| vec![case]));
            all.extend(groups.map(|group| (cases[0].id(), writer.cause(manifest, &group))));
        }
        let shown = Vec::from_iter(all.iter().filter_map(|(_, it)| manifest.case(&it.case.id)));
        let store = writer.store.as_ref().filter(|store| store.has(&manifest.commit.sha));
        let pasts = store.map(|store| Past::read(store, &manifest.commit.sha, &shown, Some(DEPTH)));
        let mut pasts = pasts.transpose()?.unwrap_or_default().into_iter();
        let mut write_ups = HashMap::<_, Vec<_>>::new();
        for (first, write_up) in all {
            let Past { origin, turns } = pasts.next().unwrap_or_default();
            write_ups.entry(first).or_default().push((WriteUp { origin, ..write_up }, turns));
        }
        Ok(Self { manifest, drafter, write_ups })
    }

    /// What a ticket says of one of the lists.
    pub fn of_cases(&self, cases: &[&Case]) -> String {
        self.of_lists(&[cases])
    }

    fn of_lists(&self, lists: &[&[&Case]]) -> String {
        let write_ups = lists.iter().flat_map(|cases| self.write_ups_of(cases));
        let write_ups = write_ups.map(|(it, _)| (it, Likeness::sure(it)));
        let entries = join_alike(write_ups);
        let section = |alike: &Vec<&WriteUp<'_>>| {
            let text = self.drafter.write_up(alike[0]);
            let heading = diffboard_manifest::visible::markdown_phrase(&alike[0].title);
            if entries.len() > 1 { format!("# {heading}\n\n{text}") } else { text }
        };
        match entries.is_empty() {
            true => draft::features(self.manifest, &lists.concat()),
            false => Vec::from_iter(entries.iter().map(section)).join("\n"),
        }
    }

    fn write_ups_of(&self, cases: &[&Case]) -> &[(WriteUp<'a>, Vec<String>)] {
        cases.first().and_then(|first| self.write_ups.get(first.id())).map_or(&[], Vec::as_slice)
    }

    /// One ticket for the features that a compiler lacks, and one for each other bug.
    pub fn new_tickets(&self, causes: Vec<Cause<'a>>) -> Vec<NewTicket> {
        let (mut features, mut bugs) = (BTreeMap::<String, Vec<Cause<'_>>>::new(), Vec::new());
        for cause in causes {
            if let (Scope::Cause { .. }, true) = (cause.scope, cause.cases[0].is_missing_feature())
            {
                let Names { subject, .. } =
                    Names::of(&self.manifest.suites[cause.cases[0].suite()]);
                features.entry(subject).or_default().push(cause);
                continue;
            }
            let own = self.write_ups_of(&cause.cases).iter();
            let own = own.filter(|_| matches!(cause.scope, Scope::Cause { .. }));
            let likenesses = own.flat_map(|(it, turns)| {
                Likeness::of(it).into_iter().chain(Likeness::of_turns(turns.clone()))
            });
            let likenesses = likenesses.collect();
            bugs.push((cause, likenesses));
        }
        let bugs = join_alike(bugs);
        let bugs =
            bugs.iter().map(|it| self.new_ticket(it[0].name.clone(), it[0].title.clone(), it));
        let features = features.iter().map(|(subject, causes)| {
            let name = id_of(&format!("features that {subject} lacks"));
            self.new_ticket(name, format!("Features that {subject} lacks"), causes)
        });
        bugs.chain(features).collect()
    }

    fn new_ticket(&self, name: String, title: String, causes: &[Cause<'_>]) -> NewTicket {
        let filters = Vec::from_iter(causes.iter().map(|cause| cause.scope.filter()));
        let ids = Vec::from_iter(causes.iter().flat_map(Cause::ids));
        let lists = Vec::from_iter(causes.iter().map(|cause| &cause.cases[..]));
        let text = match causes[0].scope {
            Scope::Removed { .. } => format!(
                "Accepted at {}. Once the removal is merged, this ticket can be deleted.\n",
                wording::commit(self.drafter.commit)
            ),
            _ => draft::marked(&self.of_lists(&lists)),
        };
        let start = front_matter(&title, &filters, &ids, self.drafter.commit);
        NewTicket { text: format!("{start}\n{text}"), name, title, ids }
    }
}
