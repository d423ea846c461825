//! The productions of declarations, and the types that they draw.

use super::scope::{Reach, Variable};
use super::values::pointee;
use super::{Generator, Production, Storage};
use crate::construct::Construct as C;
use crate::tree::{Initialiser, Range};
use diffboard_ctypes::Scalar::{self, *};
use diffboard_ctypes::{Member, Qualifier, Record, RecordKind, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::declaration(36, &[], number),
    Production::declaration(3, &[C::Accumulator], sum),
    Production::declaration(6, &[C::Array], array),
    Production::declaration(4, &[C::Struct], record),
    Production::declaration(1, &[C::Union, C::Punning], punned_union),
    Production::declaration(5, &[C::Pointer], pointer),
];

impl Generator {
    /// A range for a variable that no pointer leads to: the usual one, or one that suits a
    /// subscript, a divisor, a shift or any operand at all.
    pub(super) fn own_range(&mut self, ty: Scalar) -> Range {
        let usual = self.usual_range(&ty.into());
        if !self.chance(0.35) {
            return usual;
        }
        if !ty.is_integer() {
            return Range::up_to(1 << self.pick(&[10, 4, 20]));
        }
        let whole = if ty == Char { usual } else { Range::of(ty) };
        let ranges = [
            Range::up_to(1000),
            Range::new(0, 3),
            Range::new(0, 7),
            Range::new(0, 31),
            Range::new(1, 256),
            Range::new(1, whole.most),
            Range::new(-129, -2),
            Range::new(0, whole.most),
            whole,
            whole,
        ];
        self.pick(&ranges).intersection(whole).unwrap_or(usual)
    }

    /// The type of a variable in scope that `suits`, or of its elements.
    pub(super) fn known_type(&mut self, suits: impl Fn(&Type) -> bool) -> Option<Type> {
        let of = |ty: &Type| match ty.plain() {
            Type::Array(element, _) => unqualified(element),
            _ => unqualified(ty),
        };
        self.pick_variable(|_, it| it.region.is_addressable() && suits(&of(&it.ty)))
            .map(|it| of(&it.ty))
    }

    /// A struct or a union: more often one that is already in use, so that it can be copied.
    pub(super) fn common_record(&mut self) -> Type {
        let known =
            if self.chance(0.75) { self.known_type(|it| it.record().is_some()) } else { None };
        known.unwrap_or_else(|| {
            if self.chance(0.3) {
                return self.outside(Self::small_struct);
            }
            let kind =
                if self.uses(C::Union, 0.15) { RecordKind::Union } else { RecordKind::Struct };
            let room = self.pick(&[2, 3, 4, 8]);
            self.outside(|g| g.record_type(kind, room))
        })
    }

    /// A pointer type, more often to something that is in scope.
    pub(super) fn common_pointer(&mut self) -> Type {
        let target = self.known_type(|it| !matches!(it.plain(), Type::Array(..)));
        let target = target.unwrap_or_else(|| self.arithmetic_type().into());
        if self.uses(C::Const, 0.1) {
            target.qualified(Qualifier::Const).pointer()
        } else {
            target.pointer()
        }
    }

    pub(super) fn pointer_length(&mut self, ty: &Type) -> usize {
        let is_object = pointee(ty).is_some_and(|it| it.scalar().is_some());
        if is_object && self.uses(C::PointerArithmetic, 0.5) { self.pick(&[2, 4, 4, 8]) } else { 1 }
    }
}

fn unqualified(ty: &Type) -> Type {
    match ty {
        Type::Qualified(_, inner) => unqualified(inner),
        _ => ty.clone(),
    }
}

fn number(g: &mut Generator) -> Option<()> {
    let (storage, scalar) = (g.storage_here(), g.arithmetic_type());
    let ty = g.outside(|g| g.spelled(scalar));
    let ty = match g.sometimes(0.12, &[C::Const, C::Volatile]) {
        C::Const => ty.qualified(Qualifier::Const),
        C::Volatile => ty.qualified(Qualifier::Volatile),
        _ => ty,
    };
    let is_addressable =
        g.uses(C::AddressOf, if storage == Storage::Automatic { 0.15 } else { 0.4 });
    let mut variable = g.new_variable(storage, &ty, is_addressable);
    if !is_addressable {
        variable.range = g.own_range(scalar);
    }
    g.define(storage, variable);
    Some(())
}

/// A signed variable that only additions change.
fn sum(g: &mut Generator) -> Option<()> {
    (!g.at_file_scope()).then_some(())?;
    let (ty, bits) = g.variant(&[
        (C::Plain, (Int, 29)),
        (C::LongLong, (LongLong, 60)),
        (C::Floating, (Double, 22)),
    ]);
    let variable = g.new_variable(Storage::Automatic, &ty.into(), false);
    let (range, slack) = (Range::up_to(1 << bits), 1 << (bits - 1));
    let first = Initialiser::Value(g.constant_in(ty, Range::up_to(100)));
    g.introduce(
        Storage::Automatic,
        Variable { range, slack, is_writable: false, ..variable },
        Some(first),
    );
    Some(())
}

fn array(g: &mut Generator) -> Option<()> {
    let ty = match g
        .sometimes(0.35, &[C::Struct, C::MultidimensionalArray, C::Pointer, C::FunctionPointer])
    {
        C::Struct => g.common_record().array(g.between(1, 3)),
        C::MultidimensionalArray => {
            Type::from(g.arithmetic_type()).array(g.between(2, 4)).array(g.between(2, 4))
        }
        C::Pointer => g.common_pointer().array(g.between(2, 3)),
        C::FunctionPointer => g.leaf_function_type().pointer().array(g.between(1, 3)),
        _ => Type::from(g.arithmetic_type()).array(g.pick(&[2, 3, 4, 4, 5, 8, 8, 8, 16, 17])),
    };
    let storage = g.storage_here();
    g.declare_addressable(storage, &ty);
    Some(())
}

fn record(g: &mut Generator) -> Option<()> {
    let (ty, storage) = (g.common_record(), g.storage_here());
    g.declare_addressable(storage, &ty);
    Some(())
}

/// A union of integers and arrays of them, all of one size.
fn punned_union(g: &mut Generator) -> Option<()> {
    let widest = g.variant(&[(C::Plain, Unsigned), (C::LongLong, UnsignedLongLong)]);
    let mut members = vec![Member::new("whole", widest)];
    members.extend(g.list(1, 2, |g, index| {
        let part = g.pick(&[UnsignedChar, SignedChar, Short, UnsignedShort, Unsigned]);
        let length = (widest.bytes() / part.bytes()) as usize;
        Member::new(format!("parts{index}"), Type::from(part).array(length))
    }));
    let (ty, storage) =
        (g.outside(|g| g.record(Record::new(RecordKind::Union, None, members))), g.storage_here());
    g.declare_addressable(storage, &ty);
    Some(())
}

fn pointer(g: &mut Generator) -> Option<()> {
    let ty = match g.uses(C::FunctionPointer, 0.15) {
        true => g.leaf_function_type().pointer(),
        false => g.common_pointer(),
    };
    let (storage, is_addressable) = (g.storage_here(), g.uses(C::AddressOf, 0.2));
    let mut variable = g.new_variable(storage, &ty, is_addressable);
    if !is_addressable {
        variable.reach = Reach { length: g.pointer_length(&ty), depth: variable.depth };
    }
    g.define(storage, variable);
    Some(())
}
