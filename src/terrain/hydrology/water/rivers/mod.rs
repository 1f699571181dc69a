//! Draws rivers along the skeleton's drainage, as curves whose surface never rises.

mod bed;
mod meanders;
mod steps;
mod swings;
mod terraces;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use glam::Vec2;
use rayon::prelude::*;

pub(crate) use self::bed::BedShapes;
use rustc_hash::FxHashMap;

use self::meanders::Valley;
use self::steps::Steps;
use self::terraces::Benches;
pub(crate) use self::terraces::Terraces;
use super::lakes::Lakes;
use crate::foundation::math::{hash, larger, lerp, smaller, smoothstep};
use crate::terrain::features::{Mouth, River};
use crate::terrain::grid::curve::{self, distance};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::raster::{disc, margin, place};
use crate::terrain::grid::ribbon::Piece;
use crate::terrain::hydrology::skeleton::Land;
use crate::terrain::hydrology::skeleton::flow::Flow;
use crate::world::Course;

/// The square metres that drain to a source, when `riverDensity` is 1.
const SOURCE_AREA: f32 = 700_000.0;
/// The most rivers that are drawn; the smallest are left out.
const MOST_RIVERS: usize = 4000;

/// How many times as wide as its river the pool at its end is.
const POOL_WIDTHS: f32 = 3.0;

/// `[x, z, surface, half width]`.
type Station = [f32; 4];

pub(crate) struct Network<'a> {
    land: &'a Land<'a>,
    heights: &'a Field,
    /// The same, less the terraces so far.
    floors: Cow<'a, Field>,
    benches: Benches,
    flow: &'a Flow,
    lakes: &'a Lakes,
    /// The `ice` of masks. Water runs unseen beneath a glacier.
    ice: Option<&'a Field>,
    rivers: Vec<(String, Vec<Station>, Mouth)>,
    /// The river and station of everything drawn so far, by square of [`Self::square`].
    drawn: FxHashMap<[i32; 2], Vec<(usize, Station)>>,
}

/// A designer's course as a smooth line within the world.
fn course_line(land: &Land, course: &Course, step: f32) -> Vec<[f32; 2]> {
    let world = land.lattice.bounds();
    let inside = |point: [f64; 2]| [0, 1].map(|axis| point[axis].clamp(world.min[axis], world.max[axis]) as f32);
    let mut line = curve::respace(&course.points.iter().map(|point| inside(point.0)).collect::<Vec<_>>(), step);
    curve::smooth(&mut line, 12);
    line
}

/// Cuts a valley that only ever falls along each of the designer's courses.
pub(crate) fn cut_courses(land: &Land, heights: &mut Field) {
    let (window, cell) = (heights.window, land.cell(heights.window));
    for course in land.params.courses.iter().take_while(|_| !land.monitor.is_cancelled()) {
        let line = course_line(land, course, cell);
        let ground: Vec<f32> = line.iter().map(|&[x, z]| heights.sample(land.lattice, x.into(), z.into())).collect();
        let mut bed = f32::MAX;
        for (point, ground) in line.into_iter().zip(ground) {
            bed = smaller(bed - 0.001 * cell, ground);
            let middle = [0, 1].map(|axis| land.lattice.index(axis, point[axis].into(), window.level) as f32);
            let floor = course.width as f32 / 2.0 + cell;
            let radius = smaller((floor + 4.0 * (ground - bed)) / cell + 2.0, 100.0);
            disc(window, middle, radius, |i, distance| {
                let side = bed + 0.02 * distance * cell + 0.8 * larger(distance * cell - floor, 0.0);
                let cut = larger(heights.values[i] - side, 0.0);
                heights.values[i] -= cut * smoothstep(radius, 0.6 * radius, distance);
            });
        }
    }
}

