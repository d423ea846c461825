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
        form(3, &[C::TypeName], type_names),
        form(6, &[C::Redeclaration], redeclarations::redeclaration),
        form(2, &[C::Redeclaration], redeclarations::in_other_words),
        form(3, &[C::ParameterDeclarator], redeclarations::prototypes),
        form(4, &[C::NestedDefinition], definitions::nested),
        form(2, &[C::SpecifierOrder], definitions::specifiers),
    ],
};

/// Turns an operand of a derived type into one of the type that it was derived from.
type Follow = Box<dyn Fn(&Expr) -> Expr>;

/// Derives pointers, arrays, functions and structs from a number, then reads it through them all.
fn derived_chain(g: &mut Generator) {
    let base = g.arithmetic_type();
    let (mut ty, mut value) = (g.spelled(base), int(g.between(1, 99)));
    let links = g.list(1, 3, |g, _| {
        let follow;
        (value, follow) = derive(g, &ty, &value);
        let qualified = maybe_qualified(g, value.ty.clone(), 0.15);
        ty = g.aliased(qualified, 0.2);
        follow
    });
    let read = |g: &mut Generator, mut reached: Expr| {
        for follow in links.iter().rev() {
            reached = follow(&reached);
            sometimes_observe_size(g, "size", reached.size());
        }
        observe(g, "value", reached);
    };
    let storage = g.storage();
    let holders = [C::Array, C::Struct, C::Argument, C::PointerCast, C::ParenthesisedDeclarator];
    let holder = match g.sometimes(0.6, &holders) {
        C::Array => g.object(storage, ty.array(2), braces((0, value))).at(1),
        C::Struct => {
            let record = g.struct_of(vec![Member::new("m", ty)]);
            g.object(storage, record, braces(value)).member("m")
        }
        C::Argument => {
            let x = parameter(g, &ty, "x");
            let head = static_head(g, "f", Type::Void, x);
            let function = define(g, &head, |g| read(g, Expr::token("x", ty)));
            return g.emit(function.call(value));
        }
        C::PointerCast => value.cast(respelled(g, &ty, "")).of_type(ty),
        C::ParenthesisedDeclarator => {
            let (name, scope) = (g.name("v"), g.pick(&[Scope::Block, Scope::File]));
            let declaration = respelled(g, &ty, &name);
            g.emit_in(scope, declaration.is(value));
            Expr::token(name, ty)
        }
        _ => g.object(storage, ty, value),
    };
    read(g, holder);
}

/// An address constant that leads to `value`, which is a `ty`, and the way back to that.
fn derive(g: &mut Generator, ty: &Type, value: &Expr) -> (Expr, Follow) {
    let ways =
        [C::Plain, C::Array, C::ArrayPointer, C::FunctionPointer, C::FunctionPointer, C::Struct];
    match g.choose(&ways) {
        way @ (C::Array | C::ArrayPointer) => {
            let array = array_of(ty, g.between(2, 4));
            let array = g.object(Storage::Internal, array, braces((0, value)));
            match way {
                C::Array => (array.of_type(pointer_to(ty)), Box::new(|it| it.at(1))),
                _ => (array.address(), Box::new(|it| it.target().at(1))),
            }
        }
        C::FunctionPointer => {
            let parameters = g.list(0, 2, |g, _| g.arithmetic_type().into());
            let variadic = !parameters.is_empty() && g.uses(C::Variadic, 0.15);
            let arguments = vec![1; parameters.len() + usize::from(variadic)];
            let function = Function { returns: ty.plain().clone(), parameters, variadic };
            let head = head_of(&g.name("f"), &function, numbered(&function.parameters));
            global(g, head.prefixed("static").body(returning(value)));
            let (stars, address) = (g.below(3), g.pick(&[head.expr(), head.expr().address()]));
            let call =
                move |it: &Expr| (0..stars).fold(it.clone(), |it, _| it.target()).call(&arguments);
            (address.of_type(g.aliased(function.into(), 0.2).pointer()), Box::new(call))
        }
        C::Struct => {
            let record = g.struct_of(vec![Member::new("c", Char), Member::new("m", ty)]);
            let object = g.object(Storage::Internal, record, braces((1, value)));
            (object.address(), Box::new(|it| it.arrow("m")))
        }
        _ => (g.object(Storage::Internal, ty, value).address(), Box::new(Expr::target)),
    }
}

fn function_table(g: &mut Generator) {
    let (returns, x) = (g.arithmetic_type(), Expr::token("x", g.arithmetic_type()));
    let entries = g.list(2, 3, |g, index| {
        let function = static_function(g, "f", returns, &x, returning(&x + index));
        g.pick(&[function.clone(), function.clone(), function.address()])
    });
    let function = g.aliased(Type::function(returns.into(), vec![x.ty]), 0.15);
    let (row, list) = (g.aliased(function.pointer(), 0.2).array(entries.len()), braces(&entries));
    let (ty, list, path) = match g.sometimes(0.3, &[C::MultidimensionalArray, C::Struct]) {
        C::MultidimensionalArray => (row.array(2), braces((braces(0), list)), "[1]"),
        C::Struct => (g.struct_of(vec![Member::new("m", row)]), braces(list), ".m"),
        _ => (row, list, ""),
    };
    let (storage, is_assigned) = (g.storage(), g.uses(C::Assignment, 0.3));
    let table = g.object(storage, ty, (!is_assigned).then_some(list));
    for (index, entry) in entries.iter().enumerate().filter(|_| is_assigned) {
        g.emit(table.part(path).at(index).set(entry));
    }
    sometimes_observe_size(g, "size", table.size());
    for index in 0..entries.len() {
        let index = g.planted(index, 0);
        let entry = follow_path(g, &table, &format!("{path}[{index}]"));
        let callee = g.variant(&[
            (C::Plain, entry.clone()),
            (C::Plain, entry.target()),
            (C::Conditional, opaque(1).select(&entry, 0)),
            (C::Comma, int(0).discarded().then(&entry)),
        ]);
        observe(g, "call", callee.call(7));
        if g.uses(C::Comparison, 0.4) {
            observe(g, "is-first", entry.with("==", &entries[0]));
        }
    }
}

