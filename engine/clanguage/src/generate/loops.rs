//! Loops of every shape. Each ends, since nothing else changes its counter.

use super::effects::Use;
use super::places::Place;
use super::scope::{Reach, Variable};
use super::{Generator, Mode, Production, Storage};
use crate::construct::Construct as C;
use crate::tree::{Expr, Range, Stmt, counting, for_loop, if_then};
use diffboard_ctypes::{Length, Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::statement(10, &[C::Loop], counted),
    Production::statement(2, &[C::While], counted_in_condition),
    Production::statement(2, &[C::Loop, C::Unsigned], over_bits),
    Production::statement(2, &[C::PointerLoop], over_array),
    Production::statement(1, &[C::BackwardGoto], backward_goto),
    Production::open(2, &[C::Loop, C::JumpIntoBlock], enterable),
];

/// The most times that one call reaches a statement.
const MAX_TRIPS: usize = 600;

impl Generator {
    /// How many turns a new loop has, if there is room for one.
    pub(super) fn turns(&mut self) -> Option<usize> {
        let turns = self.pick(&[2, 1, 3, 3, 4, 4, 4, 5, 7, 8, 8, 8, 16, 17, 33, 64]);
        self.has_room(turns).then_some(turns)
    }

    pub(super) fn has_room(&self, turns: usize) -> bool {
        let trips = self.frame.trips * (turns + 1);
        self.may_nest()
            && !self.frame.is_leaf
            && trips <= MAX_TRIPS
            && self.frame.work + trips < self.options.size.work
    }

    /// Writes what a loop of `turns` turns repeats, which may be its condition.
    pub(super) fn repeated<T>(&mut self, turns: usize, write: impl FnOnce(&mut Self) -> T) -> T {
        let trips = self.frame.trips;
        self.frame.trips *= turns + 1;
        let written = write(self);
        self.frame.trips = trips;
        written
    }

    /// A loop's body, in which `counter` is in scope.
    pub(super) fn loop_body(&mut self, turns: usize, counter: &Variable) -> Vec<Stmt> {
        let in_loop = std::mem::replace(&mut self.frame.exits.in_loop, true);
        let body = self.counted_body(turns, counter);
        self.frame.exits.in_loop = in_loop;
        body
    }

    fn counted_body(&mut self, turns: usize, counter: &Variable) -> Vec<Stmt> {
        self.repeated(turns, |g| {
            g.block(|g| {
                g.innermost().variables.push(Variable { declared: 0, ..counter.clone() });
                g.statements(1, g.options.size.statements);
                g.digest_block();
            })
        })
    }

    /// A counter that has the values of `range` in its loop's body.
    pub(super) fn counter(&mut self, ty: impl Into<Type>, range: Range) -> Variable {
        let variable = self.new_variable(Storage::Automatic, &ty.into(), false);
        Variable {
            name: variable.name.replacen('v', "i", 1),
            range,
            is_writable: false,
            ..variable
        }
    }

    pub(super) fn counter_type(&mut self) -> Scalar {
        if self.chance(0.5) { self.integer_type().max(Scalar::SignedChar) } else { Scalar::Int }
    }

    /// Emits a loop with three clauses, as a `for` or in other words.
    fn emit_loop(
        &mut self,
        counter: &Variable,
        [first, condition, step]: [Expr; 3],
        body: Vec<Stmt>,
    ) {
        let statement = match self.choose(&[
            C::ForDeclaration,
            C::ForDeclaration,
            C::ForDeclaration,
            C::Plain,
            C::EndlessLoop,
        ]) {
            C::ForDeclaration => for_loop(declared(counter, Some(first)), condition, step, body),
            C::EndlessLoop => {
                self.emit(declared(counter, Some(first)));
                for_loop((), (), step, (if_then(!condition, Stmt::Break), body))
            }
            _ => {
                self.emit(declared(counter, None));
                for_loop(counter.expr().set(first), condition, step, body)
            }
        };
        self.emit(statement);
    }
}

pub(super) fn declared(counter: &Variable, first: Option<Expr>) -> Stmt {
    counter.expr().is(first).into()
}

pub(super) fn stepped(counter: &Variable, step: i128) -> Expr {
    match step {
        1 => counter.expr().postfix("++"),
        -1 => counter.expr().postfix("--"),
        0.. => counter.expr().with("+=", Expr::int(step)),
        _ => counter.expr().with("-=", Expr::int(-step)),
    }
}

/// Counts up or down, by any step, from anywhere in its type, to a constant or to what is computed.
fn counted(g: &mut Generator) -> Option<()> {
    let (turns, ty) = (g.turns()?, g.counter_type());
    let (whole, step) = (Range::of(ty), g.pick(&[1, 1, 1, 1, 2, 3]));
    let span = turns as i128 * step;
    let low = g.pick(&[0, 0, 0, 0, 0, 1, -2, whole.most - span - step, whole.least + step]);
    let is_down = g.chance(0.3);
    let low = if is_down { low.max(whole.least + step) } else { low.max(whole.least) };
    let high = Some(low + span).filter(|it| it + step <= whole.most)?;
    let constant = |value| {
        if Range::of(Scalar::Int).holds(value) {
            Expr::int(value)
        } else {
            Expr::constant(ty, value)
        }
    };
    let (first, last) = if is_down { (high - 1, low) } else { (low, high - 1) };
    let counter = g.counter(ty, Range::new(low, high - 1));
    let (strict, loose, step) = if is_down { (">", ">=", -step) } else { ("<", "<=", step) };
    let (operator, bound) = match g.below(5) {
        1 => (loose, constant(last)),
        2 => ("!=", constant(first + turns as i128 * step)),
        // A bound that is computed is not negative, so that no conversion changes the comparison.
        3 | 4 if low >= 0 && !is_down => {
            let (range, mode) = (Range::new(low, high), Mode::RUN_TIME.without_reals());
            (strict, g.repeated(turns, |g| g.before(|g| g.within(range, mode, 1))))
        }
        _ => (strict, constant(last + step.signum())),
    };
    let clauses = [constant(first), counter.expr().with(operator, bound), stepped(&counter, step)];
    let body = g.loop_body(turns, &counter);
    g.emit_loop(&counter, clauses, body);
    Some(())
}

