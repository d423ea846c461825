//! One name with several meanings in nested scopes, and one object behind several declarations.

mod name_spaces;
mod shadowing;

use super::shared::*;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "scopes",
    about: "shadowing, name spaces, tags, tentative definitions and block-scope `extern`",
    fault: "an inner declaration overwrites the outer variable",
    share: 3,
    forms: &[
        form(6, &[C::Shadowing], shadowing::nested_scopes),
        form(2, &[C::TagScope], tags),
        form(3, &[C::Linkage], linkage),
        form(2, &[C::NameSpace], name_spaces::one_spelling).not_nested(),
        form(1, &[C::NameSpace], name_spaces::labels),
    ],
};

fn tags(g: &mut Generator) {
    let tag = &g.name("tag");
    let outer = structure(tag, Expr::token("outer", array_of(Char, 3)));
    global(g, &outer);
    let alias = Declaration::from(outer.ty()).named(&g.name("Outer"));
    let alias = typedef(g, Scope::File, alias);
    g.list(1, 2, |g, _| {
        let kind = g.pick(&[RecordKind::Struct, RecordKind::Union]);
        let member = Expr::token("inner", array_of(Char, g.between(4, 9)));
        let inner = record(kind, tag, &member);
        let ty = inner.ty();
        in_block(g, |g| {
            match g.choose(&[
                C::Plain,
                C::IncompleteType,
                C::Struct,
                C::Sizeof,
                C::Enum,
                C::Pointer,
            ]) {
                C::IncompleteType => {
                    let early = Expr::token("early", pointer_to(&ty));
                    g.emit((Declaration::from(&ty), early.declared(), inner));
                    observe_size(g, "forward", early.target().size());
                }
                C::Struct => g.emit(structure("holder", inner.named("member"))),
                C::Sizeof => g.emit(type_name(inner).size().discarded()),
                C::Enum => {
                    let inner = enumeration(tag, Declaration::bare("first"));
                    g.emit(&inner);
                    return observe_size(g, "enum", type_name(inner.ty()).size());
                }
                C::Pointer => {
                    let before = Expr::token("before", outer.ty().pointer());
                    let after = record(kind, tag, (Expr::token("self", pointer_to(&ty)), member));
                    let after = after.pointer().named("after");
                    g.emit((before.declared(), &after));
                    observe_size(g, "before", before.target().size());
                    observe_size(g, "self", after.expr().arrow("self").target().bare_size());
                }
                _ => g.emit(inner),
            }
            observe_size(g, "inner", type_name(ty).size());
            observe_size(g, "typedef", type_name(&alias).size());
        });
    });
    observe_size(g, "outer", type_name(outer.ty()).size());
}

/// Tentative definitions, `extern` in blocks, and a definition that may come last.
fn linkage(g: &mut Generator) {
    let scalar = g.arithmetic_type();
    let (ty, path, value) = match g.uses(C::Array, 0.3) {
        true => (g.spelled(scalar).array(2), "[1]", braces((3, 7))),
        false => (g.spelled(scalar), "", 7.into()),
    };
    let (x, class) = (fresh(g, "x", ty), g.pick(&["", "", "static"]));
    let (access, tentative) = (x.part(path), x.declared().prefixed(class));
    let external = x.declared().prefixed("extern");
    let is_visible = !class.is_empty() || g.chance(0.7);
    if is_visible {
        let again = g.list(0, 2, |g, _| g.pick(&[&tentative, &external]));
        global(g, (&tentative, again));
    }
    match g.below(3) {
        0 if is_visible => global(g, tentative.is(value)),
        1 => global_after(g, &tentative),
        _ => global_after(g, tentative.is(value)),
    }
    if g.uses(C::TentativeDefinition, 0.4) {
        global_after(g, &tentative);
    }
    let bump = static_head(g, "bump", Type::Void, ());
    global_after(g, bump.body(access.with("+=", 1)));
    global(g, &bump);
    // Where a local hides a `static`, an inner `extern` would have no defined linkage.
    let local = (class.is_empty() && g.uses(C::Shadowing, 0.5)).then(|| x.of_type(Int));
    if let Some(local) = &local {
        let class = g.pick(&["", "static"]);
        g.emit(local.is(50).prefixed(class));
    }
    in_block(g, |g| {
        if local.is_some() || !is_visible || g.uses(C::BlockExtern, 0.5) {
            g.take(C::BlockExtern);
            g.emit(external);
        }
        observe(g, "initial", &access);
        g.emit((access.with("+=", 2), bump.expr().call(())));
        observe(g, "changed", access);
    });
    if let Some(local) = local {
        observe(g, "local", local);
    }
}
