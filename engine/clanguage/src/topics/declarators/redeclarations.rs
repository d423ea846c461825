//! Names that are declared more than once.

use crate::topics::shared::*;

/// One name declared several times, with types that add up to a composite type.
pub(super) fn redeclaration(g: &mut Generator) {
    let (scalar, length) = (g.arithmetic_type(), g.between(2, 4));
    let element = g.spelled(scalar);
    let (complete, incomplete) =
        (element.clone().array(length), element.clone().array_of(Length::Unknown));
    match g.choose(&[
        C::Plain,
        C::Plain,
        C::ArrayPointer,
        C::Call,
        C::Call,
        C::RepeatedTypedef,
        C::IncompleteType,
        C::TentativeDefinition,
        C::ForwardEnum,
    ]) {
        C::ArrayPointer => {
            global!(g, "{};", complete.declare("a@"));
            let mut both = [incomplete, complete];
            both.rotate_left(g.below(2));
            global!(g, "extern {};", both[0].clone().pointer().declare("p@"));
            global!(g, "{} = &a@;", both[1].clone().pointer().declare("p@"));
            show_size!(g, "size", "sizeof(*p@)");
            local!(
                g,
                "{} = p@;\n(*open)[1] = 1;",
                element.array_of(Length::Unknown).pointer().declare("open")
            );
            observe(g, "value", scalar, "a@[1]");
        }
        C::Call => redeclared_function(g, &element),
        C::RepeatedTypedef => {
            let ty = derived_type(g, element, 2);
            let scope = g.pick(&[Scope::File, Scope::Block]);
            global!(g, "typedef {};", ty.declare("R@"));
            g.write(scope, format!("{} typedef {};", ty.split("R@").0, ty.split("R@").1));
            g.write(scope, "typedef R@ R@;".into());
            show_size!(g, "size", "sizeof(R@)");
        }
        C::ForwardEnum => {
            global!(g, "enum Late@ *early@, f@(void);");
            global!(
                g,
                "enum Late@ {{ first@ = {}, second@ }} late@ = second@;",
                g.pick(&["4", "-4"])
            );
            global!(g, "enum Late@ f@(void) {{ return *early@; }}");
            show!(g, "value", "early@ = &late@, f@()");
        }
        C::TentativeDefinition => {
            global!(g, "{};", incomplete.declare("a@"));
            match g.below(3) {
                0 => {}
                1 => write_after(g, format!("{};", complete.declare("a@"))),
                _ => write_after(g, format!("{} = {{1, 2}};", incomplete.declare("a@"))),
            }
            observe(g, "value", scalar, "a@[0]");
        }
        C::IncompleteType => {
            let keyword = g.pick(&["struct", "union"]);
            let qualifier = if g.uses(C::Const, 0.4) { "const " } else { "" };
            global!(g, "typedef {qualifier}{keyword} Late@ Alias@;");
            global!(g, "{}Alias@ late@;", g.pick(&["extern ", ""]));
            global!(g, "Alias@ *early@ = &late@;");
            let is_passed = g.uses(C::Call, 0.5);
            if is_passed {
                global!(g, "static {keyword} Late@ same@(Alias@), (*call@)(Alias@) = same@;");
                write_after(g, format!("static {keyword} Late@ same@(Alias@ x) {{ return x; }}"));
            }
            global!(g, "{keyword} Late@ {{ {}; Alias@ *self; }};", complete.declare("m"));
            global!(g, "Alias@ late@ = {{{{1, 2}}}};");
            show_size!(g, "size", "sizeof(*early@)");
            show_size!(g, "stride", "(char *)(early@ + 1) - (char *)early@");
            observe(g, "value", scalar, "early@->m[1]");
            if is_passed {
                local!(g, "Alias@ copy = {}(late@);", g.pick(&["same@", "call@"]));
                observe(g, "passed", scalar, "copy.m[1]");
            }
        }
        _ => {
            let mut declarations = g.list(1, 2, |g, _| {
                format!("extern {};", g.pick(&[&incomplete, &complete]).declare("a@"))
            });
            let definition =
                format!("{} = {{1, 2}};", g.pick(&[&complete, &incomplete]).declare("a@"));
            if definition.contains("[]") || !declarations.concat().contains("[]") || g.chance(0.5) {
                declarations.push(definition);
            } else {
                declarations.insert(0, definition);
            }
            declarations.into_iter().for_each(|line| g.write(Scope::File, line));
            if g.uses(C::BlockExtern, 0.3) {
                local!(g, "extern {};", incomplete.declare("a@"));
            }
            show_size!(g, "size", "sizeof(a@)");
            observe(g, "value", scalar, "a@[1]");
        }
    }
}

