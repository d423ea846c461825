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
pub fn leaf_value(g: &mut Generator, ty: &Type, width: Option<u32>, mode: Mode) -> String {
    if !mode.runs() && !g.at_file_scope() && g.type_scope == Scope::File {
        return g.outside(|g| leaf_value(g, ty, width, mode));
    }
    g.part(|g| match ty.plain() {
        Type::Pointer(_) if g.uses(C::NullPointer, 0.1) => {
            g.pick(&["0", "(void *)0", "0L", "(1 - 1)"]).into()
        }
        Type::Pointer(target)
            if mode.runs() && target.scalar().is_some() && g.uses(C::CompoundLiteral, 0.2) =>
        {
            g.pick(&[format!("&({target}){{7}}"), format!("({target}[]){{8, 9}} + 1")])
        }
        Type::Pointer(target) => {
            let address = Expr::written(address(g, target), ty.plain().clone());
            if g.chance(0.06) { wrapped(g, address, mode).argument() } else { address.to_string() }
        }
        Type::Enum(definition) => g.pick(&definition.constants).0,
        Type::Scalar(scalar) => number(g, *scalar, width, mode).argument(),
        _ => unreachable!("a leaf is a number, an enum or a pointer"),
    })
}

fn number(g: &mut Generator, ty: Scalar, width: Option<u32>, mode: Mode) -> Expr {
    let range = match width {
        Some(width) if ty != Scalar::Bool && !ty.is_unsigned() && !g.uses(C::Wrapping, 0.7) => {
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
            let (from, value) = (g.integer_type(), Expr::int(g.between(1, 300) as i128));
            g.cast_to(from, value)
        }
        C::InitialiserExpression => {
            let (mode, depth) =
                (if width.is_some() { mode.without_reals() } else { mode }, g.below(2));
            g.expression(mode, depth)
        }
        C::BoundaryValue => literal(g, ty, width),
        _ if !ty.is_integer() && g.chance(0.7) => {
            return Expr::real(Scalar::Double, g.between(1, 99) as f64 + 0.5);
        }
        _ => Expr::int(g.between(1, 99) as i128),
    };
    g.storable(value, ty, range)
}

/// An address constant that points to a `target`.
fn address(g: &mut Generator, target: &Type) -> String {
    let address = match target.plain() {
        Type::Function(_) => g.pick(&["twice", "negate", "&twice", "*negate"]).into(),
        Type::Scalar(Scalar::Char) => {
            let text = g.pick(&["\"ab\"", "\"cde\"", "\"f\" \"gh\""]);
            g.variant(&[
                (C::Plain, text.to_string()),
                (C::Plain, text.to_string()),
                (C::PointerArithmetic, format!("{text} + 1")),
                (C::AddressOf, format!("&{text}[1]")),
            ])
        }
        _ => {
            let index = g.below(6);
            g.variant(&[
                (C::Plain, format!("&pool[{index}]")),
                (C::Plain, "pool".into()),
                (C::PointerArithmetic, format!("pool + {index}")),
                (C::PointerArithmetic, format!("&pool[5] - {index}")),
            ])
        }
    };
    let operand = if address.contains(' ') { format!("({address})") } else { address.clone() };
    match g.sometimes(0.2, &[C::PointerCast, C::PointerCast, C::Conditional]) {
        C::PointerCast => format!("({}){operand}", target.clone().pointer()),
        C::Conditional => format!("1 ? {address} : 0"),
        _ => address,
    }
}

/// Prints a leaf. A pointer is printed as what it leads to.
pub fn show_leaf(g: &mut Generator, name: &str, ty: &Type, leaf: &str) {
    match ty.plain() {
        Type::Pointer(target) if matches!(target.plain(), Type::Function(_)) => {
            show!(g, name, "{leaf} ? ({leaf})(4) : -1");
        }
        Type::Pointer(_) => show!(g, name, "{leaf} ? *{leaf} : -1"),
        other => observe(g, name, other.scalar().unwrap_or(Scalar::Int), leaf),
    }
}

/// Assigns a value to each leaf of `object`, one statement at a time.
pub fn fill(g: &mut Generator, ty: &Type, object: &str) {
    for leaf in ty.live_leaves(|_| 0) {
        let value = leaf_value(g, &leaf.ty, leaf.width, Mode::ARITHMETIC_CONSTANT);
        local!(g, "{object}{} = {value};", leaf.path);
    }
}

