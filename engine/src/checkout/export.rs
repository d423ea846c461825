//! A commit's files in a scratch folder.

use std::path::{Path, PathBuf};

use diffboard_manifest::wording;

use crate::git::{Repo, output_of};
use crate::lab::check_disk;
use crate::{Engine, Result};

/// A clone that borrows the repository's objects, so a build can still ask git for its version.
pub fn commit(engine: &Engine, repo: &Repo, sha: &str, scratch: &Path) -> Result<PathBuf> {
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
