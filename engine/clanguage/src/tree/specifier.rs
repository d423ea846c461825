//! What stands before a declarator: keywords, attributes, and types with their definitions.

use super::{Declaration, Expr, Nodes, Stmt};
use diffboard_ctypes::{Member, Qualifier, Record, RecordKind, Scalar, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum Specifier {
    Keyword(String),
    /// The specifiers of this type. Its pointers, arrays and functions go into the declarator.
    Type(Type),
    /// `__typeof__` of an expression or a type name.
    TypeOf(Expr),
    /// `_Alignas`, or the `asm` that names a symbol or a register.
    Applied(&'static str, Expr),
    /// GNU attributes, after one spelling of their keyword.
    Gnu(&'static str, Vec<Attribute>),
    /// Attributes in `[[ ]]`.
    Standard(Vec<Attribute>),
    Record(Tagged, RecordKind, Vec<Stmt>),
    Enum(Tagged, Enumerators),
}

/// What follows the keyword of a struct, a union or an enum that is being defined.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tagged {
    pub attributes: Vec<Specifier>,
    /// It may be empty.
    pub tag: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Enumerators {
    pub underlying: Option<Scalar>,
    /// Only their declarators and values are written.
    pub constants: Vec<Declaration>,
    pub has_trailing_comma: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub arguments: Vec<Expr>,
}

impl Specifier {
    /// The type that it names or defines, if any.
    pub(super) fn ty(&self) -> Option<Type> {
        Some(match self {
            Self::Type(ty) => ty.clone(),
            Self::TypeOf(operand) => operand.ty.clone(),
            Self::Record(Tagged { tag, .. }, kind, items) => {
                let lists = items.iter().filter_map(|item| match item {
                    Stmt::Declaration(list) => Some(list),
                    _ => None,
                });
                let members = lists.flat_map(|list| list.each()).map(|it| Member {
                    width: it.width.as_ref().and_then(Expr::exact).map(|bits| bits as u32),
                    ..Member::new(&it.name, it.ty())
                });
                let tag = Some(tag.clone()).filter(|it| !it.is_empty());
                Record::new(*kind, tag, members.collect()).into()
            }
            Self::Enum(Tagged { tag, .. }, enumerators) => {
                Type::from(enumerators.underlying.unwrap_or(Scalar::Int))
                    .typedef(format!("enum {tag}"))
            }
            _ => return None,
        })
    }
}

impl From<Type> for Specifier {
    fn from(ty: Type) -> Self {
        Self::Type(ty)
    }
}

impl From<Qualifier> for Specifier {
    fn from(qualifier: Qualifier) -> Self {
        Self::Keyword(qualifier.to_string())
    }
}

impl Tagged {
    pub fn new(tag: &str, attributes: impl Nodes<Specifier>) -> Self {
        Self { attributes: attributes.nodes(), tag: tag.into() }
    }
}

impl From<&str> for Attribute {
    fn from(name: &str) -> Self {
        attribute(name, ())
    }
}

pub fn attribute(name: &str, arguments: impl Nodes<Expr>) -> Attribute {
    Attribute { name: name.into(), arguments: arguments.nodes() }
}

pub fn gnu(attributes: impl Nodes<Attribute>) -> Specifier {
    Specifier::Gnu("__attribute__", attributes.nodes())
}

pub fn alignas(operand: impl Into<Expr>) -> Specifier {
    Specifier::Applied("_Alignas", operand.into())
}

/// GNU C's `asm` after a declarator, which names its symbol or its register.
pub fn symbol(name: Expr) -> Specifier {
    Specifier::Applied("__asm__", name)
}

pub fn type_of(operand: impl Into<Expr>) -> Declaration {
    Specifier::TypeOf(operand.into()).into()
}

/// The definition of a struct or a union, as a type name.
pub fn record(kind: RecordKind, tag: &str, members: impl Nodes<Declaration>) -> Declaration {
    Specifier::Record(Tagged::new(tag, ()), kind, members.nodes().nodes()).into()
}

pub fn structure(tag: &str, members: impl Nodes<Declaration>) -> Declaration {
    record(RecordKind::Struct, tag, members)
}

/// A struct or a union that is named by its tag, and need not be complete.
pub fn tagged(kind: RecordKind, tag: &str) -> Type {
    Type::Named(format!("{kind} {tag}"))
}

/// The definition of an enum, as a type name.
pub fn enumeration(tag: &str, constants: impl Nodes<Declaration>) -> Declaration {
    let enumerators = Enumerators { constants: constants.nodes(), ..Enumerators::default() };
    Specifier::Enum(Tagged::new(tag, ()), enumerators).into()
}
