//! Defines objects of every storage duration, and brings them into scope.

use super::effects::Region;
use super::places::is_const;
use super::scope::{Reach, Variable};
use super::values::{may_be_zero, pointee};
use super::{Generator, Mode, Scope};
use crate::construct::Construct as C;
use crate::tree::{Declaration, Expr, Initialiser, Stmt};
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

    /// Defines an object under a new name, which it returns. No other production uses it.
    pub fn object(&mut self, storage: Storage, ty: &Type, initialiser: Option<&str>) -> String {
        let (name, value) = (self.name("v"), initialiser.map(|it| Expr::written(it, ty.clone())));
        self.emit_object(
            storage,
            Declaration::new(ty.clone(), &name, value.map(Initialiser::Value)),
        );
        name
    }

    /// Defines an automatic variable, and returns its name. No other production uses it.
    pub fn variable(&mut self, ty: impl Into<Type>, initialiser: &str) -> String {
        let name = self.name("v");
        self.named_variable(&name, ty.into(), initialiser);
        name
    }

    pub fn named_variable(&mut self, name: &str, ty: Type, initialiser: &str) {
        let value = Initialiser::Value(Expr::written(initialiser, ty.clone()));
        let mut declaration = Declaration::new(ty, name, Some(value));
        let assignment = self.later_copy(&mut declaration);
        self.emit(Stmt::Declaration(declaration));
        self.items(Scope::Block).extend(assignment);
    }

    /// Where no struct or union may be initialised from a value, the assignment that stands in.
    fn later_copy(&mut self, declaration: &mut Declaration) -> Option<Stmt> {
        let Declaration { ty, name, initialiser, .. } = declaration;
        let Some(Initialiser::Value(value)) = initialiser.clone() else { return None };
        let is_copy = ty.record().is_some() && !value.to_string().starts_with('{');
        if !is_copy || is_const(ty) || self.take(C::CopyInitialiser) {
            return None;
        }
        *initialiser = None;
        Some(Stmt::Expression(Expr::token(&*name, ty.clone()).with("=", value)))
    }

    fn emit_object(&mut self, storage: Storage, mut declaration: Declaration) {
        let assignment = (storage == Storage::Automatic).then(|| self.later_copy(&mut declaration));
        let item = self.part(|g| {
            declaration.specifiers += match storage {
                Storage::Automatic
                    if declaration.specifiers.is_empty() && g.uses(C::AutoKeyword, 0.01) =>
                {
                    "auto "
                }
                Storage::Automatic | Storage::External => "",
                Storage::StaticLocal | Storage::Internal => "static ",
                Storage::ThreadLocal => g.variant(&[
                    (C::Plain, "_Thread_local "),
                    (C::Plain, "static _Thread_local "),
                    (C::GnuThreadLocal, "static __thread "),
                ]),
            };
            match g.sometimes(0.06, &[C::ParenthesisedDeclarator, C::SpecifierOrder, C::Attribute])
            {
                C::ParenthesisedDeclarator => declaration.name = format!("({})", declaration.name),
                C::SpecifierOrder => {
                    let (specifiers, declarator) = declaration.ty.split(&declaration.name);
                    let class = std::mem::take(&mut declaration.specifiers);
                    let words = format!("{specifiers} {class}");
                    (declaration.ty, declaration.name) =
                        (Type::Named(words.trim_end().into()), declarator);
                }
                C::Attribute => declaration.attributes += " __attribute__((unused))",
                _ => {}
            }
            Stmt::Declaration(declaration)
        });
        self.emit_in(storage.scope(), item);
        self.items(Scope::Block).extend(assignment.flatten());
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
        let mut declaration = Declaration::new(variable.ty.clone(), &variable.name, initialiser);
        let is_hidden = storage == Storage::Automatic && !variable.region.is_addressable();
        if is_hidden && self.uses(C::Register, 0.05) {
            declaration.specifiers += "register ";
        }
        self.emit_object(storage, declaration);
        variable.declared = self.tick();
        let expr = variable.expr();
        let block = if storage.scope() == Scope::File { &mut self.file } else { self.innermost() };
        block.variables.push(variable);
        expr
    }
}
