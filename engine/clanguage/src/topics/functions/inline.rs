//! `inline` functions.

use crate::topics::shared::*;

/// Every combination of `inline`, `static` and `extern` that gives the program a definition.
pub fn definitions(g: &mut Generator) {
    let keyword = g.variant(&[
        (C::Plain, "inline"),
        (C::Plain, "inline"),
        (C::GnuKeyword, "__inline__"),
        (C::Attribute, "inline __attribute__((always_inline))"),
    ]);
    let mut callee = "opaque".to_string();
    let class = g.pick(&["static", "static", "extern"]);
    if class == "extern" {
        callee = String::new();
    }
    g.list(1, 3, |g, index| {
        let name = g.name("f");
        let (head, body) =
            (format!("int {name}(int n)"), format!("{{ return {callee}(n) + {index}; }}"));
        match (class, g.below(3)) {
            ("static", 0) => global!(g, "static {keyword} {head} {body}"),
            ("static", 1) => global!(g, "static {head};\n{keyword} static {head} {body}"),
            ("static", _) => {
                global!(g, "static {keyword} {head};");
                write_after(g, format!("static {keyword} {head} {body}"));
            }
            (_, 0) => global!(g, "extern {keyword} {head} {body}"),
            (_, 1) => global!(g, "{head};\n{keyword} {head} {body}"),
            _ => {
                global!(g, "{keyword} {head} {body}");
                let class = g.pick(&["extern ", "", "extern inline "]);
                write_after(g, format!("{class}{head};"));
            }
        }
        callee = name;
    });
    if g.uses(C::FunctionPointer, 0.5) {
        let (pointer, storage) =
            (Type::function(Scalar::Int.into(), vec![Scalar::Int.into()]).pointer(), g.storage());
        callee = g.object(storage, &pointer, Some(&callee));
    }
    show!(g, "call", "{callee}(5)");
}

/// A compiler that expands a call in place must keep its parameters, locals and labels apart from
/// those of the caller and of other calls.
pub fn body(g: &mut Generator) {
    let parameters = g.list(1, 2, |g, _| value_type(g));
    let function = Function { returns: parameters[0].clone(), parameters, variadic: false };
    let is_forced = g.uses(C::Attribute, 0.2);
    let specifiers =
        if is_forced { "static inline __attribute__((always_inline)) " } else { "static inline " };
    g.function(specifiers, "f@", &function, |g, parameters| {
        if g.uses(C::Return, 0.4) {
            let condition = g.condition(0);
            g.emit(Stmt::If(
                condition,
                vec![Stmt::Return(Some(parameters[0].clone()))],
                Vec::new(),
            ));
        }
        if is_forced {
            // gcc cannot inline a computed `goto`, and a closed block has none.
            let statements = g.closed(|g| g.statements(0, 2));
            g.emit_all(statements);
        } else {
            g.statements(0, 2);
        }
        let result = g.before(|g| g.value(&function.returns, Mode::RUN_TIME, 1));
        g.emit(Stmt::Return(Some(result)));
    });
    let variables: Vec<_> =
        function.parameters.iter().map(|ty| g.declare(Storage::Automatic, ty)).collect();
    let rest: String = variables[1..].iter().map(|it| format!(", {it}")).collect();
    g.list(1, 2, |g, _| {
        let mut call = format!("f@({}{rest})", variables[0]);
        if g.chance(0.3) {
            call = format!("f@({call}{rest})");
        }
        let result = g.variable(function.returns.clone(), &call);
        if let Some(leaf) =
            first_leaves(&function.returns).into_iter().find(|it| it.ty.scalar().is_some())
        {
            show_leaf(g, "result", &leaf.ty, &format!("{result}{}", leaf.path));
        }
    });
    g.checkpoints(Scope::Block);
}
