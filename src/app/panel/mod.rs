//! The viewer's panel.

mod advanced;
mod dials;
mod film;
mod options;
mod photo;
mod places;
mod seeds;
mod sky;

use egui::{Button, CollapsingHeader, Ui, vec2};

pub(super) use self::advanced::view_keys;
#[cfg(test)]
pub(super) use self::seeds::WORLDS;
pub(super) use self::seeds::Wish;
use super::map::Overview;
use super::pilot::Pilot;
use super::portraits::Portraits;
use super::theme::icon;
use super::workspace::Workspace;
use super::{links, stats};

pub(super) const WIDTH: f32 = 276.0;

#[derive(Default)]
pub(super) struct Panel {
    pub overview: Overview,
    pub frame_ms: f32,
    /// Another world that was asked for, which may have to wait for a save.
    pub wish: Option<Wish>,
    pub shows_map: bool,
    seeds: seeds::SeedBar,
    dials: dials::Dials,
    options: options::Options,
    studio: film::Studio,
    portraits: Portraits,
}

fn section(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).show_unindented(ui, body);
}

fn open_section(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).default_open(true).show_unindented(ui, body);
}

/// A row of buttons of one width, of which one may be in force. Gives the one clicked.
fn segments<'a>(ui: &mut Ui, names: &[&str], chosen: Option<usize>, help: impl Fn(usize) -> &'a str) -> Option<usize> {
    const GAP: f32 = 3.0;
    let width = (ui.available_width().min(WIDTH) + GAP) / names.len() as f32 - GAP;
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().button_padding.x = 2.0;
        let is_clicked = |&index: &usize| {
            let button = Button::new(names[index]).selected(chosen == Some(index));
            ui.add_sized(vec2(width.floor(), 22.0), button).on_hover_text(help(index)).clicked()
        };
        (0..names.len()).filter(is_clicked).last()
    });
    row.inner
}

fn way_of_moving(ui: &mut Ui, pilot: &mut Pilot) {
    let current = usize::from(pilot.is_walking()) + 2 * usize::from(pilot.is_touring());
    let help =
        |index| if index < 2 { "F switches between flying and walking" } else { "Flies by itself until you steer (T)" };
    if let Some(index) = segments(ui, &["Fly", "Walk", "Scenic flight"], Some(current), help) {
        [Pilot::fly, Pilot::walk, Pilot::tour][index](pilot);
    }
}

fn sharing(ui: &mut Ui, workspace: &mut Workspace) {
    let copy = ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(egui::Modifiers::COMMAND, egui::Key::C));
    let link = format!("One line that opens this very place ({copy})");
    let help = ["A camera with a lens, for wallpapers and panoramas (O)", &link];
    match segments(ui, &["Photo mode", "Copy link"], None, |index| help[index]) {
        Some(0) => workspace.toggle_photo_mode(),
        Some(_) => links::copy(ui.ctx(), workspace),
        None => {}
    }
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if workspace.photo.is_some() {
            return photo::show(ui, workspace);
        }
        self.wish = self.seeds.show(ui, workspace).or(self.wish.take());
        workspace.pilot.iter_mut().for_each(|pilot| way_of_moving(ui, pilot));
        sharing(ui, workspace);
        ui.separator();
        section(ui, "Places", |ui| places::show(ui, workspace, &mut self.portraits));
        open_section(ui, "Land", |ui| self.dials.show(ui, workspace));
        open_section(ui, "Time and weather", |ui| sky::show(ui, workspace));
        CollapsingHeader::new("Map")
            .default_open(workspace.presentation.bare)
            .show_unindented(ui, |ui| self.map(ui, workspace));
        section(ui, "Picture", |ui| self.options.picture(ui, workspace));
        section(ui, "Film", |ui| self.studio.show(ui, workspace));
        section(ui, "Sound", |ui| options::sound(ui, &mut workspace.settings));
        section(ui, "Controls", |ui| options::controls(ui, &mut workspace.settings));
        CollapsingHeader::new("Advanced").show_unindented(ui, |ui| {
            ui.weak("The keys of the world file, one by one");
            advanced::show(ui, workspace);
            section(ui, "Statistics", |ui| stats::show(ui, workspace, self.frame_ms));
        });
    }

    /// Call it in every frame, whether or not the panel is on show.
    pub fn collect(&mut self, workspace: &mut Workspace) {
        self.studio.collect(workspace);
    }

    pub fn screenshot(&self, workspace: &mut Workspace) {
        self.options.screenshot(workspace);
    }

    fn map(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(pilot) = &workspace.pilot else { return };
        let map = self.overview.show(ui, &pilot.land.scene, &pilot.camera, WIDTH);
        map.clicked().inspect(|&at| workspace.go_to(at));
        map.response.on_hover_text("Click to go there");
        let large = ui.button(format!("{} Large map", icon::MAP)).accessible_name("Large map");
        self.shows_map |= large.on_hover_text("With contours and trails (M)").clicked();
    }
}