impl<'a> Network<'a> {
    pub fn draw(
        land: &'a Land<'a>,
        heights: &'a Field,
        flow: &'a Flow,
        lakes: &'a Lakes,
        ice: Option<&'a Field>,
        sketched: &[Vec<Vec2>],
    ) -> (Vec<River>, Vec<Vec<Piece>>, Terraces) {
        let mut network = Self {
            land,
            heights,
            floors: Cow::Borrowed(heights),
            benches: Benches::default(),
            flow,
            lakes,
            ice,
            rivers: Vec::new(),
            drawn: FxHashMap::default(),
        };
        for course in &land.params.courses {
            network.add_course(course);
        }
        sketched.iter().for_each(|line| network.add_sketched(line));
        let (stems, seed) = (network.stems(), |number: usize| hash(land.seed, number as i32, 73));
        if land.params.river_forms.is_some() {
            let course = |(number, stem): (usize, &Vec<usize>)| network.course(stem, seed(number));
            let courses: Vec<_> = stems.par_iter().enumerate().map(course).collect();
            land.rounds(courses.len()).zip(courses).for_each(|(_, line)| network.add(line, None));
        } else {
            for number in land.rounds(stems.len()) {
                network.add(network.course(&stems[number], seed(network.rivers.len())), None);
            }
        }
        let terraces = network.benches.finish(land);
        let pieces =
            network.rivers.iter().map(|(_, line, _)| pieces(line, land.params.river_forms.is_some())).collect();
        let describe = |(name, line, mouth): (String, Vec<Station>, Mouth)| River {
            name,
            points: line.iter().map(|&[x, z, surface, _]| [x, surface, z]).collect(),
            widths: line.iter().map(|station| 2.0 * station[3]).collect(),
            mouth,
        };
        (network.rivers.into_iter().map(describe).collect(), pieces, terraces)
    }

    fn cell(&self) -> f32 {
        self.land.cell(self.heights.window)
    }

    fn station(&self, cell: usize) -> Station {
        let (land, window) = (self.land, self.heights.window);
        let [x, z] = place(window, cell);
        let [x, z] = [(0, x), (1, z)].map(|(axis, at)| land.lattice.line(axis, (at as i64) << window.level) as f32);
        let half = 0.0015 * land.params.river_width as f32 * self.flow.areas[cell].sqrt() * self.cell();
        [x, z, 0.0, half.clamp(0.0, 150.0).max(0.75 * land.lattice.spacing(0) as f32)]
    }

    fn cell_at(&self, [x, z, ..]: Station) -> usize {
        self.land.lattice.nearest(self.heights.window, [x, z])
    }

    /// The cells of each river from source to mouth, every river after the one that it joins.
    fn stems(&self) -> Vec<Vec<usize>> {
        let (flow, scale) = (self.flow, self.land.scale / self.cell());
        let least = larger(SOURCE_AREA * scale * scale / self.land.params.river_density as f32, 30.0);
        let mut main_donors = FxHashMap::default();
        let streams = || flow.upstream().filter(|&(cell, receiver)| cell != receiver && flow.areas[cell] >= least);
        for (cell, receiver) in streams() {
            let main: &mut usize = main_donors.entry(receiver).or_insert(cell);
            if flow.areas[cell] > flow.areas[*main] {
                *main = cell;
            }
        }
        let is_last = |&(cell, receiver): &(usize, usize)| {
            main_donors[&receiver] != cell || flow.receivers[receiver] as usize == receiver
        };
        let mut mouths: Vec<_> = streams().filter(is_last).collect();
        mouths.sort_by(|a, b| flow.areas[b.0].total_cmp(&flow.areas[a.0]));
        mouths.truncate(MOST_RIVERS);
        let mut stems = Vec::new();
        for (last, mouth) in mouths {
            let mut cells = vec![mouth];
            cells.extend(std::iter::successors(Some(last), |cell| main_donors.get(cell).copied()));
            // A lake ends one river and starts another. Each reaches a little way into it.
            let dry = |index: usize| {
                cells[index.saturating_sub(2)..(index + 3).min(cells.len())]
                    .iter()
                    .any(|&i| self.lakes.over(i).is_none())
            };
            let is_open = |&cell: &usize| self.ice.is_none_or(|ice| ice.values[cell] < 0.5);
            let indices: Vec<usize> = (0..cells.iter().take_while(|cell| is_open(cell)).count()).collect();
            for part in indices.split(|&index| !dry(index)).filter(|part| part.len() >= 6) {
                stems.push(part.iter().rev().map(|&index| cells[index]).collect());
            }
        }
        stems
    }

