//! The walker's compass, with its height and the way to the summit.

use std::f32::consts::{PI, TAU};

use egui::{Align2, Color32, Context, FontId, Sense, Shape, Stroke, pos2, vec2};

use super::pilot::Pilot;
use super::theme::{self, ACCENT};
use crate::motion::{EYE_HEIGHT, level, turn_between};

/// Points across the strip, and the radians that it spans.
const WIDTH: f32 = 280.0;
const SPAN: f32 = 0.9 * PI;
const POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
/// Metres from the summit within which one is on it.
const SUMMIT: f64 = 30.0;

/// Shows it at the top of `within`.
pub(super) fn show(context: &Context, within: egui::Rect, pilot: &Pilot) {
    let (camera, summit) = (&pilot.camera, pilot.land.scene.relief.summits[0]);
    let (height, way) = (camera.eye.y - EYE_HEIGHT, level(summit - camera.eye));
    let words = match way.length() {
        near if near < SUMMIT => format!("{height:.0} m · on the summit"),
        far => {
            format!("{height:.0} m · summit {} away, {:.0} m up", theme::distance(far), (summit.y - height).max(0.0))
        }
    };
    super::hud::float(context, within, "compass", Align2::CENTER_TOP, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 1.0;
        let (response, painter) = ui.allocate_painter(vec2(WIDTH, 22.0), Sense::hover());
        let rect = response.rect;
        // From -1 at the strip's left end to 1 at its right.
        let offset = |bearing: f32| turn_between(camera.yaw.into(), bearing.into()) as f32 / (SPAN / 2.0);
        let x_of = |offset: f32| rect.center().x + offset * (WIDTH / 2.0 - 6.0);
        for tick in 0..24 {
            let offset = offset(tick as f32 * TAU / 24.0);
            let (x, ink) = (x_of(offset), Color32::WHITE.gamma_multiply((2.5 - 2.5 * offset.abs()).clamp(0.0, 0.9)));
            if tick % 3 == 0 {
                let font = FontId::proportional(if tick % 6 == 0 { 14.0 } else { 10.5 });
                painter.text(pos2(x, rect.top() + 7.0), Align2::CENTER_CENTER, POINTS[tick / 3], font, ink);
            } else {
                painter.vline(x, rect.top() + 5.0..=rect.top() + 10.0, Stroke::new(1.0, ink.gamma_multiply(0.6)));
            }
        }
        painter.vline(rect.center().x, rect.bottom() - 6.0..=rect.bottom(), Stroke::new(1.0, Color32::WHITE));
        if way.length() >= SUMMIT {
            let foot = pos2(x_of(offset(way.x.atan2(-way.y) as f32).clamp(-1.0, 1.0)), rect.bottom());
            let peak = vec![foot + vec2(-5.5, 0.0), foot + vec2(0.0, -8.0), foot + vec2(5.5, 0.0)];
            painter.add(Shape::convex_polygon(peak, ACCENT, Stroke::NONE));
        }
        ui.vertical_centered(|ui| ui.label(egui::RichText::new(words).size(11.5).color(Color32::from_gray(230))));
    });
}
