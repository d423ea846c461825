//! A diff on its own: written out, and cut down to the members that cause it.

use std::ops::Range;
use std::sync::Arc;

use diffboard_manifest::{Outcome, Row, wording};

use super::case::{Origin, Source, TypeCase};
use super::compare::CASE_FILE;
use super::compilers::Compilers;
use super::judge::LayoutObserver;
use super::probe::{Facts, Method};
use crate::c::syntax::header::Header;
use crate::c::syntax::{Role, Unit};
use crate::oracle::{Reduced, Repro};
use crate::{Error, ReduceBudget, Result, Verdict};

pub fn repro(compilers: &Compilers<'_>, case: &TypeCase, facts: Facts) -> Result<Repro> {
    let Compilers { subject, pipeline, .. } = compilers;
    let answer = |case: &TypeCase| {
        let verdict = compilers.judge_one(case, facts)?;
        Ok::<_, Error>((verdict.outcome(), verdict.case().answer.clone()))
    };
    // The excerpt stands in for its header only if it goes wrong in the same way.
    let header = match case.header() {
        Some(header) if answer(case)? != answer(&case.isolated())? => header.clone(),
        _ => Arc::new(Header { text: format!("#include \"{CASE_FILE}\"\n"), ..Header::default() }),
    };
    let mut executor = subject.executor;
    if case.header().is_some_and(|own| Arc::ptr_eq(own, &header))
        && subject.header_failure(&header)?.is_some()
    {
        // It may be a warning that stops the subject.
        executor.rules.plain_flags = &[];
    }
    let included = TypeCase { origin: Origin::Header(header), ..case.clone() };
    let mut program = subject.probe(&[&included], facts, Method::Program);
    program.files.insert(0, (CASE_FILE.into(), case.source.text().as_bytes().into()));
    executor.repro(&Vec::from_iter(pipeline.sides.compilers()), &program)
}

/// Takes out one declaration, member or pragma at a time, until none can go.
pub fn reduce(
    compilers: &Compilers<'_>,
    case: &TypeCase,
    facts: Facts,
    signature: &str,
    budget: &ReduceBudget,
) -> Result<Reduced> {
    let holds = |verdict: &Verdict| {
        verdict.outcome() == Outcome::Diff && verdict.case().signature() == Some(signature)
    };
    let whole = case.isolated();
    let first = compilers.judge_one(&whole, facts)?;
    if !holds(&first) {
        return Err(Error::usage(
            "the type diverges only inside its whole header; `diffboard repro` writes that out",
        ));
    }
    let (pipeline, observer) =
        (compilers.pipeline.for_candidates(), LayoutObserver::new(compilers, facts));
    let small = smallest(whole.clone(), budget, |it| {
        Ok(holds(&pipeline.explained_verdict(&observer, it)?))
    })?;
    let ending = budget.finish();
    // The candidates had one run each, so the last may have held by chance.
    let (best, verdict) = match compilers.judge_one(&small, facts)? {
        verdict if holds(&verdict) => (small, verdict),
        _ => (whole, first),
    };
    let (before, after) = (wording::count(case.fields.len(), "member"), best.fields.len());
    let progress = format!("{before} to {after}{ending}");
    Ok(Reduced { repro: repro(compilers, &best, facts)?, verdict, progress })
}

/// Goes round the pieces until each has been refused since the last one went.
fn smallest(
    mut case: TypeCase,
    budget: &ReduceBudget,
    holds: impl Fn(&TypeCase) -> Result<bool>,
) -> Result<TypeCase> {
    let (mut place, mut refused) = (0, 0);
    let mut try_next = || {
        let pieces = Unit::parse(&case.source.text())?.removable();
        if refused >= pieces.len() {
            return Ok(false);
        }
        place %= pieces.len();
        match without(&case, pieces[place].clone())? {
            Some(smaller) if holds(&smaller)? => (case, refused) = (smaller, 0),
            _ => (place, refused) = (place + 1, refused + 1),
        }
        Ok(true)
    };
    while budget.accepts(&mut try_next)? {}
    Ok(case)
}

/// The case with a piece of its source taken out, if the type still has a named member.
fn without(case: &TypeCase, piece: Range<usize>) -> Result<Option<TypeCase>> {
    let whole = case.source.text();
    let joined = [whole[..piece.start].trim_end_matches(' '), &whole[piece.end..]].concat();
    let source: String =
        joined.split_inclusive('\n').filter(|line| !line.trim().is_empty()).collect();
    let mut types = TypeCase::all_in(&source)?.into_iter();
    let Some(mut found) = types.find(|found| found.spelling == case.spelling) else {
        return Ok(None);
    };
    for field in &mut found.fields {
        if case.fields.iter().any(|old| old.name == field.name && old.role == Role::Ignored) {
            field.role = Role::Ignored;
        }
    }
    let has_member = found.fields.iter().any(|field| !field.name.is_empty());
    Ok(has_member.then(|| TypeCase {
        name: case.name.clone(),
        source: Source::Text(source),
        ..found
    }))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_piece_that_was_refused_goes_once_its_user_has() {
        let text = "typedef int word;\nstruct S { char a; word b; long c; };\n";
        let case = TypeCase::all_in(text).unwrap().remove(0);
        let holds = |case: &TypeCase| {
            let text = case.source.text();
            Ok(text.contains("long c") && (text.contains("typedef") || !text.contains("word")))
        };
        let small = smallest(case, &ReduceBudget::new(Duration::MAX), holds).unwrap();
        assert_eq!(small.source.text(), "struct S { long c; };\n");
    }
}
