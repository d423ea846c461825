//! Large generated C programs, for the optimiser and the register allocator.

mod cause;
mod checkpoints;
mod corpus;
mod proofs;

use std::time::Duration;

use diffboard_clanguage::{Dialect, Limit, Replay, shrink_in_batches};
use diffboard_manifest::{Proof, digest};

use crate::c::reduce::generated::Reduction;
use crate::differential::{Observer, Pipeline, Rules, SameFailure};
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Reduced, Repro, Starter};
use crate::oracles::c_language::features::Features;
use crate::{ReduceBudget, Result, SuiteContext, Verdict, parallel};
use cause::Reducer;
use checkpoints::Checkpoints;
use corpus::{Corpus, Keys};

const RULES: Rules = Rules {
    reads_dialects: true,
    compares_levels: true,
    needs_same_target: true,
    time_limit: Duration::from_secs(2),
    ..Rules::new("c-optimiser", ["c-optimiser-subject", "c-optimiser-reference"])
};
const BATCH_SIZE: usize = 8;

pub const KIND: Kind = Kind {
    checks: "Checks that large generated programs print the same with {subject}, at each level \
             of optimisation, as with {reference}.",
    keys: &["reference", "levels", "seed", "count"],
    reduces_quickly: true,
    options: Options::of::<Keys>(),
    caches: &RULES.caches,
    check: |context| Corpus::read(context).map(|_| Vec::new()),
    prove: Some(proofs::prove),
    starters: |_| {
        vec![Starter::new(RULES.oracle, "Large generated programs, at each level of optimisation.")]
    },
    ..Kind::new(RULES.oracle, "large generated C programs, for the back end", |context| {
        Ok(Box::new(COptimiser::open(context)?))
    })
};

struct COptimiser<'a> {
    corpus: Corpus,
    listed: Vec<Listed>,
    pipeline: Pipeline<'a>,
    features: Features<'a>,
}

impl<'a> COptimiser<'a> {
    fn open(context: SuiteContext<'a>) -> Result<Self> {
        let (corpus, pipeline) = (Corpus::read(context)?, Pipeline::open(context, &RULES)?);
        let corpus = corpus.fitted_to(&pipeline)?;
        let listed = parallel::map(context.engine.jobs, 0..corpus.count, |index| {
            let program = corpus.program(index);
            let uses = |tag: &Dialect| program.constructs().iter().any(|it| it.dialect() == *tag);
            Ok(Listed {
                name: format!("{}-r{index}", corpus.seed),
                input: digest::short([program.text()]),
                tags: Dialect::TAGGED.into_iter().filter(uses).map(|it| it.name().into()).collect(),
                ..Listed::default()
            })
        })?;
        Ok(Self { corpus, listed, features: Features::of(&pipeline), pipeline })
    }

    fn observer(&self) -> Checkpoints<'_> {
        Checkpoints { reducer: Some(Reducer::new(&self.pipeline, &self.features)) }
    }
}

impl Oracle for COptimiser<'_> {
    fn cases(&self) -> Vec<Listed> {
        self.listed.clone()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        self.pipeline.verdict(&self.observer(), &self.corpus.program(index))
    }

    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        wanted.chunks(BATCH_SIZE).map(<[usize]>::to_vec).collect()
    }

    fn judge_batch(&self, batch: &[usize]) -> Result<Vec<Verdict>> {
        let programs = Vec::from_iter(batch.iter().map(|index| self.corpus.program(*index)));
        self.pipeline.verdicts(&self.observer(), &Vec::from_iter(&programs))
    }

    fn describe(&self) -> Description {
        let mut description = self.pipeline.describe();
        description.conditions.extend(self.corpus.conditions());
        if let Some((ours, _)) = self.pipeline.sides.other_targets() {
            description.warnings.push(format!(
                "no reference builds for {}, so the subject's levels are only compared with each \
                 other; {} would be one",
                ours.name(),
                ours.cross_gcc().unwrap_or_else(|| "a cross gcc".into())
            ));
        }
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        proofs::prove(self.pipeline.executor.context)
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        self.pipeline.repro(&self.observer().example(&self.corpus.program(index)))
    }

    fn reduce(&self, index: usize, signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        let (whole, observer) = (self.corpus.program(index), &Checkpoints::UNEXPLAINED);
        let reduction =
            Reduction { pipeline: &self.pipeline, observer, signature, simplify_within: None };
        let limit = Limit::Until(&|| budget.is_spent());
        let Some(failure) = SameFailure::of(&self.pipeline, observer, &whole)? else {
            let batch =
                Vec::from_iter(self.batch_of(index).into_iter().map(|it| self.corpus.program(it)));
            return reduction.of_group(&whole, &batch, budget, |program, first_failing| {
                shrink_in_batches(program, limit, 0, first_failing)
            });
        };
        let small = shrink_in_batches(&whole, limit, failure.batch_bytes(), |candidates| {
            failure.first_within(budget, &Vec::from_iter(candidates))
        })?;
        let mut reduced = reduction.of_case(&failure, [&whole, &small], budget.finish())?;
        if cause::is_named_by_program(reduced.verdict.case()) && !reduced.verdict.varies() {
            reduced.verdict = reduced.verdict.needs(small.cause());
        }
        Ok(reduced)
    }
}
