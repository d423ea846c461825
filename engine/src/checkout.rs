//! A commit's files on disk, built.

use std::path::{Path, PathBuf};
use std::time::Duration;

use diffboard_manifest::{Commit, Side, digest, wording};

use crate::config::Config;
use crate::git::{Repo, output_of};
use crate::lab::{Job, Scratch, check_disk, free_bytes};
use crate::{Complaint, Engine, Error, Result, stamp};

const BUILD_TIMEOUT: Duration = Duration::from_secs(12 * 3600);
const BUILD_LOG_LINES: usize = 40;
/// With this much free, a build that speaks of a full disk is not speaking of this one.
const PLENTY_OF_BYTES: u64 = 1 << 30;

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
pub struct BuildFailure {
    /// The same on every run, unlike the log.
    pub summary: String,
    pub log: String,
}

#[derive(Debug)]
pub struct Checkout {
    pub commit: Commit,
    pub build_failure: Option<BuildFailure>,
    folder: PathBuf,
    repo: Repo,
    /// The paths whose edits make the tree dirty, as git takes them.
    pathspecs: Vec<String>,
    /// The edits to them once the build was over.
    edits: String,
    inputs_key: String,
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
        let export =
            (source.commit.is_some() && given.is_none()).then(|| engine.lab.scratch()).transpose()?;
        let folder = match &export {
            Some(scratch) => export_commit(engine, repo, &sha, scratch.path())?,
            None => given.unwrap_or_else(|| repo.folder().into()),
        };
        let mut checkout = Self {
            commit: repo.commit(&sha)?,
            build_failure: None,
            folder,
            repo: repo.clone(),
            pathspecs: pathspecs(config, repo),
            edits: String::new(),
            inputs_key: String::new(),
            export,
        };
        checkout.commit.dirty = !checkout.current_edits()?.is_empty();
        let builds = !source.no_build && !config.project.build.is_empty();
        if builds {
            checkout.build_failure = checkout.build(engine, &config.project.build)?;
        }
        checkout.edits = checkout.current_edits()?;
        // What the user built is only known by looking at it.
        checkout.inputs_key = if checkout.export.is_some() || (builds && !checkout.commit.dirty) {
            let listing = ["ls-tree", "-r", &sha, "--"]
                .into_iter()
                .chain(config.project.inputs.iter().map(String::as_str));
            let inputs = if config.project.inputs.iter().any(|path| path.contains(['*', ':'])) {
                sha.clone()
            } else {
                repo.run(listing)?
            };
            digest::of_parts([&inputs, &builds.to_string()].into_iter().chain(config.project.build.iter()))
        } else {
            stamp::of_tree(&checkout.folder, Some(&config.store_folder()))
        };
        Ok(checkout)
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
    pub(crate) fn refuse_work_tree_programs(&self, paths: &[PathBuf]) -> Result<(), String> {
        let inside = paths
            .iter()
            .filter(|path| path.is_file())
            .find_map(|path| path.strip_prefix(self.repo.folder()).ok());
        match inside.filter(|_| self.folder != self.repo.folder()) {
            Some(path) => Err(format!(
                "the subject uses `{0}` from the work tree, not from the commit being judged; write `{{checkout}}/{0}`",
                path.display()
            )),
            None => Ok(()),
        }
    }

    /// How the tracked inputs differ from the commit, as a patch.
    fn current_edits(&self) -> Result<String> {
        if self.export.is_some() {
            return Ok(String::new());
        }
        let diff = ["diff", "--no-ext-diff", "--no-textconv", "--binary", "--ignore-submodules=untracked"];
        if self.folder == self.repo.folder() || self.folder.join(".git").exists() {
            let mut command = Repo::open(&self.folder)?.command();
            return output_of(command.args(diff).args([&self.commit.sha, "--"]).args(&self.pathspecs));
        }
        // A plain export has no index, and may leave files out.
        let index = tempfile::tempdir()?;
        let git = || {
            let mut command = self.repo.command();
            command.env("GIT_INDEX_FILE", index.path().join("index")).arg("--work-tree").arg(&self.folder);
            command
        };
        output_of(git().args(["read-tree", &self.commit.sha]))?;
        output_of(git().args(["update-index", "-q", "--ignore-missing", "--refresh"]))?;
        let rooted = self.pathspecs.iter();
        output_of(git().args(["diff-files", "--diff-filter=d", "--name-only", "--"]).args(rooted))
    }

