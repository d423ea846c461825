//! A commit's files on disk, built.

mod build;
mod clone;
mod edits;
mod export;
mod memory;
mod paths;
mod untracked;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use diffboard_manifest::{Commit, digest};

pub use build::BuildFailure;
pub(crate) use memory::Memory;
pub(crate) use paths::{Made, is_report, is_test, sources_of};

use crate::config::Config;
use crate::git::Repo;
use crate::lab::Scratch;
use crate::{Complaint, Engine, Error, Result, stamp};

/// Which files to judge. With neither a commit nor a folder, it is the work tree as it stands.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Without a folder, it is exported to a scratch folder.
    pub commit: Option<String>,
    /// An existing checkout or export.
    pub folder: Option<PathBuf>,
    pub no_build: bool,
}

impl Source {
    pub fn commit(revision: &str) -> Self {
        Self { commit: Some(revision.into()), ..Self::default() }
    }
}

#[derive(Debug)]
pub struct Checkout {
    pub commit: Commit,
    pub build_failure: Option<BuildFailure>,
    folder: PathBuf,
    repo: Repo,
    /// The paths whose edits make the tree dirty, as git takes them.
    pathspecs: Vec<String>,
    has_declared_inputs: bool,
    /// The edits to the inputs once the build was over.
    edits: String,
    inputs_key: String,
    is_commit_alone: bool,
    why_aside: Option<String>,
    /// The untracked files that no suite takes for a case, once they have been listed.
    strays: Mutex<Option<HashSet<PathBuf>>>,
    /// Holds an export, and removes it.
    export: Option<Scratch>,
}

impl Checkout {
    pub fn prepare(engine: &Engine, config: &Config, repo: &Repo, source: &Source) -> Result<Self> {
        let given = source.folder.as_ref().map(|folder| {
            std::fs::canonicalize(folder)
                .map_err(|error| Complaint::in_file(folder, format!("is no checkout ({error})")))
        });
        let given = given.transpose()?;
        let sha = match (&source.commit, &given) {
            (Some(revision), _) => repo.resolve(revision)?,
            (None, Some(folder)) if !folder.join(".git").exists() && folder != repo.folder() => {
                return Err(Complaint::in_file(
                    folder,
                    "is not a git checkout; say with --commit what it holds",
                )
                .into());
            }
            (None, Some(folder)) => Repo::open(folder)?.resolve("HEAD")?,
            (None, None) => repo.resolve("HEAD")?,
        };
        let export = (source.commit.is_some() && given.is_none())
            .then(|| engine.lab.scratch())
            .transpose()?;
        let pathspecs = paths::inputs(config, repo.folder());
        let folder = match &export {
            Some(scratch) => {
                let needed = [pathspecs.clone(), paths::suite_files(config)].concat();
                export::commit(engine, repo, &sha, &scratch.path().join("checkout"), &needed)?
            }
            None => given.unwrap_or_else(|| repo.folder().into()),
        };
        let mut checkout = Self {
            commit: repo.commit(&sha)?,
            build_failure: None,
            folder,
            repo: repo.clone(),
            pathspecs,
            has_declared_inputs: !config.project.inputs.is_empty(),
            edits: String::new(),
            inputs_key: String::new(),
            is_commit_alone: export.is_some(),
            why_aside: None,
            strays: Mutex::default(),
            export,
        };
        if !checkout.current_edits()?.is_empty() {
            checkout.set_aside("The tree has uncommitted changes. Commit them, and run again.");
        }
        let builds = !source.no_build && !config.project.build.is_empty();
        if builds {
            checkout.build(engine, config)?;
        }
        checkout.edits = checkout.current_edits()?;
        // What the user built is only known by looking at it.
        checkout.inputs_key = if checkout.is_commit_alone {
            let sources = [checkout.committed_inputs(config), builds.to_string()];
            digest::of_parts(sources.iter().chain(config.project.build.iter()))
        } else {
            stamp::of_tree(&checkout.folder, Some(&config.store_folder()))
        };
        Ok(checkout)
    }

    /// Builds, and finds out whether the build had anything but the commit to go by.
    fn build(&mut self, engine: &Engine, config: &Config) -> Result<()> {
        let is_in_question = !self.is_scratch() && !self.commit.dirty;
        let memory = Memory::of(config, "what the last build left", &self.folder);
        if is_in_question {
            let untracked = self.untracked_inputs(config)?;
            self.is_commit_alone =
                untracked.is_empty() || memory.recall() == Some(self.state(config, &untracked));
        }
        self.build_failure = build::run(engine, &self.commit, &self.folder, &config.project.build)?;
        if is_in_question && self.is_commit_alone {
            memory.keep(&self.state(config, &self.untracked_inputs(config)?))?;
        }
        Ok(())
    }

