//! Turns a route's corners into a line that can be travelled: round bends, a steady grade, and straight bridges.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::laid::{Laid, Squares, square};
use crate::foundation::math::{larger, smaller, smoothstep};
use crate::terrain::grid::curve::{self, between, distance};
use crate::terrain::natural::NaturalGround;
use crate::world::{RoadKind, Standard};

/// The share of the maximum grade that the profile uses. The rest is for sampling and the insides of bends.
const GRADE_USED: f32 = 0.93;
/// The most steps in one straight deck.
const LONGEST_DECK: usize = 16;

/// How many points apart a road's bends are measured.
const BEND_GAPS: [usize; 15] = [2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 19, 22, 26, 30];

/// How closely a kind of road follows the ground and the water.
struct Fit {
    /// Metres from the water up to a bridge's deck.
    clearance: f32,
    /// Metres that the bench keeps from a river's edge.
    bank: f32,
    /// Passes of smoothing over the ground, and then in each round over the profile.
    smoothing: (usize, [usize; 3]),
    /// The points of earlier roads that a meeting is looked for among, to a bench's length.
    meeting_points: f32,
}

fn fit(kind: RoadKind) -> Fit {
    match kind {
        RoadKind::Road => Fit { clearance: 1.6, bank: 2.0, smoothing: (16, [12, 2, 0]), meeting_points: 4.0 },
        RoadKind::Trail => Fit { clearance: 0.6, bank: 0.2, smoothing: (4, [2, 1, 0]), meeting_points: 1.0 },
    }
}

/// A road's centre line.
pub(super) struct Alignment {
    /// `[x, z, height]`.
    pub points: Vec<[f32; 3]>,
    /// The points from one end of each deck to the other.
    pub decks: Vec<Range<usize>>,
}

pub(super) struct Surveyor<'a> {
    pub ground: &'a NaturalGround,
    /// The height of the ground that it is fitted to, at any `x` and `z`.
    pub heights: &'a dyn Fn(f32, f32) -> f32,
    pub kind: RoadKind,
    pub standard: Standard,
    /// Metres between the cells that it was routed on.
    pub cell: f32,
    /// Metres from the middle to where the level ground ends.
    pub bench: f32,
    /// The roads so far, whose height it takes where it meets them.
    pub earlier: &'a Laid,
}

