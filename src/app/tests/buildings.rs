//! The walker meets a building by its shape.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use serde_json::json;

use crate::app::surroundings::Surroundings;
use crate::explore::{Presentation, Quality, Scene};
use crate::formats::model::tests::Sample;
use crate::motion::{Controls, Walker};
use crate::{Terrain, World};

/// A room 6 m square and 2.4 m high on a plinth of 0.2 m, with a door 1 m wide in its south wall.
fn room() -> Surroundings {
    let block = |place: [f32; 3], size: [f32; 3]| json!({ "mesh": 0, "translation": place, "scale": size });
    let blocks = json!([
        block([0.0, 0.0, 0.0], [6.0, 0.2, 6.0]),
        block([0.0, 2.4, 0.0], [6.0, 0.2, 6.0]),
        block([0.0, 0.0, -2.9], [6.0, 2.4, 0.2]),
        block([-1.75, 0.0, 2.9], [2.5, 2.4, 0.2]),
        block([1.75, 0.0, 2.9], [2.5, 2.4, 0.2]),
    ]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("room.glb"), Sample::new(blocks).bytes()).unwrap();
    let text = "{ tileSize: 64, segments: 64, decor: false, markers: [{ position: [0, 0], model: 'room.glb' }] }";
    let terrain = Terrain::build(&World::from_text(text, &folder.path().join("world.json")).unwrap()).unwrap();
    let mut land = Surroundings::new(Scene::new(Arc::new(terrain), Presentation::default(), Quality::Low));
    while !land.prepare(DVec2::ZERO) {
        std::thread::yield_now();
    }
    land
}

#[test]
fn the_walker_goes_through_a_door_and_is_stopped_by_walls_and_a_ceiling() {
    super::panels::within_time(|| {
        let land = room();
        let northward = |x: f64| {
            let mut walker = Walker::standing(&land, DVec2::new(x, 6.0));
            (0..4).for_each(|_| {
                walker.advance(&land, &Controls { push: DVec3::Z, sprint: true, ..Controls::default() }, 1.0)
            });
            walker
        };
        let (mut inside, outside) = (northward(0.1), northward(1.7));
        assert!(outside.feet.distance(DVec3::new(1.7, 0.0, 3.25)) < 0.05, "{}", outside.feet);
        assert!(inside.feet.distance(DVec3::new(0.1, 0.2, -2.55)) < 0.05, "{}", inside.feet);
        let highest = (0..120).map(|_| {
            inside.advance(&land, &Controls { push: DVec3::Y, ..Controls::default() }, 1.0 / 60.0);
            inside.eye(false).y
        });
        assert!((2.0..2.3).contains(&highest.fold(0.0, f64::max)));
    });
}
