//! Every way to judge.

pub mod builds;
pub mod c_diagnostics;
pub mod c_language;
pub mod c_optimiser;
pub mod calls;
pub mod csmith;
pub mod families;
pub mod layout;
pub mod libc_headers;
pub mod pasmith;
pub mod probes;
pub mod results;
pub mod tests;

use crate::oracle::{Kind, Oracle};
use crate::{Complaint, Result, SuiteContext};

/// The kinds are constants, since statics would have the unit tests compile every oracle.
pub const ALL: &[&Kind] = &[
    &layout::LAYOUT,
    &layout::LAYOUT_BITS,
    &probes::KIND,
    &c_language::KIND,
    &c_optimiser::KIND,
    &c_diagnostics::KIND,
    &calls::KIND,
    &libc_headers::KIND,
    &csmith::KIND,
    &pasmith::KIND,
    &families::KIND,
    &tests::KIND,
    &builds::KIND,
    &results::KIND,
];

pub fn open<'a>(context: SuiteContext<'a>) -> Result<Box<dyn Oracle + 'a>> {
    context.check_tool_names()?;
    (Kind::of(context.suite).open)(context)
}

pub fn check(context: SuiteContext<'_>) -> Result<Vec<Complaint>> {
    context.check_tool_names()?;
    (Kind::of(context.suite).check)(context)
}
