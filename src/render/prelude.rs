//! The structs and constants that shaders take from the Rust side.

use std::fmt::Write;

use super::budget::Budget;
use super::daylight::{HEIGHTS, SKY_SIZE};
use super::device::gpu_struct::{Layout, layout};
use super::frame::{Frame, OVERLAYS};
use super::land::LandLook;
use super::needs::Features;
use super::noises;
use super::passes::{choose, classify, exposure, patches, probes, shadows, spray};
use super::resident::library::{Cluster, DrawList, Level, Shape};
use super::resident::looks::{self, SurfaceLook};
use super::resident::nearfield::CoverRule;
use super::resident::swatches::{MOST_SWATCHES, SwatchLook};
use super::targets::PYRAMID_TILE;
use super::weather::Weather;
use crate::catalogue::{self, bake};
use crate::life::Stroke;
use crate::stream::{self, Patch};
use crate::world::Season;
use crate::{explore, placement};

pub(super) const STRUCTS: &[Layout] = &[
    Frame::LAYOUT,
    LandLook::LAYOUT,
    Weather::LAYOUT,
    SurfaceLook::LAYOUT,
    SwatchLook::LAYOUT,
    Shape::LAYOUT,
    Level::LAYOUT,
    Cluster::LAYOUT,
    CoverRule::LAYOUT,
    choose::Batch::LAYOUT,
    choose::Run::LAYOUT,
    choose::Square::LAYOUT,
    choose::Posed::LAYOUT,
    choose::Draw::LAYOUT,
    choose::DrawnCluster::LAYOUT,
    spray::Waterfall::LAYOUT,
    layout!(Stroke: start, start_radius, end, end_radius, color, opacity, glow, softness, padding),
    layout!(Patch: origin, step, level, own, parent, clip, morph, walls),
];

fn floats(budget: &Budget) -> Vec<(&'static str, f32)> {
    vec![
        ("NEAR", explore::NEAR),
        ("CHUNK_CELLS", stream::CHUNK_CELLS as f32),
        ("PATCH_QUADS", stream::PATCH_QUADS as f32),
        ("SHORE_SCALE", stream::SHORE_SCALE),
        ("FASTEST_CURRENT", stream::FASTEST_CURRENT),
        ("ROAD_REACH", stream::ROAD_REACH),
        ("COUNTRY_THINNING", stream::COUNTRY_THINNING),
        ("COUNTRY_WIDTHS", crate::terrain::COUNTRY_WIDTHS as f32),
        ("CROWD_PIXELS", placement::CROWD_PIXELS),
        ("NEARFIELD_SPAN", placement::NEARFIELD_SPAN),
        ("UNEVENNESS_SPACING", placement::Unevenness::SPACING),
        ("VERGE", placement::VERGE),
        ("NOISE_SIDE", noises::NOISE_SIDE as f32),
        ("BRIGHTEST_TEXEL", bake::BRIGHTEST_TEXEL),
        ("PRINT_CELL", explore::PRINT_CELL),
        ("BRIGHTEST_CORNER", catalogue::Vertex::BRIGHTEST),
        ("CUTOFF_SPREAD", bake::CUTOFF_SPREAD),
        ("SHOOT_EXTENT", bake::SHOOT_EXTENT),
        ("IMPOSTOR_VIEWS", bake::VIEWS as f32),
        ("NOISE_LAYER", noises::NOISE_LAYER),
        ("RIPPLES_LAYER", noises::RIPPLES_LAYER),
        ("SKY_SIZE", SKY_SIZE as f32),
        ("LOW_GROUND", 1e3 * HEIGHTS[0]),
        ("HIGH_GROUND", 1e3 * HEIGHTS[1]),
        ("THICKET_HEIGHT", placement::THICKET_HEIGHT),
        ("SHADOW_DEPTH", shadows::SHADOW_DEPTH),
        ("SPRAY_REACH", spray::SPRAY_REACH),
        ("ZONE_COLUMNS", exposure::ZONES[0] as f32),
        ("ZONE_ROWS", exposure::ZONES[1] as f32),
        ("ZONE_LEVELS", exposure::ZONES[2] as f32),
        ("COVER_REACH", budget.cover_reach),
        ("COVER_SHADOW_REACH", budget.cover_shadow_reach),
        ("ANISOTROPY", budget.anisotropy.into()),
    ]
}

