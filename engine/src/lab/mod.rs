//! Runs other programs so that none can disturb another, outlive the run, or be misjudged.

mod interrupt;
mod janitor;
mod job;
mod message;
mod observed;
mod process;
mod scratch;
mod trouble;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use bstr::ByteSlice;
use rustix::process::{Resource, Signal};

pub(crate) use interrupt::take_interrupt;
pub use interrupt::{check_interrupt, handle_interrupts};
pub use job::{End, Job, Output, quote};
pub use message::{
    CRASH_PHRASES, excerpt, gist, hides_a_crash, unquoted_gist, without_name_numbers,
    without_numbers,
};
pub use observed::{Failure, Observation, Observed, Ran};
pub use scratch::Scratch;

use crate::{Error, Result};
use janitor::Janitor;
use trouble::Trouble;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
/// How much of a job's output `-vv` shows.
const LOGGED_LINES: usize = 20;
/// Below this, a tool's failure may be the disk's.
const MIN_FREE_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub struct Lab {
    root: PathBuf,
    timeout: Option<Duration>,
    scratches: AtomicU64,
    /// The longest that a hasty program and a hasty compiler took to end, in milliseconds.
    slowest: [AtomicU64; 2],
    /// Shared by ordinary jobs, and held alone by a retry.
    machine: RwLock<()>,
    janitor: Janitor,
}

impl Lab {
    pub fn new(timeout: Option<Duration>) -> Result<Self> {
        let root =
            fs_err::canonicalize(tempfile::Builder::new().prefix("diffboard-").tempdir()?.keep())?;
        let no_core = rustix::process::Rlimit {
            current: Some(0),
            ..rustix::process::getrlimit(Resource::Core)
        };
        rustix::process::setrlimit(Resource::Core, no_core).map_err(std::io::Error::from)?;
        let janitor = Janitor::start(&root)?;
        Ok(Self {
            root,
            timeout,
            scratches: AtomicU64::new(0),
            slowest: Default::default(),
            machine: RwLock::new(()),
            janitor,
        })
    }

    /// The limit for a job that sets none of its own.
    pub fn timeout(&self) -> Duration {
        self.timeout_or(DEFAULT_TIMEOUT)
    }

    /// The user's `--timeout`, or else the limit that suits this kind of job.
    pub fn timeout_or(&self, default: Duration) -> Duration {
        self.timeout.unwrap_or(default)
    }

    pub fn scratch(&self) -> Result<Scratch> {
        // Every name has the same length, since a program can see its path on its stack.
        Scratch::create(
            self.root.join(format!("{:08x}", self.scratches.fetch_add(1, Ordering::Relaxed))),
        )
    }

    /// Runs a job. One that timed out, was killed or ran out of memory gets a second try with the
    /// machine to itself.
    pub fn run(&self, scratch: &Scratch, job: &Job) -> Result<Ran> {
        let timeout = job.timeout.unwrap_or(self.timeout());
        let slowest = &self.slowest[usize::from(job.is_compiler)];
        // A quarter of the limit, unless jobs have been seen to need more.
        let usual = Duration::from_millis(3 * slowest.load(Ordering::Relaxed));
        let first_limit = if job.is_hasty { usual.clamp(timeout / 4, timeout) } else { timeout };
        let inputs = job.is_hasty.then(|| scratch.entries());
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let (mut job, mut output) = (Cow::Borrowed(job), self.attempt(scratch, job, first_limit)?);
        if Trouble::of(&job, &output, scratch) == Some(Trouble::SanitizerRefused) {
            job = Cow::Owned(job.into_owned().memory_limit(None));
            output = self.attempt(scratch, &job, timeout)?;
        }
        drop(shared);
        let timed_out = output.end == End::TimedOut;
        let was_hindered = output.end == End::Signalled(Signal::TERM.as_raw())
            || Trouble::of(&job, &output, scratch).is_some_and(Trouble::may_pass);
        if (timed_out || was_hindered) && job.patience > 0 {
            inputs.inspect(|inputs| scratch.keep_only(inputs));
            let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
            output = self.attempt(scratch, &job, timeout * job.patience)?;
            output.was_slow = timed_out && output.elapsed > timeout;
        }
        if job.is_hasty && output.end != End::TimedOut {
            slowest.fetch_max(output.elapsed.as_millis() as u64, Ordering::Relaxed);
        }
        check_interrupt()?;
        check_disk(scratch.path())?;
        if matches!(output.end, End::NotStarted(_) | End::Exited(126)) {
            check_executable(scratch.path())?;
        }
        job.check_watched()?;
        Ok(Ran::new(&job, output, scratch))
    }

    fn attempt(&self, scratch: &Scratch, job: &Job, timeout: Duration) -> Result<Output> {
        tracing::info!("{}: {}", job.side, job.shell_line());
        let output = process::run(job, scratch.path(), self.janitor.mark(), timeout)?;
        tracing::debug!(
            "{}: it {} after {:.0?} in {}{}",
            job.side,
            output.end,
            output.elapsed,
            job.folder.as_deref().unwrap_or(scratch.path()).display(),
            [&output.stderr[..], &output.stdout]
                .concat()
                .lines()
                .take(LOGGED_LINES)
                .map(|line| format!("\n  | {:.200}", line.to_str_lossy()))
                .collect::<String>()
        );
        Ok(output)
    }
}

fn check_executable(path: &Path) -> Result<()> {
    let flags = rustix::fs::statvfs(path).map_err(std::io::Error::from)?.f_flag;
    if !flags.contains(rustix::fs::StatVfsMountFlags::NOEXEC) {
        return Ok(());
    }
    Err(Error::Fatal(format!(
        "programs cannot run in {}, which is mounted noexec; set TMPDIR to another folder",
        std::env::temp_dir().display()
    )))
}

pub(crate) fn check_disk(path: &Path) -> Result<()> {
    if free_bytes(path)? < MIN_FREE_BYTES { Err(disk_full(path)) } else { Ok(()) }
}

pub(crate) fn free_bytes(path: &Path) -> Result<u64> {
    let disk = rustix::fs::statvfs(path).map_err(std::io::Error::from)?;
    Ok(match (disk.f_files > 0 && disk.f_favail == 0, disk.f_blocks) {
        (true, _) => 0,
        // Some file systems have no size.
        (false, 0) => u64::MAX,
        (false, _) => disk.f_bavail.saturating_mul(disk.f_frsize),
    })
}

pub(crate) fn disk_full(path: &Path) -> Error {
    Error::Fatal(format!(
        "the disk that holds {} is full; free some space, or set TMPDIR",
        path.display()
    ))
}
