//! Tests of the `ridgeline` program, with a module for each topic.

mod assets;
mod commands;
#[cfg(feature = "viewer")]
mod desktop;
#[cfg(feature = "viewer")]
mod editing;
mod elevation;
mod engines;
mod export;
#[cfg(feature = "viewer")]
mod film;
mod guard;
mod lands;
mod level;
mod light;
mod painting;
mod pins;
mod sandbox;
#[cfg(feature = "viewer")]
mod sharing;
mod version_1;
#[cfg(feature = "viewer")]
mod window;
