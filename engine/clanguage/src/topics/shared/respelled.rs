//! Derived types, and the many declarators that give one of them.

use super::*;

/// An object type that is derived from `ty` in at most `steps` steps.
pub fn derived_type(g: &mut Generator, mut ty: Type, steps: usize) -> Type {
    g.list(0, steps, |g, _| {
        let inner = ty.clone();
        ty = match g.choose(&[C::Plain, C::Plain, C::Array, C::Array, C::FunctionPointer]) {
            C::Array => inner.array(g.between(1, 4)),
            C::FunctionPointer if !matches!(inner.plain(), Type::Array(..)) => {
                let parameters =
                    g.list(0, 1, |g, _| g.part(|g| derived_type(g, Scalar::Int.into(), 1)));
                Type::function(inner, parameters).pointer()
            }
            _ => inner.pointer(),
        };
    });
    ty
}

/// Declares `name`, which may be empty, as `ty.declare` does, with words and parentheses that
/// change nothing.
pub fn respelled(g: &mut Generator, ty: &Type, name: &str) -> String {
    g.part(|g| around(g, ty, name.into()))
}

fn around(g: &mut Generator, ty: &Type, mut declarator: String) -> String {
    let binds_loosely =
        declarator.starts_with('*') && matches!(ty, Type::Array(..) | Type::Function(_));
    if binds_loosely || !declarator.is_empty() && g.uses(C::ParenthesisedDeclarator, 0.15) {
        declarator = format!("({declarator})");
    }
    match ty {
        Type::Pointer(target) => {
            let attribute = match g.sometimes(0.08, &[C::Attribute, C::StandardAttribute]) {
                C::Attribute => "__attribute__((unused)) ",
                C::StandardAttribute => " [[]] ",
                _ => "",
            };
            around(g, target, format!("*{attribute}{declarator}"))
        }
        Type::Array(element, Length::Fixed(length)) => {
            let length = g.variant(&[
                (C::Plain, length.to_string()),
                (C::Plain, length.to_string()),
                (C::Plain, length.to_string()),
                (C::ArraySize, format!("{} - 1", length + 1)),
                (C::ArraySize, format!("sizeof(char[{length}])")),
                (C::ArraySize, format!("0 ? 9 : ({length})")),
            ]);
            around(g, element, format!("{declarator}[{length}]"))
        }
        Type::Function(function) => {
            let mut list =
                g.list(function.parameters.len(), function.parameters.len(), |g, index| {
                    let name = if g.chance(0.4) { g.local_name("a") } else { String::new() };
                    adjusted(g, &function.parameters[index], &name, &LENGTHS)
                });
            list.extend(function.variadic.then(|| "...".into()));
            let list = if list.is_empty() { "void".into() } else { list.join(", ") };
            around(g, &function.returns, format!("{declarator}({list})"))
        }
        Type::Qualified(qualifier, inner) if matches!(**inner, Type::Pointer(_)) => {
            around(g, inner.parts()[0], format!("*{qualifier} {declarator}"))
        }
        Type::Qualified(qualifier, inner)
            if inner.split("").1.is_empty() && g.uses(C::SpecifierOrder, 0.4) =>
        {
            let (specifiers, declarator) = inner.split(&declarator);
            let again = if g.chance(0.3) { format!("{qualifier} ") } else { String::new() };
            format!("{again}{specifiers} {qualifier} {declarator}").trim_end().into()
        }
        _ => ty.declare(&declarator),
    }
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
pub fn parameter(g: &mut Generator, ty: &Type, name: &str) -> String {
    adjusted(g, ty, name, &LENGTHS[..5])
}

fn adjusted(g: &mut Generator, ty: &Type, name: &str, lengths: &[(C, &str)]) -> String {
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
        C::Const => ty.qualified(Qualifier::Const),
        C::Volatile => ty.qualified(Qualifier::Volatile),
        _ => ty,
    }
}
