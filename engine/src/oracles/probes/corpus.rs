//! Reads probes: the built-in ones, `.c` files, and shell scripts of here-documents.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use diffboard_manifest::digest;
use regex::bytes::Regex;

use super::{Keys, RULES, heredoc};
use crate::differential::{Goal, Program};
use crate::directives::{Directives, beside, is_prose, tag_words};
use crate::oracle::Listed;
use crate::pattern::pattern;
use crate::{Complaint, Error, Result, SuiteContext, input, suggest};

/// Stands for a scratch folder, and every program runs in one.
const SCRATCH_MARK: &str = "@TMP@";
pub(super) const NO_PROBE: &str =
    "holds no probe; a probe is a `.c` file, or a here-document that starts `probe NAME <<'C'`";

/// A comment, or a line of a longer one, that holds nothing but tags. It may stand anywhere.
static TAGS: LazyLock<Regex> = LazyLock::new(|| {
    let list = r"[ \t]*tags?[ \t]*:([-\w, \t]*)";
    pattern(&format!(r"(?imR-u)/\*{list}\*/|//{list}$|(?:^[ \t]*\*?|/\*){list}(?:$|\*/)"))
});

#[derive(Clone, Debug)]
pub(super) struct Probe {
    pub name: String,
    pub tags: Vec<String>,
    /// As it was written.
    pub source: Vec<u8>,
    pub directives: Directives,
    pub program: Program,
    /// What must be mended before it can be built.
    pub mistake: Option<String>,
    /// Absent for a built-in probe.
    folder: Option<PathBuf>,
    pub file: PathBuf,
    /// The line of `file`, from 1, on which the source starts.
    pub line: usize,
}

impl Probe {
    pub fn new(name: &str, source: Vec<u8>, file: &Path, line: usize) -> Self {
        let lists =
            TAGS.captures_iter(&source).filter_map(|found| found.iter().skip(1).flatten().next());
        let lists = lists.map(|list| list.as_bytes().to_str_lossy());
        let lists = lists.filter(|list| !is_prose("tags", list.trim()));
        let tags = lists.flat_map(|list| tag_words(&list)).collect();
        let program = Program::new(RULES.main_file, source.replace(SCRATCH_MARK, "."));
        let (directives, mistake, folder) = Default::default();
        Self {
            name: name.into(),
            tags,
            source,
            directives,
            program,
            mistake,
            folder,
            file: file.into(),
            line,
        }
    }

    pub fn with_program(&self, program: &Program) -> Self {
        Self { source: program.main_source().into(), program: program.clone(), ..self.clone() }
    }

    pub fn text(&self) -> String {
        input::decode(&self.source)
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    /// Takes the directives of the suite, the source and the `case` table, and finds their files.
    fn prepare(&mut self, context: SuiteContext<'_>, keys: &Keys) {
        let own = Directives::from_text(&self.text())
            .map_err(|(line, why)| format!("on line {line}, {why}"));
        let table = keys.case.get(&self.name).cloned().unwrap_or_default();
        self.tags.extend(table.tags.iter().flat_map(|list| tag_words(list)));
        self.directives = keys.directives().then(own.clone().unwrap_or_default()).then(table);
        match own.and_then(|_| self.whole_program(context)) {
            Ok(program) => self.program = program,
            Err(why) => self.mistake = Some(why),
        }
    }

    fn whole_program(&self, context: SuiteContext<'_>) -> Result<Program, String> {
        let directives = &self.directives;
        let folder = self.folder.as_ref().unwrap_or(&context.config.base);
        let with = directives.further_sources(context, folder);
        if let Some((typed, _)) = directives.with.iter().zip(&with).find(|(_, it)| !it.is_file()) {
            return Err(format!("its `with`, {typed}, is no file; check the path"));
        }
        let mut program = self.program.clone();
        if self.folder.is_some() || !with.is_empty() {
            let source = program.main_source().into();
            let whole = Program::of_c_files(RULES.main_file, source, folder, &with);
            program = whole.map_err(|error| match error {
                Error::Input(complaint) => format!("a file that it needs {}", complaint.message),
                error => error.to_string(),
            })?;
        }
        let read = |typed: &String| {
            std::fs::read(beside(context, folder, typed)).map_err(|error| {
                format!("its `stdin`, {typed}, cannot be read ({}); check the path", error.kind())
            })
        };
        program.stdin = directives.stdin.as_ref().map(read).transpose()?;
        program.goal = if directives.expects_refusal() { Goal::Link } else { Goal::Run };
        directives.apply(context, folder, &[], program)
    }

    /// What a reader is shown: the program under the probe's name, without the objects.
    pub fn example(&self) -> Program {
        let (mut example, name) = (self.program.clone(), format!("{}.c", self.name));
        example.files[0].0 = Path::new(&example.folder).join(&name).to_string_lossy().into_owned();
        example.sources[0] = name;
        example.files.retain(|(_, content)| !content.contains(&0));
        example
    }

    /// Tags and blank lines are no part of the input: marking a probe `known` must not make it
    /// incomparable. Nor are headers and further sources, which many probes may share.
    pub fn listed(&self) -> Listed {
        let program = &self.program;
        let untagged = TAGS.replace_all(program.main_source(), b"");
        let lines = untagged.lines().map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty());
        let args = self.directives.arguments().unwrap_or_default();
        let settings =
            args.iter().chain(self.directives.flags.iter()).chain(&self.directives.expect);
        let input = digest::short(
            lines.chain(settings.map(String::as_bytes)).chain(program.stdin.as_deref()),
        );
        Listed { name: self.name.clone(), input, tags: self.tags.clone(), features: Vec::new() }
    }
}

