//! `setjmp` in each place where it may stand, and what a function still has after `longjmp`.

use crate::topics::shared::*;

pub fn jumps(g: &mut Generator) {
    include_library(g, "setjmp.h");
    global!(g, "static jmp_buf there@;");
    define(g, "static void leave@(int depth, int value)", |g| {
        local!(g, "if (depth) leave@(depth - 1, value);");
        interlude(g);
        local!(g, "longjmp(there@, value);");
    });
    define(g, "static void catch@(int n)", |g| {
        let ty = g.object_type(3);
        let (kept, depth) = (filled(g, &ty), g.below(3));
        local!(g, "volatile int turns = 0;");
        let (before, value, after) = g.variant(&[
            (C::Plain, ("if (!setjmp(there@)) ", "0", " else step(1);")),
            (C::While, ("while (setjmp(there@) < 3) ", "turns", "")),
            (C::Switch, ("switch (setjmp(there@)) { case 0: ", "2", " case 2: step(2); }")),
            (C::DiscardedValue, ("(void)setjmp(there@);\nif (turns < 2) ", "1", "")),
        ]);
        nest(g, before, after, |g| {
            if g.uses(C::Vla, 0.3) {
                local!(g, "int more[n + turns];\nmore[n - 1] = 7;\nstep(more[n - 1]);");
            }
            interlude(g);
            local!(g, "turns++;\nleave@({depth}, {value});");
        });
        show!(g, "turns", "turns * 10 + n");
        show_leaves(g, "kept", &ty, &kept);
    });
    local!(g, "catch@(opaque(3));");
}
