//! The whole sphere in one picture. Six views are joined as light and then exposed as one, so that no seam shows.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::still::check_size;
use super::{Gpu, Lens, Shot, Still};
use crate::explore::{Camera, Scene};
use crate::foundation::Monitor;

/// The degrees across each view. Where two overlap, one fades into the other.
const FACE: f32 = 100.0;
/// The yaw and pitch of each, in right angles.
const FACES: [[f32; 2]; 6] = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
/// Each end is carried round by the width over this, so that glare and the eye's adapting cross the join.
const OVERLAP: u32 = 8;

/// An equirectangular picture, whose middle is where the camera faces.
pub(crate) struct Panorama {
    still: Still,
    size: [u32; 2],
    /// See [`Still::read_light`].
    pub light: Vec<[f32; 3]>,
}

/// The light of a square view at a place that is given from -1 to 1, times its weight there; and that weight.
fn weighted(light: &[[f32; 3]], side: u32, at: Vec2) -> Vec4 {
    let weight = (1.0 - at.abs()).max(Vec2::ZERO).element_product().powi(2);
    let texel = ((at + 1.0) / 2.0 * side as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(side as f32 - 1.01));
    let (first, part) = (texel.y as usize * side as usize + texel.x as usize, texel.fract());
    let row = |first: usize| Vec3::from(light[first]).lerp(light[first + 1].into(), part.x);
    row(first).lerp(row(first + side as usize), part.y).extend(1.0) * weight
}

impl Panorama {
    fn padded([width, height]: [u32; 2]) -> [u32; 2] {
        [width + 2 * (width / OVERLAP), height]
    }

    pub fn new(gpu: &Gpu, scene: Scene, shot: &Shot, size: [u32; 2], monitor: &Monitor) -> Result<Self> {
        let [width, height] = size;
        ensure!(
            width == 2 * height && (8..=8192).contains(&width),
            "a panorama is twice as wide as high, up to 8192x4096"
        );
        check_size(gpu, Self::padded(size))?;
        let spread = (FACE / 2.0).to_radians().tan();
        let side = (width as f32 / PI * spread) as u32;
        let mut still = Still::new(gpu, scene, shot, [side; 2], monitor)?;
        let mut sums = vec![Vec4::ZERO; width as usize * height as usize];
        for (number, [yaw, pitch]) in FACES.into_iter().enumerate() {
            monitor.report("views", number as f32 / FACES.len() as f32)?;
            let facing = Camera::new(shot.camera.eye, shot.camera.yaw + yaw * FRAC_PI_2, pitch * FRAC_PI_2);
            still.cut_to(&Shot { camera: Camera { fov: FACE, ..facing }, lens: Lens::PINHOLE, ..*shot })?;
            let (light, [right, up, forward]) = (still.read_light()?, facing.axes());
            sums.par_iter_mut().enumerate().for_each(|(index, sum)| {
                let [across, down] =
                    [index as u32 % width, index as u32 / width].map(|it| (it as f32 + 0.5) / width as f32);
                let way =
                    Camera::new(facing.eye, shot.camera.yaw + TAU * (across - 0.5), FRAC_PI_2 - TAU * down).axes()[2];
                if way.dot(forward) > 0.0 {
                    *sum +=
                        weighted(&light, side, Vec2::new(way.dot(right), -way.dot(up)) / (way.dot(forward) * spread));
                }
            });
        }
        Ok(Self { still, size, light: sums.into_iter().map(|sum| (sum.xyz() / sum.w).into()).collect() })
    }

    /// Its RGB bytes.
    pub fn develop(self, shot: &Shot) -> Result<Vec<u8>> {
        let (padded, width) = (Self::padded(self.size), self.size[0] as usize);
        let margin = width / OVERLAP as usize;
        let light =
            self.light.chunks(width).flat_map(|row| row.iter().cycle().skip(width - margin).take(padded[0] as usize));
        let pixels = self.still.develop(shot, padded, light.copied())?;
        Ok(pixels.chunks(3 * padded[0] as usize).flat_map(|row| &row[3 * margin..][..3 * width]).copied().collect())
    }
}
