//! Reads the directives in a file's first comments, and tells them from prose.

use std::sync::LazyLock;

use regex::{Regex, regex};

use super::{Directives, Refusal};
use crate::config::Strings;
use crate::input;
use crate::pattern::pattern;
use crate::toolchain::split;

/// Words of English sentences, which nobody gives a tag or a file as its name.
const FILLER_WORDS: [&str; 18] = [
    "and", "are", "as", "because", "be", "by", "for", "in", "is", "it", "no", "not", "of", "on",
    "that", "the", "to", "when",
];

impl Directives {
    /// Reads the comments before a file's first line of code, in the syntax of C, Pascal, the shell,
    /// Lua or Lisp. An error is a line, from 1, and what to mend there.
    pub fn from_text(text: &str) -> Result<Self, (usize, String)> {
        const START: &str = r"(?:^[ \t]*(?:[*#;{]+|//+|--|\(\*)?|/\*+)[ \t]*";
        let opening_comments =
            regex!(r"\A(?:\s+|(?s:/\*.*?\*/|\{.*?\}|\(\*.*?\*\))|(?://|#|--|;).*)*");
        static DIRECTIVE: LazyLock<Regex> =
            LazyLock::new(|| pattern(&format!(r"(?im){START}([a-z]+)[ \t]*:(.*?)(?:\*/|$)")));
        let top = opening_comments.find(text).map_or("", |top| top.as_str());
        let mut all = Self::default();
        for found in DIRECTIVE.captures_iter(top) {
            let (whole, [name, value]) = found.extract();
            let closer = [("{", "}"), ("(*", "*)")]
                .into_iter()
                .find(|(opener, _)| whole.trim().starts_with(opener));
            let value =
                closer.and_then(|(_, closer)| value.trim().strip_suffix(closer)).unwrap_or(value);
            if !is_prose(name, value.trim()) {
                let line = input::line_of(text, found.get_match().start());
                let one = Self::one(&name.to_lowercase(), value.trim());
                all = all.then(one.map_err(|why| (line, why))?);
            }
        }
        Ok(all)
    }

    fn one(name: &str, value: &str) -> Result<Self, String> {
        let none = Self::default();
        let one = match name {
            "args" => Self { args: Some(Strings::Many(split(value)?)), ..none },
            "stdin" => Self { stdin: Some(value.into()), ..none },
            "with" => Self { with: Strings::Many(split(value)?), ..none },
            "flags" => Self { flags: Strings::One(value.into()), ..none },
            "exit" => {
                let fix = |_| {
                    format!("`exit: {value}` is no exit status; write a number, as in `exit: 3`")
                };
                Self { exit: Some(value.parse::<u8>().map_err(fix)?.into()), ..none }
            }
            "expect" => Self { expect: Some(value.into()), ..none },
            "tag" | "tags" => Self { tags: Strings::Many(tag_words(value)), ..none },
            // Any other word starts a sentence, unless its value gives a mistyped directive away.
            _ if Refusal::read(value).is_ok_and(|it| it.is_some_and(|it| !it.accepts_warning)) => {
                return Err(mistyped(name, "expect"));
            }
            _ if value.parse::<u8>().is_ok() && strsim::damerau_levenshtein(name, "exit") == 1 => {
                return Err(mistyped(name, "exit"));
            }
            _ => none,
        };
        one.check().map_err(|(_, why)| why)?;
        Ok(one)
    }
}

/// Whether `name: value` in a comment is a part of a sentence, since the value is not of the kind
/// that the directive takes. A single odd word is mostly a slip, which is better reported.
pub fn is_prose(name: &str, value: &str) -> bool {
    let file = regex!(r#"/|\.[[:alpha:]]\w*['"]?$"#);
    let full_stop = regex!(r"[\w)][.!?]$");
    let words = Vec::from_iter(value.split_whitespace());
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
    let (is_several, has_full_stop) = (words.len() > 1, full_stop.is_match(last));
    let has_filler = words.len() > 2 && words.iter().any(|word| FILLER_WORDS.contains(word));
    let starts_with_word = first.starts_with(char::is_alphanumeric) && !file.is_match(first);
    if !starts_with_word {
        return false;
    }
    match &*name.to_lowercase() {
        "flags" | "with" => true,
        // A program may be given any words.
        "args" => name != "args" && is_several && (has_full_stop || has_filler),
        "tag" | "tags" => has_full_stop || has_filler,
        "exit" if first.starts_with(char::is_numeric) => has_full_stop && has_filler,
        "expect" if Refusal::read(value).is_ok_and(|it| it.is_some()) => false,
        "expect" if first.starts_with("compile-") => false,
        "exit" | "expect" | "stdin" => {
            has_full_stop || has_filler || (is_several && !file.is_match(last))
        }
        _ => false,
    }
}

/// The tags in a list, which spaces or commas divide.
pub fn tag_words(list: &str) -> Vec<String> {
    list.split([' ', '\t', ',']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn mistyped(name: &str, meant: &str) -> String {
    format!("`{name}` is no directive; did you mean `{meant}`?")
}

#[cfg(test)]
mod tests {
    use super::Directives;

    fn is_read(line: &str) -> bool {
        let read = Directives::from_text(&format!("/* A test.\n * {line}\n */")).unwrap();
        format!("{read:?}") != format!("{:?}", Directives::from_text("/* Note: none */").unwrap())
    }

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
    fn prose_is_no_directive() {
        for line in [
            "Flags: carry and zero are kept.",
            "flags: the CPU's own",
            "with: internal error in gen",
            "With: gcc 4.8",
            "Args: they are evaluated from left to right",
            "Tags: known to be shared by structs and enums",
            "Tags: known limits follow.",
            "Exit: the loop ends early",
            "Exit: 0 when all is well.",
            "Expect: no crash",
            "Expect: diagnostic messages in the right order",
            "Expect: the same as in a.c",
            "Stdin: unused.",
        ] {
            assert!(!is_read(line), "{line}");
        }
        for line in [
            "Flags: -DNOTE=kept. -x c",
            "flags: lib/start.o",
            "With: a.c 'b c.c'",
            "with: {dir}/helper",
            "args: to be or not to be.",
            "Tags: known, slow, needs-fpu",
            "expect: out",
            "expect: my output.txt",
            "Expect: compile-error \"is not a type.\"",
            "expect: diagnostic",
            "stdin: input",
        ] {
            assert!(is_read(line), "{line}");
        }
    }

    #[test]
    fn a_bad_directive_names_its_line() {
        for (text, fix) in [
            ("/* expects: compile-error */", "`expect`?"),
            ("# exti: 3", "`exit`?"),
            ("/* args: 'open */", "never closed"),
            ("// expect: compile-error not a type", "in quotes"),
        ] {
            assert!(Directives::from_text(text).unwrap_err().1.contains(fix), "{text}");
        }
        assert!(Directives::from_text("/* Note: width: 3 */ /* Version: 3 */").is_ok());
        assert_eq!(Directives::from_text("\n\n// exit: three").unwrap_err().0, 3);
    }
}
