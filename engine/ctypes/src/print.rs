//! Types as C text: declarators, and the definitions that they need.

use crate::declarator::join;
use crate::{
    Attributes, Declarator, Enum, Function, Length, Member, Qualifier, Record, RecordKind, Type,
};
use std::fmt::{self, Display, Formatter};

impl Type {
    /// Declares `name` to have this type, without the `;`. An empty name gives the type's name.
    pub fn declare(&self, name: &str) -> String {
        let (specifiers, declarator) = self.split(name);
        join(&specifiers, &declarator)
    }

    /// The two halves of a declaration: `("const int", "(*name)[3]")`.
    pub fn split(&self, name: &str) -> (String, String) {
        self.split_around(Declarator::new(name))
    }

    /// The same, for a declarator that has steps of its own.
    pub fn split_around(&self, declarator: Declarator) -> (String, String) {
        match self {
            Self::Void => declarator.split("void"),
            Self::Scalar(scalar) => declarator.split(scalar.name()),
            Self::Named(words) => declarator.split(words),
            Self::Typedef(typedef) => declarator.split(&typedef.name),
            Self::Enum(definition) => declarator.split(&format!("enum {}", definition.tag)),
            Self::Record(record) => match &record.tag {
                Some(tag) => declarator.split(&format!("{} {tag}", record.kind)),
                None => declarator.split(&record.to_string()),
            },
            Self::Pointer(target) => target.split_around(declarator.pointer()),
            Self::Array(element, length) => element.split_around(declarator.array(length)),
            Self::Function(function) => {
                let parameters = function.parameter_list(|_| String::new());
                function.returns.split_around(declarator.function(parameters))
            }
            Self::Qualified(qualifier, inner) => {
                inner.split_around(declarator.qualified(qualifier))
            }
        }
    }

    /// The definition of this tagged type or typedef itself, with its `;`.
    pub fn definition(&self) -> Option<String> {
        match self {
            Self::Enum(definition) => Some(format!("{definition};")),
            Self::Record(record) if record.tag.is_some() => Some(format!("{record};")),
            Self::Typedef(typedef) => {
                Some(format!("typedef {};", typedef.ty.declare(&typedef.name)))
            }
            _ => None,
        }
    }

    /// The definitions that `types` need, each once, and each after those that it needs.
    pub fn definitions<'a>(types: impl IntoIterator<Item = &'a Type>) -> Vec<String> {
        fn collect(ty: &Type, found: &mut Vec<String>) {
            for part in ty.parts() {
                collect(part, found);
            }
            if let Some(definition) = ty.definition().filter(|text| !found.contains(text)) {
                found.push(definition);
            }
        }
        let mut found = Vec::new();
        for ty in types {
            collect(ty, &mut found);
        }
        found
    }
}

impl Function {
    /// The head of a definition, where `parameter_name` names each parameter by its index.
    pub fn head(&self, name: &str, parameter_name: impl Fn(usize) -> String) -> String {
        self.returns.declare(&format!("{name}({})", self.parameter_list(parameter_name)))
    }

    fn parameter_list(&self, name: impl Fn(usize) -> String) -> String {
        let named = self.parameters.iter().enumerate().map(|(index, ty)| ty.declare(&name(index)));
        let list: Vec<_> = named.chain(self.variadic.then(|| "...".into())).collect();
        if list.is_empty() { "void".into() } else { list.join(", ") }
    }
}

/// The type's name, as in a cast.
impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.declare(""))
    }
}

/// The whole specifier on one line: `struct tag { int a; }`.
impl Display for Record {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} {{", join(&self.kind.to_string(), self.tag.as_deref().unwrap_or("")))?;
        for member in &self.members {
            write!(out, " {member};")?;
        }
        write!(out, " }}{}", self.attributes)
    }
}

/// The member's declaration, without the `;`.
impl Display for Member {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let width = self.width.map(|bits| format!(":{bits}")).unwrap_or_default();
        let declarator = format!("{}{width}", self.name.as_deref().unwrap_or(""));
        write!(out, "{}{}", self.ty.declare(&declarator), self.attributes)
    }
}

/// The whole specifier on one line: `enum tag { a, b = 3 }`.
impl Display for Enum {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let constant = |(name, value): &(String, Option<i64>)| match value {
            Some(value) => format!("{name} = {value}"),
            None => name.clone(),
        };
        let constants: Vec<_> = self.constants.iter().map(constant).collect();
        write!(out, "enum {} {{ {} }}", self.tag, constants.join(", "))
    }
}

/// Each attribute after a space, or nothing.
impl Display for Attributes {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.packed {
            out.write_str(" __attribute__((packed))")?;
        }
        match self.aligned {
            Some(bytes) => write!(out, " __attribute__((aligned({bytes})))"),
            None => Ok(()),
        }
    }
}

impl Display for Length {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Fixed(length) => write!(out, "{length}"),
            Self::Unknown => Ok(()),
            Self::Written(expression) => out.write_str(expression),
        }
    }
}

impl Display for RecordKind {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Struct => "struct",
            Self::Union => "union",
        })
    }
}

impl Display for Qualifier {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Const => "const",
            Self::Volatile => "volatile",
            Self::Restrict => "restrict",
            Self::Atomic => "_Atomic",
        })
    }
}
