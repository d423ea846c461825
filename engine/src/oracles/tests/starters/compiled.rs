//! Tells a folder's C or Pascal tests from their helpers, and from unit tests of the project's code.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use regex::regex;

use super::{Group, STATUS_FILES, beside, case_key, has_beside};
use crate::c::includes;
use crate::input;
use crate::oracle::Starter;
use crate::oracles::tests::test::{file_name, read_status, stem};

const PREPROCESSOR_FOLDERS: [&str; 3] = ["pp", "cpp", "preprocessor"];
/// By custom, what the tests of a folder share.
const SHARED_SOURCE: &str = "common.c";

/// The names of the headers of the project's own code. Those in `include` are for its users.
pub(super) fn project_headers(files: &[&PathBuf]) -> HashSet<String> {
    let headers = files.iter().filter(|file| input::has_extension(file, &["h"]));
    let (public, own): (Vec<&&PathBuf>, Vec<_>) =
        headers.partition(|file| file.parent().is_some_and(|folder| folder.ends_with("include")));
    let names =
        |files: Vec<&&PathBuf>| HashSet::from_iter(files.iter().map(|file| file_name(file)));
    &names(own) - &names(public)
}

/// Nothing if most of the files are no programs.
pub(super) fn starter(group: &Group<'_>, headers: &HashSet<String>) -> Option<Starter> {
    let expect = group.expected_files();
    let has_expected =
        |source: &Path| expect.iter().chain(&STATUS_FILES).any(|it| has_beside(source, it));
    let (programs, mut helpers): (Vec<&PathBuf>, Vec<_>) =
        group.files.iter().partition(|source| is_program(source) || has_expected(source));
    if programs.len() < helpers.len() {
        return None;
    }
    let (tests, units): (Vec<&PathBuf>, Vec<_>) =
        programs.iter().partition(|source| has_expected(source) || !includes_any(source, headers));
    if 4 * tests.len() <= units.len() {
        let doubt = "They include the project's own headers, so they seem to test its parts";
        return Some(Starter { doubt: Some(doubt.into()), ..group.starter(&programs, Vec::new()) });
    }

    let mut keys = Vec::new();
    if PREPROCESSOR_FOLDERS.contains(&&*file_name(group.folder)) {
        keys.push("command = \"{subject} -E -P {file}\"\nwhitespace = \"tokens\"".into());
    }
    let below = input::files_below(group.folder).unwrap_or_default();
    if let Some(shared) = below.iter().find(|it| it.ends_with(SHARED_SOURCE) && !is_program(it)) {
        let path = shared.strip_prefix(group.folder).ok()?.to_string_lossy();
        keys.push(format!("with = {}", toml::Value::from(&*path)));
        helpers.retain(|helper| *helper != shared);
    }
    let excluded = Vec::from_iter(helpers.iter().chain(&units).map(|file| file_name(file)));
    keys.extend(
        (!excluded.is_empty()).then(|| format!("exclude = {}", toml::Value::from(excluded))),
    );
    for test in &tests {
        keys.extend(other_half(test, &below, &helpers));
    }
    for test in maybe_refusals(&tests) {
        let reason =
            "its status of 1 may stand for a refusal; if so, set `expect` to compile-error";
        keys.push(case_key(test, "skip", reason));
    }
    Some(group.starter(&tests, keys))
}

/// The key for a test that has a second source. By custom, `add-loop.c` and `loop+.c` are built into
/// `loop.c`. How `link_sub.c` goes with `link_main.c` is for the project to say.
fn other_half(test: &Path, files: &[PathBuf], helpers: &[&PathBuf]) -> Option<String> {
    let name = stem(test);
    let customary = [format!("add-{name}"), format!("{name}+")];
    let is_customary =
        |file: &&PathBuf| file.parent() == test.parent() && customary.contains(&stem(file));
    if let Some(source) = files.iter().find(is_customary) {
        return Some(case_key(test, "with", &file_name(source)));
    }
    let start = name.strip_suffix("main").filter(|start| start.ends_with(['-', '_']))?;
    let helper = file_name(helpers.iter().find(|helper| stem(helper).starts_with(start))?);
    Some(case_key(test, "skip", &format!("it may need {helper}; if so, set `with` and `flags`")))
}

/// Where no other status is expected, 1 may be the compiler's and not the program's.
fn maybe_refusals<'t>(tests: &[&'t PathBuf]) -> Vec<&'t PathBuf> {
    let status =
        |test: &Path| STATUS_FILES.iter().find_map(|it| read_status(&beside(test, it)).ok());
    let failing = Vec::from_iter(tests.iter().copied().filter(|test| status(test) > Some(0)));
    if failing.iter().all(|test| status(test) == Some(1)) { failing } else { Vec::new() }
}

/// The source, and the files beside it that it includes.
fn whole_text(source: &Path) -> String {
    let own = input::read_source(source).unwrap_or_default();
    let included = includes::find(&own, source.parent().unwrap_or(source)).unwrap_or_default();
    included.values().fold(input::decode(&own), |text, more| text + "\n" + &input::decode(more))
}

fn includes_any(source: &Path, headers: &HashSet<String>) -> bool {
    let include = regex!(r#"(?m)^\s*#\s*include\s*"([^"]+)""#);
    include.captures_iter(&whole_text(source)).any(|found| {
        let name = file_name(Path::new(&found[1]));
        headers.contains(&name) && !source.with_file_name(name).is_file()
    })
}

pub fn is_program(source: &Path) -> bool {
    let main = regex!(r"(?i)\bmain\s*\(|compile-error|expect: *diagnostic");
    let text = whole_text(source);
    match input::has_extension(source, &["c"]) {
        true => main.is_match(&text),
        false => !text.to_lowercase().lines().any(|line| line.starts_with("unit ")),
    }
}
