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
    let array = any_object(g, array_of(&element, LENGTH), ());
    for index in 0..LENGTH {
        set_leaf(g, &array.at(index), &leaf, Mode::INTEGER_CONSTANT);
    }
    let (mut at, pointer) = (2, &element.pointer());
    let start = &array + at;
    let p = &match g.sometimes(0.4, &[C::Array, C::Pointer, C::Struct]) {
        C::Struct => {
            let holder = g.struct_of(vec![Member::new("c", Char), Member::new("p", pointer)]);
            let holder = g.variable(holder, braces((1, start)));
            let holder = maybe_indirect(g, holder);
            follow_path(g, &holder, ".p")
        }
        C::Array => g.variable(array_of(pointer, 2), braces((0, start))).at(1),
        C::Pointer => {
            let inner = g.variable(pointer, start);
            g.variable(pointer_to(pointer), inner.address()).target()
        }
        _ => g.variable(pointer, start),
    };
    g.list(1, 4, |g, _| {
        let to = g.below(LENGTH) as i32;
        let moved = match g.choose(&[C::Plain, C::Plain, C::Increment, C::Increment, C::Assignment])
        {
            C::Increment => {
                let (operator, by) = if to > at || at == 0 { ("++", 1) } else { ("--", -1) };
                at += by;
                if g.chance(0.5) { p.postfix(operator) } else { p.prefix(operator) }
            }
            C::Assignment => {
                let by = &offset(g, to - std::mem::replace(&mut at, to));
                p.set(g.pick(&[p + by, by + p, p.at(by).address()]))
            }
            _ => {
                let by = to - std::mem::replace(&mut at, to);
                match g.chance(0.5) {
                    true => p.with("-=", offset(g, -by)),
                    false => p.with("+=", offset(g, g.planted(by, by.signum()))),
                }
            }
        };
        let seen = g.variable(pointer, moved.target().address());
        observe_leaf(g, "element", &seen.target().part(&leaf.path));
        let other = &array + g.below(LENGTH + 1);
        match g.below(4) {
            0 => observe(g, "difference", p - other),
            1 => {
                let operator = g.pick(&COMPARISONS);
                observe(g, "order", p.with(operator, other));
            }
            2 => observe_size(g, "bytes", bytes_after(p, &other)),
            _ => observe_type(g, "difference", &(p - other)),
        }
    });
}

/// `value` in any integer type that holds it.
fn offset(g: &mut Generator, value: i32) -> Expr {
    let ty = g.integer_type();
    let fits = Range::of(ty).holds(value.into());
    match g.below(3) {
        1 if fits => int(value).cast(ty),
        2 if fits => g.variable(ty, value),
        _ => int(value),
    }
}

/// Writes leaves of a nested object by one spelling of their path, and reads them by another.
fn nested_access(g: &mut Generator) {
    let ty = g.part(|g| match g.chance(0.6) {
        true => g.record_type(RecordKind::Struct, 6).array(g.between(1, 3)),
        false => g.object_type(12),
    });
    let object = any_object(g, &ty, ());
    let mut leaves =
        ty.live_leaves(|union| union.members.iter().rposition(|it| !it.is_padding()).unwrap_or(0));
    let first = g.below(leaves.len());
    leaves.rotate_left(first);
    leaves.truncate(g.between(1, 3));
    let root = maybe_indirect(g, object.clone());
    let mut reads = Vec::new();
    for leaf in &leaves {
        g.part(|g| {
            let steps = maybe_variable_subscripts(g, &leaf.path);
            let mut paths = [object.part(&leaf.path), follow(g, root.clone(), steps)];
            paths.rotate_left(g.below(2));
            let value = match leaf.ty.scalar() {
                Some(scalar) => literal(g, scalar, leaf.width),
                None => leaf_value(g, &leaf.ty, None, Mode::INTEGER_CONSTANT),
            };
            let [written, read] = paths;
            g.emit(written.set(value));
            reads.push(read);
        });
    }
    for (leaf, read) in leaves.iter().zip(reads) {
        observe_leaf(g, &format!("object{}", leaf.path), &read);
        if leaf.width.is_none() && g.uses(C::Sizeof, 0.3) {
            observe_size(g, "size", read.size());
            observe_size(g, "offset", offset_in(&read, &object));
        }
    }
}

