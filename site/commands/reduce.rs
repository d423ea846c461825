//! `diffboard reduce`.

use std::path::PathBuf;

use super::repro::{Folder, Target};
use crate::context::{Context, Format};
use crate::exit::Exit;

const EXAMPLES: &str = "\
Examples:
  diffboard reduce layout/20260830-r17
  diffboard reduce layout/20260830-r17 --commit v1.2 --out small";

/// Shrink a divergence for as long as it keeps its signature
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The folder to write the reduced case to [default: reduced-CASE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let format = context.format_among(&[Format::Text, Format::Json])?;
    let project = context.project()?;
    args.target.open(context, &project, |found| {
        found.require_finding()?;
        let folder = Folder::claim(args.out, "reduced", &found.case)?;
        let (reduced, case) = found.reduce()?;
        folder.write(&reduced.repro, &case, found.checkout)?;
        folder.report(&project, &case, Some(&reduced), format)?;
        Ok(Exit::Fine)
    })
}
