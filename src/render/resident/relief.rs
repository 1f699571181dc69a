//! The coarse maps of the whole world.

use std::sync::{Arc, Weak};

use glam::{DVec2, Vec2};
use half::f16;
use wgpu::{TextureFormat, TextureUsages};

use crate::explore::{Relief, Scene};
use crate::foundation::math::byte;
use crate::placement::Placement;
use crate::render::device::Gpu;
use crate::render::device::pipeline::HDR;
use crate::terrain::Field;

pub(in crate::render) struct ReliefMaps {
    /// The world's relief takes the first rows, and the country's the rest.
    pub relief: wgpu::TextureView,
    pub(super) land: wgpu::TextureView,
    pub(super) bedding: wgpu::TextureView,
    source: Weak<Relief>,
}

impl ReliefMaps {
    pub(super) fn new(gpu: &Gpu, scene: &Scene) -> Self {
        let (source, [width, height]) = (&scene.relief, scene.relief.texture_size());
        let (relief, own) =
            (gpu.texture("relief", [width, height, 1, 1], HDR, TextureUsages::COPY_DST), source.heights.window);
        gpu.write(&relief, 0, [0; 3], [own.width as u32, own.height as u32, 1], &source.texels);
        if let Some(country) = &source.country {
            let size = [country.heights.window.width as u32, country.heights.window.height as u32, 1];
            gpu.write(&relief, 0, [0, own.height as u32, 0], size, &country.texels(source.range));
        }
        Self { relief, land: land(gpu, scene), bedding: bedding(gpu, scene), source: Arc::downgrade(source) }
    }

    pub(super) fn is_of(&self, scene: &Scene) -> bool {
        self.source.ptr_eq(&Arc::downgrade(&scene.relief))
    }
}

/// The albedo of the land, and the share of the sky that its forest hides.
fn land(gpu: &Gpu, scene: &Scene) -> wgpu::TextureView {
    let map = &scene.relief.map;
    let canopy = Placement::canopy(&scene.terrain, Field { window: map.window, values: map.wooded.clone() });
    let texel = |(at, &[r, g, b]): (usize, &[u8; 3])| [r, g, b, canopy.as_ref().map_or(0, |it| byte(it.values[at]))];
    let [width, height] = [map.window.width, map.window.height].map(|side| side as u32);
    let land = gpu.texture("land", [width, height, 1, 1], TextureFormat::Rgba8UnormSrgb, TextureUsages::COPY_DST);
    gpu.write(&land, 0, [0; 3], [width, height, 1], &map.unlit.iter().enumerate().map(texel).collect::<Vec<_>>());
    land
}

/// The height of one bed of rock.
fn bedding(gpu: &Gpu, scene: &Scene) -> wgpu::TextureView {
    const SIDE: u32 = 96;
    let world = DVec2::from(scene.terrain.bounds().size()).as_vec2();
    let texel = |at: u32| {
        let uv = (Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) + 0.5) / SIDE as f32;
        f16::from_f32(scene.placement.bed_height(&scene.terrain, (uv - 0.5) * world).clamp(-6e4, 6e4)).to_bits()
    };
    let bedding = gpu.texture("bedding", [SIDE, SIDE, 1, 1], TextureFormat::R16Float, TextureUsages::COPY_DST);
    gpu.write(&bedding, 0, [0; 3], [SIDE, SIDE, 1], &(0..SIDE * SIDE).map(texel).collect::<Vec<_>>());
    bedding
}
