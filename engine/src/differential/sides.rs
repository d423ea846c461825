//! A suite's compilers: the subject at each of its levels, and a reference for the same target.

use std::sync::Arc;

use diffboard_manifest::{Bucket, Side};

use super::{Dialect, Executor, Program};
use crate::config::ToolchainConfig;
use crate::lab::{End, Failure};
use crate::toolchain::{Arch, Binary, Language, Toolchain};
use crate::{Result, SuiteContext};

/// One way to build a program: a toolchain at a level, or as its command stands.
#[derive(Clone, Debug)]
pub struct Compiler<'a> {
    pub toolchain: Arc<Toolchain<'a>>,
    pub level: Option<String>,
    /// Sources that another compiler turns into objects first. This one then only links them.
    pub objects: Vec<(String, Compiler<'a>)>,
}

impl<'a> Compiler<'a> {
    pub fn new(toolchain: Toolchain<'a>) -> Self {
        Self { toolchain: Arc::new(toolchain), level: None, objects: Vec::new() }
    }

    pub fn at(&self, level: &str) -> Self {
        Self { level: Some(level.into()), ..self.clone() }
    }

    /// This compiler as the linker of a program, some of whose sources another one compiles.
    pub fn linking(&self, sources: &[&str], maker: &Self) -> Self {
        let objects = sources.iter().map(|source| ((*source).into(), maker.clone()));
        Self { objects: objects.collect(), ..self.clone() }
    }

    /// Its own level, or that of the compiler whose objects it links.
    pub fn level_name(&self) -> Option<&str> {
        self.level.as_deref().or_else(|| self.objects.iter().find_map(|(_, it)| it.level_name()))
    }

    /// Who is to blame for what it builds: the subject, if that made any part of it.
    pub fn side(&self) -> Side {
        let sides = self.objects.iter().map(|(_, compiler)| compiler.side());
        sides.fold(self.toolchain.side(), Side::min)
    }

    /// Such as "subject -O2".
    pub fn label(&self) -> String {
        let side = self.side();
        self.level_name().map_or_else(|| side.to_string(), |level| format!("{side} {level}"))
    }

    /// For cache keys.
    pub fn key(&self) -> String {
        let objects =
            self.objects.iter().map(|(source, compiler)| [source.clone(), compiler.key()]);
        format!("{} {:?} {:?}", self.toolchain.key(), self.level, Vec::from_iter(objects))
    }
}

#[derive(Clone, Debug)]
pub struct Sides<'a> {
    /// As its command stands.
    pub subject: Compiler<'a>,
    /// The subject at each level that is compared; never empty.
    pub levels: Vec<Compiler<'a>>,
    /// Absent if the oracle needs one for the subject's processor, and there is none.
    pub reference: Option<Compiler<'a>>,
    /// What each side's programs are, as far as a trivial one shows.
    pub subject_target: Binary,
    pub reference_target: Binary,
    /// Of a C compiler whose programs can be run, if the rules ask for it.
    pub subject_dialect: Option<Dialect>,
    pub reference_dialect: Option<Dialect>,
    pub(super) conditions: Vec<(String, String)>,
    /// Why no case can be judged.
    pub(super) obstacle: Option<Failure>,
}

impl<'a> Sides<'a> {
    pub(super) fn new(
        executor: &Executor<'a>,
        subject: Compiler<'a>,
        reference: Option<Compiler<'a>>,
    ) -> Result<Self> {
        let mut sides = Self::of_reference(subject);
        (sides.levels, sides.reference) = (levels_of(executor, &sides.subject), reference);
        for compiler in [&sides.subject].into_iter().chain(&sides.reference) {
            sides.conditions.extend(compiler.toolchain.conditions()?);
        }
        let levels = sides.level_names().join(", ");
        sides.conditions.extend((!levels.is_empty()).then(|| ("levels".into(), levels)));
        Ok(sides)
    }

    pub(super) fn of_reference(compiler: Compiler<'a>) -> Self {
        Self {
            obstacle: compiler.toolchain.tool().missing(),
            levels: vec![compiler.clone()],
            reference: Some(compiler.clone()),
            subject: compiler,
            subject_target: Binary::default(),
            reference_target: Binary::default(),
            subject_dialect: None,
            reference_dialect: None,
            conditions: Vec::new(),
        }
    }

