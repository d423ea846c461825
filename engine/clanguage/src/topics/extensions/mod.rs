//! GNU extensions and optional parts of the standard that have no place in another topic.

mod assembly;
mod attributes;
mod builtins;
mod headers;
mod numbers;
mod symbols;

pub use attributes::{declare_with, on_members};

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "extensions",
    about: "built-in functions, attributes, inline assembly, `__int128`, `_Complex`, standard headers",
    fault: "a built-in for `long long` looks at 32 bits only",
    share: 6,
    forms: &[
        form(4, &[C::BitBuiltin], builtins::bits),
        form(2, &[C::OverflowBuiltin], builtins::overflow),
        form(2, &[C::FloatingBuiltin], builtins::floating),
        form(1, &[C::StringBuiltin], builtins::strings),
        form(1, &[C::Expect], builtins::expect),
        form(1, &[C::ConstantTest], builtins::constant_test),
        form(1, &[C::ChooseExpr], builtins::choose),
        form(1, &[C::Builtin, C::Size], builtins::variable_offset),
        form(4, &[C::Cleanup], attributes::cleanup),
        form(5, &[C::Attribute], attributes::harmless),
        form(4, &[C::SymbolAttribute], symbols::attributes),
        form(4, &[C::InlineAssembly], assembly::operands),
        form(3, &[C::InlineAssembly], assembly::special_operands),
        form(3, &[C::StatementExpression], statement_expression),
        form(7, &[C::GnuSyntax], syntax),
        form(2, &[C::Int128], numbers::int128),
        form(1, &[C::Complex], numbers::complex),
        form(2, &[C::BitInt], numbers::bit_int),
        form(4, &[C::StandardHeader], headers::macros),
    ],
};

fn statement_expression(g: &mut Generator) {
    let left = g.expression(Mode::RUN_TIME, 0);
    let scalar = g.arithmetic_type();
    let (ty, right) = (scalar.name(), typed(g, scalar, Mode::RUN_TIME));
    let inside = g.variant(&[
        (C::Plain, format!("{ty} t = {right}; t;")),
        (C::Loop, format!("{ty} t; for (int i = 0; i < 2; i++) t = {right}; t;")),
        (C::LocalLabel, format!("__label__ out; goto out; step(99); out: {right};")),
        (C::Goto, format!("{ty} t = {right}; if (opaque(1)) goto out; t = 0; out:; t;")),
        (C::Vla, format!("{ty} t[opaque(2)]; t[1] = {right}; t[1];")),
        (C::Switch, format!("{ty} t = 0; switch (opaque(1)) {{ case 1: t = {right}; }} t;")),
        (C::StaticLocal, format!("static {ty} t[2]; t[1] = {right}; t[1];")),
        (C::LocalType, format!("struct {{ {ty} m; }} t = {{{right}}}; t.m;")),
    ]);
    let operator = g.pick(&["<", "==", "&&", "||"]);
    g.show("compared", Scalar::Int, &format!("({left}) {operator} ({{ {inside} }})"));
    if inside.starts_with("__label__") {
        g.show("again", scalar, &format!("({{ {inside} }})"));
    }
    local!(
        g,
        "{}",
        g.pick(&[
            "({});",
            "({ ; });",
            "({ if (opaque(0)) step(2); });",
            "(void)({ int unused; });"
        ])
    );
}

fn syntax(g: &mut Generator) {
    let (scalar, count) = (g.arithmetic_type(), g.between(1, 3));
    let ty = scalar.name();
    match g.choose(&[
        C::Plain,
        C::VoidArithmetic,
        C::ZeroSize,
        C::ZeroSize,
        C::GnuKeyword,
        C::ModeAttribute,
        C::ImplicitInt,
        C::TransparentUnion,
        C::Vector,
    ]) {
        C::VoidArithmetic => {
            local!(g, "void *start = pool, *p = start;");
            local!(
                g,
                "{};",
                g.pick(&[format!("p += {count}"), "p++".into(), format!("p = {count} + p")])
            );
            show_size!(g, "moved", "(p - start) * 10 + sizeof(void) + sizeof *p");
        }
        C::ZeroSize => {
            let nothing = g.pick(&[
                "struct {} none",
                "int none[0]",
                "union {} none[2]",
                "struct { char m[0]; } none",
                "char none[0]",
            ]);
            global!(g, "struct Z@ {{ char a; {nothing}; {ty} b; }};");
            global!(g, "struct Empty@ {{}};");
            global!(
                g,
                "static struct Empty@ pass@(int a, struct Empty@ e, int b) {{ step(a * 10 + b); return e; }}"
            );
            let storage = g.storage();
            let name = g.object(storage, &Type::Named("struct Z@".into()), Some("{1, {}, 2}"));
            local!(g, "struct Empty@ empty = {{}}, copy = pass@(1, empty, {count});");
            show_size!(g, "offset", "(char *)&{name}.none - (char *)&{name}");
            show_size!(g, "sizes", "sizeof {name} * 100 + sizeof {name}.none + sizeof copy");
            observe(g, "after", scalar, &format!("{name}.b"));
        }
        C::GnuKeyword => {
            let qualifier = g.pick(&["__const", "__const__", "__volatile__", "__volatile"]);
            local!(
                g,
                "{qualifier} {ty} x = {count}, *{} p = &x;",
                g.pick(&["__restrict", "__restrict__"])
            );
            local!(g, "{} char c = -1;", g.pick(&["__signed__", "__signed"]));
            show!(g, "values", "*p + c");
            if g.uses(C::GnuAlignof, 0.5) {
                show_size!(g, "alignment", "__alignof(x) + __alignof__ x");
            }
        }
        C::TransparentUnion => {
            global!(
                g,
                "typedef union {{ int *i; {ty} **p; }} __attribute__((transparent_union)) U@;"
            );
            global!(g, "static int first@(U@ u) {{ return u.i ? *u.i : -1; }}");
            show!(g, "passed", "first@({})", g.pick(&["pool + 1", "0", "(U@){pool}"]));
        }
        C::Vector => {
            let element = g.pick(&["int", "unsigned", "float"]);
            global!(g, "typedef {element} V@ __attribute__((vector_size(16)));");
            local!(g, "V@ a = {{1, 2, 3, 4}}, b = {{{count}}}, c = a {} b;", g.pick(&["+", "*"]));
            show!(g, "elements", "c[0] * 100 + c[3] + sizeof c");
        }
        C::ModeAttribute => {
            let (base, mode) =
                (g.pick(&["int", "unsigned"]), g.pick(&["QI", "HI", "SI", "DI", "__word__"]));
            local!(g, "typedef {base} Sized __attribute__((mode({mode})));");
            show_type(g, "mode", "(Sized)1");
        }
        C::ImplicitInt => {
            global!(g, "static number@ = {count};");
            global!(
                g,
                "{}add@(a, b) short b; {{ register sum = a + b; return sum; }}",
                g.pick(&["", "static "])
            );
            write_after(g, "int later@(int n) { return n + 1; }".into());
            show_size!(g, "sum", "add@(number@, 2) + sizeof(const) + later@(1)");
        }
        _ => {
            global!(g, "static void nothing@(void) {{ return (void)step({count}); }};");
            global!(g, "struct Loose@ {{ ; {ty} a;; char b; }};;");
            local!(g, "nothing@();");
            show_size!(g, "size", "sizeof(struct Loose@)");
        }
    }
}
