//! The tutorial's commands run in order, and print what it shows.

use std::path::Path;

use regex::Regex;

use crate::manual::blocks;
use crate::needs;
use crate::support::{BINARY, Ran, Sandbox, fixture, source};

/// A line without its shas, counts and column widths, which depend on the tools' versions.
fn outline(line: &str) -> String {
    let masked = Regex::new("[0-9a-f]{10}|[0-9]+").unwrap().replace_all(line, "N");
    Vec::from_iter(masked.split_whitespace()).join(" ")
}

/// A line that is shown with `...` at its end may go on.
fn matches(shown: &str, printed: &str) -> bool {
    shown.strip_suffix("...").map_or(shown == printed, |start| printed.starts_with(start))
}

#[test]
fn the_tutorial_prints_what_it_shows() {
    needs!("tcc", "gcc", "make");
    let sandbox = Sandbox::copy_of(fixture("tutorial"));
    sandbox.commit("Start");
    let folder = Path::new(BINARY).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let page = std::fs::read_to_string(source("docs/tutorial.md")).unwrap();
    let mut commands = 0;
    for (language, block) in blocks(&page) {
        if language == "toml" {
            sandbox.write("diffboard.toml", block);
            continue;
        }
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let script = format!("exec 2>&1; {command}");
            let ran = Ran::of(sandbox.program("sh").env("PATH", &path).args(["-c", &script]));
            let ran = ran.exits(shown.contains("The gate fails").into());
            let mut printed = ran.stdout.lines().map(outline);
            for line in shown.lines().filter(|line| *line != "...").map(outline) {
                assert!(
                    printed.any(|other| matches(&line, &other)),
                    "`{command}` lacks `{line}`:\n{}",
                    ran.stdout
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 10, "{commands}");
    assert!(sandbox.read("diffboard-site/index.html").contains("Make char unsigned"));
}
