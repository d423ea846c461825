//! Statements: control flow of every shape, and the values that a `switch` tells apart.

mod flow;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "statements",
    about: "`switch`, `goto` and loops, nested at random and entered from the side",
    fault: "a `case` does not fall through to the next",
    share: 5,
    forms: &[
        form(7, &[C::ControlFlow], flow::control_flow),
        form(8, &[C::Surroundings], any_statements),
        form(4, &[C::SwitchValue], switch_values),
        form(2, &[C::DeadCode], function_ends),
        form(1, &[C::SkippedDeclaration], skipped_declaration),
        form(1, &[C::ComputedGoto], computed_goto).not_nested(),
    ],
};

/// Whatever the generator writes.
pub fn any_statements(g: &mut Generator) {
    g.list(1, 3, |g, _| g.declaration());
    g.statements(1, 3);
    g.checkpoints(Scope::Block);
    g.checkpoints(Scope::File);
}

/// Labels are converted to the promoted type of the selector, and compared in its full width.
fn switch_values(g: &mut Generator) {
    let ty = g.integer_type();
    let (promoted, whole) = (ty.promoted(), Range::of(ty));
    let (mut taken, mut probes) = (Vec::<Range>::new(), vec![0]);
    let most = g.pick(&[4, 4, 4, 12, 12, 30]);
    let labels = g.list(1, most, |g, index| {
        let label = match taken.last() {
            // A run of values, of which a compiler may make a table.
            Some(last) if most == 12 && g.chance(0.85) => {
                Expr::int((last.most + g.pick(&[1, 1, 2])).min(Range::of(promoted).most))
            }
            _ if g.uses(C::IntegerConstant, 0.3) => constant(g, Mode::INTEGER_CONSTANT, 1),
            _ => literal(g, promoted, None),
        };
        let low = Range::exactly(label.exact()?).converted(label.scalar(), promoted)?.least;
        (low == label.range.least || promoted.is_unsigned() || g.take(C::Wrapping)).then_some(())?;
        let span = g.uses(C::CaseRange, 0.2).then(|| g.pick(&[2, 0, 200, 1 << 33]));
        let values = Range::new(low, low + span.unwrap_or(0));
        let is_free = taken.iter().all(|it| it.intersection(values).is_none());
        (is_free && Range::of(promoted).contains(values)).then_some(())?;
        (g.takes_label(low) && g.takes_label(values.most)).then_some(())?;
        taken.push(values);
        probes.extend([low, values.most + 1, values.most, low - 1, low + (1 << 32)]);
        Some((Stmt::Case(label, span.map(|_| int(values.most))), returning(index + 1)))
    });
    let mut arms = Vec::from_iter(labels.into_iter().flatten());
    if g.chance(0.5) {
        arms.insert(g.below(arms.len() + 1), (Stmt::Default, returning(0)));
    }
    let x = Expr::token("x", ty);
    let classify = static_function(g, "classify", Int, &x, (switch(&x, arms), returning(-1)));
    probes.retain(|it| whole.holds(*it));
    probes.dedup();
    let first = g.below(probes.len());
    for probe in probes.iter().cycle().skip(first).take(probes.len().min(10)) {
        observe(g, &format!("case({probe})"), classify.call(int(*probe)));
    }
}

/// An object has its storage even if a jump goes past its declaration.
fn skipped_declaration(g: &mut Generator) {
    let (skipped, n) = (Expr::token("skipped", g.object_type(4)), &Expr::token("n", Int));
    let (jump, past) = (&goto("past"), &label("past"));
    let ways: [Way<(Option<&Stmt>, &Stmt)>; 3] = [
        (C::Goto, (&stmts, (Some(jump), past))),
        (C::JumpIntoBlock, (&|body| stmts((jump, body)), (None, past))),
        (C::Switch, (&|body| stmts(switch(n, body)), (None, &Stmt::Default))),
    ];
    let ((around, (jump, past)), head) = (g.variant(&ways), static_head(g, "f", Int, n));
    let function = define(g, &head, |g| {
        nest(g, around, |g| {
            g.emit((jump, skipped.declared(), past, Stmt::Empty));
            fill(g, &skipped);
            g.emit(step(n));
            observe_leaves(g, "value", &skipped);
        });
        g.emit(returning(n));
    });
    observe(g, "result", function.call(3));
}

