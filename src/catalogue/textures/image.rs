//! An RGBA picture in memory.

use glam::Vec4;

pub(crate) struct Image {
    pub width: usize,
    pub height: usize,
    pub texels: Vec<[u8; 4]>,
}

pub(crate) fn texel_bytes(value: Vec4) -> [u8; 4] {
    (value * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

impl Image {
    pub fn from_fn(width: usize, height: usize, mut texel: impl FnMut(usize, usize) -> [u8; 4]) -> Self {
        Self { width, height, texels: (0..width * height).map(|i| texel(i % width, i / width)).collect() }
    }

    /// This image and its halvings, down to one texel across.
    pub fn with_mips(self) -> Vec<Self> {
        let halved = |image: &Self| {
            let mean = |x: usize, y: usize| {
                let first = 2 * (y * image.width + x);
                let four = [first, first + 1, first + image.width, first + image.width + 1].map(|i| image.texels[i]);
                [0, 1, 2, 3].map(|channel| {
                    ((four.iter().map(|texel| u16::from(texel[channel])).sum::<u16>() + 1 + (x + y) as u16 % 2) / 4)
                        as u8
                })
            };
            (image.width.min(image.height) > 1).then(|| Self::from_fn(image.width / 2, image.height / 2, mean))
        };
        std::iter::successors(Some(self), halved).collect()
    }
}
