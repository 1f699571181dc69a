//! Markers, as labelled pins standing on the ground.

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, vec2};
use glam::DVec3;

use super::pilot::Pilot;
use crate::motion::{at_height, level};

/// Only the nearest markers get pins.
const MOST_PINS: usize = 100;
/// From a pin's foot to its head, on the screen.
pub(super) const STALK: egui::Vec2 = vec2(0.0, -26.0);

/// A bright colour for each kind of marker.
pub(super) fn color(kind: &str) -> Color32 {
    egui::ecolor::Hsva::new((xxhash_rust::xxh3::xxh3_64(kind.as_bytes()) % 360) as f32 / 360.0, 0.8, 1.0, 1.0).into()
}

/// Where a point of the world is on the screen.
pub(super) fn on_screen(pilot: &Pilot, screen: egui::Rect, point: DVec3) -> Option<Pos2> {
    let at = pilot.camera.project([screen.width(), screen.height()].map(|side| (side as u32).max(1)), point)?;
    Some(screen.lerp_inside(vec2(at.x, at.y)))
}

pub(super) fn show(painter: &Painter, screen: egui::Rect, pilot: &Pilot) {
    let (terrain, eye) = (&pilot.land.scene.terrain, pilot.camera.eye);
    let document = terrain.document();
    let mut pins: Vec<_> = document
        .markers
        .iter()
        .map(|marker| (glam::DVec2::from(terrain.lattice().marker_position(marker).0), marker))
        .collect();
    pins.sort_by(|a, b| a.0.distance_squared(level(eye)).total_cmp(&b.0.distance_squared(level(eye))));
    for &(at, marker) in pins.iter().take(MOST_PINS).rev() {
        let near = at.distance(level(eye)) < 300.0;
        let foot = at_height(at, if near { terrain.height_at(at.x, at.y).into() } else { pilot.land.rough_height(at) });
        let Some(base) = on_screen(pilot, screen, foot).filter(|&base| screen.expand(60.0).contains(base)) else {
            continue;
        };
        // A pin behind a hill is faint.
        let sight = |step: u8| eye.lerp(foot + DVec3::Y * (1.0 + eye.distance(foot) * 0.02), f64::from(step) / 24.0);
        let hidden = (1..24).map(sight).any(|point| point.y < pilot.land.rough_height(level(point)));
        let faded = |color: Color32| color.gamma_multiply(if hidden { 0.3 } else { 1.0 });
        let head = base + STALK;
        painter.line_segment([base, head], Stroke::new(1.5, faded(Color32::WHITE)));
        painter.circle(head, 5.0, faded(color(&marker.kind)), Stroke::new(1.0, faded(Color32::WHITE)));
        let name = if marker.name.is_empty() { &marker.kind } else { &marker.name };
        let text =
            painter.layout_no_wrap(name.chars().take(60).collect(), FontId::proportional(13.0), faded(Color32::WHITE));
        let rect = Align2::CENTER_BOTTOM.anchor_size(head - vec2(0.0, 10.0), text.size());
        painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 4.0, faded(Color32::from_black_alpha(170)));
        painter.galley(rect.min, text, Color32::WHITE);
    }
}
