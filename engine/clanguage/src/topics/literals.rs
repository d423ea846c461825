//! Tokens: escapes, wide and Unicode literals, numbers, and the many ways to write one program.

use super::crossing::spelled_otherwise;
use super::shared::*;
use super::{Topic, form};
use crate::program::Encoding;

pub static TOPIC: Topic = Topic {
    name: "literals",
    about: "escapes, wide and Unicode literals, numbers, comments, white space and line splices",
    fault: "an octal escape takes a fourth digit",
    share: 3,
    forms: &[
        form(5, &[C::StringLiteral], string),
        form(3, &[C::CharacterConstant], character),
        form(3, &[C::FloatingLiteral, C::Floating, C::Rounding], real),
        form(4, &[C::Spelling], spelling),
        form(2, &[C::Spelling], adjacent_tokens),
        form(1, &[C::FileEncoding], encoding).unmoved(),
        form(1, &[C::SimilarLiterals], similar),
        form(1, &[C::Identifier], identifier),
    ],
};

/// One character of a literal with the given prefix. No such text runs into the next.
fn one_character(g: &mut Generator, prefix: &str) -> &'static str {
    let is_narrow = matches!(prefix, "" | "u8");
    let kinds = [
        C::Plain,
        C::SimpleEscape,
        C::NumericEscape,
        C::NumericEscape,
        C::UniversalCharacter,
        C::Utf8Source,
        C::EscapeE,
    ];
    match g.choose(&kinds) {
        C::SimpleEscape => {
            g.pick(&["\\n", "\\a", "\\b", "\\f", "\\r", "\\t", "\\v", "\\\\", "\\'", "\\\"", "\\?"])
        }
        C::NumericEscape if !is_narrow && g.chance(0.4) => g.pick(&["\\x1234", "\\777", "\\xffff"]),
        C::NumericEscape => {
            g.pick(&["\\0", "\\7", "\\33", "\\101", "\\377", "\\x7", "\\x41", "\\xfF", "\\x00080"])
        }
        C::UniversalCharacter if !prefix.is_empty() || g.take(C::Utf8Source) => {
            g.pick(&["\\u00e9", "\\u20AC", "\\U0001F600", "\\u0024"])
        }
        C::Utf8Source => g.pick(&["é", "€", "😀"]),
        C::EscapeE => "\\e",
        _ => g.pick(&["z", " ", "%", "#", "{", ";", "/", "*", ",", "?", "~"]),
    }
}

fn prefix(g: &mut Generator) -> &'static str {
    g.variant(&[
        (C::Plain, ""),
        (C::Plain, ""),
        (C::Plain, ""),
        (C::WideLiteral, "L"),
        (C::UnicodeLiteral, "u"),
        (C::UnicodeLiteral, "U"),
        (C::UnicodeLiteral, "u8"),
    ])
}

fn string(g: &mut Generator) {
    let prefix = prefix(g);
    let most = if g.uses(C::Concatenation, 0.4) { 3 } else { 1 };
    let prefixed = g.below(most);
    let pieces = g.list(most, most, |g, index| {
        let own = if index == prefixed || g.chance(0.5) { prefix } else { "" };
        let mut text = g.list(0, 3, |g, _| one_character(g, own)).concat();
        let endings =
            ["", "", g.planted("z\\0011", "z\\11"), "z\\18", "/*", "//", "'", "z\\\\u00e9"];
        text += g.pick(&endings);
        format!("{own}\"{text}\"")
    });
    let literal = pieces.join(" ");
    show_size!(g, "size", "sizeof({literal})");
    // C23 gave the elements of a `u8` string another type.
    if prefix != "u8" {
        show_type(g, "element", &format!("*{literal}"));
    }
    local!(g, "unsigned i;");
    let text = match g.choose(&[C::Plain, C::Plain, C::StringInitialiser, C::StringPointer]) {
        C::StringInitialiser if prefix.is_empty() => {
            let storage = g.storage();
            g.object(storage, &Type::from(Scalar::Char).array_of(Length::Unknown), Some(&literal))
        }
        C::StringPointer if prefix.is_empty() => {
            let storage = g.storage();
            g.object(storage, &Type::from(Scalar::Char).pointer(), Some(&literal))
        }
        _ => literal.clone(),
    };
    let cast = if matches!(prefix, "" | "u8") && (prefix == "u8" || !g.take(C::PlainChar)) {
        "(unsigned char)"
    } else {
        ""
    };
    nest(g, &format!("for (i = 0; i < sizeof({literal}) / sizeof *{literal}; i++) "), "", |g| {
        show!(g, "element", "{cast}{text}[i]")
    });
}

