//! Where objects live: their alignment, their first value, and how long they keep a value.

mod atomics;
mod references;

use super::extensions::with_attribute;
use super::initialisers::initialiser_of;
use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "storage",
    about: "alignment of globals and locals, static locals, thread-locals and atomics",
    fault: "a static local is initialised again on each call",
    share: 3,
    forms: &[
        form(5, &[C::Alignment, C::Volatile], alignment),
        form(3, &[C::StaticLocal], static_locals),
        form(5, &[C::Neighbours], neighbours),
        form(4, &[C::Neighbours, C::Condition], |g| _ = g.list(2, 3, |g, _| operand_in_memory(g))),
        form(3, &[C::ReferenceChain], references::chain),
        form(1, &[C::ThreadLocal], thread_local),
        form(2, &[C::Atomic], atomics::operators),
        form(2, &[C::AtomicAggregate, C::Atomic], atomics::aggregates),
        form(2, &[C::AtomicFunction, C::Atomic], atomics::standard_functions),
        form(1, &[C::AtomicBuiltin], atomics::builtins),
        form(1, &[C::SyncBuiltin], atomics::sync_builtins),
        form(1, &[C::LargeObject], large),
    ],
};

/// An automatic object can be aligned by chance. So two are looked at from several depths of the
/// stack, and the case only prints whether any was misaligned.
fn alignment(g: &mut Generator) {
    // Through a volatile, so that no compiler can answer from what it believes the alignment is.
    let (p, n) =
        (Expr::token("p", qualified(Volatile, pointer_to(Type::Void))), Expr::token("n", Int));
    let is_off = static_function(
        g,
        "is_off",
        Int,
        (&p, &n),
        returning((p.cast(UnsignedLong) % &n).with("!=", 0)),
    );
    let head = static_head(g, "look", Int, ());
    let look = define(g, &head, |g| aligned_objects(g, &is_off));
    let calls = [16, 32, 48].map(|bytes| {
        let gap = Expr::token("gap", qualified(Volatile, Char).array(bytes));
        let body = (gap.declared(), gap.at(0).set(look.call(())), returning(gap.at(0)));
        static_function(g, "below", Int, (), body).call(())
    });
    observe(g, "is-misaligned", chained("|", calls.to_vec()));
}

fn aligned_objects(g: &mut Generator, is_off: &Expr) {
    let (mut ty, storage) =
        (g.object_type(3), g.pick(&[Storage::Automatic, Storage::External, Storage::StaticLocal]));
    let ways =
        [C::Plain, C::Alignas, C::Alignas, C::Aligned, C::Aligned, C::Aligned, C::AlignedTypedef];
    let (class, kind) = (storage.class(), g.choose(&ways));
    let bytes = match kind {
        C::Plain => type_name(after_char(&ty)).size() - type_name(&ty).size(),
        _ => int(g.pick(&[16, 32, 64, 256, 1024])),
    };
    let aligned = attribute("aligned", &bytes);
    if kind == C::AlignedTypedef {
        let holder =
            structure("", Expr::token("m", ty)).specified(gnu(&aligned)).named(&g.name("Aligned"));
        ty = typedef(g, Scope::File, holder);
    }
    let tests = g.list(2, 2, |g, _| {
        let (before, object) = (fresh(g, "before", Char), fresh(g, "v", &ty));
        g.emit_in(storage.scope(), before.is(0).prefixed(class));
        let declaration = match kind {
            C::Alignas => {
                // The strictest one counts.
                let other =
                    g.pick(&[None, None, Some(int(0)), Some(int(16)), Some(type_name(LongDouble))]);
                let mut specifiers: [Vec<Specifier>; 3] =
                    [class.nodes(), other.map(alignas).nodes(), vec![alignas(&bytes)]];
                specifiers.rotate_left(g.below(3));
                object.declared().prefixed(specifiers.concat())
            }
            C::Aligned => with_attribute(g, object.declared().prefixed(class), aligned.clone()),
            _ => object.declared().prefixed(class),
        };
        let initialiser = g.uses(C::Initialiser, 0.4).then(|| braces(0));
        g.emit_in(storage.scope(), declaration.is(initialiser));
        (is_off.call((object.address(), &bytes)), before)
    });
    g.emit(returning(chained("|", tests)));
}

/// Static locals of one name, in different functions and blocks, each keep their own value.
fn static_locals(g: &mut Generator) {
    let calls = g.list(1, 2, |g, _| {
        let specifiers = if g.uses(C::Inline, 0.3) { "static inline" } else { "static" };
        let head = function(&g.name("f"), Type::Void, ()).prefixed(specifiers);
        define(g, &head, |g| drop(g.list(1, 2, |g, _| static_local(g)))).call(())
    });
    g.emit((&calls, &calls));
}

fn static_local(g: &mut Generator) {
    let (n, first) = (Expr::token("n", g.arithmetic_type()), g.pick(&[None, Some(3), Some(0)]));
    let ways: [Way<Option<Stmt>>; 5] = [
        (C::Plain, (&stmts, None)),
        (C::Loop, (&|body| stmts(counting_declared(&Expr::token("i", Int), 2, body)), None)),
        (C::DeadCode, (&|body| stmts(switch(1, body)), Some(case(1)))),
        (C::DeadCode, (&|body| stmts(switch(1, unbraced(if_then(0, body)))), Some(Stmt::Default))),
        (C::StatementExpression, (&|body| stmts(as_expression(body)), None)),
    ];
    let (around, label) = g.variant(&ways);
    nest(g, around, |g| {
        let is_kept = first.is_none() || label.is_some();
        let class = if is_kept { "static" } else { g.planted("static", "") };
        g.emit((n.is(first).prefixed(class), label, n.with("+=", 2)));
        observe(g, "n", n);
    });
}

