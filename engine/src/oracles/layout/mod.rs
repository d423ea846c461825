//! The oracles `layout` and `layout-bits`: where a compiler puts the members of structs and unions.

mod case;
mod cause;
mod compare;
mod compilers;
pub mod corpus;
mod features;
mod judge;
mod measure;
mod probe;
mod program;
mod prove;
mod readout;
mod shrink;

use diffboard_manifest::Proof;

pub use measure::CACHE;
pub use program::ProgramLayouts;

use crate::lab::check_interrupt;
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Reduced, Repro, Starter};
use crate::{Complaint, ReduceBudget, Result, SuiteContext, Verdict};
use case::TypeCase;
use compilers::Compilers;
use corpus::Keys;
use probe::Facts;

/// Large enough that starting the compiler costs little, and small enough for a young compiler's
/// tables.
const BATCH_CASES: usize = 500;

pub const LAYOUT: Kind = Kind {
    checks: "Checks that {subject} gives structs and unions the same size and member offsets as \
             {reference}.",
    reduces_quickly: true,
    options: Options::of::<Keys>(),
    caches: &[CACHE],
    check,
    starters: |_| {
        vec![
            Starter::new(
                "layout",
                "The size of 400 generated structs, and the offsets of their members.",
            ),
            Starter {
                keys: "generator = \"rich\"".into(),
                ..Starter::new("layout-rich", "Unions, nesting, arrays, enums and packing.")
            },
        ]
    },
    ..Kind::new(
        "layout",
        "sizeof, and the offset and size of every named member that is no bit-field",
        |context| open(context, Facts::Offsets),
    )
};

/// A suite of its own, so that `layout` stays comparable with published baselines.
pub const LAYOUT_BITS: Kind = Kind {
    checks: "Checks that {subject} aligns types and places each bit-field as {reference} does.",
    reduces_quickly: true,
    options: Options::of::<Keys>(),
    caches: &[CACHE],
    check,
    starters: |_| {
        vec![Starter::new("layout-bits", "The alignment of structs, and where bit-fields lie.")]
    },
    ..Kind::new("layout-bits", "alignment, and each bit-field's first bit and width", |context| {
        open(context, Facts::Bits)
    })
};

struct Layout<'a> {
    facts: Facts,
    cases: Vec<TypeCase>,
    /// The digest of each case.
    inputs: Vec<String>,
    compilers: Compilers<'a>,
    description: Description,
}

fn open<'a>(context: SuiteContext<'a>, facts: Facts) -> Result<Box<dyn Oracle + 'a>> {
    let compilers = Compilers::open(context, &corpus::flags(context)?)?;
    let corpus = corpus::load(context, Some(&compilers.reference.compiler.toolchain))?;
    let titles = features::titles(&corpus.cases);
    let description = corpus.describe(Description { titles, ..compilers.description.clone() });
    let cases = corpus.cases;
    let digest = |case: &TypeCase| check_interrupt().map(|()| case.digest());
    let inputs = cases.iter().map(digest).collect::<Result<_>>()?;
    Ok(Box::new(Layout { facts, cases, inputs, compilers, description }))
}

fn check(context: SuiteContext<'_>) -> Result<Vec<Complaint>> {
    corpus::load(context, None).map(|_| Vec::new())
}

impl Oracle for Layout<'_> {
    fn cases(&self) -> Vec<Listed> {
        let list = |(case, input): (&TypeCase, &String)| Listed {
            name: case.name.clone(),
            input: input.clone(),
            tags: Vec::new(),
            features: features::of(case),
        };
        self.cases.iter().zip(&self.inputs).map(list).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        self.compilers.judge_one(&self.cases[index], self.facts)
    }

    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        let runs = wanted.chunk_by(|a, b| self.cases[*a].can_share_a_compile_with(&self.cases[*b]));
        // A header is compiled whole for every batch, so cutting it up would cost more with each
        // type.
        let size = |run: &[usize]| {
            if self.cases[run[0]].header().is_some() { run.len() } else { BATCH_CASES }
        };
        runs.flat_map(|run| run.chunks(size(run))).map(Vec::from).collect()
    }

    fn judge_batch(&self, batch: &[usize]) -> Result<Vec<Verdict>> {
        let cases = Vec::from_iter(batch.iter().map(|index| &self.cases[*index]));
        self.compilers.judge(&cases, self.facts)
    }

    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        prove::prove(&self.compilers, self.facts)
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        shrink::repro(&self.compilers, &self.cases[index], self.facts)
    }

    fn reduce(&self, index: usize, signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        shrink::reduce(&self.compilers, &self.cases[index], self.facts, signature, budget)
    }
}
