//! Memory that is reached in more than one way: as bytes, as another type, by the library.

use super::effects::{Region, Use};
use super::places::{Place, same};
use super::scope::Variable;
use super::values::may_be_zero;
use super::{Access, Generator, Mode, Production, Storage};
use crate::construct::Construct as C;
use crate::tree::{Declaration, Expr, Range, Stmt, braces, call, record, type_name};
use diffboard_ctypes::{Length, Member, RecordKind, Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::number(2, &[C::ByteAccess], |g, mode, _| {
        mode.runs().then_some(())?;
        g.part_of_integer(Access::Read).map(Place::loaded)
    }),
    Production::statement(2, &[C::ByteAccess], |g| {
        let place = g.part_of_integer(Access::Write)?;
        let value = g.expression(Mode::RUN_TIME, 1);
        g.store_in(&place, value);
        Some(())
    }),
    Production::number(1, &[C::PointerArithmetic], distance),
    Production::statement(2, &[C::MemoryFunction], library_call),
    Production::statement(2, &[C::Punning, C::Union, C::Floating], bits_of_real),
    Production::statement(1, &[C::Vla, C::Loop], variable_length),
    Production::declaration(1, &[C::Struct, C::Array], block_of_bytes),
    Production::declaration(2, &[C::Struct, C::StructValue], small_struct),
    Production::declaration(1, &[C::LargeObject, C::Array], large_array),
];

impl Generator {
    /// A byte of an integer, or the whole of it as its unsigned type.
    fn part_of_integer(&mut self, access: Access) -> Option<Place> {
        // A store may leave any bits in it.
        let suits = |ty: Scalar| {
            ty.is_integer()
                && ty > Scalar::Bool
                && (access == Access::Read || ty.is_unsigned() || ty == Scalar::Short)
        };
        let whole = self.find_place(None, &|it| it.scalar().is_some_and(suits))?;
        (!whole.is_volatile && (access == Access::Read || !whole.is_const)).then_some(())?;
        // Even a read counts as a write, since an assignment's two sides may not overlap.
        self.try_claim((whole.region, Use::Write))?;
        let own = whole.expr.scalar();
        let ty = self.pick(&[Scalar::UnsignedChar, Scalar::SignedChar, own.unsigned()]);
        let (pointer, count) = (Type::from(ty).pointer(), (own.bytes() / ty.bytes()) as usize);
        let pointer = whole.expr.address().cast(pointer);
        let index = self.index(count);
        Some(Place { expr: pointer.at(index), ..whole })
    }

    /// An object whose address may go to the library.
    fn passed(&mut self, access: Access, wanted: &dyn Fn(&Type) -> bool) -> Option<Place> {
        let place = self.find_place(None, wanted)?;
        let is_read = access == Access::Read;
        (!place.is_volatile && (is_read || !place.is_const)).then_some(place)
    }
}

/// The difference or the order of two pointers into one array.
fn distance(g: &mut Generator, mode: Mode, _: usize) -> Option<Expr> {
    mode.runs().then_some(())?;
    let array = g.pick_variable(|_, it| matches!(it.ty.plain(), Type::Array(..)))?;
    let Type::Array(_, Length::Fixed(length)) = *array.ty.plain() else { return None };
    let [first, second] = [(); 2].map(|()| array.expr().with("+", g.index(length + 1)));
    Some(match g.pick(&["-", "-", "<", ">="]) {
        "-" => (first - second).cast(Scalar::Int).within(Range::up_to(length as i128)),
        operator => first.with(operator, second),
    })
}

