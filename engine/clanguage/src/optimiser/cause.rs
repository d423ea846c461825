//! What a reduced program is about.

use crate::construct::{Construct as C, Constructs};
use crate::tree::{Expr, Kind, Range, Unit, real_type};
use diffboard_ctypes::Scalar;
use std::collections::BTreeSet;

/// What a reduced program keeps only if its failure needs it, from the most telling on. Each is a
/// phrase for a maintainer, and the constructs that show it if it is not an operation.
const TELLING: &[(&str, &[C])] = &[
    ("computed `goto`", &[C::ComputedGoto]),
    ("statement expressions", &[C::StatementExpression]),
    ("variable-length arrays", &[C::Vla]),
    ("thread-local variables", &[C::ThreadLocal]),
    ("variadic functions", &[C::Variadic]),
    ("recursion", &[C::Recursion]),
    (SPECIAL_REAL, &[]),
    ("`long double`", &[C::LongDouble]),
    ("bit-fields", &[C::BitField]),
    ("`memcpy` or `memset`", &[C::MemoryFunction]),
    ("the bytes of an integer", &[C::ByteAccess]),
    ("unions", &[C::Union]),
    ("function pointers", &[C::FunctionPointer]),
    ("linked lists", &[C::LinkedStructs]),
    (STRUCT_VALUE, &[]),
    ("`switch`", &[C::Switch]),
    ("`goto`", &[C::Goto, C::BackwardGoto]),
    ("`_Bool`", &[C::Bool]),
    (TO_REAL, &[]),
    (FROM_REAL, &[]),
    (REAL_COMPARISON, &[]),
    (REAL_ARITHMETIC, &[]),
    (DIVISION[0], &[]),
    (DIVISION[1], &[]),
    (REMAINDER[0], &[]),
    (REMAINDER[1], &[]),
    (RIGHT_SHIFT[0], &[]),
    (RIGHT_SHIFT[1], &[]),
    (LEFT_SHIFT, &[]),
    (MULTIPLICATION, &[]),
    (NARROWING, &[]),
    ("loops", &[C::Loop, C::While, C::PointerLoop]),
];

/// What often remains by chance, and names a cause only if nothing above does.
const ORDINARY: &[(&str, &[C])] = &[
    ("`volatile`", &[C::Volatile]),
    ("stores and loads through pointers", &[C::Pointer]),
    (CONDITIONAL, &[]),
    (LOGICAL, &[]),
    (COMPARISON[0], &[]),
    (COMPARISON[1], &[]),
    (CONVERSION, &[]),
    (NEGATION, &[]),
    ("structs", &[C::Struct]),
    ("arrays", &[C::Array]),
    (BITWISE, &[]),
    (SUBTRACTION, &[]),
    (ADDITION, &[]),
    ("`if`", &[C::If]),
    ("floating-point values", &[C::Floating]),
    ("`char` and `short` values", &[C::NarrowInteger, C::PlainChar]),
    ("64-bit values", &[C::Long, C::LongLong]),
    ("calls", &[C::Call]),
];

const STRUCT_VALUE: &str = "structs that are copied, passed or returned";
const SPECIAL_REAL: &str = "NaN or infinity";
const TO_REAL: &str = "conversion to floating point";
const FROM_REAL: &str = "conversion from floating point";
const REAL_COMPARISON: &str = "floating-point comparison";
const REAL_ARITHMETIC: &str = "floating-point arithmetic";
const DIVISION: [&str; 2] = ["signed division", "unsigned division"];
const REMAINDER: [&str; 2] = ["signed remainder", "unsigned remainder"];
const RIGHT_SHIFT: [&str; 2] = ["signed right shift", "unsigned right shift"];
const COMPARISON: [&str; 2] = ["signed comparison", "unsigned comparison"];
const LEFT_SHIFT: &str = "left shift";
const MULTIPLICATION: &str = "multiplication";
const NARROWING: &str = "casts to `char` or `short`";
const CONDITIONAL: &str = "`?:`";
const LOGICAL: &str = "logical operators";
const CONVERSION: &str = "integer casts";
const NEGATION: &str = "negation";
const BITWISE: &str = "bitwise operators";
const SUBTRACTION: &str = "subtraction";
const ADDITION: &str = "addition";

