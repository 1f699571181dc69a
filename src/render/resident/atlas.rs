//! Every skin and impostor, in the layers of one pair of textures.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{UVec2, Vec2};
use wgpu::{TextureFormat, TextureUsages};

use crate::catalogue::Image;
use crate::catalogue::bake::{MIP_LEVELS, Picture};
use crate::render::device::Gpu;

/// A picture's hash, and whether it repeats.
pub(super) type Key = (u64, bool);

/// Where a picture's unit square is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub corner: Vec2,
    pub size: f32,
    pub layer: f32,
}

impl Place {
    pub const NONE: Self = Self { corner: Vec2::ZERO, size: 0.0, layer: -1.0 };
}

pub(super) struct Atlas {
    pub color: wgpu::TextureView,
    pub shape: wgpu::TextureView,
    places: BTreeMap<Key, Place>,
}

/// The place of the `index`th texel along a Z-order curve.
fn morton(index: usize) -> UVec2 {
    let gather = |first: u32| (0..16).map(|bit| (index as u32 >> (2 * bit + first) & 1) << bit).sum();
    UVec2::new(gather(0), gather(1))
}

impl Atlas {
    /// A picture that repeats is tiled over a layer of its own. The rest are powers of two, so from the largest down they
    /// fill a Z-order curve with no gaps. Any for which the adapter has no more layers are left out.
    pub fn new(gpu: &Gpu, pictures: BTreeMap<Key, &Picture>) -> Self {
        let side = pictures.values().map(|picture| picture.side()).fold(1 << MIP_LEVELS, usize::max);
        let taken = |(_, repeats): Key, picture: &Picture| if repeats { side } else { picture.side() };
        let mut pictures: Vec<_> =
            pictures.into_iter().map(|(key, picture)| (taken(key, picture), key, picture)).collect();
        pictures.sort_by_key(|&(taken, ..)| Reverse(taken));
        let layers = pictures.iter().map(|(taken, ..)| taken * taken).sum::<usize>().div_ceil(side * side);
        let size = [
            side as u32,
            side as u32,
            (layers as u32).clamp(2, gpu.device.limits().max_texture_array_layers),
            MIP_LEVELS as u32,
        ];
        let [color, shape] = ["colours", "shapes"]
            .map(|label| gpu.texture(label, size, TextureFormat::Rgba8Unorm, TextureUsages::COPY_DST));
        let (mut places, mut filled) = (BTreeMap::new(), 0);
        for (taken, key, picture) in pictures {
            let (layer, corner) = ((filled / (side * side)) as u32, morton(filled % (side * side)));
            if layer == size[2] {
                break;
            }
            for (texture, (level, image)) in [(&color, &picture.color), (&shape, &picture.shape)]
                .into_iter()
                .flat_map(|(texture, images)| (0..).zip(images).map(move |level| (texture, level)))
            {
                let (wide, at) = (taken >> level, corner >> level);
                let tiled = (wide > image.width).then(|| {
                    Image::from_fn(wide, wide, |x, y| image.texels[y % image.width * image.width + x % image.width])
                });
                gpu.write(
                    texture,
                    level,
                    [at.x, at.y, layer],
                    [wide as u32, wide as u32, 1],
                    &tiled.as_ref().unwrap_or(image).texels,
                );
            }
            places.insert(
                key,
                Place {
                    corner: corner.as_vec2() / side as f32,
                    size: picture.side() as f32 / side as f32,
                    layer: layer as f32,
                },
            );
            filled += taken * taken;
        }
        Self { color, shape, places }
    }

    pub fn place(&self, key: Option<Key>) -> Place {
        key.and_then(|key| self.places.get(&key).copied()).unwrap_or(Place::NONE)
    }
}
