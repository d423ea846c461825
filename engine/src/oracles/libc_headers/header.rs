//! A first look at one of the subject's headers: whether it can be used, and what it seems to lack.

use diffboard_manifest::Bucket;
use regex::regex;

use super::observer::{Answer, Case, NameObserver, named_in};
use super::program;
use crate::Result;
use crate::differential::{Goal, Observer, Pipeline, Program, gist};
use crate::lab::{Failure, Observation};

/// What is known of a header before its names are judged.
#[derive(Default)]
pub struct FirstLook {
    /// The subject's answer for every name, if it cannot use the header.
    pub for_all: Option<Observation<Answer>>,
    /// The places of the names that its messages call unknown. That only decides how they are asked.
    pub absent: Vec<usize>,
    /// A crash of the compiler on the way, which must end in a verdict.
    pub crash: Option<Failure>,
}

/// Asks whether the names are there, and leaves out those in the message until the rest compiles.
pub fn first_look(
    pipeline: &Pipeline<'_>,
    observer: &NameObserver<'_>,
    cases: &[&Case<'_>],
) -> Result<FirstLook> {
    let (mut rest, mut look) = (Vec::from_iter(0..cases.len()), FirstLook::default());
    loop {
        let asked = Vec::from_iter(rest.iter().map(|place| cases[*place]));
        let questions = Vec::from_iter(asked.iter().map(|case| case.questions[0]));
        let program =
            Program { goal: Goal::Compile, ..program::asking(observer.prelude, &questions) };
        let named = match pipeline.executor.run(&pipeline.sides.levels[0], &program)? {
            Ok(run) if !run.is_refused() => return Ok(look),
            Ok(run) => named_in(&run.warnings, &asked),
            Err(failure) => {
                look.crash = Some(failure).filter(|it| it.bucket == Bucket::CompilerCrash);
                Vec::new()
            }
        };
        if named.is_empty() {
            return Ok(FirstLook { for_all: obstacle(pipeline, observer)?, ..look });
        }
        look.absent.extend(named.iter().rev().map(|place| rest.remove(*place)));
    }
}

/// What a program with only the header shows, unless that works. A header that is there and does
/// not compile is a failure.
pub fn obstacle(
    pipeline: &Pipeline<'_>,
    observer: &NameObserver<'_>,
) -> Result<Option<Observation<Answer>>> {
    let run = |program: &Program| pipeline.executor.run(&pipeline.sides.levels[0], program);
    let alone = run(&observer.program(&[]))?;
    Ok(match alone.and_then(|run| observer.read(&[], &run)) {
        Ok(_) => None,
        Err(failure) if not_found(observer.header, &failure.log).is_none() => Some(Err(failure)),
        Err(failure) => Some(observer.absence(run, failure)?),
    })
}

/// The compiler's message, if it says that there is no such header.
pub fn not_found(header: &str, log: &str) -> Option<String> {
    let words = regex!(r"(?i-u)no such file|not found|(can't|not|unable to) (find|open)");
    gist(log).filter(|gist| gist.contains(header) && words.is_match(gist))
}