/// Several declarators after one list of specifiers: each must get its own type and value.
fn declarator_list(g: &mut Generator) {
    let mut base = g.object_type(2);
    if !base.split("").1.is_empty() {
        let alias = base.typedef(g.name("Base"));
        base = g.defined(alias);
    }
    let mut objects =
        g.list(2, 4, |g, _| Expr::token(g.name("d"), derived_type(g, base.clone(), 2)));
    let zero = |it: &Expr| match it.ty.leaves()[0].path.is_empty() {
        true => it.is(0),
        false => it.is(braces(0)),
    };
    let zeroed = Vec::from_iter(objects.iter().map(zero));
    let either = [together(&objects), together(&zeroed)];
    let [bare, initialised] = &either;
    let labels = Vec::from_iter(objects.iter().map(Expr::to_string));
    match g.choose(&[
        C::Plain,
        C::Initialiser,
        C::Call,
        C::StaticStorage,
        C::StaticLocal,
        C::Struct,
        C::Typedef,
    ]) {
        C::Initialiser => g.emit(initialised),
        C::Call => {
            let (scope, pointer) = (g.pick(&[Scope::File, Scope::Block]), base.pointer());
            let first = function(&g.name("first"), &pointer, ());
            let last = function(&g.name("last"), &pointer, Int);
            g.emit_in(scope, together((first, zeroed, last)));
        }
        C::StaticStorage => {
            let list = g.pick(&either);
            global(g, list);
        }
        C::StaticLocal => {
            let list = g.pick(&either);
            g.emit(list.prefixed("static"));
        }
        C::Struct => {
            let all = structure("", bare).named("all");
            objects = labels.iter().map(|name| all.expr().member(name)).collect();
            g.emit(all);
        }
        C::Typedef => {
            let scope = g.pick(&[Scope::File, Scope::Block]);
            g.emit_in(scope, bare.prefixed("typedef"));
            for (name, object) in labels.iter().zip(objects) {
                observe_size(g, name, type_name(object.ty.typedef(name)).size());
            }
            return;
        }
        _ => g.emit(bare),
    }
    let mut written = Vec::new();
    for (name, object) in labels.iter().zip(&objects) {
        observe_sizes(g, name, object);
        let number = first_leaves(&object.ty).pop().filter(|leaf| leaf.ty.scalar().is_some());
        written.extend(number.map(|leaf| set_leaf(g, object, &leaf, Mode::INTEGER_CONSTANT)));
    }
    observe_each(g, &written);
}

/// Prints the size of `object`, and of all that subscripts, `*` and calls lead to from it.
fn observe_sizes(g: &mut Generator, name: &str, object: &Expr) {
    if let Type::Function(function) = object.ty.plain() {
        return observe_sizes(g, name, &object.call(vec![0; function.parameters.len()]));
    }
    observe_size(g, &format!("{name}.size"), object.size());
    if let Some(inner) = object.ty.target() {
        let has_star = matches!(inner.plain(), Type::Function(_)) || g.chance(0.5);
        observe_sizes(g, name, &if has_star { object.target() } else { object.at(0) });
    }
}

/// Abstract declarators in `sizeof`, `_Alignof`, casts and prototypes.
fn type_names(g: &mut Generator) {
    let base = g.object_type(3);
    let ty = derived_type(g, base, 4);
    if g.take(C::Size) {
        let written = respelled(g, &ty, "");
        observe(g, "size", type_name(written).size());
    }
    match g.choose(&[C::Plain, C::Alignof, C::Argument, C::LocalType]) {
        C::Alignof => {
            let keyword = g.variant(&[(C::Plain, "_Alignof"), (C::GnuAlignof, "__alignof__")]);
            observe_size(g, "alignment", type_name(ty).parenthesised().prefix(keyword));
        }
        C::Argument => {
            let (x, prototype) =
                (Expr::token("x", &ty), static_head(g, "f", Type::Void, (&ty, Int)));
            let head = function(&prototype.name, Type::Void, (&x, Expr::token("n", Int)));
            global(g, prototype);
            let function =
                define(g, &head.prefixed("static"), |g| observe_sizes(g, "parameter", &x));
            let argument = g.object(Storage::Internal, ty, ());
            g.emit(function.call((argument, 1)));
        }
        C::LocalType => observe_size(g, "inside-struct", type_name(after_char(&ty)).size()),
        _ => observe_sizes(g, "cast", &null(ty).target()),
    }
}
