//! Declarators: pointers, arrays and functions derived from each other, and typedefs of them.

mod definitions;
mod redeclarations;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "declarators",
    about: "nested declarators, function pointers and tables of them, typedefs, redeclarations",
    fault: "a table of function pointers is indexed from its first entry only",
    share: 5,
    forms: &[
        form(8, &[C::Declarator], derived_chain),
        form(3, &[C::FunctionTable], function_table),
        form(4, &[C::DeclaratorList], declarator_list),
        form(3, &[C::TypeName], type_name),
        form(6, &[C::Redeclaration], redeclarations::redeclaration),
        form(2, &[C::Redeclaration], redeclarations::in_other_words),
        form(3, &[C::ParameterDeclarator], redeclarations::prototypes),
        form(4, &[C::NestedDefinition], definitions::nested),
        form(2, &[C::SpecifierOrder], definitions::specifiers),
    ],
};

/// A constant of a derived type, and the way from it back to the number that it was derived from.
struct Link {
    ty: Type,
    value: String,
    follow: Follow,
}

/// Turns an operand of a derived type into one of the type that it was derived from.
type Follow = Box<dyn Fn(&str) -> String>;

/// Derives pointers, arrays, functions and structs from a number, then reads it through them all.
fn derived_chain(g: &mut Generator) {
    let base = g.arithmetic_type();
    let (mut ty, mut value) = (g.spelled(base), g.between(1, 99).to_string());
    let links = g.list(1, 3, |g, _| {
        let link = derive(g, &ty, &value);
        value = link.value;
        let qualified = maybe_qualified(g, link.ty, 0.15);
        ty = g.aliased(qualified, 0.2);
        link.follow
    });
    let read = |g: &mut Generator, holder: &str| {
        let mut reached = holder.to_string();
        for follow in links.iter().rev() {
            reached = follow(&reached);
            sometimes_show_size!(g, "size", "sizeof({reached})");
        }
        observe(g, "value", base, &reached);
    };
    let storage = g.storage();
    let holder = match g.sometimes(
        0.6,
        &[C::Array, C::Struct, C::Argument, C::PointerCast, C::ParenthesisedDeclarator],
    ) {
        C::Array => {
            format!("{}[1]", g.object(storage, &ty.array(2), Some(&format!("{{0, {value}}}"))))
        }
        C::Struct => {
            let record = g.struct_of(vec![Member::new("m", ty)]);
            format!("{}.m", g.object(storage, &record, Some(&format!("{{{value}}}"))))
        }
        C::Argument => {
            let name = g.name("f");
            let head = format!("static void {name}({})", parameter(g, &ty, "x"));
            define(g, &head, |g| read(g, "x"));
            return local!(g, "{name}({value});");
        }
        C::PointerCast => format!("(({}){value})", respelled(g, &ty, "")),
        C::ParenthesisedDeclarator => {
            let (name, scope) = (g.name("v"), g.pick(&[Scope::Block, Scope::File]));
            let declaration = respelled(g, &ty, &name);
            g.write(scope, format!("{declaration} = {value};"));
            name
        }
        _ => g.object(storage, &ty, Some(&value)),
    };
    read(g, &holder);
}

