//! Side effects happen exactly once, and only where the language says that they do.

mod values;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "evaluation",
    about: "evaluation exactly once: compound assignment, `++`, struct values, comma, short circuits",
    fault: "a compound assignment evaluates its left side twice",
    share: 4,
    forms: &[
        form(8, &[C::Update], updates),
        form(4, &[C::ShortCircuit], short_circuits),
        form(4, &[C::StructValue], values::of_structs),
        form(4, &[C::Expression], values::of_any_type),
        form(5, &[C::SideEffect], once),
        form(1, &[C::SelfAssignment], values::self_assignment),
        form(1, &[C::UpdateAfterCall], update_after_call),
        form(2, &[C::AssignmentChain], chain),
        form(2, &[C::DiscardedValue], discarded),
    ],
};

fn updates(g: &mut Generator) {
    let slot = Slot::any(g, 0.25);
    update_repeatedly(g, &slot);
}

/// Assigns to `slot`, increments it and updates it, and prints each result.
pub(super) fn update_repeatedly(g: &mut Generator, slot: &Slot) {
    let is_counted = g.uses(C::SideEffect, 0.4);
    let target = if is_counted { &slot.counted } else { &slot.lvalue };
    if is_counted {
        local!(g, "ticks = 0;");
    }
    g.list(1, 3, |g, _| {
        let Some(update) = g.before(|g| update(g, slot, target)) else { return };
        match g.below(5) {
            0 => local!(g, "{update};"),
            1 => use_as_condition(g, &Expr::written(format!("({update})"), slot.scalar)),
            _ => g.show("result", slot.scalar, &update),
        }
        slot.show(g);
    });
    if is_counted {
        show!(g, "evaluations", "ticks");
    }
    for neighbour in &slot.neighbours {
        show!(g, "neighbour", "{neighbour}");
    }
}

/// Gives `slot` a value, and gives an expression that changes it through `target`.
fn update(g: &mut Generator, slot: &Slot, target: &Lvalue) -> Option<String> {
    let old = slot.set(g);
    let way = g.choose(&[C::Plain, C::Increment, C::CompoundAssignment, C::CompoundAssignment]);
    let (operator, right) = match way {
        C::Increment => (g.pick(&["+", "-"]), Expr::int(1)),
        C::CompoundAssignment => g.operation(old.scalar(), Mode::RUN_TIME, 0),
        _ => {
            let value = g.expression(Mode::RUN_TIME, 0);
            return Some(format!("{target} = {}", slot.storable(g, value).argument()));
        }
    };
    let result = g.combine(old.clone(), operator, right);
    // It is no update if the old value had to be narrowed first.
    let Kind::Binary(left, _, right) = &*result.kind else { return None };
    let is_certain = !slot.is_wide_bit_field()
        || matches!(operator, "&" | "|" | "^")
        || way == C::Increment && slot.range().contains(result.range);
    (*left == old && is_certain && slot.takes(g, &result)).then_some(())?;
    Some(match way {
        C::Increment if g.chance(0.5) => format!("{operator}{operator}{target}"),
        C::Increment => format!("{}{operator}{operator}", target.operand()),
        _ if g.planted(false, true) => {
            format!("{target} = {target} {operator} {}", right.operand())
        }
        _ => format!("{target} {operator}= {}", right.argument()),
    })
}

/// No call comes between the load and the store of a compound assignment, so it comes before both.
fn update_after_call(g: &mut Generator) {
    let scalar = g.arithmetic_type().max(Scalar::SignedChar);
    let (ty, storage, name) = (Type::from(scalar).array(2), g.storage(), scalar.name());
    let x = Lvalue::new(g.object(storage, &ty, None), &ty).maybe_indirect(g).follow(g, "[1]");
    global!(g, "static int set@({name} *p) {{ return *p = 10; }}");
    local!(g, "{x} = 1;\n{x} {}= set@(&{x});", g.pick(&["+", "-", "*"]));
    observe(g, "stored", scalar, &x.to_string());
}

/// An expression whose calls of `step` happen in an order that the language fixes.
fn sequenced(g: &mut Generator, depth: usize, steps: &mut usize) -> String {
    g.part(|g| {
        let operators = [
            C::Plain,
            C::Logical,
            C::Logical,
            C::Logical,
            C::Conditional,
            C::Comma,
            C::OmittedOperand,
            C::Sizeof,
            C::StatementExpression,
        ];
        let operator = if depth == 0 { C::Plain } else { g.choose(&operators) };
        let mut operand = |g: &mut Generator| sequenced(g, depth - 1, steps);
        match operator {
            C::Logical => format!(
                "{}({} {} {})",
                g.pick(&["", "", "!"]),
                operand(g),
                g.pick(&["&&", "||"]),
                operand(g)
            ),
            C::Conditional => format!("({} ? {} : {})", operand(g), operand(g), operand(g)),
            C::Comma => format!("({}, {})", operand(g), operand(g)),
            C::OmittedOperand => format!("({} ?: {})", operand(g), operand(g)),
            C::Sizeof => format!("(int)sizeof({})", operand(g)),
            C::StatementExpression => format!("({{ {}; {}; }})", operand(g), operand(g)),
            _ => {
                *steps += 1;
                let call = format!("step({steps})");
                g.variant(&[
                    (C::Plain, call.clone()),
                    (C::Plain, format!("!{call}")),
                    (C::Plain, format!("({call} > 2)")),
                    (C::Multiplication, format!("({call} * 0)")),
                    (C::Bitwise, format!("(0 & {call})")),
                    (C::IntegerConstant, "0".into()),
                    (C::IntegerConstant, "2".into()),
                    (C::Floating, "0.5".into()),
                    (C::Division, format!("({call} % 1)")),
                    (C::Cast, format!("(unsigned char)({call} * 128)")),
                    (C::Floating, format!("({call} * 0.125)")),
                    (C::LongLong, format!("((long long){call} << 32)")),
                ])
            }
        }
    })
}

