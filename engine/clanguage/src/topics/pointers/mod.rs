//! Pointer arithmetic, the decay of arrays and functions, and paths into nested objects.

mod arrays;
mod compatible;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "pointers",
    about: "pointer arithmetic, arrays of several dimensions, decay, and paths to members",
    fault: "`p += n` moves by one element, whatever n is",
    share: 4,
    forms: &[
        form(4, &[C::PointerArithmetic], walk),
        form(6, &[C::MemberAccess], nested_access),
        form(5, &[C::MultidimensionalArray], arrays::rows),
        form(6, &[C::Decay], arrays::decay),
        form(2, &[C::PointerAsInteger], conversions),
        form(2, &[C::Pointer], idioms),
        form(2, &[C::PointerCompatibility], compatible::mixed),
    ],
};

/// Moves a pointer about in an array, and reads and writes through it.
fn walk(g: &mut Generator) {
    const LENGTH: usize = 5;
    let element = g.object_type(3);
    let leaf = first_leaves(&element).pop().expect("every object has a leaf");
    let storage = g.storage();
    let array = g.object(storage, &element.clone().array(LENGTH), None);
    for index in 0..LENGTH {
        let value = leaf_value(g, &leaf.ty, leaf.width, Mode::INTEGER_CONSTANT);
        local!(g, "{array}[{index}]{} = {value};", leaf.path);
    }
    let (mut at, pointer) = (2, element.pointer());
    let start = format!("{array} + {at}");
    let p = match g.sometimes(0.4, &[C::Array, C::Pointer, C::Struct]) {
        C::Struct => {
            let members = vec![Member::new("c", Scalar::Char), Member::new("p", pointer.clone())];
            let holder = g.struct_of(members);
            let name = g.variable(holder.clone(), &format!("{{1, {start}}}"));
            Lvalue::new(name, &holder).maybe_indirect(g).member(g, "p", &pointer).operand()
        }
        C::Array => {
            format!("{}[1]", g.variable(pointer.clone().array(2), &format!("{{0, {start}}}")))
        }
        C::Pointer => {
            let inner = g.variable(pointer.clone(), &start);
            format!("(*{})", g.variable(pointer.clone().pointer(), &format!("&{inner}")))
        }
        _ => g.variable(pointer.clone(), &start),
    };
    g.list(1, 4, |g, _| {
        let to = g.below(LENGTH) as i32;
        let moved = match g.choose(&[C::Plain, C::Plain, C::Increment, C::Increment, C::Assignment])
        {
            C::Increment => {
                let (operator, by) = if to > at || at == 0 { ("++", 1) } else { ("--", -1) };
                at += by;
                if g.chance(0.5) { format!("{p}{operator}") } else { format!("{operator}{p}") }
            }
            C::Assignment => {
                let by = offset(g, to - std::mem::replace(&mut at, to));
                g.pick(&[
                    format!("({p} = {p} + {by})"),
                    format!("({p} = {by} + {p})"),
                    format!("({p} = &{p}[{by}])"),
                ])
            }
            _ => {
                let by = to - std::mem::replace(&mut at, to);
                match g.chance(0.5) {
                    true => format!("({p} -= {})", offset(g, -by)),
                    false => format!("({p} += {})", offset(g, g.planted(by, by.signum()))),
                }
            }
        };
        let seen = g.variable(pointer.clone(), &format!("&*{moved}"));
        show_leaf(g, "element", &leaf.ty, &format!("(*{seen}){}", leaf.path));
        let other = format!("({array} + {})", g.below(LENGTH + 1));
        match g.below(4) {
            0 => show!(g, "difference", "{p} - {other}"),
            1 => show!(g, "order", "{p} {} {other}", g.pick(&["<", "<=", ">", ">=", "==", "!="])),
            2 => show_size!(g, "bytes", "(char *){p} - (char *){other}"),
            _ => show_type(g, "difference", &format!("{p} - {other}")),
        }
    });
}

/// `value` in any integer type that holds it.
fn offset(g: &mut Generator, value: i32) -> String {
    let ty = g.integer_type();
    let fits = Range::of(ty).holds(value.into());
    match g.below(3) {
        1 if fits => format!("({}){value}", ty.name()),
        2 if fits => g.variable(ty, &value.to_string()),
        _ => value.to_string(),
    }
}

