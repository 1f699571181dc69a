//! Moves the camera: flying, coming in to land, walking, or on the scenic flight.

use glam::{DVec2, DVec3, Vec2};
use serde::{Deserialize, Serialize};

use super::job::Job;
use super::surroundings::{FromTheAir, Surroundings};
use crate::explore::{self, Bias, Camera, Footprints, Scene};
use crate::motion::{Controls, Flyer, Glide, Hike, Land, Pose, Scenery, Tour, Walker, at_height, level};
use crate::places::{Kind, NamedPlace};
use crate::world::Sight;

/// Seconds in which the flyer crosses the world, at first.
const CROSSING: f64 = 25.0;
/// Metres above the ground below which a flyer comes straight down.
const HOVERING: f64 = 8.0;
/// How far from a click on the map a landing may be, as a share of the world's extent.
const MAP_REACH: f64 = 0.012;
const GAZE_REST: f64 = 6.0;
pub(super) const PACES: std::ops::RangeInclusive<f64> = 0.5..=12.0;

/// A camera as it is remembered.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Place {
    pub eye: [f64; 3],
    pub yaw: f32,
    pub pitch: f32,
    pub on_foot: bool,
}

impl Place {
    pub fn of(camera: Camera, on_foot: bool) -> Self {
        Self { eye: camera.eye.into(), yaw: camera.yaw, pitch: camera.pitch, on_foot }
    }

    pub fn camera(&self) -> Camera {
        Camera::new(self.eye.into(), self.yaw, self.pitch)
    }
}

impl From<Sight> for Place {
    fn from(sight: Sight) -> Self {
        Self::of(Camera::of(sight), sight.on_foot)
    }
}

/// What the player does in one frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Steering {
    /// Right, up and forward.
    pub push: DVec3,
    pub sprint: bool,
    /// Radians to the right, and down.
    pub look: Vec2,
    /// Notches.
    pub wheel: f32,
}

/// Where to come down.
#[derive(Clone, Copy)]
enum Goal {
    /// The world's stated start, if it has one, and else like `Near`.
    Start(DVec2, f64),
    /// A place, and the metres that a better view may be from it.
    Near(DVec2, f64),
    /// Something that is kept in frame on the way. If it is a sight, it is faced from some way off, and else stood on.
    Named { at: DVec3, is_sight: bool },
}

enum Body {
    Flying(Flyer),
    /// Waiting in the air for the search for a landing, which waits for finished ground.
    Seeking(Goal, Job<Camera>),
    Landing(Glide),
    Walking(Walker),
    Touring(Tour),
}

pub(crate) struct Pilot {
    pub camera: Camera,
    pub land: Surroundings,
    /// The world's opening view.
    pub opening: Camera,
    /// Metres a second when flying.
    pub speed: f64,
    /// Whether it goes forward with no key held.
    pub keeps_going: bool,
    /// How many times as fast as life a hike goes.
    pub pace: f64,
    pub head_bob: bool,
    body: Body,
    pub footprints: Footprints,
    /// Whether the walker is held up, because its surroundings are not baked yet.
    is_held: bool,
    /// The way that the walker is following by itself.
    hike: Option<Hike>,
    /// Seconds for which a hike leaves the gaze where the player has put it.
    gaze_rest: f64,
    /// Seconds since it was put down.
    walked: f64,
}

pub(super) fn pose(camera: &Camera) -> Pose {
    Pose { eye: camera.eye, yaw: camera.yaw.into(), pitch: camera.pitch.into() }
}

/// The yaw that looks along the first road or trail that sets out from a place.
fn way_onward(scene: &Scene, from: DVec2) -> Option<f32> {
    const LOOK_AHEAD: f64 = 25.0;
    let way = |&[x, _, z]: &[f32; 3]| DVec2::new(x.into(), z.into()) - from;
    let road = scene.terrain.features().roads.iter().find(|road| way(&road.points[0]).length() < 1.0)?;
    let ahead = road.points.iter().map(way).find(|way| way.length() > LOOK_AHEAD)?;
    Some(ahead.x.atan2(-ahead.y) as f32)
}

