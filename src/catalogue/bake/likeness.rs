//! Keeps a thinned crown as dense and as bright as its source, as it is seen from outside.

use glam::{Vec3, Vec4};

use super::impostor::Hull;
use super::raster;
use crate::catalogue::mesh::{Mesh, Part};
use crate::formats::model::Skin;

/// The ways from which it is seen, and the samples across each view.
const VIEWS: [Vec3; 3] = [Vec3::new(1.0, 0.0, 0.2), Vec3::new(-0.3, 0.15, 1.0), Vec3::new(-0.6, 0.7, -0.6)];
const SIDE: usize = 72;
/// The power of its leaves' size that a crown's coverage grows as, roughly.
const COVERAGE_POWER: f32 = 0.6;
/// A miss in coverage that is not worth another round, and the most rounds.
const NEAR_ENOUGH: f32 = 0.015;
const ROUNDS: usize = 3;

pub(super) struct Likeness {
    hull: Hull,
    /// The samples that it covers.
    coverage: f32,
    color: Vec3,
    open_sky: f32,
}

impl Likeness {
    fn within(hull: Hull, mesh: &Mesh, skins: &[Skin]) -> Self {
        // Coarse levels reach a little beyond their source.
        let wider = Hull { half: hull.half * 1.15, ..hull };
        let seen = VIEWS.map(|toward| raster::draw(mesh, skins, wider.view(toward.normalize(), SIDE), SIDE));
        let samples = || seen.iter().flatten().flatten();
        let coverage = samples().count().max(1) as f32;
        let mean = samples().map(|sample| sample.color.extend(sample.open_sky)).sum::<Vec4>() / coverage;
        Self { hull, coverage, color: mean.truncate(), open_sky: mean.w }
    }

    pub fn of(source: &Mesh, skins: &[Skin]) -> Self {
        Self::within(Hull::of(source), source, skins)
    }

    /// Resizes and tints the foliage of a level, if it has been thinned.
    pub fn restore(&self, level: &mut Mesh, source: &Mesh, skins: &[Skin]) {
        let is_thinned =
            |(own, source): (&Part, &Part)| own.substance.is_foliage() && own.indices.len() < source.indices.len();
        for _ in 0..ROUNDS * usize::from(level.0.iter().zip(&source.0).any(is_thinned)) {
            let found = Self::within(self.hull, level, skins);
            let lack = self.coverage / found.coverage;
            let tint = (self.color / found.color.max(Vec3::splat(1e-4))).clamp(Vec3::splat(0.8), Vec3::splat(1.25));
            for part in level.0.iter_mut().filter(|part| part.substance.is_foliage()) {
                *part = part.grown(lack.powf(COVERAGE_POWER.recip()).clamp(0.8, 1.25));
                for vertex in &mut part.vertices {
                    vertex.color *= tint;
                    vertex.open_sky = (vertex.open_sky * self.open_sky / found.open_sky.max(1e-2)).min(1.0);
                }
            }
            if (lack - 1.0).abs() < NEAR_ENOUGH {
                break;
            }
        }
    }
}