fn character(g: &mut Generator) {
    g.list(1, 3, |g, _| {
        let prefix = Some(prefix(g)).filter(|it| *it != "u8").unwrap_or("");
        let mut text = one_character(g, prefix).to_string();
        let is_beyond_ascii =
            !text.is_ascii() || text.starts_with("\\u") || text.starts_with("\\U");
        let needs_32_bits = text == "😀" || text.starts_with("\\U");
        if prefix.is_empty() && is_beyond_ascii || prefix == "u" && needs_32_bits {
            text = "\"".into();
        }
        if prefix.is_empty() && g.uses(C::MultiCharacter, 0.15) {
            text = format!("{}{text}", g.pick(&["a", "ab", "\\n\\1z"]));
        }
        if prefix.is_empty() && text.starts_with('\\') && !g.take(C::PlainChar) {
            text = "\\n".into();
        }
        let literal = format!("{prefix}'{text}'");
        show_type(g, "constant", &literal);
        show!(g, "value", "{literal}");
    });
}

/// The least and the greatest reals, and some that are rounded wrongly if they are rounded twice.
const ENDS_OF_REALS: [&str; 10] = [
    "4.9406564584124654e-324",
    "2.2250738585072011e-308",
    "1.7976931348623157e308",
    "0x1p-1074",
    "1.40129846e-45f",
    "3.40282347e38f",
    "1.00000005960464477539062501f",
    "9007199254740993.0000000000000001",
    "0x1.00000100000000001p0f",
    "0.000000000000000000000000000000001e33",
];

/// Decimal and hexadecimal reals, which must be rounded correctly and only once.
fn real(g: &mut Generator) {
    g.list(1, 3, |g, _| {
        let is_hexadecimal = g.uses(C::HexadecimalFloat, 0.25);
        let alphabet = if is_hexadecimal { "1234567890abcdeF" } else { "1234567890" };
        let digits = |g: &mut Generator, most: usize| -> String {
            let count = g.below(most + 1);
            (0..count).map(|_| char::from(alphabet.as_bytes()[g.below(alphabet.len())])).collect()
        };
        let most = if g.uses(C::Rounding, 0.5) { 22 } else { 2 };
        let (whole, fraction) = (digits(g, 3), digits(g, most));
        let mut text = if whole.is_empty() && fraction.is_empty() {
            "1.".into()
        } else {
            format!("{whole}.{fraction}")
        };
        let ty = g.floating_type();
        if is_hexadecimal || g.chance(0.5) {
            let letter = g.pick(if is_hexadecimal { &["p", "P"] } else { &["e", "E"] });
            let size = if ty != Scalar::Float && g.chance(0.3) {
                g.between(280, 303)
            } else {
                g.below(30)
            };
            let bare = text.strip_suffix('.').filter(|_| g.chance(0.5)).unwrap_or(&text);
            text = format!("{bare}{letter}{}{size}", g.pick(&["", "-", "+"]));
        }
        let suffix = match ty {
            Scalar::Float => "f",
            Scalar::LongDouble => "L",
            _ => "",
        };
        let mut literal = format!("{}{text}{suffix}", if is_hexadecimal { "0x" } else { "" });
        if g.uses(C::BoundaryValue, 0.2) {
            literal = g.pick(&ENDS_OF_REALS).into();
        }
        show_size!(g, "size", "sizeof({literal})");
        match g.uses(C::StaticInitialiser, 0.3) {
            true => {
                let name = g.object(Storage::Internal, &Scalar::Double.into(), Some(&literal));
                observe(g, "value", ty, &name);
            }
            false => observe(g, "value", ty, &literal),
        }
    });
}

