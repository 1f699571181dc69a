//! The named places of the world on show: finding them, labelling them, and noticing when one is reached.

use std::sync::{Arc, Weak};

use egui::{Align2, Color32, FontId, Painter, Stroke, vec2};
use glam::DVec3;

use super::job::Job;
use super::pilot::Pilot;
use super::{pins, theme};
use crate::explore::Relief;
use crate::foundation::Waker;
use crate::motion::{EYE_HEIGHT, Land, level};
use crate::places::{Kind, NamedPlace, places};
use crate::terrain::features::RoadLine;

/// The metres along the ground and up or down within which one is on a summit, and at any other place.
const ON_SUMMIT: [f64; 2] = [25.0, 5.0];
const AT_PLACE: [f64; 2] = [45.0, 25.0];
/// The metres within which a signpost is read, and the world's edge is noticed.
const AT_SIGNPOST: f32 = 6.0;
const AT_EDGE: f64 = 4.0;
/// The fewest seconds on foot for which reaching a place is worth a word.
const LEAST_WALK: f64 = 20.0;
/// Rises of fewer metres than this are not counted as climbing.
const LEAST_RISE: f64 = 2.0;

/// A walk since the walker was last put down.
struct Walk {
    /// The pilot's seconds on foot when it began.
    began: f64,
    climbed: f64,
    /// The height that the next rise is counted from.
    foot: f64,
    /// The name of the last place reached.
    reached: String,
    /// Whether the walker has been told of the signpost or the edge that it is at.
    is_told: bool,
}

#[derive(Default)]
pub(super) struct Guide {
    pub places: Vec<NamedPlace>,
    /// The name of the place that was last asked for.
    pub goal: Option<String>,
    pub shows_labels: bool,
    /// The one kind of place that the panel lists.
    pub listed: Option<Kind>,
    /// The relief that they have been, or are being, found for.
    relief: Weak<Relief>,
    finding: Job<Vec<NamedPlace>>,
    walk: Option<Walk>,
}

pub(super) fn is_at(place: &NamedPlace, pilot: &Pilot) -> bool {
    let way = DVec3::from(place.position) + DVec3::Y * EYE_HEIGHT - pilot.camera.eye;
    let [along, up] = if place.kind == Kind::Summit { ON_SUMMIT } else { AT_PLACE };
    level(way).length() < along && way.y.abs() < up
}

/// The distance and the climb from the ground under the camera.
pub(super) fn way_to(place: &NamedPlace, pilot: &Pilot) -> String {
    let eye = pilot.camera.eye;
    let ground = if pilot.is_walking() { eye.y - EYE_HEIGHT } else { pilot.land.rough_height(level(eye)) };
    let way = DVec3::from(place.position) - eye.with_y(ground);
    format!(
        "{} away, {:.0} m {}",
        theme::distance(level(way).length()),
        way.y.abs(),
        if way.y < -0.5 { "down" } else { "up" }
    )
}

fn is_in_sight(place: &NamedPlace, pilot: &Pilot) -> bool {
    let (eye, point) = (pilot.camera.eye, DVec3::from(place.position));
    // The relief is coarse, so neither end is held against the line.
    let raised = point + DVec3::Y * 0.01 * eye.distance(point);
    (2..47).map(|step| eye.lerp(raised, f64::from(step) / 48.0)).all(|at| at.y > pilot.land.rough_height(level(at)))
}

/// What to say to a walker at the world's edge.
fn edge(pilot: &Pilot) -> Option<String> {
    let (scene, past) = (&pilot.land.scene, level(pilot.camera.eye).abs() - pilot.land.half_size());
    let beyond = if scene.has_surround() { " What lies beyond is only scenery, which F flies over." } else { "" };
    (past.max_element() > -AT_EDGE).then(|| format!("This is the edge of the world.{beyond}"))
}

/// What a signpost beside the walker says: how far each way from there goes on.
fn signpost(pilot: &Pilot) -> Option<String> {
    let (scene, eye) = (&pilot.land.scene, level(pilot.camera.eye).as_vec2());
    let post = scene.placement.wayside.signposts().find(|post| post.distance(eye) < AT_SIGNPOST)?;
    let finger = |road: &RoadLine| {
        let passing = road.points.iter().position(|&[x, _, z]| post.distance([x, z].into()) < 2.0 * AT_SIGNPOST)?;
        let along = road.distances();
        Some(format!("{}: {}", road.title(), theme::distance((along[along.len() - 1] - along[passing]).into())))
    };
    Some(scene.terrain.features().roads.iter().filter_map(finger).collect::<Vec<_>>().join("\n"))
}

