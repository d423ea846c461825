//! Constructs that stand around a number, a pointer or a struct, and keep its value.

use super::super::shared::*;
use super::unevaluated::{anything, skipped};

const IN_DIRECTIVES: [C; 3] = [C::Parentheses, C::Macro, C::UnevaluatedOperand];
const IN_CONSTANTS: [C; 9] = [
    C::Parentheses,
    C::Macro,
    C::UnevaluatedOperand,
    C::UnevaluatedOperand,
    C::Generic,
    C::Generic,
    C::ChooseExpr,
    C::ExtensionKeyword,
    C::Cast,
];
const AT_RUN_TIME: [C; 16] = [
    C::Comma,
    C::Comma,
    C::Assignment,
    C::Assignment,
    C::Call,
    C::Call,
    C::Variadic,
    C::ManyArguments,
    C::Conditional,
    C::Conditional,
    C::CompoundLiteral,
    C::CompoundLiteral,
    C::StructValue,
    C::StatementExpression,
    C::StatementExpression,
    C::AutoType,
];

/// `inner` inside another construct. A narrow integer may come out promoted.
pub fn wrapped(g: &mut Generator, inner: Expr, mode: Mode) -> Expr {
    let wrappers: &[C] = match mode.phase {
        Phase::Preprocessing => &IN_DIRECTIVES,
        Phase::Execution if g.chance(0.65) => &AT_RUN_TIME,
        _ => &IN_CONSTANTS,
    };
    let (mut ty, x) = (unqualified(&inner.ty), &inner);
    let wrapper = g.choose(wrappers);
    let outer = match wrapper {
        C::Parentheses => x.parenthesised(),
        // `defined` must not come out of a macro.
        C::Macro if !x.to_string().contains("defined") => {
            let name = g.name("SAME");
            g.write(Scope::File, format!("#define {name}(...) (__VA_ARGS__)"));
            call(&name, &ty, x)
        }
        C::UnevaluatedOperand | C::Conditional => {
            ty = ty.scalar().map_or(ty, |it| it.promoted().into());
            chosen(g, &ty, x, mode, wrapper == C::Conditional)
        }
        C::Generic => {
            let (controlling, other) = (anything(g), anything(g));
            let unmatched = on_type(pointer_to(Short).pointer().pointer(), &other);
            g.pick(&[
                int(0).generic([on_type(pointer_to(Char), &other), on_type(Int, x), by_default(0)]),
                controlling.generic([unmatched, by_default(x)]),
                Expr::from(0.5).generic([by_default(&other), on_type(Double, x)]),
            ])
        }
        C::ChooseExpr => call("__builtin_choose_expr", &ty, (0, anything(g), x)),
        C::ExtensionKeyword => x.prefix("__extension__"),
        C::Cast if ty.record().is_none() || g.take(C::GnuSyntax) => x.cast(&ty),
        C::Comma => discarded(g).then(x),
        C::Assignment => match g.below(3) {
            0 => g.object(Storage::Automatic, &ty, ()).set(x),
            length => g.object(Storage::Automatic, array_of(&ty, length), ()).at(opaque(0)).set(x),
        },
        C::Call | C::Variadic | C::ManyArguments | C::StructValue
            if ty.record().is_none() && wrapper != C::StructValue || g.take(C::StructArgument) =>
        {
            through_function(g, &ty, x, wrapper)
        }
        C::CompoundLiteral => g.pick(&[
            compound_literal(open_array(&ty), x).at(0),
            compound_literal(after_char(&ty), braces((1, x))).member("m"),
            compound_literal(array_of(&ty, 1), x).target(),
        ]),
        C::StatementExpression => in_statements(g, &ty, x),
        C::AutoType if g.take(C::StatementExpression) => {
            let copy = Declaration::bare(&g.local_name("t"));
            statement_expression((copy.is(x).prefixed("__auto_type"), copy.expr()))
        }
        _ => return inner,
    };
    holding(&outer, ty, &inner)
}

