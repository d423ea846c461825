//! The oracle `families`, on real checkers and on faulty wrappers of one.

mod false_passes;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::needs;
use crate::support::{Ran, Sandbox, baseline, case};

fn cases(report: &Value) -> impl Iterator<Item = (Vec<&str>, &Value)> {
    report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| (case["id"].as_str().unwrap().split('/').collect(), case))
}

#[track_caller]
fn finds(report: &Value, cell: &str, signature: &str) {
    let found = case(report, cell);
    assert_eq!(found["signature"], format!("families-{signature}"), "{found}");
    assert_eq!(found["bucket"], cell[..2]);
}

/// A project whose subject is `checker`, a script in front of abidiff, with `rest` after its suite's keys.
fn project(script: &str, rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let suite = "[suite.abi]\noracle = 'families'\nsubject = '{checkout}/checker'";
    sandbox.script("checker", script).write("diffboard.toml", format!("{suite}\n{rest}"));
    sandbox
}

fn run(sandbox: &Sandbox) -> Value {
    sandbox.commit("next");
    sandbox.run("run").exits(0);
    sandbox.run("show --format json").json()
}

const PASS_THROUGH: &str = r#"exec abidiff "$@""#;
/// An adapter with one route and no inventory but the sections, which opens quickly.
const BARE: &str = "[adapter.checker]\nextends = 'abidiff'\nhelp = []\noptions = []\nuncovered = false\n\
                    snapshot = false\nroutes.stored = false\n";

#[test]
fn general_cells_find_abidiffs_violations_and_every_harness_kills_two_mutants() {
    needs!("abidiff", "g++");
    let cells = "['F1/field/debug-info', 'F1/field/snapshot', 'F1/twin/section.debug_str', 'F1/field/member', \
                 'F1/twin/section.dynamic', \
                 'F2/field/directory', 'F2/opaque', 'F3/decorated', 'F7/wrapper', 'F7/all']";
    let report = Sandbox::new()
        .run(&format!("try families --subject abidiff --format json --set \"cells={cells}\""))
        .exits(1)
        .json();
    for side in ["old", "new", "both"] {
        finds(
            &report,
            &format!("F1/field/debug-info/missing-{side}"),
            "f1-silently-cleaner-debug-info",
        );
    }
    finds(&report, "F1/field/snapshot/truncated-new", "f1-silently-cleaner-snapshot");
    finds(&report, "F1/field/member/truncated-new", "f1-silently-cleaner-member");
    finds(&report, "F2/field/directory/empty-new", "f2-reports-differ-directory");
    finds(&report, "F2/opaque/stored/headers", "f2-reports-differ-stored");
    finds(&report, "F1/twin/section.dynamic/missing-new", "f1-invented-break-section");
    for transform in ["missing-new", "zeroed-new"] {
        let cell = format!("F1/twin/section.debug_str/{transform}");
        finds(&report, &cell, "f1-crash-section");
        assert_eq!(
            [&case(&report, &cell)["outcome"], &case(&report, &cell)["side"]],
            ["error", "subject"]
        );
    }
    let evidence = case(&report, "F1/field/debug-info/missing-old")["evidence"].to_string();
    for shown in [
        "never gives a cleaner verdict",
        "type size changed from 64 to 96",
        "verdict: unchanged",
        "int gamma;",
    ] {
        assert!(evidence.contains(shown), "{shown} in {evidence}");
    }
    for sound in [
        "F2/field/directory/among-three",
        "F3/decorated/decoration.symbol-version/control-plain",
        "F7/all/inventory/flags",
    ] {
        assert_eq!(case(&report, sound)["outcome"], "pass", "{sound}");
    }

    let registry =
        std::fs::read_to_string(crate::support::source("data/families/registry.toml")).unwrap();
    let registry: Value = toml::from_str(&registry).unwrap();
    for family in ["F1", "F2", "F3", "F4", "F5", "F6"] {
        let is_killed = |(id, case): &(Vec<&str>, &Value)| {
            id[3] == "mutant"
                && registry["class"][id[4]]["family"] == family
                && case["outcome"] == "pass"
        };
        assert!(cases(&report).filter(is_killed).count() >= 2, "{family}");
    }
}

