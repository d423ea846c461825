//! The productions that call functions, directly and through pointers.

use super::effects::{Region, Use};
use super::functions::{Callee, LEAF_WORK, function_address};
use super::places::same;
use super::scope::{Reach, Variable};
use super::values::pointee;
use super::{Access, Generator, Mode, Production, Scope};
use crate::construct::Construct as C;
use crate::tree::{Expr, real_type};
use diffboard_ctypes::Type;

pub(super) const PRODUCTIONS: &[Production] = &[
    Production::number(6, &[C::Call], |g, mode, depth| g.call(mode, depth, |it| mode.admits(it))),
    Production::value(5, &[C::Call], |g, ty, mode, depth| {
        g.call(mode, depth.checked_sub(1)?, |it| same(it, ty))
    }),
    Production::number(2, &[C::FunctionPointer], indirect_call),
    Production::statement(5, &[C::Call], |g| {
        let call = g.call(Mode::RUN_TIME, 1, |_| true)?;
        g.emit(call);
        Some(())
    }),
    Production::declaration(2, &[C::Call], |g| {
        (g.frame.nesting < 2 && !g.frame.is_leaf).then(|| g.helper())
    }),
];

impl Generator {
    pub(super) fn arguments(&mut self, parameters: &[Variable], depth: usize) -> Vec<Expr> {
        let argument = |it: &Variable| {
            self.keyed(it.key, |g| match it.ty.scalar() {
                Some(scalar) => g.number_for(scalar, it.range, Mode::RUN_TIME, depth),
                None if pointee(&it.ty).is_some() => {
                    let depth_allowed = if it.reach.depth > 0 { usize::MAX } else { 0 };
                    g.pointer(
                        &it.ty,
                        Reach { depth: depth_allowed, ..it.reach },
                        Mode::RUN_TIME,
                        depth,
                    )
                }
                None => g.value(&it.ty, Mode::RUN_TIME, depth),
            })
        };
        parameters.iter().map(argument).collect()
    }

    pub(super) fn call_of(&self, callee: &Callee, arguments: Vec<Expr>) -> Expr {
        let function = Expr::token(&callee.name, callee.ty.clone());
        function.call(arguments).within(self.usual_range(&callee.ty.returns))
    }

    fn call(&mut self, mode: Mode, depth: usize, returns: impl Fn(&Type) -> bool) -> Option<Expr> {
        let callee = self.pick_callee(mode, returns)?;
        Some(self.call_with_arguments(&callee, depth.min(1)))
    }

    /// A function that may be called here.
    pub(super) fn pick_callee(
        &mut self,
        mode: Mode,
        returns: impl Fn(&Type) -> bool,
    ) -> Option<Callee> {
        (mode.runs() && !self.frame.is_leaf).then_some(())?;
        let room = self.options.size.work.saturating_sub(self.frame.work) / self.frame.trips;
        let suits = |it: &Callee| {
            it.work <= room && returns(&it.ty.returns) && it.claims.iter().all(|it| self.may(*it))
        };
        let found = self.callees.iter().enumerate().filter(|(_, it)| suits(it));
        let (positions, keys): (Vec<_>, Vec<_>) = found.map(|(at, it)| (at, it.key)).unzip();
        let position = positions[self.among(&keys)?];
        Some(self.callees[position].clone())
    }

    /// All arguments of a call, whose work and effects are counted from here on.
    pub(super) fn start_call(&mut self, callee: &Callee, depth: usize) -> Vec<Expr> {
        self.frame.work += self.frame.trips * callee.work;
        let mut arguments = self.arguments(&callee.parameters, depth);
        for &ty in &callee.extras {
            let value = self.value(&ty.into(), Mode::RUN_TIME, 0);
            arguments.push(if value.scalar().promoted() == ty {
                value
            } else {
                self.cast_to(ty, value)
            });
        }
        callee.claims.iter().for_each(|it| self.claim(*it));
        arguments
    }

    fn call_with_arguments(&mut self, callee: &Callee, depth: usize) -> Expr {
        let arguments = self.start_call(callee, depth);
        if !self.uses(C::FunctionPointer, 0.2) {
            return self.call_of(callee, arguments);
        }
        // No compiler can inline what a pointer with external linkage leads to.
        let (name, address) = (self.name("call"), function_address(&callee.name, &callee.ty));
        self.emit_in(Scope::File, Expr::token(&name, &address.ty).is(address));
        self.call_of(&Callee { name, ..callee.clone() }, arguments)
    }

    /// Calls each function `times` times, and prints what it returns.
    pub fn call_all(&mut self, times: usize) {
        self.part(|g| {
            for callee in g.callees.clone().iter().filter(|it| !it.is_leaf) {
                g.optional(callee.key, |g| {
                    g.list(1, times, |g, _| {
                        let call = g.before(|g| g.call_with_arguments(callee, 1));
                        g.keep_as(&callee.name, call);
                    });
                });
            }
        });
    }
}

fn indirect_call(g: &mut Generator, mode: Mode, depth: usize) -> Option<Expr> {
    (mode.runs() && !g.frame.is_leaf).then_some(())?;
    let pointer = g
        .place(Access::Read, |it| matches!(pointee(it).map(Type::plain), Some(Type::Function(_))))?
        .expr;
    let Type::Function(function) = pointee(&pointer.ty)?.plain().clone() else { return None };
    real_type(&function.returns)?;
    g.try_claim((Region::Outside, Use::Read))?;
    g.try_claim((Region::Memory, Use::Read))?;
    g.frame.work += g.frame.trips * LEAF_WORK;
    let arguments = Vec::from_iter(function.parameters.iter().map(|it| g.value(it, mode, depth)));
    Some(pointer.call(arguments).within(g.usual_range(&function.returns)))
}
