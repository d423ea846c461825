//! Lvalues: the variables in scope, and all that members, subscripts and pointers lead to.

use super::effects::{Region, Use, agrees};
use super::scope::{Reach, Variable};
use super::{Access, Generator, Mode};
use crate::construct::Construct as C;
use crate::tree::{Expr, Kind, Range, real_type};
use diffboard_ctypes::{Length, Member, Qualifier, Record, RecordKind, Scalar, Type};
use std::sync::Arc;

#[derive(Clone)]
pub struct Place {
    /// The lvalue. Its range is what may be stored there.
    pub expr: Expr,
    /// A bit-field's width.
    pub width: Option<u32>,
    pub(super) region: Region,
    pub(super) is_const: bool,
    pub(super) is_volatile: bool,
    /// It is in a union whose members are all read and written.
    pub(super) is_punned: bool,
    /// How many blocks deep it lives.
    pub(super) depth: usize,
    /// What it points to, if it is a pointer.
    pub(super) reach: Reach,
}

impl Place {
    pub(super) fn of(variable: &Variable) -> Self {
        Self {
            expr: variable.expr(),
            width: None,
            region: variable.region,
            is_const: !variable.is_writable || is_const(&variable.ty),
            is_volatile: is_volatile(&variable.ty),
            is_punned: false,
            depth: variable.depth,
            reach: variable.reach,
        }
    }

    /// Its value.
    pub fn loaded(self) -> Expr {
        self.typed(self.expr.clone())
    }

    /// `value`, which has the type of this place, in a type that compilers agree on.
    pub(super) fn typed(&self, value: Expr) -> Expr {
        let (Some(ty), range) = (real_type(&self.expr.ty), value.range) else { return value };
        match self.width {
            Some(width) if width < 32 && ty <= Scalar::Unsigned => {
                Expr { ty: Scalar::Int.into(), is_bit_field: true, ..value }
            }
            None if self.expr.ty.scalar().is_some() => value,
            _ => value.cast(ty).within(range),
        }
    }

    /// Reading a volatile object is an effect.
    pub(super) fn read(&self) -> (Region, Use) {
        (self.region, if self.is_volatile { Use::Write } else { Use::Read })
    }
}

fn has(ty: &Type, qualifier: Qualifier) -> bool {
    match ty {
        Type::Qualified(own, inner) => *own == qualifier || has(inner, qualifier),
        Type::Typedef(typedef) => has(&typedef.ty, qualifier),
        Type::Array(element, _) => has(element, qualifier),
        _ => false,
    }
}

pub(super) fn is_const(ty: &Type) -> bool {
    has(ty, Qualifier::Const)
}

pub(super) fn is_volatile(ty: &Type) -> bool {
    has(ty, Qualifier::Volatile)
}

/// Whether two types are the same but for their outermost qualifiers.
pub(super) fn same(a: &Type, b: &Type) -> bool {
    let alike = |a: &Type, b: &Type| {
        same(a, b) && is_const(a) == is_const(b) && is_volatile(a) == is_volatile(b)
    };
    match (a.plain(), b.plain()) {
        (Type::Pointer(a), Type::Pointer(b)) => alike(a, b),
        (Type::Array(a, first), Type::Array(b, second)) => first == second && alike(a, b),
        (Type::Record(a), Type::Record(b)) => Arc::ptr_eq(a, b),
        (a, b) => a == b,
    }
}

/// Whether any bits of one member of this union are a value of each of the others.
fn is_punned(record: &Record) -> bool {
    fn bytes(ty: &Type) -> Option<usize> {
        match ty.plain() {
            Type::Array(element, Length::Fixed(length)) => Some(bytes(element)? * length),
            Type::Scalar(Scalar::Bool | Scalar::UnsignedLong) => None,
            Type::Scalar(it)
                if it.is_unsigned() || matches!(it, Scalar::SignedChar | Scalar::Short) =>
            {
                Some(it.bytes() as usize)
            }
            _ => None,
        }
    }
    let mut sizes = record.members.iter().map(|it| bytes(&it.ty).filter(|_| it.width.is_none()));
    let first = sizes.next().flatten();
    record.kind == RecordKind::Union && first.is_some() && sizes.all(|it| it == first)
}

