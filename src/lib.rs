//! Generated mountain worlds.

mod atomic;
mod cli;
mod formats;
mod world;

#[doc(hidden)]
pub use cli::run_command_line;
pub use world::World;
