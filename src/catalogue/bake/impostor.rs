//! Pictures of a model from every side and from above, for drawing it as one quad.
//!
//! The directions are a grid on a hemi-octahedron (Brucks 2018). They are taken in a space where the model just fills
//! an upright cylinder from -1 to 1, so that a slender tree and a long wall both use all of each picture. The shape
//! texture has the octahedral normal in the model's own axes, the nearness and the open sky.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::picture::{Picture, Texel};
use super::raster::{self, Fragment};
use crate::catalogue::mesh::Mesh;
use crate::formats::model::Skin;
use crate::foundation::math::octahedral;

/// Views along each side of the grid.
pub(crate) const VIEWS: usize = 8;
/// Samples along each side of a texel.
const SAMPLES: usize = 2;

/// The cylinder that a model fills.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Hull {
    pub middle: Vec3,
    pub half: Vec3,
    /// The radius of the sphere round the model, in the cylinder's own space.
    pub reach: f32,
    /// The width of the narrowest top that a quad round its side view could have, as a share of its foot's.
    pub taper: f32,
}

impl Hull {
    pub(crate) fn of(mesh: &Mesh) -> Self {
        let [low, high] = mesh.bounds();
        let (middle, half) = (low.midpoint(high), ((high - low) / 2.0).max(Vec3::splat(0.005 * low.distance(high))));
        let most = |half: Vec3, measure: &dyn Fn(Vec3) -> f32| {
            mesh.vertices().map(|vertex| measure((vertex.position - middle) / half)).fold(0.0, f32::max)
        };
        // A rim of empty texels keeps each view from its neighbours.
        let radius = most(half, &|point| point.xz().length()).max(1.0);
        let half = half * Vec3::new(radius, 1.0, radius) * 1.03;
        let taper = most(half, &|point| 1.0 - 2.0 * (1.0 - point.xz().length()) / (point.y + 1.0));
        Self { middle, half, reach: most(half, &Vec3::length), taper }
    }

    /// Into a picture of `side` samples, seen from a direction in the cylinder's space. `things/impostors.wgsl` reads
    /// it by the same axes.
    pub(crate) fn view(&self, toward: Vec3, side: usize) -> Affine3A {
        let right = Vec3::new(toward.z, 0.0, -toward.x).normalize_or(Vec3::X);
        let tall = (toward.xz().length() + toward.y).min(self.reach);
        let axes = Mat3::from_cols(right, right.cross(toward) / tall, toward / self.reach).transpose();
        let to_samples = Affine3A::from_scale(Vec3::new(side as f32, side as f32, 1.0) / 2.0);
        to_samples
            * Affine3A::from_mat3_translation(axes, Vec3::ONE)
            * Affine3A::from_scale(self.half.recip())
            * Affine3A::from_translation(-self.middle)
    }
}

/// The way to the eye for the view in a column and a row.
pub(super) fn direction(column: usize, row: usize) -> Vec3 {
    let Vec2 { x: u, y: v } = Vec2::new(column as f32, row as f32) / (VIEWS - 1) as f32 - 0.5;
    Vec3::new(u + v, 1.0 - (u + v).abs() - (u - v).abs(), u - v).normalize()
}

fn texel(samples: impl Iterator<Item = Fragment>) -> Texel {
    let (mut color, mut normal, mut rest) = (Vec4::ZERO, Vec3::ZERO, Vec2::ZERO);
    for sample in samples {
        color += sample.color.extend(1.0);
        normal += sample.normal;
        rest += Vec2::new(sample.nearness, sample.open_sky);
    }
    let normal = (octahedral(normal.normalize_or(Vec3::Y)) * 0.5 + 0.5) * color.w;
    let share = 1.0 / (SAMPLES * SAMPLES) as f32;
    Texel { color: color * share, shape: Vec4::from((normal, rest)) * share }
}

/// Each view is `side` texels across.
pub(super) fn impostor(mesh: &Mesh, skins: &[Skin], hull: &Hull, side: usize) -> Picture {
    let mut texels = vec![Texel::default(); (VIEWS * side).pow(2)];
    for (column, row) in (0..VIEWS * VIEWS).map(|view| (view % VIEWS, view / VIEWS)) {
        let samples = raster::draw(mesh, skins, hull.view(direction(column, row), SAMPLES * side), SAMPLES * side);
        for (x, y) in (0..side * side).map(|index| (index % side, index / side)) {
            let rows = (0..SAMPLES).map(|down| &samples[((SAMPLES * y + down) * side + x) * SAMPLES..][..SAMPLES]);
            texels[((row * side + y) * VIEWS + column) * side + x] = texel(rows.flatten().flatten().copied());
        }
    }
    Picture::new(texels)
}
