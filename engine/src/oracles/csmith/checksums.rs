//! A csmith program, whose answer is the checksum of its globals.

use bstr::ByteSlice;
use diffboard_manifest::{Basis, Bucket, Exhibit, Outcome};
use regex::bytes::regex;

use super::RULES;
use crate::differential::{Compiler, Observer, Pipeline, Program, Run, subject_failure};
use crate::lab::{End, Failure, Observation, Observed};
use crate::toolchain::Flags;
use crate::{Finding, Result, Signature, Verdict};

/// The name under which a reader gets the program.
pub(super) const SHOWN_FILE: &str = "csmith.c";

pub(super) struct Checksums {
    /// The flag with which a compiler finds `csmith.h`.
    pub include: Flags,
}

impl Observer for Checksums {
    type Case = Program;
    type Answer = String;

    fn program(&self, cases: &[&Program]) -> Program {
        cases[0].clone()
    }

    fn can_share(&self) -> bool {
        false
    }

    fn read(&self, _: &[&Program], run: &Run) -> Result<Vec<String>, Failure> {
        let checksum = run.output.lines().find_map(|line| line.strip_prefix(b"checksum = "));
        match (&run.end, checksum) {
            (End::Exited(0), Some(checksum)) if run.output.ends_with(b"\n") => {
                Ok(vec![checksum.to_str_lossy().into()])
            }
            (End::Exited(0), _) => Err(run.failure(Bucket::BadOutput, "printed no checksum")),
            (end, _) => Err(run.failure(Bucket::RunCrash, end)),
        }
    }

    fn place(&self, _: &Program) -> String {
        "the checksum".into()
    }

    fn judge(
        &self,
        case: &Program,
        answer: &Observed<String>,
        expected: Option<&Observed<String>>,
    ) -> Verdict {
        Verdict::differing(answer, expected, |answer, expected| {
            let (bucket, with) = match has_bit_fields(case.main_source()) {
                true => (Bucket::LayoutSuspect, "with"),
                false => (Bucket::MiscompileVsGcc, "without"),
            };
            let title = format!("a wrong checksum for a program {with} bit-fields");
            finding(bucket, Signature::new(&format!("csmith {bucket}"), title), [answer, expected])
        })
    }

    /// Programs have no names, so those that fail with the same note at a level share a cause.
    fn blame(&self, _: &Program, compiler: &Compiler<'_>, failure: Failure) -> Option<Verdict> {
        let level = String::from_iter(compiler.level_name().map(|level| format!("at {level}, ")));
        let named = Failure { note: level + &failure.note, ..failure.clone() };
        Some(subject_failure(RULES.oracle, "", named).note(failure.note))
    }

    fn across_levels(
        &self,
        _: &Program,
        mut verdict: Verdict,
        answers: &[(&Compiler<'_>, &Observation<String>)],
    ) -> Verdict {
        if verdict.outcome() != Outcome::Diff {
            return verdict;
        }
        let answers =
            Vec::from_iter(answers.iter().filter_map(|(by, it)| Some((*by, it.as_deref().ok()?))));
        let levels =
            Vec::from_iter(answers.iter().filter_map(|(by, it)| Some((by.level_name()?, *it))));
        let expected =
            answers.iter().find(|(by, _)| by.level.is_none()).map(|(_, checksum)| *checksum);
        if let Some(&other) = levels.iter().find(|(_, checksum)| *checksum != levels[0].1) {
            let [wrong, right] =
                if Some(other.1) == expected { [levels[0], other] } else { [other, levels[0]] };
            let (bucket, title) = (
                Bucket::MiscompileOpt,
                format!("the checksum at {} is not the one at {}", wrong.0, right.0),
            );
            let signature = Signature::new(&format!("csmith {bucket} {}", wrong.0), title);
            verdict = verdict
                .restated(finding(bucket, signature, [wrong.1, right.1]))
                .basis(Basis::SelfDifferential);
        }
        let facts =
            answers.iter().map(|(compiler, checksum)| (compiler.label(), (*checksum).clone()));
        verdict.evidence([Exhibit::Facts(facts.collect())])
    }

    /// Without csmith's headers, which a reader has installed.
    fn example(&self, case: &Program) -> Program {
        Program { flags: self.include.clone(), ..Program::new(SHOWN_FILE, case.main_source()) }
    }
}

fn finding(bucket: Bucket, signature: Signature, checksums: [&String; 2]) -> Finding {
    let [answer, expected] = checksums.map(|checksum| format!("checksum {checksum}"));
    Finding { bucket, signature, answer, expected }
}

impl Checksums {
    /// Whether the reference gives another checksum at `-O2`, and so has no one answer.
    pub fn depends_on_the_level(&self, pipeline: &Pipeline<'_>, program: &Program) -> Result<bool> {
        let reference = pipeline.sides.reference.as_ref();
        let Some(plain) = reference.filter(|reference| reference.toolchain.takes_flags()) else {
            return Ok(false);
        };
        let checksum = |compiler: &Compiler<'_>| -> Result<_> {
            Ok(pipeline.answers(self, compiler, &[program])?.remove(0).ok())
        };
        Ok(checksum(plain)?
            .zip(checksum(&plain.at("-O2"))?)
            .is_some_and(|(plain, optimised)| plain != optimised))
    }

    /// Names the first global whose value is not the same in every build.
    pub fn first_differing_global(
        pipeline: &Pipeline<'_>,
        program: &Program,
    ) -> Result<Option<Exhibit>> {
        // With this argument a program prints the checksum so far after each global.
        let traced = Program { args: vec!["1".into()], ..program.clone() };
        let mut traces = Vec::new();
        for compiler in pipeline.sides.compilers() {
            let Ok(trace) = pipeline.executor.run(compiler, &traced)? else { return Ok(None) };
            traces.push(trace.output.to_str_lossy().into_owned());
        }
        let differences = traces[1..].iter().filter_map(|other| {
            traces[0].lines().zip(other.lines()).enumerate().find(|(_, (one, other))| one != other)
        });
        let name = differences
            .min()
            .and_then(|(_, (line, _))| line.split_once("hashing ")?.1.split_once(" : "));
        Ok(name
            .map(|(name, _)| Exhibit::Facts(vec![("first differing global".into(), name.into())])))
    }
}

fn has_bit_fields(source: &[u8]) -> bool {
    let bit_field = regex!(r"(?-u)\b(?:signed|unsigned|int|u?int[0-9]+_t)\b[ \w]*: *[0-9]+ *;");
    bit_field.is_match(source)
}

#[cfg(test)]
mod tests {
    use super::has_bit_fields;

    #[test]
    fn a_conditional_is_no_bit_field() {
        assert!(has_bit_fields(b"struct S0 {\n   const signed f1 : 8;\n};"));
        assert!(has_bit_fields(b"struct { unsigned : 0; };"));
        assert!(!has_bit_fields(b"int32_t n = a ? (int)b : 8;"));
    }
}
