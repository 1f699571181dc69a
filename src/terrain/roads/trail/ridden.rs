//! A trail's tread is worn in before the edits and moves with them. So do its line and its bridges.

use crate::foundation::math::lerp;
use crate::terrain::features::{Bridge, RoadLine};
use crate::terrain::grid::curve::distance;
use crate::terrain::roads::Roads;
use crate::terrain::soundings::Soundings;
use crate::world::RoadKind;

/// All the lines and bridges, with those of trails on the edited ground.
pub(in crate::terrain) struct RiddenTrails {
    pub lines: Vec<RoadLine>,
    pub bridges: Vec<Bridge>,
}

fn level([x, _, z]: [f32; 3]) -> [f32; 2] {
    [x, z]
}

impl RiddenTrails {
    /// `None` if no edit has moved any.
    pub fn of(roads: &Roads, soundings: &Soundings) -> Option<Self> {
        let (mut lines, mut bridges) = (roads.lines.clone(), roads.bridges.clone());
        for line in lines.iter_mut().filter(|line| line.kind == RoadKind::Trail) {
            let places: Vec<_> = line.points.iter().copied().map(level).collect();
            let edited = soundings.edited_along(&places, 1.0);
            let moved = || (0..places.len()).filter(|&index| edited[index]);
            soundings.prepare(moved().map(|index| (0, places[index])));
            let laid = line.points.clone();
            for index in moved() {
                let [natural, edited] = soundings.at(0, places[index]);
                line.points[index][1] += edited - natural;
            }
            for (bridge, original) in
                bridges.iter_mut().zip(&roads.bridges).filter(|(it, _)| it.kind == RoadKind::Trail)
            {
                let [Some(first), Some(last)] = original.ends.map(|end| laid.iter().position(|&point| point == end))
                else {
                    continue;
                };
                bridge.ends = [line.points[first], line.points[last]];
                // The deck stays straight, whatever has become of the ground under it.
                let [start, end] = [first, last].map(|index| line.points[index][1] - laid[index][1]);
                for index in first..last {
                    let along =
                        distance(places[first], places[index]) / distance(places[first], places[last]).max(1e-3);
                    line.points[index][1] = laid[index][1] + lerp(start, end, along);
                }
            }
        }
        (lines != roads.lines).then_some(Self { lines, bridges })
    }
}
