//! A file's skins in the one way that the window reads a picture: it repeats, is filtered smoothly, and gives out a share
//! of its own colour. Exports keep the file's.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4};
use gltf_json::texture::WrappingMode;

use super::Imported;
use crate::catalogue::bake::raster::linear_texel;
use crate::catalogue::color::srgb_byte;
use crate::catalogue::mesh::Mesh;
use crate::formats::bitmap::Texture;
use crate::formats::model::{Sampler, Skin};
use crate::foundation::math::byte;

/// The most texels across a picture, and along the side of a texel that is to look square.
const MOST_SIDE: u32 = 1024;
const BLOCK: u32 = 16;
/// How many widths of a clamped image are kept on each side of it, at most; and the least, which filtering reads.
const MARGINS: [f32; 2] = [2.0, 1.0 / 64.0];

/// The rectangle of a skin's texture coordinates that its picture shows.
#[derive(Clone, Copy)]
struct Frame {
    corner: Vec2,
    size: Vec2,
}

impl Frame {
    /// `used` are the least and greatest coordinates that the skin's vertices have.
    fn new(sampler: Sampler, used: [Vec2; 2]) -> Self {
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| match sampler.wrap[axis] {
            WrappingMode::Repeat => [0.0, 1.0],
            WrappingMode::MirroredRepeat => [0.0, 2.0],
            WrappingMode::ClampToEdge => {
                let margin = |beyond: f32| beyond.clamp(0.0, MARGINS[0]) + MARGINS[1];
                [-margin(-used[0][axis]), 1.0 + margin(used[1][axis] - 1.0)]
            }
        });
        Self { corner: Vec2::new(left, top), size: Vec2::new(right - left, bottom - top) }
    }

    fn place_of(self, sampler: Sampler, uv: Vec2) -> Vec2 {
        let place = (uv - self.corner) / self.size;
        let inset = MARGINS[1] / self.size;
        let is_clamped = sampler.wrap.map(|wrap| wrap == WrappingMode::ClampToEdge);
        Vec2::select(is_clamped.into(), place.clamp(inset, 1.0 - inset), place)
    }

    /// An image as its sampler shows it over the frame.
    fn unwrapped(self, sampler: Sampler, image: &Texture) -> Texture {
        let size = UVec2::from(image.pixels.dimensions());
        let wanted = (size.as_vec2() * self.size).max_element() as u32 * if sampler.is_blocky { BLOCK } else { 1 };
        let side = wanted.next_power_of_two().min(MOST_SIDE);
        Texture::from_fn(side as usize, |x, y| {
            let uv = self.corner + (Vec2::new(x as f32, y as f32) + 0.5) / side as f32 * self.size;
            let [x, y] = [0, 1].map(|axis| {
                let is_turned = sampler.wrap[axis] == WrappingMode::MirroredRepeat && uv[axis] > 1.0;
                let at = if is_turned { 2.0 - uv[axis] } else { uv[axis] };
                ((at * size[axis] as f32) as u32).min(size[axis] - 1)
            });
            image.pixels.get_pixel(x, y).0
        })
    }
}

fn with_glow_in_color(skin: Skin) -> Skin {
    let Skin { color, tint, glow, glow_image, .. } = &skin;
    let side = [color, glow_image].into_iter().flatten().map(|it| it.pixels.width()).fold(4, u32::max).min(MOST_SIDE);
    let texel = |image: &Option<Arc<Texture>>, x: usize, y: usize| {
        let at = |size: u32, at: usize| at as u32 * size / side;
        image.as_ref().map_or(Vec4::ONE, |it| {
            linear_texel(it.pixels.get_pixel(at(it.pixels.width(), x), at(it.pixels.height(), y)).0)
        })
    };
    // Brighter light than white keeps its hue.
    let glow = glow / glow.max_element().max(1.0);
    let sum = Texture::from_fn(side as usize, |x, y| {
        let own = texel(color, x, y);
        let sum = own.truncate() * tint + texel(glow_image, x, y).truncate() * glow;
        let [r, g, b] = sum.min(Vec3::ONE).to_array().map(srgb_byte);
        [r, g, b, byte(own.w)]
    });
    Skin { color: Some(sum.into()), glow, ..skin }
}

