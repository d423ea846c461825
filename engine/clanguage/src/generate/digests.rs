//! Variables that take in a value each time that it is computed, so that a checkpoint shows a wrong
//! one although it was in a loop, or has since been overwritten.

use super::effects::Use;
use super::output::bits_of;
use super::scope::Variable;
use super::{Generator, Mode, Production, Storage};
use crate::choices::Role;
use crate::construct::Construct as C;
use crate::tree::{Expr, Initialiser};
use diffboard_ctypes::Scalar;

pub(super) const PRODUCTIONS: &[Production] = &[Production::statement(28, &[], |g| {
    let digest = g.pick_digest()?;
    let number = g.expression(Mode::RUN_TIME, g.options.size.depth);
    g.add_to_digest(&digest, number);
    Some(())
})];

impl Generator {
    /// Declares a digest in the current scope.
    pub fn declare_digest(&mut self) {
        self.part_as(Role::Definition, 0, |g| {
            if g.chance(1.0) {
                let storage =
                    if g.at_file_scope() { Storage::External } else { Storage::Automatic };
                let ty = if g.uses(C::LongLong, 1.0) {
                    Scalar::UnsignedLongLong
                } else {
                    Scalar::Unsigned
                };
                let variable = g.new_variable(storage, &ty.into(), false);
                let name = variable.name.replacen('v', "sum", 1);
                let digest = Variable { name, is_writable: false, is_digest: true, ..variable };
                g.introduce(storage, digest, Some(Initialiser::Value(Expr::int(1))));
            }
        });
    }

    /// A digest in scope, which is claimed for what will be added to it.
    fn pick_digest(&mut self) -> Option<Variable> {
        let digest = self.pick_variable(|g, it| it.is_digest && g.may((it.region, Use::Write)))?;
        self.claim((digest.region, Use::Read));
        Some(digest)
    }

    fn add_to_digest(&mut self, digest: &Variable, number: Expr) {
        let number = if number.is_integer() { number } else { bits_of(number) };
        self.claim((digest.region, Use::Write));
        self.emit(digest.expr().with("+=", number));
    }

    /// Adds a number that has no effects to a digest, if one is in scope.
    pub(super) fn digest(&mut self, number: Expr) {
        self.before(|g| g.pick_digest().map(|digest| g.add_to_digest(&digest, number)));
    }

    /// Adds the numbers of the current block to a digest, before they go out of scope.
    pub(super) fn digest_block(&mut self) {
        let variables = self.innermost().variables.clone();
        self.part(|g| {
            let is_plain =
                |it: &&Variable| it.ty.scalar().is_some() && it.depth > 0 && it.is_writable;
            for variable in variables.iter().filter(is_plain) {
                g.optional(variable.key, |g| g.digest(variable.expr()));
            }
        });
    }
}
