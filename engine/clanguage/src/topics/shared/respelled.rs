//! Derived types, and the many declarators that give one of them.

use super::*;

/// An object type that is derived from `ty` in at most `steps` steps.
pub fn derived_type(g: &mut Generator, mut ty: Type, steps: usize) -> Type {
    g.list(0, steps, |g, _| {
        let inner = ty.clone();
        ty = match g.choose(&[C::Plain, C::Plain, C::Array, C::Array, C::FunctionPointer]) {
            C::Array => inner.array(g.between(1, 4)),
            C::FunctionPointer if !matches!(inner.plain(), Type::Array(..)) => {
                let parameters = g.list(0, 1, |g, _| g.part(|g| derived_type(g, Int.into(), 1)));
                Type::function(inner, parameters).pointer()
            }
            _ => inner.pointer(),
        };
    });
    ty
}

/// Declares `name`, which may be empty, with words and parentheses that change nothing.
pub fn respelled(g: &mut Generator, ty: &Type, name: &str) -> Declaration {
    g.part(|g| around(g, ty, Declaration::bare(name)))
}

/// `inner` is the part of the declarator that is nearer to the name.
fn around(g: &mut Generator, ty: &Type, mut inner: Declaration) -> Declaration {
    let binds_loosely = inner.steps.last() == Some(&Step::Pointer)
        && matches!(ty, Type::Array(..) | Type::Function(_));
    let is_empty = inner.name.is_empty() && inner.steps.is_empty();
    if binds_loosely || !is_empty && g.uses(C::ParenthesisedDeclarator, 0.15) {
        inner.steps.push(Step::Parentheses);
    }
    let (step, outer) = match ty {
        Type::Pointer(target) => {
            let attributes = match g.sometimes(0.08, &[C::Attribute, C::StandardAttribute]) {
                C::Attribute => Some(gnu("unused")),
                C::StandardAttribute => Some(Specifier::Standard(Vec::new())),
                _ => None,
            };
            inner.steps.extend(attributes.map(Step::Before));
            (Step::Pointer, &**target)
        }
        Type::Array(element, Length::Fixed(length)) => {
            let length = g.variant(&[
                (C::Plain, int(*length)),
                (C::Plain, int(*length)),
                (C::Plain, int(*length)),
                (C::ArraySize, int(length + 1) - 1),
                (C::ArraySize, type_name(array_of(Char, *length)).size()),
                (C::ArraySize, int(0).select(9, int(*length).parenthesised())),
            ]);
            (Step::Array(Some(length)), &**element)
        }
        Type::Function(function) => {
            let count = function.parameters.len();
            let mut parameters = g.list(count, count, |g, index| {
                let name = if g.chance(0.4) { g.local_name("a") } else { String::new() };
                adjusted(g, &function.parameters[index], &name, &LENGTHS)
            });
            parameters.extend((count == 0).then(|| Type::Void.into()));
            (Step::Function { parameters, is_variadic: function.variadic }, &function.returns)
        }
        Type::Qualified(qualifier, pointer) if matches!(**pointer, Type::Pointer(_)) => {
            inner.steps.push(Step::Before((*qualifier).into()));
            (Step::Pointer, pointer.parts()[0])
        }
        Type::Qualified(qualifier, base)
            if base.split("").1.is_empty() && g.uses(C::SpecifierOrder, 0.4) =>
        {
            return inner.specified((g.chance(0.3).then_some(qualifier), &**base, qualifier));
        }
        _ => return inner.specified(ty),
    };
    inner.steps.push(step);
    around(g, outer, inner)
}

/// What may stand between the brackets of a parameter. The last three are for a function that is
/// neither defined nor called.
const LENGTHS: [(C, &str); 8] = [
    (C::Plain, ""),
    (C::Plain, "1"),
    (C::QualifiedArrayParameter, "const"),
    (C::QualifiedArrayParameter, "restrict"),
    (C::QualifiedArrayParameter, "volatile 1"),
    (C::QualifiedArrayParameter, "static 1"),
    (C::QualifiedArrayParameter, "const static 1"),
    (C::StarLength, "*"),
];

/// Declares a parameter of type `ty`, perhaps as an array or a function that is adjusted to it.
pub fn parameter(g: &mut Generator, ty: &Type, name: &str) -> Declaration {
    adjusted(g, ty, name, &LENGTHS[..5])
}

fn adjusted(g: &mut Generator, ty: &Type, name: &str, lengths: &[(C, &str)]) -> Declaration {
    let written = match ty {
        Type::Pointer(target) if **target != Type::Void && g.uses(C::ParameterDeclarator, 0.5) => {
            match target.plain() {
                Type::Function(_) => Type::clone(target),
                _ => Type::clone(target).array_of(Length::Written(g.variant(lengths).into())),
            }
        }
        _ => ty.clone(),
    };
    respelled(g, &written, name)
}

/// `ty`, with `probability` under a qualifier.
pub fn maybe_qualified(g: &mut Generator, ty: Type, probability: f64) -> Type {
    match g.sometimes(probability, &[C::Const, C::Volatile]) {
        C::Const => ty.qualified(Const),
        C::Volatile => ty.qualified(Volatile),
        _ => ty,
    }
}
