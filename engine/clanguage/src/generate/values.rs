//! The productions of pointers, structs and unions, and initialisers of any type.

use super::places::{Place, is_const, is_volatile, same};
use super::scope::Reach;
use super::{Access, Generator, Mode, Production, Storage};
use crate::construct::Construct as C;
use crate::tree::{self, Designator, Expr, Initialiser, Kind, Range, braces, real_type};
use diffboard_ctypes::{Length, Member, RecordKind, Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::value(10, &[], stored),
    Production::value(10, &[], |g, ty, mode, _| g.address(pointee(ty)?, Reach::USUAL, mode)),
    Production::value(3, &[C::StringPointer], string),
    Production::value(2, &[C::Conditional], conditional),
    Production::value(2, &[C::CompoundLiteral], compound_literal),
    Production::number(1, &[C::Pointer, C::Comparison], same_address),
    Production::number(1, &[C::StructValue], member_of_value),
];

pub(super) fn pointee(ty: &Type) -> Option<&Type> {
    match ty.plain() {
        Type::Pointer(target) => Some(target),
        _ => None,
    }
}

/// Whether a pointer to `target` may point to `place`, or to its elements.
fn qualifies(target: &Type, place: &Place) -> bool {
    (is_const(target) || !place.is_const) && (is_volatile(target) || !place.is_volatile)
}

/// The length of `ty`, if it is an array of `element`.
fn length_of(ty: &Type, element: &Type) -> Option<usize> {
    match ty.plain() {
        Type::Array(own, Length::Fixed(length)) if same(own, element) => Some(*length),
        _ => None,
    }
}

impl Generator {
    /// A value of a struct, union or pointer type that needs nothing that is in scope.
    pub(super) fn new_value(&mut self, ty: &Type) -> Expr {
        match pointee(ty).map(Type::plain) {
            Some(Type::Function(function)) => self.new_leaf_function(function),
            Some(_) => self.new_target(pointee(ty).expect("it is a pointer"), 1),
            None => self.outside(|g| g.declare_private(ty)),
        }
    }

    /// A pointer to `length` elements of a new static object.
    fn new_target(&mut self, target: &Type, length: usize) -> Expr {
        let ty = if length > 1 { target.clone().array(length) } else { target.clone() };
        let object = self.outside(|g| g.declare_addressable(Storage::Internal, &ty));
        let kind = if length > 1 { *object.kind } else { Kind::Prefix("&", object) };
        Expr::new(kind, target.clone().pointer())
    }

    /// A pointer to `target` that has `reach`.
    pub(super) fn pointer(&mut self, ty: &Type, reach: Reach, mode: Mode, depth: usize) -> Expr {
        let target = pointee(ty).expect("it is a pointer");
        self.part(|g| {
            let found = g.attempt(|g| match g.below(4) {
                1 if mode.runs() => g.stored_pointer(ty, reach),
                2 if reach.length == 1 => Some(g.value(ty, mode, depth)),
                _ => None,
            });
            match found.or_else(|| g.attempt(|g| g.address(target, reach, mode))) {
                Some(pointer) => pointer,
                None if reach.length == 1 => g.new_value(ty),
                None => g.new_target(target, reach.length),
            }
        })
    }

    fn stored_pointer(&mut self, ty: &Type, reach: Reach) -> Option<Expr> {
        let place = self.place(Access::Read, |it| same(it, ty))?;
        let spare = place.reach.length.checked_sub(reach.length)?;
        (place.reach.depth <= reach.depth).then(|| self.moved(place.expr, spare, Mode::RUN_TIME))
    }

    /// `pointer`, moved on by at most `spare` elements.
    fn moved(&mut self, pointer: Expr, spare: usize, mode: Mode) -> Expr {
        if spare == 0 || !self.uses(C::PointerArithmetic, 0.6) {
            return pointer;
        }
        let offset = if mode.runs() {
            self.index(spare + 1)
        } else {
            Expr::int(self.below(spare + 1) as i128)
        };
        pointer.with("+", offset)
    }

    /// The address of something that is in scope.
    fn address(&mut self, target: &Type, reach: Reach, mode: Mode) -> Option<Expr> {
        if let Type::Function(function) = target.plain() {
            return self.leaf_function(function);
        }
        let suits = |ty: &Type| match length_of(ty, target) {
            Some(length) => length >= reach.length,
            None => reach.length == 1 && same(ty, target),
        };
        let place = match mode.runs() {
            true => self.find_place(None, &suits)?,
            false => Place::of(&self.pick_variable(|_, it| {
                it.depth == 0 && it.region.is_addressable() && suits(&it.ty)
            })?),
        };
        (qualifies(target, &place) && place.depth <= reach.depth).then_some(())?;
        let ty = target.clone().pointer();
        // Without a cast, a pointer to `const` and its neighbour in `?:` would differ in type.
        let pointer = match length_of(&place.expr.ty, target) {
            Some(length) => {
                self.moved(Expr { ty: ty.clone(), ..place.expr }, length - reach.length, mode)
            }
            None => Expr::new(Kind::Prefix("&", place.expr), ty.clone()),
        };
        Some(if is_const(target) && !place.is_const { pointer.cast(ty) } else { pointer })
    }

