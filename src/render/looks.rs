//! The part of the catalogue that a world uses, as textures and tables on the GPU.

use bytemuck::Zeroable;
use glam::Vec3;
use wgpu::BufferUsages;

use super::Gpu;
use super::noises::noises;
use super::skins::{NO_SKIN, Skins};
use crate::catalogue::{
    Card, Catalogue, IMPOSTOR_VIEWS, Image, Inventory, MOST_MODELS, Model, SeasonLook, Surface, Tiling, VARIANTS,
    linear,
};
use crate::foundation::math::{lerp, smoothstep};
use crate::stream::{Scene, gpu_struct};

/// The layers of the pattern texture that come before the catalogue's.
pub(super) const NOISE_LAYER: f32 = 0.0;
pub(super) const RIPPLES_LAYER: f32 = 1.0;
const FIRST_PATTERN_LAYER: usize = 2;
/// The rows of the surface table after those of the material ids.
pub(super) const WALL_MATERIAL: usize = 256;
pub(super) const FRESH_SNOW: usize = 257;
/// The snow line of a world with no climate, as an altitude.
const USUAL_SNOW_LINE: f32 = 0.67;
/// Between these snow lines, in metres, a land comes to have hardly any seasons.
const TROPICS: [f32; 2] = [3400.0, 4400.0];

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
        heath: [f32; 3],
        clean: f32,
        /// The skins of the user's colour, normal and roughness images, and the metres over which they repeat.
        images: [f32; 4],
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
        /// In sRGB bytes. A model from a file has none, and a fourth byte that says so.
        bark: u32,
        importance: f32,
        /// What the season does to its leaves: their tint, and the share that has fallen.
        leaves: [f32; 3],
        fallen: f32,
    }
}

gpu_struct! {
    /// See `assets/catalogue/land.json`, and the world's climate and first biome.
    struct LandLook {
        petals: [[f32; 4]; 3],
        deep_water: [f32; 4],
        water_absorption: [f32; 4],
        wall_color: [f32; 4],
        /// Of a forest from afar.
        canopy_color: [f32; 4],
        snow_color: [f32; 4],
        /// The season's tint of grass, and its share of summer's flowers.
        grass: [f32; 3],
        flowers: f32,
        bedding_dip: [f32; 2],
        /// The heights between which tall herbs give way to alpine turf.
        alpine: [f32; 2],
        /// The height above which the season's snow lies, and the metres over which that edge wanders.
        snow_line: f32,
        snow_fringe: f32,
        sea_level: f32,
        padding: f32,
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
    pub skins: wgpu::TextureView,
    pub skin_hashes: Vec<u64>,
    pub surfaces: wgpu::Buffer,
    pub models: wgpu::Buffer,
    pub land: wgpu::Buffer,
}

impl Looks {
    pub fn new(gpu: &Gpu, scene: &Scene, inventory: Inventory) -> Self {
        let (catalogue, skins) = (&scene.catalogue, Skins::of(scene));
        let patterns = inventory.patterns.iter().map(|&pattern| catalogue.patterns[pattern].mips());
        let patterns: Vec<_> = [&noises().smooth[..], &noises().ripples].into_iter().chain(patterns).collect();
        let models = || inventory.models.iter().map(|&model| &catalogue.models[model]);
        let last_card =
            inventory.models.union(&inventory.decor).filter_map(|&model| catalogue.models[model].last_card()).max();
        let cards: Vec<_> = Card::ALL.into_iter().filter(|&card| Some(card) <= last_card).map(Card::mips).collect();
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
            skins: skins.upload(gpu),
            skin_hashes: skins.hashes(),
            surfaces: gpu.empty_buffer("surfaces", size_of::<[SurfaceLook; FRESH_SNOW + 1]>(), table_usage),
            models: gpu.empty_buffer("models", size_of::<[ModelLook; MOST_MODELS]>(), table_usage),
            land: gpu.empty_buffer("land", size_of::<LandLook>(), table_usage),
            inventory,
        }
    }

    /// Fills the tables for a scene, whose patterns and models have to be in the inventory.
    pub fn upload_tables(&self, gpu: &Gpu, scene: &Scene) {
        let (catalogue, skins) = (&scene.catalogue, Skins::of(scene));
        let look = |surface| surface_look(catalogue, &self.inventory, surface);
        let mut table = vec![look(catalogue.wall_surface()); WALL_MATERIAL + 1];
        for material in scene.terrain.materials() {
            let look = look(catalogue.surface_of(material));
            let stones = if material.is_road() { 0.0 } else { look.stones };
            let images = material.images.as_ref().map_or(look.images, |images| {
                let layer = |name| skins.layer(scene.terrain.pictures().texture(name));
                [layer(&images.color), layer(&images.normal), layer(&images.roughness), images.size as f32]
            });
            table[usize::from(material.id.unwrap_or_default())] =
                SurfaceLook { roughness: material.roughness as f32, stones, images, ..look };
        }
        table.push(SurfaceLook { roughness: 0.72, ..look(catalogue.fresh_snow()) });
        let models =
            model_table(catalogue, &self.inventory, catalogue.land.season(scene.terrain.document().view.season));
        gpu.queue.write_buffer(&self.surfaces, 0, bytemuck::cast_slice(&table));
        gpu.queue.write_buffer(&self.models, 0, bytemuck::cast_slice(&models));
        gpu.queue.write_buffer(&self.land, 0, bytemuck::bytes_of(&land_look(scene)));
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
        heath: surface.heath,
        clean: surface.clean,
        images: [NO_SKIN, NO_SKIN, NO_SKIN, 0.0],
    }
}

