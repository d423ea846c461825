//! Tests and probes that the compiler must object to.

use super::{EXPECT, HELLO, PROGRAMS, reproducing, run, verdicts, with_files};
use crate::needs;
use crate::support::{Sandbox, case, fixture};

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
        "silent: error COMPILER_CRASH",
        "unasked: pass",
        "warns: pass",
    ];
    assert_eq!(verdicts(&run(&sandbox, &keys)), expected);
    assert_eq!(case(&run(&sandbox, &(keys + "diagnostics = true")), "unasked")["outcome"], "diff");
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
    for words in [
        "internal compiler error: boom",
        "thread main panicked at src/x.rs:1:1:",
        "internal error at parse.c:948",
        "wrong.c, line 5: compiler error: stmtfree: usdnodes 2",
        "cc: codegen.c:578: copy: Assertion `size == 4 failed.",
        "Assertion failed: size == 4 (codegen.c: copy: 578)",
    ] {
        sandbox.script("ice", &format!("echo '{words}' >&2; exit 4"));
        for tool in ["--subject ./ice", "--set 'command=./ice {file}'"] {
            let report = sandbox.run(&format!("try tests {tool} t/wrong.c --format json")).json();
            assert_eq!(verdicts(&report), ["wrong: error COMPILER_CRASH"], "{tool}");
        }
    }
}

#[test]
fn a_message_must_be_about_the_case_and_hold_the_text() {
    needs!("tcc", "gcc");
    let store = std::fs::read_to_string(fixture("tests/const-store.c")).unwrap();
    let asking = |demand: &str| store.replace("compile-error", demand);
    let sandbox = with_files(&[
        ("t/header.c", &std::fs::read_to_string(fixture("tests/wrong-reason.c")).unwrap()),
        ("t/only-warned.c", &store),
        ("t/silent.c", "/* expect: diagnostic */\n#ifndef __TINYC__\n#warning old\n#endif\n"),
        ("t/warned.c", &asking("diagnostic")),
        ("t/words.c", &asking("diagnostic \"read-only\"")),
        ("t/wrong-words.c", &asking("diagnostic \"words\"")),
    ]);
    for oracle in ["tests", "probes"] {
        let suite = format!("[suite.own]\noracle = '{oracle}'\nsubject = 'tcc'\nfiles = 't'");
        sandbox.write("diffboard.toml", suite).commit(oracle);
        let expected = [
            "header: error COMPILE_FAIL",
            "only-warned: diff NOT_REFUSED",
            "silent: diff NOT_REFUSED",
            "warned: pass",
            "words: pass",
            "wrong-words: diff WRONG_MESSAGE",
        ];
        assert_eq!(verdicts(&sandbox.run("run --format json").json()), expected, "{oracle}");
        for (name, status) in [("header", 1), ("silent", 1), ("words", 0), ("wrong-words", 1)] {
            assert_eq!(
                reproducing::status(&sandbox, &format!("repro own/{name}")),
                status,
                "{name}"
            );
        }
    }
}

#[test]
fn a_crash_after_many_warnings_is_no_refusal() {
    let sandbox = Sandbox::new();
    let warnings =
        "yes 'a.c:1: warning: this line is long enough to fill up any log' | head -n 2000";
    sandbox.script("mycc", &format!("{warnings}; echo 'internal compiler error: in gen'; exit 1"));
    sandbox.write("a.c", "/* expect: compile-error */\nint x = ;");
    for tool in ["--subject ./mycc", "--set 'command=./mycc {file}'"] {
        let report = sandbox.run(&format!("try tests {tool} a.c --format json")).json();
        assert_eq!(verdicts(&report), ["a: error COMPILER_CRASH"], "{tool}");
    }
}
