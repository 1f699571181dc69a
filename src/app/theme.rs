//! The GUI's look: its type, spacing, icons and one accent colour.

use egui::{Color32, Context, CornerRadius, FontId, Frame, Stroke, TextStyle, vec2};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 176, 74);
/// For text on the accent colour.
pub(super) const INK: Color32 = Color32::from_rgb(28, 22, 12);
const GROUND: Color32 = Color32::from_rgb(24, 27, 32);

/// Characters of the fonts that Ridgeline carries.
pub(super) mod icon {
    pub const REGENERATE: &str = "⟲";
    pub const WORLDS: &str = "🌍";
    pub const BACK: &str = "⏴";
    pub const FORWARD: &str = "⏵";
    pub const STAR: [&str; 2] = ["☆", "★"];
    pub const WARNING: &str = "⚠";
    pub const MAP: &str = "🗺";
    #[cfg(test)]
    pub const ALL: [&str; 8] = [REGENERATE, WORLDS, BACK, FORWARD, STAR[0], STAR[1], WARNING, MAP];
}

pub(super) fn install(context: &Context) {
    super::fonts::install(context);
    context.set_theme(egui::Theme::Dark);
    // The settings have the interface's scale.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(17.0));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.spacing.item_spacing = vec2(7.0, 5.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.slider_width = 96.0;
        style.spacing.default_area_size.y = super::form::MENU_HEIGHT;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (GROUND, GROUND);
        visuals.extreme_bg_color = Color32::from_rgb(14, 16, 19);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, INK);
        (visuals.slider_trailing_fill, visuals.handle_shape) = (true, egui::style::HandleShape::Circle);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(44, 48, 55);
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        for (state, lift, text) in
            [(&mut widgets.inactive, 22, 220), (&mut widgets.hovered, 40, 250), (&mut widgets.active, 52, 255)]
        {
            let fill = Color32::from_rgb(GROUND.r() + lift, GROUND.g() + lift, GROUND.b() + lift + 3);
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) = (fill, fill, CornerRadius::same(4));
            state.fg_stroke.color = Color32::from_gray(text);
        }
    });
}

/// The ground of a panel that floats over the picture.
pub(super) fn card() -> Frame {
    Frame::new().fill(GROUND.gamma_multiply(0.96)).corner_radius(10).inner_margin(12)
}

/// The same for a line or two.
pub(super) fn chip() -> Frame {
    Frame::new().fill(Color32::from_black_alpha(150)).corner_radius(6).inner_margin(vec2(10.0, 4.0))
}

/// A length with its unit, to as many places as matter.
pub(super) fn distance(metres: f64) -> String {
    if metres.abs() < 995.0 { format!("{metres:.0} m") } else { format!("{:.1} km", metres / 1e3) }
}
