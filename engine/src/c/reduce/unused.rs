//! Edits that take out of a C program what plays no part in it. Unlike cvise's, none brings in
//! undefined behaviour, so they need no guard. A few give a text that does not compile.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::Node;

use crate::c::syntax::{Declarator, children, parse};
use crate::differential::Program;
use crate::tokens;

/// They declare no function, so a program that needs one of them does not compile without it.
const MACRO_HEADERS: [&str; 3] = ["<float.h>", "<limits.h>", "<stdint.h>"];
const INDENT: &str = "    ";

/// One change of a program.
pub struct Edit {
    /// What it takes out, which stays the same while other parts go.
    pub name: String,
    pub program: Program,
}

/// The program without what nothing refers to, one thing at a time.
pub fn without_unused(program: &Program) -> Vec<Edit> {
    let mut edits = unused_headers(program);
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

fn unused_headers(program: &Program) -> Vec<Edit> {
    let without = |(place, (name, _)): (usize, &(String, Vec<u8>))| {
        let mut program = program.clone();
        program.files.remove(place);
        let own = name.rsplit('/').next()?;
        let texts = program.files.iter().map(|(_, text)| String::from_utf8_lossy(text));
        let is_named =
            texts.chain(program.flags.words.iter().map(Into::into)).any(|it| it.contains(own));
        (!is_named && !program.sources.contains(name)).then(|| Edit { name: name.clone(), program })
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

/// A part of the text that only serves `name`: it declares it, or stores to it.
struct Serving<'t> {
    name: &'t str,
    range: Range<usize>,
    /// The tags and enumerators that would go with it.
    others: Vec<&'t str>,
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

    fn unused_names(&self) -> Vec<Change> {
        let mut by_name = BTreeMap::<&str, Vec<Serving<'_>>>::new();
        for part in self.items().flat_map(|item| self.servings(item)) {
            by_name.entry(part.name).or_default().push(part);
        }
        let is_unused = |parts: &Vec<Serving<'_>>| {
            let is_within = |at: &usize| parts.iter().any(|part| part.range.contains(at));
            let mut names = parts.iter().flat_map(|part| part.others.iter().chain([&part.name]));
            names.all(|name| {
                *name != "main"
                    && !self.elsewhere.contains(name.as_bytes())
                    && self.mentions.get(name).is_some_and(|places| places.iter().all(is_within))
            })
        };
        let change = |parts: Vec<Serving<'_>>| {
            let ranges = Vec::from_iter(parts.into_iter().map(|part| part.range));
            let is_outermost = |range: &Range<usize>| {
                ranges.iter().all(|other| other == range || !other.contains(&range.start))
            };
            ranges
                .iter()
                .filter(|it| is_outermost(it))
                .map(|it| (it.clone(), String::new()))
                .collect()
        };
        by_name.into_values().filter(is_unused).map(change).collect()
    }

    fn servings(&self, item: Node<'t>) -> Vec<Serving<'t>> {
        let whole = |name, others| vec![Serving { name, range: item.byte_range(), others }];
        let field = |name| item.child_by_field_name(name).map(|it| self.text_of(it).trim());
        match item.kind() {
            "preproc_def" | "preproc_function_def" => {
                whole(field("name").unwrap_or_default(), vec![])
            }
            "preproc_call" if field("directive") == Some("#undef") => {
                whole(field("argument").unwrap_or_default(), vec![])
            }
            "function_definition" => {
                let name = Declarator::all_of(item, self.text).first().map_or("", |it| it.name);
                whole(name, item.child_by_field_name("type").map_or(vec![], |it| self.tags(it)))
            }
            "declaration" | "type_definition" => self.declarators(item),
            "struct_specifier" | "union_specifier" | "enum_specifier" => {
                let (tags, end) =
                    (self.tags(item), item.next_sibling().filter(|it| it.kind() == ";"));
                let part = |(name, end): (&&'t str, Node<'_>)| Serving {
                    name,
                    range: item.start_byte()..end.end_byte(),
                    others: tags.clone(),
                };
                Vec::from_iter(tags.first().zip(end).map(part))
            }
            "expression_statement" => match item.named_child(0).and_then(stored_variable) {
                Some(variable) => whole(self.text_of(variable), self.tags(item)),
                None => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// Each with its comma, or with the whole declaration if it is the only one.
    fn declarators(&self, declaration: Node<'t>) -> Vec<Serving<'t>> {
        let nodes = Vec::from_iter(
            declaration.children_by_field_name("declarator", &mut declaration.walk()),
        );
        let names = Declarator::all_of(declaration, self.text).into_iter().map(|it| it.name);
        let part = |(place, name): (usize, &'t str)| {
            let (own, range) = match (place.checked_sub(1), nodes.get(place + 1)) {
                (None, None) => (declaration, declaration.byte_range()),
                (None, Some(next)) => (nodes[0], nodes[0].start_byte()..next.start_byte()),
                (Some(before), _) => {
                    (nodes[place], nodes[before].end_byte()..nodes[place].end_byte())
                }
            };
            (!has_effect(own)).then(|| Serving { name, range, others: self.tags(own) })
        };
        names.enumerate().filter_map(part).collect()
    }

    /// The tags and enumerators that are defined in a node.
    fn tags(&self, node: Node<'t>) -> Vec<&'t str> {
        let defines =
            |it: &Node<'_>| it.kind() == "enumerator" || it.child_by_field_name("body").is_some();
        let names = descendants(node).into_iter().filter(defines);
        names.filter_map(|it| Some(self.text_of(it.child_by_field_name("name")?))).collect()
    }

    /// Empty statements and blocks, needless braces, and macro headers.
    fn needless_statements(&self) -> Vec<Change> {
        let change = |item: Node<'t>| {
            let path = item.child_by_field_name("path").map(|it| self.text_of(it));
            let new = match item.kind() {
                "preproc_include" if MACRO_HEADERS.contains(&path?) => String::new(),
                "expression_statement" | "compound_statement" if item.named_child_count() == 0 => {
                    String::new()
                }
                "compound_statement" if self.needs_no_braces(item) => {
                    let inside = self.text_of(item).strip_prefix('{')?.strip_suffix('}')?.trim();
                    let indented = format!("\n{INDENT}");
                    let starts_a_line = inside.starts_with('#');
                    (!starts_a_line).then(|| inside.replace(&indented, "\n"))?
                }
                _ => return None,
            };
            Some(vec![(item.byte_range(), new)])
        };
        self.items().filter_map(change).collect()
    }

    /// What follows a block must not come into the scope of its names, and `({ ... })` has a value.
    fn needs_no_braces(&self, block: Node<'t>) -> bool {
        let is_value = |it: Node<'_>| it.kind() == "parenthesized_expression";
        let is_last = block.next_named_sibling().is_none_or(|it| self.text_of(it) == "return 0;");
        let has_names = children(block).iter().any(|it| !it.kind().ends_with("_statement"))
            || !self.tags(block).is_empty();
        (is_last || !has_names) && !block.parent().and_then(|it| it.parent()).is_some_and(is_value)
    }

    fn function(&self, name: &str) -> Option<(Node<'t>, Node<'t>)> {
        let is_it = |it: &Node<'t>| {
            it.kind() == "function_definition"
                && Declarator::all_of(*it, self.text).first().is_some_and(|it| it.name == name)
        };
        let function = children(self.root).into_iter().find(is_it)?;
        Some((function, function.child_by_field_name("body")?))
    }

    /// The statements of `main` before its final `return 0;`.
    fn main_statements(&self) -> Option<Vec<Node<'t>>> {
        let mut statements = children(self.function("main")?.1);
        let is_called =
            self.mentions.get("main")?.len() > 1 || self.elsewhere.contains(&b"main"[..]);
        (self.text_of(statements.pop()?) == "return 0;" && !is_called).then_some(statements)
    }

    /// The function that a statement calls without arguments, if nothing else names it.
    fn callee(&self, statement: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
        let name = self.text_of(statement).strip_suffix("();")?;
        let is_only_call =
            self.mentions.get(name)?.len() == 2 && !self.elsewhere.contains(name.as_bytes());
        self.function(name).filter(|_| is_only_call)
    }

    fn last_statement(&self) -> Option<Change> {
        let mut last = *self.main_statements()?.last()?;
        if let Some(inner) = self.callee(last).and_then(|(_, body)| children(body).pop()) {
            last = inner;
        }
        while let Some(inner) = children(last).pop().filter(|_| last.kind() == "compound_statement")
        {
            last = inner;
        }
        // Others may jump to a label, and a `return` keeps its caller from reading no value.
        let is_free = !["labeled_statement", "return_statement"].contains(&last.kind());
        (is_free && !last.has_error()).then(|| vec![(last.byte_range(), String::new())])
    }

    /// A `main` that only calls one function gives way to it.
    fn main_in_place_of_callee(&self) -> Vec<Change> {
        let change = || {
            let [call] = self.main_statements()?[..] else { return None };
            let ((main, main_body), (callee, body)) = (self.function("main")?, self.callee(call)?);
            let returns =
                self.mentions.get("return")?.iter().any(|at| body.byte_range().contains(at));
            let head = &self.text[main.start_byte()..main_body.start_byte()];
            let statements = self.text_of(body).strip_suffix('}')?.trim_end();
            let joined = format!("{head}{statements}\n{INDENT}return 0;\n}}");
            (!returns)
                .then(|| vec![(callee.byte_range(), joined), (main.byte_range(), String::new())])
        };
        Vec::from_iter(change())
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

fn has_effect(node: Node<'_>) -> bool {
    let kinds =
        ["call_expression", "assignment_expression", "update_expression", "compound_statement"];
    descendants(node).iter().any(|it| kinds.contains(&it.kind()))
}

/// The variable that an expression stores to, or to a member of, if it does nothing else.
fn stored_variable(expression: Node<'_>) -> Option<Node<'_>> {
    let field = |name| expression.child_by_field_name(name);
    let mut place = field("left").filter(|_| expression.kind() == "assignment_expression")?;
    while place.child_by_field_name("operator").is_some_and(|it| it.kind() == ".") {
        place = place.child_by_field_name("argument")?;
    }
    (place.kind() == "identifier" && !has_effect(field("right")?)).then_some(place)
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
