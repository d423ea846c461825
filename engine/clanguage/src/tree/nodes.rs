//! Lets a production write several nodes as a tuple: `f.call((1, &x, others))`.

use super::{Attribute, Declaration, Expr, Initialiser, Specifier, Stmt};
use diffboard_ctypes::{Qualifier, Scalar, Type};

/// What stands for any number of nodes of one kind: a node, what converts to one, or a tuple, a
/// list or an option of these.
pub trait Nodes<T>: Sized {
    fn nodes(self) -> Vec<T>;

    /// The node, where there is at most one.
    fn node(self) -> Option<T> {
        self.nodes().pop()
    }
}

macro_rules! one_node {
    ($node:ty: $($source:ty),+) => {$(
        impl Nodes<$node> for $source {
            fn nodes(self) -> Vec<$node> {
                vec![self.into()]
            }
        }
    )+};
}

one_node!(Expr: Expr, i32, usize, f64, Type, Declaration);
one_node!(Initialiser: Initialiser, Expr, i32, usize);
one_node!(Stmt: Stmt, Expr, Declaration);
one_node!(Declaration: Declaration, Expr, Type, Scalar);
one_node!(Specifier: Specifier, Type, Qualifier);
one_node!(Attribute: Attribute, &str);

/// Keywords, with spaces between them.
impl Nodes<Specifier> for &str {
    fn nodes(self) -> Vec<Specifier> {
        self.split_whitespace().map(|word| Specifier::Keyword(word.into())).collect()
    }
}

impl<T, A: Nodes<T> + Clone> Nodes<T> for &A {
    fn nodes(self) -> Vec<T> {
        A::clone(self).nodes()
    }
}

impl<T, A: Nodes<T> + Clone> Nodes<T> for &[A] {
    fn nodes(self) -> Vec<T> {
        self.to_vec().nodes()
    }
}

impl<T, A: Nodes<T>> Nodes<T> for Vec<A> {
    fn nodes(self) -> Vec<T> {
        self.into_iter().flat_map(A::nodes).collect()
    }
}

impl<T, A: Nodes<T>> Nodes<T> for Option<A> {
    fn nodes(self) -> Vec<T> {
        self.map(A::nodes).unwrap_or_default()
    }
}

macro_rules! tuples {
    () => {
        impl<T> Nodes<T> for () {
            fn nodes(self) -> Vec<T> {
                Vec::new()
            }
        }
    };
    ($First:ident $first:ident $($Part:ident $part:ident)*) => {
        impl<T, $First: Nodes<T>, $($Part: Nodes<T>),*> Nodes<T> for ($First, $($Part),*) {
            fn nodes(self) -> Vec<T> {
                let ($first, $($part),*) = self;
                [$first.nodes(), $($part.nodes()),*].into_iter().flatten().collect()
            }
        }
        tuples!($($Part $part)*);
    };
}

tuples!(A a B b C c D d E e F f G g);
