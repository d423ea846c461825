//! Any statements, written with other white space, comments, splices, tokens or macros.

use super::super::shared::*;
use crate::generate::SUFFIX;

/// The longest first.
const PUNCTUATORS: [&str; 26] = [
    "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<:", ":>", "<%", "%>",
];
const COMMENTS: [&str; 6] =
    [" /**/", " /* ' \" */", " /*/ // */", " /***\n***/", " // /* '\n", " // \\\n hidden\n"];

/// `statements` in another spelling. Directives and comments can only take line splices.
pub fn spelled_otherwise(g: &mut Generator, statements: Vec<Stmt>) -> Vec<Stmt> {
    let text = lines(&statements);
    if text.is_empty() {
        return statements;
    }
    let has_own_spelling =
        ["#", "/*", "//", "\\\n", "[[", "<:", "_Pragma"].iter().any(|it| text.contains(it));
    if g.uses(C::LineSplice, if has_own_spelling { 1.0 } else { 0.1 }) {
        return vec![Stmt::Written(spliced(g, text.trim_end().into()))];
    }
    if has_own_spelling {
        return statements;
    }
    let ways = [
        C::WhiteSpace,
        C::Comment,
        C::Digraph,
        C::GnuKeyword,
        C::MacroArgument,
        C::Macro,
        C::Pasting,
        C::IncludedFragment,
    ];
    let (way, mut tokens) = (g.choose(&ways), tokens(text.trim_end()));
    match way {
        C::Digraph | C::GnuKeyword => {
            tokens.iter_mut().for_each(|token| *token = other_spelling(token, way).into());
        }
        C::MacroArgument => {
            let name = g.name("BLOCK");
            g.write(Scope::File, format!("#define {name}(...) __VA_ARGS__"));
            return vec![Stmt::Written(format!("{name}(\n{text})"))];
        }
        C::IncludedFragment if g.take(C::RelativeInclude) => {
            let (name, start) = (g.name("part"), g.below(tokens.len()));
            let end = g.between(start + 1, tokens.len());
            // No macro's arguments may start or end in it.
            if !tokens.iter().any(|token| is_macro(token)) {
                let directive = format!("\n#include \"{name}.h\"\n");
                let part: String = tokens.splice(start..end, [directive]).collect();
                g.around.headers.push((format!("{name}.h"), part + "\n"));
            }
        }
        _ => drop(g.list(1, 8, |g, _| {
            let at = g.below(tokens.len());
            // A macro's name and its parentheses must be there when its call is read.
            if !matches!(way, C::Macro | C::Pasting)
                || !"(),".contains(&tokens[at]) && !is_macro(&tokens[at])
            {
                tokens[at] = changed(g, &tokens[at], way);
            }
        })),
    }
    vec![Stmt::Written(tokens.concat())]
}

/// `text` with line splices anywhere but in a universal character name, or after a backslash that
/// may start a splice itself.
fn spliced(g: &mut Generator, mut text: String) -> String {
    // Compilers differ on the line of a token that a splice goes through.
    if !g.used.contains(&C::LineNumber) {
        g.list(1, 12, |g, _| {
            let at = text.floor_char_boundary(g.below(text.len()));
            let word = text[..at].trim_end_matches(|it: char| it.is_ascii_alphanumeric());
            if !word.ends_with('\\') && !word.ends_with("\\\n") {
                text.insert_str(at, "\\\n");
            }
        });
    }
    text
}

fn is_macro(token: &str) -> bool {
    let is_library =
        ["va_", "atomic_", "offsetof", "alloca", "align"].iter().any(|it| token.starts_with(it));
    is_library || token.len() > 3 && token.chars().take(3).all(|it| it.is_ascii_uppercase())
}

fn changed(g: &mut Generator, token: &str, way: C) -> String {
    let is_plain =
        token.is_ascii() && !token.contains(char::is_whitespace) && !token.contains('\\');
    let halves =
        (is_plain && token.len() > 1).then(|| token.split_at(g.between(1, token.len() - 1)));
    match (way, halves) {
        (C::WhiteSpace, _) => {
            format!("{token}{}", g.pick(&["\t", "\n", "\x0c", "\x0b", "\n\x0c\n"]))
        }
        (C::Comment, _) => format!("{token}{}", g.pick(&COMMENTS)),
        (C::Macro, _) if is_plain => {
            let name = g.name("TOKEN");
            g.write(Scope::File, format!("#define {name} {token}"));
            format!(" {name} ")
        }
        (C::Pasting, Some((first, second)))
            if is_pastable(token) && !second.starts_with(SUFFIX) =>
        {
            let name = g.name("JOIN");
            g.write(Scope::File, format!("#define {name}(a, b) a ## b"));
            format!(" {name}({first}, {second}) ")
        }
        _ => token.into(),
    }
}

/// Whether both halves of `token` are tokens wherever it is cut. A helper's name stays whole.
fn is_pastable(token: &str) -> bool {
    let is_keyword = ["int", "long", "struct", "sizeof", "static", "unsigned"].contains(&token);
    is_keyword || token.ends_with(SUFFIX) || PUNCTUATORS[1..].contains(&token)
}

fn other_spelling(token: &str, way: C) -> &str {
    match (way, token) {
        (C::Digraph, "[") => "<:",
        (C::Digraph, "]") => ":>",
        (C::Digraph, "{") => "<%",
        (C::Digraph, "}") => "%>",
        (C::GnuKeyword, "const") => "__const",
        (C::GnuKeyword, "volatile") => "__volatile__",
        (C::GnuKeyword, "signed") => "__signed__",
        (C::GnuKeyword, "restrict") => "__restrict",
        _ => token,
    }
}

/// The tokens of generated text, and the white space between them.
fn tokens(mut text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    while !text.is_empty() {
        let (token, rest) = text.split_at(token_length(text));
        tokens.push(token.into());
        text = rest;
    }
    tokens
}

fn token_length(text: &str) -> usize {
    let is_in_word =
        |letter: char| letter.is_alphanumeric() || "_$\\".contains(letter) || letter == SUFFIX;
    let word = text.find(|letter| !is_in_word(letter)).unwrap_or(text.len());
    let is_number = text.trim_start_matches('.').starts_with(|it: char| it.is_ascii_digit())
        && !text.starts_with("..");
    let mut previous = ' ';
    let mut end_of = |start: usize, continues: &mut dyn FnMut(char, char) -> bool| {
        let mut letters = text[start..].char_indices();
        let end = letters
            .find(|(_, letter)| !continues(std::mem::replace(&mut previous, *letter), *letter));
        end.map_or(text.len(), |(at, _)| start + at)
    };
    match text[word..].chars().next() {
        _ if is_number => end_of(0, &mut |before, letter| {
            is_in_word(letter)
                || ".'".contains(letter)
                || "+-".contains(letter) && "eEpP".contains(before)
        }),
        Some(quote @ ('"' | '\'')) => {
            let mut is_escaped = false;
            1 + end_of(word + 1, &mut |_, letter| {
                let was_escaped = std::mem::replace(&mut is_escaped, false);
                is_escaped = letter == '\\' && !was_escaped;
                was_escaped || letter != quote
            })
        }
        _ if word > 0 => word,
        _ if text.starts_with(char::is_whitespace) => {
            end_of(0, &mut |_, letter| letter.is_whitespace())
        }
        _ => PUNCTUATORS.iter().find(|it| text.starts_with(**it)).map_or(1, |it| it.len()),
    }
}
