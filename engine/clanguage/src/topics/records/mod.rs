//! Structs and unions in use: bit-fields, copies, overlays and flexible array members.

use super::evaluation::update_repeatedly;
use super::extensions::on_members;
use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "records",
    about: "bit-fields, struct copies, unions, flexible array members, packing and alignment",
    fault: "a struct copy leaves out its last byte",
    share: 4,
    forms: &[
        form(3, &[C::BitField], bit_field_updates),
        form(3, &[C::BitFieldGroup, C::BitField], bit_field_group),
        form(3, &[C::StructCopy], copy),
        form(1, &[C::Representation, C::Union], overlay),
        form(1, &[C::FlexibleArray], flexible),
        form(1, &[C::LinkedStructs], linked),
        form(3, &[C::Layout], layout),
        form(2, &[C::Representation], bytes),
        form(6, &[C::LayoutAttribute], on_members),
    ],
};

fn bit_field_updates(g: &mut Generator) {
    let slot = Slot::new(g, Scalar::Int, true);
    update_repeatedly(g, &slot);
}

/// Neighbouring bit-fields, written in any order or initialised together.
fn bit_field_group(g: &mut Generator) {
    let members = g.list(2, 5, |g, _| match g.uses(C::NarrowInteger, 0.15) {
        true => Member::new(g.local_name("m"), g.integer_type()),
        false => {
            let field = g.bit_field();
            let scalar = field.ty.scalar().unwrap_or(Scalar::Int);
            let is_signed = scalar == Scalar::Int && g.chance(0.4);
            let ty = if is_signed { field.ty.typedef("signed") } else { g.spelled(scalar) };
            Member { ty, ..field }
        }
    });
    let mut values: Vec<_> = members
        .iter()
        .map(|it| {
            (it.name.clone().unwrap_or_default(), {
                let width = it.width.filter(|_| !g.take(C::Wrapping));
                literal(g, it.ty.scalar().unwrap_or(Scalar::Int), width)
            })
        })
        .collect();
    let mut record = Record::new(RecordKind::Struct, None, members);
    record.attributes.packed = g.uses(C::Packed, 0.2);
    let (ty, storage) = (g.record(record), g.storage());
    let list: Vec<_> = values.iter().map(|(_, value)| value.to_string()).collect();
    let name = match g.uses(C::Initialiser, 0.4) {
        true => g.object(storage, &ty, Some(&format!("{{{}}}", list.join(", ")))),
        false => {
            let name = g.object(storage, &ty, None);
            values.rotate_left(g.below(list.len()));
            let holder = match g.uses(C::Pointer, 0.5) && g.take(C::AddressOf) {
                true => g.variable(ty.clone().pointer(), &format!("&{name}")) + "->",
                false => format!("{name}."),
            };
            for (member, value) in &values {
                g.show("assigned", Scalar::Int, &format!("{holder}{member} = {value}"));
            }
            name
        }
    };
    show_leaves(g, "field", &ty, &name);
}

/// A copy of any size must take every byte, and no byte more.
fn copy(g: &mut Generator) {
    let length = if g.chance(0.8) { g.between(1, 40) } else { g.pick(&[64, 129, 1000, 4099]) };
    let element = g.variant(&[
        (C::Plain, Scalar::UnsignedChar),
        (C::Plain, Scalar::UnsignedChar),
        (C::NarrowInteger, Scalar::Short),
        (C::Float, Scalar::Float),
    ]);
    let ty = g.struct_of(vec![Member::new("m", Type::from(element).array(length))]);
    let storage = g.storage();
    let all = g.object(storage, &ty.clone().array(3), Some("{0}"));

    local!(g, "{ty} source, *p = {all};");
    local!(g, "int i, sum = 0;");
    local!(g, "for (i = 0; i < {length}; i++) source.m[i] = i % 100 + 1;");
    let value = match g.choose(&[C::Plain, C::Plain, C::Argument, C::Return]) {
        C::Argument if g.take(C::StructArgument) => {
            global!(
                g,
                "static {ty} pass@(int before, {ty} x, int after) {{ x.m[0] += after - before; return x; }}"
            );
            "pass@(1, source, 2)"
        }
        C::Return if g.take(C::StructArgument) => {
            global!(g, "static {ty} fetch@({ty} *x) {{ return *x; }}");
            "fetch@(&source)"
        }
        _ => "source",
    };
    local!(g, "{} = {value};", g.pick(&[&format!("{all}[1]"), "p[1]", "*++p"]));
    if g.planted(false, true) {
        local!(g, "{all}[1].m[{}] = 0;", length - 1);
    }
    local!(g, "for (i = 0; i < {length}; i++) sum += {all}[1].m[i];");
    show!(g, "sum", "sum");
    show!(g, "neighbours", "{all}[0].m[{}] + {all}[2].m[0]", length - 1);
}

