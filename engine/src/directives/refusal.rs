//! What `expect: compile-error` and `expect: diagnostic` ask of the compiler's message.

use std::path::Path;

use bstr::ByteSlice;
use diffboard_manifest::{Bucket, Side};
use regex::bytes::regex;

use crate::lab::{Failure, Observed, gist};
use crate::messages::{self, Message, Severity};
use crate::toolchain::split;
use crate::{Finding, Signature, Verdict, input};

/// The bucket of a case that the compiler objects to in other words than those expected.
pub const WRONG_MESSAGE: (&str, &str) =
    ("WRONG_MESSAGE", "{subject} objects to the program, but not with the expected message.");
const HEADER_EXTENSIONS: [&str; 4] = ["h", "hpp", "inc", "def"];

/// A case's own files, by path, with their contents.
pub(super) type Files<'a> = &'a [(String, Vec<u8>)];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Refusal {
    /// Whether the compiler may build the program, as long as it warns.
    pub accepts_warning: bool,
    /// What the message must hold.
    pub text: Option<String>,
}

/// How a compiler falls short of a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Accepted,
    /// It failed, and did not say why.
    Silent,
    OtherWords,
}

impl Refusal {
    /// Nothing if the value of `expect` names a file.
    pub(super) fn read(value: &str) -> Result<Option<Self>, String> {
        let (word, rest) = value.trim().split_once([' ', '\t']).unwrap_or((value.trim(), ""));
        let accepts_warning = match &*word.to_lowercase() {
            "compile-error" => false,
            "diagnostic" => true,
            _ => return Ok(None),
        };
        let text = match &split(rest)?[..] {
            [] => None,
            [text] => Some(text.clone()),
            _ => return Err(format!("put the message in quotes, as in `{word} \"some words\"`")),
        };
        Ok(Some(Self { accepts_warning, text }))
    }

    /// What is done to the program, for a title.
    pub fn participle(&self) -> &'static str {
        if self.accepts_warning { "diagnosed" } else { "refused" }
    }

    /// What the compiler must do.
    pub fn demand(&self) -> &'static str {
        if self.accepts_warning {
            "warns of it, or refuses it"
        } else {
            "refuses it with a message"
        }
    }

    pub fn shortfall(&self, is_refused: bool, log: &str, own: Files<'_>) -> Option<Shortfall> {
        let is_about_case = |message: Message<'_>| {
            message.severity != Severity::Note && other_header(&message, own).is_none()
        };
        let objects =
            is_refused || (self.accepts_warning && messages::read(log).any(is_about_case));
        match objects {
            false => Some(Shortfall::Accepted),
            true if log.trim().is_empty() => Some(Shortfall::Silent),
            true => (!self.has_text(log, own)).then_some(Shortfall::OtherWords),
        }
    }

    /// The skip for a case that the reference does not object to. It may use its own words.
    pub fn vet(&self, is_refused: bool, log: &str, own: Files<'_>) -> Option<Verdict> {
        let reason = match self.accepts_warning {
            true => "it expects a diagnostic, and the reference gives none",
            false => "it expects a compile error, and the reference builds it",
        };
        let is_accepted = self.shortfall(is_refused, log, own) == Some(Shortfall::Accepted);
        is_accepted.then(|| Verdict::skip(reason))
    }

    /// The diff for [`Shortfall::OtherWords`].
    pub fn other_words<T>(
        &self,
        seen: &Observed<T>,
        oracle: &str,
        name: &str,
        log: &str,
    ) -> Verdict {
        let text = self.text.as_deref().unwrap_or_default();
        let title = format!("the message for {name} lacks `{text}`");
        let first =
            messages::read(log).find(|it| it.severity == Severity::Error || self.accepts_warning);
        let finding = Finding {
            bucket: Bucket::OutputDiff,
            signature: Signature::new(&format!("{oracle} {name} wrong message"), title),
            answer: first.map(|it| it.text.into()).or_else(|| gist(log)).unwrap_or_default(),
            expected: format!("a message with `{text}`"),
        };
        Verdict::against_truth(seen, |_| Some(finding)).bucket(WRONG_MESSAGE.0)
    }

    /// The failure of a compiler that stopped at a header which is not the case's own, and so never
    /// came to the case's fault. A case that is about such a header names it in its text.
    pub fn stop_in_header(&self, side: Side, log: &str, own: Files<'_>) -> Option<Failure> {
        let mut messages = messages::read(log).skip_while(|it| it.severity != Severity::Error);
        let header = other_header(&messages.next()?, own)?;
        // A header's macro may be misused, or its declaration contradicted, by the case.
        let mut notes = messages.take_while(|it| it.severity == Severity::Note);
        let is_meant = self.text.as_ref().is_some_and(|text| text.contains(&header));
        if is_meant || notes.any(|note| other_header(&note, own).is_none()) {
            return None;
        }
        let what = format!("stopped at {header}, which is not the case's own header");
        Some(Failure { log: log.into(), ..Failure::new(side, Bucket::CompileFail, what) })
    }

    /// Whether the log has the text in the compiler's own words: not in the name of a file, nor in
    /// a line that it quotes from the source.
    fn has_text(&self, log: &str, own: Files<'_>) -> bool {
        let Some(text) = &self.text else { return true };
        let lines = own.iter().flat_map(|(_, content)| content.lines());
        let quotable = lines.map(|line| line.trim_ascii().to_str_lossy());
        let paths = own.iter().map(|(path, _)| path.into());
        let names = own.iter().map(|(path, _)| name(path).into());
        let borrowed = quotable.chain(paths).chain(names);
        let borrowed = borrowed.filter(|it| it.contains(text) && it != text);
        // gcc's quotation marks depend on the locale.
        let log = log.replace(['‘', '’'], "'");
        borrowed
            .fold(log, |log, it| log.replace(&*it, "\n"))
            .contains(&text.replace(['‘', '’'], "'"))
    }
}

