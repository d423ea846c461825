//! Arrays of narrow and wide characters, from strings and from what only looks like one.

use super::writer::fitting_string;
use crate::topics::shared::*;

pub fn characters(g: &mut Generator) {
    let (prefix, element) = g.variant(&[
        (C::Plain, ("", Char.into())),
        (C::Plain, ("", Char.into())),
        (C::Plain, ("", Char.into())),
        (C::Plain, ("", UnsignedChar.into())),
        (C::Plain, ("", qualified(Const, SignedChar))),
        (C::WideLiteral, ("L", Type::from(Int).typedef("wchar_t"))),
        (C::UnicodeLiteral, ("u", UnsignedShort.into())),
        (C::UnicodeLiteral, ("U", Unsigned.into())),
        (C::UnicodeLiteral, ("u8", Char.into())),
    ]);
    if prefix == "L" {
        g.include("stddef.h");
    }
    let (room, storage) = (g.between(1, 6), g.storage());

    let row = |g: &mut Generator| {
        let text = fitting_string(g, prefix, room);
        match g.sometimes(0.6, &[C::BracedScalar, C::StringSubscript, C::Concatenation]) {
            C::BracedScalar => braces(text),
            C::StringSubscript
                if storage == Storage::Automatic
                    || prefix.is_empty() && g.take(C::FoldedConstant) =>
            {
                braces(text.at(0))
            }
            C::Concatenation => concatenated((string(""), text)).into(),
            _ => text.into(),
        }
    };
    let length = if g.uses(C::InferredLength, 0.4) { Length::Unknown } else { Length::Fixed(room) };
    let (array, holders) =
        (array_of(&element, room), [C::MultidimensionalArray, C::MultidimensionalArray, C::Struct]);
    let (ty, initialiser) = match g.sometimes(0.5, &holders) {
        C::Struct => {
            let ty = g.struct_of(vec![Member::new("a", &array), Member::new("b", array)]);
            let (first, second) = (row(g), row(g));
            let in_order = braces((&first, &second));
            let reversed = braces((designated(".b", second), designated(".a", first)));
            (ty, g.variant(&[(C::Plain, in_order), (C::Designator, reversed)]))
        }
        C::MultidimensionalArray => (open_array(array), braces(g.list(1, 3, |g, _| row(g)))),
        _ => (element.clone().array_of(length), row(g)),
    };
    let (object, i) = (g.object(storage, ty, initialiser), Expr::token("i", Unsigned));
    observe_size(g, "size", object.size());
    g.emit(i.declared());
    let element = qualified(Const, element);
    let count = object.bare_size() / null(&element).target().bare_size();
    let each = object.address().cast(element.pointer()).at(&i);
    nest(g, |body| counting(&i, count, body), |g| observe(g, "element", each));
}
