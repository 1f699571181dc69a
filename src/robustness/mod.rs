//! Tests that try to break the whole pipeline: mutated files, and every parameter at and past its range.

mod fuzz;
pub(crate) mod mutator;
mod ranges;
