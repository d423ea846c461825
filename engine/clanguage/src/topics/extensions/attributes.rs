//! Attributes, in each spelling and at each place in a declaration where they can stand.

use crate::topics::shared::*;

/// `declaration` with an attribute that applies to what it declares.
pub fn with_attribute(
    g: &mut Generator,
    declaration: Declaration,
    mut own: Attribute,
) -> Declaration {
    g.part(|g| {
        if g.chance(0.2) {
            own.name = format!("__{}__", own.name);
        }
        if g.uses(C::StandardAttribute, 0.35) {
            let list =
                Specifier::Standard(vec![Attribute { name: format!("gnu::{}", own.name), ..own }]);
            return match g.chance(0.5) {
                true => declaration.prefixed(list),
                false => declaration.derived(Step::After(list)),
            };
        }
        let list = (g.pick(&[None, None, Some("unused")]), own).nodes();
        let list = Specifier::Gnu(g.pick(&["__attribute__", "__attribute__", "__attribute"]), list);
        match g.below(3) {
            0 => declaration.suffixed(list),
            1 => declaration.prefixed(list),
            _ => declaration.specified(list),
        }
    })
}

fn aligned(g: &mut Generator) -> Attribute {
    let bytes = [int(8), int(2), int(16), int(32), int(2) * 2, type_name(Int).size()];
    attribute("aligned", bytes.get(g.below(bytes.len() + 1)))
}

/// `packed` and `aligned` on a struct, on its members and on their typedefs.
pub fn on_members(g: &mut Generator) {
    let members = g.list(1, 3, |g, index| {
        let (base, name) = (g.leaf_type(), format!("m{index}"));
        let member = Declaration::from(derived_type(g, base, 1)).named(&name);
        let ways = [C::Plain, C::Packed, C::Packed, C::Aligned, C::Alignas, C::AlignedTypedef];
        let member = match g.choose(&ways) {
            C::Packed => with_attribute(g, member, "packed".into()),
            C::Aligned => {
                let attribute = aligned(g);
                with_attribute(g, member, attribute)
            }
            C::Alignas => {
                member.prefixed(alignas(g.pick(&[int(16), int(32), int(0), type_name(LongDouble)])))
            }
            C::AlignedTypedef => {
                let alias = member.named(&g.name("T")).suffixed(gnu(aligned(g)));
                Declaration::from(typedef(g, Scope::File, alias)).named(&name)
            }
            _ => member,
        };
        (Expr::token(format!("c{index}"), Char).declared(), member)
    });
    let attribute = match g.sometimes(0.4, &[C::Packed, C::Aligned]) {
        C::Packed => Some(gnu("packed")),
        C::Aligned => Some(gnu(aligned(g))),
        _ => None,
    };
    let (before, after) = if g.chance(0.5) { (attribute, None) } else { (None, attribute) };
    let plain = (C::Plain, RecordKind::Struct);
    let kind = g.variant(&[plain, plain, plain, (C::Union, RecordKind::Union)]);
    let record = Specifier::Record(Tagged::new(&g.name("R"), before), kind, stmts(&members));
    let declared = Declaration::from(record).specified(after).named(&g.name("object"));
    let object = declared.expr();
    global(g, declared);
    observe_size(g, "size", object.size());
    observe_size(g, "alignment", type_name(&object.ty).parenthesised().prefix("__alignof__"));
    for (_, Declaration { name, .. }) in members {
        observe_size(g, &format!("offset.{name}"), offset_in(&object.member(&name), &object));
    }
}

/// `cleanup` runs at the end of the variable's scope, in reverse order, after a result is computed.
pub(super) fn cleanup(g: &mut Generator) {
    let returns = g.arithmetic_type();
    let head = static_head(g, "f", returns, ());
    let function = define(g, &head, |g| {
        g.list(1, 3, cleaned_up);
        g.emit(returning(step(40)));
    });
    g.show("result", function.call(()));
}

