//! The places where an expression can stand. Each prints what the compiler made of it there.

use super::*;

/// Uses an integer constant expression where the language demands one.
pub fn use_as_integer_constant(g: &mut Generator, expression: &Expr) {
    let (operand, exact) = (expression.operand(), expression.exact());
    let small = match exact.filter(|_| g.chance(0.5)) {
        Some(value) => format!("{operand} == {} ? 3 : 5", Expr::int(value)),
        None => format!("({operand} & 7) + 1"),
    };
    let name = g.name("c");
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
            let declaration = g.pick(&[
                format!("static char {name}[{small}];"),
                format!("typedef char {name}[{small}];"),
                format!("struct {{ char m[2][{small}]; }} {name};"),
            ]);
            g.write(if is_folded { Scope::File } else { scope }, declaration);
            show_size!(g, "array-size", "sizeof({name})");
        }
        (C::EnumValue, _) => {
            let fits = Range::of(Scalar::Int).contains(expression.range);
            g.write(scope, format!("enum {{ {name} = {} }};", if fits { operand } else { small }));
            show!(g, "enum-value", "{name}");
        }
        (C::CaseLabel, Some(value)) if g.takes_label(value) => {
            let selector = g.variable(expression.scalar(), &Expr::int(value).to_string());
            local!(g, "int {name} = 0;");
            local!(g, "switch ({selector}) {{ case {expression}: {name} = 1; }}");
            show!(g, "case-label", "{name}");
        }
        (C::BitFieldWidth, _) => {
            g.write(scope, format!("struct {{ unsigned m : {small}; }} {name};"));
            local!(g, "{name}.m = 255;");
            show!(g, "bit-field-width", "{name}.m");
        }
        (C::Designator, _) => {
            g.write(scope, format!("char {name}[] = {{[{small}] = 1}};"));
            show!(g, "designator", "sizeof({name})");
        }
        (C::StaticAssert, Some(value)) if !is_folded => {
            let message = g.variant(&[
                (C::Plain, ", \"\""),
                (C::Concatenation, ", \"a\" \"b\""),
                (C::BareStaticAssert, ""),
            ]);
            let assertion = format!("_Static_assert({operand} == {}{message});", Expr::int(value));
            let in_struct = format!("struct {name} {{ int m; {assertion} }};");
            let declaration = g.pick(&[assertion, in_struct]);
            g.write(scope, declaration);
        }
        (C::Alignas, _) if !is_folded => {
            local!(g, "struct {name} {{ char a; _Alignas(1 << ({operand} & 3)) char b; }};");
            show_size!(g, "alignment", "sizeof(struct {name})");
        }
        (C::NullPointer, _) if !is_folded => {
            local!(g, "int *{name} = opaque(0) ? pool : {operand} * 0;");
            show!(g, "is-null", "!{name}");
        }
        _ => {
            g.write(scope, format!("static {} {name} = {operand};", expression.scalar().name()));
            observe(g, "value", expression.scalar(), &name);
        }
    }
}

