//! What water must do, on small worlds.

use super::skeleton::flow::{Flow, Routing};
use super::*;
use crate::foundation::math::{hash, unit};
use crate::terrain::Terrain;
use crate::terrain::features::Mouth;
use crate::tests::terrain;
use crate::world::Stage;
use crate::{Instance, World};

/// Two levels finer than its skeleton, with a layer too small for that to show.
fn text(seed: u32, hydrology: &str, rest: &str) -> String {
    format!(
        r#"{{ "seed": {seed}, "tileSize": 1280, "segments": 320, "tiles": [2, 2], {rest}
            "terrain": {{ "frequency": 0.0006, "heightScale": 500, "octaves": 3, "talusPasses": 0 }},
            "layers": [{{ "type": "mountain", "center": [-1100, -1100], "radius": 20, "height": 9 }}],
            "hydrology": {{ "resolution": 170, "riverDensity": 2, "riverWidth": 2.5, {hydrology} }} }}"#
    )
}

fn rebuilt(text: &str, build: Build) -> Terrain {
    Terrain::build_with(&World::parse(text).unwrap(), &build).unwrap()
}

fn was_reused(terrain: &Terrain, stage: Stage) -> bool {
    terrain.stage_times()[stage as usize].is_none()
}

#[test]
fn routing_leads_every_cell_out_and_fills_pits_to_their_lowest_pass() {
    for seed in 0..20 {
        let window = Window::between([0, 0], [19 + seed, 23], 0);
        let heights = tabulate(window, |i| unit(hash(seed as u32, i as i32, 0)));
        let mut flow = Flow::default();
        flow.route(&heights, Routing { chance: 0.6, seed: 1, sea: f32::MIN });
        let outlets: Vec<_> = flow.upstream().filter(|(cell, receiver)| cell == receiver).collect();
        assert!(outlets.iter().all(|outlet| raster::margin(window, outlet.0) == 0));
        assert_eq!(outlets.iter().map(|outlet| flow.areas[outlet.0]).sum::<f32>(), window.len() as f32);

        // The plain twin: flood everything, and let the water down until it stops.
        let mut water = tabulate(window, |i| if raster::margin(window, i) == 0 { heights.values[i] } else { 2.0 });
        for _ in 0..200 {
            for i in 0..window.len() {
                let lowest = raster::neighbours(window, i).map(|j| water.values[j]).fold(water.values[i], f32::min);
                water.values[i] = lowest.max(heights.values[i]);
            }
        }
        let filled = flow.filled(&heights, 0.0);
        assert_eq!(filled, water);
    }
}

