//! Finds the parts of a program that can give way to something simpler. These edits may change
//! what it means, so they avoid the kinds of undefined behaviour that the guard cannot see.

use std::iter::successors;

use tree_sitter::Node;

use super::{Change, File, descendants};
use crate::c::syntax::children;

/// Expressions that bind as tightly as one in parentheses.
const TIGHT: [&str; 6] = [
    "call_expression",
    "field_expression",
    "identifier",
    "number_literal",
    "parenthesized_expression",
    "subscript_expression",
];

impl<'t> File<'t> {
    /// The outer parts come first.
    pub(super) fn simplifications(&self) -> Vec<Change> {
        let (mut changes, mut nodes) = (Vec::new(), descendants(self.root));
        // The tree is no guide to a line with an extension that the parser lacks.
        let unread = nodes.iter().filter(|it| it.is_error() || it.is_missing());
        let unread = Vec::from_iter(unread.map(|it| it.start_position().row));
        nodes.retain(|it| !it.has_error() && !unread.contains(&it.start_position().row));
        for node in nodes {
            let Some(parent) = node.parent() else { continue };
            let with = |text: &str| vec![(node.byte_range(), text.to_owned())];
            changes.extend(self.removal(node, parent));
            // An argument's cast gives it the type that `printf` expects.
            if node.kind() == "cast_expression" && parent.kind() == "argument_list" {
                continue;
            }
            if node.kind().ends_with("_expression")
                && !is_statement(parent)
                && !self.is_address(node)
            {
                changes.extend(["0", "1"].map(with));
            }
            changes.extend(self.substitutes(node, parent).into_iter().map(with));
        }
        changes.extend(self.unparsed_parts());
        changes
    }

    /// Whether it is a part of what is cast to a pointer, where a number would point to nothing.
    fn is_address(&self, node: Node<'t>) -> bool {
        let casts =
            successors(node.parent(), Node::parent).filter(|it| it.kind() == "cast_expression");
        casts
            .filter_map(|it| it.child_by_field_name("type"))
            .any(|it| self.text_of(it).contains('*'))
    }

    /// Whether a statement starts or ends a `va_list`, or gives a variable its first value.
    fn is_needed(&self, statement: Node<'t>) -> bool {
        let stored = |it: Node<'t>| {
            let store = it.named_child(0).filter(|it| it.kind() == "assignment_expression")?;
            self.text_of(store).split(['.', '[', ' ']).next()
        };
        let mut earlier = successors(statement.prev_sibling(), Node::prev_sibling);
        self.text_of(statement).starts_with("va_")
            || stored(statement).is_some_and(|name| earlier.all(|it| stored(it) != Some(name)))
    }

    fn removal(&self, node: Node<'t>, parent: Node<'t>) -> Option<Change> {
        let is_optional = match node.kind() {
            "declaration" | "field_declaration" => true,
            "preproc_call" | "preproc_def" | "preproc_if" | "preproc_ifdef" | "preproc_include" => {
                true
            }
            // The parameters may be those of a function in the library.
            "type_qualifier" => {
                self.text_of(node) == "const" && parent.kind() != "parameter_declaration"
            }
            "storage_class_specifier" => parent.kind() != "function_definition",
            "return_statement" => false,
            _ => {
                is_statement(node) && parent.kind() == "compound_statement" && !self.is_needed(node)
            }
        };
        let is_comma = |it: &Node<'_>| it.kind() == ",";
        let range = if is_optional {
            let rest = self.text[node.end_byte()..].trim_start_matches(' ');
            node.start_byte()..self.text.len() - rest.len()
        } else if !matches!(parent.kind(), "declaration" | "initializer_list") {
            return None;
        } else if let Some(comma) = node.prev_sibling().filter(is_comma) {
            comma.start_byte()..node.end_byte()
        } else {
            node.start_byte()..node.next_sibling().filter(is_comma)?.next_sibling()?.start_byte()
        };
        Some(vec![(range, String::new())])
    }

    /// The texts of the parts that can stand in a node's place.
    fn substitutes(&self, node: Node<'t>, parent: Node<'t>) -> Vec<&'t str> {
        let is_operand = parent.kind().ends_with("_expression");
        let suits = |(place, part): &(usize, Node<'_>)| match node.kind() {
            "do_statement" | "for_statement" | "if_statement" | "labeled_statement"
            | "while_statement" => is_statement(*part),
            "init_declarator" => *place == 0 && parent.parent() == Some(self.root),
            "initializer_list" | "parenthesized_declarator" | "pointer_declarator" => true,
            "parenthesized_expression" => {
                !is_statement(parent) && (!is_operand || TIGHT.contains(&part.kind()))
            }
            "assignment_expression" => !self.is_needed(parent),
            "call_expression" | "field_expression" | "subscript_expression" => false,
            kind => kind.ends_with("_expression") && part.kind() != "type_descriptor",
        };
        let parts = children(node).into_iter().enumerate().filter(suits);
        parts.map(|(_, part)| self.text_of(part)).collect()
    }
}

fn is_statement(node: Node<'_>) -> bool {
    node.kind().ends_with("_statement")
}

#[cfg(test)]
mod tests {
    use super::super::simplifications;
    use crate::differential::Program;

    #[test]
    fn what_the_guard_cannot_vouch_for_stays() {
        let lines = [
            "_Atomic int n;",
            "struct S s = make(), t;",
            "t.m = s.m;",
            "va_start(list, p);",
            "*(char *)(p + 1);",
            "goto *(p[0]);",
        ];
        let text =
            format!("int puts(const char *);\nvoid f(void **p) {{\n{}\n}}\n", lines.join("\n"));
        for edit in simplifications(&Program::new("case.c", text)) {
            let text = str::from_utf8(edit.program.main_source()).unwrap();
            let has = |part: &&str| text.contains(part);
            let unsound = ["puts(char", "\nint n;", "S s,", " t;\nva_", "\ns.m;", "*)0", "*)(0)"];
            assert!(!unsound.iter().any(has), "{text}");
            assert!(["va_start(", "goto *(p[0]);"].iter().all(has), "{text}");
        }
    }

    #[test]
    fn each_edit_takes_out_one_part_and_has_its_own_name() {
        let edits = simplifications(&Program::new("case.c", "static int a = -(b + b), *c;\n"));
        let texts = edits.iter().map(|it| str::from_utf8(it.program.main_source()).unwrap());
        let expected = "|int a = -(b + b), *c;|static int *c;|static int a, *c;\
            |static int a = -(b + b);|static int a = -(b + b), c;|static int a = 0, *c;\
            |static int a = 1, *c;|static int a = (b + b), *c;|static int a = -0, *c;\
            |static int a = -1, *c;|static int a = -(0), *c;|static int a = -(1), *c;\
            |static int a = -(b), *c;|static int a = -(b), *c;";
        assert_eq!(Vec::from_iter(texts.map(str::trim_end)).join("|"), expected);
        let names = std::collections::HashSet::<_>::from_iter(edits.iter().map(|it| &it.name));
        assert_eq!(names.len(), edits.len() - 1, "only the last two give one text");
    }
}
