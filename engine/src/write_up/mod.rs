//! One write-up for each cause. The terminal, JUnit, tickets, the board and the viewer render it.

mod alike;
mod first_release;
mod layout;
mod past;
pub mod plain;
mod sentence;

use std::collections::BTreeMap;

use diffboard_manifest::wording::{self, Names};
use diffboard_manifest::{Case, Commit, Exhibit, Manifest, Row, Suite};

pub use alike::{Likeness, join_alike};
pub use past::{Origin, Past};

use crate::store::{CommandsKey, Example, PlainCommands, Store};

/// What is wrong in a cause, and how to see it.
#[derive(Clone, Debug)]
pub struct WriteUp<'a> {
    /// Backticks mark code.
    pub title: String,
    pub suite: &'a Suite,
    pub names: Names,
    /// The smallest form of a case that is known, without the sources that are among `files`.
    pub case: Case,
    /// Where that was seen to fail.
    pub commit: Commit,
    /// How far it was reduced, if it was.
    pub reduced: Option<String>,
    /// The program's files, each with its name. The one to compile comes first.
    pub files: Vec<(String, String)>,
    pub commands: PlainCommands,
    /// Since when it fails. Whoever has the history at hand fills it in.
    pub origin: Option<Origin>,
}

/// The cases under the titles of their causes, the largest first. A feature that a compiler lacks
/// has one title in every oracle.
pub fn by_title<'c>(
    manifest: &Manifest,
    cases: impl IntoIterator<Item = &'c Case>,
) -> Vec<(String, Vec<&'c Case>)> {
    let mut titles = BTreeMap::<String, Vec<&Case>>::new();
    for case in cases {
        titles.entry(manifest.cause_title(case).unwrap_or_default()).or_default().push(case);
    }
    let mut titles = Vec::from_iter(titles);
    titles.sort_by_key(|(_, cases)| std::cmp::Reverse(cases.len()));
    titles
}

/// Makes write-ups from verdicts, and from what is kept beside them.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    pub store: Option<Store>,
    /// Those of a run whose verdicts are not in the store.
    pub commands: Vec<(CommandsKey, PlainCommands)>,
}

impl Writer {
    pub fn of(store: &Store) -> Self {
        Self { store: Some(store.clone()), commands: Vec::new() }
    }

    /// `cases` fail in one way, and the smallest comes first.
    pub fn cause<'a>(&self, manifest: &'a Manifest, cases: &[&Case]) -> WriteUp<'a> {
        let leader = leader(manifest, cases);
        let suite = &manifest.suites[leader.suite()];
        let own = Vec::from_iter(cases.iter().copied().filter(|it| it.suite() == leader.suite()));
        let stored = self.store.iter().flat_map(|it| it.examples_at(suite, &manifest.commit, &own));
        let smallest = stored.min_by_key(|example| example.case.size);
        self.example(
            suite,
            smallest.unwrap_or_else(|| Example::new(leader.clone(), &manifest.commit)),
        )
    }

    pub fn example<'a>(&self, suite: &'a Suite, example: Example) -> WriteUp<'a> {
        let Example { case, mut commands, commit, reduced, .. } = example;
        let (mut case, names) = (self.with_texts(case), Names::of(suite));
        let layout_program = layout::program(&case);
        let mut files: Vec<_> = match &layout_program {
            Some(text) => vec![("layout.c".into(), text.clone())],
            None => case.evidence.iter().filter_map(Exhibit::file).collect(),
        };
        if commands.is_empty() {
            commands = self.commands(&CommandsKey::of(suite, &case)).unwrap_or_default();
        }
        // Only the first release's manifests lack sentences.
        if commands.is_empty() && suite.sentences.is_empty() {
            commands = first_release::commands(&files, &case, suite, &names);
        }
        if let Some(runner) = suite.conditions.get("command").filter(|_| is_imported(suite))
            && commands.is_empty()
        {
            commands.push(("the test runner".into(), runner.replace("{checkout}", ".")));
        }
        // A source is shown once: with the commands that build it, or else as evidence.
        let builds = |(_, line): &(String, String), name: &str| {
            !line.contains('\n') && shlex::Shlex::new(line).any(|word| word == name)
        };
        if !files.iter().any(|(name, _)| commands.iter().any(|command| builds(command, name))) {
            files.clear();
        } else if layout_program.is_none() {
            case.evidence.retain(|exhibit| exhibit.file().is_none());
        }
        let title = case.signature().map(|signature| suite.cause_title(signature));
        let title = title.or_else(|| wording::failure(&case, &names));
        let title = title.unwrap_or_else(|| "not judged".into());
        WriteUp { title, suite, names, case, commit, reduced, files, commands, origin: None }
    }

    /// Whether `text` shows a reduced form of this failing case, and that form passes now.
    pub(crate) fn shows_passing_form(&self, manifest: &Manifest, case: &Case, text: &str) -> bool {
        let stored = self.store.iter().zip(case.signature()).flat_map(|(it, own)| it.examples(own));
        stored.map(|(_, example)| example).any(
            |Example { case: shown, commit, passes_at, .. }| {
                shown.id == case.id
                    && passes_at.contains(&manifest.commit.sha)
                    && text.contains(&wording::command("repro", &case.id, Some(&commit.sha)))
            },
        )
    }

    /// The case with the texts that the store keeps by digest.
    pub fn with_texts(&self, mut case: Case) -> Case {
        self.store.iter().for_each(|store| store.inline(case.texts_mut()));
        case
    }

    fn commands(&self, key: &CommandsKey) -> Option<PlainCommands> {
        let own = self.commands.iter().find(|(own, _)| own == key);
        own.map(|(_, commands)| commands.clone()).or_else(|| self.store.as_ref()?.commands(key))
    }
}

