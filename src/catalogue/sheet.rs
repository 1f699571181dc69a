//! A square of ground at full detail.

use glam::{Vec3, Vec4};

use super::plane::Plane;

/// Ground as it is seen from straight above. It repeats at its edges. On a slope, its rows run from the foot up.
pub(super) struct Sheet {
    pub side: usize,
    pub metres: f32,
    /// In metres.
    pub heights: Plane,
    /// Linear, and then 1 for a living leaf and 0 for anything else.
    pub colors: Vec<Vec4>,
    /// The heights under what has lately been strewn.
    pub floor: Option<Plane>,
}

impl Sheet {
    pub fn level(side: usize, metres: f32, color: Vec3) -> Self {
        let count = side * side;
        Self { side, metres, heights: Plane(vec![0.0; count]), colors: vec![color.extend(0.0); count], floor: None }
    }

    /// The metres across a texel.
    pub fn texel(&self) -> f32 {
        self.metres / self.side as f32
    }
}
