//! The beds of rock: one column of hard and soft layers, tilted and folded through the whole world.
//!
//! A place's position in the column is its height above a folded datum. The shape of the ground and the `strata` of
//! masks both read that, so cliff bands carry on across valleys and have the colour of their bed.

use std::f32::consts::TAU;

use crate::foundation::math::{INTEGER_BITS, ease, hash, heading, larger, lerp, mix, smaller, smoothstep, unit};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::grid::raster::{blur, place, slopes, tabulate};
use crate::terrain::hydrology::skeleton::Land;

/// Each order of beds is this many times thinner than the last.
const RATIO: f32 = 2.9;
const ORDERS: i32 = 4;
/// The samples across a cycle that it takes to show its cliff.
const LEAST_SAMPLES: f32 = 7.0;

#[derive(Clone)]
pub(crate) struct Beds {
    seed: u32,
    thickness: f32,
    contrast: f32,
    /// The height at which the column starts.
    pub datum: Field,
}

/// One order of the column: an endless run of cycles, each a hard bed between soft ones.
#[derive(Clone, Copy)]
pub(super) struct Cycles {
    seed: u32,
    /// In metres.
    thickness: f32,
}

/// A place in a cycle. Lengths are fractions of the cycle.
struct Within {
    /// Upward from the middle of the hard bed.
    offset: f32,
    /// From that middle to the end of the cycle, on the same side.
    room: f32,
    /// Half the hard bed's thickness.
    half: f32,
    /// 0 to 1.
    hardness: f32,
}

impl Cycles {
    #[inline(always)]
    fn within(self, level: f32) -> Within {
        let at = level / self.thickness;
        let (bits, part) = (mix((at.floor() + INTEGER_BITS).to_bits() ^ self.seed), at - at.floor());
        let draw = |shift: u32| ((bits >> shift) & 255) as i32 as f32 * (1.0 / 255.0);
        let middle = lerp(0.33, 0.67, draw(0));
        let room = if part > middle { 1.0 - middle } else { middle };
        Within { offset: part - middle, room, half: lerp(0.1, 0.27, draw(8)), hardness: lerp(0.3, 1.0, draw(16)) }
    }

    /// Metres to raise ground that stands `level` above the datum, so that the hard bed is steep and the rest gentle.
    #[inline(always)]
    pub fn step(self, level: f32, contrast: f32) -> f32 {
        let Within { offset, room, half, hardness } = self.within(level);
        // The share of the hard bed's height that the slope had there before.
        let kept = 1.0 - 0.8 * contrast * hardness;
        let cliff = offset.abs() * (1.0 / kept - 1.0);
        let bench = half * (1.0 - kept) * (room - offset.abs()) / (room - half * kept);
        (smaller(cliff, bench) * self.thickness).copysign(offset)
    }

    /// From -1 in the softest rock to 1 in the hardest. `sharpness` is the reciprocal of an edge's width in cycles.
    #[inline(always)]
    fn hardness(self, level: f32, sharpness: f32) -> f32 {
        let Within { offset, room, half, hardness } = self.within(level);
        let soft = -hardness * ease(4.0 * (room - offset.abs()) / room) * if offset > 0.0 { 0.4 } else { 1.0 };
        lerp(soft, hardness, ease((half - offset.abs()) * sharpness + 0.5))
    }
}