/// A new automatic object of type `ty`, each of whose leaves has a value.
pub fn filled(g: &mut Generator, ty: &Type) -> String {
    let name = g.object(Storage::Automatic, ty, None);
    fill(g, ty, &name);
    name
}

/// Prints the leaves of an `object` that `fill` wrote.
pub fn show_leaves(g: &mut Generator, name: &str, ty: &Type, object: &str) {
    for leaf in first_leaves(ty) {
        let path = &leaf.path;
        show_leaf(g, &format!("{name}{path}"), &leaf.ty, &format!("{object}{path}"));
    }
}

/// Stores a value of one of the types of `value_type`, and prints it. Now and then it goes into an
/// array, whose next element must not change.
pub fn show_stored(g: &mut Generator, name: &str, ty: &Type, value: &str) {
    let has_neighbour = g.uses(C::Neighbours, if ty.record().is_some() { 0.6 } else { 0.2 });
    let Some(leaf) = first_leaves(ty).into_iter().next().filter(|_| has_neighbour) else {
        let variable = g.variable(ty.clone(), value);
        return show_leaves(g, name, ty, &variable);
    };
    let storage = g.storage();
    let array = g.object(storage, &ty.clone().array(2), None);
    let next = format!("{array}[1]{}", leaf.path);
    local!(g, "{next} = {};", leaf_value(g, &leaf.ty, leaf.width, Mode::ARITHMETIC_CONSTANT));
    local!(g, "{} = {value};", Lvalue::new(format!("{array}[0]"), ty).maybe_indirect(g));
    show_leaves(g, name, ty, &format!("{array}[0]"));
    show_leaf(g, "next", &leaf.ty, &next);
}

/// A type that can be passed, returned and assigned.
pub fn value_type(g: &mut Generator) -> Type {
    g.part(|g| if g.uses(C::StructArgument, 0.4) { passed_record(g) } else { g.leaf_type() })
}

fn passed_record(g: &mut Generator) -> Type {
    match g.choose(&[C::Struct, C::Struct, C::Struct, C::Union]) {
        // Too large for registers under any calling convention.
        C::Struct if g.uses(C::Array, 0.15) => {
            let member =
                Member::new("m", Type::from(g.arithmetic_type().max(Scalar::Int)).array(5));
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
            vec![Member::new("m", Type::from(Scalar::SignedChar).array(length))]
        }
        false => {
            let wide = g.arithmetic_type().max(Scalar::Int);
            vec![Member::new("a", wide), Member::new("b", Scalar::SignedChar)]
        }
    };
    g.struct_of(members)
}

/// A struct that is packed, or aligned beyond what a stack is.
fn misaligned_struct(g: &mut Generator) -> Type {
    let members =
        vec![Member::new("a", Scalar::UnsignedChar), Member::new("b", g.arithmetic_type())];
    let mut record = Record::new(RecordKind::Struct, None, members);
    match g.choose(&[C::Packed, C::Aligned]) {
        C::Aligned => record.attributes.aligned = Some(g.pick(&[16, 32])),
        way => record.attributes.packed = way == C::Packed,
    }
    g.record(record)
}

/// A struct that is passed and returned in two registers, of either kind.
pub fn two_register_struct(g: &mut Generator) -> Type {
    let (real, wide) = ((C::Floating, Scalar::Double), (C::LongLong, Scalar::LongLong));
    let halves = [(C::Plain, Scalar::Int), wide, real, real, real];
    g.take(C::Struct);
    let members = ["a", "b"].map(|name| Member::new(name, g.variant(&halves)));
    g.struct_of(members.into())
}

/// A value for an object of one of the types of `value_type`. A number may need a conversion.
pub fn value_for(g: &mut Generator, ty: &Type) -> String {
    if ty.record().is_none() {
        return leaf_value(g, ty, None, Mode::RUN_TIME);
    }
    let value = Expr::token(filled(g, ty), ty.clone());
    if g.chance(0.35) { wrapped(g, value, Mode::RUN_TIME).argument() } else { value.to_string() }
}
