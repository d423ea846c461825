//! The positions that any statements can stand in.

use super::super::shared::*;
use super::spelled_otherwise;
use crate::generate::{Planted, Production};

pub const PRODUCTIONS: &[Production] = &[
    Production::printing(8, &[], |g| {
        let (position, statements) = (g.choose(&IN_ANY_FUNCTION), g.sealed(|g| g.statement()));
        enclose(g, position, statements);
        Some(())
    }),
    Production::printing(6, &[], |g| {
        let opening = g.choose(&[C::Vla, C::Cleanup]);
        let statements = g.closed(|g| {
            let last = open_scope(g, opening);
            g.statements(1, 2);
            g.emit(last);
        });
        g.emit(Stmt::Block(statements));
        Some(())
    }),
];

/// The positions that leave statements in their function.
const IN_ANY_FUNCTION: [C; 6] = [
    C::Loop,
    C::DeadCode,
    C::JumpIntoBlock,
    C::StatementExpression,
    C::UnevaluatedOperand,
    C::Switch,
];

/// Emits `statements`, which name no local variable around them, inside up to two constructs.
pub fn emit_anywhere(g: &mut Generator, mut statements: Vec<Stmt>) {
    let others = [
        C::Call,
        C::Call,
        C::Vla,
        C::Cleanup,
        C::Surroundings,
        C::Surroundings,
        C::Spelling,
        C::Spelling,
    ];
    let positions = [&IN_ANY_FUNCTION[..], &others].concat();
    // clang takes any label whose address is taken for a target of every such jump.
    let has_indirect_jump = [C::ComputedGoto, C::AssemblyGoto].iter().any(|it| g.used.contains(it));
    for chance in [0.3, 0.06] {
        statements = g.part(|g| {
            let inner = std::mem::take(&mut statements);
            match g.sometimes(chance, &positions) {
                C::Plain => inner,
                C::Surroundings if has_indirect_jump => inner,
                C::Spelling => spelled_otherwise(g, inner),
                position => g.function_body(|g| enclose(g, position, inner)),
            }
        });
    }
    g.items(Scope::Block).extend(statements);
}

fn enclose(g: &mut Generator, position: C, statements: Vec<Stmt>) {
    let (body, name) = (block(statements), g.local_name("at"));
    let (value, i) = (statement_expression((&body, int(2))), Expr::token(&name, Int));
    let (jump, entered) = (goto(&name), (label(&name), &body));
    let ways = match position {
        C::Loop => {
            vec![stmts(do_while(&body, 0)), stmts(block((i.declared(), counting(&i, 2, &body))))]
        }
        C::Switch => vec![
            stmts(switch(opaque(1), (case(0), Stmt::Break, case(1), &body))),
            stmts(switch(0, unbraced((Stmt::Default, &body)))),
        ],
        C::DeadCode => vec![
            stmts(if_then(0, &body)),
            stmts(while_do(0, &body)),
            stmts(if_else(1, step(1), &body)),
            stmts((&jump, &body, label(&name), Stmt::Empty)),
            stmts(switch(1, (&body, case(1), step(1)))),
            stmts(endless((Stmt::Break, &body))),
        ],
        C::JumpIntoBlock => vec![
            stmts((&jump, if_then(0, unbraced(&entered)))),
            stmts((if_then(opaque(1), &jump), while_do(0, (step(99), &entered)))),
            stmts(switch(opaque(1), if_then(0, (case(1), &body)))),
            stmts((&jump, if_else(1, step(99), &entered))),
        ],
        C::StatementExpression => {
            let array = i.of_type(open_array(Int));
            let sum = array.at(0) + array.at(1) + array.at(2);
            vec![
                stmts(step(opaque(1) + &value)),
                stmts(step(opaque(1).with("<", 2) + &value)),
                stmts(if_then(opaque(1).with("&&", &value), step(1))),
                stmts(step(opaque(0).select(1, &value))),
                stmts(block((array.is(braces((1, &value, 3))), step(sum)))),
                stmts(as_expression(body)),
            ]
        }
        C::UnevaluatedOperand if g.take(C::StatementExpression) => vec![
            stmts(step(value.size().with(">", 0))),
            stmts(step(int(0).with("&&", &value))),
            stmts(step(int(1).select(1, &value))),
            stmts(step(opaque(1).with("||", &value))),
        ],
        C::Vla | C::Cleanup => {
            return in_block(g, |g| {
                let last = open_scope(g, position);
                g.emit((body, last));
            });
        }
        C::Call => return in_function(g, body),
        C::Surroundings => return among_statements(g, body),
        _ => vec![stmts(body)],
    };
    let way = g.pick(&ways);
    g.emit((way, step(0)));
}

/// Declares what a jump out of the block must release, and gives an expression that reads it.
fn open_scope(g: &mut Generator, opening: C) -> Expr {
    let name = g.name("s");
    let array = Expr::token(&name, array_of(Int, 1));
    match opening {
        C::Vla => {
            g.emit((Declaration::from(Int).array(opaque(2)).named(&name), array.target().set(7)))
        }
        C::Cleanup => {
            let it = Expr::token("it", pointer_to(&array.ty));
            let leave = static_function(g, "leave", Type::Void, &it, step(-it.target().target()));
            g.emit(array.is(braces(7)).suffixed(gnu(attribute("cleanup", leave))));
        }
        _ => g.emit(array.is(braces(7))),
    }
    step(array.target())
}

/// Calls a function that has `body` between its entry and a use of its parameters.
fn in_function(g: &mut Generator, body: Stmt) {
    let (name, [a, b]) = (g.name("f"), names(Int, ["a", "b"]));
    let (head, sum) = (function(&name, Int, (&a, &b)), returning(&a + &b));
    let kinds =
        [C::Plain, C::Inline, C::Inline, C::Variadic, C::OldStyleDefinition, C::StructArgument];
    let returns = Declaration::from(Int).named(&name).prefixed("static");
    let definition = match g.choose(&kinds) {
        C::Inline => head.prefixed("static inline").body((body, sum)),
        C::Variadic => {
            let rest = g.va_list("rest");
            let last = (a.with("+=", rest.next(&b.ty)), rest.end(), returning(&a));
            returns.variadic_function(&a).body((rest.declared(), rest.start(&a), body, last))
        }
        C::OldStyleDefinition => {
            let declarations = (b.of_type(Short), a.clone());
            returns.old_style_function(&[a, b]).old_style_body(declarations, (body, sum))
        }
        C::StructArgument => {
            let members = together((Expr::token("m", array_of(Int, 5)), Expr::token("sum", Int)));
            let r = Expr::token("r", global_struct(g, "S", members));
            let last = (r.is(braces(braces(0))), r.member("sum").set(&a + &b), returning(&r));
            let function = static_function(g, "f", &r.ty, (a, b), (body, last));
            return g.emit(step(function.call((1, 2)).member("sum")));
        }
        _ => head.body((body, sum)),
    };
    global(g, definition);
    g.list(1, 2, |g, index| g.emit(step(head.expr().call((index, 2)))));
}

fn among_statements(g: &mut Generator, body: Stmt) {
    g.list(1, 2, |g, _| g.declaration());
    g.somewhere(Planted::statement(move |g| {
        g.emit(&body);
        Some(())
    }));
    g.checkpoints(Scope::Block);
}