/// The smallest case of the suite that has the most, since each oracle measures size in its own unit.
///
/// A suite of the project's own compiler goes before one of a compiler that it is compared with.
pub fn leader<'a>(manifest: &Manifest, cases: &[&'a Case]) -> &'a Case {
    let mut suites = BTreeMap::<&str, usize>::new();
    cases.iter().for_each(|case| *suites.entry(case.suite()).or_default() += 1);
    let is_own = |suite: &str| manifest.suites.get(suite).is_some_and(is_built_from_project);
    let best = suites.iter().rev().max_by_key(|(suite, cases)| (is_own(suite), **cases));
    let is_in_best = |case: &&Case| best.is_some_and(|(suite, _)| case.suite() == *suite);
    cases.iter().copied().find(is_in_best).expect("a cause has a case")
}

fn is_built_from_project(suite: &Suite) -> bool {
    suite.conditions.get("subject").is_some_and(|command| command.contains("{checkout}"))
}

/// Whether its verdicts are another test runner's.
fn is_imported(suite: &Suite) -> bool {
    suite.oracle == "results"
}

impl WriteUp<'_> {
    /// What is wrong, in a sentence or two. Backticks mark code.
    pub fn sentence(&self) -> String {
        let encodings = self.files.iter().filter(|_| self.reduced.is_some());
        let encodings = encodings.filter_map(|(name, text)| sentence::encoding(name, text));
        // Only this topic's output is split into tokens.
        let is_preprocessed = self.suite.oracle == "c-language"
            && self.case.features().any(|it| it == "preprocessed");
        let failure = sentence::of(&self.case, self.suite, &self.names, is_preprocessed);
        Vec::from_iter([failure].into_iter().chain(encodings)).join(" ")
    }

    /// Each compiler's command, and its version if that is known.
    pub fn compilers(&self) -> Vec<(String, Option<&str>)> {
        let condition = |key: &str| self.suite.conditions.get(key).map(String::as_str);
        let side = |side: &str| {
            Some((wording::tool(condition(side)?), condition(&format!("{side} version"))))
        };
        ["subject", "reference"].into_iter().filter_map(side).collect()
    }

    /// Whether the compiler under test is built from the project.
    pub fn needs_checkout(&self) -> bool {
        is_built_from_project(self.suite)
    }

    /// What to do with the commands. Backticks mark code.
    pub fn task(&self) -> String {
        let names_files = self.needs_checkout() || self.files.is_empty();
        let start = match names_files && !self.commit.sha.is_empty() {
            true => format!("In a built checkout of `{}`, run", self.commit.short_sha()),
            false => "Run".into(),
        };
        match &*self.commands {
            [_] if is_imported(self.suite) => {
                format!("{start} this, and look for `{}` among its results:", self.case.name())
            }
            [_] => format!("{start} this:"),
            _ => format!("{start} these and compare what they print:"),
        }
    }

    /// The command that writes the whole case to a folder.
    pub fn repro_command(&self) -> String {
        wording::command("repro", &self.case.id, (!self.commit.dirty).then_some(&self.commit.sha))
    }

    /// Whether the store's evidence folder lacks a file of it.
    pub fn has_lost_text(&self) -> bool {
        self.case.clone().texts_mut().any(|text| text.inline().is_none())
    }

    /// Why it has no source or output, if it has none.
    pub fn absence(&self) -> Option<&'static str> {
        Some(if self.has_lost_text() {
            "Some of this case's text is missing, because the store's evidence folder lacks its file."
        } else if !self.case.evidence.is_empty() || !self.files.is_empty() {
            return None;
        } else if is_imported(self.suite) {
            "There is no source or output here, because the test runner reported only the result."
        } else {
            "There is no source or output here, because only the verdict was stored for this commit."
        })
    }

    pub fn program_lines(&self) -> usize {
        self.files.iter().map(|(_, text)| text.lines().count()).sum()
    }
}