impl Imported {
    fn frames(&self) -> Vec<Frame> {
        let mut used = vec![[Vec2::ZERO, Vec2::ONE]; self.skins.len()];
        for &(piece, skin) in self.pieces.iter().filter(|&&(_, skin)| self.skins[skin].sampler != Sampler::USUAL) {
            let uvs = self.file.pieces[piece].corners.iter().map(|corner| corner.uv);
            used[skin] = uvs.fold(used[skin], |[low, high], uv| [low.min(uv), high.max(uv)]);
        }
        self.skins.iter().zip(used).map(|(skin, used)| Frame::new(skin.sampler, used)).collect()
    }

    /// Tells its drawn skins from any others. The members of a set mostly share theirs.
    pub(in crate::catalogue) fn drawn_skins_hash(&self) -> u64 {
        let own = |(skin, frame): (&Skin, Frame)| (skin.look(), [frame.corner, frame.size].map(<[f32; 2]>::from));
        crate::foundation::math::fingerprint(&self.skins.iter().zip(self.frames()).map(own).collect::<Vec<_>>())
    }

    pub(in crate::catalogue) fn drawn_skins(&self) -> Vec<Skin> {
        let drawn = |(skin, frame): (&Skin, Frame)| {
            let mut skin = skin.clone();
            let sampler = std::mem::replace(&mut skin.sampler, Sampler::USUAL);
            let images = [&mut skin.color, &mut skin.normal, &mut skin.metal_and_roughness, &mut skin.glow_image];
            for image in images.into_iter().flatten().filter(|_| sampler != Sampler::USUAL) {
                *image = frame.unwrapped(sampler, image).into();
            }
            if skin.glows() { with_glow_in_color(skin) } else { skin }
        };
        self.skins.iter().zip(self.frames()).map(drawn).collect()
    }

    /// One of its meshes, to wear those.
    pub(in crate::catalogue) fn drawn(&self, mut mesh: Mesh) -> Mesh {
        for ((part, skin), frame) in mesh.0.iter_mut().zip(&self.skins).zip(self.frames()) {
            for vertex in &mut part.vertices {
                vertex.uv = frame.place_of(skin.sampler, vertex.uv);
                vertex.color = if skin.glows() { Vec3::ONE } else { vertex.color };
            }
        }
        mesh
    }

    /// Its colour from the front right and a little above, in `side` rows of as many sRGB pixels.
    #[cfg(feature = "viewer")]
    pub fn portrait(&self, side: usize) -> Vec<[u8; 4]> {
        use glam::{Affine3A, Quat};

        use crate::catalogue::bake::raster::{Fragment, draw};
        let (mesh, turn) = (self.drawn(self.mesh()), Quat::from_rotation_x(0.35) * Quat::from_rotation_y(-0.55));
        let turned = || mesh.vertices().map(|vertex| turn * vertex.position);
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| turned().reduce(pick).unwrap_or_default());
        let zoom = 0.94 * side as f32 / (high - low).truncate().max_element();
        let view = Affine3A::from_translation(Vec3::splat(side as f32 / 2.0))
            * Affine3A::from_scale(Vec3::new(zoom, -zoom, zoom))
            * Affine3A::from_rotation_translation(turn, -low.midpoint(high));
        let lit = |Fragment { color, normal, .. }| {
            let light = 0.35 + 0.9 * normal.dot(Vec3::new(0.2, 0.75, 0.63)).max(0.0);
            (color * light).extend(1.0).to_array().map(srgb_byte)
        };
        draw(&mesh, &self.drawn_skins(), view, side).into_iter().map(|sample| sample.map_or([0; 4], lit)).collect()
    }
}
