//! The viewer's panel.

use egui::{CollapsingHeader, DragValue, Slider, Ui};

use super::map::Overview;
use super::workspace::Workspace;
use super::{daytime, form, stats};
use crate::stream::{Camera, Quality};
use crate::world::{Bookmark, Document, Rule};

pub(super) const WIDTH: f32 = 276.0;

#[derive(Default)]
pub(super) struct Panel {
    pub overview: Overview,
    pub frame_ms: f32,
    /// Absent: the window's.
    screenshot_size: Option<[u32; 2]>,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| {
            if ui.button("Regenerate").on_hover_text("New mountains from a new seed (R)").clicked() {
                workspace.regenerate();
            }
            form::group(ui, "Seed", |ui| seed(ui, workspace));
        });
        if let Some(pilot) = &mut workspace.pilot {
            ui.horizontal(|ui| {
                let (walking, touring) = (pilot.is_walking(), pilot.is_touring());
                if ui
                    .selectable_label(!walking && !touring, "Fly")
                    .on_hover_text("F switches between flying and walking")
                    .clicked()
                {
                    pilot.fly();
                }
                if ui.selectable_label(walking, "Walk").on_hover_text("F switches between flying and walking").clicked()
                {
                    pilot.walk();
                }
                if ui
                    .selectable_label(touring, "Scenic flight")
                    .on_hover_text("Flies by itself until you steer (T)")
                    .clicked()
                {
                    pilot.tour();
                }
            });
        }
        time_of_day(ui, workspace);
        ui.separator();

        let section = |ui: &mut Ui, title: &str, open: bool, body: &mut dyn FnMut(&mut Ui)| {
            _ = CollapsingHeader::new(title).default_open(open).show_unindented(ui, body)
        };
        section(ui, "Terrain", false, &mut |ui| terrain(ui, workspace));
        section(ui, "Water", false, &mut |ui| {
            optional_block(ui, workspace, "hydrology", "Erosion, rivers and lakes", |document| &mut document.hydrology)
        });
        section(ui, "Forest", false, &mut |ui| {
            optional_block(ui, workspace, "forest", "Trees", |document| &mut document.forest)
        });
        section(ui, "Sun and weather", false, &mut |ui| {
            view_keys(ui, workspace, |key| !matches!(key, "bookmarks" | "spawn"))
        });
        section(ui, "Places", false, &mut |ui| places(ui, workspace));
        section(ui, "Picture", false, &mut |ui| self.picture(ui, workspace));
        section(ui, "Statistics", false, &mut |ui| stats::show(ui, workspace, self.frame_ms));
        section(ui, "Map", true, &mut |ui| {
            let Some(pilot) = &mut workspace.pilot else { return };
            let map = self.overview.show(ui, &pilot.land.scene, &pilot.camera, WIDTH);
            map.clicked().inspect(|&at| pilot.go_to(at));
            map.response.on_hover_text("Click to go there");
        });
    }

    pub fn screenshot(&self, workspace: &mut Workspace) {
        workspace.screenshot(self.screenshot_size.unwrap_or(workspace.size));
    }

    fn picture(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| {
            ui.label("Quality");
            for quality in [Quality::Low, Quality::Medium, Quality::High] {
                if ui.selectable_label(workspace.quality() == quality, format!("{quality:?}")).clicked() {
                    workspace.settings.quality = Some(quality);
                }
            }
        });
        let (mut scale, mut animate) = (workspace.render_scale(), workspace.animates());
        let slider = Slider::new(&mut scale, 0.25..=1.0).text("Render scale").clamping(egui::SliderClamping::Edits);
        if ui.add(slider).on_hover_text("Draws fewer pixels, for speed").changed() {
            workspace.settings.render_scale = Some(scale);
        }
        if ui.checkbox(&mut animate, "Wind, water and clouds move").on_hover_text("P pauses them").changed() {
            workspace.settings.animate = Some(animate);
        }
        ui.horizontal(|ui| {
            if ui.button("Screenshot").on_hover_text("Saves the view without the GUI (F12)").clicked() {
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

fn seed(ui: &mut Ui, workspace: &mut Workspace) {
    let (mut seed, label) = (workspace.document().seed, ui.label("Seed"));
    let field = ui.add(DragValue::new(&mut seed).speed(0.1).update_while_editing(false));
    if field.labelled_by(label.id).on_hover_text(form::rule("seed").help).changed() {
        workspace.session.edit(|document| document.seed = seed);
    }
}

/// The keys of `view` that `shown` picks.
pub(super) fn view_keys(ui: &mut Ui, workspace: &mut Workspace, shown: impl Fn(&str) -> bool) {
    let view = form::group(ui, "View", |ui| form::block(ui, form::rule("view"), &workspace.document().view, shown));
    if let Some(view) = view {
        workspace.session.edit(|document| document.view = view);
    }
}

fn time_of_day(ui: &mut Ui, workspace: &mut Workspace) {
    let view = &workspace.document().view;
    let mut hour = daytime::hour_of([view.sun_azimuth, view.sun_elevation]);
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = 185.0;
        ui.label("Time");
        let slider = Slider::new(&mut hour, 0.01..=23.99)
            .show_value(false)
            .smart_aim(false)
            .clamping(egui::SliderClamping::Edits);
        if ui.add(slider).on_hover_text("The time of day").changed() {
            workspace
                .session
                .edit(|document| [document.view.sun_azimuth, document.view.sun_elevation] = daytime::sun_at(hour));
        }
        ui.label(format!("{:02}:{:02}", hour as u32, (hour.fract() * 60.0) as u32));
    });
}

fn terrain(ui: &mut Ui, workspace: &mut Workspace) {
    let document = workspace.document();
    let lattice = workspace.scene().map(|scene| scene.terrain.lattice());
    let size = document.tile_size.or(lattice.map(|lattice| lattice.tile_size)).unwrap_or(Document::DEFAULT_TILE_SIZE);
    let segments = document.segments.or(lattice.map(|lattice| lattice.segments)).unwrap_or(Document::DEFAULT_SEGMENTS);
    let mut values = [size.into(), segments.into()];
    for (index, key) in ["tileSize", "segments"].into_iter().enumerate() {
        if form::field(ui, &form::label(key), &Rule { optional: false, ..form::rule(key).clone() }, &mut values[index])
        {
            workspace.session.edit(|document| match index {
                0 => document.tile_size = values[0].as_f64(),
                _ => document.segments = values[1].as_u64().map(|segments| segments as u32),
            });
        }
    }
    optional_block(ui, workspace, "terrain", "Generated mountains", |document| &mut document.terrain);
}

/// A switch for a block that may be absent, and its keys.
fn optional_block<T>(
    ui: &mut Ui,
    workspace: &mut Workspace,
    key: &str,
    title: &str,
    part: fn(&mut Document) -> &mut Option<T>,
) where
    T: Default + serde::Serialize + serde::de::DeserializeOwned,
{
    let (rule, block) = (form::rule(key), part(&mut workspace.document().clone()).take());
    let mut present = block.is_some();
    form::group(ui, &form::label(key), |ui| {
        if ui.checkbox(&mut present, title).on_hover_text(rule.help).changed() {
            workspace.session.edit(|document| *part(document) = present.then(T::default));
        } else if let Some(changed) = block.and_then(|block| form::block(ui, rule, &block, |_| true)) {
            workspace.session.edit(|document| *part(document) = Some(changed));
        }
    });
}

fn places(ui: &mut Ui, workspace: &mut Workspace) {
    let Workspace { session, pilot: Some(pilot), .. } = workspace else { return };
    let mut bookmarks = session.world().document.view.bookmarks.clone();
    ui.horizontal(|ui| {
        if ui.button("Opening view").on_hover_text("Home").clicked() {
            pilot.show(pilot.opening);
        }
        if ui.button("Bookmark this view").on_hover_text("Keys 1 to 9 return to bookmarks").clicked() {
            let (eye, rounded) = (pilot.camera.eye, |point: glam::DVec3| ((point * 100.0).round() / 100.0).to_array());
            let look_at = rounded(eye + pilot.camera.axes()[2].as_dvec3() * 100.0);
            bookmarks.push(Bookmark { name: format!("View {}", bookmarks.len() + 1), camera: rounded(eye), look_at });
        }
    });
    bookmarks.retain_mut(|bookmark| {
        let row = ui.horizontal(|ui| {
            if ui.button("Go").clicked() {
                pilot.show(Camera::looking(bookmark.camera.into(), bookmark.look_at.into()));
            }
            ui.add(egui::TextEdit::singleline(&mut bookmark.name).desired_width(190.0))
                .accessible_name("Bookmark name");
            !ui.button("×").on_hover_text("Remove").clicked()
        });
        row.inner
    });
    if bookmarks != session.world().document.view.bookmarks {
        session.edit(|document| document.view.bookmarks = bookmarks);
    }

    let document = session.document();
    egui::ScrollArea::vertical().max_height(160.0).show_rows(ui, 18.0, document.markers.len(), |ui, rows| {
        for marker in &document.markers[rows] {
            let text = egui::RichText::new(format!("{}  ({})", marker.name, marker.kind).replace("  ()", ""))
                .color(super::pins::color(&marker.kind));
            if ui.button(text).on_hover_text("Go to this marker").clicked() {
                pilot.visit(pilot.land.scene.terrain.lattice().marker_position(marker).0.into());
            }
        }
    });
}