#[test]
fn general_cells_find_abichecks_violations() {
    needs!("abicheck", "castxml", "clang", "lld-link");
    let cells = "['F1/twin/section.debug_str/zeroed-new', 'F1/field/member/empty-new', 'F3/anonymous-union/location/own-copy', \
                 'F3/decorated/decoration.stdcall/round-trip', 'F5/enum/cache/header-new', 'F6/macho-remove']";
    let report = Sandbox::new()
        .run(&format!("try families --subject abicheck --format json --set \"cells={cells}\""))
        .exits(1)
        .json();
    finds(&report, "F1/twin/section.debug_str/zeroed-new", "f1-invented-break-section");
    finds(&report, "F3/anonymous-union/location/own-copy", "f3-reports-differ-location");
    finds(&report, "F5/enum/cache/header-new", "f5-reports-differ-cache");
    assert_eq!(baseline(&report, "families"), "3/3/0");
}

#[test]
fn an_older_abicheck_is_driven_by_its_own_commands_and_has_its_own_violations() {
    needs!("abicheck-0.5", "castxml");
    let cells = "['F1/field/debug-info/missing-old', 'F3/anonymous-union/location/own-copy', 'F4/enum-middle/*/E_MAX']";
    let command = "try families --subject abicheck-0.5 --set adapter=abicheck --format json";
    let report = Sandbox::new().run(&format!("{command} --set \"cells={cells}\"")).exits(1).json();
    finds(&report, "F1/field/debug-info/missing-old", "f1-silently-cleaner-debug-info");
    finds(&report, "F4/enum-middle/enum-middle/E_MAX", "f4-severity-by-name-enum-middle");
    assert_eq!(baseline(&report, "families"), "1/2/0");
}

#[test]
fn each_fixtures_truth_holds_when_it_is_run_and_is_read_from_abidiff() {
    needs!("abidiff", "g++");
    let report = Sandbox::new()
        .run("try families --subject abidiff --format json --set 'cells=[\"F7/*/truth\", \"F6/*/fixture\"]'")
        .exits(0)
        .json();
    assert_eq!(baseline(&report, "families"), "108/0/0");
}

#[test]
fn the_quick_subset_touches_every_site() {
    needs!("abidiff", "g++");
    let suite = |name: &str| {
        format!("[suite.{name}]\noracle = 'families'\nsubject = 'abidiff'\ncells = '{name}'\n")
    };
    let sandbox = Sandbox::new();
    sandbox.write("diffboard.toml", suite("all") + &suite("quick")).commit("start");
    // A shard lists every case and judges few.
    sandbox.run("run --shard 1/100000").exits(0);
    let shard =
        std::fs::read_dir(sandbox.path("diffboard-data/shards")).unwrap().next().unwrap().unwrap();
    Ran::of(sandbox.command("merge").arg(shard.path())).exits(0);
    let report = sandbox.run("show --format json").json();
    let of = |suite: &str| {
        cases(&report)
            .filter(|(id, _)| id[0] == suite)
            .map(|(id, _)| (id[1], id[3]))
            .collect::<Vec<_>>()
    };
    assert!(of("quick").len() * 10 < of("all").len());
    assert_eq!(BTreeSet::from_iter(of("quick")), BTreeSet::from_iter(of("all")));
    assert!(
        of("quick").contains(&("F1", "section.debug_abbrev"))
            && of("quick").contains(&("F1", "field.class-decl"))
    );
}

#[test]
fn a_checker_that_is_missing_crashes_or_babbles_gives_no_verdict() {
    needs!("gcc");
    let sandbox = Sandbox::new();
    let judge = |name: &str| {
        sandbox.run(&format!(
            "try families --subject {name}/abidiff --format json --set cells=F1/field/library"
        ))
    };
    assert_eq!(baseline(&judge("absent").exits(3).json(), "families"), "0/0/12");
    for (name, script) in
        [("crashing", "kill -SEGV $$"), ("babbling", "exit 77"), ("refusing", "exit 1")]
    {
        sandbox.script(&format!("{name}/abidiff"), script);
        let report = judge(name).exits(1).json();
        assert_eq!(baseline(&report, "families"), "0/0/12", "{name}");
        assert!(cases(&report).all(|(_, case)| case["side"] == "subject"));
    }
}

#[test]
fn a_cause_gets_the_scripts_of_the_trials_that_gave_its_verdict() {
    needs!("abidiff");
    let scripts = |checker: &str| {
        let cells = format!("cells = 'F1/field/debug-info/missing-new'\n{BARE}");
        let sandbox = project(checker, &format!("{cells}[project]\ntickets = 'tickets'\n"));
        sandbox.commit("Start");
        sandbox.run("run");
        sandbox.run("ticket abi/F1/field/debug-info/missing-new --no-reduce").exits(0);
        let ticket = crate::tickets::only_ticket(&sandbox);
        [ticket.matches("mktemp -d").count(), ticket.matches("objcopy --strip-debug").count()]
    };
    assert_eq!(scripts(PASS_THROUGH), [2, 1]);
    // A checker that crashes on the intact libraries is never given the damaged ones.
    assert_eq!(scripts("kill -SEGV $$"), [1, 0]);
}

