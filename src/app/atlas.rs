//! A map that zooms, with contours, rivers and a scale.

use std::sync::{Arc, Weak};

use egui::{Color32, ColorImage, Context, Stroke, TextureHandle, Ui, vec2};
use glam::DVec2;

use super::job::Job;
use super::map::{DrawnMap, Overview};
use super::theme;
use crate::explore::{Camera, Chart, Relief, Scene, round_up};
use crate::foundation::Waker;
use crate::motion::level;
use crate::terrain::{Rect, Window};

pub(super) const RIVER: Color32 = Color32::from_rgb(70, 140, 205);
/// The most that it is magnified, and how much a button does that.
const MOST_ZOOM: f64 = 24.0;
const ZOOM_STEP: f64 = 2.0;

/// A drawn chart, with the metres between its contours.
type Sheet = (Window, TextureHandle, f32);

#[derive(Default)]
pub(super) struct Atlas {
    /// Whether the charts of one land stay up until those of the next are drawn.
    pub lingers: bool,
    /// The relief that it is of, and whether its sheets are yet.
    relief: Weak<Relief>,
    is_current: bool,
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

impl Atlas {
    /// Keeps charts coming: the whole world's first, and then that of the part on show. `side` is the map's, in points.
    pub fn follow(&mut self, context: &Context, scene: &Scene, side: f32, wake: &Waker) {
        if !std::ptr::eq(self.relief.as_ptr(), Arc::as_ptr(&scene.relief)) {
            let (old, relief) = (std::mem::take(self), Arc::downgrade(&scene.relief));
            *self = if old.lingers {
                Self { lingers: true, shown: old.shown, sheets: old.sheets, relief, ..Self::default() }
            } else {
                Self { relief, ..Self::default() }
            };
        }
        if let Some((window, image, interval)) = self.drawing.collect() {
            let options = egui::TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
            self.sheets.truncate(std::mem::replace(&mut self.is_current, true).into());
            self.sheets.push((window, context.load_texture("chart", image, options), interval));
        }
        let part = self.shown.filter(|_| self.is_current).unwrap_or(scene.terrain.bounds());
        if !self.drawing.is_running() && self.ordered.replace(part) != Some(part) {
            let (scene, pixels) = (scene.clone(), (side * context.pixels_per_point()) as usize);
            self.drawing.start(wake, move || {
                let Chart { window, colors, interval } = Chart::new(&scene, part, pixels);
                (window, ColorImage::from_rgb([window.width, window.height], colors.as_flattened()), interval)
            });
        }
    }

    /// Until its chart is drawn, it shows the overview's picture.
    pub fn draw(&self, ui: &mut Ui, scene: &Scene, overview: &mut Overview, side: f32, name: &str) -> DrawnMap {
        let mut pictures = vec![(scene.relief.map.window, overview.texture(ui, scene))];
        pictures.extend(self.sheets.iter().map(|(window, texture, _)| (*window, texture.id())));
        let map = DrawnMap::new(ui, scene, self.shown.unwrap_or(scene.terrain.bounds()), &pictures, side, name);
        let painter = ui.painter_at(map.response.rect);
        for river in scene.terrain.features().rivers {
            painter.line(map.line(&river.points), Stroke::new(1.0, RIVER));
        }
        map
    }

    /// Shows the scale with a `hint`, and follows the wheel, the buttons and a drag of some points.
    pub fn steer(
        &mut self,
        ui: &mut Ui,
        map: &DrawnMap,
        (bounds, camera): (Rect, &Camera),
        drag: egui::Vec2,
        hint: &str,
    ) {
        let (shown, eye) = (self.shown.unwrap_or(bounds), level(camera.eye));
        let middle = DVec2::from(shown.min).midpoint(shown.max.into());
        let wheel = ui.input(|input| f64::from(input.zoom_delta() * (input.smooth_scroll_delta.y / 150.0).exp()));
        let by_wheel = map.response.hover_pos().map(|at| (wheel, map.in_world(at)));
        let by_button = self.legend(ui, shown, map.response.rect.size().max_elem(), hint);
        let by_button = by_button.map(|times| (times, if shown.contains(eye.x, eye.y) { eye } else { middle }));
        let zoom = by_button.or(by_wheel).unwrap_or((1.0, middle));
        if zoom.0 != 1.0 || drag != egui::Vec2::ZERO {
            self.shown = Some(zoomed(shown, bounds, zoom, middle - map.in_world(map.response.rect.center() + drag)));
            ui.ctx().request_repaint();
        }
    }

    /// Gives how many times a button has magnified it.
    fn legend(&self, ui: &mut Ui, shown: Rect, side: f32, hint: &str) -> Option<f64> {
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
            ui.weak(format!("{}{hint}", contours.unwrap_or_default()));
            clicked[0].or(clicked[1])
        });
        row.inner
    }
}
