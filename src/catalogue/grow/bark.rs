//! The bark of trunks, limbs and logs.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::catalogue::color::linear;
use crate::catalogue::mesh::plain_skin;
use crate::catalogue::plane::{Fractal, Mosaic, Plane, SKIN_SIDE};
use crate::formats::model::Skin;
use crate::foundation::math::{lerp, smoothstep, unit};
use crate::world::Color;

/// Linear colours.
pub(super) const MOSS: Vec3 = Vec3::new(0.05, 0.068, 0.02);
const LICHEN: Vec3 = Vec3::new(0.24, 0.27, 0.2);

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Pattern {
    /// Long plates between cracks, which flake.
    Plates,
    /// Small, round and thin.
    Scales,
    /// Ridges that part and join.
    Furrows,
    /// Long shreds.
    Fibres,
    Smooth,
    /// Pale, with dark dashes and rough scars.
    Paper,
    /// The scars of fallen fronds.
    Rings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Bark {
    pub color: Color,
    /// Absent for wood that is too thin to show one.
    pattern: Option<Pattern>,
    /// Over which the pattern repeats.
    #[serde(default = "usual_metres")]
    pub metres: f32,
    /// Roughly the share that it covers.
    #[serde(default)]
    lichen: f32,
}

fn usual_metres() -> f32 {
    0.8
}

/// Noises that run along a trunk, lie in patches on it, run round it, and are its grain.
static NOISES: LazyLock<[Plane; 4]> = LazyLock::new(|| {
    let noise = |seed, cells, octaves, gain| Plane::fractal(SKIN_SIDE, seed, Fractal { cells, octaves, gain });
    [noise(6, [10, 2], 5, 0.5), noise(7, [3, 3], 7, 0.68), noise(8, [5, 44], 3, 0.6), noise(9, [48, 20], 3, 0.8)]
});

impl Bark {
    /// What vertices must carry, since the skin does not.
    pub fn tint(&self) -> Vec3 {
        if self.pattern.is_some() { Vec3::ONE } else { linear(self.color) }
    }

    pub fn skin(&self, name: &str) -> Skin {
        let name = format!("{name} bark");
        let Some(pattern) = self.pattern else { return plain_skin(&name) };
        let (plates, scales, color) =
            (Mosaic::new(4, [13, 3], false), Mosaic::new(5, [26, 21], false), linear(self.color));
        Plane::skin(&name, |uv, index| {
            let [lengthwise, patch, crosswise, grain] = NOISES.each_ref().map(|noise| noise.0[index]);
            let scale = || scales.at(uv + Vec2::new(grain, patch) * 0.004);
            let ridges =
                || (1.0 - (-1.6 * (lengthwise + 0.15 * grain).abs()).exp()) * smoothstep(-4.5, -0.5, crosswise);
            // From 0 to 1; how deep that is, in widths of the picture; and how bright its tops are.
            let (height, depth, tone) = match pattern {
                Pattern::Plates => {
                    let (flake, plate) = (
                        scale(),
                        plates.at(uv + scale().offset * 0.016 + Vec2::new(0.006 * lengthwise, 0.006 * crosswise)),
                    );
                    let height =
                        smoothstep(-0.04, 0.32, plate.border + 0.04 * patch) * (0.6 + 0.4 * unit(flake.bits << 9));
                    (height, 0.016, 0.65 + 0.3 * unit(plate.bits) + 0.4 * unit(flake.bits))
                }
                Pattern::Scales => {
                    let flake = scale();
                    let height = smoothstep(-0.08, 0.15, flake.border)
                        * (0.6 + 0.3 * unit(flake.bits << 9) + 0.3 * flake.offset.y);
                    (0.2 + 0.8 * height, 0.006, 0.85 + 0.5 * unit(flake.bits) + 0.08 * lengthwise)
                }
                Pattern::Furrows => (ridges(), 0.02, 1.35),
                Pattern::Fibres => (0.6 + 0.12 * grain + 0.3 * ridges(), 0.01, 1.0 + 0.15 * lengthwise),
                Pattern::Smooth => (0.8 + 0.035 * crosswise + 0.05 * lengthwise, 0.02, 1.1 + 0.1 * lengthwise),
                Pattern::Paper => {
                    let (whole, dash) =
                        (smoothstep(1.15, 0.95, patch + 0.3 * crosswise), smoothstep(1.2, 1.6, crosswise));
                    (lerp(0.6 * ridges(), 0.9, whole), 0.006, lerp(0.2, 1.1 - 0.85 * dash, whole))
                }
                Pattern::Rings => {
                    let ring = (9.0 * uv.y + 0.04 * patch).fract().abs();
                    (0.35 + 0.6 * smoothstep(0.0, 0.3, ring) - 0.15 * ring, 0.008, 1.15 + 0.08 * lengthwise)
                }
            };
            let crust = smoothstep(-0.3, 1.0, -0.5 * patch + 0.85 * grain - 2.0 + 4.0 * self.lichen) * height;
            let own = color * tone * (1.0 + 0.1 * patch + 0.12 * grain);
            (depth * height + 0.0004 * grain, own.lerp(LICHEN, 0.7 * crust) * lerp(0.15, 1.1, height))
        })
    }
}
