//! What the land past the edge must be like, whatever the world was made from.

use super::*;
use crate::terrain::features::Mouth;
use crate::tests::terrain;

const NOISE: &str = r#""tileSize": 900, "segments": 300, "terrain": { "frequency": 0.005, "heightScale": 150 }"#;
const ERODED: &str = r#""tileSize": 1280, "segments": 320, "tiles": [2, 2],
    "terrain": { "frequency": 0.0009, "heightScale": 500, "octaves": 3, "talusPasses": 0 },
    "hydrology": { "resolution": 170, "riverDensity": 2, "riverWidth": 2.5 }"#;

fn surrounded(world: &str) -> (Terrain, Country) {
    let terrain = terrain(&format!("{{ {world} }}"));
    let country = Country::new(&terrain);
    (terrain, country)
}

/// The mean over some columns of how much the ground bends from west to east.
fn bend(field: &Field, columns: impl Iterator<Item = i32>) -> f32 {
    let at = |x, z| (field.at(x - 1, z) - 2.0 * field.at(x, z) + field.at(x + 1, z)).abs();
    let bends: Vec<f32> =
        columns.flat_map(|x| (field.window.z..field.window.end()[1]).map(move |z| at(x, z))).collect();
    bends.iter().sum::<f32>() / bends.len() as f32
}

#[test]
fn the_world_is_unchanged_and_its_edge_leaves_no_seam_or_mirror_image() {
    let edited =
        format!(r#"{NOISE}, "edits": [{{ "type": "mountain", "center": [-450, 0], "radius": 150, "height": 90 }}]"#);
    for (world, level) in [(NOISE, 0), (NOISE, 2), (ERODED, 0), (ERODED, 3), (&edited, 0)] {
        let (terrain, country) = surrounded(world);
        let inside = inside(terrain.lattice(), level);
        let (field, last) = (country.heights(&terrain, inside.grow(inside.width as i32 / 2)), inside.end()[0] - 1);
        assert!(field.extract(inside) == terrain.heights(inside));

        let band = field.extract(Window { z: 0, height: inside.height, ..field.window });
        let (seam, usual) =
            (bend(&band, [-1, 0, last, last + 1].into_iter()), bend(&band, (2..8).chain(last - 7..last - 1)));
        assert!(seam < 1.6 * usual, "{seam} against {usual} at level {level}");

        let apart = |a: i32, b: i32| (0..=last).map(|z| (band.at(a, z) - band.at(b, z)).abs()).sum::<f32>();
        let far = last / 4;
        assert!(
            apart(-far, far) + apart(last + far, last - far) > 0.4 * (apart(0, 2 * far) + apart(last, last - 2 * far))
        );
    }
}

#[test]
fn the_country_is_as_high_and_as_rough_as_the_world() {
    for world in [NOISE, ERODED] {
        let (terrain, country) = surrounded(world);
        let inside = inside(terrain.lattice(), 2);
        let width = inside.width as i32;
        let north = Window::between([-2 * width, -2 * width], [3 * width, 0], 2);
        let [own, beyond] = [inside, north].map(|window| {
            let mut field = country.heights(&terrain, window);
            let bend = bend(&field, window.x + 1..window.end()[0] - 1);
            field.values.sort_by(f32::total_cmp);
            [bend, field.values[window.len() * 19 / 20] - field.values[window.len() / 20]]
        });
        assert!((0..2).all(|i| (0.7..1.3).contains(&(beyond[i] / own[i]))), "{beyond:?} against {own:?}");
    }
}

#[test]
fn any_cut_gives_the_same_country() {
    let (terrain, country) = surrounded(ERODED);
    let measure = |window: Window| {
        let samples = Scenery::new(&terrain, Some(&country), window).measure();
        let water = samples.water.unwrap();
        [samples.heights, water.shore, water.sediment].map(|values| Field { window, values })
    };
    let whole = Window::between([-256, -128], [385, 129], 1);
    let expected = measure(whole);
    for (x, z) in (-256..384).step_by(128).flat_map(|x| [(x, -128), (x, 0)]) {
        let window = Window { x, z, width: 129, height: 129, level: 1 };
        for (part, whole) in measure(window).iter().zip(&expected) {
            let mut pairs = part.values.iter().zip(whole.extract(window).values);
            assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-3), "at {window:?}");
        }
    }
}

#[test]
fn rivers_and_forests_carry_on() {
    let (terrain, country) = surrounded(&format!(r#"{ERODED}, "forest": {{ "density": 50 }}"#));
    let lattice = terrain.lattice();
    let river = terrain.features().rivers.iter().find(|river| river.mouth == Mouth::Edge).unwrap();
    let [x, surface, z] = river.points[river.points.len() - 1];
    let mouth = [(0, x), (1, z)].map(|(axis, at)| lattice.index(axis, at.into(), 0) as i32);
    let window = Window::between(mouth, mouth, 0).grow(60);
    let scenery = Scenery::new(&terrain, Some(&country), window);
    let (samples, past) = (scenery.measure(), past_edge(lattice, window));
    let shore = &samples.water.as_ref().unwrap().shore;
    for metres in (4..120).step_by(4) {
        let mut wet = (0..window.len()).filter(|&i| past[i] == metres as f32 && shore[i] < 0.0);
        assert!(wet.any(|i| samples.heights[i] - shore[i] <= surface + 0.01), "dry {metres} m past the edge");
    }

    let trees = |window: Window| {
        let (scenery, forest) = (Scenery::new(&terrain, Some(&country), window), &terrain.scatter_layers()[0]);
        let plot = scenery.plot(Rect::EVERYWHERE).unwrap();
        plot.instances(forest, &plot.mask(forest), 1.0).len() as f32 / window.len() as f32
    };
    let share = trees(Window::between([-320, -320], [481, 0], 2)) / trees(inside(lattice, 2));
    assert!((0.6..1.6).contains(&share), "{share}");
}

#[test]
fn odd_worlds_have_a_country() {
    for world in [
        r#""segments": 1"#,
        r#""segments": 2, "tiles": [1, 200], "terrain": {}"#,
        r#""segments": 97, "tiles": [30, 1], "terrain": {}, "hydrology": { "resolution": 64, "riverDensity": 10 }"#,
        r#""tileSize": 50000000, "segments": 40, "terrain": {}, "hydrology": {}"#,
        r#""segments": 65, "terrain": {}, "hydrology": { "seaLevel": 20 }"#,
    ] {
        let (terrain, country) = surrounded(world);
        for (first, level) in [(-128, 0), (0, 0), (0, 3), (-128, 9)] {
            let window = Window { x: first, z: first, width: 129, height: 129, level };
            let samples = Scenery::new(&terrain, Some(&country), window).measure();
            assert!(samples.heights.iter().all(|height| height.is_finite()), "{world}");
        }
    }
}
