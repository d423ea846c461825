//! What the forms of every topic write with.

mod contexts;
mod definitions;
mod helpers;
mod layouts;
mod leaves;
mod lvalues;
mod numbers;
mod observations;
mod respelled;
mod slots;

pub use contexts::*;
pub use definitions::*;
pub use helpers::*;
pub use layouts::*;
pub use leaves::*;
pub use lvalues::*;
pub use numbers::*;
pub use observations::*;
pub use respelled::*;
pub use slots::*;

pub use crate::construct::Construct as C;
pub use crate::generate::{COMPARISONS, Generator, Mode, Phase, Scope, Storage};
pub use crate::tree::*;
pub use diffboard_ctypes::Qualifier::{Const, Volatile};
pub use diffboard_ctypes::Scalar::*;
pub use diffboard_ctypes::{Function, Length, Member, Qualifier, Record, RecordKind, Scalar, Type};
