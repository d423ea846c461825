//! Finds a subject or a report that was made before the files that it comes from last changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use diffboard_manifest::{Side, digest};

use crate::checkout::{Checkout, Made, Memory, sources_of};
use crate::config::Config;
use crate::git::Repo;
use crate::toolchain::Tool;
use crate::{Result, SuiteContext, input, programs};

const LIBRARIES: [&str; 2] = ["a", "so"];
const BYTECODE: [&str; 4] = ["jar", "wasm", "js", "dll"];
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

/// Why the suite's subject, or a program that `command` names, is not the commit's.
pub(super) fn subject(
    context: SuiteContext<'_>,
    checkout: &Checkout,
    command: Option<&str>,
) -> Result<Option<String>> {
    let products = Products::of_subject(context, checkout, command)?;
    Ok(products.staleness(context.config, checkout)?.map(|why| {
        let fix = match context.config.project.build.is_empty() {
            true => "set `build` under [project] for diffboard to build it",
            false => "run without --no-build",
        };
        format!("{why}. Build it again (`touch` it if it is up to date), or {fix}.")
    }))
}

/// Notes that the subject is the commit's, even if the build found nothing to do.
pub(super) fn vouch_for_subject(
    context: SuiteContext<'_>,
    checkout: &Checkout,
    command: Option<&str>,
) -> Result<()> {
    Products::of_subject(context, checkout, command)?.vouch(context.config, checkout)
}

/// Why the reports that a suite reads as they lie are not the commit's.
pub(super) fn reports(context: SuiteContext<'_>, checkout: &Checkout) -> Result<Option<String>> {
    let mut files = Vec::new();
    for typed in context.suite.keys.files.iter() {
        files.extend(context.files_at(typed, &["tap", "xml", "sum", "log"])?);
    }
    let (work_tree, own) = (context.config.repo_folder(), checkout.folder());
    files.retain(|file| !(checkout.is_scratch() && file.starts_with(own)));
    if files.is_empty() {
        return Ok(None);
    }
    let mut committed = tracked(&checkout.git()?, own)?;
    if !work_tree.starts_with(own) {
        // A report that the work tree tracks is this commit's only if the commit has the same.
        let repo = checkout.repo();
        let differs = ["diff", "--name-only", "--relative", "-z", &checkout.commit.sha];
        let differing = repo.run(differs).unwrap_or_default();
        let differing =
            HashSet::<PathBuf>::from_iter(differing.split('\0').map(|it| repo.folder().join(it)));
        let same = tracked(repo, repo.folder())?;
        let is_another = |file: &&PathBuf| same.contains(*file) && differing.contains(*file);
        if let Some(other) = files.iter().find(is_another) {
            let name = shown(other, repo.folder());
            return Ok(Some(format!(
                "`{name}` is the work tree's. Write `{{checkout}}/{name}` in `files`."
            )));
        }
        committed.extend(same);
    }
    files.retain(|file| !committed.contains(&input::normalise(file)));
    let why = Products { made: Made::Report, files }.staleness(context.config, checkout)?;
    Ok(why.map(|why| {
        format!("{why}. Run the tests again, or set `command` for diffboard to run them.")
    }))
}

/// A subject or a reference by its name in the config. Nothing if the config has it wrong.
pub(super) fn tool(context: SuiteContext<'_>, side: Side, name: &str) -> Option<Tool> {
    let toolchain = context.config.toolchain(name);
    context.tool(side, toolchain.map_or(name, |toolchain| &toolchain.compile)).ok()
}

/// The sources that differ from those of an earlier commit. Nothing if git no longer has that.
pub(super) fn changed_since(
    config: &Config,
    checkout: &Checkout,
    made: Made,
    then: &str,
) -> Result<Option<Vec<String>>> {
    let repo = checkout.repo();
    let diff =
        ["diff-tree", "-r", "--name-only", then, &checkout.commit.sha, "--"].map(String::from);
    let names = repo.run(diff.into_iter().chain(sources_of(made, config, repo.folder())));
    Ok(names.ok().map(|names| names.lines().map(Into::into).collect()))
}

/// Files that the commit does not hold, and that are to have been made from it.
struct Products {
    made: Made,
    files: Vec<PathBuf>,
}

impl Products {
    /// The programs that the command names, or that a script of the commit names in turn; and
    /// failing those, the libraries in the folders that it names.
    fn of_subject(
        context: SuiteContext<'_>,
        checkout: &Checkout,
        command: Option<&str>,
    ) -> Result<Self> {
        let (made, folder) = (Made::Subject, checkout.folder());
        let named = named_paths(context, folder, command);
        if named.is_empty() || checkout.is_scratch() {
            return Ok(Self { made, files: Vec::new() });
        }
        let committed = tracked(&checkout.git()?, folder)?;
        let (scripts, others): (Vec<_>, Vec<_>) =
            named.iter().partition(|it| committed.contains(*it));
        let mut files = Vec::from_iter(others.iter().copied().filter(|it| is_built(it)).cloned());
        let untracked = checkout.untracked_files(context.config)?;
        for script in scripts {
            let text = input::read_text_up_to(script, MAX_SCRIPT_BYTES).unwrap_or_default();
            let words = text.split(|it: char| !it.is_alphanumeric() && !"-+._".contains(it));
            let words = HashSet::<&str>::from_iter(words.filter(|word| *word != "a.out"));
            let is_named = |file: &Path| {
                file.file_name().and_then(|it| it.to_str()).is_some_and(|it| words.contains(it))
            };
            files.extend(untracked.iter().filter(|it| is_named(it) && is_built(it)).cloned());
        }
        if files.is_empty() {
            let is_named = |file: &Path| others.iter().any(|folder| file.starts_with(folder));
            let libraries = untracked.into_iter().filter(|it| input::has_extension(it, &LIBRARIES));
            files.extend(libraries.filter(|it| is_named(it)));
        }
        Ok(Self { made, files })
    }

