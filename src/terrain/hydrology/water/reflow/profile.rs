//! What the edits have left of each river's channel.

use super::usual_depth;
use crate::foundation::math::{larger, smaller};
use crate::terrain::Lattice;
use crate::terrain::features::{Mouth, River};
use crate::terrain::grid::curve::{distance, tangent};
use crate::terrain::hydrology::Watershed;
use crate::terrain::soundings::Soundings;

/// The least change of the ground that water notices, in metres.
pub(super) const NOTICED: f32 = 0.02;
/// How far a bank may lie below the water before the river leaves its channel, in metres.
pub(super) const LOW_BANK: f32 = 0.3;
/// About the most cells along all the rivers that edits have touched. More are measured on a coarser grid.
const MOST_CELLS: f32 = 30_000.0;

/// A place on a natural river.
#[derive(Clone, Copy)]
pub(super) struct Gauge {
    /// `[x, z, surface, half width]`, with the surface that it has if its channel holds.
    pub station: [f32; 4],
    /// The level that the water could reach there without backing up above where it has come from.
    pub ceiling: f32,
    /// The lowest of its middle and its banks.
    pub lowest: [f32; 2],
    pub channel: Channel,
    pub is_disturbed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    /// It carries the water on.
    Open,
    /// It holds the water, which higher ground downstream has backed up.
    BackedUp,
    /// A bank is gone, or all of it lies in a hollow.
    Leaking,
    /// Its bed is above the water.
    Buried,
    /// It lies in a natural lake.
    InLake,
    /// The water has gone another way.
    Abandoned,
}

/// The gauges of every river, and the finest grid that is affordable.
pub(super) struct Profiles {
    pub rivers: Vec<Vec<Gauge>>,
    pub finest: u32,
    /// Whether an edit comes near any river or lake.
    pub is_touched: bool,
}

/// The grid on which a river of some half width is a few samples wide.
pub(super) fn grid_for(lattice: &Lattice, half_width: f32, finest: u32) -> u32 {
    ((half_width / lattice.spacing(0) as f32) as u32).max(1).ilog2().max(finest)
}

/// The gauge of a river that is nearest to a place.
pub(super) fn nearest(gauges: &[Gauge], to: [f32; 4]) -> Option<&Gauge> {
    gauges.iter().min_by(|a, b| distance(a.station, to).total_cmp(&distance(b.station, to)))
}

fn stations(River { points, widths, .. }: &River) -> Vec<[f32; 4]> {
    points.iter().zip(widths).map(|(&[x, surface, z], width)| [x, z, surface, width / 2.0]).collect()
}

/// The middle of a river, and a place on each bank.
fn section(line: &[[f32; 4]], index: usize, cell: f32) -> [[f32; 2]; 3] {
    let ([x, z, _, half], [east, south]) = (line[index], tangent(line, index));
    [0.0, -1.0, 1.0].map(|side| [x - south * side * (half + cell / 2.0), z + east * side * (half + cell / 2.0)])
}