impl Goal {
    fn find(self, scene: &Scene, yaw: f32) -> Camera {
        match (self, explore::stated_start(scene)) {
            (Self::Start(..), Some(at)) => {
                explore::view_from(scene, at, Bias { yaw: way_onward(scene, at).unwrap_or(yaw), strength: 0.5 })
            }
            (Self::Named { at, is_sight: true }, _) => explore::facing(scene, at),
            (Self::Named { at, .. }, _) => {
                explore::view_from(scene, level(explore::on_foot(scene, level(at))), Bias { yaw, strength: 0.3 })
            }
            (Self::Start(at, reach) | Self::Near(at, reach), _) => {
                explore::landing(scene, at, reach, Bias { yaw, strength: if reach > 0.0 { 0.3 } else { 1.5 } })
            }
        }
    }
}

impl Pilot {
    pub fn new(scene: Scene, opening: Camera) -> Self {
        let speed = (scene.terrain.lattice().extent() / CROSSING).max(5.0);
        Self {
            camera: opening,
            land: Surroundings::new(scene),
            opening,
            speed,
            keeps_going: false,
            head_bob: false,
            body: Body::Flying(Flyer::new(opening.eye, speed)),
            footprints: Footprints::default(),
            is_held: false,
            pace: 1.0,
            hike: None,
            gaze_rest: 0.0,
            walked: 0.0,
        }
    }

    /// Carries on in a changed world. `opening` is given if it may have changed anywhere.
    pub fn change_world(&mut self, scene: Scene, opening: Option<Camera>) {
        let at = level(self.camera.eye);
        let clearance = self.camera.eye.y - self.land.rough_height(at);
        match opening {
            Some(opening) => (self.opening, self.land, self.hike) = (opening, Surroundings::new(scene), None),
            None => self.land.amend(scene),
        }
        match &mut self.body {
            Body::Walking(walker) => walker.reground(&self.land),
            Body::Seeking(_, search) => search.cancel(),
            // Ground that has risen over the camera would leave it among the trees.
            Body::Flying(flyer) if clearance > 0.0 && self.land.rough_height(at) > flyer.eye.y => {
                let [low, high] = self.land.scene.relief.range;
                flyer.eye.y = self.land.rough_height(at) + clearance.max(0.1 * f64::from(high - low));
                self.camera.eye = flyer.eye;
            }
            _ => {}
        }
    }

    /// Whether it is on foot, or on its way there.
    pub fn is_walking(&self) -> bool {
        matches!(self.body, Body::Seeking(..) | Body::Landing(_) | Body::Walking(_))
    }

    /// Whether it has yet to reach the ground, or to find its feet there.
    pub fn is_arriving(&self) -> bool {
        matches!(self.body, Body::Seeking(..) | Body::Landing(_)) || self.is_walking() && self.is_held
    }

    pub fn is_hiking(&self) -> bool {
        self.hike.is_some() && matches!(self.body, Body::Walking(_))
    }

    /// `None` unless it has its feet on the ground.
    pub fn seconds_on_foot(&self) -> Option<f64> {
        matches!(self.body, Body::Walking(_)).then_some(self.walked)
    }

    /// How many the walker has taken since it was put down.
    pub fn steps(&self) -> u32 {
        if let Body::Walking(walker) = &self.body { walker.steps() } else { 0 }
    }

    pub fn is_touring(&self) -> bool {
        matches!(self.body, Body::Touring(_))
    }

    pub fn is_moving(&self) -> bool {
        match &self.body {
            Body::Flying(flyer) => flyer.is_moving(),
            Body::Walking(walker) => walker.is_moving() || self.is_held || self.hike.is_some(),
            // The world's arrival wakes the window, and until then every core is better spent on it.
            Body::Seeking(..) => !self.land.scene.terrain.is_preview(),
            Body::Landing(_) | Body::Touring(_) => true,
        }
    }

    /// Whether it is still where the world opened, whichever way it now looks.
    pub fn is_at_opening(&self) -> bool {
        self.camera.eye.distance(self.opening.eye) < self.land.scene.terrain.lattice().extent() * 0.002
    }

    /// Where it is, or is about to be.
    pub fn place(&self) -> Place {
        match &self.body {
            Body::Landing(Glide { to, .. }) => {
                Place { eye: to.eye.into(), yaw: to.yaw as f32, pitch: to.pitch as f32, on_foot: true }
            }
            body => Place::of(self.camera, matches!(body, Body::Walking(_))),
        }
    }

    pub fn fly(&mut self) {
        (self.body, self.keeps_going) = (Body::Flying(Flyer::new(self.camera.eye, self.speed)), false);
    }

