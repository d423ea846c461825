//! Compilers side by side on the same cases, and a page for each topic with every case's outcomes.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use diffboard_manifest::wording::{self, Names};
use diffboard_manifest::{Case, Manifest, Outcome, Row, State};
use diffboard_view::{Scoreboard, Topic, paths};

use super::percent;
use crate::frame::{Cases, Frame};
use crate::history::History;
use crate::lists::{CaseList, Lists};
use crate::loader::Loader;

const MOST_TOPICS: usize = 300;
const MOST_CASES_A_TOPIC: usize = 1000;

#[derive(Template)]
#[template(path = "scoreboard.html")]
struct ScoreboardPage<'a> {
    frame: &'a Frame<'a>,
    /// None if no two suites share their cases.
    manifest: Option<&'a Manifest>,
    tables: &'a [Table<'a>],
}

struct Table<'a> {
    board: &'a Scoreboard,
    /// What the columns are held against, such as "gcc".
    references: String,
    /// What a reader must know of a column, such as that it shares the reference's C library.
    warnings: Vec<String>,
    /// The topics on which the compilers disagree, most first.
    contested: Vec<&'a Topic>,
    agreed: Vec<&'a Topic>,
}

#[derive(Template)]
#[template(path = "scoreboard-topic.html")]
struct TopicPage<'a> {
    frame: &'a Frame<'a>,
    manifest: &'a Manifest,
    board: &'a Scoreboard,
    topic: &'a Topic,
    cases: Cases,
    /// Those on which the compilers disagree come first.
    rows: Vec<CaseRow<'a>>,
    /// Every case of the topic, if there are too many for the table.
    all: CaseList,
}

/// One input, as each column has it.
struct CaseRow<'a> {
    name: &'a str,
    cells: Vec<Option<&'a Case>>,
}

/// Shows the last commit on the main line that has a scoreboard, and returns the compilers on it.
pub fn write(lists: Lists<'_>, history: &History, loader: &mut Loader<'_>) -> Result<Vec<String>> {
    let entry = history.main_line.iter().rev().map(|&index| history.commit(index)).find(|entry| {
        let suites = &entry.summary.suites;
        suites.iter().any(|suite| suites.iter().any(|other| suite.is_peer_of(other)))
    });
    lists.folder.once(
        "scoreboard",
        &[entry.unwrap_or(history.commit(history.latest())).key.as_str()],
        || {
            let manifest = entry.map(|entry| loader.get(&entry.recorded.sha)).transpose()?;
            let boards = manifest.map(Scoreboard::all).unwrap_or_default();
            let mut tables = Vec::new();
            for (board, manifest) in boards.iter().zip(manifest.into_iter().cycle()) {
                let table = Table::of(board, manifest);
                table.write_topics(lists, manifest)?;
                tables.push(table);
            }
            let frame = Frame::new(lists.source, "scoreboard.html");
            frame.write(
                lists.folder,
                &ScoreboardPage { frame: &frame, manifest, tables: &tables },
            )?;
            let columns = boards.iter().flat_map(|board| &board.columns);
            Ok(without_repeats(columns.map(|column| column.label.clone())))
        },
    )
}

impl<'a> Table<'a> {
    fn of(board: &'a Scoreboard, manifest: &Manifest) -> Self {
        let mut topics: Vec<&Topic> = board.topics.iter().collect();
        topics.sort_by_key(|topic| std::cmp::Reverse(topic.disagreements));
        let (contested, agreed) =
            topics.into_iter().take(MOST_TOPICS).partition(|topic| topic.disagreements > 0);
        let suites = board.columns.iter().map(|column| &manifest.suites[&column.suite]);
        let warnings = without_repeats(suites.clone().flat_map(|suite| {
            suite.warnings.iter().map(|warning| Names::of(suite).put_in(warning))
        }));
        let held_to_a_tool = suites.filter(|suite| suite.conditions.contains_key("reference"));
        let references =
            without_repeats(held_to_a_tool.map(|suite| Names::of(suite).reference)).join(" or ");
        Self { board, references, warnings, contested, agreed }
    }

    fn write_topics(&self, lists: Lists<'_>, manifest: &Manifest) -> Result<()> {
        let board = self.board;
        // By topic and name. The total's name is empty, and it has every case.
        let mut rows = BTreeMap::<&str, BTreeMap<&str, Vec<Option<&Case>>>>::new();
        for (index, column) in board.columns.iter().enumerate() {
            for case in manifest.cases_of(&column.suite) {
                for topic in wording::topics(case).chain([""]) {
                    let cells = rows.entry(topic).or_default().entry(case.name());
                    cells.or_insert_with(|| vec![None; board.columns.len()])[index] = Some(case);
                }
            }
        }
        for topic in self.contested.iter().chain(&self.agreed).copied().chain([&board.total]) {
            let rows = rows.remove(&*topic.name).unwrap_or_default();
            let mut rows: Vec<_> =
                rows.into_iter().map(|(name, cells)| CaseRow { name, cells }).collect();
            let overflow = rows.iter().filter(|_| rows.len() > MOST_CASES_A_TOPIC);
            let all = lists
                .of_cases(manifest, overflow.flat_map(|row| row.cells.iter().flatten().copied()))?;
            rows.sort_by_key(|row| !row.is_contested());
            rows.truncate(MOST_CASES_A_TOPIC);
            let frame = Frame::new(lists.source, self.path(topic));
            let cases = frame.cases(None, &manifest.commit.sha);
            frame.write(
                lists.folder,
                &TopicPage { frame: &frame, manifest, board, topic, cases, rows, all },
            )?;
        }
        Ok(())
    }

    /// A scoreboard goes by the name of its first suite.
    fn id(&self) -> String {
        paths::segment(&self.board.columns[0].suite)
    }

    fn path(&self, topic: &Topic) -> String {
        match topic.name.as_str() {
            "" => format!("scoreboard/{}/index.html", self.id()),
            name => format!("scoreboard/{}/topic-{}.html", self.id(), paths::segment(name)),
        }
    }

    /// How many topics have no row.
    fn unlisted(&self) -> usize {
        self.board.topics.len().saturating_sub(MOST_TOPICS)
    }
}

impl CaseRow<'_> {
    fn is_contested(&self) -> bool {
        let states = || self.cells.iter().flatten().map(|case| case.state());
        states().any(State::is_finding) && states().any(|state| state == State::Pass)
    }
}

fn title(topic: &Topic) -> &str {
    match topic.name.as_str() {
        "" => "All cases",
        name => topic.title.as_deref().unwrap_or(name),
    }
}

fn without_repeats(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    for name in names {
        if !kept.contains(&name) {
            kept.push(name);
        }
    }
    kept
}
