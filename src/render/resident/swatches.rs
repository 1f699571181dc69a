//! The baked swatches of ground that a world uses, as the layers of one pair of textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use wgpu::BufferUsages;

use crate::catalogue::bake::Maps;
use crate::catalogue::{Catalogue, Image};
use crate::render::device::Gpu;
use crate::render::device::bindings::{CachedGroup, Slot, bindings};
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
        padding: [f32; 3],
        /// The base-2 logarithm of its texels along a side.
        levels: f32,
    }
}

bindings! {
    pub(in crate::render) struct SwatchBindings {
        /// By their places in the catalogue.
        swatches: Buffer = Slot::uniform("array<SwatchLook, MOST_SWATCHES>"),
        swatch_colors: TextureView = Slot::LAYERS,
        swatch_shapes: TextureView = Slot::LAYERS,
    }
}

/// Until any is baked, all are plain.
pub(super) fn upload(gpu: &Gpu, catalogue: &Catalogue, baked: &BTreeMap<usize, Arc<Maps>>) -> CachedGroup {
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
            levels: (layers[layer].color[0].width as f32).log2(),
            padding: [0.0; 3],
        };
    }
    let pictures =
        |label, mips: fn(&Maps) -> &[Image]| gpu.pictures(label, &Vec::from_iter(layers.iter().map(|it| mips(it))));
    let bindings = SwatchBindings {
        swatches: &gpu.buffer("swatches", &table, BufferUsages::UNIFORM),
        swatch_colors: &pictures("swatches' colours", |maps| &maps.color),
        swatch_shapes: &pictures("swatches' shapes", |maps| &maps.shape),
    };
    let mut group = CachedGroup::default();
    group.update(gpu, &bindings);
    group
}
