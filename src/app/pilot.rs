//! Moves the camera: flying, walking or on the scenic flight.

use glam::{DVec2, DVec3, Vec2};

use super::land::{FromTheAir, Surroundings};
use crate::motion::{Controls, Flyer, Land, Tour, Walker, at_height, level};
use crate::stream::{Camera, Scene};

/// Radians turned per pixel of mouse motion.
const SENSITIVITY: f32 = 0.0025;
/// Seconds in which the flyer crosses the world, at first.
const CROSSING: f64 = 25.0;

enum Body {
    Flying(Flyer),
    Walking(Walker),
    Touring(Tour),
}

pub(super) struct Pilot {
    pub camera: Camera,
    pub land: Surroundings,
    /// The world's opening view.
    pub opening: Camera,
    /// Metres a second when flying.
    pub speed: f64,
    /// Whether the user has moved since the opening view.
    pub has_moved: bool,
    body: Body,
}

impl Pilot {
    pub fn new(scene: Scene, opening: Camera, spawn: DVec2) -> Self {
        let speed = (scene.terrain.lattice().extent() / CROSSING).max(5.0);
        Self {
            camera: opening,
            land: Surroundings::new(scene, spawn),
            opening,
            speed,
            has_moved: false,
            body: Body::Flying(Flyer::new(opening.eye, speed)),
        }
    }

    /// Carries on in a changed world. `whole` is its opening view and spawn point, if those have changed too.
    pub fn change_world(&mut self, scene: Scene, whole: Option<(Camera, DVec2)>) {
        match whole {
            Some((opening, spawn)) => (self.opening, self.land) = (opening, Surroundings::new(scene, spawn)),
            None => self.land.change(scene),
        }
        if let Body::Walking(walker) = &mut self.body {
            walker.reground(&self.land);
        }
    }

    pub fn is_walking(&self) -> bool {
        matches!(self.body, Body::Walking(_))
    }

    pub fn is_touring(&self) -> bool {
        matches!(self.body, Body::Touring(_))
    }

    pub fn is_moving(&self) -> bool {
        match &self.body {
            Body::Flying(flyer) => flyer.is_moving(),
            Body::Walking(walker) => walker.is_moving(),
            Body::Touring(_) => true,
        }
    }

    pub fn fly(&mut self) {
        self.body = Body::Flying(Flyer::new(self.camera.eye, self.speed));
    }

    /// From the opening view the walker starts at the spawn point; from anywhere else it drops where it is.
    pub fn walk(&mut self) {
        let eye = self.camera.eye;
        if self.has_moved && level(eye).abs().cmple(self.land.half_size()).all() {
            self.body = Body::Walking(Walker::new(&self.land, eye));
        } else {
            self.body = Body::Walking(Walker::standing(&self.land, self.land.spawn()));
            (self.camera.yaw, self.camera.pitch) = (self.way_onward().unwrap_or(self.camera.yaw), 0.05);
        }
        self.has_moved = true;
    }

    /// The yaw that looks along the first road or trail that sets out from the spawn point.
    fn way_onward(&self) -> Option<f32> {
        const LOOK_AHEAD: f64 = 25.0;
        let way = |&[x, _, z]: &[f32; 3]| DVec2::new(x.into(), z.into()) - self.land.spawn();
        let road = self.land.scene.terrain.features().roads.iter().find(|road| way(&road.points[0]).length() < 1.0)?;
        let ahead = road.points.iter().map(way).find(|way| way.length() > LOOK_AHEAD)?;
        Some(ahead.x.atan2(-ahead.y) as f32)
    }

    pub fn tour(&mut self) {
        (self.body, self.has_moved) =
            (Body::Touring(Tour::new(self.camera.eye, self.camera.yaw.into(), self.camera.pitch.into())), true);
    }

    pub fn show(&mut self, camera: Camera) {
        (self.camera, self.has_moved) = (camera, camera != self.opening);
        self.fly();
    }

    /// Goes to a place: onto it when walking, and otherwise as high above the ground as before.
    pub fn go_to(&mut self, at: DVec2) {
        let above = (self.camera.eye.y - self.land.rough_height(level(self.camera.eye))).max(20.0);
        self.has_moved = true;
        match &mut self.body {
            Body::Walking(walker) => *walker = Walker::standing(&self.land, at),
            _ => self.show(Camera { eye: at_height(at, self.land.rough_height(at) + above), ..self.camera }),
        }
    }

    /// Goes to where a place is in plain sight.
    pub fn visit(&mut self, at: DVec2) {
        let scene = &self.land.scene;
        let distance = if self.is_walking() { 4.0 } else { 25.0 + 3.0 * f64::from(scene.tallest_prop) };
        let from = at - DVec2::from_angle(self.camera.yaw.into()).rotate(DVec2::NEG_Y) * distance;
        if self.is_walking() {
            self.go_to(if scene.terrain.lattice().has_ground(from.x, from.y) { from } else { at });
            self.camera.pitch = 0.0;
        } else {
            let target = at_height(at, scene.terrain.height_at(at.x, at.y).into());
            self.show(Camera::looking(
                at_height(from, target.y.max(self.land.rough_height(from)) + distance * 0.55),
                target,
            ));
        }
    }

    /// `look` is mouse motion in pixels, and `wheel` is in notches.
    pub fn advance(&mut self, push: DVec3, sprint: bool, look: Vec2, wheel: f32, seconds: f64) {
        if push != DVec3::ZERO || look != Vec2::ZERO {
            self.has_moved = true;
            if self.is_touring() {
                self.fly();
            }
        }
        let camera = &mut self.camera;
        camera.yaw = (camera.yaw + look.x * SENSITIVITY) % std::f32::consts::TAU;
        camera.pitch = (camera.pitch - look.y * SENSITIVITY).clamp(-1.55, 1.55);
        self.speed =
            (self.speed * 1.25f64.powf(wheel.into())).clamp(0.5, self.land.half_size().max_element().max(100.0));
        let controls = Controls { push, sprint, yaw: camera.yaw.into(), pitch: camera.pitch.into() };
        camera.eye = match &mut self.body {
            Body::Flying(flyer) => {
                flyer.speed = self.speed;
                flyer.advance(&FromTheAir(&self.land, flyer.eye.y), &controls, seconds);
                flyer.eye
            }
            Body::Walking(walker) => {
                self.land.look_around(level(walker.feet));
                walker.advance(&self.land, &controls, seconds);
                walker.eye()
            }
            Body::Touring(tour) => {
                let (land, [low, high]) = (&self.land, self.land.scene.relief.range);
                tour.advance(
                    land.half_size(),
                    f64::from((high - low) * 0.12 + land.scene.tallest_prop + 5.0),
                    |at| land.rough_height(at),
                    seconds,
                );
                (camera.yaw, camera.pitch) = (tour.yaw as f32, tour.pitch as f32);
                tour.eye
            }
        };
    }
}
