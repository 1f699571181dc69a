//! The grain of the ground at true scale, an octave to each level: crags and ledges where rock is bare, hummocks on
//! soil, and hardly anything on scree and ice. Real ground is rough in patches, so each octave comes and goes.

use super::Beds;
use crate::foundation::math::{ease, larger, lerp, saturate, smaller, smoothstep};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Lattice;
use crate::terrain::grid::raster::{blur, slopes, tabulate};
use crate::terrain::hydrology::skeleton::{Eroded, Land, SETTLED};
use crate::terrain::noise::pattern::Pattern;

/// The depth of rills in soil and of chutes in rock, as multiples of the octave that they are made from: for fine
/// octaves, and for coarse.
const SOIL_RILLS: [f32; 2] = [0.25, 0.6];
const ROCK_RILLS: [f32; 2] = [1.0, 2.1];
/// The height of hummocks and of crags, per metre between samples.
const HUMMOCKS: f32 = 0.3;
const CRAGS: f32 = 0.7;
/// The contrast of thin beds, as a share of that of thick ones.
const LEDGES: f32 = 0.45;

pub(crate) struct Texture {
    seed: u32,
    amount: f32,
    beds: Option<Beds>,
    /// From 0 under deep soil or debris to 1 on bare rock.
    rocky: Field,
    /// How hummocky the rest is, about 1.
    lumpy: Field,
}

impl Texture {
    pub fn new(land: &Land, eroded: &Eroded, amount: f32, beds: Option<Beds>) -> Self {
        let (heights, sediment) = (&eroded.heights, &eroded.sediment.values);
        let (window, cell) = (heights.window, land.cell(heights.window));
        let (slopes, altitudes) = (slopes(heights, cell).values, super::altitudes(heights).values);
        let mean = blur(heights.clone(), 2).values;
        let [broad, fine] = [(750, 700.0), (751, 150.0)].map(|(salt, size)| land.noise(window, salt, size));
        let ice = |i: usize| eroded.ice.as_ref().map_or(0.0, |ice| smoothstep(0.3, 0.7, ice.values[i]));
        let rocky = tabulate(window, |i| {
            let knoll = smaller((heights.values[i] - mean[i]) / cell, 0.2);
            let exposure = slopes[i] + 2.0 * knoll + 0.5 * (altitudes[i] - 0.5) + 0.3 * broad[i] + 0.3 * fine[i];
            smoothstep(0.55, 1.0, exposure) * saturate(1.0 - sediment[i] / SETTLED)
        });
        let lumpy = tabulate(window, |i| {
            let settled = lerp(1.0, 0.3, saturate(sediment[i] / SETTLED)) * lerp(0.3, 1.0, ease(slopes[i] * 4.0));
            let thin_soil = lerp(0.7, 1.5, altitudes[i]);
            settled * thin_soil * larger(1.0 - 1.6 * broad[i] + 0.8 * fine[i], 0.25) * (1.0 - 0.6 * ice(i))
        });
        Self { seed: land.seed, amount, beds, rocky, lumpy }
    }

    /// Reshapes an octave of rills in `field`, which was added to `ground`, into this level's grain.
    pub fn apply(&self, lattice: &Lattice, ground: &Field, field: &mut Field) {
        let (window, spacing) = (field.window, lattice.spacing(field.window.level));
        let [xs, zs] = lattice.axes(window);
        let [patches, lumps, blocks] = [(0, 22.0), (1, 4.2), (2, 6.5)].map(|(salt, samples)| {
            Pattern::new(self.seed, 760 + 3 * window.level + salt, samples * spacing).grid(&xs, &zs)
        });
        let [rocky, lumpy] = [&self.rocky, &self.lumpy].map(|field| field.spread(window));
        let (ground, count) = (ground.extract(window).values, window.len());
        let (heights, size) = (&mut field.values[..count], self.amount * spacing as f32);
        let [ground, patches, lumps, blocks, rocky, lumpy] =
            [&ground, &patches, &lumps, &blocks, &rocky, &lumpy].map(|values| &values[..count]);
        // The skeleton has crags of its own already, and rills are shallower once they are only a few steps apart.
        let is_skeleton = window.level >= self.rocky.window.level;
        let size = if is_skeleton { 0.3 * size } else { size };
        let coarse = smoothstep(3.0, 10.0, spacing as f32);
        let (soil_rills, rock_rills) =
            (lerp(SOIL_RILLS[0], SOIL_RILLS[1], coarse), lerp(ROCK_RILLS[0], ROCK_RILLS[1], coarse));
        vectorized!({
            for i in 0..count {
                let rock = ease(rocky[i] * (1.3 + 1.5 * patches[i]));
                let (lumped, rilled) = (ease(0.45 + 2.2 * patches[i]), ease(0.35 - 2.2 * patches[i]));
                let in_soil = soil_rills * lumpy[i] * (0.15 + 2.2 * rilled) + 0.06;
                let rills = (heights[i] - ground[i]) * lerp(in_soil, rock_rills * (0.5 + 1.1 * rilled), rock);
                // Squaring leaves a few distinct mounds and hollows, and clipping turns waves into low scarps.
                let mounds = 2.5 * lumps[i] * lumps[i].abs() + 0.3 * clipped(6.0 * blocks[i]) + blocks[i];
                let hummocks = lumpy[i] * (0.3 + 1.2 * lumped) * mounds;
                let crags = 0.2 - lumps[i].abs() + 0.6 * (clipped(6.0 * blocks[i]) - 1.5 * blocks[i]);
                heights[i] = ground[i] + rills + size * lerp(HUMMOCKS * hummocks, CRAGS * crags * (0.5 + lumped), rock);
            }
        });
        let Some(beds) = self.beds.as_ref().filter(|_| !is_skeleton) else { return };
        for (cycles, contrast) in beds.first_shown(spacing as f32) {
            let (datum, contrast) = (beds.datum.spread(window), LEDGES * contrast * smaller(self.amount, 1.0));
            let datum = &datum[..count];
            vectorized!({
                for i in 0..count {
                    heights[i] +=
                        cycles.step(heights[i] - datum[i], contrast * ease(rocky[i] * (1.0 + 2.5 * patches[i])));
                }
            });
        }
    }
}

#[inline(always)]
fn clipped(value: f32) -> f32 {
    smaller(larger(value, -1.0), 1.0)
}
