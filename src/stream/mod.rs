//! Everything between a terrain and the GPU: what to draw for a camera, baked in the background and cached.

mod baker;
mod cache;
mod camera;
mod chart;
mod chunk;
mod country_relief;
mod decor;
mod gpu_struct;
mod mesh_instance;
mod overlay;
mod props;
mod quality;
mod relief;
mod scene;
pub(crate) mod sculpting;
mod select;
mod shelter;
mod streamer;
#[cfg(test)]
mod tests;
mod texels;
mod viewpoints;
mod waterfalls;
mod ways;

pub(crate) use camera::{Camera, Frustum, NEAR};
pub(crate) use chart::{Chart, round_up};
#[cfg(test)]
pub(crate) use chunk::scatter;
pub(crate) use chunk::{CHUNK_CELLS, CHUNK_SAMPLES, COUNTRY_THINNING, Chunk, ChunkKey, Contents};
pub(crate) use gpu_struct::{Layout, Wgsl, gpu_struct};
pub(crate) use mesh_instance::MeshInstance;
pub(crate) use overlay::Overlay;
pub(crate) use props::{CROWD_PIXELS, Prop};
pub(crate) use quality::{Budget, MeshBudget, Quality, ShaderFeatures};
pub(crate) use relief::{Map, Relief};
pub(crate) use scene::{Presentation, Scene, has_surround};
pub(crate) use select::{PATCH_QUADS, Patch, Selection, Viewpoint, VisibleGroup, eye_cell};
pub(crate) use shelter::{SHELTER_SIZE, SHELTER_SPAN, Shelter};
pub(crate) use streamer::Streamer;
pub(crate) use texels::{FASTEST_CURRENT, LAYERS, SHORE_SCALE};

pub(crate) use viewpoints::{Bias, landing, opening_view, spawn_point, standing_view, stated_start, view_from};
pub(crate) use waterfalls::Waterfall;
pub(crate) use ways::WAY_REACH;

/// Called from a background thread when there is something new to draw.
pub(crate) type Waker = std::sync::Arc<dyn Fn() + Send + Sync>;
