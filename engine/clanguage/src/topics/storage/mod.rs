//! Where objects live: their alignment, their first value, and how long they keep a value.

mod atomics;
mod references;

use super::extensions::declare_with;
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
    global!(
        g,
        "static int is_off@(void *volatile p, int n) {{ return (unsigned long)p % n != 0; }}"
    );
    define(g, "static int look@(void)", aligned_objects);
    let calls = [16, 32, 48].map(|bytes| {
        let body = format!("volatile char gap[{bytes}]; gap[0] = look@(); return gap[0];");
        global!(g, "static int below{bytes}@(void) {{ {body} }}");
        format!("below{bytes}@()")
    });
    show!(g, "is-misaligned", "{}", calls.join(" | "));
}

fn aligned_objects(g: &mut Generator) {
    let (ty, storage) =
        (g.object_type(3), g.pick(&[Storage::Automatic, Storage::External, Storage::StaticLocal]));
    let class = if storage == Storage::StaticLocal { "static " } else { "" };
    let kind = g.choose(&[
        C::Plain,
        C::Alignas,
        C::Alignas,
        C::Aligned,
        C::Aligned,
        C::Aligned,
        C::AlignedTypedef,
    ]);
    let bytes = match kind {
        C::Plain => format!("sizeof(struct {{ char c; {}; }}) - sizeof({ty})", ty.declare("m")),
        _ => g.pick(&[16, 32, 64, 256, 1024]).to_string(),
    };
    if kind == C::AlignedTypedef {
        global!(
            g,
            "typedef struct {{ {}; }} __attribute__((aligned({bytes}))) Aligned@;",
            ty.declare("m")
        );
    }
    let tests = g.list(2, 2, |g, _| {
        let name = g.name("v");
        g.write(storage.scope(), format!("{class}char before_{name} = 0;"));
        let declaration = match kind {
            C::Alignas => {
                // The strictest one counts.
                let other =
                    g.pick(&["", "", "_Alignas(0) ", "_Alignas(16) ", "_Alignas(long double) "]);
                let mut specifiers = [class, other, &format!("_Alignas({bytes}) ")];
                specifiers.rotate_left(g.below(3));
                specifiers.concat() + &ty.declare(&name)
            }
            C::Aligned => declare_with(g, class, &ty, &name, &format!("aligned({bytes})")),
            C::AlignedTypedef => format!("{class}Aligned@ {name}"),
            _ => format!("{class}{}", ty.declare(&name)),
        };
        let initialiser = if g.uses(C::Initialiser, 0.4) { " = {0}" } else { "" };
        g.write(storage.scope(), format!("{declaration}{initialiser};"));
        format!("is_off@(&{name}, {bytes}) | before_{name}")
    });
    local!(g, "return {};", tests.join(" | "));
}

/// Static locals of one name, in different functions and blocks, each keep their own value.
fn static_locals(g: &mut Generator) {
    let calls = g.list(1, 2, |g, _| {
        let (name, specifiers) =
            (g.name("f"), if g.uses(C::Inline, 0.3) { "static inline" } else { "static" });
        define(g, &format!("{specifiers} void {name}(void)"), |g| {
            drop(g.list(1, 2, |g, _| static_local(g)))
        });
        name
    });
    for name in calls.iter().chain(&calls) {
        local!(g, "{name}();");
    }
}

fn static_local(g: &mut Generator) {
    let (scalar, first) = (g.arithmetic_type(), g.pick(&["", " = 3", " = 0"]));
    let (before, label, after) = g.variant(&[
        (C::Plain, ("", "", "")),
        (C::Loop, ("for (int i = 0; i < 2; i++) ", "", "")),
        (C::DeadCode, ("switch (1) ", "case 1: ", "")),
        (C::DeadCode, ("switch (1) if (0) ", "default: ", "")),
        (C::StatementExpression, ("(", "", ");")),
    ]);
    nest(g, before, after, |g| {
        let is_kept = first.is_empty() || !label.is_empty();
        local!(
            g,
            "{}{} n{first};",
            if is_kept { "static " } else { g.planted("static ", "") },
            scalar.name()
        );
        local!(g, "{label}n += 2;");
        observe(g, "n", scalar, "n");
    });
}

