//! Generated C programs with one fault, for which the standard requires a message.

mod cause;
mod corpus;
mod damage;
mod proofs;
mod repro;
mod survival;
mod twins;

use std::time::Duration;

use diffboard_clanguage::invalid::Twin;
use diffboard_manifest::{Proof, Row};

use crate::differential::{Attempt, Executor, Goal, Pipeline, Program, Rules, Run, Unanswered};
use crate::lab::Observation;
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Reduced, Repro, Starter, Topics};
use crate::{ReduceBudget, Result, SuiteContext, Verdict, parallel, reduce};
use corpus::{Case, Corpus, Keys, chapters};
use survival::Survival;
use twins::Twins;

const RULES: Rules = Rules {
    reads_dialects: true,
    reference_flags: &["-std=c11", "-pedantic-errors"],
    unanswered: Unanswered::SkipIfRefused,
    time_limit: Duration::from_secs(3),
    ..Rules::new("c-diagnostics", ["c-diagnostics"; 2])
};
/// For the programs to which any answer is right.
const SURVIVAL: Rules = Rules { asks_reference: false, ..RULES };
const BATCH_SIZE: usize = 100;

pub const KIND: Kind = Kind {
    checks: "Checks that {subject} reports invalid C as the standard requires, and never crashes on it.",
    buckets: &[
        ("NOT_REFUSED", "{subject} compiles invalid C without an error or a warning."),
        ("BAD_OUTPUT", "{subject} gives the same warning with the fault and without it."),
    ],
    keys: &["reference", "levels", "seed", "count"],
    reduces_quickly: true,
    options: Options::of::<Keys>(),
    caches: &RULES.caches,
    check: |context| Corpus::read(context).map(|_| Vec::new()),
    prove: Some(proofs::prove),
    topics: Some(Topics {
        has_own_list: false,
        names: || chapters().iter().map(|chapter| chapter.name).collect(),
        fires: proofs::fires,
    }),
    starters: |_| {
        vec![Starter::new("c-diagnostics", "Invalid programs, which must get a message.")]
    },
    ..Kind::new(
        RULES.oracle,
        "generated C programs with one fault, which needs a message",
        |context| Ok(Box::new(CDiagnostics::with(context, Corpus::read(context)?)?)),
    )
};

fn compile_only(name: &str, text: String) -> Program {
    Program { goal: Goal::Compile, ..Program::new(name, text) }
}

/// Compiles one case. Invalid programs make compilers hang, so the usual limit would cost minutes.
fn compile_case(attempt: &Attempt<'_>, program: Program) -> Result<Observation<Run>> {
    let time_limit = Some(attempt.context().lab().timeout_or(RULES.time_limit));
    attempt.run(&Program { time_limit, ..program })
}

struct CDiagnostics<'a> {
    corpus: Corpus,
    entries: Vec<Entry>,
    pipeline: Pipeline<'a>,
    twins: Twins,
}

/// What is kept of a case until it is generated again to be judged.
struct Entry {
    /// Its place in the seed's sequence of cases.
    number: usize,
    listed: Listed,
    can_share: bool,
}

impl<'a> CDiagnostics<'a> {
    fn with(context: SuiteContext<'a>, corpus: Corpus) -> Result<Self> {
        let pipeline = Pipeline::open(context, &RULES)?;
        let numbers = Vec::from_iter(corpus.numbers().take(corpus.count));
        let entries = parallel::map(context.engine.jobs, numbers, |number| {
            let (listed, case) = corpus.case(number);
            let can_share = matches!(case, Case::Twins(case) if !case.pair.has_main());
            Ok(Entry { number, listed, can_share })
        })?;
        let twins = Twins { is_c23: pipeline.sides.subject_dialect.is_some_and(|it| it.is_c23()) };
        Ok(Self { corpus, entries, pipeline, twins })
    }

    fn case(&self, index: usize) -> Case {
        self.corpus.case(self.entries[index].number).1
    }

