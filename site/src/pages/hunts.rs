//! The hunts on new seeds, and a page for each cause that one found.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use askama::Template;
use diffboard_engine::store::{Example, Finding, Hunt};
use diffboard_engine::tickets::Ticket;
use diffboard_engine::write_up::Writer;
use diffboard_manifest::Row;
use diffboard_manifest::wording;
use diffboard_view::paths;

use super::day;
use super::example::ExampleView;
use crate::folder::Folder;
use crate::frame::Frame;
use crate::history::History;
use crate::source::Source;

const HUNTS_LISTED: usize = 100;

/// By signature and then by suite, the hunts that found a cause, newest first.
type Sightings<'a> = BTreeMap<&'a str, BTreeMap<&'a str, Vec<(&'a Hunt, &'a Finding)>>>;

#[derive(Template)]
#[template(path = "hunts.html")]
struct HuntsPage<'a> {
    frame: &'a Frame<'a>,
    /// Absent if no commit is recorded.
    history: Option<&'a History>,
    hunts: &'a [Hunt],
    sightings: &'a Sightings<'a>,
}

#[derive(Template)]
#[template(path = "hunt-finding.html")]
struct FindingPage<'a> {
    frame: &'a Frame<'a>,
    /// The hunts of one suite that found the cause, newest first.
    sightings: &'a [(&'a Hunt, &'a Finding)],
    signature: &'a str,
    /// The other suites whose hunts found it.
    other_suites: Vec<&'a str>,
    /// Whether a recorded commit has the cause too, which then has a page of its own.
    is_recorded: bool,
    example: ExampleView<'a>,
}

/// What the front page says of the last hunt in each suite.
pub struct LastHunt {
    pub day: String,
    pub judged: usize,
    pub causes: usize,
    pub without_ticket: usize,
}

pub fn write(
    source: &Source<'_>,
    folder: &Folder,
    history: Option<&History>,
) -> Result<Option<LastHunt>> {
    let (hunts, mut sightings) = (source.store.hunts()?, Sightings::new());
    for hunt in &hunts {
        for finding in &hunt.findings {
            let by_suite = sightings.entry(signature(finding)).or_default();
            by_suite.entry(&hunt.name).or_default().push((hunt, finding));
        }
    }
    let commits = history.iter().flat_map(|history| &history.commits);
    let recorded: BTreeSet<&str> = commits
        .flat_map(|commit| &commit.summary.groups)
        .map(|group| &*group.signature)
        .filter(|signature| sightings.contains_key(signature))
        .collect();
    for (signature, by_suite) in &sightings {
        for (place, (suite, sightings)) in by_suite.iter().enumerate() {
            let (hunt, finding) = sightings[0];
            let example = Example::new(finding.smallest.clone(), &hunt.commit);
            let example = Example { commands: finding.commands.clone(), ..example };
            let write_up = Writer::of(source.store).example(&hunt.suite, example);
            let own = (by_suite.len() > 1).then(|| path(signature, Some(suite)));
            for path in own.into_iter().chain((place == 0).then(|| path(signature, None))) {
                let frame = Frame::new(source, path);
                let page = FindingPage {
                    frame: &frame,
                    sightings,
                    signature,
                    other_suites: by_suite.keys().copied().filter(|it| it != suite).collect(),
                    is_recorded: recorded.contains(signature),
                    example: ExampleView::new(write_up.clone(), folder),
                };
                frame.write(folder, &page)?;
            }
        }
    }
    for path in ["hunts.html"].into_iter().chain(history.is_none().then_some("index.html")) {
        let frame = Frame::new(source, path);
        frame.write(
            folder,
            &HuntsPage { frame: &frame, history, hunts: &hunts, sightings: &sightings },
        )?;
    }

    let Some(newest) = hunts.first() else { return Ok(None) };
    // One run gives all its suites the same start.
    let last_run = || hunts.iter().take_while(|hunt| hunt.started == newest.started);
    let findings = || last_run().flat_map(|hunt| &hunt.findings);
    let is_new = |finding: &&Finding| {
        !source.tickets.of_hunted_case(&finding.smallest).is_some_and(Ticket::is_in_force)
    };
    Ok(Some(LastHunt {
        day: day(&newest.started).into(),
        judged: last_run().map(|hunt| hunt.tally.judged()).sum(),
        causes: BTreeSet::from_iter(findings().map(signature)).len(),
        without_ticket: BTreeSet::from_iter(findings().filter(is_new).map(signature)).len(),
    }))
}

impl HuntsPage<'_> {
    fn link(&self, hunt: &Hunt, finding: &Finding) -> String {
        let is_shared = self.sightings[signature(finding)].len() > 1;
        path(signature(finding), is_shared.then_some(&hunt.name))
    }

    fn is_recorded(&self, hunt: &Hunt) -> bool {
        let position = self.history.and_then(|it| it.catalog.position(&hunt.commit.sha));
        position.is_some() && !hunt.commit.dirty
    }
}

fn signature(finding: &Finding) -> &str {
    finding.smallest.signature().unwrap_or_default()
}

/// A cause that several suites found has a page for each. Its own address shows the first.
fn path(signature: &str, suite: Option<&str>) -> String {
    let page = suite.map_or("index".into(), |suite| format!("suite-{}", paths::segment(suite)));
    format!("h/{}/{page}.html", paths::segment(signature))
}

fn ticket<'a>(frame: &Frame<'a>, finding: &Finding) -> Option<&'a Ticket> {
    frame.source.tickets.of_hunted_case(&finding.smallest)
}

fn length(hunt: &Hunt) -> String {
    humantime::format_duration(std::time::Duration::from_secs(hunt.seconds)).to_string()
}
