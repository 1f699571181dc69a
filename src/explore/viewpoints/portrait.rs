//! Cameras that show one place well.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::landing::on_foot;
use crate::explore::{Camera, Scene};
use crate::foundation::math::heading;

const BEARINGS: u16 = 16;
/// The metres from which a sight may be faced on foot, and the height above its foot that is looked at.
const STANDING_OFF: [f64; 3] = [25.0, 45.0, 70.0];
const LOOKED_AT: f64 = 6.0;

fn bearings() -> impl Iterator<Item = DVec2> {
    (0..BEARINGS).map(|step| DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / f64::from(BEARINGS)))
}

/// From the air, `distance` metres off: as low as the land allows, and for choice with the sun to one side.
pub(crate) fn portrait(scene: &Scene, place: DVec3, distance: f64, sun_azimuth: f64) -> Camera {
    const LEAST_GRADE: f64 = 0.16;
    let sun = glam::Vec2::from(heading(sun_azimuth)).as_dvec2();
    let grade = |way: DVec2| {
        let over = |metres: f64| {
            let at = place.xz() + way * metres;
            let ground = f64::from(scene.relief.heights.sample(scene.terrain.lattice(), at.x, at.y));
            (ground + f64::from(scene.tallest_prop) - place.y) / metres
        };
        (4..=12).map(|step| over(distance * f64::from(step) / 12.0)).fold(0.0, f64::max) + LEAST_GRADE
    };
    let cost = |way: &DVec2| grade(*way) + 0.15 * (way.dot(sun) - 0.5).abs();
    let way = bearings().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(sun);
    Camera::looking(place + way.extend(grade(way)).xzy() * distance, place)
}

/// From dry ground near by, with as little as can be in between.
pub(crate) fn facing(scene: &Scene, place: DVec3) -> Camera {
    let (terrain, target) = (&scene.terrain, place + DVec3::Y * LOOKED_AT);
    let near = crate::Rect::around(&[crate::world::Point(place.xz().into())], STANDING_OFF[2]);
    let trunks: Vec<DVec2> =
        terrain.trees(near).iter().map(|it| glam::Vec3::from(it.position).xz().as_dvec2()).collect();
    let cost = |at: DVec2| {
        let (ground, slope) = (f64::from(terrain.sample_height(at.x, at.y)?), terrain.sample_slope(at.x, at.y)?);
        let eye = at.extend(ground + 2.0).xzy();
        let line = (1..16).map(|step| eye.lerp(target, f64::from(step) / 16.0));
        let buried = line.clone().filter(|point| f64::from(terrain.height_at(point.x, point.z)) > point.y).count();
        let wooded = line.filter(|point| trunks.iter().any(|trunk| trunk.distance(point.xz()) < 3.0)).count();
        let cost = (4 * buried + wooded) as f64 + f64::from(slope / 20.0).powi(3) + (ground - place.y).abs() / 8.0;
        terrain.water_at(at.x, at.y).is_none().then_some((cost, at))
    };
    let spots = bearings().flat_map(|way| STANDING_OFF.map(|metres| place.xz() + way * metres));
    let best = spots.filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(place.xz(), |(_, at)| at);
    Camera::looking(on_foot(scene, best), target)
}
