//! Reads the errors and warnings in what a compiler printed.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// It says more about the error or warning before it.
    Note,
}

/// What a compiler says about one line of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message<'a> {
    /// As the compiler spells it.
    pub file: &'a str,
    /// From 1.
    pub line: usize,
    /// A message that names none is an error.
    pub severity: Severity,
    pub text: &'a str,
}

/// A place as in `a.c:3:1:`, `a.c, line 3:` or `a.c(3,1)`, and the text. chibicc and its kin quote
/// the source after the place, and put the text behind a caret on the next line.
static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?mxR)
        ^ (?<file> [^\s:] [^:\n]*? )
        (?: :(?<colon>[0-9]+)(?::[0-9]+)?: | ,\ line\ (?<comma>[0-9]+): | \((?<bracket>[0-9]+)(?:,[0-9]+)?\)[:\ ] )
        (?: .*\r?\n [\ \t]* \^~* [\ \t]+ (?<marked> [[:alpha:]'`\x22\#].* ) | [\ \t]* (?<plain> .* ) )",
    )
});
static SEVERITY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)^(?:(?<warning>warning)|(?<note>note|hint|remark)|(?:fatal )?error|fatal)(?::| --) *",
    )
});

/// The messages that name a place in a file. A linker's and a driver's name none.
pub fn read(log: &str) -> impl Iterator<Item = Message<'_>> {
    MESSAGE.captures_iter(log).filter_map(|found| {
        let one_of = |names: &[&str]| names.iter().find_map(|name| found.name(name));
        let file = one_of(&["file"])?.as_str();
        if file.starts_with("In file included from ") {
            return None;
        }
        let line = one_of(&["colon", "comma", "bracket"])?.as_str().parse().ok()?;
        let text = one_of(&["marked", "plain"])?.as_str();
        let label = SEVERITY.captures(text);
        let severity = match &label {
            Some(label) if label.name("warning").is_some() => Severity::Warning,
            Some(label) if label.name("note").is_some() => Severity::Note,
            _ => Severity::Error,
        };
        let text = &text[label.map_or(0, |label| label.get_match().end())..];
        Some(Message { file, line, severity, text: text.trim_end() })
    })
}

#[cfg(test)]
mod tests {
    use super::Severity::{Error, Note, Warning};
    use super::read;

    #[test]
    fn each_compilers_way_to_name_a_place_is_read() {
        for (log, file, severity) in [
            (
                "a.c: In function 'f':\na.c:3:9: error: bad\n    3 | x ? y:1:2\n      | ^",
                "a.c",
                Error,
            ),
            ("In file included from a.c:1:\n   from b.c:2:\n/x/a.h:3: error: bad", "/x/a.h", Error),
            ("my dir/a.c:3:1: fatal error: bad\r\n", "my dir/a.c", Error),
            ("a.c:3:1: note: bad\nint x;\n^~~ ~\n", "a.c", Note),
            ("a.c, line 3: warning: bad\nerror: ccom terminated with status 1", "a.c", Warning),
            ("a.c, line 3: bad", "a.c", Error),
            ("a.c:3: int x = ;\n               ^ bad", "a.c", Error),
            ("a.c:3:7: warning -- bad", "a.c", Warning),
            ("a.c(3): bad", "a.c", Error),
            ("Compiling a.pas\na.pas(3,7) Error: bad\nFatal: Compilation aborted", "a.pas", Error),
        ] {
            let found =
                Vec::from_iter(read(log).map(|it| (it.file, it.line, it.severity, it.text)));
            assert_eq!(found, [(file, 3, severity, "bad")], "{log}");
        }
        assert_eq!(read("/usr/bin/ld: warning: a.o: missing .note.GNU-stack section").count(), 0);
    }
}
