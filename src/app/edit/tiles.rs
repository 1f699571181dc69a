//! The Tiles tab: the overview map as a way to pick, preview and export tiles.

use std::collections::BTreeSet;

use egui::{Button, Checkbox, Color32, RichText, Stroke, StrokeKind, Ui, vec2};
use glam::DVec2;

use super::entries;
use crate::app::colors::{AWAITING_EXPORT, SELECTED, SELECTED_TILE};
use crate::app::map::{DrawnMap, Overview};
use crate::app::workspace::Workspace;
use crate::editor::{Item, List, Toolbox, edits_by_tile, grow_world, set_ground};
use crate::terrain::Lattice;

#[derive(Default)]
pub(super) struct Tiles {
    selection: BTreeSet<u32>,
    /// The columns and rows that the selection's indices count in.
    counts: [u32; 2],
    alone: bool,
    confined: bool,
    /// The edits of each tile, and the revision that they were listed at.
    edits: (u64, Vec<Vec<usize>>),
}

impl Tiles {
    pub fn selection(&self) -> Vec<u32> {
        self.selection.iter().copied().collect()
    }

    fn single(&self) -> Option<u32> {
        self.selection.first().copied().filter(|_| self.selection.len() == 1)
    }

    /// The tile to show without the rest.
    pub fn alone(&self) -> Option<u32> {
        self.single().filter(|_| self.alone)
    }

    /// Passes the selection on to the tools, for as long as it means the same tiles.
    pub fn confine(&mut self, workspace: &Workspace, toolbox: &mut Toolbox) {
        let counts = workspace.scene().map_or(self.counts, |scene| scene.terrain.lattice().tiles);
        if std::mem::replace(&mut self.counts, counts) != counts {
            (self.selection, self.edits) = Default::default();
        }
        toolbox.brush.tile = self.single().filter(|_| self.confined);
    }

    pub fn confine_switch(&mut self, ui: &mut Ui) {
        let label =
            self.single().map_or("Confine edits to a tile".into(), |tile| format!("Confine edits to tile {tile}"));
        ui.add_enabled(self.single().is_some(), Checkbox::new(&mut self.confined, label))
            .on_hover_text("New edits fade out at the tile's border, so its neighbours do not change")
            .on_disabled_hover_text("First select one tile in the Tiles tab");
    }

    /// Says whether the user asked to export the selection.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        toolbox: &mut Toolbox,
        overview: &mut Overview,
        awaiting: &[u32],
    ) -> bool {
        let Some(pilot) = &mut workspace.pilot else { return false };
        let (scene, session) = (pilot.land.scene.clone(), &mut workspace.session);
        let lattice = scene.terrain.lattice();
        if self.edits.0 != session.revision() || self.edits.1.len() != lattice.ground.len() {
            self.edits = (session.revision(), edits_by_tile(session.document(), lattice));
        }
        self.selection.retain(|&tile| (tile as usize) < lattice.ground.len());
        let side = ui.available_width().min(ui.ctx().content_rect().height() * 0.45);
        let map = overview.show(ui, &scene, &pilot.camera, side);
        if let Some(at) = map.clicked() {
            let tile = lattice.tile_at(at.x, at.y);
            if !ui.input(|input| input.modifiers.shift || input.modifiers.command) {
                self.selection = [tile].into();
            } else if !self.selection.remove(&tile) {
                self.selection.insert(tile);
            }
        }
        // A mark on every tile would only hide the map.
        let is_all = awaiting.len() >= lattice.ground_tiles().count();
        self.mark(ui, &map, lattice, if is_all { &[] } else { awaiting });
        ui.horizontal(|ui| {
            ui.label(RichText::new("● has edits").color(SELECTED));
            ui.label(
                RichText::new(if is_all { "· every tile awaits export" } else { "■ awaits export" })
                    .color(AWAITING_EXPORT),
            );
        });
        ui.label(match (self.single(), self.selection.len()) {
            (Some(tile), _) => {
                format!("Tile {tile}: column {}, row {}", tile % lattice.tiles[0], tile / lattice.tiles[0])
            }
            (_, 0) => "Click a tile to select it, and Shift-click for more.".into(),
            (_, count) => format!("{count} tiles"),
        });

        let has_ground = |ground: bool| self.selection.iter().any(|&tile| lattice.ground[tile as usize] == ground);
        // An elevation file can bring tiles of its own, which the document does not list.
        let is_listed = session.document().tile_counts() == lattice.tiles;
        let mut export = false;
        ui.horizontal_wrapped(|ui| {
            let bounds =
                self.selection.iter().map(|&tile| lattice.rect(lattice.tile_window(tile))).reduce(|a, b| a.union(b));
            let go = ui.add_enabled(bounds.is_some(), Button::new("Go there")).on_hover_text("Or double-click a tile");
            if let Some(bounds) = bounds.filter(|_| go.clicked() || map.response.double_clicked()) {
                let middle = DVec2::from(bounds.min).midpoint(bounds.max.into());
                pilot.show(workspace.framing.overlook(pilot, middle, DVec2::from(bounds.size()).max_element() * 0.55));
            }
            for (label, ground) in [("Add ground", true), ("Remove ground", false)] {
                if ui.add_enabled(is_listed && has_ground(!ground), Button::new(label)).clicked() {
                    session.edit(|document| set_ground(document, self.selection.iter().copied(), ground));
                }
            }
            let help = "Adds a ring of empty tiles around the world, to add ground to";
            if ui.add_enabled(is_listed, Button::new("Widen the map")).on_hover_text(help).clicked() {
                session.edit(grow_world);
            }
            export = ui.add_enabled(has_ground(true), Button::new("Export selection…")).clicked();
        });
        let with_ground = self.single().filter(|&tile| lattice.ground[tile as usize]);
        self.alone &= with_ground.is_some();
        ui.add_enabled(with_ground.is_some(), Checkbox::new(&mut self.alone, "Show it alone"));
        self.confine_switch(ui);

        if let Some(edits) = self.single().map(|tile| &self.edits.1[tile as usize]) {
            ui.separator();
            ui.strong(if edits.is_empty() { "No edits on this tile" } else { "Edits on this tile" });
            entries::rows(ui, workspace, toolbox, edits.len(), |row| Item { list: List::Edits, index: edits[row] });
            entries::inspector(ui, workspace, toolbox);
        }
        export
    }

    fn mark(&self, ui: &Ui, map: &DrawnMap, lattice: &Lattice, awaiting: &[u32]) {
        let (painter, edge) = (ui.painter_at(map.response.rect), Stroke::new(0.5, Color32::BLACK));
        let rect = |tile: u32| map.rect_on_screen(lattice.rect(lattice.tile_window(tile)));
        let size = (rect(0).width() * 0.12).clamp(1.0, 4.0);
        for (tile, _) in (0..).zip(&self.edits.1).filter(|(_, edits)| !edits.is_empty()) {
            painter.circle(rect(tile).left_top() + vec2(size, size) * 1.8, size, SELECTED, edge);
        }
        for &tile in awaiting.iter().filter(|&&tile| (tile as usize) < lattice.ground.len()) {
            let square =
                egui::Rect::from_center_size(rect(tile).right_top() + vec2(-size, size) * 1.8, vec2(size, size) * 1.5);
            painter.rect(square, 0.0, AWAITING_EXPORT, edge, StrokeKind::Middle);
        }
        for &tile in &self.selection {
            painter.rect(
                rect(tile),
                0.0,
                SELECTED_TILE.gamma_multiply(0.15),
                Stroke::new(2.0, SELECTED_TILE),
                StrokeKind::Inside,
            );
        }
    }
}
