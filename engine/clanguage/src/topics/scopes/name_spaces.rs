//! One spelling in several name spaces.

use crate::topics::shared::*;

/// One spelling as a tag, a member, a label and an ordinary name, which other tools may reserve.
pub fn one_spelling(g: &mut Generator) {
    let unusual = [
        "rax", "al", "eax", "byte", "ptr", "offset", "mod", "end", "begin", "type", "class", "new",
        "string", "result", "self", "defined", "L", "u8", "x0", "sp", "st", "xmm0", "rip", "and",
        "not", "div", "text", "data", "nil", "this",
    ];
    let (name, is_unusual) = match g.uses(C::UnusualName, 0.3) {
        true => (g.pick(&unusual), true),
        false => ("x@", false),
    };
    g.around.is_alone = is_unusual;
    let is_type = g.uses(C::Typedef, 0.6);
    match is_type {
        true => global!(g, "typedef unsigned short {name};"),
        false => global!(g, "int {name} = 3;"),
    }
    if g.uses(C::LetterCase, 0.2) {
        global!(g, "int value@ = 1, Value@ = 2, VALUE@ = 3;");
        show!(g, "letter-case", "value@ * 100 + Value@ * 10 + VALUE@");
    }
    let ty = if is_type { name } else { "char" };
    let member = g.variant(&[
        (C::Plain, format!("{ty} {name}")),
        (C::Plain, format!("unsigned {name}")),
        (C::BitField, format!("unsigned {name} : 4")),
    ]);
    global!(g, "struct {name} {{ {member}; {ty} other; }};");
    local!(
        g,
        "struct {name} s = {{{}5}}, *p = &s;",
        if g.uses(C::Designator, 0.4) { format!(".{name} = ") } else { String::new() }
    );
    if g.uses(C::Goto, 0.6) {
        local!(g, "goto {name};");
        local!(g, "s.{name} = 9;");
        local!(g, "{name}: p->{name}++;");
    }
    local!(g, "p->{name}++;");
    show!(g, "member", "s.{name}");
    show_size!(g, "sizes", "sizeof({name}) * 100 + sizeof(struct {name})");
}

/// A label belongs to its whole function, and to no other.
pub fn labels(g: &mut Generator) {
    let names = g.list(2, 2, |g, index| {
        let name = g.name("f");
        define(g, &format!("static int {name}(int n)"), |g| {
            let label = g.pick(&["same", "n", &name]).to_string();
            let statement = g.variant(&[
                (C::Plain, format!("goto {label};\n{{ n = 99; {label}: n++; }}")),
                (C::BackwardGoto, format!("{{ {label}: n++; }}\nif (n < 3) goto {label};")),
                (C::Conditional, format!("goto {label};\n{label}: n = n ? n : {index};")),
                (C::LocalLabel, format!("{{ __label__ {label}; goto {label}; n = 99; {label}: n++; }}\ngoto {label};\n{label}: ;")),
            ]);
            g.write(Scope::Block, statement);
            local!(g, "return n * 10 + {index};");
        });
        name
    });
    names.iter().for_each(|name| show!(g, "result", "{name}(0)"));
}
