//! Places trees and objects.
//!
//! The ground is cut into square cells, and each cell has an endless, evenly spread sequence of candidate places that
//! depends only on the seed and the cell. Candidate `k` stands if the density there exceeds `k` per cell. So any
//! rectangle can be filled alone, more density only adds instances, and the first few of each cell are an even
//! sample of it for drawing from afar.

mod growth;
pub(super) mod habitat;
mod species;
mod stands;

use std::collections::HashMap;

use crate::foundation::math::{hash, larger, lerp, mix, smaller, unit};
use crate::foundation::simd::vectorized;
use crate::terrain::Terrain;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::layers::stroke;
use crate::terrain::masks::samples::{GroundSamples, every_sample};
pub(crate) use crate::terrain::scatter::growth::Site;
use crate::terrain::scatter::growth::{Nursery, Seedling};
use crate::terrain::scatter::habitat::{Population, ScatterLayer, mask_level};
use crate::world::{FOREST, Plant, Point, Shape};

/// The R2 sequence's steps, in 32-bit fractions of a cell.
const STEPS: [u32; 2] = [0xc13f_a9a9, 0x91e1_0da5];
/// Candidates drawn at a time.
const BATCH: usize = 16;
/// The share of its crown's radius that a tree keeps from a trail. The rest hangs over it.
const OVERHANG: f64 = 0.6;

/// A tree or object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// Its foot, `[x, y, z]` in metres: the ground there, less the layer's `sink`.
    pub position: [f32; 3],
    /// About the vertical, anticlockwise seen from above.
    pub rotation_radians: f32,
    /// Its size, as a multiple of the layer's.
    pub scale: f32,
    /// For trees, 0 is spruce, 1 pine and 2 broadleaf; biomes bring higher numbers. Objects have 0.
    pub species: u8,
    pub(crate) site: Site,
    /// Random bits for varying its look.
    pub(crate) variety: u16,
    /// The density, per square metre, from which it is present.
    pub(crate) rank: f32,
}

/// The ground of one rectangle, measured for scatter.
pub(crate) struct Plot<'a> {
    pub terrain: &'a Terrain,
    heights: &'a Field,
    pub bounds: Rect,
    /// The samples at which masks are read.
    pub corners: Window,
    pub samples: GroundSamples<'a>,
}

/// Turns metres into the cells of a window.
#[derive(Clone, Copy)]
struct Locator {
    scale: f64,
    origin: [f64; 2],
    window: Window,
}

impl Locator {
    fn new(lattice: &Lattice, window: Window) -> Self {
        Self { scale: 1.0 / lattice.spacing(window.level), origin: lattice.bounds().min, window }
    }

    /// The column or row of the window whose cell holds a position, and the fraction of the way across that cell.
    #[inline(always)]
    fn find(&self, axis: usize, at: f64) -> (usize, f32) {
        // Adding this leaves a whole number in a double's low bits, which vectorises where a cast does not.
        const WHOLE_BITS: f64 = 6_755_399_441_055_744.0;
        let (first, last) = (f64::from(self.window.first()[axis]), f64::from(self.window.end()[axis] - 2));
        let index = (at - self.origin[axis]) * self.scale;
        let cell = index.floor();
        let cell = if cell < first { first } else { cell };
        let cell = if cell > last { last } else { cell };
        ((cell - first + WHOLE_BITS).to_bits() as u32 as usize, (index - cell) as f32)
    }

    /// The same for a batch. It takes a copy of itself, or the loop would not be vectorised.
    #[inline(always)]
    fn find_all(self, places: [[f32; BATCH]; 2], spots: &mut Spots) {
        for (i, (&x, &z)) in places[0].iter().zip(&places[1]).enumerate() {
            let (column, row) = (self.find(0, x.into()), self.find(1, z.into()));
            spots.index[i] = column.0 as u32 + row.0 as u32 * self.window.width as u32;
            [spots.across[0][i], spots.across[1][i]] = [column.1, row.1];
        }
    }

