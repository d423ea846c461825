//! Every way to judge.

mod c_program;
pub mod csmith;
pub mod families;
pub mod layout;
pub mod pasmith;
pub mod probes;

use crate::oracle::{Kind, Oracle};
use crate::{Complaint, Result, Setup};

pub const ALL: &[&Kind] =
    &[&layout::LAYOUT, &layout::LAYOUT_BITS, &probes::KIND, &csmith::KIND, &pasmith::KIND, &families::KIND];

pub fn open<'a>(setup: Setup<'a>) -> Result<Box<dyn Oracle + 'a>> {
    setup.check_tool_names()?;
    (kind_of(setup).open)(setup)
}

pub fn check(setup: Setup<'_>) -> Result<Vec<Complaint>> {
    setup.check_tool_names()?;
    (kind_of(setup).check)(setup)
}

fn kind_of(setup: Setup<'_>) -> &'static Kind {
    ALL.iter().find(|kind| kind.name == setup.suite.kind.name).expect("a config is read against this table")
}
