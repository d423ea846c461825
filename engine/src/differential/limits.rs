//! How long a job may take, and how often a program is run again.

use std::time::Duration;

use diffboard_manifest::Side;

use super::{Compiler, Executor, Program, Run};
use crate::Result;
use crate::lab::{End, Job, Observation, Output};

pub const OUTPUT_LIMIT_BYTES: usize = 1 << 20;
/// A build that confirms a failure is run this often.
const REPEATS: usize = 8;
/// A wild pointer often crashes many times running by chance.
pub(super) const CRASH_REPEATS: usize = 24;
/// The repeats end early once they have taken this much CPU time, or ten times as long.
const REPEAT_CPU: Duration = Duration::from_millis(300);

impl Executor<'_> {
    /// Gives a program's job its side and its limits.
    pub(super) fn limit(&self, job: Job, compiler: &Compiler<'_>, own: Option<Duration>) -> Job {
        let job = job.blaming(compiler.side()).output_limit(OUTPUT_LIMIT_BYTES);
        let limit = own.unwrap_or(self.time_limit());
        match self.rules.endless_after.filter(|_| self.is_endless(compiler)) {
            Some(endless) => job.timeout(endless.min(limit)).patience(self.is_patient.into()),
            None => self.hurry(job.timeout(limit).patience(self.rules.patience), compiler.side()),
        }
    }

    /// Only the subject's last try needs the whole limit.
    pub(super) fn hurry(&self, job: Job, side: Side) -> Job {
        match (side, self.is_patient) {
            (Side::Subject, true) => job.hasty(),
            (Side::Subject, false) => job.hasty().patience(0),
            _ => job,
        }
    }

    pub fn time_limit(&self) -> Duration {
        self.context.lab().timeout_or(self.rules.time_limit)
    }

    pub(super) fn time_limit_of(&self, program: &Program) -> Duration {
        program.time_limit.unwrap_or(self.time_limit())
    }

    /// Whether a time-out of this compiler's program means that the program itself never ends.
    pub(super) fn is_endless(&self, compiler: &Compiler<'_>) -> bool {
        self.rules.endless_after.is_some() && compiler.side() != Side::Subject
    }
}

/// One run, or several without those that are like the one before.
pub(super) fn repeated(
    is_repeat: bool,
    run: impl Fn(usize) -> Result<(Observation<Run>, Option<Output>)>,
) -> Result<Vec<Observation<Run>>> {
    let (mut runs, mut cpu, mut elapsed) = (Vec::new(), Duration::ZERO, Duration::ZERO);
    for repeat in usize::from(is_repeat).. {
        let (observed, output) = run(repeat)?;
        runs.push(observed);
        let Some(output) = output.filter(|_| is_repeat) else { break };
        (cpu, elapsed) = (cpu + output.cpu, elapsed + output.elapsed);
        let most = if matches!(output.end, End::Signalled(_)) { CRASH_REPEATS } else { REPEATS };
        if repeat >= most
            || cpu > REPEAT_CPU
            || elapsed > 10 * REPEAT_CPU
            || output.end == End::TimedOut
        {
            break;
        }
    }
    runs.dedup();
    Ok(runs)
}

/// An emulator gives a program the same addresses every time, unless something moves them: the
/// environment moves the stack, and with glibc's `malloc` a threshold of nothing moves the heap.
pub(super) fn varied(job: Job, repeat: usize) -> Job {
    let job = job.env("DIFFBOARD_PADDING", "-".repeat(48 * repeat));
    match repeat % 2 == 1 && job.is_emulated() {
        true => job
            .env("QEMU_STACK_SIZE", format!("{}M", 8 + repeat))
            .env("MALLOC_MMAP_THRESHOLD_", "0"),
        false => job,
    }
}