/// `memset`, `memmove`, or `memcpy` by way of a temporary.
fn library_call(g: &mut Generator) -> Option<()> {
    let target =
        g.passed(Access::Write, &|it| may_be_zero(it) && !matches!(it.plain(), Type::Function(_)))?;
    let (ty, to) = (target.expr.ty.clone(), target.expr.address());
    let size = type_name(&ty).size();
    let call = |name: &str, to: Expr, from: Expr| call(name, Type::Void, (to, from, &size));
    let source = g.attempt(|g| g.passed(Access::Read, &|it| same(it, &ty)));
    g.try_claim((Region::Memory, Use::Write))?;
    g.include("string.h");
    match (source.map(|it| it.expr.address()), g.below(3)) {
        (None, _) | (_, 0) => g.emit(call("memset", to, Expr::int(0))),
        (Some(from), 1) => g.emit(call("memmove", to, from)),
        (Some(from), _) => {
            let between = Expr::token(g.name("t"), ty.clone());
            g.emit(between.declared());
            // Each call has only one of the two addresses, whose subscripts may have effects.
            g.emit(call("memcpy", between.address(), from));
            g.emit(call("memcpy", to, between.address()));
        }
    }
    Some(())
}

/// Reads the bits of a finite real through a union.
fn bits_of_real(g: &mut Generator) -> Option<()> {
    let (real, bits) = g.variant(&[
        (C::Plain, (Scalar::Double, Scalar::UnsignedLongLong)),
        (C::Float, (Scalar::Float, Scalar::Unsigned)),
    ]);
    let value = g.before(|g| g.expression(Mode::RUN_TIME, 1));
    let (value, name) = (g.storable(value, real, Range::up_to(1 << 64)), g.name("u"));
    let members = (Expr::token("real", real), Expr::token("bits", bits));
    let both = record(RecordKind::Union, "", members).named(&name);
    g.emit((&both, both.expr().member("real").set(value)));
    let high = g.pick(&[0, 20, i128::from(bits.bits()) - 12]);
    let part = g.combine(both.expr().member("bits"), ">>", Expr::int(high));
    g.store_somewhere(part)
}

/// An array whose length is computed, of which the first few elements are used.
fn variable_length(g: &mut Generator) -> Option<()> {
    g.may_nest().then_some(())?;
    let (ty, used) = (Type::from(g.arithmetic_type()), g.between(1, 4));
    let length = g.before(|g| g.within(Range::new(4, 35), Mode::RUN_TIME.without_reals(), 1));
    let items = g.closed(|g| {
        // Its address has another type than that of an array of a fixed length.
        let array = g.new_variable(Storage::Automatic, &ty.clone().array(used), false);
        g.emit(Declaration::from(&ty).array(length).named(&array.name));
        for index in 0..used {
            let element = g.element(Place::of(&array), Expr::int(index as i128));
            let value = g.before(|g| g.value(&ty, Mode::RUN_TIME, 1));
            g.emit(element.expr.set(value));
        }
        g.innermost().variables.push(Variable { declared: 0, ..array });
        g.statements(1, g.options.size.statements);
    });
    g.emit(Stmt::Block(items));
    Some(())
}

/// Declares two objects of `ty`, so that one can be copied to the other.
fn pair_of(g: &mut Generator, members: Vec<Member>) -> Option<()> {
    let ty = g.outside(|g| g.struct_of(members));
    g.list(1, 2, |g, _| {
        let storage = g.storage_here();
        g.declare_addressable(storage, &ty)
    });
    Some(())
}

/// A struct of any size, which is copied in pieces of several widths.
fn block_of_bytes(g: &mut Generator) -> Option<()> {
    let element =
        g.pick(&[Scalar::UnsignedChar, Scalar::UnsignedChar, Scalar::Short, Scalar::Unsigned]);
    let length = g.pick(&[3, 5, 6, 7, 9, 11, 12, 15, 17, 23, 33]);
    pair_of(g, vec![Member::new("m", Type::from(element).array(length))])
}

/// A struct of a few numbers, which is passed in registers or kept in them.
fn small_struct(g: &mut Generator) -> Option<()> {
    let members = g.list(1, 4, |g, index| Member::new(format!("m{index}"), g.arithmetic_type()));
    pair_of(g, members)
}

/// It pushes its neighbours beyond the reach of a short offset.
fn large_array(g: &mut Generator) -> Option<()> {
    let (scalar, storage) = (g.arithmetic_type(), g.storage_here());
    let ty = Type::from(scalar).array(g.pick(&[40, 70, 300, 1100, 9000]));
    let variable = g.new_variable(storage, &ty, true);
    g.introduce(storage, variable, Some(braces(1)));
    Some(())
}
