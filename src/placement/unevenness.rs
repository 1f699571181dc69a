//! The hummocks, ledges, drifts and ruts that are too small for the world's heights.
//!
//! They lie on a grid of their own, fixed to the world. The vertex shader and the walker both read these same values.

use glam::{DVec2, IVec2, Vec2, Vec2Swizzles};
use half::f16;

use super::ground::Ground;
use super::{Placement, Stretch};
use crate::Terrain;
use crate::catalogue::{Catalogue, Image, PATTERN_SIZE, Surface, Tiling};
use crate::foundation::math::{lerp, smoothstep};
use crate::terrain::{Field, GroundSamples, Rect, Window, every_sample};
use crate::world::Family;

/// Metres from the lowest of each family's pattern to its highest, and that snow stands above the ground.
const HUMMOCKS: f32 = 0.62;
const LEDGES: f32 = 0.9;
const DRIFT_HEIGHT: f32 = 0.9;
const SNOW_DEPTH: f32 = 0.3;
/// Metres from a road's edge within which the ground is trodden, and that the road itself is worn down.
pub(crate) const VERGE: f32 = 1.1;
const WEAR: f32 = 0.1;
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

fn bilinear(at: Vec2, value: impl Fn(IVec2) -> f32) -> f32 {
    let (corner, t) = (at.floor().as_ivec2(), at - at.floor());
    let row = |start: IVec2| lerp(value(start), value(start + IVec2::X), t.x);
    lerp(row(corner), row(corner + IVec2::Y), t.y)
}

/// The relief of one surface.
struct Relief<'a> {
    image: &'a Image,
    tiling: &'a Tiling,
    lift: f32,
    height: f32,
}

impl<'a> Relief<'a> {
    fn of(catalogue: &'a Catalogue, surface: &'a Surface) -> Option<Self> {
        let (tiling, lift, height) = match surface.family {
            Family::Rock if !surface.loose => (surface.coarse.as_ref()?, 0.0, LEDGES),
            Family::Soil | Family::Rock => (surface.coarse.as_ref()?, 0.0, HUMMOCKS),
            Family::Snow => (surface.crags.as_ref()?, SNOW_DEPTH, DRIFT_HEIGHT),
        };
        let mips = catalogue.patterns[catalogue.pattern(&tiling.pattern)].mips();
        let image = &mips[(Unevenness::SPACING * PATTERN_SIZE as f32 / tiling.metres).log2().round() as usize];
        Some(Self { image, tiling, lift, height: height * tiling.strength.min(1.0) })
    }

    /// The pattern is shifted by slow waves, as the ground's material shifts it.
    fn at(&self, at: Vec2) -> f32 {
        let phase = (at.yx() / Vec2::new(83.0, 67.0) + at / Vec2::new(211.0, -173.0)).fract_gl() - 0.5;
        let (shift, side) = (0.05 * phase * (16.0 * phase.abs() - 8.0), self.image.width);
        let texel =
            |at: IVec2| self.image.texels[(at.y as usize & (side - 1)) * side + (at.x as usize & (side - 1))][3];
        let level = bilinear((at / self.tiling.metres + shift) * side as f32 - 0.5, |at| texel(at).into());
        self.lift + self.height * (level / 255.0 - 0.5)
    }
}

impl Unevenness {
    /// Metres between samples.
    pub const SPACING: f32 = 0.375;

    /// The first sample and the ground of a square of `side` samples round a place, and the window to measure for it.
    pub(super) fn square(terrain: &Terrain, middle: DVec2, side: usize) -> (IVec2, Rect, Window) {
        let (lattice, spacing) = (terrain.lattice(), f64::from(Self::SPACING));
        let first = (middle / spacing).as_ivec2() - side as i32 / 2;
        let [min, max] = [first, first + side as i32].map(|corner| (corner.as_dvec2() * spacing).into());
        let level = (0..).find(|&level| lattice.spacing(level) >= LEAST_SPACING).unwrap_or_default();
        (
            first,
            Rect { min, max },
            lattice.whole(level).nearest_part(lattice.covering(Rect { min, max }, level).grow(1)),
        )
    }

    pub fn around(placement: &Placement, terrain: &Terrain, middle: DVec2, side: usize) -> Self {
        let (first, _, window) = Self::square(terrain, middle, side);
        let samples = terrain.measure(&terrain.heights(window.grow(1)), &every_sample(window));
        let ground = Ground::new(terrain, &placement.catalogue, &samples);
        Self::on(placement, terrain, (window, &samples, &ground), first, side)
    }

    pub(super) fn on(
        placement: &Placement,
        terrain: &Terrain,
        (window, samples, ground): (Window, &GroundSamples, &Ground),
        first: IVec2,
        side: usize,
    ) -> Self {
        let [xs, zs] =
            first.to_array().map(|first| (first..).take(side).map(|at| at as f32 * Self::SPACING).collect::<Vec<_>>());
        let spread = |values: &[f32]| Field { window, values: values.into() }.resample(terrain.lattice(), &xs, &zs);
        let mut rises = vec![0.0; side * side];
        for (surface, shares) in placement.catalogue.surfaces.iter().zip(&ground.surfaces).filter(|it| !it.1.is_empty())
        {
            let Some(relief) = Relief::of(&placement.catalogue, surface) else { continue };
            for (index, share) in spread(shares).into_iter().enumerate().filter(|(_, share)| *share > 0.2) {
                rises[index] += smoothstep(0.2, 0.8, share) * relief.at(Vec2::new(xs[index % side], zs[index / side]));
            }
        }
        for (rise, shore) in rises.iter_mut().zip(samples.water.iter().flat_map(|water| spread(&water.shore))) {
            *rise *= smoothstep(0.1, 0.8, shore);
        }
        let roads = Stretch::near(terrain, Rect::of_lines(&xs, &zs), VERGE.into());
        for (rise, (offset, half_width)) in rises.iter_mut().zip(Stretch::nearest(&roads, &xs, &zs, VERGE)) {
            let beyond = offset.abs() - half_width;
            *rise = *rise * smoothstep(-0.1, VERGE, beyond) - WEAR * smoothstep(0.2, -0.2, beyond);
        }
        Self { first, side, rises: rises.into_iter().map(f16::from_f32).collect() }
    }

    /// The metres by which the ground at a place is raised.
    pub fn at(&self, place: DVec2) -> f32 {
        let at = (place / f64::from(Self::SPACING) - self.first.as_dvec2()).as_vec2();
        let rise = |at: IVec2| self.rises[at.y as usize * self.side + at.x as usize].into();
        bilinear(at.clamp(Vec2::ZERO, Vec2::splat(self.side as f32 - 1.001)), rise)
    }
}
