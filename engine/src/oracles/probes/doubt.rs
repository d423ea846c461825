//! Finds the diffs for which the subject may not be to blame, since C allows both answers.

use bstr::ByteSlice;
use diffboard_manifest::Bucket;
use regex::bytes::regex;

use super::corpus::Probe;
use super::{Probes, compare, lint};
use crate::differential::{Compiler, Program, Run};
use crate::{Result, Signature, Verdict};

impl Probes<'_> {
    /// Moves a confirmed diff to `INTERLEAVING` or `PROBE_SUSPECT` if it belongs there.
    pub(super) fn doubt(
        &self,
        verdict: Verdict,
        probe: &Probe,
        level: &Compiler<'_>,
        runs: (&Run, &Run),
    ) -> Result<Verdict> {
        let (text, program) = (&probe.text(), &probe.program);
        if is_shuffled(runs) && self.agree_on_two_pipes(level, program)? {
            let title = "stdout and stderr are interleaved in another order";
            return Ok(verdict
                .bucket(Bucket::Interleaving)
                .signature(Signature::new("probes interleaving", title))
                .note("stdout and stderr each match; C leaves their order on one pipe open"));
        }
        let reason = match lint::order_traps(text).first() {
            Some(trap) => Some(format!("on line {}, {trap}", trap.line)),
            None if text.contains("%p") && differ_in_an_address(runs) => {
                Some("it prints an address".into())
            }
            None => self.other_right_answer(program, runs.1)?,
        };
        Ok(match reason {
            Some(reason) => verdict
                .bucket(Bucket::ProbeSuspect)
                .note(format!("the probe may be at fault: {reason}")),
            None => verdict,
        })
    }

    fn agree_on_two_pipes(&self, level: &Compiler<'_>, program: &Program) -> Result<bool> {
        let program = Program { has_two_pipes: true, ..program.clone() };
        let run = |compiler| self.pipeline.executor.run(compiler, &program);
        let subject = run(level)?;
        Ok(subject.is_ok() && subject == run(self.reference())?)
    }

    /// Names a trusted build that does not give the reference's answer either.
    fn other_right_answer(&self, program: &Program, expected: &Run) -> Result<Option<String>> {
        let reference = self.reference();
        let mut levels = reference.toolchain.levels(&["-O2"]);
        if levels.is_empty() && reference.toolchain.takes_flags() {
            // Its command names a level, and a later one overrules that.
            levels = vec!["-O0", "-O2"];
        }
        let at_levels = levels.into_iter().map(|level| {
            (reference.at(level), format!("the reference answers differently at {level}"))
        });
        let second = self.second_reference.iter().map(|second| {
            (
                second.clone(),
                format!("`{}` disagrees with the reference too", second.toolchain.tool().typed()),
            )
        });
        for (compiler, reason) in at_levels.chain(second) {
            if self
                .pipeline
                .executor
                .run(&compiler, program)?
                .is_ok_and(|other| *other != *expected)
            {
                return Ok(Some(reason));
            }
        }
        Ok(None)
    }
}

/// Whether the two printed the same bytes in another order, and ended alike.
fn is_shuffled((subject, reference): (&Run, &Run)) -> bool {
    let [ours, theirs] = [subject, reference].map(|run| {
        let mut bytes = run.output.clone();
        bytes.sort_unstable();
        bytes
    });
    subject.end == reference.end && ours == theirs
}

/// The addresses of globals repeat in a static or emulated program, so a second run cannot tell.
fn differ_in_an_address(runs: (&Run, &Run)) -> bool {
    let address = regex!("0x[0-9a-f]{5,}");
    let [ours, theirs] = compare::symptom(runs);
    address.replace_all(&ours, b"").as_bstr() == address.replace_all(&theirs, b"").as_bstr()
}
