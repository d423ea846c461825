//! One ordinary identifier, which each scope may give another meaning.

use crate::topics::shared::*;

/// What the identifier means at some point.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Variable(Scalar),
    Constant,
    Type(Scalar),
    Function,
}

/// The identifier.
struct Name(String);

impl Name {
    fn of(&self, ty: impl Into<Type>) -> Expr {
        Expr::token(&self.0, ty)
    }

    fn alias(&self, scalar: Scalar) -> Type {
        Type::from(scalar).typedef(&self.0)
    }

    /// `enum { x = value }`.
    fn constant(&self, value: impl Into<Expr>) -> Declaration {
        enumeration("", self.of(Int).is(value.into()))
    }

    fn observe(&self, g: &mut Generator, meaning: Meaning) {
        let x = match meaning {
            Meaning::Variable(scalar) => self.of(scalar),
            Meaning::Constant => self.of(Int),
            Meaning::Type(scalar) => type_name(self.alias(scalar)),
            Meaning::Function => self.of(Type::function(Int.into(), Vec::new())),
        };
        // A parser reads a statement's first token before it has left the scope of the last one.
        if g.chance(0.3) {
            let statement = match meaning {
                Meaning::Type(_) => stmts(fresh(g, "p", pointer_to(&x.ty)).declared()),
                Meaning::Function => stmts(x.call(()) * 2),
                _ => stmts(&x * 2),
            };
            g.emit(statement);
        }
        let enclosed = x.parenthesised();
        let (name, uses) = match meaning {
            Meaning::Type(_) => {
                ("type", vec![x.size(), int(-1).cast(&x.ty), int(300).prefix("+").cast(&x.ty)])
            }
            Meaning::Function => ("call", vec![x.call(()), enclosed.call(())]),
            _ => ("value", vec![x.clone(), &enclosed - 1, enclosed * 2, x.size()]),
        };
        let used = g.pick(&uses);
        observe(g, name, used);
    }

    /// What gives it a new meaning, in a scope where it had the meaning `outer`.
    fn redeclared(&self, g: &mut Generator, outer: Option<Meaning>) -> (Stmt, Meaning) {
        let (own, value) = (g.integer_type(), g.between(1, 99));
        let (scalar, x) = match outer {
            Some(Meaning::Type(scalar)) if g.chance(0.4) => (scalar, self.of(self.alias(scalar))),
            _ => (own, self.of(own)),
        };
        let variable = Meaning::Variable(scalar);
        let ways = [C::Plain, C::Plain, C::Typedef, C::Typedef, C::Enum, C::StaticLocal, C::Sizeof];
        let (declaration, meaning) = match (g.choose(&ways), outer) {
            (C::Typedef, _) => (x.declared().prefixed("typedef"), Meaning::Type(scalar)),
            // An enumeration constant's scope starts after its value, and a variable's before.
            (C::Enum, Some(Meaning::Constant)) => {
                (self.constant(self.of(Int) + 1), Meaning::Constant)
            }
            (C::Enum, _) => (self.constant(value), Meaning::Constant),
            (C::Sizeof, _) => (x.is(x.size()), variable),
            (C::StaticLocal, _) => (x.is(value).prefixed("static"), variable),
            (_, Some(Meaning::Variable(_))) => {
                return (g.planted(x.is(value).into(), x.set(value).into()), variable);
            }
            _ => {
                let plain = x.is(value);
                (g.pick(&[&plain, &plain, &plain.derived(Step::Parentheses)]).clone(), variable)
            }
        };
        (declaration.into(), meaning)
    }

