//! Declarations that can stand among any others.

use super::super::shared::*;
use crate::generate::Production;

pub const PRODUCTIONS: &[Production] =
    &[Production::declaration(12, &[], object), Production::declaration(4, &[], without_object)];

/// An object of any type, which later statements use.
fn object(g: &mut Generator) -> Option<()> {
    let ty = g.outside(|g| g.object_type(4));
    let storage = if g.at_file_scope() { Storage::Internal } else { g.storage() };
    g.declare(storage, &ty);
    Some(())
}

/// A declaration that defines nothing that runs.
fn without_object(g: &mut Generator) -> Option<()> {
    let name = g.name("unused");
    let declaration = g.variant(&[
        (C::Plain, format!("int {name}(int);")),
        (C::BlockExtern, format!("extern int {name}[];")),
        (C::LocalType, format!("struct {name} {{ struct {name} *next; }};")),
        (C::IncompleteType, format!("union {name};")),
        (C::IncompleteType, format!("extern struct {name} {name}(struct {name}), x_{name};")),
        (C::Typedef, format!("typedef void {name}; {name} f_{name}({name});")),
        (C::Typedef, format!("typedef int {name}(int); {name} f_{name}, *g_{name}(void);")),
        (C::Const, format!("const int {name}(const int), *const (f_{name})(void);")),
        (C::Enum, format!("enum {{ {name} = sizeof(int) }};")),
        (C::Typedef, format!("typedef int {name}[2], (*p_{name})(void);")),
        (C::StringPointer, format!("static const char *{name}[] = {{\"a\", \"b\"}};")),
        (C::StaticAssert, "_Static_assert(sizeof(char), \"\");".into()),
    ]);
    g.write(Scope::Block, declaration);
    Some(())
}
