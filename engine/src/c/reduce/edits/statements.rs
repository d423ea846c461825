//! Finds the statements and the braces that a program can do without.

use tree_sitter::Node;

use super::{Change, File};
use crate::c::syntax::{Declarator, children};

/// They declare no function, so a program that needs one of them does not compile without it.
const MACRO_HEADERS: [&str; 3] = ["<float.h>", "<limits.h>", "<stdint.h>"];
const INDENT: &str = "    ";

impl<'t> File<'t> {
    /// Empty statements and blocks, needless braces, and macro headers.
    pub(super) fn needless_statements(&self) -> Vec<Change> {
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

    pub(super) fn last_statement(&self) -> Option<Change> {
        let mut last = *self.main_statements()?.last()?;
        if let Some(inner) = self.callee(last).and_then(|(_, body)| children(body).pop()) {
            last = inner;
        }
        while let Some(inner) = children(last).pop().filter(|_| last.kind() == "compound_statement")
        {
            last = inner;
        }
        // Others may jump to a label.
        let is_free = last.kind() != "labeled_statement";
        (is_free && !last.has_error()).then(|| vec![(last.byte_range(), String::new())])
    }

    /// A `main` that only calls one function gives way to it.
    pub(super) fn main_in_place_of_callee(&self) -> Vec<Change> {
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
