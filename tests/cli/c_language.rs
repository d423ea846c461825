//! The `c-language` oracle, with real compilers and with wrappers that give them a fault.

use std::collections::BTreeSet;

use diffboard_engine::oracles::c_language::generator::{
    Case, Construct, Constructs, Dialect, Sources, TOPICS, Topic,
};
use diffboard_engine::store::Store;
use serde_json::Value;

use crate::needs;
use crate::support::{Ran, Sandbox, baseline, case};

/// Initialises only the last element of `[1 ... 3]`.
const SHORT_RANGE: &str = r"s/\[[0-9]+ \.\.\. /[/g";
const NO_LONG_DOUBLE: &str = "s/long double|double long/lacking type/";

/// Writes `faulty`: a compiler, after a `sed` script has edited the program.
fn faulty(compiler: &str, edit: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.script("faulty", &format!("sed -E -i '{edit}' case.c\nexec {compiler} \"$@\""));
    sandbox
}

fn try_json(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    sandbox.run(&format!("try c-language --format json {arguments}")).exits(status).json()
}

fn failures(report: &Value) -> Vec<&Value> {
    report["cases"].as_array().unwrap().iter().filter(|case| case["outcome"] != "pass").collect()
}

fn signatures(report: &Value) -> BTreeSet<&str> {
    failures(report).iter().map(|case| case["signature"].as_str().unwrap()).collect()
}

/// Builds and runs one program of `cases`.
fn build_and_run(cases: &[Case], compiler: &str) {
    let sandbox = Sandbox::new();
    let shared = cases.iter().filter(|case| !case.is_alone() && !case.is_preprocessed());
    let Sources { files, options, .. } = Sources::of(&Vec::from_iter(shared));
    files.iter().for_each(|(name, text)| _ = sandbox.write(name, text));
    let script = format!("{compiler} \"$@\" *.c && ./a.out > output");
    Ran::of(sandbox.program("sh").args(["-c", &script, "sh"]).args(options)).exits(0);
}

fn cases_without(dialects: &[Dialect], count: usize) -> Vec<Case> {
    let banned: Constructs =
        Construct::all().filter(|it| dialects.contains(&it.dialect())).collect();
    (0..count).filter_map(|index| Case::generate(5, index, &banned)).collect()
}

#[test]
fn gcc_and_clang_agree_on_every_topic() {
    needs!("clang");
    let report = try_json(
        &Sandbox::new(),
        "--subject 'gcc -O1' --reference clang --count 110 --set without=c23",
        0,
    );
    assert_eq!(baseline(&report, "c-language"), "110/0/0");
    assert_eq!(case(&report, "initialisers-20260830-r3")["outcome"], "pass");
}

/// Otherwise every compiler would seem to lack the construct.
#[test]
fn the_plainest_use_of_each_construct_is_valid() {
    needs!("clang");
    let sandbox = Sandbox::new();
    let is_refused = |(_, text): &(Construct, String)| {
        let check = "gcc -std=gnu2x -fsyntax-only a.c || clang -fsyntax-only a.c";
        !sandbox
            .write("a.c", text)
            .program("sh")
            .args(["-c", check])
            .output()
            .unwrap()
            .status
            .success()
    };
    let uses = Construct::all().filter_map(|it| Some((it, it.plainest_use()?)));
    assert_eq!(Vec::from_iter(uses.filter(is_refused)), []);
}

#[test]
fn no_sanitizer_fires() {
    let checks = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all";
    build_and_run(&cases_without(&[Dialect::C23], 150), &format!("gcc -w {checks}"));
}

#[test]
fn a_case_without_an_extension_is_c99() {
    build_and_run(&cases_without(&Dialect::EXTENSIONS, 250), "gcc -std=c99 -pedantic-errors");
}

/// A case's versions are what its cause is found with, and what it is reduced to.
#[test]
fn plainer_versions_of_a_case_are_valid_too() {
    let plainer = |case: &Case| Some(case.without(case.optional_constructs().next()?));
    let cases = cases_without(&[Dialect::C23], 150);
    build_and_run(&Vec::from_iter(cases.iter().filter_map(plainer)), "gcc -w");
}

