//! The rivers that leave the world, led on through the country.

use super::{inside, past_edge};
use crate::foundation::math::{ease, hash, larger, lerp, smaller, unit};
use crate::terrain::features::{Mouth, River};
use crate::terrain::grid::curve;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::grid::ribbon::{Nearby, Piece, Ribbons};
use crate::terrain::hydrology::ways_down;
use crate::terrain::{Field, Terrain, Water};

/// The most rivers that are led on; the narrowest end at the edge.
const MOST_RIVERS: usize = 48;
/// The cells of the plan past the edge at which one ends. By then it is too thin to see from the world.
const FARTHEST: i32 = 28;
/// The most pieces in each of those cells.
const PIECES: f32 = 12.0;
/// The length and the size, in pieces, of each octave of a river's bends.
const BENDS: [[f32; 2]; 2] = [[2.9, 3.0], [7.3, 5.0]];
/// Samples from a river to which each level's ground is drawn toward it.
const VALLEY: f32 = 2.2;
/// Metres that a river lies below its valley's floor, and the slope of its banks.
const SUNK: f32 = 0.8;
const BANK: f32 = 0.3;
/// The slope that leads water away from the world, and the cells of the plan over which it does.
const APRON: [f32; 2] = [0.25, 5.0];

pub(super) struct Outflows(Ribbons);

impl Outflows {
    pub fn new(terrain: &Terrain, plan: &Field) -> Self {
        let (lattice, features) = (terrain.lattice(), terrain.features());
        let mut rivers: Vec<_> = features.rivers.iter().filter(|river| river.mouth == Mouth::Edge).collect();
        rivers.sort_by(|a, b| b.widths[b.widths.len() - 1].total_cmp(&a.widths[a.widths.len() - 1]));
        rivers.truncate(MOST_RIVERS);
        let mut strips = Vec::new();
        if !rivers.is_empty() {
            let sea = features.sea_level.map_or(f32::MIN, |level| level as f32);
            let near = plan.extract(inside(lattice, plan.window.level).grow(FARTHEST).intersect(plan.window));
            let mut guide = Guide::new(lattice, &near, sea);
            strips.extend(rivers.into_iter().map(|river| guide.lead_on(river)));
        }
        Self(Ribbons::new(lattice.rect(plan.window), strips.iter().map(Vec::as_slice), 0.0))
    }

    fn nearby(&self, lattice: &Lattice, window: Window) -> Option<Nearby> {
        let [xs, zs] = lattice.axes(window);
        self.0.nearby(&xs, &zs, 0.0)
    }

    /// Draws the ground near each river toward it. Done at every level, that makes a valley with a narrow floor.
    pub fn open_valleys(&self, lattice: &Lattice, field: &mut Field, plan_level: u32) {
        let Some(river) = self.nearby(lattice, field.window) else { return };
        let per_reach = 1.0 / (VALLEY * lattice.spacing(field.window.level.min(plan_level)) as f32);
        for (i, past) in past_edge(lattice, field.window).into_iter().enumerate() {
            let pull = ease(1.0 - river.outside[i] * per_reach) * ease(past * per_reach);
            field.values[i] = lerp(field.values[i], river.height[i] + SUNK, pull);
        }
    }

    /// Each sample past the edge that is in or beside a river which its level shows, with the metres from the water.
    fn beside<'a>(river: &'a Nearby, lattice: &Lattice, window: Window) -> impl Iterator<Item = (usize, f32)> + 'a {
        let (blur, past) = (lattice.blur(window.level), past_edge(lattice, window));
        let shown = (0..window.len()).filter(move |&i| past[i] > 0.0 && river.half_width[i] * 7.0 > blur);
        shown.map(move |i| (i, river.outside[i] - larger(0.72 * blur - river.half_width[i], 0.0)))
    }

    pub fn cut_channels(&self, lattice: &Lattice, field: &mut Field) {
        let Some(river) = self.nearby(lattice, field.window) else { return };
        let banks = larger(6.0, lattice.spacing(field.window.level) as f32);
        for (i, outside) in Self::beside(&river, lattice, field.window) {
            let bed = river.height[i] + larger(BANK * outside, -0.25 - 0.16 * river.half_width[i]);
            field.values[i] = lerp(field.values[i], bed, ease(1.0 - outside / banks));
        }
    }

    /// Puts the rivers' water over the `heights` of a window.
    pub fn fill(&self, lattice: &Lattice, window: Window, heights: &[f32], water: &mut Water) {
        let Some(river) = self.nearby(lattice, window) else { return };
        for (i, outside) in Self::beside(&river, lattice, window) {
            let shore = if outside < 0.0 { heights[i] - river.height[i] } else { BANK * outside };
            let pace = ease(0.6 - outside / river.half_width[i]);
            water.shore[i] = smaller(water.shore[i], shore);
            water.current[i] = [river.velocity[0][i] * pace, river.velocity[1][i] * pace];
            water.wetness[i] = larger(water.wetness[i], ease(1.0 - shore / 5.0));
        }
    }
}

