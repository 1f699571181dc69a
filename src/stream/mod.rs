//! The chunks of ground that a camera needs: chosen, baked in the background, and cached.

mod baker;
mod cache;
mod chunk;
mod limits;
mod nearby;
mod select;
mod streamer;
#[cfg(test)]
mod tests;
mod texels;

pub(crate) use self::chunk::{CHUNK_CELLS, CHUNK_SAMPLES, COUNTRY_THINNING, Chunk, ChunkKey};
pub(crate) use self::limits::Limits;
pub(crate) use self::select::{PATCH_QUADS, Patch, Selection, Viewpoint, VisibleGroup, eye_cell};
pub(crate) use self::streamer::Streamer;
pub(crate) use self::texels::{FASTEST_CURRENT, LAYERS, ROAD_REACH, SHORE_SCALE};
