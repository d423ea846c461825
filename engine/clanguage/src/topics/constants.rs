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
        if g.uses(C::Cast, 0.3) { g.cast_to(Scalar::LongLong, expression) } else { expression }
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
            g.write(storage.scope(), format!("extern {};", ty.declare("late@")));
            write_after(g, format!("{};", ty.declare("late@")));
            "late@".into()
        }
        false => g.object(storage, &ty, None),
    };
    g.list(1, 2, |g, _| {
        let steps_back = g.chance(0.4).into();
        let path = addressable_path(g, &ty, steps_back);
        let part = Lvalue::new(&object, &ty).follow(g, &path);
        let (mut pointer, mut text) = match part.ty.plain() {
            Type::Array(element, _) if g.uses(C::Decay, 0.6) || !g.take(C::ArrayPointer) => {
                (Type::clone(element).pointer(), part.to_string())
            }
            _ => (part.ty.clone().pointer(), format!("&{part}")),
        };
        if g.uses(C::PointerCast, 0.3) {
            let target = pointer.parts()[0].clone();
            pointer = g.pick(&[
                pointer.clone(),
                Type::from(Scalar::Char).pointer(),
                target.qualified(Qualifier::Const).pointer(),
            ]);
            text = format!("({pointer}){text}");
        }
        text = g.variant(&[
            (C::Plain, text.clone()),
            (C::Plain, text.clone()),
            (C::PointerArithmetic, format!("{text} + 1")),
            (C::PointerArithmetic, format!("1 + {text} - 1")),
            (C::PointerArithmetic, format!("({pointer})({text} + 1)")),
            (C::Conditional, format!("0 ? 0 : {text}")),
            (C::PointerArithmetic, format!("&({text})[1] + -1")),
            (C::VoidPointer, format!("(void *)((char *)({text}) + 0u)")),
            (C::Generic, format!("_Generic(0, int: {text})")),
            (C::BracedScalar, format!("{{{text}}}")),
        ]);
        let holder = match g.sometimes(0.3, &[C::Struct, C::AddressAsInteger]) {
            C::Struct => {
                let record =
                    g.struct_of(vec![Member::new("c", Scalar::Char), Member::new("p", pointer)]);
                format!("{}.p", g.object(storage, &record, Some(&format!("{{1, {text}}}"))))
            }
            C::AddressAsInteger if !text.starts_with('{') => {
                g.include("stdint.h");
                g.object(
                    storage,
                    &Type::Named("intptr_t".into()),
                    Some(&format!("(intptr_t)({text})")),
                )
            }
            _ => g.object(storage, &pointer, Some(&text)),
        };
        show_size!(g, "offset", "(char *){holder} - (char *)&{object}");
    });
}

/// The size of an object or of a part of it, where a constant is wanted.
fn size(g: &mut Generator) {
    let ty = g.object_type(8);
    let object = g.object(Storage::Internal, &ty, None);

    g.list(1, 2, |g, _| {
        let steps_back = g.below(3);
        let path = addressable_path(g, &ty, steps_back);
        let part = Lvalue::new(&object, &ty).follow(g, &path);
        let (whole, is_array) = (&part.ty, matches!(part.ty.plain(), Type::Array(..)));
        let text = g.variant(&[
            (C::Plain, format!("sizeof({part})")),
            (C::Plain, format!("sizeof {part} + 1")),
            (C::Plain, format!("sizeof({whole})")),
            (address_of(whole), format!("sizeof &{part}")),
            (C::Parentheses, format!("sizeof({object}){path}")),
            (C::NullPointer, format!("sizeof((*({})0){path})", ty.clone().pointer())),
            (C::CompoundLiteral, format!("sizeof({whole}){{0}}")),
            (
                C::Division,
                format!(
                    "sizeof({part}) / sizeof({}{})",
                    part.operand(),
                    if is_array { "[0]" } else { "" }
                ),
            ),
        ]);
        use_small_constant(g, &text);
    });
}

/// Uses a constant whose value depends on the target, and so is not known here.
fn use_small_constant(g: &mut Generator, text: &str) {
    let name = g.name("c");
    match g.choose(&[C::Plain, C::ArraySize, C::EnumValue]) {
        C::ArraySize => {
            global!(g, "char {name}[{text} + 1];");
            return show_size!(g, "array-size", "sizeof({name})");
        }
        C::EnumValue => global!(g, "enum {{ {name} = {text} }};"),
        _ => global!(g, "int {name} = {text};"),
    }
    show!(g, "value", "{name}");
}

