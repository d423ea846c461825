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
        form(2, &[C::LongJump, C::Volatile], long_jump::jumps),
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
            true => g.floating_type().min(Scalar::Double).into(),
            false if g.uses(C::FunctionPointer, 0.15) => {
                Type::function(Scalar::Int.into(), vec![Scalar::Int.into()]).pointer()
            }
            false if are_varied => g.integer_type().into(),
            false => Scalar::Int.into(),
        });
        types.splice(0..0, fillers);
    }
    types
}

fn by_value(g: &mut Generator) {
    let parameters = parameter_types(g);
    let returned = g.below(parameters.len());
    let function = Function { returns: parameters[returned].clone(), parameters, variadic: false };
    let last = function.parameters.len() - 1;
    let skipped = usize::from(returned != 0 && g.uses(C::UnnamedParameter, 0.2));
    let head = function
        .head("f@", |index| if index < skipped { String::new() } else { format!("p{index}") });
    let scribbled =
        function.parameters[last].leaves().into_iter().next().filter(|_| returned != last);
    let class = g.pick(&["static ", ""]);
    define(g, &format!("{class}{head}"), |g| {
        interlude(g);
        for (index, ty) in function.parameters.iter().enumerate().skip(skipped) {
            show_leaves(g, &format!("p{index}"), ty, &format!("p{index}"));
        }
        if let Some(leaf) = &scribbled {
            local!(g, "p{last}{} = 0;", leaf.path);
        }
        local!(g, "return p{returned};");
    });
    let has_extremes = g.uses(C::BoundaryValue, 0.4);
    let argument = |g: &mut Generator, ty: &Type| match ty.scalar().filter(|_| has_extremes) {
        Some(scalar) if scalar.is_integer() => {
            let (any, whole) = (g.integer_in(Range::of(scalar)), Range::of(scalar));
            Expr::constant(scalar, g.pick(&[any, any, whole.most, whole.least])).argument()
        }
        _ => value_for(g, ty),
    };
    let arguments: Vec<_> =
        function.parameters.iter().map(|ty| g.part(|g| argument(g, ty))).collect();
    let callee = match g.uses(C::FunctionPointer, 0.25) {
        true => g.variable(Type::from(function.clone()).pointer(), "f@"),
        false => "f@".into(),
    };
    show_stored(g, "result", &function.returns, &format!("{callee}({})", arguments.join(", ")));
    let is_variable =
        function.parameters[last].record().is_some() && arguments[last].starts_with('v');
    if let Some(leaf) = scribbled.filter(|_| is_variable) {
        let original = format!("{}{}", arguments[last], leaf.path);
        if g.planted(false, true) {
            local!(g, "{original} = 0;");
        }
        show_leaf(g, "original", &leaf.ty, &original);
    }
}

/// A small struct that a function hands back: its parameter, or what that points to.
fn small_result(g: &mut Generator) {
    let ty = g.small_struct();
    let source = filled(g, &ty);
    let (star, address) = if g.uses(C::AddressOf, 0.4) { ("*", "&") } else { ("", "") };
    global!(g, "static {ty} f@({ty} {star}p) {{ return {star}p; }}");
    show_stored(g, "result", &ty, &format!("f@({address}{source})"));
}

/// The type in which a `ty` arrives where no prototype describes it.
fn promoted(ty: &Type) -> Type {
    match ty.plain() {
        Type::Scalar(Scalar::Float) => Scalar::Double.into(),
        Type::Scalar(scalar) => scalar.promoted().into(),
        _ => ty.clone(),
    }
}

/// A value that has the type `ty` without any conversion.
fn typed_argument(g: &mut Generator, ty: &Type) -> String {
    let value = value_for(g, ty);
    match ty.record().is_none() && g.uses(C::Cast, 0.5) {
        true => format!("({ty})({value})"),
        false if ty.record().is_some() => value,
        false => g.variable(ty.clone(), &value),
    }
}

fn old_style(g: &mut Generator) {
    let types = g.list(1, 4, |g, _| value_type(g));
    let names: Vec<_> = (0..types.len()).map(|index| format!("p{index}")).collect();
    let is_register = types.iter().all(|it| it.record().is_none()) && g.uses(C::Register, 0.2);
    let class = if is_register { "register " } else { "" };
    let declare = |(ty, name): (&Type, &String)| match *ty == Scalar::Int.into()
        && g.uses(C::ImplicitInt, 0.3)
    {
        true => String::new(),
        false => format!("{class}{};", parameter(g, ty, name)),
    };
    let mut declarations: Vec<_> = types.iter().zip(&names).map(declare).collect();
    declarations.rotate_left(g.below(types.len()));
    let linkage = g.pick(&["", "static "]);
    match g.choose(&[C::Plain, C::Unprototyped, C::Redeclaration]) {
        C::Unprototyped => global!(g, "{linkage}int f@();"),
        C::Redeclaration => {
            let prototype =
                Type::function(Scalar::Int.into(), types.iter().map(promoted).collect());
            global!(g, "{linkage}{};", prototype.declare("f@"));
        }
        _ => {}
    }
    define(g, &format!("{linkage}int f@({}) {}", names.join(", "), declarations.join(" ")), |g| {
        for (ty, name) in types.iter().zip(&names) {
            show_leaves(g, name, ty, name);
            show_size!(g, "size", "sizeof({name})");
        }
        local!(g, "return 1;");
    });
    let arguments: Vec<_> = types.iter().map(|ty| g.part(|g| typed_argument(g, ty))).collect();
    let callee = match g.uses(C::Unprototyped, 0.2) {
        true => "((int (*)())f@)",
        false => "f@",
    };
    local!(g, "{callee}({});", arguments.join(", "));
}

