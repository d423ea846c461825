//! Holds a test's output against the expected one.

use bstr::ByteSlice;
use regex::bytes::regex;

use super::prepared::Prepared;
use super::settings::Whitespace;
use super::test::{Test, file_name};
use crate::tokens;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The first line at which an output is wrong.
pub(super) struct Difference {
    /// From 1.
    pub line: usize,
    /// Absent past the end of the text.
    pub actual: Option<Vec<u8>>,
    pub expected: Option<Vec<u8>>,
    pub is_only_one: bool,
}

impl Prepared {
    /// Whether the expected file holds the compiler's messages: it has a line that starts with a
    /// source's name and a position, or the suite says that it always does.
    pub fn expects_diagnostics(&self) -> bool {
        let Some(expected) = &self.expected else { return false };
        let names = Vec::from_iter(self.test.sources().map(|source| file_name(source)));
        let is_message = |line: &[u8]| {
            let place = line.split(|byte| b":(,".contains(byte)).next().unwrap_or_default();
            let name = place.rsplit_str("/").next().unwrap_or_default();
            place.len() < line.len() && names.iter().any(|known| known.as_bytes() == name)
        };
        self.diagnostics.unwrap_or_else(|| expected.lines().any(is_message))
    }

    /// The text to hold against the expected file, free of what depends on where the test ran.
    /// Unless the suite decides, the compiler's messages are in it if that is what the file has.
    pub fn comparable(&self, diagnostics: &str, output: &[u8]) -> Vec<u8> {
        let alone = self.cleaned(output);
        let setting = self.diagnostics;
        if diagnostics.is_empty() || setting == Some(false) {
            return alone;
        }
        let both = self.cleaned(&[diagnostics.as_bytes(), b"\n", output].concat());
        let is_right = |text: &[u8]| self.expected.is_some() && self.difference(text).is_none();
        let wants_both = setting == Some(true)
            || (!is_right(&alone) && (is_right(&both) || self.expects_diagnostics()));
        if wants_both { both } else { alone }
    }

    pub fn cleaned(&self, output: &[u8]) -> Vec<u8> {
        let replacements = self.test.settings.replace.iter();
        replacements.fold(self.normalised(output), |text, (pattern, replacement)| {
            pattern.replace_all(&text, replacement.as_bytes()).into_owned()
        })
    }

    /// Gives lines LF ends. A lone CR ends a line only if the expected file has no other kind.
    fn normalised(&self, text: &[u8]) -> Vec<u8> {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).replace("\r\n", "\n");
        let has_cr_ends = |file: &Vec<u8>| file.contains(&b'\r') && !file.contains(&b'\n');
        let is_cr = self.expected.as_ref().is_some_and(has_cr_ends);
        without_folders(&self.test, if is_cr { text.replace("\r", "\n") } else { text })
    }

    /// The expected file, in the form that [`Self::comparable`] gives an output.
    pub fn expected_text(&self) -> Option<Vec<u8>> {
        self.expected.as_ref().map(|expected| self.normalised(expected))
    }

    /// Nothing if the text is right, or no text is expected.
    pub fn difference(&self, text: &[u8]) -> Option<Difference> {
        let whitespace = self.test.settings.whitespace.unwrap_or_default();
        let expected = self.expected_text()?;
        if whitespace == Whitespace::Tokens {
            return token_difference(text, &expected);
        }
        let (actual, expected) = (lines(text, whitespace), lines(&expected, whitespace));
        let key =
            |lines: &[&[u8]], index: usize| lines.get(index).map(|it| squeezed(it, whitespace));
        let mut wrong = (0..actual.len().max(expected.len()))
            .filter(|index| key(&actual, *index) != key(&expected, *index));
        let first = wrong.next()?;
        Some(Difference {
            line: first + 1,
            actual: actual.get(first).map(|line| line.to_vec()),
            expected: expected.get(first).map(|line| line.to_vec()),
            is_only_one: wrong.next().is_none(),
        })
    }
}

/// The lines of the first token that is wrong.
fn token_difference(actual: &[u8], expected: &[u8]) -> Option<Difference> {
    let [ours, theirs] = [actual, expected].map(|text| {
        let numbered = tokens::split(text).scan((1, 0), |(line, counted), token| {
            (*line, *counted) =
                (*line + text[*counted..token.start].find_iter("\n").count(), token.start);
            Some((&text[token], *line))
        });
        numbered.unzip::<_, _, Vec<_>, Vec<_>>()
    });
    let mut wrong =
        (0..ours.0.len().max(theirs.0.len())).filter(|at| ours.0.get(*at) != theirs.0.get(*at));
    let first = wrong.next()?;
    let line_of =
        |text: &[u8], lines: &[usize]| Some(text.lines().nth(lines.get(first)? - 1)?.to_vec());
    Some(Difference {
        line: ours.1.get(first).copied().unwrap_or(actual.lines().count() + 1),
        actual: line_of(actual, &ours.1),
        expected: line_of(expected, &theirs.1),
        is_only_one: wrong.next().is_none(),
    })
}

fn lines(text: &[u8], whitespace: Whitespace) -> Vec<&[u8]> {
    let text = if whitespace == Whitespace::Exact { text } else { text.trim_ascii_end() };
    text.lines().collect()
}

/// A line without the white space that does not count.
fn squeezed(line: &[u8], whitespace: Whitespace) -> Vec<u8> {
    let mut line =
        if whitespace == Whitespace::Exact { line } else { line.trim_ascii_end() }.to_vec();
    match whitespace {
        Whitespace::Exact | Whitespace::Trailing | Whitespace::Tokens => {}
        Whitespace::Amount => {
            line.iter_mut().filter(|byte| byte.is_ascii_whitespace()).for_each(|byte| *byte = b' ');
            line.dedup_by(|next, last| *next == b' ' && *last == b' ');
        }
        Whitespace::All => line.retain(|byte| !byte.is_ascii_whitespace()),
    }
    line
}

/// Leaves only the name of a file that lies beside the test.
fn without_folders(test: &Test, text: Vec<u8>) -> Vec<u8> {
    // Lua, for one, prints only the end of a long path.
    let cut_path = regex!(r"(?-u)\.\.\.([^\s:]*/)([^\s:/]+:[0-9]+)");
    let whole = format!("{}/", test.folder().display());
    let uncut = |found: &regex::bytes::Captures<'_>| {
        found[if whole.as_bytes().ends_with(&found[1]) { 2 } else { 0 }].to_vec()
    };
    let mut text = cut_path.replace_all(&text, uncut).into_owned();
    for folder in [test.folder(), &test.top].into_iter().filter(|it| it.parent().is_some()) {
        text = text.replace(format!("{}/", folder.display()), "");
    }
    let folder = format!("{}/", test.relative(test.folder()));
    if folder == "/" {
        return text;
    }
    let mut pieces = text.split_str(&folder);
    let mut kept = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let name = piece.split(|byte| b":(,\"' \n".contains(byte)).next().unwrap_or_default();
        if !name.to_path().is_ok_and(|name| test.folder().join(name).is_file()) {
            kept.extend(folder.bytes());
        }
        kept.extend(piece);
    }
    kept
}
