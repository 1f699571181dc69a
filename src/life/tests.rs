use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::explore::{Presentation, Quality, Scene};
use crate::world::{Season, View};

fn meadow() -> Scene {
    let json = "{ tileSize: 2000, segments: 250, materials: [{ color: '#4a6a30' }], climate: {},
        layers: [{ type: 'mountain', center: [600, 0], radius: 450, height: 400 }] }";
    Scene::new(Arc::new(crate::tests::terrain(json)), Presentation::default(), Quality::Low)
}

fn strokes(life: &mut Life, scene: &Scene, view: &View, eye: Vec3, time: f64) -> Vec<Stroke> {
    life.strokes(&Moment { scene, view, eye, time })
}

#[test]
fn each_has_its_hour_and_season_and_a_moment_is_always_the_same() {
    let (scene, eye) = (meadow(), Vec3::new(-300.0, 1.7, 0.0));
    let seen = |view: View| strokes(&mut Life::default(), &scene, &view, eye, 40.0);
    let by_day = seen(View::default());
    assert!(by_day.iter().any(|it| it.start.distance(eye) < 20.0) && by_day.iter().all(|it| it.glow == 0.0));
    assert_eq!(by_day, seen(View::default()));
    let by_night = seen(View { sun_elevation: -10.0, ..View::default() });
    assert!(!by_night.is_empty() && by_night.iter().all(|it| it.glow == 1.0));
    assert!(seen(View { rain: 1.0, ..View::default() }).is_empty());
    assert!(seen(View { sun_elevation: -10.0, season: Season::Autumn, ..View::default() }).is_empty());
}

#[test]
fn birds_rise_from_the_grass_ahead_of_a_walker() {
    let (scene, mut life, view) = (meadow(), Life::default(), View { wind: 1.0, ..View::default() });
    let is_bird = |it: &Stroke| it.softness == 0.0 && it.start.y < 10.0;
    let steps = (0..600_u16).filter(|&step| {
        let eye = Vec3::new(-500.0, 1.7, f32::from(step) - 300.0);
        strokes(&mut life, &scene, &view, eye, f64::from(step) / 3.0).iter().any(is_bird)
    });
    assert!((10..300).contains(&steps.count()));
}
