//! One file of a project, as a text that compiles without the project.

use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::call::{Arg, Call};
use super::headers;
use super::inquiry::Refusal;
use super::verdicts::cause_of;
use super::workspace::Workspace;
use crate::differential::{Compiler, gist};
use crate::lab::{Failure, quote};
use crate::pattern::pattern;
use crate::toolchain::{Compile, Toolchain};
use crate::{Result, input};

/// Old compilers take these mistakes with a warning, and a reducer would make them.
const STRICT: [&str; 2] = ["-Werror=implicit-int", "-Werror=implicit-function-declaration"];

static STRING_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s-u)(?<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|/\*.*?\*/|//[^\n]*"#)
});

#[derive(Clone)]
pub(super) struct Isolated {
    /// Such as `lvm`.
    pub stem: String,
    /// `c`, or `s` for assembly.
    extension: &'static str,
    pub is_preprocessed: bool,
    pub text: Vec<u8>,
    flags: Vec<String>,
}

impl Isolated {
    /// The forms of a call's source, best first: as each compiler preprocesses it, and then with
    /// only the project's headers put in.
    pub fn forms(
        workspace: &Workspace<'_>,
        call: &Call,
        compilers: [&Compiler<'_>; 2],
    ) -> Result<Vec<Self>> {
        let Some(source) = call.sources().next().filter(|it| call.path(it).is_file()) else {
            return Ok(Vec::new());
        };
        let flags = |keep: fn(&Arg) -> bool| {
            Vec::from_iter(call.compile_flags().filter(|arg| keep(arg)).flat_map(Arg::words))
        };
        let form = |text: &[u8], is_preprocessed, flags: Vec<&str>| Self {
            stem: Path::new(source).file_stem().unwrap_or_default().to_string_lossy().into(),
            extension: if input::has_extension(Path::new(source), &["s"]) { "s" } else { "c" },
            is_preprocessed,
            text: text.replace(format!("{}/", workspace.tree.display()), ""),
            flags: flags.into_iter().map(String::from).collect(),
        };
        let mut forms = Vec::new();
        for compiler in compilers {
            let scratch = workspace.context.lab().scratch()?;
            let compile = Compile {
                sources: &[source],
                output: "preprocessed",
                flags: &[flags(|_| true), level_of(compiler), vec!["-E"]].concat(),
                folder: Some(&call.folder),
                ..Compile::default()
            };
            if let Ok(built) = compiler.toolchain.compile(&scratch, compile)? {
                let flags = flags(|arg| !arg.is_for_headers() && !arg.is_for_macros());
                forms.push(form(&fs_err::read(built.path)?, true, flags));
            }
        }
        let inlined = headers::inlined(call, &workspace.tree);
        forms.push(form(&inlined, false, flags(|arg| !arg.is_for_headers())));
        Ok(forms)
    }

    /// The name under which it is compiled, since not every compiler knows `.i`.
    pub fn source(&self) -> String {
        format!("{}.{}", self.stem, self.extension)
    }

    fn with_compile<T>(
        &self,
        compiler: &Compiler<'_>,
        more: &[&str],
        act: impl FnOnce(&Toolchain<'_>, Compile<'_>) -> T,
    ) -> T {
        let flags = self.flags.iter().map(String::as_str).chain(level_of(compiler)).chain(["-c"]);
        let compile = Compile {
            sources: &[&self.source()],
            output: &format!("{}.{}.o", self.stem, compiler.side()),
            flags: &Vec::from_iter(flags),
            plain_flags: more,
            ..Compile::default()
        };
        act(&compiler.toolchain, compile)
    }

    pub fn command(&self, compiler: &Compiler<'_>) -> String {
        self.with_compile(compiler, &[], |toolchain, compile| {
            toolchain.compile_job(compile).shell_line()
        })
    }

    /// The commands that put the file of this name in its place.
    pub fn copy_from(&self, name: &str) -> Option<String> {
        (name != self.source()).then(|| format!("cp {} {}", quote(name), quote(self.source())))
    }

    fn failure(
        &self,
        workspace: &Workspace<'_>,
        compiler: &Compiler<'_>,
        more: &[&str],
    ) -> Result<Option<Failure>> {
        let scratch = workspace.context.lab().scratch()?;
        scratch.write(&self.source(), &self.text)?;
        let built = self.with_compile(compiler, more, |toolchain, compile| {
            toolchain.compile(&scratch, compile)
        });
        Ok(built?.err())
    }

    /// The subject's failure on it, if that has the refusal's cause.
    pub fn fails_as(
        &self,
        workspace: &Workspace<'_>,
        subject: &Compiler<'_>,
        refusal: &Refusal,
    ) -> Result<Option<Failure>> {
        let is_same = |failure: &Failure| {
            failure.bucket == refusal.failure.bucket
                && (gist(&refusal.failure.log).is_none()
                    || cause_of(&workspace.cleaned(failure)) == cause_of(&refusal.failure))
        };
        Ok(self.failure(workspace, subject, &[])?.filter(is_same))
    }

    pub fn is_valid(
        &self,
        workspace: &Workspace<'_>,
        reference: &Compiler<'_>,
        is_strict: bool,
    ) -> Result<bool> {
        Ok(self.failure(workspace, reference, if is_strict { &STRICT } else { &[] })?.is_none())
    }

    pub fn with_text(&self, text: &[u8]) -> Self {
        Self { text: text.into(), flags: self.flags.clone(), stem: self.stem.clone(), ..*self }
    }

    /// Without comments, blank lines and the preprocessor's line markers.
    pub fn plain(&self) -> Self {
        let is_marker = |line: &[u8]| {
            line.strip_prefix(b"# ")
                .is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_digit))
        };
        let text = STRING_OR_COMMENT.replace_all(&self.text, &b"$string"[..]);
        let lines = text.lines_with_terminator();
        let lines = lines.filter(|line| !line.trim_ascii().is_empty() && !is_marker(line));
        self.with_text(&Vec::from_iter(lines).concat())
    }
}

fn level_of<'c>(compiler: &'c Compiler<'_>) -> Vec<&'c str> {
    compiler.level.iter().flat_map(|level| level.split_whitespace()).collect()
}
