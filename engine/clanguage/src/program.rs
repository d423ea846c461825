//! Cases as the files of one program.

use crate::Case;
use crate::construct::Construct as C;
use crate::generate::{Generated, SUFFIX};
use crate::tree::{Stmt, lines};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The line that a program of several cases prints after each one. In a program that is only
/// preprocessed, it is a token.
pub const END_OF_CASE: &str = "end_of_case";

/// In such a program, a comment with its place stands before each case.
const START_OF_CASE: &str = "/* case ";
const MAIN_FILE: &str = "case.c";
const OTHER_FILE: &str = "other.c";

/// What cases can use without defining it, each before those that it uses itself.
const HELPERS: [(&str, &str); 10] = [
    (
        "bits_of",
        "static unsigned long long bits_of(double real) {\n    \
         union { double real; unsigned long long bits; } both;\n    \
         both.real = real;\n    return both.bits;\n}",
    ),
    (
        "TYPE_OF",
        "#define TYPE_OF(e) _Generic(e, _Bool: \"_Bool\", char: \"char\", \\\n    \
         signed char: \"signed char\", unsigned char: \"unsigned char\", short: \"short\", \\\n    \
         unsigned short: \"unsigned short\", int: \"int\", unsigned: \"unsigned\", \\\n    \
         long: \"long\", unsigned long: \"unsigned long\", long long: \"long long\", \\\n    \
         unsigned long long: \"unsigned long long\", float: \"float\", double: \"double\", \\\n    \
         default: \"other\")",
    ),
    (
        "show_tokens",
        "static void show_tokens(const char *text) {\n    printf(\"tokens \");\n    \
         for (; *text; text++)\n        if (*text != ' ') printf(\"%c\", *text);\n    \
         printf(\"\\n\");\n}",
    ),
    // Every case calls it, so it does without `volatile`, which a young compiler may lack.
    (
        "dirty_stack",
        "static void dirty_stack(void) {\n    char bytes[2048];\n    int i;\n    \
         for (i = 0; i < 2048; i++) bytes[i] = 85;\n    bytes[0] = 0;\n    \
         printf(\"%s\", bytes);\n}",
    ),
    // It prints nothing, but saves the vector registers where only an aligned stack has room.
    (
        "on_aligned_stack",
        "static int on_aligned_stack(int n) { return n + printf(\"%.0s\", \"\", 1.0); }",
    ),
    ("step", "static int step(int n) { printf(\"step %d\\n\", n); return n; }"),
    ("opaque", "static int opaque(int n) { return n; }"),
    ("twice", "static int twice(int n) { return 2 * n; }"),
    ("negate", "static int negate(int n) { return -n; }"),
    ("pool", "static int pool[6] = {10, 11, 12, 13, 14, 15};"),
];

/// What a case has besides the items of its main file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Around {
    /// The items after the case's function.
    pub after: Vec<Stmt>,
    /// The items of the second source file.
    pub other_file: Vec<Stmt>,
    /// The path and the text of each file that it includes.
    pub headers: Vec<(String, String)>,
    /// The compiler's arguments.
    pub options: Vec<String>,
    pub encoding: Encoding,
    /// It can only be a program of its own.
    pub is_alone: bool,
    /// It starts on a stack that is not zero, so that a missing store cannot go unseen.
    pub has_dirty_stack: bool,
    /// How many observations it has, and which of them a reduction has left out.
    pub observations: usize,
    pub left_out: BTreeSet<usize>,
}

/// How the main file is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Plain,
    Crlf,
    ByteOrderMark,
    NoFinalNewline,
}

/// A case's share of one source file. It is printed once, since a case is in many programs.
#[derive(Clone, Default)]
pub(crate) struct Share {
    text: String,
    /// Those that it or the case's headers name.
    helpers: BTreeSet<&'static str>,
}

impl Share {
    /// Of the main file, and of the second one.
    pub fn both(Generated { unit, around, .. }: &Generated) -> [Self; 2] {
        let share = |text: String| {
            let texts = around.headers.iter().map(|(_, text)| text).chain([&text]);
            let unspliced = String::from_iter(texts.map(|text| text.replace("\\\n", "")));
            Self { helpers: helpers_in(&unspliced).collect(), text }
        };
        let includes = unit.items.iter().take_while(|it| is_standard_include(it));
        let other = match &around.other_file[..] {
            [] => Self::default(),
            items => share(String::from_iter(includes.map(|it| format!("{it}\n"))) + &lines(items)),
        };
        [share(format!("{unit}{}", lines(&around.after))), other]
    }

    /// The text after the definitions of its helpers.
    fn with_helpers(mut self) -> String {
        for (name, definition) in HELPERS {
            if self.helpers.contains(name) {
                self.helpers.extend(helpers_in(definition));
                self.text.insert_str(0, &format!("{definition}\n"));
            }
        }
        format!("int printf(const char *, ...);\n{}", self.text)
    }
}

/// What a compiler is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    /// The path and the text of each file. The main one comes first, and each `.c` is compiled.
    pub files: Vec<(String, String)>,
    pub options: Vec<String>,
    /// It is only preprocessed.
    pub is_preprocessed: bool,
}

impl Sources {
    pub fn one_file(text: String) -> Self {
        Self { files: vec![(MAIN_FILE.into(), text)], ..Self::default() }
    }

