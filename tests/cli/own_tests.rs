//! The `tests` oracle, and what `bisect` and `init` do with a project's own tests.

use serde_json::Value;

use crate::needs;
use crate::support::{Ran, Sandbox, baseline, case};

const HELLO: &str = "int puts(const char *);\nint main(void) { puts(\"hello\"); return 0; }\n";

/// Each case as `name: outcome BUCKET`.
fn verdicts(report: &Value) -> Vec<String> {
    let line = |case: &Value| {
        let name = case["id"].as_str().unwrap().split_once('/').unwrap().1;
        let bucket = case["bucket"].as_str().unwrap_or_default();
        format!("{name}: {} {bucket}", case["outcome"].as_str().unwrap()).trim_end().to_owned()
    };
    report["cases"].as_array().unwrap().iter().map(line).collect()
}

fn with_files(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox
}

/// Commits a suite named `own`, and judges it.
fn run(sandbox: &Sandbox, keys: &str) -> Value {
    sandbox.write("diffboard.toml", format!("[suite.own]\noracle = 'tests'\n{keys}")).commit("c");
    sandbox.run("run --format json").json()
}

const SCRIPTS: &str = "files = '{checkout}/t'\ncommand = 'sh {file}'\n";
const PROGRAMS: &str = "files = '{checkout}/t'\nsubject = 'tcc'\n";
const EXPECT: &str = "expect = '{stem}.expect'\n";

/// The first of the commands that the store has for the board.
fn stored_command(sandbox: &Sandbox) -> String {
    let mut files = std::fs::read_dir(sandbox.path("diffboard-data/commands")).unwrap();
    let text = std::fs::read_to_string(files.next().unwrap().unwrap().path()).unwrap();
    assert!(files.next().is_none());
    serde_json::from_str::<Value>(&text).unwrap()[0][1].as_str().unwrap().into()
}

#[test]
fn the_commands_for_the_board_overwrite_nothing_and_follow_a_test_that_moves() {
    let test = "# args: data.txt\necho spoilt > kept; cat \"$1\"; exit 3\n";
    let sandbox = with_files(&[("t/a.sh", test), ("t/data.txt", "data\n"), ("kept", "")]);
    let keys = |folder| {
        format!("files = '{{checkout}}/{folder}/*.sh'\ncommand = 'sh {{file}} {{args}} # note'\n")
    };
    let paste = || {
        let ran = Ran::of(sandbox.program("sh").args(["-c", &stored_command(&sandbox)]));
        assert_eq!((&*ran.stdout, &*sandbox.read("kept")), ("data\nexit status 3\n", ""));
    };
    run(&sandbox, &keys("t"));
    paste();
    sandbox.git("mv t moved");
    run(&sandbox, &keys("moved"));
    paste();
}

#[test]
fn a_compiler_beside_the_checkout_keeps_its_path_and_unwritable_commands_lose_no_verdict() {
    let sandbox =
        with_files(&[("t/a.c", "int main(void) { return 1; }"), ("diffboard-data/commands", "")]);
    let beside = format!("{}-tools/cc", sandbox.path("").display());
    sandbox.script(&beside, "exec gcc \"$@\"");
    let config = format!(
        "[suite.own]\noracle = 'tests'\nfiles = '{{checkout}}/t'\nsubject = \"'{beside}'\""
    );
    let sha = sandbox.write("diffboard.toml", config).commit("Start");
    sandbox.run("run").exits(0).says("warning: some causes get no commands");
    assert!(sandbox.manifest_text(&sha).contains("own/a"));
    std::fs::remove_file(sandbox.path("diffboard-data/commands")).unwrap();
    sandbox.run("run").exits(0);
    assert!(stored_command(&sandbox).contains(&beside), "{}", stored_command(&sandbox));
}

