use proptest::prelude::*;

use crate::terrain::features::Mouth;
use crate::terrain::{Build, Field, Window};
use crate::tests::{seeded, terrain};
use crate::{Terrain, World};

/// A river that runs south down the middle of a valley, which falls by a metre in fifty.
const VALLEY: &str =
    "tileSize: 400, segments: 400, forest: { density: 400, altitudeMin: 0, altitudeMax: 2, densityFrequency: 0 },
    layers: [{ type: 'waves', amplitude: 20, wavelength: 6283, direction: 0 },
        { type: 'ridge', points: [[0, -900], [0, 900]], width: 600, height: -20 }],
    hydrology: { strength: 0, detail: 0, riverDensity: 0, lakeCoverage: 0, resolution: 110,
        courses: [{ points: [[0, -190], [0, 199]], width: 6 }] }";
/// A lake in a crater on a slope.
const TARN: &str = "tileSize: 400, segments: 400,
    layers: [{ type: 'waves', amplitude: 100, wavelength: 6283, direction: 0 }, { type: 'crater', radius: 90, depth: 20 }],
    hydrology: { strength: 0, detail: 0, riverDensity: 0, lakeCoverage: 0.2, resolution: 110 }";
const HILLS: &str = "tileSize: 768, segments: 384, terrain: { heightScale: 70, frequency: 0.002 },
    hydrology: { resolution: 100, riverDensity: 3, riverWidth: 3, lakeCoverage: 0.05, riverForms: {} }";
const PIT: &str = "{ type: 'crater', radius: 40, depth: 10 }";
const DAM: &str = "{ type: 'mountain', radius: 25, height: 12 }";

fn edited(land: &str, edits: &str, reflow: &str) -> Terrain {
    terrain(&format!("{{ {land}, edits: [{edits}], reflow: '{reflow}' }}"))
}

fn surface(terrain: &Terrain, x: f64, z: f64) -> Option<f32> {
    terrain.water_at(x, z).map(|water| water.surface)
}

/// The heights and the shore of a window.
fn measured(terrain: &Terrain, window: Window) -> (Field, Field) {
    let samples = terrain.samples(window);
    (Field { window, values: samples.heights }, Field { window, values: samples.water.unwrap().shore })
}

