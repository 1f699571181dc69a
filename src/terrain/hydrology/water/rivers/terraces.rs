//! The benches that a river leaves as it sinks into its own valley floor.
//!
//! Each bench is the ground that old bends swept at one level, so its edge is a row of long arcs that meet in cusps.

use super::Station;
use crate::foundation::math::{ease, hash, heading, larger, lerp, smaller, smoothstep, unit};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::curve::{self, distance};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::raster::disc;
use crate::terrain::grid::ribbon::{Piece, Ribbons};
use crate::terrain::hydrology::skeleton::Land;
use crate::terrain::noise::pattern::Pattern;

/// The grades at which a river has no terraces, and at which it has them in full.
const GRADES: [f32; 2] = [0.08, 0.035];
/// The most that the sinking grows or shrinks in a metre of river.
const RAMP: f32 = 0.015;
/// The least sinking, in metres, that leaves a bench.
const LEAST_DEPTH: f32 = 1.0;
/// Widths of a river from one of its bends to the next on the same side, and the least and most in an arc's length.
const BEND_WIDTHS: f32 = 20.0;
const ARC_WIDTHS: [f32; 2] = [4.0, 14.0];
/// The slope of the bank from one bench up to the next.
const RISER: f32 = 0.45;
/// The share of the ground's bumps that a bench keeps.
const BUMPS_KEPT: f32 = 0.2;
/// The length and the depth, in metres, of the bays and of the notches in a bank.
const BAYS: [[f32; 2]; 2] = [[75.0, 17.0], [19.0, 4.0]];
/// The metres of height over which a bank's foot and its top are rounded.
const ROUNDING: f32 = 1.2;

/// One level, from the highest down.
struct Level {
    /// Its height over the river's banks, as a share of the sinking.
    height: f32,
    /// The least and the greatest radius of its arcs, in widths of the river.
    radii: [f32; 2],
}

const LEVELS: [Level; 2] = [Level { height: 0.5, radii: [3.0, 11.0] }, Level { height: 0.0, radii: [1.5, 4.5] }];

/// The metres by which a river has sunk at each station, whose heights are its banks' before that. `floor` is the
/// water that it runs into, and `held` says where a lake keeps it up.
pub(super) fn sinking(line: &[Station], amount: f32, floor: f32, held: impl Fn(Station) -> bool) -> Vec<f32> {
    const GRADE_STATIONS: usize = 12;
    let (last, step) = (line.len() - 1, larger(distance(line[0], line[1]), 1e-3));
    let wanted = |(index, &station): (usize, &Station)| {
        let [above, below] = [index.saturating_sub(GRADE_STATIONS), (index + GRADE_STATIONS).min(last)];
        let grade = (line[above][2] - line[below][2]) / ((below - above) as f32 * step);
        let depth = smaller(1.5 + 0.7 * station[3], 9.0) * smoothstep(1.5, 3.5, station[3]) * amount;
        let room = if held(station) || index == 0 { 0.0 } else { 0.6 * (station[2] - floor) };
        smaller(depth * smoothstep(GRADES[0], GRADES[1], grade), room)
    };
    let mut depths: Vec<f32> = line.iter().enumerate().map(wanted).collect();
    (1..=last).for_each(|index| depths[index] = smaller(depths[index], depths[index - 1] + RAMP * step));
    (0..last).rev().for_each(|index| depths[index] = smaller(depths[index], depths[index + 1] + RAMP * step));
    depths
}

/// The arcs of each level, as they are laid out river by river.
#[derive(Default)]
pub(super) struct Benches([Vec<Vec<Piece>>; LEVELS.len()]);

impl Benches {
    /// Lays out the benches of a river that has sunk by `depths`. `before` is the skeleton, and `after` the same less
    /// every bench so far, over which later rivers must run.
    pub fn add(&mut self, land: &Land, line: &[Station], depths: &[f32], seed: u32, before: &Field, after: &mut Field) {
        if depths.iter().all(|&depth| depth < LEAST_DEPTH) {
            return;
        }
        let belt = Belt::new(land, before, line, depths);
        for (salt, (level, strips)) in (0..).zip(LEVELS.iter().zip(&mut self.0)) {
            let arcs = belt.arcs(level, hash(seed, salt, 0));
            arcs.iter().for_each(|arc| lower(land, arc, after));
            strips.push(arcs);
        }
    }

    pub fn finish(&self, land: &Land) -> Terraces {
        let levels = self.0.iter().filter(|strips| strips.iter().any(|arcs| !arcs.is_empty()));
        let level = |(salt, strips): (u32, &Vec<Vec<Piece>>)| {
            let bays =
                [0, 1].map(|octave| Pattern::new(land.seed, 750 + 2 * salt + octave as u32, BAYS[octave][0].into()));
            (Ribbons::new(land.lattice.bounds(), strips.iter().map(Vec::as_slice), 0.0), bays)
        };
        Terraces((0..).zip(levels).map(level).collect())
    }
}

/// The strip of valley floor that a river's bends lie in.
struct Belt<'a> {
    land: &'a Land<'a>,
    heights: &'a Field,
    river: &'a [Station],
    depths: &'a [f32],
    /// The river without its bends, station for station.
    axis: Vec<Station>,
}

