//! What the preprocessor takes for one token, makes of two, and must keep apart.

use super::define_text;
use crate::topics::shared::*;
use crate::topics::text::{integer, string_text, text};

/// `#` keeps each token's spelling, and makes one space of each gap.
pub(super) fn stringizing(g: &mut Generator) {
    let words = [
        "a", "0x1F", "1e+5", "1.2.3", "+", "->", "<<=", "(b, c)", "\"s\\n\"", "'\\''", "'\"'",
        "L\"w\"", "\"\\\\\"", "[", ";", "\"  \"", "<:", "'\\\\'", "..", "a.b", "1.e+x",
    ];
    let gaps = [" ", "   ", "\t", "\n", " /* c */ ", "/**/"];
    define_text(g);
    text!(g, "#define ONE@(x) #x");
    text!(g, "#define AROUND@(x) QUOTE({})", g.pick(&["x", "(x)", "( x )", "<x>", "x x", "a x;"]));
    g.list(1, 3, |g, _| {
        let text = g.list(0, 4, |g, _| {
            let (gap, word) = (g.pick(&gaps), g.pick(&words));
            format!("{gap}{word}{}", g.pick(&["", "", ";", " "]))
        });
        let around = if text.is_empty() { "QUOTE" } else { "AROUND@" };
        let name = g.variant(&[
            (C::Plain, "ONE@"),
            (C::Plain, "ONE@"),
            (C::ExpandedSpacing, "TEXT"),
            (C::ExpandedSpacing, around),
        ]);
        g.print("text", "[%s]", string_text(&format!("{name}({})", text.concat())));
    });
}

/// `##` makes one token of two, of any kind.
pub(super) fn pasting(g: &mut Generator) {
    text!(
        g,
        "#define JOIN@(a, b, c) {}",
        g.pick(&["a ## b ## c", "a##b##c", "a /**/ ## b ## /**/ c"])
    );
    text!(g, "#define EXPAND@(a, b, c) JOIN@(a, b, c)");
    text!(g, "#define digit 7");
    let [x, whole, pasted] = names(Int, ["x", "xdigit", "x7"]);
    g.emit(together((x.is(20), whole.is(1), pasted.is(2))));
    g.list(1, 3, |g, _| {
        let (before, mut pieces, after) = g.pick(&[
            ("", ["1", "2", "3"], ""),
            ("", ["x", "digit", ""], ""),
            ("", ["di", "git", ""], ""),
            ("", ["0x", "1f", "u"], ""),
            ("", ["1", "e", "2"], ""),
            ("4 * ", ["1", ".", "5"], ""),
            ("x ", ["<", "<", "="], " 1"),
            ("x ", ["+", "+", ""], ""),
            ("x ", ["-", "=", ""], " 2"),
            ("", ["x", "7", ""], ""),
            ("", [".", "5", "e1"], ""),
            ("x ", ["=", "=", ""], " 20"),
            ("sizeof ", ["L", "\"ab\"", ""], ""),
            ("", ["L", "'a'", ""], ""),
            ("", ["size", "of", ""], " x"),
            ("", ["1 + 2", "3 * 4", "5"], ""),
            ("5 ", ["", "", ""], ""),
        ]);
        if pieces[2].is_empty() {
            pieces[g.below(3)..].rotate_right(1);
        }
        let name = g.pick(&["JOIN@", "EXPAND@"]);
        g.show("pasted", integer(&format!("{before}{name}({}){after}", pieces.join(", "))));
    });
    text!(g, "#undef digit");
}

