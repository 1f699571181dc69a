//! What poured water finds in its way: the ground, and the water that is there already.

use super::{Feature, Network, Source, bounds, group};
use crate::foundation::math::{larger, saturate};
use crate::terrain::Window;
use crate::terrain::features::Mouth;
use crate::terrain::grid::curve::{self, distance};
use crate::terrain::hydrology::water::reflow::pour::{Outlet, Poured, Sample, pour};
use crate::terrain::hydrology::water::reflow::profile::{Channel, Gauge, LOW_BANK, NOTICED};
use crate::terrain::noise::pattern::Pattern;
use crate::terrain::soundings::BLOCK;

/// Metres from a river within which water breaks through its raised bank, and does not run on beside it.
const LEVEE: f32 = 8.0;
/// Metres of unevenness that the water finds in level ground, so that it wanders there, and the cells between bends.
const UNEVENNESS: f32 = 0.02;
const BEND: f64 = 14.0;

impl Network<'_> {
    pub(super) fn pour(&self, source: Source, finest: u32) -> Poured {
        pour(self.lattice, source.place, source.ceiling, finest, &|window| self.survey(window, source))
    }

    /// What water from a source finds on a block.
    fn survey(&self, window: Window, source: Source) -> Vec<Sample> {
        let (lattice, watershed) = (self.lattice, self.watershed);
        let (block, [xs, zs]) =
            (self.soundings.block(window.level, window.first().map(|line| line / BLOCK)), lattice.axes(window));
        let (cell, lakes) = (lattice.spacing(window.level), watershed.lakes_near(&xs, &zs));
        let unevenness = Pattern::new(0, 770, BEND * cell).grid(&xs, &zs);
        let meet = |sample: &mut Sample, level: f32, outlet: Option<Outlet>| {
            (sample.height, sample.outlet) = (level, outlet.filter(|_| level <= source.outlets_below));
        };
        let sample = |i: usize| {
            let (x, z) = (window.x + (i % window.width) as i32, window.z + (i / window.width) as i32);
            let (natural, ground) = (block.natural.at(x, z), block.edited.at(x, z));
            let lake = lakes.as_ref().and_then(|[distances, levels]| watershed.lake_with(distances[i], levels[i]));
            let is_source = lake.is_some() && lake == source.lake;
            let height = ground + UNEVENNESS * unevenness[i];
            let mut sample = Sample { height, outlet: None, is_source, is_lowered: ground < natural - NOTICED };
            let lake = lake.filter(|lake| !is_source && !self.drained.contains(lake));
            if let Some(lake) = lake.filter(|&lake| ground < watershed.outlines[lake].level) {
                meet(&mut sample, watershed.outlines[lake].level, Some(Outlet::Other(Mouth::Lake(lake))));
            } else if ground < watershed.sea {
                // A pit that reaches below the sea is still only a pit.
                (sample.height, sample.outlet) =
                    (watershed.sea, (natural < watershed.sea).then_some(Outlet::Other(Mouth::Sea)));
            }
            sample
        };
        let mut samples: Vec<_> = (0..window.len()).map(sample).collect();

        let mut along = |[a, b]: [[f32; 4]; 2], reach: f32, visit: &mut dyn FnMut(&mut Sample, f32)| {
            let (half, length) = (larger(a[3], 0.75 * cell as f32) + reach, larger(distance(a, b), 1e-3));
            let part = lattice
                .covering(bounds([a, b].into_iter()).grow(cell + f64::from(reach)), window.level)
                .intersect(window);
            for (x, z) in (part.z..part.end()[1]).flat_map(|z| (part.x..part.end()[0]).map(move |x| (x, z))) {
                let (column, row) = ((x - window.x) as usize, (z - window.z) as usize);
                let past = ((xs[column] - a[0]) * (b[0] - a[0]) + (zs[row] - a[1]) * (b[1] - a[1])) / (length * length);
                let middle = curve::between(a, b, saturate(past));
                let sample = &mut samples[row * window.width + column];
                if distance(middle, [xs[column], zs[row]]) < half && !sample.is_source {
                    visit(sample, middle[2]);
                }
            }
        };
        let (own, back) = source.river.unwrap_or((usize::MAX, 0));
        for feature in self.index.touching(lattice.rect(window).grow(cell + f64::from(LEVEE))) {
            match feature {
                Feature::Gauges(river, first) => {
                    let holds = |gauge: &Gauge| matches!(gauge.channel, Channel::Open | Channel::BackedUp);
                    for (index, pair) in (first..).zip(group(&self.profiles.rivers[river], first).windows(2)) {
                        let is_open = pair[0].channel == Channel::Open && (river != own || index >= back);
                        let outlet = is_open.then_some(Outlet::River(river as u32, Some(index as u32)));
                        if !pair.iter().all(holds) {
                            continue;
                        }
                        let (ends, takes) =
                            ([pair[0].station, pair[1].station], |level| river == own || level <= source.outlets_below);
                        along(ends, LEVEE, &mut |sample, level| {
                            sample.outlet = sample.outlet.or(outlet.filter(|_| takes(level) && sample.height >= level));
                        });
                        along(ends, 0.0, &mut |sample, level| {
                            (sample.height, sample.outlet) = (level, outlet.filter(|_| takes(level)))
                        });
                    }
                }
                Feature::Way(way, first) => {
                    let (river, stations) = &self.ways[way];
                    // Its own river's may be the very way that it has come by.
                    let below = source.outlets_below - if *river == own { LOW_BANK } else { 0.0 };
                    for pair in group(stations, first).windows(2) {
                        along([pair[0], pair[1]], 0.0, &mut |sample, level| {
                            sample.outlet =
                                sample.outlet.or((level <= below).then_some(Outlet::River(*river as u32, None)));
                        });
                    }
                }
                Feature::Pond(_) => {}
            }
        }
        for (_, pond) in self.ponds_touching(lattice.rect(window)) {
            for (i, sample) in
                samples.iter_mut().enumerate().filter(|(_, it)| it.height < pond.level + LOW_BANK && !it.is_source)
            {
                if pond.covers(lattice, [xs[i % window.width], zs[i / window.width]]) {
                    meet(sample, pond.level, Some(Outlet::Other(Mouth::Ground)));
                }
            }
        }
        samples
    }
}
