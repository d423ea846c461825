//! What the subject lacks altogether, as the plainest use of each construct shows.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use diffboard_clanguage::{Case, Construct, Constructs, Sources};
use diffboard_manifest::{Bucket, MISSING_FEATURE};

use super::cause::signature;
use super::printed::{program, token_lines};
use crate::differential::{Compiler, Pipeline};
use crate::lab::End;
use crate::{Result, Signature, Verdict};

/// Restates the refusal of a program as that of one of its constructs. Unless C demands the
/// construct, that is a missing feature and no bug.
pub fn lacking(verdict: Verdict, oracle: &str, construct: Construct) -> Verdict {
    let verdict = match construct.plainest_code() {
        Some(code) => verdict.note(format!("the subject refuses even `{code}`")),
        None => verdict,
    };
    let refusal = signature(oracle, construct, Bucket::CompileFail);
    if construct.is_required() {
        return verdict.signature(refusal);
    }
    let title = format!("the subject lacks {}", construct.title());
    verdict.signature(Signature::new(refusal.slug(), title)).tag(MISSING_FEATURE)
}

pub struct Features<'a> {
    pipeline: Pipeline<'a>,
    /// For each construct that has been tried, whether the subject lacks it.
    tried: Mutex<BTreeMap<Construct, bool>>,
    /// For each level that has been tried, how the plainest program fails there.
    levels: Mutex<BTreeMap<Option<String>, Option<Bucket>>>,
}

impl<'a> Features<'a> {
    pub fn of(pipeline: &Pipeline<'a>) -> Self {
        Self { pipeline: pipeline.clone(), tried: Mutex::default(), levels: Mutex::default() }
    }

    /// How the plainest program fails at a level, if it does.
    pub fn general_failure(&self, level: &Compiler<'_>) -> Result<Option<Bucket>> {
        remembered(&self.levels, level.level.as_deref().map(String::from), || {
            let plainest = Sources::plainest(Construct::Plain).expect("plain C has a program");
            Ok(self.pipeline.executor.run(level, &program(plainest))?.err().map(|it| it.bucket))
        })
    }

    /// The most unusual of these that the subject refuses even in its plainest use.
    pub fn missing_from(&self, constructs: &Constructs) -> Result<Option<Construct>> {
        self.first_lacked(constructs, |it| !it.is_of_command())
    }

    /// The skip of a case that cannot fairly be put to the subject.
    pub fn excuse(&self, case: &Case) -> Result<Option<Verdict>> {
        let is_c23 = self.pipeline.sides.subject_dialect.is_some_and(|it| it.is_c23());
        let lacked = self.first_lacked(case.constructs(), |it| {
            it.is_of_command() || is_c23 && it.is_obsolete()
        })?;
        Ok(lacked.map(|construct| match construct.is_obsolete() {
            true => Verdict::skip(format!(
                "the subject compiles C23, which has no {}",
                construct.title()
            )),
            false => {
                Verdict::skip(format!("the subject's command does not take {}", construct.title()))
            }
        }))
    }

    fn first_lacked(
        &self,
        constructs: &Constructs,
        counts: impl Fn(Construct) -> bool,
    ) -> Result<Option<Construct>> {
        for &construct in constructs {
            // A compiler that cannot build anything lacks nothing in particular.
            if counts(construct)
                && remembered(&self.tried, construct, || self.lacks(construct))?
                && self.general_failure(&self.pipeline.sides.levels[0])?.is_none()
            {
                return Ok(Some(construct));
            }
        }
        Ok(None)
    }

    fn lacks(&self, construct: Construct) -> Result<bool> {
        let Pipeline { executor, sides } = &self.pipeline;
        let Some(sources) = Sources::plainest(construct).filter(|_| sides.obstacle().is_none())
        else {
            return Ok(false);
        };
        let program = program(sources);
        Ok(match executor.run(&sides.levels[0], &program)? {
            Ok(run) if construct == Construct::PreprocessOnly => {
                !token_lines(&run.output).ends_with(&token_lines(program.main_source()))
            }
            Ok(run) => construct.is_of_command() && run.end != End::Exited(0),
            Err(failure) => match construct.is_of_command() {
                true => failure.bucket != Bucket::Timeout,
                false => failure.bucket == Bucket::CompileFail,
            },
        })
    }
}

/// The lock is not held during `find`, so two threads may both find a value.
fn remembered<K: Ord, V: Copy>(
    known: &Mutex<BTreeMap<K, V>>,
    key: K,
    find: impl FnOnce() -> Result<V>,
) -> Result<V> {
    let known = || known.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(value) = known().get(&key) {
        return Ok(*value);
    }
    let value = find()?;
    known().insert(key, value);
    Ok(value)
}
