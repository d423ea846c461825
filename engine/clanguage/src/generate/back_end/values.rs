//! Values that come from an unusual place, or go to one.

use crate::construct::Construct as C;
use crate::generate::assignments::copy_to;
use crate::generate::places::same;
use crate::generate::scope::Reach;
use crate::generate::{Access, Generator, Mode, Production, Storage};
use crate::tree::{Expr, Kind, Range, real_type};
use diffboard_ctypes::{Length, Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::statement(5, &[], known_operands),
    Production::statement(1, &[C::Assignment], unchanged),
    Production::value(2, &[C::AssignmentChain, C::StructCopy], assigned_record),
    Production::value(1, &[C::Comma], after_assignment),
    Production::number(2, &[C::NullPointer, C::Pointer, C::Conditional], pointer_test),
    Production::number(3, &[C::PointerArithmetic, C::Conditional], chosen_element),
    Production::declaration(2, &[C::ThreadLocal], |g| {
        let ty = g.arithmetic_type().into();
        g.declare(Storage::ThreadLocal, &ty);
        Some(())
    }),
];

/// Operations on variables whose values only an optimiser knows, and so computes by itself.
fn known_operands(g: &mut Generator) -> Option<()> {
    let ty = g.arithmetic_type();
    let [left, right] = [(); 2].map(|()| {
        let ty = if g.chance(0.2) { g.arithmetic_type() } else { ty };
        let value =
            g.constant_in(ty, if ty == Scalar::Char { Range::new(0, 127) } else { Range::of(ty) });
        let range = g.converted(&value, ty)?;
        Some(g.temporary(Expr { ty: ty.into(), range, ..value }))
    });
    let (left, right) = (left?, right?);
    g.list(1, 4, |g, _| {
        let operator = g.any_operator(left.scalar().common(right.scalar()));
        let mut result = g.combine(left.clone(), operator, right.clone());
        if g.uses(C::Cast, 0.3) {
            let ty = g.arithmetic_type();
            result = g.cast_to(ty, result);
        }
        g.digest(result);
    });
    Some(())
}

/// Stores what a place holds already.
fn unchanged(g: &mut Generator) -> Option<()> {
    let place = g.before(|g| g.repeatable_place(&|it| real_type(it).is_some()))?;
    (!place.is_punned).then(|| g.store_in(&place, place.clone().loaded()))
}

/// The value of an assignment to a struct.
fn assigned_record(g: &mut Generator, ty: &Type, mode: Mode, depth: usize) -> Option<Expr> {
    let depth = depth.checked_sub(1).filter(|_| mode.runs() && ty.record().is_some())?;
    let place = g.find_place(Some(Access::Write), &|it| same(it, ty))?;
    Some(copy_to(g, place, depth))
}

/// A struct or a pointer after a comma.
fn after_assignment(g: &mut Generator, ty: &Type, mode: Mode, depth: usize) -> Option<Expr> {
    let depth = depth.checked_sub(1).filter(|_| mode.runs())?;
    let first = g.before(|g| g.assignment(depth))?;
    Some(g.value(ty, mode, depth).wrapped(|it| Kind::Binary(first, ",", it)))
}

/// Whether a pointer is null, in each of the ways to ask that.
fn pointer_test(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    mode.runs().then_some(())?;
    let (ty, condition) = (g.common_pointer(), g.condition(depth));
    let address = g.pointer(&ty, Reach { length: 1, depth: usize::MAX }, mode, 0);
    let pointer = address.wrapped(|it| Kind::Conditional(condition, Some(it), Expr::int(0)));
    Some(match g.choose(&[C::Plain, C::Logical, C::Logical, C::Bool]) {
        C::Logical if g.chance(0.5) => (!pointer).within(Range::new(0, 1)),
        C::Logical => pointer.with(g.pick(&["&&", "||"]), g.expression(mode, depth)),
        C::Bool => pointer.cast(Scalar::Bool),
        _ => pointer.with(g.pick(&["==", "!="]), Expr::int(0)),
    })
}

/// An element whose address is half computed when a branch comes: `*(a + i + (c ? 0 : 1))`.
fn chosen_element(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    let is_number = |ty: &Type| ty.scalar().is_some_and(|it| mode.reals || it.is_integer());
    mode.runs().then_some(())?;
    let array = g.place(
        Access::Read,
        |ty| matches!(ty.plain(), Type::Array(element, Length::Fixed(2..)) if is_number(element)),
    )?;
    let Type::Array(_, Length::Fixed(length)) = *array.expr.ty.plain() else { return None };
    // Only an access that names the union may read another member's bytes.
    (!array.is_punned).then_some(())?;
    let reach = g.between(1, length / 2);
    let pointer = array.expr.with("+", g.index(length - reach));
    let (pointer, (operator, far)) = match g.chance(0.5) {
        true => (pointer.with("+", Expr::int(reach as i128)), g.pick(&[("+", -1), ("-", 1)])),
        false => (pointer, g.pick(&[("+", 1), ("-", -1)])),
    };
    let ty = g.variant(&[(C::Plain, Scalar::Int), (C::LongLong, Scalar::LongLong)]);
    let condition = g.operand(|g| g.condition(depth));
    let [then, otherwise] = [0, far * reach as i128].map(|it| Expr::constant(ty, it));
    let offset = g.select(condition, Some(then), otherwise)?;
    let mut element = g.element(array, Expr::int(0));
    *element.expr.kind = Kind::Prefix("*", pointer.with(operator, offset));
    Some(element.loaded())
}
