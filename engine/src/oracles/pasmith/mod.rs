//! Random Object Pascal programs. A case is one rung of one seed, so no rung's verdict hides another's.

mod checksums;
mod proofs;

use diffboard_manifest::{Bucket, Outcome, Proof, Row, Side, digest};
use diffboard_pasmith::{Part, RUNGS, Rung, Sources};
use schemars::JsonSchema;
use serde::Deserialize;

pub use diffboard_pasmith as generator;
pub use proofs::{prove_rungs, silent_rungs};

use crate::config::{MAX_CASES, Strings};
use crate::differential::{Observer, Pipeline, Rules};
use crate::oracle::{
    Description, Kind, Listed, Options, Oracle, Reduced, Repro, Starter, Subject, Topics,
};
use crate::toolchain::Language;
use crate::{Error, ReduceBudget, Result, SuiteContext, Verdict, parallel, suggest};
use checksums::{Checksums, program_of};

const RULES: Rules = Rules {
    language: &Language::PASCAL,
    main_file: "pasmith.pas",
    compares_levels: true,
    patience: 2,
    varying_bucket: Bucket::MiscompileVsGcc,
    ..Rules::new("pasmith", ["pasmith"; 2])
};
const FIRST_SEED: u64 = 1;
const DEFAULT_SEEDS: usize = 10;

pub const KIND: Kind = Kind {
    reduces_quickly: true,
    options: Options::of::<Keys>(),
    checks: "Checks that random Pascal programs, each on one topic, compute the same checksum however they are compiled.",
    keys: &["reference", "levels", "seed", "count"],
    caches: &RULES.caches,
    check: |context| Ok(silent_rungs(&Corpus::read(context)?.rungs)),
    check_itself: || silent_rungs(&RUNGS),
    subject: Subject::Compiler(RULES.language),
    topics: Some(Topics {
        has_own_list: true,
        names: || RUNGS.map(|rung| rung.name).into(),
        fires: proofs::fires,
    }),
    starters: |_| {
        vec![Starter {
            needs: &["fpc"],
            ..Starter::new("pasmith", "Checksums of random Object Pascal programs.")
        }]
    },
    ..Kind::new("pasmith", "checksums of random Object Pascal programs, rung by rung", |context| {
        Ok(Box::new(Pasmith::open(context)?))
    })
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Keys {
    /// The rungs to run, as a list or separated by commas. The default is all of them.
    rungs: Option<Strings>,
}

/// The cases, seed by seed.
struct Corpus {
    first_seed: u64,
    seeds: usize,
    rungs: Vec<Rung>,
}

impl Corpus {
    fn read(context: SuiteContext<'_>) -> Result<Self> {
        let (suite, keys) = (context.suite, &context.suite.keys);
        let mut rungs = RUNGS.to_vec();
        if let Some(typed) = context.options::<Keys>()?.rungs {
            let names = typed.iter().flat_map(|item| item.split(',')).map(str::trim);
            let names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
            if let Some(unknown) = names.iter().find(|name| Rung::named(name).is_none()) {
                let fix = suggest(unknown, RUNGS.iter().map(|rung| rung.name));
                return Err(suite
                    .complain("rungs", format!("there is no rung `{unknown}`; {fix}"))
                    .into());
            }
            rungs.retain(|rung| names.iter().any(|name| rung.name.eq_ignore_ascii_case(name)));
        }
        if rungs.is_empty() {
            return Err(suite
                .complain("rungs", "`rungs` is empty; name a rung, or leave it out for all")
                .into());
        }
        let seeds = keys.count.unwrap_or(DEFAULT_SEEDS);
        if seeds > MAX_CASES / rungs.len() {
            let message = format!(
                "each seed gives {} cases, and a suite holds at most {MAX_CASES}; lower `count`",
                rungs.len()
            );
            return Err(suite.complain("count", message).into());
        }
        Ok(Self { first_seed: keys.seed.unwrap_or(FIRST_SEED), seeds, rungs })
    }

    fn seed(&self, index: usize) -> u64 {
        self.first_seed.wrapping_add((index / self.rungs.len()) as u64)
    }

    fn part(&self, index: usize) -> Part {
        self.rungs[index % self.rungs.len()].generate(self.seed(index))
    }

    fn listed(&self, index: usize) -> Listed {
        let part = self.part(index);
        Listed {
            name: format!("{}-{}", self.seed(index), part.rung()),
            input: digest::short(Sources::of(&[&part]).texts()),
            tags: Vec::new(),
            features: vec![part.rung().into()],
        }
    }
}

struct Pasmith<'a> {
    corpus: Corpus,
    listed: Vec<Listed>,
    pipeline: Pipeline<'a>,
}