impl Beds {
    /// `None` for a world without `geology`.
    pub fn new(land: &Land, window: Window) -> Option<Self> {
        let (params, seed) = (land.params.geology.as_ref()?, hash(land.seed, 0, 78));
        let direction = params.direction.unwrap_or((360.0 * unit(seed)).into());
        let dip = params.dip.unwrap_or(lerp(3.0, 22.0, unit(mix(seed)) * unit(mix(!seed)).sqrt()).into());
        let (down, across) = (heading(direction), heading(direction + 35.0));
        let (tilt, fold) = (libm::tan(dip.to_radians()) as f32, params.folding as f32 * land.scale);
        // Folds are broad enough to be drawn on a coarse grid.
        let coarse = land.lattice.whole(window.level + 1);
        let [xs, zs] = land.lattice.axes(coarse);
        let [bends, domes, wrinkles] =
            [(740, 5000.0), (741, 2300.0), (742, 500.0)].map(|(salt, size)| land.noise(coarse, salt, size));
        let datum = tabulate(coarse, |i| {
            let [column, row] = place(coarse, i);
            let (x, z) = (xs[column as usize], zs[row as usize]);
            let phase = (x * across[0] + z * across[1]) / (3400.0 * land.scale) + bends[i];
            let folds = 170.0 * libm::sinf(TAU * (phase - phase.floor())) + 190.0 * domes[i] + 30.0 * wrinkles[i];
            fold * folds - tilt * (x * down[0] + z * down[1])
        });
        Some(Self { seed, thickness: params.thickness as f32, contrast: params.contrast as f32 * land.carved(), datum })
    }

    fn orders(&self) -> impl Iterator<Item = Cycles> {
        let thicknesses = std::iter::successors(Some(self.thickness), |thickness| Some(thickness / RATIO));
        (0..ORDERS).zip(thicknesses).map(|(order, thickness)| Cycles { seed: hash(self.seed, order, 0), thickness })
    }

    /// The orders that samples `spacing` apart can show, and samples twice as far apart cannot.
    pub(super) fn first_shown(&self, spacing: f32) -> impl Iterator<Item = (Cycles, f32)> {
        let least = LEAST_SAMPLES * spacing;
        self.orders()
            .filter(move |cycles| (least..2.0 * least).contains(&cycles.thickness))
            .map(|cycles| (cycles, self.contrast))
    }

    /// Brings out the cliff bands and benches that the skeleton can show, wherever the ground is steep enough to be bare.
    pub(super) fn band(&self, land: &Land, rock: &Field) -> Field {
        let (window, cell) = (rock.window, land.cell(rock.window));
        let (slopes, datum) = (blur(slopes(rock, cell), 6).values, self.datum.spread(window));
        let [broad, bays] = [(743, 1200.0), (744, 110.0)].map(|(salt, size)| land.noise(window, salt, size));
        // The walls of gorges have had less time to be buried.
        let fresh = if land.is_young() { 0.2 * ease(2.0 * self.contrast - 1.0) } else { 0.0 };
        let shown: Vec<Cycles> = self.orders().filter(|cycles| cycles.thickness >= LEAST_SAMPLES * cell).collect();
        tabulate(window, |i| {
            // Slopes of debris break through every band here and there, which leaves ways up.
            let bare =
                smoothstep(0.3, 0.7, slopes[i] + 0.45 * broad[i] + fresh) * ease(0.9 + 1.5 * bays[i] + 2.0 * fresh);
            let stepped = |height: f32, cycles: &Cycles| height + cycles.step(height - datum[i], self.contrast * bare);
            shown.iter().fold(rock.values[i], stepped)
        })
    }

    /// The `strata` of masks at every crossing of `xs` and `zs`. `blur` is their spacing, or 0 at full resolution.
    pub fn hardness(&self, lattice: &Lattice, xs: &[f32], zs: &[f32], heights: &[f32], blur: f32) -> Vec<f32> {
        let (datum, mut hardness) = (self.datum.resample(lattice, xs, zs), vec![0.5; heights.len()]);
        let visible = self.orders().zip([0.28, 0.14, 0.08]).filter(|(cycles, _)| cycles.thickness > 3.0 * blur);
        for (cycles, weight) in visible {
            let sharpness = cycles.thickness / larger(1.5 * blur, 0.03 * cycles.thickness);
            vectorized!({
                for (hardness, (height, datum)) in hardness.iter_mut().zip(heights.iter().zip(&datum)) {
                    *hardness += weight * cycles.hardness(height - datum, sharpness);
                }
            });
        }
        hardness
    }
}
