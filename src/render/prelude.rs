//! The structs and constants that shaders take from the Rust side.

use std::fmt::Write;

use super::atmosphere;
use super::frame::{Frame, OVERLAYS};
use super::looks::{self, LandLook, ModelLook, SurfaceLook};
use super::passes::{exposure, grass, mesh_library, meshes, patches, shadows, vapor};
use crate::catalogue::{self, Card};
use crate::stream::{self, Budget, Layout, MeshInstance, Patch, Prop, sculpting};
use crate::world::Season;

pub(super) const STRUCTS: &[Layout] = &[
    Frame::LAYOUT,
    LandLook::LAYOUT,
    ModelLook::LAYOUT,
    SurfaceLook::LAYOUT,
    Patch::LAYOUT,
    Prop::LAYOUT,
    MeshInstance::LAYOUT,
    stream::Waterfall::LAYOUT,
    mesh_library::MeshVertex::LAYOUT,
    grass::Lawn::LAYOUT,
];

pub(super) fn prelude(budget: &Budget) -> String {
    let floats = [
        ("NEAR", stream::NEAR),
        ("CHUNK_CELLS", stream::CHUNK_CELLS as f32),
        ("PATCH_QUADS", stream::PATCH_QUADS as f32),
        ("SHORE_SCALE", stream::SHORE_SCALE),
        ("FASTEST_CURRENT", stream::FASTEST_CURRENT),
        ("CROWD_PIXELS", stream::CROWD_PIXELS),
        ("COUNTRY_WIDTHS", crate::terrain::COUNTRY_WIDTHS as f32),
        ("COUNTRY_THINNING", stream::COUNTRY_THINNING),
        ("PATTERN_SIZE", catalogue::PATTERN_SIZE as f32),
        ("PATTERN_SLOPE", catalogue::PATTERN_SLOPE),
        ("NOISE_LAYER", looks::NOISE_LAYER),
        ("RIPPLES_LAYER", looks::RIPPLES_LAYER),
        ("IMPOSTOR_VIEWS", catalogue::IMPOSTOR_VIEWS as f32),
        ("IMPOSTOR_WIDTH", catalogue::IMPOSTOR_WIDTH as f32),
        ("IMPOSTOR_BARK", catalogue::IMPOSTOR_BARK),
        ("BARK_CARD", Card::Bark as u32 as f32),
        ("MESH_FADE", meshes::FADE),
        ("SKIN_SIZE", super::skins::SKIN_SIZE as f32),
        ("SKY_SIZE", atmosphere::SKY_SIZE as f32),
        ("SHADOW_SIZE", budget.shadow_size as f32),
        ("NEAR_SHADOW_CORE", shadows::NEAR_CORE),
        ("SPRAY_REACH", vapor::SPRAY_REACH),
        ("WAY_REACH", stream::WAY_REACH),
        ("VERGE", sculpting::VERGE),
        ("SCULPTED_DETAIL", sculpting::SCULPTED_DETAIL),
        ("HUMMOCKS", sculpting::HUMMOCKS),
        ("LEDGES", sculpting::LEDGES),
        ("DRIFT_HEIGHT", sculpting::DRIFT_HEIGHT),
        ("SNOW_DEPTH", sculpting::SNOW_DEPTH),
        ("SHELTER_SPAN", stream::SHELTER_SPAN),
        ("ZONE_COLUMNS", exposure::ZONES[0] as f32),
        ("ZONE_ROWS", exposure::ZONES[1] as f32),
        ("ZONE_LEVELS", exposure::ZONES[2] as f32),
        ("GRASS_DENSITY", budget.grass),
        ("GRASS_REACH", budget.grass_reach),
        ("GRASS_NEAR", grass::NEAR),
        ("STONES_PER_BLADE", grass::STONES_PER_BLADE),
        ("HERBS_PER_BLADE", grass::HERBS_PER_BLADE),
        ("FLOWERS_PER_BLADE", grass::FLOWERS_PER_BLADE),
        ("FERNS_PER_BLADE", grass::FERNS_PER_BLADE),
    ];
    let counts = [
        ("VARIANTS", catalogue::VARIANTS as u32),
        ("MOST_MODELS", catalogue::MOST_MODELS as u32),
        ("WALL_MATERIAL", looks::WALL_MATERIAL as u32),
        ("FRESH_SNOW", looks::FRESH_SNOW as u32),
        ("SKIRT_VERTICES", patches::SKIRT_VERTICES.into()),
        ("HERB_LEAVES", grass::HERB_LEAVES),
        ("FRONDS", grass::FRONDS),
        ("FROND_ROWS", grass::FROND_ROWS),
        ("SHADOW_TAPS", budget.shadow_taps),
        ("OCCLUSION_TAPS", budget.occlusion_taps),
        ("CLOSE_DETAIL", budget.close_detail),
        ("CONTACT_TAPS", budget.contact_taps),
        ("OWN_GRAIN", MeshInstance::OWN_GRAIN),
        ("SNOW", MeshInstance::SNOW),
        ("TIMBER", MeshInstance::TIMBER),
        ("CLOUD_STEPS", budget.cloud_steps),
        ("REFLECTION_STEPS", budget.reflection_steps),
    ];
    let switches = [
        ("ANISOTROPIC", budget.anisotropy > 1),
        ("HAS_NEAR_SHADOWS", budget.features.near_shadows),
        ("LOCAL_EXPOSURE", budget.has_local_exposure()),
        ("IS_LARGE_WORLD", budget.features.large_world),
        ("HAS_WAYS", budget.features.ways),
        ("HAS_FOLDED_BEDS", budget.features.folded_beds),
        ("HAS_WATER", budget.features.water),
        ("HAS_SEA", budget.features.sea),
        ("HAS_OPEN_SEA", budget.features.open_sea),
        ("SEASONAL", budget.features.season != Season::Summer),
        ("IS_WINTER", budget.features.season == Season::Winter),
        ("HAS_ICE", budget.features.ice),
        ("HAS_OWN_MODELS", budget.features.own_models),
        ("HAS_OWN_GROUND", budget.features.own_ground),
        ("SCULPTED", budget.sculpted),
        ("HAS_OVERLAY", budget.features.overlay),
        ("HAS_MIST_SEA", budget.features.mist_sea),
    ];
    let mut text: String = STRUCTS.iter().map(Layout::wgsl).collect();
    let mut define = |name: &str, value: String| _ = writeln!(text, "const {name} = {value};");
    floats.into_iter().for_each(|(name, value)| define(name, format!("{value:?}")));
    counts.into_iter().for_each(|(name, value)| define(name, format!("{value}u")));
    switches.into_iter().for_each(|(name, on)| define(name, on.to_string()));
    OVERLAYS.iter().zip(1..).for_each(|(name, number)| define(&format!("OVERLAY_{name}"), format!("{number}u")));
    for (name, [r, g, b]) in ["SHADED_LEAF", "OPEN_LEAF"].into_iter().zip(Card::LEAF_TINTS) {
        define(name, format!("vec3f({r:?}, {g:?}, {b:?})"));
    }
    text
}
