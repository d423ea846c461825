//! GNU extensions and optional parts of the standard that have no place in another topic.

mod assembly;
mod attributes;
mod builtins;
mod headers;
mod numbers;
mod symbols;
mod syntax;

pub use attributes::{on_members, with_attribute};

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
        form(4, &[C::InlineAssembly], assembly::operands).not_nested(),
        form(3, &[C::InlineAssembly], assembly::special_operands),
        form(3, &[C::StatementExpression], statement_values),
        form(7, &[C::GnuSyntax], syntax::any),
        form(2, &[C::Int128], numbers::int128),
        form(1, &[C::Complex], numbers::complex),
        form(2, &[C::BitInt], numbers::bit_int),
        form(4, &[C::StandardHeader], headers::macros).not_nested(),
    ],
};

fn statement_values(g: &mut Generator) {
    let left = g.expression(Mode::RUN_TIME, 0);
    let ty = g.arithmetic_type();
    let (right, out) = (&typed(g, ty, Mode::RUN_TIME), &g.local_name("out"));
    let ([t, m], i) = (&names(ty, ["t", "m"]), Expr::token("i", Int));
    let array = |length: Expr| Declaration::from(ty).array(length).named("t");
    let (second, holder) = (array(int(2)).expr().at(1), structure("", m).named("t"));
    let own_label = Declaration::bare(out).prefixed("__label__");
    let value = statement_expression(g.variant(&[
        (C::Plain, stmts((t.is(right), t))),
        (C::Loop, stmts((t.declared(), counting_declared(&i, 2, t.set(right)), t))),
        (C::LocalLabel, stmts((own_label, goto(out), step(99), label(out), right))),
        (
            C::Goto,
            stmts((
                t.is(right),
                if_then(opaque(1), goto(out)),
                t.set(0),
                label(out),
                Stmt::Empty,
                t,
            )),
        ),
        (C::Vla, stmts((array(opaque(2)), second.set(right), &second))),
        (C::Switch, stmts((t.is(0), switch(opaque(1), (case(1), t.set(right))), t))),
        (C::StaticLocal, stmts((array(int(2)).prefixed("static"), second.set(right), &second))),
        (C::LocalType, stmts((holder.is(braces(right)), holder.expr().member("m")))),
    ]));
    let has_own_label = g.used.last() == Some(&C::LocalLabel);
    let operator = g.pick(&["<", "==", "&&", "||"]);
    g.show("compared", left.with(operator, &value));
    if has_own_label {
        g.show("again", value);
    }
    let without_value = g.pick(&[
        statement_expression(()),
        statement_expression(Stmt::Empty),
        statement_expression(if_then(opaque(0), step(2))),
        statement_expression(Expr::token("unused", Int).declared()).discarded(),
    ]);
    g.emit(without_value);
}
