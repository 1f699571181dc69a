//! The pair of repeating textures that a swatch of ground is drawn with.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use super::store::{Reader, Stored, Writer};
use crate::catalogue::image::{Image, texel_bytes};
use crate::catalogue::sheet::Sheet;

/// The most times as bright as its swatch's mean that a texel can be.
pub(crate) const BRIGHTEST_TEXEL: f32 = 4.0;
/// The slope of the sight line that a swatch's look from aslant is found along.
const ASLANT: f32 = 0.12;

/// What holds for a swatch as a whole.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Averages {
    /// Linear.
    pub color: Vec3,
    /// Its heights from 0 to 1 span this share of its side. The mean of them is `level`.
    pub depth: f32,
    pub level: f32,
    /// From aslant only its tops are seen. Their colour and their open sky are this many times the mean.
    pub aslant: [f32; 4],
}

pub(crate) struct Maps {
    pub averages: Averages,
    /// The mip levels of its colour over the mean, in [`BRIGHTEST_TEXEL`]s; and its height.
    pub color: Vec<Image>,
    /// Those of its normal along its rows and its columns, its open sky, and the share of it that is leaves.
    pub shape: Vec<Image>,
}

/// The share of the sky that each texel sees, from how far it lies below the ground around it at several scales.
fn open_sky(sheet: &Sheet) -> Vec<f32> {
    let mut open = vec![1.0; sheet.colors.len()];
    for radius in [512, 170, 56, 20].map(|share| sheet.side / share).into_iter().filter(|&radius| radius > 0) {
        let (around, run) = (sheet.heights.blurred(radius), radius as f32 * sheet.texel());
        for (open, (around, height)) in open.iter_mut().zip(around.0.iter().zip(&sheet.heights.0)) {
            *open /= 1.0 + 1.3 * ((around - height) / run).max(0.0);
        }
    }
    open
}

/// How much of each texel of a row is seen along it, from low down.
fn seen_aslant(row: &[f32], texel: f32) -> impl Iterator<Item = f32> {
    let see = move |horizon: &mut f32, &height: &f32| {
        let sight = *horizon - ASLANT * texel;
        *horizon = sight.max(height);
        Some(*horizon - sight)
    };
    row.iter().chain(row).scan(row[0], see).skip(row.len())
}

impl Maps {
    /// The colours of a mip level over their mean, shaded in its hollows.
    pub fn shades(&self, level: usize) -> impl Iterator<Item = Vec3> {
        let mean = f32::from(self.shape[self.shape.len() - 1].texels[0][2]);
        self.color[level].texels.iter().zip(&self.shape[level].texels).map(move |(&[r, g, b, _], shape)| {
            Vec3::from([r, g, b].map(f32::from)) / 255.0 * BRIGHTEST_TEXEL * (f32::from(shape[2]) / mean).sqrt()
        })
    }

    pub(in crate::catalogue) fn of(sheet: &Sheet) -> Self {
        let (Sheet { side, colors, heights, .. }, open) = (sheet, open_sky(sheet));
        let look = |index: usize| colors[index].with_w(open[index]).as_dvec4();
        let mean = ((0..colors.len()).map(look).sum::<glam::DVec4>() / colors.len() as f64).as_vec4();
        let seen = heights.0.chunks(*side).flat_map(|row| seen_aslant(row, sheet.texel())).map(f64::from).enumerate();
        let (tops, total) =
            seen.fold((glam::DVec4::ZERO, 0.0), |(sum, total), (index, seen)| (sum + look(index) * seen, total + seen));
        let [low, high] = [f32::min, f32::max].map(|pick| heights.0.iter().copied().reduce(pick).unwrap_or_default());
        let span = (high - low).max(1e-6);

        let color = |x: usize, y: usize| {
            let (tint, height) = (colors[y * side + x] / mean / BRIGHTEST_TEXEL, heights.0[y * side + x]);
            texel_bytes(tint.with_w((height - low) / span))
        };
        let shape = |x: usize, y: usize| {
            let normal = (-heights.rise(*side, x, y)).extend(sheet.texel()).normalize().truncate() * 0.5 + 0.5;
            texel_bytes(Vec4::from((normal, Vec2::new(open[y * side + x], colors[y * side + x].w))))
        };
        let averages = Averages {
            color: mean.truncate(),
            depth: span / sheet.metres,
            level: (heights.mean() - low) / span,
            aslant: ((tops / total).as_vec4() / mean).into(),
        };
        let (color, shape) = (Image::from_fn(*side, *side, color), Image::from_fn(*side, *side, shape));
        Self { averages, color: color.with_mips(), shape: shape.with_mips() }
    }

    /// Ground with nothing on it.
    pub fn plain() -> Self {
        Self::of(&Sheet::level(1, 1.0, Vec3::splat(0.1)))
    }
}

impl Stored for Maps {
    fn write(&self, out: &mut Writer) {
        out.list(&[self.averages]);
        self.color.iter().zip(&self.shape).flat_map(<[_; 2]>::from).for_each(|image| out.list(&image.texels));
    }

    fn read(from: &mut Reader) -> Option<Self> {
        let averages = from.one()?;
        let (color, shape) = std::iter::from_fn(|| Some((from.square()?, from.square()?))).unzip();
        Some(Self { averages, color, shape })
    }
}