impl<'a> Pasmith<'a> {
    fn open(context: SuiteContext<'a>) -> Result<Self> {
        let corpus = Corpus::read(context)?;
        let indices = 0..corpus.seeds * corpus.rungs.len();
        let listed = parallel::map(context.engine.jobs, indices, |index| Ok(corpus.listed(index)))?;
        Ok(Self { corpus, listed, pipeline: Pipeline::open(context, &RULES)? })
    }

    /// The reducer's edits keep a program defined; this would catch one that did not.
    fn is_well_defined(&self, part: &Part) -> Result<bool> {
        let Some(reference) = &self.pipeline.sides.reference else { return Ok(false) };
        let checksum = |sources| -> Result<_> {
            let run = self.pipeline.executor.run(reference, &program_of(sources))?;
            Ok(run.and_then(|run| Checksums.read(&[part], &run)))
        };
        let plain = checksum(Sources::of(&[part]))?;
        Ok(plain.is_ok() && plain == checksum(Sources::checked(&[part]))?)
    }
}

impl Oracle for Pasmith<'_> {
    fn cases(&self) -> Vec<Listed> {
        self.listed.clone()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        Ok(self.judge_batch(&[index])?.remove(0))
    }

    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        wanted
            .chunk_by(|a, b| self.corpus.seed(*a) == self.corpus.seed(*b))
            .map(<[usize]>::to_vec)
            .collect()
    }

    fn judge_batch(&self, batch: &[usize]) -> Result<Vec<Verdict>> {
        let cases = Vec::from_iter(batch.iter().map(|index| self.corpus.part(*index)));
        let verdicts = self.pipeline.verdicts(&Checksums, &Vec::from_iter(&cases))?;
        let unless_empty = |(verdict, part): (Verdict, &Part)| {
            if verdict.outcome() == Outcome::Pass && !part.has_construct() {
                return Verdict::skip(format!(
                    "the rung {} emitted nothing of its own",
                    part.rung()
                ));
            }
            verdict
        };
        Ok(verdicts.into_iter().zip(&cases).map(unless_empty).collect())
    }

    fn describe(&self) -> Description {
        let mut description = self.pipeline.describe();
        let conditions = [
            ("levels", self.pipeline.sides.level_names().join(" ")),
            ("seed", self.corpus.first_seed.to_string()),
            ("count", self.corpus.seeds.to_string()),
        ];
        let conditions = conditions.into_iter().filter(|(_, value)| !value.is_empty());
        description.conditions.extend(conditions.map(|(name, value)| (name.into(), value)));
        let titles = self
            .corpus
            .rungs
            .iter()
            .map(|rung| (rung.name.into(), format!("the rung {}", rung.name)));
        description.titles.extend(titles);
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        prove_rungs(self.pipeline.executor.context, &self.corpus.rungs)
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        self.pipeline.repro(&Checksums.example(&self.corpus.part(index)))
    }

    fn reduce(&self, index: usize, signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        let original = self.corpus.part(index);
        if !self.is_well_defined(&original)? {
            let why = "the reference must run the case, with range and overflow checks and without, to reduce it";
            return Err(Error::cannot_judge(Side::Reference, why));
        }
        let pipeline = self.pipeline.for_candidates();
        let keeps_signature = |part: &Part| {
            budget.accepts(|| {
                Ok(pipeline.first_verdicts(&Checksums, &[part])?[0].case().signature()
                    == Some(signature)
                    && self.is_well_defined(part)?)
            })
        };
        let reduced = generator::reduce(&original, keeps_signature)?;
        let [before, after] = [&original, &reduced].map(|part| Sources::of(&[part]).lines());
        let progress = format!("{before} lines to {after}{}", budget.finish());
        let verdict = self.pipeline.verdict(&Checksums, &reduced)?;
        Ok(Reduced { repro: self.pipeline.repro(&Checksums.example(&reduced))?, verdict, progress })
    }
}
