//! Statements that depend on each other in the ways that data-flow analysis must see.

use super::effects::Use;
use super::places::{Place, same};
use super::scope::{Reach, Variable};
use super::{Access, Generator, Mode, Production, Storage};
use crate::construct::Construct as C;
use crate::tree::{Expr, Initialiser, Kind, Range, Stmt, if_else, if_then, real_type};
use diffboard_ctypes::{Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::statement(4, &[C::CommonSubexpression], computed_again),
    Production::statement(4, &[C::Aliasing], store_and_load),
    Production::statement(4, &[C::Assignment], exchange),
    Production::statement(3, &[C::Select, C::If], either_value),
    Production::statement(2, &[C::If], same_condition),
    Production::statement(2, &[C::RangeCheck, C::If], known_range),
    Production::statement(1, &[C::NullPointer, C::Pointer, C::If], maybe_null),
    Production::statement(1, &[C::DeadCode, C::If], never_reached),
];

impl Generator {
    /// Emits a store of `value` to a number in scope.
    pub(super) fn store_somewhere(&mut self, value: Expr) -> Option<()> {
        let place = self.before(|g| g.repeatable_place(&|it| real_type(it).is_some()))?;
        // The two must not be members of one union.
        (!place.is_punned).then(|| self.store_in(&place, value))
    }

    pub(super) fn store_in(&mut self, place: &Place, value: Expr) {
        let assignment = self.assign(place, value);
        self.emit(assignment);
    }

    /// A place whose lvalue can be written several times, and that is claimed for a store.
    pub(super) fn repeatable_place(&mut self, wanted: &dyn Fn(&Type) -> bool) -> Option<Place> {
        let was_simple = std::mem::replace(&mut self.has_simple_subscripts, true);
        let place = self.find_place(Some(Access::Write), wanted);
        self.has_simple_subscripts = was_simple;
        let place = place.filter(|it| !it.is_volatile)?;
        self.claim((place.region, Use::Write));
        Some(place)
    }

    /// A few statements, in a block that leaves the current scope as it is.
    fn interlude(&mut self) {
        let items = self.block(|g| g.statements(1, 2));
        self.emit_all(items);
    }

    /// Declares a variable that starts as `value`, and that nothing else changes.
    pub(super) fn temporary(&mut self, value: Expr) -> Expr {
        let variable = self.new_variable(Storage::Automatic, &value.scalar().into(), false);
        let variable = Variable { range: value.range, is_writable: false, ..variable };
        self.introduce(Storage::Automatic, variable, Some(Initialiser::Value(value)))
    }

    /// A condition for a nested block that is false, though a compiler cannot know it.
    pub(super) fn false_condition(&mut self) -> Option<Expr> {
        let number = self.before(|g| g.expression(Mode::RUN_TIME.without_reals(), 0));
        let (ty, most) = (number.scalar(), number.range.most);
        let has_room = self.may_nest() && most < Range::of(ty.promoted()).most;
        has_room.then(|| number.with(">", Expr::constant(ty, most)))
    }
}

/// One expression twice, around statements that may change its operands.
fn computed_again(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let number = g.before(|g| g.shared(Mode::RUN_TIME, g.options.size.depth.min(2)));
    let first = g.temporary(number.clone());
    g.interlude();
    let operator = g.pick(&["-", "+", "+"]);
    let both = g.combine(number, operator, first);
    g.store_somewhere(both)
}

/// Two stores to places of one type, which may be the same place, and a load of the first.
fn store_and_load(g: &mut Generator) -> Option<()> {
    let first = g.before(|g| g.repeatable_place(&|it| real_type(it).is_some()))?;
    let second = g.before(|g| g.repeatable_place(&|it| same(it, &first.expr.ty)))?;
    (first.region.is_addressable() && !first.is_punned && !second.is_punned).then_some(())?;
    for place in [&first, &second] {
        let value = g.before(|g| g.shared(Mode::RUN_TIME, 1));
        g.store_in(place, value);
    }
    g.store_somewhere(first.loaded())
}

