//! Builds expressions from their operands. Each gets its type, and can have any value of it.
//!
//! Nothing here checks that a result is defined: the generator does that.

use super::{Declaration, Designator, Expr, Initialiser, Kind, Nodes, Range, Stmt};
use super::{braces, real_type};
use diffboard_ctypes::{Length, Scalar, Type};
use std::ops;

/// The type of a value of `ty`: an array or a function becomes a pointer.
fn decayed(ty: &Type) -> Type {
    match ty.plain() {
        Type::Array(element, _) => Type::clone(element).pointer(),
        Type::Function(_) => ty.clone().pointer(),
        _ => ty.clone(),
    }
}

fn number_type(ty: &Type) -> Option<Scalar> {
    ty.scalar().or(real_type(ty))
}

fn promoted(ty: &Type) -> Type {
    number_type(ty).map_or(ty.clone(), |it| it.promoted().into())
}

/// The type that two operands of `?:` or of an arithmetic operator have together.
fn common(left: &Type, right: &Type) -> Type {
    match (number_type(left), number_type(right)) {
        (Some(left), Some(right)) => left.common(right).into(),
        (Some(_), None) => decayed(right),
        _ => decayed(left),
    }
}

impl Expr {
    /// `self operator right`, for any binary operator, assignment or comma.
    pub fn with(&self, operator: &'static str, right: impl Into<Self>) -> Self {
        let right = right.into();
        let is_pointer = |it: &Self| it.ty.target().is_some();
        let is_test = matches!(operator, "<" | ">" | "<=" | ">=" | "==" | "!=" | "&&" | "||");
        let ty = match operator {
            _ if is_test => Scalar::Int.into(),
            _ if operator.ends_with('=') => self.ty.clone(),
            "," => decayed(&right.ty),
            "<<" | ">>" => promoted(&self.ty),
            "-" if is_pointer(self) && is_pointer(&right) => Scalar::Long.into(),
            _ => common(&self.ty, &right.ty),
        };
        let result = Self::new(Kind::Binary(self.clone(), operator, right), ty);
        if is_test { result.within(Range::new(0, 1)) } else { result }
    }

    pub fn set(&self, value: impl Into<Self>) -> Self {
        self.with("=", value)
    }

    /// The compound assignment of a binary `operator`.
    pub fn update(&self, operator: &str, right: impl Into<Self>) -> Self {
        let all = ["+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="];
        let compound = all.into_iter().find(|it| it.strip_suffix('=') == Some(operator));
        self.with(compound.expect("the operator has a compound assignment"), right)
    }

    /// `self, next`.
    pub fn then(&self, next: impl Into<Self>) -> Self {
        self.with(",", next)
    }

    /// `operator self`, where the operator may be a word.
    pub fn prefix(&self, operator: &'static str) -> Self {
        let ty = match operator {
            "!" => Scalar::Int.into(),
            "+" | "-" | "~" => promoted(&self.ty),
            "&" => self.ty.clone().pointer(),
            "*" => decayed(&self.ty).target().expect("it is a pointer").clone(),
            "sizeof" | "_Alignof" | "__alignof" | "__alignof__" => Scalar::UnsignedLong.into(),
            _ => self.ty.clone(),
        };
        Self::new(Kind::Prefix(operator, self.clone()), ty)
    }

    pub fn postfix(&self, operator: &'static str) -> Self {
        Self::new(Kind::Postfix(self.clone(), operator), &self.ty)
    }

    pub fn address(&self) -> Self {
        self.prefix("&")
    }

    /// `*self`.
    pub fn target(&self) -> Self {
        self.prefix("*")
    }

    pub fn parenthesised(&self) -> Self {
        self.clone().wrapped(Kind::Parenthesised)
    }

    /// `sizeof(self)`.
    pub fn size(&self) -> Self {
        self.parenthesised().bare_size()
    }

    /// `sizeof self`.
    pub fn bare_size(&self) -> Self {
        self.prefix("sizeof")
    }

    /// `self[index]`, of which either may be the pointer.
    pub fn at(&self, index: impl Into<Self>) -> Self {
        let index = index.into();
        let ty = self.ty.target().or(index.ty.target()).expect("one is a pointer").clone();
        Self::new(Kind::Index(self.clone(), index), ty)
    }

    pub fn member(&self, name: &str) -> Self {
        let ty = self.ty.member(name).expect("it has that member");
        Self::new(Kind::Member(self.clone(), ".", name.into()), ty)
    }

    /// `self->name`.
    pub fn arrow(&self, name: &str) -> Self {
        let ty = self.ty.target().and_then(|it| it.member(name)).expect("it leads to that member");
        Self::new(Kind::Member(self.clone(), "->", name.into()), ty)
    }

    /// The part of this object that a leaf's `path` names.
    pub fn part(&self, path: &str) -> Self {
        Designator::path(path).into_iter().fold(self.clone(), |whole, step| match step {
            Designator::Index(index) | Designator::Range(index, _) => whole.at(index),
            Designator::Member(name) | Designator::Colon(name) => whole.member(&name),
        })
    }

    pub fn cast(&self, to: impl Into<Declaration>) -> Self {
        let to = to.into();
        let ty = to.ty();
        Self::new(Kind::Cast(Box::new(to), self.clone()), ty)
    }

    /// `(void)self`.
    pub fn discarded(&self) -> Self {
        self.cast(Type::Void)
    }

