//! Places trees and objects.
//!
//! The ground is cut into square cells, and each cell has an endless, evenly spread sequence of candidate places that
//! depends only on the seed and the cell. Candidate `k` stands if the density there exceeds `k` per cell. So any
//! rectangle can be filled alone, more density only adds instances, and the first few of each cell are an even
//! sample of it for drawing from afar.

use super::Terrain;
use super::field::Field;
use super::habitat::{Population, ScatterLayer, mask_level};
use super::lattice::{Lattice, Rect, Window};
use super::math::{ease, hash, larger, lerp, mix, smaller, unit};
use super::site::{Site, every_sample};
use crate::world::{Point, Shape};

/// The R2 sequence's steps, in 32-bit fractions of a cell.
const STEPS: [u32; 2] = [0xc13f_a9a9, 0x91e1_0da5];
/// The altitude below the tree line over which trees shrink to half their size.
const STUNTING: f32 = 0.07;

/// A tree or object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// Its foot, `[x, y, z]` in metres: the ground there, less the layer's `sink`.
    pub position: [f32; 3],
    /// Radians about the vertical, anticlockwise seen from above.
    pub rotation: f32,
    /// Its size, as a multiple of the layer's.
    pub scale: f32,
    /// For trees, 0 is spruce, 1 pine and 2 broadleaf. Objects have 0.
    pub species: u8,
    /// Random bits for varying its look.
    pub(crate) variety: u16,
    /// The density, per square metre, from which it is present.
    pub(crate) rank: f32,
}

/// The ground of one rectangle, measured for scatter.
pub(crate) struct Plot<'a> {
    terrain: &'a Terrain,
    heights: &'a Field,
    bounds: Rect,
    /// The samples at which masks are read.
    pub corners: Window,
    pub site: Site<'a>,
}

/// Turns metres into the cells of a window.
struct Locator {
    scale: f64,
    origin: [f64; 2],
    window: Window,
}

impl Locator {
    fn new(lattice: &Lattice, window: Window) -> Self {
        Self { scale: 1.0 / lattice.spacing(window.level), origin: lattice.bounds().min, window }
    }

    /// The index of the cell's north-west sample, and the fractions of the way across the cell.
    #[inline(always)]
    fn find(&self, x: f64, z: f64) -> (usize, f32, f32) {
        let along = |axis: usize, at: f64| {
            let index = (at - self.origin[axis]) * self.scale;
            let cell = (index as i32).min(self.window.end()[axis] - 2).max(self.window.first()[axis]);
            ((cell - self.window.first()[axis]) as usize, (index - f64::from(cell)) as f32)
        };
        let ((column, u), (row, v)) = (along(0, x), along(1, z));
        (row * self.window.width + column, u, v)
    }

    #[inline(always)]
    fn corners(&self, values: &[f32], index: usize) -> [f32; 4] {
        let (north, south) = (&values[index..index + 2], &values[index + self.window.width..][..2]);
        [north[0], north[1], south[0], south[1]]
    }
}

#[inline(always)]
fn bilinear([a, b, c, d]: [f32; 4], u: f32, v: f32) -> f32 {
    lerp(lerp(a, b, u), lerp(c, d, u), v)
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
        let site = self.site(&self.mask_heights(heights, corners), &every_sample(corners));
        Plot { terrain: self, heights, bounds: bounds.intersect(self.lattice().bounds()), corners, site }
    }
}

