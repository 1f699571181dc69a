//! The materials to paint with, each shown as its texture.

use std::collections::HashMap;

use egui::{Align2, Color32, ColorImage, FontId, Rect, Sense, Stroke, TextureHandle, Ui, WidgetInfo, pos2, vec2};
use glam::Vec3;
use image::Rgba;
use image::imageops::thumbnail;

use crate::app::colors::SELECTED;
use crate::app::job::Job;
use crate::app::workspace::Workspace;
use crate::catalogue::bake::Grade;
use crate::catalogue::{linear, srgb_byte};
use crate::explore::Scene;
use crate::foundation::math::fingerprint;
use crate::world::{Color, Material};

/// In points, and the texels along a picture's side.
const TILE: egui::Vec2 = vec2(72.0, 56.0);
const TEXELS: usize = 96;

#[derive(Default)]
pub(super) struct Swatches {
    /// By the hash of a material.
    pictures: HashMap<u64, TextureHandle>,
    drawing: Job<Vec<(u64, ColorImage)>>,
}

fn picture(scene: &Scene, material: &Material) -> ColorImage {
    let (catalogue, color) = (&scene.catalogue, linear(material.color));
    let own = material.images.as_ref().and_then(|images| scene.terrain.pictures().textures.get(images).color);
    let maps = catalogue.maps(catalogue.swatch(&catalogue.surface_of(material).fine.swatch), Grade::Coarse);
    let level = maps.color.iter().rposition(|level| level.width >= TEXELS).unwrap_or(0);
    let (shades, side): (Vec<Vec3>, _) = match own {
        Some(texture) => {
            let (small, mean) =
                (thumbnail(&texture.pixels, TEXELS as u32, TEXELS as u32), linear(Color(texture.mean())));
            (
                small
                    .pixels()
                    .map(|&Rgba([r, g, b, _])| linear(Color([r, g, b])) / mean.max(Vec3::splat(0.01)))
                    .collect(),
                TEXELS,
            )
        }
        None => (maps.shades(level).collect(), maps.color[level].width),
    };
    let bytes: Vec<u8> = shades.into_iter().flat_map(|shade| (shade * color * 1.4).to_array().map(srgb_byte)).collect();
    ColorImage::from_rgb([side, bytes.len() / 3 / side], &bytes)
}

impl Swatches {
    fn follow(&mut self, ui: &Ui, workspace: &Workspace, materials: &[Material]) {
        let load = |(key, image)| (key, ui.ctx().load_texture("swatch", image, egui::TextureOptions::LINEAR));
        self.pictures.extend(self.drawing.collect().into_iter().flatten().map(load));
        let keys: Vec<_> = materials.iter().map(fingerprint).collect();
        self.pictures.retain(|key, _| keys.contains(key));
        let lacking: Vec<_> =
            keys.into_iter().zip(materials).filter(|(key, _)| !self.pictures.contains_key(key)).collect();
        if let Some(scene) =
            workspace.scene().filter(|_| !lacking.is_empty() && !self.drawing.is_running() && workspace.is_settled())
        {
            let (scene, lacking): (_, Vec<_>) =
                (scene.clone(), lacking.into_iter().map(|(key, it)| (key, it.clone())).collect());
            self.drawing
                .start(&workspace.wake, move || lacking.iter().map(|(key, it)| (*key, picture(&scene, it))).collect());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, chosen: &mut u8) {
        let materials = workspace.document().effective_materials();
        self.follow(ui, workspace, &materials);
        if materials.iter().all(|material| material.id != Some(*chosen)) {
            *chosen = materials[0].id.unwrap_or_default();
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            for material in &materials {
                let (id, [r, g, b]) = (material.id.unwrap_or_default(), material.color.0);
                let (response, painter) = ui.allocate_painter(TILE, Sense::click());
                response.widget_info(|| {
                    WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("{id} {}", material.name))
                });
                let rect = response.rect;
                match self.pictures.get(&fingerprint(material)) {
                    Some(picture) => painter.image(
                        picture.id(),
                        rect,
                        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, TILE.y / TILE.x)),
                        Color32::WHITE,
                    ),
                    None => painter.rect_filled(rect, 0.0, Color32::from_rgb(r, g, b)),
                };
                let name =
                    painter.layout(material.name.clone(), FontId::proportional(10.0), Color32::WHITE, TILE.x - 6.0);
                let foot = Align2::LEFT_BOTTOM.anchor_size(rect.left_bottom(), vec2(TILE.x, name.size().y + 2.0));
                painter.rect_filled(foot, 0.0, Color32::from_black_alpha(150));
                painter.galley(foot.min + vec2(3.0, 0.0), name, Color32::WHITE);
                if id == *chosen {
                    painter.rect_stroke(rect, 0.0, Stroke::new(2.5, SELECTED), egui::StrokeKind::Inside);
                }
                if response.on_hover_text(format!("{}, id {id} in splat maps", material.name)).clicked() {
                    *chosen = id;
                }
            }
        });
    }
}
