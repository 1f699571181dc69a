//! The Tools tab: the tools and their settings.

use egui::{Button, ComboBox, Key, RichText, Slider, Ui};

use super::icons;
use super::swatches::Swatches;
use super::tiles::Tiles;
use crate::app::theme::ACCENT;
use crate::app::workspace::Workspace;
use crate::editor::{Brush, Tool, Toolbox};
use crate::world::{DECOR, Document, FOREST, SculptTool, Species};

/// Each row's title, the key that steps through it, and its tools.
pub(in crate::app) const ROWS: [(&str, Key, &[Tool]); 6] = {
    use SculptTool::{Flatten, Lower, Raise, Roughen, Smooth};
    use Tool::{Clear, Crater, Erase, Erode, Marker, Mountain, Paint, Place, Plant, Plateau, Region, Remove};
    use Tool::{Lake, Ridge, River, Road, Sculpt, Select, Trail, Valley};
    [
        ("Move", Key::V, &[Select]),
        ("Place", Key::G, &[Mountain, Crater, Plateau, Marker]),
        ("Draw", Key::L, &[Ridge, Valley, River, Lake, Road, Trail, Region]),
        ("Sculpt", Key::B, &[Sculpt(Raise), Sculpt(Lower), Sculpt(Smooth), Sculpt(Flatten), Sculpt(Roughen), Erode]),
        ("Paint", Key::M, &[Paint, Erase]),
        ("Trees", Key::N, &[Plant, Clear, Place, Remove]),
    ]
};

/// The tool that a key leads to from the one in hand.
pub(super) fn tool_for(key: Key, current: Tool) -> Option<Tool> {
    let (_, _, tools) = ROWS.iter().find(|row| row.1 == key)?;
    Some(tools[tools.iter().position(|&tool| tool == current).map_or(0, |index| (index + 1) % tools.len())])
}

pub(in crate::app) fn name(tool: Tool) -> String {
    match tool {
        Tool::Sculpt(tool) => format!("{tool:?}"),
        Tool::Paint => "Material".into(),
        Tool::Place => "Add one".into(),
        Tool::Remove => "Take one".into(),
        tool => format!("{tool:?}"),
    }
}

fn hint(tool: Tool) -> &'static str {
    match tool {
        Tool::Select => {
            "Click a figure to select it. Drag its diamond to move it, its square to resize it and its ring to turn it. \
             Dragging a small dot adds a point. Delete removes the point under the pointer, or else the selection."
        }
        Tool::Mountain | Tool::Crater | Tool::Plateau => "Click to place it, or press and drag out its size.",
        Tool::Marker => "Click to place a marker, and name it below.",
        Tool::Ridge | Tool::Valley => "Click each point. Enter or a double click finishes the line.",
        Tool::River => "Click each point from the source down. Enter or a double click finishes it.",
        Tool::Lake => "Click each corner of its shore, and press Enter. The water stands at the lowest ground there.",
        Tool::Road => "Click each waypoint or marker, and the road finds its way. Enter or a double click finishes it.",
        Tool::Trail => "Click each waypoint, and the trail climbs between them. Enter or a double click finishes it.",
        Tool::Region => "Click each corner, then press Enter. It fills with detail, whose type you choose below.",
        Tool::Sculpt(SculptTool::Flatten) => "Drag to level the ground to the height where you began.",
        Tool::Sculpt(_) => "Drag over the ground, or hold still to build up.",
        Tool::Erode => "Drag over a slope to cut gullies into it.",
        Tool::Paint => "Drag to force this material over the rules.",
        Tool::Erase => "Drag to remove paint and give the rules back.",
        Tool::Plant => "Drag to plant, whatever the rules say.",
        Tool::Clear => "Drag to clear trees or objects away.",
        Tool::Place => "Click to add one.",
        Tool::Remove => "Click near its foot to take one away.",
    }
}