#[test]
fn a_lacking_construct_is_one_cause_on_any_seed_and_hides_no_other_case() {
    let sandbox = faulty("gcc", NO_LONG_DOUBLE);
    for (seed, count) in [(1, 10), (2, 7)] {
        let arguments =
            format!("--subject ./faulty --seed {seed} --count {count} --set topics=arithmetic");
        let report = try_json(&sandbox, &arguments, 1);
        assert_eq!(signatures(&report), ["c-language-long-double-compile-fail"].into());
        assert!(failures(&report).len() < 6);
        // C demands it, so it is no missing feature.
        assert_eq!(report["groups"][0]["title"], "faulty rejects valid code with `long double`");
        assert_eq!(
            failures(&report)[0]["note"].as_str().unwrap().matches("refuses even").count(),
            1
        );
    }
    let arguments = "--subject ./faulty --seed 2 --count 7 --set topics=arithmetic";
    try_json(&sandbox, &format!("{arguments} --set without=long-double"), 0);
}

/// tcc stands on both sides, since a reduction builds many programs.
#[test]
fn a_wrong_result_is_named_after_its_construct_and_reduced() {
    needs!("tcc");
    let sandbox = faulty("tcc", SHORT_RANGE);

    let keys = "reference = 'tcc'\ntopics = 'initialisers'\nwithout = ['c11', 'c23']\ncount = 150";
    let suite =
        format!("[suite.c]\noracle = 'c-language'\nsubject = '{{checkout}}/faulty'\n{keys}\n");
    sandbox.gcc_project(&suite).commit("Start");
    sandbox.run("run");
    let report = sandbox.run("show --filter outcome:diff --format json").json();
    assert_eq!(signatures(&report), ["c-language-range-designator"].into());

    let id = failures(&report)[0]["id"].as_str().unwrap();
    sandbox.run(&format!("reduce {id} --out small")).exits(0);
    let reduced = sandbox.read("small/case.c");
    assert!(reduced.contains(" ... ") && reduced.lines().count() <= 8, "{reduced}");
}

/// A project whose subject runs this script and then tcc, which is its reference.
fn faulty_tcc_project(script: &str, keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.script("faulty", &format!("{script}\nexec tcc \"$@\""));
    let suite =
        "[suite.c]\noracle = 'c-language'\nsubject = '{checkout}/faulty'\nreference = 'tcc'";
    sandbox.gcc_project(&format!("{suite}\nwithout = 'c11,c23'\n{keys}\n")).commit("Start");
    sandbox
}

/// The ticket that `accept` writes for the one cause of a subject with this script.
fn only_ticket(script: &str, keys: &str) -> String {
    let sandbox = faulty_tcc_project(script, keys);
    let accepted = sandbox.run("accept --jobs 1").exits(0).says("with 1 cause");
    // The commands of the whole case may name files that the reduced one lacks.
    let store = Store::at(sandbox.path("diffboard-data"));
    let signature = accepted.stdout.split(['/', '.']).nth(1).unwrap();
    let (_, example) = store.examples(signature).remove(0);
    assert!(example.commands.len() == 2 && example.case.size.is_some(), "{example:?}");
    // Without them, it could not be joined to another cause.
    assert!(example.case.tags.iter().any(|tag| tag.starts_with("needs-")), "{example:?}");
    sandbox.read(accepted.stdout.split_once(": ").unwrap().0)
}

fn program_lines(ticket: &str) -> usize {
    ticket.split("```").find(|block| block.starts_with("c\n")).unwrap().lines().count() - 1
}