    fn ground(&self, [x, z, ..]: Station) -> f32 {
        self.floors.sample(self.land.lattice, x.into(), z.into())
    }

    /// Smooths a line of cells, and bends it wherever the valley floor has room.
    fn course(&self, cells: &[usize], seed: u32) -> Vec<Station> {
        let (land, heights) = (self.land, self.heights);
        let mut line: Vec<Station> = cells.iter().map(|&cell| self.station(cell)).collect();
        // The last cell belongs to the river that this one joins.
        if let [.., before, last] = &mut line[..] {
            last[3] = before[3];
        }
        let widest = line.iter().fold(0.0, |widest, station| larger(widest, station[3]));
        let step = larger(1.2 * widest, 4.0 * land.scale).max(2.0 * land.lattice.spacing(0) as f32);
        curve::smooth(&mut line, 4);
        let mut line = curve::respace(&line, step);
        curve::smooth(&mut line, 3);
        let (mut line, step) = match &land.params.river_forms {
            None => (swings::swing(land, heights, line, step, seed), step),
            Some(forms) => {
                let step = larger(0.5 * step, 2.0 * land.lattice.spacing(0) as f32);
                (curve::respace(&Valley { land, heights, seed }.wander(&line, forms.meanders), step), step)
            }
        };
        curve::smooth(&mut line, 1);
        curve::respace(&line, step)
    }

    fn add_course(&mut self, course: &Course) {
        let half = larger(course.width as f32 / 2.0, 0.75 * self.land.lattice.spacing(0) as f32);
        let mut line: Vec<Station> =
            course_line(self.land, course, self.cell()).into_iter().map(|[x, z]| [x, z, 0.0, half]).collect();
        if !course.ends_in_pool {
            self.carry_on(&mut line, half);
        }
        curve::smooth(&mut line, 4);
        self.add(curve::respace(&line, larger(1.2 * half, self.cell() / 2.0)), Some(course));
    }

