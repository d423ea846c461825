//! Declarations, their specifiers and their initialisers as C text.

use super::separated;
use crate::tree::{Attribute, Declaration, Designator, Expr, Initialiser, Specifier, Step, Tagged};
use diffboard_ctypes::Declarator;
use std::fmt::{self, Display, Formatter};

/// The parts that are not empty, with a space between each two.
pub(super) fn spaced(parts: impl IntoIterator<Item = impl ToString>) -> String {
    let parts = parts.into_iter().map(|it| it.to_string());
    separated(parts.filter(|it| !it.is_empty()), " ")
}

impl Declaration {
    /// Its specifiers, and its first declarator with all that follows that.
    fn halves(&self) -> [String; 2] {
        let mut declarator = self.steps.iter().fold(Declarator::new(&self.name), extended);
        let specifiers = spaced(self.specifiers.iter().map(|specifier| match specifier {
            Specifier::Type(ty) => {
                let (words, whole) = ty.split_around(declarator.clone());
                declarator = Declarator::new(whole);
                words
            }
            other => other.to_string(),
        }));
        let width = self.width.iter().map(|it| format!(": {}", it.constant_expression()));
        let value = self.initialiser.iter().map(|it| format!("= {it}"));
        let first = [declarator.to_string(), spaced(&self.attributes)];
        [specifiers, spaced(first.into_iter().chain(width).chain(value))]
    }

    fn declarator(&self) -> String {
        let [_, declarator] = self.halves();
        declarator
    }
}

fn extended(declarator: Declarator, step: &Step) -> Declarator {
    match step {
        Step::Pointer => declarator.pointer(),
        Step::Array(length) => declarator.array(spaced(length.iter().map(Expr::argument))),
        Step::Function { parameters, is_variadic } => {
            let rest = if *is_variadic { ", ..." } else { "" };
            declarator.function(separated(parameters, ", ") + rest)
        }
        Step::Parentheses => declarator.parenthesised(),
        Step::Before(word) => declarator.preceded_by(word),
        Step::After(word) => declarator.followed_by(&format!(" {word}")),
    }
}

/// Without its `;`.
impl Display for Declaration {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&spaced(self.halves()))?;
        self.others.iter().try_for_each(|other| write!(out, ", {}", other.declarator()))
    }
}

impl Display for Specifier {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let defined = |keyword: String, tagged: &Tagged, base: String, body: String| {
            let body = if body.is_empty() { "{}".into() } else { format!("{{ {body} }}") };
            spaced([keyword, spaced(&tagged.attributes), tagged.tag.clone(), base, body])
        };
        out.write_str(&match self {
            Self::Keyword(word) => word.clone(),
            Self::Type(ty) => ty.to_string(),
            Self::TypeOf(operand) => format!("__typeof__({operand})"),
            Self::Applied(word, operand) => {
                format!("{word}({operand})")
            }
            Self::Gnu(keyword, list) => format!("{keyword}(({}))", separated(list, ", ")),
            Self::Standard(list) => format!("[[{}]]", separated(list, ", ")),
            Self::Record(tagged, kind, members) => {
                defined(kind.to_string(), tagged, String::new(), spaced(members))
            }
            Self::Enum(tagged, list) => {
                let base = list.underlying.map(|it| format!(": {}", it.name()));
                let constants = separated(list.constants.iter().map(Declaration::declarator), ", ");
                let comma = if list.has_trailing_comma { "," } else { "" };
                defined("enum".into(), tagged, base.unwrap_or_default(), constants + comma)
            }
        })
    }
}

impl Display for Attribute {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &self.arguments[..] {
            [] => out.write_str(&self.name),
            all => {
                write!(out, "{}({})", self.name, separated(all.iter().map(Expr::argument), ", "))
            }
        }
    }
}

impl Display for Initialiser {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Value(value) => out.write_str(&value.argument()),
            Self::List { items, has_trailing_comma } => {
                let comma = if *has_trailing_comma { "," } else { "" };
                write!(out, "{{{}{comma}}}", separated(items, ", "))
            }
            Self::Designated(designators, item) => match &designators[..] {
                [only @ Designator::Colon(_)] => write!(out, "{only} {item}"),
                _ => write!(out, "{} = {item}", separated(designators, "")),
            },
        }
    }
}

impl Display for Designator {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Member(name) => write!(out, ".{name}"),
            Self::Index(index) => write!(out, "[{}]", index.constant_expression()),
            Self::Range(first, last) => {
                write!(out, "[{} ... {}]", first.constant_expression(), last.constant_expression())
            }
            Self::Colon(name) => write!(out, "{name}:"),
        }
    }
}
