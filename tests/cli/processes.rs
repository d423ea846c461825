//! Compilers and programs that the machine gets in the way of.

use crate::needs;
use crate::probes::verdict;
use crate::support::{BINARY, Ran, Sandbox, case, left_out};

const HELLO: &str = "int puts(const char *);\nint main(void) { puts(\"hello\"); }\n";

/// What a child does in place of its work, and whether only a compiler's driver would do that.
const FAULTS: [(&str, bool); 7] = [
    ("kill -KILL $$", false),
    ("echo 'x: error while loading shared libraries: libc.so.6' >&2; exit 127", false),
    ("echo 'gcc: fatal error: Killed signal terminated program cc1' >&2; exit 1", true),
    ("echo 'cc1: out of memory allocating 65536 bytes' >&2; exit 1", true),
    ("echo \"gcc: fatal error: cannot execute 'cc1': execvp: No such file\" >&2; exit 1", true),
    ("no-such-stage; exit", true),
    ("sh -c 'kill -KILL $$'; exit", true),
];

/// A project in which each compiler and runner first obeys `../fault-CHILD`, except on the
/// program that shows its target.
fn with_injection() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let mut config = String::new();
    for side in ["subject", "reference"] {
        for (child, work) in [("cc", "tcc"), ("run", "")] {
            let fault = format!("\"$(dirname \"$0\")/../fault-{side}-{child}\"");
            let obey = format!("! grep -q 42 case.c && [ -e {fault} ] && . {fault}");
            sandbox.script(&format!("{side}-{child}"), &format!("{obey}\nexec {work} \"$@\""));
        }
        config += &format!(
            "[toolchain.{side}]\ncompile = '{{checkout}}/{side}-cc'\nrunner = '{{checkout}}/{side}-run'\n"
        );
    }
    config += "[suite.p]\noracle = 'probes'\nsubject = 'subject'\nreference = 'reference'\nfiles = 'hello.c'";
    let sha = sandbox.write("hello.c", HELLO).write("diffboard.toml", config).commit("Start");
    (sandbox, sha)
}

#[test]
fn a_clean_run_after_a_fault_in_any_child_gives_the_clean_manifest() {
    needs!("tcc");
    let (sandbox, sha) = with_injection();
    sandbox.run("run").exits(0).says("1/0/0");
    let clean = sandbox.manifest_text(&sha);
    let of_the_reference = [("reference-cc", "echo 'case.c:1: stdio.h: No such file' >&2; exit 1")];
    let children = ["subject-cc", "subject-run", "reference-cc", "reference-run"];
    let each = children.into_iter().flat_map(|child| {
        let faults = FAULTS
            .into_iter()
            .filter(move |(_, is_a_drivers)| !is_a_drivers || child.ends_with("cc"));
        faults.map(move |(fault, _)| (child, fault))
    });
    for (child, fault) in each.chain(of_the_reference) {
        std::fs::remove_dir_all(sandbox.path("diffboard-data")).unwrap();
        sandbox.write(&format!("../fault-{child}"), fault);
        let faulty = verdict(&sandbox.run("run --format json").json(), "hello");
        let is_a_refusal = fault.contains("stdio.h");
        assert!(
            faulty.starts_with(if is_a_refusal { "skip" } else { "error" }),
            "{child}: {fault}: {faulty}"
        );
        std::fs::remove_file(sandbox.path(&format!("../fault-{child}"))).unwrap();
        sandbox.run("run").exits(0);
        assert_eq!(sandbox.manifest_text(&sha), clean, "{child}: {fault}");
    }
}

#[test]
fn a_reference_that_once_crashed_for_lack_of_memory_is_not_believed_for_ever() {
    needs!("tcc");
    let (sandbox, _) = with_injection();
    sandbox.write("../fault-reference-run", "kill -ABRT $$").run("run").says("0/1/0");
    std::fs::remove_file(sandbox.path("../fault-reference-run")).unwrap();
    std::fs::remove_dir_all(sandbox.path("diffboard-data/manifests")).unwrap();
    sandbox.run("run").exits(0).says("1/0/0");
}

fn try_hello(sandbox: &Sandbox, arguments: &str) -> (String, String) {
    let line = format!("try probes hello.c --reference tcc --format json {arguments}");
    let report = sandbox.write("hello.c", HELLO).run(&line).json();
    (verdict(&report, "hello"), case(&report, "hello")["note"].as_str().unwrap_or_default().into())
}

