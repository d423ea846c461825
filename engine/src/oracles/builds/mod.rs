//! The `builds` oracle: real projects, built with the subject as `CC` and judged by their own tests.
//!
//! A build gets a [`shim`] as its compiler, which lets the engine [`answer`] each [`call`]. The
//! first build is the subject's alone. If it fails, an [`inquiry`] builds again from the
//! [`objects`] that are known, with the reference's in place of some.

mod answer;
mod call;
mod control;
mod headers;
mod inquiry;
mod isolate;
mod objects;
mod project;
mod proofs;
mod repro;
mod script;
mod search;
mod shim;
mod source;
mod verdicts;
mod workspace;

use std::path::Path;

use diffboard_manifest::Proof;
use diffboard_manifest::wording::Names;

use crate::cache::Cache;
use crate::costs::Costs;
use crate::differential::{Compiler, Pipeline, Rules};
use crate::lab::{Failure, quote};
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Reduced, Repro, Starter};
use crate::{Error, ReduceBudget, Result, SuiteContext, Verdict};
use control::Control;
use inquiry::{Inquiry, Outcome};
use project::{Keys, Project};
use workspace::Workspace;

const RULES: Rules = Rules::new("builds", ["builds-subject", "builds-reference"]);
const BUILD_FAIL: &str = "BUILD_FAIL";

pub const KIND: Kind = Kind {
    checks: "Builds real projects with {subject}, and runs their own tests. The same build with \
             {reference} is the control.",
    buckets: &[
        ("TEST_FAIL", "The project's own test fails."),
        (BUILD_FAIL, "The project's build fails."),
    ],
    keys: &["reference", "levels", "files"],
    options: Options::of::<Keys>(),
    caches: &RULES.caches,
    check: |context| Project::all(context).map(|_| Vec::new()),
    starters,
    prove: Some(|context| Builds::open(context, Vec::new())?.proofs()),
    ..Kind::new(
        "builds",
        "real projects, built with the subject as CC and judged by their own tests",
        |context| Ok(Box::new(Builds::open(context, Project::all(context)?)?)),
    )
};

/// A compiler that is written in C is itself the first real program that it must build.
fn starters(project: &Path) -> Vec<Starter> {
    let has_makefile =
        ["Makefile", "makefile", "GNUmakefile"].iter().any(|it| project.join(it).is_file());
    let has_c = |folder: &str| {
        let mut files = project.join(folder).read_dir().into_iter().flatten().flatten();
        files.any(|file| crate::input::has_extension(&file.path(), &["c"]))
    };
    let (keys, doubt) = match has_makefile && (has_c(".") || has_c("src")) {
        true => (
            "case.itself = { source = \"{checkout}\", build = \"make\" }\n",
            "Check that the compiler can build itself, and add a `test` for what it makes",
        ),
        false => (
            "case.lua = { source = \"third-party/lua.tar.gz\", build = \"make\", test = \"make test\" }\n",
            "Name the folder or the archive of a project",
        ),
    };
    vec![Starter {
        keys: keys.into(),
        needs: &["make"],
        doubt: Some(doubt.into()),
        ..Starter::new(
            "real",
            "Real projects, built with the compiler and judged by their own tests.",
        )
    }]
}

struct Builds<'a> {
    context: SuiteContext<'a>,
    pipeline: Pipeline<'a>,
    projects: Vec<Project>,
}

impl<'a> Builds<'a> {
    fn open(context: SuiteContext<'a>, projects: Vec<Project>) -> Result<Self> {
        let pipeline = Pipeline::open(context, &RULES)?;
        if let Some(it) = pipeline.sides.compilers().find(|it| it.toolchain.interprets()) {
            let message = "a build needs a compiler that writes files; give its template an {out}";
            return Err(context.suite.complain(it.side().word(), message).into());
        }
        Ok(Self { context, pipeline, projects })
    }

