//! The way from one place to another along a world's trails and roads.

use glam::{DVec2, Vec3, Vec3Swizzles};

use crate::terrain::features::RoadLine;

/// The most metres from a walker to the way, from the way to a goal, and between two ways that meet.
const TO_WAY: f64 = 40.0;
const FROM_WAY: f64 = 150.0;
const MEETING: f64 = 3.0;

/// The number of a line's point that is nearest to a place, if that is within `reach`.
fn nearest(line: &[DVec2], to: DVec2, reach: f64) -> Option<usize> {
    let away = |index: &usize| line[*index].distance_squared(to);
    (0..line.len()).min_by(|a, b| away(a).total_cmp(&away(b))).filter(|index| away(index) < reach * reach)
}

fn between(line: &[DVec2], from: usize, to: usize) -> Vec<DVec2> {
    let mut part = line[from.min(to)..=from.max(to)].to_vec();
    if from > to {
        part.reverse();
    }
    part
}

/// The shortest that changes from one line to another at most once.
pub(crate) fn way(roads: &[RoadLine], from: DVec2, to: DVec2) -> Option<Vec<DVec2>> {
    let plan = |road: &RoadLine| road.points.iter().map(|&point| Vec3::from(point).xz().as_dvec2()).collect();
    let lines: Vec<Vec<_>> = roads.iter().map(plan).collect();
    let near = |at: DVec2, reach: f64| lines.iter().filter_map(move |line| Some((line, nearest(line, at, reach)?)));
    let joined = |(first, start): (&Vec<DVec2>, usize), (second, end): (&Vec<DVec2>, usize)| {
        // Back from the goal, to where its line first meets the other.
        let mut back = (0..second.len()).flat_map(|step| [end.checked_sub(step), Some(end + step)]).flatten();
        let (change, met) = back.find_map(|index| Some((index, nearest(first, *second.get(index)?, MEETING)?)))?;
        Some([between(first, start, met), between(second, change, end)].concat())
    };
    let ways = near(from, TO_WAY).flat_map(|start| near(to, FROM_WAY).filter_map(move |end| joined(start, end)));
    let length = |way: &Vec<DVec2>| way.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>();
    ways.min_by(|a, b| length(a).total_cmp(&length(b)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::RoadKind;

    #[test]
    fn the_way_from_one_branch_to_another_turns_at_their_fork() {
        let branch = |side: f32| {
            let points =
                (0..200_u8).map(f32::from).map(|step| [side * (step - 100.0).max(0.0), 0.0, step].map(|it| 5.0 * it));
            RoadLine { name: String::new(), kind: RoadKind::Trail, width: 1.0, points: points.collect() }
        };
        let (roads, tip) = ([branch(1.0), branch(-1.0)], DVec2::new(495.0, 995.0));
        let found = way(&roads, tip, tip.with_x(-495.0)).unwrap();
        assert_eq!((found[0], found[99], found.len()), (tip, DVec2::new(0.0, 500.0), 200));
        assert!(way(&roads, DVec2::new(200.0, 0.0), tip).is_none());
    }
}
