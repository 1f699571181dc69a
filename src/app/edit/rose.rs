//! The compass in the corner of the picture, and the view from above.

use egui::{Align2, Area, Color32, FontId, Id, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

use crate::app::theme::{self, ACCENT};
use crate::app::workspace::Workspace;

const RADIUS: f32 = 27.0;

pub(super) fn show(ui: &Ui, workspace: &mut Workspace) {
    let Some(pilot) = &mut workspace.pilot else { return };
    let corner = ui.available_rect_before_wrap().right_bottom() - vec2(10.0, 44.0);
    Area::new(Id::unique("rose")).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner).show(ui.ctx(), |ui| {
        ui.set_width(84.0);
        ui.vertical_centered(|ui| {
            let (response, painter) = ui.allocate_painter(Vec2::splat(2.0 * RADIUS), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Button, true, "Face north"));
            let (middle, north) = (response.rect.center(), vec2(-pilot.camera.yaw.sin(), -pilot.camera.yaw.cos()));
            painter.circle_filled(middle, RADIUS, theme::chip().fill);
            for (way, color) in [(north, ACCENT), (-north, Color32::from_gray(215))] {
                let corners = [way * 13.0, way.rot90() * 4.5, way.rot90() * -4.5].map(|corner| middle + corner);
                painter.add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
            }
            painter.text(middle + north * 20.0, Align2::CENTER_CENTER, "N", FontId::proportional(11.0), Color32::WHITE);
            let faces_north = response.on_hover_text("Face north").clicked();
            let is_overhead = ui.button("From above").on_hover_text("Looks straight down, with north up").clicked();
            if faces_north || is_overhead {
                pilot.show(workspace.framing.squared(pilot, is_overhead));
            }
        });
    });
}
