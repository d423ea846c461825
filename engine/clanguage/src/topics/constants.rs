//! Constant expressions, wherever the language wants one.

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "constants",
    about: "constant expressions and address constants",
    fault: "`unsigned` constants are folded in 64 bits",
    share: 5,
    forms: &[
        form(7, &[C::IntegerConstant], integer),
        form(7, &[C::StaticInitialiser], arithmetic),
        form(2, &[C::SizeofOperand, C::Size], size),
        form(5, &[C::FloatingConstant, C::Floating], floating),
        form(4, &[C::AddressConstant], address),
        form(2, &[C::AddressConstant], address_of_unnamed),
        form(2, &[C::Offsetof, C::Size], offset),
        form(2, &[C::FoldedConstant], folded),
    ],
};

/// A constant expression, often widened at the end, which shows bits that should have been dropped.
fn any_constant(g: &mut Generator, mode: Mode) -> Expr {
    let expression = if g.uses(C::BoundaryValue, 0.3) {
        boundary_expression(g, mode)
    } else {
        let depth = g.between(1, 2) + usize::from(g.chance(0.2));
        let expression = constant(g, mode, depth);
        if g.uses(C::Cast, 0.3) { g.cast_to(LongLong, expression) } else { expression }
    };
    g.folded(expression)
}

fn integer(g: &mut Generator) {
    g.list(1, 3, |g, _| {
        let expression = any_constant(g, Mode::INTEGER_CONSTANT);
        use_as_integer_constant(g, &expression);
    });
}

fn arithmetic(g: &mut Generator) {
    g.list(1, 3, |g, _| {
        let mode = g.pick(&[Mode::INTEGER_CONSTANT, Mode::ARITHMETIC_CONSTANT]);
        let expression = if g.chance(0.7) { any_constant(g, mode) } else { constant(g, mode, 0) };
        use_as_static_initialiser(g, expression);
    });
}

/// Floating arithmetic must be rounded to its own type at each step.
fn floating(g: &mut Generator) {
    g.list(1, 3, |g, _| {
        let expression = g.outside(|g| floating_expression(g, Mode::ARITHMETIC_CONSTANT));
        match expression.is_integer() && g.uses(C::FoldedConstant, 0.3) {
            true => use_as_integer_constant(g, &expression),
            false => use_as_static_initialiser(g, expression),
        }
    });
}

/// The address of a part of a static object, as the initialiser of another.
fn address(g: &mut Generator) {
    let ty =
        g.part(
            |g| if g.chance(0.6) { g.record_type(RecordKind::Struct, 8) } else { g.array_type(8) },
        );
    let storage = static_storage(g);
    let object = match g.uses(C::Redeclaration, 0.25) {
        // Its definition comes after the initialisers that point into it.
        true => {
            let late = fresh(g, "late", &ty);
            g.emit_in(storage.scope(), late.declared().prefixed("extern"));
            global_after(g, late.declared());
            late
        }
        false => g.object(storage, &ty, ()),
    };
    g.list(1, 2, |g, _| {
        let steps_back = g.chance(0.4).into();
        let path = addressable_path(g, &ty, steps_back);
        let part = follow_path(g, &object, &path);
        let mut address = match part.ty.plain() {
            Type::Array(element, _) if g.uses(C::Decay, 0.6) || !g.take(C::ArrayPointer) => {
                part.of_type(pointer_to(&**element))
            }
            _ => part.address(),
        };
        if g.uses(C::PointerCast, 0.3) {
            let target = address.target().ty;
            address = address
                .cast(g.pick(&[target.clone(), Char.into(), target.qualified(Const)]).pointer());
        }
        let pointer = &address.ty;
        let value = g.variant(&[
            (C::Plain, Some(address.clone())),
            (C::Plain, Some(address.clone())),
            (C::PointerArithmetic, Some(&address + 1)),
            (C::PointerArithmetic, Some(int(1) + &address - 1)),
            (C::PointerArithmetic, Some((&address + 1).cast(pointer))),
            (C::Conditional, Some(int(0).select(0, &address))),
            (C::PointerArithmetic, Some(address.parenthesised().at(1).address() + -1)),
            (
                C::VoidPointer,
                Some(erased(&(address.cast(pointer_to(Char)) + Expr::constant(Unsigned, 0)))),
            ),
            (C::Generic, Some(int(0).generic([on_type(Int, &address)]))),
            (C::BracedScalar, None),
        ]);
        let initialiser = value.clone().map_or(braces(&address), Initialiser::Value);
        let holder = match (g.sometimes(0.3, &[C::Struct, C::AddressAsInteger]), value) {
            (C::Struct, _) => {
                let record = g.struct_of(vec![Member::new("c", Char), Member::new("p", pointer)]);
                g.object(storage, record, braces((1, initialiser))).member("p")
            }
            (C::AddressAsInteger, Some(value)) => {
                g.include("stdint.h");
                let integer = Type::from(Long).typedef("intptr_t");
                g.object(storage, &integer, value.cast(&integer))
            }
            _ => g.object(storage, pointer, initialiser),
        };
        observe_size(g, "offset", bytes_after(&holder, &object.address()));
    });
}

