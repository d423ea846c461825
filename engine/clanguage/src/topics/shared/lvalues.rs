//! The many ways to reach an element, a member or a whole object.

use super::*;

fn element(g: &mut Generator, array: &Expr, index: Expr) -> Expr {
    let ty = array.ty.target().expect("only arrays have elements");
    match g.chance(0.5) {
        false if index == int(0) && g.uses(C::Decay, 0.4) => array.target(),
        false => array.at(index),
        true => g.variant(&[
            (C::Plain, array.at(&index)),
            (C::PointerArithmetic, (array + &index).target()),
            (C::PointerArithmetic, (&index + array).target()),
            (C::ReversedSubscript, index.at(array)),
            (C::NegativeSubscript, (array + 1).at(index.cast(Int) - 1)),
            (address_of(ty), array.at(0).address().at(&index)),
            (C::ArrayPointer, array.address().target().at(&index)),
            (C::PointerCast, array.cast(pointer_to(ty)).at(&index)),
            (C::PointerCast, erased(array).cast(pointer_to(ty)).at(&index)),
        ]),
    }
}

fn member(g: &mut Generator, record: &Expr, name: &str) -> Expr {
    if !g.chance(0.35) {
        return match &*record.kind {
            Kind::Prefix("*", pointer) if g.chance(0.7) => pointer.arrow(name),
            _ => record.member(name),
        };
    }
    let address = record.address();
    g.variant(&[
        (C::Plain, record.parenthesised().member(name)),
        (C::AddressOf, address.arrow(name)),
        (C::AddressOf, address.at(0).member(name)),
        (C::PointerCast, address.cast(pointer_to(Char)).cast(&address.ty).arrow(name)),
        (C::PointerCast, address.cast(&address.ty).at(0).member(name)),
        (C::AddressOf, address.target().member(name)),
        (C::PointerArithmetic, (&address + 0).arrow(name)),
        (C::Conditional, int(1).select(&address, 0).arrow(name)),
    ])
}

/// The same object, now and then reached through a pointer that is set first.
pub fn maybe_indirect(g: &mut Generator, object: Expr) -> Expr {
    let address = object.address();
    match g.sometimes(0.25, &[C::Pointer, C::Pointer, C::VoidPointer, C::Call]) {
        C::Plain => object,
        _ if !g.take(address_of(&object.ty)) => object,
        C::Call => identity(g, &address.ty).call(address).target(),
        C::Pointer => g.variable(&address.ty, &address).target(),
        _ => {
            let pointer = g.variable(pointer_to(Type::Void), erased(&address)).cast(address.ty);
            if g.chance(0.5) { pointer.at(0) } else { pointer.target() }
        }
    }
}

/// The part of `object` that `steps` lead to, with each step written in any way.
pub fn follow(g: &mut Generator, object: Expr, steps: Vec<Designator>) -> Expr {
    steps.into_iter().fold(object, |whole, step| match step {
        Designator::Index(index) | Designator::Range(index, _) => element(g, &whole, index),
        Designator::Member(name) | Designator::Colon(name) => member(g, &whole, &name),
    })
}

/// The same for a leaf's path.
pub fn follow_path(g: &mut Generator, object: &Expr, path: &str) -> Expr {
    follow(g, object.clone(), Designator::path(path))
}

/// The construct that `&` of a `ty` is.
pub fn address_of(ty: &Type) -> C {
    if matches!(ty.plain(), Type::Array(..)) { C::ArrayPointer } else { C::AddressOf }
}

/// The steps of `path`, with what `change` makes of each subscript.
pub fn with_subscripts(path: &str, mut change: impl FnMut(Expr) -> Expr) -> Vec<Designator> {
    let changed = |step| match step {
        Designator::Index(index) => Designator::Index(change(index)),
        member => member,
    };
    Designator::path(path).into_iter().map(changed).collect()
}

/// The steps of `path`, now and then with its subscripts in variables of any integer type.
pub fn maybe_variable_subscripts(g: &mut Generator, path: &str) -> Vec<Designator> {
    if !path.contains('[') || !g.uses(C::VariableSubscript, 0.35) {
        return Designator::path(path);
    }
    with_subscripts(path, |index| {
        let ty = g.integer_type().max(SignedChar);
        g.variable(ty, index)
    })
}

/// The path to a random leaf of `ty` that has an address, or to something that holds it.
pub fn addressable_path(g: &mut Generator, ty: &Type, steps_back: usize) -> String {
    let leaves: Vec<_> = ty.leaves().into_iter().filter(|leaf| leaf.width.is_none()).collect();
    let mut path = if leaves.is_empty() { String::new() } else { g.pick(&leaves).path };
    for _ in 0..steps_back {
        path.truncate(path.rfind(['.', '[']).unwrap_or(0));
    }
    path
}

/// Loops that number the elements of `array` from one more than `count`.
pub fn numbering(
    array: &Expr,
    lengths: &[usize],
    count: &Expr,
    each: impl Fn(&Expr, usize, Stmt) -> Stmt,
) -> Stmt {
    let counters = Vec::from_iter(counters(lengths.len()).into_iter().zip(lengths));
    let element = counters.iter().fold(array.clone(), |row, (i, _)| row.at(i));
    let store = element.set(count.prefix("++")).into();
    counters.iter().rev().fold(store, |body, (i, length)| each(i, **length, unbraced(body)))
}

/// The counters of at most three nested loops.
pub fn counters(count: usize) -> Vec<Expr> {
    names(Int, ["i", "j", "k"])[..count].into()
}
