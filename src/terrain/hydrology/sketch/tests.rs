use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::verdict::{overlap, shore_of};
use crate::foundation::dice::Dice;
use crate::terrain::features::Mouth;
use crate::terrain::grid::shore::Shore;
use crate::terrain::hydrology::ways_down;
use crate::world::Point;
use crate::{Terrain, World};

fn built(land: &str, seed: u32, sketch: &Value) -> Terrain {
    let mut world = World::load(land).unwrap();
    world.set_all(&[format!("seed={seed}"), format!("sketch={sketch}"), "roads=[]".into()]).unwrap();
    Terrain::build(&world).unwrap()
}

/// A peak, a ridge, a lake and a river that leaves it, turned and bent at random, and far enough apart to be met.
fn drawn(dice: &mut Dice) -> Value {
    let (turn, shift) = (Vec2::from_angle(dice.between(0.0, 6.3)), dice.direction().xz() * 700.0);
    let mut at =
        |x: f32, z: f32, stray: f32| (shift + turn.rotate(Vec2::new(x, z) + dice.direction().xz() * stray)).round();
    let peak = at(0.0, -2600.0, 300.0);
    let ridge: Vec<_> = [-1200.0, 200.0, 1600.0, 3000.0].map(|z| at(2500.0, z, 400.0)).into();
    let lake: Vec<_> = (0..7_u8)
        .map(|it| Vec2::from_angle(0.9 * f32::from(it)) * Vec2::new(450.0, 650.0))
        .map(|it| at(it.x, it.y, 130.0))
        .collect();
    let river: Vec<_> = [(500.0, 50.0), (1500.0, 300.0), (2600.0, 400.0), (3900.0, 400.0)]
        .map(|(z, stray)| at(-100.0, z, stray))
        .into();
    let points = |line: Vec<Vec2>| json!([{ "points": line.iter().map(Vec2::to_array).collect::<Vec<_>>() }]);
    let peaks = json!([{ "position": peak.to_array(), "height": dice.between(1500.0, 2400.0), "sharpness": dice.between(0.0, 1.0) }]);
    json!({ "peaks": peaks, "ridges": points(ridge), "lakes": points(lake), "rivers": points(river) })
}

/// Places all along a line, each with the way across it.
fn along(points: &[Point]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let ends = points.array_windows().map(|ends: &[Point; 2]| ends.map(|it| glam::DVec2::from(it.0).as_vec2()));
    ends.flat_map(|[from, to]| {
        (1..8_u8).map(move |step| (from.lerp(to, f32::from(step) / 8.0), (to - from).normalize().perp()))
    })
}

