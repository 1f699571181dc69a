//! A card of the Pipeline tab: a thumbnail, a title and a state.

use egui::{Align2, Color32, FontId, Rect, Sense, TextureHandle, Ui, WidgetInfo, pos2, vec2};

use crate::app::colors::{SELECTED, SELECTED_TILE};

const THUMBNAIL: f32 = 52.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Cached,
    Stale,
    Running,
    Off,
}

pub(super) fn card(
    ui: &mut Ui,
    title: &str,
    picture: Option<&TextureHandle>,
    state: State,
    detail: &str,
    selected: bool,
) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), THUMBNAIL + 4.0), Sense::click());
    let (painter, visuals) = (ui.painter(), ui.visuals());
    let fill = if response.hovered() { visuals.widgets.hovered.weak_bg_fill } else { Color32::from_gray(38) };
    painter.rect_filled(rect, 4.0, if selected { visuals.selection.bg_fill.gamma_multiply(0.3) } else { fill });
    let frame = Rect::from_min_size(rect.min + vec2(2.0, 2.0), egui::Vec2::splat(THUMBNAIL));
    if let Some(picture) = picture {
        let fitted = Rect::from_center_size(
            frame.center(),
            picture.resolution_vec2() * THUMBNAIL / picture.resolution_vec2().max_elem(),
        );
        let tint = if state == State::Cached { Color32::WHITE } else { Color32::from_gray(140) };
        painter.image(picture.id(), fitted, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), tint);
    }
    let (word, color) = match state {
        State::Cached => ("ready", Color32::from_rgb(140, 210, 140)),
        State::Stale => ("waiting", SELECTED),
        State::Running => ("running", SELECTED_TILE),
        State::Off => ("off", Color32::GRAY),
    };
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(word.into()),
        ..WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("{title} stage"))
    });
    let write = |offset, text: &str, size, color| {
        painter.text(frame.right_top() + offset, Align2::LEFT_TOP, text, FontId::proportional(size), color);
    };
    write(vec2(10.0, 8.0), title, 15.0, Color32::WHITE);
    write(vec2(10.0, 30.0), word, 12.5, color);
    write(vec2(64.0, 30.0), detail, 12.5, visuals.text_color());
    response
}
