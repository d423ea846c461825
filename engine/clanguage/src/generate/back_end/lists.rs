//! Linked lists, in which each address is loaded through the one before.

use crate::construct::Construct as C;
use crate::generate::arithmetic::COMPARISONS;
use crate::generate::loops::declared;

use crate::generate::{Generator, Mode, Production};
use crate::tree::{Expr, Range, Stmt, for_loop, if_else, stmts, while_do};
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

fn next(node: &Expr) -> Expr {
    node.arrow("next").of_type(&node.ty)
}

impl List {
    fn value(&self, g: &Generator, node: &Expr) -> Expr {
        node.arrow("value").within(g.usual_range(&self.value.into()))
    }

    fn push(&self, node: &Expr) -> Vec<Stmt> {
        stmts((next(node).set(&self.head), self.head.set(node)))
    }

    fn reverse(&self, g: &mut Generator) {
        let rest = variable(g, self.head.ty.clone(), Some(self.head.clone()));
        let node = variable(g, self.head.ty.clone(), None);
        g.emit(self.head.set(0));
        g.emit(while_do(&rest, (node.set(&rest), rest.set(next(&rest)), self.push(&node))));
    }

    /// Unlinks some nodes, through a pointer to the pointer that leads to each.
    fn filter(&self, g: &mut Generator) {
        let link = variable(g, self.head.ty.clone().pointer(), Some(self.head.address()));
        let node = link.target();
        let value = self.value(g, &node);
        let (operator, limit) = (g.pick(&COMPARISONS), g.constant_in(self.value, value.range));
        let (unlink, pass) = (node.set(next(&node)), link.set(next(&node).address()));
        let is_unwanted = g.combine(value, operator, limit);
        g.emit(while_do(node, if_else(is_unwanted, unlink, pass)));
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
        let node = nodes.at(index).address();
        let first = g.before(|g| g.value(&value.into(), Mode::RUN_TIME, 0));
        g.emit((list.value(g, &node).set(first), list.push(&node)));
    });
    g.list(0, 2, |g, _| if g.chance(0.5) { list.filter(g) } else { list.reverse(g) });
    let at = variable(g, list.head.ty.clone(), None);
    let loaded = list.value(g, &at);
    let item = g.counter(value, loaded.range);
    let mut body = vec![declared(&item, Some(loaded))];
    body.extend(g.block(|g| g.digest(item.expr())));
    body.push(Stmt::Block(g.loop_body(length, &item)));
    g.emit(for_loop(at.set(&list.head), &at, at.set(next(&at)), body));
    Some(())
}