/// Objects that are defined side by side start as zero if they are static, and do not overlap.
fn neighbours(g: &mut Generator) {
    let (storage, is_initialised) = (g.storage(), g.chance(0.5));
    let odd_share = g.pick(&[0.3, 1.0]);
    let objects = g.list(2, 5, |g, _| {
        let ty = match g.sometimes(odd_share, &[C::Struct, C::NarrowInteger]) {
            C::Struct => awkward_struct(g),
            C::NarrowInteger => SignedChar.into(),
            _ => g.object_type(3),
        };
        let initialiser = is_initialised.then(|| initialiser_of(g, &ty));
        g.object(storage, ty, initialiser)
    });
    // A store mostly runs over into the next object, so that is written first.
    for object in objects.iter().rev() {
        if storage != Storage::Automatic && !is_initialised {
            observe_leaves(g, "zero", object);
        }
        // An object's padding is its own too.
        let is_cleared = object.ty.record().is_some() && g.uses(C::PointerCast, 0.8);
        if is_cleared {
            let left = g.variable(Int, object.bare_size());
            let byte = object.address().cast(pointer_to(UnsignedChar)).at(&left);
            g.emit(while_do(left.postfix("--"), byte.set(0)));
        }
        let has_value = is_initialised || storage != Storage::Automatic;
        if is_cleared || !has_value || g.chance(if is_initialised { 0.3 } else { 0.6 }) {
            fill(g, object);
        }
    }
    interlude(g);
    for object in &objects {
        observe_leaves(g, &object.to_string(), object);
        if object.ty.scalar().is_some() && g.take(C::Conditional) {
            observe(g, "is-true", object.select(1, 0));
        }
    }
}

/// An instruction that takes an integer straight from memory must take all of it, and no more.
fn operand_in_memory(g: &mut Generator) {
    let ty = g.variant(&[
        (C::Plain, Int),
        (C::NarrowInteger, UnsignedChar),
        (C::NarrowInteger, Short),
        (C::LongLong, LongLong),
    ]);
    let (storage, high_half) = (g.storage(), 1 << (ty.bits() / 2));
    let value = Expr::int(g.pick(&[0, 0, high_half, Range::of(ty).most / 2 + 1]));
    let objects = [(); 3].map(|()| g.object(storage, ty, 85));
    let x = &holding(&objects[1], ty, &value);
    g.emit((x.set(&value), step(0)));
    g.list(1, 3, |g, _| {
        let test = match g.choose(&[C::Plain, C::Logical, C::Comparison]) {
            C::Logical => if_then(opaque(0).with("||", g.pick(&[x.clone(), !x])), step(2)),
            C::Comparison => {
                let (operator, other) =
                    (g.pick(&["==", "!=", ">", "&"]), g.pick(&[int(0), value.clone()]));
                if_then(g.combine(x.clone(), operator, other), step(3))
            }
            _ => if_else(x, step(1), step(0)),
        };
        g.emit(test);
    });
    if g.uses(C::CompoundAssignment, 0.6) {
        let (operator, right) = g.pick(&[("|", 1), ("&", 1), ("^", 1), (">>", 1), ("-", 0)]);
        g.emit(x.update(operator, right));
    }
    observe_each(g, &objects);
}

fn thread_local(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let (ty, initialiser) = (g.object_type(3), g.pick(&[None, Some(braces(0))]));
        let own = Declaration::from(&ty).named(&g.name("v")).prefixed("_Thread_local");
        let object = match g.choose(&[C::Plain, C::Plain, C::StaticLocal, C::BlockExtern]) {
            C::StaticLocal => {
                g.emit(own.prefixed("static"));
                own.expr()
            }
            C::BlockExtern => {
                g.emit(own.prefixed("extern"));
                global_after(g, &own);
                own.expr()
            }
            _ => g.object(Storage::ThreadLocal, ty, initialiser),
        };
        let counter = g.object(Storage::ThreadLocal, Int, 5);
        observe_leaves(g, "first", &object);
        let reached = maybe_indirect(g, object.clone());
        fill(g, &reached);
        observe_leaves(g, "value", &object);
        observe(g, "counter", counter);
    });
}

/// Offsets and frames that do not fit a short instruction.
fn large(g: &mut Generator) {
    let (length, storage) = (g.pick(&[130, 4100, 33000, 70000]), g.storage());
    let members =
        (Expr::token("gap", array_of(Char, length)), Expr::token("last", g.arithmetic_type()));
    let (ty, [before, after]) = (global_struct(g, "Big", members), names(Int, ["before", "after"]));
    let initialiser = g.variant(&[
        (C::Plain, braces((braces(1), 1))),
        (C::Designator, braces(designated(".last", 1))),
    ]);
    g.emit(before.is(3));
    let object = g.object(storage, ty, initialiser);
    g.emit((after.is(4), object.address().arrow("gap").at(length - 1).with("+=", before)));
    observe(g, "last", object.member("last"));
    let gap = object.member("gap");
    observe(g, "others", gap.at(length - 1) * 10 + after + gap.at(100));
}