fn derive(g: &mut Generator, ty: &Type, value: &str) -> Link {
    let ways =
        [C::Plain, C::Array, C::ArrayPointer, C::FunctionPointer, C::FunctionPointer, C::Struct];
    let way = g.choose(&ways);
    let (ty, value, follow): (Type, String, Follow) = match way {
        C::Array | C::ArrayPointer => {
            let array = ty.clone().array(g.between(2, 4));
            let name = g.object(Storage::Internal, &array, Some(&format!("{{0, {value}}}")));
            match way {
                C::Array => (ty.clone(), name, Box::new(|it| format!("{it}[1]"))),
                _ => (array, format!("&{name}"), Box::new(|it| format!("(*{it})[1]"))),
            }
        }
        C::FunctionPointer => {
            let parameters = g.list(0, 2, |g, _| g.arithmetic_type().into());
            let variadic = !parameters.is_empty() && g.uses(C::Variadic, 0.15);
            let arguments = vec!["1"; parameters.len() + usize::from(variadic)].join(", ");
            let returns = ty.plain().clone();
            let (function, name) = (Function { returns, parameters, variadic }, g.name("f"));
            let head = function.head(&name, |index| format!("p{index}"));
            global!(g, "static {head} {{ return {value}; }}");
            let (stars, address) = (g.pick(&["", "*", "**"]), g.pick(&["", "&"]));
            let call = move |it: &str| match stars {
                "" => format!("{it}({arguments})"),
                _ => format!("({stars}{it})({arguments})"),
            };
            (g.aliased(function.into(), 0.2), format!("{address}{name}"), Box::new(call))
        }
        C::Struct => {
            let members = vec![Member::new("c", Scalar::Char), Member::new("m", ty.clone())];
            let record = g.struct_of(members);
            let name = g.object(Storage::Internal, &record, Some(&format!("{{1, {value}}}")));
            (record, format!("&{name}"), Box::new(|it| format!("{it}->m")))
        }
        _ => {
            let name = g.object(Storage::Internal, ty, Some(value));
            (ty.clone(), format!("&{name}"), Box::new(|it| format!("(*{it})")))
        }
    };
    Link { ty: ty.pointer(), value, follow }
}

fn function_table(g: &mut Generator) {
    let (returns, parameter) = (g.arithmetic_type(), g.arithmetic_type());
    let function =
        Function { returns: returns.into(), parameters: vec![parameter.into()], variadic: false };
    let entries = g.list(2, 3, |g, index| {
        let name = g.name("f");
        global!(g, "static {} {{ return x + {index}; }}", function.head(&name, |_| "x".into()));
        format!("{}{name}", g.pick(&["", "", "&"]))
    });
    let function = g.aliased(function.into(), 0.15);
    let pointer = g.aliased(function.pointer(), 0.2);
    let (mut ty, mut list, mut path) = (pointer.array(entries.len()), entries.join(", "), "");
    match g.sometimes(0.3, &[C::MultidimensionalArray, C::Struct]) {
        C::MultidimensionalArray => {
            (ty, list, path) = (ty.array(2), format!("{{0}}, {{{list}}}"), "[1]")
        }
        C::Struct => {
            (ty, list, path) =
                (g.struct_of(vec![Member::new("m", ty)]), format!("{{{list}}}"), ".m");
        }
        _ => {}
    }
    let (storage, is_assigned) = (g.storage(), g.uses(C::Assignment, 0.3));
    let name =
        g.object(storage, &ty, (!is_assigned).then_some(&format!("{{{list}}}")).map(|it| &**it));
    for (index, entry) in entries.iter().enumerate().filter(|_| is_assigned) {
        local!(g, "{name}{path}[{index}] = {entry};");
    }
    sometimes_show_size!(g, "size", "sizeof({name})");
    for index in 0..entries.len() {
        let index = g.planted(index, 0);
        let entry = Lvalue::new(&name, &ty).follow(g, &format!("{path}[{index}]"));
        let callee = g.variant(&[
            (C::Plain, entry.operand()),
            (C::Plain, format!("(*{entry})")),
            (C::Conditional, format!("(opaque(1) ? {entry} : 0)")),
            (C::Comma, format!("((void)0, {entry})")),
        ]);
        observe(g, "call", returns, &format!("{callee}(7)"));
        if g.uses(C::Comparison, 0.4) {
            show!(g, "is-first", "{entry} == {}", entries[0]);
        }
    }
}