impl Profiles {
    /// `None` if no edit comes near a river or a lake.
    pub fn measure(watershed: &Watershed, soundings: &Soundings) -> Self {
        let lattice = &*watershed.lattice;
        let lines: Vec<_> = watershed.rivers.iter().map(stations).collect();
        let near_edits = |line: &Vec<[f32; 4]>| {
            let places: Vec<_> = line.iter().map(|&[x, z, ..]| [x, z]).collect();
            let widest = line.iter().map(|station| station[3]).fold(0.0, larger);
            let edited = soundings.edited_along(&places, widest + lattice.spacing(1) as f32);
            (0..line.len()).filter(|&index| edited[index]).collect::<Vec<_>>()
        };
        let touched: Vec<_> = lines.iter().map(near_edits).collect();
        let is_touched = touched.iter().any(|it| !it.is_empty())
            || watershed.lake_bounds.iter().any(|&lake| soundings.is_edited(lake));
        let each =
            || lines.iter().zip(&touched).flat_map(|(line, touched)| touched.iter().map(move |&index| (line, index)));
        let metres: f32 = each().map(|(line, index)| distance(line[index], line[index.saturating_sub(1)])).sum();
        let finest = ((metres / MOST_CELLS / lattice.spacing(0) as f32).ceil() as u32).next_power_of_two().ilog2();
        let probes = |line: &[[f32; 4]], index: usize| {
            let grid = grid_for(lattice, line[index][3], finest);
            section(line, index, lattice.spacing(grid) as f32).map(|place| (grid, place))
        };
        soundings.prepare(each().flat_map(|(line, index)| probes(line, index)));

        let mut rivers: Vec<Vec<Gauge>> = Vec::new();
        for ((river, line), touched) in watershed.rivers.iter().zip(&lines).zip(&touched) {
            let mut sections = vec![None; line.len()];
            for &index in touched.iter().take_while(|_| !soundings.monitor.is_cancelled()) {
                let probes = probes(line, index).map(|(grid, place)| (place, soundings.at(grid, place)));
                let has_moved = probes.iter().any(|(_, [natural, edited])| (edited - natural).abs() > NOTICED);
                sections[index] = has_moved.then_some(probes);
            }
            let end = line[line.len() - 1];
            let floor = match river.mouth {
                Mouth::River(main) if !touched.is_empty() => nearest(&rivers[main], end).map(|gauge| gauge.station[2]),
                Mouth::Lake(_) | Mouth::Sea => Some(end[2]),
                _ => None,
            };
            rivers.push(gauges(watershed, line, &sections, floor.unwrap_or(f32::MIN)));
        }
        Self { rivers, finest, is_touched }
    }
}

/// The places of a [`section`], each with its natural and its edited height.
type Section = [([f32; 2], [f32; 2]); 3];

/// `sections` has those that have moved, and `floor` is the level of the water that the river runs into.
fn gauges(watershed: &Watershed, line: &[[f32; 4]], sections: &[Option<Section>], floor: f32) -> Vec<Gauge> {
    // Down the river: the channel carries its water up or down with it, but water never rises.
    let (mut gauges, mut ceiling) = (Vec::with_capacity(line.len()), f32::MAX);
    for (&[x, z, natural, half], section) in line.iter().zip(sections) {
        let carried = natural + section.map_or(0.0, |[(_, [was, is]), ..]| is - was);
        ceiling = larger(natural, smaller(ceiling, carried));
        let depth = section.map_or(0.0, |[(_, [bed, _]), ..]| larger(natural - bed, usual_depth(half)));
        let lowest = section.and_then(|places| places.into_iter().min_by(|a, b| a.1[1].total_cmp(&b.1[1])));
        gauges.push(Gauge {
            station: [x, z, smaller(carried, ceiling), half],
            ceiling,
            lowest: lowest.map_or([x, z], |(place, _)| place),
            channel: if carried - depth > ceiling { Channel::Buried } else { Channel::Open },
            is_disturbed: section.is_some(),
        });
    }
    // And up it again: each stretch fills to the highest one below it.
    let mut filled = floor;
    for (index, gauge) in gauges.iter_mut().enumerate().rev() {
        let ([x, z, own, _], natural) = (gauge.station, line[index][2]);
        filled = smaller(larger(filled, own), gauge.ceiling);
        gauge.station[2] = filled;
        let is_low = |&(_, [was, is]): &(_, [f32; 2])| larger(was, natural) + (is - was) < filled - LOW_BANK;
        gauge.channel = match gauge.channel {
            Channel::Buried => Channel::Buried,
            _ if watershed.lake_at(x, z).is_some() => Channel::InLake,
            _ if sections[index].is_some_and(|[_, banks @ ..]| banks.iter().any(is_low)) => Channel::Leaking,
            _ if filled > own + NOTICED => Channel::BackedUp,
            _ => Channel::Open,
        };
    }
    gauges
}
