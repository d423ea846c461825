//! Control flow that prints each step that it takes, and that jumps enter from every side.

use crate::topics::shared::*;

/// What a statement may do where it stands. Statements are given back and not emitted, so all that
/// their expressions declare stands before the first jump.
#[derive(Default)]
struct Flow {
    steps: usize,
    /// Labels that a `goto` has named and that are still to be placed.
    pending: Vec<String>,
    /// The values that the enclosing `switch` has no label for yet; `None` stands for `default`.
    cases: Vec<Option<usize>>,
    /// The counter of the innermost loop.
    counter: Option<Expr>,
    can_break: bool,
    /// Whether few bodies have braces.
    is_bare: bool,
}

pub fn control_flow(g: &mut Generator) {
    g.emit(turn().is(0));
    let mut flow = Flow { is_bare: g.chance(0.4), ..Flow::default() };
    let statements = g.list(1, 3, |g, _| flow.statement(g, 3));
    g.emit((statements, Vec::from_iter(flow.pending.iter().map(|it| label(it))), step(0)));
}

/// What conditions count with.
fn turn() -> Expr {
    Expr::token("turn", Int)
}

impl Flow {
    fn statement(&mut self, g: &mut Generator, depth: usize) -> Stmt {
        let simple =
            [C::Plain, C::Plain, C::Plain, C::Break, C::Continue, C::Goto, C::EmptyStatement];
        let nested = [
            C::If,
            C::If,
            C::Loop,
            C::Loop,
            C::Loop,
            C::Switch,
            C::Switch,
            C::BackwardGoto,
            C::Vla,
            C::Cleanup,
            C::StatementExpression,
        ];
        g.part(|g| {
            let labels = self.labels(g);
            let kind =
                if depth > 0 && g.chance(0.7) { g.choose(&nested) } else { g.choose(&simple) };
            let statement = match kind {
                C::Break if self.can_break => self.jump(g, Stmt::Break),
                C::Continue if self.counter.is_some() => self.jump(g, Stmt::Continue),
                C::Goto => {
                    let label = g.local_name("skip");
                    self.pending.push(label.clone());
                    self.jump(g, Stmt::Goto(label))
                }
                C::EmptyStatement => g.pick(&[Stmt::Empty, block(())]),
                C::If => self.branch(g, depth - 1),
                C::Loop => self.repeat(g, depth - 1),
                C::Switch => self.switch(g, depth - 1),
                C::BackwardGoto => {
                    let (name, counter) = (g.local_name("again"), g.variable(Int, 0));
                    let again = if_then(counter.postfix("++").with("<", 1), goto(&name));
                    block((label(&name), self.block(g, depth - 1), again))
                }
                C::Vla | C::Cleanup | C::StatementExpression => {
                    self.closed_scope(g, depth - 1, kind)
                }
                _ if g.uses(C::Surroundings, 0.05) => braced(g, Generator::statement),
                _ => self.step().into(),
            };
            unbraced((labels, statement))
        })
    }

    fn step(&mut self) -> Expr {
        self.steps += 1;
        step(self.steps)
    }

    fn labels(&mut self, g: &mut Generator) -> Vec<Stmt> {
        let named = (!self.pending.is_empty() && g.chance(0.35)).then(|| self.pending.remove(0));
        let has_case = !self.cases.is_empty() && g.uses(C::NestedCaseLabel, 0.15);
        stmts((named.map(Stmt::Label), has_case.then(|| self.case_label(g))))
    }

    fn case_label(&mut self, g: &mut Generator) -> Option<Stmt> {
        let value =
            (!self.cases.is_empty()).then(|| self.cases.remove(g.below(self.cases.len())))?;
        Some(value.map_or(Stmt::Default, case))
    }

    fn condition(&mut self, g: &mut Generator) -> Expr {
        if g.uses(C::Condition, 0.12) {
            return g.condition(1);
        }
        let (counter, is_odd) = (self.counter.clone().unwrap_or(turn()), turn().postfix("++") & 1);
        g.variant(&[
            (C::Plain, is_odd.clone()),
            (C::Plain, turn().prefix("++") % 3),
            (C::Plain, counter.with("==", 1)),
            (C::Logical, is_odd.with("&&", 1)),
            (C::Logical, int(0).with("&&", turn().postfix("++"))),
            (C::DeadCode, int(0)),
            (C::DeadCode, int(1)),
        ])
    }

    fn jump(&mut self, g: &mut Generator, jump: Stmt) -> Stmt {
        if g.uses(C::DeadCode, 0.25) { jump } else { block(if_then(self.condition(g), jump)) }
    }

