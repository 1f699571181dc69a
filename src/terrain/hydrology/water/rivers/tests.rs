//! The forms of rivers, in straight valleys of known grades.

use crate::terrain::Window;
use crate::terrain::grid::curve::distance;
use crate::{Terrain, World};

const LENGTH: f32 = 4096.0;

/// A valley that falls to the east, with these grades over equal stretches of its floor.
fn valley(grades: &[f32], width: f32, forms: &str) -> Terrain {
    const SAMPLES: [usize; 2] = [257, 65];
    let grade = |x: usize| grades[x * grades.len() / SAMPLES[0]];
    let floor: Vec<f32> = (0..SAMPLES[0]).map(|x| (x..SAMPLES[0]).map(|x| 16.0 * grade(x)).sum()).collect();
    let side = |z: usize| {
        let aside = 16.0 * z.abs_diff(SAMPLES[1] / 2) as f32;
        0.012 * aside + 1.5 * (aside - width / 2.0).max(0.0)
    };
    let heights: Vec<f32> = (0..SAMPLES[1]).flat_map(|z| floor.iter().map(move |floor| floor + side(z))).collect();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("valley.f32"), bytemuck::cast_slice(&heights)).unwrap();
    let text = format!(
        r#"{{ "tileSize": 1024, "segments": 1024, "tiles": [4, 1],
            "heightmap": {{ "path": "valley.f32", "size": {SAMPLES:?}, "cellSize": 16 }},
            "hydrology": {{ "strength": 0, "resolution": 130, "riverWidth": 2, "riverForms": {{ {forms} }} }} }}"#
    );
    Terrain::build(&World { folder: folder.path().into(), ..World::parse(&text).unwrap() }).unwrap()
}

/// The run and the drop of each piece of the main river, with its upper end.
fn pieces(terrain: &Terrain) -> impl Iterator<Item = (f32, f32, [f32; 3])> {
    let piece = |pair: &[[f32; 3]]| {
        let [a, b] = [pair[0], pair[1]];
        (distance([a[0], a[2]], [b[0], b[2]]), a[1] - b[1], a)
    };
    terrain.features().rivers[0].points.windows(2).map(piece)
}

/// The river's length over the valley's, in the valley's lower half.
fn sinuosity(terrain: &Terrain) -> f32 {
    pieces(terrain).filter(|piece| piece.2[0] > 0.0).map(|piece| piece.0).sum::<f32>() / (LENGTH / 2.0)
}

#[test]
fn a_slow_river_loops_unevenly_within_its_valley_and_a_quick_one_does_not() {
    let slow = valley(&[0.003], 400.0, "");
    assert!((1.3..3.0).contains(&sinuosity(&slow)), "{}", sinuosity(&slow));
    let points = &slow.features().rivers[0].points;
    assert!(points.iter().all(|point| point[2].abs() < 210.0));
    assert!(points.windows(2).any(|pair| pair[1][0] < pair[0][0]), "no loop turns back up the valley");
    let apexes = points.windows(3).filter(|p| p[1][0] > 0.0 && p[1][2] > p[0][2] && p[1][2] >= p[2][2]);
    let swings: Vec<f32> = apexes.map(|p| p[1][2]).collect();
    let spread = swings.iter().fold(f32::MIN, |a, &b| a.max(b)) - swings.iter().fold(f32::MAX, |a, &b| a.min(b));
    assert!(swings.len() > 5 && spread > 20.0, "{swings:?}");

    assert!(sinuosity(&valley(&[0.1], 400.0, "")) < 1.15);
    assert!(sinuosity(&valley(&[0.003], 400.0, r#""meanders": 0"#)) < 1.05);
}

#[test]
fn a_steep_stream_drops_in_steps_between_deep_pools() {
    let share_in_steps = |terrain: &Terrain| {
        let steps = pieces(terrain).filter(|(run, drop, _)| *drop > 0.4 * run);
        steps.map(|piece| piece.1).sum::<f32>() / pieces(terrain).map(|piece| piece.1).sum::<f32>()
    };
    assert!(share_in_steps(&valley(&[0.12], 0.0, r#""steps": 0"#)) < 0.05);
    let terrain = valley(&[0.12], 0.0, "");
    assert!(share_in_steps(&terrain) > 0.6, "{}", share_in_steps(&terrain));
    let (mut depths, mut boulders) = ([Vec::new(), Vec::new()], 0);
    for (run, drop, [x, y, z]) in pieces(&terrain).filter(|piece| (0.0..1500.0).contains(&piece.2[0])) {
        assert!(drop >= 0.0);
        let Some(water) = terrain.water_at(x.into(), z.into()) else {
            boulders += 1;
            continue;
        };
        assert!((water.surface - y).abs() < 1.5, "{} against {y}", water.surface);
        depths[usize::from(drop > 0.4 * run)].push(water.surface - terrain.height_at(x.into(), z.into()));
    }
    assert!((1..depths[0].len() / 3).contains(&boulders), "{boulders} places are dry");
    let [pools, lips] = depths.map(|depths| depths.iter().sum::<f32>() / depths.len() as f32);
    assert!(pools > 1.2 * lips, "{pools} and {lips}");
}

#[test]
fn a_stream_falls_where_it_leaves_a_hanging_valley() {
    const GRADES: [f32; 16] = {
        let mut grades = [0.02; 16];
        grades[10] = 0.7;
        grades
    };
    let highest = |forms| pieces(&valley(&GRADES, 0.0, forms)).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let (run, drop, [x, ..]) = highest("");
    assert!(drop > 18.0 && drop > 4.0 * run && (460.0..560.0).contains(&x), "{drop} m in {run} m at {x}");
    assert!(highest(r#""falls": 0"#).1 < 18.0);
}

#[test]
fn a_sunken_river_leaves_two_level_benches() {
    let [flat, terraced] =
        [0, 1].map(|amount| valley(&[0.01], 600.0, &format!(r#""meanders": 0, "terraces": {amount}"#)));
    let window = Window { x: 2800, z: 412, width: 800, height: 200, level: 0 };
    let mut counts = [0; 12];
    let lowered = flat.heights(window).values.into_iter().zip(terraced.heights(window).values);
    lowered.for_each(|(before, after)| counts[((2.0 * (before - after)) as usize).min(11)] += 1);
    let is_peak =
        |bin: &usize| counts[*bin] > 4000 && counts[*bin] > counts[bin - 1] && counts[*bin] >= counts[bin + 1];
    assert!(counts[0] > 4000 && (1..11).filter(is_peak).count() == 2, "{counts:?}");
}
