//! The coarse maps of the whole world.

use std::sync::{Arc, Weak};

use glam::{DVec2, Vec2};
use half::f16;
use wgpu::TextureUsages;

use crate::catalogue::linear_level;
use crate::explore::{Relief, Scene};
use crate::render::device::Gpu;
use crate::render::device::pipeline::HDR;

pub(in crate::render) struct ReliefMaps {
    /// The world's relief takes the first rows, and the country's the rest.
    pub relief: wgpu::TextureView,
    pub(super) land: wgpu::TextureView,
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
        Self { relief, land: land(gpu, scene), source: Arc::downgrade(source) }
    }

    pub(super) fn is_of(&self, scene: &Scene) -> bool {
        self.source.ptr_eq(&Arc::downgrade(&scene.relief))
    }
}

/// Light comes back from a wide patch of ground, so the map is blurred by shrinking it.
fn land(gpu: &Gpu, scene: &Scene) -> wgpu::TextureView {
    const SHRINK: u32 = 4;
    let (map, world) = (&scene.relief.map, DVec2::from(scene.terrain.bounds().size()).as_vec2());
    let [width, height] = [map.window.width, map.window.height].map(|v| v as u32);
    let color = |x, y| {
        let [r, g, b] = map.unlit[(y * width + x) as usize];
        image::Rgba([r, g, b, 255])
    };
    let size = [width.div_ceil(SHRINK), height.div_ceil(SHRINK), 1];
    let small = image::imageops::thumbnail(&image::RgbaImage::from_fn(width, height, color), size[0], size[1]);
    let texel = |(x, y, color): (u32, u32, &image::Rgba<u8>)| {
        let uv = (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(size[0] as f32, size[1] as f32);
        let ([r, g, b, _], bed) =
            (color.0.map(linear_level), scene.placement.bed_height(&scene.terrain, (uv - 0.5) * world));
        [r, g, b, bed].map(|value| f16::from_f32(value.clamp(-6e4, 6e4)).to_bits())
    };
    let land = gpu.texture("land", [size[0], size[1], 1, 1], HDR, TextureUsages::COPY_DST);
    gpu.write(&land, 0, [0; 3], size, &small.enumerate_pixels().map(texel).collect::<Vec<_>>());
    land
}
