//! The operands of x86-64 inline assembly: constraints, sizes, names and clobbers.

use crate::topics::shared::*;

pub(super) fn operands(g: &mut Generator) {
    let (scalar, size) = g.variant(&[
        (C::Plain, (Int, 'l')),
        (C::Plain, (Unsigned, 'l')),
        (C::LongLong, (LongLong, 'q')),
        (C::NarrowInteger, (Short, 'w')),
        (C::NarrowInteger, (UnsignedChar, 'b')),
    ]);
    let slot = Slot::new(g, scalar, false);
    slot.set(g);
    let (target, value) = (&slot.lvalue, g.below(100));
    let source = g.variable(scalar, value);
    let keywords = g.pick(&["__asm__", "__asm__ volatile", "asm", "__asm __volatile__"]);
    let instruction = format!("{}{size}", g.pick(&["add", "sub", "xor", "or"]));
    let output = g.pick(&["r", "r", "a", "d", "b", "q", "m"]);
    let (constraint, input) = match g.pick(&["r", "c", "i", "m", "ri", "g"]) {
        "m" | "g" if output == "m" => ("r", source.clone()),
        "i" => ("i", int(value)),
        constraint => (constraint, source.clone()),
    };
    let clobbers = g.pick(&[&["cc"][..], &["cc", "memory"], &["cc", "rsi", "r12"]]);
    let start = |operands: &str, access: char| {
        let assembly = Assembly { keywords, ..Assembly::new(format!("{instruction} {operands}")) };
        assembly.operand(&format!("{access}{output}"), target)
    };
    let ways = [C::Plain, C::Plain, C::NamedOperand, C::MatchingOperand, C::AssemblyGoto];
    let assembly = match g.choose(&ways) {
        C::NamedOperand => {
            let mut assembly = start("%[in], %[out]", '+').operand(constraint, input);
            (assembly.outputs[0].name, assembly.inputs[0].name) = (Some("out"), Some("in"));
            assembly
        }
        C::MatchingOperand if output != "m" => {
            start("%2, %0", '=').operand("0", target).operand(constraint, input)
        }
        C::AssemblyGoto => {
            let below = g.local_name("below");
            let test = Assembly::new(format!("cmp{size} $50, %0; jb %l1")).operand("r", source);
            let jump = Assembly { keywords: "__asm__ goto", labels: vec![below.clone()], ..test };
            return g.emit((jump.clobbering(&["cc"]), step(1), label(&below), step(2)));
        }
        _ => start("%1, %0", '+').operand(constraint, input),
    };
    g.emit(assembly.clobbering(clobbers));
    observe(g, "result", target);
    observe(g, "source", source);
}

/// A statement with `operands` after their constraints.
fn asm(template: &str, operands: &[(&str, &Expr)], clobbers: &'static [&'static str]) -> Stmt {
    let with = |assembly: Assembly, (constraint, value): &(&str, &Expr)| {
        assembly.operand(constraint, *value)
    };
    operands.iter().fold(Assembly::new(template), with).clobbering(clobbers)
}

/// Operands that are not one integer in any register.
pub(super) fn special_operands(g: &mut Generator) {
    let (first, second) = (literal(g, Unsigned, None), g.between(1, 200));
    let ([a, b, c], pair) =
        (&names(Unsigned, ["a", "b", "c"]), &Expr::token("pair", array_of(Unsigned, 2)));
    g.emit(together((a.is(first), b.is(second), c.is(0), pair.is(braces((5, 6))))));
    let (register, word) =
        (g.pick(&["r8", "rbx", "r10", "r12", "rsi"]), fresh(g, "word", Unsigned));
    let [real, extended, wide] = &[Double, LongDouble, UnsignedLong].map(|ty| Expr::token("x", ty));
    let barrier = Assembly { keywords: "__asm__ volatile", ..Assembly::new("") };
    let in_register = wide.is(b).prefixed("register").suffixed(symbol(string(register)));
    let increment = asm(&format!("incq %%{register}"), &[("+r", wide)], &["cc"]);
    let statement = g.variant(&[
        (C::Plain, asm("mull %3", &[("=a", a), ("=d", c), ("a", a), ("rm", b)], &["cc"])),
        (C::Plain, asm("movl %1, %0; addl %2, %0", &[("=&r", c), ("r", a), ("r", b)], &["cc"])),
        (C::Plain, asm("xchgl %0, %1", &[("+r", a), ("+m", &pair.at(opaque(1)))], &[])),
        (C::Plain, asm(r"movl %1, %%ecx\n\tleal 1(%%rcx), %0", &[("=r", c), ("g", a)], &["rcx"])),
        (C::Plain, asm("movl 4(%1), %0", &[("=r", c), ("r", pair), ("m", pair)], &[])),
        (C::Plain, asm("leal (%%rsi,%%rbx), %0", &[("=D", c), ("S", a), ("b", &(b + 1))], &[])),
        (C::Plain, asm("testl %0, %0; jz 1f; decl %0; 1:", &[("+r", a)], &["cc"])),
        (C::Plain, block((barrier.clobbering(&["memory"]), asm("nop", &[], &[])))),
        (C::OperandModifier, asm("xchgb %b0, %h0", &[("+Q", a)], &[])),
        (
            C::OperandModifier,
            asm(
                "movzwl %w1, %k0; addl $%c2, %k0",
                &[("=r", c), ("r", a), ("n", &(int(3) + 4))],
                &["cc"],
            ),
        ),
        (C::OperandModifier, asm("jmp .Lover%=; incl %0; .Lover%=:", &[("+r", a)], &["cc"])),
        (C::FlagOperand, asm("cmpl %2, %1", &[(r"=\100ccb", c), ("r", a), ("r", b)], &[])),
        (
            C::FloatingOperand,
            block((real.is(b), asm("addsd %0, %0", &[("+x", real)], &[]), c.set(real))),
        ),
        (
            C::FloatingOperand,
            block((extended.is(b), asm("fchs", &[("+t", extended)], &[]), c.set(-extended))),
        ),
        (C::RegisterVariable, block((in_register, increment, c.set(wide)))),
        (C::FileScopeAssembly, block((word.declared().prefixed("extern"), c.set(&word)))),
    ]);
    if g.used.last() == Some(&C::FileScopeAssembly) {
        let data = format!(r".balign 4\n.globl {word}\n{word}: .long {second}");
        global(g, asm(&format!(r".pushsection .data\n{data}\n.popsection"), &[], &[]));
    }
    g.emit(statement);
    observe_each(g, &[a.clone(), b.clone(), c.clone(), pair.at(1)]);
}
