//! The walker follows a built-in world's trails from the spawn point, with no jump and no sprint.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::app::pilot::{Pilot, Steering};
use crate::explore::{self, Presentation, Quality, Scene};
use crate::motion::level;
use crate::{Terrain, World};

const FRAME: f64 = 1.0 / 30.0;
/// Metres from a point of the trail at which the walker turns to the next.
const NEAR: f64 = 0.5;
/// The seconds that it may take from one point to the next, which are two paces apart.
const PATIENCE: f64 = 5.0;

/// Waits until the walker is on the ground, with its surroundings at hand.
pub fn arrive(pilot: &mut Pilot) {
    while pilot.is_arriving() {
        pilot.advance(Steering::default(), FRAME);
        std::thread::yield_now();
    }
}

/// Walks to the end of a trail, and gives the eye's place there.
fn hike(scene: &Scene, name: &str) -> DVec3 {
    let (terrain, opening) = (&scene.terrain, explore::opening_view(&scene.terrain, &scene.relief));
    let trail = terrain.features().roads.iter().find(|road| road.name == name).expect(name);
    let mut pilot = Pilot::new(scene.clone(), opening);
    pilot.walk();
    arrive(&mut pilot);
    for point in trail.points.iter().map(|&point| Vec3::from(point).as_dvec3()) {
        let mut seconds = 0.0;
        while level(point - pilot.camera.eye).length() > NEAR {
            let way = point - pilot.camera.eye;
            pilot.camera.yaw = way.x.atan2(-way.z) as f32;
            pilot.advance(Steering { push: DVec3::Z, ..Steering::default() }, FRAME);
            arrive(&mut pilot);
            seconds += FRAME;
            let (seed, eye) = (terrain.document().seed, pilot.camera.eye);
            assert!(seconds < PATIENCE, "seed {seed}, {name}: stuck at {eye:.1}, on the way to {point:.1}");
        }
        let above = pilot.camera.eye.y - point.y;
        assert!((0.5..3.0).contains(&above), "seed {}, {name}: {above} m above {point:.1}", terrain.document().seed);
    }
    pilot.camera.eye
}

pub fn scene(seed: i64) -> Scene {
    land("alps", seed)
}

fn land(name: &str, seed: i64) -> Scene {
    let mut world = World::load(name).unwrap();
    world.document.seed = seed;
    Scene::new(Arc::new(Terrain::build(&world).unwrap()), Presentation::default(), Quality::Low)
}

#[test]
fn every_land_can_be_walked_to_its_high_point() {
    for (name, seed) in [("canyon", 1), ("island", 2), ("fjord", 3), ("frontier", 4)] {
        let scene = land(name, seed);
        assert_eq!(scene.terrain.warnings(), [""; 0], "{name}");
        let (reached, high) = (hike(&scene, "summit trail").y, f64::from(scene.terrain.survey().range()[1]));
        assert!(reached > high - 10.0, "{name}: {reached} is below {high}");
    }
}

#[test]
fn the_walker_reaches_the_highest_summit_a_lake_and_a_pass() {
    for seed in 1..=4 {
        let scene = scene(seed);
        let (terrain, [low, high]) = (&scene.terrain, scene.terrain.survey().range().map(f64::from));
        assert_eq!(terrain.warnings(), [""; 0], "seed {seed}");
        let [summit, lake, pass] = ["summit trail", "lake trail", "pass trail"].map(|name| hike(&scene, name));
        // The survey lacks the finest few metres of relief.
        assert!(summit.y > high - 3.0, "seed {seed}: {summit} is below {high}");
        let mut around = (0..16).map(|step| level(lake) + 12.0 * glam::DVec2::from_angle(0.4 * f64::from(step)));
        assert!(around.any(|at| terrain.water_at(at.x, at.y).is_some()), "seed {seed}: no water near {lake}");
        assert!(pass.y > low + 0.35 * (high - low), "seed {seed}: {pass}");
    }
}

#[test]
fn the_walker_stands_on_the_same_drifts_at_every_quality() {
    let heights = |quality| {
        let snow = crate::tests::terrain(r##"{ "materials": [{ "color": "#ffffff", "texture": "snow" }] }"##);
        let scene = Scene::new(Arc::new(snow), Presentation { bare: true, ..Presentation::default() }, quality);
        let mut pilot = Pilot::new(scene.clone(), explore::opening_view(&scene.terrain, &scene.relief));
        pilot.walk();
        arrive(&mut pilot);
        let stride = |_| {
            pilot.advance_when_ready(Steering { push: DVec3::Z, ..Steering::default() }, FRAME);
            pilot.camera.eye.y - crate::motion::EYE_HEIGHT
        };
        (0..300).map(stride).skip(60).collect::<Vec<f64>>()
    };
    let drifts = heights(Quality::High);
    // The surroundings are baked round wherever the walker is when the last have come, which changes the rounding.
    assert!(heights(Quality::Low).iter().zip(&drifts).all(|(low, high)| (low - high).abs() < 1e-3));
    let (low, high) = drifts.iter().fold((f64::MAX, f64::MIN), |(low, high), &y| (low.min(y), high.max(y)));
    assert!(low > -0.1 && high < 0.7 && high > 0.3 && high - low > 0.15, "{low} to {high}");
    assert!(drifts.array_windows().all(|[a, b]| (a - b).abs() < 0.06));
}
