//! Operands that are never evaluated, and that would show if they were.

use super::super::shared::*;

/// An expression of any complete type and constant size, for `sizeof`, `typeof` or `_Generic`.
pub fn anything(g: &mut Generator) -> Expr {
    let is_in_block = !g.at_file_scope();
    let kinds = [
        C::Plain,
        C::Plain,
        C::StringLiteral,
        C::CompoundLiteral,
        C::StatementExpression,
        C::StatementExpression,
        C::StructValue,
        C::Conditional,
        C::NullPointer,
    ];
    g.part(|g| {
        g.unevaluated(|g| match g.choose(&kinds) {
            C::StringLiteral => g.pick(&[string("never"), step(string("never").at(1))]),
            C::CompoundLiteral if is_in_block => {
                let holder = structure("", Expr::token("s", qualified(Const, Char).pointer()));
                g.pick(&[
                    compound_literal(open_array(Int), braces((step(99), 2))),
                    compound_literal(holder, string("never")).address(),
                ])
            }
            C::StatementExpression if is_in_block => {
                statement_expression((g.sealed(Generator::statement), step(99)))
            }
            C::StructValue if is_in_block => {
                let ty = g.outside(|g| g.record_type(RecordKind::Struct, 2));
                g.value(&ty, Mode::RUN_TIME, 1)
            }
            C::Conditional => {
                g.pick(&[step(98).select(step(99), 1.5), step(98).with("&&", step(99))])
            }
            C::NullPointer => g.variant(&[
                (C::Plain, null(Int).target()),
                (C::Volatile, null(qualified(Volatile, Short)).target().prefix("++")),
            ]),
            _ if is_in_block && g.chance(0.5) => g.expression(Mode::RUN_TIME, 1).promoted(),
            _ => g.pick(&[step(99), int(1) / 0]),
        })
    })
}

/// An `int` for an operand of `?:`, `&&` or `||` that is skipped.
pub fn skipped(g: &mut Generator, mode: Mode) -> Expr {
    match mode.runs() {
        true if g.take(C::Comma) => anything(g).discarded().then(step(99)),
        true => step(99),
        false => g.pick(&[int(1) / 0, int(1) % 0, int(0).select(1, int(2) / 0), int(1).then(2)]),
    }
}
