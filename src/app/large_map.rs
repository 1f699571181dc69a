//! The large map, with contours, rivers, trails and named places.

use std::sync::{Arc, Weak};

use egui::{Color32, ColorImage, Context, FontId, Id, Modal, Painter, Shape, Stroke, TextureHandle, Ui, vec2};
use glam::DVec2;

use super::job::Job;
use super::map::{DrawnMap, Overview};
use super::profile;
use super::theme::{self, INK};
use super::workspace::Workspace;
use crate::explore::{Chart, Relief, Scene, round_up};
use crate::foundation::Waker;
use crate::motion::level;
use crate::places::{Kind, NamedPlace};
use crate::terrain::{Rect, Window};

const RIVER: Color32 = Color32::from_rgb(70, 140, 205);
const WATER_INK: Color32 = Color32::from_rgb(20, 75, 140);
const MOST_NAMES: usize = 150;
/// The most that it is magnified, and how much a button does that.
const MOST_ZOOM: f64 = 24.0;
const ZOOM_STEP: f64 = 2.0;

/// A drawn chart, with the metres between its contours.
type Sheet = (Window, TextureHandle, f32);

#[derive(Default)]
pub(super) struct LargeMap {
    /// The relief that it is of.
    relief: Weak<Relief>,
    /// The part of the world on show, and the last that a chart was ordered of.
    shown: Option<Rect>,
    ordered: Option<Rect>,
    drawing: Job<(Window, ColorImage, f32)>,
    /// Of the whole world, and then of a part.
    sheets: Vec<Sheet>,
}

/// `shown`, magnified about a place and then moved, as far as `bounds` allows.
fn zoomed(shown: Rect, bounds: Rect, (times, about): (f64, DVec2), moved: DVec2) -> Rect {
    let [size, whole] = [shown, bounds].map(|rect| DVec2::from(rect.size()));
    let times = times.clamp(size.x / whole.x, MOST_ZOOM * size.x / whole.x);
    let (size, corner) = (size / times, about + (DVec2::from(shown.min) - about) / times + moved);
    let corner = corner.min(DVec2::from(bounds.max) - size).max(bounds.min.into());
    if size.x > 0.999 * whole.x { bounds } else { Rect { min: corner.into(), max: (corner + size).into() } }
}

impl LargeMap {
    /// Keeps charts coming: the whole world's first, and then that of the part on show.
    fn follow(&mut self, context: &Context, scene: &Scene, wake: &Waker) {
        if !std::ptr::eq(self.relief.as_ptr(), Arc::as_ptr(&scene.relief)) {
            *self = Self { relief: Arc::downgrade(&scene.relief), ..Self::default() };
        }
        if let Some((window, image, interval)) = self.drawing.collect() {
            let options = egui::TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
            self.sheets.truncate(1);
            self.sheets.push((window, context.load_texture("chart", image, options), interval));
        }
        let part = self.shown.filter(|_| !self.sheets.is_empty()).unwrap_or(scene.terrain.bounds());
        if !self.drawing.is_running() && self.ordered.replace(part) != Some(part) {
            let scene = scene.clone();
            self.drawing.start(wake, move || {
                let Chart { window, colors, interval } = Chart::new(&scene, part);
                (window, ColorImage::from_rgb([window.width, window.height], colors.as_flattened()), interval)
            });
        }
    }

    /// Says whether it is to stay open. Until its chart is drawn, it shows the overview's picture.
    pub fn show(&mut self, context: &Context, workspace: &mut Workspace, overview: &mut Overview) -> bool {
        let Some(pilot) = &workspace.pilot else { return false };
        let scene = &pilot.land.scene.clone();
        self.follow(context, scene, &workspace.wake);
        let (bounds, roads) = (scene.terrain.bounds(), scene.terrain.features().roads);
        let beside = if roads.is_empty() { 0.0 } else { profile::WIDTH + 20.0 };
        let side = (context.content_rect().size() - vec2(50.0 + beside, 80.0)).min_elem().max(50.0);
        let modal = Modal::new(Id::unique("large map")).frame(theme::card()).show(context, |ui| {
            let shown = self.shown.unwrap_or(bounds);
            let mut pictures = vec![(scene.relief.map.window, overview.texture(ui, scene))];
            pictures.extend(self.sheets.iter().map(|(window, texture, _)| (*window, texture.id())));
            let row = ui.horizontal_top(|ui| {
                let map = DrawnMap::new(ui, scene, shown, &pictures, side, "Large map of the world");
                (map, (!roads.is_empty()).then(|| profile::list(ui, roads, side)).flatten())
            });
            let ((map, pointed), middle) = (row.inner, DVec2::from(shown.min).midpoint(shown.max.into()));
            let painter = ui.painter_at(map.response.rect);
            rivers(&painter, &map, scene);
            map.draw_features(&painter, scene, 2.0);
            names(&painter, &map, &workspace.guide.places);
            map.draw_camera(&painter, &pilot.camera);
            pointed.inspect(|(at, _)| {
                _ = painter.circle(map.on_screen((*at).into()), 5.0, Color32::WHITE, Stroke::new(2.0, INK))
            });

            let wheel = ui.input(|input| f64::from(input.zoom_delta() * (input.smooth_scroll_delta.y / 150.0).exp()));
            let by_wheel = map.response.hover_pos().map(|at| (wheel, map.in_world(at)));
            let eye = level(pilot.camera.eye);
            let by_button = self
                .legend(ui, shown, side)
                .map(|times| (times, if shown.contains(eye.x, eye.y) { eye } else { middle }));
            let moved = middle - map.in_world(map.response.rect.center() + map.response.drag_delta());
            let zoom = by_button.or(by_wheel).unwrap_or((1.0, middle));
            if zoom.0 != 1.0 || map.response.dragged() {
                self.shown = Some(zoomed(shown, bounds, zoom, moved));
                context.request_repaint();
            }
            map.clicked().or(pointed.and_then(|(at, is_clicked)| is_clicked.then_some(at)))
        });
        modal.inner.inspect(|&at| workspace.go_to(at));
        modal.inner.is_none() && !modal.should_close()
    }

    /// Gives how many times a button has magnified it.
    fn legend(&self, ui: &mut Ui, shown: Rect, side: f32) -> Option<f64> {
        let extent = DVec2::from(shown.size()).max_element() as f32;
        let bar = round_up(extent / 14.0);
        let row = ui.horizontal(|ui| {
            let buttons = [("+", "Zoom in", ZOOM_STEP), ("−", "Zoom out", 1.0 / ZOOM_STEP)];
            let clicked =
                buttons.map(|(sign, name, times)| ui.button(sign).accessible_name(name).clicked().then_some(times));
            let (response, painter) = ui.allocate_painter(vec2(side * bar / extent, 8.0), egui::Sense::hover());
            painter.hline(response.rect.x_range(), response.rect.center().y, Stroke::new(3.0, Color32::WHITE));
            ui.label(theme::distance(bar.into()));
            let contours = self.sheets.last().map(|(.., interval)| format!("Contours every {interval} m · "));
            ui.weak(format!("{}Wheel zooms · Click to go there", contours.unwrap_or_default()));
            clicked[0].or(clicked[1])
        });
        row.inner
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