    pub(super) fn open(executor: &Executor<'a>) -> Result<Self> {
        let (context, rules) = (executor.context, &executor.rules);
        let canary = Program::new(rules.main_file, rules.language.canary);
        let (subject, subject_target) = open_subject(executor, &canary)?;
        let arch = subject_target.as_ref().and_then(|target| target.arch.as_ref());
        let (reference, reference_target) =
            reference_for(context, rules.language, arch, |reference| {
                let target = executor.target(reference, &canary)?;
                Ok((target.arch.clone(), target))
            })?;
        // Two programs that both fail to start would agree.
        let started = executor.run(&reference, &canary)?.ok();
        let never_starts =
            started.filter(|run| run.end != End::Exited(Language::CANARY_STATUS)).map(|run| {
                let what = format!(
                    "builds programs that do not reach `main`: one that returns 42 {}",
                    run.end
                );
                run.failure(Bucket::BadOutput, what)
            });
        let mut sides = Self::new(executor, subject, Some(reference.clone()))?;
        sides.obstacle = sides.obstacle.or(never_starts);
        let needs_dialects = |target: &Binary| rules.reads_dialects || target.arch.is_none();
        if rules.language.is_c && subject_target.as_ref().is_some_and(needs_dialects) {
            sides.subject_dialect = Dialect::of(executor, &sides.subject)?;
            sides.reference_dialect = Dialect::of(executor, &reference)?;
        }
        (sides.subject_target, sides.reference_target) =
            (subject_target.unwrap_or_default(), reference_target);
        // Where the file does not name its processor, the widths of the types tell another target.
        if let (None, Some(ours), Some(theirs)) =
            (&sides.subject_target.arch, sides.subject_dialect, sides.reference_dialect)
            && ours.data_model() != theirs.data_model()
        {
            sides.subject_target.arch = Some(Arch::named(ours.data_model()));
            sides.reference_target.arch.get_or_insert_with(|| Arch::named(theirs.data_model()));
        }
        let target = sides.subject_target.arch.as_ref().map(|arch| arch.name().to_owned());
        sides.conditions.extend(target.map(|name| ("target".into(), name)));
        if rules.needs_same_target && sides.other_targets().is_some() {
            sides.reference = None;
        }
        Ok(sides)
    }

    /// The reference first, then the subject's levels.
    pub fn compilers(&self) -> impl Iterator<Item = &Compiler<'a>> {
        self.reference.iter().chain(&self.levels)
    }

    /// The levels at which the subject is built; none if it is built as its command stands.
    pub fn level_names(&self) -> Vec<&str> {
        self.levels.iter().filter_map(|compiler| compiler.level_name()).collect()
    }

    /// The subject's processor and the reference's, if they are not the same.
    pub fn other_targets(&self) -> Option<(&Arch, &Arch)> {
        let both = self.subject_target.arch.as_ref().zip(self.reference_target.arch.as_ref());
        both.filter(|(subject, reference)| subject != reference)
    }

    /// Why no case can be judged: the subject is missing, or the reference's programs never start.
    pub fn obstacle(&self) -> Option<&Failure> {
        self.obstacle.as_ref()
    }
}

/// The subject, and what its programs are if it can build the simplest. One that cannot link with
/// `-lm` is not given it.
fn open_subject<'a>(
    executor: &Executor<'a>,
    canary: &Program,
) -> Result<(Compiler<'a>, Option<Binary>)> {
    let (context, rules) = (executor.context, &executor.rules);
    let subject = Compiler::new(context.subject(rules.language)?);
    let target = executor.try_target(&subject, canary)?;
    if target.as_ref().is_err_and(Failure::is_repeatable)
        && rules.plain_flags.contains(&Language::LIBM)
        && !subject.toolchain.is_template()
    {
        let without = Compiler::new(context.subject(rules.language)?.without_libm());
        if let Ok(target) = executor.try_target(&without, canary)? {
            return Ok((without, Some(target)));
        }
    }
    Ok((subject, target.ok()))
}

/// The subject at the suite's levels, else at its toolchain's, else at the oracle's.
fn levels_of<'a>(executor: &Executor<'a>, subject: &Compiler<'a>) -> Vec<Compiler<'a>> {
    let (suite, toolchain) = (executor.context.suite, &subject.toolchain);
    let levels = match &suite.keys.levels[..] {
        [] if executor.rules.compares_levels => toolchain.default_levels(),
        [] => toolchain.levels(&[]),
        levels => levels.iter().map(String::as_str).collect(),
    };
    match levels[..] {
        [] => vec![subject.clone()],
        _ => levels.into_iter().map(|level| subject.at(level)).collect(),
    }
}

/// The suite's reference. If it names none, that is the gcc for the subject's `target` where one
/// works, and else the language's default. `measure` finds out what a candidate builds for.
pub fn reference_for<'a, T>(
    context: SuiteContext<'a>,
    language: &'static Language,
    target: Option<&Arch>,
    measure: impl Fn(&Compiler<'a>) -> Result<(Option<Arch>, T)>,
) -> Result<(Compiler<'a>, T)> {
    let keys = &context.suite.keys;
    let may_choose = language.is_c && keys.reference.is_none();
    if let Some(gcc) =
        target.filter(|arch| may_choose && !arch.is_native()).and_then(Arch::cross_gcc)
    {
        // Static, so that the subject's runner can run it without the target's libraries.
        let config = ToolchainConfig {
            compile: format!("{gcc} -static"),
            runner: context
                .config
                .toolchain(&keys.subject)
                .and_then(|config| config.runner.clone()),
            ..Default::default()
        };
        let cross_gcc =
            Compiler::new(context.toolchain_from(Side::Reference, &config, language)?);
        let (arch, measured) = measure(&cross_gcc)?;
        if arch.as_ref() == target {
            return Ok((cross_gcc, measured));
        }
    }
    let reference = Compiler::new(context.reference(language)?);
    let (_, measured) = measure(&reference)?;
    Ok((reference, measured))
}
