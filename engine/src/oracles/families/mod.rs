//! The oracle `families`, which tests an ABI checker by comparing its reports with each other.
//!
//! A case is called a *cell*. It runs the checker once or twice (each a *trial*) on a pair of
//! small libraries (a *fixture*), and checks a relation between the reports. The stages:
//!
//! - [`load`] reads the adapter, which says how to drive the checker, and the fixtures;
//! - [`plan`] lists the cells and their trials;
//! - [`build`] compiles or fetches the libraries, and [`ablate`] damages them;
//! - [`run`] runs the checker, and [`parse`] reads what it prints;
//! - [`judge`] gives the verdict and its commands, with the relations of [`harness`];
//! - [`report`] makes the board's tables, reproducers and the complaints of `diffboard check`.

mod ablate;
mod build;
pub mod harness;
mod judge;
mod load;
mod open;
mod parse;
mod plan;
mod report;
mod run;
mod step;

use std::path::PathBuf;

use diffboard_manifest::{Basis, Proof, digest};

use self::build::Builder;
use self::harness::coverage::Uncovered;
use self::judge::{Recorded, Replay};
use self::load::{Adapter, Corpus, Layers, Registries};
pub use self::parse::{decoration, flags};
use self::plan::Cell;
use self::run::Checker;
use crate::cache::Memo;
use crate::lab::Failure;
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Repro, Starter, Subject};
use crate::toolchain::Tool;
use crate::{Result, SuiteContext, Verdict};

const RUNS: &str = "families-runs";
const REPLAYS: &str = "families-replays";

pub const KIND: Kind = Kind {
    options: Options::of::<open::Keys>(),
    caches: &[build::BUILDS, RUNS, REPLAYS],
    check: |context| Families::open(context)?.complaints(),
    checks: "Checks that {subject} reports library changes rightly, also when its input is damaged, renamed or given another way.",
    keys: &["count", "files"],
    subject: Subject::Tool("abidiff"),
    starters: |_| {
        vec![Starter {
            needs: &["abidiff"],
            ..Starter::new("families", "Relations that an ABI checker's reports must keep.")
        }]
    },
    ..Kind::new("families", "relations that an ABI checker's reports must keep", |context| {
        Ok(Box::new(Families::open(context)?))
    })
};

/// One open suite.
struct Families<'a> {
    context: SuiteContext<'a>,
    layers: Layers,
    adapter: Adapter,
    tool: Tool,
    version: Option<String>,
    corpus: Corpus,
    uncovered: Uncovered,
    /// Where `uncovered` was read from; `None` for a built-in table.
    uncovered_file: Option<PathBuf>,
    registries: Registries,
    builder: Builder<'a>,
    /// Every cell that the adapter and the corpus allow.
    cells: Vec<Cell>,
    /// The indices into `cells` of this suite's cases.
    selected: Vec<usize>,
    /// The result of each cell's first trial, which many cells have in common.
    runs: Memo<'a, Recorded>,
    replays: Memo<'a, Result<Replay, Failure>>,
}

impl Oracle for Families<'_> {
    fn cases(&self) -> Vec<Listed> {
        let listed = |cell: &Cell| {
            let name = cell.name();
            // The digest leaves out the commands, which differ between versions of a checker.
            let inputs = self.corpus.identity_of(&cell.fixture);
            let features = vec![
                format!("family-{}", cell.family).to_lowercase(),
                format!("site-{}", cell.site_kind()),
            ];
            Listed {
                input: digest::short(inputs.iter().chain([&name])),
                name,
                tags: vec![cell.family.to_string()],
                features,
            }
        };
        self.selected_cells().map(listed).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        self.judge_cell(&self.cells[self.selected[index]], None)
    }

    fn describe(&self) -> Description {
        let version = self
            .version
            .clone()
            .filter(|_| !self.tool.is_in_checkout())
            .map(|version| ("subject version".to_owned(), version));
        let adapter = ("adapter".to_owned(), self.layers.digest());
        let conditions = self.tool.conditions().into_iter().chain(version).chain([adapter]);
        let mut description = Description::new(Basis::Relation, conditions);
        for cell in self.selected_cells() {
            let (family, site) = (cell.family, cell.site_kind());
            description.titles.insert(
                format!("family-{family}").to_lowercase(),
                format!("{family}: {}", family.title()),
            );
            description.titles.insert(format!("site-{site}"), site.replace('-', " "));
        }
        description.tables = self.tables();
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        self.proofs()
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        self.reproducer(&self.cells[self.selected[index]])
    }
}

impl Families<'_> {
    fn checker(&self) -> Checker<'_> {
        Checker::new(self.context, &self.adapter, &self.tool)
    }

    fn cell_named(&self, name: &str) -> Option<&Cell> {
        self.cells.iter().find(|cell| name.ends_with(&cell.transform) && cell.name() == name)
    }

    fn selected_cells(&self) -> impl Iterator<Item = &Cell> {
        self.selected.iter().map(|index| &self.cells[*index])
    }
}
