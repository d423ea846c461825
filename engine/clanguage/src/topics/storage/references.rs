//! Statics that only other statics refer to, and that a compiler must therefore not leave out.

use crate::topics::shared::*;

/// Each link is reached from the next alone.
pub fn chain(g: &mut Generator) {
    let mut value = "7".to_string();
    g.list(1, 3, |g, _| {
        let (f, name) = (g.name("f"), g.name("link"));
        let specifiers = g.variant(&[(C::Plain, "static"), (C::Inline, "static inline")]);
        let definition = format!("{specifiers} int {f}(void) {{ return {value}; }}");
        if g.chance(0.3) {
            global!(g, "static int {f}(void);");
            write_after(g, definition);
        } else {
            g.write(Scope::File, definition);
        }
        let in_function = |body: &str| format!("{specifiers} int {name}(void) {{ {body} }}");
        let (link, follow) = g.variant(&[
            (C::Plain, (in_function(&format!("return {f}();")), "()")),
            (C::FunctionPointer, (format!("static int (*{name})(void) = {f};"), "()")),
            (
                C::Struct,
                (format!("static const struct {{ int n, (*f)(void); }} {name}[] = {{{{0}}, {{1, {f}}}}};"), "[1].f()"),
            ),
            (C::CompoundLiteral, (format!("static int (**{name})(void) = (int (*[])(void)){{{f}}};"), "[0]()")),
            (C::StaticLocal, (in_function(&format!("static int (*p)(void) = {f}; return p();")), "()")),
            (C::BlockExtern, (in_function(&format!("extern int {f}(void); return {f}();")), "()")),
            (C::Vla, (in_function(&format!("return sizeof(char[{f}()]);")), "()")),
            (C::Generic, (in_function(&format!("return _Generic(0, int: {f})();")), "()")),
            (C::JumpIntoBlock, (in_function(&format!("goto in; if (0) {{ in: return {f}(); }} return 1;")), "()")),
        ]);
        g.write(Scope::File, link);
        if g.uses(C::DeadCode, 0.25) {
            let body = format!("static int (*p)(void) = {f}; return p() + \"text\"[1];");
            global!(g, "{specifiers} int unused_{name}(void) {{ {body} }}");
        }
        value = format!("{name}{follow}");
    });
    show!(g, "reached", "{value}");
}
