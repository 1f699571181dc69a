//! The walker's compass, with its height and the way to a named place.

use std::f32::consts::{PI, TAU};

use egui::{Align2, Color32, Context, FontId, Sense, Shape, Stroke, pos2, vec2};
use glam::DVec3;

use super::guide::{is_at, way_to};
use super::pilot::Pilot;
use super::theme::ACCENT;
use crate::motion::{EYE_HEIGHT, level, turn_between};
use crate::places::{Kind, NamedPlace};

/// Points across the strip, and the radians that it spans.
const WIDTH: f32 = 280.0;
const SPAN: f32 = 0.9 * PI;
const POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

/// Shows it at the top of `within`.
pub(super) fn show(context: &Context, within: egui::Rect, pilot: &Pilot, aim: Option<&NamedPlace>) {
    let (camera, height) = (&pilot.camera, (pilot.camera.eye.y - EYE_HEIGHT).round() as i32);
    let ahead = aim.filter(|place| !is_at(place, pilot));
    let words = match aim {
        Some(place) if ahead.is_some() => format!("{height} m · {} {}", place.name, way_to(place, pilot)),
        Some(place) if place.kind == Kind::Summit => format!("{height} m · on the summit of {}", place.name),
        Some(place) => format!("{height} m · at {}", place.name),
        None => format!("{height} m"),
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
        if let Some(way) = ahead.map(|place| level(DVec3::from(place.position) - camera.eye)) {
            let foot = pos2(x_of(offset(way.x.atan2(-way.y) as f32).clamp(-1.0, 1.0)), rect.bottom());
            let peak = vec![foot + vec2(-5.5, 0.0), foot + vec2(0.0, -8.0), foot + vec2(5.5, 0.0)];
            painter.add(Shape::convex_polygon(peak, ACCENT, Stroke::NONE));
        }
        ui.vertical_centered(|ui| ui.label(egui::RichText::new(words).size(11.5).color(Color32::from_gray(230))));
    });
}
