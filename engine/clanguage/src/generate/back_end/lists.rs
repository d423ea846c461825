//! Linked lists, in which each address is loaded through the one before.

use crate::construct::Construct as C;
use crate::generate::arithmetic::COMPARISONS;
use crate::generate::loops::declared;
use crate::generate::memory::address;
use crate::generate::{Generator, Mode, Production};
use crate::tree::{Expr, Kind, Range, Stmt};
use diffboard_ctypes::{Member, Record, RecordKind, Scalar, Type};

pub(super) const PRODUCTIONS: &[Production] = &[Production::statement(
    3,
    &[C::LinkedStructs, C::Struct, C::Array, C::Pointer, C::Loop],
    linked_list,
)];

/// No other production knows of its nodes.
struct List {
    /// The pointer to its first node.
    head: Expr,
    value: Scalar,
}

fn assignment(to: Expr, from: Expr) -> Stmt {
    Stmt::Expression(to.with("=", from))
}

fn next(node: &Expr) -> Expr {
    node.clone().wrapped(|it| Kind::Member(it, "->", "next".into()))
}

impl List {
    fn value(&self, g: &Generator, node: &Expr) -> Expr {
        Expr::new(Kind::Member(node.clone(), "->", "value".into()), self.value)
            .within(g.usual_range(&self.value.into()))
    }

    fn push(&self, node: Expr) -> [Stmt; 2] {
        [assignment(next(&node), self.head.clone()), assignment(self.head.clone(), node)]
    }

    fn reverse(&self, g: &mut Generator) {
        let rest = variable(g, self.head.ty.clone(), Some(self.head.clone()));
        let node = variable(g, self.head.ty.clone(), None);
        g.emit(assignment(self.head.clone(), Expr::int(0)));
        let mut body =
            vec![assignment(node.clone(), rest.clone()), assignment(rest.clone(), next(&rest))];
        body.extend(self.push(node));
        g.emit(Stmt::While(rest, body));
    }

    /// Unlinks some nodes, through a pointer to the pointer that leads to each.
    fn filter(&self, g: &mut Generator) {
        let link = variable(g, self.head.ty.clone().pointer(), Some(address(self.head.clone())));
        let node = Expr::new(Kind::Prefix("*", link.clone()), self.head.ty.clone());
        let value = self.value(g, &node);
        let (operator, limit) = (g.pick(&COMPARISONS), g.constant_in(self.value, value.range));
        let unlink = vec![assignment(node.clone(), next(&node))];
        let pass = vec![assignment(link, address(next(&node)))];
        let is_unwanted = g.combine(value, operator, limit);
        g.emit(Stmt::While(node, vec![Stmt::If(is_unwanted, unlink, pass)]));
    }
}

/// Declares a variable that is in no other production's scope.
fn variable(g: &mut Generator, ty: Type, first: Option<Expr>) -> Expr {
    let variable = g.counter(ty, Range::ANY);
    g.emit(declared(&variable, first));
    variable.expr()
}

/// Builds a list, perhaps changes its links, and walks through it.
fn linked_list(g: &mut Generator) -> Option<()> {
    let (length, value, tag) = (g.between(1, 4), g.arithmetic_type(), g.name("S"));
    g.has_room(length).then_some(())?;
    let link = Member::new("next", Type::Named(format!("struct {tag}")).pointer());
    let mut members = vec![link, Member::new("value", value)];
    members.rotate_left(g.below(2));
    let node = g.outside(|g| g.defined(Record::new(RecordKind::Struct, Some(tag), members).into()));
    let nodes = variable(g, node.clone().array(length), None);
    let list = List { head: variable(g, node.clone().pointer(), Some(Expr::int(0))), value };
    g.list(length, length, |g, index| {
        let element = Kind::Index(nodes.clone(), Expr::int(index as i128));
        let node = address(Expr::new(element, node.clone()));
        let first = g.before(|g| g.value(&value.into(), Mode::RUN_TIME, 0));
        g.emit(assignment(list.value(g, &node), first));
        g.emit_all(list.push(node).into());
    });
    g.list(0, 2, |g, _| if g.chance(0.5) { list.filter(g) } else { list.reverse(g) });
    let at = variable(g, list.head.ty.clone(), None);
    let loaded = list.value(g, &at);
    let item = g.counter(value, loaded.range);
    let mut body = vec![declared(&item, Some(loaded))];
    body.extend(g.block(|g| g.digest(item.expr())));
    body.push(Stmt::Block(g.loop_body(length, &item)));
    g.emit(Stmt::For {
        start: Box::new(assignment(at.clone(), list.head.clone())),
        condition: Some(at.clone()),
        step: Some(at.clone().with("=", next(&at))),
        body,
    });
    Some(())
}
