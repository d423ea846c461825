//! The `calls` oracle: whether arguments and results arrive intact between two compilers' code.

mod call;
mod cause;
mod class;
mod corpus;
mod example;
mod fields;
mod generate;
mod join;
mod judge;
mod observer;
pub mod prototypes;
mod prove;
mod report;
mod resolve;
mod shown;
mod shrink;
mod simpler;
mod source;
mod target;

use std::ops::RangeInclusive;
use std::time::Duration;

use diffboard_manifest::{Bucket, Proof, Row};

use crate::c::corpus::Corpus;
use crate::c::syntax::header::HeaderKeys;
use crate::differential::{Pipeline, Planted, Rules, subject_failure};
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Reduced, Repro, Starter};
use crate::toolchain::Arch;
use crate::{Error, ReduceBudget, Result, SuiteContext, Verdict};
use call::Call;
use class::Class;
use corpus::Case;
use judge::Judge;
use prove::Fault;
use shrink::{Seen, is_diff};
use source::Mode;
use target::Target;

const RULES: Rules = Rules {
    main_file: "calls.c",
    asks_reference: false,
    needs_same_target: true,
    // A batch starts two processes for each call that goes wrong, perhaps under an emulator.
    time_limit: Duration::from_secs(20),
    varying_bucket: Bucket::CallDiff,
    ..Rules::new("calls", ["calls"; 2])
};
/// The calls of a batch share their builds, also while their diffs are cut down. So batches are
/// large, but there are two of them where that leaves each large enough.
const BATCH_CASES: RangeInclusive<usize> = 200..=500;

pub const KIND: Kind = Kind {
    checks: "Checks that arguments and results arrive intact in calls between code built by \
             {subject} and by {reference}.",
    reduces_quickly: true,
    options: Options::of::<HeaderKeys>(),
    caches: &["calls"],
    check: |context| corpus::load(context, None).map(|_| Vec::new()),
    starters: |_| {
        vec![Starter::new(
            "calls",
            "Generated signatures, called between your compiler's code and gcc's.",
        )]
    },
    ..Kind::new("calls", "arguments and results, passed between two compilers' code", |context| {
        Ok(Box::new(Calls::open(context)?))
    })
};

/// For the benchmark: the files of the program with these generated cases, for this processor.
pub fn generated_files(seed: u64, indices: &[usize]) -> Vec<(String, Vec<u8>)> {
    let calls = Vec::from_iter(indices.iter().map(|index| generate::generate(seed, *index)));
    let arch = std::env::current_exe().ok().and_then(|program| Arch::of_file(&program));
    let mode = Mode::Linked(arch.as_ref().and_then(Target::of));
    source::program(&Vec::from_iter(&calls), mode).files
}

struct Calls<'a> {
    corpus: Corpus<Case>,
    judge: Judge<'a>,
    /// Why the subject is only judged against itself, if it is.
    why_alone: Option<&'static str>,
}

impl<'a> Calls<'a> {
    fn open(context: SuiteContext<'a>) -> Result<Self> {
        let mut pipeline = Pipeline::open(context, &RULES)?;
        let reader = pipeline.sides.reference.as_ref().unwrap_or(&pipeline.sides.subject);
        let corpus = corpus::load(context, Some(&reader.toolchain))?;
        let (mode, why_alone) = join::join(&mut pipeline)?;
        // No cache key knows what a header includes.
        if !context.suite.keys.files.is_empty() {
            pipeline = pipeline.without_cache();
        }
        Ok(Self { corpus, judge: Judge::open(pipeline, mode)?, why_alone })
    }

    /// What is seen of a case at the first level that fails it, and the pipeline of that level.
    fn first_failure(&self, index: usize) -> Result<(Pipeline<'a>, Seen)> {
        let call = self.corpus.cases[index].call();
        let call = call.map_err(|why| Error::usage(format!("the case is skipped: {why}")))?;
        let Judge { pipeline, observer, .. } = &self.judge;
        let mut last = None;
        for level in &pipeline.sides.levels {
            let pipeline = pipeline.at(level).without_subjects_cache();
            let seen = shrink::observe(&pipeline, observer, &[&call])?.remove(0);
            let (_, seen) = last.insert((pipeline, seen));
            if !seen.observation.as_ref().is_ok_and(|report| report.is_right()) {
                break;
            }
        }
        Ok(last.expect("there is a level"))
    }

