//! Turns the largest hollows into lakes and silts up the rest; or on real ground, finds the lakes that are there.

use crate::foundation::math::{larger, smaller};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::Window;
use crate::terrain::grid::raster::{disc, distances, neighbours, place};
use crate::terrain::hydrology::skeleton::Land;
use crate::terrain::hydrology::skeleton::flow::Flow;
use crate::terrain::hydrology::skeleton::law::LEAST_SLOPE;

/// Cells from a lake's nearest sample beyond which it has no effect.
pub(crate) const REACH: f32 = 4.0;
/// The fewest cells in a lake.
const LEAST_CELLS: usize = 24;
/// How many more lakes there may be where ice has scooped out cirques.
const TARNS: usize = 6;
/// On real ground: the fewest square metres in a lake, its greatest depth as a share of the relief, and the metres by
/// which resampling can dip below its surface at the shore.
const LEAST_AREA: f32 = 10_000.0;
const DEEPEST: f32 = 0.012;
const RIPPLE: f32 = 0.6;

pub(crate) struct Lakes {
    /// Each lake's level and cells, the largest first.
    pub basins: Vec<(f32, Vec<usize>)>,
    /// Cells to the nearest sample under a lake, up to [`REACH`].
    pub distance: Field,
    /// The level of the nearest lake, wherever one is within reach.
    pub level: Field,
}

impl Lakes {
    /// `flow` must be routed on `heights`. A hollow with one of the `wanted` cells in it is a lake, whatever the budget.
    pub fn settle(land: &Land, heights: &mut Field, flow: &Flow, wanted: &[usize]) -> Self {
        let window = heights.window;
        let brim = flow.filled(heights, 0.0);
        let depth = |i: usize| brim.values[i] - heights.values[i];
        let mut seen = vec![false; window.len()];
        let mut hollows = Vec::new();
        for first in 0..window.len() {
            if depth(first) > 0.0 && !std::mem::replace(&mut seen[first], true) {
                let (mut cells, mut next) = (vec![first], 0);
                while let Some(&cell) = cells.get(next) {
                    let joins = |&i: &usize| depth(i) > 0.0 && brim.values[i] == brim.values[first];
                    cells.extend(
                        neighbours(window, cell).filter(joins).filter(|&i| !std::mem::replace(&mut seen[i], true)),
                    );
                    next += 1;
                }
                let volume: f32 = cells.iter().map(|&i| depth(i)).sum();
                if cells.len() >= LEAST_CELLS && volume > 1.5 * land.scale * cells.len() as f32 {
                    hollows.push((volume, cells));
                }
            }
        }
        hollows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_wanted = |cells: &[usize]| wanted.iter().any(|cell| cells.contains(cell));
        hollows.sort_by_cached_key(|(_, cells)| !is_wanted(cells));

        let mut settled = flow.filled(heights, 0.1 * LEAST_SLOPE * land.cell(window));
        let mut lakes = Self::none(window);
        let mut budget = (land.params.lake_coverage * window.len() as f64) as usize;
        let tarns = if land.params.glaciers.is_some() { TARNS } else { 0 };
        let most = 3 + tarns + (200.0 * land.params.lake_coverage) as usize;
        for (_, mut cells) in hollows {
            if is_wanted(&cells) {
                budget = budget.max(cells.len());
            } else if budget < LEAST_CELLS || lakes.basins.len() >= most {
                break;
            }
            // Lakes keep apart, so that every place has one nearest level.
            if cells.iter().any(|&i| lakes.distance.values[i] < 3.0 * REACH) {
                continue;
            }
            cells.sort_by(|&a, &b| depth(b).total_cmp(&depth(a)));
            let (level, silt) = (brim.values[cells[0]], cells.get(budget).map_or(0.0, |&i| depth(i)));
            cells.truncate(budget);
            budget -= cells.len();
            for &i in &cells {
                settled.values[i] = heights.values[i] + silt;
            }
            lakes.add(level, cells);
        }
        for (i, distance) in lakes.distance.values.iter_mut().enumerate() {
            // A low beach, so that the fine bumps do not flood the flats beside a lake.
            if *distance > 0.0 && *distance < REACH && settled.values[i] >= lakes.level.values[i] {
                settled.values[i] = larger(settled.values[i], lakes.level.values[i] + 0.2 * land.scale);
            }
            *distance = smaller(*distance, REACH);
        }
        *heights = settled;
        lakes
    }