/// Where water goes on the plan.
struct Guide<'a> {
    lattice: &'a Lattice,
    plan: &'a Field,
    sea: f32,
    receivers: Vec<u32>,
    /// Whether a river already runs through each cell.
    taken: Vec<bool>,
}

impl<'a> Guide<'a> {
    fn new(lattice: &'a Lattice, plan: &'a Field, sea: f32) -> Self {
        let (cell, [low, high]) = (lattice.spacing(plan.window.level) as f32, plan.range());
        // The world stands on an apron, so that no river runs back into it or along its edge.
        let raised = |(height, past): (&f32, f32)| {
            let apron = larger(*height, sea) + APRON[0] * larger(APRON[1] * cell - past, 0.0);
            if past > 0.0 { apron } else { apron + 2.0 * (high - low) }
        };
        let values = plan.values.iter().zip(past_edge(lattice, plan.window)).map(raised).collect();
        let receivers = ways_down(&Field { window: Window { x: 0, z: 0, ..plan.window }, values }, sea);
        Self { lattice, plan, sea, taken: vec![false; receivers.len()], receivers }
    }

    /// Somewhere in a cell.
    fn place(&self, cell: usize) -> [f32; 2] {
        let window = self.plan.window;
        let lines = [window.x + (cell % window.width) as i32, window.z + (cell / window.width) as i32];
        [0, 1].map(|axis| {
            let off_centre = 0.7 * f64::from(unit(hash(axis as u32, lines[0], lines[1])) - 0.5);
            let middle = self.lattice.line(axis, i64::from(lines[axis]) << window.level);
            (middle + off_centre * self.lattice.spacing(window.level)) as f32
        })
    }

    /// The cell just past the edge from a place on it.
    fn cell_past(&self, place: [f32; 2]) -> usize {
        let (window, bounds) = (self.plan.window, self.lattice.bounds());
        let across = usize::from(f64::from(place[1].abs()) - bounds.max[1] > f64::from(place[0].abs()) - bounds.max[0]);
        let mut lines = [0, 1].map(|axis| self.lattice.index(axis, place[axis].into(), window.level).round() as i32);
        lines[across] = if place[across] < 0.0 { -1 } else { inside(self.lattice, window.level).end()[across] };
        (lines[1] - window.z) as usize * window.width + (lines[0] - window.x) as usize
    }

    /// A river's way on, until it meets another, or the sea.
    fn lead_on(&mut self, river: &River) -> Vec<Piece> {
        let ([x, mut surface, z], half) =
            (river.points[river.points.len() - 1], river.widths[river.widths.len() - 1] / 2.0);
        let (mut line, mut cell) = (vec![[x, z, surface, half]], self.cell_past([x, z]));
        loop {
            let [x, z] = self.place(cell);
            surface = larger(smaller(surface, self.plan.values[cell] - SUNK), self.sea);
            line.push([x, z, surface, half]);
            if std::mem::replace(&mut self.taken[cell], true) || self.plan.values[cell] < self.sea {
                break;
            }
            cell = self.receivers[cell] as usize;
        }
        let size = self.lattice.spacing(self.plan.window.level) as f32;
        let step = larger(size / PIECES, 3.0 * half);
        let mut line = curve::respace(&line, step);
        curve::smooth(&mut line, 16);
        let (straight, last) = (line.clone(), line.len() - 1);
        for (index, station) in line.iter_mut().enumerate() {
            let octave = |[length, size]: [f32; 2]| {
                size * (curve::noise(cell as u32, length as i32, index as f32 / length) - 0.5)
            };
            let aside = step * BENDS.map(octave).iter().sum::<f32>() * ease(index.min(last - index) as f32 / 6.0);
            let [east, south] = curve::tangent(&straight, index);
            (station[0], station[1]) = (station[0] - south * aside, station[1] + east * aside);
        }
        curve::smooth(&mut line, 1);
        let piece = |pair: &[[f32; 4]]| Piece::of_river([pair[0], pair[1]], larger(VALLEY * size, Water::DRY / BANK));
        line.windows(2).map(piece).collect()
    }
}