#[test]
fn any_cut_and_thread_count_gives_the_same_ground_and_water() {
    ["", r#""riverForms": {}"#, r#""geology": { "thickness": 60 }, "glaciers": {}"#]
        .into_iter()
        .for_each(compare_cuts_and_thread_counts);
}

fn compare_cuts_and_thread_counts(hydrology: &str) {
    let text = text(
        1,
        hydrology,
        r#""roads": [{ "waypoints": [{ "near": [-800, 800] }, { "near": [800, -800] }], "maxGrade": 0.2 }],"#,
    );
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let [one, three] =
        [1, 3].map(|threads| pool(threads).install(|| rebuilt(&text, Build { fresh: true, ..Build::default() })));
    assert!(!one.features().roads.is_empty() && !one.features().rivers.is_empty());
    let measure = |terrain: &Terrain, window: Window| {
        let samples = terrain.samples(window);
        let (water, road) = (samples.water.unwrap(), samples.road.unwrap_or(vec![0.0; window.len()]));
        let current = water.current.iter().map(|current| current[0]).collect();
        [samples.heights, water.shore, water.wetness, current, road].map(|values| Field { window, values })
    };
    let whole = three.lattice().whole(0);
    let expected = pool(3).install(|| measure(&three, whole));
    for (x, z) in
        (0..whole.width as i32).step_by(71).flat_map(|x| (0..whole.height as i32).step_by(97).map(move |z| (x, z)))
    {
        let window = Window { x, z, width: 71, height: 97, level: 0 }.intersect(whole);
        for (part, whole) in measure(&one, window).iter().zip(&expected) {
            assert!(*part == whole.extract(window), "at {window:?}");
        }
    }
}

#[test]
fn coarser_levels_stay_close_to_the_ground() {
    let terrain = terrain(&text(1, "", ""));
    let fine = terrain.heights(terrain.lattice().whole(0));
    for level in 1..5 {
        let coarse = terrain.heights(terrain.lattice().whole(level));
        let exact = fine.decimate(coarse.window).values;
        let error = coarse.values.iter().zip(&exact).map(|(a, b)| (a - b).abs()).sum::<f32>() / exact.len() as f32;
        assert!(f64::from(error) < 0.1 * terrain.lattice().spacing(level), "{error} at level {level}");
    }
}

#[test]
fn rivers_are_wet_never_rise_and_end_in_other_water_or_at_the_edge() {
    let (sea, forms) = (r#""seaLevel": 120"#, r#""riverForms": {}"#);
    for (seed, keys) in [(1, ""), (2, ""), (3, sea), (1, forms), (3, &format!("{sea}, {forms}"))] {
        let terrain = terrain(&text(seed, keys, ""));
        let features = terrain.features();
        assert!(features.rivers.len() > 4);
        assert_eq!(features.rivers.iter().any(|river| river.mouth == Mouth::Sea), keys.contains(sea));
        for river in features.rivers {
            assert!(river.points.windows(2).all(|pair| pair[1][1] <= pair[0][1]));
            assert!(keys.contains(forms) || river.widths.windows(2).all(|pair| pair[1] >= pair[0] - 1e-4));
            let [x, y, z] = river.points[river.points.len() - 1];
            match river.mouth {
                Mouth::Edge => assert!(x.abs().max(z.abs()) > 1279.0),
                Mouth::Ground => panic!("a natural river sinks"),
                Mouth::Sea => assert_eq!(y, 120.0),
                Mouth::Lake(lake) => assert_eq!(y, features.lakes[lake].level),
                Mouth::River(other) => assert!(features.rivers[other].points.contains(&[x, y, z])),
            }
        }
        let gentle = |pair: &&[[f32; 3]]| pair[0][1] - pair[1][1] < 0.2;
        let main = &features.rivers[0];
        for pair in main.points[12.min(main.points.len() - 2)..].windows(2).filter(gentle) {
            let [x, y, z] = pair[0];
            let water =
                terrain.water_at(x.into(), z.into()).unwrap_or_else(|| panic!("dry at {x}, {z} of seed {seed}"));
            assert!((water.surface - y).abs() < 0.5);
            assert!(water.current[0] * (pair[1][0] - x) + water.current[1] * (pair[1][2] - z) >= 0.0);
        }
    }
}

#[test]
fn a_crater_holds_a_level_lake_with_no_trees_in_it() {
    let world = |lakes: f64| {
        terrain(&format!(
            r#"{{ "tileSize": 600, "segments": 400, "forest": {{ "density": 400, "altitudeMin": 0, "altitudeMax": 2, "densityFrequency": 0 }},
                "layers": [{{ "type": "crater", "radius": 150, "depth": 30, "rimHeight": 8 }}],
                "hydrology": {{ "strength": 0, "riverDensity": 0, "lakeCoverage": {lakes}, "resolution": 110 }} }}"#
        ))
    };
    let terrain = world(0.3);
    let [lake] = terrain.features().lakes else { panic!("one lake is expected") };
    assert!((lake.level - 8.0).abs() < 0.5 && terrain.height_at(0.0, 0.0) < -28.0);
    assert!(lake.outline.iter().all(|[x, z]| (75.0..100.0).contains(&x.hypot(*z))));
    for (x, z) in [(0.0, 0.0), (41.3, -20.0), (-60.0, 7.7)] {
        assert!((terrain.water_at(x, z).unwrap().surface - lake.level).abs() < 1e-4);
    }
    assert_eq!([terrain.water_at(120.0, 0.0), terrain.water_at(250.0, 0.0)], [None, None]);
    let trees = terrain.trees(terrain.bounds());
    let is_dry = |&Instance { position: [x, _, z], .. }: &Instance| terrain.water_at(x.into(), z.into()).is_none();
    assert!(trees.len() > 1000 && trees.iter().all(is_dry));
    assert!(world(0.0).features().lakes.is_empty());
}

#[test]
fn a_designed_river_follows_its_points() {
    let terrain = terrain(&text(
        1,
        r#""courses": [{ "name": "Cut", "points": [[-900, 0], [0, 100], [900, 0]], "width": 14 }]"#,
        "",
    ));
    let river = &terrain.features().rivers[0];
    assert_eq!((river.name.as_str(), river.widths[0]), ("Cut", 14.0));
    assert!(river.points.windows(2).all(|pair| pair[1][1] <= pair[0][1]));
    let surfaces = [(-810.0, 10.0), (-450.0, 50.0), (450.0, 50.0), (810.0, 10.0)]
        .map(|(x, z)| terrain.water_at(x, z).unwrap().surface);
    assert!(surfaces.is_sorted_by(|a, b| a >= b));
}

