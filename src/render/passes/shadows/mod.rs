//! What hides the sun, in three kinds of map.
//!
//! | Map | Holds | Drawn |
//! |---|---|---|
//! | The mountains' | The whole world's relief | When that or the sun changes |
//! | The cascades | The ground and all on it, round the camera | A strip at a time, as the camera or the sun moves |
//! | The near map | The same, for a few steps ahead | In every frame in which anything moves |

mod cascades;
mod framing;
pub(super) mod mountains;

use glam::{DVec3, Vec3};

use self::cascades::Cascades;
use self::framing::{Framing, Maps};
pub(in crate::render) use self::framing::{SHADOW_DEPTH, Strip};
use self::mountains::MountainShadows;
use super::parts::*;
use crate::explore::Scene;
use crate::render::budget::Budget;
use crate::render::frame::Frame;
use crate::render::resident::News;

/// Metres from the near map's middle to its rim, and how far ahead of the eye that middle is.
const NEAR_REACH: f32 = 16.0;
const NEAR_LEAD: f32 = 9.0;
/// Its texels along each side, for each row of the picture.
const NEAR_TEXELS: f32 = 0.7;

bindings! {
    pub(super) struct ShadowBindings {
        mountain_shadow_texture: TextureView = Slot::TEXTURE,
        cascade_maps: TextureView = Slot::DEPTH_LAYERS,
        near_shadow_map: TextureView = Slot::DEPTH_LAYERS,
        shadow_sampler: Sampler = Slot::COMPARISON,
    }
}

pub(in crate::render) struct Shadows {
    pub group: CachedGroup,
    pub mountains: MountainShadows,
    pub cascades: Cascades,
    near: Maps,
    /// Absent where the quality has no near map, or the eye is far above the ground.
    near_framing: Option<Framing>,
    has_near: bool,
    sampler: wgpu::Sampler,
}

impl Shadows {
    pub fn new(workshop: &Workshop, budget: &Budget) -> Self {
        let (gpu, linear, compare) =
            (workshop.gpu, wgpu::FilterMode::Linear, Some(wgpu::CompareFunction::GreaterEqual));
        let sampler = wgpu::SamplerDescriptor {
            label: Some("shadow"),
            mag_filter: linear,
            min_filter: linear,
            compare,
            ..Default::default()
        };
        Self {
            group: CachedGroup::default(),
            mountains: MountainShadows::new(workshop),
            cascades: Cascades::new(gpu, budget.cascades),
            near: Maps::new(gpu, "near shadows", 1, 1),
            near_framing: None,
            has_near: budget.has_near_shadows,
            sampler: gpu.device.create_sampler(&sampler),
        }
    }

    /// Gives the strips of cascades to draw in a frame that comes `seconds` after the last, and tells `frame` where the
    /// maps are. `is_settled` is whether streaming has caught up.
    pub fn plan(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        (news, is_settled): (News, bool),
        seconds: f32,
        frame: &mut Frame,
    ) -> Vec<Strip> {
        let (light, eye) = (Vec3::from(frame.light_direction), Vec3::from(frame.eye).as_dvec3());
        let below = eye.with_y(scene.relief.heights.sample(scene.terrain.lattice(), eye.x, eye.z).into());
        self.mountains.follow(light, news.world || news.relief);
        let strips = self.cascades.plan(cascades::Wish { eye, below, light, news, is_settled }, seconds);

        let side = ((frame.size[1] * NEAR_TEXELS) as u32).next_multiple_of(128).clamp(512, 2048);
        // The relief is too coarse to say just how high the eye is, but on foot it is never far off.
        let is_low = eye.y - below.y < f64::from(2.0 * NEAR_REACH + frame.relief_spacing);
        let ahead = eye + (Vec3::from(frame.forward) * NEAR_LEAD).as_dvec3();
        self.near_framing = (self.has_near && is_low).then(|| Framing::new(ahead, light, NEAR_REACH, side));
        if self.near_framing.is_some() && self.near.side() != side {
            self.near = Maps::new(gpu, "near shadows", side, 1);
        }
        let maps = std::iter::once(self.near_framing.map(|framing| (framing, 0))).chain(self.cascades.framings());
        for (number, map) in maps.enumerate() {
            frame.shadow_layers[number] = map.map_or(-1.0, |(_, layer)| layer as f32);
            map.inspect(|(framing, _)| {
                (frame.shadow_from_relative[number], frame.shadow_texels[number]) =
                    (framing.clip_from_relative(eye), framing.texel());
            });
        }
        strips
    }

    /// Draws the mountains' if they are due, and makes the group ready.
    pub fn finish(&mut self, recorder: &mut Recorder, relief: &wgpu::Texture) {
        self.mountains.draw(recorder, relief);
        let bindings = ShadowBindings {
            mountain_shadow_texture: self.mountains.texture(),
            cascade_maps: &self.cascades.maps.all,
            near_shadow_map: &self.near.all,
            shadow_sampler: &self.sampler,
        };
        self.group.update(recorder.gpu, &bindings);
    }

    /// The whole of the near map, if there is one.
    pub fn near_strip(&self, eye: DVec3) -> Option<Strip> {
        self.near_framing.map(|framing| framing.strip(eye, &self.near, 0, 0.0..1.0))
    }

    pub fn is_settled(&self) -> bool {
        self.cascades.is_settled()
    }
}
