//! `diffboard merge`.

use std::path::PathBuf;

use diffboard_engine::store::OnConflict;

use crate::context::Context;
use crate::exit::Exit;

/// Join shards of one commit into the store
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  diffboard merge diffboard-data/shards/*.json")]
pub struct Args {
    /// Files from `run --shard`, or manifests from another store
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let project = context.project()?;
    super::run::report(&project, &project.merge(&args.files, OnConflict::Refuse)?, true, context)
}
