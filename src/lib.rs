//! Generated mountain worlds: load a [`World`], build its [`Terrain`], and ask for the ground anywhere.
//!
//! Lengths are metres. Y is up, X is east and Z is south, and the world is centred on the origin.
//!
//! ```
//! use ridgeline::{Rect, Terrain, World};
//!
//! let mut world = World::load("alpine")?;
//! world.set("seed=7")?;
//! let terrain = Terrain::build(&world)?;
//!
//! let height = terrain.sample_height(0.0, 0.0).expect("alpine has no holes");
//! let middle = Rect { min: [-150.0, -150.0], max: [150.0, 150.0] };
//! let grid = terrain.bake(middle)?;
//! assert_eq!(grid.heights[grid.rows / 2 * grid.columns + grid.columns / 2], height);
//! assert!(terrain.trees(middle).iter().all(|tree| tree.position[0].abs() <= 150.0));
//! # Ok::<(), ridgeline::Error>(())
//! ```

#![cfg_attr(
    not(feature = "viewer"),
    allow(dead_code, unused_imports, reason = "some of the core serves only the viewer")
)]

#[cfg(feature = "viewer")]
mod app;
mod catalogue;
mod cli;
#[cfg(feature = "viewer")]
mod editor;
mod error;
#[cfg(feature = "viewer")]
mod explore;
mod export;
mod formats;
mod foundation;
mod guard;
#[cfg(feature = "viewer")]
mod life;
#[cfg(feature = "viewer")]
mod motion;
mod placement;
mod places;
#[cfg(feature = "viewer")]
mod render;
#[cfg(feature = "viewer")]
mod sound;
#[cfg(feature = "viewer")]
mod stream;
mod terrain;
#[cfg(test)]
mod tests;
mod world;

#[doc(hidden)]
pub use cli::run_command_line;
pub use error::Error;
pub use terrain::{HeightGrid, Instance, Rect, Terrain};
pub use world::World;
