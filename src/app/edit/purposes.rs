//! The choices that Bring in offers for a file.

use std::path::Path;

use egui::{Button, ColorImage, Context, DragValue, TextureHandle, TextureOptions, Ui};

use crate::editor::{Item, List, Purpose, Specimen, texture_set};
use crate::world::{Channel, Document, Green, Species, TextureKind};

/// Pixels along the side of a model's picture, which is shown at half that.
pub(super) const PORTRAIT: usize = 440;

/// What is known of a file before its purpose is.
pub(super) enum Offer {
    Model {
        specimen: Box<Specimen>,
        portrait: TextureHandle,
        scale: f64,
    },
    /// With the kinds of texture in the set that it is one of.
    Image(Vec<TextureKind>),
}

/// Buttons, of which one may be clicked.
#[derive(Default)]
struct Choice(Option<Purpose>);

impl Choice {
    /// With no purpose it is greyed out.
    fn offer(&mut self, ui: &mut Ui, label: &str, help: &str, purpose: Option<Purpose>) {
        let button = ui.add_enabled(purpose.is_some(), Button::new(label));
        if button.on_hover_text(help).on_disabled_hover_text(help).clicked() {
            self.0 = purpose;
        }
    }
}

impl Offer {
    pub fn of_model(context: &Context, specimen: Box<Specimen>, pixels: &[[u8; 4]]) -> Self {
        let image = ColorImage::from_rgba_unmultiplied([PORTRAIT; 2], pixels.as_flattened());
        let scale = specimen.whole.likely_unit().map_or(1.0, |(metres, _)| metres);
        Self::Model { specimen, portrait: context.load_texture("model", image, TextureOptions::LINEAR), scale }
    }

    pub fn of_image(file: &Path) -> Self {
        Self::Image(texture_set(file).into_iter().map(|(kind, _)| kind).collect())
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, selection: Option<Item>) -> Option<Purpose> {
        let mut choice = Choice::default();
        match self {
            Self::Model { specimen, portrait, scale } => {
                ui.add(
                    egui::Image::new(&*portrait)
                        .fit_to_exact_size([PORTRAIT as f32 / 2.0; 2].into())
                        .alt_text("The model"),
                );
                model_purposes(ui, &mut choice, specimen, scale);
            }
            Self::Image(set) => image_purposes(ui, &mut choice, set, document, selection),
        }
        choice.0
    }
}

fn model_purposes(ui: &mut Ui, choice: &mut Choice, specimen: &Specimen, scale: &mut f64) {
    ui.label(format!("It will be {}.", specimen.whole.dimensions(*scale)));
    if let Some((_, unit)) = specimen.whole.likely_unit() {
        ui.weak(format!("Its file seems to be in {unit}: as metres it is {}.", specimen.whole.dimensions(1.0)));
    }
    ui.horizontal(|ui| {
        let label = ui.label("Scale");
        let speed = 0.01 * *scale;
        ui.add(DragValue::new(scale).range(0.001..=1000.0).speed(speed).max_decimals(4)).labelled_by(label.id);
    });
    if specimen.members.len() > 1 {
        ui.label(format!("It has {} things side by side. Scattered, each place gets one.", specimen.members.len()));
    }
    ui.add_space(6.0);
    choice.offer(
        ui,
        "A building",
        "It stands on a new marker, on level, cleared ground",
        Some(Purpose::Building(*scale)),
    );
    choice.offer(ui, "Scattered objects", "A new layer of them, within a circle", Some(Purpose::Objects(*scale)));
    ui.label("Or a tree, in place of:");
    ui.horizontal_wrapped(|ui| {
        Species::names().for_each(|name| choice.offer(ui, name, "Wherever that grows", Some(Purpose::Species(name))));
    });
}

fn image_purposes(ui: &mut Ui, choice: &mut Choice, set: &[TextureKind], document: &Document, selection: Option<Item>) {
    let material = selection.filter(|item| item.list == List::Materials);
    if set.len() > 1 {
        let kinds: Vec<_> = set.iter().map(|kind| kind.key().replace("color", "colour")).collect();
        ui.label(format!("It is one of a set of textures: {}.", kinds.join(", ")));
        let label =
            material.map_or("A new material".into(), |item| format!("The textures of {}", item.label(document)));
        choice.offer(ui, &label, "The whole set repeats over it", Some(Purpose::TextureSet(material)));
        ui.separator();
    }
    choice.offer(ui, "A height stamp", "White is high", Some(Purpose::Stamp));
    choice.offer(ui, "A wood", "White plants, black clears, and transparent leaves things be", Some(Purpose::Wood));
    let help = "A new material for each of red, green, blue and alpha, over the whole world";
    choice.offer(ui, "A splat map", help, Some(Purpose::Splat));
    let masked =
        selection.filter(|item| matches!(item.list, List::Layers | List::Edits | List::Materials | List::Objects));
    let label = masked.map_or("the selected entry".into(), |item| item.label(document));
    let help = "White is in. It needs a layer, edit, material or objects selected.";
    choice.offer(ui, &format!("The mask of {label}"), help, masked.map(Purpose::Mask));
    ui.label("Or a texture of the material selected in Lists:");
    ui.horizontal(|ui| {
        for (label, kind) in [
            ("Colour", TextureKind::Color),
            ("Normal map", TextureKind::Normal(Green::Up)),
            ("Roughness map", TextureKind::Roughness(Channel::G)),
        ] {
            choice.offer(ui, label, "It repeats over the material", material.map(|item| Purpose::Texture(item, kind)));
        }
    });
}
