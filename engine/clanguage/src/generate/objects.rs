//! Defines objects of every storage duration, and brings them into scope.

use super::effects::Region;
use super::places::is_const;
use super::scope::{Reach, Variable};
use super::values::{may_be_zero, pointee};
use super::{Generator, Mode, Scope};
use crate::construct::Construct as C;
use crate::tree::{Declaration, Expr, Initialiser, Nodes, Step, gnu};
use diffboard_ctypes::Type;

/// Where an object lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Automatic,
    StaticLocal,
    External,
    Internal,
    ThreadLocal,
}

impl Storage {
    pub fn scope(self) -> Scope {
        match self {
            Self::Automatic | Self::StaticLocal => Scope::Block,
            Self::External | Self::Internal | Self::ThreadLocal => Scope::File,
        }
    }

    /// The keyword that gives it.
    pub fn class(self) -> &'static str {
        match self {
            Self::Automatic | Self::External => "",
            Self::StaticLocal | Self::Internal => "static",
            Self::ThreadLocal => "_Thread_local",
        }
    }

    /// What its initialiser may contain.
    pub fn mode(self) -> Mode {
        if self == Self::Automatic { Mode::RUN_TIME } else { Mode::ARITHMETIC_CONSTANT }
    }
}

impl Generator {
    pub fn storage(&mut self) -> Storage {
        if self.uses(C::ThreadLocal, 0.02) {
            return Storage::ThreadLocal;
        }
        self.variant(&[
            (C::Plain, Storage::Automatic),
            (C::Plain, Storage::Automatic),
            (C::Plain, Storage::Automatic),
            (C::StaticStorage, Storage::External),
            (C::StaticStorage, Storage::Internal),
            (C::StaticLocal, Storage::StaticLocal),
        ])
    }

    /// A storage for a declaration in the current scope.
    pub(super) fn storage_here(&mut self) -> Storage {
        match self.at_file_scope() {
            true => self.pick(&[Storage::External, Storage::Internal]),
            false if self.uses(C::StaticLocal, 0.05) => Storage::StaticLocal,
            false => Storage::Automatic,
        }
    }

    /// Defines an object under a new name. No other production uses it.
    pub fn object(
        &mut self,
        storage: Storage,
        ty: impl Into<Type>,
        initialiser: impl Nodes<Initialiser>,
    ) -> Expr {
        let object = Expr::token(self.name("v"), ty);
        self.emit_object(storage, object.is(initialiser));
        object
    }

    /// Defines an automatic variable in the plainest way. No other production uses it.
    pub fn variable(&mut self, ty: impl Into<Type>, initialiser: impl Into<Initialiser>) -> Expr {
        let variable = Expr::token(self.name("v"), ty);
        let mut declaration = variable.is(initialiser.into());
        let assignment = self.later_copy(&mut declaration);
        self.emit((declaration, assignment));
        variable
    }

    /// Where no struct or union may be initialised from a value, the assignment that stands in.
    fn later_copy(&mut self, declaration: &mut Declaration) -> Option<Expr> {
        let object = declaration.expr();
        let Some(Initialiser::Value(value)) = &declaration.initialiser else { return None };
        if object.ty.record().is_none() || is_const(&object.ty) || self.take(C::CopyInitialiser) {
            return None;
        }
        let assignment = object.set(value);
        declaration.initialiser = None;
        Some(assignment)
    }