/// A tool's name, its key and its use.
fn explain(ui: &mut Ui, tool: Tool, key: Key) {
    ui.horizontal(|ui| {
        ui.strong(name(tool));
        ui.label(RichText::new(format!(" {} ", key.name())).code().color(ACCENT))
            .on_hover_text("This key steps through its row");
    });
    ui.weak(hint(tool));
}

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    toolbox: &mut Toolbox,
    tiles: &mut Tiles,
    swatches: &mut Swatches,
) {
    for (title, key, tools) in ROWS {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.allocate_ui_with_layout(
                egui::vec2(42.0, 32.0),
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| {
                    ui.set_min_width(42.0);
                    ui.weak(title);
                },
            );
            for &tool in tools {
                let button = icons::button(ui, icons::of_tool(tool), &name(tool), tool == toolbox.tool());
                if button.on_hover_ui(|ui| explain(ui, tool, key)).clicked() {
                    toolbox.choose(&mut workspace.session, tool);
                }
            }
        });
    }
    ui.separator();
    let tool = toolbox.tool();
    ROWS.iter().filter(|row| row.2.contains(&tool)).for_each(|row| explain(ui, tool, row.1));
    if !toolbox.draft.is_empty() {
        ui.horizontal(|ui| {
            if ui.add_enabled(toolbox.draft.len() >= tool.least_points(), Button::new("Finish")).clicked() {
                toolbox.finish_line(&mut workspace.session);
            }
            if ui.button("Cancel").on_hover_text("Esc. Backspace takes back one point.").clicked() {
                toolbox.draft.clear();
            }
        });
    }
    ui.scope(|ui| settings(ui, tool, &mut toolbox.brush, workspace.document()));
    if tool == Tool::Paint {
        swatches.show(ui, workspace, &mut toolbox.brush.material);
    }
    if tool.can_be_confined() {
        tiles.confine_switch(ui);
    }
}

fn settings(ui: &mut Ui, tool: Tool, brush: &mut Brush, document: &Document) {
    ui.spacing_mut().slider_width = 130.0;
    if tool.has_radius() {
        let slider = Slider::new(&mut brush.radius, Brush::RADII).logarithmic(true).max_decimals(2).suffix(" m");
        ui.add(slider.text(if tool.is_brush() { "Brush size" } else { "Size of the next" }))
            .on_hover_text("[ and ] change it");
    }
    if matches!(tool, Tool::Sculpt(_) | Tool::Erode | Tool::Paint) {
        let strength = if tool == Tool::Paint { &mut brush.opacity } else { &mut brush.strength };
        ui.add(Slider::new(strength, 0.02..=1.0).text("Strength"));
    }
    if tool.has_falloff() {
        ui.add(Slider::new(&mut brush.falloff, 0.0..=1.0).text("Soft edge"))
            .on_hover_text("How much of the brush fades");
    }
    if tool == Tool::Plant {
        ui.add(Slider::new(&mut brush.density, 0.01..=1.0).text("Density"));
    }
    if tool.can_be_eroded() {
        ui.checkbox(&mut brush.eroded, "Water wears the next")
            .on_hover_text("Cuts gullies into it, and changes nothing around it");
    }
    if tool.is_scatter() {
        let objects = document.effective_objects();
        let forest = (tool != Tool::Clear || document.effective_forest().is_some()).then_some(FOREST);
        let decor = (tool == Tool::Clear).then_some(DECOR);
        let layers: Vec<_> = forest.into_iter().chain(objects.iter().map(|o| o.label())).chain(decor).collect();
        if !layers.contains(&brush.layer.as_str()) {
            brush.layer = layers[0].into();
        }
        ComboBox::from_label("Layer").selected_text(&brush.layer).show_ui(ui, |ui| {
            layers.into_iter().for_each(|layer| _ = ui.selectable_value(&mut brush.layer, layer.into(), layer));
        });
    }
    if tool == Tool::Place {
        individual(ui, brush);
    }
}

fn individual(ui: &mut Ui, brush: &mut Brush) {
    const NATIVE: &str = "what grows there";
    if brush.layer == FOREST {
        ComboBox::from_label("Species").selected_text(brush.species.as_deref().unwrap_or(NATIVE)).show_ui(ui, |ui| {
            ui.selectable_value(&mut brush.species, None, NATIVE);
            Species::names().for_each(|name| _ = ui.selectable_value(&mut brush.species, Some(name.into()), name));
        });
    }
    ui.add(Slider::new(&mut brush.scale, 0.1..=10.0).logarithmic(true).max_decimals(2).text("Size"));
    let mut is_any = brush.turn.is_none();
    ui.checkbox(&mut is_any, "Any turn");
    brush.turn = (!is_any).then(|| brush.turn.unwrap_or(0.0));
    brush.turn.as_mut().map(|turn| ui.add(Slider::new(turn, 0.0..=359.0).integer().suffix("°").text("Turn")));
}
