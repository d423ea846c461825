//! Blocks, what is declared in them, and where the generator stands.

use super::Generator;
use super::effects::{Effects, Region};
use super::jumps::Jump;
use crate::tree::{Expr, Nodes, Range, Stmt};
use diffboard_ctypes::{Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    File,
    /// The innermost block, or the file if there is none.
    Block,
}

#[derive(Default)]
pub(super) struct Block {
    pub items: Vec<Stmt>,
    pub variables: Vec<Variable>,
    /// The clock when it began, and at its last declaration.
    pub opened: u32,
    pub last_declared: u32,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub key: u32,
    pub name: String,
    pub ty: Type,
    /// Of a number, what it can hold.
    pub range: Range,
    /// Of a pointer, what it can point to.
    pub reach: Reach,
    pub region: Region,
    /// How many blocks deep it lives: 0 if it is static.
    pub depth: usize,
    /// Not so for a loop's counter, although its type is not `const`.
    pub is_writable: bool,
    pub is_digest: bool,
    /// Of a sum: how far additions that are not yet written may move it.
    pub slack: i128,
    /// The frame's `trips` and the clock where it was declared.
    pub trips: usize,
    pub declared: u32,
}

impl Variable {
    pub fn expr(&self) -> Expr {
        Expr::token(&self.name, self.ty.clone()).within(self.range)
    }
}

/// What a pointer is sure to point to.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// At least this many elements.
    pub length: usize,
    /// An object that lives at most this many blocks deep.
    pub depth: usize,
}

impl Reach {
    /// That of every pointer that is not an automatic variable.
    pub const USUAL: Self = Self { length: 1, depth: 0 };
}

/// The state of the function that is being written.
pub(super) struct Frame {
    /// None at file scope.
    pub blocks: Vec<Block>,
    /// Declarations for its very top, which no jump can skip.
    pub hoisted: Vec<Stmt>,
    pub effects: Effects,
    pub returns: Type,
    pub exits: Exits,
    /// How many statements are around the current one.
    pub nesting: usize,
    /// How often one call can reach the current statement.
    pub trips: usize,
    /// How many statements one call can have run so far.
    pub work: usize,
    /// It calls nothing, so that any pointer may lead to it.
    pub is_leaf: bool,
}

/// The jumps that can leave or enter the current statement.
#[derive(Default)]
pub(super) struct Exits {
    pub can_return: bool,
    pub in_loop: bool,
    pub in_switch: bool,
    /// It is inside a scope that no jump may enter.
    pub is_closed: bool,
    /// An enclosing list of statements will place the labels that are left over.
    pub is_listed: bool,
    pub pending: Vec<Jump>,
}

impl Default for Frame {
    fn default() -> Self {
        let (blocks, hoisted, effects, exits) = Default::default();
        let returns = Type::Void;
        Self {
            blocks,
            hoisted,
            effects,
            returns,
            exits,
            nesting: 0,
            trips: 1,
            work: 0,
            is_leaf: false,
        }
    }
}

impl Generator {
    pub fn at_file_scope(&self) -> bool {
        self.frame.blocks.is_empty()
    }

    pub fn in_loop(&self) -> bool {
        self.frame.exits.in_loop
    }

    pub fn in_switch(&self) -> bool {
        self.frame.exits.in_switch
    }

    /// Whether it stands in a scope that no jump may enter, so that no label's address may be taken.
    pub fn in_closed_scope(&self) -> bool {
        self.frame.exits.is_closed
    }

    /// The return type of the function that is being written.
    pub fn returns(&self) -> &Type {
        &self.frame.returns
    }

    pub(super) fn innermost(&mut self) -> &mut Block {
        self.frame.blocks.last_mut().unwrap_or(&mut self.file)
    }

    /// What has been emitted in a scope so far.
    pub fn items(&mut self, scope: Scope) -> &mut Vec<Stmt> {
        match scope {
            Scope::File => &mut self.file.items,
            Scope::Block => &mut self.innermost().items,
        }
    }

    pub fn emit(&mut self, items: impl Nodes<Stmt>) {
        self.emit_in(Scope::Block, items);
    }

    /// At file scope, they come before the function that is being written.
    pub fn emit_in(&mut self, scope: Scope, items: impl Nodes<Stmt>) {
        let items = items.nodes();
        if scope == Scope::Block && items.iter().any(Stmt::declares) {
            self.innermost().last_declared = self.tick();
        }
        self.items(scope).extend(items);
    }