/// Several declarators after one list of specifiers: each must get its own type and value.
fn declarator_list(g: &mut Generator) {
    let base = g.object_type(2);
    let base = if base.split("").1.is_empty() { base } else { base.typedef("Base@") };
    if matches!(&base, Type::Typedef(typedef) if typedef.name == "Base@") {
        g.defined(base.clone());
    }
    let types = g.list(2, 4, |g, _| (g.name("d"), derived_type(g, base.clone(), 2)));
    let list = |suffix: &dyn Fn(&Type) -> &'static str| {
        let each = types.iter().map(|(name, ty)| format!("{}{}", ty.split(name).1, suffix(ty)));
        format!("{base} {}", each.collect::<Vec<_>>().join(", "))
    };
    let (bare, zeroed) =
        (list(&|_| ""), list(&|ty| if ty.leaves()[0].path.is_empty() { " = 0" } else { " = {0}" }));
    let mut prefix = "";
    match g.choose(&[
        C::Plain,
        C::Initialiser,
        C::Call,
        C::StaticStorage,
        C::StaticLocal,
        C::Struct,
        C::Typedef,
    ]) {
        C::Initialiser => local!(g, "{zeroed};"),
        C::Call => {
            let scope = g.pick(&[Scope::File, Scope::Block]);
            g.write(
                scope,
                zeroed.replacen(&format!("{base} "), &format!("{base} *first@(void), "), 1)
                    + ", *last@(int);",
            );
        }
        C::StaticStorage => global!(g, "{};", g.pick(&[&bare, &zeroed])),
        C::StaticLocal => local!(g, "static {};", g.pick(&[&bare, &zeroed])),
        C::Struct => {
            local!(g, "struct {{ {bare}; }} all;");
            prefix = "all.";
        }
        C::Typedef => {
            let scope = g.pick(&[Scope::File, Scope::Block]);
            g.write(scope, format!("typedef {bare};"));
            return types.iter().for_each(|(name, _)| show_size!(g, name, "sizeof({name})"));
        }
        _ => local!(g, "{bare};"),
    }
    let mut written = Vec::new();
    for (name, ty) in &types {
        show_sizes(g, name, ty, &format!("{prefix}{name}"));
        if let Some(leaf) = first_leaves(ty).pop().filter(|leaf| leaf.ty.scalar().is_some()) {
            let text = format!("{prefix}{name}{}", leaf.path);
            local!(g, "{text} = {};", leaf_value(g, &leaf.ty, leaf.width, Mode::INTEGER_CONSTANT));
            written.push((leaf.ty, text));
        }
    }
    for (ty, text) in written {
        show_leaf(g, &text, &ty, &text);
    }
}

/// Prints the size of `object`, and of all that subscripts, `*` and calls lead to from it.
fn show_sizes(g: &mut Generator, name: &str, ty: &Type, object: &str) {
    if !matches!(ty.plain(), Type::Function(_)) {
        show_size!(g, &format!("{name}.size"), "sizeof({object})");
    }
    match ty.plain() {
        Type::Pointer(inner) | Type::Array(inner, _) => {
            let is_function = matches!(inner.plain(), Type::Function(_));
            let reached = if is_function || g.chance(0.5) {
                format!("(*{object})")
            } else {
                format!("{object}[0]")
            };
            show_sizes(g, name, inner, &reached);
        }
        Type::Function(function) => {
            let arguments = vec!["0"; function.parameters.len()].join(", ");
            show_sizes(g, name, &function.returns, &format!("{object}({arguments})"));
        }
        _ => {}
    }
}

/// Abstract declarators in `sizeof`, `_Alignof`, casts and prototypes.
fn type_name(g: &mut Generator) {
    let base = g.object_type(3);
    let ty = derived_type(g, base, 4);
    show_size!(g, "size", "sizeof({})", respelled(g, &ty, ""));
    match g.choose(&[C::Plain, C::Alignof, C::Argument, C::LocalType]) {
        C::Alignof => {
            let keyword = g.variant(&[(C::Plain, "_Alignof"), (C::GnuAlignof, "__alignof__")]);
            show_size!(g, "alignment", "{keyword}({ty})");
        }
        C::Argument => {
            let name = g.name("f");
            global!(g, "static void {name}({ty}, int);");
            let adjusted = match ty.plain() {
                Type::Array(element, _) => Type::clone(element).pointer(),
                _ => ty.clone(),
            };
            let head = format!("static void {name}({}, int n)", ty.declare("x"));
            define(g, &head, |g| show_sizes(g, "parameter", &adjusted, "x"));
            local!(g, "{name}({}, 1);", g.object(Storage::Internal, &ty, None));
        }
        C::LocalType => {
            show_size!(g, "inside-struct", "sizeof(struct {{ char c; {}; }})", ty.declare("m"))
        }
        _ => show_sizes(g, "cast", &ty, &format!("(*({})0)", ty.clone().pointer())),
    }
}
