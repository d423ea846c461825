//! Productions that only a front end tells apart from plainer ones.

use super::scope::Reach;
use super::{Generator, Mode, Production, Storage};
use crate::construct::Construct as C;
use crate::tree::{Initialiser, compound_literal};

pub const PRODUCTIONS: &[Production] = &[
    Production::declaration(4, &[C::CompoundLiteral, C::Pointer], literal_pointer),
    Production::declaration(3, &[C::Redeclaration], declared_again),
];

/// A pointer to a compound literal, which must outlast the temporaries of the rest of its block.
fn literal_pointer(g: &mut Generator) -> Option<()> {
    (!g.at_file_scope()).then_some(())?;
    let element =
        if g.uses(C::Struct, 0.4) { g.common_record() } else { g.arithmetic_type().into() };
    let length = g.between(1, 3);
    let (array, pointer) = (element.clone().array(length), element.pointer());
    let items = g.before(|g| g.initialiser(&array, Mode::RUN_TIME));
    let mut variable = g.new_variable(Storage::Automatic, &pointer, false);
    variable.reach = Reach { length, depth: variable.depth };
    let literal = compound_literal(array, items);
    g.introduce(Storage::Automatic, variable, Some(Initialiser::Value(literal)));
    Some(())
}

/// An `extern` declaration of a variable of the file, which keeps its linkage and its value.
fn declared_again(g: &mut Generator) -> Option<()> {
    let variable = g.pick_variable(|g, it| {
        it.region.is_addressable() && g.file.variables.iter().any(|own| own.key == it.key)
    })?;
    let declaration = variable.expr().declared().prefixed("extern");
    (g.at_file_scope() || g.take(C::BlockExtern)).then(|| g.emit(declaration))
}
