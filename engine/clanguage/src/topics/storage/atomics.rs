//! Atomic objects, as one thread sees them.

use crate::topics::shared::*;

/// A new atomic object that holds `value`.
fn atomic(g: &mut Generator, ty: &Type, value: &Expr) -> Expr {
    let spellings =
        [qualified(Qualifier::Atomic, ty), ty.clone().typedef(format!("_Atomic({ty})"))];
    let (ty, storage) = (g.pick(&spellings), g.storage());
    let object = match g.choose(&[C::Plain, C::Plain, C::Array, C::Struct]) {
        C::Array => g.object(storage, ty.array(2), ()).at(1),
        C::Struct => {
            let record = g.struct_of(vec![Member::new("c", UnsignedChar), Member::new("m", ty)]);
            g.object(storage, record, ()).member("m")
        }
        _ => g.object(storage, ty, ()),
    };
    g.emit(object.set(value));
    object
}

/// clang 14 miscompiles an atomic `_Bool`, an unsigned right operand, and division or `>>` of a
/// narrow type.
pub fn operators(g: &mut Generator) {
    let scalar = g.integer_type().max(SignedChar);
    g.list(1, 2, |g, _| {
        let first = literal(g, scalar, None);
        let x = atomic(g, &scalar.into(), &first);
        let operators = ["+", "-", "*", "<<", "&", "|", "^", "/", "%", ">>"];
        let operator = g.pick(&operators[..if scalar < Int { 7 } else { 10 }]);
        let (old, right) = (holding(&x, scalar, &first), int(g.between(1, 7)));
        let result = g.combine(old.clone(), operator, right.clone());
        let is_defined = *result.kind == Kind::Binary(old, operator, right.clone());
        if is_defined && (Range::of(scalar).contains(result.range) || g.take(C::Wrapping)) {
            let doubled = if operator == "+" { "++" } else { "--" };
            let update = match (operator, g.below(3)) {
                ("+" | "-", 1) => x.postfix(doubled),
                ("+" | "-", 2) => x.prefix(doubled),
                // clang 14 leaves the result `_Atomic` until it is an operand.
                _ => x.update(operator, right) + 0,
            };
            let result = g.variable(scalar, update);
            observe(g, "result", result);
        }
        observe(g, "stored", x);
    });
}

/// Types that need no library to be atomic, and what can be done to all of them.
pub fn aggregates(g: &mut Generator) {
    let ty = match g.choose(&[C::Plain, C::Floating, C::Struct]) {
        C::Floating => g.floating_type().min(Double).into(),
        C::Struct => {
            let scalar = g.pick(&[Int, Short, SignedChar]);
            g.struct_of(vec![Member::new("a", scalar), Member::new("b", scalar)])
        }
        _ => Type::from(Int).pointer(),
    };
    let (first, other) = (filled(g, &ty), filled(g, &ty));
    let x = atomic(g, &ty, &first);
    if g.uses(C::AtomicFunction, 0.5) {
        g.include("stdatomic.h");
        let address = &x.address();
        let exchange =
            step(call("atomic_compare_exchange_strong", Bool, (address, other.address(), &first)));
        let statement = g.pick(&[
            other.set(call("atomic_exchange", &ty, (address, &other))),
            call("atomic_store", Type::Void, (address, &other)),
            other.set(call("atomic_load", &ty, address)),
            exchange.then(&exchange),
        ]);
        g.emit(statement);
    } else if let Type::Pointer(_) = ty {
        let moved = g.pick(&[x.postfix("++"), x.postfix("--"), x.set(pool() + 3)]);
        g.emit((x.set(pool() + 2), moved));
    } else {
        g.emit(x.set(&other));
    }
    g.emit(first.set(x));
    observe_leaves(g, "atomic", &first);
    observe_leaves(g, "other", &other);
}

const OPERATIONS: [&str; 5] = ["add", "sub", "or", "xor", "and"];

/// Prints what some calls do to an integer. `call` is given its address, a plain integer that may
/// equal it, and a value.
fn calls(g: &mut Generator, is_atomic: bool, call: fn(&mut Generator, [&Expr; 3]) -> Expr) {
    let scalar = g.integer_type().max(SignedChar);
    let first = literal(g, scalar, None);
    let x = if is_atomic { atomic(g, &scalar.into(), &first) } else { g.variable(scalar, &first) };
    let other = g.pick(&[first, int(3)]);
    let other = g.variable(scalar, other);
    g.list(1, 3, |g, _| {
        let value = literal(g, scalar, None);
        let call = call(g, [&x.address(), &other, &value]);
        g.show("result", call);
        observe(g, "stored", &x);
    });
    observe(g, "other", other);
}

pub fn standard_functions(g: &mut Generator) {
    g.include("stdatomic.h");
    if g.chance(0.1) {
        let [flag, first] = names(Type::Named("atomic_flag".into()), ["flag", "ATOMIC_FLAG_INIT"]);
        g.emit(flag.is(first));
        let set = call("atomic_flag_test_and_set", Bool, flag.address());
        for call in
            [&set, &set, &call("atomic_flag_clear", Type::Void, flag.address()).then(0), &set]
        {
            g.show("flag", call.clone());
        }
    }
    calls(g, true, |g, [x, other, value]| {
        let (fetch, ty) = (format!("atomic_fetch_{}", g.pick(&OPERATIONS)), &other.ty);
        let order = Expr::token("memory_order_relaxed", Int);
        g.pick(&[
            call(&fetch, ty, (x, value)),
            call(&format!("{fetch}_explicit"), ty, (x, value, order)),
            call("atomic_exchange", ty, (x, value)),
            call("atomic_compare_exchange_strong", Bool, (x, other.address(), value)),
            call("atomic_store", Type::Void, (x, value)).then(call("atomic_load", ty, x)),
        ])
    });
}

pub fn builtins(g: &mut Generator) {
    calls(g, false, |g, [x, other, value]| {
        let (operation, ty) = (g.pick(&OPERATIONS), &other.ty);
        let order = &g.pick(&[int(5), Expr::token("__ATOMIC_RELAXED", Int)]);
        let update = |name: &str| call(&format!("__atomic_{name}"), ty, (x, value, order));
        g.pick(&[
            update(&format!("fetch_{operation}")),
            update(&format!("{operation}_fetch")),
            update("nand_fetch"),
            update("exchange_n"),
            call("__atomic_compare_exchange_n", Bool, (x, other.address(), value, 0, order, order)),
            update("store_n").then(call("__atomic_load_n", ty, (x, order))),
            call("__atomic_load", Type::Void, (x, other.address(), order)).then(0),
        ])
    });
}

pub fn sync_builtins(g: &mut Generator) {
    calls(g, false, |g, [x, other, value]| {
        let (operation, ty) = (g.pick(&OPERATIONS), &other.ty);
        g.pick(&[
            call(&format!("__sync_fetch_and_{operation}"), ty, (x, value)),
            call(&format!("__sync_{operation}_and_fetch"), ty, (x, value)),
            call("__sync_val_compare_and_swap", ty, (x, other, value)),
            call("__sync_bool_compare_and_swap", Bool, (x, other, value)),
            call("__sync_lock_test_and_set", ty, (x, 1)),
            call("__sync_synchronize", Type::Void, ())
                .then(call("__sync_lock_release", Type::Void, x))
                .then(0),
        ])
    });
}
