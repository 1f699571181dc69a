//! The catalogue's models and surfaces as glTF meshes and materials.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use glam::{Vec3, Vec4};

use crate::catalogue::{self, Card, Catalogue, Detail, Image, SizedModel, Surface, linear, srgb_byte};
use crate::formats::bitmap::Texture;
use crate::formats::glb::{Material, MaterialId, Mesh, Scene, TextureId};
use crate::formats::image::{Pixel, encode_png};

/// Patterns go in at half their size, which keeps a small world's file small.
const PATTERN_MIP: usize = 1;
/// A vertex's brightness reaches this, and a glTF colour only 1, so the texture carries the factor.
const BRIGHTEST: f32 = 2.0;
/// The times that a solid model's grain repeats from its foot to its top.
const GRAIN_REPEATS: f32 = 0.5;
const CUTOFF: f32 = 0.5;

/// What a model's triangles are drawn with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finish {
    Grain,
    Card(Card),
    Skin(usize),
}

/// Adds each texture and material to a scene once.
pub(in crate::export) struct Looks<'a> {
    pub catalogue: &'a Catalogue,
    patterns: BTreeMap<usize, TextureId>,
    /// The user's, by their hashes.
    images: BTreeMap<u64, TextureId>,
    /// By model and colour.
    materials: BTreeMap<(usize, [u8; 3], Finish), MaterialId>,
}

