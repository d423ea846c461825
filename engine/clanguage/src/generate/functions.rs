//! The definitions of functions: plain, recursive, variadic, and those that pointers lead to.

use super::effects::{Claim, Region, Use};
use super::scope::{Reach, Variable};
use super::{Generator, Mode, Scope, Storage};
use crate::choices::Role;
use crate::construct::Construct as C;
use crate::tree::{
    Expr, Initialiser, Nodes, Range, Specifier, Stmt, VaList, gnu, head_of, if_then, returning,
};
use diffboard_ctypes::{Function, Scalar, Type};

/// A function that later code can call.
#[derive(Clone)]
pub(super) struct Callee {
    pub key: u32,
    pub name: String,
    pub ty: Function,
    pub parameters: Vec<Variable>,
    /// The types of the arguments that it takes for `...`.
    pub extras: Vec<Scalar>,
    pub claims: Vec<Claim>,
    pub work: usize,
    pub is_leaf: bool,
}

impl Callee {
    /// One whose body is still to be written. It is variadic if it has `extras`.
    pub fn new(
        key: u32,
        name: String,
        returns: Type,
        parameters: Vec<Variable>,
        extras: Vec<Scalar>,
    ) -> Self {
        let types = parameters.iter().map(|it| it.ty.clone()).collect();
        let ty = Function { returns, parameters: types, variadic: !extras.is_empty() };
        Self { key, name, ty, parameters, extras, claims: Vec::new(), work: 0, is_leaf: false }
    }
}

/// How much a call of a leaf function is taken to cost.
pub(super) const LEAF_WORK: usize = 20;
/// How deep a function calls itself.
const RECURSION: usize = 4;

impl Generator {
    /// Defines a function at file scope, which no other production calls. Its parameters are in
    /// scope in `write_body`, so arguments must be what [`Generator::value`] gives.
    pub fn function(
        &mut self,
        specifiers: impl Nodes<Specifier>,
        name: &str,
        ty: &Function,
        write_body: impl FnOnce(&mut Self, &[Expr]),
    ) {
        self.outside(|g| {
            let parameters: Vec<_> =
                ty.parameters.iter().map(|it| g.parameter(it, false)).collect();
            let exprs: Vec<_> = parameters.iter().map(Variable::expr).collect();
            g.define_function(specifiers, name, ty, &parameters, |g| write_body(g, &exprs));
        });
    }

    /// What `write` emits as the body of a function whose head the caller writes.
    pub fn function_body(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        self.outside(|g| g.whole_body(write))
    }

    fn whole_body(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let body = self.block(write);
        std::mem::take(&mut self.frame.hoisted).into_iter().chain(body).collect()
    }

    pub(super) fn parameter(&mut self, ty: &Type, is_addressable: bool) -> Variable {
        let variable = self.new_variable(Storage::Automatic, ty, is_addressable);
        Variable { name: variable.name.replacen('v', "p", 1), depth: 1, ..variable }
    }

    pub(super) fn define_function(
        &mut self,
        specifiers: impl Nodes<Specifier>,
        name: &str,
        ty: &Function,
        parameters: &[Variable],
        write: impl FnOnce(&mut Self),
    ) {
        self.frame.returns = ty.returns.clone();
        let body = self.whole_body(|g| {
            g.innermost().variables.extend_from_slice(parameters);
            write(g);
        });
        let head = head_of(name, ty, Vec::from_iter(parameters.iter().map(Variable::expr)));
        self.emit_in(Scope::File, head.prefixed(specifiers).body(body));
    }

    /// Defines a small function that later code can call.
    pub fn helper(&mut self) {
        let size = self.options.size;
        self.random_function(size.statements, size.variables.min(2));
    }

    /// Defines a function of about `statements` statements that later code can call.
    pub fn random_function(&mut self, statements: usize, variables: usize) {
        self.part_as(Role::Definition, 0, |g| {
            g.chance(1.0).then(|| g.define_callee(Self::random_head, statements, variables))
        });
    }

