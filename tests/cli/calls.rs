//! The `calls` oracle.

use serde_json::Value;

use crate::needs;
use crate::support::{Ran, Sandbox, baseline, case};

/// tcc passes `struct pair` in the wrong registers. It passes `struct wide` itself correctly, but
/// spends two registers on it.
const API: &str = "
struct pair { long count; double weight; };
struct wide { long count; } __attribute__((aligned(16)));
struct hidden;
int plain(const char *name, unsigned flags, ...);
void mixed(int first, struct pair pair, double last);
void shifts(double first, struct wide wide, long last);
void opaque(struct hidden value);
";

fn with_header(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("api.h", text);
    sandbox
}

fn report(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.run(&format!("try calls --format json -q 'suite:calls' {arguments}")).json()
}

/// Writes `mycc`: gcc, after a `sed` script has edited the subject's file.
fn gcc_with_edit(sandbox: &Sandbox, script: &str) {
    sandbox.script(
        "mycc",
        &format!("[ -f subject.c ] && sed -i '{script}' subject.c\nexec gcc \"$@\""),
    );
}

#[test]
fn gcc_passes_every_topic_and_every_planted_fault_is_seen_on_each_target() {
    let targets = [
        ("gcc", "16/0/0", 5),
        ("aarch64-linux-gnu-gcc", "16/0/0", 5),
        ("i686-linux-gnu-gcc", "15/0/0", 5),
        ("arm-linux-gnueabihf-gcc", "15/0/0", 6),
    ];
    needs!(targets[1].0, targets[2].0, targets[3].0, "qemu-aarch64", "qemu-i386", "qemu-arm");
    let sandbox = Sandbox::new();
    for (gcc, expected, proofs) in targets {
        let report = report(&sandbox, &format!("--subject {gcc} --seed 1 --count 16"));
        assert_eq!(baseline(&report, "calls"), expected, "{gcc}");
        assert_eq!(report["suites"]["calls"]["basis"], "reference", "{gcc}");
        assert_eq!(case(&report, "union-1-r9")["features"], serde_json::json!(["union"]));
        let selftest = sandbox.run(&format!("selftest calls --reference {gcc}"));
        selftest.exits(0).says(&format!("{proofs} PASS"));
    }
}

#[test]
fn a_header_gives_a_case_for_each_prototype_and_a_cause_names_the_guilty_argument() {
    needs!("tcc");
    let report = report(&with_header(API), "--subject tcc api.h");
    assert_eq!(case(&report, "api/plain")["outcome"], "pass");
    assert_eq!(case(&report, "api/opaque")["outcome"], "skip");

    let mixed = case(&report, "api/mixed");
    assert_eq!(mixed["signature"], "calls-mixed-struct-from-subject");
    assert!(mixed["evidence"].to_string().contains("a2.weight = 0x3f"), "{mixed}");

    let shifts = case(&report, "api/shifts");
    assert_eq!(shifts["signature"], "calls-aligned-from-subject");
    let evidence = shifts["evidence"].to_string();
    assert!(evidence.contains("argument 2") && evidence.contains("a3 = "), "{evidence}");
    assert!(!evidence.contains("a2.count = "), "{evidence}");
    let titles = report["groups"].to_string();
    assert!(titles.contains("takes an over-aligned struct, another argument is"), "{titles}");
}

/// tcc's `va_start` forgets the register that holds the address of the result.
#[test]
fn a_title_does_not_blame_a_struct_that_arrives_intact() {
    needs!("tcc");
    let sandbox = with_header("struct big { long a[3]; } make(long, ...);");
    sandbox.run("try calls --subject tcc api.h").exits(1).says(
        "when a variadic function returns a struct of more than 16 bytes, an argument is passed \
         wrongly from gcc to tcc",
    );
}

