//! The `csmith` oracle: random C programs, by their checksums and by the layout of their types.

mod checksums;
mod generator;

use std::time::Duration;

use diffboard_manifest::{Bucket, Exhibit, Outcome, Proof, Row, digest};
use schemars::JsonSchema;
use serde::Deserialize;

use super::layout::{self, ProgramLayouts};
use crate::c::reduce::shrink;
use crate::differential::{Pipeline, Planted, Program, Rules, Unanswered};
use crate::lab::Failure;
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Reduced, Repro, Starter};
use crate::toolchain::Flags;
use crate::{Complaint, Error, ReduceBudget, Result, SuiteContext, Verdict, input};
use checksums::{Checksums, SHOWN_FILE};
use generator::Generator;

const RULES: Rules = Rules {
    plain_flags: &["-lm"],
    may_be_undefined: true,
    compares_levels: true,
    // The checksum depends on the width of `long`.
    needs_same_target: true,
    unanswered: Unanswered::Skip,
    patience: 4,
    // Nearly every program ends within milliseconds or never.
    endless_after: Some(Duration::from_secs(1)),
    varying_bucket: Bucket::MiscompileVsGcc,
    ..Rules::new("csmith", ["csmith-subject", "csmith-reference"])
};
const DEFAULT_SEED: u64 = 1;
const DEFAULT_COUNT: usize = 100;
/// For the proofs: in csmith's own shape, but too small to cost anything.
const SMALLEST_PROGRAM: &str = r#"#include "csmith.h"
static int32_t g_1 = 6;
int main(void) {
    crc32_gentab();
    transparent_crc(g_1, "g_1", 0);
    platform_main_end(crc32_context ^ 0xFFFFFFFFUL, 0);
    return 0;
}
"#;

pub const KIND: Kind = Kind {
    options: Options::of::<Keys>(),
    caches: &[RULES.caches[0], RULES.caches[1], generator::CACHE, layout::CACHE],
    checks: "Checks that random C programs compute the same checksum however they are compiled.",
    check,
    starters: |_| {
        vec![Starter {
            keys: "count = 20".into(),
            needs: &["csmith"],
            ..Starter::new("csmith", "Checksums and layouts of random C programs.")
        }]
    },
    ..Kind::new("csmith", "checksums and layouts of random C programs", |context| {
        Ok(Box::new(Csmith::open(context)?))
    })
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Keys {
    /// csmith's command, with any options but `--seed`.
    csmith: Option<String>,
    /// The folder that holds `csmith.h`.
    runtime: Option<String>,
}

impl Keys {
    fn command(&self) -> &str {
        self.csmith.as_deref().unwrap_or("csmith")
    }
}

enum Case {
    Seed(u64),
    /// A program that was kept, from a hunt or by hand.
    Fixed {
        name: String,
        source: Vec<u8>,
    },
}

struct Csmith<'a> {
    cases: Vec<Case>,
    generator: Generator<'a>,
    pipeline: Pipeline<'a>,
    checksums: Checksums,
    /// Absent without a reference for the subject's processor.
    layouts: Option<ProgramLayouts<'a>>,
}

fn read_cases(context: SuiteContext<'_>) -> Result<Vec<Case>> {
    let keys = &context.suite.keys;
    let mut cases = Vec::new();
    if keys.files.is_empty() || keys.seed.is_some() || keys.count.is_some() {
        let (first, count) =
            (keys.seed.unwrap_or(DEFAULT_SEED), keys.count.unwrap_or(DEFAULT_COUNT));
        cases.extend((first..).take(count).map(Case::Seed));
    }
    for file in context.files(&["c"])? {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        cases.push(Case::Fixed { name, source: input::read_source(&file)? });
    }
    Ok(cases)
}

impl<'a> Csmith<'a> {
    fn open(context: SuiteContext<'a>) -> Result<Self> {
        let (keys, cases) = (context.options::<Keys>()?, read_cases(context)?);
        let generator = Generator::open(context, keys.command(), keys.runtime.as_deref())?;
        let pipeline = Pipeline::open(context, &RULES)?;
        let reference = pipeline.sides.reference.as_ref();
        let layouts = reference.map(|_| ProgramLayouts::open(context)).transpose()?;
        let include =
            Flags::of_words([format!("-I{}", generator.folder.display())], &context.config.base);
        Ok(Self { cases, generator, pipeline, checksums: Checksums { include }, layouts })
    }

    fn generate(&self, index: usize) -> Result<Result<Program, Failure>> {
        Ok(match &self.cases[index] {
            Case::Seed(seed) => self
                .generator
                .program(*seed)?
                .map(|source| self.generator.with_runtime(source.into_inner())),
            Case::Fixed { source, .. } => Ok(self.generator.with_runtime(source.clone())),
        })
    }

    fn program(&self, index: usize) -> Result<Program> {
        self.generate(index)?.map_err(|failure| Error::cannot_judge(failure.side, failure.note))
    }