/// Writes leaves of a nested object by one spelling of their path, and reads them by another.
fn nested_access(g: &mut Generator) {
    let ty = g.part(|g| match g.chance(0.6) {
        true => g.record_type(RecordKind::Struct, 6).array(g.between(1, 3)),
        false => g.object_type(12),
    });
    let storage = g.storage();
    let name = g.object(storage, &ty, None);
    let mut leaves =
        ty.live_leaves(|union| union.members.iter().rposition(|it| !it.is_padding()).unwrap_or(0));
    let first = g.below(leaves.len());
    leaves.rotate_left(first);
    leaves.truncate(g.between(1, 3));
    let root = Lvalue::new(&name, &ty).maybe_indirect(g);
    let mut reads = Vec::new();
    for leaf in &leaves {
        g.part(|g| {
            let path = maybe_variable_subscripts(g, &leaf.path);
            let mut paths =
                [format!("{name}{}", leaf.path), root.clone().follow(g, &path).to_string()];
            paths.rotate_left(g.below(2));
            let value = match leaf.ty.scalar() {
                Some(scalar) => literal(g, scalar, leaf.width).to_string(),
                None => leaf_value(g, &leaf.ty, None, Mode::INTEGER_CONSTANT),
            };
            local!(g, "{} = {value};", paths[0]);
            reads.push(paths[1].clone());
        });
    }
    for (leaf, read) in leaves.iter().zip(reads) {
        show_leaf(g, &format!("object{}", leaf.path), &leaf.ty, &read);
        if leaf.width.is_none() && g.uses(C::Sizeof, 0.3) {
            show_size!(g, "size", "sizeof({read})");
            show_size!(g, "offset", "(char *)&{read} - (char *)&{name}");
        }
    }
}

/// Pointers as integers, as truth values and as bytes.
fn conversions(g: &mut Generator) {
    g.include("stdint.h");
    let scalar = g.integer_type();
    let (value, name) = (literal(g, scalar, None), scalar.name());
    let object = g.object(Storage::Internal, &scalar.into(), Some(&value.to_string()));
    g.list(1, 3, |g, _| match g.below(6) {
        5 => {
            let (storage, pointer) = (g.storage(), Type::Void.pointer());
            let address = format!("(void *)({name}){}", value.operand());
            let holder = g.object(storage, &pointer, Some(&address));
            show!(g, "stored", "(intptr_t){holder}");
            show!(g, "is-same", "({holder} == {address}) + 2 * !{address}");
        }
        0 => show!(
            g,
            "round-trip",
            "*({name} *)({})&{object}",
            g.pick(&["uintptr_t", "intptr_t", "void *"])
        ),
        1 if g.take(C::Representation) => {
            show!(g, "byte", "((unsigned char *)&{object})[{}]", g.below(scalar.bytes() as usize))
        }
        2 if g.take(C::Bool) => {
            show!(g, "truth", "{}", g.variable(Scalar::Bool, &format!("&{object}")))
        }
        3 => show!(
            g,
            "from-integer",
            "(intptr_t)(char *){}",
            g.pick(&[&object, &format!("({name}){}", value.operand())])
        ),
        _ => {
            let null = g.variable(Type::from(scalar).pointer(), "0");
            show!(
                g,
                "null",
                "!{null} + 2 * (0 == {null}) + 4 * ({null} != (void *)0) + 8 * ({null} || 0)"
            );
        }
    });
}

/// The loops over strings and arrays that every C program has.
fn idioms(g: &mut Generator) {
    let scalar =
        if g.uses(C::CharacterArray, 0.4) { Scalar::UnsignedChar } else { g.arithmetic_type() };
    let (element, storage) = (g.spelled(scalar), g.storage());
    let from = g.object(storage, &element.clone().array(5), Some("{3, 1, 2, 4}"));
    local!(
        g,
        "{} = {{0}}, *p = {from}, *q = to, **pp = &p;",
        element.clone().array(5).declare("to")
    );
    let statement = g.variant(&[
        (C::Plain, "*q++ = *p++, *q = *++p;".into()),
        (C::While, "while ((*q++ = *p++)) ;".into()),
        (C::While, "while (*p) *q++ += *(*pp)++;".into()),
        (C::DoWhile, "do *q++ = 1[p]; while (*++p);".into()),
        (C::Loop, format!("for (q += 4, p += 4; p-- > {from} + 1;) *--q = p[-1];")),
        (C::Loop, format!("for (; p != &{from}[5]; p++) q[p - {from}] = !*p;")),
        (C::Increment, "++*q, (*q++)++, *q++ = *++*pp, q[-1]--, ++q[-1];".into()),
        (C::Conditional, "*(*p ? q + 1 : q) = *(!q ? p : ++p);".into()),
        (C::Assignment, "*(q += 2) = (p = *pp + 1)[1];".into()),
    ]);
    g.write(Scope::Block, statement);
    show!(g, "moved", "(p - {from}) * 10 + (q - to)");
    show_leaves(g, "to", &element.array(5), "to");
}
