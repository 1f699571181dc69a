//! Where a world can be exported to, and what it becomes there.

use egui::{Button, Ui, vec2};

use crate::export::Format;

/// A format, with its name and what it gives.
type Offer = (Format, &'static str, &'static str);

/// The first offer of each is the usual one.
const DESTINATIONS: [(&str, &[Offer]); 6] = [
    (
        "Godot",
        &[
            (
                Format::Scene,
                "A whole project",
                "A Godot 4 project with the ground, water, trees and buildings. Open it and press Play.",
            ),
            (
                Format::Godot,
                "For Terrain3D",
                "Heights, materials and instances for the Terrain3D add-on, to bring into your own project.",
            ),
        ],
    ),
    (
        "Blender",
        &[
            (
                Format::Scene,
                "The whole place",
                "Textured ground, water, trees and buildings, with a script that opens them in Blender.",
            ),
            (Format::Glb, "One glTF file", "One coloured mesh with its trees, for File, Import in any 3D program."),
        ],
    ),
    (
        "Unity",
        &[(
            Format::Unity,
            "Terrain",
            "Heights, splat maps and trees for Unity's terrain, with a script that builds the world from them.",
        )],
    ),
    (
        "Unreal",
        &[(
            Format::Unreal,
            "Landscape",
            "Heights and weight maps at a size that Unreal's landscape takes, with the numbers to import them by.",
        )],
    ),
    (
        "A heightmap",
        &[
            (Format::Png16, "PNG", "The heights alone, as a 16-bit grey image. Nearly every program reads it."),
            (Format::R16, "RAW", "The heights alone, as 16-bit numbers with no header."),
            (Format::Exr, "OpenEXR", "The heights alone, in metres."),
            (Format::Tiff, "GeoTIFF", "The heights alone, in metres, for map programs."),
            (Format::F32, "Floats", "The heights alone, in metres, as 32-bit numbers with no header."),
        ],
    ),
    (
        "Your engine",
        &[(
            Format::Lod,
            "Tiles",
            "Tiles at several levels of detail, with splat maps and instances, to stream. You can paint on them and bring that back.",
        )],
    ),
];

/// A destination, and one of its offers.
#[derive(Clone, Copy)]
pub(super) struct Destination(usize, usize);

impl Default for Destination {
    fn default() -> Self {
        Self(DESTINATIONS.len() - 1, 0)
    }
}

impl Destination {
    pub fn format(self) -> Format {
        DESTINATIONS[self.0].1[self.1].0
    }

    pub fn ask(&mut self, ui: &mut Ui) {
        ui.strong("Where is this world going?");
        let size = vec2((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0 - 1.0, 30.0);
        ui.horizontal_wrapped(|ui| {
            for (index, (name, offers)) in DESTINATIONS.iter().enumerate() {
                if ui.add_sized(size, Button::new(*name).selected(index == self.0)).on_hover_text(offers[0].2).clicked()
                {
                    *self = Self(index, 0);
                }
            }
        });
        let offers = DESTINATIONS[self.0].1;
        if offers.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                (0..).zip(offers).for_each(|(index, offer)| _ = ui.radio_value(&mut self.1, index, offer.1))
            });
        }
        ui.label(offers[self.1].2)
            .on_hover_text(format!("On the command line this is --format {}", self.format().name()));
    }
}
