//! Statements: control flow of every shape, and the values that a `switch` tells apart.

mod flow;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "statements",
    about: "`switch`, `goto` and loops, nested at random and entered from the side",
    fault: "a `case` does not fall through to the next",
    share: 5,
    forms: &[
        form(7, &[C::ControlFlow], flow::control_flow),
        form(8, &[C::Surroundings], any_statements),
        form(4, &[C::SwitchValue], switch_values),
        form(2, &[C::DeadCode], function_ends),
        form(1, &[C::SkippedDeclaration], skipped_declaration),
        form(1, &[C::ComputedGoto], computed_goto),
    ],
};

/// Whatever the generator writes.
pub fn any_statements(g: &mut Generator) {
    g.list(1, 3, |g, _| g.declaration());
    g.statements(1, 3);
    g.checkpoints(Scope::Block);
    g.checkpoints(Scope::File);
}

/// Labels are converted to the promoted type of the selector, and compared in its full width.
fn switch_values(g: &mut Generator) {
    let ty = g.integer_type();
    let (promoted, whole) = (ty.promoted(), Range::of(ty));
    let (mut taken, mut probes) = (Vec::<Range>::new(), vec![0]);
    let most = g.pick(&[4, 4, 4, 12, 12, 30]);
    let labels = g.list(1, most, |g, index| {
        let label = match taken.last() {
            // A run of values, of which a compiler may make a table.
            Some(last) if most == 12 && g.chance(0.85) => {
                Expr::int((last.most + g.pick(&[1, 1, 2])).min(Range::of(promoted).most))
            }
            _ if g.uses(C::IntegerConstant, 0.3) => constant(g, Mode::INTEGER_CONSTANT, 1),
            _ => literal(g, promoted, None),
        };
        let low = Range::exactly(label.exact()?).converted(label.scalar(), promoted)?.least;
        (low == label.range.least || promoted.is_unsigned() || g.take(C::Wrapping)).then_some(())?;
        let span = g.uses(C::CaseRange, 0.2).then(|| g.pick(&[2, 0, 200, 1 << 33]));
        let values = Range::new(low, low + span.unwrap_or(0));
        let is_free = taken.iter().all(|it| it.intersection(values).is_none());
        (is_free && Range::of(promoted).contains(values)).then_some(())?;
        (g.takes_label(low) && g.takes_label(values.most)).then_some(())?;
        taken.push(values);
        probes.extend([low, values.most + 1, values.most, low - 1, low + (1 << 32)]);
        let last = span.map(|_| format!(" ... {}", Expr::int(values.most))).unwrap_or_default();
        Some(format!("case {label}{last}: return {};", index + 1))
    });
    let mut labels: Vec<String> = labels.into_iter().flatten().collect();
    if g.chance(0.5) {
        labels.insert(g.below(labels.len() + 1), "default: return 0;".into());
    }
    define(g, &format!("static int classify@({} x)", ty.name()), |g| {
        nest(g, "switch (x) ", "", |g| labels.into_iter().for_each(|it| g.write(Scope::Block, it)));
        local!(g, "return -1;");
    });
    probes.retain(|it| whole.holds(*it));
    probes.dedup();
    let first = g.below(probes.len());
    for probe in probes.iter().cycle().skip(first).take(probes.len().min(10)) {
        show!(g, &format!("case({probe})"), "classify@({})", Expr::int(*probe));
    }
}

/// An object has its storage even if a jump goes past its declaration.
fn skipped_declaration(g: &mut Generator) {
    let ty = g.object_type(4);
    let (outside, inside, label) = g.variant(&[
        (C::Goto, ("", "goto past; ", "past")),
        (C::JumpIntoBlock, ("goto past; ", "", "past")),
        (C::Switch, ("switch (n) ", "", "default")),
    ]);
    define(g, "static int f@(int n)", |g| {
        nest(g, outside, "", |g| {
            local!(g, "{inside}{};", ty.declare("skipped"));
            local!(g, "{label}: ;");
            fill(g, &ty, "skipped");
            local!(g, "step(n);");
            show_leaves(g, "value", &ty, "skipped");
        });
        local!(g, "return n;");
    });
    show!(g, "result", "f@(3)");
}

/// Functions whose closing brace is never reached.
fn function_ends(g: &mut Generator) {
    let ty = if g.uses(C::StructArgument, 0.3) { two_register_struct(g) } else { value_type(g) };
    define(g, &format!("static {}", ty.declare("f@(int n)")), |g| {
        // What a returned pointer leads to must outlive the call.
        let value = match ty.plain() {
            Type::Pointer(_) => leaf_value(g, &ty, None, Mode::ARITHMETIC_CONSTANT),
            _ => value_for(g, &ty),
        };
        g.named_variable("r", ty.clone(), &value);
        let (declaration, ending) = g.variant(&[
            (C::Plain, (None, "if (n) return r; else return r;")),
            (C::Plain, (None, "return r;\nstep(99);")),
            (C::EndlessLoop, (None, "for (;;) if (n++ > 1) return r;")),
            (
                C::EndlessLoop,
                (None, "while (1) { switch (n++) { case 2: return r; default: break; } }"),
            ),
            (C::DoWhile, (None, "do { if (!n++) continue; return r; } while (1);")),
            (C::Switch, (None, "switch (n) { case 0: step(0); default: return r; }")),
            (C::BackwardGoto, (None, "goto last;\nfirst: return r;\nlast: step(n);\ngoto first;")),
            (C::StatementExpression, (None, "step(({ if (n >= 0) return r; 99; }));")),
            (C::Unreachable, (None, "if (n >= 0) return r;\n__builtin_unreachable();")),
            (
                C::Noreturn,
                (
                    Some("static _Noreturn void stop@(void) { for (;;) ; }"),
                    "if (n < 0) stop@();\nreturn n < 0 ? stop@(), r : r;",
                ),
            ),
            (C::DeadReference, (Some("void nowhere@(void);"), "if (0) nowhere@();\nreturn r;")),
        ]);
        declaration.into_iter().for_each(|it| g.write(Scope::File, it.into()));
        g.write(Scope::Block, ending.into());
    });
    let argument = g.below(2);
    let result = g.variable(ty.clone(), &format!("f@({argument})"));
    show_leaves(g, "result", &ty, &result);
}

fn computed_goto(g: &mut Generator) {
    let count = g.between(2, 4);
    let class = g.variant(&[
        (C::Plain, ""),
        (C::StaticLocal, "static "),
        (C::StaticLocal, "static const "),
    ]);
    let (is_relative, mut order) = (g.uses(C::LabelDifference, 0.2), Vec::from_iter(0..count));
    order.rotate_left(g.below(count));
    let suffix = if is_relative { " - &&done" } else { "" };
    let targets: Vec<_> = order.iter().map(|index| format!("&&label{index}{suffix}")).collect();
    let element = if is_relative { "int " } else { "void *" };
    local!(g, "{class}{element}table[] = {{{}, &&done{suffix}}};", targets.join(", "));
    local!(g, "int next = 0;");
    let jump = if is_relative { "goto *(&&done + table[next++]);" } else { "goto *table[next++];" };
    local!(g, "{jump}");
    for index in 0..count {
        let jump = g.pick(&[jump, jump, "goto *(next++ < 2 ? &&label0 : &&done);"]);
        local!(g, "label{index}: step({index}); {jump}");
    }
    local!(g, "done: step(next);");
}
