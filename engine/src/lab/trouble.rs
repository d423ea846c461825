//! Tells a job that the machine got in the way of from one that failed by itself.

use bstr::ByteSlice;
use rustix::process::Signal;

use super::{End, Job, Output, Scratch};

/// Why a job's end is not the answer of the program that it ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    Killed,
    OutOfMemory,
    /// A sanitizer reserves terabytes that it never touches, and the memory limit refused them.
    SanitizerRefused,
    MissingLibrary,
    MissingLoader,
    MissingStage,
}

/// What starts a program reports these, with this exit status, before the program can say anything.
const AT_START: [(&str, Option<i32>, Trouble); 7] = [
    ("ReserveShadowMemoryRange failed", None, Trouble::SanitizerRefused),
    ("Sanitizer failed to allocate", None, Trouble::SanitizerRefused),
    // The limit is set just after the start, so it can strike at any step of a sanitizer's setup.
    ("ERROR: Failed to mmap", None, Trouble::SanitizerRefused),
    ("Sanitizer: internal allocator is out of memory", None, Trouble::SanitizerRefused),
    ("error while loading shared libraries", Some(127), Trouble::MissingLibrary),
    ("Error loading shared library", Some(127), Trouble::MissingLibrary),
    (": Could not open '/", Some(255), Trouble::MissingLoader),
];

/// A compiler's driver outlives the stage that met the trouble, and reports it in these words.
const FROM_A_DRIVER: [(&str, Trouble); 12] = [
    ("Killed signal terminated program", Trouble::Killed),
    ("Terminated signal terminated program", Trouble::Killed),
    ("unable to execute command: Killed", Trouble::Killed),
    ("unable to execute command: Terminated", Trouble::Killed),
    ("terminated with signal 9", Trouble::Killed),
    ("terminated with signal 15", Trouble::Killed),
    ("out of memory", Trouble::OutOfMemory),
    ("memory exhausted", Trouble::OutOfMemory),
    ("Cannot allocate memory", Trouble::OutOfMemory),
    ("failed to map segment", Trouble::OutOfMemory),
    ("fatal error: cannot execute", Trouble::MissingStage),
    ("unable to execute command: Executable", Trouble::MissingStage),
];

impl Trouble {
    pub fn of(job: &Job, output: &Output, scratch: &Scratch) -> Option<Self> {
        // A shell reports its child's signal as 128 plus the number, and a missing command as 127.
        let by_status = match output.end {
            End::Exited(0) | End::TimedOut | End::Flooded | End::NotStarted(_) => return None,
            End::Signalled(signal) if signal == Signal::KILL.as_raw() => Some(Self::Killed),
            End::Signalled(signal) if signal == Signal::TERM.as_raw() => {
                job.is_compiler.then_some(Self::Killed)
            }
            End::Exited(137 | 143) => job.is_compiler.then_some(Self::Killed),
            End::Exited(127) => job.is_compiler.then_some(Self::MissingStage),
            End::Exited(_) | End::Signalled(_) => None,
        };
        let is_said = |phrase: &str| {
            // A compiler's message shows lines of the source, whose strings may say anything.
            let says =
                |line: &[u8]| line.find(phrase).is_some_and(|at| !line[..at].contains(&b'"'));
            let streams = [&output.stderr, &output.stdout].into_iter();
            streams.filter(|it| it.contains_str(phrase)).flat_map(|it| it.lines()).any(says)
                && !scratch.quotes(phrase)
        };
        let at_start = AT_START.into_iter().filter_map(|(phrase, status, trouble)| {
            status
                .is_none_or(|status| output.end == End::Exited(status))
                .then_some((phrase, trouble))
        });
        let mut phrases = FROM_A_DRIVER.into_iter().filter(|_| job.is_compiler).chain(at_start);
        phrases.find(|(phrase, _)| is_said(phrase)).map(|(_, trouble)| trouble).or(by_status)
    }

    /// Whether a second try with the machine to itself might go better.
    pub fn may_pass(self) -> bool {
        matches!(self, Self::Killed | Self::OutOfMemory | Self::SanitizerRefused)
    }

    /// Continues a sentence that starts with the side.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Killed => "was killed, as happens when the machine runs out of memory; run again",
            Self::OutOfMemory | Self::SanitizerRefused => {
                "ran out of memory; run again, or raise the toolchain's `memory_mib`"
            }
            Self::MissingLibrary => {
                "lacks a shared library; LD_LIBRARY_PATH is not passed on, so start the command \
                 or the runner with `env LD_LIBRARY_PATH=DIR`"
            }
            Self::MissingLoader => {
                "has no dynamic loader for the emulator; link with -static, or set the runner to \
                 `qemu-ARCH -L SYSROOT`"
            }
            Self::MissingStage => "could not start a program that it calls; check its installation",
        }
    }
}