/// `while` and `do`, whose conditions step the counter.
fn counted_in_condition(g: &mut Generator) -> Option<()> {
    let (turns, ty) = (g.turns()?, g.counter_type());
    let (count, is_do, is_down) = (turns as i128, g.uses(C::DoWhile, 0.5), g.chance(0.5));
    let range = if is_do == is_down { Range::new(1, count) } else { Range::new(0, count - 1) };
    let (counter, twice) = (g.counter(ty, range), if is_down { "--" } else { "++" });
    let step = if is_do { counter.expr().prefix(twice) } else { counter.expr().postfix(twice) };
    let mut condition = match is_down {
        true if g.chance(0.5) => step.with(">", 0),
        true => step,
        false => step.with("<", Expr::int(count)),
    };
    if g.uses(C::Logical, 0.2) {
        condition = condition.with("&&", g.repeated(turns, |g| g.condition(1)));
    }
    let body = g.loop_body(turns, &counter);
    g.emit(declared(&counter, Some(Expr::int(if is_down { count } else { 0 }))));
    g.emit(if is_do { Stmt::DoWhile(body, condition) } else { Stmt::While(condition, body) });
    Some(())
}

/// Takes an unsigned number apart, or counts through the end of its type.
fn over_bits(g: &mut Generator) -> Option<()> {
    let ty = g.integer_type().max(Scalar::Char).unsigned();
    let (whole, shift) = (Range::of(ty), g.pick(&[8, 4, 3, 1]));
    let (way, turns) = (g.below(4), ty.bits() as usize / shift + 1);
    g.has_room(turns.max(8)).then_some(())?;
    let counter = g.counter(ty, if way == 3 { whole } else { Range::new(1, whole.most) });
    let (it, count) = (counter.expr(), Expr::int(shift as i128));
    let clauses = match way {
        3 => [Expr::constant(ty, whole.most - 3), it.with("!=", 3), stepped(&counter, 1)],
        _ => {
            let first = g.before(|g| g.expression_for(ty, Mode::RUN_TIME, 1));
            let step = match way {
                0 => it.with(">>=", count),
                1 => it.with("<<=", count),
                _ => it.with("/=", Expr::int((1 << shift) + 2)),
            };
            [first, it, step]
        }
    };
    let body = g.loop_body(turns.max(8), &counter);
    g.emit_loop(&counter, clauses, body);
    Some(())
}

/// Walks a pointer through an array.
fn over_array(g: &mut Generator) -> Option<()> {
    let array = g.pick_variable(|_, it| {
        matches!(it.ty.plain(), Type::Array(..)) && it.region.is_addressable()
    })?;
    let Type::Array(element, Length::Fixed(length)) = array.ty.plain() else { return None };
    g.has_room(*length).then_some(())?;
    let ty = Type::clone(element).pointer();
    let reach = Reach { length: 1, depth: array.depth };
    let counter = Variable { reach, ..g.counter(ty, Range::ANY) };
    let start = Place::of(&array).expr;
    let end = start.with("+", Expr::int(*length as i128));
    if let Some(scalar) = element.scalar().filter(|_| g.uses(C::While, 0.4)) {
        // The body takes each element as it steps past it.
        let next = stepped(&counter, 1).target();
        let item = Variable {
            is_writable: false,
            ..g.new_variable(Storage::Automatic, &scalar.into(), false)
        };
        g.before(|g| g.try_claim((array.region, Use::Read)))?;
        let mut body = vec![declared(&item, Some(next))];
        body.extend(g.loop_body(*length, &item));
        g.emit(declared(&counter, Some(start)));
        g.emit(Stmt::While(counter.expr().with("<", end), body));
        return Some(());
    }
    let clauses = [start, counter.expr().with(g.pick(&["<", "!="]), end), stepped(&counter, 1)];
    let body = g.loop_body(*length, &counter);
    g.emit_loop(&counter, clauses, body);
    Some(())
}

fn backward_goto(g: &mut Generator) -> Option<()> {
    let (turns, ty, label) = (g.turns()?, g.counter_type(), g.local_name("again"));
    let counter = g.counter(ty, Range::new(0, turns as i128 - 1));
    let body = g.counted_body(turns, &counter);
    g.emit(declared(&counter, Some(Expr::int(0))));
    g.emit(Stmt::Label(label.clone()));
    g.emit_all(body);
    let step = counter.expr().prefix("++");
    g.emit(if_then(step.with("<", Expr::int(turns as i128)), Stmt::Goto(label)));
    Some(())
}

/// A loop that a jump may enter from the side, with any value left in its counter.
fn enterable(g: &mut Generator) -> Option<()> {
    let turns = g.turns()?;
    let counter = g.counter(Scalar::Unsigned, Range::new(0, 1 << 24));
    g.frame.hoisted.push(declared(&counter, Some(Expr::int(0))));
    let body = g.loop_body(turns, &counter);
    g.emit(counting(&counter.expr(), Expr::int(turns as i128), body));
    Some(())
}
