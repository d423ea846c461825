//! Values for the numbers and pointers inside any object, and how to print them.

use super::*;
use crate::topics::crossing::wrapped;
use diffboard_ctypes::Leaf;

/// The most leaves of one object that are printed.
const MAX_LEAVES: usize = 20;

/// The leaves of `ty` that hold values when each union holds its first member.
pub fn first_leaves(ty: &Type) -> Vec<Leaf> {
    let mut leaves = ty.live_leaves(|_| 0);
    leaves.truncate(MAX_LEAVES);
    leaves
}

/// A value for a leaf of one of the types of `leaf_type`, which may need a conversion.
pub fn leaf_value(g: &mut Generator, ty: &Type, width: Option<u32>, mode: Mode) -> Expr {
    if !mode.runs() && !g.at_file_scope() {
        return g.outside(|g| leaf_value(g, ty, width, mode));
    }
    g.part(|g| match ty.plain() {
        Type::Pointer(_) if g.uses(C::NullPointer, 0.1) => g.pick(&[
            int(0),
            null(Type::Void),
            Expr::constant(Long, 0),
            (int(1) - 1).parenthesised(),
        ]),
        Type::Pointer(target)
            if mode.runs() && target.scalar().is_some() && g.uses(C::CompoundLiteral, 0.2) =>
        {
            g.pick(&[
                compound_literal(&**target, 7).address(),
                compound_literal(open_array(&**target), braces((8, 9))) + 1,
            ])
        }
        Type::Pointer(target) => {
            let address = address(g, target).of_type(ty.plain());
            if g.chance(0.06) { wrapped(g, address, mode) } else { address }
        }
        Type::Enum(definition) => Expr::token(g.pick(&definition.constants).0, Int),
        Type::Scalar(scalar) => number(g, *scalar, width, mode),
        _ => unreachable!("a leaf is a number, an enum or a pointer"),
    })
}

fn number(g: &mut Generator, ty: Scalar, width: Option<u32>, mode: Mode) -> Expr {
    let range = match width {
        Some(width) if ty != Bool && !ty.is_unsigned() && !g.uses(C::Wrapping, 0.7) => {
            Range::of_bits(ty, width)
        }
        _ => Range::of(ty),
    };
    let value = match g.sometimes(
        0.4,
        &[
            C::InitialiserExpression,
            C::BoundaryValue,
            C::InitialiserExpression,
            C::BoundaryValue,
            C::Cast,
        ],
    ) {
        C::Cast => {
            let (from, value) = (g.integer_type(), int(g.between(1, 300)));
            g.cast_to(from, value)
        }
        C::InitialiserExpression => {
            let (mode, depth) =
                (if width.is_some() { mode.without_reals() } else { mode }, g.below(2));
            g.expression(mode, depth)
        }
        C::BoundaryValue => literal(g, ty, width),
        _ if !ty.is_integer() && g.chance(0.7) => {
            return Expr::real(Double, g.between(1, 99) as f64 + 0.5);
        }
        _ => int(g.between(1, 99)),
    };
    g.storable(value, ty, range)
}

/// An address constant that points to a `target`.
fn address(g: &mut Generator, target: &Type) -> Expr {
    let address = match target.plain() {
        Type::Function(_) => g.pick(&[twice(), negate(), twice().address(), negate().target()]),
        Type::Scalar(Char) => {
            let text =
                g.pick(&[string("ab"), string("cde"), concatenated((string("f"), string("gh")))]);
            g.variant(&[
                (C::Plain, text.clone()),
                (C::Plain, text.clone()),
                (C::PointerArithmetic, &text + 1),
                (C::AddressOf, text.at(1).address()),
            ])
        }
        _ => {
            let index = g.below(6);
            g.variant(&[
                (C::Plain, pool().at(index).address()),
                (C::Plain, pool()),
                (C::PointerArithmetic, pool() + index),
                (C::PointerArithmetic, pool().at(5).address() - index),
            ])
        }
    };
    match g.sometimes(0.2, &[C::PointerCast, C::PointerCast, C::Conditional]) {
        C::PointerCast => address.cast(pointer_to(target)),
        C::Conditional => int(1).select(address, 0),
        _ => address,
    }
}

/// Prints a leaf. A pointer is printed as what it leads to.
pub fn observe_leaf(g: &mut Generator, name: &str, leaf: &Expr) {
    match leaf.ty.target().map(Type::plain) {
        Some(Type::Function(_)) => observe(g, name, leaf.select(leaf.parenthesised().call(4), -1)),
        Some(_) => observe(g, name, leaf.select(leaf.target(), -1)),
        None => observe(g, name, leaf),
    }
}

/// Assigns a constant to one leaf of `object`, and gives that leaf.
pub fn set_leaf(g: &mut Generator, object: &Expr, leaf: &Leaf, mode: Mode) -> Expr {
    let (part, value) = (object.part(&leaf.path), leaf_value(g, &leaf.ty, leaf.width, mode));
    g.emit(part.set(value));
    part
}

