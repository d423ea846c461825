//! Macro definitions, and what they expand to.

use super::expansion::{Macro, is_well_defined};
use super::{define_text, show_tokens};
use crate::topics::shared::*;
use crate::topics::text::{observe_text, text};

/// The names of random macros. Some can be made by pasting others.
const NAMES: [&str; 5] = ["A", "B", "F", "AB", "F1"];

fn parameter_lists(g: &mut Generator) -> Vec<Option<Vec<&'static str>>> {
    g.list(2, NAMES.len(), |g, _| {
        g.variant(&[
            (C::Plain, None),
            (C::Plain, None),
            (C::FunctionMacro, Some(vec!["x"])),
            (C::FunctionMacro, Some(vec!["x"])),
            (C::FunctionMacro, Some(vec!["x", "y"])),
            (C::FunctionMacro, Some(vec![])),
            (C::VariadicMacro, Some(vec!["__VA_ARGS__"])),
            (C::VariadicMacro, Some(vec!["x", "__VA_ARGS__"])),
        ])
    })
}

/// Random tokens with balanced parentheses, which often call the macros that have `lists`.
fn tokens(
    g: &mut Generator,
    lists: &[Option<Vec<&str>>],
    own: Option<&[&str]>,
    depth: usize,
) -> Vec<String> {
    let parameters = own.unwrap_or_default();
    let word = |g: &mut Generator| match g.below(4) {
        0 | 1 if !parameters.is_empty() => g.pick(parameters).to_string(),
        0 => g.pick(&["z", "1"]).into(),
        _ => g.pick(&NAMES[..lists.len()]).into(),
    };
    let items = g.list(usize::from(depth > 1), 3, |g, _| match g.below(8) {
        0..=2 => vec![word(g)],
        3..=5 if depth > 0 => {
            let callee = g.below(lists.len());
            let count = lists[callee].as_ref().map_or(1, Vec::len);
            let arguments = g.list(count, count, |g, _| tokens(g, lists, own, depth - 1));
            let name = g.pick(&[NAMES[callee], NAMES[callee], NAMES[callee], ""]);
            let open = [name, "("].into_iter().filter(|it| !it.is_empty()).map(String::from);
            open.chain(arguments.join(&",".to_string())).chain([")".into()]).collect()
        }
        6 if own.is_some() && g.take(C::Pasting) => vec![word(g), "##".into(), word(g)],
        7 if !parameters.is_empty() && g.uses(C::Stringizing, 0.3) && spaces_may_show(g) => {
            vec!["#".into(), g.pick(parameters).into()]
        }
        _ => vec![g.pick(&["+", "2", "z"]).into()],
    });
    items.concat()
}

/// Under `-E`, a string keeps the spaces of an expansion, which the standard does not fix.
fn spaces_may_show(g: &mut Generator) -> bool {
    !g.used.contains(&C::PreprocessOnly) || g.take(C::ExpandedSpacing)
}

/// Macros that mention each other and themselves.
pub(super) fn rescanning(g: &mut Generator) {
    let lists = parameter_lists(g);
    let mut macros = g.list(lists.len(), lists.len(), |g, index| {
        let (parameters, depth) = (lists[index].clone(), g.between(1, 2));
        let mut body = tokens(g, &lists, Some(parameters.as_deref().unwrap_or_default()), depth);
        if g.used.contains(&C::PreprocessOnly) && g.uses(C::OpenCall, 0.15) {
            body.extend([g.pick(&NAMES[..lists.len()]).into(), "(".into()]);
        }
        Macro { name: NAMES[index].into(), parameters, body }
    });
    for Macro { name, parameters, body } in &macros {
        let list = parameters
            .iter()
            .map(|it| format!("({})", it.join(", ").replace("__VA_ARGS__", "...")));
        text!(g, "#define {name}{} {}", list.collect::<String>(), body.join(" "));
    }
    define_text(g);
    let split = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
    let parameters = Some(vec!["__VA_ARGS__"]);
    macros.push(Macro {
        name: "QUOTE".into(),
        parameters: parameters.clone(),
        body: split("# __VA_ARGS__"),
    });
    macros.push(Macro { name: "TEXT".into(), parameters, body: split("QUOTE ( __VA_ARGS__ )") });
    g.list(2, 4, |g, _| {
        let mut text = tokens(g, &lists, None, 2);
        if g.used.contains(&C::OpenCall) && g.chance(0.5) {
            text.extend(["z".into(), ")".into()]);
        }
        let quoted = split(&format!("TEXT ( {} )", text.join(" ")));
        let is_quoted = !g.used.contains(&C::PreprocessOnly);
        if is_well_defined(&macros, &text) && (!is_quoted || is_well_defined(&macros, &quoted)) {
            show_tokens(g, &text.join(" "));
        }
    });
    for name in &NAMES[..lists.len()] {
        text!(g, "#undef {name}");
    }
    g.emit(step(0));
}

