//! A file for each pass, beside a shader of the same name in `shaders/`.

pub(super) mod accumulate;
pub(super) mod choose;
pub(super) mod classify;
pub(super) mod clouds;
pub(super) mod depth;
pub(super) mod exposure;
pub(super) mod glare;
pub(super) mod lighting;
pub(super) mod materials;
pub(super) mod motes;
pub(super) mod occlusion;
pub(super) mod patches;
pub(super) mod present;
pub(super) mod probes;
pub(super) mod shadows;
pub(super) mod spray;
pub(super) mod water;
mod waterfalls;

#[cfg(test)]
pub(super) const SHADERS: &[super::device::shader::Shader] = &[
    choose::SHADER,
    depth::SHADER,
    shadows::mountains::SHADER,
    classify::SHADER,
    materials::SHADER,
    probes::SHADER,
    occlusion::SHADER,
    clouds::SHADER,
    lighting::SHADER,
    water::SHADER,
    spray::SHADER,
    accumulate::SHADER,
    glare::SHADER,
    exposure::SHADER,
    present::SHADER,
    motes::SHADER,
];

/// What every pass is written with.
mod parts {
    pub(super) use crate::render::device::Gpu;
    pub(super) use crate::render::device::bindings::{Bindings, CachedGroup, Slot, bindings};
    pub(super) use crate::render::device::gpu_struct::gpu_struct;
    pub(super) use crate::render::device::pipeline::{Output, Pipeline, Workshop};
    pub(super) use crate::render::device::recorder::{Attach, Depth, Pass, Recorder};
    pub(super) use crate::render::device::resources::List;
    pub(super) use crate::render::device::shader::Shader;
    pub(super) use crate::render::resident::SharedBindings;
    pub(super) use crate::render::targets::Targets;
}