    /// Emits a directive, or other text that has no tree.
    pub fn write(&mut self, scope: Scope, text: String) {
        let item = if text.starts_with('#') { Stmt::Directive(text) } else { Stmt::Written(text) };
        self.emit_in(scope, item);
    }

    /// Emits `items`, in braces if they declare anything.
    pub fn emit_all(&mut self, items: Vec<Stmt>) {
        match items.iter().any(Stmt::declares) {
            true => self.emit(Stmt::Block(items)),
            false => self.items(Scope::Block).extend(items),
        }
    }

    pub(super) fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    /// What `write` emits, in a scope of its own.
    pub fn block(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let opened = self.tick();
        self.frame.blocks.push(Block { opened, ..Block::default() });
        write(self);
        self.frame.blocks.pop().expect("it was pushed").items
    }

    /// A block that jumps may leave but not enter, as the scope of a variable-length array is.
    pub fn closed(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let was_closed = std::mem::replace(&mut self.frame.exits.is_closed, true);
        let items = self.without_entries(|g| g.block(write));
        self.frame.exits.is_closed = was_closed;
        items
    }

    /// A block that no jump enters or leaves, as that of a statement expression is.
    pub fn sealed(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let exits = Exits { is_closed: true, ..Exits::default() };
        let outer = std::mem::replace(&mut self.frame.exits, exits);
        let items = self.block(write);
        self.frame.exits = outer;
        items
    }

    /// Runs `write` at file scope, before the function that is being written.
    pub fn outside<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.frame);
        let was_repeated = std::mem::take(&mut self.is_repeated);
        let written = write(self);
        (self.frame, self.is_repeated) = (outer, was_repeated);
        written
    }

    /// What `write` emits into a file of its own, which sees nothing of this one.
    pub fn other_file(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let outer = (std::mem::take(&mut self.file), std::mem::take(&mut self.callees));
        self.outside(write);
        self.callees = outer.1;
        std::mem::replace(&mut self.file, outer.0).items
    }

    /// Every variable in scope, the oldest first.
    pub(super) fn variables(&self) -> impl DoubleEndedIterator<Item = &Variable> {
        [&self.file].into_iter().chain(&self.frame.blocks).flat_map(|block| &block.variables)
    }

    pub(super) fn variable_mut(&mut self, name: &str) -> Option<&mut Variable> {
        let blocks = self.frame.blocks.iter_mut().chain([&mut self.file]);
        blocks.flat_map(|block| &mut block.variables).find(|it| it.name == name)
    }

    /// One of the variables in scope that `suits`.
    #[track_caller]
    pub(super) fn pick_variable(
        &mut self,
        suits: impl Fn(&Self, &Variable) -> bool,
    ) -> Option<Variable> {
        let found = self.variables().enumerate().filter(|(_, it)| suits(self, it));
        let (positions, keys): (Vec<_>, Vec<_>) = found.map(|(at, it)| (at, it.key)).unzip();
        let chosen = self.among(&keys)?;
        self.variables().nth(positions[chosen]).cloned()
    }

    /// What a number of type `ty` can be wherever a pointer, a member or an element leads to it.
    pub fn usual_range(&self, ty: &Type) -> Range {
        let bits = self.options.magnitudes;
        let signed = |ty: Scalar, bits: u32| match bits + 1 < ty.bits() {
            true => Range::up_to((1 << bits) - 1),
            false => Range::of(ty),
        };
        match ty.plain() {
            Type::Enum(_) => Range::new(0, 127),
            Type::Scalar(Scalar::Char) if !self.allows(crate::Construct::PlainChar) => {
                Range::new(0, 127)
            }
            Type::Scalar(Scalar::Int) => signed(Scalar::Int, bits.int),
            Type::Scalar(ty @ (Scalar::Long | Scalar::LongLong)) => signed(*ty, bits.long),
            Type::Scalar(ty) if *ty <= Scalar::UnsignedLongLong => Range::of(*ty),
            _ if !self.allows(crate::Construct::Rounding) => Range::up_to(1 << 20),
            _ => bits.real.map_or(Range::ANY, |bits| Range::up_to(1 << bits)),
        }
    }
}