/// One object's type, spelled in another way in each of its declarations.
pub(super) fn in_other_words(g: &mut Generator) {
    let (base, probability) = (g.leaf_type(), 0.4);
    let base = maybe_qualified(g, base, probability);
    let ty = derived_type(g, base, 2);
    let ty = maybe_qualified(g, ty, probability);
    let declare = |g: &mut Generator| {
        let ty = g.aliased(ty.clone(), probability);
        respelled(g, &ty, "x@")
    };
    g.list(1, 2, |g, _| {
        let scope = if g.uses(C::BlockExtern, 0.3) { Scope::Block } else { Scope::File };
        let declaration = declare(g);
        g.write(scope, format!("extern {declaration};"));
    });
    let definition = declare(g);
    write_after(g, format!("{definition} = {{0}};"));
    show_size!(g, "size", "sizeof x@");
}

fn redeclared_function(g: &mut Generator, returns: &Type) {
    let parameter_lists = [
        "double, int *, int (*)(int)",
        "double a, int b[], int c(int)",
        "const double, int [3], int (int)",
        "register double, int *const, int (*)(const int)",
        "",
    ];
    let linkage = g.pick(&["", "static "]);
    let declare = |parameters: &str| returns.declare(&format!("f@({parameters})"));
    global!(g, "{linkage}{};", declare(g.pick(&parameter_lists[..4])));
    g.list(0, 2, |g, _| {
        let (scope, class) = (g.pick(&[Scope::File, Scope::Block]), g.pick(&["", "extern "]));
        let list = g.below(if g.allows(C::Unprototyped) { 5 } else { 4 });
        if list == 4 {
            g.take(C::Unprototyped);
        }
        let mut declaration = declare(parameter_lists[list]);
        match g.sometimes(0.3, &[C::Typedef, C::Typeof]) {
            C::Typedef => {
                let alias = g.name("F");
                global!(g, "typedef {};", declaration.replace("f@", &alias));
                declaration = format!("{alias} f@");
            }
            C::Typeof => declaration = "__typeof__(f@) f@".into(),
            _ => {}
        }
        g.write(scope, format!("{class}{declaration};"));
    });
    write_after(g, format!("{} {{ return c(a) + b[1]; }}", declare(parameter_lists[1])));
    observe(g, "call", returns.scalar().unwrap_or(Scalar::Int), "f@(3, pool, twice)");
}

/// Prototypes that spell one function's type in different ways. In parentheses, a typedef's name
/// starts a list of parameters and any other name is the parameter's.
pub(super) fn prototypes(g: &mut Generator) {
    global!(g, "typedef int Number@;");
    let types = g.list(1, 2, |g, _| {
        let base = g.leaf_type();
        derived_type(g, base, 2).pointer()
    });
    let callback = [
        "int (*)(int)",
        "int (Number@)",
        "int ((Number@))",
        "int (f)(Number@ Number@)",
        "Number@ (int (n))",
    ];
    let number = [
        "int",
        "int (n)",
        "Number@ Number@",
        "const Number@",
        "register int ((n))",
        "signed Number@",
    ];
    g.list(1, 2, |g, _| {
        let list: Vec<_> = types.iter().map(|ty| parameter(g, ty, "")).collect();
        let text =
            format!("int f@({}, {}, {});", list.join(", "), g.pick(&callback), g.pick(&number));
        let scope = g.pick(&[Scope::File, Scope::Block]);
        g.write(scope, text);
    });
    let list: Vec<_> =
        types.iter().enumerate().map(|(at, ty)| parameter(g, ty, &format!("p{at}"))).collect();
    write_after(
        g,
        format!("int f@({}, int f(int), int n) {{ return f(n) + !p0; }}", list.join(", ")),
    );
    show!(g, "call", "f@({}twice, 3)", "0, ".repeat(types.len()));
}
