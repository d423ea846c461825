//! Loops whose variables are used after their last turn.

use crate::construct::Construct as C;
use crate::generate::effects::Use;
use crate::generate::loops::{declared, stepped};
use crate::generate::places::{Place, is_const};
use crate::generate::{Generator, Mode, Production, Storage};
use crate::tree::{Expr, Range, Stmt, for_loop, real_type, string};
use diffboard_ctypes::{Length, Qualifier, Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::statement(4, &[C::Loop], passed_on),
    Production::statement(3, &[C::PointerLoop, C::PointerArithmetic], stepping_copy),
    Production::statement(1, &[C::PointerLoop, C::StringPointer], over_text),
];

/// Each turn hands values from one variable to the next, so that a variable's old value is needed
/// after its new one is known.
fn passed_on(g: &mut Generator) -> Option<()> {
    let (turns, counter_type, ty) = (g.turns()?, g.counter_type(), Type::from(g.arithmetic_type()));
    let counter = g.counter(counter_type, Range::new(0, turns as i128 + 1));
    g.emit(declared(&counter, Some(Expr::int(0))));
    let range = g.usual_range(&ty);
    let chain = g.list(2, 4, |g, _| {
        let first = g.before(|g| g.value(&ty, Mode::RUN_TIME, 0));
        g.temporary(Expr { ty: ty.clone(), range, ..first })
    });
    let last = match g.chance(0.6) {
        true => g.repeated(turns, |g| g.before(|g| g.value(&ty, Mode::RUN_TIME, 1))),
        false => chain[0].clone(),
    };
    let values = chain[1..].iter().cloned().chain([last]);
    let moves = chain.iter().zip(values).map(|(to, from)| to.set(from));
    let mut body = Vec::from_iter(moves.map(Stmt::Expression));
    if g.chance(0.6) {
        body.push(Stmt::Block(g.loop_body(turns, &counter)));
    }
    let (step, end) = (stepped(&counter, 1), Expr::int(turns as i128));
    let statement = match g.choose(&[C::Plain, C::While, C::DoWhile]) {
        C::While => Stmt::While(step.with("<", end), body),
        C::DoWhile => Stmt::DoWhile(body, step.with("<", end)),
        _ => for_loop((), counter.expr().with("<", end), step, body),
    };
    g.emit(statement);
    for (key, value) in (0..).zip([counter.expr()].into_iter().chain(chain)) {
        g.optional(key, |g| g.digest(value));
    }
    Some(())
}

/// Copies an array through two pointers, each of which steps up or down.
fn stepping_copy(g: &mut Generator) -> Option<()> {
    let source = g.pick_variable(|_, it| match it.ty.plain() {
        Type::Array(element, _) => {
            let is_array = matches!(element.plain(), Type::Array(..));
            it.region.is_addressable() && !is_array && !is_const(element)
        }
        _ => false,
    })?;
    let Type::Array(element, Length::Fixed(length)) = source.ty.plain() else { return None };
    (g.has_room(*length) && (element.record().is_none() || g.take(C::StructCopy))).then_some(())?;
    g.before(|g| g.try_claim((source.region, Use::Read)))?;
    let (copy, count) = (g.new_variable(Storage::Automatic, &source.ty, true), *length as i128);
    g.introduce(Storage::Automatic, copy.clone(), None);
    let [(to, target, last), (_, from, _)] = [&copy, &source].map(|array| {
        let pointer = g.counter(Type::clone(element).pointer(), Range::ANY);
        let (first, end) = (array.expr(), array.expr().with("+", Expr::int(count)));
        let (start, last, step) = match g.chance(0.4) {
            true => (end, first, pointer.expr().prefix("--")),
            false => (first, end, stepped(&pointer, 1)),
        };
        g.emit(declared(&pointer, Some(start)));
        (pointer.expr(), step.target(), last)
    });
    let body = vec![Stmt::Expression(target.set(from))];
    let is_left = to.with("!=", last);
    let is_do = g.uses(C::DoWhile, 0.4);
    g.emit(if is_do { Stmt::DoWhile(body, is_left) } else { Stmt::While(is_left, body) });
    g.optional(0, |g| g.digest((to - copy.expr()).cast(Scalar::Int)));
    let index = Expr::int(g.below(*length) as i128);
    let place = g.element(Place::of(&copy), index);
    let parts = element.record().map_or_else(|| vec![place.clone()], |it| g.members(&place, it));
    for (key, part) in (1..).zip(parts).filter(|(_, it)| real_type(&it.expr.ty).is_some()) {
        g.optional(key, |g| g.digest(part.loaded()));
    }
    Some(())
}

/// Takes the characters of a string in the loop's condition.
fn over_text(g: &mut Generator) -> Option<()> {
    let text = g.pick(&["a", "", "x = 10", "0 1 zz~"]);
    g.has_room(text.len()).then_some(())?;
    let ty = Type::from(Scalar::Char).qualified(Qualifier::Const).pointer();
    let (pointer, item_type) = (g.counter(ty, Range::ANY), g.counter_type());
    let item = g.counter(item_type, Range::new(0, 127));
    g.emit(declared(&pointer, Some(string(text))));
    g.emit(declared(&item, None));
    let mut condition = item.expr().set(stepped(&pointer, 1).target());
    if g.chance(0.5) {
        condition = condition.with("!=", 0);
    }
    let body = g.loop_body(text.len(), &item);
    g.emit(Stmt::While(condition, body));
    g.digest(item.expr());
    Some(())
}
