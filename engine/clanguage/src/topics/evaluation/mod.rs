//! Side effects happen exactly once, and only where the language says that they do.

mod values;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "evaluation",
    about: "evaluation exactly once: compound assignment, `++`, struct values, comma, short circuits",
    fault: "a compound assignment evaluates its left side twice",
    share: 4,
    forms: &[
        form(8, &[C::Update], updates),
        form(4, &[C::ShortCircuit], short_circuits),
        form(4, &[C::StructValue], values::of_structs),
        form(4, &[C::Expression], values::of_any_type),
        form(5, &[C::SideEffect], once),
        form(1, &[C::SelfAssignment], values::self_assignment),
        form(1, &[C::UpdateAfterCall], update_after_call),
        form(2, &[C::AssignmentChain], chain),
        form(2, &[C::DiscardedValue], discarded),
    ],
};

fn updates(g: &mut Generator) {
    let slot = Slot::any(g, 0.25);
    update_repeatedly(g, &slot);
}

/// Assigns to `slot`, increments it and updates it, and prints each result.
pub(super) fn update_repeatedly(g: &mut Generator, slot: &Slot) {
    let counter = g.uses(C::SideEffect, 0.4).then(|| Counter::new(g));
    let target = &counter.as_ref().map_or(slot.lvalue.clone(), |it| slot.counted(g, it));
    g.list(1, 3, |g, _| {
        let Some(update) = g.before(|g| update(g, slot, target)) else { return };
        match g.below(5) {
            0 => g.emit(update),
            1 => use_as_condition(g, &update),
            _ => g.show("result", update),
        }
        slot.show(g);
    });
    if let Some(counter) = counter {
        counter.observe(g);
    }
    for neighbour in &slot.neighbours {
        observe(g, "neighbour", neighbour);
    }
}

/// Gives `slot` a value, and gives an expression that changes it through `target`.
fn update(g: &mut Generator, slot: &Slot, target: &Expr) -> Option<Expr> {
    let old = slot.set(g);
    let way = g.choose(&[C::Plain, C::Increment, C::CompoundAssignment, C::CompoundAssignment]);
    let (operator, right) = match way {
        C::Increment => (g.pick(&["+", "-"]), Expr::int(1)),
        C::CompoundAssignment => g.operation(old.scalar(), Mode::RUN_TIME, 0),
        _ => {
            let value = g.expression(Mode::RUN_TIME, 0);
            return Some(target.set(slot.storable(g, value)));
        }
    };
    let result = g.combine(old.clone(), operator, right);
    // It is no update if the old value had to be narrowed first.
    let Kind::Binary(left, _, right) = &*result.kind else { return None };
    let is_certain = !slot.is_wide_bit_field()
        || matches!(operator, "&" | "|" | "^")
        || way == C::Increment && slot.range().contains(result.range);
    (*left == old && is_certain && slot.takes(g, &result)).then_some(())?;
    let doubled = if operator == "+" { "++" } else { "--" };
    Some(match way {
        C::Increment if g.chance(0.5) => target.prefix(doubled),
        C::Increment => target.postfix(doubled),
        _ if g.planted(false, true) => target.set(target.with(operator, right)),
        _ => target.update(operator, right),
    })
}

/// No call comes between the load and the store of a compound assignment, so it comes before both.
fn update_after_call(g: &mut Generator) {
    let scalar = g.arithmetic_type().max(SignedChar);
    let array = any_object(g, array_of(scalar, 2), ());
    let array = maybe_indirect(g, array);
    let (x, p) = (follow_path(g, &array, "[1]"), Expr::token("p", pointer_to(scalar)));
    let set = static_function(g, "set", Int, &p, returning(p.target().set(10)));
    let operator = g.pick(&["+", "-", "*"]);
    g.emit((x.set(1), x.update(operator, set.call(x.address()))));
    observe(g, "stored", x);
}

/// An expression whose calls of `step` happen in an order that the language fixes.
fn sequenced(g: &mut Generator, depth: usize, steps: &mut usize) -> Expr {
    g.part(|g| {
        let operators = [
            C::Plain,
            C::Logical,
            C::Logical,
            C::Logical,
            C::Conditional,
            C::Comma,
            C::OmittedOperand,
            C::Sizeof,
            C::StatementExpression,
        ];
        let operator = if depth == 0 { C::Plain } else { g.choose(&operators) };
        let mut operand = |g: &mut Generator| sequenced(g, depth - 1, steps);
        match operator {
            C::Logical => {
                let is_negated = g.pick(&[false, false, true]);
                let both = operand(g).with(g.pick(&["&&", "||"]), operand(g));
                if is_negated { !both } else { both }
            }
            C::Conditional => operand(g).select(operand(g), operand(g)),
            C::Comma => operand(g).then(operand(g)),
            C::OmittedOperand => operand(g).or_else(operand(g)),
            C::Sizeof => operand(g).size().cast(Int),
            C::StatementExpression => statement_expression((operand(g), operand(g))),
            _ => {
                *steps += 1;
                let call = step(*steps);
                g.variant(&[
                    (C::Plain, call.clone()),
                    (C::Plain, !&call),
                    (C::Plain, call.with(">", 2)),
                    (C::Multiplication, call.with("*", 0)),
                    (C::Bitwise, int(0) & &call),
                    (C::IntegerConstant, int(0)),
                    (C::IntegerConstant, int(2)),
                    (C::Floating, 0.5.into()),
                    (C::Division, call.with("%", 1)),
                    (C::Cast, (&call * 128).cast(UnsignedChar)),
                    (C::Floating, &call * 0.125),
                    (C::LongLong, call.cast(LongLong) << 32),
                ])
            }
        }
    })
}

