//! Where the camera is put: by a new seed, by F, and by a click on the map.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2};

use super::hike::{arrive, scene};
use super::panels::{Panels, within_time};
use crate::app::pilot::{Pilot, Place, Steering};
use crate::explore::{self, Camera, Presentation, Quality, Scene};
use crate::motion::{EYE_HEIGHT, at_height, level};
use crate::tests::terrain;

/// Small mountains that are quick to build, with no preview.
pub const HILLS: &str =
    r#"{ "tileSize": 600, "segments": 128, "terrain": { "frequency": 0.005, "heightScale": 120 } }"#;

/// The shares of a picture that are sky, and that are ground farther off than `far`, by rays of the test's own.
fn sky_and_distance(scene: &Scene, camera: &Camera, far: f64) -> [f64; 2] {
    let (terrain, mut shares) = (&scene.terrain, [0.0; 2]);
    for index in 0..12 * 8u8 {
        let at = Vec2::new((f32::from(index % 12) + 0.5) / 12.0, (f32::from(index / 12) + 0.5) / 8.0);
        let ray = camera.ray([16, 9], at).as_dvec3();
        let hits = |&distance: &f64| {
            let DVec3 { x, y, z } = camera.eye + ray * distance;
            let ground = || terrain.survey().sample(terrain.lattice(), x, z);
            terrain.bounds().contains(x, z)
                && y < if distance < 60.0 { terrain.height_at(x, z) } else { ground() }.into()
        };
        match std::iter::successors(Some(1.0), |distance| Some(distance * 1.04)).take(250).find(hits) {
            None => shares[0] += 1.0 / 96.0,
            Some(distance) => shares[1] += f64::from(distance > far) / 96.0,
        }
    }
    shares
}

/// Checks that the walker stands still on dry, gentle ground, and faces sky and distance.
fn assert_fine_stance(pilot: &mut Pilot, what: &str) {
    arrive(pilot);
    let (eye, scene) = (pilot.camera.eye, pilot.land.scene.clone());
    pilot.advance(Steering::default(), 1.0);
    assert!(level(pilot.camera.eye - eye).length() < 0.01, "{what}: slid from {eye} to {}", pilot.camera.eye);
    assert!((eye.y - EYE_HEIGHT - f64::from(scene.terrain.height_at(eye.x, eye.z))).abs() < 0.5, "{what}: {eye}");
    assert!(scene.terrain.water_at(eye.x, eye.z).is_none() && scene.terrain.sample_slope(eye.x, eye.z) > Some(0.87));
    let [sky, distance] = sky_and_distance(&scene, &pilot.camera, 300.0);
    assert!(sky > 0.12 && distance > 0.08, "{what}: at {eye:.0}, {sky:.2} is sky and {distance:.2} is far");
}

#[test]
fn every_landing_on_alps_can_be_stood_on_and_faces_a_view() {
    for seed in 1..=2 {
        let scene = scene(seed);
        let mut pilot = Pilot::new(scene.clone(), explore::opening_view(&scene.terrain, &scene.relief));
        pilot.put(Place::of(explore::standing_view(&scene), true));
        assert_fine_stance(&mut pilot, &format!("seed {seed}, its best view"));
        for index in 1..=12 {
            let at = DVec2::from_angle(f64::from(index) * 2.4) * 430.0 * f64::from(index);
            if index % 2 == 0 {
                pilot.land_near(at);
            } else {
                let eye = at_height(at, pilot.land.rough_height(at) + 300.0);
                pilot.show(Camera::looking(eye, eye + DVec3::X));
                pilot.walk();
            }
            assert_fine_stance(&mut pilot, &format!("seed {seed}, near {at:.0}"));
            assert!(level(pilot.camera.eye).distance(at) < 2000.0);
        }
    }
}

