//! One version of a test, to be laid over commits that have another or none.

use std::path::{Path, PathBuf};

use crate::checkout::{Checkout, Source};
use crate::config::SuiteConfig;
use crate::oracle::Kind;
use crate::project::Project;
use crate::{Engine, Error, Result, SuiteContext, input};

pub(super) struct TestFiles {
    /// The case's input, by which a stored verdict is known to be of this version.
    pub input: String,
    /// A sha, or `the work tree`.
    pub origin: String,
    /// The folder that the files are copied from.
    from: PathBuf,
    /// The test's own files, which replace a commit's.
    own: Vec<PathBuf>,
    /// What else lies in its folder. It may need any of it, so a commit gets what it lacks.
    neighbours: Vec<PathBuf>,
    /// Keeps `from` on disk.
    _checkout: Option<Checkout>,
}

impl TestFiles {
    /// The test as a commit has it, or else the work tree. None if it is no part of the repository.
    pub fn find(
        project: &Project,
        engine: &Engine,
        suite: &SuiteConfig,
        name: &str,
        commit: Option<&str>,
    ) -> Result<Option<Self>> {
        let export =
            |sha| project.checkout(engine, &Source { no_build: true, ..Source::commit(sha) });
        let checkout = commit.map(export).transpose()?;
        let context = SuiteContext::new(engine, &project.config, suite, checkout.as_ref());
        let found = match Kind::of(suite).case_files.map(|find| find(context, name)) {
            Some(Ok(Some(found))) => found,
            None | Some(Ok(None) | Err(Error::Input(_))) => return Ok(None),
            Some(Err(error)) => return Err(error),
        };
        let from = crate::input::normalise(&context.checkout_folder());
        let inside = |path: &PathBuf| Some(path.strip_prefix(&from).ok()?.to_owned());
        let Some(test) = found.paths.first().and_then(inside) else { return Ok(None) };
        let mut own =
            Vec::from_iter(found.paths.iter().filter(|it| it.is_file()).filter_map(inside));
        let neighbours = match test.parent().filter(|folder| *folder != Path::new("")) {
            Some(folder) => input::files_below(&from.join(folder))?,
            None => {
                // At the top of a repository, a test's headers and sources may be the code under test.
                own.retain(|file| *file == test || !input::has_extension(file, &["c", "h"]));
                Vec::new()
            }
        };
        let neighbours = neighbours.iter().filter_map(inside).collect();
        let origin = commit.unwrap_or("the work tree").into();
        Ok(Some(Self { input: found.input, origin, from, own, neighbours, _checkout: checkout }))
    }

    /// Copies the files into a scratch checkout that is built already, so the build is the commit's own.
    pub fn lay_over(&self, checkout: &Checkout) -> Result<()> {
        let top = checkout.folder();
        let lacking = self.neighbours.iter().filter(|file| !top.join(file).exists());
        for file in Vec::from_iter(lacking).into_iter().chain(&self.own) {
            let target = top.join(file);
            fs_err::create_dir_all(target.parent().unwrap_or(top))?;
            // Writing through a link would change the file that it points to.
            let _ = std::fs::remove_file(&target);
            fs_err::copy(self.from.join(file), target)?;
        }
        Ok(())
    }
}
