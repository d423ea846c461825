//! Expressions, each with its type and the values that it can have.

use super::{Association, Declaration, Initialiser, Range, Stmt, type_name};
use diffboard_ctypes::{Scalar, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: Box<Kind>,
    pub ty: Type,
    /// Of a number, every value that it can have.
    pub range: Range,
    /// It is a bit-field, whose type is only certain once it is promoted.
    pub is_bit_field: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A name or a literal.
    Token(String),
    Prefix(&'static str, Expr),
    Postfix(Expr, &'static str),
    /// Assignments and the comma too.
    Binary(Expr, &'static str, Expr),
    Conditional(Expr, Option<Expr>, Expr),
    Cast(Box<Declaration>, Expr),
    Call(Expr, Vec<Expr>),
    Index(Expr, Expr),
    /// With `.` or `->`.
    Member(Expr, &'static str, String),
    /// The operand of `sizeof` or `typeof`, or an argument of a macro such as `va_arg`.
    TypeName(Box<Declaration>),
    CompoundLiteral(Box<Declaration>, Initialiser),
    Generic(Expr, Vec<Association>),
    /// GNU C's `({ })`.
    Statements(Vec<Stmt>),
    Parenthesised(Expr),
    /// Text that has no tree, as in [`Stmt::Written`]. It is taken for a postfix expression.
    Written(String),
}

/// The type in which a value of `ty` is computed with, if it is a real number or an enum.
pub fn real_type(ty: &Type) -> Option<Scalar> {
    use Scalar::{Int128, UnsignedInt128};
    match ty.plain() {
        Type::Scalar(Int128 | UnsignedInt128) => None,
        Type::Scalar(scalar) => Some(*scalar).filter(|it| !it.is_complex()),
        Type::Enum(_) => Some(Scalar::Int),
        _ => None,
    }
}

impl Expr {
    /// An expression that can have any value of its type.
    pub fn new(kind: Kind, ty: impl Into<Type>) -> Self {
        let ty = ty.into();
        let range = real_type(&ty).map_or(Range::ANY, Range::of);
        Self { kind: Box::new(kind), ty, range, is_bit_field: false }
    }

    pub fn token(text: impl Into<String>, ty: impl Into<Type>) -> Self {
        Self::new(Kind::Token(text.into()), ty)
    }

    pub fn written(text: impl Into<String>, ty: impl Into<Type>) -> Self {
        Self::new(Kind::Written(text.into()), ty)
    }

    /// A constant of the first of `int`, `long long` and `unsigned long long` that holds it.
    pub fn int(value: i128) -> Self {
        Self::constant(Range::exactly(value).holder(), value)
    }

    /// A constant of the promoted type of `ty`, which must hold it.
    pub fn constant(ty: Scalar, value: i128) -> Self {
        let ty = ty.promoted();
        let kind = match value {
            0.. => Kind::Token(format!("{value}{}", suffix(ty))),
            _ if value == Range::of(ty).least => {
                Kind::Binary(Self::constant(ty, value + 1), "-", Self::int(1))
            }
            _ => Kind::Prefix("-", Self::constant(ty, -value)),
        };
        Self::new(kind, ty).within(Range::exactly(value))
    }

    /// A finite constant of the floating type `ty`.
    pub fn real(ty: Scalar, value: f64) -> Self {
        let kind = match value.is_sign_negative() {
            true => Kind::Prefix("-", Self::real(ty, -value)),
            false => Kind::Token(format!("{value:?}{}", suffix(ty))),
        };
        Self::new(kind, ty).within(Range::around(value))
    }

    pub fn within(self, range: Range) -> Self {
        Self { range, ..self }
    }

    /// What `wrap` makes of this expression, with the same type and values.
    pub fn wrapped(self, wrap: impl FnOnce(Self) -> Kind) -> Self {
        let (ty, range) = (self.ty.clone(), self.range);
        Self::new(wrap(self), ty).within(range)
    }

    /// The same text, where the tree cannot tell its type.
    pub fn of_type(&self, ty: impl Into<Type>) -> Self {
        Self::new(Kind::clone(&self.kind), ty)
    }

    /// The type of a number.
    pub fn scalar(&self) -> Scalar {
        real_type(&self.ty).expect("the expression is a number")
    }

    pub fn is_integer(&self) -> bool {
        real_type(&self.ty).is_some_and(Scalar::is_integer)
    }

    /// The value of an integer that has only one.
    pub fn exact(&self) -> Option<i128> {
        (self.is_integer() && self.range.least == self.range.most).then_some(self.range.least)
    }

    /// The same value, in a type that all compilers agree on.
    pub fn promoted(self) -> Self {
        if self.is_bit_field { self.wrapped(|it| Kind::Prefix("+", it)) } else { self }
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl From<i32> for Expr {
    fn from(value: i32) -> Self {
        Self::int(value.into())
    }
}

impl From<usize> for Expr {
    fn from(value: usize) -> Self {
        Self::int(value as i128)
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Self {
        Self::real(Scalar::Double, value)
    }
}

impl From<Type> for Expr {
    fn from(ty: Type) -> Self {
        type_name(ty)
    }
}

impl From<Declaration> for Expr {
    fn from(ty: Declaration) -> Self {
        type_name(ty)
    }
}

fn suffix(ty: Scalar) -> &'static str {
    match ty {
        Scalar::Unsigned => "u",
        Scalar::Long | Scalar::LongDouble => "L",
        Scalar::UnsignedLong => "UL",
        Scalar::LongLong => "LL",
        Scalar::UnsignedLongLong => "ULL",
        Scalar::Float => "f",
        _ => "",
    }
}
