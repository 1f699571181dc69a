//! Between sRGB and linear light.

use std::sync::LazyLock;

use glam::Vec3;

use crate::world::Color;

pub(crate) fn linear(color: Color) -> Vec3 {
    Vec3::from(color.0.map(linear_level))
}

fn decoded(level: f32) -> f32 {
    if level <= 0.04045 { level / 12.92 } else { libm::powf((level + 0.055) / 1.055, 2.4) }
}

pub(crate) fn linear_level(srgb: u8) -> f32 {
    static LEVELS: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|srgb| decoded(srgb as f32 / 255.0)));
    LEVELS[usize::from(srgb)]
}

pub(crate) fn srgb_byte(linear: f32) -> u8 {
    static STEPS: LazyLock<[f32; 255]> =
        LazyLock::new(|| std::array::from_fn(|srgb| decoded((srgb as f32 + 0.5) / 255.0)));
    STEPS.partition_point(|&step| step <= linear) as u8
}
