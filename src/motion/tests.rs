use proptest::prelude::*;

use super::*;
use crate::tests::{seeded, terrain};

/// Land from a function, 200 m square, with optional water west of the middle.
struct Field<F> {
    height: F,
    lake: Option<f64>,
    obstacles: Vec<Obstacle>,
}

fn field<F: Fn(f64, f64) -> Option<f64>>(height: F) -> Field<F> {
    Field { height, lake: None, obstacles: Vec::new() }
}

impl<F: Fn(f64, f64) -> Option<f64>> Land for Field<F> {
    fn half_size(&self) -> DVec2 {
        DVec2::splat(100.0)
    }
    fn floor(&self, position: DVec3) -> Option<f64> {
        (self.height)(position.x, position.z)
    }
    fn water(&self, at: DVec2) -> Option<(f64, DVec2)> {
        self.lake.filter(|&level| (self.height)(at.x, at.y) < Some(level)).map(|level| (level, DVec2::ZERO))
    }
    fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }
    fn spawn(&self) -> DVec2 {
        DVec2::new(-50.0, -50.0)
    }
    fn abyss(&self) -> f64 {
        -100.0
    }
}

const EAST: Controls = Controls { push: DVec3::Z, sprint: false, yaw: std::f64::consts::FRAC_PI_2, pitch: 0.0 };

/// The feet after each of some frames, 60 to the second.
fn walk(land: &impl Land, walker: &mut Walker, controls: Controls, seconds: u32) -> Vec<DVec3> {
    let frame = |_| {
        walker.advance(land, &controls, 1.0 / 60.0);
        walker.feet
    };
    (0..seconds * 60).map(frame).collect()
}

#[test]
fn the_walker_sticks_to_the_ground_downhill_and_stops_at_the_edge() {
    let land = field(|x, _| Some(-0.9 * x));
    let path = walk(&land, &mut Walker::standing(&land, DVec2::new(60.0, 0.0)), Controls { sprint: true, ..EAST }, 8);
    assert!(path.iter().all(|feet| feet.y == -0.9 * feet.x));
    assert_eq!(path.last().unwrap().x, 100.0);
}

#[test]
fn a_cliff_cannot_be_stood_on_or_climbed() {
    let land = field(|x, _| Some(x.max(0.0) * 2.4));
    let mut walker = Walker::standing(&land, DVec2::new(8.0, 0.0));
    assert!(walk(&land, &mut walker, Controls::default(), 5).last().unwrap().y < 0.5);
    let jumping = Controls { push: DVec3::new(0.0, 1.0, 1.0), sprint: true, ..EAST };
    assert!(walk(&land, &mut walker, jumping, 20).iter().all(|feet| feet.y < 4.0));
}

#[test]
fn five_and_240_frames_a_second_end_in_the_same_place() {
    let land = field(|x, z| Some(6.0 * (x * 0.2).sin() * (z * 0.13).cos()));
    let [slow, fast] = [5, 240].map(|rate| {
        let mut walker = Walker::new(&land, DVec3::new(0.0, 30.0, 0.0));
        for frame in 0..10 * rate {
            let second = frame / rate;
            let controls =
                Controls { push: DVec3::new(0.0, f64::from(second % 3 == 0), 1.0), yaw: f64::from(second), ..EAST };
            walker.advance(&land, &controls, 1.0 / f64::from(rate));
        }
        walker.feet
    });
    assert_eq!(slow, fast);
    assert_ne!(level(slow), DVec2::ZERO);
}

#[test]
fn it_falls_from_mid_air_lands_and_jumps_about_a_metre() {
    let land = field(|_, _| Some(3.0));
    let mut walker = Walker::new(&land, DVec3::new(0.0, 80.0, 0.0));
    let fall = walk(&land, &mut walker, Controls::default(), 5);
    assert!(fall[30].y > 70.0 && walker.feet.y == 3.0 && !walker.is_moving());
    let top =
        walk(&land, &mut walker, Controls { push: DVec3::Y, ..EAST }, 1).iter().map(|feet| feet.y).fold(0.0, f64::max);
    assert!((3.8..4.2).contains(&top), "{top}");
}

