//! Where the result of a run goes: under its commit's sha, or beside the manifests.

use std::path::PathBuf;

use diffboard_manifest::Manifest;

use super::{Judged, Project, Request};
use crate::run::Shard;
use crate::store::{self, CommandsKey, OnConflict, PlainCommands, RunRecord, Store};
use crate::{Complaint, Engine, Error, Result, scrub};

const WORK_TREE_FILE: &str = "worktree.json";
const DEFAULT_CACHE_MB: u64 = 2048;

/// What a run or a merge kept, and where.
#[derive(Debug)]
pub struct Kept {
    /// With what the store already had of this commit.
    pub manifest: Manifest,
    pub path: PathBuf,
    pub record: RunRecord,
    /// Whether this run itself judged anything.
    pub judged_anything: bool,
    /// Why the verdicts are not under the commit's sha, and what to do about it.
    pub why_aside: Option<String>,
    /// For the write-ups of its causes, where the store may lack them.
    pub commands: Vec<(CommandsKey, PlainCommands)>,
}

/// Whether a config with uncommitted edits may replace stored verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditedConfig {
    ReplacesNothing,
    /// As in a backfill, whose purpose is to apply today's config to the past.
    MayReplace,
}

/// Where a shard's manifest lies in the store.
pub fn shard_file(sha: &str, shard: Shard) -> String {
    format!("shards/{sha}.{}-of-{}.json", shard.index, shard.count)
}

impl Project {
    /// Judges and keeps: under the commit's sha, unless it is a shard or the tree is dirty.
    pub fn run(&self, engine: &Engine, request: &Request) -> Result<Kept> {
        self.run_with(engine, request, EditedConfig::ReplacesNothing)
    }

    pub fn run_with(
        &self,
        engine: &Engine,
        request: &Request,
        edited: EditedConfig,
    ) -> Result<Kept> {
        let Judged { manifest, record, why_aside, commands, examples, passing } =
            self.judge(engine, request)?;
        let own = if manifest.commit.dirty { &[] } else { &commands[..] };
        let stored = self.store.put_commands(own).and_then(|()| {
            for (name, example) in passing.iter().filter(|_| !manifest.commit.dirty) {
                self.store.put_pass(name, example, &manifest.commit.sha)?;
            }
            examples.iter().try_for_each(|(key, example)| self.store.put_example(key, example))
        });
        if let Err(error) = stored {
            engine.progress.note(&format!("warning: some write-ups are not stored: {error}"));
        }
        let (sha, judged_anything) = (manifest.commit.sha.clone(), manifest.judged_anything());
        let kept = match request.shard {
            _ if manifest.commit.dirty => {
                Kept { why_aside, ..self.keep_aside(WORK_TREE_FILE, manifest)? }
            }
            Some(shard) => {
                // A shard's own output may be on another machine.
                if record.build_log.is_some() {
                    self.store.put_run_record(&sha, &record)?;
                }
                self.keep_aside(&shard_file(&sha, shard), manifest)?
            }
            None => {
                // A run that judged nothing must show its own failure, not an earlier run's verdicts.
                let own = (!judged_anything).then(|| manifest.clone());
                let kept = self.keep(engine, manifest, edited)?;
                if !kept.manifest.commit.dirty {
                    self.store.put_run_record(&sha, &record)?;
                }
                Kept { manifest: own.unwrap_or(kept.manifest), ..kept }
            }
        };
        // Shards share a cache, which is pruned once when they are merged.
        if request.shard.is_none() && record.caches.values().any(|uses| uses.misses > 0) {
            self.prune_cache();
        }
        let judged_anything = judged_anything && kept.judged_anything;
        Ok(Kept { record, judged_anything, commands, ..kept })
    }

    /// Joins manifest files of one commit and stores them, or stores nothing.
    pub fn merge(&self, files: &[PathBuf]) -> Result<Kept> {
        let (kept, _) = self.put(join(files)?, OnConflict::Refuse)?;
        self.prune_cache();
        Ok(kept)
    }

