//! `--for`: judges new seeds until the time is up.

use std::time::Duration;

use diffboard_engine::Session;
use diffboard_engine::config::SuiteConfig;

use crate::context::Context;
use crate::exit::Exit;

pub fn duration(text: &str) -> Result<Duration, String> {
    Err(format!("cannot hunt for {text} yet"))
}

/// `session.checkout` is absent for `try`.
pub fn run(
    _session: &Session<'_>,
    _suites: &[&SuiteConfig],
    _length: Duration,
    _context: &Context,
) -> anyhow::Result<Exit> {
    anyhow::bail!("`--for` is not built yet")
}