impl<'a> Belt<'a> {
    fn new(land: &'a Land<'a>, heights: &'a Field, river: &'a [Station], depths: &'a [f32]) -> Self {
        let (step, last) = (larger(distance(river[0], river[1]), 1e-3), river.len() - 1);
        let middle = |index: usize| {
            let reach = ((BEND_WIDTHS * river[index][3] / step) as usize).min(index).min(last - index);
            let near = &river[index - reach..=index + reach];
            let [x, z] = [0, 1].map(|axis| near.iter().map(|station| station[axis]).sum::<f32>() / near.len() as f32);
            [x, z, river[index][2], river[index][3]]
        };
        Self { land, heights, river, depths, axis: (0..=last).map(middle).collect() }
    }

    /// Long, rounded strips that overlap, each of its own width and to its own side.
    fn arcs(&self, level: &Level, seed: u32) -> Vec<Piece> {
        let (mut arcs, mut first, last) = (Vec::new(), 0, self.axis.len() - 1);
        while first < last {
            let random = |salt| unit(hash(seed, first as i32, salt));
            let (width, mut passed) = (2.0 * self.axis[first][3], 0.0);
            let length = width * lerp(ARC_WIDTHS[0], ARC_WIDTHS[1], random(0));
            let is_end = |&index: &usize| {
                passed += distance(self.axis[index - 1], self.axis[index]);
                passed > length
            };
            let end = (first + 1..last).find(is_end).unwrap_or(last);
            let radius = width * lerp(level.radii[0], level.radii[1], random(1) * random(1));
            let sides = [random(2), random(3)].map(|side| 2.0 * side - 1.0);
            let ends = [(first, sides[0]), (end, 0.5 * (sides[0] + sides[1]))];
            if let [Some(from), Some(to)] = ends.map(|(index, side)| self.arc_end(level, index, radius, side)) {
                let reach = BAYS[0][1] + 6.0 + 2.5 * larger(self.depths[first], self.depths[end]) / RISER;
                arcs.push(Piece { ends: [from, to], reach, speed: 0.0 });
            }
            first = end;
        }
        arcs
    }

    /// As much of a radius past the river's own bends as stays on the valley floor, toward a `side` from -1 to 1.
    fn arc_end(&self, level: &Level, index: usize, radius: f32, side: f32) -> Option<Station> {
        let (station, depth, [east, south]) = (self.axis[index], self.depths[index], curve::tangent(&self.axis, index));
        let bank = station[2] + super::bank_height(station[3]);
        let circle = |share: f32| {
            let (radius, aside) =
                (share * (radius + distance(station, self.river[index])), 0.7 * share * radius * side);
            [station[0] - south * aside, station[1] + east * aside, bank + level.height * depth, radius]
        };
        let stays_on_floor = |&[x, z, _, radius]: &Station| {
            let rim =
                (0..8).map(|turn| heading(45.0 * f64::from(turn))).map(|[dx, dz]| [x + dx * radius, z + dz * radius]);
            let mut ground = rim.map(|[x, z]| self.heights.sample(self.land.lattice, x.into(), z.into()));
            ground.all(|height| height < bank + 1.8 * depth + 1.0)
        };
        [1.0, 0.75, 0.55, 0.4].map(circle).into_iter().find(stays_on_floor).filter(|_| depth >= LEAST_DEPTH)
    }
}

/// Takes an arc out of a skeleton, erring on the wide side.
fn lower(land: &Land, arc: &Piece, heights: &mut Field) {
    let (window, cell) = (heights.window, land.cell(heights.window));
    for [x, z, tread, radius] in curve::respace(&arc.ends, larger(arc.ends[0][3], cell)) {
        let place = [(0, x), (1, z)].map(|(axis, at)| land.lattice.index(axis, at.into(), window.level) as f32);
        disc(window, place, (radius + BAYS[0][1]) / cell + 1.0, |i, cells| {
            let riser = RISER * larger(cells * cell - radius - 0.5 * BAYS[0][1], 0.0);
            heights.values[i] = smaller(heights.values[i], tread + riser);
        });
    }
}

/// Every river's benches by level, with the patterns of the bays in their banks.
pub(crate) struct Terraces(Vec<(Ribbons, [Pattern; 2])>);

impl Terraces {
    /// Cuts them into the heights at every crossing of `xs` and `zs`.
    pub fn cut(&self, xs: &[f32], zs: &[f32], blur: f32, heights: &mut [f32]) {
        for (arcs, bays) in &self.0 {
            let Some(bench) = arcs.nearby(xs, zs, blur) else { continue };
            let (count, [bays, notches]) = (heights.len(), bays.map(|pattern| pattern.grid(xs, zs)));
            let (outside, nearness, tread) =
                (&bench.outside[..count], &bench.nearness[..count], &bench.height[..count]);
            let (bays, notches) = (&bays[..count], &notches[..count]);
            vectorized!({
                for i in 0..count {
                    let bank = rounded_ramp(RISER * (outside[i] + BAYS[0][1] * bays[i] + BAYS[1][1] * notches[i]));
                    let above = rounded_ramp(heights[i] - tread[i] - bank - 0.25 * ROUNDING);
                    let cut = above * (1.0 - BUMPS_KEPT) * ease(2.5 * nearness[i]);
                    heights[i] = if nearness[i] > 0.0 { heights[i] - cut } else { heights[i] };
                }
            });
        }
    }
}

/// The larger of `metres` and 0, with the corner rounded off.
#[inline(always)]
fn rounded_ramp(metres: f32) -> f32 {
    let into = larger(0.5 * ROUNDING - metres.abs(), 0.0);
    larger(metres, 0.0) + into * into * (0.5 / ROUNDING)
}