fn short_circuits(g: &mut Generator) {
    let depth = g.between(1, 3);
    let value = sequenced(g, depth, &mut 0);
    match g.choose(&[C::Plain, C::Plain, C::Condition, C::DiscardedValue]) {
        C::Condition => g.emit(if_else(value, step(100), step(200))),
        C::DiscardedValue => discard(g, value),
        _ => g.show("value", value.of_type(Double)),
    }
    g.emit(step(0));
}

/// An operand with a side effect, in each place where a compiler might write it out twice or never.
fn once(g: &mut Generator) {
    let (n, a) = (Expr::token("n", Int), Expr::token("a", array_of(Int, 4)));
    let p = Expr::token("p", pointer_to(Int));
    let counter = Counter::new(g);
    g.emit(together((n.is(1), a.is(braces((0, 1, 2, 3))), p.is(&a + 1))));
    let range = |first: i32, last: i32| Stmt::Case(int(first), Some(int(last)));
    let [first, second] = names(Unsigned, ["a", "b"]);
    let fields = structure("", together((first, second.declared().bits(5)))).named("unused");
    g.list(1, 2, |g, _| {
        let x = &g.pick(&[
            counter.tick(1),
            n.postfix("++"),
            n.with("+=", 1),
            p.target().postfix("++"),
            counter.tick(0).then(1),
            a.at(counter.tick(1)),
        ]);
        let statement = g.variant(&[
            (C::Plain, x.clone().into()),
            (C::Switch, switch(x, (case(0), step(0), case(5), Stmt::Break, case(1), step(1)))),
            (C::Switch, switch(x, ())),
            (C::Switch, switch(x, unbraced((Stmt::Default, step(1))))),
            (C::CaseRange, switch(x, (range(5, 9), Stmt::Break, range(1, 4), step(1)))),
            (C::If, if_then(x, ())),
            (C::If, if_then(x.with("&&", 0), step(99))),
            (C::If, if_then(x.then(0), step(99))),
            (C::Comparison, step(x.cast(Unsigned).with(">=", 0)).into()),
            (C::Conditional, step(x.select(5, 5)).into()),
            (C::Conditional, x.select(step(1).discarded(), step(0).discarded()).into()),
            (C::VoidPointer, erased(&(&a + x)).target().address().discarded().into()),
            (C::Loop, for_loop(x.discarded(), 0, step(99).discarded(), Stmt::Empty)),
            (C::OmittedOperand, step(x.or_else(7)).into()),
            (C::Bitwise, step((x | -1) + 1).into()),
            (C::Division, step(x / 2).into()),
            (C::Division, step(x % 4).into()),
            (C::Floating, step(x.cast(Double).cast(UnsignedLongLong)).into()),
            (C::Floating, step(x.cast(UnsignedLongLong).cast(Double)).into()),
            (C::Bool, step(x.cast(Bool)).into()),
            (C::FunctionPointer, step(x.select(twice(), negate()).call(3)).into()),
            (
                C::CompoundLiteral,
                compound_literal(open_array(Int), braces((0, x))).discarded().into(),
            ),
            (C::BitField, block(fields.is(braces((1, x))))),
            (C::Vla, block(Declaration::from(Char).array(x).named("unused").prefixed("typedef"))),
            (C::Expect, step(call("__builtin_expect", Long, (x, 1))).into()),
        ]);
        g.emit(statement);
    });
    observe(g, "evaluations", counter.count * 100 + n * 10 + a.at(1));
}

/// `a = b = c`: each assignment has the value that its left side then holds.
fn chain(g: &mut Generator) {
    let mut value = g.expression(Mode::RUN_TIME, 0);
    let slots = g.list(2, 3, |g, _| {
        let slot = Slot::any(g, 0.3);
        let right = slot.storable(g, value.clone());
        let range = right.range.converted(right.scalar(), slot.scalar);
        let range = range.filter(|it| slot.range().contains(*it)).unwrap_or(slot.range());
        value = slot.lvalue.of_type(slot.scalar).set(right).within(range);
        if slot.width.is_some() {
            value = value.cast(slot.scalar).within(range);
        }
        slot
    });
    g.show("result", value);
    slots.iter().for_each(|slot| slot.show(g));
}

/// Values that nobody uses must leave nothing behind, however often they are computed.
fn discarded(g: &mut Generator) {
    let ty = match g.uses(C::LongDouble, 0.3) {
        true => LongDouble,
        false => g.arithmetic_type(),
    };
    let counter = Counter::new(g);
    let call = static_function(g, "f", ty, (), returning(counter.tick(1))).call(());
    let ([x, y], i) = (names(ty, ["x", "y"]), Expr::token("i", Int));
    g.emit((together((x.is(1), y.is(0))), i.declared()));
    let next = chained(",", (i.postfix("++"), g.pick(&[None, Some(&call), Some(&x)])));
    let values =
        [call.clone(), x.clone(), y.set(&x), y.postfix("++"), &x + &call, -&x, y.with("+=", &call)];
    nest(
        g,
        |body| for_loop(i.set(0), i.with("<", 10), next, body),
        |g| {
            g.list(1, 3, |g, _| {
                let (value, is_odd, nothing) = (g.pick(&values), &i & 1, int(0).discarded());
                let statement = g.variant(&[
                    (C::Plain, value.clone()),
                    (C::Cast, value.discarded()),
                    (C::Comma, value.then(counter.tick(0))),
                    (C::Conditional, is_odd.select(value.discarded(), &nothing)),
                    (C::OneVoidOperand, is_odd.select(&nothing, &value)),
                    (C::Logical, is_odd.with("&&", &value)),
                    (C::StatementExpression, statement_expression((&value, &value))),
                ]);
                g.emit(statement);
            });
        },
    );
    observe(g, "sum", x + y);
    counter.observe(g);
}
