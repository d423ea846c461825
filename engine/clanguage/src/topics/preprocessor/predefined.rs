//! Line numbers and predefined macros.

use crate::topics::shared::*;
use crate::topics::text::{integer, observe_text, string_text, text};

/// `__LINE__` counts physical lines, whatever joins or hides them.
pub(super) fn line_numbers(g: &mut Generator) {
    text!(g, "#define HERE@ __LINE__");
    text!(g, "#define SAME@(x) x");
    text!(g, "#define JOIN@(x) 1 ## x");
    text!(g, "#define PASTED@(x) JOIN@(x)");
    let number = g.pick(&[100, 1, 32768, 70000]);
    let (directive, has_name) = g.variant(&[
        (C::Plain, (format!("#line {number}"), false)),
        (C::Plain, (format!("#line 0{number} \"other.c\""), true)),
        (C::Macro, (format!("#line SAME@({number}) SAME@(\"a\\\\b.c\")"), true)),
        (C::LineMarker, (format!("# {number} \"marked.c\""), true)),
    ]);
    text!(g, "{directive}");
    g.list(1, 4, |g, _| {
        let filler = g.variant(&[
            (C::Plain, ""),
            (C::Comment, "/* one\ntwo */"),
            (C::Comment, "// one \\\ntwo"),
            (C::LineSplice, "(void)\"one\\\ntwo\";"),
            (C::LineSplice, "#undef \\\nNEVER_DEFINED"),
            (C::ConditionalGroup, "#if 0\n#line 5\n#endif"),
            (C::FunctionMacro, "SAME@(\n;\n)"),
        ]);
        text!(g, "{filler}");
        let line = g.variant(&[
            (C::Plain, "__LINE__"),
            (C::Macro, "HERE@"),
            (C::FunctionMacro, "SAME@(__LINE__)"),
            (C::Pasting, "PASTED@(__LINE__)"),
            (C::SplicedLineNumber, "\\\n __LINE__"),
            (C::SplicedLineNumber, "0 +\\\n\\\n0 + __LINE__"),
            (C::Comment, "/*\n*/ __LINE__"),
        ]);
        observe_text!(g, "line", "{line}");
    });
    if has_name {
        g.print("file", "%s", string_text("__FILE__"));
    }
}

pub(super) fn macros(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        match g.choose(&[
            C::Plain,
            C::Plain,
            C::Counter,
            C::HasFeature,
            C::HasInclude,
            C::TargetMacro,
            C::ComputedInclude,
        ]) {
            C::Counter => {
                let (name, twice) = (g.name("c"), g.name("TWICE"));
                text!(g, "#define {twice}(x) ((x) - (x))");
                text!(g, "enum {{ {name} = __COUNTER__ }};");
                g.show("expanded-once", integer(&format!("{twice}(__COUNTER__)")));
                observe_text!(g, "counter", "__COUNTER__ - {name}");
            }
            kind @ (C::HasFeature | C::HasInclude) => {
                let test = g.pick(&match kind {
                    C::HasInclude => [
                        "__has_include(<stddef.h>)",
                        "__has_include(\"missing.h\")",
                        "defined __has_include",
                        "__has_include(<no/such.h>) || 0",
                    ],
                    _ => [
                        "__has_attribute(packed)",
                        "__has_attribute(missing)",
                        "__has_attribute(__aligned__)",
                        "__has_builtin(__builtin_missing)",
                    ],
                });
                text!(g, "#if {test}\n    step(1);\n#else\n    step(0);\n#endif");
            }
            C::TargetMacro => {
                let text = g.pick(&[
                    "__SIZEOF_POINTER__",
                    "__SIZEOF_LONG__",
                    "__CHAR_BIT__",
                    "__INT_MAX__",
                    "__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__",
                    "(__SIZE_TYPE__)-1 / 2",
                    "sizeof(__WCHAR_TYPE__)",
                    "sizeof(__PTRDIFF_TYPE__)",
                ]);
                observe_size(g, "target", integer(text));
            }
            C::ComputedInclude => {
                let name = g.name("HEADER");
                let (definition, call) = g.pick(&[
                    (" <stddef.h>", ""),
                    (" \"stddef.h\"", ""),
                    ("(x) #x", "(stddef.h)"),
                    ("(x, y) <x ## y.h>", "(std, def)"),
                ]);
                let directive = format!("#define {name}{definition}\n#include {name}{call}");
                g.write(Scope::File, directive);
                observe_size(
                    g,
                    "included",
                    type_name(Type::from(Long).typedef("ptrdiff_t")).size(),
                );
            }
            _ => {
                let text = g.pick(&[
                    "__STDC__",
                    "__STDC_HOSTED__",
                    "__STDC_VERSION__ >= 199901L",
                    "sizeof __DATE__",
                    "sizeof __TIME__",
                    "__TIME__[2]",
                    "sizeof(\"a\" __FILE__) - sizeof __FILE__",
                ]);
                observe_text!(g, "standard", "{text}");
            }
        }
    });
}
