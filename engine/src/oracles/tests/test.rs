//! One test: its file, what it asks for, and the files that belong to it.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use diffboard_manifest::digest;
use regex::bytes::regex;

use super::settings::{Exit, Settings};
use crate::c::includes;
use crate::differential::Program;
use crate::directives::beside;
use crate::oracle::{CaseFiles, Listed};
use crate::{Complaint, SuiteContext, input};

const OBJECT_EXTENSIONS: [&str; 3] = ["o", "a", "so"];

#[derive(Clone, Debug)]
pub(super) struct Test {
    /// The id without the suite's name.
    pub name: String,
    pub path: PathBuf,
    /// The folder that the compiler is called in, as the project's own makefile would.
    pub top: PathBuf,
    pub settings: Settings,
    pub expected_file: Option<PathBuf>,
    /// The status that it is said to have.
    pub status: Option<i32>,
    pub status_file: Option<PathBuf>,
    pub stdin_file: Option<PathBuf>,
    pub further_sources: Vec<PathBuf>,
    /// Why the test cannot be run as it is written.
    pub mistake: Option<Complaint>,
}

impl Test {
    pub fn new(context: SuiteContext<'_>, name: String, path: PathBuf, settings: Settings) -> Self {
        let folder = path.parent().unwrap_or(&path).to_owned();
        let tops = [context.checkout_folder(), context.config.base.clone()];
        let top = tops.iter().map(|top| input::normalise(top)).find(|top| path.starts_with(top));
        let (file, stem) = (file_name(&path), stem(&path));
        let locate = |typed: &String| {
            let typed = typed.replace("{file}", &file).replace("{stem}", &stem);
            beside(context, &folder, typed.trim())
        };
        let directives = &settings.directives;
        // A refusal or a reference needs no expected file. A test is held to the one that it has.
        let needs_file = !directives.expects_refusal() && context.suite.keys.reference.is_none();
        let is_wanted = |file: &PathBuf| needs_file || file.is_file();
        let status_file = match &settings.exit {
            Some(Exit::InFile(typed)) => Some(locate(typed)).filter(|file| file.is_file()),
            _ => None,
        };
        let status = match settings.exit {
            Some(Exit::Status(status)) => Ok(Some(status)),
            _ => status_file.as_deref().map(read_status).transpose(),
        };
        Self {
            expected_file: settings.expected.as_ref().map(locate).filter(is_wanted),
            status: status.clone().unwrap_or_default(),
            status_file,
            stdin_file: directives.stdin.as_ref().map(locate),
            further_sources: directives.with.iter().map(locate).collect(),
            mistake: status.err(),
            top: top.unwrap_or_else(|| folder.clone()),
            name,
            path,
            settings,
        }
    }

    /// The status that it must end with if no reference gives one. None if any will do.
    pub fn expected_status(&self) -> Option<i32> {
        (!matches!(self.settings.exit, Some(Exit::Any))).then(|| self.status.unwrap_or(0))
    }

    /// The placeholders for its own name.
    pub fn places(&self) -> [(&'static str, String); 2] {
        [("{file}", self.path.to_string_lossy().into_owned()), ("{stem}", stem(&self.path))]
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// A path as the compiler is given it.
    pub fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.top).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// The test's file first, then its further sources.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.path].into_iter().chain(&self.further_sources)
    }

    /// The files beside the test that its arguments name. The program finds a copy where it runs.
    pub fn data_files(&self) -> Vec<(String, PathBuf)> {
        let words = self.settings.directives.arguments().unwrap_or_default().into_iter();
        let inside = words.filter(|word| !word.starts_with('/') && !word.contains(".."));
        let files = inside.map(|word| (word.clone(), self.folder().join(word)));
        files.filter(|(_, path)| path.is_file()).collect()
    }

