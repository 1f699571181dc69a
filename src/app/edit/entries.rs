//! Rows of entries, and the form of the selected one, which several tabs show.

use egui::style::{ScrollAnimation, ScrollStyle};
use egui::{Button, Rect, RichText, ScrollArea, Ui, vec2};

use crate::app::colors::WARNING;
use crate::app::form;
use crate::app::workspace::Workspace;
use crate::editor::{Figure, Item, List, Tool, Toolbox};
use crate::foundation::capital;
use crate::world::Color;

const ROW_HEIGHT: f32 = 18.0;

pub(super) fn select(workspace: &mut Workspace, toolbox: &mut Toolbox, item: Option<Item>) {
    toolbox.choose(&mut workspace.session, Tool::Select);
    toolbox.selection = item;
}

/// The selection, if it has changed since `ui` was last shown.
fn newly_selected(ui: &Ui, selection: Option<Item>) -> Option<Item> {
    let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.scope_id()), selection));
    selection.filter(|_| selection != before)
}

/// Entries to switch and select. Only those in sight are laid out, and a new selection is brought into sight.
pub(super) fn rows(
    ui: &mut Ui,
    workspace: &mut Workspace,
    toolbox: &mut Toolbox,
    count: usize,
    item: impl Fn(usize) -> Item,
) {
    // Half a row shows at the foot, and the bar stays, so that a long list is seen to go on.
    let scroll = ScrollArea::vertical().id_salt("rows").max_height(7.5 * (ROW_HEIGHT + ui.spacing().item_spacing.y));
    let scroll = scroll.auto_shrink([false, true]);
    let usual = std::mem::replace(&mut ui.spacing_mut().scroll, ScrollStyle::solid());
    scroll.show_rows(ui, ROW_HEIGHT, count, |ui, shown| {
        if let Some(row) =
            newly_selected(ui, toolbox.selection).and_then(|new| (0..count).find(|&row| item(row) == new))
        {
            let down = (row as f32 - shown.start as f32) * (ROW_HEIGHT + ui.spacing().item_spacing.y);
            let place = Rect::from_min_size(ui.cursor().min + vec2(0.0, down), vec2(1.0, ROW_HEIGHT));
            ui.scroll_to_rect_animation(place, None, ScrollAnimation::none());
        }
        for item in shown.map(item) {
            ui.horizontal(|ui| {
                if let Some(mut enabled) = item.is_enabled(workspace.document())
                    && ui.checkbox(&mut enabled, "").on_hover_text("Switches it on or off").changed()
                {
                    workspace.session.edit(|document| item.set_enabled(document, enabled));
                }
                let document = workspace.document();
                if let Some(Color([r, g, b])) = item.color(document) {
                    let (swatch, _) = ui.allocate_exact_size(vec2(14.0, 14.0), egui::Sense::hover());
                    ui.painter().rect_filled(swatch, 2.0, egui::Color32::from_rgb(r, g, b));
                }
                let tile = item.layer(document).and_then(|layer| layer.options.tile);
                let text = item.label(document) + &tile.map(|tile| format!(", tile {tile}")).unwrap_or_default();
                if ui.add(Button::selectable(toolbox.selection == Some(item), text).truncate()).clicked() {
                    select(workspace, toolbox, Some(item));
                }
            });
        }
    });
    ui.spacing_mut().scroll = usual;
}

/// The selected entry, with all its keys.
pub(super) fn inspector(ui: &mut Ui, workspace: &mut Workspace, toolbox: &mut Toolbox) {
    let Some((item, entry)) = toolbox.selection.and_then(|item| Some((item, item.get(workspace.document())?))) else {
        return;
    };
    ui.separator();
    ui.label(RichText::new(capital(&item.label(workspace.document()))).strong().size(15.0));
    ui.horizontal_wrapped(|ui| {
        let (count, session) = (item.list.len(workspace.document()), &mut workspace.session);
        for (label, place) in
            [("Earlier", item.index.checked_sub(1)), ("Later", Some(item.index + 1).filter(|&i| i < count))]
        {
            if let (true, Some(index)) = (
                ui.add_enabled(place.is_some(), Button::new(label))
                    .on_hover_text("Later entries of a list lie over earlier ones")
                    .clicked(),
                place,
            ) {
                session.edit(|document| item.move_to(document, index));
                toolbox.selection = Some(Item { index, ..item });
            }
        }
        if ui.button("Copy").clicked() {
            session.edit(|document| toolbox.selection = item.list.add(document, entry.clone()));
        }
        if ui.button("Remove").on_hover_text("Delete").clicked() {
            session.edit(|document| item.remove(document));
            toolbox.selection = None;
        }
        if let Some(pilot) = &mut workspace.pilot
            && let Some(figure) = Figure::of(item, session.document(), pilot.land.scene.terrain.lattice())
            && ui.button("Go there").clicked()
        {
            pilot.show(workspace.framing.overlook(pilot, figure.anchor(), figure.extent()));
        }
    });
    let help = "The land is eroded again with this in it, so that valleys and rivers grow to suit it";
    if item.is_over_erosion(workspace.document()) && ui.button("Move under the erosion").on_hover_text(help).clicked() {
        return workspace.session.edit(|document| toolbox.selection = item.move_under_erosion(document));
    }
    let (document, mut entry) = (workspace.session.document(), entry);
    let is_confined = item.layer(document).is_some_and(|layer| layer.options.tile.is_some());
    if is_confined && item.list == List::Layers && document.hydrology.is_some() {
        ui.colored_label(WARNING, "Water erodes this layer, so it changes the neighbours of its tile too.");
    }
    let referents = item.list.referents(document);
    let show = |ui: &mut Ui| form::entry(ui, item.list.form_rule(), &mut entry, &referents);
    if let (true, Some(pilot)) = (ui.push_id(item, |ui| form::group(ui, "Entry", show)).inner, &workspace.pilot) {
        workspace.session.edit(|document| item.revise(document, entry, pilot.land.scene.terrain.lattice()));
    }
}