impl Plot<'_> {
    /// The share of a layer's full density at each of [`Self::corners`].
    pub fn mask(&self, layer: &ScatterLayer) -> Field {
        Field { window: self.corners, values: self.terrain.scatter_mask(layer, &self.site) }
    }

    /// A layer's instances, thinned to at most `most` per square metre.
    pub fn instances(&self, layer: &ScatterLayer, mask: &Field, most: f64) -> Vec<Instance> {
        let mut out = Vec::new();
        if layer.density > 0.0 && !self.bounds.is_empty() {
            self.sow(layer, mask, most, &mut out);
        }
        for step in self.terrain.marks(self.bounds) {
            match &step.layer.shape {
                Shape::Place(place) if place.layer == layer.name => {
                    let [x, z] = place.position.0.map(|v| f64::from(v as f32));
                    if self.bounds.contains(x, z) && self.terrain.lattice().has_ground(x, z) {
                        let bits = hash(layer.seed, (x * 64.0) as i32, (z * 64.0) as i32);
                        let grown = self.grow(layer, &self.locators(), x, z, bits, 0.0);
                        out.push(Instance {
                            scale: place.scale as f32,
                            rotation: place.rotation.to_radians() as f32,
                            ..grown
                        });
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
        out
    }

    fn locators(&self) -> [Locator; 2] {
        [self.corners, self.heights.window].map(|window| Locator::new(self.terrain.lattice(), window))
    }

    fn sow(&self, layer: &ScatterLayer, mask: &Field, most: f64, out: &mut Vec<Instance>) {
        let (lattice, locators) = (self.terrain.lattice(), self.locators());
        let holes = lattice.has_holes();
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

        for (row, column) in cells(1).flat_map(|row| cells(0).map(move |column| (row, column))) {
            let corner = [f64::from(column) * side, f64::from(row) * side];
            let near = lattice
                .covering(Rect { min: corner, max: corner.map(|v| v + side) }, mask.window.level)
                .intersect(mask.window);
            let fullest = (near.z..near.end()[1])
                .filter(|_| !near.is_empty())
                .flat_map(|z| mask.row(near, z))
                .fold(0.0, |a, &b| larger(a, b));
            let cell = hash(layer.seed, column, row);
            let (start, phase) = ([mix(cell), mix(cell ^ 1)], unit(cell));
            for k in 0..larger(smaller(fullest * per_cell, limit) - phase, 0.0).ceil() as u32 {
                let bits = mix(cell.wrapping_add(k.wrapping_mul(0x9e37_79b9)) ^ 2);
                let along = |axis: usize, noise: u32| {
                    let fraction =
                        start[axis].wrapping_add(k.wrapping_mul(STEPS[axis])).wrapping_add(noise.wrapping_mul(jitter));
                    f64::from((corner[axis] + f64::from(fraction) * (side / 4_294_967_296.0)) as f32)
                };
                let (x, z) = (along(0, bits & 0xffff), along(1, bits >> 16));
                if !self.bounds.contains(x, z) {
                    continue;
                }
                let (index, u, v) = locators[0].find(x, z);
                let around = locators[0].corners(&mask.values, index);
                // Requiring all four corners keeps every instance within its rules, and out of water.
                let open = smaller(smaller(around[0], around[1]), smaller(around[2], around[3])) > 0.0;
                let order = k as f32 + phase;
                if open && order < bilinear(around, u, v) * per_cell && (!holes || lattice.has_ground(x, z)) {
                    out.push(self.grow(layer, &locators, x, z, mix(bits), order / (side * side) as f32));
                }
            }
        }
    }

    #[inline(always)]
    fn grow(
        &self,
        layer: &ScatterLayer,
        [masks, heights]: &[Locator; 2],
        x: f64,
        z: f64,
        bits: u32,
        rank: f32,
    ) -> Instance {
        let (index, u, v) = heights.find(x, z);
        let ground = bilinear(heights.corners(&self.heights.values, index), u, v);
        let draw = |field: u32| ((bits >> (10 * field)) & 1023) as f32 / 1024.0;
        let (size, turn, pick) = (draw(0) * draw(0), draw(1), draw(2));
        let (scale, rotation, species, sink) = match &layer.population {
            Population::Objects(o) => {
                let degrees = lerp(o.rotation[0] as f32, o.rotation[1] as f32, turn);
                (lerp(o.scale[0] as f32, o.scale[1] as f32, size), degrees.to_radians(), 0, o.sink)
            }
            Population::Forest(forest) => {
                let [low, high] = self.site.setting.altitudes;
                let (altitude, line) = ((ground - low) / (high - low), forest.altitude_max as f32);
                let climb = (altitude - forest.altitude_min as f32) / larger(line - forest.altitude_min as f32, 1e-3);
                let wetness = self.site.water.as_ref().map_or(0.0, |water| water.wetness[masks.find(x, z).0]);
                let broadleaf = forest.broadleaf as f32 * ease(1.2 - 2.6 * climb + 1.2 * wetness);
                let pine = 0.08 + 0.5 * ease(1.5 * climb - 0.4 - wetness);
                let species = if pick < broadleaf { 2 } else { u8::from(pick > 1.0 - pine) };
                let vigour = 0.5 + 0.5 * ease((line - altitude) / STUNTING);
                (
                    lerp(forest.min_scale as f32, forest.max_scale as f32, size) * vigour,
                    turn * std::f32::consts::TAU,
                    species,
                    forest.sink,
                )
            }
        };
        let variety = (bits.wrapping_mul(0x9e37_79b9) >> 16) as u16;
        Instance { position: [x as f32, ground - sink as f32, z as f32], rotation, scale, species, variety, rank }
    }
}
