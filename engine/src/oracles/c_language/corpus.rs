//! Which cases a suite has: its seed, its topics, and the constructs that it leaves out.

use diffboard_clanguage::{
    Case, Constructs, REVISION, Sources, TOPICS, Topic, requirements, target_dependent,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::printed::program;
use super::without::{Without, words};
use crate::config::Strings;
use crate::differential::{Compiler, Executor, Goal, Pipeline, Program};
use crate::{Error, Result, SuiteContext, parallel, suggest};

const DEFAULT_SEED: u64 = 20260830;
const DEFAULT_COUNT: usize = 8000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Keys {
    /// The topics to run, as a list or separated by commas. The default is all of them.
    topics: Option<Strings>,
    /// What no case may use: the tags `gnu`, `c11`, `c23` and `implementation-defined`, or
    /// constructs such as `long-double`.
    without: Option<Strings>,
}

#[derive(Clone)]
pub(super) struct Corpus {
    pub seed: u64,
    pub count: usize,
    /// Only those of which something is left.
    pub topics: Vec<&'static Topic>,
    /// The words of `without`.
    left_out: Vec<String>,
    /// What the reference or its target lacks.
    unsupported: Constructs,
    banned: Constructs,
}

impl Corpus {
    pub fn read(context: SuiteContext<'_>) -> Result<Self> {
        let (suite, keys) = (context.suite, context.options::<Keys>()?);
        let complain = |key, message: String| Err(suite.complain(key, message).into());
        let Without { words: left_out, constructs: banned } = Without::read(context, keys.without)?;
        let mut topics = TOPICS.to_vec();
        if let Some(names) = keys.topics.map(words) {
            if let Some(unknown) =
                names.iter().find(|name| TOPICS.iter().all(|it| it.name != *name))
            {
                let fix = suggest(unknown, TOPICS.iter().map(|topic| topic.name));
                return complain("topics", format!("there is no topic `{unknown}`; {fix}"));
            }
            topics.retain(|topic| names.iter().any(|name| name == topic.name));
        }
        topics.retain(|topic| topic.survives(&banned));
        if topics.is_empty() {
            let fix = "name a topic that `without` leaves something of, or remove either key";
            return complain("topics", format!("no case is left; {fix}"));
        }
        Ok(Self {
            seed: suite.keys.seed.unwrap_or(DEFAULT_SEED),
            count: suite.keys.count.unwrap_or(DEFAULT_COUNT),
            topics,
            left_out,
            unsupported: Constructs::new(),
            banned,
        })
    }

    /// The same topics on the default seed, with nothing left out. Their proofs use these cases,
    /// so that no choice of keys leaves a topic without a case that shows its fault.
    pub fn for_proofs(&self) -> Self {
        Self { seed: DEFAULT_SEED, left_out: Vec::new(), banned: Constructs::new(), ..self.clone() }
    }

    /// Leaves out the constructs that the reference or its target lacks. With no reference,
    /// nothing is assumed of the target.
    pub fn fit_to(&mut self, pipeline: &Pipeline<'_>) -> Result<()> {
        self.unsupported = match &pipeline.sides.reference {
            Some(reference) => lacked_by(&pipeline.executor, reference)?,
            None => target_dependent().collect(),
        };
        self.banned.extend(&self.unsupported);
        self.topics.retain(|topic| topic.survives(&self.banned));
        if self.topics.is_empty() {
            let why =
                "all that `topics` and `without` leave is `unsupported` here; name another topic";
            return Err(Error::usage(why));
        }
        Ok(())
    }

    /// The places of this corpus's topics in the seed's endless sequence of cases.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        (0..).filter(|number| self.topics.iter().any(|it| it.name == Topic::at(*number).name))
    }

    pub fn case(&self, number: usize) -> Case {
        Case::generate(self.seed, number, &self.banned).expect("something is left of each topic")
    }

    pub fn conditions(&self) -> impl Iterator<Item = (String, String)> {
        let conditions = [
            ("generator revision", REVISION.to_string()),
            ("seed", self.seed.to_string()),
            ("count", self.count.to_string()),
            ("without", self.left_out.join(" ")),
            ("unsupported", Vec::from_iter(self.unsupported.iter().map(|it| it.name())).join(" ")),
        ];
        let stated = conditions.into_iter().filter(|(_, value)| !value.is_empty());
        stated.map(|(name, value)| (name.into(), value))
    }
}

fn lacked_by(executor: &Executor<'_>, reference: &Compiler<'_>) -> Result<Constructs> {
    let lacked =
        parallel::map(executor.context.engine.jobs, requirements(), |(construct, text)| {
            let program = Program { goal: Goal::Compile, ..program(Sources::one_file(text)) };
            // Any other failure shows again in the cases, as an error of the reference.
            let is_refused = executor.run(reference, &program)?.is_ok_and(|it| it.is_refused());
            Ok(is_refused.then_some(construct))
        })?;
    Ok(lacked.into_iter().flatten().collect())
}
