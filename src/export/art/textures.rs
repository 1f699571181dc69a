//! The images that repeat over the ground's materials.

use anyhow::Result;
use glam::Vec3;
use serde_json::{Value, json};

use crate::Terrain;
use crate::catalogue::{Catalogue, Image, PATTERN_SLOPE, Tiling, linear, srgb_byte};
use crate::formats::bitmap::Texture;
use crate::formats::image::{Pixel, encode_png};
use crate::world::{AssetPath, Color, Material};

/// Where one image comes from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// A pattern's brightness, about a mean of a half.
    Shade(&'a Tiling),
    Relief(&'a Tiling),
    Own(&'a Texture),
}

impl Source<'_> {
    pub fn path(self) -> String {
        match self {
            Self::Shade(tiling) => format!("textures/{}.png", tiling.pattern),
            Self::Relief(tiling) => format!("textures/{}_normal.png", tiling.pattern),
            Self::Own(texture) => format!("textures/{:016x}.png", texture.hash),
        }
    }

    pub fn png(self, catalogue: &Catalogue) -> Result<Vec<u8>> {
        let levels: [u8; 256] = std::array::from_fn(|level| srgb_byte(level as f32 / 255.0));
        let shade = |texel: &[u8; 4]| [levels[usize::from(texel[2])]; 3];
        let normal = |texel: &[u8; 4]| {
            let [across, down] = [texel[0], texel[1]].map(|slope| (f32::from(slope) / 127.5 - 1.0) * PATTERN_SLOPE);
            (Vec3::new(-across, down, 1.0).normalize() * 127.5 + 128.0).as_u8vec3().into()
        };
        let tiling = match self {
            Self::Shade(tiling) | Self::Relief(tiling) => tiling,
            Self::Own(texture) => return texture.png(),
        };
        let pixel = |texel| if matches!(self, Self::Shade(_)) { shade(texel) } else { normal(texel) };
        let Image { width, height, texels } = &catalogue.patterns[catalogue.pattern(&tiling.pattern)].mips()[0];
        encode_png([*width, *height], Pixel::Rgb8, &texels.iter().flat_map(pixel).collect::<Vec<_>>())
    }
}

/// The images of one material. The ground's colour there is its colour map, times `color`, over the mean of that.
pub(super) struct Textures<'a> {
    color: Source<'a>,
    normal: Option<Source<'a>>,
    roughness: Option<Source<'a>>,
    /// Seen from farther off.
    coarse: Option<&'a Tiling>,
    metres: f64,
    strength: f32,
}

impl<'a> Textures<'a> {
    pub fn of(terrain: &'a Terrain, catalogue: &'a Catalogue, material: &Material) -> Self {
        let surface = catalogue.surface_of(material);
        let (fine, coarse) = (&surface.fine, surface.coarse.as_ref().filter(|_| !surface.is_ice()));
        let usual = Self {
            color: Source::Shade(fine),
            normal: Some(Source::Relief(fine)),
            roughness: None,
            coarse,
            metres: fine.metres.into(),
            strength: fine.strength,
        };
        let Some(images) = &material.images else { return usual };
        let own = |name: &Option<AssetPath>| terrain.pictures().texture(name).map(|texture| Source::Own(texture));
        let (normal, roughness, metres) = (own(&images.normal), own(&images.roughness), images.size);
        Self {
            color: own(&images.color).unwrap_or(usual.color),
            normal,
            roughness,
            coarse: None,
            metres,
            strength: 1.0,
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = Source<'a>> + use<'a> {
        let coarse = self.coarse.into_iter().flat_map(|tiling| [Source::Shade(tiling), Source::Relief(tiling)]);
        [Some(self.color), self.normal, self.roughness].into_iter().flatten().chain(coarse)
    }

    /// Their entry in the manifest.
    pub fn describe(&self) -> Value {
        let mean = if let Source::Own(texture) = self.color {
            linear(Color(texture.mean())).max(Vec3::splat(0.01))
        } else {
            Vec3::splat(0.5)
        };
        let coarse = |tiling| json!({ "color": Source::Shade(tiling).path(), "normal": Source::Relief(tiling).path(), "size": tiling.metres, "strength": tiling.strength });
        json!({
            "color": self.color.path(),
            "normal": self.normal.map(Source::path),
            "roughness": self.roughness.map(Source::path),
            "size": self.metres,
            "strength": self.strength,
            "mean": mean.to_array(),
            "coarse": self.coarse.map(coarse),
        })
    }
}
