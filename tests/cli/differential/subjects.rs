//! Subjects that are not like the reference, and are not to blame for that.

use crate::needs;
use crate::probes::verdict;
use crate::support::{Sandbox, case};

const PRINTF: &str = "int printf(const char *, ...);\n";

fn with_probes(probes: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, body) in probes {
        sandbox
            .write(&format!("cases/{name}.c"), format!("{PRINTF}int main(void) {{\n{body}\n}}\n"));
    }
    sandbox
}

fn try_probes(sandbox: &Sandbox, arguments: &str) -> serde_json::Value {
    sandbox.run(&format!("try probes cases --format json --reference tcc {arguments}")).json()
}

#[test]
fn a_template_without_an_output_runs_the_program_at_each_level() {
    needs!("tcc");
    let sandbox = with_probes(&[
        ("right", "#warning only a remark\nprintf(\"right\\n\"); return 3;"),
        ("wrong", "#if LEVEL > 1\nprintf(\"wrong\\n\");\n#endif\nreturn 0;"),
        ("refused", "#if LEVEL == 1\nno such statement;\n#endif\nreturn 0;"),
    ]);
    let levels = "--set \"levels=['-DLEVEL=1', '-DLEVEL=2', '-DLEVEL=3']\"";
    let report = try_probes(&sandbox, &format!("--subject 'tcc {{flags}} -run {{src}}' {levels}"));
    let verdicts = ["right", "wrong", "refused"].map(|name| verdict(&report, name));
    assert_eq!(verdicts, ["pass", "diff OUTPUT_DIFF", "error COMPILE_FAIL subject"]);
    assert_eq!(case(&report, "wrong")["note"], "wrong at -DLEVEL=2 and -DLEVEL=3");
    assert_eq!(
        case(&report, "refused")["note"],
        "at -DLEVEL=1, the subject could not build the case"
    );
}

#[test]
fn an_interpreter_that_names_an_error_and_dies_has_crashed_before_the_program_ran() {
    needs!("tcc");
    let sandbox = with_probes(&[("named", "return 0; // named"), ("mute", "return 0;")]);
    sandbox.script("jit", r#"grep -q named "$1" && echo "$1:2: bad return" >&2; kill -SEGV $$"#);
    let report = try_probes(&sandbox, "--subject './jit {src}'");
    assert_eq!(verdict(&report, "named"), "error COMPILER_CRASH subject");
    assert!(verdict(&report, "mute").contains("RUN_CRASH"));
}

#[test]
fn a_runners_option_does_not_make_a_wrong_output_the_preprocessors() {
    needs!("tcc");
    let sandbox = with_probes(&[("wrong", "printf(\"%d\\n\", N); return 0;")]);
    sandbox.script("emulator", r#"shift 2; exec "$@""#);
    let sides = "--subject 'tcc -DN=1' --runner './emulator -E A=1' --reference 'tcc -DN=2'";
    let tried = sandbox.run(&format!("try probes cases {sides}")).exits(1);
    tried.says("emulator -E ").says("Its line 1 is `1`").never_says("preprocessor");
}

#[test]
fn repeats_keep_what_the_compiler_wrote_beside_its_output() {
    needs!("tcc");
    let sandbox =
        with_probes(&[("wrong", "#ifdef WRONG\nprintf(\"wrong\\n\");\n#endif\nreturn 0;")]);
    sandbox.script("cc", r#"mkdir "$2.d" && tcc -DWRONG "$1" -o "$2.d/code" && touch "$2""#);
    let report = try_probes(&sandbox, "--subject './cc {src} {out}' --runner 'env {out}.d/code'");
    assert_eq!(case(&report, "wrong")["answer"], "wrong\\n");
}

#[test]
fn a_subject_without_a_libm_is_not_given_one() {
    needs!("tcc");
    let sandbox = with_probes(&[("plain", "return 0;")]);
    sandbox.script(
        "cc",
        r#"case "$*" in *-lm*) echo 'error: no library m'; exit 1; esac; exec tcc "$@""#,
    );
    assert_eq!(verdict(&try_probes(&sandbox, "--subject ./cc"), "plain"), "pass");
}

#[test]
fn another_data_model_is_another_target() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    sandbox.script(
        "run",
        r#"sed 's/sizeof(\(long\|void \*\))/4/g' "$1" > small.c; exec tcc -run small.c"#,
    );
    let line =
        "try c-language --subject './run {src}' --reference tcc --count 2 --set topics=statements";
    sandbox.run(line).exits(3).says("no reference for run's processor");
    let report = sandbox.run(&format!("{line} --format json")).json();
    let unsupported = report["suites"]["c-language"]["conditions"]["unsupported"].as_str().unwrap();
    assert!(
        ["long", "inline-assembly"].iter().all(|name| unsupported.split(' ').any(|it| it == *name))
    );
}

#[test]
fn undefined_behaviour_is_no_miscompile() {
    needs!("tcc", "gcc");
    let body = "volatile double huge = 3e25; int n = (int)huge;\n\
                #ifdef __TINYC__\nn = 1;\n#endif\nprintf(\"%d\\n\", n); return 0;";
    let report =
        with_probes(&[("cast", body)]).run("try probes cases --subject tcc --format json").json();
    assert_eq!(verdict(&report, "cast"), "skip");
    assert!(case(&report, "cast")["note"].as_str().unwrap().contains("outside the range"));
}

#[test]
fn an_address_is_no_answer_under_an_emulator() {
    needs!("aarch64-linux-gnu-gcc", "qemu-aarch64");
    let sandbox = with_probes(&[(
        "heap",
        "void *malloc(unsigned long);\nprintf(\"%lu\\n\", (unsigned long)malloc(9)); return 0;",
    )]);
    let line = "try probes cases --subject aarch64-linux-gnu-gcc --format json";
    assert_eq!(verdict(&sandbox.run(line).json(), "heap"), "error UNSTABLE reference");
}

#[test]
fn a_crash_is_stored_without_the_address_that_varies() {
    needs!("tcc");
    let sandbox = with_probes(&[("any", "return 0;")]);
    sandbox.script("cc", r#"echo "internal compiler error: at 0x$$ in fold"; exit 4"#);
    let [one, other] = [(); 2].map(|()| try_probes(&sandbox, "--subject ./cc"));
    assert_eq!(one, other);
    assert!(case(&one, "any")["evidence"].to_string().contains("at N in fold"), "{one}");
}

#[test]
fn a_second_try_builds_nothing_with_the_reference() {
    needs!("tcc");
    let wrong = "#ifdef WRONG\nprintf(\"wrong\\n\");\n#endif\nreturn 0;";
    let sandbox = with_probes(&[("wrong", wrong), ("refused", "no such statement;")]);
    sandbox.script(
        "trusted",
        r#"case "$*" in *-o*) echo "$@" >> "${0%/*}/builds"; esac; exec tcc "$@""#,
    );
    let builds = [(); 2].map(|()| {
        let line = "try probes cases --subject 'tcc -DWRONG' --reference ./trusted";
        sandbox.write("builds", "").run(line).exits(1);
        sandbox.read("builds")
    });
    assert!(builds[0].contains("case.c") && builds[1].is_empty(), "{builds:?}");
}