    fn staleness(&self, config: &Config, checkout: &Checkout) -> Result<Option<String>> {
        let times = self.files.iter().filter_map(|file| Some((modified(file)?, file)));
        // A build renews only the parts that changed, but every report must be written again.
        let deciding = if self.made == Made::Subject { times.max() } else { times.min() };
        let Some((made_at, file)) = deciding else { return Ok(None) };
        // Times alone would mislead after a `git checkout` back and forth.
        let known = self.memory(config, checkout).recall().unwrap_or_default();
        let changed = match known.strip_prefix(&self.stamp()) {
            Some(then) => changed_since(config, checkout, self.made, then)?,
            None => None,
        };
        let source = match changed {
            Some(changed) => changed.into_iter().next(),
            None => self.source_newer_than(made_at, config, checkout)?,
        };
        let Some(source) = source else { return self.vouch(config, checkout).map(|()| None) };
        let name = shown(file, &config.base);
        Ok(Some(format!("`{name}` is older than the last change to `{source}`")))
    }

    fn source_newer_than(
        &self,
        time: SystemTime,
        config: &Config,
        checkout: &Checkout,
    ) -> Result<Option<String>> {
        let (repo, sha) = (checkout.repo(), &checkout.commit.sha);
        let (git, folder) = match checkout.is_scratch() {
            false => (checkout.git()?, checkout.folder()),
            true if repo.resolve("HEAD")? == *sha => (repo.clone(), repo.folder()),
            // No files of this commit lie anywhere, so its date stands for theirs.
            true => {
                let seconds =
                    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
                let is_newer =
                    repo.format(sha, "%ct")?.parse().is_ok_and(|date: u64| date > seconds);
                return Ok(is_newer.then(|| checkout.commit.short_sha().into()));
            }
        };
        let names = git
            .list_files(&["--recurse-submodules"], &sources_of(self.made, config, repo.folder()))?;
        let dated =
            names.into_iter().filter_map(|name| Some((modified(&folder.join(&name))?, name)));
        // Nothing could be newer than a file from the future.
        let now = SystemTime::now();
        Ok(dated.filter(|(at, _)| time < *at && *at <= now).max().map(|(_, name)| name))
    }

    fn vouch(&self, config: &Config, checkout: &Checkout) -> Result<()> {
        match self.files.is_empty() {
            true => Ok(()),
            false => self.memory(config, checkout).keep(&(self.stamp() + &checkout.commit.sha)),
        }
    }

    /// Holds the files' stamp, and a commit whose they were then.
    fn memory(&self, config: &Config, checkout: &Checkout) -> Memory {
        let first = self.files.first().map_or(checkout.folder(), PathBuf::as_path);
        Memory::of(config, &format!("the commit of {} files", self.files.len()), first)
    }

    fn stamp(&self) -> String {
        digest::short(self.files.iter().map(|file| format!("{file:?} {:?}", modified(file))))
    }
}

/// What the subject's command and a runner's name in the checkout, or by way of `{checkout}`.
fn named_paths(context: SuiteContext<'_>, folder: &Path, command: Option<&str>) -> Vec<PathBuf> {
    let top = folder.to_string_lossy();
    let mut paths = Vec::new();
    if let Some(tool) = tool(context, Side::Subject, &context.suite.keys.subject) {
        let words =
            tool.words().iter().filter_map(|word| Some(Path::new(&word[word.find(&*top)?..])));
        let real = words.chain(tool.program()).filter_map(|path| {
            let real = path.canonicalize().ok()?;
            let is_beside = tool.is_in_checkout() && path.starts_with(folder.join(".."));
            (real.starts_with(folder) || is_beside).then_some(real)
        });
        paths.extend(real);
    }
    let words = command
        .unwrap_or_default()
        .split(|it: char| it.is_whitespace() || "=;&|<>()'\"".contains(it));
    let real = words
        .filter_map(|word| folder.join(word.trim_start_matches("{checkout}/")).canonicalize().ok());
    paths.extend(real.filter(|path| path.is_file() && path.starts_with(folder)));
    paths
}

/// Unlike a log that the command writes to.
fn is_built(file: &Path) -> bool {
    file.is_file()
        && (programs::is_executable(file)
            || input::has_extension(file, &LIBRARIES)
            || input::has_extension(file, &BYTECODE))
}

fn tracked(git: &Repo, folder: &Path) -> Result<HashSet<PathBuf>> {
    Ok(git
        .list_files(&["--recurse-submodules"], &[])?
        .iter()
        .map(|name| folder.join(name))
        .collect())
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|file| file.modified()).ok()
}

pub(super) fn shown(file: &Path, folder: &Path) -> String {
    file.strip_prefix(folder).unwrap_or(file).display().to_string()
}