/// The size of an object or of a part of it, where a constant is wanted.
fn size(g: &mut Generator) {
    let ty = g.object_type(8);
    let object = g.object(Storage::Internal, &ty, ());
    g.list(1, 2, |g, _| {
        let steps_back = g.below(3);
        let path = addressable_path(g, &ty, steps_back);
        let part = follow_path(g, &object, &path);
        let is_array = matches!(part.ty.plain(), Type::Array(..));
        let size = g.variant(&[
            (C::Plain, part.size()),
            (C::Plain, part.bare_size() + 1),
            (C::Plain, type_name(&part.ty).size()),
            (address_of(&part.ty), part.address().bare_size()),
            (C::Parentheses, object.parenthesised().part(&path).bare_size()),
            (C::NullPointer, null(&ty).target().part(&path).size()),
            (C::CompoundLiteral, compound_literal(&part.ty, 0).bare_size()),
            (C::Division, part.size() / part.part(if is_array { "[0]" } else { "" }).size()),
        ]);
        use_small_constant(g, size);
    });
}

/// Uses a constant whose value depends on the target, and so is not known here.
fn use_small_constant(g: &mut Generator, constant: Expr) {
    let holder = fresh(g, "c", Int);
    match g.choose(&[C::Plain, C::ArraySize, C::EnumValue]) {
        C::ArraySize => {
            let array = Declaration::from(Char).array(constant + 1).named(&holder.to_string());
            global(g, &array);
            return observe_size(g, "array-size", array.expr().size());
        }
        C::EnumValue => global(g, enumeration("", holder.is(constant))),
        _ => global(g, holder.is(constant)),
    }
    observe(g, "value", holder);
}

fn offset(g: &mut Generator) {
    let ty = g.record_type(RecordKind::Struct, 12);
    let leaves = ty.leaves().into_iter().filter(|leaf| leaf.width.is_none());
    let paths = Vec::from_iter(leaves.map(|leaf| leaf.path));
    if paths.is_empty() {
        return observe_size(g, "size", type_name(ty).size());
    }
    g.include("stddef.h");
    let size_t = Type::from(UnsignedLong).typedef("size_t");
    g.list(1, 2, |g, _| {
        let path = g.pick(&paths);
        let (first, rest) =
            path[1..].split_at(path[1..].find(['.', '[']).unwrap_or(path.len() - 1));
        let member = null(&ty).arrow(first);
        let designator = Expr::token(first, &member.ty).part(rest);
        let address = member.part(rest).address();
        let offset = g.variant(&[
            (C::Plain, call("offsetof", &size_t, (&ty, &designator))),
            (C::Builtin, call("__builtin_offsetof", &size_t, (&ty, &designator))),
            (C::FoldedConstant, address.cast(&size_t)),
            (C::FoldedConstant, bytes_after(&address, &int(0))),
            (C::FoldedConstant, null(array_of(&ty, 2)).at(1).address().cast(&size_t)),
        ]);
        use_small_constant(g, offset);
    });
}

/// Expressions that the standard does not call constant, and that gcc and clang both fold.
fn folded(g: &mut Generator) {
    let scalar = g.arithmetic_type();
    let (value, k) = (literal(g, scalar, None), fresh(g, "k", qualified(Const, scalar)));
    global(g, k.is(value).prefixed("static"));
    let (index, other, at) = (g.below(5), g.below(6), |index: usize| pool().at(index).address());
    let value = g.variant(&[
        (C::Plain, k.clone()),
        (C::Conditional, k.with(">", 1).select(2, 3)),
        (C::PointerArithmetic, at(index) - at(other)),
        (C::Comparison, at(index).with("==", pool() + other)),
        (C::StringSubscript, string("hello").at(index)),
        (C::Logical, !pool() + !!twice()),
        (C::Conditional, pool().select(2, 3)),
        (C::Bool, pool().cast(Bool)),
        (C::UnevaluatedOperand, int(0).with("&&", opaque(1))),
        (C::UnevaluatedOperand, int(1).select(2, opaque(1))),
        (C::UnevaluatedOperand, int(1).with("||", opaque(1))),
        (C::Comparison, -k.with("!=", 0) + 1),
        (C::Comparison, at(1).with(">", pool()).with("&&", twice().with("!=", 0))),
        (C::PointerArithmetic, bytes_after(&at(2), &pool())),
    ]);
    let storage = g.pick(&[Storage::External, Storage::StaticLocal]);
    let object = g.object(storage, scalar, value);
    observe(g, "folded", object);
}

/// The address of a function or a compound literal, in the initialiser of a static table.
fn address_of_unnamed(g: &mut Generator) {
    let (ty, storage) = (g.leaf_type(), static_storage(g));
    let [first, second] = [(); 2].map(|()| leaf_value(g, &ty, None, Mode::ARITHMETIC_CONSTANT));
    let in_table = |g: &mut Generator, pointer: Type, address: Expr| {
        g.object(storage, pointer.array(2), braces((0, address))).at(1)
    };
    let reached = if storage.scope() == Scope::File && g.uses(C::CompoundLiteral, 0.7) {
        let record = g.struct_of(vec![Member::new("p", pointer_to(&ty))]);
        let (pair, way) = (compound_literal(array_of(&ty, 2), braces((first, second))), g.below(4));
        let mut table = |address: Expr| in_table(g, address.ty.clone(), address);
        match way {
            0 => table(pair.of_type(pointer_to(&ty))).at(1),
            1 => table(pair.at(1).address()).at(-1),
            2 => table(pair.address()).at(0).at(1),
            _ => table(compound_literal(record, pair).address()).arrow("p").at(1),
        }
    } else {
        let head = static_head(g, "f", &ty, ());
        global(g, &head);
        global_after(g, head.body(returning(second)));
        let address = g.pick(&[head.expr(), head.expr().address(), head.expr().target()]);
        in_table(g, head.ty().pointer(), address).call(())
    };
    observe_leaf(g, "reached", &reached);
}
