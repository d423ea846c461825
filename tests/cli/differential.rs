//! What the pipeline gives every oracle that runs programs.

mod faults;
mod subjects;
mod toy;

use diffboard_engine::config::Config;
use diffboard_engine::oracle::Kind;
use diffboard_engine::project::{Project, Request};
use diffboard_engine::run::OpenSuite;
use diffboard_engine::tickets::Tickets;
use diffboard_engine::{Builtin, Engine, SuiteContext};
use diffboard_manifest::{ProofStatus, Row};

use crate::needs;
use crate::support::{Quiet, Ran, Sandbox};

static WITH_THE_TOY: &[&Kind] = &[&toy::KIND];

#[test]
fn a_new_oracle_gets_caching_confirmation_a_reproducer_and_its_pages() {
    needs!("tcc");
    assert!(include_str!("differential/toy.rs").lines().count() < 100);
    let sandbox = Sandbox::new();
    for (name, status) in
        [("right", "0"), ("wrong", "WRONG"), ("varying", "WRONG * (getpid() % 100 + 1)")]
    {
        sandbox.write(
            &format!("cases/{name}.c"),
            format!("int getpid(void);\nint main(void) {{ return {status}; }}"),
        );
    }
    let suite = "oracle = 'status'\nsubject = 'tcc -DWRONG=1'\nreference = 'tcc -DWRONG=0'\nfiles = 'cases'";
    let sha = sandbox.write("diffboard.toml", format!("[suite.toy]\n{suite}")).commit("Start");
    let config_file = sandbox.path("diffboard.toml");
    let config = Config::load(&config_file, WITH_THE_TOY).unwrap();
    let project = Project::new(config, config_file);
    let engine = Engine::new(Builtin::default(), 1, None, false, Box::new(Quiet)).unwrap();

    let [cold, warm] = [(); 2].map(|()| project.run(&engine, &Request::default()).unwrap());
    let answers = ["right", "wrong", "varying"]
        .map(|name| warm.manifest.case(&format!("toy/{name}")).unwrap().answer());
    assert_eq!(
        answers,
        [None, Some("exited with status 1"), Some("another wrong answer on each run")]
    );
    assert_eq!(warm.manifest.suites["toy"].proof_status(), ProofStatus::Pass);
    assert_eq!(
        [cold, warm].map(|kept| kept.record.caches["status-reference"].misses > 0),
        [true, false]
    );

    let context = SuiteContext::new(&engine, &project.config, &project.config.suites[0], None);
    let suite = OpenSuite::open(context).unwrap();
    let repro = suite.oracle.repro(suite.index_of("wrong").unwrap()).unwrap();
    sandbox.write(&repro.files[0].0, &repro.files[0].1);
    Ran::of(sandbox.program("sh").args(["-c", &repro.commands.join("\n")]))
        .exits(1)
        .says("+[status 1]");

    let tickets = Tickets::of(&project.config).unwrap();
    diffboard_site::publish(
        &diffboard_site::Source::new("toy", &project.store, &tickets),
        &sandbox.path("board"),
        false,
    )
    .unwrap();
    let page = sandbox.read(&format!("board/{}", diffboard_view::paths::commit(&sha)));
    assert!(page.to_lowercase().contains("a program ends with the wrong status"));
    let page = sandbox.read(&format!("board/{}", diffboard_view::paths::suite(&sha, "toy")));
    assert!(page.contains("Checks the exit statuses that"), "{page}");
}

#[test]
fn every_oracle_brings_its_own_sentence() {
    for kind in diffboard_engine::oracles::ALL {
        assert!(kind.checks.ends_with('.'), "give `{}` a sentence in `checks`", kind.name);
    }
}

