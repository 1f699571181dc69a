//! The panel of photo mode.

use egui::{Slider, Ui};

use super::dials::row;
use super::{segments, sky};
use crate::app::photo::PhotoMode;
use crate::app::pilot::Pilot;
use crate::app::theme;
use crate::app::workspace::Workspace;
use crate::editor::GroundPicker;

const ASPECTS: [(&str, Option<f32>); 6] = [
    ("Window", None),
    ("16:9", Some(16.0 / 9.0)),
    ("3:2", Some(1.5)),
    ("1:1", Some(1.0)),
    ("21:9", Some(64.0 / 27.0)),
    ("9:16", Some(9.0 / 16.0)),
];
const SIZES: [(&str, u32); 5] = [("720p", 1280), ("1080p", 1920), ("1440p", 2560), ("4K", 3840), ("8K", 7680)];
const MINUTES: [(&str, f64); 4] = [("−10 min", -10.0), ("−1 min", -1.0), ("+1 min", 1.0), ("+10 min", 10.0)];
/// In metres.
const FOCUSES: std::ops::RangeInclusive<f32> = 0.3..=5000.0;

/// The metres to the ground in the middle of the picture.
fn range(pilot: &Pilot) -> f32 {
    let (scene, camera) = (&pilot.land.scene, &pilot.camera);
    let picker = GroundPicker::new(scene, camera.eye);
    let metres = picker.pick(camera.axes()[2].as_dvec3()).map_or(f64::MAX, |ground| ground.distance(camera.eye));
    (metres as f32).clamp(*FOCUSES.start(), *FOCUSES.end())
}

fn lens(ui: &mut Ui, photo: &mut PhotoMode, pilot: &Pilot) {
    let [length, roll, exposure] =
        [format!("{:.0} mm", photo.focal_length), format!("{:.1}°", photo.roll), format!("{:+.1} EV", photo.exposure)];
    row(ui, "Focal length", Slider::new(&mut photo.focal_length, 12.0..=400.0).logarithmic(true), &length);
    row(ui, "Roll", Slider::new(&mut photo.roll, -45.0..=45.0).step_by(0.5), &roll);
    row(ui, "Exposure", Slider::new(&mut photo.exposure, -3.0..=3.0).step_by(0.1), &exposure);
    let mut is_shallow = photo.f_number.is_some();
    if ui.checkbox(&mut is_shallow, "Depth of field").on_hover_text("It shows while the camera rests").changed() {
        (photo.f_number, photo.focus) = (is_shallow.then_some(2.0), range(pilot));
    }
    let Some(number) = &mut photo.f_number else { return };
    let near = (photo.focus < 20.0).then(|| format!("{:.1} m", photo.focus));
    let (stop, focus) = (format!("f/{number:.1}"), near.unwrap_or(theme::distance(photo.focus.into())));
    row(ui, "Aperture", Slider::new(number, 0.7..=22.0).logarithmic(true), &stop);
    row(ui, "Focus", Slider::new(&mut photo.focus, FOCUSES).logarithmic(true), &focus);
    if ui.button("Focus on the ground in the middle").clicked() {
        photo.focus = range(pilot);
    }
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let Workspace { photo: Some(photo), pilot: Some(pilot), .. } = workspace else { return };
    lens(ui, photo, pilot);
    ui.separator();
    let chosen = ASPECTS.iter().position(|(_, aspect)| *aspect == photo.aspect);
    let aspect = segments(ui, &ASPECTS.map(|it| it.0), chosen, |_| "The shape of the frame");
    let chosen = SIZES.iter().position(|(_, pixels)| *pixels == photo.pixels);
    let size = segments(ui, &SIZES.map(|it| it.0), chosen, |_| "The size of what is saved");
    photo.aspect = aspect.map_or(photo.aspect, |index| ASPECTS[index].1);
    photo.pixels = size.map_or(photo.pixels, |index| SIZES[index].1);
    let [width, height] = photo.size(workspace.size);
    ui.horizontal(|ui| {
        if ui
            .button(format!("Save {width} × {height}"))
            .accessible_name("Save the photo")
            .on_hover_text("F12")
            .clicked()
        {
            workspace.screenshot(workspace.size, false);
        }
        if ui.button("Save a panorama").on_hover_text("Everything round the camera, for a 360° viewer").clicked() {
            workspace.screenshot(workspace.size, true);
        }
    });
    if workspace.quality() == crate::explore::Quality::Low {
        ui.weak(
            "This view is at Low. The photo has more detail, and clouds with depth, which can hide a summit's view.",
        );
    }
    ui.separator();
    if let Some(index) = segments(ui, &MINUTES.map(|it| it.0), None, |_| "Moves the sun") {
        workspace.set_hour(workspace.hour() + MINUTES[index].1 / 60.0);
    }
    sky::show(ui, workspace);
    ui.separator();
    if ui.button("Leave photo mode").on_hover_text("O").clicked() {
        workspace.toggle_photo_mode();
    }
}