/// The members that hold values. Most unions only ever hold their first.
pub(super) fn live_members(record: &Record) -> impl Iterator<Item = &Member> {
    let is_first_only = record.kind == RecordKind::Union && !is_punned(record);
    let count = if is_first_only { 1 } else { record.members.len() };
    record.members.iter().filter(|it| !it.is_padding()).take(count)
}

/// What a walk from a variable is looking for.
struct Goal<'a> {
    wanted: &'a dyn Fn(&Type) -> bool,
    access: Option<Access>,
    /// Whether it may go through a pointer, and end behind one.
    follows: bool,
}

impl Goal<'_> {
    /// Whether it can be reached from a `ty`. `may_end` is of the object that holds that.
    fn is_in(&self, ty: &Type, may_end: bool) -> bool {
        self.is_at(ty, may_end) || self.is_below(ty, may_end)
    }

    fn is_at(&self, ty: &Type, may_end: bool) -> bool {
        may_end && (self.wanted)(ty) && !(self.access == Some(Access::Write) && is_const(ty))
    }

    fn is_below(&self, ty: &Type, may_end: bool) -> bool {
        let may_end = may_end && !(self.access == Some(Access::Write) && is_const(ty));
        match ty.plain() {
            Type::Array(element, Length::Fixed(_)) => self.is_in(element, may_end),
            Type::Record(record) => live_members(record).any(|it| self.is_in_member(it, may_end)),
            Type::Pointer(target) => self.follows && self.is_in(target, true),
            _ => false,
        }
    }

    fn is_in_member(&self, member: &Member, may_end: bool) -> bool {
        match member.name {
            Some(_) => self.is_in(&member.ty, may_end),
            None => self.is_below(&member.ty, may_end),
        }
    }
}

impl Generator {
    /// An lvalue of a `wanted` type that may be read or written here, which is claimed for that.
    pub fn place(&mut self, access: Access, wanted: impl Fn(&Type) -> bool) -> Option<Place> {
        let place = self.find_place(Some(access), &wanted)?;
        self.claim(if access == Access::Read { place.read() } else { (place.region, Use::Write) });
        Some(place)
    }

    /// Like `place`, with nothing claimed for the access. Without one, only its address is wanted.
    pub(super) fn find_place(
        &mut self,
        access: Option<Access>,
        wanted: &dyn Fn(&Type) -> bool,
    ) -> Option<Place> {
        let outer = self.frame.effects.open.len();
        let may_end = |g: &Self, region: Region| match access {
            Some(Access::Read) => g.may((region, Use::Read)),
            Some(Access::Write) => g.may((region, Use::Write)),
            None => region.is_addressable(),
        };
        let may_follow = may_end(self, Region::Memory) && self.may((Region::Memory, Use::Read));
        let goal_of = |g: &Self, it: &Variable| {
            let follows = may_follow && g.may((it.region, Use::Read));
            let ends = may_end(g, it.region) && (it.is_writable || access != Some(Access::Write));
            (Goal { wanted, access, follows }, ends)
        };
        let variable = self.pick_variable(|g, it| {
            let (goal, ends) = goal_of(g, it);
            goal.is_in(&it.ty, ends)
        })?;
        let (goal, ends) = goal_of(self, &variable);
        let place = self.walk(Place::of(&variable), &goal, ends)?;
        // Its subscripts have made claims of their own. What they read comes before a store.
        let open = &self.frame.effects.open;
        let is_free = match access {
            Some(Access::Read) => self.may(place.read()),
            Some(Access::Write) => {
                agrees((place.region, Use::Write), &open[..outer])
                    && self.may((place.region, Use::Read))
            }
            None => place.width.is_none() && !place.is_punned,
        };
        is_free.then_some(place)
    }

