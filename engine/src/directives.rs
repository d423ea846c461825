//! What a test or a probe asks for: its arguments, input, further sources and flags.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::Strings;
use crate::differential::Program;
use crate::toolchain::{Flags, split};
use crate::{SuiteContext, input};

/// The value of `expect` for a program that the compiler must refuse.
pub const COMPILE_ERROR: &str = "compile-error";

/// The directives of a file's first comments, of a suite, or of a `case` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Directives {
    /// The program's arguments: a list, or one text that is split like shell words.
    pub args: Option<Strings>,
    /// The file that the program reads as its input.
    pub stdin: Option<String>,
    /// More sources to build into it.
    pub with: Strings,
    /// For the compiler.
    pub flags: Strings,
    /// The expected exit status.
    pub exit: Option<i32>,
    /// `compile-error`, or the name of the file that holds the expected output.
    pub expect: Option<String>,
    pub tags: Strings,
}

impl Directives {
    /// Reads the comments before a file's first line of code, in the syntax of C, Pascal, the shell,
    /// Lua or Lisp. An error is a line, from 1, and what to mend there.
    pub fn from_text(text: &str) -> Result<Self, (usize, String)> {
        const START: &str = r"(?:^[ \t]*(?:[*#;{]+|//+|--|\(\*)?|/\*+)[ \t]*";
        static TOP: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"\A(?:\s+|(?s:/\*.*?\*/|\{.*?\}|\(\*.*?\*\))|(?://|#|--|;).*)*")
        });
        static DIRECTIVE: LazyLock<Regex> =
            LazyLock::new(|| pattern(&format!(r"(?im){START}([a-z]+)[ \t]*:(.*?)(?:\*/|$)")));
        let top = TOP.find(text).map_or("", |top| top.as_str());
        let mut all = Self::default();
        for found in DIRECTIVE.captures_iter(top) {
            let (whole, [name, value]) = found.extract();
            let closer = [("{", "}"), ("(*", "*)")]
                .into_iter()
                .find(|(opener, _)| whole.trim().starts_with(opener));
            let value =
                closer.and_then(|(_, closer)| value.trim().strip_suffix(closer)).unwrap_or(value);
            let line = input::line_of(text, found.get_match().start());
            all =
                all.then(Self::one(&name.to_lowercase(), value.trim()).map_err(|why| (line, why))?);
        }
        Ok(all)
    }

    fn one(name: &str, value: &str) -> Result<Self, String> {
        let (none, text) = (Self::default(), || Strings::One(value.into()));
        Ok(match name {
            "args" => Self { args: Some(Strings::Many(split(value)?)), ..none },
            "stdin" => Self { stdin: Some(value.into()), ..none },
            "with" => Self { with: Strings::Many(split(value)?), ..none },
            "flags" => split(value).map(|_| Self { flags: text(), ..none })?,
            "exit" => {
                let fix = |_| {
                    format!("`exit: {value}` is no exit status; write a number, as in `exit: 3`")
                };
                Self { exit: Some(value.parse::<u8>().map_err(fix)?.into()), ..none }
            }
            "expect" => Self { expect: Some(value.into()), ..none },
            "tag" | "tags" => {
                let words = value.split([' ', '\t', ',']).filter(|word| !word.is_empty());
                Self { tags: Strings::Many(words.map(str::to_lowercase).collect()), ..none }
            }
            // Any other word starts a sentence, unless its value gives a mistyped directive away.
            _ if value == COMPILE_ERROR => return Err(mistyped(name, "expect")),
            _ if value.parse::<u8>().is_ok() && strsim::damerau_levenshtein(name, "exit") == 1 => {
                return Err(mistyped(name, "exit"));
            }
            _ => none,
        })
    }

    /// These directives, overruled by `later` ones. Sources, flags and tags add up.
    pub fn then(self, later: Self) -> Self {
        let both = |first: &[String], second: &[String]| Strings::Many([first, second].concat());
        Self {
            args: later.args.or(self.args),
            stdin: later.stdin.or(self.stdin),
            with: both(&self.with, &later.with),
            flags: both(&self.flags, &later.flags),
            exit: later.exit.or(self.exit),
            expect: later.expect.or(self.expect),
            tags: both(&self.tags, &later.tags),
        }
    }

    pub fn expects_refusal(&self) -> bool {
        self.expect.as_ref().is_some_and(|expect| expect.trim().eq_ignore_ascii_case(COMPILE_ERROR))
    }

    pub fn arguments(&self) -> Result<Vec<String>, String> {
        match &self.args {
            Some(Strings::One(text)) => split(text),
            args => Ok(args.as_deref().unwrap_or_default().to_vec()),
        }
    }

    /// Where the further sources are, for a case in `folder`.
    pub fn further_sources(&self, context: SuiteContext<'_>, folder: &Path) -> Vec<PathBuf> {
        self.with.iter().map(|typed| beside(context, folder, typed)).collect()
    }

    /// Gives a program in `folder` its flags, arguments and input. An error says what to mend.
    pub fn apply(
        &self,
        context: SuiteContext<'_>,
        folder: &Path,
        program: Program,
    ) -> Result<Program, String> {
        let read = |typed: &String| {
            let fix = |error: std::io::Error| {
                format!("its `stdin`, {typed}, cannot be read ({}); check the path", error.kind())
            };
            std::fs::read(beside(context, folder, typed)).map_err(fix)
        };
        Ok(Program {
            flags: Flags::resolve(&self.flags, folder, &context.checkout_folder())?,
            args: self.arguments()?,
            stdin: self.stdin.as_ref().map(read).transpose()?,
            ..program
        })
    }
}

/// A path in a directive: from the case's folder, or starting with `{checkout}`.
pub fn beside(context: SuiteContext<'_>, folder: &Path, typed: &str) -> PathBuf {
    let path =
        if typed.starts_with("{checkout}") { context.path(typed) } else { folder.join(typed) };
    crate::input::normalise(&path)
}

fn mistyped(name: &str, meant: &str) -> String {
    format!("`{name}` is no directive; did you mean `{meant}`?")
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::Directives;

    #[test]
    fn directives_are_read_from_any_comment_before_the_code() {
        for text in [
            "/* args: one \"two words\" */ /* exit: 3 */\nint x;",
            "/* What it checks.\n * Args: one 'two words'\n   exit: 3 */",
            "#include <stdio.h>\n\n// args: one \"two words\"\n//exit:3\n",
            "#!/bin/sh\n# args: one \"two words\"\n# exit: 3\n",
            "{ args: one \"two words\" }\n(* exit: 3 *)\nprogram p;",
        ] {
            let directives = Directives::from_text(text).unwrap();
            assert_eq!(directives.arguments().unwrap(), ["one", "two words"], "{text}");
            assert_eq!(directives.exit, Some(3), "{text}");
        }
        assert_eq!(
            Directives::from_text("/* the exit: 3 */\nint x;\n/* exit: 4 */").unwrap().exit,
            None
        );
    }

    #[test]
    fn a_bad_directive_names_its_line() {
        for (text, meant) in
            [("/* expects: compile-error */", "`expect`?"), ("# exti: 3", "`exit`?")]
        {
            assert!(Directives::from_text(text).unwrap_err().1.ends_with(meant));
        }
        assert!(Directives::from_text("/* Note: width: 3 */ /* Version: 3 */").is_ok());
        assert_eq!(Directives::from_text("\n\n// exit: three").unwrap_err().0, 3);
        assert!(Directives::from_text("/* args: 'open */").unwrap_err().1.contains("never closed"));
    }
}