fn short_circuits(g: &mut Generator) {
    let depth = g.between(1, 3);
    let text = sequenced(g, depth, &mut 0);
    match g.choose(&[C::Plain, C::Plain, C::Condition, C::DiscardedValue]) {
        C::Condition => local!(g, "if ({text}) step(100); else step(200);"),
        C::DiscardedValue => local!(g, "{}{text};", g.pick(&["", "(void)"])),
        _ => g.show("value", Scalar::Double, &text),
    }
    local!(g, "step(0);");
}

/// An operand with a side effect, in each place where a compiler might write it out twice or never.
fn once(g: &mut Generator) {
    local!(g, "int n = 1, a[4] = {{0, 1, 2, 3}}, *p = a + 1;");
    local!(g, "ticks = 0;");
    g.list(1, 2, |g, _| {
        let x = g.pick(&["tick(1)", "n++", "(n += 1)", "(*p)++", "(tick(0), 1)", "a[tick(1)]"]);
        let statement = g.variant(&[
            (C::Plain, format!("{x};")),
            (
                C::Switch,
                format!("switch ({x}) {{ case 0: step(0); case 5: break; case 1: step(1); }}"),
            ),
            (C::Switch, format!("switch ({x}) {{}}")),
            (C::Switch, format!("switch ({x}) default: step(1);")),
            (
                C::CaseRange,
                format!("switch ({x}) {{ case 5 ... 9: break; case 1 ... 4: step(1); }}"),
            ),
            (C::If, format!("if ({x}) {{}}")),
            (C::If, format!("if ({x} && 0) step(99);")),
            (C::If, format!("if ({x}, 0) step(99);")),
            (C::Comparison, format!("step((unsigned){x} >= 0);")),
            (C::Conditional, format!("step({x} ? 5 : 5);")),
            (C::Conditional, format!("{x} ? (void)step(1) : (void)step(0);")),
            (C::VoidPointer, format!("(void)&*(void *)(a + {x});")),
            (C::Loop, format!("for ((void){x}; 0; (void)step(99)) ;")),
            (C::OmittedOperand, format!("step({x} ?: 7);")),
            (C::Bitwise, format!("step(({x} | -1) + 1);")),
            (C::Division, format!("step({x} / 2);")),
            (C::Division, format!("step({x} % 4);")),
            (C::Floating, format!("step((unsigned long long)(double){x});")),
            (C::Floating, format!("step((double)(unsigned long long){x});")),
            (C::Bool, format!("step((_Bool){x});")),
            (C::FunctionPointer, format!("step(({x} ? twice : negate)(3));")),
            (C::CompoundLiteral, format!("(void)(int[]){{0, {x}}};")),
            (C::BitField, format!("{{ struct {{ unsigned a, b : 5; }} unused = {{1, {x}}}; }}")),
            (C::Vla, format!("{{ typedef char unused[{x}]; }}")),
            (C::Expect, format!("step(__builtin_expect({x}, 1));")),
        ]);
        g.write(Scope::Block, statement);
    });
    show!(g, "evaluations", "ticks * 100 + n * 10 + a[1]");
}

/// `a = b = c`: each assignment has the value that its left side then holds.
fn chain(g: &mut Generator) {
    let mut value = g.expression(Mode::RUN_TIME, 0);
    let slots = g.list(2, 3, |g, _| {
        let slot = Slot::any(g, 0.3);
        let right = slot.storable(g, value.clone());
        let range = right.range.converted(right.scalar(), slot.scalar);
        let range = range.filter(|it| slot.range().contains(*it)).unwrap_or(slot.range());
        value = Expr::written(slot.lvalue.operand(), slot.scalar).with("=", right).within(range);
        if slot.width.is_some() {
            value = value.clone().wrapped(|it| Kind::Cast(slot.scalar.into(), it));
        }
        slot
    });
    g.show("result", value.scalar(), &value.argument());
    slots.iter().for_each(|slot| slot.show(g));
}

/// Values that nobody uses must leave nothing behind, however often they are computed.
fn discarded(g: &mut Generator) {
    let ty = match g.uses(C::LongDouble, 0.3) {
        true => Scalar::LongDouble,
        false => g.arithmetic_type(),
    };
    let name = ty.name();
    global!(g, "static {name} f@(void) {{ return tick(1); }}");
    local!(g, "{name} x = 1, y = 0;");
    local!(g, "int i;");
    let head = format!("for (ticks = i = 0; i < 10; i++{}) ", g.pick(&["", ", f@()", ", x"]));
    nest(g, &head, "", |g| {
        g.list(1, 3, |g, _| {
            let value = g.pick(&["f@()", "x", "y = x", "y++", "x + f@()", "-x", "y += f@()"]);
            let statement = g.variant(&[
                (C::Plain, value.to_string()),
                (C::Cast, format!("(void)({value})")),
                (C::Comma, format!("{value}, tick(0)")),
                (C::Conditional, format!("i & 1 ? (void)({value}) : (void)0")),
                (C::OneVoidOperand, format!("i & 1 ? (void)0 : ({value})")),
                (C::Logical, format!("i & 1 && ({value})")),
                (C::StatementExpression, format!("({{ {value}; {value}; }})")),
            ]);
            local!(g, "{statement};");
        });
    });
    observe(g, "sum", ty, "x + y");
    show!(g, "evaluations", "ticks");
}
