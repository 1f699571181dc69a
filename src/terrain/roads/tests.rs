//! What roads must do, measured on the final ground.

use crate::terrain::Terrain;
use crate::terrain::grid::curve::distance;
use crate::tests::terrain;
use crate::{Instance, World};

pub(super) fn flat([x, _, z]: [f32; 3]) -> [f32; 2] {
    [x, z]
}

/// The steepest metre of the final ground along the middle of any road, bridges aside.
pub(super) fn steepest(terrain: &Terrain) -> f32 {
    let features = terrain.features();
    let on_deck = |point| {
        let between = |[a, b]: [[f32; 2]; 2]| distance(a, point) + distance(point, b) < distance(a, b) + 0.01;
        features.bridges.iter().any(|bridge| between(bridge.ends.map(flat)))
    };
    let mut steepest = 0.0;
    for road in features.roads {
        let line =
            crate::terrain::grid::curve::respace(&road.points.iter().copied().map(flat).collect::<Vec<_>>(), 1.0);
        for pair in line.windows(2).filter(|pair| !on_deck(pair[0]) && !on_deck(pair[1])) {
            let [a, b] = [pair[0], pair[1]].map(|[x, z]| terrain.height_at(x.into(), z.into()));
            steepest = f32::max(steepest, (a - b).abs() / distance(pair[0], pair[1]));
        }
    }
    steepest
}

const RIDGE: &str = r#""tileSize": 900, "segments": 900, "forest": { "density": 600, "altitudeMin": 0, "altitudeMax": 2 },
    "layers": [{ "type": "ridge", "points": [[0, -600], [0, 600]], "width": 600, "height": 90, "roughness": 0.3 }],
    "markers": [{ "name": "farm", "position": [-380, 0] }, { "name": "mill", "position": [380, 40] }]"#;

#[test]
fn a_road_zigzags_over_a_ridge_within_its_grade_even_across_an_edit() {
    let terrain = terrain(&format!(
        r#"{{ {RIDGE}, "edits": [{{ "type": "noise", "amplitude": 2, "wavelength": 15 }}],
            "roads": [{{ "waypoints": ["farm", [0, 100], "mill"], "maxGrade": 0.1 }}, {{ "waypoints": [[-350, -300], [-350, 300]], "maxGrade": 0.1 }}] }}"#
    ));
    assert_eq!(terrain.warnings().iter().filter(|warning| warning.starts_with("roads")).count(), 0);
    let points = &terrain.features().roads[0].points;
    assert_eq!([flat(points[0]), flat(points[points.len() - 1])], [[-380.0, 0.0], [380.0, 40.0]]);
    assert!(points.iter().any(|&point| distance(flat(point), [0.0, 100.0]) < 3.0 && point[1] > 75.0));
    assert!((0.06..=0.1).contains(&steepest(&terrain)), "{}", steepest(&terrain));

    let near_road =
        |&Instance { position, .. }: &Instance| points.iter().any(|&point| distance(flat(point), flat(position)) < 3.5);
    let trees = terrain.trees(terrain.bounds());
    assert!(trees.len() > 5000 && !trees.iter().any(near_road));
    let window = terrain.lattice().covering(crate::Rect { min: [-380.0, 0.0], max: [-380.0, 0.0] }, 0);
    let (ids, _) = terrain.ids_and_colors(&terrain.samples(window));
    assert_eq!(terrain.materials().iter().find(|material| material.id == Some(ids[0])).unwrap().name, "road");
}

