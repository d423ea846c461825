//! One spelling in several name spaces.

use crate::topics::shared::*;

/// One spelling as a tag, a member, a label and an ordinary name, which other tools may reserve.
pub fn one_spelling(g: &mut Generator) {
    let unusual = [
        "rax", "al", "eax", "byte", "ptr", "offset", "mod", "end", "begin", "type", "class", "new",
        "string", "result", "self", "defined", "L", "u8", "x0", "sp", "st", "xmm0", "rip", "and",
        "not", "div", "text", "data", "nil", "this",
    ];
    let is_unusual = g.uses(C::UnusualName, 0.3);
    let name = &if is_unusual { g.pick(&unusual).into() } else { g.name("x") };
    g.around.is_alone |= is_unusual;
    let (ty, ordinary) = match g.uses(C::Typedef, 0.6) {
        true => {
            let alias = typedef(g, Scope::File, Declaration::from(UnsignedShort).named(name));
            (alias.clone(), type_name(alias))
        }
        false => {
            global(g, Expr::token(name, Int).is(3));
            (Char.into(), Expr::token(name, Int))
        }
    };
    if g.uses(C::LetterCase, 0.2) {
        let ending = g.name("");
        let [lower, mixed, upper] =
            ["value", "Value", "VALUE"].map(|it| Expr::token(format!("{it}{ending}"), Int));
        global(g, together((lower.is(1), mixed.is(2), upper.is(3))));
        observe(g, "letter-case", lower * 100 + mixed * 10 + upper);
    }
    let unsigned = Expr::token(name, Unsigned).declared();
    let member = g.variant(&[
        (C::Plain, Expr::token(name, &ty).declared()),
        (C::Plain, unsigned.clone()),
        (C::BitField, unsigned.bits(4)),
    ]);
    let definition = structure(name, (member, Expr::token("other", ty)));
    let (s, p) = (Expr::token("s", definition.ty()), Expr::token("p", definition.ty().pointer()));
    global(g, definition);
    let path = if g.uses(C::Designator, 0.4) { format!(".{name}") } else { String::new() };
    g.emit(together((s.is(braces(designated(&path, 5))), p.is(s.address()))));
    let increment = p.arrow(name).postfix("++");
    if g.uses(C::Goto, 0.6) {
        g.emit((goto(name), s.member(name).set(9), label(name), &increment));
    }
    g.emit(increment);
    observe(g, "member", s.member(name));
    observe_size(g, "sizes", ordinary.size() * 100 + type_name(s.ty).size());
}

/// A label belongs to its whole function, and to no other.
pub fn labels(g: &mut Generator) {
    let n = &Expr::token("n", Int);
    let functions = g.list(2, 2, |g, index| {
        let head = static_head(g, "f", Int, n);
        define(g, &head, |g| {
            let name = g.pick(&["same", "n", &head.name]);
            let (jump, next) = (&goto(name), &(label(name), n.postfix("++")));
            let own = Declaration::bare(name).prefixed("__label__");
            let statements = g.variant(&[
                (C::Plain, stmts((jump, block((n.set(99), next))))),
                (C::BackwardGoto, stmts((block(next), if_then(n.with("<", 3), jump)))),
                (C::Conditional, stmts((jump, label(name), n.set(n.select(n, index))))),
                (
                    C::LocalLabel,
                    stmts((block((own, jump, n.set(99), next)), jump, label(name), Stmt::Empty)),
                ),
            ]);
            g.emit((statements, returning(n * 10 + index)));
        })
    });
    functions.iter().for_each(|function| observe(g, "result", function.call(0)));
}
