//! The positions that any statements can stand in.

use super::super::shared::*;
use super::spelled_otherwise;
use crate::generate::{Planted, Production};
use crate::tree::lines;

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
            g.write(Scope::Block, last);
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
    let (block, name) = (braces(statements.clone()), g.local_name("at"));
    let value = format!(
        "({})",
        braces(vec![Stmt::Block(statements.clone()), Stmt::Expression(Expr::int(2))])
    );
    let ways = match position {
        C::Loop => vec![
            format!("do {block} while (0);"),
            format!("{{ int {name}; for ({name} = 0; {name} < 2; {name}++) {block} }}"),
        ],
        C::Switch => vec![
            format!("switch (opaque(1)) {{ case 0: break; case 1: {block} }}"),
            format!("switch (0) default: {block}"),
        ],
        C::DeadCode => vec![
            format!("if (0) {block}"),
            format!("while (0) {block}"),
            format!("if (1) step(1); else {block}"),
            format!("goto {name};\n{block}\n{name}: ;"),
            format!("switch (1) {{ {block} case 1: step(1); }}"),
            format!("for (;;) {{ break; {block} }}"),
        ],
        C::JumpIntoBlock => vec![
            format!("goto {name};\nif (0) {name}: {block}"),
            format!("if (opaque(1)) goto {name};\nwhile (0) {{ step(99); {name}: {block} }}"),
            format!("switch (opaque(1)) {{ if (0) {{ case 1: {block} }} }}"),
            format!("goto {name};\nif (1) step(99); else {{ {name}: {block} }}"),
        ],
        C::StatementExpression => vec![
            format!("step(opaque(1) + {value});"),
            format!("step((opaque(1) < 2) + {value});"),
            format!("if (opaque(1) && {value}) step(1);"),
            format!("step(opaque(0) ? 1 : {value});"),
            format!(
                "{{ int {name}[] = {{1, {value}, 3}}; step({name}[0] + {name}[1] + {name}[2]); }}"
            ),
            format!("({block});"),
        ],
        C::UnevaluatedOperand if g.take(C::StatementExpression) => vec![
            format!("step(sizeof({value}) > 0);"),
            format!("step(0 && {value});"),
            format!("step(1 ? 1 : {value});"),
            format!("step(opaque(1) || {value});"),
        ],
        C::Vla | C::Cleanup => {
            return nest(g, "", "", |g| {
                let last = open_scope(g, position);
                g.emit(Stmt::Block(statements));
                g.write(Scope::Block, last);
            });
        }
        C::Call => return in_function(g, statements),
        C::Surroundings => return among_statements(g, statements),
        _ => vec![block],
    };
    let text = g.pick(&ways);
    g.write(Scope::Block, text);
    local!(g, "step(0);");
}

/// Declares what a jump out of the block must release, and gives a statement that reads it.
fn open_scope(g: &mut Generator, opening: C) -> String {
    let name = g.name("s");
    match opening {
        C::Vla => local!(g, "int {name}[opaque(2)];\n*{name} = 7;"),
        C::Cleanup => {
            global!(g, "static void leave_{name}(int (*it)[1]) {{ step(-**it); }}");
            local!(g, "int {name}[1] __attribute__((cleanup(leave_{name}))) = {{7}};");
        }
        _ => local!(g, "int {name}[1] = {{7}};"),
    }
    format!("step(*{name});")
}

/// Calls a function that has `statements` between its entry and a use of its parameters.
fn in_function(g: &mut Generator, mut statements: Vec<Stmt>) {
    let (name, kinds) = (
        g.name("f"),
        [C::Plain, C::Inline, C::Inline, C::Variadic, C::OldStyleDefinition, C::StructArgument],
    );
    statements = vec![Stmt::Block(statements)];
    let (head, first, last) = match g.choose(&kinds) {
        C::Inline => (format!("static inline int {name}(int a, int b)"), "", "return a + b;"),
        C::Variadic => {
            g.include("stdarg.h");
            let last = "a += va_arg(rest, int);\nva_end(rest);\nreturn a;";
            (format!("static int {name}(int a, ...)"), "va_list rest;\nva_start(rest, a);", last)
        }
        C::OldStyleDefinition => {
            (format!("static int {name}(a, b) short b; int a;"), "", "return a + b;")
        }
        C::StructArgument => {
            global!(g, "struct {name} {{ int m[5], sum; }};");
            statements.push(Stmt::Written(format!(
                "struct {name} r = {{{{0}}}};\nr.sum = a + b;\nreturn r;"
            )));
            define_as(g, &format!("static struct {name} {name}(int a, int b)"), statements);
            return local!(g, "step({name}(1, 2).sum);");
        }
        _ => (format!("int {name}(int a, int b)"), "", "return a + b;"),
    };
    let body = format!("{first}\n{}{last}", lines(&statements));
    define_as(g, &head, vec![Stmt::Written(body.trim_start().into())]);
    g.list(1, 2, |g, index| local!(g, "step({name}({index}, 2));"));
}

fn among_statements(g: &mut Generator, statements: Vec<Stmt>) {
    g.list(1, 2, |g, _| g.declaration());
    g.somewhere(Planted::statement(move |g| {
        g.emit(Stmt::Block(statements.clone()));
        Some(())
    }));
    g.checkpoints(Scope::Block);
}
