//! Finds the names that nothing reads, with all that declares them or stores to them.

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::Node;

use super::{Change, File, descendants};
use crate::c::syntax::Declarator;

/// A part of the text that only serves `name`: it declares it, or stores to it.
struct Serving<'t> {
    name: &'t str,
    range: Range<usize>,
    /// The tags and enumerators that would go with it.
    others: Vec<&'t str>,
}

impl<'t> File<'t> {
    pub(super) fn unused_names(&self) -> Vec<Change> {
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
