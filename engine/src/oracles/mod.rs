//! Every way to judge.

mod c_program;
pub mod csmith;
pub mod families;
pub mod layout;
pub mod pasmith;
pub mod probes;

use crate::oracle::Kind;

pub const ALL: &[&Kind] =
    &[&layout::LAYOUT, &layout::LAYOUT_BITS, &probes::KIND, &csmith::KIND, &pasmith::KIND, &families::KIND];
