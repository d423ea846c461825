//! A folder to run the real binary in, as a user would.
#![allow(dead_code)]

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use diffboard_engine::Progress;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_diffboard");

/// A path in the source tree.
pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn fixture(path: &str) -> String {
    source("tests/fixtures").join(path).to_str().unwrap().into()
}

/// Whether all the programs are there. If not, the test says that it is left out; under CI it fails.
pub fn have(programs: &[&str]) -> bool {
    let is_missing = |name: &&str| diffboard_engine::programs::find(name).is_none();
    let missing: Vec<&str> = programs.iter().copied().filter(is_missing).collect();
    missing.is_empty() || left_out(&missing.join(", "))
}

/// Reports a test that lacks something, and returns false.
pub fn left_out(lacking: &str) -> bool {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    assert!(
        std::env::var_os("CI").is_none(),
        "{test} needs {lacking}; run scripts/install-test-tools"
    );
    // The test runner captures `eprintln!`, but not this.
    let line = format!("LEFT OUT: {test} needs {lacking} (scripts/install-test-tools brings it)\n");
    std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    false
}

/// Returns from the test unless the programs are on PATH.
#[macro_export]
macro_rules! needs {
    ($($program:expr),+) => {
        if !$crate::support::have(&[$($program),+]) {
            return;
        }
    };
}

pub struct Sandbox {
    root: tempfile::TempDir,
    folder: PathBuf,
}

impl Sandbox {
    /// The folder's name has a space and an accent, as users' do.
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().canonicalize().unwrap().join("my projé");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::create_dir_all(root.path().join("tmp")).unwrap();
        Self { root, folder }
    }

    /// A sandbox with the files of a folder.
    pub fn copy_of(folder: impl AsRef<Path>) -> Self {
        let copy = Self::new();
        Ran::of(copy.program("cp").arg("-r").arg(folder.as_ref().join(".")).arg(".")).exits(0);
        copy
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name).components().collect()
    }

    /// diffboard's TMPDIR, which must be empty after every command.
    pub fn temporary(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// An executable `sh` script.
    pub fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(self.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Any program, in this folder, with no git settings of the machine's.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).stdin(Stdio::null()).env("TMPDIR", self.temporary());
        command.env("XDG_CACHE_HOME", self.root.path().join("cache"));
        // Cargo sets this, and every program would search its folders as it starts.
        command.env_remove("LD_LIBRARY_PATH");
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.org");
            command.env(format!("GIT_{role}_DATE"), "2026-01-01T00:00:00Z");
        }
        command
    }

    /// diffboard, with arguments split like shell words.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    pub fn git(&self, line: &str) -> String {
        let mut git = self.program("git");
        git.args(["-c", "maintenance.auto=false"]).args(shlex::split(line).unwrap());
        Ran::of(&mut git).exits(0).stdout.trim().into()
    }

    /// Commits everything but the store and the board, and returns the sha.
    pub fn commit(&self, message: &str) -> String {
        if !self.path(".git").exists() {
            self.git("init -q -b main --template=");
            self.write(".git/info/exclude", "/diffboard-data\n/diffboard-site\n");
        }
        self.git("add -A");
        self.git(&format!("commit -q --allow-empty -m {}", shlex::try_quote(message).unwrap()));
        self.git("rev-parse HEAD")
    }

    /// Makes this a project whose compiler is gcc with the flags in the file `flags`.
    pub fn gcc_project(&self, suites: &str) -> &Self {
        self.script("mycc", r#"read -r flags < "${0%/*}/flags"; exec gcc $flags "$@""#)
            .write("flags", "");
        self.write(
            "diffboard.toml",
            format!("[project]\nname = 'mycc'\n[toolchain.mycc]\ncompile = '{{checkout}}/mycc'\n{suites}"),
        )
    }

    pub fn manifest_text(&self, sha: &str) -> String {
        self.read(&format!("diffboard-data/manifests/{sha}.json"))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.shown());
        self
    }

    /// On stdout or stderr.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in {}",
            self.shown()
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "`{text}` in {}",
            self.shown()
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in {}", self.shown()))
    }

    fn shown(&self) -> String {
        format!("\n--- stdout\n{:.6000}\n--- stderr\n{:.6000}", self.stdout, self.stderr)
    }
}

/// `265/135/0`, from the JSON of `try` or `show`.
pub fn baseline(report: &Value, suite: &str) -> String {
    let suite = &report["suites"][suite];
    format!("{}/{}/{}", suite["pass"], suite["diff"], suite["error"])
}

/// The case whose id ends with `/name`.
#[track_caller]
pub fn case<'a>(report: &'a Value, name: &str) -> &'a Value {
    let is_it = |case: &&Value| case["id"].as_str().unwrap().ends_with(&format!("/{name}"));
    report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .find(is_it)
        .unwrap_or_else(|| panic!("no case {name}"))
}

/// For an engine that is called without the command.
pub struct Quiet;

impl Progress for Quiet {
    fn begin(&self, _: &str, _: usize) {}
    fn advance(&self, _: usize) {}
    fn end(&self) {}
    fn note(&self, _: &str) {}
}
