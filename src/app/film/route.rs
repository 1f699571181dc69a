//! Where a film's camera goes.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use glam::{DVec2, Vec3, Vec3Swizzles};

use crate::app::pilot::{Pilot, Place, Steering, pose};
use crate::explore::{Camera, Scene};
use crate::motion::{EYE_HEIGHT, Pose, Spline, at_height, level};
use crate::world::RoadKind;

/// Within these metres of a trail, a walk starts where the camera is.
const ON_TRAIL: f64 = 40.0;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Route {
    /// The scenic flight, from the camera
    #[default]
    Scenic,
    /// A smooth flight through the bookmarks, in order
    Bookmarks,
    /// A walk along the trail that the camera is on, or else along the first
    Trail,
}

pub(super) enum Dolly {
    Piloted(Box<Pilot>),
    /// With its field of view, the seconds that it has gone, and those that it takes.
    OnRails(Spline, f32, [f64; 2]),
}

fn through_bookmarks(scene: &Scene) -> Result<Spline> {
    let (terrain, map) = (&scene.terrain, &scene.relief.map);
    let own =
        terrain.document().view.bookmarks.iter().filter(|it| it.seed.is_none_or(|it| it == terrain.document().seed));
    let poses: Vec<_> = own.map(|it| pose(&Camera::looking(it.camera.into(), it.look_at.into()))).collect();
    ensure!(poses.len() > 1, "a film through the bookmarks needs two of this seed, and there are {}", poses.len());
    let lowest = |at: DVec2| {
        let ground = f64::from(terrain.height_at(at.x, at.y));
        let water = terrain.water_at(at.x, at.y).map_or(ground, |water| water.surface.into());
        let is_wooded = map.wooded[map.index_at(terrain.lattice(), at)] > 0.0;
        water + if is_wooded { scene.tallest_prop.into() } else { EYE_HEIGHT }
    };
    Ok(Spline::new(poses, lowest))
}

fn trail_from(scene: &Scene, at: DVec2) -> Result<Vec<DVec2>> {
    let trails = scene.terrain.features().roads.iter().filter(|road| road.kind == RoadKind::Trail);
    let trails: Vec<Vec<_>> =
        trails.map(|it| it.points.iter().map(|&it| Vec3::from(it).xz().as_dvec2()).collect()).collect();
    let rests = trails.iter().flat_map(|trail| (0..trail.len()).map(|first| &trail[first..])).filter(|it| it.len() > 8);
    let nearest = rests.clone().min_by(|a, b| a[0].distance(at).total_cmp(&b[0].distance(at)));
    let chosen = nearest.filter(|rest| rest[0].distance(at) < ON_TRAIL).or(rests.into_iter().next());
    Ok(chosen.context("this world has no trail to walk along; add one to `roads`, or film another route")?.into())
}

impl Dolly {
    pub fn new(route: Route, scene: &Scene, start: Camera, seconds: f64) -> Result<Self> {
        let mut pilot = Pilot::new(scene.clone(), start);
        match route {
            Route::Bookmarks => return Ok(Self::OnRails(through_bookmarks(scene)?, start.fov, [0.0, seconds])),
            Route::Scenic => pilot.tour(),
            Route::Trail => {
                let trail = trail_from(scene, level(start.eye))?;
                pilot.put(Place::of(Camera::looking(at_height(trail[0], 0.0), at_height(trail[8], 0.0)), true));
                pilot.follow(trail);
            }
        }
        Ok(Self::Piloted(pilot.into()))
    }

    pub fn steps(&self) -> u32 {
        if let Self::Piloted(pilot) = self { pilot.steps() } else { 0 }
    }

    /// The camera some seconds later.
    pub fn advance(&mut self, seconds: f64) -> Camera {
        match self {
            Self::Piloted(pilot) => {
                pilot.advance_when_ready(Steering::default(), seconds);
                pilot.camera
            }
            Self::OnRails(spline, fov, [gone, all]) => {
                *gone += seconds;
                let Pose { eye, yaw, pitch } = spline.at(*gone / *all);
                Camera { fov: *fov, ..Camera::new(eye, yaw as f32, pitch as f32) }
            }
        }
    }
}