    /// Changes with the commit's inputs, and with any of these files.
    fn state(&self, config: &Config, untracked: &[PathBuf]) -> String {
        let stamps = untracked.iter().map(|file| stamp::of_file(file));
        let commands = config.project.build.iter().cloned();
        digest::of_parts(stamps.chain(commands).chain([self.committed_inputs(config)]))
    }

    /// Whether this scratch checkout builds once it is given the untracked inputs of another.
    pub(crate) fn builds_with(
        &self,
        engine: &Engine,
        config: &Config,
        other: &Self,
    ) -> Result<bool> {
        for file in other.untracked_inputs(config)? {
            let Ok(name) = file.strip_prefix(&other.folder) else { continue };
            untracked::copy(&file, &self.folder.join(name))?;
        }
        Ok(build::run(engine, &self.commit, &self.folder, &config.project.build)?.is_none())
    }

    /// Keeps what is judged here from being stored under the commit's sha. The first reason stands.
    pub(crate) fn set_aside(&mut self, why: impl Into<String>) {
        self.commit.dirty = true;
        self.why_aside.get_or_insert(why.into());
    }

    /// Why verdicts from here are not the commit's, and what to do about it.
    pub fn why_aside(&self) -> Option<&str> {
        self.why_aside.as_deref()
    }

    /// Whether all that the folder holds is the commit, or what diffboard built from it alone.
    pub(crate) fn is_commit_alone(&self) -> bool {
        self.is_commit_alone
    }

    /// Git, as it sees this folder.
    pub(crate) fn git(&self) -> Result<Repo> {
        if self.folder == self.repo.folder() {
            Ok(self.repo.clone())
        } else if self.is_plain_export() {
            self.repo.with_work_tree(&self.folder, &self.commit.sha)
        } else {
            Repo::open(&self.folder)
        }
    }

    /// The project's own repository, wherever this checkout lies.
    pub(crate) fn repo(&self) -> &Repo {
        &self.repo
    }

    fn is_plain_export(&self) -> bool {
        !self.is_scratch()
            && self.folder != self.repo.folder()
            && !self.folder.join(".git").exists()
    }

    /// For commands to which a failed build is an error, not a commit's state.
    pub fn require_built(self) -> Result<Self> {
        match &self.build_failure {
            Some(failure) => Err(Error::Fatal(format!(
                "{} does not build:\n{}",
                self.commit.short_sha(),
                failure.log
            ))),
            None => Ok(self),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether the folder goes away with this value.
    pub fn is_scratch(&self) -> bool {
        self.export.is_some()
    }

    /// Changes whenever the declared inputs do: a libc fix leaves the compiler's binary as it was.
    pub(crate) fn inputs_key(&self) -> &str {
        &self.inputs_key
    }

    /// Verdicts are only this commit's if the files stayed as they were.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        if self.current_edits()? == self.edits {
            return Ok(());
        }
        let folder = self.folder.display();
        Err(Error::Fatal(format!(
            "{folder} was edited during the run, so no verdict is kept; use --commit to judge a copy"
        )))
    }

    /// A subject in the work tree would be the same binary for every commit, and every commit would look alike.
    pub(crate) fn refuse_work_tree<'a>(
        &self,
        paths: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<(), String> {
        let real = paths.map(|path| path.canonicalize().unwrap_or_else(|_| path.clone()));
        let mut outside = real.filter(|path| !path.starts_with(&self.folder));
        let inside =
            outside.find_map(|path| path.strip_prefix(self.repo.folder()).ok().map(Path::to_owned));
        match inside.filter(|_| self.folder != self.repo.folder()) {
            Some(path) => Err(format!(
                "the subject uses `{0}` from the work tree, not from the commit being judged; write `{{checkout}}/{0}`",
                path.display()
            )),
            None => Ok(()),
        }
    }

    /// The inputs' object ids. For a pattern, or a path that this commit lacks, the sha stands in.
    fn committed_inputs(&self, config: &Config) -> String {
        let ids = |input: &String| {
            self.repo
                .run(["ls-tree", &self.commit.sha, "--", input])
                .ok()
                .filter(|ids| !ids.is_empty())
        };
        let listing: Option<String> = config.project.inputs.iter().map(ids).collect();
        listing.filter(|listing| !listing.is_empty()).unwrap_or_else(|| self.commit.sha.clone())
    }

    /// How the tracked inputs differ from the commit. Empty if they do not.
    fn current_edits(&self) -> Result<String> {
        let (sha, pathspecs) = (&self.commit.sha, &self.pathspecs);
        if self.export.is_some() {
            Ok(String::new())
        } else if !self.is_plain_export() {
            edits::in_checkout(&self.git()?, sha, pathspecs)
        } else {
            // A plain export may leave files out, but none that `inputs` names.
            edits::by_content(&self.repo, &self.folder, sha, self.has_declared_inputs, pathspecs)
        }
    }
}
