//! How long the memory of variable-length arrays and of `alloca` lasts.

use crate::topics::shared::*;

/// An array is freed however its scope is left: otherwise these rounds would exhaust the stack.
pub fn lifetime(g: &mut Generator) {
    let ([round, sum], once) = (names(Int, ["round", "sum"]), Expr::token("once", Char));
    let bytes = |name: &str, length: Expr| Declaration::from(Char).array(length).named(name);
    let declared = Declaration::from(Int).array(opaque(2)).named("outer");
    let (outer, again, next) = (declared.expr(), g.local_name("again"), g.local_name("next"));
    g.emit((together((round.is(0), sum.is(0), declared)), outer.at(1).set(7)));
    let goes_on = round.prefix("++").with("<", 400);
    let rounds = |body: Stmt| stmts(while_do(&goes_on, unbraced(body)));
    let in_switch = |body| rounds(switch(&round, unbraced((Stmt::Default, body))));
    let (more, repeat) =
        (together((bytes("more", opaque(50000)), once.is(1))), if_then(&goes_on, goto(&again)));
    let (start, end) = (label(&again), label(&next));
    let [nothing, go_on, leave] = &[Stmt::Empty, Stmt::Continue, Stmt::Break].map(|it| (None, it));
    // Each comes with the first and the last statement of the array's block.
    let ways: [Way<&(Option<&Stmt>, Stmt)>; 10] = [
        (C::Plain, (&rounds, nothing)),
        (C::Continue, (&rounds, go_on)),
        (C::Continue, (&in_switch, go_on)),
        (C::Break, (&|body| rounds(endless(body)), leave)),
        (C::Switch, (&in_switch, leave)),
        (C::Goto, (&|body| rounds(block((body, &end))), &(None, goto(&next)))),
        (C::BackwardGoto, (&|body| stmts((&start, body)), &(None, repeat.clone()))),
        (C::BackwardGoto, (&stmts, &(Some(&start), repeat))),
        (C::ForDeclaration, (&|body| rounds(for_loop(&more, &once, once.set(0), body)), nothing)),
        (
            C::StatementExpression,
            (&|body| rounds(sum.with("+=", as_expression(body)).into()), &(None, int(1).into())),
        ),
    ];
    let (around, (first, last)) = g.variant(&ways);
    nest(g, around, |g| {
        let declared = bytes("big", opaque(50000) + &round).prefixed(Volatile);
        let (start, end) = (declared.expr().at(0), declared.expr().at(49999));
        g.emit((first, declared, start.set(1).then(end.set(2))));
        if g.chance(0.4) {
            let small = bytes("small", &round + 1).prefixed(Volatile);
            let byte = small.expr().at(&round);
            g.emit(block((small, byte.set(&start), start.with("+=", &byte))));
        }
        g.emit((outer.at(0).set(start + end), last));
    });
    observe(g, "kept", outer.at(0) * 100 + outer.at(1) + &sum);
}

/// Arrays of any element, side by side, which calls and other statements must leave alone.
pub fn elements(g: &mut Generator) {
    let elements = g.list(1, 2, |g, _| {
        let (ty, name) = (g.object_type(3), g.name("v"));
        let length = g.before(|g| g.within(Range::new(2, 9), Mode::RUN_TIME.without_reals(), 1));
        let declared = Declaration::from(ty).array(opaque(0) + length).named(&name);
        let array = declared.expr();
        g.emit(declared);
        let last = g.pick(&[array.at(1), array.at(length_of(&array) - 1)]);
        fill(g, &last);
        last
    });
    interlude(g);
    elements.iter().for_each(|last| observe_leaves(g, "element", last));
}

/// Memory from `alloca` lasts until its function returns, whatever else uses the stack.
pub fn alloca(g: &mut Generator) {
    let function = g.variant(&[
        (C::Plain, "__builtin_alloca"),
        (C::LibraryHeader, "alloca"),
        (C::LibraryHeader, "alloca"),
    ]);
    if function == "alloca" {
        g.include("alloca.h");
    }
    let ([a, n, i], p) = (names(Int, ["a", "n", "i"]), Expr::token("p", pointer_to(Char)));
    let body = (while_do(n.postfix("--"), p.at(&n).set(&a)), returning(&p));
    let fill = static_function(g, "fill", &p.ty, (&a, &p, &n), body);
    let scratch = |size: usize| {
        let array = Declaration::from(Char).array(opaque(size)).named("scratch");
        block((&array, fill.call((9, array.expr(), size))))
    };
    let blocks = g.list(1, 3, |g, index| {
        let (pointer, size) = (fresh(g, "p", &p.ty), g.pick(&[8, 1, 17, 100]));
        g.emit(pointer.declared());
        let memory = call(function, pointer_to(Type::Void), size);
        let allocation = pointer.set(fill.call((opaque(index) + 1, memory, size)));
        match g.choose(&[C::Plain, C::Loop, C::Vla]) {
            C::Loop => g.emit(counting_declared(&i, 2, block(allocation))),
            C::Vla => g.emit(block((scratch(200), allocation))),
            _ => g.emit(allocation),
        }
        (pointer, size)
    });
    if g.uses(C::Vla, 0.5) {
        g.emit(scratch(300));
    }
    for (pointer, size) in blocks {
        observe(g, "kept", pointer.at(0) * 10 + pointer.at(size - 1));
    }
}
