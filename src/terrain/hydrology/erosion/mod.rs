//! Running water and the sea wear the land down.

pub(super) mod bench;
pub(super) mod cache;
pub(super) mod coast;
pub(super) mod local;
pub(super) mod solver;
mod weathering;