    #[inline(always)]
    fn corners(&self, values: &[f32], index: u32) -> [f32; 4] {
        let square = &values[index as usize..][..self.window.width + 2];
        [square[0], square[1], square[self.window.width], square[self.window.width + 1]]
    }
}

impl Terrain {
    /// The samples of `level` that [`Self::plot`] needs in order to fill `bounds`.
    pub(crate) fn plot_window(&self, bounds: Rect, level: u32) -> Window {
        let lattice = self.lattice();
        lattice.covering(lattice.rect(self.plot_corners(bounds, level).grow(1)), level)
    }

    fn plot_corners(&self, bounds: Rect, level: u32) -> Window {
        let (lattice, level) = (self.lattice(), level.max(mask_level(self.lattice())));
        let covering = lattice.covering(bounds, level);
        lattice.whole(level).nearest_part(Window {
            width: covering.width.max(2),
            height: covering.height.max(2),
            ..covering
        })
    }

    /// Prepares to fill `bounds` from final `heights` that cover [`Self::plot_window`]. Level 0 gives the world's
    /// true instances; a coarser one gives nearly the same, for drawing from afar.
    pub(crate) fn plot<'a>(&'a self, heights: &'a Field, bounds: Rect) -> Plot<'a> {
        let corners = self.plot_corners(bounds, heights.window.level);
        let samples = self.measure(&self.mask_heights(heights, corners), &every_sample(corners));
        Plot::new(self, heights, bounds.intersect(self.lattice().bounds()), corners, samples)
    }
}

impl<'a> Plot<'a> {
    pub(super) fn new(
        terrain: &'a Terrain,
        heights: &'a Field,
        bounds: Rect,
        corners: Window,
        samples: GroundSamples<'a>,
    ) -> Self {
        Self { terrain, heights, bounds, corners, samples }
    }

    /// The share of a layer's full density at each of [`Self::corners`].
    pub fn mask(&self, layer: &ScatterLayer) -> Field {
        Field { window: self.corners, values: self.terrain.scatter_mask(layer, &self.samples) }
    }

    /// A layer's `mask` at the crossings of other columns and rows. Where an image planted it, that is the image.
    pub fn density_map(&self, layer: &ScatterLayer, mask: &Field, xs: &[f32], zs: &[f32]) -> Vec<f32> {
        let (terrain, lattice) = (self.terrain, self.terrain.lattice());
        let plants = terrain.marks_on(&self.samples).filter_map(|placed| match &placed.layer().shape {
            Shape::Plant(plant) if plant.layer == layer.name => Some(plant),
            _ => None,
        });
        let from_first_image: Vec<&Plant> = plants.skip_while(|plant| plant.image.is_none()).collect();
        if from_first_image.is_empty() {
            return mask.resample(lattice, xs, zs);
        }
        let values = terrain.planted(layer, &self.samples, |plant| plant.image.is_none());
        let stroked = Field { window: self.corners, values }.resample(lattice, xs, zs);
        let mut map = stroked.clone();
        for plant in from_first_image {
            if let Some(image) = &plant.image {
                terrain.pictures.pixels(image, xs, zs, |index, level| map[index] = level);
            } else {
                let distances = stroke::distances(&plant.points, plant.radius as f32, xs, zs);
                (0..map.len()).filter(|&i| distances[i] < plant.radius as f32).for_each(|i| map[i] = stroked[i]);
            }
        }
        map
    }

