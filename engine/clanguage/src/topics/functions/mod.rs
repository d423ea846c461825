//! Calls within one program: arguments, results, variable arguments, old-style definitions, `main`.

mod inline;
mod limits;
mod long_jump;
mod variadic;

use super::crossing::wrapped;
use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "functions",
    about: "arguments and results, variable arguments, old-style and inline definitions, `longjmp`",
    fault: "a struct argument is passed by reference",
    share: 4,
    forms: &[
        form(10, &[C::Argument], by_value),
        form(10, &[C::Variadic], variadic::arguments),
        form(7, &[C::StructArgument, C::Struct], small_result),
        form(4, &[C::Call], nested_calls),
        form(3, &[C::OldStyleDefinition], old_style),
        form(4, &[C::Inline], inline::body),
        form(3, &[C::Inline], inline::definitions),
        form(2, &[C::Recursion], recursion),
        form(2, &[C::LongJump, C::Volatile], long_jump::jumps).not_nested(),
        form(2, &[C::FunctionName], function_name),
        form(2, &[C::TranslationLimit], limits::large_construct),
        form(1, &[C::Main], main_function).unmoved(),
    ],
};

/// A few types, repeated now and then until the registers run out.
fn parameter_types(g: &mut Generator) -> Vec<Type> {
    let mut types = g.list(1, 3, |g, _| value_type(g));
    if g.uses(C::ManyArguments, 0.15) {
        let count = g.pick(&[1, 2, 4, 9]).min(if types[0].record().is_some() { 4 } else { 9 });
        types.splice(0..0, vec![types[0].clone(); count]);
        return types;
    }
    if g.uses(C::ManyArguments, 0.35) {
        let (reals, are_varied) = (g.pick(&[0.0, 0.0, 0.4, 1.0]), g.chance(0.5));
        let fillers = g.list(5, 10, |g, _| match g.uses(C::Floating, reals) {
            true => g.floating_type().min(Double).into(),
            false if g.uses(C::FunctionPointer, 0.15) => int_function().pointer(),
            false if are_varied => g.integer_type().into(),
            false => Int.into(),
        });
        types.splice(0..0, fillers);
    }
    types
}

fn by_value(g: &mut Generator) {
    let types = parameter_types(g);
    let (parameters, returned, last) = (numbered(&types), g.below(types.len()), types.len() - 1);
    let skipped = usize::from(returned != 0 && g.uses(C::UnnamedParameter, 0.2));
    let head =
        function(&g.name("f"), &types[returned], (&types[..skipped], &parameters[skipped..]));
    let scribbled = types[last].leaves().into_iter().next().filter(|_| returned != last);
    let class = g.pick(&["static", ""]);
    let function = define(g, &head.prefixed(class), |g| {
        interlude(g);
        observe_each(g, &parameters[skipped..]);
        g.emit(scribbled.as_ref().map(|leaf| parameters[last].part(&leaf.path).set(0)));
        g.emit(returning(&parameters[returned]));
    });
    let has_extremes = g.uses(C::BoundaryValue, 0.4);
    let argument = |g: &mut Generator, ty: &Type| match ty.scalar().filter(|_| has_extremes) {
        Some(scalar) if scalar.is_integer() => {
            let (any, whole) = (g.integer_in(Range::of(scalar)), Range::of(scalar));
            Expr::constant(scalar, g.pick(&[any, any, whole.most, whole.least]))
        }
        _ => value_for(g, ty),
    };
    let arguments = Vec::from_iter(types.iter().map(|ty| g.part(|g| argument(g, ty))));
    let callee = maybe_through_pointer(g, function, 0.25);
    observe_stored(g, "result", callee.call(&arguments));
    let is_variable =
        types[last].record().is_some() && matches!(*arguments[last].kind, Kind::Token(_));
    if let Some(leaf) = scribbled.filter(|_| is_variable) {
        let original = arguments[last].part(&leaf.path);
        g.emit(g.planted(None, Some(original.set(0))));
        observe_leaf(g, "original", &original);
    }
}

