//! Pastes the files and commands of every oracle's tickets and cause pages into a shell.

use std::collections::BTreeSet;

use regex::Regex;

use super::accept;
use crate::needs;
use crate::support::{Ran, Sandbox};

/// For each oracle, the keys of a small suite in which its subject is wrong.
const SUITES: &[(&str, &str)] = &[
    ("layout", "subject = 'gcc -fpack-struct=2'\ncount = 3"),
    ("layout-bits", "subject = 'gcc -mms-bitfields'\ncount = 3"),
    ("probes", "subject = 'gcc -funsigned-char'\nfiles = 'cases/sign.c'\nsecond_reference = ''"),
    ("c-language", "subject = 'tcc'\ntopics = 'initialisers'\ncount = 8"),
    ("c-optimiser", "subject = 'tcc -Dshort=char'\nseed = 3\ncount = 1"),
    ("c-diagnostics", "subject = 'tcc'\ntopics = 'address-register'\ncount = 1"),
    ("calls", "subject = 'gcc -fpcc-struct-return'\nfiles = 'cases/api.h'"),
    ("libc-headers", "subject = 'gcc -I{checkout}/include'\nheaders = 'libgen.h'"),
    (
        "csmith",
        "subject = 'tcc -DNO_LONGLONG'\nseed = 3\ncount = 1\ncsmith = 'csmith --max-funcs 1'",
    ),
    ("pasmith", "subject = 'pascal'\ncount = 1\nrungs = 'units'"),
    ("families", "subject = 'abidiff'\ncells = 'F1/field/debug-info/missing-new'"),
    ("tests", "subject = '{checkout}/mycc'\nreference = 'gcc'\nfiles = '{checkout}/cases/sign.c'"),
    (
        "builds",
        "subject = '{checkout}/mycc'\nfiles = 'cases'\nbuild = '{cc} -c sign.c && {cc} sign.o'\n\
         test = './a.out | grep -e -56'",
    ),
    ("results", "command = 'sh {checkout}/check'\nformat = 'tap'"),
];

/// fpc, wrong only in units. It leaves their sources as they were, times and all.
const FAULTY_IN_UNITS: &str = r#"units=$(grep -l '^unit ' *.pas)
for unit in $units; do cp -p $unit $unit.kept; sed -i 's/ + / - /; s/ xor / or /' $unit; touch -r $unit.kept $unit; done
fpc "$@"; status=$?
for unit in $units; do mv $unit.kept $unit; done
exit $status"#;

/// The files to save, and the texts for a shell.
#[derive(Debug, PartialEq)]
struct Steps {
    files: Vec<[String; 2]>,
    commands: Vec<String>,
}

fn found<const N: usize>(pattern: &str, text: &str) -> Vec<[String; N]> {
    let all = Regex::new(pattern).unwrap();
    all.captures_iter(text).map(|it| it.extract().1.map(|it| it.trim_end().to_owned())).collect()
}

impl Steps {
    fn of_ticket(text: &str) -> Self {
        let commands = found::<1>(r"(?s)```sh\n# [^\n]*\n(.*?)\n```", text).concat();
        Self { files: found(r"(?s)`([^`\n]+)`:\n\n```\w*\n(.*?)\n```", text), commands }
    }

    fn of_page(html: &str) -> Self {
        let plain = |text: String| {
            let letters = ['"', '\'', '<', '>', '&'];
            letters
                .iter()
                .fold(text, |it, c| it.replace(&format!("&#{};", *c as u8), &c.to_string()))
        };
        let own =
            html.split("id=\"reproduce\"").nth(1).unwrap().split("</section>").next().unwrap();
        let files = found(r"(?s)Save this as <code>(.*?)</code>.*?<pre><code>(.*?)</code>", own);
        let commands =
            r#"(?s)(?:<dd><div class="command">|of it\)</summary>\n<div><pre>)<code>(.*?)</code>"#;
        Self {
            files: files.into_iter().map(|file| file.map(plain)).collect(),
            commands: found::<1>(commands, own).concat().into_iter().map(plain).collect(),
        }
    }

    /// What each command prints, in a checkout that has the files.
    fn paste(&self, project: &Sandbox) -> Vec<String> {
        project.git("clean -fdq -e diffboard-tickets");
        self.files.iter().for_each(|[name, text]| _ = project.write(name, format!("{text}\n")));
        let run = |command: &String| {
            let ran = Ran::of(project.program("sh").args(["-c", command]));
            assert!(
                !ran.stderr.contains("not found") && !ran.stderr.contains("No such"),
                "{ran:?}"
            );
            ran.stdout
        };
        self.commands.iter().map(run).collect()
    }
}

fn project() -> Sandbox {
    let project = Sandbox::new();
    let suite =
        |(oracle, keys): &(&str, &str)| format!("[suite.{oracle}]\noracle = '{oracle}'\n{keys}\n");
    let pascal = "[toolchain.pascal]\ncompile = '{checkout}/mypc'\n";
    project
        .gcc_project(&(String::from_iter(SUITES.iter().map(suite)) + pascal))
        .write("flags", "-funsigned-char")
        .script("mypc", FAULTY_IN_UNITS)
        .write(
            "cases/sign.c",
            "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", (char)200); }\n",
        )
        .write("cases/api.h", "struct pair { int a, b; };\nstruct pair swap(struct pair);\n")
        .write("include/libgen.h", "char *dirname(char *);\n")
        .write(
            "check",
            "echo 1..2; echo ok 1; [ -s flags ] && printf 'not '; echo ok 2 - no flags\n",
        )
        .commit("Start");
    project
}

#[test]
fn the_commands_of_every_oracles_tickets_and_pages_show_two_answers() {
    needs!("tcc", "fpc", "csmith", "abidiff");
    let project = project();
    let tickets = accept(&project);
    project.run("site").exits(0);
    project.commit("Accept");

    let mut seen = BTreeSet::new();
    for (text, _) in tickets.iter().filter(|(_, title)| !title.starts_with("Features")) {
        let [[suite, page]] = &found(r"(?s)Seen in `([^/]+)/.*?On the board: `(.*?)`", text)[..]
        else {
            panic!("{text}")
        };
        let mut on_page = Steps::of_page(&project.read(&format!("diffboard-site/{page}")));
        let steps = Steps::of_ticket(text);
        // A file that is in the checkout already is only evidence.
        if on_page.files.is_empty() {
            on_page.files.clone_from(&steps.files);
        }
        assert_eq!(steps, on_page, "{text}");

        let mut answers = steps.paste(&project);
        if let [_] = &answers[..] {
            project.write("flags", "");
            answers.extend(steps.paste(&project));
            project.git("checkout flags");
        }
        assert!(
            answers.len() > 1 && answers[0] != answers[answers.len() - 1],
            "{answers:?} {text}"
        );
        seen.insert(suite.clone());
    }
    assert_eq!(seen, diffboard_engine::oracles::ALL.iter().map(|it| it.name.into()).collect());
}
