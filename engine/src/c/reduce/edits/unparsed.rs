//! Finds parts that can go by their tokens alone, since the parser reads neither the text of a
//! macro nor every extension.

use std::ops::Range;

use regex::regex;

use super::{Change, File};
use crate::tokens;

/// Each has a list in brackets after it, any item of which may go.
const WITH_LISTS: [&str; 3] = ["_Generic", "__attribute", "__attribute__"];

impl File<'_> {
    pub(super) fn unparsed_parts(&self) -> Vec<Change> {
        let comment_or_unnamed_bit_field = regex!(r"(?s)/\*.*?\*/ ?|(?:\b[a-z]+ )+:[0-9]+; ");
        let prefix = regex!(r#"\b(u8|[uUL])""#);
        let whole = comment_or_unnamed_bit_field.find_iter(self.text).map(|it| it.range());
        let prefixes = prefix.find_iter(self.text).map(|it| it.start()..it.end() - 1);
        let single = self.list_parts().into_iter().chain(whole).chain(prefixes);
        let all = self.directives().into_iter().chain(single.map(|range| vec![range]));
        let cuts = all.map(|ranges| ranges.into_iter().map(|it| (it, String::new())).collect());
        cuts.chain(self.usual_spellings()).collect()
    }

    /// `__typeof__` for `__typeof`, and the like.
    fn usual_spellings(&self) -> impl Iterator<Item = Change> {
        let keyword =
            regex!(r"\b__(?:alignof|asm|attribute|const|inline|restrict|signed|typeof|volatile)\b");
        keyword.find_iter(self.text).map(|it| vec![(it.range(), format!("{}__", it.as_str()))])
    }

    /// Each definition of a macro, and all of a conditional but its first group.
    fn directives(&self) -> Vec<Vec<Range<usize>>> {
        let directive = regex!(r"(?m)^[ \t]*#[ \t]*(define|if|el|endif)(?:.*\\\r?\n)*.*");
        let (mut parts, mut open) = (Vec::new(), Vec::new());
        for found in directive.captures_iter(self.text) {
            let line = found.get_match().range();
            match &found[1] {
                "define" if self.root.has_error() => parts.push(vec![line]),
                "if" => open.push((line, None)),
                "el" => _ = open.last_mut().map(|(_, rest)| rest.get_or_insert(line.start)),
                "endif" => parts.extend(
                    open.pop()
                        .map(|(first, rest)| vec![first, rest.unwrap_or(line.start)..line.end]),
                ),
                _ => {}
            }
        }
        parts
    }

    /// Each attribute specifier, and each item but the first of a list.
    fn list_parts(&self) -> Vec<Range<usize>> {
        let tokens = Vec::from_iter(tokens::split(self.text.as_bytes()));
        let mut parts = Vec::new();
        for (place, word) in tokens.iter().enumerate() {
            let name = &self.text[word.clone()];
            if !WITH_LISTS.contains(&name) {
                continue;
            }
            let is_attribute = name != "_Generic";
            let (list_depth, mut depth, mut comma) = (1 + usize::from(is_attribute), 0, None);
            for token in &tokens[place + 1..] {
                let text = &self.text[token.clone()];
                if depth == list_depth && matches!(text, "," | ")") {
                    parts.extend(comma.replace(token.start).map(|start| start..token.start));
                }
                match text {
                    "(" | "{" => depth += 1,
                    ")" | "}" if depth > 1 => depth -= 1,
                    ")" if is_attribute => {
                        parts.push(self.text[..word.start].trim_end_matches(' ').len()..token.end);
                        break;
                    }
                    ")" => break,
                    _ => {}
                }
            }
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::super::edits_of;
    use crate::differential::Program;

    fn edited(text: &str) -> Vec<String> {
        let edits = edits_of(&Program::new("case.c", text), 0, |file| file.unparsed_parts());
        edits.iter().map(|it| String::from_utf8_lossy(it.program.main_source()).into()).collect()
    }

    #[test]
    fn an_item_of_a_list_goes_with_its_comma_also_in_a_macro() {
        assert_eq!(
            edited("#define T(e) _Generic(e, int: f(1, 2), \\\n long: 3)\n"),
            [
                "#define T(e) _Generic(e, \\\n long: 3)\n",
                "#define T(e) _Generic(e, int: f(1, 2))\n"
            ]
        );
        assert_eq!(
            edited("enum { a __attribute__((x(1, 2), y)) };"),
            ["enum { a __attribute__((x(1, 2))) };", "enum { a };"]
        );
    }

    #[test]
    fn a_conditional_gives_way_to_its_first_group() {
        assert_eq!(
            edited("#if A\n#ifdef B\nb;\n#endif\n#elif C\nc;\n#else\nd;\n#endif\n"),
            ["#if A\nb;\n#elif C\nc;\n#else\nd;\n#endif\n", "#ifdef B\nb;\n#endif\n"]
        );
    }

    #[test]
    fn comments_and_the_prefixes_of_strings_go() {
        assert_eq!(edited("f(/* a */ L\"b\");"), ["f(L\"b\");", "f(/* a */ \"b\");"]);
    }

    #[test]
    fn an_unnamed_bit_field_goes_and_a_keyword_gets_its_usual_spelling() {
        assert_eq!(
            edited("struct { __typeof(0) a:1; unsigned int :3; };"),
            ["struct { __typeof(0) a:1; };", "struct { __typeof__(0) a:1; unsigned int :3; };"]
        );
    }
}