    /// From the opening view it lands at the world's start. Elsewhere, the higher it is, the farther it may go for a view.
    pub fn walk(&mut self) {
        let at = level(self.camera.eye);
        let above = self.camera.eye.y - FromTheAir(&self.land, self.camera.eye.y).floor(self.camera.eye).unwrap_or(0.0);
        let reach = if above < HOVERING { 0.0 } else { above };
        if !self.is_walking() {
            self.seek(if self.is_at_opening() { Goal::Start(at, reach) } else { Goal::Near(at, reach) });
        }
    }

    /// Lands near a place on the map.
    pub fn land_near(&mut self, at: DVec2) {
        self.seek(Goal::Near(at, self.land.scene.terrain.lattice().extent() * MAP_REACH));
    }

    /// Walks to a place if it is on foot and a trail leads there, and otherwise flies there and lands. Says whether it walks.
    pub fn take_to(&mut self, place: &NamedPlace) -> bool {
        let (from, to) = (level(self.camera.eye), level(place.position.into()));
        let way = self.seconds_on_foot().and_then(|_| explore::way(self.land.scene.terrain.features().roads, from, to));
        let way = way.filter(|way| way.len() > 2);
        let walks = way.is_some();
        match way {
            Some(way) => self.follow(way),
            None => self.seek(Goal::Named {
                at: place.position.into(),
                is_sight: matches!(place.kind, Kind::Waterfall | Kind::Lake | Kind::Gorge),
            }),
        }
        walks
    }

    /// Has the walker go along a way by itself.
    pub fn follow(&mut self, way: Vec<DVec2>) {
        (self.hike, self.keeps_going) = (Some(Hike::new(way)), false);
    }

    fn seek(&mut self, goal: Goal) {
        (self.body, self.keeps_going) = (Body::Seeking(goal, Job::default()), false);
    }

    pub fn tour(&mut self) {
        (self.body, self.keeps_going) = (Body::Touring(Tour::new(pose(&self.camera))), false);
    }

    /// Flies at a camera, at once.
    pub fn show(&mut self, camera: Camera) {
        self.camera = Camera { fov: self.camera.fov, roll: self.camera.roll, ..camera };
        self.fly();
    }

    /// Is at a place, at once.
    pub fn put(&mut self, place: Place) {
        self.show(place.camera());
        if place.on_foot {
            self.stand();
        }
    }

    /// Waits at a camera until the ground is finished, and then lands below it.
    pub fn hover(&mut self, camera: Camera) {
        self.show(camera);
        let above = camera.eye.y - self.land.rough_height(level(camera.eye));
        self.seek(Goal::Near(level(camera.eye), 3.0 * above.max(HOVERING)));
    }

    fn stand(&mut self) {
        let walker = Walker::standing(&self.land, level(self.camera.eye));
        (self.camera.eye, self.is_held) = (walker.eye(false), true);
        self.footprints.follow(None);
        (self.hike, self.walked) = (None, 0.0);
        self.body = Body::Walking(walker);
    }

    /// Flies to a place, as high above the ground as before.
    pub fn fly_to(&mut self, at: DVec2) {
        let above = (self.camera.eye.y - self.land.rough_height(level(self.camera.eye))).max(20.0);
        self.show(Camera { eye: at_height(at, self.land.rough_height(at) + above), ..self.camera });
    }

    /// Goes to where a place is in plain sight.
    pub fn visit(&mut self, at: DVec2) {
        let scene = &self.land.scene;
        let distance = if self.is_walking() { 4.0 } else { 25.0 + 3.0 * f64::from(scene.tallest_prop) };
        let from = at - DVec2::from_angle(self.camera.yaw.into()).rotate(DVec2::NEG_Y) * distance;
        if self.is_walking() {
            let from = if scene.terrain.lattice().has_ground(from.x, from.y) { from } else { at };
            self.put(Place::of(Camera { eye: at_height(from, 0.0), pitch: 0.0, ..self.camera }, true));
        } else {
            let target = at_height(at, scene.terrain.height_at(at.x, at.y).into());
            self.show(Camera::looking(
                at_height(from, target.y.max(self.land.rough_height(from)) + distance * 0.55),
                target,
            ));
        }
    }