    /// The verdict on the checksums, and if they agree the one on the layouts.
    fn judge_program(&self, program: &Program) -> Result<Verdict> {
        let text = input::decode(program.main_source());
        let layouts = || self.layouts.as_ref().map(|layouts| layouts.judge(&text)).transpose();
        let mut verdict = self.pipeline.verdict(&self.checksums, program)?;
        if verdict.outcome() == Outcome::Pass {
            let is_wrong = |layouts: &Verdict| layouts.outcome().is_failure();
            let source = || Exhibit::source(SHOWN_FILE, text.clone());
            let shown = |wrong: Verdict| wrong.size(text.lines().count()).evidence([source()]);
            verdict = layouts()?.filter(is_wrong).map_or(verdict, shown);
        } else if verdict.outcome() == Outcome::Diff && !verdict.varies() {
            if self.checksums.depends_on_the_level(&self.pipeline, program)? {
                return Ok(Verdict::skip("the reference gives another checksum at -O2"));
            }
            verdict = verdict.evidence(Checksums::first_differing_global(&self.pipeline, program)?);
            // A type that is laid out wrongly as well is the likeliest cause.
            if let Some(layouts) = layouts()?.filter(is_about_layout) {
                verdict = verdict
                    .note("a type's layout differs too")
                    .evidence(layouts.case().evidence.clone());
            }
        }
        Ok(verdict)
    }

    /// The layout pass, if it is the one that found the program's diff.
    fn layouts_at_fault(&self, program: &Program) -> Result<Option<&ProgramLayouts<'a>>> {
        let is_at_fault = is_about_layout(&self.judge_program(program)?);
        Ok(self.layouts.as_ref().filter(|_| is_at_fault))
    }

    fn repro_of(&self, program: &Program) -> Result<Repro> {
        let mut repro = match self.layouts_at_fault(program)? {
            Some(layouts) => layouts.repro(&input::decode(program.main_source()))?,
            None => self.pipeline.repro(program)?,
        };
        repro.files.insert(0, (SHOWN_FILE.into(), program.main_source().into()));
        Ok(repro)
    }
}

fn is_about_layout(verdict: &Verdict) -> bool {
    verdict.case().is_in(Bucket::LayoutDiff)
}

impl Oracle for Csmith<'_> {
    fn cases(&self) -> Vec<Listed> {
        let name_and_input = |case: &Case| match case {
            Case::Seed(seed) => (seed.to_string(), self.generator.input(*seed)),
            Case::Fixed { name, source } => (name.clone(), digest::short([input::decode(source)])),
        };
        self.cases
            .iter()
            .map(name_and_input)
            .map(|(name, input)| Listed { name, input, ..Listed::default() })
            .collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        self.generate(index)?.map_or_else(
            |failure| Ok(Verdict::error(failure)),
            |program| self.judge_program(&program),
        )
    }

    fn describe(&self) -> Description {
        let mut description = self.pipeline.describe();
        let mut set = |name: &str, value: String| description.conditions.insert(name.into(), value);
        set("generator", self.generator.command().into());
        set("generator version", self.generator.version.clone());
        set("generator revision", self.generator.revision.clone());
        if let Some(Case::Seed(first)) = self.cases.first() {
            set("seed", first.to_string());
            set(
                "count",
                self.cases.iter().filter(|case| matches!(case, Case::Seed(_))).count().to_string(),
            );
        }
        if self.pipeline.sides.level_names().is_empty() {
            description.warnings.push(
                "the subject is built one way only, so MISCOMPILE_OPT cannot fire; for levels, put {flags} in a \
                 template, or leave -O out of a command"
                    .into(),
            );
        }
        if let Some((ours, _)) = self.pipeline.sides.other_targets() {
            description.warnings.push(format!(
                "no reference builds for {}, so the subject's levels are only compared with each other, and \
                 layouts not at all; {} would be one",
                ours.name(),
                ours.cross_gcc().unwrap_or_else(|| "a cross gcc".into())
            ));
        }
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        let (sides, mut faults) = (&self.pipeline.sides, Vec::new());
        let [sound, faulty] = [SMALLEST_PROGRAM.into(), SMALLEST_PROGRAM.replace("= 6", "= 7")]
            .map(|source| self.generator.with_runtime(source));
        let planted = |name| Planted::new(name, &sound, &faulty);
        if sides.reference.is_some() {
            faults.push(planted("flipped bit in a global"));
        }
        if sides.levels.len() > 1 {
            faults.push(Planted { level: Some(1), ..planted("flipped bit at one level") });
        }
        let mut proofs = self.pipeline.proofs(&self.checksums, &faults)?;
        proofs.extend(
            self.layouts.as_ref().map(ProgramLayouts::prove).transpose()?.into_iter().flatten(),
        );
        Ok(proofs)
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        self.repro_of(&self.program(index)?)
    }

    fn reduce(&self, index: usize, signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        let program = self.program(index)?;
        if let Some(layouts) = self.layouts_at_fault(&program)? {
            return layouts.reduce(&input::decode(program.main_source()), signature, budget);
        }
        let pipeline = self.pipeline.for_candidates();
        let shrunk = shrink(pipeline.executor.context.engine, &program, budget, |candidate| {
            Ok(pipeline.first_verdicts(&self.checksums, &[candidate])?[0].case().signature()
                == Some(signature))
        })?;
        let (repro, verdict) =
            (self.repro_of(&shrunk.program)?, self.judge_program(&shrunk.program)?);
        Ok(Reduced { repro, verdict, progress: shrunk.progress })
    }
}

fn check(context: SuiteContext<'_>) -> Result<Vec<Complaint>> {
    let keys = context.options::<Keys>()?;
    read_cases(context)?;
    match generator::locate(context, keys.command(), keys.runtime.as_deref()) {
        Err(Error::CannotJudge(problem)) => {
            Ok(vec![context.suite.complain("oracle", problem.message)])
        }
        located => located.map(|_| Vec::new()),
    }
}