pub(super) fn variadic(g: &mut Generator) {
    define_text(g);
    let rest = g.variant(&[
        (C::Plain, "__VA_ARGS__"),
        (C::Plain, "__VA_ARGS__"),
        (C::NamedVariadic, "rest"),
    ]);
    let body = g.list(1, 3, |g, _| {
        match g.choose(&[
            C::Plain,
            C::Stringizing,
            C::CommaElision,
            C::VaOpt,
            C::VaOpt,
            C::FunctionMacro,
        ]) {
            C::Stringizing => format!("#{rest}"),
            C::CommaElision => {
                g.pick(&[format!("f(x, ## {rest})"), format!("THIRD(x, 0 , ##{rest}, 2, 1)")])
            }
            C::VaOpt if rest != "rest" => g
                .pick(&[
                    "__VA_OPT__(,)",
                    "__VA_OPT__((x) + __VA_ARGS__)",
                    "a ## __VA_OPT__(b c) ## d",
                    "__VA_OPT__()",
                    "__VA_OPT__(#x)",
                    "#__VA_OPT__(a  b)",
                    "__VA_OPT__(THIRD(1, 2, x, 4))",
                ])
                .into(),
            C::FunctionMacro => format!("THIRD({rest}, 3, 2, 1)"),
            _ => format!("[x: {rest}]"),
        }
    });
    text!(g, "#define NOTHING");
    text!(g, "#define PAIR p, q");
    text!(g, "#define THIRD(a, b, c, ...) c");
    text!(g, "#define V@(x, {}...) {}", rest.replace("__VA_ARGS__", ""), body.join(" "));
    g.list(1, 3, |g, _| {
        let least = if g.uses(C::OmittedVariadic, 0.3) { 1 } else { 2 };
        let arguments = g.list(least, least * 2, |g, _| {
            g.pick(&["1", "b", "", "(c, d)", "NOTHING", "PAIR", "\",\""])
        });
        show_tokens(g, &format!("V@({})", arguments.join(", ")));
    });
    text!(g, "#undef NOTHING\n#undef PAIR\n#undef THIRD");
}

/// A macro means what its latest definition says, and a function of the same name stays reachable.
pub(super) fn redefinition(g: &mut Generator) {
    let n = Expr::token("n", Int);
    global(g, function("M@", Int, &n).prefixed("static").body(returning(n)));
    let mut pushed = 0;
    g.list(2, 5, |g, index| {
        match g.choose(&[C::Plain, C::Plain, C::Plain, C::PushMacro, C::PushMacro]) {
            C::PushMacro => {
                let verb = if pushed > 0 && g.chance(0.7) { "pop" } else { "push" };
                pushed += if verb == "pop" { -1 } else { 1 };
                match g.uses(C::PragmaOperator, 0.3) {
                    true => text!(g, "_Pragma(\"{verb}_macro(\\\"M@\\\")\")"),
                    false => text!(g, "#pragma {verb}_macro(\"M@\")"),
                }
            }
            _ => {
                text!(g, "#undef M@");
                let definition = g.pick(&[
                    format!("(n) (M@(n) + {index} + 1)"),
                    " twice".into(),
                    " (negate)".into(),
                    " M@".into(),
                    "(n) n * 3".into(),
                    "( n )-n".into(),
                ]);
                for _ in 0..g.pick(&[1, 1, 2, 0]) {
                    text!(g, "#define M@{definition}");
                }
            }
        }
        observe_text!(
            g,
            "call",
            "{}",
            g.pick(&["M@(1 + 4)", "(M@)(5)", "M@ /* gap */ (5)", "M@\n(M@(5))"])
        );
    });
}