fn in_statements(g: &mut Generator, ty: &Type, x: &Expr) -> Expr {
    let name = g.local_name("t");
    let (copy, array) =
        (Expr::token(&name, ty), Declaration::from(ty).array(opaque(3)).named(&name));
    let first = array.expr().target();
    let room = call("__builtin_alloca", pointer_to(Type::Void), opaque(40));
    statement_expression(g.variant(&[
        (C::Plain, stmts(x)),
        (C::Plain, stmts((copy.is(x), &copy))),
        (C::Goto, stmts((copy.is(x), goto(&name), step(99), label(&name), Stmt::Empty, &copy))),
        (C::Loop, stmts((copy.is(x), while_do(opaque(0), step(99)), &copy))),
        (C::Vla, stmts((array, first.set(x), &first))),
        (C::Alloca, stmts((room.cast(pointer_to(Char)).target().set(1), x))),
    ]))
}

fn unqualified(ty: &Type) -> Type {
    match ty {
        Type::Qualified(_, inner) => unqualified(inner),
        _ => ty.clone(),
    }
}

/// `x` as the operand of `?:` that is chosen, by a constant or as the program runs.
fn chosen(g: &mut Generator, ty: &Type, x: &Expr, mode: Mode, is_decided_late: bool) -> Expr {
    let never = skipped(g, mode);
    let is_in_condition = !is_decided_late && g.pick(&[false, true]);
    let (yes, no) = match is_decided_late {
        true => (opaque(1), opaque(2).with("<", 1)),
        false if is_in_condition => (int(1).with("||", &never), int(0).with("&&", &never)),
        false => (int(1), int(0)),
    };
    let other = match ty.plain() {
        Type::Record(_) => null(ty).target(),
        Type::Pointer(_) => int(0),
        // A skipped operand may hold labels, and so stands only once.
        _ if is_in_condition => int(0),
        _ => never,
    };
    g.pick(&[yes.select(x, &other), no.select(&other, x)])
}

/// A first operand for the comma, which prints nothing.
fn discarded(g: &mut Generator) -> Expr {
    g.variant(&[
        (C::Plain, int(0).discarded()),
        (C::Plain, opaque(1)),
        (C::Floating, 1.5.into()),
        (C::Logical, opaque(1).with("&&", opaque(2).with("<", 3))),
        (C::StringLiteral, string("text")),
        (C::Decay, pool()),
        (C::LongDouble, opaque(1) * Expr::real(LongDouble, 0.5)),
    ])
}

/// `value`, passed to a function that hands it back.
fn through_function(g: &mut Generator, ty: &Type, value: &Expr, way: C) -> Expr {
    let x = Expr::token("x", ty);
    let is_promoted = ty.scalar().is_none_or(|it| it >= Int && it != Float);
    match way {
        C::Variadic if is_promoted && !matches!(ty.plain(), Type::Pointer(_)) => {
            let (list, n) = (g.va_list("l"), Expr::token("n", Int));
            let head = Declaration::from(ty).variadic_function(&n).named(&g.name("f"));
            let read = (list.declared(), list.start(&n), x.is(list.next(ty)), list.end());
            global(g, head.prefixed("static").body((read, returning(&x))));
            head.expr().call((1, value))
        }
        // Arguments go on the stack while the rest of the expression has values there.
        C::ManyArguments => {
            let count = g.between(6, 9);
            let others = numbered(&vec![Int.into(); count]);
            static_function(g, "f", ty, (others, &x), returning(&x)).call((vec![1; count], value))
        }
        C::StructValue => {
            let r = Expr::token("r", global_struct(g, "S", (Expr::token("c", Char), &x)));
            let body = (r.declared(), r.member("c").set(1), r.member("x").set(&x), returning(&r));
            static_function(g, "f", &r.ty, &x, body).call(value).member("x")
        }
        _ => {
            let class =
                g.variant(&[(C::Plain, "static"), (C::Plain, ""), (C::Inline, "static inline")]);
            let head = function(&g.name("f"), ty, &x);
            global(g, head.prefixed(class).body(returning(&x)));
            let callee = g.variant(&[
                (C::Plain, head.expr()),
                (C::Plain, head.expr()),
                (C::FunctionPointer, opaque(1).select(head.expr(), 0)),
            ]);
            callee.call(value)
        }
    }
}