/// Two or three places pass their values round.
fn exchange(g: &mut Generator) -> Option<()> {
    let first = g.before(|g| g.repeatable_place(&|it| real_type(it).is_some()))?;
    let others =
        g.list(1, 3, |g, _| g.before(|g| g.repeatable_place(&|it| same(it, &first.expr.ty))));
    let places: Vec<_> = [first].into_iter().chain(others.into_iter().flatten()).collect();
    (places.len() > 1 && places.iter().all(|it| !it.is_punned)).then_some(())?;
    let kept = g.temporary(places[0].clone().loaded());
    for pair in places.windows(2) {
        g.store_in(&pair[0], pair[1].clone().loaded());
    }
    g.store_in(places.last()?, kept);
    Some(())
}

/// A variable without an initialiser, which gets its value on some paths and is used on those.
fn either_value(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let (ty, depth) = (Type::from(g.arithmetic_type()), g.options.size.depth);
    let condition = g.condition(depth);
    let flag = g.temporary(condition.with("!=", 0));
    let variable = g.new_variable(Storage::Automatic, &ty, false);
    g.emit(variable.expr().declared());
    let assigned = |g: &mut Generator| {
        let value = g.before(|g| g.value(&ty, Mode::RUN_TIME, depth - 1));
        vec![Stmt::Expression(variable.expr().set(value))]
    };
    let (then, is_partial) = (assigned(g), g.chance(0.3));
    let otherwise = if is_partial { Vec::new() } else { assigned(g) };
    g.emit(if_else(flag.clone(), then, otherwise));
    if is_partial {
        g.interlude();
    }
    let mut stored = None;
    let uses = g.block(|g| stored = g.store_somewhere(variable.expr()));
    if is_partial {
        g.emit(if_then(flag, uses))
    } else {
        g.emit_all(uses)
    }
    stored
}

/// One condition twice, so that the first branch seems to decide the second.
fn same_condition(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let condition = g.repeatable(|g| g.condition(1));
    let then = g.body();
    g.emit(if_then(condition.clone(), then));
    let again = if g.chance(0.4) { g.prefixed("!", condition) } else { condition };
    let then = g.body();
    g.emit(if_then(again, then));
    Some(())
}

/// A branch whose statements rely on what its condition says of a variable.
fn known_range(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let number = g.before(|g| g.expression(Mode::RUN_TIME.without_reals(), 1));
    let checked = g.temporary(number);
    let most = g.pick(&[7, 3, 31, 255, 30_000]);
    let range = g.pick(&[Range::new(0, most), Range::new(1, most), Range::new(-most, -2)]);
    let range = range.intersection(checked.range)?;
    let [low, high] = [range.least, range.most].map(Expr::int);
    let condition = checked.with(">=", low).with("&&", checked.with("<=", high));
    g.variable_mut(&checked.to_string())?.range = range;
    let then = g.body();
    g.emit(if_then(condition, then));
    Some(())
}

/// A pointer that may be null, and is only used where it is not.
fn maybe_null(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let (ty, condition) = (g.common_pointer(), g.condition(1));
    let reach = Reach { length: 1, depth: g.frame.blocks.len() };
    let address = g.before(|g| g.pointer(&ty, reach, Mode::RUN_TIME, 1));
    let value = address.wrapped(|it| Kind::Conditional(condition, Some(it), Expr::int(0)));
    let variable = Variable { reach, ..g.new_variable(Storage::Automatic, &ty, false) };
    let pointer = g.introduce(Storage::Automatic, variable, Some(Initialiser::Value(value)));
    let then = g.body();
    g.emit(if_then(pointer, then));
    Some(())
}

/// What would never end, or would trap, in a branch that is never taken.
fn never_reached(g: &mut Generator) -> Option<()> {
    let never = g.false_condition()?;
    let body = g.block(|g| match g.choose(&[C::Plain, C::Plain, C::BackwardGoto, C::Division]) {
        C::BackwardGoto => {
            let label = g.local_name("again");
            g.emit(Stmt::Label(label.clone()));
            g.emit(Stmt::Goto(label));
        }
        C::Division => {
            let least = Expr::constant(Scalar::Int, i32::MIN.into());
            let (dividend, divisor) = g.pick(&[(Expr::int(1), 0), (least, -1)]);
            let [dividend, divisor] = [dividend, Expr::int(divisor)].map(|it| g.temporary(it));
            let quotient = dividend.with(g.pick(&["/", "%"]), divisor);
            g.store_somewhere(quotient);
        }
        _ => {
            let body = g.sealed(|g| g.statements(0, 2));
            g.emit(Stmt::While(Expr::int(1), body));
        }
    });
    g.emit(if_then(never, body));
    Some(())
}
