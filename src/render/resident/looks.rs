//! How the ground looks: its patterns, and the table of its surfaces.

use std::collections::BTreeSet;

use glam::Vec3;
use wgpu::BufferUsages;

use super::library::Library;
use crate::catalogue::{Catalogue, Surface, Tiling};
use crate::explore::Scene;
use crate::render::device::Gpu;
use crate::render::device::gpu_struct::gpu_struct;
use crate::render::noises::noises;
use crate::world::Family;

/// The layers of the pattern texture that come before the catalogue's.
pub(in crate::render) const NOISE_LAYER: f32 = 0.0;
pub(in crate::render) const RIPPLES_LAYER: f32 = 1.0;
const FIRST_PATTERN_LAYER: usize = 2;
/// The rows of the surface table after those of the material ids. The catalogue's own surfaces come last.
pub(in crate::render) const WALL_MATERIAL: usize = 256;
pub(in crate::render) const FRESH_SNOW: usize = 257;
pub(in crate::render) const FIRST_SURFACE: usize = 258;
pub(in crate::render) const SURFACE_ROWS: usize = FIRST_SURFACE + 64;

gpu_struct! {
    /// A material's row of the surface table: see [`Surface`]. A tiling is its layer, its metres and its strength.
    struct SurfaceLook {
        fine: [f32; 3],
        roughness: f32,
        coarse: [f32; 3],
        is_snow: f32,
        crags: [f32; 3],
        loose: f32,
        strata: [f32; 3],
        growth: f32,
        fresh: [f32; 3],
        worn_layer: f32,
        stained: [f32; 4],
        drying: [f32; 4],
        heath: [f32; 3],
        clean: f32,
        /// Whether the user has given a colour, a normal and a roughness image; and their layer in the atlas.
        images: [f32; 4],
        /// The mean of their colour, and how much of that layer a metre takes.
        mean: Vec3,
        per_metre: f32,
    }
}

pub(super) struct Looks {
    pub patterns: wgpu::TextureView,
    /// The places in the catalogue of those that it has.
    held: BTreeSet<usize>,
    pub surfaces: wgpu::Buffer,
}

impl Looks {
    pub fn new(gpu: &Gpu, catalogue: &Catalogue, held: BTreeSet<usize>) -> Self {
        let patterns = held.iter().map(|&pattern| catalogue.patterns[pattern].mips());
        let patterns: Vec<_> = [&noises().smooth[..], &noises().ripples].into_iter().chain(patterns).collect();
        let table_usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        Self {
            patterns: gpu.pictures("patterns", &patterns),
            held,
            surfaces: gpu.empty_buffer("surfaces", size_of::<[SurfaceLook; SURFACE_ROWS]>(), table_usage),
        }
    }

    /// Fills the table for a scene.
    pub fn fill(&self, gpu: &Gpu, scene: &Scene, library: &Library) {
        let (catalogue, mut ground) = (&scene.catalogue, library.stock.ground.iter());
        let look = |surface| self.surface_look(catalogue, surface);
        let mut table = vec![look(catalogue.wall_surface()); WALL_MATERIAL + 1];
        for material in scene.terrain.materials() {
            let row = &mut table[usize::from(material.id.unwrap_or_default())];
            *row = SurfaceLook { roughness: material.roughness as f32, ..look(catalogue.surface_of(material)) };
            if let Some((given, held)) = material.images.as_ref().and_then(|given| Some((given, ground.next()?))) {
                let [color, normal, roughness] =
                    [&given.color, &given.normal, &given.roughness].map(|name| name.is_some().into());
                row.images = [color, normal, roughness, held.place.layer];
                (row.mean, row.per_metre) = (held.mean, held.place.size / given.size as f32);
            }
        }
        table.push(SurfaceLook { roughness: 0.72, ..look(catalogue.fresh_snow()) });
        table.extend(catalogue.surfaces.iter().map(look));
        gpu.queue.write_buffer(&self.surfaces, 0, bytemuck::cast_slice(&table));
    }

    fn surface_look(&self, catalogue: &Catalogue, surface: &Surface) -> SurfaceLook {
        let layer = |name: &str| (FIRST_PATTERN_LAYER + self.held.range(..catalogue.pattern(name)).count()) as f32;
        let tiling = |tiling: Option<&Tiling>| match tiling {
            Some(tiling) => [layer(&tiling.pattern), tiling.metres, tiling.strength],
            None => [NOISE_LAYER, 1.0, 0.0],
        };
        SurfaceLook {
            fine: tiling(Some(&surface.fine)),
            coarse: tiling(surface.coarse.as_ref()),
            crags: tiling(surface.crags.as_ref()),
            roughness: 0.9,
            is_snow: (surface.family == Family::Snow).into(),
            loose: surface.loose.into(),
            strata: surface.strata,
            growth: surface.growth,
            fresh: surface.fresh,
            worn_layer: layer(surface.worn.as_ref().unwrap_or(&surface.fine.pattern)),
            stained: Vec3::from(surface.stained).extend(0.0).into(),
            drying: Vec3::from(surface.drying).extend(0.0).into(),
            heath: surface.heath,
            clean: surface.clean,
            images: [0.0, 0.0, 0.0, -1.0],
            ..SurfaceLook::default()
        }
    }
}