    /// A river that keeps close to a line, and has the width and the bends that nature would give it.
    fn add_sketched(&mut self, points: &[Vec2]) {
        const STRAYING: f32 = 30.0;
        let (land, window, least) = (self.land, self.heights.window, 1.2 * self.land.params.river_width as f32);
        let mut half = larger(least, 0.75 * land.lattice.spacing(0) as f32);
        let station = |&Vec2 { x, y: z }: &Vec2| {
            let middle = place(window, self.cell_at([x, z, 0.0, 0.0]));
            disc(window, middle, 2.0, |cell, _| half = larger(half, self.station(cell)[3]));
            [x, z, 0.0, half]
        };
        let mut line: Vec<Station> = points.iter().map(station).collect();
        // The river that it joins is no wider for that.
        let last = line.len() - 1;
        let upstream = line[last.saturating_sub(6)][3];
        line.iter_mut().for_each(|station| station[3] = smaller(station[3], upstream));
        let step = larger(0.6 * upstream, 2.0 * land.scale).max(2.0 * land.lattice.spacing(0) as f32);
        let valley = Valley { land, heights: self.heights, seed: hash(land.seed, self.rivers.len() as i32, 75) };
        let mut line = valley.wander(&line, land.params.river_forms.as_ref().map_or(0.3, |forms| forms.meanders));
        for station in &mut line {
            let at = Vec2::new(station[0], station[1]);
            let nearest = points.iter().min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))).unwrap_or(&at);
            [station[0], station[1]] = (nearest + (at - nearest).clamp_length_max(STRAYING)).into();
        }
        self.carry_on(&mut line, upstream);
        let mut line = curve::respace(&line, step);
        curve::smooth(&mut line, 4);
        self.add(line, None);
    }

    /// Takes a line on down the drainage, to a lake or an outlet.
    fn carry_on(&self, line: &mut Vec<Station>, half: f32) {
        let mut cell = self.cell_at(line[line.len() - 1]);
        while self.flow.receivers[cell] as usize != cell && self.lakes.over(cell).is_none() {
            cell = self.flow.receivers[cell] as usize;
            let [x, z, _, natural] = self.station(cell);
            line.push([x, z, 0.0, larger(natural, half)]);
        }
    }

    fn square(&self, station: Station) -> [i32; 2] {
        [0, 1].map(|axis| (station[axis] / (160.0 * self.land.scale).max(4.0 * self.cell())).floor() as i32)
    }

    /// The nearest station of any river so far, if one is near.
    fn nearest(&self, to: Station) -> Option<(usize, Station)> {
        let [x, z] = self.square(to);
        let squares = (-1..=1).flat_map(|dz| (-1..=1).filter_map(move |dx| self.drawn.get(&[x + dx, z + dz])));
        squares.flatten().copied().min_by_key(|&(_, station)| distance(station, to).to_bits())
    }

    /// Ends a line at the first river that it meets, and gives it its surface.
    fn add(&mut self, mut line: Vec<Station>, course: Option<&Course>) {
        let (designed, stops) = (course.is_some(), course.is_some_and(|course| course.ends_in_pool));
        let lake_at = |station: Station| {
            let cell = self.cell_at(station);
            (self.lakes.distance.values[cell] < 2.0).then(|| self.lakes.level.values[cell])
        };
        let (last, sea) = (line[line.len() - 1], self.land.sea());
        let last_cell = self.cell_at(last);
        let meets = |&station: &Station| {
            self.nearest(station).is_some_and(|(_, other)| distance(other, station) < 2.5 * (other[3] + station[3]))
        };
        let met = line.iter().position(|station| meets(station) && lake_at(*station).is_none());
        let at_outlet = match stops {
            true => margin(self.heights.window, last_cell) < 2,
            false => self.flow.receivers[last_cell] as usize == last_cell,
        };
        let joined = met.or((lake_at(last).is_none() && !at_outlet && !stops).then_some(line.len() - 1));
        let (mouth, floor) = match (joined.and_then(|index| Some((index, self.nearest(line[index])?))), lake_at(last)) {
            (Some((index, (river, other))), _) => {
                line.truncate(index + 1);
                line.push([other[0], other[1], 0.0, line[index][3]]);
                line = curve::respace(&line, larger(distance(line[0], line[1]), self.cell() / 4.0));
                let bend = line.len().saturating_sub(20);
                curve::smooth(&mut line[bend..], 8);
                (Mouth::River(river), other[2])
            }
            (None, Some(level)) => {
                (Mouth::Lake(self.lakes.basins.iter().position(|b| b.0 == level).unwrap_or(0)), level)
            }
            (None, None) if self.heights.values[last_cell] <= sea => (Mouth::Sea, sea),
            (None, None) if at_outlet => (Mouth::Edge, sea),
            (None, None) if stops => (Mouth::Ground, sea),
            (None, None) => return,
        };
        if line.len() < 5 && !designed {
            return;
        }

        let (count, mut surface, mut half) = (line.len(), f32::MAX, 0.0);
        for station in &mut line {
            surface = smaller(surface, lake_at(*station).unwrap_or(self.ground(*station) - bank_height(station[3])));
            half = larger(half, station[3]);
            (station[2], station[3]) = (larger(surface, floor), half);
        }
        let forms = self.land.params.river_forms.as_ref();
        let sunk =
            forms.map(|forms| terraces::sinking(&line, forms.terraces as f32, floor, |at| lake_at(at).is_some()));
        let mut surface = f32::MAX;
        for (station, depth) in line.iter_mut().zip(sunk.iter().flatten()) {
            surface = smaller(surface, station[2] - depth);
            station[2] = surface;
        }
        if !matches!(mouth, Mouth::Edge | Mouth::Ground) {
            // The last stretch comes down to the water that it runs into.
            let excess = line[count - 1][2] - floor;
            for (back, station) in line.iter_mut().rev().take(12).enumerate() {
                station[2] = larger(station[2] - excess * smoothstep(12.0, 2.0, back as f32), floor);
            }
        }
        let mut surfaces: Vec<[f32; 1]> = line.iter().map(|station| [station[2]]).collect();
        curve::smooth(&mut surfaces, 2);
        let mut surface = f32::MAX;
        let rises = !designed && lake_at(line[0]).is_none();
        for (index, (station, [smoothed])) in line.iter_mut().zip(surfaces).enumerate() {
            surface = smaller(surface, smoothed);
            station[2] = surface;
            if rises {
                station[3] *= lerp(0.3, 1.0, smoothstep(0.0, 12.0, index as f32));
            }
        }
        if let Some((forms, sunk)) = forms.zip(sunk) {
            let (land, seed) = (self.land, hash(self.land.seed, self.rivers.len() as i32, 74));
            self.benches.add(land, &line, &sunk, seed, self.heights, self.floors.to_mut());
            vary_width(&mut line, seed, 0.75 * land.lattice.spacing(0) as f32);
            line = Steps { forms, seed, spacing: land.lattice.spacing(0) as f32, scale: land.scale }.cut(&line);
        }
        if mouth == Mouth::Ground {
            let (end, pool) = (line[line.len() - 1], POOL_WIDTHS * line[line.len() - 1][3]);
            for station in line.iter_mut().rev().take_while(|station| distance(**station, end) < 2.5 * pool) {
                station[3] = lerp(station[3], pool, smoothstep(2.5 * pool, 0.0, distance(*station, end)));
            }
        }
        for &station in &line {
            self.drawn.entry(self.square(station)).or_default().push((self.rivers.len(), station));
        }
        self.rivers.push((course.map(|course| course.name.clone()).unwrap_or_default(), line, mouth));
    }
}

