//! The places where an expression can stand. Each prints what the compiler made of it there.

use super::*;

/// Uses an integer constant expression where the language demands one.
pub fn use_as_integer_constant(g: &mut Generator, expression: &Expr) {
    let exact = expression.exact();
    let small = match exact.filter(|_| g.chance(0.5)) {
        Some(value) => expression.with("==", int(value)).select(3, 5),
        None => (expression & 7) + 1,
    };
    let name = g.name("c");
    let (number, m) = (Expr::token(&name, Int), Expr::token("m", Int));
    // Where only a true integer constant will do for gcc or for clang, none is folded from reals.
    let is_folded = g.used.contains(&C::FoldedConstant);
    let contexts = [
        C::ArraySize,
        C::ArraySize,
        C::EnumValue,
        C::CaseLabel,
        C::BitFieldWidth,
        C::Designator,
        C::StaticAssert,
        C::Alignas,
        C::NullPointer,
    ];
    let scope = g.pick(&[Scope::File, Scope::Block]);
    match (g.choose(&contexts), exact) {
        (C::ArraySize, _) => {
            let array = Declaration::from(Char).array(small);
            let declaration = g.pick(&[
                array.prefixed("static"),
                array.prefixed("typedef"),
                structure("", array.array(2).named("m")),
            ]);
            let declaration = declaration.named(&name);
            g.emit_in(if is_folded { Scope::File } else { scope }, &declaration);
            observe_size(g, "array-size", declaration.expr().size());
        }
        (C::EnumValue, _) => {
            let fits = Range::of(Int).contains(expression.range);
            g.emit_in(scope, enumeration("", number.is(if fits { expression } else { &small })));
            observe(g, "enum-value", number);
        }
        (C::CaseLabel, Some(value)) if g.takes_label(value) => {
            let selector = g.variable(expression.scalar(), int(value));
            g.emit((number.is(0), switch(selector, (case(expression), number.set(1)))));
            observe(g, "case-label", number);
        }
        (C::BitFieldWidth, _) => {
            let holder = structure("", m.of_type(Unsigned).declared().bits(small)).named(&name);
            g.emit_in(scope, &holder);
            g.emit(holder.expr().member("m").set(255));
            observe(g, "bit-field-width", holder.expr().member("m"));
        }
        (C::Designator, _) => {
            let array = number.of_type(open_array(Char));
            let item = Initialiser::from(1).designated(vec![Designator::Index(small)]);
            g.emit_in(scope, array.is(braces(item)));
            observe(g, "designator", array.size());
        }
        (C::StaticAssert, Some(value)) if !is_folded => {
            let message = g.variant(&[
                (C::Plain, Some(string(""))),
                (C::Concatenation, Some(concatenated((string("a"), string("b"))))),
                (C::BareStaticAssert, None),
            ]);
            let assertion = Stmt::StaticAssert(expression.with("==", int(value)), message);
            let members = stmts((m.declared(), &assertion));
            let holder = Specifier::Record(Tagged::new(&name, ()), RecordKind::Struct, members);
            let declaration = g.pick(&[assertion, Declaration::from(holder).into()]);
            g.emit_in(scope, declaration);
        }
        (C::Alignas, _) if !is_folded => {
            let [a, b] = names(Char, ["a", "b"]);
            let aligned = b.declared().prefixed(alignas(int(1) << (expression & 3)));
            let holder = structure(&name, (a, aligned));
            g.emit(&holder);
            observe_size(g, "alignment", type_name(holder.ty()).size());
        }
        (C::NullPointer, _) if !is_folded => {
            let pointer = number.of_type(pointer_to(Int));
            g.emit(pointer.is(opaque(0).select(pool(), expression.with("*", 0))));
            observe(g, "is-null", !pointer);
        }
        _ => {
            let object = number.of_type(expression.scalar());
            g.emit_in(scope, object.is(expression).prefixed("static"));
            observe(g, "value", object);
        }
    }
}

