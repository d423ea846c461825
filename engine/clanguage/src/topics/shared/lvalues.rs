//! The many ways to reach an element, a member or a whole object.

use super::*;
use std::fmt::{self, Display, Formatter};

/// An lvalue that no production of the generator knows of.
#[derive(Clone)]
pub struct Lvalue {
    text: String,
    pub ty: Type,
}

impl Lvalue {
    /// `text` is a postfix expression, or starts with `*`.
    pub fn new(text: impl Into<String>, ty: &Type) -> Self {
        Self { text: text.into(), ty: ty.clone() }
    }

    /// The text, fit to stand before a postfix operator.
    pub fn operand(&self) -> String {
        if self.text.starts_with('*') { format!("({})", self.text) } else { self.text.clone() }
    }

    /// The element of this array at `index`, which is a postfix expression.
    fn element(&self, g: &mut Generator, index: &str) -> Self {
        let Type::Array(element, _) = self.ty.plain() else {
            unreachable!("only arrays have elements")
        };
        let (array, pointer) = (self.operand(), Type::clone(element).pointer());
        let text = match g.chance(0.5) {
            false if index == "0" && g.uses(C::Decay, 0.4) => format!("*{array}"),
            false => format!("{array}[{index}]"),
            true => g.variant(&[
                (C::Plain, format!("{array}[{index}]")),
                (C::PointerArithmetic, format!("*({array} + {index})")),
                (C::PointerArithmetic, format!("*({index} + {array})")),
                (C::ReversedSubscript, format!("{index}[{self}]")),
                (C::NegativeSubscript, format!("({array} + 1)[(int){index} - 1]")),
                (address_of(element), format!("(&{array}[0])[{index}]")),
                (C::ArrayPointer, format!("(*&{array})[{index}]")),
                (C::PointerCast, format!("(({pointer}){array})[{index}]")),
                (C::PointerCast, format!("(({pointer})(void *){array})[{index}]")),
            ]),
        };
        Self::new(text, element)
    }

    /// A member of this struct or union.
    pub fn member(&self, g: &mut Generator, name: &str, ty: &Type) -> Self {
        let (record, pointer) = (self.operand(), self.ty.clone().pointer());
        let text = match g.chance(0.35) {
            false if self.text.starts_with('*') && g.chance(0.7) => {
                format!("({})->{name}", &self.text[1..])
            }
            false => format!("{record}.{name}"),
            true => g.variant(&[
                (C::Plain, format!("({self}).{name}")),
                (C::AddressOf, format!("(&{self})->{name}")),
                (C::AddressOf, format!("(&{self})[0].{name}")),
                (C::PointerCast, format!("(({pointer})(char *)&{self})->{name}")),
                (C::PointerCast, format!("(({pointer})&{self})[0].{name}")),
                (C::AddressOf, format!("(*&{self}).{name}")),
                (C::PointerArithmetic, format!("(&{self} + 0)->{name}")),
                (C::Conditional, format!("(1 ? &{self} : 0)->{name}")),
            ]),
        };
        Self::new(text, ty)
    }

    /// The same object, now and then reached through a pointer that is set first.
    pub fn maybe_indirect(self, g: &mut Generator) -> Self {
        let pointer = self.ty.clone().pointer();
        let text = match g.sometimes(0.25, &[C::Pointer, C::Pointer, C::VoidPointer, C::Call]) {
            C::Plain => return self,
            _ if !g.take(address_of(&self.ty)) => return self,
            C::Call => {
                let name = g.name("f");
                let head = pointer.declare(&format!("{name}({})", pointer.declare("p")));
                global!(g, "static {head} {{ return p; }}");
                format!("*{name}(&{self})")
            }
            C::Pointer => format!("*{}", g.variable(pointer, &format!("&{self}"))),
            _ => {
                let erased = g.variable(Type::Void.pointer(), &format!("(void *)&{self}"));
                match g.chance(0.5) {
                    true => format!("(({pointer}){erased})[0]"),
                    false => format!("*({pointer}){erased}"),
                }
            }
        };
        Self { text, ..self }
    }

    /// The part of this object that a leaf's `path` names.
    pub fn follow(self, g: &mut Generator, path: &str) -> Self {
        let steps = path.split(['.', '[']).skip(1);
        steps.fold(self, |lvalue, step| match step.strip_suffix(']') {
            Some(index) => lvalue.element(g, index),
            None => {
                let ty = member_type(&lvalue.ty, step).expect("the path is one of this type's");
                lvalue.member(g, step, &ty)
            }
        })
    }
}

/// The construct that `&` of a `ty` is.
pub fn address_of(ty: &Type) -> C {
    if matches!(ty.plain(), Type::Array(..)) { C::ArrayPointer } else { C::AddressOf }
}

fn member_type(record: &Type, name: &str) -> Option<Type> {
    record.record()?.members.iter().find_map(|member| match &member.name {
        Some(own) => (own == name).then(|| member.ty.clone()),
        None => member_type(&member.ty, name),
    })
}

impl Display for Lvalue {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// `path`, now and then with its subscripts in variables of any integer type.
pub fn maybe_variable_subscripts(g: &mut Generator, path: &str) -> String {
    if !path.contains('[') || !g.uses(C::VariableSubscript, 0.35) {
        return path.into();
    }
    let rewrite = |piece: &str| match piece.split_once(']') {
        Some((index, rest)) => {
            let ty = g.integer_type().max(Scalar::SignedChar);
            format!("{}]{rest}", g.variable(ty, index))
        }
        None => piece.into(),
    };
    path.split('[').map(rewrite).collect::<Vec<_>>().join("[")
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
