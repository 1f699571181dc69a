//! What each quality level spends on a frame.

use crate::catalogue::bake::Grade;
use crate::explore::Quality;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub grade: Grade,
    /// The pixels by which a level of detail may differ from its source.
    pub error_pixels: f32,
    /// Beyond this many triangles in a frame, that error is let grow.
    pub triangles: usize,
    /// The metres at which each band of things ends. Those drawn in one hide those of the next.
    pub bands: &'static [f32],
    /// Metres to which cover is drawn.
    pub cover_reach: f32,
    /// Metres from the middle of each cached shadow map to its rim. There is room for three.
    pub cascades: &'static [f32],
    /// Whether the shadows nearest the eye are drawn in every frame, and so sway.
    pub has_near_shadows: bool,
    pub shadow_taps: u32,
    /// Metres to which cover casts them.
    pub cover_shadow_reach: f32,
    /// Probes along each side of a grid, and the rays that each traces.
    pub probe_side: u32,
    pub probe_rays: u32,
    /// Directions in which the depth buffer is searched for what hides the sky, and taps in search of what hides the sun.
    pub occlusion_slices: u32,
    pub contact_taps: u32,
    /// The most steps through the clouds. 1 draws them as a sheet.
    pub cloud_steps: u32,
    /// Steps through the air in search of shadows.
    pub air_steps: u32,
    /// Quads at each waterfall: its sheet, and puffs of spray.
    pub spray_puffs: u32,
    /// Raindrops or snowflakes round the eye, at the most.
    pub drops: u32,
    /// Steps in search of a reflection on water. 0 reflects only the sky.
    pub reflection_steps: u32,
    /// Steps along a ray into a swatch's relief. Half as many are taken toward the sun.
    pub relief_steps: u32,
    /// What shows only from near. 1 adds moss, worn roads, folded beds and footprints; 2 snow's glints and rock's streaks.
    pub close_detail: u32,
    /// With 1, textures are filtered within one mip level.
    pub anisotropy: u16,
    /// Frames averaged into a finished picture.
    pub samples: u32,
}

const MEDIUM: Budget = Budget {
    grade: Grade::Medium,
    error_pixels: 1.6,
    triangles: 2_200_000,
    bands: &[25.0, 200.0, f32::INFINITY],
    cover_reach: 34.0,
    cascades: &[52.0, 260.0, 1300.0],
    has_near_shadows: true,
    shadow_taps: 3,
    cover_shadow_reach: 6.0,
    probe_side: 64,
    probe_rays: 22,
    occlusion_slices: 1,
    air_steps: 4,
    contact_taps: 0,
    cloud_steps: 32,
    spray_puffs: 22,
    drops: 24_000,
    reflection_steps: 14,
    relief_steps: 6,
    close_detail: 1,
    anisotropy: 4,
    samples: 10,
};

const LOW: Budget = Budget {
    error_pixels: 2.6,
    triangles: 600_000,
    bands: &[f32::INFINITY],
    cover_reach: 16.0,
    cascades: &[130.0, 1300.0],
    has_near_shadows: false,
    shadow_taps: 1,
    probe_side: 32,
    probe_rays: 14,
    occlusion_slices: 0,
    air_steps: 1,
    cloud_steps: 1,
    spray_puffs: 0,
    drops: 6000,
    reflection_steps: 0,
    relief_steps: 0,
    close_detail: 0,
    anisotropy: 1,
    samples: 8,
    ..MEDIUM
};

const HIGH: Budget = Budget {
    grade: Grade::Fine,
    error_pixels: 1.0,
    triangles: 8_500_000,
    cover_reach: 55.0,
    shadow_taps: 6,
    cover_shadow_reach: 15.0,
    probe_rays: 36,
    occlusion_slices: 2,
    air_steps: 8,
    contact_taps: 6,
    cloud_steps: 64,
    spray_puffs: 38,
    reflection_steps: 28,
    relief_steps: 12,
    close_detail: 2,
    anisotropy: 8,
    samples: 12,
    ..MEDIUM
};

impl Budget {
    pub fn of(quality: Quality) -> Self {
        [LOW, MEDIUM, HIGH][quality as usize]
    }

    /// Whether there is glare, and the eye adapts to each part of the picture and not only to the whole.
    pub fn has_fine_camera(&self) -> bool {
        self.close_detail > 0
    }
}