#[test]
fn a_failure_of_a_group_is_reduced_as_a_group() {
    needs!("tcc");
    let script = "grep -q test_1 case.c && sed -i 's/, (long long)/&1 + /' case.c";
    let ticket = only_ticket(script, "topics = 'pointers'\ncount = 4");
    assert!(ticket.contains("each of its parts is right alone"), "{ticket}");
    assert!(ticket.contains("Line 1 of one case's output is"), "{ticket}");
    assert!(ticket.contains("test_1(void)") && !ticket.contains("test_0"), "{ticket}");
    assert!(ticket.contains("reduced from") && program_lines(&ticket) <= 22, "{ticket}");
}

#[test]
fn a_case_that_now_crashes_the_compiler_and_now_is_wrong_is_reduced() {
    needs!("tcc");
    let script = r#"if grep -q ', (long long)' case.c; then
        rm "$0.turn" 2> /dev/null && kill -SEGV $$
        touch "$0.turn"; sed -i 's/, (long long)/&1 + /' case.c
    fi"#;
    let ticket = only_ticket(script, "topics = 'pointers'\ncount = 1\nseed = 7");
    assert!(ticket.contains("differs from run to run"), "{ticket}");
    assert!(ticket.contains("reduced from") && program_lines(&ticket) <= 13, "{ticket}");
    assert!(ticket.contains("is `element 2`, and should be `element 1`. The answer"), "{ticket}");
}

#[test]
fn a_refusal_is_reduced_though_its_message_names_a_temporary_file() {
    needs!("tcc");
    let script = r#"if grep -q ', (long long)' case.c; then
        echo "ld: $(mktemp -u tmp-XXXXXXXX) has an undefined reference" >&2; exit 1
    fi"#;
    let ticket = only_ticket(script, "topics = 'pointers'\ncount = 1");
    assert!(ticket.contains("reduced from") && program_lines(&ticket) <= 13, "{ticket}");
}

#[test]
fn a_reduced_case_loses_what_its_generator_always_writes_and_stays_valid() {
    needs!("tcc");
    let script = "grep -q 'volatile char big' case.c && echo 'error: too big' >&2 && exit 1";
    let sandbox = faulty_tcc_project(script, "topics = 'variable-arrays'\ncount = 6");
    sandbox.run("reduce c/variable-arrays-20260830-r83 --out small").exits(0);
    let program = sandbox.read("small/case.c");
    assert!(program.contains("volatile char big") && !program.contains("while"), "{program}");
    // The same edits could shorten the array, and leave a store past its end.
    let check = "gcc -Werror -fsanitize=address,undefined small/case.c && ./a.out";
    Ran::of(sandbox.program("sh").args(["-c", check])).exits(0);
}

#[test]
fn a_ticket_shows_a_small_change_with_which_its_program_is_right() {
    needs!("tcc");
    let script = r"grep -q '= {.*, .*}' case.c && echo 'error: too long' >&2 && exit 1";
    let ticket = only_ticket(script, "topics = 'initialisers'\ncount = 2");
    let (program, fact) = ticket.split_once("faulty is right if source line ").expect(&ticket);
    let (number, line) = fact.lines().next().unwrap().split_once(" is: ").unwrap();
    let mut program = program.split_once("```c\n").unwrap().1.lines();
    let failing = program.nth(number.parse::<usize>().unwrap() - 1).unwrap();
    assert!(failing.contains(", ") && line.contains("= {") && !line.contains(", "), "{ticket}");
}

