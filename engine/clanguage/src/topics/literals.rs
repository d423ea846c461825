//! Tokens: escapes, wide and Unicode literals, numbers, and the many ways to write one program.

use super::crossing::spelled_otherwise;
use super::shared::*;
use super::text::{integer, observe_text};
use super::{Topic, form};
use crate::program::Encoding;

pub static TOPIC: Topic = Topic {
    name: "literals",
    about: "escapes, wide and Unicode literals, numbers, comments, white space and line splices",
    fault: "an octal escape takes a fourth digit",
    share: 3,
    forms: &[
        form(5, &[C::StringLiteral], strings),
        form(3, &[C::CharacterConstant], character),
        form(3, &[C::FloatingLiteral, C::Floating, C::Rounding], real),
        form(4, &[C::Spelling], spelling).not_nested(),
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

fn strings(g: &mut Generator) {
    let prefix = prefix(g);
    let most = if g.uses(C::Concatenation, 0.4) { 3 } else { 1 };
    let prefixed = g.below(most);
    let pieces = g.list(most, most, |g, index| {
        let own = if index == prefixed || g.chance(0.5) { prefix } else { "" };
        let mut text = g.list(0, 3, |g, _| one_character(g, own)).concat();
        let endings =
            ["", "", g.planted("z\\0011", "z\\11"), "z\\18", "/*", "//", "'", "z\\\\u00e9"];
        text += g.pick(&endings);
        prefixed_string(own, &text)
    });
    let (literal, i) = (concatenated(pieces), Expr::token("i", Unsigned));
    observe_size(g, "size", literal.size());
    // C23 gave the elements of a `u8` string another type.
    if prefix != "u8" {
        observe_type(g, "element", &literal.target());
    }
    g.emit(i.declared());
    let text = match g.choose(&[C::Plain, C::Plain, C::StringInitialiser, C::StringPointer]) {
        C::StringInitialiser if prefix.is_empty() => any_object(g, &literal.ty, &literal),
        C::StringPointer if prefix.is_empty() => any_object(g, pointer_to(Char), &literal),
        _ => literal.clone(),
    };
    let is_cast = prefix == "u8" || prefix.is_empty() && !g.take(C::PlainChar);
    let element = if is_cast { text.at(&i).cast(UnsignedChar) } else { text.at(&i) };
    let length = literal.size() / literal.target().bare_size();
    nest(g, |body| counting(&i, length, body), |g| observe(g, "element", element));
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
        let literal = Expr::token(format!("{prefix}'{text}'"), Int);
        observe_type(g, "constant", &literal);
        observe(g, "value", literal);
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
            let size = if ty != Float && g.chance(0.3) { g.between(280, 303) } else { g.below(30) };
            let bare = text.strip_suffix('.').filter(|_| g.chance(0.5)).unwrap_or(&text);
            text = format!("{bare}{letter}{}{size}", g.pick(&["", "-", "+"]));
        }
        let suffix = match ty {
            Float => "f",
            LongDouble => "L",
            _ => "",
        };
        let mut literal = format!("{}{text}{suffix}", if is_hexadecimal { "0x" } else { "" });
        if g.uses(C::BoundaryValue, 0.2) {
            literal = g.pick(&ENDS_OF_REALS).into();
        }
        let mut literal = Expr::token(literal, ty);
        observe_size(g, "size", literal.size());
        if g.uses(C::StaticInitialiser, 0.3) {
            literal = g.object(Storage::Internal, Double, literal);
        }
        observe(g, "value", literal);
    });
}

/// Literals that a compiler must not store as one.
fn similar(g: &mut Generator) {
    let at = |text: &str, index: i32| string(text).at(opaque(index));
    let real = |text: &str| Expr::token(text, if text.ends_with('f') { Float } else { Double });
    let sign = |zero: Expr| (opaque(1) / zero).with(">", 0);
    let reads = g.variant(&[
        (C::Plain, [at(r"ab\0c", 3), at(r"ab\0d", 3), at("ab", 2)]),
        (
            C::Plain,
            [
                concatenated((string(r"\1"), string("1"))).at(opaque(1)),
                at(r"\11", 0),
                at(r"\\11", 0),
            ],
        ),
        (
            C::WideLiteral,
            [at(r"a\0\0\0b", 4), prefixed_string("L", "ab").at(opaque(1)), at("ab", 1)],
        ),
        (C::SpecialReal, [real("0.0"), -real("0.0"), -real("0.0f")].map(sign)),
        (C::Float, ["0.5", "0.5f", "0.25f"].map(|it| opaque(8) * real(it))),
        (C::Rounding, ["1.0000001e9", "1.0000002e9", "1e9f"].map(|it| opaque(1) * real(it))),
    ]);
    let first = g.below(reads.len());
    reads.iter().cycle().skip(first).take(3).for_each(|read| observe(g, "value", read));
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
    g.write(Scope::File, "#define SPLICED@ 1 + \\\n    2 // a comment".into());
    observe_text!(g, "spliced", "SPLICED@ + sizeof \"a\\\nb\"");
    spelling(g);
}

/// Tokens with no space between them: each is as long as it can be.
fn adjacent_tokens(g: &mut Generator) {
    let [a, b, e, narrow, wide] = names(Int, ["a", "b", "e", "u8", "L"]);
    let (c, p) = (Expr::token("c", array_of(Int, 2)), Expr::token("p", pointer_to(Int)));
    g.emit(together((
        a.is(5),
        b.is(3),
        c.is(braces((1, 2))),
        p.is(c),
        e.is(7),
        narrow.is(1),
        wide.is(2),
    )));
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
        g.show("value", integer(text));
    });
    observe(g, "changed", a * 100 + b * 10 + e);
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
    let ending = g.name("");
    let both =
        |start: &str| ["a", "b"].map(|letter| Expr::token(format!("{start}{letter}{ending}"), Int));
    let ([first, second], [a, b]) = (both(declared), both(used));
    g.emit_in(scope, together((first.is(1), second.is(2))).prefixed("static"));
    observe(g, "values", a * 10 + b);
}