/// Two commits with the same subject, whose programs are given a number that varies by `runner`.
#[track_caller]
fn assert_no_change(oracle: &str, compile: &str, keys: &str, edit: &str) {
    let sandbox = Sandbox::new();
    sandbox.script("varying", &format!("\"$@\" | sed -E \"{edit}\""));
    let toolchain =
        format!("[toolchain.mine]\ncompile = '{compile}'\nrunner = '{{checkout}}/varying'");
    sandbox.write(
        "diffboard.toml",
        format!("{toolchain}\n[suite.s]\noracle = '{oracle}'\nsubject = 'mine'\n{keys}"),
    );
    for step in ["one", "two"] {
        sandbox.write("notes", step).commit(step);
        let report = sandbox.run("run --format json").exits(0).json();
        assert_eq!(report["cases"][0]["answer"], "another wrong answer on each run", "{oracle}");
    }
    let report = sandbox.run("diff HEAD~1 HEAD --format json").exits(0).json();
    assert_eq!(report["changes"], serde_json::json!([]), "{oracle}");
}

#[test]
fn an_answer_that_varies_is_no_change_between_two_commits() {
    needs!("tcc", "csmith", "fpc");
    assert_no_change("probes", "tcc", "reference = 'tcc'\ncount = 2\nargs = []", "s/$/$$/");
    let csmith =
        "reference = 'tcc'\ncount = 1\ncsmith = 'csmith --max-funcs 1 --no-structs --no-unions'";
    assert_no_change("csmith", "tcc", csmith, "s/checksum = .*/checksum = $$/");
    assert_no_change(
        "pasmith",
        "fpc -O-",
        "count = 1\nrungs = 'consts'",
        "s/^consts .*/consts $$/",
    );
}

#[test]
fn a_crash_on_a_batch_alone_is_an_error_of_the_subject() {
    needs!("fpc");
    let sandbox = Sandbox::new();
    sandbox.script("small", r#"grep -q co_Run pasmith.pas && grep -q cs_Run pasmith.pas && kill -SEGV $$; exec fpc "$@""#);
    sandbox
        .run("try pasmith --subject './small -O-' --count 1 --set rungs=case,consts")
        .exits(1)
        .says("1/0/1")
        .says("on a program of 2 cases");
}

#[test]
fn a_compiler_that_crashes_by_chance_fails_only_the_case_that_makes_it() {
    needs!("fpc");
    // At which of its calls with that case it crashes, and what it does at the others.
    for (crashes, otherwise, bucket) in [
        ("1|2|3|4|5|6", ":", "UNSTABLE"),
        ("1|4|7|10|13", ":", "UNSTABLE"),
        ("1|2|4|5|7|8", "echo Error: no; exit 1", "COMPILER_CRASH"),
    ] {
        let sandbox = Sandbox::new();
        let crashing = format!(
            r#"calls=${{0%/*}}/calls
            grep -q cs_Run pasmith.pas && echo >> "$calls" &&
                case $(wc -l < "$calls") in {crashes}) kill -SEGV $$;; *) {otherwise};; esac
            exec fpc "$@""#
        );
        sandbox.script("crashing", &crashing);
        let line = "try pasmith --subject './crashing -O-' --count 1 --format json";
        let report = sandbox.run(&format!("{line} --set rungs=consts,enums,case")).exits(1).json();
        let failed =
            report["cases"].as_array().unwrap().iter().filter(|it| it["outcome"] != "pass");
        let [failed] = Vec::from_iter(failed)[..] else { panic!("{crashes}: {report}") };
        assert_eq!(failed["bucket"], bucket, "{crashes}");
        assert!(failed["id"].as_str().unwrap().contains("case"), "{crashes}: {failed}");
    }
}

#[test]
fn the_log_shows_each_command_and_each_cache_decision() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    sandbox.write(
        "diffboard.toml",
        "[suite.p]\noracle = 'probes'\nsubject = 'tcc'\nreference = 'tcc'\ncount = 1",
    );
    sandbox.commit("Start");
    let cold = sandbox
        .run("run -v --format json")
        .says("subject: tcc case.c -o case")
        .says("miss, since there is no entry");
    assert_eq!(cold.never_says("it exited with").json()["suites"]["p"]["pass"], 1);
    sandbox.run("run -vv").says("hit, as the tool").says("it exited with status 0 after");
    sandbox.run("-v run --reference-mode").says("not used, since this is reference mode");
    sandbox.run("run").never_says("case.c");
}
