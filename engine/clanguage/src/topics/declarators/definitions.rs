//! Declaration specifiers: the types that they define, and the order of their words.

use crate::topics::shared::*;

/// A struct, a union or an enum that is defined wherever a type can be named.
pub fn nested(g: &mut Generator) {
    let leaf = g.leaf_type();
    let value = leaf_value(g, &leaf, None, Mode::ARITHMETIC_CONSTANT);
    let (inner, seen) = match g.uses(C::Enum, 0.5) {
        true => {
            let constant = fresh(g, "inner", Int);
            (enumeration("", constant.is(3)), constant)
        }
        false => {
            let inner = structure(&g.name("Inner"), Expr::token("c", array_of(Char, 3)));
            let size = type_name(inner.ty()).size();
            (inner, size.with(">=", 3))
        }
    };
    let kind = if g.uses(C::Union, 0.25) { RecordKind::Union } else { RecordKind::Struct };
    let defined = record(kind, &g.name("N"), (Expr::token("m", leaf), inner.named("e")));
    let (one, two) = (g.name("a"), g.name("p"));
    let (a, pair, p) =
        (defined.named(&one), defined.array(2).named(&one), defined.pointer().named(&two));
    let of_any = int(0).generic([on_type(&defined, 1), by_default(2)]);
    let (scope, statement): (_, Stmt) = g.variant(&[
        (C::Plain, (Scope::Block, together((&p, &pair)).into())),
        (
            C::StaticStorage,
            (Scope::File, together((&a, p.is(a.expr().address()))).prefixed("static const").into()),
        ),
        (C::Typedef, (Scope::File, together((&a, &p)).prefixed("typedef").into())),
        (C::Typedef, (Scope::Block, pair.specified("typedef").into())),
        (
            C::Struct,
            (Scope::File, structure(&one, (Expr::token("c", Char), together((&pair, &p)))).into()),
        ),
        (C::Return, (Scope::File, p.function(()).prefixed("static").body(returning(0)))),
        (C::BlockExtern, (Scope::Block, a.prefixed("extern").into())),
        (
            C::PointerCast,
            (
                Scope::Block,
                Expr::token(&two, pointer_to(Type::Void)).is(int(0).cast(defined.pointer())).into(),
            ),
        ),
        (
            C::Sizeof,
            (
                Scope::File,
                Declaration::from(Char).array(type_name(&defined).size()).named(&one).into(),
            ),
        ),
        (C::CompoundLiteral, (Scope::Block, compound_literal(&defined, &value).discarded().into())),
        (C::Typeof, (Scope::Block, type_of(defined.clone()).named(&one).into())),
        (C::Generic, (Scope::Block, of_any.discarded().into())),
    ]);
    g.emit_in(scope, statement);
    let object = Expr::token("object", defined.ty());
    g.emit(object.is(braces(value)));
    observe_leaf(g, "member", &object.member("m"));
    observe(g, "inner", seen);
}

/// The words of a type, its qualifiers and a storage class, in any order.
pub fn specifiers(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let (scalar, name) = (g.arithmetic_type(), g.name("v"));
        let base = g.aliased(scalar.into(), 0.3);
        let is_alias = base != scalar.into();
        let mut words: Vec<Specifier> = if is_alias { base.nodes() } else { scalar.name().nodes() };
        if !is_alias && scalar.is_integer() && scalar >= Short {
            let int = (scalar != Int && g.chance(0.6)).then_some("int");
            let signed = (!scalar.is_unsigned() && g.chance(0.4)).then_some("signed");
            words = (words, int, signed).nodes();
        }
        let qualifiers =
            g.list(0, 2, |g, _| g.variant(&[(C::Plain, Const), (C::Volatile, Volatile)]));
        let class = g.variant(&[
            (C::Plain, ""),
            (C::StaticLocal, "static"),
            (C::Register, "register"),
            (C::Typedef, "typedef"),
            (C::AutoKeyword, "auto"),
        ]);
        let mut words: Vec<Specifier> = (words, qualifiers, class).nodes();
        let count = words.len();
        let shuffled = g.list(count, count, |g, index| words.remove(g.below(count - index)));
        let (value, object) = (literal(g, scalar, None), Expr::token(&name, scalar));
        if class == "typedef" {
            let alias = g.name("T");
            g.emit(Declaration::bare(&alias).specified(shuffled));
            g.emit(object.of_type(Type::from(scalar).typedef(alias)).is(value));
        } else {
            g.emit(Declaration::bare(&name).specified(shuffled).is(value));
        }
        observe_type(g, "object", &object);
        observe(g, "value", object);
    });
}