    pub(super) fn define_callee(
        &mut self,
        head: fn(&mut Self) -> Callee,
        statements: usize,
        variables: usize,
    ) {
        let nesting = self.frame.nesting + 2 * usize::from(!self.at_file_scope());

        let planted = self.planted.take_if(|_| !self.frame.blocks.is_empty());
        self.outside(|g| {
            g.frame.nesting = nesting;
            let mut callee = head(g);
            let (name, ty, parameters) =
                (callee.name.clone(), callee.ty.clone(), callee.parameters.clone());
            let (class, attribute) = g.variant(&[
                (C::Plain, ("", None)),
                (C::StaticStorage, ("static", None)),
                (C::StaticStorage, ("static", None)),
                (C::Inline, ("static inline", None)),
                (C::Attribute, ("", Some("noinline"))),
            ]);
            let specifiers = (class, attribute.map(gnu));
            g.define_function(specifiers, &name, &ty, &parameters, |g| {
                g.random_body(&callee, statements, variables)
            });
            for claim in std::mem::take(&mut g.frame.effects.past) {
                let claim =
                    (claim.0, if claim.1 == Use::Read { Use::Read } else { Use::WriteInCall });
                if !claim.0.is_automatic() && !callee.claims.contains(&claim) {
                    callee.claims.push(claim);
                }
            }
            callee.work = g.frame.work + 1;
            g.callees.push(callee);
        });
        self.planted = planted.or(self.planted.take());
    }

    fn random_head(&mut self) -> Callee {
        let (key, name) = (self.key(), self.name("f"));
        let returns = if self.chance(0.9) { self.passed_type() } else { Type::Void };
        let most = if self.uses(C::ManyArguments, 0.2) { 14 } else { 4 };
        let mut parameters = self.list(0, most, |g, _| {
            let ty = match g.uses(C::FunctionPointer, 0.1) {
                true => g.leaf_function_type().pointer(),
                false => g.passed_type(),
            };
            let is_addressable = g.uses(C::AddressOf, 0.1);
            let mut parameter = g.parameter(&ty, is_addressable || ty.record().is_some());
            match ty.scalar() {
                _ if is_addressable => {}
                Some(scalar) => parameter.range = g.own_range(scalar),
                None => parameter.reach = Reach { length: g.pointer_length(&ty), depth: 1 },
            }
            parameter
        });
        let kind = match self.chance(0.2).then(|| self.pick(&[C::Recursion, C::Variadic])) {
            // Only the call in its body counts as a use.
            Some(C::Recursion) if self.allows(C::Recursion) => C::Recursion,
            Some(C::Variadic) if self.take(C::Variadic) => C::Variadic,
            _ => C::Plain,
        };
        let extras = match kind {
            C::Variadic => self.list(1, 10, |g, _| g.arithmetic_type().promoted()),
            _ => Vec::new(),
        };
        let extras = extras
            .into_iter()
            .map(|it| if it == Scalar::Float { Scalar::Double } else { it })
            .collect();
        if kind != C::Plain {
            // It counts the calls that are left, or stands before the `...`.
            let last = self.parameter(&Scalar::Int.into(), false);
            parameters.push(Variable {
                range: Range::new(0, RECURSION as i128),
                is_writable: false,
                ..last
            });
        }
        Callee::new(key, name, returns, parameters, extras)
    }

    /// The type of a parameter or a result.
    fn passed_type(&mut self) -> Type {
        self.part(|g| match g.sometimes(0.3, &[C::Pointer, C::Pointer, C::StructValue]) {
            C::Pointer => g.common_pointer(),
            C::StructValue if g.take(C::Struct) => g.common_record(),
            _ => g.arithmetic_type().into(),
        })
    }

