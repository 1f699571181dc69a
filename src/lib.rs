//! Generated mountain worlds.

#[cfg(feature = "viewer")]
mod app;
mod atomic;
mod cli;
#[cfg(feature = "viewer")]
mod editor;
mod export;
mod formats;
#[cfg(feature = "viewer")]
mod motion;
#[cfg(feature = "viewer")]
mod render;
#[cfg(test)]
mod robustness;
#[cfg(feature = "viewer")]
mod stream;
mod terrain;
#[cfg(test)]
mod testing;
mod world;

#[doc(hidden)]
pub use cli::run_command_line;
pub use terrain::{HeightGrid, Instance, Rect, Terrain};
pub use world::World;
