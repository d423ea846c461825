//! Emits declarations, blocks and functions that no other production knows of.

use super::*;

/// Emits declarations at file scope, before the function that is being written.
pub fn global(g: &mut Generator, items: impl Nodes<Stmt>) {
    g.emit_in(Scope::File, items);
}

/// Emits declarations at file scope, after the case's function.
pub fn global_after(g: &mut Generator, items: impl Nodes<Stmt>) {
    g.around.after.extend(items.nodes());
}

/// A new name for something of type `ty`, which no other case of the program has.
pub fn fresh(g: &mut Generator, stem: &str, ty: impl Into<Type>) -> Expr {
    Expr::token(g.name(stem), ty)
}

/// Emits `declaration` as a typedef, and gives the type that it names.
pub fn typedef(g: &mut Generator, scope: Scope, declaration: Declaration) -> Type {
    g.emit_in(scope, declaration.prefixed("typedef"));
    declaration.alias()
}

/// Defines a struct at file scope, under a new tag.
pub fn global_struct(g: &mut Generator, stem: &str, members: impl Nodes<Declaration>) -> Type {
    let definition = structure(&g.name(stem), members);
    global(g, &definition);
    definition.ty()
}

/// What `write` emits, in a block that no jump of the generator's enters or leaves.
pub fn braced(g: &mut Generator, write: impl FnOnce(&mut Generator)) -> Stmt {
    Stmt::Block(g.sealed(write))
}

/// Emits such a block.
pub fn in_block(g: &mut Generator, write: impl FnOnce(&mut Generator)) {
    nest(g, |body| body, write);
}

/// A way to put statements around a block: its construct, itself, and what goes with it.
pub type Way<'a, T> = (C, (&'a dyn Fn(Stmt) -> Vec<Stmt>, T));

/// Emits what `around` makes of a block of what `write` emits.
pub fn nest<T: Nodes<Stmt>>(
    g: &mut Generator,
    around: impl FnOnce(Stmt) -> T,
    write: impl FnOnce(&mut Generator),
) {
    let body = braced(g, write);
    g.emit(around(body));
}

/// A block as a statement expression.
pub fn as_expression(body: Stmt) -> Expr {
    match body {
        Stmt::Block(items) => statement_expression(items),
        other => statement_expression(other),
    }
}

/// The head of a static function with a new name.
pub fn static_head(
    g: &mut Generator,
    stem: &str,
    returns: impl Into<Declaration>,
    parameters: impl Nodes<Declaration>,
) -> Declaration {
    function(&g.name(stem), returns, parameters).prefixed("static")
}

/// Defines a function at file scope, whose body is what `write` emits.
pub fn define(g: &mut Generator, head: &Declaration, write: impl FnOnce(&mut Generator)) -> Expr {
    let body = g.function_body(write);
    global(g, head.body(body));
    head.expr()
}

/// Defines a static function with a new name.
pub fn static_function(
    g: &mut Generator,
    stem: &str,
    returns: impl Into<Declaration>,
    parameters: impl Nodes<Declaration>,
    body: impl Nodes<Stmt>,
) -> Expr {
    let head = static_head(g, stem, returns, parameters);
    global(g, head.body(body));
    head.expr()
}

/// Defines a function that returns its argument.
pub fn identity(g: &mut Generator, ty: &Type) -> Expr {
    let x = Expr::token("x", ty);
    static_function(g, "f", ty, &x, returning(&x))
}

/// Parameters of `types`, named `p0`, `p1` and so on.
pub fn numbered(types: &[Type]) -> Vec<Expr> {
    types.iter().enumerate().map(|(index, ty)| Expr::token(format!("p{index}"), ty)).collect()
}

/// An `int` or a function that returns one, where a form is about their symbols.
#[derive(Clone, Copy)]
pub struct ObjectOrFunction {
    pub is_function: bool,
}

impl ObjectOrFunction {
    pub fn any(g: &mut Generator) -> Self {
        Self { is_function: g.uses(C::Call, 0.5) }
    }

    pub fn declared(self, name: &str) -> Declaration {
        if self.is_function { function(name, Int, ()) } else { Declaration::from(Int).named(name) }
    }

    pub fn defined(self, declared: &Declaration, value: i32) -> Stmt {
        if self.is_function { declared.body(returning(value)) } else { declared.is(value).into() }
    }

    pub fn value(self, declared: &Declaration) -> Expr {
        if self.is_function { declared.expr().call(()) } else { declared.expr() }
    }
}

/// A storage whose objects have constant addresses.
pub fn static_storage(g: &mut Generator) -> Storage {
    g.variant(&[
        (C::Plain, Storage::External),
        (C::Plain, Storage::Internal),
        (C::StaticLocal, Storage::StaticLocal),
    ])
}

/// Defines an object of any storage.
pub fn any_object(
    g: &mut Generator,
    ty: impl Into<Type>,
    initialiser: impl Nodes<Initialiser>,
) -> Expr {
    let storage = g.storage();
    g.object(storage, ty, initialiser)
}

/// Now and then emits any statement, which must disturb nothing around it.
pub fn interlude(g: &mut Generator) {
    if g.uses(C::Surroundings, 0.12) {
        in_block(g, Generator::statement);
    }
}

/// Includes a header of the C library. For any compiler but gcc and clang, glibc's define
/// `__attribute__` away, so the case does without attributes and shares no program.
pub fn include_library(g: &mut Generator, header: &str) {
    g.around.is_alone = true;
    g.options.banned.extend([C::Aligned, C::Cleanup, C::Packed]);
    g.include(header);
}
