//! Where water meets full-resolution ground: channels, banks and shores.

use super::lakes::REACH;
use super::rivers::BedShapes;
use crate::foundation::math::{ease, larger, lerp, saturate, smaller};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Rect;
use crate::terrain::grid::ribbon::Nearby;
use crate::terrain::hydrology::Watershed;
use crate::terrain::masks::samples::Water;

/// Cells from a lake's nearest sample to the crest of the rim that holds it in.
const RIM: f32 = 1.2;
/// Metres that the rim stands above the water.
pub(crate) const FREEBOARD: f32 = 0.15;

/// The ground raised, where it has to be, to hold a lake in.
#[inline(always)]
fn rimmed(height: f32, level: f32, distance: f32) -> f32 {
    let weight = ease((distance - 0.6) / (RIM - 0.6)) * ease((REACH - 1.0 - distance) / (REACH - 1.0 - RIM));
    height + larger(level + FREEBOARD - height, 0.0) * weight
}

#[inline(always)]
fn lake_shore(height: f32, level: f32, distance: f32) -> f32 {
    let above = if distance < RIM { height - level } else { larger(height - level, FREEBOARD) };
    lerp(smaller(above, Water::DRY), Water::DRY, ease((distance - RIM) / (REACH - RIM)))
}

/// The runs of wet squares in a grid that is `columns` wide, whose squares of `side` metres start at `corner`.
pub(crate) fn strips(is_wet: &[bool], columns: usize, corner: [f64; 2], side: f64) -> Vec<Rect> {
    let (edge, mut strips) = (|axis: usize, line: usize| corner[axis] + line as f64 * side, Vec::new());
    for (row, wet) in is_wet.chunks(columns).enumerate() {
        let mut column = 0;
        for run in wet.chunk_by(bool::eq) {
            let (west, east) = (edge(0, column), edge(0, column + run.len()));
            strips.extend(run[0].then(|| Rect { min: [west, edge(1, row)], max: [east, edge(1, row + 1)] }));
            column += run.len();
        }
    }
    strips
}

/// The `shore` and `current` of [`Water`].
pub(crate) struct Surface {
    pub shore: Vec<f32>,
    pub current: Vec<[f32; 2]>,
}

impl Surface {
    /// Adds rivers to the `shore` of still water.
    pub(crate) fn with_rivers(mut shore: Vec<f32>, rivers: Option<&Nearby>, heights: &[f32]) -> Self {
        let mut current = vec![[0.0; 2]; heights.len()];
        if let Some(river) = rivers {
            for i in (0..heights.len()).filter(|&i| river.nearness[i] > 0.0) {
                let (above, beyond) = (heights[i] - river.height[i], river.outside[i]);
                let above = if beyond <= 0.0 { above } else { larger(above, smaller(0.1 * beyond, 0.3)) };
                let pace = ease(1.0 + 2.0 * shore[i]) * ease(0.6 - beyond / river.half_width[i]);
                current[i] = [river.velocity[0][i] * pace, river.velocity[1][i] * pace];
                let far = ease(1.0 - 1.6 * river.nearness[i]);
                shore[i] = smaller(shore[i], lerp(smaller(above, Water::DRY), Water::DRY, far));
            }
        }
        Self { shore, current }
    }
}

impl Watershed {
    /// The distance to a lake and its level at each place, unless all are out of reach of any.
    pub(crate) fn lakes_near(&self, xs: &[f32], zs: &[f32]) -> Option<[Vec<f32>; 2]> {
        let rect = Rect::of_lines(xs, zs);
        let near = self.lake_bounds.iter().any(|bounds| bounds.touches(rect));
        near.then(|| [&self.lakes.distance, &self.lakes.level].map(|field| field.resample(&self.lattice, xs, zs)))
    }

    /// Strips from west to east, half a cell deep, that cover a lake as far as the crest of its rim.
    pub fn lake_cover(&self, index: usize) -> Vec<Rect> {
        let (Rect { min, max }, step) =
            (self.lake_bounds[index], self.lattice.spacing(self.lakes.level.window.level) / 2.0);
        let edge = |axis: usize, line: usize| min[axis] + line as f64 * step;
        let middles = |axis: usize| {
            (0..((max[axis] - min[axis]) / step) as usize)
                .map(|line| (edge(axis, line) + step / 2.0) as f32)
                .collect::<Vec<_>>()
        };
        let (xs, zs) = (middles(0), middles(1));
        let Some([distances, levels]) = self.lakes_near(&xs, &zs) else { return Vec::new() };
        let is_wet = |(&distance, &level): (&f32, &f32)| {
            distance < RIM + 0.2 && (level - self.outlines[index].level).abs() < FREEBOARD
        };
        strips(&distances.iter().zip(&levels).map(is_wet).collect::<Vec<_>>(), xs.len(), min, step)
    }

    /// The lake that a place is within the rim of, by its distance and level from [`Self::lakes_near`].
    pub(crate) fn lake_with(&self, distance: f32, level: f32) -> Option<usize> {
        (distance < RIM).then(|| self.outlines.iter().position(|lake| lake.level == level)).flatten()
    }

    pub(crate) fn lake_at(&self, x: f32, z: f32) -> Option<usize> {
        let at = |field: &Field| field.sample(&self.lattice, x.into(), z.into());
        Some(at(&self.lakes.distance))
            .filter(|&distance| distance < RIM)
            .and_then(|it| self.lake_with(it, at(&self.lakes.level)))
    }

