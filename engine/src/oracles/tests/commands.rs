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
    // Its arguments name files that lie beside it.
    let run_folder = if program.files.is_empty() { &test.top } else { test.folder() };
    let for_run = |word: &str| context.relative_word(word, run_folder);
    let stdin = test.stdin_file.as_ref().map(|file| quote(path_from(run_folder, file)));
    let stdin = stdin.map(|file| format!(" < {file}")).unwrap_or_default();

    let (label, line) = match &settings.command {
        Some(command) => {
            // In a shell of its own, since it may call `exit`.
            let line = format!("({})", runner.shell_line_with(prepared, command, for_run));
            ("the test".into(), in_folder(run_folder, line + &stdin))
        }
        None => {
            let compile = Compile {
                sources: &Vec::from_iter(program.sources.iter().map(String::as_str)),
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
                line = format!("{line} && {}", in_folder(run_folder, run + &stdin));
            }
            (wording::tool(subject.toolchain.tool().typed()), line)
        }
    };
    let mut commands = vec![(label, format!("{line}; echo \"exit status $?\""))];
    let expected = test.expected_file.as_ref().map(|file| path_from(&checkout, file));
    commands.extend(expected.map(|file| ("expected".into(), format!("cat {}", quote(file)))));
    Ok(commands)
}
