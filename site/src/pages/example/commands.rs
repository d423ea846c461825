//! Compiler commands for a stored program, from the commands that its suite recorded.

use diffboard_manifest::wording::Names;
use diffboard_manifest::{Case, Exhibit, Suite};

/// A program that asks for one of these needs more than its source. `diffboard repro` brings that.
const DIRECTIVES: [&str; 4] = ["args:", "stdin:", "with:", "flags:"];

/// Each compiler's name with a line that builds and runs the first file. None if that takes more than a line.
pub fn for_files(
    files: &[(String, String)],
    case: &Case,
    suite: &Suite,
    names: &Names,
) -> Vec<(String, String)> {
    let is_layout = case.evidence.iter().any(|exhibit| matches!(exhibit, Exhibit::Layout { .. }));
    let flags = if is_layout { Some("") } else { flags_of(&suite.oracle) };
    let (Some(flags), Some((source, text))) = (flags, files.first()) else { return Vec::new() };
    let starts_with_directive = |line: &str| {
        let comment = line.trim_start_matches(['/', '*', ' ']);
        comment != line.trim_start() && DIRECTIVES.iter().any(|word| comment.starts_with(word))
    };
    if source.ends_with(".h") || text.lines().any(starts_with_directive) {
        return Vec::new();
    }
    let condition = |key: &str| suite.conditions.get(key).map(String::as_str);
    let line = |side: &str, level: &str, output: &str| {
        let compile = compile(condition(side)?, level, source, output, flags)?;
        let runner = condition(&format!("{side} runner")).filter(|runner| *runner != "env");
        let run = runner.map_or(String::new(), |runner| format!("{runner} "));
        Some(format!("{compile} && {run}./{output}").replace("{checkout}", "."))
    };
    let mut lines = Vec::new();
    for level in levels(condition("levels").filter(|_| !is_layout).unwrap_or_default()) {
        let label = format!("{} {level}", names.subject).trim_end().to_owned();
        lines.extend(line("subject", level, "actual").map(|line| (label, line)));
    }
    lines.extend(line("reference", "", "expected").map(|line| (names.reference.clone(), line)));
    lines
}

/// The command whose report a `results` suite reads, if it has one.
pub fn of_runner(suite: &Suite) -> Vec<(String, String)> {
    let command = suite.conditions.get("command").filter(|_| suite.oracle == "results");
    Vec::from_iter(command.map(|it| ("the test runner".into(), it.replace("{checkout}", "."))))
}

/// What an oracle adds to a gcc-style command. None if its cases are not one whole program.
fn flags_of(oracle: &str) -> Option<&'static str> {
    match oracle {
        "probes" | "libc-headers" => Some("-fno-builtin -lm"),
        "csmith" => Some("-I/usr/include/csmith -lm"),
        "pasmith" | "c-language" => Some(""),
        _ => None,
    }
}

/// csmith separates its levels with commas, and pasmith with spaces. No level gives one empty level.
fn levels(recorded: &str) -> Vec<&str> {
    recorded.split(if recorded.contains(',') { ',' } else { ' ' }).map(str::trim).collect()
}

fn compile(command: &str, level: &str, source: &str, output: &str, flags: &str) -> Option<String> {
    let source = shlex::try_quote(source).ok()?;
    if command.contains("{src}") {
        let command =
            if level.is_empty() { command.replace(" {flags}", "") } else { command.into() };
        return Some(
            command.replace("{flags}", level).replace("{out}", output).replace("{src}", &source),
        );
    }
    let output =
        if source.ends_with(".pas") { format!("-o{output}") } else { format!("-o {output}") };
    let words = [command, level, &source, &output, flags];
    Some(words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use diffboard_manifest::{Basis, Outcome};

    use super::*;

    fn lines(oracle: &str, conditions: &[(&str, &str)], file: &str, text: &str) -> Vec<String> {
        let mut suite = Suite::new(oracle, Basis::Reference);
        suite.conditions.extend(conditions.iter().map(|&(key, value)| (key.into(), value.into())));
        let (files, case) = ([(file.into(), text.into())], Case::new("s/c", "", Outcome::Diff));
        for_files(&files, &case, &suite, &Names::of(&suite))
            .into_iter()
            .map(|(_, line)| line)
            .collect()
    }

    #[test]
    fn each_side_is_called_in_its_own_way() {
        let pascal = [
            ("subject", "{checkout}/pc {flags} {src} {out}"),
            ("reference", "fpc"),
            ("levels", "-O0 -O2"),
        ];
        assert_eq!(
            lines("pasmith", &pascal, "p.pas", ""),
            [
                "./pc -O0 p.pas actual && ./actual",
                "./pc -O2 p.pas actual && ./actual",
                "fpc p.pas -oexpected && ./expected"
            ]
        );
        let cross = [("subject", "cc -m32"), ("subject runner", "qemu-i386")];
        assert_eq!(
            lines("probes", &cross, "a b.c", ""),
            ["cc -m32 'a b.c' -o actual -fno-builtin -lm && qemu-i386 ./actual"]
        );
    }

    #[test]
    fn a_case_that_needs_more_than_its_source_gets_no_command() {
        assert!(lines("probes", &[("subject", "cc")], "a.c", "/* stdin: input.txt */").is_empty());
        assert!(lines("families", &[("subject", "abidiff")], "old.c", "").is_empty());
    }
}
