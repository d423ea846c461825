//! Hunts on new seeds until the time is up, and keeps one case of each signature.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use diffboard_manifest::{Bucket, Case, Commit, Group, Row, State, Suite, Tally};

use crate::config::{MAX_CASES, Strings, SuiteConfig};
use crate::run::OpenSuite;
use crate::store::{Finding, Hunt, PlainCommands};
use crate::{Result, SuiteContext, atomic};

/// Beside the config, with a folder for each suite.
pub const FOLDER: &str = "diffboard-found";
/// A round is not cut short, so this is about how late a hunt may end.
const ROUND: Duration = Duration::from_secs(20);

/// Everything that one suite's hunt judged.
pub struct Hunted {
    pub suite: Suite,
    pub cases: Vec<Case>,
    pub kept: Vec<Kept>,
    /// Where the files are, if a suite of this oracle can take them as its `files`.
    pub fixed_cases: Option<PathBuf>,
    first_seed: u64,
    took: Duration,
}

/// The smallest case of a signature.
pub struct Kept {
    pub id: String,
    pub path: PathBuf,
    /// If not, an earlier hunt found the signature, and its file stands.
    pub is_new: bool,
    size: Option<u32>,
    commands: PlainCommands,
}

impl Hunted {
    /// What the store keeps of it. `name` is the suite's, and `started` the time at which the whole run began.
    pub fn record(&self, name: &str, commit: &Commit, started: &str) -> Hunt {
        let findings = Group::all(self.cases.iter().filter(|case| case.state().is_finding()));
        let finding = |group: Group<'_>| {
            // Only the case that was kept as a file still has its evidence.
            let is_kept = |case: &&Case| self.kept.iter().any(|kept| kept.id == case.id);
            let smallest = group.cases.iter().copied().find(is_kept).unwrap_or(group.leader());
            let kept = self.kept.iter().find(|kept| kept.id == smallest.id);
            let commands = kept.map(|kept| kept.commands.clone()).unwrap_or_default();
            Finding { cases: group.cases.len(), commands, smallest: smallest.clone() }
        };
        Hunt {
            commit: commit.clone(),
            findings: findings.into_iter().map(finding).collect(),
            first_seed: self.first_seed,
            name: name.into(),
            seconds: self.took.as_secs(),
            started: started.into(),
            suite: self.suite.clone(),
            tally: Tally::of(&self.cases),
        }
    }
}

/// A seed that no baseline is likely to hold, small enough for every generator.
pub fn fresh_seed() -> u64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    (1 << 30) + (now.as_micros() as u64).wrapping_mul(0x9e37_79b9) % (1 << 30)
}

/// Whether the suite's cases come from a seed.
pub fn is_seeded(context: SuiteContext<'_>) -> Result<bool> {
    let suite = variant(context.suite, Some((1, 1)), Strings::default());
    let opened = OpenSuite::open(SuiteContext { suite: &suite, ..context })?;
    Ok(opened.oracle.describe().conditions.contains_key("seed"))
}

pub fn hunt(context: SuiteContext<'_>, first_seed: u64, length: Duration) -> Result<Hunted> {
    // No seed comes twice, so nothing is worth a place on disk.
    let (suite, context) = (context.suite, SuiteContext { cache_folder: None, ..context });
    let folder = context.config.base.join(FOLDER).join(&suite.name);
    let (started, jobs) = (Instant::now(), context.engine.jobs);
    let (mut whole, mut cases, mut kept) = (None::<Suite>, Vec::new(), BTreeMap::new());
    let (mut seeds, mut count) = (0, jobs);
    while count > 0 {
        let round_started = Instant::now();
        let round = variant(suite, Some((first_seed + seeds as u64, count)), Strings::default());
        let opened = OpenSuite::open(SuiteContext { suite: &round, ..context })?;
        let (judged, mut found) = opened.judge(None, false)?;
        let whole = whole.get_or_insert_with(|| judged.clone());
        whole.titles.extend(judged.titles);
        whole.warnings.extend(judged.warnings);
        keep(&opened, &mut found, &folder, &mut kept)?;
        let lacks_a_tool = found.iter().all(|case| case.is_in(Bucket::ToolMissing));
        cases.append(&mut found);
        seeds += count;
        let left =
            if lacks_a_tool { Duration::ZERO } else { length.saturating_sub(started.elapsed()) };
        count = next_count(count, round_started.elapsed(), left, jobs)
            .min(MAX_CASES.saturating_sub(cases.len()));
    }
    let mut whole = whole.expect("there is always a first round");
    whole.conditions.remove("corpus");
    whole.conditions.insert("count".into(), seeds.to_string());
    let of_files = variant(suite, None, Strings::One(folder.to_string_lossy().into_owned()));
    let fixed_cases = (!kept.is_empty()
        && suite.kind.keys.contains(&"files")
        && OpenSuite::open(SuiteContext { suite: &of_files, ..context }).is_ok())
    .then_some(folder);
    let (kept, took) = (kept.into_values().collect(), started.elapsed());
    Ok(Hunted { suite: whole, cases, kept, fixed_cases, first_seed, took })
}

fn variant(suite: &SuiteConfig, seeds: Option<(u64, usize)>, files: Strings) -> SuiteConfig {
    let mut keys = suite.keys.clone();
    ((keys.seed, keys.count), keys.files) = (seeds.unzip(), files);
    SuiteConfig { name: suite.name.clone(), kind: suite.kind, keys, section: suite.section.clone() }
}

/// As many cases as fit in a round at the last one's pace, growing by steps since that pace is noisy.
fn next_count(last_count: usize, last_took: Duration, left: Duration, jobs: usize) -> usize {
    if left.is_zero() {
        return 0;
    }
    let fitting = last_count as f64 * left.min(ROUND).div_duration_f64(last_took);
    (fitting as usize).clamp(jobs.min(last_count), 4 * last_count)
}

/// Writes each case that is the smallest of its signature so far, and drops the evidence of the others.
fn keep(
    opened: &OpenSuite<'_>,
    found: &mut [Case],
    folder: &Path,
    kept: &mut BTreeMap<String, Kept>,
) -> Result<()> {
    found.sort_by_key(|case| (case.size, case.id.len(), case.id.clone()));
    for case in found.iter_mut().filter(|case| case.state() != State::Unjudged) {
        let Some(signature) = case.signature.clone() else { continue };
        let earlier = kept.get(&signature);
        if earlier.is_some_and(|earlier| earlier.size <= case.size) {
            case.evidence.clear();
            continue;
        }
        let repro = opened.repro(opened.index_of(case.name())?)?;
        let Some((name, source)) = repro.files.first() else { continue };
        let path =
            folder.join(&signature).with_extension(Path::new(name).extension().unwrap_or_default());
        let is_new = earlier.map_or(!path.exists(), |earlier| earlier.is_new);
        if is_new {
            atomic::replace(&path, |file| file.write_all(source))?;
        }
        let commands = opened.plain_commands(case.name()).unwrap_or_default();
        kept.insert(
            signature,
            Kept { id: case.id.clone(), path, is_new, size: case.size, commands },
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_grow_by_steps_and_shrink_to_the_time_left() {
        let next = |count, took, left| {
            next_count(count, Duration::from_secs(took), Duration::from_secs(left), 2)
        };
        assert_eq!(
            [next(2, 1, 600), next(40, 10, 600), next(40, 10, 5), next(2, 30, 1), next(40, 10, 0)],
            [8, 80, 20, 2, 0]
        );
    }
}
