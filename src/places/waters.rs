//! The places that a world's rivers and lakes make.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::Candidate;
use super::ground::Survey;
use crate::Terrain;
use crate::terrain::features::{Fall, Lake};

/// The least square metres of a lake, and metres of a waterfall.
const LEAST_LAKE: f64 = 2000.0;
const LEAST_FALL: f32 = 6.0;
/// How far to each side of a river a gorge's walls are looked for, and the least rise over run to them.
const GORGE_REACHES: [f64; 3] = [90.0, 250.0, 600.0];
const GORGE_SLOPE: f64 = 0.5;

/// By area, each at the place on its shore that is nearest to its middle.
pub(super) fn lakes(terrain: &Terrain) -> Vec<Candidate> {
    let candidate = |Lake { level, outline }: &Lake| {
        let shore = || outline.iter().map(|&point| Vec2::from(point).as_dvec2());
        let area = shore().zip(shore().cycle().skip(1)).map(|(a, b)| a.perp_dot(b)).sum::<f64>().abs() / 2.0;
        let middle = shore().sum::<DVec2>() / outline.len() as f64;
        let nearest = shore().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))?;
        (area > LEAST_LAKE).then(|| (area, nearest.extend((*level).into()).xzy()))
    };
    terrain.features().lakes.iter().filter_map(candidate).collect()
}

/// By their drop and their width, each at its foot.
pub(super) fn waterfalls(terrain: &Terrain) -> Vec<Candidate> {
    let falls = terrain.features().rivers.iter().flat_map(|river| river.falls()).filter(|it| it.drop() > LEAST_FALL);
    falls.map(|fall: Fall| ((fall.drop() * fall.width.sqrt()).into(), Vec3::from(fall.foot).as_dvec3())).collect()
}

/// By the steepness of the gentler wall.
pub(super) fn gorges(terrain: &Terrain, survey: &Survey) -> Vec<Candidate> {
    let candidate = |pair: &[[f32; 3]]| {
        let [here, next] = [pair[0], pair[1]].map(|point| Vec3::from(point).as_dvec3());
        let across = (next - here).xz().try_normalize()?.perp();
        let slope = |reach: f64| {
            let [left, right] = [reach, -reach].map(|metres| survey.height(here.xz() + across * metres));
            (left.min(right) - here.y) / reach
        };
        let steepest =
            GORGE_REACHES.map(|reach| slope(reach.max(2.0 * survey.spacing()))).into_iter().fold(0.0, f64::max);
        (steepest > GORGE_SLOPE).then_some((steepest, here))
    };
    terrain
        .features()
        .rivers
        .iter()
        .flat_map(|river| river.points.windows(2).step_by(4))
        .filter_map(candidate)
        .collect()
}