    fn reference(&self) -> &Compiler<'a> {
        self.pipeline.sides.reference.as_ref().expect("these rules keep any reference")
    }

    fn cache(&self) -> Cache<'a> {
        self.context.cache(RULES.caches[1])
    }

    /// Hands on the outcome at each level, in turn, until `act` gives something.
    fn inquire<T>(
        &self,
        project: &Project,
        mut act: impl FnMut(&Inquiry<'_>, &Compiler<'a>, Outcome) -> Result<Option<T>>,
    ) -> Result<Result<Option<T>, Failure>> {
        let sides = &self.pipeline.sides;
        if let Some(missing) = sides.compilers().find_map(|it| it.toolchain.tool().missing()) {
            return Ok(Err(missing));
        }
        let workspace = Workspace::new(self.context, project)?;
        let (control, mut plain) = match Control::of(&workspace, self.reference(), self.cache())? {
            Ok(opened) => opened,
            Err(failure) => return Ok(Err(failure)),
        };
        let inquiry =
            Inquiry { workspace: &workspace, reference: self.reference(), control: &control };
        for level in &sides.levels {
            if let Some(result) = act(&inquiry, level, inquiry.outcome(level, plain.take())?)? {
                return Ok(Ok(Some(result)));
            }
        }
        Ok(Ok(None))
    }

    /// Acts on the first level that fails, or else on the last.
    fn with_failure<T>(
        &self,
        index: usize,
        act: impl Fn(&Inquiry<'_>, &Compiler<'a>, &Outcome) -> Result<T>,
    ) -> Result<T> {
        let mut left = self.pipeline.sides.levels.len();
        let acted = self.inquire(&self.projects[index], |inquiry, level, outcome| {
            left -= 1;
            let is_it = left == 0 || matches!(outcome, Outcome::Failed { .. });
            is_it.then(|| act(inquiry, level, &outcome)).transpose()
        })?;
        let acted = acted.map_err(|failure| Error::cannot_judge(failure.side, failure.note))?;
        Ok(acted.expect("the last level is acted on"))
    }

    /// Each project has figures of its own at each level, so that one that fails spoils no other's.
    fn count_costs(&self, project: &Project, level: &Compiler<'_>, costs: Costs) {
        let level = level.level.iter().map(|level| format!(" at {level}"));
        let name =
            format!("{}/{}{}", self.context.suite.name, project.name, String::from_iter(level));
        if costs.reference.run_cpu_us > 0 {
            let ratio = costs.subject.run_cpu_us as f64 / costs.reference.run_cpu_us as f64;
            let note =
                format!("{name}: the benchmark takes {ratio:.2} times the reference's CPU time");
            self.context.engine.progress.note(&note);
        }
        self.context.engine.costs.add(&name, costs);
    }

    /// For the page of a cause, to be run in a built checkout.
    fn commands(&self, inquiry: &Inquiry<'_>, level: &Compiler<'_>) -> Vec<(String, String)> {
        let (context, project) = (self.context, inquiry.workspace.project);
        let config = pathdiff::diff_paths(&context.config.base, context.config.repo_folder());
        let config = quote(Path::new(".").join(config.unwrap_or_default()));
        let typed = |compiler: &Compiler<'_>| compiler.toolchain.tool().typed().to_owned();
        let names = Names::of_commands([Some(&typed(level)), Some(&typed(self.reference()))]);
        let commands = |compiler: &Compiler<'_>| {
            let mut label = names.of_side(compiler.side()).to_owned();
            label.extend(compiler.level_name().map(|level| format!(" {level}")));
            let lines =
                script::build_and_test(context, project, compiler, inquiry.control.takes_names);
            (label, format!("(CHECKOUT=$PWD CONFIG=$PWD/{config}\n{}\n)", lines.join("\n")))
        };
        vec![commands(level), commands(self.reference())]
    }
}

impl Oracle for Builds<'_> {
    fn cases(&self) -> Vec<Listed> {
        let listed =
            |it: &Project| Listed { name: it.name.clone(), input: it.input(), ..Listed::default() };
        self.projects.iter().map(listed).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        let (project, mut verdicts) = (&self.projects[index], Vec::new());
        let judged = self.inquire(project, |inquiry, level, outcome| {
            let mut verdict = verdicts::verdict(&project.name, &outcome);
            match outcome {
                Outcome::Passed { costs: Some(costs), .. } => {
                    self.count_costs(project, level, costs);
                }
                Outcome::Failed { .. } => verdict = verdict.commands(self.commands(inquiry, level)),
                _ => {}
            }
            verdicts.push(verdict);
            Ok(None::<()>)
        })?;
        Ok(judged.map_or_else(verdicts::unjudged, |_| self.pipeline.worst_of_levels(&verdicts)))
    }

    fn describe(&self) -> Description {
        self.pipeline.describe()
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        self.proofs()
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        self.with_failure(index, repro::repro)
    }

    fn reduce(&self, index: usize, _signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        self.with_failure(index, |inquiry, level, outcome| {
            repro::reduce(inquiry, level, outcome, budget)
        })
    }
}
