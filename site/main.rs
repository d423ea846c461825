//! The `diffboard` command.

mod board;
mod cli;
mod commands;
mod context;
mod data;
mod exit;
mod progress;
mod report;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    cli.command.run(&cli.context).unwrap_or_else(|error| exit::report(&error)).into()
}
