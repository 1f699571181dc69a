//! The pairs of square textures that shaders read, with their mip levels.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use image::imageops::{FilterType, resize};

use super::raster::linear_texel;
use crate::catalogue::image::{Image, texel_bytes};
use crate::formats::bitmap::Texture;
use crate::formats::model::Skin;
use crate::foundation::math::{byte, saturate};

/// Every picture has this many levels, so that any of them can share a texture.
pub(crate) const MIP_LEVELS: usize = 7;
/// The range about a half that the alpha of a hole is drawn from, for each pixel in each frame. Edges average out soft.
pub(crate) const CUTOFF_SPREAD: f32 = 0.6;
const LEAST_SIDE: usize = 1 << (MIP_LEVELS - 1);

/// A texel before it is packed. Both halves are multiplied by its coverage.
#[derive(Clone, Copy, Default)]
pub(super) struct Texel {
    /// Linear, and then the coverage.
    pub color: Vec4,
    pub shape: Vec4,
}

#[derive(PartialEq)]
pub(crate) struct Picture {
    /// The square root of the colour, and the coverage.
    pub color: Vec<Image>,
    /// For a skin: its normal across and down it, its roughness, and its metal or the share of its colour that glows.
    /// For an impostor: see there.
    pub shape: Vec<Image>,
}

fn halved(texels: &[Texel], side: usize) -> Vec<Texel> {
    let mean = |index: usize| {
        let first = 2 * (index / (side / 2) * side + index % (side / 2));
        let [a, b, c, d] = [0, 1, side, side + 1].map(|offset| texels[first + offset]);
        Texel {
            color: (a.color + b.color + c.color + d.color) / 4.0,
            shape: (a.shape + b.shape + c.shape + d.shape) / 4.0,
        }
    };
    (0..texels.len() / 4).map(mean).collect()
}

/// The share of frames in which a texel with this alpha is drawn.
pub(super) fn drawn_share(alpha: f32) -> f32 {
    saturate(0.5 + (alpha - 0.5) / CUTOFF_SPREAD)
}

/// What to multiply coverage by, so that as much is drawn as it covers in all (after Castaño 2010).
fn coverage_gain(texels: &[Texel]) -> f32 {
    let mut counts = [0.0; 256];
    texels.iter().for_each(|texel| counts[usize::from(byte(texel.color.w))] += 1.0);
    let total = |of: &dyn Fn(f32) -> f32| {
        (0..=255).zip(counts).map(|(level, count): (u8, f32)| count * of(f32::from(level) / 255.0)).sum::<f32>()
    };
    let mut gains = (0..100).map(|step| 0.85 * 1.02f32.powi(step));
    gains.find(|gain| total(&|alpha| drawn_share(gain * alpha)) >= total(&|alpha| alpha)).unwrap_or(6.0)
}

impl Picture {
    /// Holes take the colour around them, or filtering would rim every leaf with black.
    pub(super) fn new(texels: Vec<Texel>) -> Self {
        let next = |level: &Vec<Texel>| (level.len() > 1).then(|| halved(level, level.len().isqrt()));
        let levels: Vec<_> = std::iter::successors(Some(texels), next).collect();
        let (mut color, mut shape) = (Vec::<Image>::new(), Vec::<Image>::new());
        for texels in levels.iter().rev() {
            let (side, gain) = (texels.len().isqrt(), coverage_gain(texels));
            let packed = |coarser: Option<&Image>, pack: &dyn Fn(Texel) -> Vec4| {
                Image::from_fn(side, side, |x, y| match (texels[y * side + x], coarser) {
                    (texel, Some(coarser)) if texel.color.w == 0.0 => coarser.texels[y / 2 * coarser.width + x / 2],
                    (texel, _) => texel_bytes(pack(texel)),
                })
            };
            let mut own = packed(color.last(), &|it| Vec4::from((it.color / it.color.w).to_array().map(f32::sqrt)));
            own.texels.iter_mut().zip(texels).for_each(|(own, it)| own[3] = (255.0 * gain * it.color.w + 0.5) as u8);
            color.push(own);
            shape.push(packed(shape.last(), &|it| it.shape / it.color.w));
        }
        let [color, shape] = [color, shape].map(|levels| levels.into_iter().rev().take(MIP_LEVELS).collect());
        Self { color, shape }
    }

    /// At most `most` texels across. `None` for a skin with no images.
    pub fn of_skin(skin: &Skin, most: usize) -> Option<Self> {
        let images = [&skin.color, &skin.normal, &skin.metal_and_roughness, &skin.glow_image].map(Option::as_deref);
        let longest = images.iter().flatten().map(|image| image.pixels.width().max(image.pixels.height())).max()?;
        let side = (longest as usize).next_power_of_two().clamp(LEAST_SIDE, most.max(LEAST_SIDE));
        let squared = |image: &Texture| resize(&image.pixels, side as u32, side as u32, FilterType::Triangle);
        let [color, normal, metal_and_roughness, glow] = images.map(|image| image.map(squared));
        let texel = |index: usize| {
            let at = |image: &Option<image::RgbaImage>| image.as_ref().map(|it| it.as_chunks::<4>().0[index]);
            let level = |texel: [u8; 4]| Vec4::from(texel.map(f32::from)) / 255.0;
            let color = at(&color).map_or(Vec4::ONE, linear_texel);
            let coverage = match skin.cutoff {
                Some(_) if skin.is_blended => color.w,
                Some(cutoff) => saturate(0.5 + 2.0 * (color.w - cutoff)),
                None => 1.0,
            };
            // A normal map's green points up the image.
            let normal = at(&normal).map_or(Vec2::splat(0.5), |it| Vec2::new(level(it).x, 1.0 - level(it).y));
            let finish = at(&metal_and_roughness).map_or(Vec3::ONE, |it| level(it).xyz());
            let glow = at(&glow).map_or(Vec4::ONE, linear_texel).xyz() * skin.glow;
            let last = if skin.glows() {
                (glow.element_sum() / color.xyz().element_sum().max(1e-4)).min(1.0)
            } else {
                finish.z
            };
            Texel {
                color: color.with_w(1.0) * coverage,
                shape: Vec4::new(normal.x, normal.y, finish.y, last) * coverage,
            }
        };
        Some(Self::new((0..side * side).map(texel).collect()))
    }

    /// Linear.
    pub fn mean_color(&self) -> Vec3 {
        let texels = &self.color[MIP_LEVELS - 1].texels;
        texels.iter().map(|texel| (Vec4::from(texel.map(f32::from)).xyz() / 255.0).powf(2.0)).sum::<Vec3>()
            / texels.len() as f32
    }

    pub fn side(&self) -> usize {
        self.color[0].width
    }
}
