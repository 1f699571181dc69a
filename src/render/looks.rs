//! The part of the catalogue that a world uses, as textures and tables on the GPU.

use bytemuck::Zeroable;
use glam::Vec3;
use wgpu::BufferUsages;

use super::Gpu;
use super::noises::noises;
use crate::catalogue::{
    Card, Catalogue, IMPOSTOR_VIEWS, Image, Inventory, MOST_MODELS, Surface, Tiling, VARIANTS, linear,
};
use crate::stream::{Scene, gpu_struct};

/// The layers of the pattern texture that come before the catalogue's.
pub(super) const NOISE_LAYER: f32 = 0.0;
pub(super) const RIPPLES_LAYER: f32 = 1.0;
const FIRST_PATTERN_LAYER: usize = 2;
/// The row of the surface table after those of the material ids.
pub(super) const WALL_MATERIAL: usize = 256;

gpu_struct! {
    /// A material's row of the surface table: see [`Surface`]. A tiling is its layer, its metres and its strength.
    struct SurfaceLook {
        fine: [f32; 3],
        roughness: f32,
        coarse: [f32; 3],
        stones: f32,
        crags: [f32; 3],
        loose: f32,
        strata: [f32; 3],
        growth: f32,
        fresh: [f32; 3],
        worn_layer: f32,
        stained: [f32; 4],
        drying: [f32; 4],
        heath: [f32; 4],
    }
}

gpu_struct! {
    /// A row of the model table: see [`crate::catalogue::Model`].
    struct ModelLook {
        lichen: [f32; 3],
        /// Negative for foliage.
        grain_layer: f32,
        /// The first of its variants' views in the impostor texture.
        impostor_layer: f32,
        top_width: f32,
        /// In sRGB bytes.
        bark: u32,
        importance: f32,
    }
}

gpu_struct! {
    /// See `assets/catalogue/land.json`.
    struct LandLook {
        petals: [[f32; 4]; 3],
        deep_water: [f32; 4],
        water_absorption: [f32; 4],
        wall_color: [f32; 4],
        /// Of a forest from afar.
        canopy_color: [f32; 4],
        bedding_dip: [f32; 2],
        padding: [f32; 2],
    }
}

fn padded(vector: impl Into<Vec3>) -> [f32; 4] {
    vector.into().extend(0.0).into()
}

pub(super) struct Looks {
    pub inventory: Inventory,
    pub patterns: wgpu::TextureView,
    pub cards: wgpu::TextureView,
    pub impostors: wgpu::TextureView,
    pub surfaces: wgpu::Buffer,
    pub models: wgpu::Buffer,
    pub land: wgpu::Buffer,
}

impl Looks {
    pub fn new(gpu: &Gpu, catalogue: &Catalogue, inventory: Inventory) -> Self {
        let patterns = inventory.patterns.iter().map(|&pattern| catalogue.patterns[pattern].mips());
        let patterns: Vec<_> = [&noises().smooth[..], &noises().ripples].into_iter().chain(patterns).collect();
        let models = || inventory.models.iter().map(|&model| &catalogue.models[model]);
        let has_foliage = inventory.models.union(&inventory.decor).any(|&model| !catalogue.models[model].is_solid());
        let cards: Vec<_> = Card::ALL.into_iter().filter(|_| has_foliage).map(Card::mips).collect();
        let impostors: Vec<_> = models().flat_map(|model| model.impostors()).map(Vec::as_slice).collect();
        let blank = [Image::from_fn(1, 1, |_, _| [0; 4])];
        let pictures = |label, layers: &[&[Image]]| {
            if layers.is_empty() { gpu.pictures(label, &[&blank]) } else { gpu.pictures(label, layers) }
        };
        let table_usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        Self {
            patterns: pictures("patterns", &patterns),
            cards: pictures("cards", &cards),
            impostors: pictures("impostors", &impostors),
            surfaces: gpu.empty_buffer("surfaces", size_of::<[SurfaceLook; WALL_MATERIAL + 1]>(), table_usage),
            models: gpu.buffer("models", &model_table(catalogue, &inventory), BufferUsages::UNIFORM),
            land: gpu.buffer("land", &[land_look(catalogue)], BufferUsages::UNIFORM),
            inventory,
        }
    }

    /// Fills the surface table from a scene's materials, whose patterns have to be in the inventory.
    pub fn upload_materials(&self, gpu: &Gpu, scene: &Scene) {
        let catalogue = &scene.catalogue;
        let look = |surface| surface_look(catalogue, &self.inventory, surface);
        let mut table = vec![look(catalogue.wall_surface()); WALL_MATERIAL + 1];
        for material in scene.terrain.materials() {
            let look = look(catalogue.surface_of(material));
            let stones = if material.is_road() { 0.0 } else { look.stones };
            table[usize::from(material.id.unwrap_or_default())] =
                SurfaceLook { roughness: material.roughness as f32, stones, ..look };
        }
        gpu.queue.write_buffer(&self.surfaces, 0, bytemuck::cast_slice(&table));
    }
}

fn pattern_layer(catalogue: &Catalogue, inventory: &Inventory, name: &str) -> f32 {
    (FIRST_PATTERN_LAYER + inventory.patterns.range(..catalogue.pattern(name)).count()) as f32
}

fn surface_look(catalogue: &Catalogue, inventory: &Inventory, surface: &Surface) -> SurfaceLook {
    let layer = |name| pattern_layer(catalogue, inventory, name);
    let tiling = |tiling: Option<&Tiling>| match tiling {
        Some(tiling) => [pattern_layer(catalogue, inventory, &tiling.pattern), tiling.metres, tiling.strength],
        None => [NOISE_LAYER, 1.0, 0.0],
    };
    SurfaceLook {
        fine: tiling(Some(&surface.fine)),
        coarse: tiling(surface.coarse.as_ref()),
        crags: tiling(surface.crags.as_ref()),
        roughness: 1.0,
        stones: surface.stones,
        loose: surface.loose.into(),
        strata: surface.strata,
        growth: surface.growth,
        fresh: surface.fresh,
        worn_layer: layer(surface.worn.as_ref().unwrap_or(&surface.fine.pattern)),
        stained: padded(surface.stained),
        drying: padded(surface.drying),
        heath: padded(surface.heath),
    }
}

fn model_table(catalogue: &Catalogue, inventory: &Inventory) -> Vec<ModelLook> {
    let mut table = vec![ModelLook::zeroed(); MOST_MODELS];
    for &number in inventory.models.union(&inventory.decor) {
        let (model, place) = (&catalogue.models[number], inventory.models.range(..number).count());
        let [r, g, b] = model.bark.0;
        table[number] = ModelLook {
            bark: u32::from_le_bytes([r, g, b, 0]),
            top_width: model.top_width(),
            lichen: model.lichen.unwrap_or([1.0; 3]),
            grain_layer: model.grain.as_ref().map_or(-1.0, |grain| pattern_layer(catalogue, inventory, grain)),
            impostor_layer: (place * VARIANTS * IMPOSTOR_VIEWS) as f32,
            importance: model.importance(),
        };
    }
    table
}

fn land_look(catalogue: &Catalogue) -> LandLook {
    let (land, commonest) = (&catalogue.land, catalogue.species(0).next().expect("checked on loading"));
    LandLook {
        petals: land.petals.map(|color| padded(linear(color))),
        deep_water: padded(linear(land.deep_water)),
        water_absorption: padded(land.water_absorption),
        wall_color: padded(linear(land.wall_color)),
        canopy_color: padded(linear(catalogue.models[commonest].color)),
        bedding_dip: land.bedding_dip,
        padding: [0.0; 2],
    }
}