/// The ticket shows a case with two bugs, and a program that has only the first.
#[test]
fn a_ticket_follows_its_program_though_a_second_bug_keeps_the_whole_case_failing() {
    needs!("tcc");
    let (first, second, other_case) =
        ("round-trip", "^ {4}printf..from-int", " {8}printf..from-int");
    let fault = |lines: &[&str]| {
        format!(r"sed -E -i '/{}/s/, \(long long\)/&1 + /' case.c", lines.join("|"))
    };
    let keys = "topics = 'pointers'\ncount = 5";
    let sandbox = faulty_tcc_project(&fault(&[first, second, other_case]), keys);
    sandbox.run("accept").exits(0).says("Accepted 2 failing cases with 1 cause");
    let file = "diffboard-tickets/c-language-pointer-as-integer.md";
    let ticket = sandbox.read(file);
    assert!(ticket.contains("`round-trip 1`"), "{ticket}");
    let plan_with = |lines: &[&str]| {
        sandbox.script("faulty", &format!("{}\nexec tcc \"$@\"", fault(lines))).commit("Fix");
        sandbox.run("accept --dry-run").exits(0)
    };

    // No case is fixed, so the ticket stays. Its case is reduced again, but only once.
    let plan = plan_with(&[second, other_case]).says("its program passes").says("reducing");
    plan.never_says("close it");
    plan_with(&[second, other_case]).says("its program passes").never_says("reducing");
    sandbox.run("accept").exits(0).says("Updated 1 ticket");
    assert!(sandbox.read(file).contains("`from-integer 1`"), "{}", sandbox.read(file));
    sandbox.run("accept").exits(0).says("Nothing to accept");

    sandbox.write(file, ticket);
    plan_with(&[first, second]).says("1 fixed case").never_says("close it");
    let plan = plan_with(&[second]).says("as-integer.md: 1 case of other bugs moved out");
    plan.says("close it").says("as-integer-2.md: 1 case");
}

#[test]
fn a_ticket_names_line_ends_that_cannot_be_seen() {
    needs!("tcc");
    let script = "grep -q \"$(printf '\\r')\" case.c && echo 'error: stray byte' >&2 && exit 1";
    let ticket = only_ticket(script, "topics = 'literals'\ncount = 40");
    assert!(ticket.contains("`case.c` has CRLF line ends."), "{ticket}");
}

#[test]
fn a_reduced_case_defines_only_the_macros_that_it_uses() {
    let sandbox = faulty("gcc", r"s/^#define V[_0-9]*\(.*/& extra/");
    let keys = "topics = 'preprocessor'\nwithout = 'gnu,c23'\ncount = 12";
    let suite = "[suite.c]\noracle = 'c-language'\nsubject = '{checkout}/faulty'";
    sandbox.gcc_project(&format!("{suite}\n{keys}\n")).commit("Start");
    sandbox.run("run").says("reduced from").says("#define V(").never_says("#define NOTHING");
}

/// With any fault, the plainest failing program is about something else than most failing cases.
#[test]
fn a_reduced_case_keeps_the_signature_of_its_cause() {
    needs!("tcc");
    let sandbox = faulty("tcc", r"s/, \(long long\)/&(signed char)/");
    let keys = "reference = 'tcc'\ntopics = 'records,pointers'\nwithout = ['c11', 'c23', 'gnu']";
    let suite = "[suite.c]\noracle = 'c-language'\nsubject = '{checkout}/faulty'\ncount = 8";
    sandbox.gcc_project(&format!("{suite}\n{keys}\n")).commit("Start");
    sandbox.run("run");
    let report = sandbox.run("show --filter outcome:diff --format json").json();
    assert!(signatures(&report).len() >= 2);
    for (place, failure) in failures(&report).into_iter().enumerate() {
        let [id, signature] = ["id", "signature"].map(|key| failure[key].as_str().unwrap());
        sandbox.run(&format!("reduce {id} --out small{place}")).exits(0).says(signature);
    }
}

#[test]
fn a_refusal_without_a_message_says_that_there_is_none() {
    let sandbox = Sandbox::new();
    sandbox.script("mute", "exit 1");
    let tried = sandbox.run("try c-language --subject ./mute --count 1").exits(1);
    tried.says("mute fails without a message on plain C").says("mute's message: none");
}

#[test]
fn a_case_that_is_refused_for_two_reasons_has_the_cause_of_its_message() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let report = |patterns: &str| {
        let refusal = r#"grep -q "$it" case.c && echo "error: bad $it" >&2 && exit 1"#;
        let script = format!("for it in {patterns}; do {refusal}; done; exec tcc \"$@\"");
        sandbox.script("faulty", &script);
        let keys = "--count 16 --set topics=initialisers --set without=c11,c23,gnu";
        try_json(&sandbox, &format!("--subject ./faulty --reference tcc {keys}"), 1)
    };
    let (unions, both) = (report("'union S'"), report("'union S' m0"));
    assert!(failures(&unions).len() > 1 && failures(&both).len() > failures(&unions).len());
    for failure in failures(&unions) {
        let name = failure["id"].as_str().unwrap().split_once('/').unwrap().1;
        assert_eq!(case(&both, name)["signature"], failure["signature"], "{name}");
    }
}