    /// A program that runs `cases` in order. A case that [`Case::is_alone`] must be the only one,
    /// and either all or none are [`Case::is_preprocessed`].
    pub fn of(cases: &[&Case]) -> Self {
        let is_preprocessed = cases.iter().any(|case| case.is_preprocessed());
        let (mut main, mut other, mut calls) = (Share::default(), Share::default(), String::new());
        let (mut headers, mut options) = (Vec::new(), Vec::new());
        for (index, case) in cases.iter().enumerate() {
            let suffix = if cases.len() == 1 { String::new() } else { format!("_{index}") };
            let named = |text: &str| text.replace(SUFFIX, &suffix);
            let around = &case.generated.around;
            let start = if cases.len() == 1 {
                String::new()
            } else {
                format!("{START_OF_CASE}{index} */\n")
            };
            for (file, share) in [&mut main, &mut other].into_iter().zip(&case.shares) {
                if !share.text.is_empty() {
                    file.text.extend([start.clone(), named(&share.text)]);
                    file.helpers.extend(&share.helpers);
                }
            }
            headers.extend(around.headers.iter().map(|(path, text)| (named(path), named(text))));
            options.extend(around.options.iter().map(|it| named(it)));
            if around.has_dirty_stack {
                calls += "    dirty_stack();\n";
            }
            calls += &format!("    test{suffix}();\n");
            match cases.len() {
                1 => {}
                _ if is_preprocessed => main.text += &format!("{END_OF_CASE}\n"),
                _ => calls += &format!("    printf(\"{END_OF_CASE}\\n\");\n"),
            }
        }
        if !is_preprocessed && !cases.iter().any(|case| case.constructs().contains(&C::Main)) {
            main.text += &format!("int main(void) {{\n{calls}    return 0;\n}}\n");
            main.helpers.extend(helpers_in(&calls));
        }
        let main = if is_preprocessed { main.text } else { main.with_helpers() };
        let encoding = cases.first().map(|case| case.generated.around.encoding);
        let mut files = vec![(MAIN_FILE.into(), encoded(main, encoding.unwrap_or_default()))];
        if !other.text.is_empty() {
            files.push((OTHER_FILE.into(), other.with_helpers()));
        }
        files.extend(headers);
        Self { files, options, is_preprocessed }
    }

    /// The place of the case that has a line of a file, in a program of several.
    pub fn case_at(&self, file: &str, line: usize) -> Option<usize> {
        let (_, text) = self.files.iter().find(|(path, _)| file.ends_with(path))?;
        let start =
            text.lines().take(line).filter_map(|it| it.strip_prefix(START_OF_CASE)).last()?;
        start.strip_suffix(" */")?.parse().ok()
    }

    /// A program that any compiler with `construct` builds, and that then returns 0. There is none
    /// for a construct that no compiler does without.
    pub fn plainest(construct: C) -> Option<Self> {
        let (value, header) = ("#define VALUE 0\n", "#include <value.h>");
        let (first_line, files, options): (_, &[_], &[&str]) = match construct {
            C::Plain => (value, &[], &[]),
            C::PreprocessOnly => ("", &[], &[]),
            C::MacroOption => ("", &[], &["-DVALUE=0"]),
            C::PositionIndependent => (value, &[], &["-fPIC"]),
            C::DebugInformation => (value, &[], &["-g"]),
            C::ForcedInclude => ("", &[("value.h", value)], &["-include", "value.h"]),
            C::SearchPath => (header, &[("a/value.h", value)], &["-Ia"]),
            C::SystemFolder => (header, &[("a/value.h", value)], &["-isystem", "a"]),
            C::IncludeNext => (
                header,
                &[("a/value.h", "#include_next <value.h>\n"), ("b/value.h", value)],
                &["-Ia", "-Ib"],
            ),
            C::SeveralFiles => ("extern int VALUE;", &[(OTHER_FILE, "int VALUE = 0;\n")], &[]),
            _ => return construct.plainest_use().map(Self::one_file),
        };
        let mut sources =
            Self::one_file(format!("{first_line}\nint main(void) {{ return VALUE; }}\n"));
        sources.files.extend(files.iter().map(|(path, text)| (path.to_string(), text.to_string())));
        sources.options = options.iter().map(ToString::to_string).collect();
        sources.is_preprocessed = construct == C::PreprocessOnly;
        Some(sources)
    }
}

fn is_standard_include(item: &Stmt) -> bool {
    matches!(item, Stmt::Directive(text) if text.starts_with("#include <") && !text.contains(SUFFIX))
}

fn encoded(text: String, encoding: Encoding) -> String {
    match encoding {
        Encoding::Plain => text,
        Encoding::Crlf => text.replace('\n', "\r\n"),
        Encoding::ByteOrderMark => format!("\u{feff}{text}"),
        Encoding::NoFinalNewline => text.trim_end().into(),
    }
}

fn helpers_in(text: &str) -> impl Iterator<Item = &'static str> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let names = HELPERS.map(|(name, _)| name).join("|");
        Regex::new(&format!(r"\b(?:{names})\b")).expect("the names are plain words")
    });
    let words = NAME.find_iter(text).map(|found| found.as_str());
    words.filter_map(|word| HELPERS.iter().map(|(name, _)| *name).find(|name| *name == word))
}
