//! Declarations.

use super::{Block, Expr, Name};

#[derive(Clone, Debug)]
pub enum Decl {
    Const { name: Name, ty: Option<Name>, value: Expr },
    Type { name: Name, def: TypeDef },
    Var(Var),
    Routine(Routine),
}

#[derive(Clone, Debug)]
pub struct Var {
    pub name: Name,
    pub ty: Name,
    /// The `N` of a `string[N]`.
    pub capacity: Option<Box<Expr>>,
}

impl Var {
    pub fn new(name: Name, ty: impl Into<Name>) -> Self {
        Self { name, ty: ty.into(), capacity: None }
    }

    pub fn short_string(name: Name, capacity: impl Into<Expr>) -> Self {
        Self { capacity: Some(Box::new(capacity.into())), ..Self::new(name, "string") }
    }
}

#[derive(Clone, Debug)]
pub enum TypeDef {
    /// `string[capacity]`.
    Short(i64),
    Subrange(Expr),
    Enum(Vec<Name>),
    Set(Name),
    /// Without dimensions, a dynamic array.
    Array {
        dimensions: Vec<Expr>,
        element: Name,
    },
    Record {
        packed: bool,
        fields: Vec<Var>,
    },
    Pointer(Name),
    Class(Class),
    ClassOf(Name),
    Interface {
        guid: String,
        methods: Vec<Header>,
    },
    Procedural {
        header: Header,
        of_object: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Class {
    /// The parent class, then the interfaces.
    pub ancestors: Vec<Name>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub enum Member {
    Field(Var),
    ClassField(Var),
    Method(Routine),
    Property(Property),
}

/// A property of type `LongInt`.
#[derive(Clone, Debug)]
pub struct Property {
    pub name: Name,
    /// The parameter of an array property.
    pub subscript: Option<Name>,
    /// The `index` specifier.
    pub index: Option<i64>,
    pub read: Name,
    pub write: Name,
    pub default: bool,
}

#[derive(Clone, Debug)]
pub struct Header {
    /// `procedure`, `class function`, `constructor` and so on.
    pub keyword: &'static str,
    pub name: Name,
    pub params: Vec<Param>,
    pub result: Option<Name>,
    pub directive: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub mode: Mode,
    pub name: Name,
    pub ty: Name,
    pub default: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Value,
    Const,
    Var,
    Out,
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub header: Header,
    pub locals: Vec<Var>,
    pub body: Block,
    /// Compiled with range and overflow checks.
    pub checked: bool,
}

/// A unit in a file of its own.
#[derive(Clone, Debug)]
pub struct Unit {
    pub name: Name,
    pub uses: Vec<Name>,
    pub public: Vec<Decl>,
    pub private: Vec<Decl>,
    pub initialization: Block,
}

impl Header {
    /// The directive of a method that has no body.
    pub const ABSTRACT: &str = "virtual; abstract";

    pub fn new(keyword: &'static str, name: impl Into<Name>, params: Vec<Param>) -> Self {
        Self { keyword, name: name.into(), params, result: None, directive: None }
    }

    pub fn procedure(name: Name, params: Vec<Param>) -> Self {
        Self::new("procedure", name, params)
    }

    pub fn function(name: Name, params: Vec<Param>, result: impl Into<Name>) -> Self {
        Self { result: Some(result.into()), ..Self::new("function", name, params) }
    }

    pub fn destructor() -> Self {
        Self::new("destructor", "Destroy", Vec::new()).with("override")
    }

    pub fn with(&self, directive: &'static str) -> Self {
        Self { directive: Some(directive), ..self.clone() }
    }
}
