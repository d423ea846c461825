//! One name with several meanings in nested scopes, and one object behind several declarations.

mod name_spaces;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "scopes",
    about: "shadowing, name spaces, tags, tentative definitions and block-scope `extern`",
    fault: "an inner declaration overwrites the outer variable",
    share: 3,
    forms: &[
        form(6, &[C::Shadowing], shadowing),
        form(2, &[C::TagScope], tags),
        form(3, &[C::Linkage], linkage),
        form(2, &[C::NameSpace], name_spaces::one_spelling),
        form(1, &[C::NameSpace], name_spaces::labels),
    ],
};

/// What the ordinary identifier `x@` means at some point.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Variable,
    Constant,
    Type,
    Function,
}

fn show_meaning(g: &mut Generator, meaning: Meaning) {
    // A parser reads a statement's first token before it has left the scope of the last one.
    if g.chance(0.3) {
        let name = if meaning == Meaning::Type { g.name("p") } else { "2".into() };
        local!(g, "x@{} * {name};", if meaning == Meaning::Function { "()" } else { "" });
    }
    match meaning {
        Meaning::Variable | Meaning::Constant => {
            show!(g, "value", "{}", g.pick(&["x@", "(x@) - 1", "(x@) * 2", "sizeof(x@)"]));
        }
        Meaning::Type => show!(g, "type", "{}", g.pick(&["sizeof(x@)", "(x@) - 1", "(x@) + 300"])),
        Meaning::Function => show!(g, "call", "{}", g.pick(&["x@()", "(x@)()"])),
    }
}

/// A declaration that gives `x@` a new meaning, in a scope where it had the meaning `outer`.
fn redeclare(g: &mut Generator, outer: Option<Meaning>) -> (String, Meaning) {
    let (ty, value) = (g.integer_type().name(), g.between(1, 99));
    let ty = if outer == Some(Meaning::Type) && g.chance(0.4) { "x@" } else { ty };
    match g.choose(&[
        C::Plain,
        C::Plain,
        C::Typedef,
        C::Typedef,
        C::Enum,
        C::StaticLocal,
        C::Sizeof,
    ]) {
        C::Typedef => (format!("typedef {ty} x@;"), Meaning::Type),
        // An enumeration constant's scope starts after its value, and a variable's before.
        C::Enum if outer == Some(Meaning::Constant) => {
            ("enum { x@ = x@ + 1 };".into(), Meaning::Constant)
        }
        C::Enum => (format!("enum {{ x@ = {value} }};"), Meaning::Constant),
        C::Sizeof => (format!("{ty} x@ = sizeof(x@);"), Meaning::Variable),
        C::StaticLocal => (format!("static {ty} x@ = {value};"), Meaning::Variable),
        _ if outer == Some(Meaning::Variable) => {
            (g.planted(format!("{ty} x@ = {value};"), format!("x@ = {value};")), Meaning::Variable)
        }
        _ => (format!("{ty} {} = {value};", g.pick(&["x@", "x@", "(x@)"])), Meaning::Variable),
    }
}

fn shadowing(g: &mut Generator) {
    let (declaration, meaning) = match g.uses(C::Call, 0.2) {
        true => ("static int x@(void) { return 77; }".into(), Meaning::Function),
        false => redeclare(g, None),
    };
    g.write(Scope::File, declaration);
    if g.uses(C::Argument, 0.3) {
        let ty = if meaning == Meaning::Type { "x@" } else { "short" };
        let (head, meaning) = g.variant(&[
            (C::Plain, (format!("inner@({ty} x@)"), Meaning::Variable)),
            (C::FunctionPointer, (format!("(*inner@({ty} x@))(char x@[9])"), Meaning::Variable)),
            (C::PrototypeScope, ("(*inner@(int n))(char x@)".into(), meaning)),
            (C::Enum, ("inner@(enum { x@ = 9 } e)".into(), Meaning::Constant)),
        ]);
        if meaning == Meaning::Variable {
            global!(g, "static void {head};");
        }
        define(g, &format!("static void {head}"), |g| nested_scope(g, meaning, 1));
        local!(g, "inner@(5);");
    }
    nested_scope(g, meaning, 2);
}

