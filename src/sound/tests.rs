use std::sync::Arc;

use glam::{DVec3, Vec2};

use super::*;
use crate::explore::{Presentation, Quality, Scene};
use crate::world::View;

fn scene(json: &str) -> Scene {
    Scene::new(Arc::new(crate::tests::terrain(json)), Presentation::default(), Quality::Low)
}

fn standing(scene: &Scene, view: &View, x: f64, z: f64) -> Listener {
    let eye = DVec3::new(x, f64::from(scene.terrain.height_at(x, z)) + 1.7, z);
    Listener { ambience: Ambience::at(scene, view, eye), volume: 1.0, ..Listener::default() }
}

fn record(mixer: &mut Mixer, listener: &Listener, seconds: f32) -> Vec<Vec2> {
    let mut samples = vec![0.0; 2 * (seconds * RATE as f32) as usize];
    mixer.mix(listener, &mut samples);
    samples.as_chunks().0.iter().copied().map(Vec2::from).collect()
}

fn loudness(samples: &[Vec2]) -> Vec2 {
    (samples.iter().map(|it| it * it).sum::<Vec2>() / samples.len() as f32).map(f32::sqrt)
}

fn heard(listener: &Listener) -> Vec2 {
    loudness(&record(&mut Mixer::new(1), listener, 6.0))
}

#[test]
fn a_stream_is_louder_on_its_own_side_fades_with_distance_and_is_muffled_by_a_ridge() {
    let world = "{ tileSize: 1000, segments: 500, materials: [{ texture: 'sand' }],
        layers: [{ type: 'ridge', points: [[-60, -400], [-60, 400]], width: 80, height: 40 }],
        hydrology: { strength: 0, riverDensity: 0, courses: [{ points: [[0, -490], [0, 490]], width: 4 }] } }";
    let (scene, calm) = (
        scene(world),
        View { wind: 0.0, season: crate::world::Season::Winter, sun_elevation: -20.0, ..View::default() },
    );
    let [near, far, hidden] = [8.0, 120.0, -120.0].map(|x| heard(&standing(&scene, &calm, x, 0.0)));
    assert!(near.x > 1.5 * near.y && near.x > 3.0 * far.x && far.x > 2.0 * hidden.y, "{near} {far} {hidden}");
    let turned = heard(&Listener { yaw: std::f32::consts::PI, ..standing(&scene, &calm, 8.0, 0.0) });
    assert!(turned.y > 1.5 * turned.x);
}

#[test]
fn a_summit_is_windier_than_a_wood() {
    let scene = scene(
        "{ tileSize: 3000, segments: 300, layers: [{ type: 'mountain', radius: 700, height: 600 }],
        forest: { density: 400, altitudeMin: 0, altitudeMax: 0.3, densityFrequency: 0 } }",
    );
    let night = View { sun_elevation: -20.0, ..View::default() };
    let [summit, wood] = [0.0, 1200.0].map(|x| heard(&standing(&scene, &night, x, 0.0)).length());
    assert!(summit > 2.0 * wood, "{summit} {wood}");
}

#[test]
fn each_step_sounds_at_once_and_a_walker_who_stands_is_silent() {
    let (mut mixer, mut listener) = (Mixer::new(1), Listener { volume: 1.0, ..Listener::default() });
    record(&mut mixer, &listener, 1.0);
    for steps in 1..5 {
        listener.steps = steps;
        let samples = record(&mut mixer, &listener, 0.6);
        assert!(loudness(&samples[..2400]).x > 0.003 && loudness(&samples[20_000..]).x < 1e-5);
    }
}

#[test]
fn the_worst_storm_does_not_clip_and_muting_fades_with_no_click() {
    let source = ambience::Source { level: 1.0, way: Vec2::X, clarity: 1.0 };
    let ambience = Ambience {
        wind: 1.0,
        rustles: glam::Vec3::ONE,
        rain: 1.0,
        stream: source,
        fall: source,
        surf: source,
        ..Ambience::default()
    };
    let strike = Some(Strike { seed: 1, age: 0.0, way: Vec2::X * 1400.0 });
    let (mut mixer, listener) = (Mixer::new(1), Listener { ambience, strike, volume: 1.0, ..Listener::default() });
    let storm = record(&mut mixer, &listener, 8.0);
    assert!(storm[..24].iter().all(|it| it.length() < 0.01) && storm.iter().all(|it| it.abs().max_element() < 0.95));
    let muted = record(&mut mixer, &Listener { volume: 0.0, ..listener }, 1.0);
    assert!(
        loudness(&muted[..480]).y > 0.5 * loudness(&storm[storm.len() - 480..]).y
            && muted[muted.len() - 1] == Vec2::ZERO
    );
}
