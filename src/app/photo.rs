//! Photo mode's camera, which is reckoned as a 35 mm one is.

use egui::{Color32, Painter, Rect, Stroke, Vec2};

use super::pilot::Place;
use crate::explore::Camera;
use crate::render::Lens;

/// Millimetres along the longer side of the film.
const FILM: f32 = 36.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PhotoMode {
    /// In millimetres.
    pub focal_length: f32,
    /// In degrees.
    pub roll: f32,
    /// In stops.
    pub exposure: f32,
    /// Absent: everything is sharp.
    pub f_number: Option<f32>,
    /// In metres.
    pub focus: f32,
    /// The frame's width over its height. Absent: the window's.
    pub aspect: Option<f32>,
    /// Pixels along the longer side of what is saved.
    pub pixels: u32,
    /// Where the camera was taken up, and how fast the flyer then was.
    pub before: (Place, f64),
}

impl PhotoMode {
    /// It shows what a camera does in a window of `size`.
    pub fn new(camera: &Camera, size: [u32; 2], before: (Place, f64)) -> Self {
        let focal_length = FILM / 2.0 / camera.spread(size).max_element();
        Self { focal_length, roll: 0.0, exposure: 0.0, f_number: None, focus: 10.0, aspect: None, pixels: 3840, before }
    }

    /// The largest that fits a window.
    fn frame(&self, window: Vec2) -> Vec2 {
        self.aspect.map_or(window, |aspect| Vec2::new(aspect, 1.0) * window.y.min(window.x / aspect))
    }

    /// For a picture of `size`, in which the frame is as large as it can be.
    pub fn camera(&self, camera: Camera, size: [u32; 2]) -> Camera {
        let size = Vec2::from(size.map(|side| side as f32));
        let half_height = FILM / 2.0 * size.y / self.frame(size).max_elem();
        Camera {
            fov: 2.0 * (half_height / self.focal_length).atan().to_degrees(),
            roll: self.roll.to_radians(),
            ..camera
        }
    }

    pub fn lens(&self) -> Lens {
        let aperture = self.f_number.map_or(0.0, |number| self.focal_length / number / 2e3);
        Lens { exposure: self.exposure, aperture, focus: self.focus }
    }

    /// Of what is saved.
    pub fn size(&self, window: [u32; 2]) -> [u32; 2] {
        let frame = self.frame(window.map(|side| side as f32).into());
        [frame.x, frame.y].map(|side| ((side / frame.max_elem() * self.pixels as f32).round() as u32).max(1))
    }

    /// Darkens what lies outside the frame, and marks its thirds and its middle.
    pub fn show_frame(&self, painter: &Painter, window: Rect) {
        let frame = Rect::from_center_size(window.center(), self.frame(window.size()));
        let shade = Stroke::new(window.size().max_elem(), Color32::from_black_alpha(200));
        painter.rect_stroke(frame, 0, shade, egui::StrokeKind::Outside);
        let line = Stroke::new(1.0, Color32::from_white_alpha(36));
        for third in [1.0 / 3.0, 2.0 / 3.0].map(|share| frame.lerp_inside(Vec2::splat(share))) {
            painter.vline(third.x, frame.y_range(), line);
            painter.hline(frame.x_range(), third.y, line);
        }
        painter.circle_stroke(frame.center(), 4.0, Stroke::new(1.0, Color32::from_white_alpha(140)));
    }
}