/// Uses a constant expression to initialise a static object, perhaps of another type.
pub fn use_as_static_initialiser(g: &mut Generator, expression: Expr) {
    let (mut scalar, value) = converted(g, expression);
    let (ty, storage, text) = (g.spelled(scalar), static_storage(g), value.argument());
    let holders = [C::Array, C::Struct, C::Union, C::BitField, C::CompoundLiteral];
    let (ty, initialiser, path) = match g.sometimes(0.45, &holders) {
        C::Array => (ty.array(2), format!("{{0, {text}}}"), "[1]"),
        C::Struct => {
            let members = vec![Member::new("a", Scalar::UnsignedChar), Member::new("b", ty)];
            (g.struct_of(members), format!("{{0, {text}}}"), ".b")
        }
        C::Union if g.take(C::Designator) => {
            let members = vec![Member::new("a", Scalar::Int), Member::new("b", ty)];
            (
                g.record(Record::new(RecordKind::Union, None, members)),
                format!("{{.b = {text}}}"),
                ".b",
            )
        }
        C::BitField if value.is_integer() && g.take(C::Wrapping) => {
            let field = Member { name: Some("b".into()), ..g.bit_field() };
            scalar = Scalar::Int;
            let members = vec![Member::new("a", Scalar::Unsigned).with_width(3), field];
            (g.struct_of(members), format!("{{1, {text}}}"), ".b")
        }
        C::CompoundLiteral if storage.scope() == Scope::File => {
            (ty.clone().pointer(), format!("&({ty}){{{text}}}"), "[0]")
        }
        _ => (ty, text, ""),
    };
    let name = g.object(storage, &ty, Some(&initialiser));
    observe(g, "static-initialiser", scalar, &format!("{name}{path}"));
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
    let (operand, is_integer) = (expression.operand(), expression.is_integer());
    match g.choose(&contexts) {
        C::Assignment => {
            let slot = Slot::any(g, 0.2);
            let value = slot.storable(g, expression);
            g.show("assigned", slot.scalar, &format!("{} = {}", slot.lvalue, value.argument()));
            slot.show(g);
        }
        C::Argument => {
            let ((scalar, value), name) = (converted(g, expression), g.name("f"));
            let head = format!("static void {name}({} x)", scalar.name());
            define(g, &head, |g| observe(g, "argument", scalar, "x"));
            local!(g, "{name}({});", value.argument());
        }
        C::Return => {
            let ((scalar, value), name) = (converted(g, expression), g.name("f"));
            let (from, to) = (value.scalar().name(), scalar.name());
            global!(g, "static {to} {name}({from} x) {{ return x; }}");
            observe(g, "returned", scalar, &format!("{name}({})", value.argument()));
        }
        C::Condition => use_as_condition(g, &expression),
        C::Variadic => g.show_number("promoted", &expression),
        C::Subscript if is_integer => show!(g, "subscript", "pool[{operand} & 3]"),
        C::Vla if is_integer => {
            g.show(
                "array-size",
                Scalar::Int,
                &format!("sizeof(char[({operand} & 7) + opaque(1)])"),
            );
        }
        C::Switch if is_integer && g.takes_label(expression.range.most) => {
            let value = Expr::constant(expression.scalar(), expression.range.most);
            local!(
                g,
                "switch ({expression}) {{ default: step(0); break; case {value}: step(1); }}"
            );
        }
        C::Array => {
            let (scalar, value) = converted(g, expression);
            let name =
                g.variable(Type::from(scalar).array(3), &format!("{{1, {}}}", value.argument()));
            show_leaves(g, "initialised", &Type::from(scalar).array(3), &name);
        }
        _ => {
            let (scalar, value) = converted(g, expression);
            let name = g.variable(scalar, &value.argument());
            observe(g, "initialised", scalar, &name);
        }
    }
}

/// Tests a number or a pointer.
pub fn use_as_condition(g: &mut Generator, expression: &Expr) {
    let (taken, operand) = (g.variable(Scalar::Int, "0"), expression.operand());
    let statement = g.variant(&[
        (C::Plain, format!("if ({expression}) {taken} = 1;")),
        (C::While, format!("while ({expression}) {{ {taken} = 1; break; }}")),
        (C::Loop, format!("for (; {expression};) {{ {taken} = 1; break; }}")),
        (C::DoWhile, format!("do if ({taken}++) break; while ({expression});")),
        (C::Logical, format!("{taken} = !{operand};")),
        (C::Logical, format!("{taken} = opaque(0) || {operand};")),
        (C::Conditional, format!("{taken} = {operand} ? 1 : 2;")),
        (C::Bool, format!("{taken} = (_Bool){operand};")),
    ]);
    g.write(Scope::Block, statement);
    show!(g, "condition", "{taken}");
}
