//! `switch`, `goto`, `break`, `continue` and `return`, and where their labels may stand.

use super::{Generator, Mode, Production};
use crate::construct::Construct as C;
use crate::tree::{Expr, Range, Stmt, braces, if_then, label_address};
use diffboard_ctypes::Type;

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::open(4, &[C::Switch], switch),
    Production::statement(1, &[C::Switch], table),
    Production::statement(3, &[C::Break], |g| {
        (g.in_loop() || g.in_switch()).then(|| g.jump(Stmt::Break))
    }),
    Production::statement(3, &[C::Continue], |g| g.in_loop().then(|| g.jump(Stmt::Continue))),
    Production::statement(3, &[C::Goto], |g| {
        let label = g.later_label();
        g.jump(Stmt::Goto(label));
        Some(())
    }),
    Production::statement(1, &[C::ComputedGoto], computed_goto),
    Production::statement(1, &[C::Return], early_return),
];

/// A label that is still to be placed.
pub(super) struct Jump {
    label: Stmt,
    /// The clock where the jump starts.
    from: u32,
}

impl Generator {
    /// A label that will stand somewhere after the current statement.
    fn later_label(&mut self) -> String {
        let (name, from) = (self.local_name("skip"), self.tick());
        self.frame.exits.pending.push(Jump { label: Stmt::Label(name.clone()), from });
        name
    }

    fn jump(&mut self, jump: Stmt) {
        if !self.chance(0.95) && self.take(C::DeadCode) {
            return self.emit(jump);
        }
        let condition = self.condition(self.options.size.depth);
        self.emit(if_then(condition, jump));
    }

    /// Writes something in which no label of an earlier jump is placed.
    pub(super) fn without_entries<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.frame.exits.pending);
        let written = write(self);
        self.frame.exits.pending.splice(0..0, outer);
        written
    }

    /// Perhaps places a label here, unless its jump would enter a block past a declaration.
    pub(super) fn maybe_label(&mut self) {
        let Some(from) = self.frame.exits.pending.last().map(|it| it.from) else { return };
        let (own, outer) = self.frame.blocks.split_last().expect("a jump is in a block");
        let is_inward = own.opened > from;
        let skips = outer.iter().chain(is_inward.then_some(own)).any(|it| it.last_declared > from);
        if !skips && self.chance(0.5) && (!is_inward || self.take(C::JumpIntoBlock)) {
            let jump = self.frame.exits.pending.pop().expect("there is one");
            self.place_label(jump);
        }
    }

    pub(super) fn place_labels(&mut self) {
        for jump in std::mem::take(&mut self.frame.exits.pending) {
            self.place_label(jump);
        }
    }

    /// The variables whose initialisation the jump skips go out of use.
    fn place_label(&mut self, jump: Jump) {
        self.innermost().variables.retain(|it| it.depth == 0 || it.declared < jump.from);
        self.emit(jump.label);
    }

    fn selector(&mut self) -> Expr {
        self.before(|g| {
            let number = g.expression(Mode::RUN_TIME.without_reals(), g.options.size.depth.min(2));
            let least =
                g.pick(&[0, 0, 0, -3, 1, 250, i32::MAX as i128 - 7, i32::MIN.into(), 1 << 32]);
            match g.below(5) {
                0 => number,
                width => g.fit(number, Range::new(least, least + (2 << width) - 1)),
            }
        })
    }

    /// Up to `most` different values of `range`: a run with gaps, or far apart.
    fn case_values(&mut self, range: Range, most: usize) -> Vec<i128> {
        let (mut values, is_sparse) = (Vec::new(), self.chance(0.3));
        let mut next =
            if range.span() < 64 { range.least } else { 0.clamp(range.least, range.most) };
        self.list(1, most, |g, _| {
            let value = if is_sparse { g.integer_in(range) } else { next + g.pick(&[0, 0, 0, 1]) };
            next = value + 1;
            if range.holds(value) && !values.contains(&value) && g.takes_label(value) {
                values.push(value);
            }
        });
        let turn = self.below(values.len().max(1));
        values.rotate_left(turn);
        values
    }
}

fn switch(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let selector = g.selector();
    let ty = selector.scalar().promoted();
    let values = g.case_values(selector.range, 3 * g.options.size.statements).into_iter();
    let mut labels: Vec<_> = values.map(|it| Stmt::Case(Expr::constant(ty, it), None)).collect();
    if g.chance(0.6) {
        labels.insert(labels.len() - g.below(labels.len() + 1), Stmt::Default);
    }
    let in_switch = std::mem::replace(&mut g.frame.exits.in_switch, true);
    let is_case = |it: &Jump| !matches!(it.label, Stmt::Label(_));
    let outer: Vec<_> = g.frame.exits.pending.extract_if(.., |it| is_case(it)).collect();
    let from = g.tick();
    let body = g.block(|g| {
        for label in labels {
            g.part(|g| {
                // It may stand inside the statements of the labels that follow.
                if g.uses(C::NestedCaseLabel, 0.1) {
                    return g.frame.exits.pending.push(Jump { label, from });
                }
                g.emit(label);
                let statements = g.block(|g| g.statements(0, 2));
                g.emit_all(statements);
                if g.chance(0.7) {
                    g.emit(Stmt::Break);
                }
            });
        }
    });
    g.frame.exits.pending.retain(|it| !is_case(it));
    g.frame.exits.pending.splice(0..0, outer);
    g.frame.exits.in_switch = in_switch;
    g.emit(Stmt::Switch(selector, body));
    Some(())
}

/// A `switch` of many cases, each of which stores a constant.
fn table(g: &mut Generator) -> Option<()> {
    let place = g.before(|g| g.repeatable_place(&|it| it.scalar().is_some()))?;
    let (selector, mut body) = (g.selector(), Vec::new());
    for value in g.case_values(selector.range, 6 * g.options.size.statements) {
        let constant = g.constant_in(place.expr.scalar(), place.expr.range);
        body.push(Stmt::Case(Expr::constant(selector.scalar(), value), None));
        body.extend([Stmt::Expression(place.expr.set(constant)), Stmt::Break]);
    }
    g.emit(Stmt::Switch(selector, body));
    Some(())
}

fn computed_goto(g: &mut Generator) -> Option<()> {
    (!g.in_closed_scope() && !g.frame.is_leaf).then_some(())?;
    let labels = g.list(2, 3, |g, _| label_address(&g.later_label()));
    let target = match g.chance(0.5) {
        true => {
            let (name, index) = (g.local_name("table"), g.before(|g| g.index(labels.len())));
            let table = Expr::token(name, Type::Void.pointer().array(labels.len()));
            let class = g.pick(&["", "static"]);
            g.emit(table.is(braces(labels)).prefixed(class));
            table.at(index)
        }
        false => g.condition(1).select(&labels[0], &labels[1]),
    };
    g.emit(Stmt::ComputedGoto(target));
    Some(())
}

fn early_return(g: &mut Generator) -> Option<()> {
    (g.frame.exits.can_return && g.frame.nesting > 1).then_some(())?;
    let ty = g.returns().clone();
    let value = (ty != Type::Void)
        .then(|| g.before(|g| g.value(&ty, Mode::RUN_TIME, g.options.size.depth)));
    g.jump(Stmt::Return(value));
    Some(())
}