    /// Calls a function whose parameters, or those of the function that it returns, use it.
    fn in_parameters(&self, g: &mut Generator, outer: Meaning) {
        let (scalar, x) = match outer {
            Meaning::Type(scalar) => (scalar, self.of(self.alias(scalar))),
            _ => (Short, self.of(Short)),
        };
        let void = Declaration::from(Type::Void).named(&g.name("inner")).prefixed("static");
        let returning = |parameter: Expr| void.function(parameter).pointer();
        let (head, meaning) = g.variant(&[
            (C::Plain, (void.function(&x), Meaning::Variable(scalar))),
            (
                C::FunctionPointer,
                (returning(self.of(array_of(Char, 9))).function(&x), Meaning::Variable(scalar)),
            ),
            (C::PrototypeScope, (returning(self.of(Char)).function(Expr::token("n", Int)), outer)),
            (C::Enum, (void.function(self.constant(9).named("e")), Meaning::Constant)),
        ]);
        if matches!(meaning, Meaning::Variable(_)) {
            global(g, &head);
        }
        let inner = define(g, &head, |g| self.in_scope(g, meaning, 1));
        g.emit(inner.call(5));
    }

    fn in_scope(&self, g: &mut Generator, outer: Meaning, depth: usize) {
        let ways = [
            C::Plain,
            C::Plain,
            C::Plain,
            C::ForDeclaration,
            C::ControllingScope,
            C::PrototypeScope,
            C::StatementExpression,
            C::ControllingScope,
        ];
        let (test, done) = (&type_name(self.constant(42)).size(), &Expr::token("done", Int));
        let once = |body| {
            for_loop(together((self.of(Int).is(1), done.is(0))), !done, done.postfix("++"), body)
        };
        let controlled: [&dyn Fn(Stmt) -> Stmt; 5] = [
            &|body| if_then(test, body),
            &|body| if_else(!test, Stmt::Empty, body),
            &|body| while_do(test, (body, Stmt::Break)),
            &|body| switch(test, unbraced((Stmt::Default, body))),
            &|body| for_loop(test.discarded(), (), (), (body, Stmt::Break)),
        ];
        g.part(|g| {
            let way = g.choose(&ways);
            let is_in_body = way == C::ControllingScope && g.chance(0.4);
            let (around, mut meaning): (&dyn Fn(Stmt) -> Stmt, _) = match way {
                C::ForDeclaration => (&once, Meaning::Variable(Int)),
                C::ControllingScope if !is_in_body => (g.pick(&controlled), Meaning::Constant),
                C::StatementExpression => (&|body| as_expression(body).into(), outer),
                _ => (&|body| body, outer),
            };
            nest(g, around, |g| {
                let first = match way {
                    C::ControllingScope if !is_in_body => None,
                    C::ForDeclaration if g.chance(0.6) => None,
                    C::PrototypeScope => Some(self.in_prototype(g).into()),
                    // The body of a loop or an `if` is a scope, with or without braces.
                    C::ControllingScope => Some(g.pick(&[
                        if_then(1, test.discarded()),
                        counting_declared(
                            &self.of(Int),
                            1,
                            unbraced(if_then(self.of(Int), step(99))),
                        ),
                        do_while(test.discarded(), 0),
                    ])),
                    _ => {
                        if g.chance(0.3) {
                            self.observe(g, meaning);
                        }
                        let declaration;
                        (declaration, meaning) = self.redeclared(g, Some(meaning));
                        Some(declaration)
                    }
                };
                g.emit(first);
                self.observe(g, meaning);
                if depth > 0 {
                    g.list(0, 2, |g, _| self.in_scope(g, meaning, depth - 1));
                }
            });
            self.observe(g, outer);
        });
    }

    /// A pointer to a function whose parameters use it.
    fn in_prototype(&self, g: &mut Generator) -> Declaration {
        let x = self.of(Int);
        let parameters = g.pick(&[
            vec![self.of(Char).declared()],
            vec![function(&self.0, Long, &x).pointer()],
            vec![self.constant(9).named("e")],
            vec![x.declared(), Declaration::from(Char).array(x.bare_size())],
        ]);
        function("unused", Int, parameters).pointer()
    }
}

pub fn nested_scopes(g: &mut Generator) {
    let name = Name(g.name("x"));
    let (declaration, meaning) = match g.uses(C::Call, 0.2) {
        true => {
            (function(&name.0, Int, ()).prefixed("static").body(returning(77)), Meaning::Function)
        }
        false => name.redeclared(g, None),
    };
    global(g, declaration);
    if g.uses(C::Argument, 0.3) {
        name.in_parameters(g, meaning);
    }
    name.in_scope(g, meaning, 2);
}
