//! The catalogue's models and surfaces as glTF meshes and materials.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::textures::{GRADE, swatch_png};
use crate::catalogue::{self, Catalogue, Substance, Surface, Vertex, linear_level, srgb_byte};
use crate::formats::bitmap::Texture;
use crate::formats::glb::{Material, MaterialId, Mesh, Scene, TextureId};
use crate::formats::model::{Sampler, Skin};
use crate::foundation::math::fingerprint;

/// Swatches go in at half their size, which keeps a small world's file small.
const SWATCH_MIP: usize = 1;

/// What a mesh is dressed in.
pub(super) struct Dress<'a> {
    pub skins: &'a [Skin],
    /// That of any stone.
    pub surface: &'a Surface,
    /// Multiplies the colour of each part.
    pub tints: Vec<Vec3>,
    /// Whether its vertices' colours may be over 1, which glTF's may not. Its pictures are then brightened instead.
    pub is_grown: bool,
}

/// Adds each texture and material to a scene once.
pub(in crate::export) struct Looks<'a> {
    pub catalogue: &'a Catalogue,
    swatches: BTreeMap<&'a str, TextureId>,
    /// By hashes of their pixels and their samplers.
    images: BTreeMap<u64, TextureId>,
    materials: BTreeMap<u64, MaterialId>,
}

impl<'a> Looks<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, swatches: BTreeMap::new(), images: BTreeMap::new(), materials: BTreeMap::new() }
    }

    /// For ground whose texture coordinates are metres.
    pub fn surface(&mut self, scene: &mut Scene, surface: &Surface, roughness: f32) -> Result<MaterialId> {
        let (texture, repeats) = self.swatch(scene, surface)?;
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
        let texture = self.image(scene, Some(color), Sampler::USUAL)?;
        Ok(scene.add_material(&Material { name, texture, repeats: 1.0 / metres, roughness, ..Material::MATT }))
    }

    /// A mesh, stretched by `scale`.
    pub(super) fn dress(
        &mut self,
        scene: &mut Scene,
        source: &catalogue::Mesh,
        scale: Vec3,
        dress: &Dress,
    ) -> Result<Mesh> {
        let mut mesh = Mesh::default();
        for ((part, skin), &tint) in
            source.0.iter().zip(dress.skins).zip(&dress.tints).filter(|it| !it.0.0.indices.is_empty())
        {
            let gain = if dress.is_grown && skin.color.is_some() { tint * Vertex::BRIGHTEST } else { Vec3::ONE };
            let (first, is_stone) = (mesh.positions.len() as u32, part.substance == Substance::Stone);
            for vertex in &part.vertices {
                let position @ Vec3 { x, y, z } = vertex.position * scale;
                mesh.positions.push(position.into());
                mesh.normals.push((vertex.normal / scale).normalize().into());
                mesh.colors.push((vertex.color * tint / gain.max(Vec3::splat(1e-6))).min(Vec3::ONE).into());
                mesh.uvs.push(if is_stone { Vec2::new(x, y) + 0.5 * z } else { vertex.uv }.into());
            }
            // The window draws both sides of a leaf alike, but glTF tells the outside by the winding.
            let mut wound = part.clone();
            wound.wind_outward();
            let triangles = wound.indices.as_chunks().0.iter().map(|corners| corners.map(|index| first + index));
            mesh.parts.push((self.material(scene, skin, part.substance, gain, dress.surface)?, triangles.collect()));
        }
        Ok(mesh)
    }

    fn material(
        &mut self,
        scene: &mut Scene,
        skin: &Skin,
        substance: Substance,
        gain: Vec3,
        surface: &Surface,
    ) -> Result<MaterialId> {
        let key = fingerprint(&(&skin.name, skin.look(), gain.to_array()));
        if let Some(&material) = self.materials.get(&key) {
            return Ok(material);
        }
        let material = if substance == Substance::Stone {
            let (texture, repeats) = self.swatch(scene, surface)?;
            Material { name: &skin.name, texture, repeats, ..Material::MATT }
        } else {
            let color =
                skin.color.clone().map(|color| if gain == Vec3::ONE { color } else { brightened(&color, gain).into() });
            Material {
                name: &skin.name,
                texture: self.image(scene, color.as_ref(), skin.sampler)?,
                normal: self.image(scene, skin.normal.as_ref(), skin.sampler)?,
                metal_and_roughness: self.image(scene, skin.metal_and_roughness.as_ref(), skin.sampler)?,
                roughness: skin.roughness,
                metallic: skin.metallic,
                cutoff: skin.cutoff,
                is_blended: skin.is_blended,
                color: [1.0, 1.0, 1.0, skin.opacity],
                glow: skin.glow.into(),
                glow_texture: self.image(scene, skin.glow_image.as_ref(), skin.sampler)?,
                is_two_sided: !substance.is_closed(),
                ..Material::MATT
            }
        };
        Ok(*self.materials.entry(key).or_insert(scene.add_material(&material)))
    }

    fn image(
        &mut self,
        scene: &mut Scene,
        image: Option<&Arc<Texture>>,
        sampler: Sampler,
    ) -> Result<Option<TextureId>> {
        let Some(image) = image else { return Ok(None) };
        Ok(Some(match self.images.entry(fingerprint(&(image.hash, sampler))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(slot) => {
                *slot.insert(scene.add_texture(&format!("{:016x}", image.hash), &image.png()?, sampler))
            }
        }))
    }

    /// A surface's fine swatch, and how often it repeats in a metre. It multiplies a colour, so it can only darken.
    fn swatch(&mut self, scene: &mut Scene, surface: &Surface) -> Result<(Option<TextureId>, f32)> {
        let swatch = self.catalogue.swatch(&surface.fine.swatch);
        if let Entry::Vacant(slot) = self.swatches.entry(&swatch.name) {
            let png = swatch_png(&self.catalogue.maps(swatch, GRADE), SWATCH_MIP, 1.0)?;
            slot.insert(scene.add_texture(&swatch.name, &png, Sampler::USUAL));
        }
        Ok((self.swatches.get(&*swatch.name).copied(), 1.0 / (swatch.metres * surface.fine.scale)))
    }
}

fn brightened(image: &Texture, gain: Vec3) -> Texture {
    let levels = gain
        .to_array()
        .map(|gain| -> [u8; 256] { std::array::from_fn(|srgb| srgb_byte(linear_level(srgb as u8) * gain)) });
    image.map(|[r, g, b, alpha]| {
        [levels[0][usize::from(r)], levels[1][usize::from(g)], levels[2][usize::from(b)], alpha]
    })
}
