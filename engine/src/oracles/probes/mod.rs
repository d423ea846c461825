//! The `probes` oracle: small whole C programs, compared by what they print and how they end.

mod compare;
mod corpus;
mod cross;
mod doubt;
mod effects;
pub mod heredoc;
mod library;
pub mod lint;
mod observer;
mod proofs;
mod reduce;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use diffboard_manifest::{Bucket, Proof, Side};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::Strings;
use crate::differential::{Compiler, Pipeline, Rules, Sides, Unanswered};
use crate::directives::{Directives, WRONG_MESSAGE};
use crate::lab::Failure;
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Reduced, Repro, Starter};
use crate::{Complaint, ReduceBudget, Result, SuiteContext, Verdict, nearest, programs};
use corpus::{Corpus, NO_PROBE, Probe};

const RULES: Rules = Rules {
    // gcc would otherwise work out many calls itself, and never ask the library.
    plain_flags: &["-fno-builtin", "-lm"],
    // An undeclared function's result is cut to an int, and the subject would get the blame.
    reference_flags: &["-Werror=implicit-function-declaration"],
    unanswered: Unanswered::SkipIfRefused,
    may_be_undefined: true,
    ..Rules::new("probes", ["probes-subject", "probes-reference"])
};
const TAGS: [&str; 3] = ["known", "lp64", "charsign"];
/// Marks a pass for which the subject linked the reference's C library, when it does not always.
const SAME_LIBC: &str = "same-libc";

pub const KIND: Kind = Kind {
    checks: "Checks that small C programs print the same and end the same way with {subject} as with {reference}.",
    buckets: &[WRONG_MESSAGE],
    keys: &["reference", "levels", "count", "files"],
    options: Options::of::<Keys>(),
    caches: &RULES.caches,
    check,
    starters: |_| {
        vec![Starter::new("probes", "What small C programs print: the C library, varargs.")]
    },
    ..Kind::new("probes", "what whole C programs print, and how they end", |context| {
        Ok(Box::new(Probes::open(context)?))
    })
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
struct Keys {
    /// The subject as a native compiler, for a cross compiler that has no matching reference.
    native: Option<String>,
    /// Another compiler on the reference's C library, to ask about each diff; empty for none.
    second_reference: Option<String>,
    // The directives, for every probe and for one.
    args: Option<Strings>,
    stdin: Option<String>,
    with: Strings,
    flags: Strings,
    case: BTreeMap<String, Directives>,
}

impl Keys {
    fn directives(&self) -> Directives {
        let (args, stdin) = (self.args.clone(), self.stdin.clone());
        Directives {
            args,
            stdin,
            with: self.with.clone(),
            flags: self.flags.clone(),
            ..Default::default()
        }
    }
}

struct Probes<'a> {
    corpus: Corpus,
    pipeline: Pipeline<'a>,
    native: Option<Compiler<'a>>,
    second_reference: Option<Compiler<'a>>,
    borrowed_libc: AtomicBool,
}

impl<'a> Probes<'a> {
    fn open(context: SuiteContext<'a>) -> Result<Self> {
        let keys = context.options::<Keys>()?;
        let (corpus, pipeline) = (corpus::read(context, &keys)?, Pipeline::open(context, &RULES)?);
        let compiler = |side, name: Option<String>| {
            let name = name.filter(|name| !name.trim().is_empty());
            name.map(|name| context.toolchain(side, &name, RULES.language).map(Compiler::new))
                .transpose()
        };
        let sides = &pipeline.sides;
        let native =
            keys.native.or_else(|| cross::native_command(sides.subject.toolchain.tool().typed()));
        let native = compiler(Side::Subject, native.filter(|_| sides.other_targets().is_some()))?;
        let second_reference =
            compiler(Side::Reference, keys.second_reference.or_else(|| other_compiler(sides)))?;
        if let Some(missing) =
            second_reference.as_ref().and_then(|second| second.toolchain.tool().missing())
        {
            let message = missing.note.replacen("reference", "second reference", 1);
            return Err(context.suite.complain("second_reference", message).into());
        }
        Ok(Self {
            corpus,
            pipeline,
            native,
            second_reference,
            borrowed_libc: AtomicBool::new(false),
        })
    }

