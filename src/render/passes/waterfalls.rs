//! Finds where rivers fall far enough to throw up spray.

use glam::{Vec3, Vec3Swizzles};

use crate::foundation::math::hash;
use crate::render::device::gpu_struct::gpu_struct;
use crate::terrain::River;

/// The least drop over run at which water leaves its bed, and the least metres that it has to fall.
const LEAST_GRADE: f32 = 0.9;
const LEAST_DROP: f32 = 1.5;

gpu_struct! {
    struct Waterfall {
        lip: [f32; 3],
        width: f32,
        foot: [f32; 3],
        seed: u32,
    }
}

impl Waterfall {
    pub fn drop(&self) -> f32 {
        self.lip[1] - self.foot[1]
    }

    /// Each unbroken run of steep stretches is one fall.
    pub fn along(river: &River) -> Vec<Self> {
        let is_steep = |&(a, _): &([f32; 3], f32), &(b, _): &([f32; 3], f32)| {
            a[1] - b[1] > LEAST_GRADE * Vec3::from(a).xz().distance(Vec3::from(b).xz())
        };
        let stations: Vec<_> = river.points.iter().copied().zip(river.widths.iter().copied()).collect();
        let fall = |run: &[([f32; 3], f32)]| {
            let ((lip, _), (foot, width)) = (run[0], run[run.len() - 1]);
            Self { lip, width, foot, seed: hash(0, foot[0] as i32, foot[2] as i32) }
        };
        stations.chunk_by(is_steep).map(fall).filter(|fall| fall.drop() >= LEAST_DROP).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terrain::features::Mouth;

    #[test]
    fn a_run_of_steep_stretches_is_one_fall_and_a_small_step_is_none() {
        let profile = [(0.0, 50.0), (20.0, 49.0), (22.0, 43.0), (25.0, 36.0), (60.0, 35.0), (60.5, 34.0), (90.0, 33.0)];
        let points = profile.map(|(x, y)| [x, y, 0.0]).to_vec();
        let river = River { name: String::new(), points, widths: vec![3.0; profile.len()], mouth: Mouth::Edge };
        let falls: Vec<_> = Waterfall::along(&river).iter().map(|fall| (fall.lip[0], fall.drop())).collect();
        assert_eq!(falls, [(20.0, 13.0)]);
    }
}
