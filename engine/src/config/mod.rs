//! `diffboard.toml`.

mod section;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

pub use section::Section;

use crate::{Complaint, Error, Result, input, suggest};

pub const FILE_NAME: &str = "diffboard.toml";
pub const MAX_CASES: usize = 1_000_000;
const MAX_CONFIG_BYTES: u64 = 1 << 20;
const TABLES: [&str; 5] = ["project", "toolchain", "suite", "adapter", "gate"];
const SUITE_KEYS: [&str; 7] =
    ["oracle", "subject", "reference", "levels", "seed", "count", "files"];

#[derive(Debug)]
pub struct Config {
    /// The folder that paths are relative to.
    pub base: PathBuf,
    pub project: ProjectConfig,
    /// Where observations are kept between runs.
    pub cache_folder: PathBuf,
    pub toolchains: BTreeMap<String, ToolchainConfig>,
    /// Sorted by name.
    pub suites: Vec<SuiteConfig>,
    /// The whole file, for tables that an oracle reads itself.
    pub root: Section,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ProjectConfig {
    name: Option<String>,
    repo: Option<PathBuf>,
    store: Option<PathBuf>,
    tickets: Option<PathBuf>,
    /// The line of history that the front page, the badge and the feed follow.
    pub branch: Option<String>,
    /// The most disk space for the store's `cache/`, in megabytes.
    pub cache_mb: Option<u64>,
    pub commit_url: Option<String>,
    /// Where the board is published, for permalinks.
    pub board_url: Option<String>,
    /// Tried in order until one works.
    pub build: Strings,
    /// Paths in the repository; empty means the whole tree.
    pub inputs: Strings,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolchainConfig {
    pub compile: String,
    /// The command that runs what it builds, such as an emulator.
    pub runner: Option<String>,
    /// Optimisation flags to compare with each other.
    #[serde(default)]
    pub levels: Strings,
    /// The memory that the compiler and its programs may use, in MiB; 0 for no limit.
    pub memory_mib: Option<u64>,
}

/// The keys that every suite has.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuiteKeys {
    pub oracle: String,
    /// A toolchain's name, or a command. It is empty if the oracle can do without.
    #[serde(default)]
    pub subject: String,
    pub reference: Option<String>,
    /// Flags with each of which the subject is judged, in place of its toolchain's.
    #[serde(default)]
    pub levels: Strings,
    pub seed: Option<u64>,
    pub count: Option<usize>,
    #[serde(default)]
    pub files: Strings,
}

#[derive(Debug)]
pub struct SuiteConfig {
    pub name: String,
    pub kind: Registered,
    pub keys: SuiteKeys,
    pub section: Section,
}

/// As much of an oracle as a config needs to know.
#[derive(Clone, Copy, Debug)]
pub struct Registered {
    pub name: &'static str,
    pub(crate) caches: &'static [&'static str],
    pub(crate) needs_subject: bool,
    pub(crate) keys: &'static [&'static str],
    pub(crate) needs: &'static [&'static [&'static str]],
    pub(crate) validate: fn(&Section) -> Result<()>,
    /// The oracle's `Kind`, which is built on this module and so cannot be named here.
    pub(crate) entry: &'static (dyn std::any::Any + Send + Sync),
}

impl Registered {
    /// For a suite that only plants faults, and so needs no cases.
    pub fn for_proofs(self) -> Self {
        Self { needs: &[], ..self }
    }
}

/// One string, or a list of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum Strings {
    One(String),
    Many(Vec<String>),
}

impl Default for Strings {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl std::ops::Deref for Strings {
    type Target = [String];

