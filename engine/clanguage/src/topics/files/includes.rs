//! Which file an `#include` finds, and how often it is read.

use crate::topics::shared::*;
use crate::topics::text::{observe_text, string_text, text};

/// Two headers with the same text may count as one, so each has its path in a comment.
fn header(g: &mut Generator, path: &str, text: &str) {
    let text = format!("/* {path} */\n{text}");
    let text = match g.uses(C::FileEncoding, 0.05) {
        true => g.pick(&[
            format!("{text}\n").replace('\n', "\r\n"),
            format!("\u{feff}{text}\n"),
            format!("{text} // last"),
            text,
        ]),
        false => text + "\n",
    };
    g.around.headers.push((path.into(), text));
}

/// An `#include` of `path` in quotes, in one of its spellings.
fn quoted(g: &mut Generator, path: &str) -> String {
    let name = g.name("PATH");
    g.variant(&[
        (C::Plain, format!("#include \"{path}\"")),
        (C::Plain, format!("#include \"{path}\"")),
        (C::Plain, format!("#include \"./{path}\"")),
        (C::WhiteSpace, format!("  #  include\"{path}\"\t")),
        (C::Comment, format!("#include /* a */ \"{path}\" /* b\n*/")),
        (C::ComputedInclude, format!("#define {name} \"{path}\"\n#include {name}")),
    ])
}

/// One header, included several times and by several paths, with what may pass for a guard.
pub fn repeated(g: &mut Generator) {
    let (start, end) = ("#ifndef GUARD@\n#define GUARD@\nstep(1);", "#endif");
    let text = g.variant(&[
        (C::Plain, format!("{start}\n{end}")),
        (C::Plain, format!("{start}\n{end}")),
        (C::Plain, format!("{start}\n{end}\nstep(2);")),
        (C::Plain, format!("step(2);\n{start}\n{end}")),
        (C::Plain, format!("{start}\n#else\nstep(2);\n{end}")),
        (C::Plain, format!("{start}\n#elif 1\nstep(2);\n{end}")),
        (C::Plain, format!("{start}\n{end}\n#if 1\nstep(2);\n{end}")),
        (C::Plain, format!("{start}\n#include \"h.h\"\n{end}")),
        (C::Plain, format!("#ifndef GUARD@\n#define OTHER@\nstep(1);\n{end}")),
        (
            C::DefinedOperator,
            format!("#if !defined GUARD@ || AGAIN@\n#define GUARD@\nstep(1);\n{end}"),
        ),
        (C::PragmaOnce, "#pragma once\nstep(1);".into()),
        (C::PragmaOnce, "#pragma once\nstep(1);".into()),
        (C::PragmaOnce, "step(1);\n#pragma once\n#include \"../a@/h.h\"".into()),
        (C::PragmaOnce, "#if 0\n#pragma once\n#endif\nstep(1);".into()),
    ]);
    header(g, "a@/h.h", &text);
    header(g, "a@/b/through.h", "#include \"../h.h\"");
    g.list(2, 4, |g, _| {
        let path = g.pick(&["a@/h.h", "a@/h.h", "a@/b/through.h", "a@/b/../h.h", "a@/./h.h"]);
        let directive = quoted(g, path);
        g.write(Scope::Block, directive);
        let change = g.pick(&["", "", "#undef GUARD@", "#undef AGAIN@\n#define AGAIN@ 1"]);
        text!(g, "{}", format!("step(0);\n{}", g.planted(change, "")).trim_end());
    });
}