impl<'a> Looks<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, patterns: BTreeMap::new(), images: BTreeMap::new(), materials: BTreeMap::new() }
    }

    /// For ground whose texture coordinates are metres.
    pub fn surface(&mut self, scene: &mut Scene, surface: &Surface, roughness: f32) -> Result<MaterialId> {
        let (texture, repeats) = (Some(self.pattern(scene, &surface.fine.pattern)?), 1.0 / surface.fine.metres);
        Ok(scene.add_material(&Material { name: &surface.name, texture, repeats, roughness, ..Material::MATT }))
    }

    /// For ground with a colour image of its own.
    pub fn own_surface(
        &mut self,
        scene: &mut Scene,
        name: &str,
        color: &Arc<Texture>,
        [metres, roughness]: [f32; 2],
    ) -> Result<MaterialId> {
        let texture = self.image(scene, Some(color))?;
        Ok(scene.add_material(&Material { name, texture, repeats: 1.0 / metres, roughness, ..Material::MATT }))
    }

    /// One variant of a model, in metres.
    pub fn model(&mut self, scene: &mut Scene, sized: &SizedModel, variant: usize, detail: Detail) -> Result<Mesh> {
        self.dress(scene, sized, self.catalogue.models[sized.model].mesh(variant, detail))
    }

    /// Any mesh, in the size, colour and finish of a model.
    pub fn dress(&mut self, scene: &mut Scene, sized: &SizedModel, source: &catalogue::Mesh) -> Result<Mesh> {
        let (size, mut mesh) = (Vec3::new(sized.radius, sized.height, sized.radius), Mesh::default());
        for vertex in &source.vertices {
            let Vec3 { x, y, z } = vertex.position;
            let (color, uv) = match (vertex.paint, vertex.card) {
                (Some(paint), _) => (paint.color * linear(sized.color), vertex.uv.into()),
                (_, Some(_)) => (Vec3::splat(vertex.brightness / BRIGHTEST), vertex.uv.into()),
                _ => (linear(sized.color) * 2.0 * vertex.brightness, [x + 0.5 * z, y + 0.5 * z]),
            };
            mesh.positions.push((vertex.position * size).into());
            mesh.normals.push(vertex.normal.into());
            mesh.colors.push(color.min(Vec3::ONE).into());
            mesh.uvs.push(uv);
        }
        let mut parts: BTreeMap<Finish, Vec<[u32; 3]>> = BTreeMap::new();
        for &[i, j, k] in source.indices.as_chunks().0 {
            let [a, b, c] = [i, j, k].map(|index| source.vertices[index as usize]);
            let finish =
                a.paint.map(|paint| Finish::Skin(paint.skin)).or(a.card.map(Finish::Card)).unwrap_or(Finish::Grain);
            // The window draws both sides alike, but glTF tells the outside by the winding.
            let outward = (b.position - a.position).cross(c.position - a.position).dot(a.normal + b.normal + c.normal);
            parts.entry(finish).or_default().push(if outward < 0.0 { [i, k, j] } else { [i, j, k] });
        }
        for (finish, triangles) in parts {
            mesh.parts.push((self.material(scene, sized, finish)?, triangles));
        }
        Ok(mesh)
    }

    fn material(&mut self, scene: &mut Scene, sized: &SizedModel, finish: Finish) -> Result<MaterialId> {
        let (key, model) = ((sized.model, sized.color.0, finish), &self.catalogue.models[sized.model]);
        if let Some(&material) = self.materials.get(&key) {
            return Ok(material);
        }
        let name;
        let material = match finish {
            Finish::Grain => {
                let texture = Some(self.pattern(scene, model.grain.as_deref().unwrap_or_default())?);
                Material { name: &model.name, texture, repeats: GRAIN_REPEATS, ..Material::MATT }
            }
            Finish::Card(card) => {
                name = format!("{} {card:?}", model.name).to_lowercase();
                let texture = Some(scene.add_texture(&name, &painted(card, linear(sized.color), linear(model.bark))?));
                let cutoff = (card != Card::Bark).then_some(CUTOFF);
                Material { name: &name, texture, cutoff, is_two_sided: cutoff.is_some(), ..Material::MATT }
            }
            Finish::Skin(number) => {
                let skin = model.file().and_then(|file| file.skins().nth(number)).expect("its mesh was made from them");
                Material {
                    name: &skin.name,
                    texture: self.image(scene, skin.color.as_ref())?,
                    normal: self.image(scene, skin.normal.as_ref())?,
                    metal_and_roughness: self.image(scene, skin.metal_and_roughness.as_ref())?,
                    roughness: skin.roughness,
                    metallic: skin.metallic,
                    cutoff: skin.cutoff,
                    is_two_sided: true,
                    ..Material::MATT
                }
            }
        };
        Ok(*self.materials.entry(key).or_insert(scene.add_material(&material)))
    }

    fn image(&mut self, scene: &mut Scene, image: Option<&Arc<Texture>>) -> Result<Option<TextureId>> {
        let Some(image) = image else { return Ok(None) };
        if let Entry::Vacant(slot) = self.images.entry(image.hash) {
            slot.insert(scene.add_texture(&format!("{:016x}", image.hash), &image.png()?));
        }
        Ok(self.images.get(&image.hash).copied())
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

/// As `foliage_albedo` in the shaders.
pub(super) fn foliage(leaf: Vec3, bark: Vec3, brightness: f32, is_bark: f32) -> Vec3 {
    let [shaded, open] = Card::LEAF_TINTS.map(Vec3::from);
    (leaf * shaded.lerp(open, brightness)).lerp(bark, is_bark) * (2.0 * brightness)
}

/// A card as a PNG in these colours.
fn painted(card: Card, leaf: Vec3, bark: Vec3) -> Result<Vec<u8>> {
    let Image { width, height, texels } = &card.mips()[0];
    let paint = |texel: &[u8; 4]| {
        // Holes take a leaf's colour, or filtering would rim every leaf with black.
        let stored = if texel[3] == 0 { Vec4::X * 0.5 } else { Vec4::from(texel.map(f32::from)) / 255.0 };
        let color = foliage(leaf, bark, stored.x, stored.y) * BRIGHTEST;
        [srgb_byte(color.x), srgb_byte(color.y), srgb_byte(color.z), texel[3]]
    };
    encode_png([*width, *height], Pixel::Rgba8, &texels.iter().flat_map(paint).collect::<Vec<_>>())
}
