//! Finds a good first view of any world from the air.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::Terrain;
use crate::explore::{Camera, Relief};
use crate::foundation::math::{hash, heading, unit};
use crate::world::View;

const CANDIDATES: i32 = 500;
/// The best of them, whose light is worked out too.
const FINALISTS: usize = 60;

/// The first bookmark, or else the best of many views of the world's summits.
pub(crate) fn opening_view(terrain: &Terrain, relief: &Relief) -> Camera {
    opening_view_in(&terrain.document().view, terrain, relief)
}

/// The same under the sun of another view.
pub(crate) fn opening_view_in(view: &View, terrain: &Terrain, relief: &Relief) -> Camera {
    let lattice = terrain.lattice();
    if let Some(bookmark) = view.opening(terrain.document().seed) {
        return Camera::looking(bookmark.camera.into(), bookmark.look_at.into());
    }
    let (size, extent) = (DVec2::from(lattice.bounds().size()), lattice.extent());
    let sea = terrain.features().sea_level.unwrap_or(f64::MIN);
    let ground = |at: DVec2| f64::from(relief.map.heights.sample(lattice, at.x, at.y)).max(sea);
    let rise = f64::from(relief.map.range[1] - relief.map.range[0]);
    if !crate::explore::scene::has_surround(terrain) || rise < extent * 0.004 {
        // A model on a table is best seen whole.
        let middle = (f64::from(relief.map.range[0]) + rise * 0.3).max(sea);
        return Camera::looking(
            DVec3::new(extent * 0.22, middle + rise * 0.7 + extent * 0.36, size.y / 2.0 + extent * 0.36),
            DVec3::new(0.0, middle, size.y * 0.06),
        );
    }

    let trees = terrain.document().effective_forest().map_or(0.0, |forest| forest.height * forest.max_scale);
    // A real place is known by its main peak. Without one, or on low ground, only height shows its form.
    let (is_real, top) = (terrain.document().heightmap.is_some(), relief.summits[0]);
    // A gorge is cut into ground that mostly lies high.
    let heights = &relief.map.heights.values;
    let mean = heights.iter().map(|&height| f64::from(height).max(sea)).sum::<f64>() / heights.len() as f64;
    let is_tableland = is_real && extent > 10.0 * rise && top.y - mean < 0.5 * rise && mean > sea + 0.3 * rise;
    let scale = if is_real { rise.max((0.12 * extent).min(1500.0)) } else { rise };
    let lift = 0.7 * (scale - rise) + if is_tableland { 0.7 * rise } else { 0.0 };
    let sun = DVec2::from(heading(view.sun_azimuth).map(f64::from));
    // One seed is seen from low down, and another from among its summits.
    let loft = 0.12 + 0.4 * f64::from(unit(hash(terrain.document().seed32(), 0, 51))).powi(2) * f64::from(!is_real);
    let candidate = |number: i32| {
        let random = |index: i32| f64::from(unit(hash(7, number, index)));
        let place = |index: i32, spread: f64| (DVec2::new(random(index), random(index + 1)) - 0.5) * size * spread;
        let merit = |at: &DVec2| if is_tableland { -ground(*at) } else { ground(*at) };
        let places = (1..if is_tableland { 12 } else { 40 }).map(|i| place(2 * i, 0.85));
        let summit = places.max_by(|a, b| merit(a).total_cmp(&merit(b))).filter(|_| is_tableland || !is_real);
        let summit = summit.unwrap_or(top.xz());
        let (sin, cos) = (random(0) * std::f64::consts::TAU).sin_cos();
        let distance = (scale * 2.6).min(extent * 0.6) * (0.8 + random(1));
        let at = (summit + DVec2::new(sin, cos) * distance).clamp(size * -0.46, size * 0.46);
        let eye = DVec3::new(at.x, ground(at) + trees * 1.5 + lift + rise * (loft - 0.07 + 0.2 * random(-1)), at.y);
        let mut camera = Camera::looking(eye, DVec3::new(summit.x, ground(summit), summit.y));
        // The summit goes off centre, with sky above it.
        camera.yaw += 0.4 * (random(-2) as f32 - 0.5);
        camera.pitch = (camera.pitch - 0.23).clamp(if lift > 0.0 { -0.3 } else { -0.22 }, 0.06);
        let forward = (summit - at).normalize_or_zero();
        let side_lit = 1.0 - (forward.dot(sun) + 0.2).abs();
        (appeal(terrain, relief, &camera, |_| 0.0) + 0.6 * side_lit, camera)
    };
    let mut all: Vec<_> = (0..CANDIDATES).into_par_iter().map(candidate).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (rising, level) = view.sun_elevation.max(3.0).to_radians().sin_cos();
    let sunlight = |at: DVec2| sunlight(ground, at, DVec3::new(sun.x * level, rising, sun.y * level), rise);
    let lit =
        all[..FINALISTS].par_iter().map(|(merit, camera)| (merit + appeal(terrain, relief, camera, sunlight), camera));
    *lit.collect::<Vec<_>>().into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are candidates").1
}

