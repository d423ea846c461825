//! Productions that only a back end tells apart from plainer ones.

mod calls;
mod flow;
mod lists;
mod loops;
mod values;

use super::Production;

pub const PRODUCTIONS: &[&[Production]] = &[
    calls::PRODUCTIONS,
    flow::PRODUCTIONS,
    lists::PRODUCTIONS,
    loops::PRODUCTIONS,
    values::PRODUCTIONS,
];