#[test]
fn directives_reach_the_compiler_and_the_program() {
    needs!("tcc");
    let echo = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            FILE *input = argc > 2 ? fopen(argv[2], "r") : stdin;
            printf("%s %c %s\n", argv[1], getc(input), __FILE__);
        }"#;
    let sandbox = with_files(&[
        ("t/args.c", &format!("/* args: \"two words\" */\n// stdin: in.txt\n{echo}")),
        ("t/args.expect", "two words x args.c\n"),
        ("t/table.c", echo),
        ("t/table.expect", "one x t/table.c\n"),
        ("t/in.txt", "x"),
        (
            "t/sub/two.c",
            "/* with: helper.c\n * flags: -DN=3\n * exit: 3 */\nint f(); int main() { return f(); }",
        ),
        ("t/sub/two.expect", ""),
        ("t/sub/helper.c", "int f() { return N; }"),
        ("t/lib/other.c", "no test"),
    ]);
    let table = "exclude = 'lib'\n[suite.own.case.table]\nargs = ['one', 'in.txt']";
    let report = run(&sandbox, &[PROGRAMS, EXPECT, table].concat());
    assert_eq!(verdicts(&report), ["args: pass", "sub/two: pass", "table: pass"]);
    sandbox.run("selftest own").exits(0).says("flipped output byte").never_says("UNPROVEN");
}

#[test]
fn a_refusal_needs_a_message_and_no_crash() {
    needs!("tcc");
    let refused = |text| format!("/* expect: compile-error */\n{text}");
    let sandbox = with_files(&[
        ("t/bad.c", &refused("int main() { return y; }")),
        ("t/fine.c", &refused(HELLO)),
        ("t/crash.c", &refused("")),
        ("t/silent.c", &refused("")),
        ("t/other.c", &refused("int main() { return y; }")),
        ("t/other.expect", "other.c:2: error: 'z' undeclared\n"),
        ("t/message.c", "int main() { return y; }"),
        ("t/message.expect", "message.c:1: error: 'y' undeclared\n"),
        ("t/warns.c", &format!("#warning old\n{HELLO}")),
        ("t/warns.expect", "warns.c:1: warning: #warning old\nhello\n"),
        ("t/unasked.c", &format!("#warning old\n{HELLO}")),
        ("t/unasked.expect", "hello\n"),
    ]);
    let compiler = "case $1 in *crash*) echo oops; kill -SEGV $$;; *silent*) exit 1;; esac";
    sandbox.script("mycc", &format!("{compiler}; exec tcc \"$@\""));
    let keys = ["files = 't'\nsubject = '{checkout}/mycc'\n", EXPECT].concat();
    let expected = [
        "bad: pass",
        "crash: error COMPILER_CRASH",
        "fine: diff NOT_REFUSED",
        "message: pass",
        "other: diff OUTPUT_DIFF",
        "silent: error COMPILE_FAIL",
        "unasked: pass",
        "warns: pass",
    ];
    assert_eq!(verdicts(&run(&sandbox, &keys)), expected);
    assert_eq!(case(&run(&sandbox, &(keys + "diagnostics = true")), "unasked")["outcome"], "diff");
}

#[test]
fn only_line_ends_are_forgiven_unless_a_key_forgives_more() {
    let sandbox = Sandbox::new();
    for (name, expected) in [
        ("0-same", "\u{feff}a  b\r\nc"),
        ("1-trailing", "a  b \nc\n\n"),
        ("2-amount", "a\tb\rc\r"),
        ("3-all", "ab\n c\n"),
        ("4-never", "a  b\n\nc\n"),
    ] {
        sandbox.write(&format!("t/{name}.sh"), "echo 'a  b'; echo c >&2");
        sandbox.write(&format!("t/{name}.sh.out"), expected);
    }
    for (passes, whitespace) in (1..).zip(["exact", "trailing", "amount", "all"]) {
        let keys = format!("--set 'expect={{file}}.out' --set whitespace={whitespace}");
        let ran =
            sandbox.run(&format!("try tests --set 'command=sh {{file}}' {keys} t --format json"));
        let outcomes = verdicts(&ran.exits(1).json());
        assert_eq!(
            outcomes.iter().position(|it| it.contains("diff")),
            Some(passes),
            "{outcomes:?}"
        );
    }
}

