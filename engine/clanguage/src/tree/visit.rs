//! Walks through the expressions that a tree can evaluate, but for the lengths of arrays.

use super::{Declaration, Expr, Initialiser, Kind, Stmt};

type Visitor<'v> = &'v mut dyn FnMut(&mut Expr);

impl Stmt {
    /// Calls `visit` on each expression in it, at any depth.
    pub fn visit(&mut self, visit: Visitor<'_>) {
        let (expressions, blocks): (Vec<&mut Expr>, Vec<&mut [Stmt]>) = match self {
            Self::Expression(only) | Self::ComputedGoto(only) | Self::Return(Some(only)) => {
                (vec![only], vec![])
            }
            Self::Declaration(it) => return it.visit(visit),
            Self::Attributed(_, inner) => return inner.visit(visit),
            Self::Assembly(it) => {
                let operands = it.outputs.iter_mut().chain(&mut it.inputs);
                (operands.map(|it| &mut it.value).collect(), vec![])
            }
            Self::Function { body, .. } | Self::Block(body) | Self::Unbraced(body) => {
                (vec![], vec![body])
            }
            Self::If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
            Self::While(head, body) | Self::DoWhile(body, head) | Self::Switch(head, body) => {
                (vec![head], vec![body])
            }
            Self::For { start, condition, step, body } => (
                condition.iter_mut().chain(step).collect(),
                vec![std::slice::from_mut(start), body],
            ),
            Self::Case(first, last) => ([first].into_iter().chain(last).collect(), vec![]),
            _ => return,
        };
        expressions.into_iter().for_each(|it| it.visit(visit));
        blocks.into_iter().flatten().for_each(|it| it.visit(visit));
    }
}

impl Declaration {
    fn visit(&mut self, visit: Visitor<'_>) {
        self.initialiser.iter_mut().for_each(|it| it.visit(visit));
        self.others.iter_mut().for_each(|it| it.visit(visit));
    }
}

impl Initialiser {
    fn visit(&mut self, visit: Visitor<'_>) {
        match self {
            Self::Value(value) => value.visit(visit),
            Self::List { items, .. } => items.iter_mut().for_each(|it| it.visit(visit)),
            Self::Designated(_, item) => item.visit(visit),
        }
    }
}

impl Expr {
    /// Whether a statement expression is in it.
    pub fn has_statements(&self) -> bool {
        let mut is_found = false;
        self.clone().visit(&mut |it| is_found |= matches!(*it.kind, Kind::Statements(_)));
        is_found
    }

    fn visit(&mut self, visit: Visitor<'_>) {
        visit(self);
        let operands = match &mut *self.kind {
            Kind::Token(_) | Kind::Written(_) | Kind::TypeName(_) => vec![],
            Kind::Prefix(_, only) | Kind::Postfix(only, _) | Kind::Cast(_, only) => vec![only],
            Kind::Member(only, ..) | Kind::Parenthesised(only) => vec![only],
            Kind::Binary(left, _, right) | Kind::Index(left, right) => vec![left, right],
            Kind::Conditional(condition, then, otherwise) => {
                [condition, otherwise].into_iter().chain(then).collect()
            }
            Kind::Call(callee, arguments) => [callee].into_iter().chain(arguments).collect(),
            Kind::Generic(selector, choices) => {
                [selector].into_iter().chain(choices.iter_mut().map(|it| &mut it.1)).collect()
            }
            Kind::CompoundLiteral(_, initialiser) => return initialiser.visit(visit),
            Kind::Statements(body) => return body.iter_mut().for_each(|it| it.visit(visit)),
        };
        operands.into_iter().for_each(|it| it.visit(visit));
    }
}