/// Pointers as integers, as truth values and as bytes.
fn conversions(g: &mut Generator) {
    g.include("stdint.h");
    let (signed, unsigned) =
        (&Type::from(Long).typedef("intptr_t"), Type::from(UnsignedLong).typedef("uintptr_t"));
    let scalar = g.integer_type();
    let value = literal(g, scalar, None);
    let (object, number) = (g.object(Storage::Internal, scalar, &value), value.cast(scalar));
    g.list(1, 3, |g, _| {
        let (name, value) = match g.below(6) {
            5 => {
                let address = erased(&number);
                let holder = any_object(g, &address.ty, &address);
                observe(g, "stored", holder.cast(signed));
                ("is-same", holder.with("==", &address) + int(2) * !address)
            }
            0 => {
                let between = g.pick(&[&unsigned, signed, &pointer_to(Type::Void)]).clone();
                ("round-trip", object.address().cast(between).cast(pointer_to(scalar)).target())
            }
            1 if g.take(C::Representation) => {
                let bytes = object.address().cast(pointer_to(UnsignedChar));
                ("byte", bytes.at(g.below(scalar.bytes() as usize)))
            }
            2 if g.take(C::Bool) => ("truth", g.variable(Bool, object.address())),
            3 => ("from-integer", g.pick(&[&object, &number]).cast(pointer_to(Char)).cast(signed)),
            _ => {
                let p = &g.variable(pointer_to(scalar), 0);
                let tests = [
                    (2, int(0).with("==", p)),
                    (4, p.with("!=", null(Type::Void))),
                    (8, p.with("||", 0)),
                ];
                ("null", tests.into_iter().fold(!p, |sum, (bit, test)| sum + int(bit) * test))
            }
        };
        observe(g, name, value);
    });
}

/// The loops over strings and arrays that every C program has.
fn idioms(g: &mut Generator) {
    let scalar = if g.uses(C::CharacterArray, 0.4) { UnsignedChar } else { g.arithmetic_type() };
    let element = g.spelled(scalar);
    let from = &any_object(g, array_of(&element, 5), braces((3, 1, 2, 4)));
    let (to, [p, q]) = (&Expr::token("to", &from.ty), &names(element.pointer(), ["p", "q"]));
    let pp = Expr::token("pp", pointer_to(&p.ty));
    g.emit(together((to.is(braces(0)), p.is(from), q.is(to), pp.is(p.address()))));
    let (taken, advanced) =
        (|it: &Expr| it.postfix("++").target(), |it: &Expr| it.prefix("++").target());
    let copy = taken(q).set(taken(p));
    let increments = (
        q.target().prefix("++"),
        taken(q).postfix("++"),
        taken(q).set(advanced(&pp.target())),
        q.at(-1).postfix("--"),
        q.at(-1).prefix("++"),
    );
    let (ends, is_inside) =
        (q.with("+=", 4).then(p.with("+=", 4)), p.postfix("--").with(">", from + 1));
    let is_left = p.with("!=", from.at(5).address());
    let statement = g.variant(&[
        (C::Plain, copy.then(q.target().set(advanced(p))).into()),
        (C::While, while_do(copy.parenthesised(), Stmt::Empty)),
        (C::While, while_do(p.target(), taken(q).with("+=", taken(&pp.target())))),
        (C::DoWhile, do_while(taken(q).set(int(1).at(p)), advanced(p))),
        (C::Loop, for_loop(ends, is_inside, (), q.prefix("--").target().set(p.at(-1)))),
        (C::Loop, for_loop((), is_left, p.postfix("++"), q.at(p - from).set(!p.target()))),
        (C::Increment, chained(",", increments).into()),
        (
            C::Conditional,
            p.target()
                .select(q + 1, q)
                .target()
                .set((!q).select(p, p.prefix("++")).target())
                .into(),
        ),
        (C::Assignment, q.with("+=", 2).target().set(p.set(pp.target() + 1).at(1)).into()),
    ]);
    g.emit(statement);
    observe(g, "moved", (p - from) * 10 + (q - to));
    observe_leaves(g, "to", to);
}
