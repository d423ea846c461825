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
    let [second, third] = ["f", "g"].map(|stem| format!("{stem}_{name}"));
    let of = |ty: Type| Expr::token(&name, ty).declared();
    let (own, constant) = (tagged(RecordKind::Struct, &name), qualified(Const, Int));
    let (void, unary) = (of(Type::Void), of(int_function()));
    let incomplete = together((function(&name, &own, &own), Expr::token(&second, &own)));
    let of_void = function(&second, void.alias(), void.alias());
    let of_unary = together((
        Expr::token(&second, unary.alias()),
        function(&third, unary.alias().pointer(), ()),
    ));
    let constants = together((
        function(&name, &constant, &constant),
        function(&second, qualified(Const, pointer_to(&constant)), ()).derived(Step::Parentheses),
    ));
    let derived = together((of(array_of(Int, 2)), function(&second, Int, ()).pointer()));
    let texts = of(open_array(qualified(Const, Char).pointer()));
    let declarations = g.variant(&[
        (C::Plain, stmts(&unary)),
        (C::BlockExtern, stmts(of(open_array(Int)).prefixed("extern"))),
        (C::LocalType, stmts(structure(&name, Expr::token("next", pointer_to(&own))))),
        (C::IncompleteType, stmts(Declaration::from(tagged(RecordKind::Union, &name)))),
        (C::IncompleteType, stmts(incomplete.prefixed("extern"))),
        (C::Typedef, stmts((void.prefixed("typedef"), of_void))),
        (C::Typedef, stmts((unary.prefixed("typedef"), of_unary))),
        (C::Const, stmts(constants)),
        (C::Enum, stmts(enumeration("", Declaration::bare(&name).is(type_name(Int).size())))),
        (C::Typedef, stmts(derived.prefixed("typedef"))),
        (C::StringPointer, stmts(texts.is(braces((string("a"), string("b")))).prefixed("static"))),
        (C::StaticAssert, stmts(Stmt::StaticAssert(type_name(Char).size(), Some(string(""))))),
    ]);
    g.emit(declarations);
    Some(())
}
