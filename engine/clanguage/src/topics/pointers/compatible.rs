//! Pointers of different types that may meet without a cast.

use crate::topics::shared::*;

/// Pointers into one array, each to a qualified element or to `void`.
pub fn mixed(g: &mut Generator) {
    let (element, storage) = (g.object_type(2), g.storage());
    let array = g.object(storage, array_of(&element, 3), ());
    // The address of a thread's object is no constant.
    let storage = if storage == Storage::ThreadLocal { Storage::Automatic } else { storage };
    let is_array = matches!(element.plain(), Type::Array(..));
    let pointer = |g: &mut Generator| {
        g.part(|g| {
            let is_void = g.uses(C::VoidPointer, 0.35);
            let mut target = if is_void { Type::Void } else { element.clone() };
            // Before C23, an array of qualified elements is no qualified array.
            match g.choose(&[C::Plain, C::Const, C::Const, C::Volatile]) {
                C::Const if !is_array => target = target.qualified(Const),
                C::Volatile if !is_array => target = target.qualified(Volatile),
                _ => target = g.aliased(target, 0.3),
            }
            let start = &array + g.below(3);
            (g.object(storage, target.pointer(), start), is_void)
        })
    };
    let [(a, is_void), (b, is_other_void)] = &[(); 2].map(|()| pointer(g));
    let others = [b, b, b, &int(0), &null(Type::Void), &array];
    g.list(1, 3, |g, _| {
        let other = g.pick(&others);
        let is_ordered = other == b && is_void == is_other_void;
        let uses = [C::Plain, C::Comparison, C::PointerArithmetic, C::Conditional, C::Call];
        let (name, value) = match g.choose(&uses) {
            C::Comparison if is_ordered => ("order", a.with(g.pick(&["<", ">="]), b)),
            C::PointerArithmetic if is_ordered && !is_void => ("distance", a - b),
            C::Conditional => ("chosen", opaque(g.below(2)).select(a, other).with("==", a)),
            C::Call => {
                let any = qualified(Const, qualified(Volatile, Type::Void)).pointer();
                ("passed", identity(g, &any).call(other).with("!=", a))
            }
            _ => ("is-same", other.with(g.pick(&["==", "!="]), a)),
        };
        observe(g, name, value);
    });
}