    pub fn call(&self, arguments: impl Nodes<Self>) -> Self {
        let pointer = decayed(&self.ty);
        let Some(Type::Function(function)) = pointer.target().map(Type::plain) else {
            unreachable!("only a function is called")
        };
        Self::new(Kind::Call(self.clone(), arguments.nodes()), &function.returns)
    }

    /// `self ? then : otherwise`.
    pub fn select(&self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        let (then, otherwise) = (then.into(), otherwise.into());
        let ty = common(&then.ty, &otherwise.ty);
        Self::new(Kind::Conditional(self.clone(), Some(then), otherwise), ty)
    }

    /// GNU C's `self ?: otherwise`.
    pub fn or_else(&self, otherwise: impl Into<Self>) -> Self {
        let otherwise = otherwise.into();
        let ty = common(&self.ty, &otherwise.ty);
        Self::new(Kind::Conditional(self.clone(), None, otherwise), ty)
    }

    /// `_Generic(self, ...)`, with the type of the first value.
    pub fn generic(&self, associations: impl IntoIterator<Item = Association>) -> Self {
        let associations = Vec::from_iter(associations);
        let ty = associations[0].1.ty.clone();
        Self::new(Kind::Generic(self.clone(), associations), ty)
    }
}

/// A type name of `_Generic`, or `None` for `default`, with its value.
pub type Association = (Option<Declaration>, Expr);

pub fn on_type(ty: impl Into<Declaration>, value: impl Into<Expr>) -> Association {
    (Some(ty.into()), value.into())
}

pub fn by_default(value: impl Into<Expr>) -> Association {
    (None, value.into())
}

pub fn int(value: impl TryInto<i128>) -> Expr {
    Expr::int(value.try_into().ok().expect("every integer of C fits"))
}

/// Several names of one type.
pub fn names<const COUNT: usize>(ty: impl Into<Type>, names: [&str; COUNT]) -> [Expr; COUNT] {
    let ty = ty.into();
    names.map(|name| Expr::token(name, &ty))
}

/// A string literal. `text` is what stands between its quotes.
pub fn string(text: &str) -> Expr {
    prefixed_string("", text)
}

pub fn prefixed_string(prefix: &str, text: &str) -> Expr {
    let element = match prefix {
        "L" => Scalar::Int,
        "u" => Scalar::UnsignedShort,
        "U" => Scalar::Unsigned,
        _ => Scalar::Char,
    };
    Expr::token(format!("{prefix}\"{text}\""), Type::from(element).array_of(Length::Unknown))
}

/// String literals side by side, of which any that have a prefix have the same.
pub fn concatenated(literals: impl Nodes<Expr>) -> Expr {
    let literals = literals.nodes();
    let texts = Vec::from_iter(literals.iter().map(Expr::to_string));
    let widest = texts.iter().position(|it| !it.starts_with('"')).unwrap_or(0);
    Expr::token(texts.join(" "), &literals[widest].ty)
}

/// A call of a macro, a built-in, or a function that the tree does not declare.
pub fn call(name: &str, returns: impl Into<Type>, arguments: impl Nodes<Expr>) -> Expr {
    Expr::token(name, Type::function(returns.into(), Vec::new())).call(arguments)
}

/// A type name, as the operand of `sizeof`, of `typeof` or of a macro.
pub fn type_name(ty: impl Into<Declaration>) -> Expr {
    let written = ty.into();
    let ty = written.ty();
    Expr::new(Kind::TypeName(Box::new(written)), ty)
}

/// A single value gets braces.
pub fn compound_literal(ty: impl Into<Declaration>, items: impl Into<Initialiser>) -> Expr {
    let (written, items) = (ty.into(), items.into());
    let list = if matches!(items, Initialiser::List { .. }) { items } else { braces(items) };
    let ty = written.ty();
    Expr::new(Kind::CompoundLiteral(Box::new(written), list), ty)
}

/// GNU C's `({ })`.
pub fn statement_expression(body: impl Nodes<Stmt>) -> Expr {
    let body = body.nodes();
    let ty = match body.last() {
        Some(Stmt::Expression(last)) => decayed(&last.ty),
        _ => Type::Void,
    };
    Expr::new(Kind::Statements(body), ty)
}

/// GNU C's `&&label`.
pub fn label_address(label: &str) -> Expr {
    Expr::token(format!("&&{label}"), Type::Void.pointer())
}

macro_rules! operators {
    ($operand:ty) => {
        operators!($operand: Add add "+", Sub sub "-", Mul mul "*", Div div "/", Rem rem "%");
        operators!($operand: Shl shl "<<", Shr shr ">>", BitAnd bitand "&", BitOr bitor "|");
        operators!($operand; Neg neg "-", Not not "!");
    };
    ($left:ty: $($Trait:ident $method:ident $operator:literal),+) => {$(
        impl<Right: Into<Expr>> ops::$Trait<Right> for $left {
            type Output = Expr;

            fn $method(self, right: Right) -> Expr {
                self.with($operator, right)
            }
        }
    )+};
    ($operand:ty; $($Trait:ident $method:ident $operator:literal),+) => {$(
        impl ops::$Trait for $operand {
            type Output = Expr;

            fn $method(self) -> Expr {
                self.prefix($operator)
            }
        }
    )+};
}

operators!(Expr);
operators!(&Expr);
