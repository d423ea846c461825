//! Constructs that are large, though within the limits that every compiler must allow.

use crate::topics::shared::*;

pub(super) fn large_construct(g: &mut Generator) {
    let count = g.pick(&[17, 33, 63, 127]);
    let (parts, numbers) = (numbered(&vec![Int.into(); count]), Vec::from_iter(0..count));
    let (sum, n) = (chained("+", &parts), Expr::token("n", Int));
    match g.below(9) {
        0 => {
            let function = static_function(g, "f", Int, parts, returning(sum));
            observe(g, "parameters", function.call(numbers));
        }
        1 => {
            let name = g.name("F");
            g.write(Scope::File, format!("#define {} ({sum})", call(&name, Int, parts)));
            observe(g, "macro-parameters", call(&name, Int, numbers));
        }
        2 => {
            let (last, s) =
                (parts[count - 1].to_string(), structure("", together(parts)).named("s"));
            g.emit(s.is(braces(numbers)));
            observe_size(g, "members", s.expr().member(&last) + s.expr().bare_size());
        }
        3 => {
            let constants = numbered(&vec![Int.into(); count * 3]);
            g.emit(enumeration("", &constants));
            observe(g, "enumerators", &constants[count * 3 - 1]);
        }
        4 => {
            let each = |index: usize| stmts((case(index), n.set(-int(index)), Stmt::Break));
            g.emit((
                n.is(opaque(count * 3 - 2)),
                switch(&n, Vec::from_iter((0..count * 3).map(each))),
            ));
            observe(g, "cases", n);
        }
        5 => {
            let text = Expr::token("text", open_array(qualified(Const, Char)));
            g.emit(text.is(string(&("0123456789".repeat(count * 3) + "z"))).prefixed("static"));
            observe_size(g, "string", text.bare_size() * 1000 + text.at(text.bare_size() - 2));
        }
        6 => {
            let nested = (0..count / 2).fold(int(1), |inner, _| (int(1) + inner).parenthesised());
            observe(g, "parentheses", nested);
        }
        7 => {
            let nested = (0..count / 3)
                .fold(None, |inner: Option<Stmt>, _| Some(if_then(n.prefix("++"), inner)));
            g.emit((n.is(0), nested));
            observe(g, "blocks", n);
        }
        _ => {
            g.emit(together(Vec::from_iter(
                parts.iter().zip(numbers).map(|(part, value)| part.is(value)),
            )));
            observe(g, "variables", sum);
        }
    }
}