#[test]
fn each_way_to_end_has_its_verdict() {
    let sandbox = with_files(&[
        ("t/any.sh", "exit 9"),
        ("t/crash.sh", "kill -SEGV $$"),
        ("t/hang.sh", "sleep 60"),
        ("t/known.sh", "# tags: known\nexit 1"),
        ("t/mistake.sh", "#!/bin/sh\n# exit: three"),
        ("t/off.sh", "exit 1"),
        ("t/skips.sh", "echo no FPU; exit 77"),
        ("t/status.sh", "exit 2"),
        ("t/unexpected.sh", "# expect: none.txt"),
    ]);
    let tables = "case.any.exit = 'any'\ncase.crash.exit = 'any'\ncase.hang.timeout = 1\ncase.off.skip = 'old'";
    let report = run(&sandbox, &[SCRIPTS, tables].concat());
    let expected = [
        "any: pass",
        "crash: diff RUN_CRASH",
        "hang: error TIMEOUT",
        "known: diff EXIT_DIFF",
        "mistake: error BAD_INPUT",
        "off: skip",
        "skips: skip",
        "status: diff EXIT_DIFF",
        "unexpected: error BAD_INPUT",
    ];
    assert_eq!(verdicts(&report), expected);
    assert_eq!(case(&report, "known")["known"], true);
    sandbox
        .run("check")
        .says("mistake.sh:2: `exit: three`")
        .says("its expected file, none.txt, is missing");
}

#[test]
fn failures_are_grouped_by_cause() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    for (name, text) in [
        ("diagnostic", "int main() { return y; }"),
        ("crash", "int main() { return *(volatile int *)0; }"),
        ("line", HELLO),
    ] {
        for (copy, padding) in [(1, ""), (2, "#warning assert\n")] {
            sandbox.write(&format!("t/{name}{copy}.c"), [padding, text].concat());
            sandbox.write(&format!("t/{name}{copy}.expect"), "goodbye\n");
        }
    }
    let report = run(&sandbox, &[PROGRAMS, EXPECT].concat());
    let cases = report["cases"].as_array().unwrap().iter();
    let mut causes = Vec::from_iter(cases.map(|case| case["signature"].as_str().unwrap()));
    causes.dedup();
    assert_eq!(causes.len(), 3, "{causes:?}");
}

#[test]
fn a_test_that_gives_both_answers_is_flaky_and_a_varying_answer_is_no_change() {
    let sandbox = with_files(&[
        ("t/racy.sh", "test -e \"$1\" || { : > \"$1\"; exit 1; }"),
        ("t/wrong.sh", "echo error in $$; exit 1"),
    ]);
    let report = run(&sandbox, &[SCRIPTS, "args = '{checkout}/ran'"].concat());
    assert_eq!(verdicts(&report), ["racy: error UNSTABLE", "wrong: diff OUTPUT_DIFF"]);
    assert_eq!(case(&report, "wrong")["answer"], "another wrong answer on each run");
}

#[test]
fn a_command_that_cannot_fail_does_not_pass_the_gate() {
    let sandbox = with_files(&[("t/a.sh", "true")]);
    run(&sandbox, SCRIPTS);
    sandbox.run("selftest own").says("damaged test").never_says("UNPROVEN");
    run(&sandbox, "files = 't'\ncommand = 'sh {file} || true'");
    sandbox.run("selftest own").exits(1).says("does not fail on a file of nonsense");
    sandbox.run("gate").says("evidence is missing for own");
}

