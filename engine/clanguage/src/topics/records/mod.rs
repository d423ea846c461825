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
    let slot = Slot::new(g, Int, true);
    update_repeatedly(g, &slot);
}

/// Neighbouring bit-fields, written in any order or initialised together.
fn bit_field_group(g: &mut Generator) {
    let members = g.list(2, 5, |g, _| match g.uses(C::NarrowInteger, 0.15) {
        true => Member::new(g.local_name("m"), g.integer_type()),
        false => {
            let field = g.bit_field();
            let scalar = field.ty.scalar().unwrap_or(Int);
            let is_signed = scalar == Int && g.chance(0.4);
            let ty = if is_signed { field.ty.typedef("signed") } else { g.spelled(scalar) };
            Member { ty, ..field }
        }
    });
    let mut values: Vec<_> = members
        .iter()
        .map(|it| {
            (it.name.clone().unwrap_or_default(), {
                let width = it.width.filter(|_| !g.take(C::Wrapping));
                literal(g, it.ty.scalar().unwrap_or(Int), width)
            })
        })
        .collect();
    let mut record = Record::new(RecordKind::Struct, None, members);
    record.attributes.packed = g.uses(C::Packed, 0.2);
    let (ty, storage) = (g.record(record), g.storage());
    let is_initialised = g.uses(C::Initialiser, 0.4);
    let list = braces(Vec::from_iter(values.iter().map(|(_, value)| value)));
    let object = g.object(storage, &ty, is_initialised.then_some(list));
    if !is_initialised {
        let first = g.below(values.len());
        values.rotate_left(first);
        let is_indirect = g.uses(C::Pointer, 0.5) && g.take(C::AddressOf);
        let pointer = is_indirect.then(|| g.variable(ty.pointer(), object.address()));
        for (name, value) in values {
            let member = pointer.as_ref().map_or(object.member(&name), |it| it.arrow(&name));
            g.show("assigned", member.set(value));
        }
    }
    observe_leaves(g, "field", &object);
}

/// A copy of any size must take every byte, and no byte more.
fn copy(g: &mut Generator) {
    let length = if g.chance(0.8) { g.between(1, 40) } else { g.pick(&[64, 129, 1000, 4099]) };
    let element = g.variant(&[
        (C::Plain, UnsignedChar),
        (C::Plain, UnsignedChar),
        (C::NarrowInteger, Short),
        (C::Float, Float),
    ]);
    let ty = g.struct_of(vec![Member::new("m", Type::from(element).array(length))]);
    let all = any_object(g, array_of(&ty, 3), braces(0));
    let ([source, x], p) = (&names(&ty, ["source", "x"]), &Expr::token("p", pointer_to(&ty)));
    let [i, sum, before, after] = &names(Int, ["i", "sum", "before", "after"]);
    g.emit((together((source, p.is(&all))), together((i, sum.is(0)))));
    g.emit(counting(i, length, source.member("m").at(i).set(i % 100 + 1)));
    let value = match g.choose(&[C::Plain, C::Plain, C::Argument, C::Return]) {
        C::Argument if g.take(C::StructArgument) => {
            let body = (x.part(".m[0]").with("+=", after - before), returning(x));
            static_function(g, "pass", &ty, (before, x, after), body).call((1, source, 2))
        }
        C::Return if g.take(C::StructArgument) => {
            static_function(g, "fetch", &ty, p, returning(p.target())).call(source.address())
        }
        _ => source.clone(),
    };
    let target = g.pick(&[all.at(1), p.at(1), p.prefix("++").target()]);
    let [first, copied, last] = [0, 1, 2].map(|index| all.at(index).member("m"));
    g.emit((target.set(value), g.planted(None, Some(copied.at(length - 1).set(0)))));
    g.emit(counting(i, length, sum.with("+=", copied.at(i))));
    observe(g, "sum", sum);
    observe(g, "neighbours", first.at(length - 1) + last.at(0));
}

