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
    let (mut ty, x) = (unqualified(&inner.ty), inner.argument());
    let wrapper = g.choose(wrappers);
    let text = match wrapper {
        C::Parentheses => format!("({x})"),
        // `defined` must not come out of a macro.
        C::Macro if !x.contains("defined") => {
            let name = g.name("SAME");
            global!(g, "#define {name}(...) (__VA_ARGS__)");
            format!("{name}({x})")
        }
        C::UnevaluatedOperand | C::Conditional => {
            ty = ty.scalar().map_or(ty, |it| it.promoted().into());
            chosen(g, &ty, &format!("({x})"), mode, wrapper == C::Conditional)
        }
        C::Generic => {
            let (controlling, other) = (anything(g), anything(g));
            g.pick(&[
                format!("_Generic(0, char *: {other}, int: {x}, default: 0)"),
                format!("_Generic({controlling}, short ***: {other}, default: {x})"),
                format!("_Generic(0.5, default: {other}, double: {x})"),
            ])
        }
        C::ChooseExpr => format!("__builtin_choose_expr(0, {}, {x})", anything(g)),
        C::ExtensionKeyword => format!("(__extension__ ({x}))"),
        C::Cast if ty.record().is_none() || g.take(C::GnuSyntax) => format!("(({ty})({x}))"),
        C::Comma => format!("({}, {x})", discarded(g)),
        C::Assignment => {
            let length = g.below(3);
            let holder = if length == 0 { ty.clone() } else { ty.clone().array(length) };
            let name = g.object(Storage::Automatic, &holder, None);
            if length == 0 {
                format!("({name} = {x})")
            } else {
                format!("({name}[opaque(0)] = {x})")
            }
        }
        C::Call | C::Variadic | C::ManyArguments | C::StructValue
            if g.type_scope == Scope::File
                && (ty.record().is_none() && wrapper != C::StructValue
                    || g.take(C::StructArgument)) =>
        {
            through_function(g, &ty, &x, wrapper)
        }
        C::CompoundLiteral => g.pick(&[
            format!("({}){{{x}}}[0]", ty.clone().array_of(Length::Unknown)),
            format!("(struct {{ char c; {}; }}){{1, {x}}}.m", ty.declare("m")),
            format!("(*({}){{{x}}})", ty.clone().array(1)),
        ]),
        C::StatementExpression => {
            let name = g.local_name("t");
            let copy = format!("{} = {x};", ty.declare(&name));
            g.variant(&[
                (C::Plain, format!("({{ {x}; }})")),
                (C::Plain, format!("({{ {copy} {name}; }})")),
                (C::Goto, format!("({{ {copy} goto {name}; step(99); {name}:; {name}; }})")),
                (C::Loop, format!("({{ {copy} while (opaque(0)) step(99); {name}; }})")),
                (
                    C::Vla,
                    format!(
                        "({{ {}; *{name} = {x}; *{name}; }})",
                        ty.declare(&format!("{name}[opaque(3)]"))
                    ),
                ),
                (C::Alloca, format!("({{ *(char *)__builtin_alloca(opaque(40)) = 1; {x}; }})")),
            ])
        }
        C::AutoType if g.take(C::StatementExpression) => {
            let name = g.local_name("t");
            format!("({{ __auto_type {name} = {x}; {name}; }})")
        }
        _ => return inner,
    };
    holding(text, ty, &inner)
}

fn unqualified(ty: &Type) -> Type {
    match ty {
        Type::Qualified(_, inner) => unqualified(inner),
        _ => ty.clone(),
    }
}

/// `x` as the operand of `?:` that is chosen, by a constant or as the program runs.
fn chosen(g: &mut Generator, ty: &Type, x: &str, mode: Mode, is_decided_late: bool) -> String {
    let never = skipped(g, mode);
    let other = match ty.plain() {
        Type::Record(_) => format!("*({})0", ty.clone().pointer()),
        Type::Pointer(_) => "0".into(),
        _ => never.clone(),
    };
    let [yes, no] = match is_decided_late {
        true => ["opaque(1)".into(), "opaque(2) < 1".into()],
        false => {
            g.pick(&[["1".into(), "0".into()], [format!("1 || {never}"), format!("0 && {never}")]])
        }
    };
    // A skipped operand may hold labels, and so stands only once.
    let other = if yes.contains('|') && other == never { "0".into() } else { other };
    g.pick(&[format!("({yes} ? {x} : {other})"), format!("({no} ? {other} : {x})")])
}

/// A first operand for the comma, which prints nothing.
fn discarded(g: &mut Generator) -> &'static str {
    g.variant(&[
        (C::Plain, "(void)0"),
        (C::Plain, "opaque(1)"),
        (C::Floating, "1.5"),
        (C::Logical, "opaque(1) && opaque(2) < 3"),
        (C::StringLiteral, "\"text\""),
        (C::Decay, "pool"),
        (C::LongDouble, "opaque(1) * 0.5L"),
    ])
}

/// `x`, passed to a function that hands it back.
fn through_function(g: &mut Generator, ty: &Type, x: &str, way: C) -> String {
    let name = g.name("f");
    let head = |parameters: &str| ty.declare(&format!("{name}({parameters})"));
    let (parameter, is_promoted) =
        (ty.declare("x"), ty.scalar().is_none_or(|it| it >= Scalar::Int && it != Scalar::Float));
    match way {
        C::Variadic if is_promoted && !matches!(ty.plain(), Type::Pointer(_)) => {
            g.include("stdarg.h");
            let read =
                format!("va_list l; va_start(l, n); {parameter} = va_arg(l, {ty}); va_end(l);");
            global!(g, "static {} {{ {read} return x; }}", head("int n, ..."));
            format!("{name}(1, {x})")
        }
        // Arguments go on the stack while the rest of the expression has values there.
        C::ManyArguments => {
            let count = g.between(6, 9);
            let others: String = (0..count).map(|index| format!("int a{index}, ")).collect();
            global!(g, "static {} {{ return x; }}", head(&(others + &parameter)));
            format!("{name}({}{x})", "1, ".repeat(count))
        }
        C::StructValue => {
            global!(g, "struct {name} {{ char c; {parameter}; }};");
            let body = format!("struct {name} r; r.c = 1; r.x = x; return r;");
            global!(g, "static struct {name} {name}({parameter}) {{ {body} }}");
            format!("{name}({x}).x")
        }
        _ => {
            let specifiers =
                g.variant(&[(C::Plain, "static "), (C::Plain, ""), (C::Inline, "static inline ")]);
            global!(g, "{specifiers}{} {{ return x; }}", head(&parameter));
            g.variant(&[
                (C::Plain, format!("{name}({x})")),
                (C::Plain, format!("{name}({x})")),
                (C::FunctionPointer, format!("(opaque(1) ? {name} : 0)({x})")),
            ])
        }
    }
}
