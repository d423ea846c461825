//! What two source files share, and what each keeps to itself.

use crate::topics::initialisers::initialiser_of;
use crate::topics::shared::*;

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
    let class = if g.uses(C::ThreadLocal, 0.08) { "_Thread_local" } else { "" };
    let is_const = g.uses(C::Const, 0.2);
    let x = fresh(g, "x", if is_const { qualified(Const, &ty) } else { ty.clone() });
    let (tentative, other) =
        (x.declared().prefixed(class), function(&g.name("other"), Type::Void, ()));
    let external = tentative.prefixed("extern");
    let define_it = |g: &mut Generator| {
        let value = initialiser_of(g, &ty);
        let last = tentative.is((!class.is_empty()).then_some(&value));
        let definitions = g.variant(&[
            (C::Plain, vec![tentative.is(&value)]),
            (C::Plain, vec![external.clone(), tentative.is(&value)]),
            (C::Plain, vec![external.is(&value)]),
            (C::TentativeDefinition, vec![tentative.clone()]),
            (C::TentativeDefinition, vec![tentative.clone(), external.clone(), last]),
        ]);
        global(g, &definitions[if class.is_empty() { 0 } else { definitions.len() - 1 }..]);
    };
    let is_defined_here = g.chance(0.4);
    other_file(g, |g| {
        if is_defined_here {
            global(g, &external)
        } else {
            define_it(g)
        }
        define(g, &other, |g| {
            observe_leaves(g, "there", &x);
            if !is_const {
                fill(g, &x);
            }
        });
    });
    let seen = match &x.ty {
        Type::Array(element, _) if g.uses(C::IncompleteType, 0.4) => open_array(&**element),
        whole => whole.clone(),
    };
    let scope = if g.uses(C::BlockExtern, 0.25) { Scope::Block } else { Scope::File };
    match is_defined_here {
        true => g.outside(define_it),
        false => g.emit_in(scope, x.of_type(seen).declared().prefixed(("extern", class))),
    }
    global(g, &other);
    g.emit(other.expr().call(()));
    observe_leaves(g, "here", &x);
    if class.is_empty() && g.uses(C::AddressConstant, 0.4) {
        let address = x.part(&addressable_path(g, &ty, 0)).address();
        let part = Expr::token("part", qualified(Const, Type::Void).pointer());
        g.emit(part.is(&address).prefixed("static"));
        observe(g, "is-part", part.with("==", address));
    }
}

/// Defines `name` in one of two files, and gives what changes it and reads it.
fn any_definition(g: &mut Generator, name: &str, side: usize, class: &str) -> Expr {
    let (ty, first) = (g.arithmetic_type().max(SignedChar), 10 * side);
    let ([x, n], counter) = (names(ty, [name, "n"]), function(name, Int, ()));
    let (own, head, counted) =
        (x.declared().prefixed(class), function(name, ty, ()), counter.expr().call(()));
    let (texts, pointer) =
        (x.of_type(open_array(qualified(Const, Char).pointer())), x.of_type(pointer_to(ty)));
    let counting =
        counter.prefixed(class).body((n.is(first).prefixed("static"), returning(n.prefix("++"))));
    let adding = counter
        .prefixed("static inline")
        .body((n.declared().prefixed("static"), returning(n.with("+=", side))));
    let words = texts.is(braces((string(&format!("{side}a")), string("b"))));
    let unnamed = pointer.is(compound_literal(open_array(ty), first));
    let (definition, next) = g.variant(&[
        (C::Plain, (stmts(own.is(first)), x.prefix("++"))),
        (C::TentativeDefinition, (stmts((&own, x.declared().prefixed("extern"))), x.prefix("++"))),
        (
            C::Call,
            (stmts((head.prefixed(class), head.body(returning(first)))), head.expr().call(())),
        ),
        (C::StaticLocal, (stmts(counting), counted.clone())),
        (C::Inline, (stmts(adding), counted)),
        (C::StringPointer, (stmts(words.prefixed(class)), texts.target().target())),
        (C::CompoundLiteral, (stmts(unnamed.prefixed(class)), pointer.target().prefix("++"))),
        (C::Enum, (stmts(enumeration(name, x.is(first))), x.of_type(Int))),
    ]);
    global(g, definition);
    next
}

