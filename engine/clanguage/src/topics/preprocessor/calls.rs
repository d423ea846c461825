//! Macros as programs use them: they expand to arithmetic, so no `#` is needed to see the result.

use crate::topics::shared::*;
use crate::topics::text::{observe_text, text};

/// Each macro is defined by the ones before it.
pub(super) fn nested(g: &mut Generator) {
    text!(g, "#define NONE()");
    let count = g.list(1, 3, |g, index| {
        let parameter = g.pick(&["x", "n", "f", "sizeof_x"]);
        text!(g, "#define M{index}({parameter}) ({})", term(g, index, parameter, 2));
        text!(g, "#define ALIAS{index} M{index}");
        // Each level has its own helpers, so that none is called inside its own replacement.
        text!(g, "#define ONLY{}(a, b) a", index + 1);
        text!(g, "#define GLUE{}(a, b) a ## b", index + 1);
    });
    g.list(1, 3, |g, _| {
        observe_text!(g, "value", "{}", term(g, count.len(), "3", 2));
    });
    for index in 0..count.len() {
        text!(g, "#undef M{index}\n#undef ALIAS{index}");
    }
    g.emit(step(0));
}

/// An `unsigned` expression of `variable` that may call the first `macros` macros.
fn term(g: &mut Generator, macros: usize, variable: &str, depth: usize) -> String {
    g.part(|g| {
        if depth == 0 {
            let quoted = format!("(unsigned)sizeof \"{variable} M0(,\"");
            return g.pick(&[variable, variable, "2u", "0x1e", "','", &quoted]).into();
        }
        let inner = term(g, macros, variable, depth - 1);
        if macros == 0 || g.chance(0.25) {
            let other = term(g, macros, variable, 0);
            return format!("1u * {inner} {} {other}", g.pick(&["+", "*", "-", "- -"]));
        }
        let callee = g.below(macros);
        g.variant(&[
            (C::Plain, format!("M{callee}({inner})")),
            (C::WhiteSpace, format!("M{callee} ( {inner} )")),
            (C::Comment, format!("M{callee}/* ( */({inner} /* ), */)")),
            (C::MacroAlias, format!("ALIAS{callee}({inner})")),
            (C::MacroArgument, format!("ONLY{macros}(M{callee}, )({inner})")),
            (C::MacroArgument, format!("ONLY{macros}(M{callee}({inner} NONE()), (1, 2))")),
            (C::Pasting, format!("GLUE{macros}(M, {callee})({inner})")),
        ])
    })
}
