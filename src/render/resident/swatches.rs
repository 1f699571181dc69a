//! The baked swatches of ground that a world uses, as the layers of one pair of textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use wgpu::BufferUsages;

use crate::catalogue::Catalogue;
use crate::catalogue::bake::Maps;
use crate::render::device::Gpu;
use crate::render::device::gpu_struct::gpu_struct;

/// The most that a catalogue may have.
pub(in crate::render) const MOST_SWATCHES: usize = 64;

gpu_struct! {
    /// See [`crate::catalogue::bake::Averages`].
    struct SwatchLook {
        color: Vec3,
        depth: f32,
        aslant: Vec4,
        level: f32,
        metres: f32,
        is_grained: u32,
        layer: f32,
    }
}

pub(super) struct Swatches {
    pub color: wgpu::TextureView,
    pub shape: wgpu::TextureView,
    /// By their places in the catalogue.
    pub table: wgpu::Buffer,
}

impl Swatches {
    /// Until any is baked, all are plain.
    pub fn new(gpu: &Gpu, catalogue: &Catalogue, baked: &BTreeMap<usize, Arc<Maps>>) -> Self {
        let plain = Maps::plain();
        let layers: Vec<&Maps> = if baked.is_empty() { vec![&plain] } else { baked.values().map(|it| &**it).collect() };
        let mut table = [SwatchLook::default(); MOST_SWATCHES];
        for (number, (row, swatch)) in table.iter_mut().zip(&*catalogue.swatches).enumerate() {
            let layer = baked.keys().position(|&held| held == number).unwrap_or_default();
            let averages = layers[layer].averages;
            *row = SwatchLook {
                color: averages.color,
                depth: averages.depth,
                aslant: averages.aslant.into(),
                level: averages.level,
                metres: swatch.metres,
                is_grained: swatch.is_grained.into(),
                layer: layer as f32,
            };
        }
        Self {
            color: gpu.pictures("swatches' colours", &Vec::from_iter(layers.iter().map(|maps| &maps.color[..]))),
            shape: gpu.pictures("swatches' shapes", &Vec::from_iter(layers.iter().map(|maps| &maps.shape[..]))),
            table: gpu.buffer("swatches", &table, BufferUsages::UNIFORM),
        }
    }
}