    fn block(&mut self, g: &mut Generator, depth: usize) -> Stmt {
        let statements = g.list(1, 3, |g, _| self.statement(g, depth));
        let last = match g.sometimes(0.05, &[C::LabelledDeclaration, C::TrailingLabel]) {
            C::LabelledDeclaration => {
                let name = g.local_name("unused");
                Some(unbraced((label(&name), Expr::token(&name, Int).is(self.step()))))
            }
            C::TrailingLabel => Some(unbraced(label(&g.local_name("unused")))),
            _ => None,
        };
        block((statements, last))
    }

    /// The body of an `if` or a loop, with or without braces.
    fn body(&mut self, g: &mut Generator, depth: usize) -> Stmt {
        let has_braces = g.chance(if self.is_bare { 0.15 } else { 0.7 });
        if has_braces { self.block(g, depth) } else { self.statement(g, depth) }
    }

    /// Without braces, its `else` may belong to an inner `if`.
    fn branch(&mut self, g: &mut Generator, depth: usize) -> Stmt {
        let (condition, then) = (self.condition(g), self.body(g, depth));
        if_else(condition, then, g.chance(0.5).then(|| self.body(g, depth)))
    }

    fn repeat(&mut self, g: &mut Generator, depth: usize) -> Stmt {
        let (i, times) = (&g.variable(Int, 0), g.between(1, 3));
        let outer = (self.counter.replace(i.clone()), std::mem::replace(&mut self.can_break, true));
        let goes_on = i.postfix("++").with("<", times);
        let repeated =
            match g.choose(&[C::Plain, C::While, C::DoWhile, C::ForDeclaration, C::EndlessLoop]) {
                C::While if g.uses(C::EmptyStatement, 0.3) => {
                    for_loop((), goes_on, (), self.body(g, depth))
                }
                C::While => while_do(goes_on, self.body(g, depth)),
                C::DoWhile => do_while(
                    self.body(g, depth),
                    g.pick(&[i.prefix("++").with("<", times), int(0)]),
                ),
                C::ForDeclaration => {
                    let (body, end) = (
                        self.without_jumps_in(|flow| flow.body(g, depth)),
                        Expr::token("end", Int),
                    );
                    for_loop(
                        together((i.is(0), end.is(times))),
                        i.with("<", end),
                        i.postfix("++"),
                        body,
                    )
                }
                C::EndlessLoop => {
                    let body = (
                        if_then(i.postfix("++").with(">=", times), Stmt::Break),
                        self.block(g, depth),
                    );
                    g.pick(&[endless(&body), while_do(1, &body)])
                }
                _ => counting(i, times, self.body(g, depth)),
            };
        (self.counter, self.can_break) = outer;
        repeated
    }

    fn switch(&mut self, g: &mut Generator, depth: usize) -> Stmt {
        let next = turn().postfix("++");
        let selector = g.pick(&[&next % 3, int(1), opaque(2), step(next & 3)]);
        let cases = std::mem::replace(&mut self.cases, vec![Some(0), Some(1), Some(2), None]);
        let can_break = std::mem::replace(&mut self.can_break, true);
        let skipped = g
            .uses(C::DeadCode, 0.1)
            .then(|| Expr::token(g.local_name("skipped"), Int).is(self.step()));
        let arms = g.list(1, 4, |g, _| {
            let arm = (self.case_label(g), self.statement(g, depth));
            (arm, (g.chance(0.4) || g.planted(false, true)).then_some(Stmt::Break))
        });
        (self.cases, self.can_break) = (cases, can_break);
        switch(selector, block((skipped, arms)))
    }

    /// A scope that can be left by any jump, but entered only from its top.
    fn closed_scope(&mut self, g: &mut Generator, depth: usize, kind: C) -> Stmt {
        let (name, first) = (g.name("s"), self.step());
        let inner = self.without_jumps_in(|flow| flow.block(g, depth));
        match kind {
            C::Vla => {
                let array = Declaration::from(Int).array(opaque(2)).named(&name);
                let element = array.expr().at(1);
                block((array, element.set(first), inner, step(element)))
            }
            C::Cleanup => {
                let it = Expr::token("it", pointer_to(Int));
                let leave = static_function(g, "leave", Type::Void, &it, step(-it.target()));
                block((
                    Expr::token(name, Int).is(first).suffixed(gnu(attribute("cleanup", leave))),
                    inner,
                ))
            }
            _ => step(opaque(100) + statement_expression((inner, int(1)))).into(),
        }
    }

    fn without_jumps_in(&mut self, write: impl FnOnce(&mut Self) -> Stmt) -> Stmt {
        let (pending, cases) = (std::mem::take(&mut self.pending), std::mem::take(&mut self.cases));
        let statement = write(self);
        self.pending.extend(pending);
        self.cases = cases;
        statement
    }
}
