//! The overview map: the world from above, with its tiles, roads, trails, markers and the camera.

use std::sync::{Arc, Weak};

use egui::{
    Color32, ColorImage, Painter, Pos2, Response, Sense, Stroke, TextureHandle, TextureId, TextureOptions, Ui, pos2,
    vec2,
};
use glam::DVec2;

use super::colors::{ROAD, TRAIL};
use super::theme::{ACCENT, INK};
use crate::explore::{Camera, Map, Relief, Scene};
use crate::terrain::{Rect, Window};
use crate::world::RoadKind;

pub(super) fn image(map: &Map) -> ColorImage {
    ColorImage::from_rgb([map.window.width, map.window.height], map.colors.as_flattened())
}

#[derive(Default)]
pub(super) struct Overview {
    texture: Option<(Weak<Relief>, TextureHandle)>,
}

/// A map as it was drawn.
pub(super) struct DrawnMap {
    pub response: Response,
    /// The part of the world that it shows.
    world: Rect,
}

impl DrawnMap {
    /// Lays out a map whose longer side is `side` points, and draws its ground from pictures of windows.
    pub fn new(
        ui: &mut Ui,
        scene: &Scene,
        world: Rect,
        pictures: &[(Window, TextureId)],
        side: f32,
        name: &str,
    ) -> Self {
        let lattice = scene.terrain.lattice();
        let size = egui::Vec2::from(lattice.bounds().size().map(|v| (v / lattice.extent()) as f32)) * side;
        let sense = if world == lattice.bounds() { Sense::click() } else { Sense::click_and_drag() };
        let (response, painter) = ui.allocate_painter(size, sense);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, name));
        let drawn = Self { response, world };
        for &(window, texture) in pictures {
            let covered = lattice.rect(window).grow(lattice.spacing(window.level) / 2.0);
            let whole = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            painter.image(texture, drawn.rect_on_screen(covered), whole, Color32::WHITE);
        }
        for (tile, &ground) in (0..).zip(&lattice.ground) {
            let rect = drawn.rect_on_screen(lattice.rect(lattice.tile_window(tile)));
            if !ground {
                painter.rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
            } else if rect.width() > 6.0 {
                let line = Stroke::new(0.5, Color32::from_black_alpha(70));
                painter.rect_stroke(rect, 0.0, line, egui::StrokeKind::Inside);
            }
        }
        drawn
    }

    /// The same, with the pointer taken by a widget that lies over it.
    pub fn answering(self, response: Response) -> Self {
        Self { response, ..self }
    }

    pub fn on_screen(&self, [x, z]: [f64; 2]) -> Pos2 {
        let fraction = |axis: usize, at: f64| ((at - self.world.min[axis]) / self.world.size()[axis]) as f32;
        self.response.rect.lerp_inside(vec2(fraction(0, x), fraction(1, z)))
    }

    pub fn rect_on_screen(&self, rect: Rect) -> egui::Rect {
        egui::Rect::from_min_max(self.on_screen(rect.min), self.on_screen(rect.max))
    }

    /// A line of the world on the screen, less the corners that are too close to see.
    pub fn line(&self, points: &[[f32; 3]]) -> Vec<Pos2> {
        const DETAIL: f32 = 2.0;
        let mut line: Vec<Pos2> = points.iter().map(|&[x, _, z]| self.on_screen([x.into(), z.into()])).collect();
        let end = line.last().copied();
        line.dedup_by(|next, kept| next.distance(*kept) < DETAIL);
        line.into_iter().chain(end).collect()
    }

    /// Draws roads as pale lines, trails as red ones with a dot at each end, and markers.
    pub fn draw_features(&self, painter: &Painter, scene: &Scene, width: f32) {
        for road in scene.terrain.features().roads {
            let line = self.line(&road.points);
            if road.kind == RoadKind::Trail {
                let ends = [line[0], line[line.len() - 1]];
                painter.line(line, Stroke::new(width, TRAIL));
                ends.into_iter()
                    .for_each(|end| _ = painter.circle(end, 1.5 * width, Color32::WHITE, Stroke::new(1.0, TRAIL)));
            } else {
                painter.line(line.clone(), Stroke::new(width + 1.0, Color32::from_black_alpha(150)));
                painter.line(line, Stroke::new(width, ROAD));
            }
        }
        for marker in &scene.terrain.document().markers {
            let at = self.on_screen(scene.terrain.lattice().marker_position(marker).0);
            painter.circle(at, 2.0 * width, super::pins::color(&marker.kind), Stroke::new(1.0, Color32::BLACK));
        }
    }

    pub fn draw_camera(&self, painter: &Painter, camera: &Camera) {
        let eye = self.response.rect.shrink(3.0).clamp(self.on_screen([camera.eye.x, camera.eye.z]));
        let ray = |turn: f32| eye + vec2((camera.yaw + turn).sin(), -(camera.yaw + turn).cos()) * 26.0;
        let view = vec![eye, ray(-0.6), ray(0.0), ray(0.6)];
        painter.add(egui::Shape::convex_polygon(view, ACCENT.gamma_multiply(0.6), Stroke::NONE));
        painter.circle(eye, 4.0, ACCENT, Stroke::new(1.5, INK));
    }

    pub fn in_world(&self, at: Pos2) -> DVec2 {
        let fraction = (at - self.response.rect.min) / self.response.rect.size();
        DVec2::from(self.world.min) + DVec2::new(fraction.x.into(), fraction.y.into()) * DVec2::from(self.world.size())
    }

    /// The place clicked in this frame.
    pub fn clicked(&self) -> Option<DVec2> {
        self.response.interact_pointer_pos().filter(|_| self.response.clicked()).map(|at| self.in_world(at))
    }
}

impl Overview {
    pub fn texture(&mut self, ui: &Ui, scene: &Scene) -> TextureId {
        self.texture.take_if(|(shown, _)| !std::ptr::eq(shown.as_ptr(), Arc::as_ptr(&scene.relief)));
        let load = || ui.ctx().load_texture("overview", image(&scene.relief.map), TextureOptions::LINEAR);
        self.texture.get_or_insert_with(|| (Arc::downgrade(&scene.relief), load())).1.id()
    }

    /// Draws the map with its longer side `side` points long.
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, camera: &Camera, side: f32) -> DrawnMap {
        let picture = (scene.relief.map.window, self.texture(ui, scene));
        let drawn = DrawnMap::new(ui, scene, scene.terrain.bounds(), &[picture], side, "Map of the world");
        let painter = ui.painter_at(drawn.response.rect);
        drawn.draw_features(&painter, scene, 1.3);
        drawn.draw_camera(&painter, camera);
        drawn
    }
}
