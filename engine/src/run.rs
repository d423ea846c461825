//! Judges suites: cases, then observations, then verdicts.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use diffboard_manifest::{Basis, Case, Group, Outcome, Row, Suite, digest};

use crate::config::MAX_CASES;
use crate::oracle::{Kind, Listed, Oracle, Repro};
use crate::store::{CommandsKey, PlainCommands, Store};
use crate::{Engine, Error, Result, SuiteContext, Verdict, oracles, parallel, suggest};

const USER_CACHE_MB: u64 = 256;
/// Each cause's commands are a file in the store, so only so many causes get them.
const MOST_CAUSES_WITH_COMMANDS: usize = 1000;

/// One of `count` equal parts of every suite; `index` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N, with I from 1 to N, as in 1/4".into())
    }
}

/// A suite with its corpus read and its tools measured.
pub struct OpenSuite<'a> {
    pub oracle: Box<dyn Oracle + 'a>,
    pub(crate) context: SuiteContext<'a>,
    listed: Vec<Listed>,
    /// Those that came with the verdicts so far, by the case's name.
    commands: Mutex<HashMap<String, PlainCommands>>,
    /// Likewise the program of the group that a case stands for.
    groups: Mutex<HashMap<String, Repro>>,
}

impl<'a> OpenSuite<'a> {
    pub fn open(context: SuiteContext<'a>) -> Result<Self> {
        let oracle = oracles::open(context)?;
        let listed = oracle.cases();
        let mut names = HashSet::new();
        if let Some(twice) = listed.iter().find(|case| !names.insert(&case.name)) {
            return Err(context
                .suite
                .complain("files", format!("two cases are named `{}`; rename one", twice.name))
                .into());
        }
        if listed.len() > MAX_CASES {
            return Err(context
                .suite
                .complain("files", format!("a suite holds at most {MAX_CASES} cases; split it"))
                .into());
        }
        Ok(Self { oracle, context, listed, commands: Mutex::default(), groups: Mutex::default() })
    }

    /// The place of a case, by its id without the suite's name.
    pub fn index_of(&self, name: &str) -> Result<usize> {
        self.listed.iter().position(|case| case.name == name).ok_or_else(|| {
            let fix = suggest(name, self.listed.iter().map(|case| case.name.as_str()));
            Error::usage(format!(
                "the suite `{}` has no case `{name}`; {fix}",
                self.context.suite.name
            ))
        })
    }

    /// Judges one case, for commands that follow a single divergence.
    pub fn judge_one(&self, index: usize) -> Result<Case> {
        Ok(self.case_of(index, self.verdict(index)?).0)
    }

    /// A case that passes alone may still be the one that stands for a failure of its batch.
    pub fn verdict(&self, index: usize) -> Result<Verdict> {
        let alone = self.oracle.judge(index)?;
        if alone.outcome() != Outcome::Pass || self.context.engine.reference_mode {
            return Ok(alone);
        }
        let batch = self.oracle.batch_of(index);
        if batch.len() < 2 {
            return Ok(alone);
        }
        let own = batch.iter().zip(self.oracle.judge_batch(&batch)?).find(|(it, _)| **it == index);
        Ok(own.map(|(_, verdict)| verdict).filter(|it| it.group.is_some()).unwrap_or(alone))
    }

    /// The files and commands that show the verdict on a case that was judged.
    pub fn repro(&self, index: usize) -> Result<Repro> {
        let groups = self.groups.lock().unwrap_or_else(PoisonError::into_inner);
        groups.get(&self.listed[index].name).cloned().map_or_else(|| self.oracle.repro(index), Ok)
    }

    /// Gives a verdict its id, and returns its signature's title too.
    pub fn case_of(&self, index: usize, verdict: Verdict) -> (Case, Option<String>) {
        self.named(self.listed[index].clone(), verdict)
    }

    pub(crate) fn named(&self, listed: Listed, mut verdict: Verdict) -> (Case, Option<String>) {
        if let Some(group) = verdict.group.take() {
            let mut groups = self.groups.lock().unwrap_or_else(PoisonError::into_inner);
            groups.insert(listed.name.clone(), *group);
        }
        if verdict.has_commands() {
            let mut commands = self.commands.lock().unwrap_or_else(PoisonError::into_inner);
            commands.insert(listed.name.clone(), verdict.take_commands());
        }
        let (mut case, title) = verdict.into_parts();
        (case.id, case.input) = (self.id(&listed.name), listed.input);
        case.tags.extend(listed.tags);
        case.features = listed.features;
        for words in [&mut case.tags, &mut case.features] {
            words.sort();
            words.dedup();
        }
        (case, title)
    }

    /// The commands that show the fault of a case that was judged.
    pub fn plain_commands(&self, name: &str) -> Option<PlainCommands> {
        self.commands.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned()
    }

    fn id(&self, name: &str) -> String {
        [&self.context.suite.name, "/", name].concat()
    }

    /// Cases of other shards are listed as not run, so a missing shard can never read as a pass.
    pub fn judge(&self, shard: Option<Shard>, prove: bool) -> Result<(Suite, Vec<Case>)> {
        self.judge_listed(self.listed.clone(), shard, prove)
    }