    /// The lakes of real ground, where a survey shows their level surfaces. Gives them beds.
    pub fn find(land: &Land, heights: &mut Field) -> Self {
        let (window, cell, [low, high]) = (heights.window, land.cell(heights.window), heights.range());
        let least = LEAST_CELLS.max((LEAST_AREA / (cell * cell)) as usize);
        let (mut seen, mut flats) = (vec![false; window.len()], Vec::new());
        for first in (0..window.len()).filter(|&i| heights.values[i] > land.sea()) {
            if std::mem::replace(&mut seen[first], true) {
                continue;
            }
            // The samples round it that are lower, and higher.
            let (level, mut cells, mut rim, mut next) = (heights.values[first], vec![first], [0; 2], 0);
            while let Some(&cell) = cells.get(next) {
                for other in neighbours(window, cell) {
                    let rise = heights.values[other] - level;
                    if rise != 0.0 {
                        rim[usize::from(rise > -RIPPLE)] += 1;
                    } else if !std::mem::replace(&mut seen[other], true) {
                        cells.push(other);
                    }
                }
                next += 1;
            }
            // A terrace in a file of whole metres is as level, but has lower ground all along one side.
            if cells.len() >= least && 10 * rim[0] < rim[1] {
                flats.push((level, cells));
            }
        }
        flats.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
        let (mut lakes, mut budget) = (Self::none(window), (land.params.lake_coverage * window.len() as f64) as usize);
        for (level, cells) in flats {
            if cells.len() <= budget && cells.iter().all(|&i| lakes.distance.values[i] >= 3.0 * REACH) {
                budget -= cells.len();
                lakes.add(level, cells);
            }
        }
        let offshore = distances(window, |i| lakes.over(i).is_none()).values;
        for (i, distance) in lakes.distance.values.iter_mut().enumerate() {
            heights.values[i] -= smaller(0.06 * cell * offshore[i], smaller(DEEPEST * (high - low), 8.0));
            *distance = smaller(*distance, REACH);
        }
        lakes
    }

    fn none(window: Window) -> Self {
        Self { basins: Vec::new(), distance: Field::filled(window, 3.0 * REACH), level: Field::filled(window, 0.0) }
    }

    fn add(&mut self, level: f32, cells: Vec<usize>) {
        let window = self.level.window;
        cells.iter().for_each(|&i| (self.distance.values[i], self.level.values[i]) = (0.0, level));
        let is_rim = |&i: &usize| neighbours(window, i).any(|j| self.distance.values[j] > 0.0);
        for i in cells.iter().copied().filter(is_rim).collect::<Vec<_>>() {
            disc(window, place(window, i), 3.0 * REACH, |other, distance| {
                if distance < self.distance.values[other] {
                    (self.distance.values[other], self.level.values[other]) = (distance, level);
                }
            });
        }
        self.basins.push((level, cells));
    }

    /// The level of the lake over a cell.
    pub fn over(&self, cell: usize) -> Option<f32> {
        (self.distance.values[cell] == 0.0).then(|| self.level.values[cell])
    }

    /// A lake's outer shore in cells, by marching squares round its first sample.
    pub fn outline(&self, heights: &Field, level: f32, cells: &[usize]) -> Vec<[f32; 2]> {
        let window = heights.window;
        let wet = |[x, z]: [i32; 2]| {
            (0..window.width as i32).contains(&x)
                && (0..window.height as i32).contains(&z)
                && self.over(z as usize * window.width + x as usize) == Some(level)
        };
        let Some(&first) = cells.iter().min() else { return Vec::new() };
        trace_shore(place(window, first).map(|v| v as i32), level, wet, |[x, z]| heights.at(x, z))
    }
}

/// The outer shore, in cells, of the `wet` samples whose `first` is the westernmost of their northern row.
pub(crate) fn trace_shore(
    first: [i32; 2],
    level: f32,
    wet: impl Fn([i32; 2]) -> bool,
    ground: impl Fn([i32; 2]) -> f32,
) -> Vec<[f32; 2]> {
    // A wet sample, and the way from it to a dry neighbour.
    let start = (first, [0, -1]);
    let (mut inside, mut out) = start;
    let mut outline = Vec::new();
    loop {
        let (here, there) = (ground(inside), ground([inside[0] + out[0], inside[1] + out[1]]));
        let t = ((level - here) / larger(there - here, 1e-6)).clamp(0.0, 1.0);
        outline.push([0, 1].map(|axis| inside[axis] as f32 + t * out[axis] as f32));
        let ahead = [-out[1], out[0]];
        let beside = [inside[0] + ahead[0], inside[1] + ahead[1]];
        let diagonal = [beside[0] + out[0], beside[1] + out[1]];
        (inside, out) = match (wet(diagonal), wet(beside)) {
            (true, _) => (diagonal, ahead.map(|v| -v)),
            (false, true) => (beside, out),
            (false, false) => (inside, ahead),
        };
        if (inside, out) == start {
            return outline;
        }
    }
}
