//! The user's repository, through the `git` command. Nothing here changes its files or refs.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use diffboard_manifest::{Commit, visible};
use tempfile::TempDir;

use crate::programs;
use crate::{Complaint, Error, Result};

#[derive(Clone, Debug)]
pub struct Repo {
    folder: PathBuf,
    /// A work tree to look at in place of the repository's own, and the folder of its index.
    other_tree: Option<Arc<(PathBuf, TempDir)>>,
}

impl Repo {
    pub fn open(folder: &Path) -> Result<Self> {
        command_in(folder)?;
        let repo = Self {
            folder: std::fs::canonicalize(folder).unwrap_or_else(|_| folder.into()),
            other_tree: None,
        };
        repo.run(["rev-parse", "--git-dir"]).map_err(|error| {
            Complaint::in_file(
                folder,
                format!("is not a git repository ({error}); set `repo` under [project]"),
            )
        })?;
        Ok(repo)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The repository with `folder` as its work tree, and an index of its own that holds the commit.
    pub(crate) fn with_work_tree(&self, folder: &Path, sha: &str) -> Result<Self> {
        let other_tree = Some(Arc::new((folder.into(), tempfile::tempdir()?)));
        let repo = Self { folder: self.folder.clone(), other_tree };
        repo.run(["read-tree", sha])?;
        Ok(repo)
    }

    pub fn command(&self) -> Command {
        let mut command = isolated_git(&self.folder);
        if let Some((tree, index)) = self.other_tree.as_deref() {
            command.env("GIT_INDEX_FILE", index.path().join("index")).arg("--work-tree").arg(tree);
            for setting in ["sparseCheckout", "ignoreStat", "splitIndex", "fsmonitor"] {
                command.arg("-c").arg(format!("core.{setting}=false"));
            }
        }
        command
    }

    /// What git printed, without the last line end.
    pub fn run<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Result<String> {
        output_of(self.command().args(args))
    }

    /// The full sha of the commit that a revision names.
    pub fn resolve(&self, revision: &str) -> Result<String> {
        self.run([
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
        .map_err(|error| match error {
            Error::Interrupted => error,
            _ => Error::usage(format!(
                "`{revision}` is no commit in {}; check it, or fetch it",
                self.folder.display()
            )),
        })
    }

    pub fn commit(&self, sha: &str) -> Result<Commit> {
        let subject = visible::one_line(&self.format(sha, "%s")?);
        Ok(Commit { dirty: false, sha: sha.into(), subject })
    }

    /// One of `git log`'s formats, for one commit.
    pub fn format(&self, sha: &str, format: &str) -> Result<String> {
        self.run(["log", "-1", "--encoding=UTF-8", &format!("--format={format}"), sha, "--"])
    }

    pub fn is_shallow(&self) -> Result<bool> {
        Ok(self.run(["rev-parse", "--is-shallow-repository"])? == "true")
    }

    /// What `git ls-files` lists with these options.
    pub(crate) fn list_files(&self, options: &[&str], pathspecs: &[String]) -> Result<Vec<String>> {
        let mut command = self.command();
        command.args(["ls-files", "-z"]).args(options).arg("--").args(pathspecs);
        Ok(output_of(&mut command)?.split_terminator('\0').map(Into::into).collect())
    }

    /// The nearest first-parent ancestor that `wanted` accepts, and how many steps away it is.
    pub fn nearest_ancestor(
        &self,
        sha: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<(String, usize)>> {
        let mut walk = self.command();
        walk.args(["rev-list", "--first-parent", sha, "--"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut walk = walk.spawn()?;
        let lines = walk
            .stdout
            .take()
            .into_iter()
            .flat_map(|out| BufReader::new(out).lines().map_while(Result::ok));
        let mut last = (sha.to_owned(), 0);
        let found = lines
            .zip(0..)
            .skip(1)
            .inspect(|step| last.clone_from(step))
            .find(|(sha, _)| wanted(sha));
        // The rest of the walk ends on its closed pipe.
        walk.wait()?;
        if found.is_some() {
            return Ok(found);
        }
        // Where a shallow clone ends, the commit itself still names its parent.
        let raw = self.run(["cat-file", "commit", &last.0]).unwrap_or_default();
        let parent = raw
            .lines()
            .take_while(|line| !line.is_empty())
            .find_map(|line| line.strip_prefix("parent "));
        Ok(parent.filter(|parent| wanted(parent)).map(|parent| (parent.into(), last.1 + 1)))
    }

    /// The first-parent commits after `old` up to `new` that touch `inputs` (or anything), oldest first.
    pub fn commits_touching(&self, old: &str, new: &str, inputs: &[String]) -> Result<Vec<String>> {
        let range = ["rev-list", "--first-parent", "--reverse", new, &format!("^{old}"), "--"];
        let shas = self.run(range.into_iter().chain(inputs.iter().map(String::as_str)))?;
        Ok(shas.lines().map(Into::into).collect())
    }
}

/// `git` in a folder that need not be a repository yet.
pub fn command_in(folder: &Path) -> Result<Command> {
    programs::find("git")
        .map(|_| isolated_git(folder))
        .ok_or_else(|| Error::Fatal(programs::not_found("git")))
}

fn isolated_git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // A hook's variables would point every call at the hook's repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"] {
        command.env_remove(name);
    }
    command.arg("-C").arg(folder).args([
        "-c",
        "core.quotePath=false",
        "-c",
        "log.showSignature=false",
    ]);
    command.env("GIT_OPTIONAL_LOCKS", "0").env("LC_ALL", "C").stdin(Stdio::null());
    command
}

pub fn output_of(command: &mut Command) -> Result<String> {
    // A value given to `git config` can be a credential.
    let arguments = command.get_args().map(OsStr::to_string_lossy);
    let shown: Vec<_> = arguments.take_while(|word| word != "--add").collect();
    tracing::info!("git {}", shown.join(" "));
    let output = command.output()?;
    crate::lab::check_interrupt()?;
    if !output.status.success() {
        return Err(Error::Fatal(format!(
            "git: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into())
}
