//! What a build or a test runner printed. It ran in the user's own folders, so besides its secrets
//! it loses what depends on where and when it ran.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{SCRUBBER, replace_all};
use crate::pattern::pattern;

const MOST_LINE_BYTES: usize = 400;
/// A path that starts with one of these is a folder on some machine, and not a URL's path.
const ROOTS: &str = "home Users root tmp var private build builds work workspace mnt opt \
                     srv scratch media export nfs Volumes __w";

static ABSOLUTE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(^|[\s"'`(\[=:<>,;‘]|file://|-[ILB]|(?:^|\s)-[A-Za-z]+)(/([^/\s"'`:<>]+)/(?:[^/\s"'`:<>]+/)*([^/\s"'`:<>]*))"#,
    )
});
/// As Mocha, Jest, Bats and others add it to a name.
static TIME_TAKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r" (?:[(\[][0-9.]+ ?(?:ms|s|sec)[)\]]|in [0-9]+ms)$"));
/// What a message may hold that differs from run to run, and what is stored in its place.
static CHANCE: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
    [
        (
            r"(?:[0-9]{4}-[0-9]{2}-[0-9]{2}[T ])?[0-9]{2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]+)?Z?",
            "{time}",
        ),
        (r"\b[0-9]+(?:\.[0-9]+)? ?(?:[mnuµ]?s|secs?|seconds)\b", "{time}"),
        (r"\b(duration\w*:? |(?i:pid)[ =:]+)[0-9.]+", "${1}N"),
        (r"\b0x[0-9a-fA-F]{10,12}\b|@[0-9a-f]{6,8}\b", "{address}"),
    ]
    .map(|(text, replacement)| (pattern(text), replacement))
});
static MACHINE_SETTING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(PATH|HOME|USER|LOGNAME|PWD|HOSTNAME)=\S+"));

/// Cleans the output of commands that ran in some folders.
pub struct Output {
    /// The folders that paths are made relative to, each with its last slash; the longest first.
    folders: Vec<String>,
    host: String,
}

impl Output {
    pub fn new(folders: &[&Path]) -> Self {
        let below_root = folders.iter().filter(|folder| folder.parent().is_some());
        let mut folders: Vec<String> =
            below_root.map(|folder| format!("{}/", folder.display())).collect();
        folders.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
        let host = fs_err::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
        Self { folders, host: host.trim().into() }
    }

    /// A test's name, on one line, with single spaces.
    pub fn name(&self, name: &str) -> String {
        let name = self.clean(name);
        let words = name.split(|it: char| it.is_whitespace() || it.is_control());
        let words = words.filter(|word| !word.is_empty());
        let name: Vec<&str> = words.map(|word| word.trim_start_matches("./")).collect();
        match TIME_TAKEN.replace(&name.join(" "), "").trim() {
            "" => "unnamed".into(),
            name => name.into(),
        }
    }

    /// Lines that are only there to be read.
    pub fn log(&self, lines: &str) -> String {
        let lines = replace_word(&self.clean(lines), &self.host, "{host}");
        MACHINE_SETTING.replace_all(&lines, "$1={value}").into_owned()
    }

    /// A line of a test's message, which must be the same on every run.
    pub fn message(&self, line: &str) -> String {
        let steady = |line, (chance, mark): &(Regex, &str)| replace_all(line, chance, *mark);
        let mut line = CHANCE.iter().fold(self.log(line).into(), steady).into_owned();
        line.truncate(line.floor_char_boundary(MOST_LINE_BYTES));
        line
    }

    fn clean<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !SCRUBBER.suspect.is_match(text) {
            return self.without_folders(text.into());
        }
        SCRUBBER.without_homes(self.without_folders(SCRUBBER.without_secrets(text.into())))
    }

    /// A path in the checkout becomes relative, and one from anywhere else becomes its last part.
    fn without_folders<'t>(&self, mut text: Cow<'t, str>) -> Cow<'t, str> {
        if !text.contains('/') {
            return text;
        }
        for folder in &self.folders {
            if text.contains(folder) {
                text = text.replace(folder, "").into();
            }
        }
        replace_all(text, &ABSOLUTE_PATH, |found: &Captures<'_>| {
            let (whole, [before, path, root, last]) = found.extract();
            // The last part of a home folder is its user's name.
            let is_home = SCRUBBER.environment.home()
                == Some(path.trim_end_matches(['.', ',', ')']))
                || (["home", "Users"].contains(&root) && path.matches('/').count() == 2);
            let is_file = ROOTS.split(' ').any(|known| known == root) || last.contains('.');
            if is_file && !is_home { [before, last].concat() } else { whole.to_owned() }
        })
    }
}

/// Replaces a word where it is not a part of a longer one.
pub fn replace_word(text: &str, word: &str, replacement: &str) -> String {
    let is_in_word = |it: char| it.is_alphanumeric() || "-_".contains(it);
    let mut replaced = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(word).filter(|_| !word.is_empty()) {
        let end = start + word.len();
        if !text[..start].ends_with(is_in_word) && !text[end..].starts_with(is_in_word) {
            replaced.extend([&text[copied..start], replacement]);
            copied = end;
        }
    }
    replaced + &text[copied..]
}
