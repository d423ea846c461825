//! Structs and unions with bit-fields, packed in each way.

use super::*;

/// A random struct or union, perhaps packed.
pub fn laid_out(g: &mut Generator, room: usize) -> Type {
    let bytes = g.pick(&[1, 2, 4, 8]);
    let pragmas = g.uses(C::PragmaPack, 0.4).then(|| {
        g.pick(&[
            (vec![format!("{bytes}")], ""),
            (vec![format!("push, {bytes}")], "pop"),
            (vec!["push".into(), format!("{bytes}")], "pop"),
            (vec![format!("push, {bytes}"), "push, 1".into(), "pop".into()], "pop"),
        ])
    });
    for arguments in pragmas.iter().flat_map(|it| &it.0) {
        g.write(Scope::File, format!("#pragma pack({arguments})"));
    }
    let kind = if g.uses(C::Union, 0.15) { RecordKind::Union } else { RecordKind::Struct };
    let ty = match g.uses(C::BitField, 0.5) {
        true => {
            let members = g.list(2, 4, |g, index| {
                match g.choose(&[C::Plain, C::BitField, C::BitField, C::UnnamedBitField]) {
                    C::UnnamedBitField if index > 0 => {
                        let field = g.bit_field();
                        Member { name: None, width: g.pick(&[field.width, Some(0)]), ..field }
                    }
                    C::Plain => Member::new(g.local_name("m"), g.object_type(2)),
                    _ => g.bit_field(),
                }
            });
            let mut record = Record::new(kind, None, members);
            record.attributes.packed = g.uses(C::Packed, 0.25);
            g.record(record)
        }
        false => g.record_type(kind, room),
    };
    if let Some((_, last)) = pragmas {
        g.write(Scope::File, format!("#pragma pack({last})"));
    }
    ty
}