/// `function`, or with `probability` a new pointer to it.
#[track_caller]
fn maybe_through_pointer(g: &mut Generator, function: Expr, probability: f64) -> Expr {
    match g.uses(C::FunctionPointer, probability) {
        true => g.variable(pointer_to(&function.ty), function),
        false => function,
    }
}

/// A small struct that a function hands back: its parameter, or what that points to.
fn small_result(g: &mut Generator) {
    let ty = g.small_struct();
    let (source, is_indirect) = (filled(g, &ty), g.uses(C::AddressOf, 0.4));
    let argument = if is_indirect { source.address() } else { source };
    let p = Expr::token("p", &argument.ty);
    let result = if is_indirect { p.target() } else { p.clone() };
    let function = static_function(g, "f", ty, p, returning(result));
    observe_stored(g, "result", function.call(argument));
}

/// The type in which a `ty` arrives where no prototype describes it.
fn promoted(ty: &Type) -> Type {
    match ty.plain() {
        Type::Scalar(Float) => Double.into(),
        Type::Scalar(scalar) => scalar.promoted().into(),
        _ => ty.clone(),
    }
}

/// A value that has the type `ty` without any conversion.
fn typed_argument(g: &mut Generator, ty: &Type) -> Expr {
    let value = value_for(g, ty);
    match ty.record().is_none() && g.uses(C::Cast, 0.5) {
        true => value.cast(ty),
        false if ty.record().is_some() => value,
        false => g.variable(ty, value),
    }
}

fn old_style(g: &mut Generator) {
    let types = g.list(1, 4, |g, _| value_type(g));
    let (parameters, returns) = (numbered(&types), Declaration::from(Int).named(&g.name("f")));
    let is_register = types.iter().all(|it| it.record().is_none()) && g.uses(C::Register, 0.2);
    let declare = |it: &Expr| {
        let is_implicit = it.ty == Int.into() && g.uses(C::ImplicitInt, 0.3);
        (!is_implicit).then(|| {
            parameter(g, &it.ty, &it.to_string()).prefixed(is_register.then_some("register"))
        })
    };
    let mut declarations = Vec::from_iter(parameters.iter().map(declare));
    declarations.rotate_left(g.below(types.len()));
    let returns = returns.prefixed(g.pick(&["", "static"]));
    match g.choose(&[C::Plain, C::Unprototyped, C::Redeclaration]) {
        C::Unprototyped => global(g, returns.old_style_function(&[])),
        C::Redeclaration => global(g, returns.function(Vec::from_iter(types.iter().map(promoted)))),
        _ => {}
    }
    let body = g.function_body(|g| {
        for parameter in &parameters {
            observe_leaves(g, &parameter.to_string(), parameter);
            observe_size(g, "size", parameter.size());
        }
        g.emit(returning(1));
    });
    let head = returns.old_style_function(&parameters);
    global(g, head.old_style_body(declarations, body));
    let arguments = Vec::from_iter(types.iter().map(|ty| g.part(|g| typed_argument(g, ty))));
    let callee = match g.uses(C::Unprototyped, 0.2) {
        true => head.expr().cast(Declaration::from(Int).old_style_function(&[]).pointer()),
        false => head.expr(),
    };
    g.emit(callee.call(arguments));
}

/// Each activation keeps its own locals across the calls that it makes.
fn recursion(g: &mut Generator) {
    let (ty, [n, calls, mine, result]) =
        (g.object_type(3), &names(Int, ["n", "calls", "mine", "result"]));
    let [head, other] = ["first", "second"].map(|stem| static_head(g, stem, Int, n));
    let (first, second) = (head.expr(), other.expr());
    global(g, second.declared().prefixed("static"));
    define(g, &head, |g| {
        g.emit((
            calls.declared().prefixed("static"),
            together((mine.is(calls.prefix("++")), result)),
        ));
        let local = filled(g, &ty);
        let value = g.pick(&[
            second.call(n - 1),
            n * first.call(n - 1),
            first.call(second.call(0) - 2) + n,
        ]);
        g.emit((if_then(n.with("<=", 0), returning(1)), result.set(value)));
        observe_leaves(g, "local", &local);
        g.emit(returning(result + mine));
    });
    global(g, other.body(returning(n.select(first.call(n - 1) + 2, 2))));
    g.show("result", first.call(3));
}

