//! The clouds and the air of one moment: what the world asks for, in a mix that its seed and its land choose.

use glam::Vec3;

use super::budget::Budget;
use super::daylight::Daylight;
use super::device::gpu_struct::{Wgsl, gpu_struct};
use super::shot::Shot;
use crate::explore::{Scene, dampness, falling, sleet};
use crate::foundation::math::{hash, lerp, smoothstep, unit};

/// The clouds' base above the lowest ground, as a share of the relief; and at least, as a share of their span.
const CLOUD_BASE: f32 = 0.88;
const LEAST_CLOUD_BASE: f32 = 0.055;
/// Metres that it is higher over a desert.
const DRY_CLOUD_LIFT: f32 = 1300.0;
/// The depth of flat cumulus and of towering, as shares of their span.
const CLOUD_DEPTHS: [f32; 2] = [0.04, 0.115];
/// The share by which a seed's own weather may differ from the usual.
const CHANGEABLE: f32 = 0.55;
/// Metres above the ground, or below their base, between which clouds stop making way for the eye.
const CLEARED: [f32; 2] = [40.0, 300.0];
/// The share of the daylight that comes through an overcast, and that scattered clouds show of the sun's.
const OVERCAST_PASSES: f32 = 0.36;
const SCATTERED_CLOUD: f32 = 0.24;
/// The clouds that the lightest rain needs, and the share of an overcast's light that the heaviest takes.
const SHOWER_CLOUDS: f32 = 0.55;
const STORM_GLOOM: f32 = 0.7;
/// The extinction per metre of the heaviest rain, and snow.
const MURKS: [f32; 2] = [0.0009, 0.003];
/// The least metres of relief for a banner or a sea of cloud.
const MOUNTAINOUS: f32 = 700.0;

gpu_struct! {
    struct Weather {
        /// The mean radiance of the clouds from below, and the share of the sky's light that is theirs.
        glow: Vec3,
        share: f32,
        /// The summit that a banner streams from, and its radius, which is 0 for none.
        banner: Vec3,
        banner_radius: f32,
        /// How much cumulus there is, and how nearly it has closed into an overcast.
        cumulus: f32,
        overcast: f32,
        /// The metres up to its base, over which it repeats, and that it has drifted; and its depth in those spans.
        base: f32,
        span: f32,
        drift: f32,
        depth: f32,
        /// 1 if clouds may come between the eye and the ground, and 0 if they stay above both.
        is_low: f32,
        /// From 1 for an eye on the ground among clouds, which thin out round it, to 0 for one in flight.
        clearing: f32,
        /// How much there is of each high layer.
        sheets: f32,
        cirrus: f32,
        /// How much of a sea of cloud shows, and the height of its top.
        sea: f32,
        sea_top: f32,
        mist: f32,
        /// Extinction per metre at the world's lowest ground, and the metres over which it thins.
        haze: f32,
        haze_height: f32,
        /// Radians between the sun and the eye, as seen from the moon.
        moon_phase: f32,
        /// The heights between which what falls turns from rain to snow.
        sleet: [f32; 2],
        /// How much falls under the clouds, and round the eye.
        showers: f32,
        falling: f32,
        /// See [`crate::explore::Past`].
        soak: f32,
        blown: f32,
        padding: [f32; 2],
    }
}

impl Wgsl for Weather {
    const NAME: &'static str = "Weather";
}