    fn build(&self, engine: &Engine, commands: &[String]) -> Result<Option<BuildFailure>> {
        engine.progress.begin(&format!("building {}", self.commit.short_sha()), 0);
        let scratch = engine.lab.scratch()?;
        let log_file = scratch.path().join("log");
        let mut failure = BuildFailure { summary: String::new(), log: String::new() };
        for command in commands {
            // A log in a file has no size to limit.
            let job =
                Job::new(Side::Subject, ["/bin/sh", "-c", r#"exec >"$1" 2>&1; exec /bin/sh -c "$2""#, "sh"]);
            let job = job.args([log_file.as_os_str(), command.as_ref()]).alias(&self.folder, ".");
            let ran =
                engine.lab.run(&scratch, &job.trusted().in_folder(&self.folder).timeout(BUILD_TIMEOUT))?;
            check_disk(&self.folder)?;
            if ran.output().succeeded() {
                engine.progress.end();
                return Ok(None);
            }
            let log = ran.scrub(&String::from_utf8_lossy(&fs_err::read(&log_file)?));
            if log.contains("No space left on device") && free_bytes(&self.folder)? < PLENTY_OF_BYTES {
                return Err(crate::lab::disk_full(&self.folder));
            }
            let lines: Vec<&str> = log.lines().collect();
            failure.summary += &format!("`{command}` {}\n", ran.output().end);
            failure.log += &format!(
                "$ {command}\n{}\n",
                lines[lines.len().saturating_sub(BUILD_LOG_LINES)..].join("\n")
            );
        }
        engine.progress.end();
        Ok(Some(failure))
    }
}

/// The declared inputs, or else everything but diffboard's own files.
fn pathspecs(config: &Config, repo: &Repo) -> Vec<String> {
    if !config.project.inputs.is_empty() {
        return config.project.inputs.to_vec();
    }
    let own = [
        Some(config.store_folder()),
        config.tickets_folder(),
        Some(config.base.join(crate::config::FILE_NAME)),
    ];
    let inside = own.iter().flatten().filter_map(|path| path.strip_prefix(repo.folder()).ok());
    let inside = inside.filter(|path| path.components().next().is_some() && !path.starts_with(".."));
    [".".to_owned()]
        .into_iter()
        .chain(inside.map(|path| format!(":(exclude,literal){}", path.display())))
        .collect()
}

/// A clone that borrows the repository's objects, so a build can still ask git for its version.
fn export_commit(engine: &Engine, repo: &Repo, sha: &str, scratch: &Path) -> Result<PathBuf> {
    let folder = scratch.join("checkout");
    let git_folder = repo.run(["rev-parse", "--path-format=absolute", "--git-common-dir"])?;
    output_of(
        repo.command()
            .args(["clone", "--quiet", "--shared", "--no-checkout", "--template=", &git_folder])
            .arg(&folder),
    )?;
    let clone = Repo::open(&folder)?;
    clone.run(["update-ref", "--no-deref", "HEAD", sha])?;
    // Partial mirrors lack large files that a build seldom needs, and plain `git checkout` gives up on them.
    clone.run(["read-tree", "--no-sparse-checkout", sha])?;
    if let Err(error) = clone.run(["checkout-index", "--all", "--force", "--index"]) {
        check_disk(&folder)?;
        let message = error.to_string();
        if !message.lines().all(|line| line.contains("unable to read")) {
            return Err(error);
        }
        let lacking = wording::count(message.lines().count(), "file");
        engine.progress.note(&format!(
            "git lacks the content of {lacking} of {}; building without",
            wording::short_sha(sha)
        ));
    }
    Ok(folder.join(repo.run(["rev-parse", "--show-prefix"])?).components().collect())
}