pub(super) struct Corpus {
    pub probes: Vec<Probe>,
    /// Files that were named and hold no probe.
    pub empty_files: Vec<PathBuf>,
}

pub(super) fn read(context: SuiteContext<'_>, keys: &Keys) -> Result<Corpus> {
    let (mut probes, mut empty_files) = (Vec::new(), Vec::new());
    if context.suite.keys.files.is_empty() {
        probes.extend(context.engine.builtin.below("probes").filter_map(|(file, bytes)| {
            Some(Probe::new(file.strip_suffix(".c")?, bytes.into(), Path::new(file), 1))
        }));
    }
    for file in context.files(&["c", "sh"])? {
        let found = read_file(&file)?;
        empty_files.extend(found.is_empty().then(|| file.clone()));
        probes.extend(
            found.into_iter().map(|probe| Probe { folder: file.parent().map(Into::into), ..probe }),
        );
    }
    probes.iter_mut().for_each(|probe| probe.prepare(context, keys));
    let helpers = probes.iter().flat_map(|probe| {
        probe
            .directives
            .further_sources(context, probe.folder.as_ref().unwrap_or(&context.config.base))
    });
    let helpers = HashSet::<PathBuf>::from_iter(helpers);
    probes.retain(|probe| !helpers.contains(&crate::input::normalise(&probe.file)));
    if probes.is_empty() {
        return Err(match empty_files.first() {
            Some(file) => Complaint::in_file(file, NO_PROBE).into(),
            None => context.suite.complain("files", format!("the folder {NO_PROBE}")).into(),
        });
    }
    check_names(context, keys, &probes)?;
    probes.truncate(context.suite.keys.count.unwrap_or(usize::MAX));
    Ok(Corpus { probes, empty_files })
}

/// Refuses two probes of one name, and a `case` table whose name is a probe's, mistyped.
fn check_names(context: SuiteContext<'_>, keys: &Keys, probes: &[Probe]) -> Result<()> {
    let mut by_name = HashMap::new();
    for probe in probes {
        if let Some(first) = by_name.insert(probe.name.as_str(), probe) {
            let place = Complaint::at(&first.file, first.line, "rename one of them");
            let message = format!("the probe `{}` has a namesake at {place}", probe.name);
            return Err(Complaint::at(&probe.file, probe.line, message).into());
        }
    }
    // An older commit may lack a probe that today's config has a table for.
    let is_work_tree = context.checkout.is_none_or(|checkout| !checkout.is_scratch());
    match keys.case.keys().find(|name| is_work_tree && !by_name.contains_key(name.as_str())) {
        Some(name) => {
            let fix = suggest(name, probes.iter().map(|probe| probe.name.as_str()));
            Err(context.suite.complain("case", format!("there is no probe `{name}`; {fix}")).into())
        }
        None => Ok(()),
    }
}

fn read_file(file: &Path) -> Result<Vec<Probe>> {
    let source = input::read_source(file)?;
    if input::has_extension(file, &["c"]) {
        return Ok(vec![Probe::new(
            &file.file_stem().unwrap_or_default().to_string_lossy(),
            source,
            file,
            1,
        )]);
    }
    let documents =
        heredoc::read(&source).map_err(|(line, message)| Complaint::at(file, line, message))?;
    let mut uses = HashMap::new();
    let probe = |document: heredoc::Document| {
        // A script runs as it is, even if it gives two probes one name.
        let name =
            match *uses.entry(document.name.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
                1 => document.name,
                nth => format!("{}.{nth}", document.name),
            };
        let mut probe = Probe::new(&name, document.body, file, document.line);
        probe.tags.extend(document.tags.iter().flat_map(|list| tag_words(list)));
        probe
    };
    Ok(documents.into_iter().map(probe).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probe(text: &str) -> Probe {
        Probe::new("p", text.into(), Path::new("p.c"), 1)
    }

    #[test]
    fn tags_are_read_from_any_kind_of_comment() {
        for text in [
            "/* tags: known lp64 */",
            "int x; // Tags: KNOWN, lp64\n",
            "/* What it checks.\n * tags: known lp64\n */",
            "/* What it checks.\n   tags: known lp64 */",
            "/* tags: known\n more */ /*tag:lp64*/",
        ] {
            assert_eq!(probe(text).tags, ["known", "lp64"], "{text}");
        }
        assert!(probe("puts(\"tags: known\"); /* the price tags: none */").tags.is_empty());
        assert!(probe("// tags: known to be in one name space").tags.is_empty());
    }

    #[test]
    fn a_new_tag_leaves_the_input_as_it_was() {
        let input = |text: &str| probe(text).listed().input;
        assert_eq!(
            input("int a;\n/* tags: known */\nint b; // tags: lp64\n"),
            input("int a;\nint b;\n")
        );
        assert_ne!(input("int a;\n"), input("int b;\n"));
    }
}