    fn survival(&self) -> Pipeline<'a> {
        let executor = Executor::new(self.pipeline.executor.context, &SURVIVAL);
        Pipeline { executor, sides: self.pipeline.sides.clone() }
    }

    fn verdict(&self, case: &Case) -> Result<Verdict> {
        match case {
            Case::Twins(case) => self.pipeline.verdict(&self.twins, case),
            Case::Survival(case) => self.survival().verdict(&Survival, case),
        }
    }
}

impl Oracle for CDiagnostics<'_> {
    fn cases(&self) -> Vec<Listed> {
        self.entries.iter().map(|entry| entry.listed.clone()).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        self.verdict(&self.case(index))
    }

    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        let (shared, alone): (Vec<_>, Vec<_>) =
            wanted.iter().partition(|index| self.entries[**index].can_share);
        shared.chunks(BATCH_SIZE).chain(alone.chunks(1)).map(<[usize]>::to_vec).collect()
    }

    fn judge_batch(&self, batch: &[usize]) -> Result<Vec<Verdict>> {
        let cases = Vec::from_iter(batch.iter().map(|index| self.case(*index)));
        let twins = cases.iter().map(|case| match case {
            Case::Twins(case) => Some(case),
            Case::Survival(_) => None,
        });
        match twins.collect::<Option<Vec<_>>>() {
            Some(twins) => self.pipeline.verdicts(&self.twins, &twins),
            None => cases.iter().map(|case| self.verdict(case)).collect(),
        }
    }

    fn describe(&self) -> Description {
        let mut description = self.pipeline.describe();
        description.conditions.extend(self.corpus.conditions());
        description.titles.extend(chapters().iter().map(|it| (it.name.into(), it.about.into())));
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        proofs::prove(self.pipeline.executor.context)
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        Ok(repro::repro(&self.pipeline, &self.case(index)))
    }

    /// Twins shrink by their tree of choices, so that one stays valid. Any other program need not.
    fn reduce(&self, index: usize, signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        let original = self.case(index);
        // A candidate's failure is not explained, so it is held against the unexplained signature.
        let first = match &original {
            Case::Twins(case) => self.pipeline.first_verdicts(&self.twins, &[case])?,
            Case::Survival(case) => self.survival().first_verdicts(&Survival, &[case])?,
        };
        let signature = first[0].case().signature().unwrap_or(signature);
        let is_same = |verdicts: Vec<Verdict>| verdicts[0].case().signature() == Some(signature);
        let (case, progress) = match original {
            Case::Twins(case) => {
                let pipeline = self.pipeline.for_candidates();
                let limit = diffboard_clanguage::Limit::Until(&|| budget.is_spent());
                let pair = diffboard_clanguage::shrink(&case.pair, limit, |pair| {
                    let candidate = twins::Case::new(pair.clone());
                    budget.accepts(|| {
                        pipeline.first_verdicts(&self.twins, &[&candidate]).map(is_same)
                    })
                })?;
                let [before, after] =
                    [&case.pair, &pair].map(|it| it.twin(Twin::Faulty).lines().count());
                (
                    Case::Twins(twins::Case::new(pair)),
                    format!("{before} lines to {after}{}", budget.finish()),
                )
            }
            Case::Survival(case) => {
                let pipeline = self.survival().for_candidates();
                let with = |text: &[u8]| survival::Case {
                    text: String::from_utf8_lossy(text).into(),
                    ..case.clone()
                };
                let holds =
                    |text: &[u8]| pipeline.first_verdicts(&Survival, &[&with(text)]).map(is_same);
                let jobs = pipeline.executor.context.engine.jobs;
                let shrunk = reduce::shrink(case.text.as_bytes(), jobs, budget, holds)?;
                (Case::Survival(with(&shrunk.text)), shrunk.progress)
            }
        };
        let repro = repro::repro(&self.pipeline, &case);
        Ok(Reduced { verdict: self.verdict(&case)?, repro, progress })
    }
}
