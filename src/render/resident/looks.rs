//! The table that says how each of the ground's materials looks.

use glam::{Vec3, Vec4};

use super::library::Library;
use crate::catalogue::{Catalogue, Surface, Tiling};
use crate::explore::Scene;
use crate::render::device::gpu_struct::gpu_struct;
use crate::world::Family;

/// The rows after those of the material ids. The catalogue's own surfaces come last.
pub(in crate::render) const WALL_MATERIAL: usize = 256;
pub(in crate::render) const FRESH_SNOW: usize = 257;
pub(in crate::render) const FIRST_SURFACE: usize = 258;
pub(in crate::render) const SURFACE_ROWS: usize = FIRST_SURFACE + 64;

gpu_struct! {
    /// A material's row: see [`Surface`]. A swatch is its place in the catalogue, and a tiling is that, its scale, its
    /// strength and whether it stands in for cover.
    struct SurfaceLook {
        far: Vec4,
        coarse: Vec4,
        fine: Vec4,
        strata: [f32; 3],
        growth: f32,
        fresh: [f32; 3],
        worn: f32,
        stained: [f32; 3],
        sloping: f32,
        drying: [f32; 3],
        loose: f32,
        heath: [f32; 3],
        clean: f32,
        /// Whether the user has given a colour, a normal and a roughness image; and their layer in the atlas.
        images: [f32; 4],
        /// The mean of their colour, and how much of that layer a metre takes.
        mean: Vec3,
        per_metre: f32,
        roughness: f32,
        is_snow: u32,
        is_soft: u32,
        padding: f32,
    }
}

impl SurfaceLook {
    fn of(catalogue: &Catalogue, surface: &Surface) -> Self {
        let number = |name: &String| catalogue.swatch_number(name) as f32;
        let tiling = |it: &Tiling| Vec4::new(number(&it.swatch), it.scale, it.strength, it.stands_in.into());
        let [far, coarse] = [&surface.far, &surface.coarse].map(|it| it.as_ref().map_or(Vec4::Y, tiling));
        Self {
            far,
            coarse,
            fine: tiling(&surface.fine),
            strata: surface.strata,
            growth: surface.growth,
            fresh: surface.fresh,
            worn: number(surface.worn.as_ref().unwrap_or(&surface.fine.swatch)),
            stained: surface.stained,
            sloping: surface.sloping.as_ref().map_or(far.x, number),
            drying: surface.drying,
            loose: surface.loose.into(),
            heath: surface.heath,
            clean: surface.clean,
            images: [0.0, 0.0, 0.0, -1.0],
            roughness: 0.9,
            is_snow: (surface.family == Family::Snow).into(),
            is_soft: surface.soft.into(),
            ..Self::default()
        }
    }

    pub(super) fn table(scene: &Scene, library: &Library) -> Vec<Self> {
        let (catalogue, mut ground) = (&scene.catalogue, library.stock.ground.iter());
        let look = |surface| Self::of(catalogue, surface);
        let mut table = vec![look(catalogue.wall_surface()); WALL_MATERIAL + 1];
        for material in scene.terrain.materials() {
            let row = &mut table[usize::from(material.id.unwrap_or_default())];
            *row = Self { roughness: material.roughness as f32, ..look(catalogue.surface_of(material)) };
            if let Some((given, held)) = material.images.as_ref().and_then(|given| Some((given, ground.next()?))) {
                let own = scene.terrain.pictures().textures.get(given);
                let [color, normal, roughness] = [own.color, own.normal, own.roughness].map(|it| it.is_some().into());
                row.images = [color, normal, roughness, held.place.layer];
                (row.mean, row.per_metre) = (held.mean, held.place.size / own.metres as f32);
            }
        }
        let old = look(catalogue.fresh_snow());
        table.push(Self { roughness: 0.72, fine: old.fine.with_x(old.worn), ..old });
        table.extend(catalogue.surfaces.iter().map(look));
        table
    }
}
