//! The functions and objects that every program can use, and common expressions and types.

use super::*;

/// Prints `number`, and gives it back.
pub fn step(number: impl Into<Expr>) -> Expr {
    call("step", Int, number.into())
}

/// `number`, which is no longer a constant.
pub fn opaque(number: impl Into<Expr>) -> Expr {
    call("opaque", Int, number.into())
}

pub fn twice() -> Expr {
    Expr::token("twice", int_function())
}

pub fn negate() -> Expr {
    Expr::token("negate", int_function())
}

/// The numbers from 10 to 15.
pub fn pool() -> Expr {
    Expr::token("pool", array_of(Int, 6))
}

/// `int (int)`.
pub fn int_function() -> Type {
    Type::function(Int.into(), vec![Int.into()])
}

pub fn pointer_to(target: impl Into<Type>) -> Type {
    target.into().pointer()
}

pub fn array_of(element: impl Into<Type>, length: usize) -> Type {
    element.into().array(length)
}

/// `element []`.
pub fn open_array(element: impl Into<Type>) -> Type {
    element.into().array_of(Length::Unknown)
}

pub fn qualified(qualifier: Qualifier, ty: impl Into<Type>) -> Type {
    ty.into().qualified(qualifier)
}

/// `(target *)0`.
pub fn null(target: impl Into<Type>) -> Expr {
    int(0).cast(pointer_to(target))
}

/// `(void *)pointer`.
pub fn erased(pointer: &Expr) -> Expr {
    pointer.cast(pointer_to(Type::Void))
}

/// How many bytes `pointer` lies after `start`.
pub fn bytes_after(pointer: &Expr, start: &Expr) -> Expr {
    pointer.cast(pointer_to(Char)) - start.cast(pointer_to(Char))
}

/// How many bytes `part` lies after the start of `whole`.
pub fn offset_in(part: &Expr, whole: &Expr) -> Expr {
    bytes_after(&part.address(), &whole.address())
}

/// `sizeof array / sizeof *array`.
pub fn length_of(array: &Expr) -> Expr {
    array.bare_size() / array.target().bare_size()
}

/// `operands` with `operator` between each two.
pub fn chained(operator: &'static str, operands: impl Nodes<Expr>) -> Expr {
    let operands = operands.nodes().into_iter();
    operands.reduce(|left, right| left.with(operator, right)).expect("there is an operand")
}

/// A `char` that makes room before a member `m` of type `ty`, in a struct without a tag.
pub fn after_char(ty: &Type) -> Declaration {
    structure("", (Expr::token("c", Char), Expr::token("m", ty)))
}
