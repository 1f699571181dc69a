//! The hummocks, drifts, ruts and hollows that are too small for the world's heights.
//!
//! They lie on a grid of their own, fixed to the world. The vertex shader and the walker both read these same values.

use glam::{DVec2, IVec2, Vec2, Vec3Swizzles};
use half::f16;

use super::ground::Ground;
use super::{Placement, Prop, Stretch};
use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::foundation::dice::patches;
use crate::foundation::math::{lerp, smoothstep};
use crate::terrain::{Field, GroundSamples, Rect, Window};
use crate::world::{Family, Season};

/// Metres that snow stands above the ground. It melts to the ground round whatever stands in it.
const SNOW_DEPTH: f32 = 0.34;
/// Metres by which soil is drawn up the foot of a trunk or a stone, and beyond it that the ground is changed.
const MOUND: f32 = 0.13;
const APRON: f32 = 0.9;
/// The most metres of radius that anything has for that. A larger outcrop is a part of the ground.
const WIDEST_BEDDED: f32 = 2.5;
/// The radius from which a model has level ground under it, and the most that do at once.
const LEAST_FLOOR: f32 = 1.5;
const MOST_FLOORS: usize = 100;
/// Metres from a road's edge within which the ground is trodden, and that the road itself is worn down.
pub(crate) const VERGE: f32 = 1.1;
const WEAR: f32 = 0.17;
/// The least metres between the samples that its surfaces are read on.
const LEAST_SPACING: f64 = 0.74;

/// A square of that grid.
pub(crate) struct Unevenness {
    /// Its north-west sample, counted from the world's origin.
    pub first: IVec2,
    pub side: usize,
    /// The metres by which the ground is raised at each sample.
    pub rises: Vec<f16>,
}

/// The small bumps and the large ones at a place, each from about -0.5 to 0.5.
fn bumps(at: Vec2) -> Vec2 {
    let noise = |seed: u32, metres: f32| patches(seed, Vec2::new(0.8, 0.6).rotate(at) / metres) - 0.5;
    let large = noise(1, 5.3) + 0.5 * (patches(2, at / 2.3) - 0.5);
    Vec2::new(noise(3, 0.9) * (1.0 + large), large)
}

/// At each sample, 1 where the season's snow is sure to lie.
fn fresh_snow(placement: &Placement, terrain: &Terrain, samples: &GroundSamples) -> Vec<f32> {
    let (season, [east, south]) = (terrain.document().view.season, &samples.gradient);
    let [line, fringe] = placement.catalogue.land.season(season).snow_line(terrain);
    let lying = |(&height, (&east, &south)): (&f32, (&f32, &f32))| {
        smoothstep(line, line + 2.0 * fringe, height) * smoothstep(1.5, 0.8, Vec2::new(east, south).length())
    };
    let shares = samples.heights.iter().zip(east.iter().zip(south)).map(lying);
    shares.map(|share| if season == Season::Summer { 0.0 } else { share }).collect()
}

/// At each sample, from 0 to 1: how close it is to the foot of a trunk or a stone.
fn closeness(catalogue: &Catalogue, props: &[Prop], first: IVec2, side: usize) -> Vec<f32> {
    let mut closeness = vec![0.0; side * side];
    for prop in props {
        let is_stone = catalogue.models[prop.model()].surface.is_some();
        let solid = if is_stone { Some(0.7 * prop.radius()) } else { prop.collider_radius(catalogue) };
        let Some(solid) = solid.filter(|&solid| solid < WIDEST_BEDDED) else { continue };
        let [middle, reach] = [prop.position.xz(), Vec2::splat(solid + APRON)].map(|it| it / Unevenness::SPACING);
        let corner = |at: Vec2| (at.ceil().as_ivec2() - first).clamp(IVec2::ZERO, IVec2::splat(side as i32));
        let (low, high) = (corner(middle - reach), corner(middle + reach));
        for sample in (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| IVec2::new(x, z))) {
            let beyond = (sample + first).as_vec2().distance(middle) * Unevenness::SPACING - solid;
            let own: &mut f32 = &mut closeness[sample.y as usize * side + sample.x as usize];
            *own = own.max(smoothstep(APRON, 0.0, beyond) * (3.0 * solid).min(1.0));
        }
    }
    closeness
}

impl Unevenness {
    /// Metres between samples.
    pub const SPACING: f32 = 0.375;

    /// The level of the world's samples that the ground round a walker is read on.
    pub(super) fn level(terrain: &Terrain) -> u32 {
        (0..).find(|&level| terrain.lattice().spacing(level) >= LEAST_SPACING).unwrap_or_default()
    }