#[test]
fn a_config_that_finds_no_way_to_a_test_is_refused() {
    let sandbox = with_files(&[("t/one.c", HELLO)]);
    for (arguments, fix) in [
        ("t", "name the compiler"),
        ("--subject cc", "name their folder"),
        ("--subject cc none", "`none` names no test"),
        ("--subject cc --set 'exclude=*.c' t", "every file is excluded"),
        ("--subject cc --set 'case={onne={exit=1}}' t", "did you mean `one`?"),
        ("--subject cc --set 'replace=[[\"(\", \"\"]]' t", "is no regular expression"),
    ] {
        sandbox.run(&format!("try tests {arguments}")).exits(2).says(fix);
    }
}

#[test]
fn a_reproducer_fails_until_the_test_passes() {
    needs!("tcc");
    let sandbox = with_files(&[
        ("t/built.c", "#include \"word.h\"\n#warning old\nint puts(); int main() { puts(WORD); }"),
        ("t/word.h", "#define WORD \"wrong\""),
        ("t/built.expect", "built.c:2: warning: #warning old\r\nright"),
        ("t/script.sh", "echo wrong"),
        ("t/script.expect", "right\n"),
    ]);
    let keys = "subject = 'tcc'\nfiles = ['t/*.c', 't/*.sh']\ncase.script.command = 'sh {file}'\n";
    assert_eq!(baseline(&run(&sandbox, &[keys, EXPECT].concat()), "own"), "0/2/0");
    for (name, file, mended) in [
        ("built", "built/t/word.h", "#define WORD \"right\""),
        ("script", "t/script.sh", "echo right"),
    ] {
        sandbox.run(&format!("repro own/{name} --out {name}")).exits(0);
        let reproduce = || Ran::of(sandbox.program("sh").arg(format!("{name}/run.sh")));
        reproduce().exits(1).says("+wrong");
        sandbox.write(file, mended);
        reproduce().exits(0);
    }
}

#[test]
fn bisect_takes_a_test_back_to_commits_that_lack_it() {
    let sandbox = Sandbox::new();
    let keys = "files = '{checkout}/t/*.sh'\ncommand = 'sh {file} {checkout}/answer'\n";
    sandbox.write("diffboard.toml", ["[suite.own]\noracle = 'tests'\n", keys, EXPECT].concat());
    let commit = |answer: &str| sandbox.write("answer", answer).commit(answer);
    let [first, _, _, fix, _] = ["1", "2", "3", "right", "right"].map(commit);
    sandbox.run(&format!("run --commit {first}")).exits(3).says("names no test");
    sandbox
        .write("t/new.sh", ". \"$(dirname \"$0\")/lib\"; show \"$1\"")
        .write("t/new.expect", "right");
    sandbox.write("t/lib", "show() { cat \"$1\"; }");
    let bisect =
        || sandbox.run(&format!("bisect own/new {first}..HEAD --format json")).exits(0).json();
    let blame = bisect();
    assert_eq!(
        (&blame["commits"][0], &blame["test_from"]),
        (&fix.clone().into(), &"the work tree".into())
    );

    let added = sandbox.commit("Add the test");
    let blame = bisect();
    assert_eq!((&blame["commits"][0], &blame["test_from"]), (&fix.into(), &added.clone().into()));

    // Only the test changes here, so only each commit's own version can tell the ends apart.
    let edited = sandbox.write("t/new.expect", "other").commit("Edit the test");
    sandbox.run(&format!("bisect own/new {added}..HEAD")).exits(0).says(&edited[..10]);
}