/// Text that looks like a macro's name, a parameter or a call, and text that is one and does not
/// look it.
pub(super) fn boundaries(g: &mut Generator) {
    let (definitions, text) = g.variant(&[
        (C::Plain, (&["P (2) + 1"][..], "P")),
        (C::Plain, (&["P(x) sizeof \"x\" + 'x' + 0x1 + x"], "P(100)")),
        (C::Plain, (&["P(e, f, u) 1e1 + 2.f + 3u + e"], "P(1, 2, 3)")),
        (C::Plain, (&["P() 4"], "P( ) + P(\n)")),
        (C::Plain, (&["P(x) 1 x + 2"], "P() + P(* 3)")),
        (C::Plain, (&["P(x, y) x + y"], "P((1, 2), sizeof \"a,)\") + P(',', ')')")),
        (C::Plain, (&["P+1", "Q-P"], "5 Q")),
        (C::TokenSeparation, (&["P -1", "Q(x) -x"], "2 -P + Q(Q(-P))")),
        (C::Plain, (&["P(Q) Q + 1", "Q 50"], "P(2) + P(Q)")),
        (C::Plain, (&["P(x) x", "Q P"], "Q\n(3) + P(Q (4))")),
        (C::Comment, (&["P/**/(3)", "Q(x/**/,/*\n*/y)x/**/+y // + 1"], "P + Q(1, 2)")),
        (C::Comment, (&["P \"/*\"", "Q \"//\" /* \" */"], "sizeof P + sizeof Q")),
        (C::LineSplice, (&["P\\\n(x) x +\\\n\\\n 1"], "P(2)")),
        (C::Digraph, (&["P(x) sizeof %:x", "Q(x, y) x %:%: y"], "P(abc) + Q(1, 2)")),
        (C::MacroName, (&["L 9", "P(L) L'a' + L"], "P(1) + L'b' + L")),
        (C::MacroName, (&["P(if, int) if + int"], "P(1, 2)")),
        (C::MacroName, (&["while 3", "P(define) define"], "while + P(while)")),
        (C::OpenCall, (&["P(x) x + 1", "Q P("], "Q 2) * 3")),
        (C::OpenCall, (&["P(x) x", "Q ("], "P(5) + Q 1)")),
        (C::Pasting, (&["P 1 ## 2", "Q(x) x ## 0 + x"], "P + Q(1)")),
        (C::Pasting, (&["P(x, y) x ## y", "Q(x, y) P(x, y)"], "Q(Q(1, 2), Q(, 3))")),
        (
            C::VariadicMacro,
            (&["P(a, b, c, ...) c", "Q(...) P(__VA_ARGS__, 2, 1, 0)"], "Q(x) + 10 * Q(x, (y, z))"),
        ),
        (C::Rescanning, (&["NONE()", "P(x) x + 1", "Q(x) x"], "Q(P NONE() (2))")),
        (C::Rescanning, (&["twice(x) twice(x + 1)", "P(f) f(f(1))"], "P(twice)")),
        (C::Stringizing, (&["P(x) sizeof #x + x", "Q 100"], "P(Q)")),
    ]);
    for definition in definitions {
        text!(g, "#define {definition}");
    }
    let value = Expr::token("value", Int);
    g.emit(value.is(Expr::written(text, Int)));
    for definition in definitions {
        text!(
            g,
            "#undef {}",
            definition.split(|it: char| !it.is_alphabetic()).next().unwrap_or("")
        );
    }
    observe(g, "value", value);
}

/// Two tokens that an expansion brings together, and that would read as another without a space.
pub(super) fn separation(g: &mut Generator) {
    let pairs = [
        ("+", "+"),
        ("-", "-"),
        ("-", ">"),
        ("<", "<="),
        ("=", "=="),
        ("&", "&"),
        ("|", "="),
        ("/", "*"),
        ("/", "/"),
        ("%", ":"),
        ("<", ":"),
        (".", "5"),
        ("1", "."),
        ("1", "x"),
        ("0xe", "+"),
        ("1e", "-"),
        ("a", "b"),
        ("a", "1"),
        ("L", "\"s\""),
        ("L", "'c'"),
        (">>", "="),
        ("!", "="),
    ];
    text!(g, "#define SAME@(x) x");
    text!(g, "#define NONE@");
    text!(g, "#define BOTH@(x, y) SAME@(x)SAME@(y)");
    g.list(2, 4, |g, _| {
        let (left, right) = g.pick(&pairs);
        let text = g.pick(&[
            format!("SAME@({left})SAME@({right})"),
            format!("SAME@({left}){right}"),
            format!("BOTH@({left}, {right})"),
            format!("SAME@({left})NONE@ SAME@(){right}"),
            format!("SAME@({left}/**/{right})").replace("//**/", "/ /**/"),
        ]);
        if is_observed(g) {
            text!(
                g,
                "[ {} ]",
                g.planted(text, format!("{left}{}", right.replace(['*', '/'], "=")))
            );
        }
    });
}
