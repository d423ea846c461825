//! Atomic objects, as one thread sees them.

use crate::topics::shared::*;

/// A new atomic object that holds `value`.
fn atomic(g: &mut Generator, ty: &Type, value: &str) -> String {
    let spellings =
        [ty.clone().qualified(Qualifier::Atomic), Type::Named(format!("_Atomic({ty})"))];
    let (ty, storage) = (g.pick(&spellings), g.storage());
    let object = match g.choose(&[C::Plain, C::Plain, C::Array, C::Struct]) {
        C::Array => format!("{}[1]", g.object(storage, &ty.array(2), None)),
        C::Struct => {
            let record =
                g.struct_of(vec![Member::new("c", Scalar::UnsignedChar), Member::new("m", ty)]);
            format!("{}.m", g.object(storage, &record, None))
        }
        _ => g.object(storage, &ty, None),
    };
    local!(g, "{object} = {value};");
    object
}

/// clang 14 miscompiles an atomic `_Bool`, an unsigned right operand, and division or `>>` of a
/// narrow type.
pub fn operators(g: &mut Generator) {
    let scalar = g.integer_type().max(Scalar::SignedChar);
    g.list(1, 2, |g, _| {
        let first = literal(g, scalar, None);
        let x = atomic(g, &scalar.into(), &first.to_string());
        let operators = ["+", "-", "*", "<<", "&", "|", "^", "/", "%", ">>"];
        let operator = g.pick(&operators[..if scalar < Scalar::Int { 7 } else { 10 }]);
        let (old, right) = (holding(&x, scalar, &first), Expr::int(g.between(1, 7) as i128));
        let result = g.combine(old.clone(), operator, right.clone());
        let is_defined = *result.kind == Kind::Binary(old, operator, right.clone());
        if is_defined && (Range::of(scalar).contains(result.range) || g.take(C::Wrapping)) {
            let update = match (operator, g.below(3)) {
                ("+" | "-", 1) => format!("{x}{operator}{operator}"),
                ("+" | "-", 2) => format!("{operator}{operator}{x}"),
                // clang 14 leaves the result `_Atomic` until it is an operand.
                _ => format!("({x} {operator}= {right}) + 0"),
            };
            let result = g.variable(scalar, &update);
            observe(g, "result", scalar, &result);
        }
        observe(g, "stored", scalar, &x);
    });
}

/// Types that need no library to be atomic, and what can be done to all of them.
pub fn aggregates(g: &mut Generator) {
    let ty = match g.choose(&[C::Plain, C::Floating, C::Struct]) {
        C::Floating => g.floating_type().min(Scalar::Double).into(),
        C::Struct => {
            let scalar = g.pick(&[Scalar::Int, Scalar::Short, Scalar::SignedChar]);
            g.struct_of(vec![Member::new("a", scalar), Member::new("b", scalar)])
        }
        _ => Type::from(Scalar::Int).pointer(),
    };
    let (first, other) = (filled(g, &ty), filled(g, &ty));
    let x = atomic(g, &ty, &first);
    if g.uses(C::AtomicFunction, 0.5) {
        g.include("stdatomic.h");
        let exchange = format!("atomic_compare_exchange_strong(&{x}, &{other}, {first})");
        let statement = g.pick(&[
            format!("{other} = atomic_exchange(&{x}, {other})"),
            format!("atomic_store(&{x}, {other})"),
            format!("{other} = atomic_load(&{x})"),
            format!("step({exchange}), step({exchange})"),
        ]);
        local!(g, "{statement};");
    } else if let Type::Pointer(_) = ty {
        local!(g, "{x} = pool + 2;\n{x}{};", g.pick(&["++", "--", " = pool + 3"]));
    } else {
        local!(g, "{x} = {other};");
    }
    local!(g, "{first} = {x};");
    show_leaves(g, "atomic", &ty, &first);
    show_leaves(g, "other", &ty, &other);
}

const OPERATIONS: [&str; 5] = ["add", "sub", "or", "xor", "and"];

/// Prints what some calls do to an integer. `call` is given its address, a plain integer that may
/// equal it, and a value.
fn calls(g: &mut Generator, is_atomic: bool, call: fn(&mut Generator, &str, &str, &str) -> String) {
    let scalar = g.integer_type().max(Scalar::SignedChar);
    let first = literal(g, scalar, None).to_string();
    let x = if is_atomic { atomic(g, &scalar.into(), &first) } else { g.variable(scalar, &first) };
    let other = g.pick(&[first.as_str(), "3"]);
    let other = g.variable(scalar, other);
    g.list(1, 3, |g, _| {
        let value = literal(g, scalar, None).to_string();
        let call = call(g, &format!("&{x}"), &other, &value);
        g.show("result", scalar, &call);
        observe(g, "stored", scalar, &x);
    });
    observe(g, "other", scalar, &other);
}

pub fn standard_functions(g: &mut Generator) {
    g.include("stdatomic.h");
    if g.chance(0.1) {
        local!(g, "atomic_flag flag = ATOMIC_FLAG_INIT;");
        let set = "atomic_flag_test_and_set(&flag)";
        for call in [set, set, "atomic_flag_clear(&flag), 0", set] {
            g.show("flag", Scalar::Int, call);
        }
    }
    calls(g, true, |g, x, other, value| {
        let operation = g.pick(&OPERATIONS);
        g.pick(&[
            format!("atomic_fetch_{operation}({x}, {value})"),
            format!("atomic_fetch_{operation}_explicit({x}, {value}, memory_order_relaxed)"),
            format!("atomic_exchange({x}, {value})"),
            format!("atomic_compare_exchange_strong({x}, &{other}, {value})"),
            format!("atomic_store({x}, {value}), atomic_load({x})"),
        ])
    });
}

pub fn builtins(g: &mut Generator) {
    calls(g, false, |g, x, other, value| {
        let (operation, order) = (g.pick(&OPERATIONS), g.pick(&["5", "__ATOMIC_RELAXED"]));
        g.pick(&[
            format!("__atomic_fetch_{operation}({x}, {value}, {order})"),
            format!("__atomic_{operation}_fetch({x}, {value}, {order})"),
            format!("__atomic_nand_fetch({x}, {value}, {order})"),
            format!("__atomic_exchange_n({x}, {value}, {order})"),
            format!("__atomic_compare_exchange_n({x}, &{other}, {value}, 0, {order}, {order})"),
            format!("__atomic_store_n({x}, {value}, {order}), __atomic_load_n({x}, {order})"),
            format!("__atomic_load({x}, &{other}, {order}), 0"),
        ])
    });
}

pub fn sync_builtins(g: &mut Generator) {
    calls(g, false, |g, x, other, value| {
        let operation = g.pick(&OPERATIONS);
        g.pick(&[
            format!("__sync_fetch_and_{operation}({x}, {value})"),
            format!("__sync_{operation}_and_fetch({x}, {value})"),
            format!("__sync_val_compare_and_swap({x}, {other}, {value})"),
            format!("__sync_bool_compare_and_swap({x}, {other}, {value})"),
            format!("__sync_lock_test_and_set({x}, 1)"),
            format!("__sync_synchronize(), __sync_lock_release({x}), 0"),
        ])
    });
}