    /// Whether any river or lake may reach into a rectangle.
    pub fn may_reach(&self, rect: Rect) -> bool {
        self.channels.touching(rect).next().is_some() || self.lake_bounds.iter().any(|lake| lake.touches(rect))
    }

    /// The `shore` of lakes and the sea alone.
    pub(crate) fn still_shore(&self, heights: &[f32], lakes: Option<&[Vec<f32>; 2]>) -> Vec<f32> {
        let mut shore: Vec<f32> = heights.iter().map(|height| smaller(height - self.sea, Water::DRY)).collect();
        if let Some([distances, levels]) = lakes {
            vectorized!({
                for ((shore, &height), (&level, &distance)) in
                    shore.iter_mut().zip(heights).zip(levels.iter().zip(distances))
                {
                    *shore = smaller(
                        *shore,
                        if distance < REACH { lake_shore(height, level, distance) } else { Water::DRY },
                    );
                }
            });
        }
        shore
    }

    /// Banks up the lakes, and cuts the rivers' channels so that the ground meets the water exactly at their edges.
    pub(crate) fn carve(&self, field: &mut Field) {
        let [xs, zs] = self.lattice.axes(field.window);
        let (lakes, blur) = (self.lakes_near(&xs, &zs), self.lattice.blur(field.window.level));
        self.terraces.cut(&xs, &zs, blur, &mut field.values);
        if let Some([distances, levels]) = &lakes {
            vectorized!({
                for (height, (&level, &distance)) in field.values.iter_mut().zip(levels.iter().zip(distances)) {
                    *height = rimmed(*height, level, distance);
                }
            });
        }
        let Some(river) = self.channels.nearby(&xs, &zs, blur) else { return };
        let still = self.still_shore(&field.values, lakes.as_ref());
        let (count, heights) = (still.len(), &mut field.values[..still.len()]);
        let (outside, nearness) = (&river.outside[..count], &river.nearness[..count]);
        let (surface, half_width) = (&river.height[..count], &river.half_width[..count]);
        let spacing = self.lattice.spacing(field.window.level) as f32;
        let shapes = self
            .bed_seed
            .map_or_else(|| BedShapes::plain(count), |seed| BedShapes::new(seed, &river, &xs, &zs, spacing));
        let (bar, scour, boulder) = (&shapes.bar[..count], &shapes.scour[..count], &shapes.boulder[..count]);
        vectorized!({
            for i in 0..count {
                let (height, beyond, half) = (heights[i], outside[i] + bar[i], larger(half_width[i], 0.01));
                let inward = saturate(-beyond / half);
                let bed = surface[i] - smaller((0.25 + 0.16 * half) * scour[i], 4.0) * inward * (2.0 - inward);
                let bank = larger(beyond, 0.0);
                let least = bed + smaller(0.3 * bank, 0.3);
                let shaped = lerp(bed, larger(height, least), ease(1.6 * (1.0 - nearness[i])));
                let shaped = lerp(height, larger(shaped, least), ease(2.5 * nearness[i]));
                // No bank is built out into a lake or the sea.
                let shaped = if shaped > height { lerp(height, shaped, saturate(still[i] * 8.0)) } else { shaped };
                heights[i] = if nearness[i] > 0.0 { shaped + boulder[i] } else { height };
            }
        });
    }

    /// The water over some `heights`, at the levels that nature gave it. `blur` is their spacing, or 0 at full resolution.
    pub fn surface(&self, xs: &[f32], zs: &[f32], heights: &[f32], blur: f32) -> Surface {
        Surface::with_rivers(
            self.above_still_water(xs, zs, heights),
            self.channels.nearby(xs, zs, blur).as_ref(),
            heights,
        )
    }

    /// Whether each place is in or on the very edge of a lake or the sea.
    pub fn flooded(&self, xs: &[f32], zs: &[f32], heights: &[f32]) -> Vec<bool> {
        let distances = self.lakes.distance.resample(&self.lattice, xs, zs);
        heights
            .iter()
            .zip(distances)
            .map(|(&height, distance)| height < self.sea + FREEBOARD || distance < 2.0 * RIM)
            .collect()
    }

    /// The surface of a river within `reach` of a place.
    pub fn river_within(&self, x: f32, z: f32, reach: f32) -> Option<f32> {
        self.channels.nearby(&[x], &[z], 0.0).filter(|river| river.outside[0] < reach).map(|river| river.height[0])
    }

    /// The level of a lake or the sea that may lie over a place, as far as the skeleton shows.
    pub fn still_water_near(&self, x: f32, z: f32) -> Option<f32> {
        let at = |field: &Field| field.sample(&self.lattice, x.into(), z.into());
        let lake = (at(&self.lakes.distance) < RIM).then(|| at(&self.lakes.level));
        lake.or((at(&self.heights) < self.sea).then_some(self.sea))
    }

    /// The level of any lake or sea over ground of this height, whose fine relief may dip below the sea anywhere.
    pub fn still_water_over(&self, x: f32, z: f32, height: f32) -> Option<f32> {
        Some(self.still_water_near(x, z).unwrap_or(self.sea)).filter(|&level| level > height)
    }

    /// Metres from each place to the edge of a river, unless all are far from any.
    pub fn outside_rivers(&self, xs: &[f32], zs: &[f32]) -> Option<Vec<f32>> {
        self.channels.nearby(xs, zs, 0.0).map(|river| river.outside)
    }

    /// The `shore` of [`Water`] as if there were no rivers.
    pub fn above_still_water(&self, xs: &[f32], zs: &[f32], heights: &[f32]) -> Vec<f32> {
        self.still_shore(heights, self.lakes_near(xs, zs).as_ref())
    }
}
