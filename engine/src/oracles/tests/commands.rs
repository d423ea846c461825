//! The commands that build and run a test in its checkout, for the page of a cause.

use std::path::Path;

use diffboard_manifest::wording;

use super::execute::{Prepared, TestRunner};
use crate::Result;
use crate::lab::quote;
use crate::store::PlainCommands;
use crate::toolchain::Compile;

/// The name of the built test.
const PROGRAM: &str = "actual";
/// For `mktemp`: where a test with a command of its own runs.
const RUN_FOLDER: &str = "test.XXXX";

pub(super) fn plain(runner: &TestRunner<'_>, prepared: &Prepared<'_>) -> Result<PlainCommands> {
    let Prepared { test, program, .. } = prepared;
    let (context, settings) = (runner.context, &test.settings);
    let checkout = context.checkout_folder();
    let path_from = |folder: &Path, path: &Path| {
        let path = context.relative_word(&path.to_string_lossy(), folder);
        path.strip_prefix("./").unwrap_or(&path).to_owned()
    };
    let in_folder = |folder: &Path, line: String| match &*path_from(&checkout, folder) {
        "." => line,
        way => format!("(cd {} && {line})", quote(way)),
    };
    let stdin_from = |folder: &Path| {
        let file = test.stdin_file.as_ref().map(|file| quote(path_from(folder, file)));
        file.map(|file| format!(" < {file}")).unwrap_or_default()
    };

    let (label, line) = match &settings.command {
        // The paths that are filled in are relative, and would not survive its `cd`.
        Some(command)
            if command.split(|it: char| !it.is_alphanumeric()).any(|word| word == "cd") =>
        {
            return Ok(PlainCommands::new());
        }
        // As in the oracle, it gets a shell and a folder of its own, so it overwrites nothing.
        Some(command) => {
            let folder = checkout.join(RUN_FOLDER);
            let mut lines = vec![format!("(cd \"$(mktemp -d {RUN_FOLDER})\" || exit")];
            for (name, path) in test.data_files() {
                lines.push(format!(
                    "install -D {} {}",
                    quote(path_from(&folder, &path)),
                    quote(name)
                ));
            }
            let edit = |word: &str| context.relative_word(word, &folder);
            lines.push(runner.shell_line_with(prepared, command, edit));
            ("the test".into(), format!("{}\n){}", lines.join("\n"), stdin_from(&checkout)))
        }
        None => {
            // Its arguments name files that lie beside it.
            let run_folder = if program.files.is_empty() { &test.top } else { test.folder() };
            let for_run = |word: &str| context.relative_word(word, run_folder);
            // Also those outside the project, so that no page has a path of this machine.
            let sources =
                test.sources().filter_map(|source| pathdiff::diff_paths(source, &test.top));
            let sources = Vec::from_iter(sources.map(|path| path.to_string_lossy().into_owned()));
            let compile = Compile {
                sources: &Vec::from_iter(sources.iter().map(String::as_str)),
                output: PROGRAM,
                user_flags: &Vec::from_iter(program.flags.words.iter().map(String::as_str)),
                ..Compile::default()
            };
            let (executor, subject) = (runner.executor(test), runner.subject());
            let build = subject.toolchain.compile_job(compile);
            let build = build.shell_line_with(|word| context.relative_word(word, &test.top));
            let mut line = in_folder(&test.top, build);
            if !settings.directives.expects_refusal() {
                let own_name = format!("./{}", executor.rules.output());
                let built = test.top.join(PROGRAM).to_string_lossy().into_owned();
                let run = executor.run_job(subject, program)?;
                let run = run
                    .shell_line_with(|word| for_run(if word == own_name { &built } else { word }));
                line =
                    format!("{line} && {}", in_folder(run_folder, run + &stdin_from(run_folder)));
            }
            (wording::tool(subject.toolchain.tool().typed()), line)
        }
    };
    let mut commands = vec![(label, format!("{line}; echo \"exit status $?\""))];
    let expected = test.expected_file.as_ref().map(|file| path_from(&checkout, file));
    commands.extend(expected.map(|file| ("expected".into(), format!("cat {}", quote(file)))));
    Ok(commands)
}