    fn deref(&self) -> &[String] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

/// The tables whose keys are fixed. An oracle's own keys come with the oracle.
pub fn schemas() -> [(&'static str, schemars::Schema); 3] {
    use schemars::schema_for;
    [
        ("project", schema_for!(ProjectConfig)),
        ("toolchain", schema_for!(ToolchainConfig)),
        ("suite", schema_for!(SuiteKeys)),
    ]
}

impl Config {
    /// The nearest `diffboard.toml`, here or above.
    pub fn find() -> Result<Option<PathBuf>> {
        Ok(std::env::current_dir()?
            .ancestors()
            .map(|folder| folder.join(FILE_NAME))
            .find(|file| file.is_file()))
    }

    pub fn load(file: &Path, kinds: &[impl Copy + Into<Registered>]) -> Result<Self> {
        let text = input::read_text_up_to(file, MAX_CONFIG_BYTES)?;
        let base =
            fs_err::canonicalize(std::path::absolute(file)?.parent().unwrap_or(Path::new("/")))?;
        Self::from_section(base, Section::parse(Some(file.into()), text)?, kinds)
    }

    /// A config that has no file, such as the one that `try` makes of its arguments.
    pub fn from_table(
        base: PathBuf,
        table: &toml::Table,
        kinds: &[impl Copy + Into<Registered>],
    ) -> Result<Self> {
        Self::from_section(base, Section::parse(None, table.to_string())?, kinds)
    }

    pub fn from_section(
        base: PathBuf,
        root: Section,
        kinds: &[impl Copy + Into<Registered>],
    ) -> Result<Self> {
        if let Some((name, _)) =
            root.children()?.iter().find(|(name, _)| !TABLES.contains(&&*name.to_lowercase()))
        {
            return Err(root
                .complain(name, format!("unknown table `{name}`; {}", suggest(name, TABLES)))
                .into());
        }
        let kinds: &[Registered] = &kinds.iter().map(|kind| (*kind).into()).collect::<Vec<_>>();
        let named =
            |table: &str| root.get(table)?.map_or(Ok(Vec::new()), |section| section.children());
        let project: ProjectConfig =
            root.get("project")?.map(|section| section.read()).transpose()?.unwrap_or_default();
        let toolchains =
            named("toolchain")?.into_iter().map(|(name, section)| Ok((name, section.read()?)));
        let toolchains = toolchains.collect::<Result<_>>()?;
        let suites = named("suite")?
            .into_iter()
            .map(|(name, section)| SuiteConfig::read(name, section, kinds));
        let mut suites = suites.collect::<Result<Vec<_>>>()?;
        suites.sort_by(|a, b| a.name.cmp(&b.name));
        let cache_folder = project.store_folder(&base).join("cache");
        let config = Self { base, project, cache_folder, toolchains, suites, root };
        config.suites.iter().try_for_each(|suite| config.check_levels(suite))?;
        Ok(config)
    }

    fn check_levels(&self, suite: &SuiteConfig) -> Result<()> {
        let SuiteKeys { subject, levels, .. } = &suite.keys;
        let command = self.toolchain(subject).map_or(subject, |toolchain| &toolchain.compile);
        if !levels.is_empty() && command.contains("{src}") && !command.contains("{flags}") {
            let message = "the subject cannot be given a level; put {flags} in its template";
            return Err(suite.complain("levels", message).into());
        }
        // Commas separate the items of other keys, but here they may be part of a flag.
        let is_list = |it: &&String| it.starts_with("-O") && it.replace(' ', "").contains(",-O");
        if let Some(level) = levels.iter().find(is_list) {
            let list = Vec::from_iter(level.split(',').map(str::trim));
            let message = format!("`{level}` would be one level; write a list: {list:?}");
            return Err(suite.complain("levels", message).into());
        }
        Ok(())
    }

    /// The named suites, or all of them.
    pub fn select(&self, names: &[String]) -> Result<Vec<&SuiteConfig>> {
        if self.suites.is_empty() {
            let message = "there is no suite; add a table such as [suite.layout]";
            return Err(self.root.complain("suite", message).into());
        }
        let is = |suite: &SuiteConfig, name: &String| suite.name.eq_ignore_ascii_case(name);
        if let Some(name) =
            names.iter().find(|name| !self.suites.iter().any(|suite| is(suite, name)))
        {
            let known = self.suites.iter().map(|suite| suite.name.as_str());
            return Err(self
                .root
                .complain("suite", format!("no suite `{name}`; {}", suggest(name, known)))
                .into());
        }
        Ok(self
            .suites
            .iter()
            .filter(|suite| names.is_empty() || names.iter().any(|name| is(suite, name)))
            .collect())
    }

    /// In any letter case.
    pub fn toolchain(&self, name: &str) -> Option<&ToolchainConfig> {
        let any_case =
            || self.toolchains.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        self.toolchains.get(name.trim()).or_else(|| any_case().map(|(_, toolchain)| toolchain))
    }

    pub fn name(&self) -> String {
        let folder = || self.base.file_name().map(|name| name.to_string_lossy().into_owned());
        self.project.name.clone().or_else(folder).unwrap_or_else(|| "project".into())
    }

    pub fn repo_folder(&self) -> PathBuf {
        self.project.repo.as_ref().map_or_else(|| self.base.clone(), |repo| self.base.join(repo))
    }

    pub fn store_folder(&self) -> PathBuf {
        self.project.store_folder(&self.base)
    }

    pub fn tickets_folder(&self) -> Option<PathBuf> {
        self.project.tickets.as_ref().map(|tickets| self.base.join(tickets))
    }
}

impl ProjectConfig {
    fn store_folder(&self, base: &Path) -> PathBuf {
        base.join(self.store.as_deref().unwrap_or(Path::new("diffboard-data")))
    }
}

impl SuiteConfig {
    fn read(name: String, section: Section, kinds: &[Registered]) -> Result<Self> {
        let is_allowed =
            |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
        if !name.starts_with(|first: char| first.is_ascii_alphanumeric())
            || !name.chars().all(is_allowed)
        {
            let message = format!(
                "the suite name `{name}` goes into ids and URLs; use letters, digits, `-`, `_` and `.`"
            );
            return Err(section.complain("", message).into());
        }
        // A mistyped `subject` is better reported as that than as a missing one, so unknown keys come first.
        let oracle = section
            .read_where::<BTreeMap<String, String>>(|key| key == "oracle", &[])?
            .remove("oracle");
        let Some(oracle) = oracle else {
            section.read::<SuiteKeys>()?;
            return Err(Error::from(
                section.complain("", "this table lacks `oracle`; add `oracle = ...`"),
            ));
        };
        let Some(kind) = kinds.iter().find(|kind| kind.name.eq_ignore_ascii_case(oracle.trim()))
        else {
            let fix = suggest(&oracle, kinds.iter().map(|kind| kind.name));
            return Err(section
                .complain("oracle", format!("unknown oracle `{oracle}`; {fix}"))
                .into());
        };
        (kind.validate)(&section)?;
        let keys: SuiteKeys = section.read_where(|key| SUITE_KEYS.contains(&key), &[])?;
        if kind.needs_subject && keys.subject.is_empty() {
            let message =
                "this table lacks `subject`; add `subject = ...`, or give `try` a --subject";
            return Err(section.complain("", message).into());
        }
        let is_ignored = |key: &&&str| section.has(key) && !kind.keys.contains(key);
        if let Some(key) = SUITE_KEYS[2..].iter().find(is_ignored) {
            let message = format!("the oracle `{}` has no use for `{key}`; remove it", kind.name);
            return Err(section.complain(key, message).into());
        }
        if let Some(needed) = kind.needs.iter().find(|any| !any.iter().any(|key| section.has(key)))
        {
            let names = Vec::from_iter(needed.iter().map(|key| format!("`{key}`"))).join(" or ");
            let message = format!("this table lacks {names}; add `{} = ...`", needed[0]);
            return Err(section.complain("", message).into());
        }
        if keys.count.is_some_and(|count| count > MAX_CASES) {
            let message = format!(
                "`count` is over the limit of {MAX_CASES}; use several suites with other seeds"
            );
            return Err(section.complain("count", message).into());
        }
        Ok(Self { name, kind: *kind, keys, section })
    }

    pub fn complain(&self, key: &str, message: impl Into<String>) -> Complaint {
        self.section.complain(key, message)
    }
}

impl Section {
    /// The keys of a suite that belong to its oracle.
    pub(crate) fn read_options<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        self.read_where(|key| !SUITE_KEYS.contains(&key), &SUITE_KEYS)
    }
}
