//! One attempt at a job: start it, read it without polling, and leave none of it behind.

use std::ffi::OsStr;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{
    Pid, PidfdFlags, Resource, Rlimit, Signal, kill_process_group, pidfd_open, prlimit,
};

use wait4::Wait4;

use super::interrupt::{check_interrupt, waker};
use super::{End, Job, Output, janitor};
use crate::Result;

const FILE_LIMIT_BYTES: u64 = 2 << 30;
const BUSY_RETRIES: u32 = 10;

pub(super) fn run(job: &Job, scratch: &Path, mark: &Path, timeout: Duration) -> Result<Output> {
    check_interrupt()?;
    let started = Instant::now();
    let (stdout, stdout_writer) = io::pipe()?;
    let mut streams = vec![Stream::new(stdout)?];
    let stderr_writer = if job.one_pipe {
        stdout_writer.try_clone()?
    } else {
        let (stderr, writer) = io::pipe()?;
        streams.push(Stream::new(stderr)?);
        writer
    };
    let spawned = spawn(
        command(job, scratch, mark).stdin(input(job)?).stdout(stdout_writer).stderr(stderr_writer),
    );
    let (end, cpu) = match spawned {
        Ok(child) => supervise(child, job, &mut streams, started + timeout)?,
        // These say something of the machine, not of the program.
        Err(error)
            if is_any(
                &error,
                &[Errno::AGAIN, Errno::NOMEM, Errno::MFILE, Errno::NFILE, Errno::TXTBSY],
            ) =>
        {
            return Err(error.into());
        }
        Err(error) => (End::NotStarted(error.to_string()), Duration::ZERO),
    };
    let mut bytes = streams.into_iter().map(|stream| stream.bytes);
    let (stdout, stderr) = (bytes.next().unwrap_or_default(), bytes.next().unwrap_or_default());
    Ok(Output { end, stdout, stderr, elapsed: started.elapsed(), cpu, was_slow: false })
}

fn command(job: &Job, scratch: &Path, mark: &Path) -> Command {
    let program = job.argv.first().cloned().unwrap_or_default();
    let folder = job.folder.as_deref().unwrap_or(scratch);
    let mut command =
        Command::new(binary_on_path(job, &program, folder).unwrap_or((&program).into()));
    command.arg0(&program);
    if !job.trusted {
        command
            .env_clear()
            .envs([("LC_ALL", "C"), ("TZ", "UTC")])
            .envs([("HOME", scratch), ("TMPDIR", scratch)]);
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    }
    command.args(job.argv.iter().skip(1)).envs(job.env.iter().cloned()).env(janitor::MARK, mark);
    command.current_dir(folder).process_group(0);
    command
}

/// Where the job's `PATH` has a binary. Given a bare name and a new environment, `Command` forks,
/// which copies our page tables. Only a script needs that, since it may lack its `#!`.
fn binary_on_path(job: &Job, name: &OsStr, folder: &Path) -> Option<PathBuf> {
    (!name.as_encoded_bytes().contains(&b'/')).then_some(())?;
    let own = job.env.iter().rfind(|(key, _)| key == "PATH").map(|(_, path)| path.clone());
    let path = which::which_in(name, own.or_else(|| std::env::var_os("PATH")), folder).ok()?;
    let file = object::ReadCache::new(std::fs::File::open(&path).ok()?);
    object::FileKind::parse(&file).is_ok().then_some(path)
}

/// A file, and not a pipe, so that a program can seek in its input as it can under a shell's `<`.
fn input(job: &Job) -> io::Result<Stdio> {
    let Some(bytes) = &job.stdin else { return Ok(Stdio::null()) };
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file.into())
}

/// A program that was just written is busy until every other thread's child has let go of it.
fn spawn(command: &mut Command) -> io::Result<Child> {
    for attempt in 0..BUSY_RETRIES {
        match command.spawn() {
            Err(error) if is_any(&error, &[Errno::TXTBSY]) => {
                std::thread::sleep(Duration::from_millis(1 << attempt))
            }
            other => return other,
        }
    }
    command.spawn()
}

fn is_any(error: &io::Error, kinds: &[Errno]) -> bool {
    Errno::from_io_error(error).is_some_and(|errno| kinds.contains(&errno))
}

fn supervise(
    mut child: Child,
    job: &Job,
    streams: &mut [Stream],
    deadline: Instant,
) -> Result<(End, Duration)> {
    let pid = Pid::from_child(&child);
    let file_limit = (!job.trusted).then_some(FILE_LIMIT_BYTES);
    for (resource, limit) in
        [(Resource::Data, job.memory_limit_bytes), (Resource::Fsize, file_limit)]
    {
        // This fails only if the child is gone, or under a lower limit already.
        let _ =
            limit.map(|_| prlimit(Some(pid), resource, Rlimit { current: limit, maximum: limit }));
    }
    let stopped = wait(pid, job.output_limit_bytes, streams, deadline);
    // The leader is not reaped yet, so its group's id cannot have passed to a stranger.
    let _ = kill_process_group(pid, Signal::KILL);
    let _ = child.kill();
    let wait4::ResUse { status, rusage } = child.wait4()?;
    let stopped = stopped?;
    // An orphan may hold a pipe open for ever: take what is in it now, and do not wait for its end.
    let flooded = drain(streams, job.output_limit_bytes)?;
    let end = match (stopped, status.signal()) {
        (Some(end), _) => end,
        _ if flooded => End::Flooded,
        (None, Some(signal)) => End::Signalled(signal),
        (None, None) => End::Exited(status.code().unwrap_or(-1)),
    };
    Ok((end, rusage.utime + rusage.stime))
}

/// Reads until the process ends, or returns why it must be stopped.
fn wait(
    pid: Pid,
    limit_bytes: usize,
    streams: &mut [Stream],
    deadline: Instant,
) -> Result<Option<End>> {
    let exit = pidfd_open(pid, PidfdFlags::empty()).map_err(io::Error::from)?;
    loop {
        let left = deadline.saturating_duration_since(Instant::now());
        let open = streams.iter().filter(|stream| stream.is_open).map(|stream| stream.pipe.as_fd());
        let sources = [exit.as_fd()].into_iter().chain(open).chain(waker().map(AsFd::as_fd));
        let mut sources: Vec<PollFd<'_>> =
            sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        match poll(&mut sources, Timespec::try_from(left).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => check_interrupt()?,
            Err(error) => return Err(io::Error::from(error).into()),
        }
        if !sources[0].revents().is_empty() {
            return Ok(None);
        }
        if drain(streams, limit_bytes)? {
            return Ok(Some(End::Flooded));
        }
        if left.is_zero() {
            return Ok(Some(End::TimedOut));
        }
    }
}

/// Reads what is there without blocking, and says whether a stream went past the limit.
fn drain(streams: &mut [Stream], limit_bytes: usize) -> io::Result<bool> {
    for stream in streams.iter_mut().filter(|stream| stream.is_open) {
        let room = (limit_bytes + 1).saturating_sub(stream.bytes.len());
        match (&stream.pipe).take(room as u64).read_to_end(&mut stream.bytes) {
            Ok(_) => stream.is_open = false,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
    }
    Ok(streams.iter().any(|stream| stream.bytes.len() > limit_bytes))
}

struct Stream {
    pipe: PipeReader,
    bytes: Vec<u8>,
    is_open: bool,
}

impl Stream {
    fn new(pipe: PipeReader) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self { pipe, bytes: Vec::new(), is_open: true })
    }
}
