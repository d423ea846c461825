//! `inline` functions.

use crate::topics::shared::*;

/// Every combination of `inline`, `static` and `extern` that gives the program a definition.
pub fn definitions(g: &mut Generator) {
    let inline: Vec<Specifier> = g.variant(&[
        (C::Plain, "inline".nodes()),
        (C::Plain, "inline".nodes()),
        (C::GnuKeyword, "__inline__".nodes()),
        (C::Attribute, ("inline", gnu("always_inline")).nodes()),
    ]);
    let (class, n) = (g.pick(&["static", "static", "extern"]), Expr::token("n", Int));
    // One with external linkage may not name a static function.
    let mut value = if class == "static" { opaque(&n) } else { n.clone() };
    let heads = g.list(1, 3, |g, index| {
        let head = function(&g.name("f"), Int, &n);
        let (marked, body) = (head.prefixed(&inline), returning(&value + index));
        match (class, g.below(3)) {
            (_, 0) => global(g, marked.prefixed(class).body(body)),
            ("static", 1) => {
                global(g, (head.prefixed(class), head.prefixed((&inline, class)).body(body)))
            }
            ("static", _) => {
                global(g, marked.prefixed(class));
                global_after(g, marked.prefixed(class).body(body));
            }
            (_, 1) => global(g, (&head, marked.body(body))),
            _ => {
                let class = g.pick(&["extern", "", "extern inline"]);
                global(g, marked.body(body));
                global_after(g, head.prefixed(class));
            }
        }
        value = head.expr().call(&n);
        head
    });
    let mut callee = heads[heads.len() - 1].expr();
    if g.uses(C::FunctionPointer, 0.5) {
        callee = any_object(g, int_function().pointer(), callee);
    }
    observe(g, "call", callee.call(5));
}

/// A compiler that expands a call in place must keep its parameters, locals and labels apart from
/// those of the caller and of other calls.
pub fn body(g: &mut Generator) {
    let parameters = g.list(1, 2, |g, _| value_type(g));
    let function = Function { returns: parameters[0].clone(), parameters, variadic: false };
    let is_forced = g.uses(C::Attribute, 0.2);
    let (specifiers, name) =
        (("static inline", is_forced.then(|| gnu("always_inline"))), g.name("f"));
    g.function(specifiers, &name, &function, |g, parameters| {
        if g.uses(C::Return, 0.4) {
            let condition = g.condition(0);
            g.emit(if_then(condition, returning(&parameters[0])));
        }
        if is_forced {
            // gcc cannot inline a computed `goto`, and a closed block has none.
            let statements = g.closed(|g| g.statements(0, 2));
            g.emit_all(statements);
        } else {
            g.statements(0, 2);
        }
        let result = g.before(|g| g.value(&function.returns, Mode::RUN_TIME, 1));
        g.emit(returning(result));
    });
    let variables: Vec<_> =
        function.parameters.iter().map(|ty| g.declare(Storage::Automatic, ty)).collect();
    let (callee, rest) = (Expr::token(name, function.clone()), &variables[1..]);
    g.list(1, 2, |g, _| {
        let mut call = callee.call(&variables);
        if g.chance(0.3) {
            call = callee.call((call, rest));
        }
        let result = g.variable(&function.returns, call);
        if let Some(leaf) = first_leaves(&result.ty).iter().find(|it| it.ty.scalar().is_some()) {
            observe(g, "result", result.part(&leaf.path));
        }
    });
    g.checkpoints(Scope::Block);
}