impl Weather {
    pub fn new(scene: &Scene, shot: &Shot, light: &Daylight) -> Self {
        let (terrain, view, eye) = (&scene.terrain, shot.view, shot.camera.eye);
        let (document, [lowest, highest]) = (terrain.document(), scene.relief.range);
        let (rise, extent) = (highest - lowest, terrain.lattice().extent() as f32);
        let luck = |salt: i32| unit(hash(document.seed32(), salt, 50));
        let damp = dampness(document);
        // With a climate each seed has a day of its own.
        let [clouds, mist, haze] = [(view.clouds, 0), (view.mist, 1), (view.haze, 2)].map(|(usual, salt)| {
            let change = document.climate.as_ref().map_or(0.0, |_| 2.0 * luck(salt) - 1.0);
            usual as f32 + CHANGEABLE * change * usual.min(1.0 - usual) as f32
        });
        let (past, showers, falling, sleet) = (shot.past(), view.rain as f32, falling(view), sleet(scene, view));
        let clouds = clouds.max(smoothstep(0.0, 0.1, showers) * lerp(SHOWER_CLOUDS, 1.0, showers * showers));
        let murk = falling * falling * lerp(MURKS[0], MURKS[1], smoothstep(sleet[0], sleet[1], eye.y as f32));
        // A small world is a model of a larger one, so its air is thicker and its clouds are lower.
        let stage = (extent * 12_000.0).sqrt().max(extent * 0.8).max(1500.0);
        let span = (stage * 2.0).clamp(7000.0, 30_000.0);
        let is_low = scene.is_immersive() && Budget::of(scene.quality).cloud_steps > 1;
        let floor = lowest.max(terrain.features().sea_level.map_or(f32::MIN, |sea| sea as f32));
        let base = match is_low {
            true => (lowest + rise * CLOUD_BASE).max(floor + span * LEAST_CLOUD_BASE) + DRY_CLOUD_LIFT * (1.0 - damp),
            false => highest + span * LEAST_CLOUD_BASE,
        };
        let above_ground = eye.y as f32 - scene.relief.heights.sample(terrain.lattice(), eye.x, eye.z);
        let (overcast, any) = (smoothstep(0.7, 1.0, clouds), smoothstep(0.0, 0.2, clouds));
        let is_alpine = f32::from(is_low && rise > MOUNTAINOUS) * damp;
        let sea_top = lerp(floor, highest, 0.2);
        let (sun, up) = (light.direct[2], light.direction.y.max(0.0));
        Self {
            glow: (sun * SCATTERED_CLOUD * (0.15 + up.sqrt()) + light.sky * 0.8)
                .lerp((sun * up + light.sky) * OVERCAST_PASSES * (1.0 - STORM_GLOOM * showers), overcast),
            share: clouds.powf(1.6).max(overcast),
            banner: scene.relief.summits[0].as_vec3(),
            banner_radius: 0.16 * rise * is_alpine * any * f32::from(luck(3) < 0.4 && view.wind > 0.1),
            cumulus: clouds,
            overcast,
            base,
            span,
            drift: span * (7.0 * luck(4) + (past.blown * 0.0012) as f32),
            depth: lerp(CLOUD_DEPTHS[0], CLOUD_DEPTHS[1], luck(5) * (0.5 + 0.5 * damp) * (1.0 - overcast)),
            is_low: is_low.into(),
            clearing: smoothstep(CLEARED[1], CLEARED[0], above_ground)
                * smoothstep(CLEARED[1], CLEARED[0], base - eye.y as f32),
            sheets: any * smoothstep(0.55, 0.95, luck(6) + 0.5 * (clouds - 0.35)),
            cirrus: any * smoothstep(0.25, 0.85, luck(7) + 0.2 * (1.0 - damp)),
            // It clears as the eye sinks toward it, and is there on a misty day for any seed.
            sea: is_alpine
                * smoothstep(0.75, 0.85, mist + 0.6 * luck(8).powi(3) * f32::from(mist > 0.1))
                * smoothstep(0.02, 0.1, (eye.y as f32 - sea_top) / rise),
            sea_top,
            mist: mist * mist * 3.0,
            haze: (0.03 + haze * (0.3 + haze)) / stage + murk,
            haze_height: (rise * 2.0).max(stage * 0.2),
            moon_phase: 3.6 * (luck(9) - 0.5),
            sleet,
            showers,
            falling,
            soak: past.soak,
            blown: (past.blown % 3600.0) as f32,
            padding: [0.0; 2],
        }
    }
}
