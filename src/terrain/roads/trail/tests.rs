//! What trails must do, measured on the final ground.

use proptest::prelude::*;

use crate::terrain::Terrain;
use crate::terrain::features::RoadLine;
use crate::terrain::grid::curve::{between, distance, tangent};
use crate::terrain::roads::tests::{flat, steepest};
use crate::tests::{seeded, terrain};
use crate::world::{Point, RoadKind};
use crate::{Rect, World};

/// A wooded peak with sides of about 35 degrees.
const PEAK: &str = "tileSize: 900, segments: 900, forest: { density: 600, altitudeMin: 0, altitudeMax: 2 },
    layers: [{ type: 'mountain', center: [60, -40], radius: 330, height: 220, roughness: 0.2 }],
    objects: [{ spacing: 6, size: 3 }], view: { spawn: [-400, 300] }";
const TO_SUMMIT: &str = "{ kind: 'trail', waypoints: [{ find: 'spawn' }, { find: 'summit' }] }";

fn away(trail: &RoadLine, place: [f32; 3]) -> f32 {
    trail.points.iter().map(|&point| distance(flat(point), flat(place))).fold(f32::MAX, f32::min)
}

fn material_at(terrain: &Terrain, place: [f32; 2]) -> &str {
    let window = terrain.lattice().covering(Rect::around(&[Point(place.map(|at| f64::from(at.round())))], 0.0), 0);
    let (ids, _) = terrain.ids_and_colors(&terrain.samples(window));
    &terrain.materials().iter().find(|material| material.id == Some(ids[0])).unwrap().name
}

#[test]
fn a_trail_climbs_in_switchbacks_to_the_very_top_and_lies_close_on_the_ground() {
    let (bare, terrain) = (terrain(&format!("{{ {PEAK} }}")), terrain(&format!("{{ {PEAK}, roads: [{TO_SUMMIT}] }}")));
    let ([trail], []) = (terrain.features().roads, &terrain.warnings()[..]) else { panic!("{:?}", terrain.warnings()) };
    let [x, _, z] = trail.points[trail.points.len() - 1];
    assert_eq!(flat(trail.points[0]), [-400.0, 300.0]);
    assert!(terrain.height_at(x.into(), z.into()) > bare.survey().range()[1] - 0.5);
    assert!((0.25..0.75).contains(&steepest(&terrain)), "{}", steepest(&terrain));

    let line: Vec<_> = trail.points.iter().copied().map(flat).collect();
    let turns_back = |&index: &usize| {
        let (before, after) = (tangent(&line, index), tangent(&line, index + 8));
        before[0] * after[0] + before[1] * after[1] < -0.2
    };
    assert!((0..line.len() - 8).step_by(6).filter(turns_back).count() >= 4);
    let depths: Vec<_> = trail.points.iter().map(|&[x, y, z]| (y - bare.height_at(x.into(), z.into())).abs()).collect();
    assert!(depths.iter().sum::<f32>() / (depths.len() as f32) < 0.25 && depths.iter().all(|&depth| depth < 2.5));
}

#[test]
fn a_trail_is_narrow_bare_and_clear_with_the_forest_close_by() {
    let terrain = terrain(&format!("{{ {PEAK}, roads: [{TO_SUMMIT}] }}"));
    let trail = &terrain.features().roads[0];
    let first: Vec<_> = trail.points[..40].iter().copied().map(flat).collect();
    let covered = |aside: f32| {
        let is_trail = |&index: &usize| {
            let ([x, z], [east, south]) = (first[index], tangent(&first, index));
            material_at(&terrain, [x - south * aside, z + east * aside]) == "trail"
        };
        (0..first.len()).filter(is_trail).count()
    };
    assert!(covered(0.0) >= 36 && covered(2.0) == 0, "{} and {}", covered(0.0), covered(2.0));

    let heights = terrain.heights(terrain.plot_window(terrain.bounds(), 0));
    let plot = terrain.plot(&heights, terrain.bounds());
    for (layer, radius) in terrain.scatter_layers().iter().zip([0.3, 1.5]) {
        let instances = plot.instances(layer, &plot.mask(layer), f64::INFINITY);
        let room = instances.iter().map(|instance| away(trail, instance.position) - radius * instance.scale);
        let least = room.fold(f32::MAX, f32::min);
        assert!((0.55..2.0).contains(&least), "{}: {least}", layer.name);
    }
}

#[test]
fn trails_from_one_place_share_their_tread_until_their_ways_part() {
    let other = "{ kind: 'trail', waypoints: [{ find: 'spawn' }, [120, 20]] }";
    let terrain = terrain(&format!("{{ {PEAK}, roads: [{TO_SUMMIT}, {other}] }}"));
    let [first, second] = terrain.features().roads else { panic!("{:?}", terrain.warnings()) };
    let shared = first.points.iter().zip(&second.points).take_while(|(a, b)| a == b).count();
    assert!(shared > 100 && second.points[shared + 12..].iter().all(|&point| away(first, point) > 2.0), "{shared}");
    assert!(steepest(&terrain) < 0.75, "{}", steepest(&terrain));
}