    /// The call with its scalars in structs if that keeps its cause, or else as it is.
    fn with_fewest_arguments(&self, call: &Call, signature: &str) -> Result<(Call, Verdict)> {
        let judge = |call: &Call| {
            Ok::<_, Error>(self.judge.judge(&[Ok(call.clone().renumbered())])?.remove(0))
        };
        for shorter in simpler::with_scalars_in_structs(call) {
            let verdict = judge(&shorter)?;
            if verdict.case().signature() == Some(signature) {
                return Ok((shorter, verdict));
            }
        }
        Ok((call.clone(), judge(call)?))
    }

    fn repro_of(&self, pipeline: &Pipeline<'_>, seen: &Seen) -> Result<Repro> {
        let program = shown::showing(pipeline, self.judge.observer.mode, seen)?;
        let (mut repro, outputs) =
            pipeline.executor.repro_runs(&[&pipeline.sides.levels[0]], &program)?;
        repro.commands.push(format!("cat {}", outputs[0]));
        repro.commands.push(format!("grep -qxF '[status 0]' {}", outputs[0]));
        Ok(repro)
    }
}

impl Oracle for Calls<'_> {
    fn cases(&self) -> Vec<Listed> {
        self.corpus.cases.iter().map(Case::listed).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        Ok(self.judge_batch(&[index])?.remove(0))
    }

    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        let cases = &self.corpus.cases;
        let runs = wanted.chunk_by(|a, b| cases[*a].can_share_a_program_with(&cases[*b]));
        let size = wanted.len().div_ceil(2).clamp(*BATCH_CASES.start(), *BATCH_CASES.end());
        runs.flat_map(|run| run.chunks(size)).map(Vec::from).collect()
    }

    fn judge_batch(&self, batch: &[usize]) -> Result<Vec<Verdict>> {
        self.judge
            .judge(&Vec::from_iter(batch.iter().map(|index| self.corpus.cases[*index].call())))
    }

    fn describe(&self) -> Description {
        let mut description = self.corpus.describe(self.judge.pipeline.describe());
        let titles = Class::ALL.map(|(_, name, phrase)| (name.into(), phrase.into()));
        description.titles.extend(titles);
        if let Some(why) = &self.why_alone {
            description.warnings.push(format!(
                "the subject is only judged against itself, so a pass does not show that it follows \
                 the ABI: {why}"
            ));
        }
        if matches!(self.judge.observer.mode, Mode::Linked(None) | Mode::Loaded(None)) {
            description.warnings.push(
                "on this processor, saved registers, stack alignment and the extension of narrow \
                 values are not checked, and every call goes through a pointer"
                    .into(),
            );
        }
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        let Judge { pipeline, observer, .. } = &self.judge;
        let faults = Fault::all_for(observer.mode);
        let calls = Vec::from_iter(faults.iter().map(|fault| fault.calls()));
        let planted = faults.iter().zip(&calls);
        let planted =
            planted.map(|(fault, [sound, faulty])| Planted::new(fault.name(), sound, faulty));
        pipeline.proofs(observer, &Vec::from_iter(planted))
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        let (pipeline, mut seen) = self.first_failure(index)?;
        let is_wrong = |seen: &Seen| is_diff(&seen.observation);
        if is_wrong(&seen) {
            let observer = &self.judge.observer;
            seen = shrink::shrink(&pipeline, observer, vec![seen], is_wrong, || true)?.remove(0);
        }
        self.repro_of(&pipeline, &seen)
    }

    fn reduce(&self, index: usize, signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        let ((pipeline, original), observer) = (self.first_failure(index)?, &self.judge.observer);
        let (call, was_diff) = (original.call.clone(), is_diff(&original.observation));
        let still_fails = |seen: &Seen| match &seen.observation {
            observation if was_diff => is_diff(observation),
            Ok(_) => false,
            Err(_) if self.judge.verdict_on_lack(&call).is_some() => true,
            Err(failure) => {
                let verdict = subject_failure(RULES.oracle, call.class().name(), failure.clone());
                verdict.case().signature() == Some(signature)
            }
        };
        let goes_on = || !budget.is_spent();
        let smallest = shrink::shrink(&pipeline, observer, vec![original], still_fails, goes_on)?;
        let (smallest, verdict) = self.with_fewest_arguments(&smallest[0].call, signature)?;
        let [before, after] =
            [&call, &smallest].map(|call| (call.arguments.len(), fields::count(call)));
        let progress = format!(
            "{} and {} to {} and {}{}",
            diffboard_manifest::wording::count(before.0, "argument"),
            diffboard_manifest::wording::count(before.1, "field"),
            after.0,
            after.1,
            budget.finish()
        );
        let seen = shrink::observe(&pipeline, observer, &[&smallest])?.remove(0);
        Ok(Reduced { repro: self.repro_of(&pipeline, &seen)?, verdict, progress })
    }
}
