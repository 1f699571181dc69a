//! The foot of the World tab: the keys that neither the lists nor the viewer's panel cover.

use egui::{CollapsingHeader, Ui};
use serde_json::json;

use crate::app::path_field::{PathField, PathKind};
use crate::app::workspace::Workspace;
use crate::app::{form, panel};
use crate::editor::{List, stated_tiles};
use crate::world::{AssetPaths, Document, Heightmap, Rule};

/// The top-level keys with controls of their own, besides the lists. Every other key gets a form from its schema.
const LAID_OUT: [&str; 15] = [
    "version",
    "seed",
    "tileSize",
    "segments",
    "tiles",
    "grid",
    "terrain",
    "heightmap",
    "hydrology",
    "sketch",
    "climate",
    "biomes",
    "forest",
    "skip",
    "view",
];

#[derive(Default)]
pub(super) struct WorldKeys {
    elevation_file: PathField,
}

impl WorldKeys {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        CollapsingHeader::new("Tiles, spawn point and more").show_unindented(ui, |ui| {
            tiles(ui, workspace);
            panel::view_keys(ui, workspace, |key| key == "spawn");
            other_keys(ui, workspace);
        });
        CollapsingHeader::new("Elevation file")
            .show_unindented(ui, |ui| form::group(ui, "Heightmap", |ui| self.heightmap(ui, workspace)));
    }

    fn heightmap(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let session = &mut workspace.session;
        if let Some(heightmap) = &session.document().heightmap {
            let changed = form::block(ui, form::rule("heightmap"), heightmap, |_| true);
            if ui.button("Remove").clicked() | changed.is_some() {
                session.edit(|document| document.heightmap = changed);
            }
        } else if self.elevation_file.show(ui, PathKind::OldFile, &workspace.wake) | ui.button("Use").clicked() {
            let path = AssetPaths::one(self.elevation_file.path().to_string_lossy());
            session.edit(|document| document.heightmap = Some(Heightmap { path, ..Heightmap::default() }));
        }
    }
}

fn tiles(ui: &mut Ui, workspace: &mut Workspace) {
    let (document, built) = (workspace.document(), workspace.scene().map(|scene| scene.terrain.lattice().tiles));
    let mut tiles = json!(stated_tiles(document).or(built).unwrap_or([1, 1]));
    if form::field_in_force(ui, "tiles", &mut tiles) {
        workspace.session.edit(|document| document.tiles = serde_json::from_value(tiles).ok());
    }
}

fn other_keys(ui: &mut Ui, workspace: &mut Workspace) {
    let is_other = |key: &str| !LAID_OUT.contains(&key) && List::ALL.iter().all(|list| list.path() != [key]);
    // These lists can be too long to turn into JSON in every frame.
    let short = Document { layers: Vec::new(), edits: Vec::new(), markers: Vec::new(), ..workspace.document().clone() };
    if let Some(changed) = form::block(ui, Rule::root(), &short, is_other) {
        workspace.session.edit(|document| {
            let Document { layers, edits, markers, .. } = std::mem::take(document);
            *document = Document { layers, edits, markers, ..changed };
        });
    }
}