/// One name for different things in the two files, of which at most one is external.
pub fn same_names(g: &mut Generator) {
    let (external, name, other) = (g.below(3), g.name("x"), function(&g.name("other"), Int, ()));
    let write = |g: &mut Generator, side: usize| {
        g.part(|g| any_definition(g, &name, side, if external == side { "" } else { "static" }))
    };
    other_file(g, |g| {
        let next = write(g, 1);
        global(g, other.body(returning(next)));
    });
    let next = write(g, 2);
    global(g, &other);
    for _ in 0..2 {
        g.show("here", next.clone());
        g.show("there", g.planted(other.expr().call(()), next.clone()));
    }
}

/// A call into the other file, and one back through a pointer to a static function.
pub fn calls(g: &mut Generator) {
    let types = in_both(g, |g| g.list(1, 3, |g, _| value_type(g)));
    let ty = &types[0];
    let all = [&types[..], &[Type::function(ty.clone(), vec![ty.clone()]).pointer()]].concat();
    let (parameters, name) = (numbered(&all), g.name("f"));
    let head = function(&name, ty, &parameters);
    let address = fresh(g, "address", Type::function(Type::Void, Vec::new()).pointer());
    let erased = head.expr().cast(&address.ty);
    other_file(g, |g| {
        let class = g.pick(&["", "", "extern"]);
        define(g, &head.prefixed(class), |g| {
            observe_each(g, &parameters[..types.len()]);
            g.emit(returning(parameters[types.len()].call(&parameters[0])));
        });
        global(g, address.is(&erased));
    });
    let scope = if g.uses(C::BlockExtern, 0.25) { Scope::Block } else { Scope::File };
    g.emit_in(scope, function(&name, ty, all));
    let back = identity(g, ty);
    let arguments = Vec::from_iter(types.iter().map(|ty| g.part(|g| value_for(g, ty))));
    let result = g.variable(ty, head.expr().call((arguments, back)));
    observe_leaves(g, "result", &result);
    if g.uses(C::FunctionPointer, 0.5) {
        g.emit(address.declared().prefixed("extern"));
        observe(g, "is-same", address.with("==", erased));
    }
}

/// An inline definition in each file, of which exactly one is also the external one.
pub fn inline(g: &mut Generator) {
    let n = Expr::token("n", Int);
    let head = function(&g.name("f"), Int, &n);
    let (inline, f) = (head.prefixed("inline"), head.expr());
    let defined = |head: &Declaration| head.body(returning(&n * 3));
    let as_in_gnu = head.prefixed(("inline", gnu("gnu_inline")));
    let only_inline = g.variant(&[
        (C::Plain, stmts(defined(&inline))),
        (C::Plain, stmts((&inline, defined(&inline)))),
        (C::Plain, stmts(&head)),
        (C::GnuInline, stmts(defined(&as_in_gnu.prefixed("extern")))),
    ]);
    let external = g.variant(&[
        (C::Plain, stmts((defined(&inline), head.prefixed("extern")))),
        (C::Plain, stmts((defined(&inline), inline.prefixed("extern")))),
        (C::Plain, stmts((&head, defined(&inline)))),
        (C::Plain, stmts(defined(&inline.prefixed("extern")))),
        (C::Plain, stmts((&inline, defined(&head)))),
        (C::Plain, stmts(defined(&head))),
        (C::GnuInline, stmts(defined(&as_in_gnu))),
    ]);
    let mut definitions = [only_inline, external];
    definitions.rotate_left(g.below(2));
    let ([here, there], other) = (definitions, function(&g.name("other"), pointer_to(&f.ty), ()));
    let address = if g.chance(0.7) { f.clone() } else { int(0) };
    other_file(g, |g| global(g, (there, other.body(returning(address)))));
    global(g, (here, &other));
    observe(g, "call", f.call(2));
    observe(g, "is-same", other.expr().call(()).with("==", f));
}

/// A weak definition gives way to another, and a weak reference needs none.
pub fn weak(g: &mut Generator) {
    let ty = ObjectOrFunction::any(g);
    let (x, other) = (ty.declared(&g.name("x")), function(&g.name("other"), Int, ()));
    let weak = x.prefixed(gnu("weak"));
    let mut definitions =
        [ty.defined(&x, 1), g.pick(&[ty.defined(&weak, 2), weak.prefixed("extern").into()])];
    definitions.rotate_left(g.below(2));
    let [here, there] = definitions;
    other_file(g, |g| global(g, (there, other.body(returning(ty.value(&x))))));
    global(g, (here, &other));
    observe(g, "here", ty.value(&x));
    observe(g, "there", other.expr().call(()));
}