#[test]
fn a_level_at_which_nothing_builds_is_one_cause() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let refuses = r#"case "$*" in *-O2*) echo 'error: no optimiser' >&2; exit 1; esac"#;
    sandbox.script("young", &format!("{refuses}\nexec tcc \"$@\""));
    let keys = r#"--set 'levels=["-O0", "-O2"]' --set without=gnu,c11,c23 --set topics=pointers"#;
    let report =
        try_json(&sandbox, &format!("--subject ./young --reference tcc --count 6 {keys}"), 1);
    assert_eq!(signatures(&report), ["c-language-plain-compile-fail"].into());
}

#[test]
fn batches_give_the_verdicts_of_single_cases() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let arguments = "--subject tcc --count 14 --set topics=variable-arrays";
    let [joint, apart] =
        ["", "--reference-mode"].map(|mode| try_json(&sandbox, &format!("{arguments} {mode}"), 1));
    assert_eq!(joint["cases"], apart["cases"]);
}

#[test]
fn every_topic_sees_its_planted_fault() {
    let (sandbox, all_pass) = (Sandbox::new(), format!("{} PASS", TOPICS.len()));
    sandbox.run("selftest c-language").exits(0).says(&all_pass);

    // No key of a suite may spoil a proof, and neither may a target with an unsigned `char`.
    let keys = "reference = 'gcc -funsigned-char'\nseed = 9\ncount = 1\nwithout = 'unsigned'";
    let suite = format!("[suite.c]\noracle = 'c-language'\nsubject = 'mycc'\n{keys}\n");
    sandbox.gcc_project(&suite).commit("Start");
    sandbox.run("selftest c").exits(0).says(&all_pass);
}

#[test]
fn cached_proofs_are_those_of_the_same_topics_and_reference() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    let passing_proofs = |topics: &str, reference: &str| {
        let keys = format!("count = 1\ntopics = '{topics}'\nreference = '{reference}'");
        let suite = format!("[suite.c]\noracle = 'c-language'\nsubject = 'tcc'\n{keys}\n");
        let sha = sandbox.write("diffboard.toml", suite).commit("Next");
        sandbox.run("run");
        sandbox.manifest_text(&sha).matches("\"PASS\"").count()
    };
    assert_eq!(passing_proofs("literals", "gcc"), 1);
    assert_eq!(passing_proofs("literals,scopes", "gcc"), 2);
    assert_eq!(passing_proofs("literals", "false"), 0);
    assert_eq!(passing_proofs("literals", "gcc"), 1);
}

#[test]
fn a_wrong_key_is_answered_with_the_right_one() {
    let sandbox = Sandbox::new();
    let refused =
        |setting: &str| sandbox.run(&format!("try c-language --subject gcc {setting}")).exits(2);
    refused("--set topics=initializers").says("initialisers");
    refused("--set without=longdouble").says("long-double");
    refused("--set topics=variable-arrays --set without=vla,gnu").says("no case is left");
}

fn cases_of(topic: &str) -> impl Iterator<Item = Case> {
    let numbers = (0..).filter(move |number| Topic::at(*number).name == topic);
    numbers.filter_map(|number| Case::generate(5, number, &Constructs::new()))
}

/// The keys that leave only those cases of a topic that are about `subject`.
fn only(topic: &str, subject: Construct) -> String {
    let all = cases_of(topic).take(400);
    let others: BTreeSet<_> = all.map(|case| case.subject()).filter(|it| *it != subject).collect();
    let names = Vec::from_iter(others.into_iter().map(Construct::name));
    format!("--set topics={topic} --set without={}", names.join(","))
}

