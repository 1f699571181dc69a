//! The bark of trunks, limbs and logs.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::plane::{Fractal, Mosaic, Plane};
use crate::formats::model::Skin;
use crate::foundation::math::{lerp, smoothstep, unit};

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum BarkKind {
    /// Long plates between furrows, and scales upon the plates.
    #[default]
    Plates,
    /// A birch's: smooth and pale, with dark dashes and rough scars.
    Paper,
}

fn noise(seed: u32, cells: [usize; 2], octaves: u32) -> Vec<f32> {
    Plane::fractal(seed, Fractal { cells, octaves, gain: 0.62 }).0
}

impl BarkKind {
    pub(super) fn skin(self, name: &str, color: Vec3) -> Skin {
        let (plates, scales) = (Mosaic::new(4, [9, 3], false), Mosaic::new(5, [21, 19], false));
        let (fibres, crusts, dashes) = (noise(6, [24, 5], 4), noise(7, [3, 4], 6), noise(8, [4, 36], 3));
        // Its height, in widths of the picture, and its colour.
        let surface = |uv: Vec2, index: usize| {
            let scale = scales.at(uv + Vec2::new(fibres[index], crusts[index]) * 0.005);
            let plate = plates.at(uv + scale.offset * 0.014);
            let flake = smoothstep(0.0, 0.15, scale.border) * (0.6 + unit(scale.bits << 9) + 0.5 * scale.offset.y);
            let height = 0.7 * smoothstep(0.0, 0.4, plate.border) + 0.2 * flake + 0.04 * fibres[index];
            let shade = (0.6 + 0.3 * unit(plate.bits) + 0.5 * unit(scale.bits)) * (0.3 + 0.65 * height);
            let lichen = Vec3::splat(color.element_sum() / 3.0) * Vec3::new(1.3, 1.35, 1.0);
            let rough = color.lerp(lichen, smoothstep(0.0, 1.2, crusts[index])) * shade * (1.0 + 0.14 * fibres[index]);
            let Self::Paper = self else { return (0.012 * height, rough) };
            let whole = smoothstep(1.15, 1.0, crusts[index] + 0.25 * dashes[index]);
            let paper = color * (0.85 + 0.05 * crusts[index]) * (1.0 - 0.75 * smoothstep(1.2, 1.6, dashes[index]));
            (0.008 * lerp(height, 0.8 + 0.03 * dashes[index], whole), (rough * 0.16).lerp(paper, whole))
        };
        Plane::skin(&format!("{name} bark"), surface)
    }
}