    /// Stores this project's own shards as `run` stores a whole run.
    pub(crate) fn keep_shards(
        &self,
        engine: &Engine,
        files: &[PathBuf],
        edited: EditedConfig,
    ) -> Result<Kept> {
        self.keep(engine, join(files)?, edited)
    }

    pub(crate) fn prune_cache(&self) {
        let limit_mb = self.config.project.cache_mb.unwrap_or(DEFAULT_CACHE_MB);
        let deleted = store::prune_cache(&self.config.cache_folder, limit_mb);
        tracing::info!("deleted {deleted} cache entries, to stay within {limit_mb} MB");
    }

    /// Stores a run's verdicts in place of any that were made under other conditions, and says so.
    fn keep(&self, engine: &Engine, mut manifest: Manifest, edited: EditedConfig) -> Result<Kept> {
        let may_not_replace = edited == EditedConfig::ReplacesNothing
            && self.store.has(&manifest.commit.sha)
            && self.config_is_edited();
        if may_not_replace {
            scrub::manifest(&mut manifest)?;
            if let Some(suite) = self.store.would_replace(&manifest)? {
                let why_aside = Some(format!(
                    "The config has uncommitted changes, so the stored verdicts of `{suite}` stay \
                     as they are; to replace them, commit the config and run again."
                ));
                manifest.commit.dirty = true;
                return Ok(Kept { why_aside, ..self.keep_aside(WORK_TREE_FILE, manifest)? });
            }
        }
        let (kept, notes) = self.put(manifest, OnConflict::Replace)?;
        notes.iter().for_each(|note| engine.progress.note(note));
        Ok(kept)
    }

    fn put(&self, manifest: Manifest, on_conflict: OnConflict) -> Result<(Kept, Vec<String>)> {
        let repo = self.repo().ok();
        let (manifest, notes) =
            self.store.put(manifest, repo.as_ref(), &self.config, on_conflict)?;
        self.record_setup(&manifest.commit.sha)?;
        if let Some(repo) = &repo {
            // One broken ref must not fail a run whose verdicts are stored. `site` warns of it.
            match self.store.record_branches(repo, self.config.project.branch.as_deref()) {
                Err(Error::Fatal(why)) => tracing::info!("the branches were not recorded: {why}"),
                recorded => drop(recorded?),
            }
        }
        let path = self.store.manifest_path(&manifest.commit.sha);
        Ok((self.kept(manifest, path), notes))
    }

    fn keep_aside(&self, name: &str, mut manifest: Manifest) -> Result<Kept> {
        scrub::manifest(&mut manifest)?;
        let path = self.store.put_aside(name, &manifest)?;
        Ok(self.kept(manifest, path))
    }

    fn kept(&self, mut manifest: Manifest, path: PathBuf) -> Kept {
        self.store.tag_flaky(&mut manifest);
        // The log of a failed build is in the record of the run that made the shard.
        let failed = manifest.build_failure.as_ref();
        let record = failed.and_then(|_| self.store.run_record(&manifest.commit.sha));
        let judged_anything = manifest.judged_anything();
        Kept {
            manifest,
            path,
            record: record.unwrap_or_default(),
            judged_anything,
            why_aside: None,
            commands: Vec::new(),
        }
    }
}

fn join(files: &[PathBuf]) -> Result<Manifest> {
    let mut joined: Option<Manifest> = None;
    for file in files {
        let mut part = store::read_manifest(file)?;
        // A manifest from another store has its evidence beside it.
        Store::at(file.with_file_name("..")).inline(part.texts_mut());
        let refusal = |conflict| {
            Complaint::in_file(file, format!("does not go with {}: {conflict}", files[0].display()))
        };
        joined = Some(match joined {
            Some(joined) => joined.merge(part).map_err(refusal)?,
            None => part,
        });
    }
    joined.ok_or_else(|| Error::usage("name a file to merge"))
}
