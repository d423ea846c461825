//! Declarations as they are written. One without a name is a type name.

use super::{Expr, Initialiser, Nodes, Specifier, Stmt};
use diffboard_ctypes::{Function, Length, Scalar, Type};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declaration {
    pub specifiers: Vec<Specifier>,
    pub name: String,
    /// From the name outwards.
    pub steps: Vec<Step>,
    /// What follows the declarator.
    pub attributes: Vec<Specifier>,
    pub width: Option<Expr>,
    pub initialiser: Option<Initialiser>,
    /// The declarators after a comma. Their specifiers are not written.
    pub others: Vec<Declaration>,
}

/// One level of a declarator.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Pointer,
    Array(Option<Expr>),
    /// Without parameters it has no prototype, and nor has it if they are only names.
    Function {
        parameters: Vec<Declaration>,
        is_variadic: bool,
    },
    Parentheses,
    /// A qualifier or attributes before what is nearer to the name, as they follow a `*`.
    Before(Specifier),
    /// Attributes after what is nearer to the name.
    After(Specifier),
}

impl Declaration {
    /// A name with no specifiers.
    pub fn bare(name: &str) -> Self {
        Self::default().named(name)
    }

    pub fn named(&self, name: &str) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    /// With `specifiers` before its own.
    pub fn prefixed(&self, specifiers: impl Nodes<Specifier>) -> Self {
        Self { specifiers: (specifiers, &self.specifiers).nodes(), ..self.clone() }
    }

    /// With `specifiers` after its own.
    pub fn specified(&self, specifiers: impl Nodes<Specifier>) -> Self {
        Self { specifiers: (&self.specifiers, specifiers).nodes(), ..self.clone() }
    }

    /// With `attributes` after its declarator.
    pub fn suffixed(&self, attributes: impl Nodes<Specifier>) -> Self {
        Self { attributes: (&self.attributes, attributes).nodes(), ..self.clone() }
    }

    /// With `step` next to its name.
    pub fn derived(&self, step: Step) -> Self {
        Self { steps: [&[step], &self.steps[..]].concat(), ..self.clone() }
    }

    pub fn pointer(&self) -> Self {
        self.derived(Step::Pointer)
    }

    pub fn array(&self, length: impl Into<Expr>) -> Self {
        self.derived(Step::Array(Some(length.into())))
    }

    /// An array of this type whose length is not written.
    pub fn open_array(&self) -> Self {
        self.derived(Step::Array(None))
    }

    /// A prototype that returns this type.
    pub fn function(&self, parameters: impl Nodes<Self>) -> Self {
        let mut parameters = parameters.nodes();
        if parameters.is_empty() {
            parameters.push(Type::Void.into());
        }
        self.derived(Step::Function { parameters, is_variadic: false })
    }

    pub fn variadic_function(&self, parameters: impl Nodes<Self>) -> Self {
        self.derived(Step::Function { parameters: parameters.nodes(), is_variadic: true })
    }

    /// A function that returns this type and has no prototype. Only a definition has `parameters`.
    pub fn old_style_function(&self, parameters: &[Expr]) -> Self {
        let parameters = parameters.iter().map(|it| Self::bare(&it.to_string())).collect();
        self.derived(Step::Function { parameters, is_variadic: false })
    }

    pub fn bits(&self, width: impl Into<Expr>) -> Self {
        Self { width: Some(width.into()), ..self.clone() }
    }

    /// With an initialiser, unless that is `()` or `None`.
    pub fn is(&self, initialiser: impl Nodes<Initialiser>) -> Self {
        Self { initialiser: initialiser.node(), ..self.clone() }
    }

    /// The definition of the function that it declares.
    pub fn body(&self, body: impl Nodes<Stmt>) -> Stmt {
        self.old_style_body((), body)
    }

    pub fn old_style_body(&self, parameters: impl Nodes<Self>, body: impl Nodes<Stmt>) -> Stmt {
        let head = Box::new(self.clone());
        Stmt::Function { head, parameters: parameters.nodes(), body: body.nodes() }
    }

    /// Itself and its other declarators.
    pub(super) fn each(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.others)
    }

    /// The type that it declares, without the qualifiers that are written as keywords.
    pub fn ty(&self) -> Type {
        let base = self.specifiers.iter().find_map(Specifier::ty).unwrap_or(Scalar::Int.into());
        self.steps.iter().rev().fold(base, |ty, step| match step {
            Step::Pointer => ty.pointer(),
            Step::Array(None) => ty.array_of(Length::Unknown),
            Step::Array(Some(length)) => ty.array_of(match length.exact() {
                Some(fixed) => Length::Fixed(fixed as usize),
                None => Length::Written(length.argument()),
            }),
            Step::Function { parameters, is_variadic } => {
                let parameters = parameters.iter().map(Self::ty).filter(|it| *it != Type::Void);
                Function { returns: ty, parameters: parameters.collect(), variadic: *is_variadic }
                    .into()
            }
            Step::Parentheses | Step::Before(_) | Step::After(_) => ty,
        })
    }

    /// The name that it declares.
    pub fn expr(&self) -> Expr {
        Expr::token(&self.name, self.ty())
    }

    /// The type that it names, if it is written after `typedef`.
    pub fn alias(&self) -> Type {
        self.ty().typedef(&self.name)
    }
}

impl From<Specifier> for Declaration {
    fn from(specifier: Specifier) -> Self {
        Self { specifiers: vec![specifier], ..Self::default() }
    }
}

impl<T: Into<Type>> From<T> for Declaration {
    fn from(ty: T) -> Self {
        Specifier::Type(ty.into()).into()
    }
}

impl From<&Declaration> for Declaration {
    fn from(declaration: &Declaration) -> Self {
        declaration.clone()
    }
}

impl From<Expr> for Declaration {
    fn from(name: Expr) -> Self {
        name.declared()
    }
}

impl Expr {
    /// The declaration of this name.
    pub fn declared(&self) -> Declaration {
        Declaration { name: self.to_string(), ..Declaration::from(&self.ty) }
    }

    /// The declaration of this name, with an initialiser unless that is `()` or `None`.
    pub fn is(&self, initialiser: impl Nodes<Initialiser>) -> Declaration {
        Declaration { initialiser: initialiser.node(), ..self.declared() }
    }
}

/// The head of a function with a prototype.
pub fn function(
    name: &str,
    returns: impl Into<Declaration>,
    parameters: impl Nodes<Declaration>,
) -> Declaration {
    returns.into().function(parameters).named(name)
}

/// The head of a function of type `ty`, which has `parameters`.
pub fn head_of(name: &str, ty: &Function, parameters: impl Nodes<Declaration>) -> Declaration {
    match ty.variadic {
        true => Declaration::from(&ty.returns).variadic_function(parameters).named(name),
        false => function(name, &ty.returns, parameters),
    }
}

/// One declaration of several names, with the specifiers of the first.
pub fn together(declarations: impl Nodes<Declaration>) -> Declaration {
    let mut others = declarations.nodes();
    let first = others.remove(0);
    Declaration { others, ..first }
}
