//! A file's materials, with their images.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf_json::texture::{MagFilter, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Image, Index, Material};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::accessors::valid;
use super::container::{Container, extension, index_in};
use crate::formats::bitmap::{self, Texture};
use crate::foundation::math::{byte, fingerprint};

const MAX_IMAGES: usize = 96;
/// The share of the light that clear glass is taken to stop, which stands for its reflections.
const CLEAR_GLASS: f32 = 0.2;

/// How a skin's images are read.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Sampler {
    /// Across and down.
    pub wrap: [WrappingMode; 2],
    /// Whether a texel is a square of one colour, as in a palette.
    pub is_blocky: bool,
}

impl Sampler {
    pub const USUAL: Self = Self { wrap: [WrappingMode::Repeat; 2], is_blocky: false };
}

/// A material.
#[derive(Clone)]
pub(crate) struct Skin {
    pub name: String,
    /// Its plain colour, which the vertices have already.
    pub tint: Vec3,
    pub color: Option<Arc<Texture>>,
    pub normal: Option<Arc<Texture>>,
    pub metal_and_roughness: Option<Arc<Texture>>,
    pub sampler: Sampler,
    pub roughness: f32,
    pub metallic: f32,
    /// The alpha below which it has holes.
    pub cutoff: Option<f32>,
    /// Less than 1 for glass.
    pub opacity: f32,
    /// Whether it is glass by its image's alpha as well.
    pub is_blended: bool,
    /// The linear light that it gives out, and an image that multiplies that.
    pub glow: Vec3,
    pub glow_image: Option<Arc<Texture>>,
}

impl Skin {
    pub fn glows(&self) -> bool {
        self.glow != Vec3::ZERO
    }

    /// A hash of all that its vertices cannot hold.
    pub fn look(&self) -> u64 {
        let images = [&self.color, &self.normal, &self.metal_and_roughness, &self.glow_image];
        let numbers = (self.roughness, self.metallic, self.cutoff, self.opacity, self.is_blended);
        let glow = self.glows().then(|| [self.glow, self.tint].map(<[f32; 3]>::from));
        fingerprint(&(images.map(|it| it.as_ref().map(|it| it.hash)), self.sampler, numbers, glow))
    }
}

/// What a material does to its vertices. All its images are laid as the first of them is.
pub(super) struct Mapping {
    pub uv_set: u32,
    pub transform: Affine2,
    pub tint: Vec3,
}

/// A material's keys, whichever of glTF's two models of a surface it follows.
struct Keys {
    all: Value,
    color: Vec4,
    /// Those of its colour, its glow, its normals, and its metal and roughness.
    textures: [Value; 4],
    roughness: f32,
    metallic: f32,
}

fn or<T: for<'a> Deserialize<'a>>(value: &Value, usual: T) -> T {
    T::deserialize(value).unwrap_or(usual)
}

impl Keys {
    /// With no material it is plain white, and no metal.
    fn of(file: &Container, material: Option<Index<Material>>) -> Result<Self> {
        let all = serde_json::to_value(material.map(|index| file.get(index)).transpose()?)?;
        let (usual, older) = (&all["pbrMetallicRoughness"], &all["extensions"]["KHR_materials_pbrSpecularGlossiness"]);
        let (color, image, roughness, metallic) = if older.is_null() || !usual["baseColorTexture"].is_null() {
            let metallic = or(&usual["metallicFactor"], f32::from(material.is_some()));
            (&usual["baseColorFactor"], &usual["baseColorTexture"], or(&usual["roughnessFactor"], 1.0), metallic)
        } else {
            let mapped = if older["specularGlossinessTexture"].is_null() { 1.0 } else { 0.3 };
            let gloss = mapped * or(&older["glossinessFactor"], 1.0);
            (&older["diffuseFactor"], &older["diffuseTexture"], 1.0 - gloss, 0.0)
        };
        let is_unlit = !all["extensions"]["KHR_materials_unlit"].is_null();
        let textures = [image, &all["emissiveTexture"], &all["normalTexture"], &usual["metallicRoughnessTexture"]];
        Ok(Self {
            color: Vec4::from(or(color, [1.0; 4])).clamp(Vec4::ZERO, Vec4::ONE),
            textures: textures.map(Value::clone),
            roughness: if is_unlit { 1.0 } else { f32::clamp(roughness, 0.0, 1.0) },
            metallic: if is_unlit { 0.0 } else { metallic.clamp(0.0, 1.0) },
            all,
        })
    }

    fn first_texture(&self) -> &Value {
        self.textures.iter().find(|texture| !texture.is_null()).unwrap_or(&Value::Null)
    }

    fn images(&self, file: &Container) -> Result<[Option<Index<Image>>; 4]> {
        let mut images = [None; 4];
        for (image, info) in images.iter_mut().zip(&self.textures) {
            let Some(index) = index_in::<gltf_json::Texture>(&info["index"]) else { continue };
            let texture = file.get(index)?;
            let others = ["EXT_texture_webp", "KHR_texture_basisu"].map(|name| extension(&texture.extensions, name));
            let plain = Some(texture.source).filter(|&source| file.get(source).is_ok());
            *image = plain.or_else(|| others.iter().find_map(|keys| index_in(&keys["source"])));
        }
        Ok(images)
    }

    fn sampler(&self, file: &Container) -> Option<Sampler> {
        let texture = file.get(index_in::<gltf_json::Texture>(&self.first_texture()["index"])?).ok()?;
        let sampler = file.get(texture.sampler?).ok()?;
        let wrap = [&sampler.wrap_s, &sampler.wrap_t].map(|wrap| valid(wrap).unwrap_or(WrappingMode::Repeat));
        Some(Sampler { wrap, is_blocky: sampler.mag_filter == Some(Valid(MagFilter::Nearest)) })
    }

