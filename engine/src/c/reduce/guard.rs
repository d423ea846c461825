//! Keeps a reduction from sliding into undefined behaviour, where any two compilers may differ.

use std::collections::BTreeSet;
use std::time::Duration;

use diffboard_manifest::Side;

use crate::differential::{OUTPUT_LIMIT_BYTES, Program};
use crate::lab::{End, Job, Lab, Ran, Scratch};
use crate::{Error, Result};

const PROGRAM: &str = "case";
/// Warnings of a program that has lost its meaning. Built-ins stay on, since gcc knows the library by them.
const WARNED: &[&str] = &[
    "-S",
    "-O2",
    "-Wuninitialized",
    "-Wreturn-type",
    "-Wimplicit",
    "-Wformat",
    "-Wsequence-point",
    "-Warray-bounds",
    "-Wpedantic",
];
const OPTIMISED: &[&str] = &["-w", "-fno-builtin", "-O2"];
/// Packed structs are misaligned on purpose. The pattern makes a read of an unset variable show.
const SANITIZED: &[&str] = &[
    "-w",
    "-fno-builtin",
    "-fsanitize=address,undefined",
    "-fno-sanitize=alignment",
    "-fno-sanitize-recover=all",
    "-ftrivial-auto-var-init=pattern",
];
const BUILD_LIMIT: Duration = Duration::from_secs(120);
const RUN_LIMIT: Duration = Duration::from_secs(5);

/// Accepts a program that behaves the same optimised and under the sanitizers, with no new kind of warning.
pub(super) struct Guard<'a> {
    lab: &'a Lab,
    tolerated: BTreeSet<String>,
}

impl<'a> Guard<'a> {
    /// Allows the warnings that the original has.
    pub(super) fn tolerating(lab: &'a Lab, original: &Program) -> Result<Self> {
        let mut guard = Self { lab, tolerated: BTreeSet::new() };
        guard.tolerated = warnings(&guard.gcc(original, WARNED)?.1);
        Ok(guard)
    }

    /// The same, but refuses an original that does not pass the guard itself.
    pub(super) fn new(lab: &'a Lab, original: &Program) -> Result<Self> {
        let guard = Self::tolerating(lab, original)?;
        match guard.objection(original)? {
            None => Ok(guard),
            Some(objection) => Err(Error::usage(format!(
                "the case cannot be reduced safely, as it does not pass the guard against undefined behaviour \
                 (which needs gcc 12 or later with its sanitizers); mend this first: {objection}"
            ))),
        }
    }

    /// The quick part of [`Self::objection`].
    pub(super) fn new_warning(&self, program: &Program) -> Result<Option<String>> {
        let (_, warned) = self.gcc(program, WARNED)?;
        Ok((!warnings(&warned).is_subset(&self.tolerated)).then(|| warned.log()))
    }

    pub(super) fn objection(&self, program: &Program) -> Result<Option<String>> {
        match self.new_warning(program)? {
            None => self.bad_run(program),
            warning => Ok(warning),
        }
    }

    /// The slow part of [`Self::objection`].
    pub(super) fn bad_run(&self, program: &Program) -> Result<Option<String>> {
        let mut runs = Vec::new();
        for flags in [OPTIMISED, SANITIZED] {
            let (scratch, build) = self.gcc(program, flags)?;
            if !build.output().succeeded() {
                return Ok(Some(format!("gcc {}\n{}", build.output().end, build.log())));
            }
            runs.push(self.lab.run(&scratch, &program.start(run_job()))?);
        }
        let (first, second) = (runs[0].output(), runs[1].output());
        let ended = matches!(first.end, End::Exited(_) | End::Signalled(_));
        let agrees = ended && (&first.end, &first.stdout) == (&second.end, &second.stdout);
        Ok((!agrees).then(|| {
            format!("it behaves differently at -O2 and under the sanitizers:\n{}", runs[1].log())
        }))
    }

    fn gcc(&self, program: &Program, flags: &[&str]) -> Result<(Scratch, Ran)> {
        let scratch = program.write(self.lab.scratch()?)?;
        let job =
            Job::new(Side::Harness, ["gcc"]).args(&program.sources).args(&program.flags.words);
        let job = job.args(["-o", PROGRAM, "-lm"]).args(flags);
        let ran = self.lab.run(&scratch, &job.timeout(BUILD_LIMIT))?;
        Ok((scratch, ran))
    }
}

fn run_job() -> Job {
    Job::new(Side::Harness, [format!("./{PROGRAM}")])
        .env(
            "ASAN_OPTIONS",
            "detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=1",
        )
        .memory_limit(None)
        .output_limit(OUTPUT_LIMIT_BYTES)
        .timeout(RUN_LIMIT)
        .patience(0)
}

/// Each warning's option, or its whole message where the option says too little or there is none.
fn warnings(build: &Ran) -> BTreeSet<String> {
    let log = String::from_utf8_lossy(&build.output().stderr);
    let messages = log.lines().filter_map(|line| Some(line.split_once(" warning: ")?.1));
    let kinds = messages.map(|message| match message.rsplit_once(" [-W") {
        Some((_, "pedantic]" | "format=]")) | None => message,
        Some((_, option)) => option,
    });
    kinds.map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undefined_behaviour_is_refused_and_its_absence_is_not() {
        let program = |body: &str| {
            let start = "#include <stdio.h>\nvolatile int one = 1;\n";
            Program::new("case.c", format!("{start}int main(void) {{ {body} printf(\"%d\", n); }}"))
        };
        let lab = Lab::new(None).unwrap();
        let guard = Guard::new(&lab, &program("int n = one + 2;")).unwrap();
        assert_eq!(guard.objection(&program("int n = one;")).unwrap(), None);
        for body in [
            "int n;",
            "int n = one + 2147483647;",
            "int a[1] = {0}, *volatile p = a, n = p[one];",
            "int n = one; printf(\"%d\");",
        ] {
            assert!(guard.objection(&program(body)).unwrap().is_some(), "{body}");
        }
    }
}
