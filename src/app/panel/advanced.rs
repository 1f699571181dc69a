//! The generator's own keys.

use egui::Ui;

use super::section;
use crate::app::form;
use crate::app::workspace::Workspace;
use crate::world::Document;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    section(ui, "Terrain", |ui| terrain(ui, workspace));
    section(ui, "Water", |ui| {
        optional_block(ui, workspace, "hydrology", "Erosion, rivers and lakes", |document| &mut document.hydrology)
    });
    section(ui, "Climate", |ui| climate(ui, workspace));
    section(ui, "Forest", |ui| forest(ui, workspace));
    section(ui, "Sun and weather", |ui| view_keys(ui, workspace, |key| !matches!(key, "bookmarks" | "spawn")));
}

/// The keys of `view` that `shown` picks.
pub(in crate::app) fn view_keys(ui: &mut Ui, workspace: &mut Workspace, shown: impl Fn(&str) -> bool) {
    let view = form::group(ui, "View", |ui| form::block(ui, form::rule("view"), &workspace.document().view, shown));
    if let Some(view) = view {
        workspace.session.edit(|document| document.view = view);
    }
}

/// A world with biomes has a climate and a forest whether it gives them or not, so there they have no switch.
fn climate(ui: &mut Ui, workspace: &mut Workspace) {
    match workspace.document().effective_climate().filter(|_| !workspace.document().biomes.is_empty()).cloned() {
        Some(climate) => implied_block(ui, workspace, "climate", &climate, |document| &mut document.climate),
        None => optional_block(ui, workspace, "climate", "Warmth, rain and wind", |document| &mut document.climate),
    }
    let mut biomes = serde_json::json!(workspace.document().biomes);
    if form::field(ui, "Biomes", crate::editor::biomes_rule(), &mut biomes) {
        workspace.session.edit(|document| _ = serde_json::from_value(biomes).map(|new| document.biomes = new));
    }
}

fn forest(ui: &mut Ui, workspace: &mut Workspace) {
    match workspace.document().effective_forest().filter(|_| !workspace.document().biomes.is_empty()) {
        Some(forest) => implied_block(ui, workspace, "forest", &forest, |document| &mut document.forest),
        None => optional_block(ui, workspace, "forest", "Trees", |document| &mut document.forest),
    }
}

fn implied_block<T>(
    ui: &mut Ui,
    workspace: &mut Workspace,
    key: &str,
    block: &T,
    part: fn(&mut Document) -> &mut Option<T>,
) where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    if let Some(changed) = form::group(ui, &form::label(key), |ui| form::block(ui, form::rule(key), block, |_| true)) {
        workspace.session.edit(|document| *part(document) = Some(changed));
    }
}

fn terrain(ui: &mut Ui, workspace: &mut Workspace) {
    let document = workspace.document();
    let lattice = workspace.scene().map(|scene| scene.terrain.lattice());
    let size = document.tile_size.or(lattice.map(|lattice| lattice.tile_size)).unwrap_or(Document::DEFAULT_TILE_SIZE);
    let segments = document.segments.or(lattice.map(|lattice| lattice.segments)).unwrap_or(Document::DEFAULT_SEGMENTS);
    let (mut size, mut segments) = (size.into(), segments.into());
    if form::field_in_force(ui, "tileSize", &mut size) {
        workspace.session.edit(|document| document.tile_size = size.as_f64());
    }
    if form::field_in_force(ui, "segments", &mut segments) {
        workspace.session.edit(|document| document.segments = segments.as_u64().map(|segments| segments as u32));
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
        if ui.checkbox(&mut present, title).on_hover_text(form::plain(rule.help)).changed() {
            workspace.session.edit(|document| *part(document) = present.then(T::default));
        } else if let Some(changed) = block.and_then(|block| form::block(ui, rule, &block, |_| true)) {
            workspace.session.edit(|document| *part(document) = Some(changed));
        }
    });
}