#[test]
fn a_cache_is_judged_only_once_it_was_seen_to_work() {
    needs!("abidiff");
    let script = |key: &str| {
        format!(
            "[ $# = 1 ] || [ -n \"$PLAIN\" ] && exec abidiff \"$@\"\nentry=$CACHE/$({key} | cksum | tr ' ' -)\nmkdir -p \"$CACHE\"\n\
             [ -f \"$entry\" ] || {{ abidiff \"$@\" > \"$entry\"; echo $? > \"$entry.exit\"; }}\ncat \"$entry\"; exit $(cat \"$entry.exit\")"
        )
    };
    let rest = format!(
        "cells = ['F5/field/cache/cold-or-warm', 'F5/field/cache/library-new', 'F5/field/reference-mode', 'F5/field/threads']\n{BARE}\
         routes.directory = false\nswitches.cache.env.CACHE = '{{cache}}'\nswitches.reference.env.PLAIN = '1'\n\
         switches.threads.one = {{ args = false, env.JOBS = '1' }}"
    );
    let sandbox = project(&script(r#"cat "$1" "$2""#), &rest);
    let outcomes = || {
        cases(&run(&sandbox))
            .map(|(_, case)| case["outcome"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    // The script has no threads, whatever its adapter says.
    assert_eq!(outcomes(), ["pass", "pass", "pass", "error"]);
    sandbox.script("checker", &script(r#"stat -c '%n %s %Y' "$1" "$2""#));
    assert_eq!(outcomes(), ["pass", "diff", "pass", "error"]);
    sandbox.script("checker", &script("echo $$"));
    assert_eq!(outcomes(), ["error", "pass", "pass", "error"]);
    sandbox.run("show").says("no proof that both configurations ran");
}

#[test]
fn a_declared_route_is_held_to_the_live_one() {
    needs!("abidiff");
    let route = "routes.action.command = '{checkout}/action.sh {old} {new}'";
    let sandbox =
        project(PASS_THROUGH, &format!("cells = 'F2/remove/action/plain'\n{BARE}{route}"));
    assert_eq!(baseline(&run(sandbox.script("action.sh", PASS_THROUGH)), "abi"), "1/0/0");
    let report = run(sandbox.script("action.sh", r#"exec abidiff --no-linkage-name "$@""#));
    finds(&report, "F2/remove/action/plain", "f2-reports-differ-action");
    sandbox.write(
        "diffboard.toml",
        sandbox.read("diffboard.toml") + "\nroutes.action.drop = ['/report']",
    );
    assert_eq!(baseline(&run(&sandbox), "abi"), "1/0/0");
}

#[test]
fn a_heuristic_is_excused_only_where_its_fact_holds() {
    needs!("abidiff");
    let by_name = "grep -qs E_MAX \"$1\" && exit 0\nexec abidiff \"$@\"";
    let heuristic = "[adapter.checker.heuristics.sentinel]\nspellings = ['E_MAX', 'E_LAST']\nfact = 'it is last'\n\
                     false_negatives = ['enum-last']\nfalse_positives = ['enum-middle']";
    let sandbox = project(
        by_name,
        &format!("cells = ['F4/enum-last', 'F4/enum-middle/*/E_MAX']\n{BARE}{heuristic}"),
    );
    let report = run(&sandbox);
    assert_eq!(case(&report, "enum-last/E_MAX")["outcome"], "pass");
    finds(&report, "F4/enum-middle/enum-middle/E_MAX", "f4-severity-by-name-enum-middle");
    finds(&report, "F4/enum-last/enum-last/E_LAST", "f4-heuristic-silent-enum-last");
    sandbox
        .write("diffboard.toml", sandbox.read("diffboard.toml").replace("['enum-middle']", "[]"));
    sandbox.run("check").exits(1).says("`false_positives` must name a fixture");
}

#[test]
fn the_projects_mutants_are_replayed_and_its_registry_is_checked() {
    needs!("abidiff");
    let rest = format!(
        "cells = 'F7/project'\nregistry = 'bugs.toml'\n{BARE}[project]\ntickets = 'tickets'\nbuild = 'cp rule.in rule'"
    );
    let sandbox = project(". \"$(dirname \"$0\")/rule\"\nexec abidiff \"$@\"", &rest);
    sandbox.write("rule.in", "true\n").write(".gitignore", "rule\n");
    let mut registry = String::new();
    for (id, from, to, excuse) in [
        ("killed", "true", "test -s \"$2\" || exit 0", ""),
        ("survivor", "true", ": harmless", ""),
        ("known", "true", ": harmless", "survives = 'no cell sees it'"),
        ("mended", "true", "test -s \"$2\" || exit 0", "survives = 'no cell sees it'"),
        ("stale", "false", "exit 0", ""),
    ] {
        sandbox.write(
            &format!("{id}.patch"),
            format!("--- a/rule.in\n+++ b/rule.in\n@@ -1 +1 @@\n-{from}\n+{to}\n"),
        );
        sandbox.write(&format!("tickets/{id}.md"), "---\nstatus: done\n---\n# A bug\n");
        registry += &format!(
            "[class.{id}]\nfamily = 'F1'\ncell = 'F1/field/library/empty-new'\nmutant = '{id}.patch'\n{excuse}\n"
        );
    }
    let report = run(sandbox.write("bugs.toml", &registry));
    assert_eq!(case(&report, "killed")["outcome"], "pass");
    assert!(case(&report, "known")["tags"].to_string().contains("survivor"));
    finds(&report, "F7/project/mutant/survivor", "f7-mutant-survived-survivor");
    finds(&report, "F7/project/mutant/mended", "f7-survivor-killed-mended");
    assert_eq!(case(&report, "stale")["side"], "harness");
    assert_eq!(sandbox.git("status --porcelain"), "");

    sandbox.run("check").never_says("bugs.toml");
    sandbox
        .write("tickets/new.md", "---\nstatus: open\n---\n# A bug\n")
        .write("tickets/old.md", "---\nstatus: done\n---\n# A bug\n");
    sandbox.write(
        "bugs.toml",
        format!(
            "legacy = ['old']\n{}[class.old]\nfamily = 'F2'",
            registry.replacen("empty-new", "gone", 1)
        ),
    );
    let checked = sandbox
        .run("check")
        .exits(1)
        .says("ticket `new` has no family")
        .says("`old` was added to `legacy`");
    checked.says("bugs.toml:2:").says("`F1/field/library/gone`, which is no cell");
}

#[test]
fn a_new_flag_needs_a_cell_since_uncovered_only_shrinks() {
    needs!("abidiff");
    let script = |flags: &str| {
        format!("[ \"$1\" = --help ] && exec printf ' %s\\n' {flags}\n{PASS_THROUGH}")
    };
    let adapter = BARE
        .replace("help = []", "help = ['abidiff --help']")
        .replace("uncovered = false", "uncovered = 'uncovered.toml'");
    let sandbox = project(&script("--hd1 --stat"), &adapter);
    let uncovered = |count: usize, flags: &str| {
        sandbox.write("uncovered.toml", format!("ceiling = {count}\nflags.'no report' = [{flags}]"))
    };
    uncovered(1, "'abidiff --stat'").commit("start");
    sandbox.run("check").exits(0);
    sandbox
        .script("checker", &script("--hd1 --stat --show-hex"))
        .run("check")
        .exits(1)
        .says("`abidiff --show-hex` is not exercised");
    uncovered(2, "'abidiff --stat', 'abidiff --show-hex'").commit("excuse it");
    sandbox.run("check").exits(1).says("uncovered.toml:2:").says("may only shrink");
    uncovered(1, "'abidiff --stat'").write(
        "diffboard.toml",
        sandbox.read("diffboard.toml").replace("options = []", "options = ['--show-hex']"),
    );
    sandbox.run("check").exits(0);
}

#[test]
fn real_pairs_are_fetched_once_and_held_to_their_truth_and_baseline() {
    needs!("abidiff");
    let sandbox = project(
        PASS_THROUGH,
        &format!(
            "files = 'real.toml'\n{BARE}baseline = {{ grown = {{ A = 1 }}, shrunk = {{ D = 2 }} }}"
        ),
    );
    // A stand-in for micromamba, whose version N of a package has N functions.
    let fetch = "shift 8; echo $2 >> \"$(dirname \"$0\")/fetched\"; mkdir -p \"$1/lib\"\n\
                 for n in $(seq $(echo $2 | cut -d= -f2)); do echo \"int f$n(void) { return 0; }\"; done | gcc -g -shared -xc - -o \"$1/lib/libf.so\"";
    let pair = |name, old, new| {
        format!(
            "[{name}]\nold = 'f={old}=0'\nnew = 'f={new}=0'\nlibrary = 'lib/libf.so'\ntruth = 'compatible'\nscope = 'all-exports'\ncite = 'its notes'\n"
        )
    };
    sandbox.script("bin/micromamba", fetch).write(".gitignore", "fetched\ncache\n");
    sandbox.write("real.toml", pair("grown", 1, 2) + &pair("shrunk", 2, 1)).commit("start");
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    Ran::of(sandbox.command("run").env("PATH", path).env("XDG_CACHE_HOME", sandbox.path("cache")))
        .exits(0);
    let report = sandbox.run("show --format json").json();
    assert_eq!(baseline(&report, "abi"), "2/2/0");
    finds(&report, "F6/shrunk/real-library/verdict", "f6-false-break-shrunk");
    assert_eq!(case(&report, "F6/shrunk/real-library/counts")["answer"], "D 2 to 1");
    assert_eq!(sandbox.read("bin/fetched").lines().count(), 2);
}

#[test]
fn a_users_pair_is_judged_and_a_wrong_truth_is_disproved() {
    needs!("abidiff");
    let pair = "\u{feff}[mine]\r\nTruth = 'compatible'\r\nwhy = 'x'\r\nheader = 'int f(void);'\r\nclient = 'return f();'\r\n\
                source = '''\r\n- int f(void) { return 0; }\r\n+ int f(void) { return 1; }\r\n'''\r\n";
    let sandbox = Sandbox::new();
    let report = sandbox
        .write("my pair.toml", pair)
        .run("try families --subject abidiff --format json 'my pair.toml'")
        .exits(1)
        .json();
    assert!(cases(&report).all(|(id, _)| id[2] == "mine"));
    assert_eq!(case(&report, "F6/mine/fixture/plain")["outcome"], "pass");
    finds(&report, "F7/mine/truth/client", "f7-truth-disproved-client");
}

#[test]
fn mistakes_get_their_line_and_a_fix() {
    for (rest, message) in [
        (
            "[adapter.checker]\nextends = 'abidif'",
            "diffboard.toml:5: `abidif` is no built-in adapter; did you mean `abidiff`?",
        ),
        (
            "[adapter.checker]\nextends = 'abidiff'\n[adapter.checker.routes.live]\nheader = ''",
            "diffboard.toml:7: unknown key `header`; did you mean `headers`?",
        ),
        (
            "[adapter.checker]\nextends = 'abidiff'\nread.ignore = '(x'",
            "diffboard.toml:6: `(x` is not a regular expression",
        ),
        (
            "[adapter.checker]\nextends = 'abidiff'\nroutes.api.command = 'x {old}'",
            "diffboard.toml:6: the command of `api` needs {new}",
        ),
        (
            "[adapter.checker]\nextends = 'abidiff'\nwhen = [{ version = '9', drops = [] }]",
            "diffboard.toml:6: unknown key `drops`",
        ),
        ("", "diffboard.toml:3: there is no adapter `checker`"),
        ("reference = 'gcc'", "diffboard.toml:4: the oracle `families` has no use for `reference`"),
        ("adapter = 'abidiff'\ncells = 'F8'", "diffboard.toml:5: `F8` selects no cell"),
    ] {
        let sandbox = project(PASS_THROUGH, rest);
        sandbox.commit("start");
        sandbox.run("run").exits(2).says(message);
    }
}

#[test]
fn the_manifest_does_not_depend_on_place_threads_or_caches() {
    needs!("abidiff");
    let manifest = |flags: &str| {
        let sandbox = project(
            PASS_THROUGH,
            "adapter = 'abidiff'\ncells = ['F1/field/snapshot/truncated-new', 'F1/twin/section.debug_str/zeroed-new']",
        );
        let sha = sandbox.commit("start");
        sandbox.run(&format!("run {flags}")).exits(0);
        sandbox.manifest_text(&sha)
    };
    let plain = manifest("-j 4");
    assert!(plain.contains("silently-cleaner") && plain.contains(r#""status":"PASS""#), "{plain}");
    assert_eq!(plain, manifest("--reference-mode"));
}

#[test]
fn a_repro_runs_without_diffboard_and_follows_the_checker() {
    needs!("abidiff");
    let sandbox =
        project(PASS_THROUGH, &format!("cells = 'F1/field/section.debug_info/empty-new'\n{BARE}"));
    run(&sandbox);
    sandbox.run("repro abi/F1/field/section.debug_info/empty-new --out out").exits(0);
    let repro = || Ran::of(sandbox.program("sh").arg("out/run.sh"));
    repro().exits(1).says("first: exit status 4").says("second: exit status 0");
    sandbox.script("checker", "abidiff \"$@\" && exit 1");
    repro().exits(0);
}