    /// The sources, and the headers that they may include.
    pub fn compiled_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.sources().cloned());
        for source in self.sources().filter(|path| input::has_extension(path, &["c", "S"])) {
            let text = std::fs::read(source).unwrap_or_default();
            let found = includes::find(&text, source.parent().unwrap_or(source));
            let headers = found.unwrap_or_default().into_keys();
            files.extend(Vec::from_iter(headers.filter(|header| !files.contains(header))));
        }
        files
    }

    /// The sources and headers that belong to the tests. One outside the test's folder may be the
    /// very code that it tests, and an object is built anew with each commit.
    fn own_sources(&self) -> Vec<PathBuf> {
        let mut files = self.compiled_files();
        files.retain(|file| {
            file.starts_with(self.folder()) && !input::has_extension(file, &OBJECT_EXTENSIONS)
        });
        files
    }

    /// The files that a compiler's message about this test may name, with their contents.
    pub fn own_texts(&self) -> Vec<(String, Vec<u8>)> {
        let files = self.own_sources().into_iter();
        files.map(|file| (self.relative(&file), std::fs::read(&file).unwrap_or_default())).collect()
    }

    /// What a reader is shown of it.
    pub fn example(&self) -> Program {
        Program::new(&file_name(&self.path), input::read_source(&self.path).unwrap_or_default())
    }

    /// The files that hold what it is given and what it must answer.
    fn side_files(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.expected_file.iter().chain(&self.stdin_file).chain(&self.status_file);
        named.cloned().chain(self.data_files().into_iter().map(|(_, path)| path))
    }

    /// All that `bisect` takes to another commit.
    pub fn case_files(&self) -> CaseFiles {
        let paths = Vec::from_iter(self.own_sources().into_iter().chain(self.side_files()));
        CaseFiles { input: self.digest(paths.clone()), paths }
    }

    /// Headers and further sources are no part of the input. Many tests share them, and an edit
    /// would make a new case of each, and so hide what it breaks.
    pub fn listed(&self) -> Listed {
        let input = self.digest([self.path.clone()].into_iter().chain(self.side_files()));
        let tags = self.settings.directives.tags.to_vec();
        Listed { name: self.name.clone(), input, tags, features: Vec::new() }
    }

    /// Tags and line ends do not count: marking a test `known` leaves it comparable.
    fn digest(&self, files: impl IntoIterator<Item = PathBuf>) -> String {
        let tags = regex!(r"(?i-u)^\W*tags?[ \t]*:");
        let content = |file: PathBuf| {
            let bytes = input::read_source(&file).unwrap_or_default();
            digest::short(bytes.lines().filter(|line| !tags.is_match(line)))
        };
        let Settings { directives, command, .. } = &self.settings;
        digest::short(files.into_iter().map(content).chain([
            directives.arguments().unwrap_or_default().join("\0"),
            directives.flags.join("\0"),
            directives.expect.clone().unwrap_or_default(),
            self.expected_status().map(|status| status.to_string()).unwrap_or_default(),
            command.clone().unwrap_or_default(),
        ]))
    }

    /// The first thing that keeps the test from being judged.
    pub fn problem(&self) -> Option<Complaint> {
        let missing = |file: &Option<PathBuf>, what: &str| {
            let file = file.as_ref().filter(|file| !file.is_file())?;
            let shown = file
                .strip_prefix(self.folder())
                .map_or(self.relative(file), |name| name.display().to_string());
            let message = format!("its {what}, {shown}, is missing; add it, or `exclude` the test");
            Some(Complaint::in_file(&self.path, message))
        };
        let mistake = self.mistake.clone();
        mistake
            .or_else(|| missing(&self.expected_file, "expected file"))
            .or_else(|| missing(&self.stdin_file, "input"))
            .or_else(|| {
                // The compiler's complaint about it would count as the refusal.
                let sources = self
                    .further_sources
                    .iter()
                    .filter(|_| self.settings.directives.expects_refusal());
                sources.cloned().find_map(|source| missing(&Some(source), "further source"))
            })
    }
}

pub(super) fn read_status(file: &Path) -> Result<i32, Complaint> {
    let status = input::read_text(file).ok().and_then(|text| text.trim().parse::<u8>().ok());
    let fix = || Complaint::in_file(file, "holds no exit status; write a number from 0 to 255");
    status.map(i32::from).ok_or_else(fix)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