#[test]
fn a_layer_finer_than_the_skeleton_survives() {
    let world = |layers| {
        format!(
            r#"{{ "segments": 400, "layers": [{layers}], "hydrology": {{ "strength": 0, "riverDensity": 0, "resolution": 64 }} }}"#
        )
    };
    let terrain = terrain(&world(r#"{ "type": "mountain", "center": [2, 2], "radius": 1.5, "height": 3 }"#));
    assert!((terrain.height_at(2.0, 2.0) - 3.0).abs() < 0.2 && terrain.height_at(6.0, 6.0).abs() < 0.2);
}

#[test]
fn odd_worlds_build() {
    for world in [
        r#""segments": 1"#,
        r#""segments": 2, "tiles": [1, 200], "terrain": {}"#,
        r#""tileSize": 1, "terrain": { "heightScale": 100000 }, "segments": 30"#,
        r#""tileSize": 50000000, "segments": 40, "terrain": {}"#,
        r#""segments": 33, "grid": ["g.", ".g"], "terrain": {}"#,
    ] {
        for hydrology in [
            r#""relief": 1"#,
            r#""strength": 2, "age": 0, "riverDensity": 10"#,
            r#""seaLevel": 1000"#,
            r#""riverDensity": 10, "riverForms": { "meanders": 3, "falls": 3, "terraces": 2 }"#,
            r#""courses": [{ "points": [[0, 0], [0, 0]] }], "riverForms": {}"#,
            r#""courses": [{ "points": [[0, 0], [0, 0]] }]"#,
        ] {
            let roads = r#""roads": [{ "waypoints": [[0, 0], [0, 0], { "find": "pass" }] }]"#;
            let terrain = terrain(&format!(r#"{{ {world}, "hydrology": {{ {hydrology} }}, {roads} }}"#));
            assert!(
                terrain.heights(terrain.lattice().whole(0)).values.iter().all(|height| height.is_finite()),
                "{world} {hydrology}"
            );
        }
    }
}

#[test]
fn later_stages_reuse_the_skeleton_and_a_preview_is_never_taken_for_it() {
    let text = |rest| text(77, "", rest).replace("170", "330");
    let preview = rebuilt(&text(""), Build { preview: true, ..Build::default() });
    let finished = rebuilt(&text(""), Build { previous: Some(&preview), ..Build::default() });
    assert!(preview.is_preview() && !finished.is_preview() && !was_reused(&finished, Stage::Hydrology));
    assert!(finished.differences(&preview).is_none());
    assert_ne!(finished.stamp(finished.bounds()), preview.stamp(preview.bounds()));
    let (a, b) = (&preview.survey().values, &finished.survey().values);
    assert!(a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>() / (a.len() as f32) < 15.0);

    let roads = r#""roads": [{ "waypoints": [{ "near": [-300, 0] }, { "near": [600, 0] }] }],"#;
    let routed = rebuilt(&text(roads), Build { previous: Some(&finished), ..Build::default() });
    assert!(
        was_reused(&routed, Stage::Hydrology)
            && !was_reused(&routed, Stage::Roads)
            && routed.differences(&finished).is_none()
    );
    let edited = format!(r#"{roads} "edits": [{{ "type": "mountain" }}],"#);
    let edited = rebuilt(&text(&edited), Build { previous: Some(&routed), ..Build::default() });
    assert!(was_reused(&edited, Stage::Roads) && edited.differences(&routed).unwrap().len() == 1);
}

#[test]
fn a_cancelled_build_stops() {
    let build = Build { fresh: true, ..Build::default() };
    let (monitor, world) = (build.monitor.clone(), World::parse(&text(1, "", "")).unwrap());
    monitor.cancel();
    let lattice = Arc::new(Lattice::new(&world.document));
    let params = world.document.hydrology.as_ref().unwrap();
    let flat = Field::filled(Watershed::window(&lattice, params), 0.0);
    assert!(Watershed::new(&lattice, &world.document, params, flat, &[], &build).is_err());
    assert!(matches!(monitor.progress(), ("hydrology", done) if done < 0.1));
}

#[test]
fn the_solver_version_names_one_result() {
    let terrain = terrain(&text(1, "", ""));
    let eroded = &terrain.ground.watershed.as_ref().unwrap().eroded;
    let found = (SOLVER_VERSION, fingerprint(&(&eroded.heights.values, &eroded.sediment.values)));
    assert_eq!(
        found,
        (4, 11_493_809_151_557_506_072),
        "if the change is meant, raise SOLVER_VERSION so that old caches are not read"
    );
}

#[test]
fn a_skeleton_so_coarse_that_its_grid_shows_is_warned_of() {
    let warnings = |size: u32| {
        terrain(&format!("{{ tileSize: {size}, segments: 256, terrain: {{}}, hydrology: {{ resolution: 65 }} }}"))
            .warnings()
    };
    assert!(warnings(3200).is_empty());
    assert!(warnings(6400)[0].contains("100 m apart") && warnings(6400)[0].ends_with("`resolution` to 130 or more"));
}