impl Surveyor<'_> {
    pub fn ground_at(&self, x: f32, z: f32) -> f32 {
        (self.heights)(x, z)
    }

    /// The deepest cutting or highest bank under the middle of a line.
    pub fn earthwork(&self, alignment: &Alignment) -> f32 {
        alignment.points.iter().map(|&[x, z, height]| (height - self.ground_at(x, z)).abs()).fold(0.0, larger)
    }

    /// The surface of any water that has to be bridged at a place.
    fn water_at(&self, &[x, z]: &[f32; 2]) -> Option<f32> {
        let watershed = self.ground.watershed.as_ref()?;
        // Only a trail knows the ground well enough to go right down to a shore.
        let still = || match self.kind {
            RoadKind::Road => watershed.still_water_near(x, z),
            RoadKind::Trail => watershed.still_water_over(x, z, self.ground_at(x, z)),
        };
        watershed.river_within(x, z, self.bench + fit(self.kind).bank).or_else(still)
    }

    fn step(&self) -> f32 {
        larger(self.bench, self.cell / 8.0)
    }

    /// The line keeps to the ends of `corners` and passes through `stops`.
    pub fn align(&self, corners: &[[f32; 2]], stops: &[[f32; 2]]) -> Alignment {
        self.level(self.plan(corners, stops))
    }

    /// Gives a line its heights and its decks.
    pub fn level(&self, mut line: Vec<[f32; 2]>) -> Alignment {
        let waters: Vec<Option<f32>> = line.iter().map(|point| self.water_at(point)).collect();
        let mut decks = Vec::new();
        let mut first = 0;
        while first + 1 < line.len() {
            let wet = waters[first + 1..].iter().take(LONGEST_DECK - 1).take_while(|water| water.is_some()).count();
            if wet > 0 || waters[first].is_some() {
                decks.push(first..(first + wet + 2).min(line.len()));
            }
            first += wet + 1;
        }
        decks.iter().for_each(|deck| straighten(&mut line[deck.clone()]));

        let mut limits: Vec<[f32; 2]> =
            waters.iter().map(|water| [water.map_or(f32::MIN, |at| at + fit(self.kind).clearance), f32::MAX]).collect();
        // A trail's ends are on the ground, or it would take the top off a summit.
        for end in [0, line.len() - 1].into_iter().filter(|&end| self.kind == RoadKind::Trail && waters[end].is_none())
        {
            limits[end] = [self.ground_at(line[end][0], line[end][1]); 2];
        }
        let heights = self.profile(&line, &limits);
        self.join(&line, &heights, &mut limits);
        let mut points: Vec<[f32; 3]> =
            line.iter().zip(self.profile(&line, &limits)).map(|(&[x, z], y)| [x, z, y]).collect();
        decks.iter().for_each(|deck| straighten(&mut points[deck.clone()]));
        Alignment { points, decks }
    }

    fn plan(&self, corners: &[[f32; 2]], stops: &[[f32; 2]]) -> Vec<[f32; 2]> {
        let step = self.step();
        let mut line = curve::respace(corners, step);
        for round in 0..12 {
            if round % 4 == 0 {
                line = curve::respace(&untangled(&line, stops), step);
            }
            if round < 8 {
                self.hug(&mut line);
            }
            for _ in 0..3 {
                open_bends(&mut line, step, 2.4 * larger(self.bench, step), &BEND_GAPS);
            }
            if round % 2 == 1 {
                self.part_legs(&mut line, 24);
            }
            fair(&mut line, if round < 8 { 4 } else { 1 });
            for &stop in stops {
                pull_through(&mut line, stop);
            }
            line = curve::respace(&line, step);
        }
        self.inside_world(line)
    }

    pub fn inside_world(&self, line: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
        let world = self.ground.lattice().bounds();
        let inside =
            |point: [f32; 2]| [0, 1].map(|axis| point[axis].clamp(world.min[axis] as f32, world.max[axis] as f32));
        line.into_iter().map(inside).collect()
    }

    /// Moves the line sideways toward ground of its own height, so that it winds round spurs and into gullies.
    pub fn hug(&self, line: &mut [[f32; 2]]) {
        let heights = self.profile(line, &vec![[f32::MIN, f32::MAX]; line.len()]);
        let reach = self.cell / 2.0;
        let shift = |index: usize| {
            let ([x, z], [east, south]) = (line[index], curve::tangent(line, index));
            let [left, right] = [-reach, reach].map(|side| self.ground_at(x - south * side, z + east * side));
            let lean = (right - left) / self.cell;
            let aside = (0.5 * (heights[index] - self.ground_at(x, z)) * lean / (lean * lean + 0.1))
                .clamp(-reach / 4.0, reach / 4.0);
            if index == 0 || index == line.len() - 1 { [0.0; 2] } else { [-south * aside, east * aside] }
        };
        let shifts = (0..line.len()).map(shift).collect();
        shift_smoothly(line, shifts, 8);
    }

    /// Pushes apart stretches that run side by side with no room for a bank between them. Points up to `bend`
    /// apart along the line are of one bend, and may be close.
    pub fn part_legs(&self, line: &mut [[f32; 2]], bend: usize) {
        let room = 4.5 * self.bench;
        let mut squares: FxHashMap<[i32; 2], Vec<usize>> = FxHashMap::default();
        for index in 1..line.len() - 1 {
            let [x, z] = square(line[index], room);
            let near = around([x, z]).filter_map(|key| squares.get(&key)).flatten().copied();
            let apart = |other: &usize| distance(line[*other], line[index]);
            if let Some(other) = near.filter(|other| other + bend < index).min_by(|a, b| apart(a).total_cmp(&apart(b)))
            {
                let (a, b, apart) = (line[other], line[index], larger(apart(&other), 0.1));
                let push = -0.5 * larger(room - apart, 0.0) / apart;
                (line[other], line[index]) = (between(a, b, push), between(b, a, push));
            }
            squares.entry([x, z]).or_default().push(index);
        }
    }

    /// Heights near the ground's that keep to the grade, and as far as that allows to each point's least and most.
    fn profile(&self, line: &[[f32; 2]], limits: &[[f32; 2]]) -> Vec<f32> {
        let grade = self.standard.max_grade as f32 * GRADE_USED;
        let rises: Vec<f32> = line.windows(2).map(|pair| grade * distance(pair[0], pair[1])).collect();
        // The highest profile within the grade that is nowhere above `values`, or with `sign` -1 the lowest above.
        let envelope = |mut values: Vec<f32>, sign: f32| {
            let onward = (0..rises.len()).map(|index| (index, index + 1, index));
            for (from, to, span) in onward.clone().chain(onward.rev().map(|(a, b, span)| (b, a, span))) {
                values[to] = sign * smaller(sign * values[to], sign * values[from] + rises[span]);
            }
            values
        };
        let mut ground: Vec<[f32; 1]> = line.iter().map(|&[x, z]| [self.ground_at(x, z)]).collect();
        let (first_passes, rounds) = fit(self.kind).smoothing;
        curve::smooth(&mut ground, first_passes);
        let ground = ground.into_flattened();
        let (under, over) = (envelope(ground.clone(), 1.0), envelope(ground, -1.0));
        let least = envelope(limits.iter().map(|limit| limit[0]).collect(), -1.0);
        let most = envelope(limits.iter().map(|limit| limit[1]).collect(), 1.0);
        let mut heights: Vec<[f32; 1]> = under.iter().zip(over).map(|(under, over)| [0.5 * (under + over)]).collect();
        for passes in rounds {
            for (index, [height]) in heights.iter_mut().enumerate() {
                *height = larger(smaller(*height, most[index]), least[index]);
            }
            curve::smooth(&mut heights, passes);
        }
        envelope(heights.into_flattened(), 1.0)
    }

    /// Fixes the height wherever the line touches an earlier road, or an earlier stretch of itself.
    fn join(&self, line: &[[f32; 2]], heights: &[f32], limits: &mut [[f32; 2]]) {
        let (side, mut own) = (2.0 * self.bench + self.earlier.widest() + self.step(), Squares::<usize>::default());
        self.earlier.with_squares(self.bench / fit(self.kind).meeting_points, side, |earlier| {
            for (index, &point) in line.iter().enumerate() {
                let near = around(square(point, side)).flat_map(|key| {
                    let (earlier, own) = (earlier.get(&key).into_iter().flatten(), own.get(&key).into_iter().flatten());
                    earlier.map(|&(other, _)| (other, None)).chain(own.map(|&(other, index)| (other, Some(index))))
                });
                let touching = near.filter(|(other, own)| {
                    distance(*other, point) < other[3] + self.bench && own.is_none_or(|own| own + 12 < index)
                });
                if let Some((other, own)) =
                    touching.min_by(|a, b| distance(a.0, point).total_cmp(&distance(b.0, point)))
                {
                    own.into_iter().chain([index]).for_each(|index| limits[index] = [other[2]; 2]);
                }
                own.entry(square(point, side))
                    .or_default()
                    .push(([point[0], point[1], heights[index], self.bench], index));
            }
        });
    }
}

