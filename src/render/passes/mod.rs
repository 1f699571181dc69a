//! A file for each pass, beside a shader of the same name in `shaders/`.

pub(super) mod accumulate;
pub(super) mod exposure;
pub(super) mod grass;
pub(super) mod impostors;
pub(super) mod lighting;
pub(super) mod mesh_library;
pub(super) mod meshes;
pub(super) mod patches;
pub(super) mod present;
pub(super) mod shadows;
pub(super) mod terrain;
pub(super) mod vapor;
pub(super) mod water;

#[cfg(test)]
pub(super) const SHADERS: &[super::device::shader::Shader] = &[
    shadows::SHADER,
    meshes::SHADER,
    grass::SHADER,
    impostors::SHADER,
    terrain::SHADER,
    lighting::SHADER,
    water::SHADER,
    vapor::SHADER,
    accumulate::SHADER,
    exposure::SHADER,
    present::SHADER,
];

/// What every pass is written with.
mod parts {
    pub(super) use crate::render::device::Gpu;
    pub(super) use crate::render::device::bindings::{Bindings, CachedGroup, Slot, bindings};
    pub(super) use crate::render::device::pipeline::{Output, Program};
    pub(super) use crate::render::device::recorder::{Attach, Depth, Pass, Recorder};
    pub(super) use crate::render::device::resources::List;
    pub(super) use crate::render::device::shader::Shader;
    pub(super) use crate::render::shared::SharedBindings;
    pub(super) use crate::render::targets::Targets;
}
