//! Names and expressions.

use super::Stmt;
use crate::value::{Span, Width};

/// An identifier. Generated names carry a number that is unique in their part; built-in names have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub stem: &'static str,
    pub number: u16,
    /// Whether it is written with the tag of its part.
    pub global: bool,
}

impl Name {
    pub const fn builtin(stem: &'static str) -> Self {
        Self { stem, number: 0, global: false }
    }
}

impl From<&'static str> for Name {
    fn from(stem: &'static str) -> Self {
        Self::builtin(stem)
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    pub sort: Sort,
}

/// What the surroundings of an expression rely on, and so what the reducer may put in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// An operand of integer arithmetic: any value in the span, computed at the same width.
    Operand(Span, Width),
    /// An integer that is stored, passed or folded: any value in the span.
    Int(Span),
    Bool,
    Text,
    /// Stays as it is: a target, a guard, a real, an object.
    Fixed,
}

#[derive(Clone, Debug)]
pub enum Node {
    Int(i64),
    /// A real literal, in thousandths.
    Real(i64),
    Char(u8),
    Text(String),
    Name(Name),
    Prefix(&'static str, Box<Expr>),
    Infix(&'static str, Box<[Expr; 2]>),
    /// A call or a type cast.
    Call(Box<Expr>, Vec<Expr>),
    /// A call or a type cast of a bare name with one argument, which is too common to pay for a list.
    Apply(Name, Box<Expr>),
    Index(Box<Expr>, Vec<Expr>),
    Member(Box<Expr>, Name),
    Deref(Box<Expr>),
    Range(Box<[Expr; 2]>),
    /// A set or an open array, in square brackets.
    Items(Vec<Expr>),
    /// The value of an array constant.
    ArrayValue(Vec<Expr>),
    /// The value of a record constant.
    RecordValue(Vec<(Name, Expr)>),
    /// A literal that the fold reads, and the corrupt one that a value mutation puts there.
    Witness(Box<[Expr; 2]>),
}

impl Expr {
    pub fn witness(actual: impl Into<Expr>, corrupt: impl Into<Expr>) -> Self {
        Node::Witness(Box::new([actual.into(), corrupt.into()])).into()
    }

    pub fn range(low: impl Into<Expr>, high: impl Into<Expr>) -> Self {
        Node::Range(Box::new([low.into(), high.into()])).into()
    }

    pub fn sorted(self, sort: Sort) -> Self {
        Self { sort, ..self }
    }
}

impl From<Node> for Expr {
    fn from(node: Node) -> Self {
        Self { node, sort: Sort::Fixed }
    }
}

impl From<Name> for Expr {
    fn from(name: Name) -> Self {
        Node::Name(name).into()
    }
}

impl From<&'static str> for Expr {
    fn from(builtin: &'static str) -> Self {
        Name::builtin(builtin).into()
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Node::Int(value).into()
    }
}

/// The syntax that goes round an expression, for everything that can be one.
pub trait Operand: Into<Expr> {
    fn dot(self, member: impl Into<Name>) -> Expr {
        Node::Member(Box::new(self.into()), member.into()).into()
    }

    fn at(self, index: impl Into<Expr>) -> Expr {
        Node::Index(Box::new(self.into()), vec![index.into()]).into()
    }

    fn pointee(self) -> Expr {
        Node::Deref(Box::new(self.into())).into()
    }

    fn call(self, arguments: Vec<Expr>) -> Expr {
        Node::Call(Box::new(self.into()), arguments).into()
    }

    /// `function(self)`, which is also how a type cast is written.
    fn through(self, function: impl Into<Name>) -> Expr {
        Node::Apply(function.into(), Box::new(self.into())).into()
    }

    fn prefixed(self, operator: &'static str) -> Expr {
        Node::Prefix(operator, Box::new(self.into())).into()
    }

    fn infix(self, operator: &'static str, right: impl Into<Expr>) -> Expr {
        Node::Infix(operator, Box::new([self.into(), right.into()])).into()
    }

    fn fixed(self) -> Expr {
        self.into().sorted(Sort::Fixed)
    }

    fn assign(self, value: impl Into<Expr>) -> Stmt {
        Stmt::Assign(self.fixed(), value.into())
    }

    fn run(self) -> Stmt {
        Stmt::Run(self.fixed())
    }
}

impl<T: Into<Expr>> Operand for T {}

/// A list of expressions from values of different types.
macro_rules! list {
    ($($item:expr),* $(,)?) => { vec![$($crate::tree::Expr::from($item)),*] };
}
pub(crate) use list;
