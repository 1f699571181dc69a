//! Each trail's length, climb and profile, beside the large map.

use egui::{Align2, Color32, FontId, Sense, Stroke, Ui, vec2};
use glam::{DVec2, Vec3, Vec3Swizzles};

use super::colors::TRAIL;
use super::theme;
use crate::terrain::features::RoadLine;

pub(super) const WIDTH: f32 = 210.0;
const HEIGHT: f32 = 54.0;
/// The least metres from the bottom of a profile to its top, so that a level way looks level.
const LEAST_SPAN: f32 = 60.0;

/// Gives the place under the pointer, and whether it was clicked.
fn show(ui: &mut Ui, road: &RoadLine) -> Option<(DVec2, bool)> {
    let (along, name) = (road.distances(), road.title());
    let length = along[along.len() - 1];
    let point =
        |share: f32| Vec3::from(road.points[along.partition_point(|&it| it < share * length).min(along.len() - 1)]);
    let heights: Vec<f32> = (0..=WIDTH as u16).map(|column| point(f32::from(column) / WIDTH).y).collect();
    let climb: f32 = heights.array_windows().map(|[before, after]| (after - before).max(0.0)).sum();
    ui.add(egui::Label::new(egui::RichText::new(&name).strong()).truncate());
    ui.weak(format!("{} long, {climb:.0} m of climbing", theme::distance(length.into())));

    let (response, painter) = ui.allocate_painter(vec2(WIDTH, HEIGHT), Sense::click());
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, format!("Profile of {name}")));
    let (rect, low) = (response.rect, heights.iter().copied().fold(f32::MAX, f32::min));
    let span = heights.iter().map(|height| height - low).fold(LEAST_SPAN, f32::max);
    let top = |(column, height): (usize, &f32)| {
        rect.left_bottom() + vec2(column as f32, -4.0 - (HEIGHT - 8.0) * (height - low) / span)
    };
    let line: Vec<_> = heights.iter().enumerate().map(top).collect();
    painter.rect_filled(rect, 4, ui.visuals().extreme_bg_color);
    line.iter()
        .for_each(|top| _ = painter.vline(top.x, top.y..=rect.bottom(), Stroke::new(1.0, TRAIL.gamma_multiply(0.3))));
    painter.line(line, Stroke::new(1.5, TRAIL));

    let pointer = response.hover_pos()?;
    let pointed = point((pointer.x - rect.left()) / WIDTH);
    painter.vline(pointer.x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    let words = format!("{:.0} m", pointed.y);
    painter.text(rect.left_top() + vec2(4.0, 2.0), Align2::LEFT_TOP, words, FontId::proportional(11.0), Color32::WHITE);
    Some((pointed.xz().as_dvec2(), response.clicked()))
}

/// The same for a column of them.
pub(super) fn list(ui: &mut Ui, roads: &[RoadLine], height: f32) -> Option<(DVec2, bool)> {
    const ROW: f32 = HEIGHT + 40.0;
    let column = ui.vertical(|ui| {
        ui.set_width(WIDTH + 12.0);
        let scroll = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        scroll
            .show_rows(ui, ROW, roads.len(), |ui, rows| roads[rows].iter().filter_map(|road| show(ui, road)).last())
            .inner
    });
    column.inner
}
