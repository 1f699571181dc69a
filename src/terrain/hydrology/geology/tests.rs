//! What a land at true scale must have, on `alps` itself.

use std::sync::LazyLock;

use crate::World;
use crate::terrain::{GroundSamples, Terrain, Window};
use crate::tests::terrain;

static ALPS: LazyLock<Terrain> = LazyLock::new(|| Terrain::build(&World::load("alps").unwrap()).unwrap());

/// The whole world, with samples 8 m apart.
fn samples() -> GroundSamples<'static> {
    let window = ALPS.lattice().whole(3);
    ALPS.samples(window)
}

fn mean(values: &[f32], chosen: impl Fn(usize) -> bool) -> f32 {
    let picked: Vec<f64> = (0..values.len()).filter(|&i| chosen(i)).map(|i| values[i].into()).collect();
    assert!(picked.len() > 500, "only {} samples", picked.len());
    (picked.iter().sum::<f64>() / picked.len() as f64) as f32
}

#[test]
fn hillsides_are_as_steep_as_surveyed_ones() {
    let mut slopes: Vec<f32> = samples().slope().iter().copied().filter(|&slope| slope > 10.0).collect();
    slopes.sort_by(f32::total_cmp);
    let sheer = slopes.iter().filter(|&&slope| slope > 50.0).count() as f32 / slopes.len() as f32;
    assert!((28.0..36.0).contains(&slopes[slopes.len() / 2]), "{}", slopes[slopes.len() / 2]);
    assert!((0.04..0.15).contains(&sheer), "{sheer}");
    let [low, high] = ALPS.survey().range();
    assert!((1800.0..2150.0).contains(&(high - low)), "{low} to {high}");
}

#[test]
fn hard_beds_make_the_cliffs() {
    let samples = samples();
    let (strata, slope) = (samples.water.as_ref().unwrap().strata.as_ref().unwrap(), samples.slope());
    let sheer: Vec<f32> = slope.iter().map(|&slope| f32::from(slope > 50.0)).collect();
    let (hard, soft) = (mean(&sheer, |i| strata[i] > 0.65), mean(&sheer, |i| strata[i] < 0.4));
    assert!(hard > 2.0 * soft, "{hard} of hard beds are cliffs, and {soft} of soft ones");
}

#[test]
fn glaciers_lie_high_and_no_river_runs_over_them() {
    let samples = samples();
    let water = samples.water.as_ref().unwrap();
    let ice = water.ice.as_ref().unwrap();
    let share = ice.iter().filter(|&&ice| ice > 0.5).count() as f32 / ice.len() as f32;
    assert!((0.003..0.05).contains(&share), "{share}");
    let [icy, bare] = [true, false].map(|is_icy| mean(samples.altitude(), |i| (ice[i] > 0.5) == is_icy));
    assert!(icy > 0.5 && icy > bare + 0.15, "ice lies at {icy}, and the rest at {bare}");
    let wet = (0..ice.len()).filter(|&i| ice[i] > 0.99 && water.shore[i] < 0.0).count();
    assert!(wet < 20, "{wet} samples of ice are under water");
}

#[test]
fn ice_has_left_tarns_above_the_valleys() {
    let [low, high] = ALPS.survey().range();
    assert!(ALPS.features().lakes.iter().any(|lake| lake.level > low + 0.3 * (high - low)));
}

#[test]
fn snow_lies_lower_in_the_shade_and_in_the_lee() {
    let samples = samples();
    let (snow, [dx, dz]) = (samples.water.as_ref().unwrap().snow.as_ref().unwrap(), &samples.gradient);
    let near_line = |i: usize| (0.6..0.75).contains(&samples.altitude()[i]) && samples.slope()[i] < 40.0;
    let facing = |rise: &[f32], sign: f32| mean(snow, |i| near_line(i) && sign * rise[i] > 0.4);
    assert!(facing(dz, 1.0) > facing(dz, -1.0) + 0.1, "north and south");
    assert!(facing(dx, -1.0) > facing(dx, 1.0) + 0.03, "east and west, with the wind in the west");
    assert!(mean(snow, |i| samples.altitude()[i] < 0.3) < 0.01);
}

#[test]
fn any_cut_of_the_finest_ground_is_the_same() {
    for first in [[5000, 5100], [8003, 2901], [0, 12_000]] {
        let whole = Window::between(first, first.map(|line| line + 288), 0);
        let expected = ALPS.heights(whole);
        for (offset, size) in [(0, 33), (37, 130), (201, 87)] {
            let part = Window::between(first.map(|line| line + offset), first.map(|line| line + offset + size), 0);
            assert!(ALPS.heights(part) == expected.extract(part), "{part:?}");
        }
    }
}

#[test]
fn flat_tiny_and_drowned_worlds_take_the_keys_too() {
    let massifs = r#"layers: [{ type: "massifs", height: 90, spacing: 300 }]"#;
    let cases = [
        ("segments: 64", ""),
        ("segments: 2", "relief: 500"),
        (&format!("tileSize: 600, segments: 150, {massifs}"), "seaLevel: 40"),
        (&format!("tileSize: 600, segments: 300, {massifs}"), "seaLevel: 4000, resolution: 80"),
        (&format!("tileSize: 600, segments: 150, {massifs}"), "strength: 0, detail: 0"),
    ];
    for (world, water) in cases {
        let keys = "geology: { dip: 60, thickness: 1 }, glaciers: { coverage: 0.5, carving: 2, cap: 0.5 }, coast: { skerries: 1 }, dunes: {}";
        let terrain = terrain(&format!("{{ {world}, hydrology: {{ {keys}, {water} }} }}"));
        let heights = terrain.heights(terrain.lattice().whole(0)).values;
        assert!(heights.iter().all(|height| height.abs() < 1000.0), "{world}, {water}");
    }
}
