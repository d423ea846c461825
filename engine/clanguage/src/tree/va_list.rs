//! The macros that read variable arguments.

use super::{Declaration, Expr, call};
use diffboard_ctypes::Type;

#[derive(Clone)]
pub struct VaList {
    /// What stands before the name of each macro: nothing, or `__builtin_`.
    prefix: &'static str,
    pub lvalue: Expr,
}

impl VaList {
    pub fn new(prefix: &'static str, name: &str) -> Self {
        Self { prefix, lvalue: Expr::token(name, Type::Named(format!("{prefix}va_list"))) }
    }

    /// The list that is held at `lvalue`.
    pub fn held_at(&self, lvalue: Expr) -> Self {
        Self { lvalue, ..*self }
    }

    pub fn declared(&self) -> Declaration {
        self.lvalue.declared()
    }

    pub fn start(&self, last_parameter: &Expr) -> Expr {
        self.call("va_start", &Type::Void, Some(last_parameter.clone()))
    }

    pub fn next(&self, ty: &Type) -> Expr {
        self.call("va_arg", ty, Some(ty.clone().into()))
    }

    pub fn copy(&self, source: &Self) -> Expr {
        self.call("va_copy", &Type::Void, Some(source.lvalue.clone()))
    }

    pub fn end(&self) -> Expr {
        self.call("va_end", &Type::Void, None)
    }

    fn call(&self, name: &str, returns: &Type, second: Option<Expr>) -> Expr {
        call(&format!("{}{name}", self.prefix), returns, (&self.lvalue, second))
    }
}