fn offset(g: &mut Generator) {
    let ty = g.record_type(RecordKind::Struct, 12);
    let leaves = ty.leaves().into_iter().filter(|leaf| leaf.width.is_none());
    let paths: Vec<String> = leaves.map(|leaf| leaf.path[1..].to_string()).collect();
    if paths.is_empty() {
        return show_size!(g, "size", "sizeof({ty})");
    }
    g.include("stddef.h");
    g.list(1, 2, |g, _| {
        let path = g.pick(&paths);
        let text = g.variant(&[
            (C::Plain, format!("offsetof({ty}, {path})")),
            (C::Builtin, format!("__builtin_offsetof({ty}, {path})")),
            (C::FoldedConstant, format!("(size_t)&(({ty} *)0)->{path}")),
            (C::FoldedConstant, format!("(char *)&(({ty} *)0)->{path} - (char *)0")),
            (C::FoldedConstant, format!("(size_t)&(({ty} (*)[2])0)[1]")),
        ]);
        use_small_constant(g, &text);
    });
}

/// Expressions that the standard does not call constant, and that gcc and clang both fold.
fn folded(g: &mut Generator) {
    let scalar = g.arithmetic_type();
    let value = literal(g, scalar, None);
    global!(g, "static const {} k@ = {value};", scalar.name());
    let (index, other) = (g.below(5), g.below(6));
    let text = g.variant(&[
        (C::Plain, "k@".to_string()),
        (C::Conditional, "k@ > 1 ? 2 : 3".into()),
        (C::PointerArithmetic, format!("&pool[{index}] - &pool[{other}]")),
        (C::Comparison, format!("&pool[{index}] == pool + {other}")),
        (C::StringSubscript, format!("\"hello\"[{index}]")),
        (C::Logical, "!pool + !!twice".into()),
        (C::Conditional, "pool ? 2 : 3".into()),
        (C::Bool, "(_Bool)pool".into()),
        (C::UnevaluatedOperand, "0 && opaque(1)".into()),
        (C::UnevaluatedOperand, "1 ? 2 : opaque(1)".into()),
        (C::UnevaluatedOperand, "1 || opaque(1)".into()),
        (C::Comparison, "-(k@ != 0) + 1".into()),
        (C::Comparison, "&pool[1] > pool && twice != 0".into()),
        (C::PointerArithmetic, "(char *)&pool[2] - (char *)pool".into()),
    ]);
    let storage = g.pick(&[Storage::External, Storage::StaticLocal]);
    let name = g.object(storage, &scalar.into(), Some(&text));
    observe(g, "folded", scalar, &name);
}

/// The address of a function or a compound literal, in the initialiser of a static table.
fn address_of_unnamed(g: &mut Generator) {
    let (ty, storage) = (g.leaf_type(), static_storage(g));
    let [first, second] = [(); 2].map(|()| leaf_value(g, &ty, None, Mode::ARITHMETIC_CONSTANT));
    let pair = ty.clone().array(2);
    let (pointer, address, path) =
        match storage.scope() == Scope::File && g.uses(C::CompoundLiteral, 0.7) {
            true => {
                let record = g.struct_of(vec![Member::new("p", ty.clone().pointer())]);
                let literal = format!("({pair}){{{first}, {second}}}");
                g.pick(&[
                    (ty.clone().pointer(), literal.clone(), "[1]"),
                    (ty.clone().pointer(), format!("&{literal}[1]"), "[-1]"),
                    (pair.clone().pointer(), format!("&{literal}"), "[0][1]"),
                    (record.clone().pointer(), format!("&({record}){{{literal}}}"), "->p[1]"),
                ])
            }
            false => {
                let head = ty.declare("f@(void)");
                global!(g, "static {head};");
                write_after(g, format!("static {head} {{ return {second}; }}"));
                (
                    Type::function(ty.clone(), Vec::new()).pointer(),
                    g.pick(&["f@", "&f@", "*f@"]).into(),
                    "()",
                )
            }
        };
    let table = g.object(storage, &pointer.array(2), Some(&format!("{{0, {address}}}")));
    show_leaf(g, "reached", &ty, &format!("{table}[1]{path}"));
}
