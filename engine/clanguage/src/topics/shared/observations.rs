//! The named values that a case prints. A reduction can leave out any of them.

use super::*;

/// Prints a number. Nothing later may rely on its side effects.
pub fn observe(g: &mut Generator, name: &str, number: impl Into<Expr>) {
    if is_observed(g) {
        g.show(name, number.into());
    }
}

/// Prints a size, an offset or an alignment, which depend on the target.
pub fn observe_size(g: &mut Generator, name: &str, size: impl Into<Expr>) {
    if g.take(C::Size) {
        observe(g, name, size);
    }
}

/// Like `observe_size`, in some cases only. A compiler that gets a side observation wrong then
/// still shows, in other cases, whether it gets the main one right.
#[track_caller]
pub fn sometimes_observe_size(g: &mut Generator, name: &str, size: Expr) {
    if g.chance(0.4) {
        observe_size(g, name, size);
    }
}

/// Prints what can be seen of an arithmetic expression's type, without evaluating it.
pub fn observe_type(g: &mut Generator, name: &str, expression: &Expr) {
    if !g.take(C::Size) {
        return;
    }
    if !g.uses(C::Generic, 0.6) {
        observe(g, &format!("{name}.size"), expression.size());
        observe(g, &format!("{name}.signed"), int(1).select(-1, expression).with("<", 0));
    } else if is_observed(g) {
        let type_name = call("TYPE_OF", pointer_to(Char), expression.parenthesised());
        g.print(&format!("{name}.type"), "%s", type_name);
    }
}

/// Counts an observation, and tells whether the case still has it.
pub fn is_observed(g: &mut Generator) -> bool {
    g.around.observations += 1;
    !g.around.left_out.contains(&(g.around.observations - 1))
}

/// Counts how often operands are evaluated. Each form has its own, since one may be an operand in
/// another.
pub struct Counter {
    pub count: Expr,
    function: Expr,
}

impl Counter {
    pub fn new(g: &mut Generator) -> Self {
        let (count, n) = (fresh(g, "ticks", Int), Expr::token("n", Int));
        global(g, count.declared().prefixed("static"));
        let function = static_function(g, "tick", Int, &n, (count.postfix("++"), returning(&n)));
        Self { count, function }
    }

    /// `number`, whose evaluation is counted.
    pub fn tick(&self, number: impl Into<Expr>) -> Expr {
        self.function.call(number.into())
    }

    pub fn observe(&self, g: &mut Generator) {
        observe(g, "evaluations", &self.count);
    }
}