#[test]
fn looking_round_does_not_lose_the_spawn_point_and_a_low_flyer_comes_straight_down() {
    let world = terrain(r#"{ "segments": 32, "view": { "spawn": [30, 40] } }"#);
    let scene = Scene::new(Arc::new(world), Presentation::default(), Quality::Low);
    let mut pilot = Pilot::new(scene.clone(), explore::opening_view(&scene.terrain, &scene.relief));
    pilot.advance(Steering { look: Vec2::splat(0.015), ..Steering::default() }, 0.1);
    pilot.walk();
    arrive(&mut pilot);
    assert_eq!(level(pilot.camera.eye), DVec2::new(30.0, 40.0));

    pilot.show(Camera { eye: DVec3::new(-20.0, 4.0, 10.0), yaw: 1.0, ..pilot.camera });
    pilot.walk();
    arrive(&mut pilot);
    assert_eq!((level(pilot.camera.eye), pilot.camera.yaw), (DVec2::new(-20.0, 10.0), 1.0));
    assert!((pilot.camera.eye.y - EYE_HEIGHT).abs() < 0.3);

    pilot.keeps_going = true;
    pilot.advance(Steering::default(), 1.0);
    assert!(pilot.camera.eye.x > -18.0);
    pilot.advance(Steering { push: DVec3::NEG_Z, ..Steering::default() }, 0.1);
    assert!(!pilot.keeps_going);
}

#[test]
fn a_landing_is_found_in_any_world() {
    for world in [
        r#"{ "tileSize": 1, "segments": 1 }"#,
        r#"{ "tileSize": 50000, "segments": 4, "terrain": {} }"#,
        r#"{ "tileSize": 10, "segments": 8, "grid": [".......g"] }"#,
        r#"{ "segments": 64, "hydrology": { "seaLevel": 50 } }"#,
    ] {
        let scene = Scene::new(Arc::new(terrain(world)), Presentation::default(), Quality::Low);
        for camera in
            [explore::standing_view(&scene), explore::landing(&scene, DVec2::splat(-1e6), 0.0, Default::default())]
        {
            assert!(
                camera.eye.is_finite() && scene.terrain.lattice().has_ground(camera.eye.x, camera.eye.z),
                "{world}"
            );
        }
    }
}

#[test]
fn the_opening_view_is_the_same_at_every_quality() {
    let terrain = Arc::new(terrain(r#"{ "tileSize": 900, "segments": 640, "terrain": { "heightScale": 150 } }"#));
    let [low, high] = [Quality::Low, Quality::High].map(|quality| {
        explore::opening_view(&terrain, &Scene::new(terrain.clone(), Presentation::default(), quality).relief)
    });
    assert_eq!(low, high);
}

pub fn pilot(panels: &mut Panels) -> &mut Pilot {
    panels.workspace().pilot.as_mut().unwrap()
}

#[test]
fn a_new_seed_opens_on_its_best_view_and_other_changes_keep_the_camera() {
    within_time(|| {
        let mut panels = Panels::open(HILLS);
        let away = Camera::looking(DVec3::new(10.0, 400.0, 20.0), DVec3::ZERO);
        let after = |panels: &mut Panels, change: &dyn Fn(&mut Panels)| {
            pilot(panels).show(away);
            change(panels);
            panels.settle();
            pilot(panels).camera
        };
        let reload = |panels: &mut Panels| {
            std::fs::write(panels.path("world.json"), HILLS.replacen('{', r#"{ "seed": 50,"#, 1)).unwrap();
            panels.wait_until(|panels| panels.document().seed == 50);
        };
        assert_eq!(after(&mut panels, &reload), away);
        assert_eq!(after(&mut panels, &|panels| panels.click("Regenerate")), pilot(&mut panels).opening);
        panels.workspace().settings.keep_camera = true;
        assert_eq!(after(&mut panels, &|panels| panels.click("Regenerate")), away);

        panels.workspace().settings.keep_camera = false;
        ["Walk", "Regenerate"].into_iter().for_each(|name| panels.click(name));
        panels.settle();
        let pilot = pilot(&mut panels);
        let off = pilot.camera.eye - explore::standing_view(&pilot.land.scene).eye;
        assert!(pilot.is_walking() && level(off).length() < 0.01 && off.y.abs() < 0.5, "{off}");
    });
}

#[test]
fn ground_that_rises_over_a_flyer_lifts_it_clear() {
    let scene = |height: u32| {
        let world =
            format!(r#"{{ "version": 1, "segments": 64, "layers": [{{ "type": "mountain", "height": {height} }}] }}"#);
        Scene::new(Arc::new(terrain(&world)), Presentation::default(), Quality::Low)
    };
    let camera = Camera::looking(DVec3::Y * 60.0, DVec3::X);
    let mut pilot = Pilot::new(scene(10), camera);
    pilot.change_world(scene(20), Some(camera));
    assert_eq!(pilot.camera, camera);
    pilot.change_world(scene(200), Some(camera));
    assert!(pilot.camera.eye.y > pilot.land.rough_height(DVec2::ZERO) + 30.0);
}

#[test]
fn the_camera_stays_put_when_the_preview_gives_way() {
    within_time(|| {
        let mut panels = Panels::open(HILLS);
        let eroded = r#"{ "tileSize": 2000, "segments": 400, "terrain": { "frequency": 0.001, "heightScale": 400 }, "hydrology": {} }"#;
        std::fs::write(panels.path("eroded.json"), eroded).unwrap();
        panels.workspace().session = crate::editor::Session::open(&panels.path("eroded.json")).unwrap();
        panels.workspace().rebuild = true;
        let mut cameras = Vec::new();
        panels.wait_until(|panels| {
            let is_new = pilot(panels).land.scene.terrain.document().hydrology.is_some();
            cameras.extend(is_new.then(|| pilot(panels).camera));
            is_new && panels.workspace().is_settled()
        });
        assert!(cameras.iter().all(|&camera| camera == pilot(&mut panels).opening), "{cameras:?}");
    });
}
