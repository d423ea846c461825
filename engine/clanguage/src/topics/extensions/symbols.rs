//! Attributes and labels that decide which symbol a name stands for, or when a function runs.

use crate::topics::shared::*;

pub(super) fn attributes(g: &mut Generator) {
    let ty = ObjectOrFunction::any(g);
    let [real, other] = ["real", "other"].map(|stem| ty.declared(&g.name(stem)));
    let name = g.name("symbol");
    let named = symbol(string(&name));
    match g.choose(&[
        C::Plain,
        C::StaticStorage,
        C::AliasAttribute,
        C::WeakAttribute,
        C::ConstructorAttribute,
        C::SectionAttribute,
    ]) {
        C::StaticStorage if ty.is_function => {
            let n = Expr::token("n", Int);
            let inner = n.is(6).prefixed("static").suffixed(symbol(string(&g.name("inner"))));
            global(g, together((other.suffixed(named), real)).prefixed("static"));
            global(g, other.prefixed("static").body((inner, returning(n))));
        }
        C::StaticStorage => {
            global(g, together((real.is(1), other.suffixed(named))).prefixed("static"));
            global(g, other.is(6).prefixed("static"));
        }
        C::SectionAttribute => {
            global(
                g,
                ty.defined(
                    &other.prefixed(gnu(attribute("section", string(&format!("in_{name}"))))),
                    6,
                ),
            );
        }
        C::AliasAttribute => {
            let weak = g.uses(C::WeakAttribute, 0.3).then_some("weak");
            let alias = gnu((weak, attribute("alias", string(&real.name))));
            global(g, (ty.defined(&real, 6), other.prefixed("extern").suffixed(alias)));
        }
        C::WeakAttribute => {
            global(g, real.prefixed("extern").suffixed(gnu("weak")));
            global(g, ty.defined(&other.prefixed(gnu("weak")), 6));
            observe(g, "absent", real.expr().address().select(1, 0));
        }
        C::ConstructorAttribute => return constructors(g),
        _ => {
            let in_pieces = symbol(concatenated((string(&name[..3]), string(&name[3..]))));
            global(g, (real.suffixed(named), ty.defined(&real, 6)));
            global(g, other.prefixed("extern").suffixed(in_pieces));
        }
    }
    observe(g, "value", ty.value(&other));
}

fn constructors(g: &mut Generator) {
    let order = fresh(g, "order", Int);
    global(g, order.declared().prefixed("static"));
    g.list(1, 2, |g, index| {
        let priority = Some(g.pick(&[300, 200]) + index).filter(|_| index > 0 || !g.chance(0.6));
        let head = static_head(g, "start", Type::Void, ())
            .prefixed(gnu(attribute("constructor", priority)));
        global(g, head.body(order.set(&order * 10 + index + 1)));
    });
    if g.chance(0.3) {
        g.around.is_alone = true;
        let head = static_head(g, "end", Type::Void, ()).specified(gnu("destructor"));
        global(g, head.body(step(9)));
    }
    observe(g, "order", order);
}