#[test]
fn a_subject_that_runs_the_program_itself_is_judged_against_a_library_of_the_reference() {
    needs!("tcc");
    let sandbox = with_header(API);
    let config =
        "[suite.calls]\noracle = 'calls'\nsubject = 'tcc {flags} -run {src}'\nfiles = 'api.h'";
    sandbox.write("diffboard.toml", config).commit("Start");
    let report = report(&sandbox, "--subject 'tcc {flags} -run {src}' api.h");
    assert_eq!(report["suites"]["calls"]["basis"], "reference");
    assert_eq!(baseline(&report, "calls"), "1/2/0");
    assert_eq!(case(&report, "api/mixed")["signature"], "calls-mixed-struct-from-subject");
    sandbox.run("selftest calls").exits(0).says("5 PASS");
    sandbox.run("repro calls/api/mixed --out out").exits(0);
    Ran::of(sandbox.program("sh").arg("out/run.sh")).exits(1).says("Assertion `a1.");
}

#[test]
fn a_failure_names_the_levels_that_have_it() {
    let sandbox = with_header("void right(int);\nvoid wrong(double, double);");
    let swap = "s/(double a1, double a2) {/(double a2, double a1) {/";
    let script = format!("case \"$*\" in *-O2*subject.c*) sed -i '{swap}' subject.c;; esac");
    sandbox.script("mycc", &format!("{script}\nexec gcc \"$@\""));
    let report = report(&sandbox, r#"--subject ./mycc --set 'levels=["-O0", "-O2"]' api.h"#);
    assert_eq!(baseline(&report, "calls"), "1/1/0");
    assert_eq!(case(&report, "api/wrong")["note"], "wrong at -O2");
}

#[test]
fn on_i386_a_narrow_argument_need_not_be_extended() {
    needs!("i686-linux-gnu-gcc", "qemu-i386");
    let sandbox = with_header("void f(signed char);");
    let edit = "s/db_direct_0(a1);/((void (*)(int))db_entry)(a1 ^ 256);/w edited";
    let script = format!(
        "[ -f subject.c ] && sed -i '{edit}' subject.c && cat edited >> '{}'",
        sandbox.path("edited").display()
    );
    sandbox.script("mycc", &format!("{script}\nexec i686-linux-gnu-gcc \"$@\""));
    assert_eq!(baseline(&report(&sandbox, "--subject ./mycc api.h"), "calls"), "1/0/0");
    assert!(sandbox.read("edited").contains("a1 ^ 256"));
}

/// tcc aligns its copy of the argument to 16 bytes, which is right on every other run.
#[test]
fn an_over_aligned_value_never_arrives_by_luck() {
    needs!("tcc");
    let sandbox =
        with_header("struct s { long a; } __attribute__((aligned(32)));\nvoid f(struct s);");
    let config = "[suite.calls]\noracle = 'calls'\nsubject = 'tcc'\nfiles = 'api.h'";
    sandbox.write("diffboard.toml", config).commit("Start");
    sandbox.run("repro calls/api/f --out out").exits(0);
    Ran::of(sandbox.program("sh").arg("out/run.sh")).exits(1).says("Assertion");
    let again = "for run in $(seq 40); do out/subject/calls 2>&1 && exit 1; done; exit 0";
    Ran::of(sandbox.program("sh").args(["-c", again])).exits(0);
}

#[test]
fn batches_shards_and_reference_mode_give_one_manifest() {
    needs!("tcc");
    let sandbox = with_header(API);
    let config = "[project]\nname = 'tcc'\n[suite.calls]\noracle = 'calls'\nsubject = 'tcc'\nfiles = 'api.h'\ncount = 3\n";
    let sha = sandbox.write("diffboard.toml", config).commit("Start");
    let manifest_after = |lines: &[&str]| {
        let _ = std::fs::remove_dir_all(sandbox.path("diffboard-data"));
        lines.iter().for_each(|line| drop(sandbox.run(line).exits(0)));
        sandbox.manifest_text(&sha)
    };
    let whole = manifest_after(&["run"]);
    assert!(whole.contains("CALL_DIFF"));
    assert_eq!(manifest_after(&["run --reference-mode"]), whole);
    let merge = format!(
        "merge diffboard-data/shards/{sha}.1-of-2.json diffboard-data/shards/{sha}.2-of-2.json"
    );
    assert_eq!(manifest_after(&["run --shard 1/2", "run --shard 2/2", &merge]), whole);
}

#[test]
fn a_reduced_case_has_few_arguments_and_its_script_shows_the_field() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let config = "[project]\nname = 'tcc'\n[suite.calls]\noracle = 'calls'\nsubject = 'tcc'\nseed = 1\ncount = 8\n";
    sandbox.write("diffboard.toml", config).commit("Start");
    sandbox.run("reduce calls/mixed-struct-1-r7 --out small").exits(0).says(" to 1 and 2");
    let script = Ran::of(sandbox.program("sh").arg("small/run.sh"));
    script.exits(1).says("Assertion `a1.");
    assert!(sandbox.read("small/subject.c").lines().count() < 15);
}

