//! Conditional inclusion.

use crate::topics::shared::*;
use crate::topics::text::{observe_text, text};

pub(super) fn arithmetic(g: &mut Generator) {
    g.list(1, 3, |g, _| {
        let depth = g.between(1, 3);
        let expression = constant(g, Mode::CONDITIONAL_DIRECTIVE, depth);
        let (operand, zero) = (expression.operand(), g.planted("0", "0u"));
        let tests = [
            format!("{operand} == {}", Expr::int(expression.range.least)),
            format!("({operand} & 0) - 1 < {zero}"),
            expression.to_string(),
        ];
        let keyword = g.pick(&["#if", "#if", "#if 0\n#elif"]);
        for test in &tests[..g.between(1, 3)] {
            text!(g, "{keyword} {test}\n    step(1);\n#else\n    step(0);\n#endif");
        }
    });
}

/// Lines that are only valid where they are skipped.
const SKIPPED: [(C, &str); 16] = [
    (C::Plain, "not C at all"),
    (C::Plain, "7"),
    (C::Plain, "1st of two lines\n2nd"),
    (C::Plain, "#error skipped"),
    (C::Plain, "call('several words', `1e+x`)"),
    (C::Plain, "#unknown directive"),
    (C::Plain, "#include <missing.h>"),
    (C::Plain, "/*\n#endif\n*/"),
    (C::Plain, "\"/*\" 1.2.3 0x '\"'"),
    (C::Plain, "#if 1 / 0 +\n#else\n#endif"),
    (C::Plain, "#define YES@ 0"),
    (C::Plain, "text # endif CALL@("),
    (C::Plain, "#define\n#ifdef\n#endif"),
    (C::LineSplice, "text \\\n#endif"),
    (C::LoneQuote, "it isn't C"),
    (C::LoneQuote, "#error \"open"),
];
/// Lines that change nothing anywhere.
const HARMLESS: [(C, &str); 8] = [
    (C::Plain, "#"),
    (C::Plain, "# /* empty */"),
    (C::Plain, "#undef NEVER_DEFINED"),
    (C::UnknownPragma, "#pragma unknown to \"all\" (1, /* 2\n*/ 3)"),
    (C::PragmaOperator, "_Pragma(\"unknown\")"),
    (C::PragmaOperator, "_Pragma (\nL\"unknown \\\"a\\\"\" )"),
    (C::PragmaOperator, "CALL@(_Pragma(\"unknown\"))"),
    (C::WarningDirective, "#warning only a warning"),
];

pub(super) fn groups(g: &mut Generator) {
    if g.uses(C::HarmlessDirective, 0.05) {
        let directive = format!("#pragma STDC {} OFF", g.pick(&["FP_CONTRACT", "FENV_ACCESS"]));
        g.write(Scope::File, directive);
    }
    text!(g, "#define YES@ 1");
    text!(g, "#define EMPTY@");
    text!(g, "#define CALL@(x) x");
    text!(g, "#define MINUS@ -");
    text!(g, "#define IS_SET@ defined(NO) || defined NO || 1");
    g.list(1, 2, |g, _| conditional(g, true, 2));
    observe_text!(g, "macro", "YES@");
}

fn directive(g: &mut Generator, text: &str) {
    let start = g.variant(&[
        (C::Plain, "#"),
        (C::Plain, "#"),
        (C::WhiteSpace, " #\t"),
        (C::Comment, "/* c */ # /* c */ "),
    ]);
    let end = g.variant(&[
        (C::Plain, ""),
        (C::Plain, ""),
        (C::Plain, ""),
        (C::Plain, ""),
        (C::Comment, " // end"),
        (C::Comment, " /* two\nlines */"),
    ]);
    text!(g, "{start}{text}{end}");
}

fn conditional(g: &mut Generator, is_live: bool, depth: usize) {
    let mut is_settled = false;
    g.list(1, 3, |g, index| {
        let (test, holds) = g.pick(&[
            ("if 0", false),
            ("if 0", false),
            ("if 0", false),
            ("if 0", false),
            ("if !defined YES@ || defined(EMPTY@) == 0", false),
            ("if 1 MINUS@ 1 ? 1 / 0 : CALL@(2)", true),
            ("if IS_SET@", true),
            ("if 1", true),
            ("if YES@", true),
            ("if CALL@(YES@) - 1", false),
            ("if EMPTY@ + 0", false),
            ("if defined EMPTY@ && !defined(NO)", true),
            ("if defined(CALL@) - CALL@", true),
            ("if(NO)", false),
            ("ifdef EMPTY@", true),
            ("ifndef CALL@", false),
            ("ifdef NO", false),
        ]);
        let (test, holds) = match test {
            _ if index > 0 && test.contains("def ") && !g.take(C::Elifdef) => ("if 0", false),
            "if IS_SET@" if !g.take(C::DefinedInMacro) => ("if 1", true),
            _ if is_settled && g.uses(C::UnevaluatedElif, 0.15) => ("if 1 / 0 +", false),
            _ => (test, holds),
        };
        directive(g, &format!("{}{test}", if index == 0 { "" } else { "el" }));
        group(g, is_live && holds && !is_settled, depth);
        is_settled |= holds;
    });
    if g.chance(0.5) {
        directive(g, "else");
        group(g, is_live && !is_settled, depth);
    }
    directive(g, "endif");
}

fn group(g: &mut Generator, is_live: bool, depth: usize) {
    g.list(1, 2, |g, _| match g.below(7) {
        1 if depth > 0 => g.part(|g| conditional(g, is_live, depth - 1)),
        2..=5 if !is_live && g.take(C::SkippedText) => text!(g, "{}", g.variant(&SKIPPED)),
        5 | 6 if g.take(C::HarmlessDirective) => text!(g, "{}", g.variant(&HARMLESS)),
        _ => {
            let place = g.items(Scope::Block).len();
            g.emit(step(place));
        }
    });
}

/// The standard leaves directives among a macro's arguments undefined; gcc documents them.
pub(super) fn inside_arguments(g: &mut Generator) {
    text!(g, "#define SUM@(a, b) ((a) * 100 + (b))");
    text!(g, "int sum = SUM@(");
    let ways = [("FIRST@", ","), ("SECOND@", ");")].map(|(name, end)| {
        let way = g.below(3);
        match way {
            0 => text!(g, "#ifdef SUM@\n1\n#else\n2, 3)\n#endif"),
            1 => text!(g, "#define {name} 4\n{name}"),
            _ => text!(g, "#define {name}(x, y) x ## y * x\n{name}(2, 1)"),
        }
        text!(g, "{end}");
        (name, way)
    });
    observe_text!(g, "sum", "sum");
    for (name, way) in ways.into_iter().filter(|it| it.1 > 0) {
        observe_text!(g, "later", "{name}{}", if way == 2 { "(3, 2)" } else { " + 0" });
    }
}
