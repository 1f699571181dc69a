//! Tests of the `ridgeline` program, with a module for each topic.

mod commands;
#[cfg(feature = "viewer")]
mod desktop;
mod export;
mod sandbox;
#[cfg(feature = "viewer")]
mod window;