/// Literals that a compiler must not store as one.
fn similar(g: &mut Generator) {
    let reads = g.variant(&[
        (C::Plain, ["\"ab\\0c\"[opaque(3)]", "\"ab\\0d\"[opaque(3)]", "\"ab\"[opaque(2)]"]),
        (C::Plain, ["\"\\1\" \"1\"[opaque(1)]", "\"\\11\"[opaque(0)]", "\"\\\\11\"[opaque(0)]"]),
        (C::WideLiteral, ["\"a\\0\\0\\0b\"[opaque(4)]", "L\"ab\"[opaque(1)]", "\"ab\"[opaque(1)]"]),
        (C::SpecialReal, ["opaque(1) / 0.0 > 0", "opaque(1) / -0.0 > 0", "opaque(1) / -0.0f > 0"]),
        (C::Float, ["opaque(8) * 0.5", "opaque(8) * 0.5f", "opaque(8) * 0.25f"]),
        (C::Rounding, ["opaque(1) * 1.0000001e9", "opaque(1) * 1.0000002e9", "opaque(1) * 1e9f"]),
    ]);
    let first = g.below(reads.len());
    reads.iter().cycle().skip(first).take(3).for_each(|read| show!(g, "value", "{read}"));
}

/// Ordinary statements, written with other white space, comments, splices, digraphs or macros.
fn spelling(g: &mut Generator) {
    let statements = g.sealed(|g| match g.chance(0.5) {
        true => {
            g.list(1, 2, |g, _| g.declaration());
            g.statement();
            g.checkpoints(Scope::Block);
        }
        false => {
            let expression = g.expression(Mode::RUN_TIME, 1);
            use_at_run_time(g, expression);
        }
    });
    let statements = spelled_otherwise(g, statements);
    g.items(Scope::Block).extend(statements);
}

fn encoding(g: &mut Generator) {
    g.around.is_alone = true;
    g.around.encoding = g.pick(&[
        Encoding::Crlf,
        Encoding::Crlf,
        Encoding::ByteOrderMark,
        Encoding::NoFinalNewline,
    ]);
    global!(g, "#define SPLICED@ 1 + \\\n    2 // a comment");
    show!(g, "spliced", "SPLICED@ + sizeof \"a\\\nb\"");
    spelling(g);
}

/// Tokens with no space between them: each is as long as it can be.
fn adjacent_tokens(g: &mut Generator) {
    local!(g, "int a = 5, b = 3, c[2] = {{1, 2}}, *p = c, e = 7, u8 = 1, L = 2;");
    g.list(1, 3, |g, _| {
        let text = g.variant(&[
            (C::Plain, "a+++b"),
            (C::Plain, "a-- -b"),
            (C::Plain, "a-->b"),
            (C::Plain, "a- -b+ +e"),
            (C::Plain, "a/ *p"),
            (C::Plain, "a&&&b!=0"),
            (C::Plain, "a<b?c[1]:e"),
            (C::Plain, "0xe +e-0xE -1"),
            (C::Plain, "u8+L+sizeof\"a\"-sizeof(L)+sizeof L"),
            (C::Plain, "e=-1"),
            (C::Floating, "1.e+1+.5e1+08.5+0e0"),
            (C::Floating, "a?.5:1."),
            (C::HexadecimalFloat, "0x.8p1+0x1.P+2+0xep-1"),
            (C::Comment, "a//*\n+b"),
            (C::Comment, "a/**//b"),
            (C::Comment, "a-/**/-b"),
            (C::Digraph, "c<:1:>%c<:0:>"),
        ]);
        g.show("value", Scalar::Int, text);
    });
    show!(g, "changed", "a * 100 + b * 10 + e");
}

fn identifier(g: &mut Generator) {
    let (significant, longer) = ("long_".repeat(11), "long_".repeat(60));
    let (declared, used) = g.variant(&[
        (C::Plain, (&*significant, &*significant)),
        (C::LongIdentifier, (&*longer, &*longer)),
        (C::Plain, ("int_", "int_")),
        (C::DollarSign, ("a$b", "a$b")),
        (C::UniversalCharacter, ("caf\\u00e9", "caf\\U000000E9")),
        (C::Utf8Identifier, ("café", "café")),
        (C::Utf8Identifier, ("π", "\\u03c0")),
    ]);
    let scope = g.storage().scope();
    g.write(scope, format!("static int {declared}a@ = 1, {declared}b@ = 2;"));
    show!(g, "values", "{used}a@ * 10 + {used}b@");
}
