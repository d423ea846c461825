//! Edits that make a C program shorter. A few give a text that does not compile.

mod names;
mod simpler;
mod statements;
mod unparsed;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::Node;

use crate::c::syntax::{children, parse};
use crate::differential::Program;
use crate::{Result, tokens};

/// One change of a program.
pub struct Edit {
    /// What it takes out, which stays the same while other parts go.
    pub name: String,
    pub program: Program,
}

/// The program after each edit that `holds`, if any does. No edit is tried twice.
pub fn with_edits(
    start: &Program,
    edits: fn(&Program) -> Vec<Edit>,
    mut holds: impl FnMut(&Program) -> Result<bool>,
) -> Result<Option<Program>> {
    let (mut edited, mut refused) = (None, HashSet::new());
    'program: loop {
        for edit in edits(edited.as_ref().unwrap_or(start)) {
            if !refused.contains(&edit.name) && holds(&edit.program)? {
                edited = Some(edit.program);
                continue 'program;
            }
            refused.insert(edit.name);
        }
        return Ok(edited);
    }
}

/// The program without what nothing refers to, one thing at a time. None of these brings in
/// undefined behaviour, so they need no guard.
pub fn without_unused(program: &Program) -> Vec<Edit> {
    let mut edits = unused_files(program);
    for place in 0..program.files.len() {
        edits.extend(edits_of(program, place, |file| {
            let names = file.unused_names();
            [names, file.needless_statements(), file.main_in_place_of_callee()].concat()
        }));
    }
    edits
}

/// The program without the last statement that it runs, which may be the one that fails.
pub fn without_last_statement(program: &Program) -> Option<Program> {
    let edits = edits_of(program, 0, |file| Vec::from_iter(file.last_statement()));
    edits.into_iter().next().map(|edit| edit.program)
}

/// The program with something simpler in place of a part of its main file. These need a guard.
pub fn simplifications(program: &Program) -> Vec<Edit> {
    let mut edits = edits_of(program, 0, |file| file.simplifications());
    // The same words may stand in several places, and give way to several things.
    for edit in &mut edits {
        let [old, new] = [program, &edit.program].map(|it| it.main_source().lines());
        let (_, changed) = old.zip(new).find(|(old, new)| old != new).unwrap_or_default();
        edit.name += &format!("\n{}", changed.as_bstr());
    }
    edits
}

/// Those of the [`simplifications`] that put no number in the place of a part.
pub fn removals(program: &Program) -> Vec<Edit> {
    edits_of(program, 0, |file| {
        let mut changes = file.simplifications();
        changes.retain(|change| change.iter().all(|(_, new)| new.parse::<u64>().is_err()));
        changes
    })
}

/// Ranges that do not overlap, each with the text to put there.
type Change = Vec<(Range<usize>, String)>;

fn edits_of(program: &Program, place: usize, find: impl Fn(&File<'_>) -> Vec<Change>) -> Vec<Edit> {
    let (name, text) = &program.files[place];
    // A header may be a part of a statement.
    let Some(text) = str::from_utf8(text).ok().filter(|_| program.sources.contains(name)) else {
        return Vec::new();
    };
    let others = program.files.iter().filter(|it| it.0 != *name).map(|(_, text)| &text[..]);
    let others = others.chain(program.flags.words.iter().map(String::as_bytes));
    let (tree, mut mentions) = (parse(text), BTreeMap::<&str, Vec<usize>>::new());
    for token in tokens::split(text.as_bytes()) {
        mentions.entry(&text[token.clone()]).or_default().push(token.start);
    }
    let elsewhere = others.flat_map(|text| tokens::split(text).map(move |token| &text[token]));
    let file = File { text, root: tree.root_node(), mentions, elsewhere: elsewhere.collect() };
    let edit = |mut change: Change| {
        change.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        let (mut edited, mut name) = (text.to_owned(), name.clone());
        for (range, new) in change {
            name += &text[range.clone()];
            edited.replace_range(if new.is_empty() { with_line(text, range) } else { range }, &new);
        }
        let mut program = program.clone();
        program.files[place].1 = edited.into();
        Edit { name, program }
    };
    find(&file).into_iter().map(edit).collect()
}

/// The whole line, if nothing else is on it.
fn with_line(text: &str, range: Range<usize>) -> Range<usize> {
    let end = range.start + text[range.clone()].trim_end().len();
    let before = text[..range.start].trim_end_matches(' ');
    let after = text[end..].split_inclusive('\n').next().unwrap_or_default();
    match (before.is_empty() || before.ends_with('\n')) && after.trim().is_empty() {
        true => before.len()..end + after.len(),
        false => range,
    }
}

/// Each header that nothing names, and each source but the first. The linker tells if one is needed.
fn unused_files(program: &Program) -> Vec<Edit> {
    let without = |(place, (name, _)): (usize, &(String, Vec<u8>))| {
        let mut program = program.clone();
        program.files.remove(place);
        program.sources.retain(|source| source != name);
        let own = name.rsplit('/').next()?;
        let texts = program.files.iter().map(|(_, text)| String::from_utf8_lossy(text));
        let is_named =
            texts.chain(program.flags.words.iter().map(Into::into)).any(|it| it.contains(own));
        (!is_named && place > 0).then(|| Edit { name: name.clone(), program })
    };
    program.files.iter().enumerate().filter_map(without).collect()
}

struct File<'t> {
    text: &'t str,
    root: Node<'t>,
    /// Where each token stands.
    mentions: BTreeMap<&'t str, Vec<usize>>,
    /// The tokens of the other files, and of the compiler's options.
    elsewhere: BTreeSet<&'t [u8]>,
}