/// Headers of one name in several folders. A name in quotes is looked for beside its includer.
pub fn relative(g: &mut Generator) {
    let folders = ["a@", "a@/b", "c@"];
    for (index, folder) in folders.iter().enumerate() {
        header(g, &format!("{folder}/last.h"), &format!("step({index});"));
    }
    let last = g.pick(&["last.h", "b/last.h", "../c@/last.h", "b/../last.h"]);
    let inner = quoted(g, last);
    let text = g.variant(&[
        (C::Plain, inner.clone()),
        (C::Plain, format!("{inner}\n#include \"last.h\"")),
        (C::LineNumber, format!("#line 50 \"c@/renamed.h\"\n{inner}\nstep(__LINE__);")),
        (
            C::HasInclude,
            format!(
                "#if __has_include(\"b/last.h\") && !__has_include(\"a@/last.h\")\n{inner}\n#endif"
            ),
        ),
        (
            C::ConditionalGroup,
            format!("#ifndef DEEP@\n#define DEEP@\n#include \"first.h\"\n#else\n{inner}\n#endif"),
        ),
    ]);
    header(g, "a@/first.h", &text);
    let is_renumbered = g.uses(C::LineNumber, 0.6);
    if is_renumbered {
        text!(g, "#line 10 \"main.c\"");
    }
    let directive = quoted(g, "a@/first.h");
    g.write(Scope::Block, directive);
    if is_renumbered {
        observe_text!(g, "line", "__LINE__");
        g.print("file", "%s", string_text("__FILE__"));
    }
    if g.chance(0.4) {
        header(g, "list@.h", "ITEM@(1) ITEM@(2)");
        text!(g, "#define ITEM@(n) n * 10,\nint items[] = {{\n#include \"list@.h\"");
        text!(g, "#undef ITEM@\n#define ITEM@(n) -n,\n#include \"list@.h\"\n}};");
        observe_text!(g, "items", "items[1] + items[3]");
    }
}

/// Headers of one name in the folders of `-I`, which are searched in order.
pub fn searched(g: &mut Generator) {
    let mut has_next = false;
    let mut options = g.list(2, 3, |g, index| {
        let is_there = index == 0 || g.chance(0.7);
        let next = if has_next && g.uses(C::IncludeNext, 0.7) {
            g.pick(&["\n#include_next <h@.h>", "\n#include_next \"h@.h\""])
        } else {
            ""
        };
        let folder = format!("in{index}@");
        // A folder of that name is no header.
        let file = if is_there { "h@.h" } else { g.pick(&["other.h", "h@.h/other.h"]) };
        header(g, &format!("{folder}/{file}"), &format!("step({index});{next}"));
        has_next |= is_there;
        // The folders of `-isystem` come after all those of `-I`.
        match index == 0 && g.uses(C::SystemFolder, 0.25) {
            true => vec!["-isystem".into(), folder],
            false => g.pick(&[
                vec![format!("-I{folder}")],
                vec!["-I".into(), folder.clone()],
                vec![format!("-I./{folder}/")],
                vec![format!("-I{folder}"), "-Inowhere".into(), format!("-I{folder}")],
            ]),
        }
    });
    options.reverse();
    if options[options.len() - 1][0] == "-isystem" {
        options.rotate_right(1);
    }
    g.around.options.extend(options.concat());
    let is_beside = g.uses(C::RelativeInclude, 0.3);
    if is_beside {
        header(g, "h@.h", "step(9);");
    }
    g.list(1, 2, |g, _| text!(g, "#include {}\nstep(10);", g.pick(&["<h@.h>", "\"h@.h\""])));
}

/// `-D`, `-U` and `-include` take effect in their order, before the first line.
pub fn defined_by_options(g: &mut Generator) {
    g.list(1, 3, |g, _| {
        let name = g.name("M");
        let (definition, call) = g.pick(&[("", ""), ("=7", ""), ("=", " + 2"), ("=1 + 2", " * 3"), ("=1==1", ""), ("(x)=x*2", "(4)"), ("=\"a b\"", "[1]")]);
        let mut options = g.pick(&[vec![format!("-D{name}{definition}")], vec!["-D".into(), format!("{name}{definition}")]]);
        match g.below(4) {
            1 => options.push(format!("-U{name}")),
            2 => drop(options.splice(0..0, [format!("-D{name}=0"), format!("-U{name}")])),
            _ => {}
        }
        g.around.options.extend(options);
        text!(g, "#ifdef {name}\nstep({name}{call});\n#else\nstep(-1);\n#endif");
        if g.uses(C::ForcedInclude, 0.2) {
            header(g, &format!("{name}.h"), &format!("#ifdef {name}\nenum {{ seen_{name} = 1 }};\n#else\nenum {{ seen_{name} }};\n#endif"));
            g.around.options.extend(["-include".into(), format!("{name}.h")]);
            observe_text!(g, "seen", "seen_{name}");
        }
    });
}
