//! Tests of the `ridgeline` program, with a module for each topic.

mod commands;
#[cfg(feature = "viewer")]
mod desktop;
#[cfg(feature = "viewer")]
mod editing;
mod elevation;
mod export;
mod guard;
mod lands;
mod sandbox;
mod version_1;
#[cfg(feature = "viewer")]
mod window;