/// Each activation keeps its own locals across the calls that it makes.
fn recursion(g: &mut Generator) {
    let ty = g.object_type(3);
    global!(g, "static int second@(int);");
    define(g, "static int first@(int n)", |g| {
        local!(g, "static int calls;");
        local!(g, "int mine = ++calls, result;");
        let local = g.object(Storage::Automatic, &ty, None);
        fill(g, &ty, &local);
        local!(g, "if (n <= 0) return 1;");
        local!(
            g,
            "result = {};",
            g.pick(&["second@(n - 1)", "n * first@(n - 1)", "first@(second@(0) - 2) + n"])
        );
        show_leaves(g, "local", &ty, &local);
        local!(g, "return result + mine;");
    });
    global!(g, "static int second@(int n) {{ return n ? first@(n - 1) + 2 : 2; }}");
    g.show("result", Scalar::Int, "first@(3)");
}

fn function_name(g: &mut Generator) {
    let word = g.variant(&[
        (C::Plain, "__func__"),
        (C::Plain, "__func__"),
        (C::GnuKeyword, "__FUNCTION__"),
    ]);
    define(g, "static const char *named@(void)", |g| {
        show_size!(
            g,
            "is-whole",
            "{word}[sizeof {word} - 1] == 0 && {word}[sizeof {word} - 2] != 0"
        );
        match g.uses(C::StaticLocal, 0.4) {
            true => local!(g, "static const char *name = {word};"),
            false => local!(
                g,
                "const char *name = {};",
                g.variant(&[
                    (C::Plain, word.into()),
                    (C::AddressOf, format!("&{word}[0]")),
                    (C::ArrayPointer, format!("*&{word}")),
                ])
            ),
        }
        local!(g, "return name;");
    });
    let index = g.below(5);
    g.show("letter", Scalar::Int, &format!("named@()[{index}]"));
    show!(g, "own-letter", "*{word}");
}

/// The ways to define `main` and to leave it.
fn main_function(g: &mut Generator) {
    g.around.is_alone = true;
    let parameters = g.pick(&["void", "", "int argc, char **argv", "int argc, char *argv[]"]);
    define(g, &format!("int main({parameters})"), |g| {
        if parameters.contains("argc") {
            show!(g, "arguments", "argc + 10 * (argv[argc] == 0)");
        }
        let local =
            g.object(Storage::Automatic, &Type::from(Scalar::Int).array(3), Some("{7, 8, 9}"));
        // A second call shows the whole result, and on a stack that is not zero.
        if g.uses(C::Recursion, 0.6) {
            let arguments = if parameters.contains("argc") { "argc, argv" } else { "" };
            global!(g, "static int calls;");
            nest(g, "if (!calls++) ", "", |g| {
                local!(g, "dirty_stack();");
                g.show("inner", Scalar::Int, &format!("main({arguments})"));
            });
        }
        show!(g, "local", "{local}[1]");
        if g.uses(C::Noreturn, 0.2) {
            global!(g, "_Noreturn void exit(int);");
            let call = g.pick(&["exit(0)", "(**exit)(0)", "opaque(1) ? exit(0) : (void)0"]);
            local!(g, "{call};\nstep(99);");
        }
        // Reaching the closing brace returns 0.
        local!(
            g,
            "{}",
            g.pick(&[
                "opaque(7);",
                "if (opaque(0)) return 1;",
                "return opaque(0);",
                "goto end; end: opaque(3);"
            ])
        );
    });
}

/// Calls among the arguments of calls, whose results must outlast each other.
fn nested_calls(g: &mut Generator) {
    let types = g.list(2, 3, |g, _| value_type(g));
    let function = Function { returns: Type::Void, parameters: types.clone(), variadic: false };
    define(g, &format!("static {}", function.head("all@", |index| format!("p{index}"))), |g| {
        for (index, ty) in types.iter().enumerate() {
            show_leaves(g, &format!("p{index}"), ty, &format!("p{index}"));
        }
    });
    let arguments = g.list(types.len(), types.len(), |g, index| {
        let (ty, name) = (&types[index], g.name("f"));
        let (ignored, value) = (g.pick(&types), g.part(|g| value_for(g, ty)));
        let head =
            ty.declare(&format!("{name}({}, {})", ignored.declare("ignored"), ty.declare("x")));
        global!(g, "static {head} {{ return x; }}");
        let call =
            Expr::written(format!("{name}({}, {value})", value_for(g, &ignored)), ty.clone());
        if ty.record().is_some() && g.chance(0.3) { wrapped(g, call, Mode::RUN_TIME) } else { call }
            .argument()
    });
    local!(g, "all@({});", arguments.join(", "));
}
