//! Between sRGB and linear light.

use std::sync::LazyLock;

use glam::Vec3;

use crate::world::Color;

pub(crate) fn linear(color: Color) -> Vec3 {
    Vec3::from(color.0.map(linear_level))
}

pub(crate) fn linear_level(srgb: u8) -> f32 {
    static LEVELS: LazyLock<[f32; 256]> = LazyLock::new(|| {
        let linear =
            |level: f32| if level <= 0.04045 { level / 12.92 } else { libm::powf((level + 0.055) / 1.055, 2.4) };
        std::array::from_fn(|srgb| linear(srgb as f32 / 255.0))
    });
    LEVELS[usize::from(srgb)]
}

pub(crate) fn srgb_byte(linear: f32) -> u8 {
    let level = if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 };
    (level * 255.0 + 0.5) as u8
}