/// The metres from a river's surface up to the ground beside it.
fn bank_height(half_width: f32) -> f32 {
    smaller(0.35 + 0.1 * half_width, 2.5)
}

/// Pinches a river and spreads it out, every few widths.
fn vary_width(line: &mut [Station], seed: u32, least_half: f32) {
    let (step, mut widths) = (distance(line[0], line[1]), 0.0);
    for station in line {
        widths += step / (2.0 * station[3]);
        let swell = 0.6 * curve::noise(seed, 20, widths / 4.3) + 0.4 * curve::noise(seed, 21, widths / 1.4);
        station[3] = larger(station[3] * lerp(0.6, 1.45, swell), least_half);
    }
}

/// If the stream `has_steps`, the banks are cut back farther below each drop, by as much as it has sunk the stream.
fn pieces(line: &[Station], has_steps: bool) -> Vec<Piece> {
    const GORGE_SIDES: f32 = 0.7;
    const GORGE_LENGTH: f32 = 0.3;
    let mut gorge = 0.0;
    let piece = |pair: &[Station]| {
        let (drop, run) = (pair[0][2] - pair[1][2], distance(pair[0], pair[1]));
        gorge = if has_steps { larger(gorge - GORGE_LENGTH * run, GORGE_SIDES * larger(drop - run, 0.0)) } else { 0.0 };
        Piece::of_river([pair[0], pair[1]], 6.0 + 2.0 * pair[0][3] + gorge)
    };
    line.windows(2).map(piece).collect()
}
