//! Causes that went on under another signature, as when a folder in a compiler's message changed.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::history::History;
use crate::summary::GroupSummary;

/// The other signatures of one cause.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Renamed<'a> {
    /// The first that it had, and the commit at which that was first seen.
    pub from: Option<(&'a str, usize)>,
    /// The one that took its place.
    pub to: Option<&'a str>,
}

/// One cause follows another if it has the same title and smallest case, and starts just after the other's
/// last commit. `sightings` has each signature's cause at each commit that has it.
pub fn find<'a>(
    history: &History,
    sightings: &HashMap<&'a str, BTreeMap<usize, &'a GroupSummary>>,
) -> HashMap<&'a str, Renamed<'a>> {
    let mut alike = HashMap::<(&str, &str), Vec<(usize, usize, &str)>>::new();
    for (signature, seen) in sightings {
        let mut seen = seen.iter().filter(|(index, _)| history.is_on_main_line(**index));
        if let Some((&first, group)) = seen.next() {
            let last = seen.next_back().map_or(first, |(&last, _)| last);
            alike.entry((&group.title, &group.leader)).or_default().push((first, last, signature));
        }
    }
    let mut renamed = HashMap::<&str, Renamed<'_>>::new();
    for spans in alike.values_mut() {
        spans.sort_unstable();
        for pair in spans.windows(2) {
            let [(first, last, old), (next, _, new)] = [pair[0], pair[1]];
            if history.commit(next).suite_bases.values().any(|base| base.index == last) {
                let old_names = renamed.entry(old).or_default();
                old_names.to = Some(new);
                let from = old_names.from.or(Some((old, first)));
                renamed.entry(new).or_default().from = from;
            }
        }
    }
    renamed
}
