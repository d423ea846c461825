//! C's preprocessing tokens, for comparing two outputs of `-E`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::pattern::pattern;

/// The longest token wins, so `- -` is not `--`. A comment is not white space here: a preprocessor
/// must take it out.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?mx-u)
        (?<marker> ^ [\ \t]* \# [\ \t]* (?:line [\ \t]+)? [0-9]+ (?:[\ \t]+ " .*)? \r? $ )
        | (?:u8|[uUL])? (?: " (?:[^"\\\n]|\\.)* " | ' (?:[^'\\\n]|\\.)* ' )
        | \.? [0-9] (?:[eEpP][-+] | [\w.])*
        | (?:[\w$\x80-\xff] | \\[uU])+
        | %:%: | \.\.\. | <<=? | >>=? | -> | \+\+ | -- | && | \|\| | \#\# | // | /\*
        | <: | :> | <% | %> | %: | [-+*/%&|^<>=!]=
        | \S"#,
    )
});

/// Where each token of a text is. Line markers, such as `# 3 "a.c"`, hold none.
pub fn split(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let tokens = TOKEN.captures_iter(text).filter(|found| found.name("marker").is_none());
    tokens.map(|found| found.get_match().range())
}

/// Whether two texts are the same tokens, however they are spaced and broken into lines.
pub fn same(first: &[u8], second: &[u8]) -> bool {
    split(first).map(|token| &first[token]).eq(split(second).map(|token| &second[token]))
}

#[cfg(test)]
mod tests {
    use super::same;

    #[test]
    fn spacing_counts_only_where_it_makes_other_tokens() {
        for (first, second, is_same) in [
            ("unsigned counter = 5 - - 1;", "unsigned\n counter=5 - -1 ;\r\n", true),
            ("# 1 \"a.c\" 2\nx\n#line 7\ny", "x y", true),
            ("a+++b", "a ++ + b", true),
            ("5 - - 1", "5 --1", false),
            ("unsigned counter", "unsignedcounter", false),
            ("\"a  b\"", "\"a b\"", false),
            ("L \"a\"", "L\"a\"", false),
            ("1e +1", "1e+1", false),
            (". . .", "...", false),
            ("x /* y */", "x", false),
            ("#pragma once\nx", "x", false),
        ] {
            assert_eq!(same(first.as_bytes(), second.as_bytes()), is_same, "{first}");
        }
    }
}
