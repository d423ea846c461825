//! Which programs a suite has: its seed, and the constructs that it leaves out.

use diffboard_clanguage::optimiser::{Program as Generated, REVISION};
use diffboard_clanguage::{Construct, Constructs};
use schemars::JsonSchema;
use serde::Deserialize;

use super::RULES;
use crate::config::Strings;
use crate::differential::{Pipeline, Program};
use crate::lab::End;
use crate::oracles::c_language::without::Without;
use crate::{Result, SuiteContext};

const DEFAULT_SEED: u64 = 1;
const DEFAULT_COUNT: usize = 600;

/// Ends with status 1 if its compiler says that it may round otherwise than x86-64 does. Even
/// there, clang's optimiser fuses a product and a sum when it folds them.
const ROUNDS_OTHERWISE: &str = "int main(void) {
#if defined __FMA__ || __FLT_EVAL_METHOD__ > 0 || defined __clang__ && defined __OPTIMIZE__
    return 1;
#else
    return 0;
#endif
}
";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Keys {
    /// What no program may use: tags such as `gnu`, or constructs such as `long-double`.
    without: Option<Strings>,
}

pub(super) struct Corpus {
    pub seed: u64,
    pub count: usize,
    without: Without,
    /// What has no certain result on the target.
    unsupported: Constructs,
}

impl Corpus {
    pub fn read(context: SuiteContext<'_>) -> Result<Self> {
        let keys = &context.suite.keys;
        Ok(Self {
            seed: keys.seed.unwrap_or(DEFAULT_SEED),
            count: keys.count.unwrap_or(DEFAULT_COUNT),
            without: Without::read(context, context.options::<Keys>()?.without)?,
            unsupported: Constructs::new(),
        })
    }

    /// The default programs, less what is not the same on every target.
    pub fn portable() -> Self {
        let unsupported = [Construct::Long, Construct::PlainChar, Construct::Rounding].into();
        Self { seed: DEFAULT_SEED, count: DEFAULT_COUNT, without: Without::default(), unsupported }
    }

    /// Leaves out what the generator, which computes as x86-64 does, would get wrong.
    pub fn fitted_to(mut self, pipeline: &Pipeline<'_>) -> Result<Self> {
        let sides = &pipeline.sides;
        let (dialect, target) = match sides.reference {
            Some(_) => (sides.reference_dialect, &sides.reference_target),
            None => (sides.subject_dialect, &sides.subject_target),
        };
        let mut rounds_alike = target.arch.as_ref().is_some_and(|arch| arch.name() == "x86_64");
        for compiler in sides.compilers().filter(|_| sides.obstacle().is_none()) {
            let run = pipeline
                .executor
                .run(compiler, &Program::new(RULES.main_file, ROUNDS_OTHERWISE))?;
            rounds_alike &= !run.is_ok_and(|run| run.end == End::Exited(1));
        }
        let is_certain = [
            (Construct::Long, dialect.is_some_and(|it| it.long_bytes == 8)),
            (Construct::PlainChar, dialect.is_some_and(|it| it.char_is_signed)),
            (Construct::Rounding, rounds_alike),
        ];
        self.unsupported = is_certain.into_iter().filter(|it| !it.1).map(|it| it.0).collect();
        Ok(self)
    }

    pub fn program(&self, index: usize) -> Generated {
        Generated::generate(self.seed, index, &(&self.without.constructs | &self.unsupported))
    }

    pub fn conditions(&self) -> impl Iterator<Item = (String, String)> {
        let conditions = [
            ("generator revision", REVISION.to_string()),
            ("seed", self.seed.to_string()),
            ("count", self.count.to_string()),
            ("without", self.without.words.join(" ")),
            ("unsupported", Vec::from_iter(self.unsupported.iter().map(|it| it.name())).join(" ")),
        ];
        let stated = conditions.into_iter().filter(|(_, value)| !value.is_empty());
        stated.map(|(name, value)| (name.into(), value))
    }
}
