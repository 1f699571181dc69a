//! Properties of the whole pipeline.

use serde_json::Value;

use super::*;
use crate::tests::terrain;

/// Large enough that windows are baked on demand, with every kind of halo.
const BUSY: &str = r#"{
    "tileSize": 400, "segments": 600, "tiles": [2, 2], "terrain": { "heightScale": 90 },
    "layers": [
        { "type": "mountain", "center": [-380, -370], "radius": 60, "height": 40, "roughness": 0.6 },
        { "type": "crater", "center": [-370, -360], "radius": 25, "depth": 9, "floorRadius": 6, "rimHeight": 2 },
        { "type": "noise", "kind": "cellular", "mask": { "slope": { "min": 20, "feather": 8 }, "altitude": { "max": 0.8, "feather": 0.2 } } },
        { "type": "talus", "angle": 25, "passes": 5, "mask": { "circle": { "center": [-350, -350], "radius": 40 }, "feather": 10 } },
        { "type": "scatter", "count": 300, "landform": { "type": "plateau", "radius": 12, "height": 3 } }
    ],
    "edits": [
        { "type": "sculpt", "tool": "smooth", "radius": 14, "points": [[-360, -350], [-350, -345]] },
        { "type": "paint", "material": 10, "radius": 5, "points": [[-390, -390], [-330, -340]] },
        { "type": "plant", "radius": 30, "points": [[-340, -380]] }
    ],
    "roads": [{ "kind": "trail", "relax": true, "waypoints": [[-395, -330], [-330, -390]] }],
    "forest": { "density": 900 }
}"#;

fn everything(terrain: &Terrain) -> Vec<f32> {
    terrain.bake(terrain.bounds()).unwrap().heights
}

fn sorted(mut trees: Vec<Instance>) -> Vec<Instance> {
    trees.sort_by(|a, b| a.position.partial_cmp(&b.position).unwrap());
    trees
}

#[test]
fn heights_match_values_recorded_from_three_js() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../../tests/data/threejs-heights.json")).unwrap();
    for case in cases {
        let terrain = terrain(&case["world"].to_string());
        let (heights, scale) = (everything(&terrain), terrain.document().terrain.as_ref().unwrap().height_scale);
        for (index, expected) in serde_json::from_value::<Vec<(usize, f32)>>(case["heights"].clone()).unwrap() {
            assert!(
                (heights[index] - expected).abs() < 0.0002 * scale as f32,
                "{} at {index} of {}",
                heights[index],
                case["world"]
            );
        }
    }
}

#[test]
fn any_cut_and_thread_count_gives_the_same_heights_materials_and_trees() {
    let whole_window = Window::between([0, 0], [300, 280], 0);
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let whole = pool(3).install(|| terrain(BUSY).heights(whole_window.grow(1)));
    let terrain = pool(1).install(|| terrain(BUSY));
    let ids = |heights: &Field, window| Field {
        window,
        values: terrain
            .ids_and_colors(&terrain.measure(heights, &every_sample(window)))
            .0
            .into_iter()
            .map(f32::from)
            .collect(),
    };
    let whole_ids = ids(&whole, whole_window);
    for (first, end) in [([0, 0], [1, 1]), ([17, 3], [90, 77]), ([60, 55], [61, 200]), ([131, 0], [300, 33])] {
        let window = Window::between(first, end, 0);
        let part = terrain.heights(window.grow(1));
        assert_eq!(part, whole.extract(window.grow(1)));
        assert_eq!(ids(&part, window), whole_ids.extract(window));
    }
    let strip = |west, east| terrain.trees(Rect { min: [west, -400.0], max: [east, -250.0] });
    assert!(strip(-400.0, -250.0).len() > 200);
    assert_eq!(sorted([strip(-400.0, -341.3), strip(-341.3, -250.0)].concat()), sorted(strip(-400.0, -250.0)));
}

