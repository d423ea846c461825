//! The layout pass over a generated program, for an oracle whose checksum cannot see layout.

use std::sync::Arc;

use diffboard_manifest::Outcome;

use super::case::{Header, Origin, TypeCase};
use super::csyntax::Unit;
use super::pair::Pair;
use super::probe::Extent;
use crate::{Result, Setup, Verdict};

/// Its oracle must list [`super::CACHE`].
pub struct ProgramLayouts<'a>(Pair<'a>);

impl<'a> ProgramLayouts<'a> {
    pub fn open(setup: Setup<'a>) -> Result<Self> {
        Pair::open(setup).map(Self)
    }

    /// The worst verdict on any struct or union of a program whose types use only `<stdint.h>`.
    pub fn judge(&self, program: &str) -> Result<Verdict> {
        const INCLUDE: &str = "#include <stdint.h>\n";
        let unit = Unit::parse(program);
        let header = Arc::new(Header {
            prelude: format!("{INCLUDE}{}", unit.only_types()),
            flags: Vec::new(),
            is_whole: true,
        });
        let in_place = |case: TypeCase| match case.origin {
            Origin::Unreadable => case,
            _ => TypeCase {
                source: format!("{INCLUDE}{}", case.source),
                origin: Origin::Header(header.clone()),
                ..case
            },
        };
        let cases: Vec<TypeCase> = unit.types().into_iter().map(in_place).collect();
        let mut verdicts = Vec::new();
        for batch in cases.chunk_by(TypeCase::can_share_a_compile_with) {
            verdicts.extend(self.0.judge(&Vec::from_iter(batch), Extent::Offsets)?);
        }
        let rank = |verdict: &Verdict| match verdict.outcome() {
            Outcome::Diff => (0, verdict.case().size),
            Outcome::Error => (1, None),
            Outcome::Skip => (2, None),
            Outcome::Pass => (3, None),
        };
        Ok(verdicts
            .into_iter()
            .min_by_key(rank)
            .unwrap_or_else(|| Verdict::skip("the program defines no struct or union")))
    }
}