/// A union's member, read as the bytes of another.
fn overlay(g: &mut Generator) {
    let scalar = g.arithmetic_type().clamp(Scalar::SignedChar, Scalar::Double);
    let bytes =
        Member::new("bytes", Type::from(Scalar::UnsignedChar).array(scalar.bytes() as usize));
    let union = Record::new(RecordKind::Union, None, vec![bytes, Member::new("whole", scalar)]);
    let ty = match g.uses(C::AnonymousMember, 0.4) {
        true => g.struct_of(vec![Member::new("tag", Scalar::Char), Member::unnamed(union)]),
        false => g.record(union),
    };
    let (value, storage) = (literal(g, scalar, None), g.storage());
    let name = g.object(storage, &ty, None);
    match is_union_cast(g, &ty) {
        true => local!(g, "{name} = ({ty})({}){};", scalar.name(), value.operand()),
        false => local!(g, "{name}.whole = {value};"),
    }
    show!(g, "byte", "{name}.bytes[{}]", g.below(scalar.bytes() as usize));
    local!(g, "{name}.bytes[0] ^= 1;");
    observe(g, "whole", scalar, &format!("{name}.whole"));
}

fn is_union_cast(g: &mut Generator, ty: &Type) -> bool {
    ty.record().is_some_and(|it| it.kind == RecordKind::Union) && g.uses(C::UnionCast, 0.3)
}

fn flexible(g: &mut Generator) {
    let (head, element) = (g.arithmetic_type(), g.arithmetic_type());
    let length = g.variant(&[
        (C::Plain, Length::Unknown),
        (C::Plain, Length::Unknown),
        (C::ZeroSize, Length::Fixed(0)),
    ]);
    let rest = Member::new("rest", Type::from(element).array_of(length));
    let ty = g.struct_of(vec![Member::new("head", head), Member::new("flag", Scalar::Char), rest]);
    local!(g, "static union {{ {ty} value; char room[200]; }} space;");
    local!(g, "{ty} *p = &space.value;");
    local!(g, "p->head = 1, p->flag = 2, p->rest[0] = 3, p->rest[2] = 4;");
    show_size!(g, "size", "sizeof(*p)");
    show_size!(g, "offset", "(char *)p->rest - (char *)p");
    observe(g, "elements", element, "p->rest[2] + *p->rest + p->flag");
}

/// Static structs that point to each other and to themselves.
fn linked(g: &mut Generator) {
    let (scalar, count) = (g.arithmetic_type(), g.between(2, 4));
    global!(g, "struct Node@ {{ {} value; struct Node@ *next[2]; }};", scalar.name());
    let nodes: Vec<_> = (0..count)
        .map(|index| {
            format!(
                "{{{}, {{&nodes@[{}], nodes@ + {}}}}}",
                index + 1,
                g.below(count),
                g.below(count)
            )
        })
        .collect();
    let (class, scope) = (g.pick(&["static ", ""]), g.storage().scope());
    g.write(scope, format!("{class}struct Node@ nodes@[{count}] = {{{}}};", nodes.join(", ")));
    global!(g, "static struct Node@ *same@(struct Node@ *node) {{ return node; }}");
    let mut text = "nodes@".to_string();
    g.list(1, 4, |g, _| {
        let side = g.below(2);
        text = g.variant(&[
            (C::Plain, format!("{text}->next[{side}]")),
            (C::Plain, format!("(*{text}).next[{side}]")),
            (C::PointerArithmetic, format!("(*({text}->next + {side}))")),
            (C::Call, format!("same@({text})")),
            (C::Conditional, format!("(opaque(1) ? {text} : 0)")),
            (C::PointerCast, format!("((struct Node@ *)(void *){text})")),
        ]);
    });
    observe(g, "value", scalar, &format!("{text}->value"));
}

/// The offsets in a random struct, perhaps under `#pragma pack`.
fn layout(g: &mut Generator) {
    let ty = laid_out(g, 8);
    let name = g.object(Storage::Internal, &ty, None);
    show_size!(g, "size", "sizeof({name})");
    show_size!(g, "after-char", "sizeof(struct {{ char c; {ty} m; }})");
    for leaf in ty.leaves().iter().filter(|leaf| leaf.width.is_none()).take(6) {
        show_size!(
            g,
            &format!("offset{}", leaf.path),
            "(char *)&{name}{} - (char *)&{name}",
            leaf.path
        );
    }
}

/// Which bits of a struct each of its integers takes. A store may change padding, so the bytes are
/// set, and the members are read.
fn bytes(g: &mut Generator) {
    let ty = laid_out(g, 3);
    local!(g, "union {{ unsigned char bytes[sizeof({ty})]; {ty} value; }} both;");
    local!(g, "unsigned i;");
    local!(g, "for (i = 0; i < sizeof both; i++) both.bytes[i] = i * 37 + 11;");
    show_size!(g, "size", "sizeof both");
    for leaf in ty
        .leaves()
        .iter()
        .filter(|it| it.ty.scalar().is_some_and(|it| it.is_integer() && it != Scalar::Bool))
        .take(8)
    {
        show!(g, &format!("value{}", leaf.path), "both.value{}", leaf.path);
    }
}