fn function_name(g: &mut Generator) {
    let spellings =
        [(C::Plain, "__func__"), (C::Plain, "__func__"), (C::GnuKeyword, "__FUNCTION__")];
    let word = &Expr::token(g.variant(&spellings), open_array(qualified(Const, Char)));
    let name = Expr::token("name", qualified(Const, Char).pointer());
    let head = static_head(g, "named", &name.ty, ());
    let named = define(g, &head, |g| {
        let from_end = |count: i32| word.at(word.bare_size() - count);
        observe_size(
            g,
            "is-whole",
            from_end(1).with("==", 0).with("&&", from_end(2).with("!=", 0)),
        );
        let declaration = match g.uses(C::StaticLocal, 0.4) {
            true => name.is(word).prefixed("static"),
            false => name.is(g.variant(&[
                (C::Plain, word.clone()),
                (C::AddressOf, word.at(0).address()),
                (C::ArrayPointer, word.address().target()),
            ])),
        };
        g.emit((declaration, returning(name)));
    });
    let index = g.below(5);
    g.show("letter", named.call(()).at(index));
    observe(g, "own-letter", word.target());
}

/// The ways to define `main` and to leave it.
fn main_function(g: &mut Generator) {
    g.around.is_alone = true;
    let (returns, argc) = (Declaration::from(Int).named("main"), Expr::token("argc", Int));
    let argv = Expr::token("argv", pointer_to(Char).pointer());
    let (head, has_parameters) = g.pick(&[
        (returns.function(()), false),
        (returns.old_style_function(&[]), false),
        (returns.function((&argc, &argv)), true),
        (returns.function((&argc, argv.of_type(open_array(pointer_to(Char))))), true),
    ]);
    define(g, &head, |g| {
        if has_parameters {
            observe(g, "arguments", &argc + int(10) * argv.at(&argc).with("==", 0));
        }
        let local = g.object(Storage::Automatic, array_of(Int, 3), braces((7, 8, 9)));
        // A second call shows the whole result, and on a stack that is not zero.
        if g.uses(C::Recursion, 0.6) {
            let calls = fresh(g, "calls", Int);
            global(g, calls.declared().prefixed("static"));
            nest(
                g,
                |body| if_then(!calls.postfix("++"), body),
                |g| {
                    g.emit(call("dirty_stack", Type::Void, ()));
                    g.show("inner", head.expr().call(has_parameters.then_some((argc, argv))));
                },
            );
        }
        observe(g, "local", local.at(1));
        if g.uses(C::Noreturn, 0.2) {
            let declared = function("exit", Type::Void, Int).prefixed("_Noreturn");
            let exit = declared.expr();
            let call = g.pick(&[
                exit.call(0),
                exit.target().target().call(0),
                opaque(1).select(exit.call(0), int(0).discarded()),
            ]);
            global(g, declared);
            g.emit((call, step(99)));
        }
        // Reaching the closing brace returns 0.
        let ending = g.pick(&[
            stmts(opaque(7)),
            stmts(if_then(opaque(0), returning(1))),
            stmts(returning(opaque(0))),
            stmts((goto("end"), label("end"), opaque(3))),
        ]);
        g.emit(ending);
    });
}

/// Calls among the arguments of calls, whose results must outlast each other.
fn nested_calls(g: &mut Generator) {
    let types = g.list(2, 3, |g, _| value_type(g));
    let head = static_head(g, "all", Type::Void, numbered(&types));
    let all = define(g, &head, |g| observe_each(g, &numbered(&types)));
    let arguments = g.list(types.len(), types.len(), |g, index| {
        let (x, ignored) =
            (Expr::token("x", &types[index]), Expr::token("ignored", g.pick(&types)));
        let value = g.part(|g| value_for(g, &x.ty));
        let second = static_function(g, "f", &x.ty, (&ignored, &x), returning(&x));
        let call = second.call((value_for(g, &ignored.ty), value));
        if x.ty.record().is_some() && g.chance(0.3) {
            wrapped(g, call, Mode::RUN_TIME)
        } else {
            call
        }
    });
    g.emit(all.call(arguments));
}
