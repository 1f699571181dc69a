//! The GUI's own fonts, and the system's for the characters that those lack.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use egui::epaint::text::Blob;
use egui::{Context, FallbackRequest, FontData, FontDefinitions, FontFamily, FontInsert, FontProvider};
use epaint_default_fonts::{EGUI_ICONS, EMOJI_ICON, HACK_REGULAR, UBUNTU_LIGHT};
use fontdb::{Database, FaceInfo, ID};
use skrifa::{FontRef, MetadataProvider};

use crate::foundation::lock;

pub(super) fn install(context: &Context) {
    context.set_fonts(own_fonts());
    context.add_font_provider(Arc::new(SystemFonts::default()));
}

/// Text, then symbols, then a face with more of the world's letters.
pub(super) fn own_fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in
        [("text", UBUNTU_LIGHT), ("icons", EGUI_ICONS), ("symbols", EMOJI_ICON), ("letters", HACK_REGULAR)]
    {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        for family in [FontFamily::Proportional, FontFamily::Monospace] {
            fonts.families.entry(family).or_default().push(name.into());
        }
    }
    fonts
}

#[derive(Default)]
struct SystemFonts {
    /// The installed fonts, and their faces from the best match with ours down. Listed when first needed.
    installed: OnceLock<(Database, Vec<ID>)>,
    read: Mutex<HashMap<ID, Blob>>,
}

fn list_installed() -> (Database, Vec<ID>) {
    let mut database = Database::new();
    database.load_system_fonts();
    let unlikeness = |face: &FaceInfo| {
        let (slanted, weight) = (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(fontdb::Weight::NORMAL.0));
        (slanted, weight, face.monospaced, !face.post_script_name.contains("Sans"), face.post_script_name.clone())
    };
    let mut faces: Vec<_> = database.faces().collect();
    faces.sort_by_cached_key(|face| unlikeness(face));
    let order = faces.iter().map(|face| face.id).collect();
    (database, order)
}

/// A face of bitmaps alone, as some of emoji are, has nothing that egui could draw.
fn has_outline(bytes: &[u8], index: u32, letter: char) -> bool {
    let has = |font: FontRef| font.charmap().map(letter).and_then(|glyph| font.outline_glyphs().get(glyph)).is_some();
    FontRef::from_index(bytes, index).is_ok_and(has)
}

impl FontProvider for SystemFonts {
    fn font_for(&self, request: &FallbackRequest) -> Option<FontInsert> {
        let (letter, (database, order)) = (request.cluster.chars().next()?, self.installed.get_or_init(list_installed));
        let found = order.iter().find_map(|&id| {
            let font = |bytes: &[u8], index| {
                has_outline(bytes, index, letter).then(|| {
                    let blob = lock(&self.read).entry(id).or_insert_with(|| Arc::new(bytes.to_vec())).clone();
                    FontData::from_blob(blob, index)
                })
            };
            Some((id, database.with_face_data(id, font)??))
        });
        found.map(|(id, font)| FontInsert::new(&format!("system {id}"), font, Vec::new()))
    }
}
