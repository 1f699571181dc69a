//! The overview map: the world from above, with its tiles, roads, trails, markers and the camera.

use std::sync::{Arc, Weak};

use egui::{
    Color32, ColorImage, Painter, Pos2, Response, Sense, Stroke, TextureHandle, TextureOptions, Ui, pos2, vec2,
};
use glam::DVec2;

use super::colors::{ROAD, TRAIL};
use crate::stream::{Camera, Map, Relief, Scene};
use crate::terrain::{Rect, RoadLine};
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
    world: Rect,
}

impl DrawnMap {
    pub fn on_screen(&self, [x, z]: [f64; 2]) -> Pos2 {
        let fraction = |axis: usize, at: f64| ((at - self.world.min[axis]) / self.world.size()[axis]) as f32;
        self.response.rect.lerp_inside(vec2(fraction(0, x), fraction(1, z)))
    }

    pub fn rect_on_screen(&self, rect: Rect) -> egui::Rect {
        egui::Rect::from_min_max(self.on_screen(rect.min), self.on_screen(rect.max))
    }

    /// Draws a road as a pale line, and a trail as a red one with a dot at each end.
    fn draw_road(&self, painter: &Painter, road: &RoadLine) {
        /// Points on screen between the corners that are drawn. Switchbacks finer than this would only blot.
        const DETAIL: f32 = 2.0;
        let on_screen = |&[x, _, z]: &[f32; 3]| self.on_screen([x.into(), z.into()]);
        let mut line: Vec<Pos2> = road.points.iter().map(on_screen).collect();
        let ends = [line[0], line[line.len() - 1]];
        line.dedup_by(|next, kept| next.distance(*kept) < DETAIL);
        line.push(ends[1]);
        let is_trail = road.kind == RoadKind::Trail;
        painter.line(line, Stroke::new(1.3, if is_trail { TRAIL } else { ROAD }));
        for end in ends.into_iter().filter(|_| is_trail) {
            painter.circle(end, 2.0, Color32::WHITE, Stroke::new(1.0, TRAIL));
        }
    }

    /// The place clicked in this frame.
    pub fn clicked(&self) -> Option<DVec2> {
        let at = self.response.interact_pointer_pos().filter(|_| self.response.clicked())?;
        let fraction = (at - self.response.rect.min) / self.response.rect.size();
        Some(
            DVec2::from(self.world.min)
                + DVec2::new(fraction.x.into(), fraction.y.into()) * DVec2::from(self.world.size()),
        )
    }
}

impl Overview {
    /// Draws the map with its longer side `side` points long.
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, camera: &Camera, side: f32) -> DrawnMap {
        let (lattice, map) = (scene.terrain.lattice(), &scene.relief.map);
        self.texture.take_if(|(shown, _)| !std::ptr::eq(shown.as_ptr(), Arc::as_ptr(&scene.relief)));
        let load =
            || (Arc::downgrade(&scene.relief), ui.ctx().load_texture("overview", image(map), TextureOptions::LINEAR));
        let texture = self.texture.get_or_insert_with(load).1.id();
        let world = lattice.bounds();
        let (response, painter) = ui.allocate_painter(
            egui::Vec2::from(world.size().map(|v| (v / lattice.extent()) as f32)) * side,
            Sense::click(),
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, "Map of the world"));
        let drawn = DrawnMap { response, world };
        let covered = lattice.rect(map.window).grow(lattice.spacing(map.window.level) / 2.0);
        painter.image(
            texture,
            drawn.rect_on_screen(covered),
            egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );

        for (tile, &ground) in (0..).zip(&lattice.ground) {
            let rect = drawn.rect_on_screen(lattice.rect(lattice.tile_window(tile)));
            if !ground {
                painter.rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
            } else if rect.width() > 6.0 {
                painter.rect_stroke(
                    rect,
                    0.0,
                    Stroke::new(0.5, Color32::from_black_alpha(90)),
                    egui::StrokeKind::Inside,
                );
            }
        }
        scene.terrain.features().roads.iter().for_each(|road| drawn.draw_road(&painter, road));
        let document = scene.terrain.document();
        for marker in &document.markers {
            painter.circle(
                drawn.on_screen(lattice.marker_position(marker).0),
                2.5,
                super::pins::color(&marker.kind),
                Stroke::new(1.0, Color32::BLACK),
            );
        }
        let eye = drawn.response.rect.shrink(3.0).clamp(drawn.on_screen([camera.eye.x, camera.eye.z]));
        let ray = |turn: f32| eye + vec2((camera.yaw + turn).sin(), -(camera.yaw + turn).cos()) * 22.0;
        painter.add(egui::Shape::convex_polygon(
            vec![eye, ray(-0.6), ray(0.0), ray(0.6)],
            Color32::from_white_alpha(110),
            Stroke::NONE,
        ));
        painter.circle(eye, 3.5, Color32::from_rgb(255, 90, 60), Stroke::new(1.0, Color32::WHITE));
        drawn
    }
}
