//! The types, and how to build and take apart one.

use crate::Scalar;
use std::sync::Arc;

/// A C type. It is cheap to clone, and carries the definitions that it needs.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Pointer(Arc<Type>),
    Array(Arc<Type>, Length),
    Function(Arc<Function>),
    Enum(Arc<Enum>),
    Record(Arc<Record>),
    Typedef(Arc<Typedef>),
    Qualified(Qualifier, Arc<Type>),
    /// Specifiers that are defined elsewhere and printed as they are: `size_t`, `struct node`.
    Named(String),
}

/// What stands between an array's brackets.
#[derive(Clone, Debug, PartialEq)]
pub enum Length {
    Fixed(usize),
    /// `[]`: a flexible array member, or a length that the initialiser gives.
    Unknown,
    /// An expression, such as the length of a variable-length array.
    Written(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    Const,
    Volatile,
    Restrict,
    Atomic,
}

/// A prototype.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub returns: Type,
    pub parameters: Vec<Type>,
    pub variadic: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    pub tag: String,
    /// Each constant's name, and its value if that is written out.
    pub constants: Vec<(String, Option<i64>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Struct,
    Union,
}

/// A struct or a union.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub kind: RecordKind,
    /// Without a tag, the members are printed wherever the type is.
    pub tag: Option<String>,
    pub members: Vec<Member>,
    pub attributes: Attributes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// `None` for an unnamed bit-field, and for an anonymous struct or union.
    pub name: Option<String>,
    pub ty: Type,
    /// A bit-field's width.
    pub width: Option<u32>,
    pub attributes: Attributes,
}

/// The GNU attributes that change a layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub packed: bool,
    /// In bytes.
    pub aligned: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Typedef {
    pub name: String,
    pub ty: Type,
}

impl Type {
    /// A function that is not variadic.
    pub fn function(returns: Type, parameters: Vec<Type>) -> Self {
        Function { returns, parameters, variadic: false }.into()
    }

    /// A pointer to this type.
    pub fn pointer(self) -> Self {
        Self::Pointer(Arc::new(self))
    }

    /// An array of this type.
    pub fn array(self, length: usize) -> Self {
        self.array_of(Length::Fixed(length))
    }

    pub fn array_of(self, length: Length) -> Self {
        Self::Array(Arc::new(self), length)
    }

    pub fn qualified(self, qualifier: Qualifier) -> Self {
        match self {
            // C qualifies the elements, never the array.
            Self::Array(element, length) => {
                Type::clone(&element).qualified(qualifier).array_of(length)
            }
            other => Self::Qualified(qualifier, Arc::new(other)),
        }
    }

    /// This type under a typedef's name.
    pub fn typedef(self, name: impl Into<String>) -> Self {
        Self::Typedef(Arc::new(Typedef { name: name.into(), ty: self }))
    }

    /// The type without its outer typedefs and qualifiers.
    pub fn plain(&self) -> &Type {
        match self {
            Self::Typedef(typedef) => typedef.ty.plain(),
            Self::Qualified(_, inner) => inner.plain(),
            other => other,
        }
    }

    /// The arithmetic type behind any typedefs and qualifiers.
    pub fn scalar(&self) -> Option<Scalar> {
        match self.plain() {
            Self::Scalar(scalar) => Some(*scalar),
            _ => None,
        }
    }

    /// The struct or union behind any typedefs and qualifiers.
    pub fn record(&self) -> Option<&Record> {
        match self.plain() {
            Self::Record(record) => Some(record),
            _ => None,
        }
    }

    /// What a pointer points to, or the type of an array's elements.
    pub fn target(&self) -> Option<&Type> {
        match self.plain() {
            Self::Pointer(inner) | Self::Array(inner, _) => Some(inner),
            _ => None,
        }
    }

    /// The type of a member of this struct or union, or of an anonymous one inside it.
    pub fn member(&self, name: &str) -> Option<&Type> {
        self.record()?.members.iter().find_map(|member| match &member.name {
            Some(own) => (own == name).then_some(&member.ty),
            None => member.ty.member(name),
        })
    }

    /// The types that this one is directly made of.
    pub fn parts(&self) -> Vec<&Type> {
        match self {
            Self::Void | Self::Scalar(_) | Self::Enum(_) | Self::Named(_) => Vec::new(),
            Self::Pointer(inner) | Self::Array(inner, _) | Self::Qualified(_, inner) => vec![inner],
            Self::Function(function) => {
                [&function.returns].into_iter().chain(&function.parameters).collect()
            }
            Self::Record(record) => record.members.iter().map(|member| &member.ty).collect(),
            Self::Typedef(typedef) => vec![&typedef.ty],
        }
    }

    /// Whether `test` holds for this type, or for a part of it at any depth.
    pub fn contains(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.contains(test))
    }
}

impl Record {
    pub fn new(kind: RecordKind, tag: Option<String>, members: Vec<Member>) -> Self {
        Self { kind, tag, members, attributes: Attributes::default() }
    }
}

impl Member {
    pub fn new(name: impl Into<String>, ty: impl Into<Type>) -> Self {
        Self { name: Some(name.into()), ..Self::unnamed(ty) }
    }

    /// An anonymous struct or union or, with a width, an unnamed bit-field.
    pub fn unnamed(ty: impl Into<Type>) -> Self {
        Self { name: None, ty: ty.into(), width: None, attributes: Attributes::default() }
    }

    /// This member as a bit-field.
    pub fn with_width(self, bits: u32) -> Self {
        Self { width: Some(bits), ..self }
    }

    /// Whether it is an unnamed bit-field, which holds no value.
    pub fn is_padding(&self) -> bool {
        self.name.is_none() && self.width.is_some()
    }
}

impl From<&Type> for Type {
    fn from(ty: &Type) -> Self {
        ty.clone()
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl From<Function> for Type {
    fn from(function: Function) -> Self {
        Self::Function(Arc::new(function))
    }
}

impl From<Enum> for Type {
    fn from(definition: Enum) -> Self {
        Self::Enum(Arc::new(definition))
    }
}

impl From<Record> for Type {
    fn from(record: Record) -> Self {
        Self::Record(Arc::new(record))
    }
}