    fn skin(&self, file: &Container, images: [Option<Arc<Texture>>; 4]) -> Skin {
        let (all, [color, glow_image, normal, metal_and_roughness]) = (&self.all, images);
        let alphas = Alphas::of(color.as_deref().filter(|_| all["alphaMode"] != "OPAQUE"));
        let (cutoff, opacity, is_blended) = match all["alphaMode"].as_str() {
            Some("MASK") => (f32::clamp(or(&all["alphaCutoff"], 0.5) / self.color.w.max(1e-3), 0.01, 0.99), 1.0, false),
            Some("BLEND") if alphas.is_glass() => (0.1, self.color.w, true),
            Some("BLEND") => (0.4, self.color.w, false),
            _ => (0.0, 1.0, false),
        };
        let factor = |name: &str, key: &str, usual: f32| or(&all["extensions"][name][key], usual).clamp(0.0, 1e4);
        let transmission = &all["extensions"]["KHR_materials_transmission"];
        let is_clear_throughout = transmission["transmissionTexture"].is_null() && self.metallic < 0.5;
        let passed = factor("KHR_materials_transmission", "transmissionFactor", 0.0).min(is_clear_throughout.into());
        let glow = Vec3::from(or(&all["emissiveFactor"], [0.0; 3])).clamp(Vec3::ZERO, Vec3::ONE);
        Skin {
            name: or(&all["name"], "material".into()),
            tint: self.color.truncate(),
            color,
            normal: normal.map(|normal| steepened(normal, or(&all["normalTexture"]["scale"], 1.0))),
            metal_and_roughness,
            sampler: self.sampler(file).unwrap_or(Sampler::USUAL),
            roughness: self.roughness,
            metallic: self.metallic,
            cutoff: (is_blended || alphas.any_below(cutoff)).then_some(cutoff),
            opacity: opacity * (1.0 - passed * (1.0 - CLEAR_GLASS)),
            is_blended,
            glow: glow * factor("KHR_materials_emissive_strength", "emissiveStrength", 1.0),
            glow_image,
        }
    }
}

/// How many of an image's texels have each alpha.
struct Alphas([usize; 256]);

impl Alphas {
    fn of(image: Option<&Texture>) -> Self {
        let mut counts = [0; 256];
        image.iter().flat_map(|image| image.pixels.pixels()).for_each(|pixel| counts[usize::from(pixel[3])] += 1);
        Self(counts)
    }

    fn any_below(&self, alpha: f32) -> bool {
        self.0[..usize::from(byte(alpha))].iter().any(|&count| count > 0)
    }

    /// Leaves are partly clear only along their edges.
    fn is_glass(&self) -> bool {
        self.0[12..236].iter().sum::<usize>() > self.0[..12].iter().sum()
    }
}

fn steepened(normals: Arc<Texture>, scale: f32) -> Arc<Texture> {
    let steeper = |[x, y, z, alpha]: [u8; 4]| {
        let normal = (Vec3::from([x, y, z].map(f32::from)) / 127.5 - 1.0) * Vec3::new(scale, scale, 1.0);
        let [x, y, z] = (normal.normalize_or(Vec3::Z) * 0.5 + 0.5).to_array().map(byte);
        [x, y, z, alpha]
    };
    if scale == 1.0 { normals } else { normals.map(steeper).into() }
}

impl Mapping {
    pub fn of(file: &Container, material: Option<Index<Material>>) -> Result<Self> {
        let keys = Keys::of(file, material)?;
        let (texture, moved) = (keys.first_texture(), &keys.first_texture()["extensions"]["KHR_texture_transform"]);
        let [scale, offset] = [("scale", 1.0), ("offset", 0.0)].map(|(key, usual)| or(&moved[key], [usual; 2]));
        Ok(Self {
            uv_set: or(&moved["texCoord"], or(&texture["texCoord"], 0)),
            transform: Affine2::from_scale_angle_translation(
                Vec2::from(scale),
                -or(&moved["rotation"], 0.0_f32),
                offset.into(),
            ),
            tint: keys.color.truncate(),
        })
    }
}

fn image(file: &Container, index: Index<Image>) -> Result<Arc<Texture>> {
    let Image { buffer_view, uri, .. } = file.get(index)?;
    let bytes = match (buffer_view, uri) {
        (Some(view), _) => file.view(*view)?.into(),
        (None, uri) => file.fetch(uri.as_ref().context("it is damaged: an image has no data")?)?,
    };
    let decoded = bitmap::decode(&bytes).with_context(|| format!("its image {index}"))?;
    Ok(Texture::new(decoded, xxhash_rust::xxh3::xxh3_64(&bytes)).into())
}

pub(super) fn skins(file: &Container, materials: &[Option<Index<Material>>]) -> Result<Vec<Skin>> {
    let described = |&material| Keys::of(file, material).and_then(|keys| Ok((keys.images(file)?, keys)));
    let all: Vec<_> = materials.iter().map(described).collect::<Result<_>>()?;
    let wanted: BTreeSet<_> = all.iter().flat_map(|(images, _)| *images).flatten().collect();
    ensure!(wanted.len() <= MAX_IMAGES, "it has more than {MAX_IMAGES} images, which is the limit");
    let images: BTreeMap<_, _> =
        wanted.into_par_iter().map(|index| Ok((index, image(file, index)?))).collect::<Result<_>>()?;
    Ok(all.par_iter().map(|(own, keys)| keys.skin(file, own.map(|index| Some(images[&index?].clone())))).collect())
}
