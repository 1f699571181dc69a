//! The catalogue's models and surfaces as glTF meshes and materials.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Vec3, Vec4};

use crate::catalogue::{Card, Catalogue, Detail, Image, SizedModel, Surface, linear, srgb_byte};
use crate::formats::glb::{Material, MaterialId, Mesh, Scene, TextureId};
use crate::formats::image::{Pixel, encode_png};

/// Patterns go in at half their size, which keeps a small world's file small.
const PATTERN_MIP: usize = 1;
/// A vertex's brightness reaches this, and a glTF colour only 1, so the texture carries the factor.
const BRIGHTEST: f32 = 2.0;
/// The times that a solid model's grain repeats from its foot to its top.
const GRAIN_REPEATS: f32 = 0.5;

/// Adds each texture and material to a scene once.
pub(super) struct Looks<'a> {
    catalogue: &'a Catalogue,
    patterns: BTreeMap<usize, TextureId>,
    /// By model, colour and card.
    materials: BTreeMap<(usize, [u8; 3], Option<Card>), MaterialId>,
}

impl<'a> Looks<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, patterns: BTreeMap::new(), materials: BTreeMap::new() }
    }

    /// For ground whose texture coordinates are metres.
    pub fn surface(&mut self, scene: &mut Scene, surface: &Surface, roughness: f32) -> Result<MaterialId> {
        let (texture, repeats) = (self.pattern(scene, &surface.fine.pattern)?, 1.0 / surface.fine.metres);
        Ok(scene.add_material(&Material { name: &surface.name, texture, repeats, roughness, cut_out: false }))
    }

    /// One variant of a model, in metres.
    pub fn model(&mut self, scene: &mut Scene, sized: &SizedModel, variant: usize, detail: Detail) -> Result<Mesh> {
        let source = self.catalogue.models[sized.model].mesh(variant, detail);
        let (size, mut mesh) = (Vec3::new(sized.radius, sized.height, sized.radius), Mesh::default());
        for vertex in &source.vertices {
            let Vec3 { x, y, z } = vertex.position;
            let (color, uv) = match vertex.card {
                Some(_) => (Vec3::splat(vertex.brightness / BRIGHTEST), vertex.uv.into()),
                None => (linear(sized.color) * 2.0 * vertex.brightness, [x + 0.5 * z, y + 0.5 * z]),
            };
            mesh.positions.push((vertex.position * size).into());
            mesh.normals.push(vertex.normal.into());
            mesh.colors.push(color.min(Vec3::ONE).into());
            mesh.uvs.push(uv);
        }
        let mut parts: BTreeMap<Option<Card>, Vec<[u32; 3]>> = BTreeMap::new();
        for &[i, j, k] in source.indices.as_chunks().0 {
            let [a, b, c] = [i, j, k].map(|index| source.vertices[index as usize]);
            // The window draws both sides alike, but glTF tells the outside by the winding.
            let outward = (b.position - a.position).cross(c.position - a.position).dot(a.normal + b.normal + c.normal);
            parts.entry(a.card).or_default().push(if outward < 0.0 { [i, k, j] } else { [i, j, k] });
        }
        for (card, triangles) in parts {
            mesh.parts.push((self.material(scene, sized, card)?, triangles));
        }
        Ok(mesh)
    }

    fn material(&mut self, scene: &mut Scene, sized: &SizedModel, card: Option<Card>) -> Result<MaterialId> {
        let (key, model) = ((sized.model, sized.color.0, card), &self.catalogue.models[sized.model]);
        if let Some(&material) = self.materials.get(&key) {
            return Ok(material);
        }
        let name = card.map_or(model.name.clone(), |card| format!("{} {card:?}", model.name).to_lowercase());
        let (texture, repeats) = match card {
            Some(card) => (scene.add_texture(&name, &painted(card, linear(sized.color), linear(model.bark))?), 1.0),
            None => (self.pattern(scene, model.grain.as_deref().unwrap_or_default())?, GRAIN_REPEATS),
        };
        let cut_out = card.is_some_and(|card| card != Card::Bark);
        let material = scene.add_material(&Material { name: &name, texture, repeats, roughness: 0.95, cut_out });
        Ok(*self.materials.entry(key).or_insert(material))
    }

    /// A pattern's brightness. It multiplies a colour, so it can only darken.
    fn pattern(&mut self, scene: &mut Scene, name: &str) -> Result<TextureId> {
        let number = self.catalogue.pattern(name);
        if let Some(&texture) = self.patterns.get(&number) {
            return Ok(texture);
        }
        let Image { width, height, texels } = &self.catalogue.patterns[number].mips()[PATTERN_MIP];
        let greys: Vec<u8> = texels.iter().map(|texel| srgb_byte(f32::from(texel[2]) / 127.5)).collect();
        let texture = scene.add_texture(name, &encode_png([*width, *height], Pixel::Grey8, &greys)?);
        Ok(*self.patterns.entry(number).or_insert(texture))
    }
}

/// A card as a PNG in these colours, as `foliage_albedo` in the shaders colours it.
fn painted(card: Card, leaf: Vec3, bark: Vec3) -> Result<Vec<u8>> {
    let Image { width, height, texels } = &card.mips()[0];
    let [shaded, open] = Card::LEAF_TINTS.map(Vec3::from);
    let paint = |texel: &[u8; 4]| {
        // Holes take a leaf's colour, or filtering would rim every leaf with black.
        let stored = if texel[3] == 0 { Vec4::X * 0.5 } else { Vec4::from(texel.map(f32::from)) / 255.0 };
        let color = (leaf * shaded.lerp(open, stored.x)).lerp(bark, stored.y) * (2.0 * stored.x * BRIGHTEST);
        [srgb_byte(color.x), srgb_byte(color.y), srgb_byte(color.z), texel[3]]
    };
    encode_png([*width, *height], Pixel::Rgba8, &texels.iter().flat_map(paint).collect::<Vec<_>>())
}
