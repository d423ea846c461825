//! The scratch folder of one trial. It records each change as a line of `sh`, for a reader to repeat.

use std::fs::{File, FileTimes};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use diffboard_manifest::Side;

use crate::Result;
use crate::lab::{End, Job, Lab, Observed, Ran, Scratch};
use crate::oracle::Repro;
use crate::oracles::families::ablate::Edit;
use crate::oracles::families::step::{StepResult, require_tool};

pub struct WorkDir<'a> {
    lab: &'a Lab,
    scratch: Scratch,
    /// The files and commands so far.
    pub recording: Repro,
}

impl<'a> WorkDir<'a> {
    pub fn new(lab: &'a Lab) -> Result<Self> {
        Ok(Self { lab, scratch: lab.scratch()?, recording: Repro::default() })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name).components().collect()
    }

    pub fn absolute(&self, name: &str) -> String {
        self.path(name).to_string_lossy().into_owned()
    }

    pub fn read(&self, name: &str) -> std::io::Result<Vec<u8>> {
        fs_err::read(self.path(name))
    }

    /// Writes a file without recording it, since a reproducer's commands make it themselves.
    pub fn place(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.scratch.write(name, bytes).map(drop)
    }

    /// Writes a file, and records it as one that the reproducer comes with.
    pub fn write(&mut self, name: &str, text: &str) -> Result<()> {
        self.recording.files.push((name.to_owned(), text.into()));
        self.place(name, text.as_bytes())
    }

    /// Records a line of `sh`, in which each `{}` stands for one of `words`.
    pub fn record(&mut self, template: &str, words: &[&str]) {
        let quoted = words.iter().map(|word| self.quote(word)).chain([String::new()]);
        let line = template.split("{}").zip(quoted).map(|(text, word)| text.to_owned() + &word);
        self.recording.commands.push(line.collect());
    }

    /// Records a command, at the `{}` of `template`.
    pub fn record_command(&mut self, template: &str, env: &[(String, String)], argv: &[String]) {
        let assignments = env.iter().map(|(name, value)| format!("{name}={}", self.quote(value)));
        let words: Vec<_> = assignments.chain(argv.iter().map(|word| self.quote(word))).collect();
        self.recording.commands.push(template.replace("{}", &words.join(" ")));
    }

    /// Quotes a word for `sh`, with `"$PWD"` in place of this folder's path.
    fn quote(&self, word: &str) -> String {
        let piece = |piece: &str| match piece {
            "" => String::new(),
            _ => shlex::try_quote(piece).unwrap_or_default().into_owned(),
        };
        let quoted = word.split(&self.absolute("")).map(piece).collect::<Vec<_>>().join("\"$PWD\"");
        if quoted.is_empty() { "''".into() } else { quoted }
    }

    pub fn run(&self, job: &Job) -> Result<Ran> {
        self.lab.run(&self.scratch, job)
    }

    /// Runs and records a tool of the harness, such as gcc, which has to succeed.
    pub fn run_tool<S: ToString>(&mut self, argv: &[S]) -> StepResult<Observed<()>> {
        let argv: Vec<String> = argv.iter().map(S::to_string).collect();
        require_tool(&argv[0])?;
        self.record_command("{}", &[], &argv);
        let job = Job::new(Side::Harness, &argv);
        self.run_or_fail(&job, |end| format!("ran {}, which {end}", argv[0]))
    }

    /// Runs a job that has to succeed. `failure` continues the sentence "the harness ...".
    pub fn run_or_fail(
        &self,
        job: &Job,
        failure: impl FnOnce(&End) -> String,
    ) -> StepResult<Observed<()>> {
        let ran = self.run(job)?;
        Ok(ran.observe(|run| if run.succeeded() { Ok(()) } else { Err(failure(&run.end)) })?)
    }

    pub fn link(&mut self, target: &Path, link: &str) -> Result<()> {
        self.record("ln -s {} {}", &[&target.to_string_lossy(), link]);
        Ok(fs_err::os::unix::fs::symlink(target, self.path(link))?)
    }

    pub fn edit(&mut self, name: &str, edit: &Edit) -> Result<()> {
        let path = self.path(name);
        let open = || File::options().write(true).open(&path);
        let patch = |offset| format!("dd of={{}} bs=1 seek={offset} conv=notrunc status=none");
        let (done, line) = match edit {
            Edit::Remove => (fs_err::remove_file(&path), "rm {}".to_owned()),
            Edit::Resize(length) => {
                (open()?.set_len(*length as u64), format!("truncate -s {length} {{}}"))
            }
            Edit::Fill { offset, length, byte } => (
                open()?.write_all_at(&vec![*byte; *length], *offset as u64),
                format!("head -c {length} /dev/zero | tr '\\0' '\\{byte:o}' | {}", patch(offset)),
            ),
            Edit::Put { offset, bytes } => {
                let escaped: String = bytes.iter().map(|byte| format!("\\{byte:o}")).collect();
                let line = format!("printf '{escaped}' | {}", patch(offset));
                (open()?.write_all_at(bytes, *offset as u64), line)
            }
        };
        self.record(&line, &[name]);
        Ok(done?)
    }

    /// Copies `from` over `to`, padded to `length` and with a fixed time, so that only its content
    /// tells a cache that the file has changed.
    pub fn swap_content(&mut self, from: &str, to: &str, length: usize, padding: u8) -> Result<()> {
        const SECONDS: u64 = 1_000_000_000;
        let bytes = self.read(from)?;
        self.place(to, &bytes)?;
        self.record("cat {} > {}", &[from, to]);
        let offset = bytes.len();
        self.edit(to, &Edit::Fill { offset, length: length - offset, byte: padding })?;
        self.record(&format!("touch -d @{SECONDS} {{}}"), &[to]);
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(SECONDS);
        Ok(File::open(self.path(to))?.set_times(FileTimes::new().set_modified(time))?)
    }

    pub fn copy(&mut self, from: &str, to: &str) -> Result<()> {
        self.record("cp {} {}", &[from, to]);
        self.place(to, &self.read(from)?)
    }
}