/// Pushes apart points that are closer than they would be on a bend of `radius`. They are `step` apart along the line.
pub(super) fn open_bends(line: &mut [[f32; 2]], step: f32, radius: f32, gaps: &[usize]) {
    let last = line.len() - 1;
    for &gap in gaps {
        let chord = 2.0 * radius * libm::sinf(smaller(gap as f32 * step / (2.0 * radius), std::f32::consts::FRAC_PI_2));
        for first in 1..last.saturating_sub(gap) {
            let (a, b) = (line[first], line[first + gap]);
            let apart = distance(a, b);
            if apart < 0.97 * chord && apart > 1e-3 {
                let push = -0.2 * (0.97 * chord - apart) / apart;
                (line[first], line[first + gap]) = (between(a, b, push), between(b, a, push));
            }
        }
    }
}

/// The line without its small loops, which would cross themselves on the level. A loop that holds a stop is kept.
pub(super) fn untangled(line: &[[f32; 2]], stops: &[[f32; 2]]) -> Vec<[f32; 2]> {
    const LONGEST_LOOP: usize = 100;
    let left = |a: [f32; 2], b: [f32; 2], p: [f32; 2]| (b[0] - a[0]) * (p[1] - a[1]) > (b[1] - a[1]) * (p[0] - a[0]);
    let (mut out, mut index) = (Vec::with_capacity(line.len()), 0);
    while index + 1 < line.len() {
        let (a, b) = (line[index], line[index + 1]);
        let near = |point, stop| distance(point, stop) < 2.0 * distance(a, b);
        let crosses = |&other: &usize| {
            let (c, d) = (line[other], line[other + 1]);
            left(a, b, c) != left(a, b, d)
                && left(c, d, a) != left(c, d, b)
                && near(a, c)
                && !line[index..other].iter().any(|&point| stops.iter().any(|&stop| near(point, stop)))
        };
        out.push(a);
        index = (index + 3..(index + LONGEST_LOOP).min(line.len() - 1)).find(crosses).unwrap_or(index) + 1;
    }
    out.push(line[line.len() - 1]);
    out
}

