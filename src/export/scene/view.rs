//! The light, the opening view and the spawn point of an exported scene.

use anyhow::Result;
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use crate::{Rect, Terrain};

/// The eye, the way it looks, and where the walker starts, as the window has them.
#[cfg(feature = "viewer")]
fn viewpoints(terrain: &Terrain) -> Result<(DVec3, DVec3, DVec2)> {
    use crate::explore::{self};
    use crate::explore::{Presentation, Quality, Scene};
    use crate::terrain::Build;

    let own = Terrain::build_with(terrain.world(), &Build { previous: Some(terrain), ..Build::default() })?;
    let scene = Scene::open(own.into(), Presentation { bare: true, ..Presentation::default() }, Quality::Medium)?;
    let camera = explore::opening_view(terrain, &scene.relief);
    Ok((camera.eye, camera.axes()[2].as_dvec3(), explore::spawn_point(&scene)))
}

/// Those that the world states, or else its middle.
#[cfg(not(feature = "viewer"))]
fn viewpoints(terrain: &Terrain) -> Result<(DVec3, DVec3, DVec2)> {
    let (view, middle) = (&terrain.document().view, DVec3::Y * f64::from(terrain.height_at(0.0, 0.0)));
    let overview = [middle + DVec3::new(0.22, 0.45, 0.85) * terrain.lattice().extent(), middle];
    let [eye, target] =
        view.opening(terrain.document().seed).map_or(overview, |first| [first.camera.into(), first.look_at.into()]);
    Ok((eye, (target - eye).normalize_or(DVec3::NEG_Z), view.spawn.unwrap_or_default().0.into()))
}

/// Where only `tiles` are exported, a place that lies outside them moves to the nearest.
pub(super) fn describe(terrain: &Terrain, tiles: &[u32]) -> Result<Value> {
    let (view, lattice) = (&terrain.document().view, terrain.lattice());
    let (mut eye, mut ahead, mut spawn) = viewpoints(terrain)?;
    let is_partial = tiles.len() < lattice.ground_tiles().count();
    let moved = |place: DVec2| {
        let middle = |Rect { min, max }| DVec2::from(min).midpoint(max.into());
        let middles = tiles.iter().map(|&tile| middle(lattice.rect(lattice.tile_window(tile))));
        let nearest = middles.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)));
        nearest.filter(|middle| is_partial && (*middle - place).abs().max_element() > lattice.tile_size / 2.0)
    };
    spawn = moved(spawn).unwrap_or(spawn);
    if let Some(DVec2 { x, y: z }) = moved(eye.xz()) {
        ahead = DVec3::new(0.0, -0.5, -0.8).normalize();
        eye = DVec3::new(x, terrain.height_at(x, z).into(), z) - ahead * lattice.tile_size;
    }
    let DVec2 { x, y: z } = spawn;
    let tidy = |point: DVec3| ((point * 1000.0).round() / 1000.0).to_array();
    Ok(json!({
        "camera": tidy(eye),
        "lookAt": tidy(eye + ahead * 100.0),
        "spawn": tidy(DVec3::new(x, terrain.height_at(x, z).into(), z)),
        "sunAzimuth": view.sun_azimuth,
        "sunElevation": view.sun_elevation,
        "haze": view.haze,
        "wind": view.wind,
    }))
}