    /// A layer's instances, thinned to at most `most` per square metre.
    pub fn instances(&self, layer: &ScatterLayer, mask: &Field, most: f64) -> Vec<Instance> {
        let (mut out, mut chosen) = (Vec::new(), HashMap::new());
        if layer.density > 0.0 && !self.bounds.is_empty() {
            self.sow(layer, mask, most, &mut out);
            self.clear_trails(layer, &mut out);
        }
        for placed in self.terrain.marks(self.bounds) {
            match &placed.layer().shape {
                Shape::Place(place) if place.layer == layer.name => {
                    let [x, z] = place.position.0.map(|v| f64::from(v as f32));
                    if self.bounds.contains(x, z) && self.terrain.lattice().has_ground(x, z) {
                        let bits = hash(layer.seed, (x * 64.0) as i32, (z * 64.0) as i32);
                        let position = [x as f32, self.heights.sample(self.terrain.lattice(), x, z), z as f32];
                        let mut nursery = Nursery::new(layer, &self.samples.context);
                        nursery.offer(Seedling { position, bits, rank: 0.0, share: 0.0, wetness: 0.0 }, true, &mut out);
                        nursery.grow(&mut out);
                        if let Some(grown) = out.last_mut() {
                            (grown.scale, grown.rotation_radians) =
                                (place.scale as f32, place.rotation.to_radians() as f32);
                            let species = place.species.as_ref().filter(|_| layer.name == FOREST);
                            chosen.extend(species.map(|species| (grown.position.map(f32::to_bits), species.number())));
                        }
                    }
                }
                Shape::Remove(remove) if remove.layer == layer.name => {
                    let Point([x, z]) = remove.position;
                    let away = |p: [f32; 3]| libm::hypot(f64::from(p[0]) - x, f64::from(p[2]) - z);
                    out.retain(|instance| away(instance.position) > remove.radius);
                }
                _ => {}
            }
        }
        self.choose_species(layer, &mut out);
        for tree in out.iter_mut().filter(|tree| !chosen.is_empty() && tree.rank == 0.0) {
            tree.species = chosen.get(&tree.position.map(f32::to_bits)).copied().unwrap_or(tree.species);
        }
        out
    }

    /// A trail is too narrow for the masks to show, so each instance near one is judged by its own size.
    fn clear_trails(&self, layer: &ScatterLayer, instances: &mut Vec<Instance>) {
        let (radius, largest) = match &layer.population {
            Population::Forest(forest) => (OVERHANG * forest.radius, forest.max_scale.max(forest.min_scale)),
            Population::Objects(objects) => (0.6 * objects.size, objects.scale[0].max(objects.scale[1])),
        };
        let treads = &self.terrain.roads.treads;
        if treads.may_reach(self.bounds.grow(radius * largest + 1.0)) {
            instances.retain(|Instance { position: [x, _, z], scale, .. }| {
                !treads.is_within([*x, *z], radius as f32 * scale)
            });
        }
    }