    /// An initialiser for an object of any type that the generator makes.
    pub fn initialiser(&mut self, ty: &Type, mode: Mode) -> Initialiser {
        let depth = self.options.size.depth.min(1);
        match ty.plain() {
            Type::Array(element, Length::Fixed(length)) => {
                let is_whole = !may_be_zero(element) || self.chance(0.8);
                let least = if is_whole { *length } else { 1 };
                let mode = if *length > 4 { Mode::ARITHMETIC_CONSTANT } else { mode };
                braces(self.list(least, *length, |g, _| g.initialiser(element, mode)))
            }
            Type::Record(_)
                if mode.runs()
                    && self.uses(C::StructCopy, 0.3)
                    && self.take(C::CopyInitialiser) =>
            {
                Initialiser::Value(self.value(ty, mode, depth))
            }
            Type::Record(_) => self.member_initialisers(ty, mode),
            _ => Initialiser::Value(self.value(ty, mode, depth)),
        }
    }

    fn member_initialisers(&mut self, ty: &Type, mode: Mode) -> Initialiser {
        let record = ty.record().expect("it is a struct or a union");
        let count = if record.kind == RecordKind::Union { 1 } else { record.members.len() };
        let is_designated = self.uses(C::Designator, 0.2);
        let members = record.members.iter().filter(|it| !it.is_padding()).take(count);
        let item = |member: &Member| {
            let value = self.part(|g| match (member.width, member.ty.scalar()) {
                (Some(width), Some(ty)) => {
                    Initialiser::Value(g.constant_in(ty, Range::of_bits(ty, width)))
                }
                _ if member.name.is_none() => g.member_initialisers(&member.ty, mode),
                _ => g.initialiser(&member.ty, mode),
            });
            let name = member.name.as_ref().filter(|_| is_designated);
            value.designated(Vec::from_iter(name.cloned().map(Designator::Member)))
        };
        braces(Vec::from_iter(members.map(item)))
    }
}

/// Whether an object of type `ty` may start as all zeros.
pub(super) fn may_be_zero(ty: &Type) -> bool {
    !ty.contains(&|it| matches!(it, Type::Pointer(_)))
}

fn stored(g: &mut Generator, ty: &Type, mode: Mode, _: usize) -> Option<Expr> {
    match pointee(ty) {
        _ if !mode.runs() => None,
        Some(_) => g.stored_pointer(ty, Reach::USUAL),
        None => g.place(Access::Read, |it| same(it, ty)).map(Place::loaded),
    }
}

fn string(g: &mut Generator, ty: &Type, _: Mode, _: usize) -> Option<Expr> {
    pointee(ty).filter(|it| is_const(it) && it.scalar() == Some(Scalar::Char))?;
    Some(tree::string(g.pick(&["ab", "cde", "\\n"])).cast(ty))
}

fn conditional(g: &mut Generator, ty: &Type, mode: Mode, depth: usize) -> Option<Expr> {
    let depth = depth.checked_sub(1).filter(|_| mode.runs())?;
    let (condition, then) = (g.condition(depth), g.before(|g| g.value(ty, mode, depth)));
    Some(g.value(ty, mode, depth).wrapped(|it| Kind::Conditional(condition, Some(then), it)))
}

fn compound_literal(g: &mut Generator, ty: &Type, mode: Mode, depth: usize) -> Option<Expr> {
    ty.record().filter(|_| mode.runs() && depth > 0 && g.may_nest())?;
    g.frame.nesting += 1;
    let members = g.member_initialisers(ty, mode);
    g.frame.nesting -= 1;
    Some(tree::compound_literal(ty, members))
}

/// Compares two pointers. Equal strings may or may not share their storage, so none is to text.
fn same_address(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    mode.runs().then_some(())?;
    let left = g.place(Access::Read, |it| pointee(it).is_some_and(|it| !is_const(it)))?.expr;
    let right = g.pointer(&left.ty, Reach { length: 1, depth: usize::MAX }, mode, depth);
    Some(left.with(g.pick(&["==", "!="]), right))
}

/// A member of a struct that is not an lvalue.
fn member_of_value(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    mode.runs().then_some(())?;
    let variable = g.pick_variable(|_, it| it.ty.record().is_some())?;
    let expr = g.value(&variable.ty, mode, depth + 1);
    let members = g.members(&Place { expr, ..Place::of(&variable) }, variable.ty.record()?);
    let numbers: Vec<_> =
        members.into_iter().filter(|it| real_type(&it.expr.ty).is_some()).collect();
    (!numbers.is_empty()).then(|| g.pick(&numbers).loaded())
}