    fn emit_object(&mut self, storage: Storage, mut declaration: Declaration) {
        let assignment = (storage == Storage::Automatic).then(|| self.later_copy(&mut declaration));
        let has_class = declaration.specifiers.len() > 1;
        let item = self.part(|g| {
            let mut declaration = declaration.prefixed(match storage {
                Storage::Automatic if !has_class && g.uses(C::AutoKeyword, 0.01) => "auto",
                Storage::ThreadLocal => g.variant(&[
                    (C::Plain, "_Thread_local"),
                    (C::Plain, "static _Thread_local"),
                    (C::GnuThreadLocal, "static __thread"),
                ]),
                _ => storage.class(),
            });
            match g.sometimes(0.06, &[C::ParenthesisedDeclarator, C::SpecifierOrder, C::Attribute])
            {
                C::ParenthesisedDeclarator => declaration.steps.push(Step::Parentheses),
                C::SpecifierOrder => declaration.specifiers.rotate_right(1),
                C::Attribute => declaration.attributes.push(gnu("unused")),
                _ => {}
            }
            declaration
        });
        self.emit_in(storage.scope(), item);
        self.emit(assignment);
    }

    /// Defines an object with a random value, which all later productions can use.
    pub fn declare(&mut self, storage: Storage, ty: &Type) -> Expr {
        self.part(|g| {
            // The address of a thread's object is no constant, as those of static ones must be.
            let is_addressable =
                storage != Storage::ThreadLocal && (ty.scalar().is_none() || g.chance(0.3));
            let variable = g.new_variable(storage, ty, is_addressable);
            g.define(storage, variable)
        })
    }

    pub(super) fn declare_addressable(&mut self, storage: Storage, ty: &Type) -> Expr {
        let variable = self.new_variable(storage, ty, true);
        self.define(storage, variable)
    }

    /// A static object that keeps its first value, since no other production knows of it.
    pub(super) fn declare_private(&mut self, ty: &Type) -> Expr {
        let object = self.declare_addressable(Storage::Internal, ty);
        self.file.variables.pop();
        object
    }

    /// A variable with the usual values of its type, which is not yet in scope.
    pub(super) fn new_variable(
        &mut self,
        storage: Storage,
        ty: &Type,
        is_addressable: bool,
    ) -> Variable {
        let (id, is_automatic) = (self.tick(), storage == Storage::Automatic);
        Variable {
            key: self.key(),
            name: self.name("v"),
            ty: ty.clone(),
            range: self.usual_range(ty),
            reach: Reach::USUAL,
            region: Region::Object { id, is_automatic, is_addressable },
            depth: if is_automatic { self.frame.blocks.len() } else { 0 },
            is_writable: true,
            is_digest: false,
            slack: 0,
            trips: self.frame.trips,
            declared: id,
        }
    }

    pub(super) fn define(&mut self, storage: Storage, variable: Variable) -> Expr {
        let (ty, mode, depth) = (&variable.ty, storage.mode(), self.options.size.depth);
        let is_zero =
            !mode.runs() && may_be_zero(ty) && (ty.scalar().is_none() || variable.range.holds(0));
        let write = |g: &mut Self| match ty.scalar() {
            _ if is_zero && !g.chance(0.93) => None,
            Some(scalar) => {
                Some(Initialiser::Value(g.number_for(scalar, variable.range, mode, depth)))
            }
            None if pointee(ty).is_some() => {
                Some(Initialiser::Value(g.pointer(ty, variable.reach, mode, depth)))
            }
            None => Some(g.initialiser(ty, mode)),
        };
        let initialiser =
            if storage.scope() == Scope::File { self.outside(write) } else { self.before(write) };
        self.introduce(storage, variable, initialiser)
    }

    /// Emits the declaration of `variable`, and brings it into scope.
    pub(super) fn introduce(
        &mut self,
        storage: Storage,
        mut variable: Variable,
        initialiser: Option<Initialiser>,
    ) -> Expr {
        let mut declaration = variable.expr().is(initialiser);
        let is_hidden = storage == Storage::Automatic && !variable.region.is_addressable();
        if is_hidden && self.uses(C::Register, 0.05) {
            declaration = declaration.prefixed("register");
        }
        self.emit_object(storage, declaration);
        variable.declared = self.tick();
        let expr = variable.expr();
        let block = if storage.scope() == Scope::File { &mut self.file } else { self.innermost() };
        block.variables.push(variable);
        expr
    }
}
