//! Small generated C programs, each on one topic of the language.

mod cause;
mod corpus;
pub mod features;
mod printed;
mod proofs;
mod reduce;
pub mod without;

use diffboard_clanguage::{Case, Construct, Dialect, Sources, TOPICS};
use diffboard_manifest::{Outcome, Proof, digest};

pub use diffboard_clanguage as generator;

use crate::differential::{Joint, Jointly, Observer, Pipeline, Rules};
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Reduced, Repro, Starter, Topics};
use crate::{ReduceBudget, Result, SuiteContext, Verdict, parallel};
use corpus::{Corpus, Keys};
use features::Features;
use printed::Printed;

const RULES: Rules = Rules {
    reads_dialects: true,
    needs_same_target: true,
    time_limit: std::time::Duration::from_secs(2),
    ..Rules::new("c-language", ["c-language"; 2])
};
const BATCH_SIZE: usize = 128;

pub const KIND: Kind = Kind {
    checks: "Checks that generated C programs, each on one topic of the language, print the same \
             with {subject} as with {reference}.",
    keys: &["reference", "levels", "seed", "count"],
    reduces_quickly: true,
    has_broad_signatures: true,
    options: Options::of::<Keys>(),
    caches: &RULES.caches,
    check: |context| Corpus::read(context).map(|_| Vec::new()),
    prove: Some(|context| proofs::prove(context, &Corpus::read(context)?)),
    topics: Some(Topics {
        has_own_list: false,
        names: || TOPICS.map(|topic| topic.name).into(),
        fires: proofs::fires,
    }),
    starters: |_| vec![Starter::new("c-language", "Small generated programs on each topic of C.")],
    ..Kind::new(RULES.oracle, "generated C programs on each topic of the language", |context| {
        Ok(Box::new(CLanguage::open(context)?))
    })
};

struct CLanguage<'a> {
    corpus: Corpus,
    entries: Vec<Entry>,
    pipeline: Pipeline<'a>,
    features: Features<'a>,
}

/// What is kept of a case until it is generated again to be judged.
struct Entry {
    /// Its place in the seed's sequence of cases.
    number: usize,
    listed: Listed,
    company: Company,
    /// The most unusual construct that it uses.
    rarest: Option<Construct>,
}

/// Which cases a case shares a program with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Company {
    None,
    Preprocessed,
    /// After `#line`, a compiler's message no longer tells which case it is about.
    Renumbered,
    Any,
}

impl Entry {
    fn new(corpus: &Corpus, number: usize) -> Self {
        let case = corpus.case(number);
        let (sources, constructs) = (case.sources(), case.constructs());
        let uses = |dialect: &Dialect| constructs.iter().any(|it| it.dialect() == *dialect);
        let listed = Listed {
            name: format!("{}-{}-r{number}", case.topic.name, corpus.seed),
            input: digest::short(
                sources.files.iter().map(|(_, text)| text).chain(&sources.options),
            ),
            tags: Dialect::TAGGED.into_iter().filter(uses).map(|it| it.name().into()).collect(),
            features: vec![case.topic.name.into()],
        };
        let company = match constructs.contains(&Construct::LineNumber) {
            _ if case.is_alone() => Company::None,
            _ if case.is_preprocessed() => Company::Preprocessed,
            true => Company::Renumbered,
            false => Company::Any,
        };
        Self { number, listed, company, rarest: constructs.first().copied() }
    }
}

impl<'a> CLanguage<'a> {
    fn without_cases(context: SuiteContext<'a>) -> Result<Self> {
        let mut corpus = Corpus::read(context)?;
        let pipeline = Pipeline::open(context, &RULES)?;
        corpus.fit_to(&pipeline)?;
        Ok(Self { corpus, entries: Vec::new(), features: Features::of(&pipeline), pipeline })
    }

    fn open(context: SuiteContext<'a>) -> Result<Self> {
        let oracle = Self::without_cases(context)?;
        let numbers = Vec::from_iter(oracle.corpus.numbers().take(oracle.corpus.count));
        let entry = |number| Ok(Entry::new(&oracle.corpus, number));
        Ok(Self { entries: parallel::map(context.engine.jobs, numbers, entry)?, ..oracle })
    }

    fn case(&self, index: usize) -> Case {
        self.corpus.case(self.entries[index].number)
    }

    fn observer(&self) -> Printed<'_> {
        Printed { features: &self.features }
    }

    /// The verdicts on cases that can share a program.
    fn verdicts(&self, cases: &[Case]) -> Result<Vec<Verdict>> {
        let skips =
            cases.iter().map(|case| self.features.excuse(case)).collect::<Result<Vec<_>>>()?;
        let asked = cases.iter().zip(&skips).filter(|(_, skip)| skip.is_none());
        let asked = Vec::from_iter(asked.map(|(case, _)| case));
        let mut verdicts = self.pipeline.verdicts(&self.observer(), &asked)?.into_iter();
        Ok(skips.into_iter().filter_map(|skip| skip.or_else(|| verdicts.next())).collect())
    }
}

impl Oracle for CLanguage<'_> {
    fn cases(&self) -> Vec<Listed> {
        self.entries.iter().map(|entry| entry.listed.clone()).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        Ok(self.judge_batch(&[index])?.remove(0))
    }

    /// Cases with the same unusual construct go together, so that a compiler that lacks it still
    /// builds most programs whole.
    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        let (mut sorted, company) = (wanted.to_vec(), |index: &usize| self.entries[*index].company);
        sorted.sort_by_key(|index| (company(index), self.entries[*index].rarest));
        let groups =
            sorted.chunk_by(|a, b| company(a) == company(b) && company(a) != Company::None);
        groups.flat_map(|group| group.chunks(BATCH_SIZE)).map(<[usize]>::to_vec).collect()
    }

    fn judge_batch(&self, batch: &[usize]) -> Result<Vec<Verdict>> {
        self.verdicts(&Vec::from_iter(batch.iter().map(|index| self.case(*index))))
    }

    fn describe(&self) -> Description {
        let mut description = self.pipeline.describe();
        description.conditions.extend(self.corpus.conditions());
        let titles = self.corpus.topics.iter().map(|it| (it.name.into(), it.about.into()));
        description.titles.extend(titles);
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        proofs::prove(self.pipeline.executor.context, &self.corpus)
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        self.pipeline.repro(&self.observer().example(&self.case(index)))
    }

    fn reduce(&self, index: usize, signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        self.reduced(index, signature, budget)
    }

    fn passes_reduced(&self, index: usize, files: Vec<(String, String)>) -> Result<bool> {
        let (case, observer) = (self.case(index), self.observer());
        let sources = Sources { files, ..case.sources() };
        // A reduction changes the options too, and only the files are stored.
        if sources.files.is_empty() || !sources.options.is_empty() {
            return Ok(false);
        }
        let joint = Joint { cases: vec![case], program: printed::program(sources) };
        let verdicts = self.pipeline.first_verdicts(&Jointly(&observer), &[&joint])?;
        Ok(verdicts[0].outcome() == Outcome::Pass)
    }
}
