//! The manifest that a commit is held against.

use std::path::Path;

use diffboard_manifest::{Commit, Manifest, wording};

use crate::git::Repo;
use crate::project::Project;
use crate::{Error, Result, input, store};

pub(super) struct Baseline {
    /// Or else what to run to get it.
    pub manifest: Result<Manifest, String>,
    /// The commit from which the change starts, for the paths that it touches.
    pub fork: Option<String>,
}

pub(super) fn find(
    project: &Project,
    repo: &Repo,
    head: &str,
    base: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Baseline> {
    let recorded_before = |sha: &str| repo.nearest_ancestor(sha, |other| project.store.has(other));
    let (mut manifest, fork) = match base {
        Some(file) if input::has_extension(Path::new(file), &["json"]) => {
            let manifest = store::read_manifest(Path::new(file))?;
            let fork = Some(manifest.commit.sha.clone());
            (Some(manifest), fork)
        }
        Some(revision) => {
            let fork = fork_point(repo, revision, head, notes)?;
            let has_same_inputs = |sha: &String| {
                repo.commits_touching(sha, &fork, &project.config.project.inputs)
                    .is_ok_and(|between| between.is_empty())
            };
            let stand_in = match project.store.has(&fork) {
                true => Some(fork.clone()),
                false => recorded_before(&fork)?.map(|(sha, _)| sha).filter(has_same_inputs),
            };
            let Some(sha) = stand_in else {
                let short = wording::short_sha(&fork);
                let why = format!("{short} has no manifest; run `diffboard run --commit {short}`");
                return Ok(Baseline { manifest: Err(why), fork: Some(fork) });
            };
            (Some(project.store.load(&sha)?), Some(fork))
        }
        None => {
            let fork = recorded_before(head)?.map(|(sha, _)| sha);
            (fork.as_ref().map(|sha| project.store.load(sha)).transpose()?, fork)
        }
    };
    while let Some(blind) = manifest.take_if(|manifest| !manifest.judged_anything()) {
        notes.push(format!(
            "Nothing was judged at {}, so it cannot be the baseline.",
            blind.commit.short_sha()
        ));
        manifest =
            recorded_before(&blind.commit.sha)?.map(|(sha, _)| project.store.load(&sha)).transpose()?;
    }
    if manifest.is_none() {
        notes.push("No earlier commit has verdicts, so every case counts as added.".into());
    }
    Ok(Baseline { manifest: Ok(manifest.unwrap_or_else(|| Manifest::new(Commit::default()))), fork })
}

/// What `revision` has fixed since the two parted must not read as the head's regression.
fn fork_point(repo: &Repo, revision: &str, head: &str, notes: &mut Vec<String>) -> Result<String> {
    let base = repo.resolve(revision)?;
    let fork = repo.run(["merge-base", &base, head]).map_err(|_| {
        Error::usage(format!(
            "`{revision}` and the head share no history here; in a shallow clone, run `git fetch --unshallow`"
        ))
    })?;
    if fork == head {
        notes.push(format!(
            "`{revision}` already holds this commit, so it is compared with itself and no change can show."
        ));
    } else if fork != base {
        notes.push(format!(
            "The baseline is {}, where this branch left `{revision}`.",
            wording::short_sha(&fork)
        ));
    }
    Ok(fork)
}
