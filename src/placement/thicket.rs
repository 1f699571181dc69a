//! The ground of a square, and the leaves, wood and stone that stand on it, coarsely: what light is traced through.

use std::collections::BTreeMap;

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use half::f16;

use super::Prop;
use crate::Terrain;
use crate::catalogue::{Catalogue, linear_level};
use crate::terrain::{Field, GroundSamples, Rect, Window};

/// Cells along each side, and up. The layers follow the ground, and thicken as the square of their number.
pub(crate) const THICKET_SIZE: [usize; 2] = [128, 16];
/// Metres from the ground to the top of the last.
pub(crate) const THICKET_HEIGHT: f32 = 48.0;
/// The most motes that are taken from a thing, for each square metre of its side.
const MOTES_A_METRE: f32 = 10.0;

pub(crate) struct Thicket {
    /// The height that the ground's are measured from.
    pub level: f32,
    /// The ground's albedo and its height.
    pub ground: Vec<[u16; 4]>,
    /// By column, row and layer: the light that a metre passes on, and that it stops.
    pub cells: Vec<[u16; 4]>,
}

fn halves(value: Vec4) -> [u16; 4] {
    value.to_array().map(|value| f16::from_f32(value).to_bits())
}

impl Thicket {
    pub(super) fn new(
        (terrain, catalogue): (&Terrain, &Catalogue),
        bounds: Rect,
        (window, samples): (Window, &GroundSamples),
        props: &[Prop],
    ) -> Self {
        let [side, layers] = THICKET_SIZE;
        let (corner, width) = (Vec2::from(bounds.min.map(|at| at as f32)), bounds.size()[0] as f32 / side as f32);
        let [xs, zs] = [0, 1].map(|axis| Vec::from_iter((0..side).map(|at| corner[axis] + (at as f32 + 0.5) * width)));
        let spread = |values: Vec<f32>| Field { window, values }.resample(terrain.lattice(), &xs, &zs);
        let (heights, colors) = (spread(samples.heights.clone()), terrain.ids_and_colors(samples).1.map(spread));

        let (mut sums, mut shapes) = (vec![Vec4::ZERO; side * side * layers], BTreeMap::new());
        for prop in props {
            // The first variant is the one that is baked before the window opens.
            let shape =
                shapes.entry(prop.model()).or_insert_with(|| catalogue.geometry(&catalogue.models[prop.model()], 0));
            let (scale, rotation) = (Vec2::new(prop.radius(), prop.height()) / shape.measures.size, prop.rotation());
            let wanted = MOTES_A_METRE * 2.0 * prop.radius() * prop.height();
            let step = (shape.motes.len() as f32 / wanted.max(8.0)).max(1.0) as usize;
            for mote in shape.motes.iter().step_by(step) {
                let at = prop.position + rotation * (mote.position * scale.xyx());
                let cell = ((at.xz() - corner) / width).floor();
                if cell.min_element() >= 0.0 && cell.max_element() < side as f32 {
                    let column = cell.y as usize * side + cell.x as usize;
                    let up = ((at.y - heights[column]) / THICKET_HEIGHT).sqrt() * layers as f32;
                    if up < layers as f32 {
                        sums[up as usize * side * side + column] +=
                            mote.albedo.extend(1.0) * mote.area * scale.x * scale.y * step as f32;
                    }
                }
            }
        }
        let volume = |layer: usize| width * width * THICKET_HEIGHT * (2 * layer + 1) as f32 / (layers * layers) as f32;
        let level = heights[side * (side + 1) / 2];
        let albedo = |at: usize| Vec3::from(colors.each_ref().map(|plane| linear_level(plane[at] as u8)));
        let cell =
            |(at, &sum): (usize, &Vec4)| if sum.w > 0.0 { halves(sum / volume(at / (side * side))) } else { [0; 4] };
        Self {
            level,
            ground: (0..side * side).map(|at| halves(albedo(at).extend(heights[at] - level))).collect(),
            cells: sums.iter().enumerate().map(cell).collect(),
        }
    }
}
