//! An RGBA picture in memory.

use glam::{U8Vec4, Vec4};

#[derive(Clone, PartialEq)]
pub(crate) struct Image {
    pub width: usize,
    pub height: usize,
    pub texels: Vec<[u8; 4]>,
}

pub(crate) fn texel_bytes(value: Vec4) -> [u8; 4] {
    (value * 255.0 + 0.5).as_u8vec4().into()
}

impl Image {
    pub fn from_fn(width: usize, height: usize, mut texel: impl FnMut(usize, usize) -> [u8; 4]) -> Self {
        let mut texels = Vec::with_capacity(width * height);
        (0..height).for_each(|y| texels.extend((0..width).map(|x| texel(x, y))));
        Self { width, height, texels }
    }

    /// This image and its halvings, down to one texel across.
    pub fn with_mips(self) -> Vec<Self> {
        let halved = |image: &Self| {
            let mean = |x: usize, y: usize| {
                let first = 2 * (y * image.width + x);
                let texel = |offset: usize| U8Vec4::from(image.texels[first + offset]).as_u16vec4();
                let sum = texel(0) + texel(1) + texel(image.width) + texel(image.width + 1);
                ((sum + 1 + (x + y) as u16 % 2) / 4).as_u8vec4().into()
            };
            (image.width.min(image.height) > 1).then(|| Self::from_fn(image.width / 2, image.height / 2, mean))
        };
        std::iter::successors(Some(self), halved).collect()
    }
}