/// The most that water stands above dry ground at the next sample, beyond the fall of its own bed.
fn highest_wall(terrain: &Terrain) -> (f32, [i32; 2]) {
    let window = terrain.lattice().whole(0);
    let (heights, shore) = measured(terrain, window);
    let wall = |[x, z]: [i32; 2]| {
        let dry = [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]].into_iter().filter(|&[x, z]| shore.at(x, z) >= 0.0);
        let lowest = dry.map(|[x, z]| heights.at(x, z)).fold(f32::MAX, f32::min);
        (-shore.at(x, z)).min(heights.at(x, z) - shore.at(x, z) - lowest)
    };
    let samples = (0..window.height as i32).flat_map(|z| (0..window.width as i32).map(move |x| [x, z]));
    samples.map(|at| (wall(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn a_hollow_fills_to_its_lip_and_the_river_goes_on() {
    let (natural, dug) = (edited(VALLEY, "", "surface"), edited(VALLEY, PIT, "surface"));
    let (lip, features) = (surface(&natural, 0.0, 36.0).unwrap(), dug.features());
    let [middle, side] = [0.0, 20.0].map(|x| surface(&dug, x, 0.0).unwrap());
    assert!((middle - lip).abs() < 0.3 && (side - middle).abs() < 1e-4, "{middle} and {side}, for {lip}");
    assert_eq!(features.rivers.iter().map(|river| river.mouth).collect::<Vec<_>>(), [Mouth::Lake(0), Mouth::Edge]);
    assert!(
        (features.lakes[0].level - middle).abs() < 1e-4 && dug.lake_cover(0).iter().any(|it| it.contains(20.0, 0.0))
    );
    assert_eq!([-150.0, 150.0].map(|z| surface(&dug, 0.0, z)), [-150.0, 150.0].map(|z| surface(&natural, 0.0, z)));
    assert!(highest_wall(&dug).0 < 0.5 && dug.warnings().is_empty(), "{:?}", (highest_wall(&dug), dug.warnings()));
}

#[test]
fn only_the_key_changes_heights_materials_and_trees() {
    let pond = crate::Rect { min: [-15.0, -15.0], max: [15.0, 15.0] };
    let [plain, bedded] = ["surface", "beds"].map(|reflow| edited(VALLEY, PIT, reflow).trees(pond).len());
    assert!(plain > 0 && bedded == 0, "{plain} and {bedded}");
}

#[test]
fn a_river_leaves_its_bed_for_a_lower_way() {
    let trench = "{ type: 'ridge', points: [[0, 0], [70, 60], [70, 400]], width: 40, height: -25 }";
    let [plain, bedded] = ["surface", "beds"].map(|reflow| edited(VALLEY, trench, reflow));
    for terrain in [&plain, &bedded] {
        let points = terrain.features().rivers.iter().flat_map(|river| &river.points);
        let &[x, y, z] =
            points.filter(|point| point[0] > 50.0).min_by_key(|point| (point[2] - 150.0).abs() as i32).unwrap();
        assert!((z - 150.0).abs() < 4.0 && (surface(terrain, x.into(), z.into()).unwrap() - y).abs() < 0.3);
        assert!(highest_wall(terrain).0 < 0.7, "{:?}", highest_wall(terrain));
    }
    let lowest = |terrain: &Terrain| (60..80).map(|x| terrain.height_at(x.into(), 150.0)).fold(f32::MAX, f32::min);
    assert!(lowest(&bedded) < lowest(&plain) - 0.3);
}

#[test]
fn a_buried_river_is_warned_of_and_can_be_led_round() {
    let buried = edited(VALLEY, DAM, "beds");
    assert!(buried.warnings()[0].contains("buries") && surface(&buried, 0.0, 0.0).is_none(), "{:?}", buried.warnings());
    assert_eq!(
        buried.features().rivers.iter().map(|river| river.mouth).collect::<Vec<_>>(),
        [Mouth::Ground, Mouth::Edge]
    );

    let round = edited(VALLEY, DAM, "detours");
    let beside = (-60..60).filter(|&x| surface(&round, x.into(), 5.0).is_some()).count();
    assert!(round.warnings().is_empty() && beside >= 3 && surface(&round, 0.0, 0.0).is_none(), "{beside}");
    assert!(highest_wall(&round).0 < 1.0, "{:?}", highest_wall(&round));
    assert_eq!(round.features().rivers.iter().map(|river| river.mouth).collect::<Vec<_>>(), [Mouth::Edge]);

    // A dam from side to side leaves no way round, so the water backs up until it runs over.
    let dam = "{ type: 'ridge', points: [[-900, 0], [900, 0]], width: 40, height: 6 }";
    let over = edited(VALLEY, dam, "detours");
    assert!(over.warnings().is_empty() && over.features().lakes.len() == 1 && highest_wall(&over).0 < 1.0);
}

#[test]
fn a_lake_spreads_into_a_pit_and_runs_out_by_a_breach() {
    let natural = edited(TARN, "", "surface");
    let (level, shore) = (
        surface(&natural, 0.0, 0.0).unwrap(),
        (0..90).find(|&z| surface(&natural, 0.0, (-z).into()).is_none()).unwrap(),
    );
    let bay =
        edited(TARN, &format!("{{ type: 'crater', center: [0, -{}], radius: 30, depth: 20 }}", shore + 10), "surface");
    assert!(
        (surface(&bay, 0.0, f64::from(-shore - 15)).unwrap() - level).abs() < 1e-3 && bay.features().lakes.len() == 1
    );

    let breached = edited(TARN, "{ type: 'ridge', points: [[0, 70], [0, 300]], width: 30, height: -4 }", "surface");
    let fallen = surface(&breached, 0.0, 0.0).unwrap();
    assert!(
        (level - 5.0..level - 1.0).contains(&fallen) && breached.features().rivers.last().unwrap().mouth == Mouth::Edge,
        "{level}, then {fallen}"
    );
    assert!([bay, breached].iter().all(|terrain| highest_wall(terrain).0 < 0.7));
}

#[test]
fn trails_and_their_bridges_lie_on_the_edited_ground() {
    let land = format!("{VALLEY}, roads: [{{ kind: 'trail', waypoints: [[-150, 0], [150, 0]] }}]");
    let (natural, moved) =
        (edited(&land, "", "surface"), edited(&land, "{ type: 'mountain', radius: 120, height: -15 }", "surface"));
    let clearances = |terrain: &Terrain| -> Vec<f32> {
        let features = terrain.features();
        let points =
            features.roads[0].points.iter().filter(|point| point[0].abs() > 20.0).chain(&features.bridges[0].ends);
        points.map(|&[x, y, z]| y - terrain.height_at(x.into(), z.into())).collect()
    };
    assert!(moved.features().bridges[0].ends[0][1] < natural.features().bridges[0].ends[0][1] - 10.0);
    assert!(clearances(&moved).iter().zip(clearances(&natural)).all(|(now, before)| (now - before).abs() < 0.01));
}

#[test]
fn a_river_on_level_ground_can_end_in_a_pool() {
    let flat = terrain(
        "{ tileSize: 400, segments: 200, hydrology: { strength: 0, detail: 0, riverDensity: 0, lakeCoverage: 0,
        courses: [{ points: [[-100, 0], [100, 0]], endsInPool: true }] } }",
    );
    let [river] = flat.features().rivers else { panic!() };
    assert!(river.mouth == Mouth::Ground && river.points.iter().all(|&[x, _, z]| x.abs() <= 100.0 && z.abs() < 0.01));
    assert_eq!(
        [(-50.0, 9.0), (98.0, 9.0), (130.0, 0.0)].map(|(x, z)| surface(&flat, x, z).is_some()),
        [false, true, false]
    );
}

/// An edit that is centred on some share of the way along one of the rivers.
fn edit_on_a_river(natural: &Terrain, (kind, river, share, size): (usize, usize, f32, f32)) -> String {
    let points = &natural.features().rivers[river % natural.features().rivers.len()].points;
    let [x, y, z] = points[(share * (points.len() - 1) as f32) as usize];
    [
        format!("{{ type: 'crater', center: [{x}, {z}], radius: {size}, depth: 12, rimHeight: 2 }}"),
        format!("{{ type: 'mountain', center: [{x}, {z}], radius: {size}, height: 15 }}"),
        format!("{{ type: 'flatten', center: [{x}, {z}], radius: {size}, height: {} }}", y - 3.0),
        format!(
            "{{ type: 'ridge', points: [[{}, {z}], [{}, {}]], width: {size}, height: -14 }}",
            x - 90.0,
            x + 90.0,
            z + size
        ),
    ][kind]
        .clone()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn water_lies_on_the_ground_in_any_window_and_however_the_world_was_come_to(
        edits in proptest::collection::vec((0..4usize, 0..40usize, 0.0..1.0f32, 20.0..80.0f32), 1..4),
        reflow in proptest::sample::select(&["surface", "beds", "detours"][..]),
    ) {
        let natural = edited(HILLS, "", reflow);
        let edits: Vec<_> = edits.into_iter().map(|edit| edit_on_a_river(&natural, edit)).collect();
        let (fresh, whole) = (edited(HILLS, &edits.join(","), reflow), natural.lattice().whole(0));
        let (wall, usual) = (highest_wall(&fresh), highest_wall(&natural).0);
        prop_assert!(wall.0 < usual.max(1.5) + 0.5, "{wall:?} beside {usual}: {edits:?}");
        prop_assert!(fresh.features().rivers.iter().all(|river| river.points.windows(2).all(|pair| pair[1][1] <= pair[0][1])));

        let (heights, shore) = measured(&fresh, whole);
        let part = Window::between([101, 77], [290, 303], 0);
        prop_assert!(measured(&fresh, part) == (heights.extract(part), shore.extract(part)));

        let before = edited(HILLS, &edits[1..].join(","), reflow);
        let world = World::parse(&format!("{{ {HILLS}, edits: [{}], reflow: '{reflow}' }}", edits.join(","))).unwrap();
        let after = Terrain::build_with(&world, &Build { previous: Some(&before), ..Build::default() }).unwrap();
        prop_assert!(measured(&after, whole) == (heights.clone(), shore.clone()));
        let (changed, (old_heights, old_shore)) = (after.differences(&before).unwrap(), measured(&before, whole));
        let [xs, zs] = natural.lattice().axes(whole);
        for i in (0..whole.len()).filter(|&i| (heights.values[i], shore.values[i]) != (old_heights.values[i], old_shore.values[i])) {
            let (x, z) = (xs[i % whole.width].into(), zs[i / whole.width].into());
            prop_assert!(changed.iter().any(|rect| rect.grow(0.01).contains(x, z)), "{x}, {z} changed unannounced");
        }
    }
}