    fn sow(&self, layer: &ScatterLayer, mask: &Field, most: f64, out: &mut Vec<Instance>) {
        let (lattice, nursery) = (self.terrain.lattice(), &mut Nursery::new(layer, &self.samples.context));
        let [masks, heights] = [self.corners, self.heights.window].map(|window| Locator::new(lattice, window));
        let (holes, wetness) = (lattice.has_holes(), self.samples.water.as_ref().map(|water| &water.wetness));
        // A power of two with 32 to 128 candidates, so that a small change of density keeps the same cells.
        let side =
            (0..24).map(|power| f64::from(1 << power)).find(|side| side * side * layer.density >= 32.0).unwrap_or(1e7);
        let (per_cell, limit) = ((side * side * layer.density) as f32, (side * side * most) as f32);
        // Enough jitter to hide the sequence's rows, and too little to undo its even spread.
        let jitter = (65_536.0 * 0.7 / per_cell.sqrt()) as u32;
        let cells =
            |axis: usize| (self.bounds.min[axis] / side).floor() as i32..(self.bounds.max[axis] / side).ceil() as i32;
        let mean = mask.values.iter().step_by(7).sum::<f32>() / mask.values.len().div_ceil(7) as f32;
        out.reserve(
            (f64::from(mean * 1.1) * layer.density.min(most) * self.bounds.size()[0] * self.bounds.size()[1]) as usize,
        );
        let near = |axis: usize, cell: i32| {
            let line = |cell: i32| masks.find(axis, f64::from(cell) * side).0;
            line(cell)..line(cell + 1) + 2
        };
        let columns: Vec<_> = cells(0).map(|column| (column, near(0, column))).collect();

        let mut batch = Candidates::default();
        for row in cells(1) {
            // The most that the mask reaches in each column, over this row of cells.
            let mut peaks = vec![0.0; mask.window.width];
            for line in near(1, row) {
                peaks
                    .iter_mut()
                    .zip(&mask.values[line * mask.window.width..])
                    .for_each(|(peak, &share)| *peak = larger(*peak, share));
            }
            for (column, lines) in &columns {
                let fullest = peaks[lines.clone()].iter().fold(0.0, |a, &b| larger(a, b));
                let cell = hash(layer.seed, *column, row);
                let corner = [*column, row].map(|at| (f64::from(at) * side) as f32);
                let (phase, area) = (unit(cell), (side * side) as f32);
                let count = (larger(smaller(fullest * per_cell, limit) - phase, -1.0) + 1.0) as u32;
                for first in (0..count).step_by(BATCH) {
                    vectorized!({ batch.draw(cell, first, corner, side as f32, jitter, [&masks, &heights]) });
                    for i in 0..BATCH.min((count - first) as usize) {
                        let ([x, z], order) =
                            ([batch.place[0][i], batch.place[1][i]], (first as usize + i) as f32 + phase);
                        let [in_mask, in_heights] = &batch.spots;
                        let around = masks.corners(&mask.values, in_mask.index[i]);
                        // Requiring all four corners keeps every instance within its rules, and out of water.
                        let open = smaller(smaller(around[0], around[1]), smaller(around[2], around[3])) > 0.0;
                        let share = in_mask.blend(i, around);
                        let stands = open & (order < share * per_cell) & self.bounds.contains(x.into(), z.into());
                        let ground = in_heights.blend(i, heights.corners(&self.heights.values, in_heights.index[i]));
                        let wetness = wetness.map_or(0.0, |wetness| wetness[in_mask.index[i] as usize]);
                        let seedling = Seedling {
                            position: [x, ground, z],
                            bits: batch.bits[i],
                            rank: order / area,
                            share,
                            wetness,
                        };
                        nursery.offer(seedling, stands && (!holes || lattice.has_ground(x.into(), z.into())), out);
                    }
                }
            }
        }
        nursery.grow(out);
    }
}

/// Where each of a batch of candidates falls in a window.
#[derive(Default)]
struct Spots {
    /// Its cell's north-west sample.
    index: [u32; BATCH],
    /// The fraction of the way across the cell, along each axis.
    across: [[f32; BATCH]; 2],
}

impl Spots {
    #[inline(always)]
    fn blend(&self, i: usize, [a, b, c, d]: [f32; 4]) -> f32 {
        lerp(lerp(a, b, self.across[0][i]), lerp(c, d, self.across[0][i]), self.across[1][i])
    }
}

#[derive(Default)]
struct Candidates {
    place: [[f32; BATCH]; 2],
    bits: [u32; BATCH],
    spots: [Spots; 2],
}

impl Candidates {
    /// The candidates from number `first` on, of the cell with the hash `cell`.
    #[inline(always)]
    fn draw(&mut self, cell: u32, first: u32, corner: [f32; 2], side: f32, jitter: u32, locators: [&Locator; 2]) {
        for (i, bits) in self.bits.iter_mut().enumerate() {
            *bits = mix(cell.wrapping_add((first + i as u32).wrapping_mul(0x9e37_79b9)) ^ 2);
        }
        for axis in 0..2 {
            let start = mix(cell ^ axis as u32);
            for (i, (place, bits)) in self.place[axis].iter_mut().zip(&self.bits).enumerate() {
                let noise = ((bits >> (16 * axis)) & 0xffff).wrapping_mul(jitter);
                let fraction = start.wrapping_add((first + i as u32).wrapping_mul(STEPS[axis])).wrapping_add(noise);
                *place = corner[axis] + (fraction >> 8) as i32 as f32 * (side / 16_777_216.0);
            }
        }
        for (spots, locator) in self.spots.iter_mut().zip(locators) {
            locator.find_all(self.place, spots);
        }
    }
}
