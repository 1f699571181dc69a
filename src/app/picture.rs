//! Small pictures of worlds, and the tiles that show them.

use std::sync::{Arc, OnceLock};

use egui::{Align2, Color32, ColorImage, FontId, Rect, Response, Sense, Stroke, StrokeKind, TextureHandle, Ui, Vec2};
use egui::{WidgetInfo, pos2, vec2};

use super::theme::ACCENT;
use crate::formats::image::write_picture;

/// The pixels from a picture's top to its bottom.
pub(super) const HEIGHT: u32 = 108;

/// Cheap to clone.
#[derive(Clone)]
pub(super) struct Picture(Arc<(image::RgbImage, OnceLock<TextureHandle>)>);

impl Picture {
    pub fn new([width, height]: [u32; 2], rgb: Vec<u8>) -> Option<Self> {
        Some(Self(Arc::new((image::RgbImage::from_raw(width, height, rgb)?, OnceLock::new()))))
    }

    pub fn decode(png: &[u8]) -> Option<Self> {
        let image = image::load_from_memory(png).ok()?.thumbnail(4 * HEIGHT, 2 * HEIGHT).into_rgb8();
        Self::new(image.dimensions().into(), image.into_raw())
    }

    pub fn encode(&self) -> anyhow::Result<Vec<u8>> {
        let (image, mut png) = (&self.0.0, Vec::new());
        write_picture(&mut png, image.dimensions().into(), image).map(|()| png)
    }

    /// Fills a rectangle with its middle.
    fn paint(&self, ui: &Ui, rect: Rect) {
        let (image, texture) = &*self.0;
        let size = [image.width() as usize, image.height() as usize];
        let load = || ui.ctx().load_texture("picture", ColorImage::from_rgb(size, image), Default::default());
        let texture = texture.get_or_init(load);
        let shown = rect.size() / texture.resolution_vec2();
        let middle = Rect::from_center_size(pos2(0.5, 0.5), shown / shown.max_elem());
        egui::Image::new(texture).uv(middle).corner_radius(4).paint_at(ui, rect);
    }
}

/// A button that is a picture, `width` points wide, with a caption. `name` is what a screen reader calls it.
pub(super) fn tile(
    ui: &mut Ui,
    width: f32,
    picture: Option<&Picture>,
    caption: &str,
    name: &str,
    chosen: bool,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, (width * 9.0 / 16.0).round()), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Button, true, name));
    if ui.is_rect_visible(rect) {
        ui.painter().rect_filled(rect, 4, ui.visuals().extreme_bg_color);
        picture.inspect(|picture| picture.paint(ui, rect));
        let text = ui.painter().layout_no_wrap(caption.into(), FontId::proportional(11.0), Color32::WHITE);
        let label = Align2::LEFT_BOTTOM.anchor_size(rect.left_bottom() + vec2(5.0, -3.0), text.size());
        let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
        painter.rect_filled(label.expand2(Vec2::X * 3.0), 3, Color32::from_black_alpha(150));
        painter.galley(label.min, text, Color32::WHITE);
        let outline = match (chosen, response.hovered()) {
            (true, _) => Stroke::new(2.0, ACCENT),
            (false, true) => Stroke::new(1.0, Color32::WHITE),
            (false, false) => Stroke::NONE,
        };
        ui.painter().rect_stroke(rect, 4, outline, StrokeKind::Inside);
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