/// A variable whose cleanup prints `index`, and some way to leave its scope.
fn cleaned_up(g: &mut Generator, index: usize) {
    let base = g.arithmetic_type().into();
    let variable = Declaration::from(derived_type(g, base, 2)).named(&g.name("v"));
    let it = Expr::token("it", pointer_to(Type::Void));
    let handler = static_function(g, "leave", Double, it, returning(step(index) * 1.5));
    let declaration = with_attribute(g, variable, attribute("cleanup", handler));
    let (to, n) = (g.local_name("to"), fresh(g, "n", Int));
    let ways = [
        C::ForDeclaration,
        C::Shadowing,
        C::Goto,
        C::BackwardGoto,
        C::Return,
        C::StatementExpression,
    ];
    let statements = match g.sometimes(0.5, &ways) {
        C::Goto => stmts((
            block((declaration, if_then(step(50), goto(&to)), step(99))),
            label(&to),
            step(51),
        )),
        C::BackwardGoto => {
            stmts((n.is(0), label(&to), declaration, if_then(!n.postfix("++"), goto(&to))))
        }
        C::Return => stmts(block((declaration, if_then(opaque(g.below(2)), returning(step(60)))))),
        C::StatementExpression => stmts(step(statement_expression((declaration, step(70) + 1)))),
        C::ForDeclaration => stmts(for_loop(declaration, step(20), (), Stmt::Break)),
        C::Shadowing => stmts(block((declaration, step(30)))),
        _ => stmts(declaration),
    };
    g.emit(statements);
}

/// Attributes that change nothing that a program can see must still be accepted.
pub(super) fn harmless(g: &mut Generator) {
    g.list(1, 2, |g, _| {
        let (name, base) = (g.name("a"), g.leaf_type());
        let (ty, number) = (derived_type(g, base, 2), Expr::token(&name, Int));
        let unused = g.pick(&[
            vec![gnu("unused")],
            vec![gnu(())],
            vec![gnu("unused"), gnu(("__unused__", ""))],
        ]);
        let standard = vec![Specifier::Standard("maybe_unused".nodes())];
        let unused = g.variant(&[
            (C::Plain, &unused),
            (C::Plain, &unused),
            (C::StandardAttribute, &standard),
        ]);
        let is_gnu = *unused != standard;
        match g.below(7) {
            0 => return on_function(g, &name),
            1 => {
                let (x, n) = (Expr::token("x", ty.pointer()), Expr::token("n", Int));
                let function = static_function(
                    g,
                    "a",
                    Int,
                    (x.declared().prefixed(unused), &n),
                    returning(&n),
                );
                return observe(g, "call", function.call((0, 4)));
            }
            2 => {
                let constants = vec![number.is(3).suffixed(unused)];
                let list = Enumerators { constants, ..Enumerators::default() };
                g.emit(Declaration::from(Specifier::Enum(Tagged::new("", unused), list)));
            }
            3 if is_gnu => {
                let before = || unused.iter().rev().cloned().map(Step::Before);
                let mut first = Declaration::from(Int).named(&g.name("first")).is(0);
                first.steps.extend([Step::Before(Const.into())].into_iter().chain(before()));
                first.steps.push(Step::Pointer);
                let mut second = Declaration::from(Int).function(()).named(&name);
                second.steps.splice(
                    0..0,
                    [Step::Pointer].into_iter().chain(before()).chain([Step::Parentheses]),
                );
                second.steps.extend(before());
                g.emit(together((first, second)));
            }
            4 => {
                let attributed = |item: Stmt| unused.iter().rev().fold(item, Stmt::attributed);
                let (name, fall) = (g.local_name("unused"), "fallthrough".nodes());
                let (labelled, fall) = match is_gnu {
                    true => ((label(&name), attributed(Stmt::Empty)), gnu(fall)),
                    false => ((attributed(label(&name)), Stmt::Empty), Specifier::Standard(fall)),
                };
                let body =
                    (case(0), step(1), Stmt::Empty.attributed(&fall), case(1), labelled, step(2));
                g.emit((number.is(0), switch(&number, body)));
            }
            5 => {
                let member = stmts(Expr::token("m", ty).declared().prefixed(unused));
                let record = Specifier::Record(Tagged::new("", unused), RecordKind::Struct, member);
                g.emit(Declaration::from(record).named(&name));
            }
            _ => {
                let scope = g.pick(&[Scope::Block, Scope::File]);
                let declaration = with_attribute(g, number.of_type(ty).declared(), "unused".into());
                g.emit_in(scope, declaration);
            }
        }
        observe_size(g, "size", number.size());
    });
}

fn on_function(g: &mut Generator, name: &str) {
    let attribute = g.pick(&[
        "noinline".into(),
        "const".into(),
        "cold".into(),
        "used".into(),
        "nothrow".into(),
        "warn_unused_result".into(),
        attribute("visibility", string("hidden")),
        "pure".into(),
        attribute("deprecated", concatenated((string("a"), string("b")))),
        attribute("aligned", 16),
        attribute("unknown_to_all", (1, 2)),
        attribute("section", string(".text.other")),
    ]);
    let head = function(name, Int, ());
    let prototype = with_attribute(g, head.clone(), attribute);
    global(g, (prototype, head.body(returning(4))));
    observe(g, "call", head.expr().call(()));
}
