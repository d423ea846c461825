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
    counter: Option<String>,
    can_break: bool,
    /// Whether few bodies have braces.
    is_bare: bool,
}

pub fn control_flow(g: &mut Generator) {
    local!(g, "int turn = 0;");
    let mut flow = Flow { is_bare: g.chance(0.4), ..Flow::default() };
    let statements = g.list(1, 3, |g, _| flow.statement(g, 3));
    statements.into_iter().for_each(|it| g.write(Scope::Block, it));
    local!(g, "{}step(0);", flow.pending.iter().map(|it| format!("{it}: ")).collect::<String>());
}

fn in_braces(statements: Vec<String>) -> String {
    braces(statements.into_iter().map(Stmt::Written).collect())
}

impl Flow {
    fn statement(&mut self, g: &mut Generator, depth: usize) -> String {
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
                C::Break if self.can_break => self.jump(g, "break"),
                C::Continue if self.counter.is_some() => self.jump(g, "continue"),
                C::Goto => {
                    let label = g.local_name("skip");
                    self.pending.push(label.clone());
                    self.jump(g, &format!("goto {label}"))
                }
                C::EmptyStatement => g.pick(&[";", "{}"]).into(),
                C::If => self.branch(g, depth - 1),
                C::Loop => self.repeat(g, depth - 1),
                C::Switch => self.switch(g, depth - 1),
                C::BackwardGoto => {
                    let (label, counter) = (g.local_name("again"), g.variable(Scalar::Int, "0"));
                    let block = format!("{label}: {}", self.block(g, depth - 1));
                    in_braces(vec![block, format!("if ({counter}++ < 1) goto {label};")])
                }
                C::Vla | C::Cleanup | C::StatementExpression => {
                    self.closed_scope(g, depth - 1, kind)
                }
                _ if g.uses(C::Surroundings, 0.05) => braced(g, |g| g.statement()),
                _ => format!("{};", self.step()),
            };
            labels + &statement
        })
    }

    fn step(&mut self) -> String {
        self.steps += 1;
        format!("step({})", self.steps)
    }

    fn labels(&mut self, g: &mut Generator) -> String {
        let mut labels = String::new();
        if !self.pending.is_empty() && g.chance(0.35) {
            labels = format!("{}: ", self.pending.remove(0));
        }
        if !self.cases.is_empty() && g.uses(C::NestedCaseLabel, 0.15) {
            labels += &self.case_label(g);
        }
        labels
    }

    fn case_label(&mut self, g: &mut Generator) -> String {
        if self.cases.is_empty() {
            return String::new();
        }
        match self.cases.remove(g.below(self.cases.len())) {
            Some(value) => format!("case {value}: "),
            None => "default: ".into(),
        }
    }

    fn condition(&mut self, g: &mut Generator) -> String {
        if g.uses(C::Condition, 0.12) {
            return g.condition(1).to_string();
        }
        let counter = self.counter.as_deref().unwrap_or("turn");
        g.variant(&[
            (C::Plain, "turn++ & 1".into()),
            (C::Plain, "++turn % 3".into()),
            (C::Plain, format!("{counter} == 1")),
            (C::Logical, "turn++ & 1 && 1".into()),
            (C::Logical, "0 && turn++".into()),
            (C::DeadCode, "0".into()),
            (C::DeadCode, "1".into()),
        ])
    }

    fn jump(&mut self, g: &mut Generator, jump: &str) -> String {
        match g.uses(C::DeadCode, 0.25) {
            true => format!("{jump};"),
            false => format!("{{ if ({}) {jump}; }}", self.condition(g)),
        }
    }

    fn block(&mut self, g: &mut Generator, depth: usize) -> String {
        let mut statements = g.list(1, 3, |g, _| self.statement(g, depth));
        match g.sometimes(0.05, &[C::LabelledDeclaration, C::TrailingLabel]) {
            C::LabelledDeclaration => {
                statements.push(format!(
                    "{0}: int {0} = {1};",
                    g.local_name("unused"),
                    self.step()
                ));
            }
            C::TrailingLabel => statements.push(format!("{}:", g.local_name("unused"))),
            _ => {}
        }
        in_braces(statements)
    }

    /// The body of an `if` or a loop, with or without braces.
    fn body(&mut self, g: &mut Generator, depth: usize) -> String {
        let has_braces = g.chance(if self.is_bare { 0.15 } else { 0.7 });
        if has_braces { self.block(g, depth) } else { self.statement(g, depth) }
    }

    /// Without braces, its `else` may belong to an inner `if`.
    fn branch(&mut self, g: &mut Generator, depth: usize) -> String {
        let branch = format!("if ({}) {}", self.condition(g), self.body(g, depth));
        if g.chance(0.5) { format!("{branch}\nelse {}", self.body(g, depth)) } else { branch }
    }

    fn repeat(&mut self, g: &mut Generator, depth: usize) -> String {
        let (i, times) = (g.variable(Scalar::Int, "0"), g.between(1, 3));
        let outer = (self.counter.replace(i.clone()), std::mem::replace(&mut self.can_break, true));
        let text =
            match g.choose(&[C::Plain, C::While, C::DoWhile, C::ForDeclaration, C::EndlessLoop]) {
                C::While if g.uses(C::EmptyStatement, 0.3) => {
                    format!("for (; {i}++ < {times};) {}", self.body(g, depth))
                }
                C::While => format!("while ({i}++ < {times}) {}", self.body(g, depth)),
                C::DoWhile => {
                    let body = self.body(g, depth);
                    format!("do {body} while ({});", g.pick(&[&format!("++{i} < {times}"), "0"]))
                }
                C::ForDeclaration => {
                    let body = self.without_jumps_in(|flow| flow.body(g, depth));
                    format!("for (int {i} = 0, end = {times}; {i} < end; {i}++) {body}")
                }
                C::EndlessLoop => {
                    let body = vec![format!("if ({i}++ >= {times}) break;"), self.block(g, depth)];
                    format!("{} {}", g.pick(&["for (;;)", "while (1)"]), in_braces(body))
                }
                _ => format!("for ({i} = 0; {i} < {times}; {i}++) {}", self.body(g, depth)),
            };
        (self.counter, self.can_break) = outer;
        text
    }

    fn switch(&mut self, g: &mut Generator, depth: usize) -> String {
        let selector = g.pick(&["turn++ % 3", "1", "opaque(2)", "step(turn++ & 3)"]);
        let cases = std::mem::replace(&mut self.cases, vec![Some(0), Some(1), Some(2), None]);
        let can_break = std::mem::replace(&mut self.can_break, true);
        let mut body = Vec::new();
        if g.uses(C::DeadCode, 0.1) {
            body.push(format!("int {} = {};", g.local_name("skipped"), self.step()));
        }
        g.list(1, 4, |g, _| {
            body.push(self.case_label(g) + &self.statement(g, depth));
            if g.chance(0.4) || g.planted(false, true) {
                body.push("break;".into());
            }
        });
        (self.cases, self.can_break) = (cases, can_break);
        format!("switch ({selector}) {}", in_braces(body))
    }

    /// A scope that can be left by any jump, but entered only from its top.
    fn closed_scope(&mut self, g: &mut Generator, depth: usize, kind: C) -> String {
        let (name, step) = (g.name("s"), self.step());
        let block = self.without_jumps_in(|flow| flow.block(g, depth));
        match kind {
            C::Vla => {
                let array = format!("int {name}[opaque(2)];\n{name}[1] = {step};");
                in_braces(vec![array, block, format!("step({name}[1]);")])
            }
            C::Cleanup => {
                global!(g, "static void leave_{name}(int *it) {{ step(-*it); }}");
                in_braces(vec![
                    format!("int {name} __attribute__((cleanup(leave_{name}))) = {step};"),
                    block,
                ])
            }
            _ => format!("step(opaque(100) + ({}));", in_braces(vec![block, "1;".into()])),
        }
    }

    fn without_jumps_in(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let (pending, cases) = (std::mem::take(&mut self.pending), std::mem::take(&mut self.cases));
        let text = write(self);
        self.pending.extend(pending);
        self.cases = cases;
        text
    }
}
