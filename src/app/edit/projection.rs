//! Lines and handles that lie on the ground, drawn over the picture.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};
use glam::{DVec2, DVec3, Vec2};

use crate::editor::{Grip, GroundPicker};
use crate::explore::{Camera, Scene};

/// About how many pieces a line is cut into, so that it follows the ground.
const PIECES: f64 = 96.0;

/// The ground as it appears on the screen.
pub(super) struct GroundProjection<'a> {
    pub picker: GroundPicker<'a>,
    camera: Camera,
    /// The whole window, which the picture fills behind the panels.
    screen: egui::Rect,
}

impl<'a> GroundProjection<'a> {
    pub fn new(scene: &'a Scene, camera: Camera, screen: egui::Rect) -> Self {
        Self { picker: GroundPicker::new(scene, camera.eye), camera, screen }
    }

    fn size(&self) -> [u32; 2] {
        [self.screen.width(), self.screen.height()].map(|side| (side as u32).max(1))
    }

    /// The ground under a place on the screen.
    pub fn pick(&self, at: Pos2) -> Option<DVec3> {
        let fraction = (at - self.screen.min) / self.screen.size();
        self.picker.pick(self.camera.ray(self.size(), Vec2::new(fraction.x, fraction.y)).as_dvec3())
    }

    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let at = self.camera.project(self.size(), point).filter(|at| at.abs().max_element() < 50.0)?;
        Some(self.screen.lerp_inside(vec2(at.x, at.y)))
    }

    pub fn place(&self, at: DVec2) -> Option<Pos2> {
        self.project(self.picker.lift(at, 0.0))
    }

    /// A line draped over the ground, in the runs that are in front of the camera. A `rough` one costs no baking.
    pub fn drape(&self, points: &[DVec2], rough: bool) -> Vec<Vec<Pos2>> {
        let length: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let cut = |pair: &[DVec2]| {
            let (from, to) = (pair[0], pair[1]);
            let count = (from.distance(to) / length * PIECES).round().max(1.0);
            (0..count as u32).map(move |piece| from.lerp(to, f64::from(piece) / count))
        };
        let size = if rough { f64::MAX } else { length };
        let places = points.windows(2).flat_map(cut).chain(points.last().copied());
        let projected: Vec<_> = places.map(|at| self.project(self.picker.lift(at, size))).collect();
        projected.split(Option::is_none).map(|run| run.iter().flatten().copied().collect()).collect()
    }
}

/// A dark edge keeps the line clear on snow too.
pub(super) fn line(painter: &Painter, runs: &[Vec<Pos2>], width: f32, color: Color32) {
    for run in runs.iter().filter(|run| run.len() > 1) {
        painter.add(Shape::line(run.clone(), Stroke::new(width + 1.5, Color32::from_black_alpha(color.a() / 2))));
        painter.add(Shape::line(run.clone(), Stroke::new(width, color)));
    }
}

pub(super) fn handle(painter: &Painter, at: Pos2, grip: Grip, color: Color32, hovered: bool) {
    let (edge, grow) = (Stroke::new(1.0, Color32::BLACK), if hovered { 2.5 } else { 0.0 });
    match grip {
        Grip::Whole => {
            let corners =
                [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(|(x, y)| at + vec2(x, y) * (7.0 + grow));
            painter.add(Shape::convex_polygon(corners.into(), color, edge))
        }
        Grip::Point(_) => painter.circle(at, 5.0 + grow, color, edge),
        Grip::After(_) => painter.circle(at, 3.0 + grow, Color32::WHITE, edge),
        Grip::Turn => {
            painter.circle_stroke(at, 5.5 + grow, Stroke::new(4.0, Color32::BLACK));
            painter.circle_stroke(at, 5.5 + grow, Stroke::new(2.0, Color32::WHITE))
        }
        Grip::Size => {
            let square = egui::Rect::from_center_size(at, egui::Vec2::splat(9.0 + 2.0 * grow));
            painter.rect(square, 0.0, Color32::WHITE, edge, egui::StrokeKind::Middle)
        }
    };
}

/// Points on the screen from a place to the nearest part of a draped line.
pub(super) fn distance(at: Pos2, runs: &[Vec<Pos2>]) -> f32 {
    let to_piece = |pair: &[Pos2]| {
        let (along, offset) = (pair[1] - pair[0], at - pair[0]);
        (offset - along * (offset.dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0)).length()
    };
    runs.iter().flat_map(|run| run.windows(2)).map(to_piece).fold(f32::MAX, f32::min)
}
