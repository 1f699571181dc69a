//! The plain controls of the land.

use egui::{Label, Response, Slider, SliderClamping, Ui, vec2};

use super::{WIDTH, segments};
use crate::app::form;
use crate::app::workspace::Workspace;
use crate::editor::{Dial, Measures};
use crate::world::Biome;

/// Points across the name of a row, and across its value.
const NAME: f32 = 76.0;
const VALUE: f32 = 54.0;

#[derive(Default)]
pub(super) struct Dials {
    /// Held during a drag, or the slider's ends would follow the world that it changes.
    measures: Option<Measures>,
}

fn words(dial: Dial) -> (&'static str, &'static str) {
    match dial {
        Dial::Height => ("Height", "Metres from the sea, or the lowest valley, up to the highest summit"),
        Dial::Ruggedness => ("Ruggedness", "From rounded hills to cliffs and sharp crests"),
        Dial::SnowLine => ("Snow line", "The height above which snow outlasts the summer"),
        Dial::TreeLine => ("Tree line", "The height to which forest grows"),
        Dial::Rivers => ("Rivers", "How many rivers and lakes there are"),
        Dial::SeaLevel => {
            ("Sea level", "Floods the land up to this height. Rivers then cut their valleys down to the sea.")
        }
    }
}

/// A slider between its name and its value, which is written out.
pub(super) fn row(ui: &mut Ui, title: &str, slider: Slider, value: &str) -> Response {
    let row = ui.horizontal(|ui| {
        form::name_column(ui, NAME, |ui| _ = ui.label(title));
        ui.spacing_mut().slider_width = WIDTH - NAME - VALUE - 2.0 * ui.spacing().item_spacing.x;
        let response = ui.add(slider.show_value(false).clamping(SliderClamping::Edits)).accessible_name(title);
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        ui.allocate_ui_with_layout(vec2(VALUE, 18.0), layout, |ui| ui.add(Label::new(value).extend()));
        response
    });
    row.inner
}

impl Dials {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if self.measures.is_none() || !ui.input(|input| input.pointer.any_down()) {
            self.measures = workspace.measures;
        }
        for (dial, measures) in Dial::ALL.into_iter().filter_map(|dial| Some(dial).zip(self.measures)) {
            let Some(mut value) = dial.value(workspace.document(), &measures) else { continue };
            let (range, (title, help)) = (dial.range(&measures), words(dial));
            let text = match dial {
                Dial::Rivers | Dial::SeaLevel if value <= *range.start() => "None".into(),
                _ if dial.is_in_metres() => format!("{value:.0} m"),
                _ => format!("{:.0}%", value * 100.0),
            };
            let slider = Slider::new(&mut value, range).max_decimals(if dial.is_in_metres() { 0 } else { 2 });
            if row(ui, title, slider, &text).on_hover_text(help).changed() {
                workspace.session.edit(|document| dial.set(value, document, &measures));
            }
        }
        biome(ui, workspace);
    }
}

/// For a real place, whose biome is only a guess.
fn biome(ui: &mut Ui, workspace: &mut Workspace) {
    let ([biome], Some(_)) = (&workspace.document().biomes[..], &workspace.document().heightmap) else { return };
    let (names, current): (Vec<_>, _) = (Biome::names().collect(), form::label(&biome.name.0));
    for names in names.chunks(4) {
        let titles: Vec<String> = names.iter().map(|name| form::label(name)).collect();
        let titles: Vec<&str> = titles.iter().map(String::as_str).collect();
        let help = |index: usize| &*Biome::named(names[index]).nature().description;
        if let Some(index) = segments(ui, &titles, titles.iter().position(|title| *title == current), help) {
            let chosen = Biome::named(names[index]);
            workspace.session.edit(|document| {
                document.climate.iter_mut().for_each(|climate| climate.rainfall = chosen.nature().climate.rainfall);
                document.biomes[0].name = chosen.name;
            });
        }
    }
}