/// Uses a constant expression to initialise a static object, perhaps of another type.
pub fn use_as_static_initialiser(g: &mut Generator, expression: Expr) {
    let (scalar, value) = converted(g, expression);
    let (ty, storage) = (g.spelled(scalar), static_storage(g));
    let holders = [C::Array, C::Struct, C::Union, C::BitField, C::CompoundLiteral];
    let (ty, initialiser, path) = match g.sometimes(0.45, &holders) {
        C::Array => (ty.array(2), braces((0, value)), "[1]"),
        C::Struct => {
            let members = vec![Member::new("a", UnsignedChar), Member::new("b", ty)];
            (g.struct_of(members), braces((0, value)), ".b")
        }
        C::Union if g.take(C::Designator) => {
            let members = vec![Member::new("a", Int), Member::new("b", ty)];
            let union = g.record(Record::new(RecordKind::Union, None, members));
            (union, braces(designated(".b", value)), ".b")
        }
        C::BitField if value.is_integer() && g.take(C::Wrapping) => {
            let field = Member { name: Some("b".into()), ..g.bit_field() };
            let members = vec![Member::new("a", Unsigned).with_width(3), field];
            (g.struct_of(members), braces((1, value)), ".b")
        }
        C::CompoundLiteral if storage.scope() == Scope::File => {
            (pointer_to(&ty), compound_literal(ty, value).address().into(), "[0]")
        }
        _ => (ty, value.into(), ""),
    };
    let object = g.object(storage, ty, initialiser);
    observe(g, "static-initialiser", object.part(path));
}

/// Uses any expression where the running program converts or tests it.
pub fn use_at_run_time(g: &mut Generator, expression: Expr) {
    let contexts = [
        C::Plain,
        C::Plain,
        C::Assignment,
        C::Argument,
        C::Return,
        C::Condition,
        C::Subscript,
        C::Vla,
        C::Variadic,
        C::Switch,
        C::Array,
    ];
    let is_integer = expression.is_integer();
    match g.choose(&contexts) {
        C::Assignment => {
            let slot = Slot::any(g, 0.2);
            let value = slot.storable(g, expression);
            g.show("assigned", slot.lvalue.set(value));
            slot.show(g);
        }
        C::Argument => {
            let (scalar, value) = converted(g, expression);
            let x = Expr::token("x", scalar);
            let head = static_head(g, "f", Type::Void, &x);
            let function = define(g, &head, |g| observe(g, "argument", x));
            g.emit(function.call(value));
        }
        C::Return => {
            let (scalar, value) = converted(g, expression);
            let x = Expr::token("x", value.scalar());
            let function = static_function(g, "f", scalar, &x, returning(&x));
            observe(g, "returned", function.call(value));
        }
        C::Condition => use_as_condition(g, &expression),
        C::Variadic => g.show_number("promoted", &expression),
        C::Subscript if is_integer => observe(g, "subscript", pool().at(expression & 3)),
        C::Vla if is_integer => {
            let array = Declaration::from(Char).array((expression & 7) + opaque(1));
            g.show("array-size", type_name(array).size());
        }
        C::Switch if is_integer && g.takes_label(expression.range.most) => {
            let value = Expr::constant(expression.scalar(), expression.range.most);
            g.emit(switch(expression, (Stmt::Default, step(0), Stmt::Break, case(value), step(1))));
        }
        C::Array => {
            let (scalar, value) = converted(g, expression);
            let array = g.variable(array_of(scalar, 3), braces((1, value)));
            observe_leaves(g, "initialised", &array);
        }
        _ => {
            let (scalar, value) = converted(g, expression);
            let variable = g.variable(scalar, value);
            observe(g, "initialised", variable);
        }
    }
}

/// Tests a number or a pointer.
pub fn use_as_condition(g: &mut Generator, tested: &Expr) {
    let taken = g.variable(Int, 0);
    let once = (taken.set(1), Stmt::Break);
    let statement = g.variant(&[
        (C::Plain, if_then(tested, taken.set(1))),
        (C::While, while_do(tested, &once)),
        (C::Loop, for_loop((), tested, (), &once)),
        (C::DoWhile, do_while(unbraced(if_then(taken.postfix("++"), Stmt::Break)), tested)),
        (C::Logical, taken.set(!tested).into()),
        (C::Logical, taken.set(opaque(0).with("||", tested)).into()),
        (C::Conditional, taken.set(tested.select(1, 2)).into()),
        (C::Bool, taken.set(tested.cast(Bool)).into()),
    ]);
    g.emit(statement);
    observe(g, "condition", taken);
}

/// Evaluates `value` as a statement, with or without a cast to `void`.
#[track_caller]
pub fn discard(g: &mut Generator, value: Expr) {
    let statement = g.pick(&[value.clone(), value.discarded()]);
    g.emit(statement);
}
