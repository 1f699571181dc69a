//! The light of the sun or the moon and of the clear sky, at one moment.

use glam::{Vec2, Vec3};
use half::f16;

use super::atmosphere::{sky, sunlight};
use crate::foundation::math::{heading, smoothstep};

pub(super) const SKY_SIZE: usize = 40;
/// The kilometres up of low ground, of high ground, of cumulus and of cirrus.
pub(super) const HEIGHTS: [f32; 4] = [0.2, 2.6, 2.2, 7.0];
/// Over the sun's. It is brighter than the real moon, and as blue as the eye makes it.
const MOONLIGHT: Vec3 = Vec3::new(0.8e-5, 1.1e-5, 1.7e-5);
/// Its sky is dimmed by this, as if the air were thinner, so that the stars show.
const MOONLIT_SKY: f32 = 0.5;
/// The sun's elevations, in degrees, at which the moon takes over the shadows and at which it is at its brightest.
const MOONRISE: [f32; 2] = [-5.0, -10.0];
/// The sun's elevation at which daylight, with its sky, is white.
const WHITE_AT: f32 = 50.0;
/// The brightness of that daylight, and how much of a fall from it an adapted eye still sees, as a power.
const FULL_DAY: f32 = 0.26;
const UNADAPTED: f32 = 0.19;

/// Colours are what a white surface facing the light would show, times `scale`.
pub(super) struct Daylight {
    /// The azimuth and elevation, in degrees, that this is for.
    pub sun: [f64; 2],
    pub sun_heading: Vec2,
    /// Toward the sun, or at night the moon.
    pub direction: Vec3,
    /// The direct light at each of [`HEIGHTS`]. Peaks and clouds keep the sun after the valleys have lost it.
    pub direct: [Vec3; 4],
    pub sky: Vec3,
    /// Brings the light of any hour to about 1, which keeps it within half floats.
    pub scale: f32,
    /// How bright the hour should look beside full day.
    pub key: f32,
    /// From 0 to 1 as the stars come out.
    pub night: f32,
    pub texels: Vec<[u16; 4]>,
}

fn brightness(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// In the plane of X and Y.
fn toward(degrees: f32) -> Vec3 {
    Vec2::from_angle(degrees.to_radians()).extend(0.0)
}

/// The table's rows crowd toward the horizon, and its columns toward the sun.
fn direction_of(texel: usize) -> Vec3 {
    let [u, v] = [texel % SKY_SIZE, texel / SKY_SIZE].map(|at| (at as f32 / (SKY_SIZE - 1) as f32).powi(2));
    let (around, level) = (1.0 - 2.0 * u, (1.0 - v * v).sqrt());
    Vec3::new(around * level, v, (1.0 - around * around).sqrt() * level)
}

/// What a level white surface would show under a sky.
fn on_the_level(sky: impl Fn(Vec3) -> Vec3) -> Vec3 {
    const RAYS: usize = 48;
    let ray = |disc: Vec2| sky(Vec3::new(disc.x, (1.0 - disc.length_squared()).max(0.0).sqrt(), disc.y));
    crate::foundation::dice::sunflower(RAYS).map(ray).sum::<Vec3>() / RAYS as f32
}

impl Daylight {
    pub fn new([azimuth, elevation]: [f64; 2]) -> Self {
        let (sun_heading, degrees) = (Vec2::from(heading(azimuth)), elevation as f32);
        let (sun, moon) = (toward(degrees), toward(24.0 - degrees.min(0.0) * 0.4));
        let moonlight = MOONLIGHT * smoothstep(MOONRISE[0], MOONRISE[1], degrees);
        let whole_sky = |direction| {
            sky(direction, sun)
                + if degrees < MOONRISE[0] { sky(direction, moon) * moonlight * MOONLIT_SKY } else { Vec3::ZERO }
        };
        let (source, strength) = if degrees < MOONRISE[0] { (moon, moonlight) } else { (sun, Vec3::ONE) };
        let (direct, from_sky) = (HEIGHTS.map(|height| sunlight(height, source) * strength), on_the_level(whole_sky));

        let day = toward(WHITE_AT);
        let white = sunlight(1.0, day) + on_the_level(|direction| sky(direction, day));
        let level = brightness(direct[0].midpoint(direct[1]) * (0.4 + 0.6 * source.y.max(0.0)) + from_sky).max(1e-9);
        let balance = brightness(white) / white / level;
        let texel = |texel| (whole_sky(direction_of(texel)) * balance).extend(1.0).to_array();
        Self {
            sun: [azimuth, elevation],
            sun_heading,
            direction: Vec3::new(sun_heading.x * source.x, source.y, sun_heading.y * source.x),
            direct: direct.map(|direct| direct * balance),
            sky: from_sky * balance,
            scale: level.recip(),
            key: (level / FULL_DAY).powf(UNADAPTED).clamp(0.17, 1.0),
            night: smoothstep(-5.0, -13.0, degrees),
            texels: (0..SKY_SIZE * SKY_SIZE)
                .map(|at| texel(at).map(|it| f16::from_f32(it.min(1e4)).to_bits()))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noon_is_blue_peaks_keep_a_red_sun_and_night_can_be_seen_in() {
        let [noon, sunset, dusk, night] = [60.0, -0.9, -5.0, -30.0].map(|elevation| Daylight::new([180.0, elevation]));
        assert!(noon.sky.z > 2.0 * noon.sky.x && noon.direct[0].x < 1.3 * noon.direct[0].z);
        let [valley, peak, ..] = sunset.direct;
        assert!(valley.x < 0.15 * peak.x && peak.x > 3.0 * peak.y && peak.y >= peak.z, "{valley} {peak}");
        assert!(dusk.sky.z > 1.5 * dusk.sky.x && dusk.key < sunset.key);
        assert!(night.direction.y > 0.3 && (0.5..2.0).contains(&night.direct[0].y));
        assert!((-90..=90).step_by(5).all(|elevation| Daylight::new([0.0, elevation.into()]).sky.is_finite()));
    }

    #[test]
    fn the_sky_over_a_setting_sun_is_orange_and_never_olive() {
        for degrees in [3.0, 1.0, -1.0] {
            let low = sky(toward(2.0), toward(degrees));
            assert!(low.x > 1.5 * low.y && low.y > low.z, "{degrees}: {low}");
        }
    }
}