#[test]
fn the_forest_meets_its_count_and_its_rules() {
    for (size, segments, count) in [(900, 512, 100_000), (200, 191, 30_000), (2400, 1200, 60_000)] {
        let terrain = terrain(&format!(
            r#"{{ "tileSize": {size}, "segments": {segments}, "terrain": {{ "frequency": 0.0065, "heightScale": 150 }}, "forest": {{ "count": {count} }} }}"#
        ));
        let trees = terrain.trees(terrain.bounds());
        assert!((trees.len() as f64 / f64::from(count) - 1.0).abs() < 0.02, "{} of {count}", trees.len());
        let [low, high] = terrain.ground.altitudes();
        for Instance { position: [x, y, z], .. } in trees.into_iter().step_by(97) {
            let ground = terrain.sample_height(x.into(), z.into()).unwrap();
            assert!((y + 0.4 - ground).abs() < 1e-3);
            assert!((0.11..0.47).contains(&((ground - low) / (high - low))));
        }
    }
}

#[test]
fn landforms_give_exactly_their_height_and_nothing_from_their_radius_out() {
    let world = |layers: &str| terrain(&format!(r#"{{ "tileSize": 200, "segments": 200, "layers": [{layers}] }}"#));
    let mountain = world(r#"{ "type": "mountain", "center": [10, -20], "radius": 40, "height": 25, "roughness": 1 }"#);
    let crater = world(r#"{ "type": "crater", "center": [10, -20], "radius": 40, "depth": 8, "rimHeight": 2 }"#);
    assert_eq!(mountain.sample_height(10.0, -20.0), Some(25.0));
    assert_eq!(crater.sample_height(10.0, -20.0), Some(-8.0));
    for (x, z) in [(50.0, -20.0), (34.0, 12.0), (-30.0, -60.0)] {
        assert_eq!((mountain.sample_height(x, z), crater.sample_height(x, z)), (Some(0.0), Some(0.0)));
    }
    assert!(crater.sample_height(35.0, -20.0).unwrap() > 1.9);
}

#[test]
fn floors_and_tops_are_level_on_sloping_ground() {
    let noise = r#""tileSize": 200, "segments": 200, "terrain": {}"#;
    let middle = terrain(&format!("{{ {noise} }}")).sample_height(0.0, 0.0).unwrap();
    for (layer, rise) in [
        (r#""type": "crater", "depth": 8, "floorRadius": 8"#, -8.0),
        (r#""type": "plateau", "height": 15"#, 15.0),
        (r#""type": "flatten", "radius": 20"#, 0.0),
    ] {
        let terrain = terrain(&format!(r#"{{ {noise}, "layers": [{{ {layer} }}] }}"#));
        for (x, z) in [(0.0, 0.0), (5.0, 3.0), (-4.0, -6.0)] {
            assert_eq!(terrain.sample_height(x, z), Some(middle + rise), "{layer}");
        }
    }
}

#[test]
fn blends_strength_and_masks_limit_a_layer() {
    let height = |options: &str, x| {
        let layers =
            format!(r#"{{ "type": "flatten", "height": 10 }}, {{ "type": "mountain", "height": 25, {options} }}"#);
        terrain(&format!(r#"{{ "segments": 200, "layers": [{layers}] }}"#)).sample_height(x, 0.0).unwrap()
    };
    assert_eq!(height(r#""strength": 0.5"#, 0.0), 22.5);
    assert_eq!(height(r#""enabled": false"#, 0.0), 10.0);
    assert_eq!([height(r#""blend": "max""#, 0.0), height(r#""blend": "max""#, 30.0)], [25.0, 10.0]);
    assert_eq!(height(r#""blend": "min""#, 0.0), 10.0);
    assert_eq!(height(r#""blend": "replace", "base": -30"#, 0.0), -5.0);
    let triangle = r#""mask": { "polygon": [[-5, -5], [5, -5], [0, 9]] }"#;
    assert_eq!([height(triangle, 0.0), height(triangle, 6.0)], [35.0, 10.0]);
    assert_eq!(height(r#""mask": { "slope": { "min": 5 } }"#, 0.0), 10.0);
}

#[test]
fn an_edit_confined_to_a_tile_leaves_its_neighbours_alone() {
    let world = |edits: &str| {
        terrain(&format!(r#"{{ "tiles": [3, 1], "segments": 100, "terrain": {{}}, "edits": [{edits}] }}"#))
    };
    let (before, after) = (world(""), world(r#"{ "type": "mountain", "tile": 0, "center": [-110, 0], "radius": 90 }"#));
    let neighbour = before.lattice().tile_window(1).grow(1);
    assert_eq!(before.heights(neighbour), after.heights(neighbour));
    assert!(after.height_at(-130.0, 0.0) > before.height_at(-130.0, 0.0) + 10.0);
    let tile = |index| before.lattice().rect(before.lattice().tile_window(index));
    assert_ne!(before.stamp(tile(0)), after.stamp(tile(0)));
    assert_eq!(before.stamp(tile(2)), after.stamp(tile(2)));
}

#[test]
fn differences_cover_every_changed_sample() {
    let world = |dabs: &str| {
        let later = r#"{ "type": "plateau", "center": [12, 0], "radius": 30 }, { "type": "sculpt", "tool": "smooth", "radius": 20, "points": [[40, 0]] }"#;
        World::parse(&format!(
            r#"{{ "terrain": {{}}, "edits": [{{ "type": "sculpt", "radius": 6, "points": [{dabs}] }}, {later}] }}"#
        ))
        .unwrap()
    };
    let old = Terrain::build(&world("[-80, -80], [5, 0]")).unwrap();
    let new =
        Terrain::build_with(&world("[-80, -80], [5, 0], [10, 0]"), &Build { previous: Some(&old), ..Build::default() })
            .unwrap();
    let changed = new.differences(&old).unwrap();
    assert!(!changed.iter().any(|rect| rect.contains(-80.0, -80.0)));
    let [xs, zs] = new.lattice().axes(new.lattice().whole(0));
    let differing: Vec<_> =
        everything(&old).into_iter().zip(everything(&new)).enumerate().filter(|(_, (a, b))| a != b).collect();
    assert!(differing.len() > 1000);
    for (index, _) in differing {
        assert!(changed.iter().any(|rect| rect.contains(xs[index % xs.len()].into(), zs[index / xs.len()].into())));
    }
}

#[test]
fn a_hole_has_no_height_and_no_trees() {
    let terrain = terrain(r#"{ "tileSize": 30, "grid": ["gg", "g."], "forest": { "count": 2000, "altitudeMin": 0 } }"#);
    assert_eq!([terrain.sample_height(10.0, 10.0), terrain.sample_height(0.0, 10.0)], [None, Some(0.0)]);
    assert_eq!(terrain.sample_slope(-10.0, 10.0), Some(1.0));
    let trees = terrain.trees(terrain.bounds());
    assert!(trees.len() > 1900 && trees.iter().all(|tree| tree.position[0] <= 0.0 || tree.position[2] <= 0.0));
}

#[test]
fn a_low_hill_is_meadow_and_paint_overrides_the_rules_until_erased() {
    let paint = r#"{ "type": "paint", "material": 5, "radius": 10, "points": [[0, 0], [40, 0]] }, { "type": "paint", "radius": 5, "points": [[40, 0]] }"#;
    let terrain = terrain(&format!(
        r#"{{ "segments": 200, "layers": [{{ "type": "mountain", "height": 10 }}], "edits": [{paint}] }}"#
    ));
    let window = terrain.lattice().whole(0);
    let (ids, _) = terrain.ids_and_colors(&terrain.samples(window));
    let id = |x: usize, z: usize| ids[(100 + z) * 201 + 100 + x];
    assert_eq!([id(20, 0), id(20, 9)], [5, 5]);
    assert!(id(20, 11) <= 2 && id(40, 0) <= 2);
    assert!(ids.iter().all(|&id| id <= 2 || id == 5));
}

#[test]
fn a_floor_between_samples_is_warned_of_with_the_segments_needed() {
    let terrain = terrain(
        r#"{ "tileSize": 200, "segments": 20, "layers": [{ "type": "crater", "radius": 60, "floorRadius": 2 }] }"#,
    );
    assert!(terrain.warnings()[0].contains("`segments` to 100"), "{:?}", terrain.warnings());
}

#[test]
fn keys_that_come_to_nothing_are_warned_of() {
    let warnings = |keys| terrain(&format!("{{ segments: 32, terrain: {{}}, {keys} }}")).warnings().join("\n");
    assert_eq!(warnings("forest: { density: 100 }"), "");
    assert!(warnings("forest: { density: 100, mask: { height: { min: 9000 } } }").contains("no ground suits trees"));
    assert!(warnings("materials: [{ mask: { slope: { min: 5 } } }]").contains("materials[0].mask has no effect"));
}
