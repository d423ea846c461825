//! Pointers of different types that may meet without a cast.

use crate::topics::shared::*;

/// Pointers into one array, each to a qualified element or to `void`.
pub fn mixed(g: &mut Generator) {
    let (element, storage) = (g.object_type(2), g.storage());
    let array = g.object(storage, &element.clone().array(3), None);
    // The address of a thread's object is no constant.
    let storage = if storage == Storage::ThreadLocal { Storage::Automatic } else { storage };
    let is_array = matches!(element.plain(), Type::Array(..));
    let pointer = |g: &mut Generator| {
        g.part(|g| {
            let is_void = g.uses(C::VoidPointer, 0.35);
            let mut target = if is_void { Type::Void } else { element.clone() };
            // Before C23, an array of qualified elements is no qualified array.
            match g.choose(&[C::Plain, C::Const, C::Const, C::Volatile]) {
                C::Const if !is_array => target = target.qualified(Qualifier::Const),
                C::Volatile if !is_array => target = target.qualified(Qualifier::Volatile),
                _ => target = g.aliased(target, 0.3),
            }
            let start = format!("{array} + {}", g.below(3));
            (g.object(storage, &target.pointer(), Some(&start)), is_void)
        })
    };
    let [(a, is_void), (b, is_other_void)] = [(); 2].map(|()| pointer(g));
    g.list(1, 3, |g, _| {
        let other = g.pick(&[&*b, &*b, &*b, "0", "(void *)0", &array]);
        let is_ordered = other == b && is_void == is_other_void;
        match g.choose(&[C::Plain, C::Comparison, C::PointerArithmetic, C::Conditional, C::Call]) {
            C::Comparison if is_ordered => show!(g, "order", "{a} {} {b}", g.pick(&["<", ">="])),
            C::PointerArithmetic if is_ordered && !is_void => show!(g, "distance", "{a} - {b}"),
            C::Conditional => show!(g, "chosen", "(opaque({}) ? {a} : {other}) == {a}", g.below(2)),
            C::Call => {
                let name = g.name("f");
                global!(
                    g,
                    "static const volatile void *{name}(const volatile void *p) {{ return p; }}"
                );
                show!(g, "passed", "{name}({other}) != {a}");
            }
            _ => show!(g, "is-same", "{other} {} {a}", g.pick(&["==", "!="])),
        }
    });
}
