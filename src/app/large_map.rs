//! The large map, with trails and named places.

use egui::{Color32, Context, FontId, Id, Modal, Painter, Shape, Stroke, vec2};

use super::atlas::Atlas;
use super::map::{DrawnMap, Overview};
use super::profile;
use super::theme::{self, INK};
use super::workspace::Workspace;
use crate::places::{Kind, NamedPlace};

const WATER_INK: Color32 = Color32::from_rgb(20, 75, 140);
const MOST_NAMES: usize = 150;

/// Says whether it is to stay open.
pub(super) fn show(context: &Context, workspace: &mut Workspace, atlas: &mut Atlas, overview: &mut Overview) -> bool {
    let Some(pilot) = &workspace.pilot else { return false };
    let scene = &pilot.land.scene.clone();
    let roads = scene.terrain.features().roads;
    let beside = if roads.is_empty() { 0.0 } else { profile::WIDTH + 20.0 };
    let side = (context.content_rect().size() - vec2(50.0 + beside, 80.0)).min_elem().max(50.0);
    atlas.follow(context, scene, side, &workspace.wake);
    let modal = Modal::new(Id::unique("large map")).frame(theme::card()).show(context, |ui| {
        let row = ui.horizontal_top(|ui| {
            let map = atlas.draw(ui, scene, overview, side, "Large map of the world");
            (map, (!roads.is_empty()).then(|| profile::list(ui, roads, side)).flatten())
        });
        let (map, pointed) = row.inner;
        let painter = ui.painter_at(map.response.rect);
        map.draw_features(&painter, scene, 2.0);
        names(&painter, &map, &workspace.guide.places);
        map.draw_camera(&painter, &pilot.camera);
        pointed.inspect(|(at, _)| {
            _ = painter.circle(map.on_screen((*at).into()), 5.0, Color32::WHITE, Stroke::new(2.0, INK))
        });
        let hint = "Wheel zooms · Click to go there";
        atlas.steer(ui, &map, (scene.terrain.bounds(), &pilot.camera), map.response.drag_delta(), hint);
        map.clicked().or(pointed.and_then(|(at, is_clicked)| is_clicked.then_some(at)))
    });
    modal.inner.inspect(|&at| workspace.go_to(at));
    modal.inner.is_none() && !modal.should_close()
}

/// A name that would cover an earlier one is left out.
fn names(painter: &Painter, map: &DrawnMap, places: &[NamedPlace]) {
    let mut taken: Vec<egui::Rect> = Vec::new();
    for NamedPlace { name, kind, position: [x, _, z] } in places.iter().take(MOST_NAMES) {
        let (at, rim) = (map.on_screen([*x, *z]), Stroke::new(1.0, Color32::WHITE));
        if !map.response.rect.contains(at) {
            continue;
        }
        let is_water = matches!(kind, Kind::Lake | Kind::Waterfall | Kind::Glacier);
        let ink = if is_water { WATER_INK } else { INK };
        if *kind == Kind::Summit {
            let peak = vec![at + vec2(-4.5, 3.5), at + vec2(0.0, -4.5), at + vec2(4.5, 3.5)];
            painter.add(Shape::convex_polygon(peak, ink, rim));
        } else if *kind != Kind::Marker {
            painter.circle(at, 3.0, ink, rim);
        }
        let text = painter.layout_no_wrap(name.chars().take(40).collect(), FontId::proportional(11.0), ink);
        let inside = map.response.rect.shrink2(text.size() / 2.0 + vec2(4.0, 1.0));
        let label = |side: f32| {
            egui::Rect::from_center_size((at + vec2(0.0, 13.0 * side)).max(inside.min).min(inside.max), text.size())
        };
        let is_free = |label: &egui::Rect| taken.iter().all(|other| !other.expand(1.0).intersects(*label));
        if let Some(label) = [-1.0, 1.0].map(label).into_iter().find(is_free) {
            painter.rect_filled(label.expand2(vec2(3.0, 0.0)), 3, Color32::from_white_alpha(190));
            painter.galley(label.min, text, ink);
            taken.push(label);
        }
    }
}