    fn walk(&mut self, place: Place, goal: &Goal, may_end: bool) -> Option<Place> {
        let ty = place.expr.ty.clone();
        if goal.is_at(&ty, may_end) && !(goal.is_below(&ty, may_end) && self.chance(0.3)) {
            return Some(place);
        }
        let may_end = may_end && !(goal.access == Some(Access::Write) && place.is_const);
        match ty.plain() {
            Type::Array(_, Length::Fixed(length)) => {
                let index = self.index(*length);
                let mut element = self.element(place.clone(), index.clone());
                // Another member's bytes may not be read through a pointer.
                if self.uses(C::NegativeSubscript, if place.is_punned { 0.0 } else { 0.08 }) {
                    // The same elements in the other order, from a pointer to the last.
                    let last = place.expr.with("+", Expr::int(*length as i128 - 1));
                    let index = if index.scalar().promoted().is_unsigned() {
                        self.cast_to(Scalar::Int, index)
                    } else {
                        index
                    };
                    *element.expr.kind = Kind::Index(last, self.prefixed("-", index));
                }
                self.walk(element, goal, may_end)
            }
            Type::Record(record) => {
                let members = self.members(&place, record).into_iter();
                let members: Vec<_> =
                    members.filter(|it| goal.is_in(&it.expr.ty, may_end)).collect();
                let member = (!members.is_empty()).then(|| self.pick(&members))?;
                self.walk(member, goal, may_end)
            }
            Type::Pointer(_) => {
                self.try_claim(place.read())?;
                let index = (place.reach.length > 1).then(|| self.index(place.reach.length));
                self.walk(self.target(place, index), goal, true)
            }
            _ => None,
        }
    }

    /// A subscript for `length` elements.
    pub(super) fn index(&mut self, length: usize) -> Expr {
        match length > 1 && self.may_nest() && self.uses(C::VariableSubscript, 0.6) {
            true => {
                self.frame.nesting += 1;
                let range = Range::new(0, length as i128 - 1);
                let write = |g: &mut Self| g.within(range, Mode::RUN_TIME.without_reals(), 1);
                let index =
                    if self.has_simple_subscripts { self.repeatable(write) } else { write(self) };
                self.frame.nesting -= 1;
                index
            }
            false => Expr::int(self.below(length) as i128),
        }
    }

    fn inside(&self, outer: &Place, kind: Kind, ty: &Type) -> Place {
        Place {
            expr: Expr::new(kind, ty.clone()).within(self.usual_range(ty)),
            is_const: outer.is_const || is_const(ty),
            is_volatile: outer.is_volatile || is_volatile(ty),
            reach: Reach::USUAL,
            ..*outer
        }
    }

    pub(super) fn element(&self, array: Place, index: Expr) -> Place {
        let Type::Array(element, _) = array.expr.ty.plain() else { unreachable!("it is an array") };
        self.inside(&array, Kind::Index(array.expr.clone(), index), element)
    }

    /// What `pointer` points to, or an element after that.
    pub(super) fn target(&self, pointer: Place, index: Option<Expr>) -> Place {
        let Type::Pointer(target) = pointer.expr.ty.plain() else {
            unreachable!("it is a pointer")
        };
        let kind = match index {
            Some(index) => Kind::Index(pointer.expr.clone(), index),
            None => Kind::Prefix("*", pointer.expr.clone()),
        };
        let (is_const, is_volatile, depth) = (false, false, pointer.reach.depth);
        let memory =
            Place { region: Region::Memory, is_const, is_volatile, depth, ..pointer.clone() };
        self.inside(&memory, kind, target)
    }

    /// The named members of `outer` that hold values, those of anonymous members too.
    pub(super) fn members(&self, outer: &Place, record: &Record) -> Vec<Place> {
        let outer = Place { is_punned: outer.is_punned || is_punned(record), ..outer.clone() };
        let each = |member: &Member| {
            let Some(name) = member.name.clone() else {
                return member.ty.record().map(|it| self.members(&outer, it)).unwrap_or_default();
            };
            let kind = match &*outer.expr.kind {
                Kind::Prefix("*", pointer) => Kind::Member(pointer.clone(), "->", name),
                _ => Kind::Member(outer.expr.clone(), ".", name),
            };
            let mut place = self.inside(&outer, kind, &member.ty);
            if let (Some(width), Some(ty)) = (member.width, member.ty.scalar()) {
                (place.width, place.expr.range) = (Some(width), Range::of_bits(ty, width));
            }
            vec![place]
        };
        live_members(record).flat_map(each).collect()
    }
}
