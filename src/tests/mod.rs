//! Tests of the whole crate, and what the tests of its parts share.

mod fuzz;
mod helpers;
mod layers;
pub(crate) mod mutator;
mod ranges;

pub(crate) use self::helpers::*;