    /// The first sample and the ground of a square of `side` samples round a place, and the window to measure for it.
    pub(super) fn square(terrain: &Terrain, middle: DVec2, side: usize) -> (IVec2, Rect, Window) {
        let (lattice, spacing) = (terrain.lattice(), f64::from(Self::SPACING));
        let first = (middle / spacing).as_ivec2() - side as i32 / 2;
        let [min, max] = [first, first + side as i32].map(|corner| (corner.as_dvec2() * spacing).into());
        let level = Self::level(terrain);
        (
            first,
            Rect { min, max },
            lattice.whole(level).nearest_part(lattice.covering(Rect { min, max }, level).grow(1)),
        )
    }

    /// `props` are all that stand there.
    pub fn around(placement: &Placement, terrain: &Terrain, props: &[Prop], middle: DVec2, side: usize) -> Self {
        let (first, _, window) = Self::square(terrain, middle, side);
        let samples = terrain.samples(window);
        let ground = Ground::new(terrain, &placement.catalogue, &samples);
        Self::on(placement, terrain, (window, &samples, &ground), props, first, side)
    }

    pub(super) fn on(
        placement: &Placement,
        terrain: &Terrain,
        (window, samples, ground): (Window, &GroundSamples, &Ground),
        props: &[Prop],
        first: IVec2,
        side: usize,
    ) -> Self {
        let [xs, zs] =
            first.to_array().map(|first| (first..).take(side).map(|at| at as f32 * Self::SPACING).collect::<Vec<_>>());
        let spread = |values: &[f32]| Field { window, values: values.into() }.resample(terrain.lattice(), &xs, &zs);
        let (mut heights, mut snow) =
            ([(); 2].map(|()| vec![0.0; samples.len()]), fresh_snow(placement, terrain, samples));
        for (surface, shares) in placement.catalogue.surfaces.iter().zip(&ground.surfaces) {
            let amounts = surface.bumps.into_iter().chain([f32::from(surface.family == Family::Snow)]);
            for (sums, amount) in heights.iter_mut().chain([&mut snow]).zip(amounts) {
                sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += amount * share);
            }
        }
        let ([small, large], snow) = (heights.map(|heights| spread(&heights)), spread(&snow));
        let rise = |(index, close): (usize, f32)| {
            let bumps = bumps(Vec2::new(xs[index % side], zs[index / side])).dot(Vec2::new(small[index], large[index]));
            bumps * (1.0 - 0.7 * close)
                + lerp(MOUND * close, SNOW_DEPTH * (1.0 - close), smoothstep(0.4, 0.75, snow[index]))
        };
        let mut rises: Vec<_> =
            closeness(&placement.catalogue, props, first, side).into_iter().enumerate().map(rise).collect();
        for (rise, shore) in rises.iter_mut().zip(samples.water.iter().flat_map(|water| spread(&water.shore))) {
            *rise *= smoothstep(0.1, 0.8, shore);
        }
        let roads = Stretch::near(terrain, Rect::of_lines(&xs, &zs), VERGE.into());
        for (rise, (offset, half_width)) in rises.iter_mut().zip(Stretch::nearest(&roads, &xs, &zs, VERGE)) {
            let beyond = offset.abs() - half_width;
            *rise = *rise * smoothstep(-0.8, VERGE, beyond) - WEAR * smoothstep(0.15, -0.2, beyond);
        }
        // It must not come up through a floor.
        let is_building = |prop: &&Prop| placement.catalogue.models[prop.model()].is_building();
        for building in props.iter().filter(is_building).filter(|prop| prop.radius() > LEAST_FLOOR).take(MOST_FLOORS) {
            let beyond = |index: usize| building.position.xz().distance(Vec2::new(xs[index % side], zs[index / side]));
            let rim = building.radius();
            (0..).zip(&mut rises).for_each(|(index, rise)| *rise *= smoothstep(rim, rim + VERGE, beyond(index)));
        }
        Self { first, side, rises: rises.into_iter().map(f16::from_f32).collect() }
    }

    /// The metres by which the ground at a place is raised.
    pub fn at(&self, place: DVec2) -> f32 {
        let at = (place / f64::from(Self::SPACING) - self.first.as_dvec2()).as_vec2();
        let rise = |at: IVec2| f32::from(self.rises[at.y as usize * self.side + at.x as usize]);
        let at = at.clamp(Vec2::ZERO, Vec2::splat(self.side as f32 - 1.001));
        let row = |start: IVec2| lerp(rise(start), rise(start + IVec2::X), at.x.fract());
        lerp(row(at.as_ivec2()), row(at.as_ivec2() + IVec2::Y), at.y.fract())
    }
}