/// Assigns a value to each leaf of `object`, one statement at a time.
pub fn fill(g: &mut Generator, object: &Expr) {
    for leaf in object.ty.live_leaves(|_| 0) {
        set_leaf(g, object, &leaf, Mode::ARITHMETIC_CONSTANT);
    }
}

/// A new automatic object of type `ty`, each of whose leaves has a value.
pub fn filled(g: &mut Generator, ty: &Type) -> Expr {
    let object = g.object(Storage::Automatic, ty, ());
    fill(g, &object);
    object
}

/// Prints the leaves of an `object` that `fill` wrote.
pub fn observe_leaves(g: &mut Generator, name: &str, object: &Expr) {
    for Leaf { path, .. } in first_leaves(&object.ty) {
        observe_leaf(g, &format!("{name}{path}"), &object.part(&path));
    }
}

/// Prints the leaves of each variable under its own name.
pub fn observe_each(g: &mut Generator, variables: &[Expr]) {
    variables.iter().for_each(|it| observe_leaves(g, &it.to_string(), it));
}

/// Stores a value of one of the types of `value_type`, and prints it. Now and then it goes into an
/// array, whose next element must not change.
pub fn observe_stored(g: &mut Generator, name: &str, value: Expr) {
    let ty = value.ty.clone();
    let has_neighbour = g.uses(C::Neighbours, if ty.record().is_some() { 0.6 } else { 0.2 });
    let Some(leaf) = first_leaves(&ty).into_iter().next().filter(|_| has_neighbour) else {
        let variable = g.variable(ty, value);
        return observe_leaves(g, name, &variable);
    };
    let array = any_object(g, ty.array(2), ());
    let next = set_leaf(g, &array.at(1), &leaf, Mode::ARITHMETIC_CONSTANT);
    let first = maybe_indirect(g, array.at(0));
    g.emit(first.set(value));
    observe_leaves(g, name, &array.at(0));
    observe_leaf(g, "next", &next);
}

/// A type that can be passed, returned and assigned.
pub fn value_type(g: &mut Generator) -> Type {
    g.part(|g| if g.uses(C::StructArgument, 0.4) { passed_record(g) } else { g.leaf_type() })
}

fn passed_record(g: &mut Generator) -> Type {
    match g.choose(&[C::Struct, C::Struct, C::Struct, C::Union]) {
        // Too large for registers under any calling convention.
        C::Struct if g.uses(C::Array, 0.15) => {
            let member = Member::new("m", Type::from(g.arithmetic_type().max(Int)).array(5));
            g.struct_of(vec![member])
        }
        C::Struct if g.chance(0.4) => g.small_struct(),
        C::Struct if g.chance(0.35) => two_register_struct(g),
        C::Struct if g.chance(0.3) => awkward_struct(g),
        C::Struct if g.chance(0.15) => misaligned_struct(g),
        C::Struct => g.record_type(RecordKind::Struct, 4),
        C::Union => g.record_type(RecordKind::Union, 4),
        _ => g.leaf_type(),
    }
}

/// A struct whose members end in the middle of a word: it has an odd size, or padding at its end.
pub fn awkward_struct(g: &mut Generator) -> Type {
    let members = match g.chance(0.5) && g.take(C::CharacterArray) {
        true => {
            let length = g.pick(&[3, 5, 6, 7, 9, 11, 13, 15]);
            vec![Member::new("m", Type::from(SignedChar).array(length))]
        }
        false => {
            let wide = g.arithmetic_type().max(Int);
            vec![Member::new("a", wide), Member::new("b", SignedChar)]
        }
    };
    g.struct_of(members)
}

/// A struct that is packed, or aligned beyond what a stack is.
fn misaligned_struct(g: &mut Generator) -> Type {
    let members = vec![Member::new("a", UnsignedChar), Member::new("b", g.arithmetic_type())];
    let mut record = Record::new(RecordKind::Struct, None, members);
    match g.choose(&[C::Packed, C::Aligned]) {
        C::Aligned => record.attributes.aligned = Some(g.pick(&[16, 32])),
        way => record.attributes.packed = way == C::Packed,
    }
    g.record(record)
}

/// A struct that is passed and returned in two registers, of either kind.
pub fn two_register_struct(g: &mut Generator) -> Type {
    let (real, wide) = ((C::Floating, Double), (C::LongLong, LongLong));
    let halves = [(C::Plain, Int), wide, real, real, real];
    g.take(C::Struct);
    let members = ["a", "b"].map(|name| Member::new(name, g.variant(&halves)));
    g.struct_of(members.into())
}

/// A value for an object of one of the types of `value_type`. A number may need a conversion.
pub fn value_for(g: &mut Generator, ty: &Type) -> Expr {
    if ty.record().is_none() {
        return leaf_value(g, ty, None, Mode::RUN_TIME);
    }
    let value = filled(g, ty);
    if g.chance(0.35) { wrapped(g, value, Mode::RUN_TIME) } else { value }
}
