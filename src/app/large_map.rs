//! The large map, with contours, rivers, trails and named places.

use std::sync::{Arc, Weak};

use egui::{Color32, ColorImage, Context, FontId, Id, Modal, Painter, Shape, Stroke, TextureHandle, Ui, vec2};

use super::job::Job;
use super::map::{DrawnMap, Overview};
use super::theme::{self, INK};
use super::workspace::Workspace;
use crate::explore::{Chart, Relief, Scene, round_up};
use crate::places::{Kind, NamedPlace};
use crate::terrain::Window;

const RIVER: Color32 = Color32::from_rgb(70, 140, 205);
const WATER_INK: Color32 = Color32::from_rgb(20, 75, 140);
const MOST_NAMES: usize = 150;

#[derive(Default)]
pub(super) struct LargeMap {
    /// The relief that the chart is drawn, or being drawn, for.
    relief: Weak<Relief>,
    drawing: Job<(Window, ColorImage, f32)>,
    /// With the metres between its contours.
    chart: Option<(Window, TextureHandle, f32)>,
}

impl LargeMap {
    /// Says whether it is to stay open. Until its chart is drawn, it shows the overview's picture.
    pub fn show(&mut self, context: &Context, workspace: &mut Workspace, overview: &mut Overview) -> bool {
        let Some(pilot) = &workspace.pilot else { return false };
        let scene = &pilot.land.scene.clone();
        if !std::ptr::eq(self.relief.as_ptr(), Arc::as_ptr(&scene.relief)) {
            (self.relief, self.chart) = (Arc::downgrade(&scene.relief), None);
            let scene = scene.clone();
            self.drawing.start(&workspace.wake, move || {
                let Chart { window, colors, interval } = Chart::new(&scene);
                (window, ColorImage::from_rgb([window.width, window.height], colors.as_flattened()), interval)
            });
        }
        if let Some((window, image, interval)) = self.drawing.collect() {
            let options = egui::TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
            self.chart = Some((window, context.load_texture("chart", image, options), interval));
        }
        let side = (context.content_rect().size() - vec2(50.0, 76.0)).min_elem().max(50.0);
        let modal = Modal::new(Id::unique("large map")).frame(theme::card()).show(context, |ui| {
            let (window, texture) = match &self.chart {
                Some((window, texture, _)) => (*window, texture.id()),
                None => (scene.relief.map.window, overview.texture(ui, scene)),
            };
            let map = DrawnMap::new(ui, scene, (window, texture), side, "Large map of the world");
            let painter = ui.painter_at(map.response.rect);
            rivers(&painter, &map, scene);
            map.draw_features(&painter, scene, 2.0);
            names(&painter, &map, &workspace.guide.places);
            map.draw_camera(&painter, &pilot.camera);
            self.legend(ui, scene, side);
            map.clicked()
        });
        modal.inner.inspect(|&at| workspace.go_to(at));
        modal.inner.is_none() && !modal.should_close()
    }

    fn legend(&self, ui: &mut Ui, scene: &Scene, side: f32) {
        let extent = scene.terrain.lattice().extent() as f32;
        let bar = round_up(extent / 14.0);
        ui.horizontal(|ui| {
            let (response, painter) = ui.allocate_painter(vec2(side * bar / extent, 8.0), egui::Sense::hover());
            painter.hline(response.rect.x_range(), response.rect.center().y, Stroke::new(3.0, Color32::WHITE));
            ui.label(theme::distance(bar.into()));
            let contours = self.chart.as_ref().map(|(.., interval)| format!("Contours every {interval} m · "));
            ui.weak(format!("{}Trails in red · Click to go there", contours.unwrap_or_default()));
        });
    }
}

fn rivers(painter: &Painter, map: &DrawnMap, scene: &Scene) {
    for river in scene.terrain.features().rivers {
        painter.line(map.line(&river.points), Stroke::new(1.0, RIVER));
    }
}

/// A name that would cover an earlier one is left out.
fn names(painter: &Painter, map: &DrawnMap, places: &[NamedPlace]) {
    let mut taken: Vec<egui::Rect> = Vec::new();
    for NamedPlace { name, kind, position: [x, _, z] } in places.iter().take(MOST_NAMES) {
        let (at, rim) = (map.on_screen([*x, *z]), Stroke::new(1.0, Color32::WHITE));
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
