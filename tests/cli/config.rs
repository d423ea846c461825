//! What users type into `diffboard.toml`, and what they are told when it is wrong.

use crate::project::diverging;
use crate::support::Sandbox;

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    let (sandbox, sha) = diverging();
    sandbox.run("run").exits(0);
    let (clean, manifest) = (sandbox.read("diffboard.toml"), sandbox.manifest_text(&sha));
    let shouted = clean
        .replace("[project]", "[Project]")
        .replace("oracle = 'layout'", "  ORACLE='Layout'  ")
        .replace("'mycc'\nc", "' MyCC '\nc");
    sandbox.write(
        "diffboard.toml",
        [&b"\xef\xbb\xbf# caf\xe9\r\n\r\n"[..], shouted.replace('\n', "\r\n").as_bytes()].concat(),
    );
    let saved_again = sandbox.commit("Start");
    sandbox.run("run LAYOUT bits").exits(0);
    let verdicts = |manifest: &str| {
        let manifest: serde_json::Value = serde_json::from_str(manifest).unwrap();
        [manifest["cases"].clone(), manifest["suites"].clone()]
    };
    assert_eq!(verdicts(&sandbox.manifest_text(&saved_again)), verdicts(&manifest));
}

#[test]
fn a_mistake_gets_its_line_and_a_suggestion() {
    let (sandbox, _) = diverging();
    let clean = sandbox.read("diffboard.toml");
    for (right, wrong, complaint) in [
        ("name =", "nmae =", ":2: unknown key `nmae`; did you mean `name`?"),
        ("compile =", "complie =", ":4: unknown key `complie`; did you mean `compile`?"),
        ("[suite.layout]", "[suites.layout]", ":5: unknown table `suites`; did you mean `suite`?"),
        ("[suite.layout]", "[suite.'a/b']", ":5: the suite name `a/b`"),
        (
            "oracle = 'layout'",
            "oracel = 'layout'",
            ":6: unknown key `oracel`; did you mean `oracle`?",
        ),
        (
            "oracle = 'layout'",
            "oracle = 'layuot'",
            ":6: unknown oracle `layuot`; did you mean `layout`?",
        ),
        ("subject =", "subjcet =", ":7: unknown key `subjcet`; did you mean `subject`?"),
        (
            "subject = 'mycc'",
            "subject = 'myccc'",
            ":7: `myccc` is neither a toolchain nor a program; did you mean `mycc`?",
        ),
        ("subject = 'mycc'", "subject = 'cc {out}'", ":7: `cc {out}` is half a template"),
        (
            "oracle = 'layout'",
            "oracle = 'families'\nseed = 1",
            ":7: the oracle `families` has no use for `seed`",
        ),
        (
            "subject = 'mycc'",
            "subject = 'cc {src} {out}'\nlevels = '-O1'",
            ":8: the subject cannot be given a level",
        ),
        (
            "count = 24",
            "levels = '-O0, -O2'",
            r#":8: `-O0, -O2` would be one level; write a list: ["-O0", "-O2"]"#,
        ),
        ("subject = 'mycc'\n", "", ":5: this table lacks `subject`"),
        (
            "count = 24",
            "count = 'many'",
            ":8: invalid type: string \"many\", expected a whole number",
        ),
        ("count = 24", "count = 99999999", ":8: `count` is over the limit"),
        ("count = 24", "count = ", ":8: this is not TOML"),
        (
            "count = 24",
            "genrator = 'rich'",
            ":8: unknown key `genrator`; did you mean `generator`?",
        ),
        ("count = 24", "generator = 'rihc'", ":8: unknown generator `rihc`; did you mean `rich`?"),
        ("count = 24", "files = 'none/*.h'", ":8: `none/*.h` names no file"),
    ] {
        sandbox.write("diffboard.toml", clean.replacen(right, wrong, 1));
        sandbox.run("run").exits(2).says(&format!("diffboard.toml{complaint}"));
    }
    sandbox
        .write("diffboard.toml", clean)
        .run("run layuot")
        .exits(2)
        .says("diffboard.toml:5: no suite `layuot`; did you mean `layout`?");
    assert!(!sandbox.path("diffboard-data/manifests").exists());
}

#[test]
fn without_a_config_or_a_repository_the_fix_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run("run").exits(2).says("`diffboard init` writes one");
    sandbox.gcc_project(crate::project::SUITES).run("run").exits(2).says("is not a git repository");
}

#[test]
fn the_config_is_found_from_a_subfolder() {
    let (sandbox, sha) = diverging();
    sandbox.write("src/deep/file", "");
    crate::support::Ran::of(sandbox.command("run layout").current_dir(sandbox.path("src/deep")))
        .exits(0);
    assert!(sandbox.manifest_text(&sha).contains("layout/20260830-r0"));
}