#[test]
fn a_refused_feature_is_one_cause_that_says_so() {
    let (sandbox, keys) = (Sandbox::new(), only("extensions", Construct::Complex));
    let arguments =
        format!("--subject 'gcc -D_Complex=lacking' --count 2 {keys},complex-extension");
    let report = try_json(&sandbox, &arguments, 1);
    assert_eq!(baseline(&report, "c-language"), "0/0/2");
    for case in failures(&report) {
        assert!(case["tags"].as_array().unwrap().contains(&"missing-feature".into()), "{case}");
    }
    sandbox.run(&format!("try c-language {arguments}")).says("lacks `_Complex`");
}

#[test]
fn only_a_c23_compiler_may_refuse_old_style_definitions() {
    let sandbox = Sandbox::new();
    let keys = format!("--count 2 {}", only("functions", Construct::OldStyleDefinition));
    for (standard, outcome) in [("gnu2x", "skip"), ("gnu17", "error")] {
        let strict = format!("gcc -std={standard} -Werror=old-style-definition");
        sandbox.script(standard, &format!("for a; do shift; [ \"$a\" = -w ] || set -- \"$@\" \"$a\"; done\nexec {strict} \"$@\""));
        let report = sandbox
            .run(&format!("try c-language --format json --subject ./{standard} {keys}"))
            .json();
        let outcomes = Vec::from_iter(failures(&report).iter().map(|case| &case["outcome"]));
        assert_eq!(outcomes, [outcome; 2], "{report}");
    }
}

#[test]
fn the_output_of_the_preprocessor_is_compared_as_tokens() {
    let sandbox = Sandbox::new();
    let edited = |name: &str, edit: &str| {
        let then = format!("case \"$*\" in *-E*) sed -i '{edit}' case.i; esac");
        sandbox.script(name, &format!("gcc \"$@\" || exit\n{then}"));
        format!("--subject ./{name} --count 3 {}", only("preprocessed", Construct::TokenSeparation))
    };
    assert_eq!(
        baseline(&try_json(&sandbox, &edited("spaces", "/^#/!s/ /  /g"), 0), "c-language"),
        "3/0/0"
    );
    let report = try_json(&sandbox, &edited("joins", "/^ *\\[/s/ //g"), 1);
    assert_eq!(signatures(&report), ["c-language-token-separation"].into());
    let tried = sandbox.run(&format!("try c-language {}", edited("joins", "/^ *\\[/s/ //g")));
    tried.says("With joins, the preprocessor gives the wrong output");
}

/// It has no `-E`, and takes a second file for the program's argument.
#[test]
fn an_interpreter_is_judged_on_what_its_command_can_do() {
    needs!("tcc");
    let arguments = "--subject 'tcc {flags} -run {src}' --set topics=preprocessed,pointers,linking \
                     --set without=library,library-name";
    let report =
        Sandbox::new().run(&format!("try c-language --format json {arguments} --count 3")).json();
    let outcomes = ["pointers-20260830-r1", "linking-20260830-r16", "preprocessed-20260830-r18"];
    assert_eq!(outcomes.map(|name| &case(&report, name)["outcome"]), ["pass", "skip", "skip"]);
}

/// tcc 0.9.27 aligns its stack frames to 16 bytes, and so now and then to more.
#[test]
fn an_over_aligned_local_cannot_pass_by_luck() {
    needs!("tcc");
    let is_wanted = |case: &Case| {
        case.subject() == Construct::Alignment
            && case.text().contains("\n    char before")
            && case.text().contains("aligned(32)")
    };
    let case =
        cases_of("storage").filter(|case| !case.text().contains("[[")).find(is_wanted).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("case.c", case.text());
    let script = "tcc case.c && for run in $(seq 40); do ./a.out; done | grep misaligned | sort -u";
    Ran::of(sandbox.program("sh").args(["-c", script]))
        .says("is-misaligned 1")
        .never_says("is-misaligned 0");
}