    fn random_body(&mut self, callee: &Callee, statements: usize, variables: usize) {
        self.frame.exits.can_return = true;
        let last = callee.parameters.last().filter(|it| !it.is_writable);
        let recursion =
            last.filter(|_| !callee.ty.variadic && self.is_kept() && self.take(C::Recursion));
        if let Some(calls_left) = recursion {
            self.frame.trips = RECURSION + 1;
            let (is_last, leave) = (calls_left.expr().with("==", 0), self.returned(0));
            self.emit(if_then(is_last, leave));
        } else if let Some(last) = last.filter(|_| callee.ty.variadic) {
            self.read_extras(last, &callee.extras);
        }
        if statements > self.options.size.statements && self.chance(0.5) {
            self.declare_digest();
        }
        self.several(variables, Self::declaration);
        self.statements(if self.chooser.is_replay() { 0 } else { statements / 2 }, statements);
        if let Some(calls_left) = recursion {
            let fixed = &callee.parameters[..callee.parameters.len() - 1];
            let mut arguments = self.before(|g| g.arguments(fixed, 1));
            arguments.push(calls_left.expr().with("-", 1));
            let call = self.call_of(callee, arguments);
            match callee.ty.returns {
                Type::Void => self.emit(call),
                _ if self.uses(C::TailCall, 0.5) => return self.emit(returning(call)),
                _ => {
                    let result = self.new_variable(
                        Storage::Automatic,
                        &callee.ty.returns,
                        call.ty.record().is_some(),
                    );
                    self.introduce(Storage::Automatic, result, Some(Initialiser::Value(call)));
                }
            }
        }
        if statements > self.options.size.statements && !self.options.is_silent {
            self.checkpoints(Scope::Block);
        } else {
            self.digest_block();
        }
        if callee.ty.returns != Type::Void {
            let leave = self.returned(self.options.size.depth);
            self.emit(leave);
        }
    }

    fn returned(&mut self, depth: usize) -> Stmt {
        let ty = self.returns().clone();
        Stmt::Return(
            (ty != Type::Void).then(|| self.before(|g| g.value(&ty, Mode::RUN_TIME, depth))),
        )
    }

    /// A `va_list` of `<stdarg.h>`, which is still to be declared.
    pub fn va_list(&mut self, name: &str) -> VaList {
        self.include("stdarg.h");
        VaList::new("", name)
    }

    fn read_extras(&mut self, last: &Variable, extras: &[Scalar]) {
        let rest = self.va_list("rest");
        self.emit((rest.declared(), rest.start(&last.expr())));
        for &ty in extras {
            let variable = self.new_variable(Storage::Automatic, &ty.into(), false);
            let next = rest.next(&ty.into());
            self.introduce(Storage::Automatic, variable, Some(Initialiser::Value(next)));
        }
        self.emit(rest.end());
    }

    /// The type of a function that a pointer may lead to.
    pub(super) fn leaf_function_type(&mut self) -> Type {
        let parameters = self.list(0, 3, |g, _| g.arithmetic_type().into());
        Type::function(self.arithmetic_type().into(), parameters)
    }

    pub(super) fn leaf_function(&mut self, ty: &Function) -> Option<Expr> {
        let suitable = self.callees.iter().filter(|it| it.is_leaf && it.ty == *ty);
        let (keys, names): (Vec<_>, Vec<_>) = suitable.map(|it| (it.key, it.name.clone())).unzip();
        let name = &names[self.among(&keys).filter(|_| self.chance(0.5))?];
        Some(function_address(name, ty))
    }

    /// A pointer to a new function that calls nothing and changes nothing outside itself.
    pub(super) fn new_leaf_function(&mut self, ty: &Function) -> Expr {
        let (key, name) = (self.key(), self.name("f"));
        let claims = vec![(Region::Outside, Use::Read), (Region::Memory, Use::Read)];
        self.outside(|g| {
            (g.frame.is_leaf, g.frame.nesting) = (true, g.options.size.nesting + 1);
            g.claim(claims[0]);
            let parameters: Vec<_> =
                ty.parameters.iter().map(|it| g.parameter(it, false)).collect();
            g.define_function("static", &name, ty, &parameters, |g| {
                let leave = g.repeatable(|g| g.returned(2));
                g.emit(leave);
            });
            let (name, ty, extras) = (name.clone(), ty.clone(), Vec::new());
            g.callees.push(Callee {
                key,
                name,
                ty,
                parameters,
                extras,
                claims,
                work: LEAF_WORK,
                is_leaf: true,
            });
        });
        function_address(&name, ty)
    }
}

pub(super) fn function_address(name: &str, ty: &Function) -> Expr {
    Expr::token(name, ty.clone()).address()
}