fn counts(budget: &Budget) -> Vec<(&'static str, usize)> {
    vec![
        ("VARIANTS", catalogue::VARIANTS),
        ("CLUSTER_QUADS", bake::CLUSTER_QUADS),
        ("MOST_COVER", placement::MOST_COVER),
        ("WALL_MATERIAL", looks::WALL_MATERIAL),
        ("FRESH_SNOW", looks::FRESH_SNOW),
        ("FIRST_SURFACE", looks::FIRST_SURFACE),
        ("SURFACE_ROWS", looks::SURFACE_ROWS),
        ("MOST_SWATCHES", MOST_SWATCHES),
        ("PRINT_CELLS", explore::PRINT_CELLS),
        ("RELIEF_STEPS", budget.relief_steps as usize),
        ("SKIRT_VERTICES", patches::SKIRT_VERTICES.into()),
        ("LISTS", DrawList::ALL.len()),
        ("MOST_BATCHES", choose::MOST_BATCHES),
        ("MOST_MESHES", choose::MOST_MESHES),
        ("BINS", choose::BINS),
        ("SORTERS", choose::SORTERS as usize),
        ("PYRAMID_TILE", PYRAMID_TILE as usize),
        ("SHADOW_TAPS", budget.shadow_taps as usize),
        ("OCCLUSION_SLICES", budget.occlusion_slices as usize),
        ("PROBE_SIDE", budget.probe_side as usize),
        ("PROBE_RAYS", budget.probe_rays as usize),
        ("PROBE_GRIDS", probes::PROBE_GRIDS as usize),
        ("PROBE_LAYERS", probes::PROBE_LAYERS as usize),
        ("AIR_STEPS", budget.air_steps as usize),
        ("CLOSE_DETAIL", budget.close_detail as usize),
        ("CONTACT_TAPS", budget.contact_taps as usize),
        ("CLOUD_STEPS", budget.cloud_steps as usize),
        ("REFLECTION_STEPS", budget.reflection_steps as usize),
    ]
}

fn switches(budget: &Budget, features: &Features) -> Vec<(&'static str, bool)> {
    vec![
        ("HAS_NEAR_SHADOWS", budget.has_near_shadows),
        ("HAS_FINE_CAMERA", budget.has_fine_camera()),
        ("HAS_ROADS", features.roads),
        ("HAS_FOLDED_BEDS", features.folded_beds),
        ("HAS_WATER", features.water),
        ("HAS_SEA", features.sea),
        ("HAS_OPEN_SEA", features.open_sea),
        ("SEASONAL", features.season != Season::Summer),
        ("IS_WINTER", features.season == Season::Winter),
        ("HAS_OWN_GROUND", features.own_ground),
        ("HAS_OVERLAY", features.overlay),
        ("HAS_MIST_SEA", features.mist_sea),
    ]
}

pub(super) fn prelude(budget: &Budget, features: &Features, has_anisotropy: bool) -> String {
    let mut text: String = STRUCTS.iter().map(Layout::wgsl).collect();
    let mut define = |name: &str, value: String| _ = writeln!(text, "const {name} = {value};");
    floats(budget).into_iter().for_each(|(name, value)| define(name, format!("{value:?}")));
    counts(budget).into_iter().for_each(|(name, value)| define(name, format!("{value}u")));
    switches(budget, features).into_iter().for_each(|(name, on)| define(name, on.to_string()));
    define("HAS_ANISOTROPIC_SAMPLER", has_anisotropy.to_string());
    OVERLAYS.iter().zip(1..).for_each(|(name, number)| define(&format!("OVERLAY_{name}"), format!("{number}u")));
    for list in DrawList::ALL {
        define(&format!("{list:?}_LIST").to_uppercase(), format!("{}u", list as u32));
    }
    for class in classify::Class::ALL {
        define(&format!("{class:?}_CLASS").replace("And", "_AND_").to_uppercase(), format!("{}u", class as u32));
    }
    text
}
