//! The flat card that stands for a shoot, with a picture of it from above.

use glam::{Affine2, Affine3A, Mat2, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::raster;
use crate::catalogue::color::srgb_byte;
use crate::catalogue::image::texel_bytes;
use crate::catalogue::mesh::{Mesh, plain_skin};
use crate::formats::bitmap::Texture;
use crate::formats::model::Skin;

/// Texels along each side of the picture, and samples along each side of a texel.
const SIDE: usize = 512;
const SAMPLES: usize = 2;
/// The share of the picture that is left clear at each edge.
const RIM: f32 = 0.01;

/// From a place in the picture to the shoot's X and Z.
pub(crate) struct Card(Affine2);

impl Card {
    /// The smallest of a rectangle and some rhombuses, since every pixel of a card costs whether it is a hole or not.
    pub fn round(shoot: &Mesh) -> Self {
        let fit = |axes: Mat2| {
            let places = || shoot.vertices().map(|vertex| axes.inverse() * vertex.position.xz());
            let [low, high] = [Vec2::min, Vec2::max].map(|pick| places().reduce(pick).unwrap_or_default());
            let span = (high - low) / (1.0 - 2.0 * RIM);
            Self(Affine2::from_mat2(axes) * Affine2::from_scale_angle_translation(span, 0.0, low - RIM * span))
        };
        let rhombuses = [0.3, 0.45, 0.6, 0.8, 1.0].map(|slope| Mat2::from_cols_array(&[1.0, -slope, 1.0, slope]));
        rhombuses.into_iter().map(fit).fold(fit(Mat2::IDENTITY), |a, b| if b.area() < a.area() { b } else { a })
    }

    pub fn place(&self, uv: Vec2) -> Vec2 {
        self.0.transform_point2(uv)
    }

    pub fn length(&self) -> f32 {
        self.place(Vec2::ONE).x
    }

    pub fn area(&self) -> f32 {
        self.0.matrix2.determinant()
    }

    /// To the picture's two coordinates, and the height above the card in square roots of its area.
    fn to_own(&self) -> Affine3A {
        let Affine2 { matrix2, translation } = self.0.inverse();
        let axes =
            Mat3::from_cols(matrix2.x_axis.extend(0.0), Vec3::Z / self.area().sqrt(), matrix2.y_axis.extend(0.0));
        Affine3A::from_mat3_translation(axes, translation.extend(0.0))
    }

    /// A normal of the shoot's, as a tilt along the picture's two axes.
    fn tilt(&self, normal: Vec3) -> Vec3 {
        let [u, v] = [self.0.matrix2.x_axis, self.0.matrix2.y_axis].map(|axis| axis.normalize().dot(normal.xz()));
        Vec3::new(u, v, normal.y).normalize_or(Vec3::Z)
    }

    /// The shoot in the card's own space, so that it can be drawn in place of any card.
    pub fn holding(&self, mut shoot: Mesh) -> Mesh {
        let to_own = self.to_own();
        for vertex in shoot.0.iter_mut().flat_map(|part| &mut part.vertices) {
            (vertex.position, vertex.normal) = (to_own.transform_point3(vertex.position), self.tilt(vertex.normal));
        }
        shoot
    }

    pub fn skin(&self, name: &str, shoot: &Mesh, skins: &[Skin]) -> Skin {
        let to_picture = Affine3A::from_scale(Vec3::splat((SIDE * SAMPLES) as f32)) * self.to_own();
        let samples = raster::draw(shoot, skins, to_picture, SIDE * SAMPLES);
        // The sums of their samples' colours, with their count, and of their normals.
        let mut texels = vec![(Vec4::ZERO, Vec3::ZERO); SIDE * SIDE];
        for (index, sample) in samples.iter().enumerate().filter_map(|(index, sample)| Some((index, (*sample)?))) {
            let texel = &mut texels[index / (SIDE * SAMPLES * SAMPLES) * SIDE + index / SAMPLES % SIDE];
            *texel = (texel.0 + sample.color.extend(1.0), texel.1 + sample.normal);
        }
        // Holes take the mean colour, or an engine's filtering would rim every leaf with black.
        let whole: Vec4 = texels.iter().map(|texel| texel.0).sum();
        let color = |x: usize, y: usize| {
            let own = texels[y * SIDE + x].0;
            let mean = if own.w > 0.0 { own } else { whole };
            let [r, g, b] = (mean.truncate() / mean.w).to_array().map(srgb_byte);
            [r, g, b, (255.0 * own.w / (SAMPLES * SAMPLES) as f32) as u8]
        };
        // A normal map's green points up the image.
        let normal = |x: usize, y: usize| {
            texel_bytes((self.tilt(texels[y * SIDE + x].1) * Vec3::new(0.5, -0.5, 0.5) + 0.5).extend(1.0))
        };
        let [color, normal] = [Texture::from_fn(SIDE, color), Texture::from_fn(SIDE, normal)].map(|it| Some(it.into()));
        Skin { color, normal, cutoff: Some(0.5), ..plain_skin(name) }
    }
}