#[test]
fn a_hole_swallows_the_walker_and_returns_it_to_the_spawn_point() {
    let land = field(|x, _| (!(5.0..12.0).contains(&x)).then_some(0.0));
    let path = walk(&land, &mut Walker::standing(&land, DVec2::ZERO), EAST, 7);
    assert!(path.iter().all(|feet| feet.x < 12.0) && path.iter().any(|feet| feet.y < -90.0));
    assert_eq!(path.last().map(|feet| (feet.y, feet.z.round())), Some((0.0, -50.0)));
}

#[test]
fn it_wades_then_swims_with_its_eyes_above_water() {
    let land = Field { lake: Some(0.0), ..field(|x, _| Some(-0.3 * x)) };
    let path = walk(&land, &mut Walker::standing(&land, DVec2::new(-5.0, 0.0)), EAST, 20);
    assert!(path.iter().all(|feet| feet.y + EYE_HEIGHT > 0.1));
    assert!((20.0..45.0).contains(&path.last().unwrap().x));
}

#[test]
fn a_trunk_stops_the_walker_but_a_ring_of_them_does_not_trap_it() {
    let trunk = |at| Obstacle { at, radius: 0.4, top: 20.0 };
    let mut land = Field { obstacles: vec![trunk(DVec2::new(5.0, 0.0))], ..field(|_, _| Some(0.0)) };
    let path = walk(&land, &mut Walker::standing(&land, DVec2::ZERO), Controls { sprint: true, ..EAST }, 2);
    assert!(path.iter().all(|feet| level(*feet).distance(DVec2::new(5.0, 0.0)) > 0.64));
    land.obstacles =
        (0..12).map(|i| trunk(DVec2::from_angle(0.1 + f64::from(i) * std::f64::consts::FRAC_PI_6) * 1.5)).collect();
    assert!(walk(&land, &mut Walker::standing(&land, DVec2::ZERO), EAST, 8).last().unwrap().x > 5.0);
}

#[test]
fn climbing_is_slow_and_steep_rock_is_a_scramble_that_holds() {
    let gone = |slope: f64, controls| {
        let land = field(move |x, _| Some(slope * x));
        walk(&land, &mut Walker::standing(&land, DVec2::ZERO), controls, 10).last().unwrap().x
    };
    let [downhill, flat, uphill, rock] = [-0.4, 0.0, 0.4, 1.6].map(|slope| gone(slope, EAST));
    assert!(downhill == flat && (0.5..0.7).contains(&(uphill / flat)), "{flat}, {uphill}");
    assert!((0.1..0.2).contains(&(rock / flat)), "{rock}");
    assert_eq!(gone(1.6, Controls { sprint: true, push: DVec3::new(0.0, 1.0, 1.0), ..EAST }), rock);
    assert_eq!(gone(1.6, Controls::default()), 0.0);
}

#[test]
fn the_head_bobs_only_if_asked_and_only_on_the_move() {
    let land = field(|_, _| Some(0.0));
    let mut walker = Walker::standing(&land, DVec2::ZERO);
    let mut bob = |controls| {
        walk(&land, &mut walker, controls, 1);
        let lift = |_| {
            walker.advance(&land, &controls, 1.0 / 60.0);
            assert_eq!(walker.eye(false).y, EYE_HEIGHT);
            (walker.eye(true).y - EYE_HEIGHT).abs()
        };
        (0..60).map(lift).fold(0.0, f64::max)
    };
    assert!((0.02..0.05).contains(&bob(EAST)) && bob(Controls::default()) < 1e-4);
}

