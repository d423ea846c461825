//! The parts of a text that may be worth taking out, found by layout alone.

use std::ops::Range;

use bstr::ByteSlice;
use regex::bytes::regex;

/// Finds the lines or the tokens of a text, in order.
pub(super) type Pieces = fn(&[u8]) -> Vec<Range<usize>>;

/// Ranges of bytes that go together. They are in order, and the first is not empty.
pub(super) struct Cut(Vec<Range<usize>>);

impl Cut {
    fn of(range: Range<usize>) -> Self {
        Self(vec![range])
    }

    pub fn start(&self) -> usize {
        self.0[0].start
    }

    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        let (mut kept, mut from) = (Vec::with_capacity(text.len()), 0);
        for range in &self.0 {
            kept.extend(&text[from..range.start]);
            from = range.end;
        }
        kept.extend(&text[from..]);
        kept
    }
}

pub(super) fn lines(text: &[u8]) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |line: &[u8]| {
        end += line.len();
        end - line.len()..end
    };
    text.lines_with_terminator().map(range).collect()
}

/// Words, numbers, quoted texts and single marks, each with the spaces after it.
pub(super) fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let token_pattern =
        regex!(r#"(?-u)(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\w\x80-\xff]+|\S)[ \t]*"#);
    token_pattern.find_iter(text).map(|token| token.range()).collect()
}

/// Runs of `length` pieces, one at every `step`.
pub(super) fn runs(pieces: &[Range<usize>], length: usize, step: usize) -> Vec<Cut> {
    let run = |first: usize| {
        let last = (first + length).min(pieces.len()) - 1;
        Cut::of(pieces[first].start..pieces[last].end)
    };
    (0..pieces.len()).step_by(step).map(run).collect()
}

/// For each line that has lines indented below it: the whole block, and all but its body. A block
/// may or may not end with a line of its own, such as `end`.
pub(super) fn blocks(text: &[u8]) -> Vec<Cut> {
    let mut lines = lines(text);
    lines.retain(|line| !text[line.clone()].trim_ascii().is_empty());
    let indent = |line: &Range<usize>| line.len() - text[line.clone()].trim_ascii_start().len();
    let mut cuts = Vec::new();
    for (index, head) in lines.iter().enumerate() {
        let rest = &lines[index + 1..];
        let (body, rest) =
            rest.split_at(rest.iter().take_while(|line| indent(line) > indent(head)).count());
        let (Some(first), Some(last)) = (body.first(), body.last()) else { continue };
        let depth = indent(first) - indent(head);
        let margins = body.iter().map(|line| line.start..line.start + depth.min(indent(line)));
        let opening = Vec::from_iter([head.clone()].into_iter().chain(margins));
        cuts.extend([Cut::of(head.start..last.end), Cut(opening.clone())]);
        if let Some(end) = rest.first() {
            let frame = opening.into_iter().chain([end.clone()]);
            cuts.extend([Cut::of(head.start..end.end), Cut(frame.collect())]);
        }
    }
    cuts
}

/// For each pair of brackets: what it holds, and the pair without that. Both also with the token
/// before the pair, which may be the name of a function.
pub(super) fn brackets(text: &[u8]) -> Vec<Cut> {
    let (mut cuts, mut open, mut previous) = (Vec::new(), Vec::new(), 0);
    for token in tokens(text) {
        match text[token.start] {
            b'(' | b'[' | b'{' => open.push((previous, token.clone())),
            b')' | b']' | b'}' => {
                if let Some((name, opener)) = open.pop() {
                    let closer = token.start..token.start + 1;
                    for start in [name, opener.start] {
                        cuts.push(Cut::of(start..closer.end));
                        cuts.push(Cut(vec![start..opener.end, closer.clone()]));
                    }
                    cuts.extend(
                        (opener.end < closer.start).then(|| Cut::of(opener.end..closer.start)),
                    );
                }
            }
            _ => {}
        }
        previous = token.start;
    }
    cuts
}