#[test]
fn init_finds_the_compiler_and_the_tests_and_runs_nothing_else() {
    needs!("tcc", "gcc");
    let sandbox = with_files(&[
        ("tests/run/a.c", HELLO),
        ("tests/run/a.c.expected", "hello\n"),
        ("tests/run/common.c", "int shared;"),
        ("tests/pp/b.c", "#define X 1\nX\n"),
        ("tests/pp/b.expect", "1\n"),
        ("tests/support/util.c", "int f;"),
        ("tests/runner.c", HELLO),
        ("tests/run/c.c", "extern int shared; int main() { return shared; }"),
        ("tests/run/c.c.expected", ""),
    ]);
    sandbox.script("install", "touch \"$0.ran\"").script("acc", "exit 1");
    sandbox.script("out/bin/xcc", "exec tcc \"$@\"").commit("Start");
    sandbox
        .run("init")
        .exits(0)
        .says("`{checkout}/out/bin/xcc`")
        .says("It is for a Pascal compiler");
    assert!(!sandbox.path("install.ran").exists());
    let config: toml::Table = sandbox.read("diffboard.toml").parse().unwrap();
    let suites = config["suite"].as_table().unwrap();
    assert!(
        suites.contains_key("probes")
            && suites.contains_key("layout")
            && !suites.contains_key("pasmith")
    );
    assert!(!suites.contains_key("tests") && !suites.contains_key("tests-support"));
    let report = sandbox.run("run tests-pp tests-run --format json").exits(0).json();
    assert_eq!(verdicts(&report), ["b: pass", "a: pass", "c: pass"]);
    sandbox.run("check").exits(0);
}

#[test]
fn shards_of_both_oracles_merge_into_the_whole_and_a_ticket_covers_a_failure() {
    let sandbox = with_files(&[("t/a.sh", "true"), ("t/b.sh", "false"), ("tickets/.keep", "")]);
    let results = "[suite.check]\noracle = 'results'\nformat = 'tap'\n\
                   command = 'echo 1..2; echo ok a; echo not ok b'\n[project]\ntickets = 'tickets'";
    run(&sandbox, &[SCRIPTS, results].concat());
    let sha = sandbox.git("rev-parse HEAD");
    let whole = sandbox.manifest_text(&sha);
    std::fs::remove_dir_all(sandbox.path("diffboard-data")).unwrap();
    let shards = [1, 2].map(|index| {
        sandbox.run(&format!("run --shard {index}/2")).exits(0);
        format!("diffboard-data/shards/{sha}.{index}-of-2.json")
    });
    sandbox.run(&format!("merge {}", shards.join(" "))).exits(0);
    assert_eq!(sandbox.manifest_text(&sha), whole);

    for id in ["own/b", "check/b"] {
        sandbox.run(&format!("ticket {id}")).exits(0);
    }
    let shown = sandbox.run("show --filter known --format json").json();
    assert_eq!(verdicts(&shown), ["b: diff TEST_FAIL", "b: diff EXIT_DIFF"]);
}

#[test]
fn only_a_refusal_of_the_program_itself_counts_as_one() {
    needs!("tcc");
    let refused = |rest: &str| format!("/* expect: compile-error */\n{rest}");
    let sandbox = with_files(&[
        ("t/wrong.c", &refused("int x = ;")),
        ("t/no-main.c", &refused("int x;")),
        ("t/lost.c", &refused(&format!("/* with: nowhere.c */\n{HELLO}"))),
        ("t/flag.c", &refused(&format!("/* flags: --no-such-flag */\n{HELLO}"))),
    ]);
    assert_eq!(
        verdicts(&run(&sandbox, PROGRAMS)),
        [
            "flag: error COMPILE_FAIL",
            "lost: error BAD_INPUT",
            "no-main: diff NOT_REFUSED",
            "wrong: pass"
        ]
    );
    for words in ["internal compiler error: boom", "thread main panicked at src/x.rs:1:1:"] {
        sandbox.script("ice", &format!("echo '{words}' >&2; exit 4"));
        for tool in ["--subject ./ice", "--set 'command=./ice {file}'"] {
            let report = sandbox.run(&format!("try tests {tool} t/wrong.c --format json")).json();
            assert_eq!(verdicts(&report), ["wrong: error COMPILER_CRASH"], "{tool}");
        }
    }
}