/// Functions whose closing brace is never reached.
fn function_ends(g: &mut Generator) {
    let ty = if g.uses(C::StructArgument, 0.3) { two_register_struct(g) } else { value_type(g) };
    let n = Expr::token("n", Int);
    let head = static_head(g, "f", &ty, &n);
    let function = define(g, &head, |g| {
        // What a returned pointer leads to must outlive the call.
        let value = match ty.plain() {
            Type::Pointer(_) => leaf_value(g, &ty, None, Mode::ARITHMETIC_CONSTANT),
            _ => value_for(g, &ty),
        };
        let result = g.variable(&ty, value);
        always_return(g, &n, &result);
    });
    let call = function.call(g.below(2));
    let result = g.variable(ty, call);
    observe_leaves(g, "result", &result);
}

/// Emits statements that return `result` on every path, where `n` is not negative.
fn always_return(g: &mut Generator, n: &Expr, result: &Expr) {
    let (leave, next, is_negative) = (&returning(result), &n.postfix("++"), n.with("<", 0));
    let (usually, elsewhere) =
        (&if_then(n.with(">=", 0), leave), function(&g.name("stop"), Type::Void, ()));
    let (stop, stopping) = (
        elsewhere.expr().call(()),
        elsewhere.prefixed("static _Noreturn").body(endless(Stmt::Empty)),
    );
    let jumps = (goto("last"), label("first"), leave, label("last"), step(n), goto("first"));
    let unless_stopped = returning(is_negative.select(stop.then(result), result));
    let (declaration, ending) = g.variant(&[
        (C::Plain, (None, stmts(if_else(n, leave, leave)))),
        (C::Plain, (None, stmts((leave, step(99))))),
        (C::EndlessLoop, (None, stmts(endless(unbraced(if_then(next.with(">", 1), leave)))))),
        (
            C::EndlessLoop,
            (None, stmts(while_do(1, switch(next, (case(2), leave, Stmt::Default, Stmt::Break))))),
        ),
        (C::DoWhile, (None, stmts(do_while((if_then(!next, Stmt::Continue), leave), 1)))),
        (C::Switch, (None, stmts(switch(n, (case(0), step(0), Stmt::Default, leave))))),
        (C::BackwardGoto, (None, stmts(jumps))),
        (C::StatementExpression, (None, stmts(step(statement_expression((usually, int(99))))))),
        (C::Unreachable, (None, stmts((usually, call("__builtin_unreachable", Type::Void, ()))))),
        (C::Noreturn, (Some(stopping), stmts((if_then(&is_negative, &stop), unless_stopped)))),
        (C::DeadReference, (Some(elsewhere.into()), stmts((if_then(0, &stop), leave)))),
    ]);
    global(g, declaration);
    g.emit(ending);
}

fn computed_goto(g: &mut Generator) {
    let count = g.between(2, 4);
    let class =
        g.variant(&[(C::Plain, ""), (C::StaticLocal, "static"), (C::StaticLocal, "static const")]);
    let labels = Vec::from_iter((0..count).map(|_| g.local_name("label")));
    let (is_relative, last) = (g.uses(C::LabelDifference, 0.2), g.local_name("done"));
    let (mut targets, done) =
        (Vec::from_iter(labels.iter().map(|it| label_address(it))), &label_address(&last));
    targets.rotate_left(g.below(count));
    targets.push(done.clone());
    let entries =
        Vec::from_iter(targets.into_iter().map(|it| if is_relative { it - done } else { it }));
    let element = if is_relative { Int.into() } else { pointer_to(Type::Void) };
    let (table, next) = (Expr::token("table", open_array(element)), Expr::token("next", Int));
    let entry = table.at(next.postfix("++"));
    let jump = &Stmt::ComputedGoto(if is_relative { done + entry } else { entry });
    let chosen =
        Stmt::ComputedGoto(next.postfix("++").with("<", 2).select(label_address(&labels[0]), done));
    g.emit((table.is(braces(entries)).prefixed(class), next.is(0), jump));
    for (index, name) in labels.iter().enumerate() {
        let jump = g.pick(&[jump, jump, &chosen]);
        g.emit((label(name), step(index), jump));
    }
    g.emit((label(&last), step(next)));
}
