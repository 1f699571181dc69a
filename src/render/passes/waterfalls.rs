//! A river's falls, as the spray's shader reads them.

use crate::foundation::math::hash;
use crate::render::device::gpu_struct::gpu_struct;
use crate::terrain::River;
use crate::terrain::features::Fall;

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

    pub fn along(river: &River) -> Vec<Self> {
        let seeded =
            |Fall { lip, foot, width }| Self { lip, width, foot, seed: hash(0, foot[0] as i32, foot[2] as i32) };
        river.falls().into_iter().map(seeded).collect()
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
