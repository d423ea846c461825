//! The commands that build and run a test in its checkout, for the page of a cause.

use std::path::Path;

use diffboard_manifest::wording;

use super::execute::{Prepared, TestRunner};
use super::test::Test;
use crate::lab::quote;
use crate::store::PlainCommands;
use crate::toolchain::Compile;
use crate::{Result, SuiteContext};

/// The name of the built test.
const PROGRAM: &str = "actual";
/// For `mktemp`: where a test with a command of its own runs.
const RUN_FOLDER: &str = "test.XXXX";

pub(super) fn plain(runner: &TestRunner<'_>, prepared: &Prepared<'_>) -> Result<PlainCommands> {
    let (context, test) = (runner.context, prepared.test);
    let has_cd =
        |command: &str| command.split(|it: char| !it.is_alphanumeric()).any(|word| word == "cd");
    let (label, line) = match &test.settings.command {
        // The paths that are filled in are relative, and would not survive its `cd`.
        Some(command) if has_cd(command) => return Ok(PlainCommands::new()),
        Some(command) => ("the test".into(), own_command(runner, prepared, command)),
        None => (
            wording::tool(runner.subject().toolchain.tool().typed()),
            build_and_run(runner, prepared)?,
        ),
    };
    let mut commands = vec![(label, format!("{line}; echo \"exit status $?\""))];
    let expected = test
        .expected_file
        .as_ref()
        .map(|file| path_from(context, &context.checkout_folder(), file));
    commands.extend(expected.map(|file| ("expected".into(), format!("cat {file}"))));
    Ok(commands)
}

/// As in the oracle, it gets a shell and a folder of its own, so it overwrites nothing.
fn own_command(runner: &TestRunner<'_>, prepared: &Prepared<'_>, command: &str) -> String {
    let (context, test) = (runner.context, prepared.test);
    let checkout = context.checkout_folder();
    let folder = checkout.join(RUN_FOLDER);
    let mut lines = vec![format!("(cd \"$(mktemp -d {RUN_FOLDER})\" || exit")];
    for (name, path) in test.data_files() {
        lines.push(format!("install -D {} {}", path_from(context, &folder, &path), quote(name)));
    }
    let edit = |word: &str| context.relative_word(word, &folder);
    lines.push(runner.shell_line_with(prepared, command, edit));
    format!("{}\n){}", lines.join("\n"), stdin_from(context, &checkout, test))
}

fn build_and_run(runner: &TestRunner<'_>, prepared: &Prepared<'_>) -> Result<String> {
    let Prepared { test, program, .. } = prepared;
    let (context, executor, subject) = (runner.context, runner.executor(test), runner.subject());
    let in_folder = |folder: &Path, line: String| match &*path_from(
        context,
        &context.checkout_folder(),
        folder,
    ) {
        "." => line,
        way => format!("(cd {way} && {line})"),
    };
    // Also those outside the project, so that no page has a path of this machine.
    let sources = test.sources().filter_map(|source| pathdiff::diff_paths(source, &test.top));
    let sources = Vec::from_iter(sources.map(|path| path.to_string_lossy().into_owned()));
    let build = subject.toolchain.compile_job(Compile {
        sources: &Vec::from_iter(sources.iter().map(String::as_str)),
        output: PROGRAM,
        user_flags: &Vec::from_iter(program.flags.words.iter().map(String::as_str)),
        ..Compile::default()
    });
    let build =
        in_folder(&test.top, build.shell_line_with(|word| context.relative_word(word, &test.top)));
    if test.settings.directives.expects_refusal() {
        return Ok(build);
    }

    // Its arguments name files that lie beside it.
    let folder = if program.files.is_empty() { &test.top } else { test.folder() };
    let own_name = format!("./{}", executor.rules.output());
    let built = test.top.join(PROGRAM).to_string_lossy().into_owned();
    let edit =
        |word: &str| context.relative_word(if word == own_name { &built } else { word }, folder);
    let run = executor.run_job(subject, program)?.shell_line_with(edit);
    Ok(format!("{build} && {}", in_folder(folder, run + &stdin_from(context, folder, test))))
}

/// The way from a folder to a path, as a word for a shell.
fn path_from(context: SuiteContext<'_>, folder: &Path, path: &Path) -> String {
    let path = context.relative_word(&path.to_string_lossy(), folder);
    quote(path.strip_prefix("./").unwrap_or(&path))
}

fn stdin_from(context: SuiteContext<'_>, folder: &Path, test: &Test) -> String {
    let file = test.stdin_file.as_ref().map(|file| path_from(context, folder, file));
    file.map(|file| format!(" < {file}")).unwrap_or_default()
}