#[test]
fn a_trail_rides_over_an_edit() {
    let trail = "roads: [{ kind: 'trail', waypoints: [[-80, 0], [80, 0]] }]";
    let terrain = terrain(&format!("{{ {trail}, edits: [{{ type: 'plateau', radius: 50, height: 8 }}] }}"));
    let [x, _, z] = terrain.features().roads[0].points[53];
    assert!((terrain.height_at(x.into(), z.into()) - 8.0).abs() < 0.2 && x.abs() < 15.0);
}

const WATERS: &str = "tileSize: 600, segments: 600, layers: [{ type: 'crater', center: [-130, 0], radius: 70, depth: 12 }],
    hydrology: { strength: 0, riverDensity: 0, lakeCoverage: 0.2, resolution: 160, courses: [{ points: [[100, -300], [110, 300]], width: 4 }] }";

#[test]
fn a_trail_crosses_a_stream_on_a_footbridge_and_ends_at_the_waters_edge() {
    let terrain =
        terrain(&format!("{{ {WATERS}, roads: [{{ kind: 'trail', waypoints: [[270, 0], {{ find: 'lake' }}] }}] }}"));
    let features = terrain.features();
    let ([bridge], [trail]) = (features.bridges, features.roads) else { panic!("{:?}", features.bridges) };
    assert!(bridge.kind == RoadKind::Trail && distance(flat(bridge.ends[0]), flat(bridge.ends[1])) < 12.0);
    for [x, y, z] in bridge.ends {
        assert!((terrain.height_at(x.into(), z.into()) - y).abs() < 0.25);
    }
    let [x, y, z] = between(bridge.ends[0], bridge.ends[1], 0.5);
    assert!(y > terrain.water_at(x.into(), z.into()).unwrap().surface + 0.4);
    let [x, _, z] = trail.points[trail.points.len() - 1].map(f64::from);
    assert!(terrain.water_at(x, z).is_none() && terrain.water_at(x - 9.0, z).is_some(), "{x} {z}");
}

#[test]
fn a_trail_that_cannot_be_built_says_why() {
    let lane = |waypoints: &str| format!("roads: [{{ kind: 'trail', waypoints: {waypoints} }}]");
    let cliff =
        "layers: [{ type: 'flatten', height: 90, mask: { rectangle: { center: [100, 0], size: [200, 900] } } }]";
    for (keys, reason) in [
        (lane("[[0, 0], { find: 'lake' }]"), "it ends at a lake, and none is `within` reach"),
        (lane("[[900, 0], [0, 0]]"), "it starts outside the world"),
        (format!("{WATERS}, {}", lane("[[270, 0], [-130, 0]]")), "it ends in water"),
        (format!("grid: ['g.g'], {}", lane("[[-200, 0], [200, 0]]")), "no way through"),
        (format!("{cliff}, {}", lane("[[-50, 0], [50, 0]], maxEarthwork: 2")), "needs a cutting or bank"),
    ] {
        let terrain = terrain(&format!("{{ {keys} }}"));
        let warnings = terrain.warnings();
        assert!(warnings.iter().any(|warning| warning.contains(reason)), "{reason}: {warnings:?}");
        assert!(terrain.features().roads.is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_trail_that_may_relax_joins_any_places_in_any_world(
        (seed, segments, tile) in (1..99, prop::sample::select(vec![1, 3, 40, 200]), prop::sample::select(vec![2, 150, 9000])),
        (width, grade) in (prop::sample::select(vec![0.5, 1.4, 60.0]), prop::sample::select(vec![0.005, 0.6, 1.0])),
        places in prop::collection::vec([-2..=2, -2..=2], 2..5),
    ) {
        let places: Vec<_> = places.iter().map(|place| place.map(|at| f64::from(at * tile) / 4.0)).collect();
        let mut world = World::parse(&format!("{{ seed: {seed}, segments: {segments}, tileSize: {tile}, terrain: {{}} }}")).unwrap();
        let trail = format!("kind:'trail',relax:true,width:{width},maxGrade:{grade}");
        world.set(&format!("roads=[{{{trail},waypoints:{places:?}}},{{{trail},waypoints:[{{find:'spawn'}},{{find:'pass'}},{{find:'summit'}}]}}]")).unwrap();
        let terrain = Terrain::build(&world).unwrap();
        let [drawn, _] = terrain.features().roads else { panic!("{:?}", terrain.warnings()) };
        prop_assert_eq!(flat(drawn.points[drawn.points.len() - 1]).map(f64::from), places[places.len() - 1]);
        let heights = terrain.heights(terrain.lattice().whole(0));
        prop_assert!(heights.values.iter().chain(drawn.points.as_flattened()).all(|value| value.is_finite()));
    }
}