/// A union's member, read as the bytes of another.
fn overlay(g: &mut Generator) {
    let scalar = g.arithmetic_type().clamp(SignedChar, Double);
    let bytes = Member::new("bytes", Type::from(UnsignedChar).array(scalar.bytes() as usize));
    let union = Record::new(RecordKind::Union, None, vec![bytes, Member::new("whole", scalar)]);
    let ty = match g.uses(C::AnonymousMember, 0.4) {
        true => g.struct_of(vec![Member::new("tag", Char), Member::unnamed(union)]),
        false => g.record(union),
    };
    let value = literal(g, scalar, None);
    let object = any_object(g, &ty, ());
    let (whole, bytes) = (object.member("whole"), object.member("bytes"));
    match is_union_cast(g, &ty) {
        true => g.emit(object.set(value.cast(scalar).cast(ty))),
        false => g.emit(whole.set(value)),
    }
    let byte = bytes.at(g.below(scalar.bytes() as usize));
    observe(g, "byte", byte);
    g.emit(bytes.at(0).with("^=", 1));
    observe(g, "whole", whole);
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
    let ty = g.struct_of(vec![Member::new("head", head), Member::new("flag", Char), rest]);
    let members = (Expr::token("value", &ty), Expr::token("room", array_of(Char, 200)));
    let (space, p) =
        (record(RecordKind::Union, "", members).named("space"), Expr::token("p", ty.pointer()));
    g.emit((space.prefixed("static"), p.is(space.expr().member("value").address())));
    let [head, flag, rest] = ["head", "flag", "rest"].map(|name| p.arrow(name));
    g.emit(chained(",", (head.set(1), flag.set(2), rest.at(0).set(3), rest.at(2).set(4))));
    observe_size(g, "size", p.target().size());
    observe_size(g, "offset", bytes_after(&rest, &p));
    observe(g, "elements", rest.at(2) + rest.target() + flag);
}

/// Static structs that point to each other and to themselves.
fn linked(g: &mut Generator) {
    let (scalar, count, tag) = (g.arithmetic_type(), g.between(2, 4), g.name("Node"));
    let next = Expr::token("next", tagged(RecordKind::Struct, &tag).pointer().array(2));
    let definition = structure(&tag, (Expr::token("value", scalar), next));
    let (pointer, nodes) =
        (definition.ty().pointer(), fresh(g, "nodes", definition.ty().array(count)));
    global(g, definition);
    let node = |index| {
        braces((index + 1, braces((nodes.at(g.below(count)).address(), &nodes + g.below(count)))))
    };
    let list = braces(Vec::from_iter((0..count).map(node)));
    let (class, scope) = (g.pick(&["static", ""]), g.storage().scope());
    g.emit_in(scope, nodes.is(list).prefixed(class));
    let (same, mut at) = (identity(g, &pointer), nodes);
    g.list(1, 4, |g, _| {
        let side = g.below(2);
        let next = g.variant(&[
            (C::Plain, at.arrow("next").at(side)),
            (C::Plain, at.target().member("next").at(side)),
            (C::PointerArithmetic, (at.arrow("next") + side).target()),
            (C::Call, same.call(&at)),
            (C::Conditional, opaque(1).select(&at, 0)),
            (C::PointerCast, erased(&at).cast(&pointer)),
        ]);
        at = next.of_type(&pointer);
    });
    observe(g, "value", at.arrow("value"));
}

/// The offsets in a random struct, perhaps under `#pragma pack`.
fn layout(g: &mut Generator) {
    let ty = laid_out(g, 8);
    let object = g.object(Storage::Internal, &ty, ());
    observe_size(g, "size", object.size());
    observe_size(g, "after-char", type_name(after_char(&ty)).size());
    for leaf in ty.leaves().iter().filter(|leaf| leaf.width.is_none()).take(6) {
        observe_size(
            g,
            &format!("offset{}", leaf.path),
            offset_in(&object.part(&leaf.path), &object),
        );
    }
}

/// Which bits of a struct each of its integers takes. A store may change padding, so the bytes are
/// set, and the members are read.
fn bytes(g: &mut Generator) {
    let (value, i) = (Expr::token("value", laid_out(g, 3)), &Expr::token("i", Unsigned));
    let bytes = Declaration::from(UnsignedChar).array(type_name(&value.ty).size()).named("bytes");
    let declared = record(RecordKind::Union, "", (bytes, &value)).named("both");
    let both = declared.expr();
    g.emit((declared, i.declared()));
    g.emit(counting(i, both.bare_size(), both.member("bytes").at(i).set(i * 37 + 11)));
    observe_size(g, "size", both.bare_size());
    let is_integer = |ty: &Type| ty.scalar().is_some_and(|it| it.is_integer() && it != Bool);
    for leaf in value.ty.leaves().iter().filter(|it| is_integer(&it.ty)).take(8) {
        observe(g, &format!("value{}", leaf.path), both.member("value").part(&leaf.path));
    }
}
