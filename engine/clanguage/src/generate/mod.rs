//! Writes random C that is free of undefined behaviour.
//!
//! Nothing here depends on the path that a program takes, so any production is safe anywhere:
//!
//! - Each variable has a range that every store keeps to, and each expression knows its range. An
//!   operator gets operands for which it is defined, or they are narrowed by other operators.
//! - What pointers, members and elements hold has the usual range of its type.
//! - A pointer is never null, and its target outlives it.
//! - An expression claims what it reads and writes, so nothing unsequenced interferes.
//! - Each loop has a counter that only the loop changes, and other jumps go forward.
//!
//! A production emits statements into the current block, and returns expressions.

mod arithmetic;
mod assignments;
mod back_end;
mod calls;
mod choose;
mod declarations;
mod digests;
mod draw;
mod effects;
mod flow;
mod front_end;
mod functions;
mod jumps;
mod literals;
mod loops;
mod memory;
mod numbers;
mod objects;
mod output;
mod places;
mod productions;
mod scope;
mod shapes;
mod statements;
mod types;
mod values;

pub use crate::choices::{Choice, Chooser};
pub use arithmetic::COMPARISONS;
pub use back_end::PRODUCTIONS as BACK_END;
pub use effects::Access;
pub use front_end::PRODUCTIONS as FRONT_END;
pub use objects::Storage;
pub use places::Place;
pub use productions::{Planted, Production};
pub use scope::Scope;

use crate::construct::{Construct, Constructs};
use crate::program::Around;
use crate::tree::{Stmt, Unit, real_type};
use diffboard_ctypes::Type;
use std::collections::BTreeMap;

/// Ends each name that a case defines. It becomes a suffix that keeps a program's cases apart.
pub const SUFFIX: char = '@';

/// What an expression may contain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub reals: bool,
    pub phase: Phase,
}

/// When an expression is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Preprocessing,
    Translation,
    Execution,
}

impl Mode {
    pub const CONDITIONAL_DIRECTIVE: Self = Self { reals: false, phase: Phase::Preprocessing };
    pub const INTEGER_CONSTANT: Self = Self { reals: false, phase: Phase::Translation };
    pub const ARITHMETIC_CONSTANT: Self = Self { reals: true, phase: Phase::Translation };
    pub const RUN_TIME: Self = Self { reals: true, phase: Phase::Execution };

    pub fn without_reals(self) -> Self {
        Self { reals: false, ..self }
    }

    /// Whether `ty` is that of a number that it may contain.
    fn admits(self, ty: &Type) -> bool {
        real_type(ty).is_some_and(|it| self.reals || it.is_integer())
    }

    pub fn runs(self) -> bool {
        self.phase == Phase::Execution
    }
}

#[derive(Clone, Default)]
pub struct Options {
    pub banned: Constructs,
    /// How many times as often as usual some constructs are drawn.
    pub mix: BTreeMap<Construct, f64>,
    pub size: Size,
    pub magnitudes: Magnitudes,
    /// Tables of productions that are drawn beside the generator's own.
    pub productions: &'static [&'static [Production]],
    /// The generator's own productions print nothing, for a program that is never run.
    pub is_silent: bool,
    /// Whether [`Generator::planted`] gives what is wrong.
    pub faulty: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// The most statements in a nested block.
    pub statements: usize,
    /// The most blocks around a statement.
    pub nesting: usize,
    /// The most levels of operators in a statement's expression.
    pub depth: usize,
    /// The most variables that a function starts with.
    pub variables: usize,
    /// About how many statements a call of one function may run.
    pub work: usize,
}

impl Default for Size {
    fn default() -> Self {
        Self { statements: 2, nesting: 2, depth: 2, variables: 2, work: 20_000 }
    }
}

/// How many bits the magnitude of a number usually has. With fewer, more operations need no
/// narrowing, and more stores do.
#[derive(Clone, Copy, Debug)]
pub struct Magnitudes {
    pub int: u32,
    pub long: u32,
    /// `None` for any real, infinite or not a number too.
    pub real: Option<u32>,
}

impl Default for Magnitudes {
    fn default() -> Self {
        Self { int: 15, long: 40, real: Some(20) }
    }
}

pub struct Generator {
    pub chooser: Chooser,
    pub options: Options,
    /// Each use of a construct, in order.
    pub used: Vec<Construct>,
    /// Where new tags and typedefs are defined.
    type_scope: Scope,
    pub(crate) around: Around,
    headers: Vec<String>,
    names: u32,
    menus: productions::Menus,
    planted: Option<Planted>,
    file: scope::Block,
    callees: Vec<functions::Callee>,
    frame: scope::Frame,
    /// Counts declarations and jumps, to tell which came first.
    clock: u32,
    /// The expression is one of `#if`, which has no casts.
    in_directive: bool,
    /// The expression will be written twice, so it has no effects and defines nothing.
    is_repeated: bool,
    /// The same holds for the subscripts of the lvalue that is being written.
    has_simple_subscripts: bool,
}

/// A finished program.
#[derive(Clone)]
pub struct Generated {
    pub unit: Unit,
    pub tree: Vec<Choice>,
    pub used: Constructs,
    pub(crate) around: Around,
}

impl Generator {
    /// A generator that stands at file scope.
    pub fn new(chooser: Chooser, options: Options) -> Self {
        Self {
            chooser,
            menus: productions::Menus::new(&options),
            options,
            used: Vec::new(),
            type_scope: Scope::File,
            around: Around::default(),
            headers: Vec::new(),
            names: 0,
            planted: None,
            file: scope::Block::default(),
            callees: Vec::new(),
            frame: scope::Frame::default(),
            clock: 0,
            in_directive: false,
            is_repeated: false,
            has_simple_subscripts: false,
        }
    }

    pub fn finish(self) -> Generated {
        let includes = self.headers.iter().map(|it| Stmt::Directive(format!("#include <{it}>")));
        Generated {
            unit: Unit { items: includes.chain(self.file.items).collect() },
            tree: self.chooser.into_tree(),
            used: self.used.into_iter().collect(),
            around: self.around,
        }
    }

    /// Includes a standard header at the top of the file.
    pub fn include(&mut self, header: &str) {
        if !self.headers.iter().any(|it| it == header) {
            self.headers.push(header.into());
        }
    }

    /// `right`, except in a faulty twin.
    pub fn planted<T>(&self, right: T, wrong: T) -> T {
        if self.options.faulty { wrong } else { right }
    }

    /// A new name that no other case of the program has.
    pub fn name(&mut self, stem: &str) -> String {
        format!("{}{SUFFIX}", self.local_name(stem))
    }

    /// A new name for a member or a label, which needs no suffix.
    pub fn local_name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }
}