impl<'t> File<'t> {
    fn text_of(&self, node: Node<'_>) -> &'t str {
        &self.text[node.byte_range()]
    }

    /// What stands directly in the file or in a block, and was understood.
    fn items(&self) -> impl Iterator<Item = Node<'t>> {
        let blocks =
            descendants(self.root).into_iter().filter(|it| it.kind() == "compound_statement");
        blocks.chain([self.root]).flat_map(children).filter(|it| !it.has_error())
    }

    /// The tags and enumerators that are defined in a node.
    fn tags(&self, node: Node<'t>) -> Vec<&'t str> {
        let defines =
            |it: &Node<'_>| it.kind() == "enumerator" || it.child_by_field_name("body").is_some();
        let names = descendants(node).into_iter().filter(defines);
        names.filter_map(|it| Some(self.text_of(it.child_by_field_name("name")?))).collect()
    }
}

/// The node itself comes first.
fn descendants(node: Node<'_>) -> Vec<Node<'_>> {
    let (mut all, mut next) = (vec![node], 0);
    while let Some(node) = all.get(next) {
        all.extend(children(*node));
        next += 1;
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(text: &str) -> String {
        let mut program = Program::new("case.c", text);
        while let Some(edit) = without_unused(&program).pop() {
            program = edit.program;
        }
        String::from_utf8(program.files.remove(0).1).unwrap()
    }

    #[test]
    fn what_nothing_refers_to_goes() {
        let text = "\
#include <limits.h>
#define ONE 1
#define TWO (ONE + ONE)
struct S { int m; };
static int f(int n) { return n ? f(n - 1) : 0; }
extern int a, b, c;
static void test(void) {
    struct S s;
    s.m = TWO;
    ;
    {}
    {
        enum N { E0 };
        enum N e = E0;
        if (b)
            show(b);
    }
}
int a, b, c;
int main(void) {
    test();
    return 0;
}
";
        let left = "extern int b;\nint main(void) {\n    if (b)\n        show(b);\n    return 0;\n}\nint b;\n";
        assert_eq!(cleaned(text), left);
    }

    #[test]
    fn what_another_part_could_depend_on_stays() {
        for body in [
            "int n, unused = (n = 1); show(n);",
            "int n, unused = set(&n); show(n);",
            "int n, *p = &n; *p = 1; show(n);",
            "int n, *p = &n; p[0] = 1; show(n);",
            "struct S n, *p = &n; p->m = 1; show(n.m);",
            "int n = 1; { int n; set(&n); } show(n);",
            "goto *&&end; { int a[size()]; } end: show(1);",
            "enum { E0 } unused; show(E0);",
            "if (test()) ; show(1);",
            "show(({ 1; { show(2); } }));",
        ] {
            let text = format!("int main(void) {{ {body} }}\n");
            assert_eq!(cleaned(&text), text);
        }
    }

    #[test]
    fn other_files_keep_a_name_and_only_a_header_that_is_named_stays() {
        let mut program = Program::new("case.c", "int x, y;\n#include \"a/used.h\"\n");
        program.files.extend(
            [("a/used.h", "int *p = &x;"), ("a/spare.h", "")]
                .map(|(name, text)| (name.into(), text.into())),
        );
        let names = Vec::from_iter(without_unused(&program).into_iter().map(|it| it.name));
        assert_eq!(names, ["a/spare.h", "case.c, y"]);
    }

    #[test]
    fn statements_go_from_the_end_of_what_is_run() {
        let text = |body: &str| {
            format!("void test(void) {{{body}}}\nint main(void) {{ test(); return 0; }}")
        };
        let shorter = |body: &str| without_last_statement(&Program::new("case.c", text(body)));
        assert_eq!(
            shorter("a(); {b(); c();}").unwrap().main_source(),
            text("a(); {b(); }").as_bytes()
        );
        assert!(shorter("goto end; end: a();").is_none());
    }
}
