//! Initialisers, and the designators that lead to a part of an object.

use super::{Expr, Nodes};

#[derive(Clone, Debug, PartialEq)]
pub enum Initialiser {
    Value(Expr),
    List {
        items: Vec<Initialiser>,
        has_trailing_comma: bool,
    },
    /// An item of a list.
    Designated(Vec<Designator>, Box<Initialiser>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Designator {
    Member(String),
    Index(Expr),
    /// GNU C's `[first ... last]`.
    Range(Expr, Expr),
    /// GNU C's `member:`, which stands alone.
    Colon(String),
}

impl Designator {
    /// The steps of a leaf's path, such as `.a[2]`.
    pub fn path(path: &str) -> Vec<Self> {
        let step = |step: &str| match step.trim_end_matches(']').parse() {
            Ok(index) => Self::Index(Expr::int(index)),
            Err(_) => Self::Member(step.into()),
        };
        path.split(['.', '[']).skip(1).map(step).collect()
    }
}

impl Initialiser {
    /// This item of a list after `designators`, which may be none.
    pub fn designated(self, designators: Vec<Designator>) -> Self {
        if designators.is_empty() { self } else { Self::Designated(designators, Box::new(self)) }
    }
}

impl<T: Into<Expr>> From<T> for Initialiser {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

pub fn braces(items: impl Nodes<Initialiser>) -> Initialiser {
    Initialiser::List { items: items.nodes(), has_trailing_comma: false }
}

/// The item of a list that sets the part at a leaf's `path`.
pub fn designated(path: &str, value: impl Into<Initialiser>) -> Initialiser {
    value.into().designated(Designator::path(path))
}