    /// Turns the list into cases a batch at a time, so that a large suite is never in memory twice.
    fn judge_listed(
        &self,
        mut listed: Vec<Listed>,
        shard: Option<Shard>,
        prove: bool,
    ) -> Result<(Suite, Vec<Case>)> {
        let engine = self.context.engine;
        let is_ours =
            |index: &usize| shard.is_none_or(|shard| index % shard.count + 1 == shard.index);
        let wanted: Vec<usize> = (0..listed.len()).filter(is_ours).collect();
        let batches = match engine.reference_mode {
            true => wanted.iter().map(|index| vec![*index]).collect(),
            false => self.oracle.batches(&wanted),
        };
        let (corpus, total) = (corpus_digest(&listed), listed.len());
        let mut cases = Vec::with_capacity(total);
        let others = listed.iter().enumerate().filter(|(index, _)| !is_ours(index));
        cases.extend(others.map(|(_, case)| Case::not_run(self.id(&case.name), &case.input)));
        let batches = Vec::from_iter(batches.into_iter().map(move |batch| {
            (Vec::from_iter(batch.iter().map(|index| std::mem::take(&mut listed[*index]))), batch)
        }));
        let results = Mutex::new((cases, BTreeMap::new()));
        engine.progress.begin(&self.context.suite.name, wanted.len());
        parallel::map(engine.jobs, batches, |(listed, batch)| {
            let verdicts = self.oracle.judge_batch(&batch)?;
            let (cases, titles) = &mut *results.lock().unwrap_or_else(PoisonError::into_inner);
            for (listed, verdict) in listed.into_iter().zip(verdicts) {
                let (case, title) = self.named(listed, verdict);
                if let Some((signature, title)) = case.signature().zip(title) {
                    // The least title wins, so the order of threads does not show.
                    let kept: &mut String =
                        titles.entry(signature.to_owned()).or_insert_with(|| title.clone());
                    *kept = title.min(kept.clone());
                }
                cases.push(case);
            }
            engine.progress.advance(batch.len());
            Ok(())
        })?;
        engine.progress.end();
        let (mut cases, titles) = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        assert_eq!(cases.len(), total, "an oracle must give one verdict for each case");
        let mut suite = self.describe(titles, prove)?;
        suite.conditions.insert("corpus".into(), corpus);
        cases
            .iter_mut()
            .for_each(|case| case.basis = case.basis.filter(|basis| *basis != suite.basis));
        Ok((suite, cases))
    }

    /// The suite as a manifest has it, but for the digest of its corpus.
    pub fn describe(
        &self,
        signature_titles: BTreeMap<String, String>,
        prove: bool,
    ) -> Result<Suite> {
        let mut proofs = if prove { self.oracle.prove()? } else { Vec::new() };
        proofs.sort_by(|a, b| a.name.cmp(&b.name));
        let mut description = self.oracle.describe();
        description.titles.extend(signature_titles);
        Ok(Suite {
            conditions: description.conditions,
            proofs,
            sentences: Kind::of(self.context.suite).sentences(),
            tables: description.tables,
            titles: description.titles,
            warnings: description.warnings.into_iter().collect(),
            ..Suite::new(self.context.suite.kind.name, description.basis)
        })
    }
}

fn corpus_digest(listed: &[Listed]) -> String {
    let mut corpus = Vec::from_iter(listed.iter().map(|case| [case.name.as_str(), &case.input]));
    corpus.sort_unstable();
    digest::short(corpus.into_iter().flatten())
}

/// Keeps the user's own cache within its size.
pub fn prune_user_cache(engine: &Engine) {
    let has_grown = engine.caches.take_uses().values().any(|uses| uses.misses > 0);
    if let Some(folder) = engine.user_cache.as_deref().filter(|_| has_grown) {
        crate::store::prune_cache(folder, USER_CACHE_MB);
    }
}

/// Opens and judges a suite. One that cannot start is recorded as that, with no cases.
pub fn judge_suite(
    context: SuiteContext<'_>,
    shard: Option<Shard>,
    prove: bool,
) -> Result<(Suite, Vec<Case>)> {
    judge_and_keep_open(context, shard, prove).map(|judged| (judged.suite, judged.cases))
}

pub struct JudgedSuite<'a> {
    pub suite: Suite,
    pub cases: Vec<Case>,
    /// Still open, for questions about its findings. None if the suite could not start.
    pub oracle: Option<OpenSuite<'a>>,
}

impl JudgedSuite<'_> {
    /// Those of each cause's smallest case, unless the store has them.
    pub fn new_commands(&self, store: Option<&Store>) -> Vec<(CommandsKey, PlainCommands)> {
        let Self { suite, cases, oracle: Some(oracle) } = self else { return Vec::new() };
        let if_new = |group: &Group<'_>| {
            let key = CommandsKey::of(suite, group.leader());
            let commands = oracle.plain_commands(group.leader().name())?;
            let stored = store.and_then(|store| store.commands(&key));
            (stored.as_ref() != Some(&commands)).then_some((key, commands))
        };
        Group::all(cases).iter().take(MOST_CAUSES_WITH_COMMANDS).filter_map(if_new).collect()
    }
}

pub fn judge_and_keep_open<'a>(
    context: SuiteContext<'a>,
    shard: Option<Shard>,
    prove: bool,
) -> Result<JudgedSuite<'a>> {
    match OpenSuite::open(context) {
        Err(Error::CannotJudge(problem)) => {
            let suite = Suite::new(context.suite.kind.name, Basis::Reference);
            let sentences = Kind::of(context.suite).sentences();
            let suite = Suite { problem: Some(problem), sentences, ..suite };
            Ok(JudgedSuite { suite, cases: Vec::new(), oracle: None })
        }
        opened => {
            let mut opened = opened?;
            let listed = std::mem::take(&mut opened.listed);
            let (suite, mut cases) = opened.judge_listed(listed, shard, prove)?;
            // As in the manifest, so that the same case leads a cause here and on the board.
            cases.sort_unstable_by(|a, b| a.id.cmp(&b.id));
            Ok(JudgedSuite { suite, cases, oracle: Some(opened) })
        }
    }
}
