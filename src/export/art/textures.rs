//! The images that repeat over the ground's materials.

use anyhow::Result;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::Terrain;
use crate::catalogue::bake::{Grade, Maps};
use crate::catalogue::{Catalogue, Image, Swatch, Tiling, linear, srgb_byte};
use crate::export::naming::file_stem;
use crate::formats::bitmap::Texture;
use crate::formats::image::{Pixel, encode_png};
use crate::foundation::math::fingerprint;
use crate::world::{Color, Material};

/// The grade of the swatches that are exported.
pub(super) const GRADE: Grade = Grade::Medium;

/// A swatch's colour over its mean at a mip level, shaded in its hollows, times `gain`.
pub(super) fn swatch_png(maps: &Maps, level: usize, gain: f32) -> Result<Vec<u8>> {
    let pixels: Vec<_> = maps.shades(level).flat_map(|shade| (shade * gain).to_array().map(srgb_byte)).collect();
    encode_png([maps.color[level].width, maps.color[level].height], Pixel::Rgb8, &pixels)
}

/// Where one image comes from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// A swatch's colour, about a mean of a half.
    Shade(&'a Swatch),
    Relief(&'a Swatch),
    Own(&'a Texture),
}

impl Source<'_> {
    pub fn path(self, catalogue: &Catalogue) -> String {
        let stem = |swatch: &Swatch| {
            let hash = fingerprint(&(swatch.hash(catalogue), env!("RIDGELINE_ART_CODE")));
            format!("textures/{}-{:08x}", file_stem(&swatch.name), hash as u32)
        };
        match self {
            Self::Shade(swatch) => format!("{}.png", stem(swatch)),
            Self::Relief(swatch) => format!("{}_normal.png", stem(swatch)),
            Self::Own(texture) => format!("textures/{:016x}.png", texture.hash),
        }
    }

    pub fn png(self, catalogue: &Catalogue) -> Result<Vec<u8>> {
        let normal = |texel: &[u8; 4]| -> [u8; 3] {
            let lean = Vec2::new(texel[0].into(), 255.0 - f32::from(texel[1])) / 127.5 - 1.0;
            (lean.extend((1.0 - lean.length_squared()).max(0.0).sqrt()) * 127.5 + 128.0).as_u8vec3().into()
        };
        match self {
            Self::Shade(swatch) => swatch_png(&catalogue.maps(swatch, GRADE), 0, 0.5),
            Self::Relief(swatch) => {
                let Image { width, height, texels } = &catalogue.maps(swatch, GRADE).shape[0];
                encode_png([*width, *height], Pixel::Rgb8, &texels.iter().flat_map(normal).collect::<Vec<_>>())
            }
            Self::Own(texture) => texture.png(),
        }
    }
}

/// The images of one material. The ground's colour there is its colour map, times `color`, over the mean of that.
pub(super) struct Textures<'a> {
    catalogue: &'a Catalogue,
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
        let (fine, coarse) = (catalogue.swatch(&surface.fine.swatch), surface.coarse.as_ref());
        let usual = Self {
            catalogue,
            color: Source::Shade(fine),
            normal: Some(Source::Relief(fine)),
            roughness: None,
            coarse,
            metres: (fine.metres * surface.fine.scale).into(),
            strength: surface.fine.strength,
        };
        let Some(images) = &material.images else { return usual };
        let own = terrain.pictures().textures.get(images);
        let [color, normal, roughness] = [own.color, own.normal, own.roughness].map(|it| it.map(|it| Source::Own(it)));
        Self {
            catalogue,
            color: color.unwrap_or(usual.color),
            normal,
            roughness,
            coarse: None,
            metres: own.metres,
            strength: 1.0,
        }
    }

    pub fn sources(&self) -> impl Iterator<Item = Source<'a>> + use<'a> {
        let coarse = self.coarse.map(|tiling| self.catalogue.swatch(&tiling.swatch));
        let coarse = coarse.into_iter().flat_map(|swatch| [Source::Shade(swatch), Source::Relief(swatch)]);
        [Some(self.color), self.normal, self.roughness].into_iter().flatten().chain(coarse)
    }

    /// Their entry in the manifest.
    pub fn describe(&self) -> Value {
        let mean = if let Source::Own(texture) = self.color {
            linear(Color(texture.mean())).max(Vec3::splat(0.01))
        } else {
            Vec3::splat(0.5)
        };
        let path = |source: Source| source.path(self.catalogue);
        let coarse = |tiling: &Tiling| {
            let swatch = self.catalogue.swatch(&tiling.swatch);
            let [color, normal] = [Source::Shade(swatch), Source::Relief(swatch)].map(path);
            json!({ "color": color, "normal": normal, "size": swatch.metres * tiling.scale, "strength": tiling.strength })
        };
        json!({
            "color": path(self.color),
            "normal": self.normal.map(path),
            "roughness": self.roughness.map(path),
            "size": self.metres,
            "strength": self.strength,
            "mean": mean.to_array(),
            "coarse": self.coarse.map(coarse),
        })
    }
}