/// What is not as the sketch has it, measured on the finished ground and water.
fn faults(terrain: &Terrain) -> Vec<String> {
    let (sketch, lattice, features) =
        (terrain.document().sketch.as_ref().unwrap(), terrain.lattice(), terrain.features());
    let (mut faults, height) = (terrain.warnings(), |at: Vec2| terrain.height_at(at.x.into(), at.y.into()));
    for peak in &sketch.peaks {
        let window = lattice.covering(crate::Rect::around(&[peak.position], 300.0), 0);
        let (heights, [xs, zs]) = (terrain.heights(window).values, lattice.axes(window));
        let top = (0..heights.len()).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap();
        let off = Vec2::new(xs[top % xs.len()], zs[top / xs.len()]).as_dvec2().distance(peak.position.0.into());
        faults.extend(
            (off > 100.0 || (f64::from(heights[top]) / peak.height - 1.0).abs() > 0.03)
                .then(|| format!("peak: {} m, {off} m off", heights[top])),
        );
    }
    // Water from 150 m to either side of a ridge does not come across it.
    let (survey, spacing) = (terrain.survey(), lattice.spacing(terrain.survey().window.level) as f32);
    let (ways, corner) = (ways_down(survey, f32::MIN), Vec2::from(lattice.bounds().min.map(|it| it as f32)));
    let place = |cell: usize| {
        corner + Vec2::new((cell % survey.window.width) as f32, (cell / survey.window.width) as f32) * spacing
    };
    for (at, across) in sketch.ridges.iter().flat_map(|ridge| along(&ridge.points)) {
        for side in [across, -across] {
            let start = ((at + side * 150.0 - corner) / spacing).round().as_usizevec2();
            let way =
                std::iter::successors(Some(start.y * survey.window.width + start.x), |&it| Some(ways[it] as usize));
            // It may go round an end.
            let ends = sketch.ridges.iter().flat_map(|ridge| [ridge.points[0], ridge.points[ridge.points.len() - 1]]);
            let is_at_end = |cell: usize| ends.clone().any(|end| place(cell).as_dvec2().distance(end.0.into()) < 150.0);
            let mut way = way.take(30).take_while(|&cell| !is_at_end(cell));
            faults.extend(
                way.any(|cell| (place(cell) - at).dot(side) < -150.0).then(|| format!("ridge: crossed at {at}")),
            );
        }
    }
    for (at, across) in sketch.rivers.iter().flat_map(|river| along(&river.points)) {
        let points = features.rivers.iter().flat_map(|river| &river.points).map(|&it| Vec3::from(it));
        let nearest = points.min_by(|a, b| a.xz().distance(at).total_cmp(&b.xz().distance(at))).unwrap();
        let is_still = (-6..=6_i8)
            .map(|step| at + across * 10.0 * f32::from(step))
            .any(|it| terrain.water_at(it.x.into(), it.y.into()).is_some());
        faults.extend((nearest.xz().distance(at) > 60.0 && !is_still).then(|| format!("river: dry at {at}")));
        let is_valley = [across, -across]
            .iter()
            .all(|&side| (1..8_u8).any(|step| height(at + side * 100.0 * f32::from(step)) > height(at) + 3.0));
        faults.extend(
            (!is_valley && Some(height(at).into()) > features.sea_level).then(|| format!("river: no valley at {at}")),
        );
    }
    faults.extend(
        features
            .rivers
            .iter()
            .any(|river| river.points.array_windows().any(|[a, b]| b[1] > a[1] + 1e-3))
            .then(|| "a river rises".into()),
    );
    for drawn in sketch.lakes.iter().map(|lake| Shore::new(&lake.points)) {
        let found = features.lakes.iter().enumerate().find(|(_, lake)| overlap(&drawn, &shore_of(lake)) >= 0.75);
        let flows_out = |(number, lake): (usize, &crate::terrain::features::Lake)| {
            features
                .rivers
                .iter()
                .any(|river| (river.points[0][1] - lake.level).abs() < 1.5 && river.mouth != Mouth::Lake(number))
        };
        faults.extend((!found.is_some_and(flows_out)).then(|| format!("lake: {:?}", found.map(|_| "no outflow"))));
    }
    faults
}

#[test]
fn sketches_drawn_at_random_are_met_on_any_seed() {
    let count = std::env::var("SKETCHES").map_or(4, |count| count.parse().unwrap());
    let unmet = (0..count).map(|number| (number, drawn(&mut Dice(977 * number)))).filter_map(|(number, sketch)| {
        Some(faults(&built("alps", 100 + number, &sketch)))
            .filter(|it| !it.is_empty())
            .map(|faults| format!("{number} {sketch} {faults:?}"))
    });
    assert_eq!(unmet.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_island_takes_the_coast_that_is_drawn() {
    let coast = json!([{ "points": [[-5000, -1500], [5000, -1500], [5000, 1500], [-5000, 1500]] }]);
    let terrain = built("island", 3, &json!({ "coasts": coast, "peaks": [{ "position": [3000, 0], "height": 700 }] }));
    assert_eq!(faults(&terrain), [""; 0]);
    for (x, z, is_land) in [(-4300.0, 0.0, true), (0.0, 900.0, true), (0.0, 2100.0, false), (0.0, -2100.0, false)] {
        assert_eq!(terrain.height_at(x, z) > 0.0, is_land, "{x} {z}");
    }
}

#[test]
fn a_sketch_that_cannot_be_met_says_which_stroke_and_why() {
    let sketch = json!({
        "peaks": [{ "position": [-3000, 100], "height": 2500 }, { "position": [9000, 0] }],
        "ridges": [{ "points": [[2000, -2000], [2000, 2000]] }],
        "rivers": [{ "points": [[-4000, 0], [6100, 0]] }],
        "lakes": [{ "points": [[0, 4000], [50, 4000], [0, 4050]] }],
    });
    let warnings = built("alps", 1, &sketch).warnings();
    let expected = [
        ("peaks[0]", "rivers[0] is only"),
        ("peaks[1]", "outside"),
        ("ridges[0]", "rivers[0] is only"),
        ("lakes[0]", "too small"),
    ];
    assert!(
        warnings.len() == 4
            && warnings.iter().zip(expected).all(|(it, (key, why))| it.contains(key) && it.contains(why)),
        "{warnings:#?}"
    );
}
