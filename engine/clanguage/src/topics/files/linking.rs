//! What two source files share, and what each keeps to itself.

use crate::topics::initialisers::initialiser_of;
use crate::topics::shared::*;
use crate::tree::lines;

/// Writes the second source file.
fn other_file(g: &mut Generator, write: impl FnOnce(&mut Generator)) {
    let items = g.other_file(write);
    g.around.other_file.extend(items);
}

/// Declares in both files what `write` emits: in a header, or written out twice.
fn in_both<T>(g: &mut Generator, write: impl FnOnce(&mut Generator) -> T) -> T {
    let mut written = None;
    let mut items = g.other_file(|g| written = Some(write(g)));
    if g.uses(C::RelativeInclude, 0.3) {
        let name = g.name("both");
        g.around.headers.push((format!("{name}.h"), lines(&items)));
        items = vec![Stmt::Directive(format!("#include \"{name}.h\""))];
    }
    g.around.other_file.extend(items.clone());
    g.items(Scope::File).extend(items);
    written.expect("it has been written")
}

/// An object that one file defines and both use.
pub fn shared_object(g: &mut Generator) {
    let ty = in_both(g, |g| g.object_type(4));
    let class = if g.uses(C::ThreadLocal, 0.08) { "_Thread_local " } else { "" };
    let is_const = g.uses(C::Const, 0.2);
    let declared = if is_const { ty.clone().qualified(Qualifier::Const) } else { ty.clone() };
    let declaration = format!("{class}{}", declared.declare("x@"));
    let define_it = |g: &mut Generator| {
        let value = format!(" = {}", initialiser_of(g, &ty));
        let definitions = g.variant(&[
            (C::Plain, vec![("", &*value)]),
            (C::Plain, vec![("extern ", ""), ("", &value)]),
            (C::Plain, vec![("extern ", &value)]),
            (C::TentativeDefinition, vec![("", "")]),
            (
                C::TentativeDefinition,
                vec![("", ""), ("extern ", ""), ("", if class.is_empty() { "" } else { &value })],
            ),
        ]);
        let skipped = if class.is_empty() { 0 } else { definitions.len() - 1 };
        for (linkage, value) in definitions.into_iter().skip(skipped) {
            global!(g, "{linkage}{declaration}{value};");
        }
    };
    let is_defined_here = g.chance(0.4);
    other_file(g, |g| {
        if is_defined_here {
            global!(g, "extern {declaration};")
        } else {
            define_it(g)
        }
        define(g, "void other@(void)", |g| {
            show_leaves(g, "there", &ty, "x@");
            if !is_const {
                fill(g, &ty, "x@");
            }
        });
    });
    let seen = match &declared {
        Type::Array(element, _) if g.uses(C::IncompleteType, 0.4) => {
            Type::clone(element).array_of(Length::Unknown)
        }
        _ => declared.clone(),
    };
    let scope = if g.uses(C::BlockExtern, 0.25) { Scope::Block } else { Scope::File };
    match is_defined_here {
        true => g.outside(define_it),
        false => g.write(scope, format!("extern {class}{};", seen.declare("x@"))),
    }
    global!(g, "void other@(void);");
    local!(g, "other@();");
    show_leaves(g, "here", &ty, "x@");
    if class.is_empty() && g.uses(C::AddressConstant, 0.4) {
        let path = addressable_path(g, &ty, 0);
        local!(g, "static const void *part = &x@{path};");
        show!(g, "is-part", "part == &x@{path}");
    }
}

/// One name for different things in the two files, of which at most one is external.
pub fn same_names(g: &mut Generator) {
    let external = g.below(3);
    let write = |g: &mut Generator, side: usize| {
        let (ty, first) = (g.arithmetic_type().max(Scalar::SignedChar).name(), 10 * side);
        let class = if external == side { "" } else { "static " };
        let (definition, next) = g.variant(&[
            (C::Plain, (format!("{class}{ty} x@ = {first};"), "++x@")),
            (C::TentativeDefinition, (format!("{class}{ty} x@;\nextern {ty} x@;"), "++x@")),
            (
                C::Call,
                (format!("{class}{ty} x@(void);\n{ty} x@(void) {{ return {first}; }}"), "x@()"),
            ),
            (
                C::StaticLocal,
                (format!("{class}int x@(void) {{ static {ty} n = {first}; return ++n; }}"), "x@()"),
            ),
            (
                C::Inline,
                (
                    format!("static inline int x@(void) {{ static {ty} n; return n += {side}; }}"),
                    "x@()",
                ),
            ),
            (
                C::StringPointer,
                (format!("{class}const char *x@[] = {{\"{side}a\", \"b\"}};"), "**x@"),
            ),
            (C::CompoundLiteral, (format!("{class}{ty} *x@ = ({ty}[]){{{first}}};"), "++*x@")),
            (C::Enum, (format!("enum x@ {{ x@ = {first} }};"), "x@")),
        ]);
        g.write(Scope::File, definition);
        next
    };
    other_file(g, |g| {
        let next = g.part(|g| write(g, 1));
        global!(g, "int other@(void) {{ return {next}; }}");
    });
    let next = g.part(|g| write(g, 2));
    global!(g, "int other@(void);");
    for _ in 0..2 {
        g.show("here", Scalar::Int, next);
        g.show("there", Scalar::Int, g.planted("other@()", next));
    }
}

