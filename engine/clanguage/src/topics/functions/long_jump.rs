//! `setjmp` in each place where it may stand, and what a function still has after `longjmp`.

use crate::topics::shared::*;

pub fn jumps(g: &mut Generator) {
    include_library(g, "setjmp.h");
    let there = fresh(g, "there", Type::Named("jmp_buf".into()));
    global(g, there.declared().prefixed("static"));
    let [depth, value, n] = &names(Int, ["depth", "value", "n"]);
    let head = static_head(g, "leave", Type::Void, (depth, value));
    let leave = define(g, &head, |g| {
        g.emit(if_then(depth, head.expr().call((depth - 1, value))));
        interlude(g);
        g.emit(call("longjmp", Type::Void, (&there, value)));
    });
    let head = static_head(g, "catch", Type::Void, n);
    let catch = define(g, &head, |g| {
        let ty = g.object_type(3);
        let (kept, depth) = (filled(g, &ty), g.below(3));
        let (turns, set) =
            (&Expr::token("turns", qualified(Volatile, Int)), &call("setjmp", Int, &there));
        g.emit(turns.is(0));
        let ways: [Way<Expr>; 4] = [
            (C::Plain, (&|body| stmts(if_else(!set, body, step(1))), int(0))),
            (C::While, (&|body| stmts(while_do(set.with("<", 3), body)), turns.clone())),
            (C::Switch, (&|body| stmts(switch(set, (case(0), body, case(2), step(2)))), int(2))),
            (
                C::DiscardedValue,
                (&|body| stmts((set.discarded(), if_then(turns.with("<", 2), body))), int(1)),
            ),
        ];
        let (around, value) = g.variant(&ways);
        nest(g, around, |g| {
            if g.uses(C::Vla, 0.3) {
                let more = Declaration::from(Int).array(n + turns).named("more");
                let last = more.expr().at(n - 1);
                g.emit((more, last.set(7), step(last)));
            }
            interlude(g);
            g.emit((turns.postfix("++"), leave.call((depth, value))));
        });
        observe(g, "turns", turns * 10 + n);
        observe_leaves(g, "kept", &kept);
    });
    g.emit(catch.call(opaque(3)));
}
