//! Operands that are never evaluated, and that would show if they were.

use super::super::shared::*;

/// An expression of any complete type and constant size, for `sizeof`, `typeof` or `_Generic`.
pub fn anything(g: &mut Generator) -> String {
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
            C::StringLiteral => g.pick(&["\"never\"", "step(\"never\"[1])"]).into(),
            C::CompoundLiteral if is_in_block => {
                g.pick(&["(int[]){step(99), 2}", "&(struct { const char *s; }){\"never\"}"]).into()
            }
            C::StatementExpression if is_in_block => {
                let block = braced(g, |g| {
                    g.statement();
                    local!(g, "step(99);");
                });
                format!("({block})")
            }
            C::StructValue if is_in_block => {
                let ty = g.outside(|g| g.record_type(RecordKind::Struct, 2));
                g.value(&ty, Mode::RUN_TIME, 1).argument()
            }
            C::Conditional => g.pick(&["step(98) ? step(99) : 1.5", "step(98) && step(99)"]).into(),
            C::NullPointer => g
                .variant(&[(C::Plain, "*(int *)0"), (C::Volatile, "++*(volatile short *)0")])
                .into(),
            _ if is_in_block && g.chance(0.5) => {
                g.expression(Mode::RUN_TIME, 1).promoted().argument()
            }
            _ => g.pick(&["step(99)", "1 / 0"]).into(),
        })
    })
}

/// An `int` for an operand of `?:`, `&&` or `||` that is skipped.
pub fn skipped(g: &mut Generator, mode: Mode) -> String {
    match mode.runs() {
        true if g.take(C::Comma) => format!("((void)({}), step(99))", anything(g)),
        true => "step(99)".into(),
        false => g.pick(&["1 / 0", "1 % 0", "(0 ? 1 : 2 / 0)", "(1, 2)"]).into(),
    }
}