/// From 0 for a place in shade, through grazing light, to 1.
fn sunlight(ground: impl Fn(DVec2) -> f64, at: DVec2, sun: DVec3, rise: f64) -> f64 {
    let (height, step) = (ground(at), 0.03 * rise);
    let is_shaded =
        (1..8).map(|far| step * f64::from(1 << far)).any(|far| ground(at + sun.xz() * far) > height + sun.y * far);
    let normal = DVec3::new(height - ground(at + DVec2::X * step), step, height - ground(at + DVec2::Y * step));
    if is_shaded { 0.0 } else { (3.0 * normal.normalize().dot(sun)).clamp(0.0, 1.0) }
}

/// Scores a view by what fills it: depth, high and low ground together, water and sunlight, but no near wall or edge.
fn appeal(terrain: &Terrain, relief: &Relief, camera: &Camera, sunlight: impl Fn(DVec2) -> f64) -> f64 {
    const COLUMNS: i32 = 11;
    let (lattice, map) = (terrain.lattice(), &relief.map);
    let (low, rise) = (f64::from(map.range[0]), f64::from(map.range[1] - map.range[0]));
    let half_fov = f64::from(camera.fov.to_radians()) / 2.0;
    let (bottom, top) = (f64::from(camera.pitch) - half_fov, f64::from(camera.pitch) + half_fov);
    let (mut depth, mut water, mut peaks, mut valleys, mut lit, mut faults) = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
    for column in 0..COLUMNS {
        let (east, north) =
            (f64::from(camera.yaw) + 1.3 * (f64::from(column) / f64::from(COLUMNS - 1) - 0.5)).sin_cos();
        let mut horizon = bottom;
        for distance in std::iter::successors(Some(rise * 0.04), |d| Some(d * 1.07)).take(90) {
            let (x, z) = (camera.eye.x + east * distance, camera.eye.z - north * distance);
            let height = f64::from(map.heights.sample(lattice, x, z));
            if !lattice.bounds().contains(x, z) {
                faults += (-horizon).max(0.0) / f64::from(COLUMNS);
                break;
            }
            let elevation = ((height - camera.eye.y) / distance).atan();
            let share = (elevation - horizon).max(0.0) / (2.0 * half_fov) / f64::from(COLUMNS);
            horizon = horizon.max(elevation);
            water += share * f64::from(map.wet[map.index_at(lattice, DVec2::new(x, z))]);
            lit += if share > 0.0 { share * sunlight(DVec2::new(x, z)) } else { 0.0 };
            depth += share * (distance / (rise * 1.2)).min(1.0);
            peaks += share * f64::from(height > low + rise * 0.66);
            valleys += share * f64::from(height < low + rise * 0.33);
        }
        faults += (horizon - top + 0.12).max(0.0);
    }
    depth + 5.0 * peaks.min(0.14) + 2.0 * valleys.min(0.3) + 7.0 * water.min(0.1) + 3.0 * lit.min(0.4) - 2.5 * faults
}