/// The name of the header that a message is in, or that its line asks the system for, unless that
/// is one of the case's own files.
fn other_header(message: &Message<'_>, own: Files<'_>) -> Option<String> {
    let include = regex!(r"(?-u)^\s*#\s*include\s*<([^>]+)>\s*(?:$|/[/*])");
    let file = name(message.file);
    match own.iter().find(|(path, _)| name(path) == file) {
        Some((_, content)) => {
            let line = content.lines().nth(message.line.checked_sub(1)?)?;
            Some(include.captures(line)?[1].to_str_lossy().into())
        }
        None => input::has_extension(Path::new(file), &HEADER_EXTENSIONS).then(|| file.into()),
    }
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own() -> [(String, Vec<u8>); 2] {
        let source = "#include <stdatomic.h>\nconst int x = ;\n";
        [("t/const.c".into(), source.into()), ("t/own.h".into(), "int y = ;".into())]
    }

    fn refusal(value: &str) -> Refusal {
        Refusal::read(value).unwrap().unwrap()
    }

    #[test]
    fn a_stop_at_anothers_header_is_no_refusal() {
        let stops =
            |value, log| refusal(value).stop_in_header(Side::Subject, log, &own()).is_some();
        let missing = "t/const.c:1: error: include file 'stdatomic.h' not found";
        for log in [missing, "/usr/include/stdatomic.h, line 9: syntax error\nconst.c, line 2: bad"]
        {
            assert!(stops("compile-error", log) && stops("compile-error 'error'", log), "{log}");
        }
        for log in [
            "./t/own.h:1:9: error: bad",
            "/x/a.h:1:1: warning: old\nt/const.c:2:1: error: bad",
            "/x/a.h:1:1: error: bad\nt/const.c:2:1: note: in expansion of macro 'M'",
            "renamed.c:70: error: bad",
            "ld: multiple definition of `x'",
        ] {
            assert!(!stops("compile-error", log), "{log}");
        }
        assert!(!stops("compile-error stdatomic.h", missing));
    }

    #[test]
    fn only_a_warning_about_the_case_is_a_diagnostic() {
        let is_met = |value, log| refusal(value).shortfall(false, log, &own()).is_none();
        assert!(is_met("diagnostic", "t/const.c:2: warning: bad"));
        assert!(!is_met("compile-error", "t/const.c:2: warning: bad"));
        assert!(!is_met("diagnostic", "/x/a.h:2: warning: old\nld: warning: no stack note"));
    }

    #[test]
    fn the_text_is_not_found_in_a_name_or_a_quoted_line() {
        let log = "t/const.c:2:15: error: expected ‘;’\n    2 | const int x = ;\n";
        for (text, is_found) in [("const", false), ("expected ';'", true), ("const.c:2", true)] {
            let value = format!("compile-error \"{text}\"");
            assert_eq!(refusal(&value).has_text(log, &own()), is_found, "{text}");
        }
    }
}