/// pcc keeps one register too few for a struct, whether of integers or of floats.
#[test]
fn a_fault_at_the_last_free_register_is_one_cause_and_reduces_to_few_arguments() {
    needs!("pcc");
    let sandbox = with_header(
        "struct i { long a; }; struct d { double a; };
         void integers(long, long, long, long, long, struct i), early(long, struct i);
         void floats(double, double, double, double, double, double, double, struct d);",
    );
    let report = report(&sandbox, "--subject pcc api.h");
    assert_eq!(baseline(&report, "calls"), "1/2/0");
    for name in ["api/integers", "api/floats"] {
        assert_eq!(case(&report, name)["signature"], "calls-last-register-from-subject");
    }
    let config = "[suite.calls]\noracle = 'calls'\nsubject = 'pcc'\ncount = 10\n";
    sandbox.write("diffboard.toml", config).commit("Start");
    let reduced = sandbox.run("reduce calls/union-20260830-r9 --out small");
    reduced.exits(0).says(" to 5 and 8").says("calls-last-register-from-subject");
    sandbox.run("ticket calls/union-20260830-r9 --format markdown").says("at fault: argument 5\n");
}

#[test]
fn other_conventions_are_caught_and_a_crash_hides_no_other_case() {
    let sandbox = with_header(
        "struct small { int a, b; };\nstruct small make(void);\nint count(void);\nvoid take(int);",
    );
    let pcc_returns = report(&sandbox, "--subject 'gcc -fpcc-struct-return' api.h");
    assert_eq!(baseline(&pcc_returns, "calls"), "2/1/0");
    let make = case(&pcc_returns, "api/make");
    assert_eq!(make["signature"], "calls-integer-struct-from-subject");
    assert!(make["evidence"].to_string().contains("the call crashed"), "{make}");
    if cfg!(target_arch = "x86_64") {
        let windows = report(&sandbox, "--subject 'gcc -mabi=ms' api.h");
        assert_eq!(case(&windows, "api/take")["signature"], "calls-integer-from-subject");
    }
}

#[test]
fn a_field_whose_attribute_changes_its_width_arrives() {
    let header = "typedef int small __attribute__((mode(QI)));
        struct s { int m __attribute__((mode(HI))); };
        small f(small, struct s);";
    assert_eq!(baseline(&report(&with_header(header), "--subject gcc api.h"), "calls"), "1/0/0");
}

#[test]
fn the_short_program_of_a_diff_fails_with_the_subject_and_passes_with_the_reference() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let report = report(&sandbox, "--subject tcc --seed 1 --count 8");
    for exhibit in case(&report, "mixed-struct-1-r7")["evidence"].as_array().unwrap() {
        if let Some(name) = exhibit["source"]["name"].as_str() {
            sandbox.write(name, exhibit["source"]["text"]["inline"].as_str().unwrap());
        }
    }
    let run_with = |subject: &str| {
        let line = format!(
            "gcc -DNDEBUG -c reference.c && {subject} -DNDEBUG subject.c reference.o -o call || exit 2
             ./call || exit 1"
        );
        Ran::of(sandbox.program("sh").args(["-c", &line]))
    };
    run_with("gcc").exits(0);
    run_with("tcc").exits(1).says("Assertion `a1.");
}

