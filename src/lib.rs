//! Generated mountain worlds.

mod formats;
mod world;

pub use world::World;