/// A call into the other file, and one back through a pointer to a static function.
pub fn calls(g: &mut Generator) {
    let types = in_both(g, |g| g.list(1, 3, |g, _| value_type(g)));
    let ty = &types[0];
    let callback = Function { returns: ty.clone(), parameters: vec![ty.clone()], variadic: false };
    let parameters = [&types[..], &[Type::from(callback.clone()).pointer()]].concat();
    let function = Function { returns: ty.clone(), parameters, variadic: false };
    other_file(g, |g| {
        let (class, head) =
            (g.pick(&["", "", "extern "]), function.head("f@", |it| format!("p{it}")));
        define(g, &format!("{class}{head}"), |g| {
            for (index, ty) in types.iter().enumerate() {
                show_leaves(g, &format!("p{index}"), ty, &format!("p{index}"));
            }
            local!(g, "return p{}(p0);", types.len());
        });
        global!(g, "void (*address@)(void) = (void (*)(void))f@;");
    });
    let scope = if g.uses(C::BlockExtern, 0.25) { Scope::Block } else { Scope::File };
    g.write(scope, format!("{};", Type::from(function.clone()).declare("f@")));
    global!(g, "static {} {{ return x; }}", callback.head("back@", |_| "x".into()));
    let arguments: Vec<_> = types.iter().map(|ty| g.part(|g| value_for(g, ty))).collect();
    let result = g.variable(ty.clone(), &format!("f@({}, back@)", arguments.join(", ")));
    show_leaves(g, "result", ty, &result);
    if g.uses(C::FunctionPointer, 0.5) {
        local!(g, "extern void (*address@)(void);");
        show!(g, "is-same", "address@ == (void (*)(void))f@");
    }
}

/// An inline definition in each file, of which exactly one is also the external one.
pub fn inline(g: &mut Generator) {
    let (head, body) = ("int f@(int n)", "{ return n * 3; }");
    let only_inline = g.variant(&[
        (C::Plain, format!("inline {head} {body}")),
        (C::Plain, format!("inline {head};\ninline {head} {body}")),
        (C::Plain, format!("{head};")),
        (C::GnuInline, format!("extern inline __attribute__((gnu_inline)) {head} {body}")),
    ]);
    let external = g.variant(&[
        (C::Plain, format!("inline {head} {body}\nextern {head};")),
        (C::Plain, format!("inline {head} {body}\nextern inline {head};")),
        (C::Plain, format!("{head};\ninline {head} {body}")),
        (C::Plain, format!("extern inline {head} {body}")),
        (C::Plain, format!("inline {head};\n{head} {body}")),
        (C::Plain, format!("{head} {body}")),
        (C::GnuInline, format!("inline __attribute__((gnu_inline)) {head} {body}")),
    ]);
    let mut definitions = [only_inline, external];
    definitions.rotate_left(g.below(2));
    let [here, there] = definitions;
    let is_used_there = g.chance(0.7);
    other_file(g, |g| {
        g.write(Scope::File, there);
        global!(
            g,
            "int (*other@(void))(int) {{ return {}; }}",
            if is_used_there { "f@" } else { "0" }
        );
    });
    g.write(Scope::File, here);
    global!(g, "int (*other@(void))(int);");
    show!(g, "call", "f@(2)");
    show!(g, "is-same", "other@() == f@");
}

/// A weak definition gives way to another, and a weak reference needs none.
pub fn weak(g: &mut Generator) {
    let (parameters, call) = if g.uses(C::Call, 0.5) { ("(void)", "()") } else { ("", "") };
    let defined = |attribute: &str, value: usize| match call {
        "" => format!("{attribute}int x@ = {value};"),
        _ => format!("{attribute}int x@(void) {{ return {value}; }}"),
    };
    let weak = "__attribute__((weak)) ";
    let mut definitions =
        [defined("", 1), g.pick(&[defined(weak, 2), format!("extern {weak}int x@{parameters};")])];
    definitions.rotate_left(g.below(2));
    let [here, there] = definitions;
    other_file(g, |g| global!(g, "{there}\nint other@(void) {{ return x@{call}; }}"));
    global!(g, "{here}\nint other@(void);");
    show!(g, "here", "x@{call}");
    show!(g, "there", "other@()");
}
