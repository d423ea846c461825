//! From a case as the user names it to that case, judged at a commit.

use std::time::Duration;

use diffboard_engine::checkout::Checkout;
use diffboard_engine::config::SuiteConfig;
use diffboard_engine::oracle::Reduced;
use diffboard_engine::project::Project;
use diffboard_engine::run::OpenSuite;
use diffboard_engine::store::{Example, ExampleKey};
use diffboard_engine::{Engine, Error, ReduceBudget, Result, SuiteContext};
use diffboard_manifest::wording::Names;
use diffboard_manifest::{Case, Group, Row, Side, State, Suite, wording};

use crate::commands::source::SourceArgs;
use crate::exit::Exit;
use crate::options::Options;
use crate::report::summary::verdict;

#[derive(Debug, clap::Args)]
pub struct Target {
    /// A case's id, or a cause's signature for its smallest case
    #[arg(value_name = "CASE")]
    case: String,
    #[command(flatten)]
    source: SourceArgs,
}

pub struct Found<'a> {
    pub suite: &'a OpenSuite<'a>,
    pub index: usize,
    pub case: Case,
    /// Its suite as a manifest has it, with the title of its cause.
    pub described: Suite,
    pub checkout: &'a Checkout,
    project: &'a Project,
    engine: &'a Engine,
}

impl Target {
    pub fn open(
        self,
        options: &Options,
        project: &Project,
        work: impl FnOnce(Found<'_>) -> anyhow::Result<Exit>,
    ) -> anyhow::Result<Exit> {
        self.open_preferring(options, project, |_| true, work)
    }

    /// A signature then stands for the smallest of its cases that `is_preferred`, if it has any.
    pub fn open_preferring(
        self,
        options: &Options,
        project: &Project,
        is_preferred: impl Fn(&Case) -> bool,
        work: impl FnOnce(Found<'_>) -> anyhow::Result<Exit>,
    ) -> anyhow::Result<Exit> {
        let (config, name) = find_case(project, &self.case, is_preferred)?;
        let engine = options.engine()?;
        let checkout = project.checkout(&engine, &self.source.into())?.require_built()?;
        let context = SuiteContext::new(&engine, &project.config, config, Some(&checkout));
        let suite = OpenSuite::open(context)?;
        let index = suite.index_of(&name)?;
        let (case, title) = suite.case_of(index, suite.verdict(index)?);
        let titles = case.signature.clone().zip(title).into_iter().collect();
        work(Found {
            suite: &suite,
            index,
            case,
            described: suite.describe(titles, false)?,
            checkout: &checkout,
            project,
            engine: &engine,
        })
    }
}

impl Found<'_> {
    /// What to call the two compilers.
    pub fn names(&self) -> Names {
        Names::of(&self.described)
    }

    pub fn require_finding(&self) -> Result<()> {
        let (id, commit) = (&self.case.id, wording::commit(&self.checkout.commit));
        match self.case.state() {
            State::Diff | State::Broken => Ok(()),
            State::Pass => Err(Error::usage(format!(
                "{id} passes at {commit}; name a commit at which it fails with --commit"
            ))),
            State::Unjudged => Err(Error::cannot_judge(
                Side::Harness,
                format!("{id} was not judged at {commit}: {}", verdict(Some(&self.case))),
            )),
        }
    }

    /// The case as it was last judged, whole or reduced, with its commands.
    pub fn example(&self, case: Case, reduced: Option<String>) -> Example {
        let commands = self.suite.plain_commands(case.name()).unwrap_or_default();
        Example { commands, reduced, ..Example::new(case, &self.checkout.commit) }
    }

    /// The smallest form that was found within the budget. Its cause's write-up then shows it.
    pub fn reduce(&self, budget: Duration) -> Result<(Reduced, Example)> {
        let id = &self.case.id;
        let signature = self.case.signature().ok_or_else(|| {
            Error::usage(format!(
                "{id} has no known cause to keep while it shrinks; `diffboard repro` writes it out as it is"
            ))
        })?;
        let length = humantime::format_duration(budget);
        let what = format!("reducing {id} for up to {length}; Ctrl-C keeps the best so far");
        self.engine.progress.begin(&what, 0);
        let reduced = self.suite.oracle.reduce(self.index, signature, &ReduceBudget::new(budget));
        self.engine.progress.end();
        let reduced = reduced?;
        let case = self.suite.case_of(self.index, reduced.verdict.clone()).0;
        let example = self.example(case, Some(reduced.progress.clone()));
        if let Some(key) = ExampleKey::of(&self.described, &self.case)
            && example.case.signature == self.case.signature
        {
            self.project.store.put_example(&key, &example)?;
        }
        Ok((reduced, example))
    }
}

/// The suite and the name in it, from an id, a signature, or a name that only one suite has.
pub fn find_case<'a>(
    project: &'a Project,
    typed: &str,
    is_preferred: impl Fn(&Case) -> bool,
) -> Result<(&'a SuiteConfig, String)> {
    let typed = typed.trim();
    let suite = |name: &str| Ok::<_, Error>(project.config.select(&[name.to_owned()])?[0]);
    let as_id = typed.split_once('/').map(|(prefix, name)| Ok((suite(prefix)?, name.to_owned())));
    if let Some(Ok(found)) = as_id {
        return Ok(found);
    }
    let wanted = typed.strip_prefix("signature:").unwrap_or(typed).to_lowercase();
    for commit in project.store.history()?.iter().rev() {
        let manifest = project.store.load(&commit.sha)?;
        let groups =
            Group::all(manifest.cases.iter().filter(|case| case.signature() == Some(&wanted)));
        let named: Vec<&Case> = manifest.cases.iter().filter(|case| case.name() == typed).collect();
        let preferred = groups.iter().flat_map(|it| &it.cases).copied().find(|it| is_preferred(it));
        match (preferred.or(groups.first().map(Group::leader)), named.as_slice()) {
            (Some(case), _) | (None, &[case]) => {
                return Ok((suite(case.suite())?, case.name().into()));
            }
            (None, []) => {}
            (None, [one, other, ..]) => {
                return Err(Error::usage(format!(
                    "say which is meant: {} or {}",
                    one.id, other.id
                )));
            }
        }
    }
    match project.config.select(&[])?.as_slice() {
        [only] => Ok((only, typed.into())),
        _ => as_id.unwrap_or_else(|| {
            Err(Error::usage(format!(
                "`{typed}` is no recorded case or signature; give an id, as SUITE/NAME"
            )))
        }),
    }
}