fn nested_scope(g: &mut Generator, outer: Meaning, depth: usize) {
    let ways = [
        C::Plain,
        C::Plain,
        C::Plain,
        C::ForDeclaration,
        C::ControllingScope,
        C::PrototypeScope,
        C::StatementExpression,
        C::ControllingScope,
    ];
    g.part(|g| {
        let (way, test) = (g.choose(&ways), "sizeof(enum { x@ = 42 })");
        let is_in_body = way == C::ControllingScope && g.chance(0.4);
        let (before, after, mut meaning) = match way {
            C::ForDeclaration => {
                ("for (int x@ = 1, done = 0; !done; done++) ".into(), "", Meaning::Variable)
            }
            C::ControllingScope if !is_in_body => {
                let (before, after) = g.pick(&[
                    (format!("if ({test}) "), ""),
                    (format!("if (!{test}) ; else "), ""),
                    (format!("while ({test}) {{ "), " break; }"),
                    (format!("switch ({test}) default: "), ""),
                    (format!("for ((void){test};;) {{ "), " break; }"),
                ]);
                (before, after, Meaning::Constant)
            }
            C::StatementExpression => ("(".into(), ");", outer),
            _ => (String::new(), "", outer),
        };
        nest(g, &before, after, |g| {
            match way {
                C::ControllingScope if !is_in_body => {}
                C::ForDeclaration if g.chance(0.6) => {}
                C::PrototypeScope => {
                    let parameters = [
                        "char x@",
                        "long (*x@)(int x@)",
                        "enum { x@ = 9 } e",
                        "int x@, char [sizeof x@]",
                    ];
                    local!(g, "int (*unused)({});", g.pick(&parameters));
                }
                // The body of a loop or an `if` is a scope, with or without braces.
                C::ControllingScope => local!(
                    g,
                    "{}",
                    g.pick(&[
                        format!("if (1) (void){test};"),
                        "for (int x@ = 0; x@ < 1; x@++) if (x@) step(99);".into(),
                        format!("do (void){test}; while (0);")
                    ])
                ),
                _ => {
                    if g.chance(0.3) {
                        show_meaning(g, meaning);
                    }
                    let declaration;
                    (declaration, meaning) = redeclare(g, Some(meaning));
                    g.write(Scope::Block, declaration);
                }
            }
            show_meaning(g, meaning);
            if depth > 0 {
                g.list(0, 2, |g, _| nested_scope(g, meaning, depth - 1));
            }
        });
        show_meaning(g, outer);
    });
}

fn tags(g: &mut Generator) {
    global!(g, "struct tag@ {{ char outer[3]; }};");
    global!(g, "typedef struct tag@ Outer@;");
    g.list(1, 2, |g, _| {
        let (keyword, size) = (g.pick(&["struct", "union"]), g.between(4, 9));
        let definition = format!("{keyword} tag@ {{ char inner[{size}]; }}");
        nest(g, "", "", |g| {
            match g.choose(&[
                C::Plain,
                C::IncompleteType,
                C::Struct,
                C::Sizeof,
                C::Enum,
                C::Pointer,
            ]) {
                C::IncompleteType => {
                    local!(g, "{keyword} tag@;");
                    local!(g, "{keyword} tag@ *early;");
                    local!(g, "{definition};");
                    show_size!(g, "forward", "sizeof(*early)");
                }
                C::Struct => local!(g, "struct holder {{ {definition} member; }};"),
                C::Sizeof => local!(g, "(void)sizeof({definition});"),
                C::Enum => {
                    local!(g, "enum tag@ {{ first }};");
                    show_size!(g, "enum", "sizeof(enum tag@)");
                    return;
                }
                C::Pointer => {
                    local!(g, "struct tag@ *before;");
                    local!(
                        g,
                        "{keyword} tag@ {{ {keyword} tag@ *self; char inner[{size}]; }} *after;"
                    );
                    show_size!(g, "before", "sizeof(*before)");
                    show_size!(g, "self", "sizeof *after->self");
                }
                _ => local!(g, "{definition};"),
            }
            show_size!(g, "inner", "sizeof({keyword} tag@)");
            show_size!(g, "typedef", "sizeof(Outer@)");
        });
    });
    show_size!(g, "outer", "sizeof(struct tag@)");
}

/// Tentative definitions, `extern` in blocks, and a definition that may come last.
fn linkage(g: &mut Generator) {
    let scalar = g.arithmetic_type();
    let (ty, access, value): (Type, _, _) = match g.uses(C::Array, 0.3) {
        true => (g.spelled(scalar).array(2), "x@[1]", "{3, 7}"),
        false => (g.spelled(scalar), "x@", "7"),
    };
    let (declaration, class) = (ty.declare("x@"), g.pick(&["", "", "static "]));
    let is_visible = !class.is_empty() || g.chance(0.7);
    if is_visible {
        global!(g, "{class}{declaration};");
        g.list(0, 2, |g, _| global!(g, "{}{declaration};", g.pick(&[class, "extern "])));
    }
    let definition = format!("{class}{declaration} = {value};");
    match g.below(3) {
        0 if is_visible => global!(g, "{definition}"),
        1 => write_after(g, format!("{class}{declaration};")),
        _ => write_after(g, definition),
    }
    if g.uses(C::TentativeDefinition, 0.4) {
        write_after(g, format!("{class}{declaration};"));
    }
    write_after(g, format!("static void bump@(void) {{ {access} += 1; }}"));
    global!(g, "static void bump@(void);");
    // Where a local hides a `static`, an inner `extern` would have no defined linkage.
    let is_hidden = class.is_empty() && g.uses(C::Shadowing, 0.5);
    if is_hidden {
        local!(g, "{}int x@ = 50;", g.pick(&["", "static "]));
    }
    nest(g, "", "", |g| {
        if is_hidden || !is_visible || g.uses(C::BlockExtern, 0.5) {
            g.take(C::BlockExtern);
            local!(g, "extern {declaration};");
        }
        observe(g, "initial", scalar, access);
        local!(g, "{access} += 2;");
        local!(g, "bump@();");
        observe(g, "changed", scalar, access);
    });
    if is_hidden {
        show!(g, "local", "x@");
    }
}