#[test]
fn a_call_that_never_returns_hides_no_other_case() {
    let sandbox = with_header("int endless(void);\nvoid fine(int);");
    // It makes the driver's timer run out sooner, if that is set.
    let hurry =
        "long t[4]; int getitimer(), setitimer(); getitimer(1, t); t[3] >>= 6; setitimer(1, t, 0);";
    gcc_with_edit(&sandbox, &format!("s/return result;/{{ {hurry} for (;;); }}/"));
    let report = report(&sandbox, "--subject ./mycc api.h --timeout 3");
    assert_eq!(baseline(&report, "calls"), "1/1/0");
    assert!(case(&report, "api/endless")["evidence"].to_string().contains("never returned"));
}

#[test]
fn a_type_that_the_subject_lacks_is_one_cause_and_costs_no_build_for_each_case() {
    let sandbox = with_header("void a(__int128), b(int, __int128), c(__int128, int), d(long);");
    gcc_with_edit(&sandbox, "s/__int128/__unknown/");
    let ran = sandbox.run("try calls --subject ./mycc api.h -v --format json");
    assert_eq!(baseline(&ran.json(), "calls"), "1/0/3");
    assert_eq!(case(&ran.json(), "api/c")["signature"], "calls-lacks-int128");
    let builds = |ran: &Ran| ran.stderr.lines().filter(|line| line.contains("subject.c")).count();
    sandbox.write("api.h", "void d(long);");
    let without = sandbox.run("try calls --subject ./mycc api.h -v");
    assert!(builds(&ran) > 0 && builds(&ran) == builds(&without));
}

#[test]
fn all_programs_share_one_object_of_the_driver() {
    let ran = Sandbox::new().run("try calls --subject gcc --seed 1 --count 2 -v").exits(0);
    let builds = |file: &str| ran.stderr.matches(&format!("gcc -c {file}")).count();
    assert!(builds("reference.c") > 1 && builds("driver.c") == 1, "{}", ran.stderr);
}

#[test]
fn a_subject_without_objects_is_judged_against_itself_and_says_so() {
    let sandbox = with_header("void right(int);\nvoid wrong(double, double);");
    let swap = "s/(double a1, double a2) {/(double a2, double a1) {/";
    sandbox.script("mycc", &format!("[ $# = 2 ] || exit 1\nsed '{swap}' $1 | gcc -xc - -o $2"));
    let subject = "--subject './mycc {src} {out}' api.h";
    let report = report(&sandbox, subject);
    assert_eq!(report["suites"]["calls"]["basis"], "self");
    assert_eq!(baseline(&report, "calls"), "1/1/0");
    assert_eq!(case(&report, "api/wrong")["signature"], "calls-float-within-subject");
    sandbox.run(&format!("try calls {subject}")).says("only judged against itself");
}

#[test]
fn a_subject_that_makes_objects_but_links_none_is_judged_against_the_reference() {
    let sandbox = with_header("void f(int);");
    sandbox.script("mycc", r#"case "$*" in *driver.o*) exit 1;; esac; exec gcc "$@""#);
    let report = report(&sandbox, "--subject ./mycc api.h");
    assert_eq!(report["suites"]["calls"]["basis"], "reference");
    assert_eq!(baseline(&report, "calls"), "1/0/0");
}

#[test]
fn the_reproducer_of_a_prototype_outlives_its_checkout() {
    needs!("tcc", "gcc");
    let sandbox = Sandbox::new();
    sandbox.write("api.h", "int f(int a);\n");
    let suite = "[suite.c]\noracle = 'calls'\nsubject = 'tcc'\nfiles = '{checkout}/api.h'";
    sandbox.write("diffboard.toml", suite).commit("Start");
    sandbox.run("repro c/api/f --commit HEAD --out out").exits(0);
    Ran::of(sandbox.program("sh").arg("out/run.sh")).exits(0);
}