    fn reference(&self) -> &Compiler<'a> {
        self.pipeline.sides.reference.as_ref().expect("probes take a reference for any target")
    }

    fn judge_probe(&self, probe: &Probe) -> Result<Verdict> {
        if let Some(why) = &probe.mistake {
            let what = format!("cannot read the probe: {why}");
            let verdict = Verdict::error(Failure::new(Side::Harness, Bucket::BadInput, what));
            return Ok(self.pipeline.show(verdict, &probe.example()));
        }
        if !probe.directives.expects_refusal() && self.pipeline.sides.obstacle().is_none() {
            if let Some(skip) = self.excused_by_tag(probe) {
                return Ok(skip);
            }
            if let Some(skip) = self.diverges_natively(&probe.program)? {
                return Ok(skip);
            }
        }
        let verdict = self.pipeline.verdict(self, probe)?;
        let is_borrowed = verdict.case().tags.iter().any(|tag| tag == SAME_LIBC);
        self.borrowed_libc.fetch_or(is_borrowed, Ordering::Relaxed);
        Ok(verdict)
    }

    fn sound_probe(&self, index: usize) -> Result<&Probe> {
        let probe = &self.corpus.probes[index];
        probe
            .mistake
            .as_ref()
            .map_or(Ok(probe), |why| Err(Complaint::in_file(&probe.file, why).into()))
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let Sides { subject_target, reference_target, .. } = &self.pipeline.sides;
        if let Some(libc) = subject_target.libc.filter(|libc| Some(*libc) == reference_target.libc)
        {
            warnings.push(format!(
                "the subject links {libc}, as the reference does: unless it is another build of it, \
                 agreement tests the compiler alone and says nothing about a C library"
            ));
        }
        if self.borrowed_libc.load(Ordering::Relaxed) {
            warnings.push(format!(
                "for some probes the subject links the reference's C library, so their agreement is trivial; \
                 they are tagged `{SAME_LIBC}`"
            ));
        }
        if let Some((ours, theirs)) =
            self.pipeline.sides.other_targets().filter(|_| self.native.is_none())
        {
            warnings.push(format!(
                "the subject builds for {} and the reference for {}; set `native` to the subject's native \
                 command to skip what is wrong on every target",
                ours.name(),
                theirs.name()
            ));
        }
        let empty_files = self.corpus.empty_files.iter().filter_map(|file| file.file_name());
        warnings.extend(empty_files.map(|name| format!("{} {NO_PROBE}", name.display())));
        warnings
    }
}

/// The other of gcc and clang, which use the same C library. It must not be the subject.
fn other_compiler(sides: &Sides<'_>) -> Option<String> {
    let other = match sides.reference.as_ref()?.toolchain.tool().typed() {
        "gcc" => "clang",
        "clang" => "gcc",
        _ => return None,
    };
    let program = programs::find(other)?.canonicalize().ok();
    (program != sides.subject.toolchain.tool().program()?.canonicalize().ok()).then(|| other.into())
}

impl Oracle for Probes<'_> {
    fn cases(&self) -> Vec<Listed> {
        self.corpus.probes.iter().map(Probe::listed).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        self.judge_probe(&self.corpus.probes[index])
    }

    fn describe(&self) -> Description {
        let mut description = Description { warnings: self.warnings(), ..self.pipeline.describe() };
        for (role, helper) in
            [("native subject", &self.native), ("second reference", &self.second_reference)]
        {
            let command = helper.as_ref().map(|helper| helper.toolchain.tool().typed());
            description.conditions.extend(command.map(|command| (role.into(), command.into())));
        }
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        proofs::prove(self)
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        self.script(self.sound_probe(index)?)
    }

    fn reduce(&self, index: usize, _signature: &str, budget: &ReduceBudget) -> Result<Reduced> {
        self.shrink(self.sound_probe(index)?, budget)
    }
}

fn check(context: SuiteContext<'_>) -> Result<Vec<Complaint>> {
    let corpus = corpus::read(context, &context.options()?)?;
    let mut complaints: Vec<_> =
        corpus.empty_files.iter().map(|file| Complaint::in_file(file, NO_PROBE)).collect();
    for probe in &corpus.probes {
        let at = |line: usize, message| Complaint::at(&probe.file, probe.line + line - 1, message);
        complaints.extend(
            lint::order_traps(&probe.text()).iter().map(|trap| at(trap.line, trap.to_string())),
        );
        complaints.extend(probe.mistake.as_ref().map(|why| at(1, why.clone())));
        // Any other word is a tag of the user's own, for filters.
        for tag in probe.tags.iter().filter(|tag| !TAGS.contains(&tag.as_str())) {
            let mistyped =
                |meant| at(1, format!("the tag `{tag}` has no effect; did you mean `{meant}`?"));
            complaints.extend(nearest(tag, TAGS).map(mistyped));
        }
    }
    Ok(complaints.into_iter().map(Complaint::warning).collect())
}
