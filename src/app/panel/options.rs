//! The settings, which are the user's and not the world's.

use std::ops::RangeInclusive;

use egui::{DragValue, Response, Slider, Ui};

use super::dials::row;
use super::segments;
use crate::app::settings::{FIELDS_OF_VIEW, INTERFACE_SCALES, MOUSE_SPEEDS, RENDER_SCALES, Settings};
use crate::app::workspace::Workspace;
use crate::explore::Quality;

#[derive(Default)]
pub(super) struct Options {
    /// Absent: the window's.
    screenshot_size: Option<[u32; 2]>,
}

fn percentage(ui: &mut Ui, title: &str, value: &mut f32, range: RangeInclusive<f32>) -> Response {
    let text = format!("{:.0}%", *value * 100.0);
    row(ui, title, Slider::new(value, range).step_by(0.05), &text)
}

impl Options {
    pub fn screenshot(&self, workspace: &mut Workspace) {
        workspace.screenshot(self.screenshot_size.unwrap_or(workspace.size), false);
    }

    pub fn picture(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (level, mut scale, mut animate) = (workspace.quality(), workspace.render_scale(), workspace.animates());
        let settings = &mut workspace.settings;
        let chosen = settings.quality.map_or(0, |quality| quality as usize + 1);
        let help = |index| if index == 0 { "As fine as stays smooth" } else { "How much detail is drawn" };
        if let Some(index) = segments(ui, &["Auto", "Low", "Medium", "High"], Some(chosen), help) {
            settings.quality = index.checked_sub(1).map(|index| Quality::ALL[index]);
        }
        if settings.quality.is_none() {
            ui.weak(format!("Now {level:?}, at {:.0}% render scale", scale * 100.0));
        } else if percentage(ui, "Render scale", &mut scale, RENDER_SCALES)
            .on_hover_text("Draws fewer pixels, for speed")
            .changed()
        {
            settings.render_scale = Some(scale);
        }
        let degrees = format!("{:.0}°", settings.field_of_view);
        row(ui, "Field of view", Slider::new(&mut settings.field_of_view, FIELDS_OF_VIEW).integer(), &degrees)
            .on_hover_text("From the bottom of the picture to its top");
        percentage(ui, "Interface", &mut settings.interface_scale, INTERFACE_SCALES)
            .on_hover_text("The size of the panel and its text");
        ui.checkbox(&mut settings.full_screen, "Full screen").on_hover_text("F11");
        if ui.checkbox(&mut animate, "Wind, water and clouds move").on_hover_text("P pauses them").changed() {
            settings.animate = Some(animate);
        }
        ui.checkbox(&mut settings.lightning, "Lightning").on_hover_text("Flashes in a storm");
        ui.horizontal(|ui| {
            if ui.button("Screenshot").on_hover_text("Saves the view without the panel (F12)").clicked() {
                self.screenshot(workspace);
            }
            let mut size = self.screenshot_size.unwrap_or(workspace.size);
            let changed = size.each_mut().map(|side| {
                ui.add(DragValue::new(side).range(1..=8192).suffix(" px"))
                    .on_hover_text("Pixels along a side")
                    .changed()
            });
            if changed.contains(&true) {
                self.screenshot_size = Some(size);
            }
        });
    }
}

pub(super) fn sound(ui: &mut Ui, settings: &mut Settings) {
    percentage(ui, "Volume", &mut settings.volume, 0.0..=1.0);
    ui.checkbox(&mut settings.muted, "Mute").on_hover_text("U");
}

pub(super) fn controls(ui: &mut Ui, settings: &mut Settings) {
    percentage(ui, "Mouse speed", &mut settings.mouse_speed, MOUSE_SPEEDS);
    ui.checkbox(&mut settings.invert_mouse, "Invert the mouse").on_hover_text("Pushing it forward looks down");
    ui.checkbox(&mut settings.head_bob, "Head bob").on_hover_text("The view rises and falls with each step");
    ui.checkbox(&mut settings.keep_camera, "A new seed keeps the camera")
        .on_hover_text("Otherwise it opens on its best view");
}
