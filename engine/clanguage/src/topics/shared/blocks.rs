//! Blocks and functions in syntax that has no node of its own.

use super::*;

/// `statements` in braces.
pub fn braces(statements: Vec<Stmt>) -> String {
    Stmt::Block(statements).to_string()
}

/// What `write` emits, in braces that no jump of the generator's enters or leaves.
pub fn braced(g: &mut Generator, write: impl FnOnce(&mut Generator)) -> String {
    braces(g.sealed(write))
}

/// Emits `before`, a block of what `write` emits, and `after`.
pub fn nest(g: &mut Generator, before: &str, after: &str, write: impl FnOnce(&mut Generator)) {
    let block = braced(g, write);
    local!(g, "{before}{block}{after}");
}

/// Defines a function at file scope, whose body is what `write` emits.
pub fn define(g: &mut Generator, head: &str, write: impl FnOnce(&mut Generator)) {
    let body = g.function_body(write);
    define_as(g, head, body);
}

pub fn define_as(g: &mut Generator, head: &str, body: Vec<Stmt>) {
    global!(g, "{head} {}", braces(body));
}

/// Emits a declaration at file scope, after the case's function.
pub fn write_after(g: &mut Generator, text: String) {
    g.around.after.push(Stmt::Written(text));
}

/// A storage whose objects have constant addresses.
pub fn static_storage(g: &mut Generator) -> Storage {
    g.variant(&[
        (C::Plain, Storage::External),
        (C::Plain, Storage::Internal),
        (C::StaticLocal, Storage::StaticLocal),
    ])
}

/// Now and then emits any statement, which must disturb nothing around it.
pub fn interlude(g: &mut Generator) {
    if g.uses(C::Surroundings, 0.12) {
        nest(g, "", "", |g| g.statement());
    }
}

/// Includes a header of the C library. For any compiler but gcc and clang, glibc's define
/// `__attribute__` away, so the case does without attributes and shares no program.
pub fn include_library(g: &mut Generator, header: &str) {
    g.around.is_alone = true;
    g.options.banned.extend([C::Aligned, C::Cleanup, C::Packed]);
    g.include(header);
}
