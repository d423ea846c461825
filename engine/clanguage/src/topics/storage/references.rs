//! Statics that only other statics refer to, and that a compiler must therefore not leave out.

use crate::topics::shared::*;

/// Each link is reached from the next alone.
pub fn chain(g: &mut Generator) {
    let mut value = int(7);
    g.list(1, 3, |g, _| {
        let specifiers = g.variant(&[(C::Plain, "static"), (C::Inline, "static inline")]);
        let head = function(&g.name("f"), Int, ());
        let definition = head.prefixed(specifiers).body(returning(&value));
        if g.chance(0.3) {
            global(g, head.prefixed("static"));
            global_after(g, definition);
        } else {
            global(g, definition);
        }
        value = link_to(g, &head, specifiers);
    });
    observe(g, "reached", value);
}

/// Defines something static that leads to the function `head`, and gives a call through it.
fn link_to(g: &mut Generator, head: &Declaration, specifiers: &str) -> Expr {
    let (f, name) = (&head.expr(), g.name("link"));
    let (result, pointer) = (&returning(f.call(())), head.pointer());
    let link = function(&name, Int, ()).prefixed(specifiers);
    let in_function = |body: Vec<Stmt>| (link.body(body), link.expr().call(()));
    let in_object = |ty: Declaration, value: Initialiser, path: &str| {
        let object = ty.named(&name).prefixed("static").is(value);
        (object.clone().into(), object.expr().part(path).call(()))
    };
    let entry =
        structure("", together((Expr::token("n", Int), pointer.named("f")))).prefixed(Const);
    let table = compound_literal(open_array(pointer.ty()), f);
    let local = pointer.named("p").prefixed("static").is(f);
    let length = type_name(Declaration::from(Char).array(f.call(()))).size();
    let (definition, call) = g.variant(&[
        (C::Plain, in_function(stmts(result))),
        (C::FunctionPointer, in_object(pointer.clone(), f.into(), "")),
        (C::Struct, in_object(entry.open_array(), braces((braces(0), braces((1, f)))), "[1].f")),
        (C::CompoundLiteral, in_object(pointer.pointer(), table.into(), "[0]")),
        (C::StaticLocal, in_function(stmts((&local, returning(local.expr().call(())))))),
        (C::BlockExtern, in_function(stmts((head.prefixed("extern"), result)))),
        (C::Vla, in_function(stmts(returning(length)))),
        (C::Generic, in_function(stmts(returning(int(0).generic([on_type(Int, f)]).call(()))))),
        (
            C::JumpIntoBlock,
            in_function(stmts((goto("in"), if_then(0, (label("in"), result)), returning(1)))),
        ),
    ]);
    global(g, definition);
    if g.uses(C::DeadCode, 0.25) {
        let (unused, sum) =
            (link.named(&g.name("unused")), local.expr().call(()) + string("text").at(1));
        global(g, unused.body((local, returning(sum))));
    }
    call
}