fn leaf_tint(model: &Model, season: &SeasonLook) -> Vec3 {
    let turned = |autumn| Vec3::from(season.leaves).lerp(linear(autumn) / linear(model.color), season.turned);
    model.autumn.map_or(Vec3::ONE, turned)
}

fn model_table(catalogue: &Catalogue, inventory: &Inventory, season: &SeasonLook) -> Vec<ModelLook> {
    let mut table = vec![ModelLook::zeroed(); MOST_MODELS];
    for &number in inventory.models.union(&inventory.decor) {
        let (model, place) = (&catalogue.models[number], inventory.models.range(..number).count());
        let [r, g, b] = model.bark.0;
        table[number] = ModelLook {
            bark: u32::from_le_bytes([r, g, b, model.file().is_some().into()]),
            top_width: model.top_width(),
            lichen: model.lichen.unwrap_or([1.0; 3]),
            grain_layer: model.grain.as_ref().map_or(if model.is_solid() { NOISE_LAYER } else { -1.0 }, |grain| {
                pattern_layer(catalogue, inventory, grain)
            }),
            impostor_layer: (place * VARIANTS * IMPOSTOR_VIEWS) as f32,
            importance: model.importance(),
            leaves: leaf_tint(model, season).into(),
            fallen: if model.autumn.is_some() { season.fallen } else { 0.0 },
        };
    }
    table
}

fn land_look(scene: &Scene) -> LandLook {
    let (catalogue, document) = (&scene.catalogue, scene.terrain.document());
    let (land, season) = (&catalogue.land, catalogue.land.season(document.view.season));
    let water = scene.catalogue.water(document);
    let trees = document.biome_trees().into_iter().max_by(|a, b| a.share.total_cmp(&b.share));
    let commonest = catalogue.species(trees.map_or(0, |trees| trees.species.number())).next();
    let commonest = &catalogue.models[commonest.expect("checked on loading")];
    let ([low, high], [lowest, highest]) = (scene.terrain.altitudes(), scene.relief.range);
    let lines = document.climate.as_ref().map(|climate| [climate.tree_line, climate.snow_line].map(|line| line as f32));
    let seasonality = lines.map_or(1.0, |[_, snow]| lerp(1.0, 0.2, smoothstep(TROPICS[0], TROPICS[1], snow)));
    LandLook {
        petals: land.petals.map(|color| padded(linear(color))),
        deep_water: padded(linear(water.color)),
        water_absorption: padded(water.absorption),
        wall_color: padded(linear(land.wall_color)),
        canopy_color: padded(linear(commonest.color) * leaf_tint(commonest, season)),
        snow_color: padded(linear(land.snow_color)),
        grass: Vec3::ONE.lerp(season.grass.into(), seasonality).into(),
        flowers: lerp(1.0, season.flowers, seasonality),
        bedding_dip: land.bedding_dip,
        alpine: lines
            .map_or([0.15, 0.5].map(|up| lerp(lowest, highest, up)), |[trees, _]| [trees - 600.0, trees + 100.0]),
        snow_line: match lines {
            Some([_, snow]) => snow - season.snow_drop[0],
            None => lerp(low, high, USUAL_SNOW_LINE - season.snow_drop[1]),
        },
        snow_fringe: (0.1 * (high - low)).min(150.0),
        sea_level: scene.terrain.features().sea_level.unwrap_or_default() as f32,
        padding: 0.0,
    }
}
