//! A config with its repository and store: judges a commit and keeps the result.

mod baseline;
mod examples;
mod inputs;
mod keep;
mod needed;
mod provenance;
mod stale;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Instant, SystemTime};

use diffboard_manifest::{Manifest, wording};

pub use baseline::baseline_between;
pub use keep::{EditedConfig, Kept, shard_file};

use crate::checkout::{Checkout, Source};
use crate::config::{Config, FILE_NAME};
use crate::git::Repo;
use crate::run::{Shard, judge_and_keep_open};
use crate::store::{CommandsKey, Example, ExampleKey, PlainCommands, RunRecord, Store};
use crate::{Engine, Error, Result, SuiteContext, oracles};

const EDITED_CONFIG: &str = "The config has uncommitted changes. Commit them, and run again.";

#[derive(Debug)]
pub struct Project {
    pub config: Config,
    pub config_file: PathBuf,
    pub store: Store,
    repo: OnceLock<Repo>,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub source: Source,
    /// Empty means all.
    pub suites: Vec<String>,
    pub shard: Option<Shard>,
}

#[derive(Debug)]
pub struct Judged {
    pub manifest: Manifest,
    pub record: RunRecord,
    /// Why the verdicts are not the commit's, and what to do about it.
    pub why_aside: Option<String>,
    /// For the smallest case of each cause, unless the store has them.
    commands: Vec<(CommandsKey, PlainCommands)>,
    examples: Vec<(ExampleKey, Example)>,
    /// The stored examples that pass, each with its name.
    passing: Vec<(String, Example)>,
}

impl Project {
    /// Opens a config file, or the nearest one.
    pub fn open(config_file: Option<&Path>) -> Result<Self> {
        let missing = || {
            Error::usage(format!(
                "no {FILE_NAME} here or above; `diffboard init` writes one, and --config names one"
            ))
        };
        let config_file = match config_file {
            Some(file) => file.into(),
            None => Config::find()?.ok_or_else(missing)?,
        };
        Ok(Self::new(Config::load(&config_file, oracles::ALL)?, config_file))
    }

    pub fn new(config: Config, config_file: PathBuf) -> Self {
        Self { store: Store::at(config.store_folder()), config, config_file, repo: OnceLock::new() }
    }

    pub fn repo(&self) -> Result<Repo> {
        if let Some(repo) = self.repo.get() {
            return Ok(repo.clone());
        }
        let repo = Repo::open(&self.config.repo_folder())?;
        Ok(self.repo.get_or_init(|| repo).clone())
    }

    /// Exports and builds what `source` names.
    pub fn checkout(&self, engine: &Engine, source: &Source) -> Result<Checkout> {
        self.check_inputs()?
            .iter()
            .for_each(|warning| engine.progress.note(&format!("warning: {warning}")));
        self.store.create()?;
        let mut checkout = Checkout::prepare(engine, &self.config, &self.repo()?, source)?;
        // A named commit is judged with today's config, which it may never have had.
        if source.commit.is_none() && self.config_is_edited() {
            checkout.set_aside(EDITED_CONFIG);
        }
        Ok(checkout)
    }

    /// Builds and judges, and keeps nothing but caches.
    pub fn judge(&self, engine: &Engine, request: &Request) -> Result<Judged> {
        let suites = self.config.select(&request.suites)?;
        let started_unix = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let mut record = RunRecord {
            jobs: engine.jobs,
            reference_mode: engine.reference_mode,
            started_unix,
            ..Default::default()
        };
        let mut checkout = self.checkout_to_judge(engine, &request.source, &suites)?;
        let mut manifest = Manifest::new(checkout.commit.clone());
        if let Some(failure) = &checkout.build_failure {
            (manifest.build_failure, record.build_log) =
                (Some(failure.summary.trim_end().into()), Some(failure.log.clone()));
            let why_aside = checkout.why_aside().map(Into::into);
            let (commands, examples, passing) = Default::default();
            return Ok(Judged { manifest, record, why_aside, commands, examples, passing });
        }
        engine.caches.take_uses();
        engine.costs.take();
        let (mut commands, mut examples, mut passing) = (Vec::new(), Vec::new(), Vec::new());
        for config in &suites {
            let started = Instant::now();
            let context = SuiteContext::new(engine, &self.config, config, Some(&checkout));
            let judged = judge_and_keep_open(context, request.shard, true)?;
            let took = started.elapsed();
            record.suite_ms.insert(config.name.clone(), took.as_millis() as u64);
            record.costs.extend(engine.costs.take());
            commands.extend(judged.new_commands(Some(&self.store)));
            passing.extend(self.passing_examples(&judged, &manifest.commit)?);
            examples.extend(self.new_examples(&judged, &manifest.commit, &passing, took)?);
            // What a reduction builds is no part of the suite's cost.
            engine.costs.take();
            manifest.put_suite(&config.name, judged.suite, judged.cases);
        }
        checkout.check_unchanged()?;
        self.check_runners(engine, &mut checkout, &suites, &manifest)?;
        manifest.commit.dirty = checkout.commit.dirty;
        let cpu = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
        record.own_cpu_ms = (cpu.tv_sec * 1000 + cpu.tv_nsec / 1_000_000) as u64;
        record.caches = engine.caches.take_uses();
        examples.iter_mut().for_each(|(_, example)| example.commit = manifest.commit.clone());
        let why_aside = checkout.why_aside().map(Into::into);
        Ok(Judged { manifest, record, why_aside, commands, examples, passing })
    }

    /// The sha of a recorded commit, from a revision or the start of a sha. It works without the repository.
    pub fn recorded_sha(&self, revision: &str) -> Result<String> {
        let from_git = self.repo().and_then(|repo| repo.resolve(revision));
        if let Ok(sha) = &from_git {
            let short = wording::short_sha(sha);
            return match self.store.has(sha) {
                true => from_git,
                false => Err(Error::usage(format!(
                    "{short} has no manifest; run `diffboard run --commit {short}`"
                ))),
            };
        }
        let prefix = revision.to_ascii_lowercase();
        let mut matches = self.store.shas()?;
        matches.retain(|sha| prefix.len() >= 4 && sha.starts_with(&prefix));
        match matches.len() {
            0 => Err(Error::usage(format!(
                "`{revision}` is no revision, recorded sha or manifest file; check it"
            ))),
            1 => Ok(matches.remove(0)),
            _ => Err(Error::usage(format!(
                "`{revision}` starts several recorded shas; give more of it"
            ))),
        }
    }
}