/// The one or two things in a program that are most likely to be why it fails.
pub fn of(unit: &Unit, used: &Constructs) -> Vec<&'static str> {
    let mut operations = BTreeSet::new();
    for mut item in unit.items.clone() {
        item.visit(&mut |it| operations.extend(operation(it)));
    }
    let found = |table: &[(&'static str, &[C])], most| {
        let present = table.iter().filter(|(phrase, constructs)| {
            operations.contains(phrase) || constructs.iter().any(|it| used.contains(it))
        });
        Vec::from_iter(present.map(|it| it.0).take(most))
    };
    let lists = [found(TELLING, 2), found(ORDINARY, 1), vec!["plain variables"]];
    lists.into_iter().find(|it| !it.is_empty()).expect("the last is not empty")
}

fn operation(expr: &Expr) -> Option<&'static str> {
    let is_record = |it: &Expr| it.ty.record().is_some();
    Some(match &*expr.kind {
        Kind::Call(_, arguments) if is_record(expr) || arguments.iter().any(is_record) => {
            STRUCT_VALUE
        }
        Kind::Binary(_, "=", _) | Kind::Conditional(..) if is_record(expr) => STRUCT_VALUE,
        Kind::Conditional(..) => CONDITIONAL,
        Kind::Prefix("!", _) | Kind::Binary(_, "&&" | "||", _) => LOGICAL,
        Kind::Prefix("~", _) => BITWISE,
        // A negative constant is no operation, and nor is the least one.
        Kind::Prefix("-", operand) if !is_literal(operand) => NEGATION,
        Kind::Binary(_, "-", _)
            if expr.exact().is_some_and(|it| it == Range::of(expr.scalar()).least && it < 0) =>
        {
            return None;
        }
        Kind::Cast(_, operand) => {
            let to = real_type(&expr.ty)?;
            let is_narrow = Scalar::Bool < to && to < Scalar::Int;
            let of_integers = if is_narrow { NARROWING } else { CONVERSION };
            conversion(real_type(&operand.ty)?, to).unwrap_or(of_integers)
        }
        Kind::Binary(_, "/", divisor) if may_be_real_zero(divisor) => SPECIAL_REAL,
        Kind::Binary(left, operator, right) => {
            binary(real_type(&left.ty)?, operator, real_type(&right.ty)?)?
        }
        _ => return None,
    })
}

fn is_literal(expr: &Expr) -> bool {
    matches!(&*expr.kind, Kind::Token(text) if text.starts_with(|it: char| it.is_ascii_digit()))
}

/// Whether it is an integer that may be 0, cast to a real.
fn may_be_real_zero(expr: &Expr) -> bool {
    !expr.is_integer() && matches!(&*expr.kind, Kind::Cast(_, number) if number.range.holds(0))
}

fn conversion(from: Scalar, to: Scalar) -> Option<&'static str> {
    match (from.is_integer(), to.is_integer()) {
        (true, true) => None,
        (false, true) => Some(FROM_REAL),
        (_, false) => Some(TO_REAL),
    }
}

fn binary(left: Scalar, operator: &str, right: Scalar) -> Option<&'static str> {
    let ty = if operator.starts_with(">>") { left.promoted() } else { left.common(right) };
    let sign = usize::from(ty.is_unsigned());
    Some(match operator {
        "," => return None,
        "=" => conversion(right, left).filter(|_| left != right)?,
        "<" | ">" | "<=" | ">=" | "==" | "!=" if ty.is_integer() => COMPARISON[sign],
        "<" | ">" | "<=" | ">=" | "==" | "!=" => REAL_COMPARISON,
        _ if !ty.is_integer() => REAL_ARITHMETIC,
        _ => match operator.trim_end_matches('=') {
            "/" => DIVISION[sign],
            "%" => REMAINDER[sign],
            ">>" => RIGHT_SHIFT[sign],
            "<<" => LEFT_SHIFT,
            "*" => MULTIPLICATION,
            "-" => SUBTRACTION,
            "+" => ADDITION,
            _ => BITWISE,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cast(ty: Scalar, value: i128) -> Expr {
        Expr::int(value).cast(ty)
    }

    #[test]
    fn only_a_division_by_zero_is_about_nan() {
        let division = |by| Expr::real(Scalar::Double, 1.0).with("/", cast(Scalar::Double, by));
        assert_eq!(operation(&division(0)), Some(SPECIAL_REAL));
        assert_eq!(operation(&division(1)), Some(REAL_ARITHMETIC));
    }

    #[test]
    fn a_cast_to_a_narrow_type_tells_more_than_one_to_int() {
        assert_eq!(operation(&cast(Scalar::UnsignedShort, -1)), Some(NARROWING));
        assert_eq!(operation(&cast(Scalar::Int, -1)), Some(CONVERSION));
    }
}
