//! Statements, and what else can stand in a block or at file scope.

use super::{Assembly, Declaration, Expr, Nodes, Specifier};
use diffboard_ctypes::Type;

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Expression(Expr),
    Declaration(Box<Declaration>),
    /// The definition of a tag or a typedef.
    Definition(Type),
    Function {
        head: Box<Declaration>,
        /// The declarations between the head and the body of an old-style definition.
        parameters: Vec<Declaration>,
        body: Vec<Stmt>,
    },
    /// A condition and its message.
    StaticAssert(Expr, Option<Expr>),
    Assembly(Box<Assembly>),
    Block(Vec<Stmt>),
    /// An empty third part is no `else`.
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    DoWhile(Vec<Stmt>, Expr),
    For {
        /// A declaration, an expression or the empty statement.
        start: Box<Stmt>,
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Vec<Stmt>,
    },
    Switch(Expr, Vec<Stmt>),
    Label(String),
    /// One value, or the two ends of a range.
    Case(Expr, Option<Expr>),
    Default,
    Goto(String),
    ComputedGoto(Expr),
    Break,
    Continue,
    Return(Option<Expr>),
    Empty,
    /// Any labels and at most one statement, to which no braces and no `;` are added.
    Unbraced(Vec<Stmt>),
    /// A label or a statement after attributes.
    Attributed(Box<Specifier>, Box<Stmt>),
    /// A preprocessor line, with its `#`.
    Directive(String),
    /// Text that has no tree: its spelling is what is tested, or it is not valid C.
    Written(String),
}

impl Stmt {
    /// Whether it may bring a name into its block.
    pub fn declares(&self) -> bool {
        use Stmt::*;
        matches!(
            self,
            Declaration(_)
                | Definition(_)
                | Function { .. }
                | StaticAssert(..)
                | Directive(_)
                | Written(_)
        )
    }

    pub fn is_label(&self) -> bool {
        match self {
            Self::Attributed(_, inner) => inner.is_label(),
            _ => matches!(self, Self::Label(_) | Self::Case(..) | Self::Default),
        }
    }

    pub fn attributed(self, attributes: &Specifier) -> Self {
        Self::Attributed(Box::new(attributes.clone()), Box::new(self))
    }
}

impl From<Expr> for Stmt {
    fn from(expression: Expr) -> Self {
        Self::Expression(expression)
    }
}

impl From<Declaration> for Stmt {
    fn from(declaration: Declaration) -> Self {
        Self::Declaration(Box::new(declaration))
    }
}

pub fn stmts(items: impl Nodes<Stmt>) -> Vec<Stmt> {
    items.nodes()
}

pub fn block(body: impl Nodes<Stmt>) -> Stmt {
    Stmt::Block(body.nodes())
}

pub fn unbraced(labelled: impl Nodes<Stmt>) -> Stmt {
    Stmt::Unbraced(labelled.nodes())
}

pub fn if_then(condition: impl Into<Expr>, then: impl Nodes<Stmt>) -> Stmt {
    if_else(condition, then, ())
}

pub fn if_else(
    condition: impl Into<Expr>,
    then: impl Nodes<Stmt>,
    otherwise: impl Nodes<Stmt>,
) -> Stmt {
    Stmt::If(condition.into(), then.nodes(), otherwise.nodes())
}

pub fn while_do(condition: impl Into<Expr>, body: impl Nodes<Stmt>) -> Stmt {
    Stmt::While(condition.into(), body.nodes())
}

pub fn do_while(body: impl Nodes<Stmt>, condition: impl Into<Expr>) -> Stmt {
    Stmt::DoWhile(body.nodes(), condition.into())
}

/// Each clause is one node, or `()`.
pub fn for_loop(
    start: impl Nodes<Stmt>,
    condition: impl Nodes<Expr>,
    step: impl Nodes<Expr>,
    body: impl Nodes<Stmt>,
) -> Stmt {
    let start = Box::new(start.node().unwrap_or(Stmt::Empty));
    Stmt::For { start, condition: condition.node(), step: step.node(), body: body.nodes() }
}

/// `for (;;)`.
pub fn endless(body: impl Nodes<Stmt>) -> Stmt {
    for_loop((), (), (), body)
}

/// `for (i = 0; i < end; i++)`.
pub fn counting(i: &Expr, end: impl Into<Expr>, body: impl Nodes<Stmt>) -> Stmt {
    for_loop(i.set(0), i.with("<", end), i.postfix("++"), body)
}

/// `for (int i = 0; i < end; i++)`.
pub fn counting_declared(i: &Expr, end: impl Into<Expr>, body: impl Nodes<Stmt>) -> Stmt {
    for_loop(i.is(0), i.with("<", end), i.postfix("++"), body)
}

pub fn switch(selector: impl Into<Expr>, body: impl Nodes<Stmt>) -> Stmt {
    Stmt::Switch(selector.into(), body.nodes())
}

pub fn case(value: impl Into<Expr>) -> Stmt {
    Stmt::Case(value.into(), None)
}

pub fn label(name: &str) -> Stmt {
    Stmt::Label(name.into())
}

pub fn goto(label: &str) -> Stmt {
    Stmt::Goto(label.into())
}

pub fn returning(value: impl Into<Expr>) -> Stmt {
    Stmt::Return(Some(value.into()))
}