impl Guide {
    /// Keeps up with the world and the walker. Gives what to say if a place has just been reached.
    pub fn follow(&mut self, pilot: &Pilot, wake: &Waker) -> Option<String> {
        let scene = &pilot.land.scene;
        if !std::ptr::eq(self.relief.as_ptr(), Arc::as_ptr(&scene.relief)) {
            self.relief = Arc::downgrade(&scene.relief);
            self.places.clear();
            self.finding.cancel();
            if let Some(terrain) = Some(scene.terrain.clone()).filter(|terrain| !terrain.is_preview()) {
                self.finding.start(wake, move || places(&terrain));
            }
        }
        self.finding.collect().into_iter().for_each(|found| self.places = found);

        let Some(seconds) = pilot.seconds_on_foot() else {
            self.walk = None;
            return None;
        };
        let height = pilot.camera.eye.y;
        self.walk.take_if(|walk| walk.began > seconds);
        let walk = self.walk.get_or_insert(Walk {
            began: seconds,
            climbed: 0.0,
            foot: height,
            reached: String::new(),
            is_told: false,
        });
        if !(walk.foot..walk.foot + LEAST_RISE).contains(&height) {
            (walk.climbed, walk.foot) = (walk.climbed + (height - walk.foot).max(0.0), height);
        }
        let words = edge(pilot).or_else(|| signpost(pilot));
        if std::mem::replace(&mut walk.is_told, words.is_some()) != words.is_some() && words.is_some() {
            return words;
        }
        let place = self.places.iter().find(|place| is_at(place, pilot)).filter(|place| place.name != walk.reached)?;
        walk.reached.clone_from(&place.name);
        let (climbed, seconds) = (walk.climbed, seconds - walk.began);
        (seconds > LEAST_WALK).then(|| self.arrival(place, pilot, climbed, seconds))
    }

    fn arrival(&self, place: &NamedPlace, pilot: &Pilot, climbed: f64, seconds: f64) -> String {
        let peaks = self.places.iter().filter(|it| it.kind == Kind::Summit && *it != place && is_in_sight(it, pilot));
        let peaks: Vec<_> = peaks.take(4).map(|peak| &*peak.name).collect();
        let around = if peaks.is_empty() { String::new() } else { format!("\nIn sight: {}", peaks.join(", ")) };
        format!("{}\nYou climbed {climbed:.0} m in {:.0} min.{around}", place.name, (seconds / 60.0).ceil())
    }

    /// What the compass points to: the goal, or else the highest summit.
    pub fn aim(&self) -> Option<&NamedPlace> {
        let goal = self.places.iter().find(|place| Some(&place.name) == self.goal.as_ref());
        goal.or(self.places.first().filter(|place| place.kind == Kind::Summit))
    }

    /// Names what is in sight. Markers have pins of their own.
    pub fn label(&self, painter: &Painter, screen: egui::Rect, pilot: &Pilot) {
        let mut taken: Vec<egui::Rect> = Vec::new();
        for place in
            self.places.iter().filter(|it| self.shows_labels && it.kind != Kind::Marker && is_in_sight(it, pilot))
        {
            let point = DVec3::from(place.position);
            let Some(foot) = pins::on_screen(pilot, screen, point).filter(|&foot| screen.contains(foot)) else {
                continue;
            };
            let words = format!("{} · {}", place.name, theme::distance(point.distance(pilot.camera.eye)));
            let text = painter.layout_no_wrap(words, FontId::proportional(12.5), Color32::WHITE);
            let plate =
                |rung: u8| Align2::CENTER_BOTTOM.anchor_size(foot - vec2(0.0, 22.0 * f32::from(rung)), text.size());
            let is_free =
                |plate: &egui::Rect| taken.iter().all(|other| !other.expand2(vec2(10.0, 2.0)).intersects(*plate));
            let Some(plate) = (1..6).map(plate).find(is_free) else { continue };
            painter.line_segment([foot, plate.center_bottom()], Stroke::new(1.0, Color32::from_white_alpha(200)));
            painter.rect_filled(plate.expand2(vec2(5.0, 2.0)), 4.0, Color32::from_black_alpha(150));
            painter.galley(plate.min, text, Color32::WHITE);
            taken.push(plate);
        }
    }
}
