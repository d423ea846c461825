//! The README and docs/: their commands run, their configs read, and their links lead somewhere.

use std::path::PathBuf;

use regex::Regex;

use crate::needs;
use crate::support::{BINARY, Ran, Sandbox, source};

/// These need a cluster, never end, or name a commit of pxx. Their own tests run them; here they are only parsed.
const ONLY_PARSED: [&str; 3] = ["--slurm", "diffboard serve", "0808d0aa9a"];

fn pages() -> Vec<(PathBuf, String)> {
    let files = diffboard_engine::input::files_below(&source("docs"))
        .unwrap()
        .into_iter()
        .chain([source("README.md")]);
    let pages = files.filter(|file| file.extension().is_some_and(|extension| extension == "md"));
    pages.map(|file| (file.clone(), std::fs::read_to_string(file).unwrap())).collect()
}

/// Each fenced block, with its language.
pub fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The project that the examples speak of. Its layouts went wrong between v1.0 and v1.2.
fn mycc() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.gcc_project("[suite.layout]\noracle = 'layout'\nsubject = 'mycc'\ncount = 20\n");
    let config =
        sandbox.read("diffboard.toml").replace("[project]", "[project]\ntickets = 'docs/tickets'");
    // Without `-o`, the last word is the output.
    let takes_either_form = r#"case " $* " in *" -o "*) exec gcc "$@";; esac
        for word; do shift; set -- "$@" ${last:+"$last"}; last=$word; done"#;
    sandbox
        .write("diffboard.toml", config)
        .script("build/mycc", &format!(r#"{takes_either_form}; exec gcc -w "$@" -o "$last""#));
    sandbox.script("build/mypc", &format!(r#"{takes_either_form}; exec fpc "$@" -o"$last""#));
    sandbox
        .write("include/wire.h", "struct wire { char kind; int length:20; };\n")
        .write("docs/tickets/.keep", "");
    let families = std::fs::read_to_string(source("docs/oracles/families.md")).unwrap();
    sandbox.write(
        "my-pairs.toml",
        blocks(&families).find(|(_, block)| block.contains("truth =")).unwrap().1,
    );
    sandbox.write("probes/one.c", "int main(void) { return 3; }\n").commit("Start");
    for (tag, flags) in [
        ("v1.0", ""),
        ("v1.1", "-O1"),
        ("v1.2", "-fpack-struct=1"),
        ("v1.3", "-fpack-struct=1 -O1"),
    ] {
        sandbox.write("flags", flags).commit(tag);
        sandbox.git(&format!("tag {tag}"));
    }
    sandbox.git("update-ref refs/remotes/origin/main v1.2");
    sandbox.run("run --commit v1.2").exits(0);
    sandbox.run("run").exits(0);
    sandbox
}

/// The same command on as few cases as will do.
fn quickened(line: &str) -> String {
    let line = line.split(" #").next().unwrap().trim();
    let shortened = Regex::new(r" --count \d+")
        .unwrap()
        .replace(line, "")
        .replace("--for 10m", "--for 1s --seed 1");
    let takes_a_count =
        |oracle: &str| !["layout", "layout-bits", "tests", "results"].contains(&oracle);
    match line.split(' ').collect::<Vec<_>>()[..] {
        _ if ONLY_PARSED.iter().any(|word| line.contains(word)) => format!("{line} --help"),
        [_, "try", oracle, ..] if takes_a_count(oracle) && !line.contains("--for") => {
            format!("{shortened} --count 1")
        }
        _ => shortened,
    }
}

#[test]
fn every_command_in_the_docs_runs() {
    needs!(
        "tcc",
        "clang",
        "musl-gcc",
        "i686-linux-gnu-gcc",
        "csmith",
        "fpc",
        "abidiff",
        "abicheck"
    );
    let path = format!(
        "{}:{}",
        PathBuf::from(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let (mut commands, project) = (0, mycc());
    for (file, page) in pages() {
        let shell = blocks(&page).filter(|(language, _)| ["sh", ""].contains(language));
        let lines: Vec<&str> = shell
            .flat_map(|(_, block)| block.lines())
            .filter(|line| line.starts_with("diffboard "))
            .collect();
        let own = std::cell::LazyCell::new(|| Sandbox::copy_of(project.path("")));
        for line in lines {
            // `try` changes nothing in a project.
            let sandbox = if line.starts_with("diffboard try ") { &project } else { &*own };
            let ran =
                Ran::of(sandbox.program("sh").env("PATH", &path).args(["-c", &quickened(line)]));
            assert!(
                (0..=1).contains(&ran.status),
                "{}: `{line}` exits with {}\n{}{}",
                file.display(),
                ran.status,
                ran.stdout,
                ran.stderr
            );
            commands += 1;
        }
    }
    assert!(commands > 40, "{commands}");
}

#[test]
fn every_config_in_the_docs_is_read() {
    use diffboard_engine::config::{Config, Section};
    let mut configs = 0;
    for (file, page) in pages() {
        let is_config = |block: &str| {
            ["[project]", "[suite.", "[toolchain."].iter().any(|table| block.contains(table))
        };
        for (_, block) in
            blocks(&page).filter(|(language, block)| *language == "toml" && is_config(block))
        {
            let root = Section::parse(Some(file.clone()), block.into()).unwrap();
            Config::from_section(source(""), root, diffboard_engine::oracles::ALL).unwrap();
            configs += 1;
        }
    }
    assert!(configs > 4);
}

#[test]
fn every_link_in_the_docs_leads_to_a_file() {
    let link = Regex::new(r"\]\(([^):#]+)[)#]").unwrap();
    for (file, page) in pages() {
        let prose: String = page.split('`').step_by(2).collect();
        for found in link.captures_iter(&prose) {
            assert!(file.with_file_name(&found[1]).exists(), "{}: {}", file.display(), &found[1]);
        }
    }
}

#[test]
fn every_command_has_an_example_and_completes() {
    let sandbox = Sandbox::new();
    let completions = sandbox.run("completions bash").exits(0).stdout;
    for command in crate::ourselves::inventory::flags().iter().filter(|entry| !entry.contains("--"))
    {
        sandbox
            .run(&format!("{command} --help"))
            .exits(0)
            .says("Example")
            .says(&format!("  diffboard {command}"));
        assert!(completions.contains(command.as_str()));
    }
}

#[test]
fn the_demo_judges_its_commits_and_publishes_them_beside_the_recorded_history() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .run("demo")
        .exits(0)
        .says("Better: ")
        .says("Worse: ")
        .says("did not build")
        .says("diffboard-demo/index.html");
    assert!(
        !ran.stdout.contains('\x1b') && !ran.stderr.contains('\r'),
        "no colours or bars on a pipe"
    );
    assert!(sandbox.read("diffboard-demo/index.html").contains("Live."));
    assert!(sandbox.read("diffboard-demo/recorded/index.html").contains("Recorded."));
    assert!(sandbox.read("diffboard-demo/recorded/history.html").contains("b9e2b50511"));
    let report = sandbox
        .run("show --config diffboard-demo/toycc/diffboard.toml --format json")
        .exits(0)
        .json();
    assert_eq!(crate::support::baseline(&report, "layout"), "225/175/0");
    assert_eq!(crate::support::case(&report, "strtol-0x")["outcome"], "diff");
    // Its commits are the same in any folder and on any day.
    assert!(ran.stdout.contains("7d2702e7ad Finish the driver"), "{ran:?}");
}

#[test]
fn a_terminal_gets_a_bar_and_colours_unless_no_color_is_set() {
    needs!("script");
    let on_terminal = |no_color: &str| {
        let mut script = Sandbox::new().program("script");
        let line =
            format!("stty cols 80; '{BINARY}' try layout --subject 'gcc -mms-bitfields' --count 4");
        script
            .args(["-qc", &line, "/dev/null"])
            .current_dir("/")
            .env_remove("TMPDIR")
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color);
        Ran::of(&mut script)
    };
    on_terminal("").says("\x1b[1m").says("/4 ");
    on_terminal("1").says("LAYOUT_DIFF").never_says("\x1b[1m");
}