/// Objects that are defined side by side start as zero if they are static, and do not overlap.
fn neighbours(g: &mut Generator) {
    let (storage, is_initialised) = (g.storage(), g.chance(0.5));
    let odd_share = g.pick(&[0.3, 1.0]);
    let objects = g.list(2, 5, |g, _| {
        let ty = match g.sometimes(odd_share, &[C::Struct, C::NarrowInteger]) {
            C::Struct => awkward_struct(g),
            C::NarrowInteger => Scalar::SignedChar.into(),
            _ => g.object_type(3),
        };
        let initialiser = is_initialised.then(|| initialiser_of(g, &ty));
        (g.object(storage, &ty, initialiser.as_deref()), ty)
    });
    // A store mostly runs over into the next object, so that is written first.
    for (name, ty) in objects.iter().rev() {
        if storage != Storage::Automatic && !is_initialised {
            show_leaves(g, "zero", ty, name);
        }
        // An object's padding is its own too.
        let is_cleared = ty.record().is_some() && g.uses(C::PointerCast, 0.8);
        if is_cleared {
            let left = g.variable(Scalar::Int, &format!("sizeof {name}"));
            local!(g, "while ({left}--) ((unsigned char *)&{name})[{left}] = 0;");
        }
        let has_value = is_initialised || storage != Storage::Automatic;
        if is_cleared || !has_value || g.chance(if is_initialised { 0.3 } else { 0.6 }) {
            fill(g, ty, name);
        }
    }
    interlude(g);
    for (name, ty) in &objects {
        show_leaves(g, name, ty, name);
        if ty.scalar().is_some() && g.take(C::Conditional) {
            show!(g, "is-true", "{name} ? 1 : 0");
        }
    }
}

/// An instruction that takes an integer straight from memory must take all of it, and no more.
fn operand_in_memory(g: &mut Generator) {
    let ty = g.variant(&[
        (C::Plain, Scalar::Int),
        (C::NarrowInteger, Scalar::UnsignedChar),
        (C::NarrowInteger, Scalar::Short),
        (C::LongLong, Scalar::LongLong),
    ]);
    let (storage, high_half) = (g.storage(), 1 << (ty.bits() / 2));
    let value = Expr::int(g.pick(&[0, 0, high_half, Range::of(ty).most / 2 + 1]));
    let [before, name, after] = [(); 3].map(|()| g.object(storage, &ty.into(), Some("85")));
    local!(g, "{name} = {value};\nstep(0);");
    let operand = holding(&name, ty, &value);
    g.list(1, 3, |g, _| match g.choose(&[C::Plain, C::Logical, C::Comparison]) {
        C::Logical => local!(g, "if (opaque(0) || {}{name}) step(2);", g.pick(&["", "!"])),
        C::Comparison => {
            let (operator, other) =
                (g.pick(&["==", "!=", ">", "&"]), g.pick(&[Expr::int(0), value.clone()]));
            local!(g, "if ({}) step(3);", g.combine(operand.clone(), operator, other));
        }
        _ => local!(g, "if ({name}) step(1); else step(0);"),
    });
    if g.uses(C::CompoundAssignment, 0.6) {
        local!(g, "{name} {};", g.pick(&["|= 1", "&= 1", "^= 1", ">>= 1", "-= 0"]));
    }
    [before, name, after].iter().for_each(|it| observe(g, it, ty, it));
}

fn thread_local(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let (ty, initialiser, own) = (g.object_type(3), g.pick(&[None, Some("{0}")]), g.name("v"));
        let name = match g.choose(&[C::Plain, C::Plain, C::StaticLocal, C::BlockExtern]) {
            C::StaticLocal => {
                local!(g, "static _Thread_local {};", ty.declare(&own));
                own
            }
            C::BlockExtern => {
                local!(g, "extern _Thread_local {};", ty.declare(&own));
                write_after(g, format!("_Thread_local {};", ty.declare(&own)));
                own
            }
            _ => g.object(Storage::ThreadLocal, &ty, initialiser),
        };
        let counter = g.object(Storage::ThreadLocal, &Scalar::Int.into(), Some("5"));
        show_leaves(g, "first", &ty, &name);
        let reached = Lvalue::new(&name, &ty).maybe_indirect(g);
        fill(g, &ty, &reached.operand());
        show_leaves(g, "value", &ty, &name);
        show!(g, "counter", "{counter}");
    });
}

/// Offsets and frames that do not fit a short instruction.
fn large(g: &mut Generator) {
    let (length, storage) = (g.pick(&[130, 4100, 33000, 70000]), g.storage());
    let scalar = g.arithmetic_type();
    global!(g, "struct Big@ {{ char gap[{length}]; {} last; }};", scalar.name());
    let initialiser = g.variant(&[(C::Plain, "{{1}, 1}"), (C::Designator, "{.last = 1}")]);
    local!(g, "int before = 3;");
    let name = g.object(storage, &Type::Named("struct Big@".into()), Some(initialiser));
    local!(g, "int after = 4;");
    local!(g, "(&{name})->gap[{}] += before;", length - 1);
    observe(g, "last", scalar, &format!("{name}.last"));
    show!(g, "others", "{name}.gap[{}] * 10 + after + {name}.gap[100]", length - 1);
}