/// A square and its eight neighbours.
fn around([x, z]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (-1..=1).flat_map(move |dz| (-1..=1).map(move |dx| [x + dx, z + dz]))
}

fn straighten<const N: usize>(points: &mut [[f32; N]]) {
    let (first, last, spans) = (points[0], points[points.len() - 1], (points.len() - 1) as f32);
    for (index, point) in points.iter_mut().enumerate().take(spans as usize) {
        *point = between(first, last, index as f32 / spans);
    }
}

/// Moves each point by its shift, once the shifts are smoothed along the line.
pub(super) fn shift_smoothly(line: &mut [[f32; 2]], mut shifts: Vec<[f32; 2]>, passes: usize) {
    curve::smooth(&mut shifts, passes);
    line.iter_mut().zip(shifts).for_each(|(point, shift)| *point = [point[0] + shift[0], point[1] + shift[1]]);
}

/// Smooths out kinks, and gives back most of what that takes from the bends.
pub(super) fn fair(line: &mut [[f32; 2]], passes: usize) {
    let rough = line.to_vec();
    curve::smooth(line, passes);
    let mut lost: Vec<[f32; 2]> = rough.iter().zip(&*line).map(|(a, b)| [a[0] - b[0], a[1] - b[1]]).collect();
    curve::smooth(&mut lost, passes);
    line.iter_mut().zip(lost).for_each(|(point, lost)| *point = [point[0] + 0.9 * lost[0], point[1] + 0.9 * lost[1]]);
}

/// Bends the line gently so that it passes through `stop`.
fn pull_through(line: &mut [[f32; 2]], stop: [f32; 2]) {
    const REACH: usize = 10;
    let nearest =
        (0..line.len()).min_by(|&a, &b| distance(line[a], stop).total_cmp(&distance(line[b], stop))).unwrap_or(0);
    let shift = [stop[0] - line[nearest][0], stop[1] - line[nearest][1]];
    for index in nearest.saturating_sub(REACH).max(1)..(nearest + REACH).min(line.len() - 1) {
        let weight = smoothstep(REACH as f32, 0.0, index.abs_diff(nearest) as f32);
        line[index] = [line[index][0] + shift[0] * weight, line[index][1] + shift[1] * weight];
    }
}