#[test]
fn a_glide_is_quick_clears_a_ridge_and_starts_and_ends_gently() {
    let ground = |at: DVec2| 900.0 * (-(at.x / 300.0).powi(2)).exp();
    let from = Pose { eye: DVec3::new(-2000.0, 600.0, 0.0), yaw: 0.1, pitch: -0.5 };
    let to = Pose { eye: DVec3::new(1500.0, 1.7, 0.0), yaw: 6.2, pitch: 0.1 };
    let (mut glide, mut path) = (Glide::new(from, to, |at| ground(at) + 1.0), vec![from]);
    while !glide.is_over() {
        path.push(glide.advance(1.0 / 60.0));
    }
    let strides: Vec<_> = path.windows(2).map(|pair| pair[0].eye.distance(pair[1].eye)).collect();
    assert!(path.len() < 3 * 60 && path[path.len() - 1].eye.distance(to.eye) < 1e-6);
    assert!(path.iter().all(|pose| pose.eye.y > ground(level(pose.eye)) && pose.yaw.abs() < 0.11), "{path:?}");
    assert!(strides[0] < 20.0 && strides[strides.len() - 2] < 0.1, "{strides:?}");
}

#[test]
fn the_tour_stays_over_the_world_with_sky_in_the_picture() {
    let ground = |at: DVec2| 600.0 * (at.x * 0.003).sin() * (at.y * 0.002).cos();
    let summits = &[DVec3::new(524.0, 600.0, 0.0), DVec3::new(-2618.0, 600.0, 1571.0)];
    let scenery = Scenery { half_size: DVec2::splat(3000.0), summits, relief: 1200.0, clearance: 100.0, ground };
    // It starts low in a valley, facing its side.
    let mut tour = Tour::new(Pose { eye: DVec3::new(-500.0, -590.0, 0.0), yaw: 1.5, pitch: 0.0 });
    tour.advance(&scenery, 1.0);
    for second in 0..400 {
        tour.advance(&scenery, 1.0);
        let Pose { eye, yaw, pitch } = tour.pose;
        assert!(eye.y > ground(level(eye)) + 10.0 && level(eye).abs().max_element() < 3000.0, "{tour:?}");
        let way = DVec2::new(yaw.sin(), -yaw.cos());
        let elevation = |metres: f64| ((ground(level(eye) + way * metres) - eye.y) / metres).atan() - pitch;
        let skyline = (1..400).map(|step| elevation(f64::from(step) * 20.0)).fold(-1.0, f64::max);
        assert!(second < 4 || (-0.1..0.4).contains(&skyline), "after {second} s the skyline is at {skyline}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn nobody_is_ever_below_the_surface(
        seeds: [u32; 2], height_scale in 10.0..200.0,
        frames in prop::collection::vec((-1i8..=1, -1i8..=1, -1i8..=1, any::<bool>(), -4.0..4.0, -1.5..1.5, 0.001..0.4), 60),
    ) {
        let terrains = seeds.map(|seed| terrain(&format!(r#"{{ "seed": {seed}, "segments": 96, "terrain": {{ "heightScale": {height_scale} }} }}"#)));
        let lands = terrains.each_ref().map(|terrain| field(|x, z| terrain.sample_height(x, z).map(f64::from)));
        let (mut walker, mut flyer) = (Walker::standing(&lands[0], DVec2::ZERO), Flyer::new(DVec3::ZERO, 40.0));
        for (frame, (x, y, z, sprint, yaw, pitch, seconds)) in frames.into_iter().enumerate() {
            // The world is regenerated every twenty frames.
            let land = &lands[frame / 20 % 2];
            if frame % 20 == 0 {
                walker.reground(land);
            }
            let controls = Controls { push: DVec3::new(x.into(), y.into(), z.into()), sprint, yaw, pitch };
            walker.advance(land, &controls, seconds);
            flyer.advance(land, &controls, seconds);
            prop_assert!(walker.feet.y >= land.floor(walker.feet).unwrap() && level(walker.feet).abs().max_element() <= 100.0);
            prop_assert!(flyer.eye.y > land.floor(flyer.eye).unwrap());
        }
    }
}

#[test]
fn the_walker_steps_onto_a_low_rock_and_is_stopped_by_a_tall_one() {
    for (top, reached) in [(0.3, 0.3), (2.0, 0.0)] {
        let land = field(|x, _| Some(if x > 2.0 { top } else { 0.0 }));
        let feet = *walk(&land, &mut Walker::standing(&land, DVec2::ZERO), EAST, 2).last().unwrap();
        assert_eq!((feet.y, feet.x > 2.0), (reached, reached > 0.0), "{feet}");
    }
}