    pub fn advance(&mut self, steering: Steering, seconds: f64) {
        let Steering { mut push, sprint, look, wheel } = steering;
        if (push != DVec3::ZERO || look != Vec2::ZERO) && self.is_touring() {
            self.fly();
        }
        self.keeps_going &= push.z >= 0.0;
        push.z = if self.keeps_going { 1.0 } else { push.z };
        self.camera.yaw = (self.camera.yaw + look.x) % std::f32::consts::TAU;
        self.camera.pitch = (self.camera.pitch - look.y).clamp(-1.55, 1.55);
        self.hike.take_if(|hike| push != DVec3::ZERO || hike.is_over());
        let faster = 1.25f64.powf(wheel.into());
        if self.is_hiking() {
            self.pace = (self.pace * faster).clamp(*PACES.start(), *PACES.end());
        } else {
            self.speed = (self.speed * faster).clamp(0.5, self.land.half_size().max_element().max(100.0));
        }
        let controls = Controls { push, sprint, yaw: self.camera.yaw.into(), pitch: self.camera.pitch.into() };
        match &mut self.body {
            Body::Flying(flyer) => {
                flyer.speed = self.speed;
                flyer.advance(&FromTheAir(&self.land, flyer.eye.y), &controls, seconds);
                self.camera.eye = flyer.eye;
            }
            Body::Seeking(..) => self.search(),
            Body::Landing(glide) => {
                glide.turn(look.x.into(), (-look.y).into());
                let (pose, is_over) = (glide.advance(seconds), glide.is_over());
                self.land.prepare(level(glide.to.eye));
                self.take_pose(pose);
                if is_over {
                    self.stand();
                }
            }
            Body::Walking(walker) => {
                self.is_held = !self.land.prepare(level(walker.feet));
                let mut seconds = if self.is_held { 0.0 } else { seconds };
                if let Some(hike) = &mut self.hike {
                    // No farther than its surroundings are known.
                    seconds = (seconds * self.pace).min(1.0);
                    self.gaze_rest = if look == Vec2::ZERO { self.gaze_rest - seconds / self.pace } else { GAZE_REST };
                    let turn = hike.advance(walker, &self.land, controls.yaw, seconds);
                    self.camera.yaw += if self.gaze_rest < 0.0 { turn as f32 } else { 0.0 };
                } else {
                    walker.advance(&self.land, &controls, seconds);
                }
                self.walked += seconds;
                self.footprints.follow(walker.is_grounded().then(|| level(walker.feet)));
                self.camera.eye = walker.eye(self.head_bob);
            }
            Body::Touring(tour) => {
                let (land, relief) = (&self.land, &self.land.scene.relief);
                let rise = f64::from(relief.range[1] - relief.range[0]);
                let scenery = Scenery {
                    half_size: land.half_size(),
                    summits: &relief.summits,
                    relief: rise,
                    clearance: rise * 0.12 + f64::from(land.scene.tallest_prop) + 5.0,
                    ground: |at| land.rough_height(at),
                };
                tour.advance(&scenery, seconds);
                let pose = tour.pose;
                self.take_pose(pose);
            }
        }
    }

    /// The same, after waiting for the walker's surroundings, so that it goes alike on any machine.
    pub fn advance_when_ready(&mut self, steering: Steering, seconds: f64) {
        while self.seconds_on_foot().is_some() && !self.land.prepare(level(self.camera.eye)) {
            std::thread::yield_now();
        }
        self.advance(steering, seconds);
    }

    fn take_pose(&mut self, Pose { eye, yaw, pitch }: Pose) {
        self.camera = Camera { eye, yaw: yaw as f32, pitch: pitch as f32, ..self.camera };
    }

    /// Starts the search for a landing, and sets off once it has found one.
    fn search(&mut self) {
        let (Body::Seeking(goal, search), land) = (&mut self.body, &self.land) else { return };
        if let Some(found) = search.collect() {
            let treetops = |at| land.rough_height(at) + f64::from(land.scene.tallest_prop);
            let glide = Glide::new(pose(&self.camera), pose(&found), treetops);
            self.body = Body::Landing(if let Goal::Named { at, .. } = *goal { glide.watching(at) } else { glide });
        } else if !search.is_running() && !land.scene.terrain.is_preview() {
            let (goal, scene, yaw) = (*goal, land.scene.clone(), self.camera.yaw);
            search.start_polled(move || goal.find(&scene, yaw));
        }
    }
}
