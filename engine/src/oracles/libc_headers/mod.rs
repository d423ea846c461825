//! The names that the headers of C11 and POSIX must provide.

mod check;
mod corpus;
mod glibc;
mod header;
mod observer;
mod program;
mod proofs;
mod table;
mod verdicts;

use diffboard_manifest::{Bucket, Outcome, Proof, Row, Side, digest};

pub use table::Table;

use crate::differential::{Pipeline, Rules};
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Repro, Starter};
use crate::{Error, Result, SuiteContext, Verdict};
use corpus::{Corpus, Keys};
use glibc::Fallback;
use header::FirstLook;
use observer::{Answer, Case, NameObserver};
use program::Question;
use proofs::Trials;
use table::Name;

const RULES: Rules = Rules {
    plain_flags: &["-fno-builtin", "-lm"],
    varying_bucket: Bucket::WrongDeclaration,
    ..Rules::new("libc-headers", ["libc-headers-subject", "libc-headers-reference"])
};

pub const KIND: Kind = Kind {
    checks: "Checks that the standard headers of {subject} declare every name that they must.",
    options: Options::of::<Keys>(),
    keys: &["reference", "levels", "count"],
    caches: &RULES.caches,
    check: |context| Corpus::read(context).map(|_| Vec::new()),
    starters: |_| {
        vec![Starter::new(RULES.oracle, "The names that C11 and POSIX ask of each header.")]
    },
    ..Kind::new(RULES.oracle, "the names that the headers of C11 and POSIX must provide", open)
};

struct LibcHeaders<'a> {
    corpus: Corpus,
    pipeline: Pipeline<'a>,
    trials: Trials,
    fallback: Option<Fallback>,
}

fn open<'a>(context: SuiteContext<'a>) -> Result<Box<dyn Oracle + 'a>> {
    let (corpus, pipeline) = (Corpus::read(context)?, Pipeline::open(context, &RULES)?);
    if corpus.is_binary_compatible && pipeline.sides.other_targets().is_some() {
        let why =
            "`binary_compatible` needs a reference for the subject's processor; set `reference`";
        return Err(Error::cannot_judge(Side::Reference, why));
    }
    let checks = corpus.names.iter().flat_map(|name| corpus.checks(name)).collect();
    let trials = Trials::run(&pipeline, checks)?;
    let fallback = match trials.obstacle {
        None => Fallback::find(&pipeline, &corpus.all_headers)?,
        Some(_) => None,
    };
    Ok(Box::new(LibcHeaders { corpus, pipeline, trials, fallback }))
}

impl LibcHeaders<'_> {
    /// What can be asked of the subject. If it cannot tell whether the name is there, that is only
    /// asked to learn whether the header is.
    fn case<'n>(&self, name: &'n Name) -> Case<'n> {
        let is_usable = |check: &check::Check| !self.trials.unusable.contains_key(check);
        let mut checks = self.corpus.checks(name);
        let unusable = checks.iter().copied().find(|check| !is_usable(check));
        if is_usable(&checks[0]) {
            checks.retain(is_usable)
        } else {
            checks.truncate(1)
        }
        let questions = checks.into_iter().map(|check| Question { name, check }).collect();
        Case { name, questions, unusable }
    }

    fn first_look(&self, observer: &NameObserver<'_>, cases: &[&Case<'_>]) -> Result<FirstLook> {
        let for_all = match (&self.trials.obstacle, &self.fallback) {
            (Some(obstacle), _) => Some(Err(obstacle.clone())),
            (None, Some(fallback)) => fallback.answer(&self.pipeline, observer.prelude)?,
            (None, None) => None,
        };
        if for_all.is_some() {
            return Ok(FirstLook { for_all, ..FirstLook::default() });
        }
        let mut look = header::first_look(&self.pipeline, observer, cases)?;
        let redeclarable = &self.trials.redeclarable;
        look.absent.retain(|place| redeclarable.contains(&cases[*place].questions[0].check));
        Ok(look)
    }
}

impl Oracle for LibcHeaders<'_> {
    fn cases(&self) -> Vec<Listed> {
        let list = |name: &Name| {
            let checks = self.corpus.checks(name).into_iter();
            let questions = Vec::from_iter(checks.map(|check| Question { name, check }));
            let program = program::asking(&self.corpus.prelude(&name.header), &questions);
            Listed {
                name: name.id(),
                input: digest::short([program.main_source()]),
                tags: vec![name.standard.word().into()],
                features: vec![name.header.clone()],
            }
        };
        self.corpus.names.iter().map(list).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        Ok(self.judge_batch(&[index])?.remove(0))
    }

    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        let header = |index: &usize| &self.corpus.names[*index].header;
        wanted.chunk_by(|a, b| header(a) == header(b)).map(<[usize]>::to_vec).collect()
    }

    fn judge_batch(&self, batch: &[usize]) -> Result<Vec<Verdict>> {
        let cases = Vec::from_iter(batch.iter().map(|index| self.case(&self.corpus.names[*index])));
        let (cases, header) = (Vec::from_iter(&cases), &cases[0].name.header);
        let prelude = &self.corpus.prelude(header);
        let observer = NameObserver { header, prelude, for_all: None, expects_absence: false };
        let FirstLook { for_all, absent, crash } = self.first_look(&observer, &cases)?;

        let mut verdicts = vec![None; cases.len()];
        for expects_absence in [false, true] {
            let observer = NameObserver { for_all: for_all.as_ref(), expects_absence, ..observer };
            let places = (0..cases.len()).filter(|place| absent.contains(place) == expects_absence);
            let group = Vec::from_iter(places.clone().map(|place| cases[place]));
            for (place, verdict) in places.zip(self.pipeline.verdicts(&observer, &group)?) {
                verdicts[place] = Some(verdict);
            }
        }
        let mut verdicts = Vec::from_iter(verdicts.into_iter().flatten());
        let has_crashed_again = verdicts.iter().any(|it| it.case().is_in(Bucket::CompilerCrash));
        if let Some(crash) = crash.filter(|_| !has_crashed_again)
            && let Some(pass) = verdicts.iter_mut().find(|it| it.outcome() == Outcome::Pass)
        {
            *pass = Verdict::error(crash).by_chance(RULES.oracle, header);
        }
        Ok(verdicts)
    }

    fn describe(&self) -> Description {
        let mut description = self.pipeline.describe();
        description.conditions.extend(self.corpus.conditions());
        description.titles.extend(self.corpus.titles.clone());
        description.warnings.extend(self.trials.unusable.iter().map(|(check, why)| {
            let word = check.word();
            let advice = match check.is_presence() {
                true => String::new(),
                false => format!("; add `{word}` to `without` to judge them by the other checks"),
            };
            format!("the check `{word}` is not made, since the subject {why}. Names that need it cannot pass{advice}")
        }));
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        Ok(self.trials.proofs.clone())
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        let name = &self.corpus.names[index];
        let prelude = self.corpus.prelude(&name.header);
        if let Some(fallback) = &self.fallback
            && let Some(Ok(answer)) = fallback.answer(&self.pipeline, &prelude)?
            && let Answer::OfGlibc(path) = &*answer
        {
            return Fallback::repro(&self.pipeline, &prelude, path);
        }
        self.pipeline.repro(&program::asking(&prelude, &self.case(name).questions))
    }
}