#[test]
fn an_impossible_leg_is_named_and_the_others_are_built() {
    let terrain = terrain(&format!(
        r#"{{ {RIDGE}, "roads": [{{ "name": "A1", "waypoints": [[-400, -300], "farm", [0, 0], [9000, 0]], "maxGrade": 0.005, "maxEarthwork": 2 }}] }}"#
    ));
    let warnings = terrain.warnings();
    assert!(
        warnings[0].starts_with(r#"roads[0] "A1": the leg from waypoint 1 at [-380, 0] to waypoint 2 at [0, 0]"#),
        "{warnings:?}"
    );
    assert!(warnings[0].contains("maxGrade") && warnings[1].ends_with("it ends outside the world"));
    assert_eq!(terrain.features().roads.len(), 1);
}

#[test]
fn a_road_that_may_relax_eases_its_limits_but_cannot_leave_the_world() {
    let terrain = terrain(&format!(
        r#"{{ {RIDGE}, "roads": [{{ "waypoints": ["farm", [0, 0], [9000, 0]], "maxGrade": 0.02, "maxEarthwork": 2, "relax": true }}] }}"#
    ));
    assert!(matches!(&terrain.warnings()[..], [only] if only.ends_with("it ends outside the world")));
    assert_eq!(terrain.features().roads[0].points.last().copied().map(flat), Some([0.0, 0.0]));
}

#[test]
fn a_road_that_may_relax_tries_another_valley_when_the_best_is_cut_off() {
    let world = |relax: bool| {
        terrain(&format!(
            "{{ tileSize: 100, segments: 50, grid: ['ggg.g'], layers: [{{ type: 'crater', center: [200, 0], radius: 45, depth: 40, floorRadius: 20 }}],
                roads: [{{ waypoints: [[-220, 0], {{ find: 'valley', near: [100, 0], within: 250 }}], maxGrade: 1, relax: {relax} }}] }}"
        ))
    };
    let (strict, relaxed) = (world(false), world(true));
    assert!(strict.warnings()[0].ends_with("leave no way through"), "{:?}", strict.warnings());
    assert!(relaxed.warnings().is_empty() && relaxed.features().roads[0].points.last().unwrap()[0] <= 50.0);
}

#[test]
fn a_road_goes_round_a_lake_and_bridges_a_river() {
    let terrain = terrain(
        r#"{ "tileSize": 600, "segments": 600, "layers": [{ "type": "crater", "center": [-130, 0], "radius": 70, "depth": 12 }],
            "hydrology": { "strength": 0, "riverDensity": 0, "lakeCoverage": 0.2, "resolution": 160, "courses": [{ "points": [[100, -300], [110, 300]], "width": 10 }] },
            "roads": [{ "waypoints": [[-270, 0], [270, 0]] }] }"#,
    );
    let features = terrain.features();
    let ([bridge], [_]) = (features.bridges, features.lakes) else { panic!("{:?}", features.bridges) };
    assert!(features.roads[0].points.iter().all(|&point| distance(flat(point), [-130.0, 0.0]) > 60.0));
    for [x, y, z] in bridge.ends {
        assert!((terrain.height_at(x.into(), z.into()) - y).abs() < 0.1);
    }
    let [x, y, z] = crate::terrain::grid::curve::between(bridge.ends[0], bridge.ends[1], 0.5);
    assert!(y > terrain.water_at(x.into(), z.into()).unwrap().surface + 1.0);
    assert!(steepest(&terrain) <= 0.12, "{}", steepest(&terrain));
}

#[test]
fn moving_a_marker_moves_its_road() {
    let world = |x: i32| {
        terrain(&format!(
            r#"{{ "markers": [{{ "name": "a", "position": [{x}, 0] }}], "roads": [{{ "waypoints": ["a", [0, 80]] }}] }}"#
        ))
    };
    let (before, after) = (world(0), world(50));
    assert_ne!(before.stamp(before.bounds()), after.stamp(after.bounds()));
    assert_eq!(after.features().roads[0].points[0], [50.0, 0.0, 0.0]);
}

#[test]
fn an_unknown_marker_is_refused_with_a_guess() {
    let error =
        World::parse(r#"{ "markers": [{ "name": "harbour" }], "roads": [{ "waypoints": [[0, 0], "harbor"] }] }"#)
            .unwrap_err();
    assert!(
        format!("{error:#}").contains(r#"roads[0].waypoints[1]: no marker is named "harbor"; did you mean "harbour"?"#),
        "{error:#}"
    );
}