#[test]
fn a_compiler_that_is_built_with_a_sanitizer_is_not_held_to_the_memory_limit() {
    needs!("gcc", "tcc");
    let sandbox = Sandbox::new();
    sandbox.write(
        "cc.c",
        "#include <unistd.h>\nint main(int n, char **v) { return execvp(\"tcc\", v); }",
    );
    Ran::of(sandbox.program("gcc").args(["-fsanitize=address", "cc.c", "-o", "asan-cc"])).exits(0);
    sandbox.script("cc", r#"sleep 0.05; exec "$(dirname "$0")/asan-cc" "$@""#);
    assert_eq!(try_hello(&sandbox, "--subject ./cc").0, "pass");

    // What it says if the limit comes in the middle of its setup.
    let late = r#"sleep 0.05; [ "$(ulimit -d)" = unlimited ] && exec tcc "$@"
        echo 'ERROR: Failed to mmap' >&2; exit 1"#;
    sandbox.script("late", late);
    assert_eq!(try_hello(&sandbox, "--subject ./late").0, "pass");
}

#[test]
fn a_toolchain_sets_its_memory_limit() {
    needs!("tcc");
    for (key, limit_kib) in
        [("", "4194304"), ("memory_mib = 512", "524288"), ("memory_mib = 0", "unlimited")]
    {
        let sandbox = Sandbox::new();
        sandbox
            .script("cc", r#"sleep 0.05; ulimit -d > "$(dirname "$0")/../limit"; exec tcc "$@""#);
        let suite = "[suite.p]\noracle = 'probes'\nsubject = 'cc'\nreference = 'tcc'\ncount = 1";
        sandbox.write(
            "diffboard.toml",
            format!("[toolchain.cc]\ncompile = '{{checkout}}/cc'\n{key}\n{suite}"),
        );
        sandbox.commit("Start");
        sandbox.run("run").exits(0);
        assert_eq!(sandbox.read("../limit").trim(), limit_kib);
    }
}

#[test]
fn a_program_that_cannot_be_loaded_is_no_diff_and_says_what_to_do() {
    needs!("gcc", "tcc", "aarch64-linux-gnu-gcc", "qemu-aarch64");
    let sandbox = Sandbox::new();
    let (verdict, note) =
        try_hello(&sandbox, "--subject aarch64-linux-gnu-gcc --runner qemu-aarch64");
    assert_eq!(verdict, "error TOOL_MISSING harness");
    assert!(note.contains("-L SYSROOT"), "{note}");

    sandbox.write("own.c", "int own;");
    Ran::of(sandbox.program("gcc").args(["-shared", "own.c", "-o", "libown.so"])).exits(0);
    let (verdict, note) = try_hello(&sandbox, "--subject 'gcc -Wl,--no-as-needed -L. -lown'");
    assert_eq!(verdict, "error TOOL_MISSING subject");
    assert!(note.contains("env LD_LIBRARY_PATH=DIR"), "{note}");
}

#[test]
fn an_error_in_a_back_end_is_a_crash() {
    needs!("tcc");
    let sandbox = Sandbox::new();
    for message in ["fatal error: error in backend: Cannot select", "LLVM ERROR: out of registers"]
    {
        sandbox.script("cc", &format!("echo '{message}' >&2; exit 70"));
        assert_eq!(try_hello(&sandbox, "--subject ./cc").0, "error COMPILER_CRASH subject");
    }
}

#[test]
fn a_temporary_folder_without_execution_has_its_own_message() {
    needs!("tcc", "unshare");
    let sandbox = Sandbox::new();
    let script = r#"mount -t tmpfs -o noexec none ../tmp || exit 99; "$0" try probes --subject tcc --reference tcc --count 1"#;
    let ran = Ran::of(sandbox.program("unshare").args(["-rm", "sh", "-c", script, BINARY]));
    if ran.status == 99 || ran.stderr.starts_with("unshare") {
        left_out("a mount namespace");
        return;
    }
    ran.exits(3).says("mounted noexec; set TMPDIR");
}

#[test]
fn a_script_on_the_path_needs_no_first_line_that_names_its_shell() {
    let sandbox = Sandbox::new();
    sandbox.script("bin/mycc", "").write("bin/mycc", "exec gcc \"$@\"\n");
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = sandbox.command("try layout --subject mycc --count 2");
    Ran::of(command.env("PATH", path)).exits(0).says("2/0/0");
}
