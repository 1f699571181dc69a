//! The sky's colour and the light that it gives, after Hillaire (2020).
//!
//! The tables are small enough to integrate on the CPU in a few milliseconds, which also gives the exposure and the
//! ambient light with no read-back. Lengths here are in kilometres.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use half::f16;

use crate::foundation::math::{heading, smoothstep};

pub(super) const SKY_SIZE: usize = 40;

const GROUND: f32 = 6360.0;
const THICKNESS: f32 = 100.0;
const VIEWER: f32 = 1.2;
/// For the bands of sRGB. The values at three single wavelengths would turn the evening sky violet.
const RAYLEIGH: Vec3 = Vec3::new(6.6e-3, 13.0e-3, 31.5e-3);
const MIE: f32 = 8e-3;
const OZONE: Vec3 = Vec3::new(2.0e-3, 1.9e-3, 0.0);
/// Far brighter than the real moon, and as blue as the eye makes it.
const MOONLIGHT: Vec3 = Vec3::new(0.5e-4, 0.75e-4, 1.3e-4);
/// The sun's elevation, in degrees, below which the moon casts the shadows.
const MOONRISE: f32 = -5.0;

/// Rayleigh scattering, Mie scattering and extinction at a height.
fn medium(height: f32) -> (Vec3, f32, Vec3) {
    let (rayleigh, mie) = (RAYLEIGH * (-height / 8.0).exp(), MIE * (-height / 1.2).exp());
    (rayleigh, mie, rayleigh + mie * 1.11 + OZONE * (1.0 - (height - 25.0).abs() / 15.0).max(0.0))
}

/// Steps along a ray to the ground or to space, closer together near its start: each one's middle and length.
fn march(height: f32, direction: Vec3, steps: usize) -> impl Iterator<Item = (Vec3, f32)> {
    let along = (GROUND + height) * direction.y;
    let to_ground = along * along - height * (2.0 * GROUND + height);
    let to_space = along * along + (THICKNESS - height) * (2.0 * GROUND + THICKNESS + height);
    let length = if direction.y < 0.0 && to_ground > 0.0 { -along - to_ground.sqrt() } else { to_space.sqrt() - along };
    let at = move |step: usize| length * (step as f32 / steps as f32).powi(2);
    (0..steps).map(move |step| {
        (Vec3::Y * (GROUND + height) + direction * (at(step) + at(step + 1)) / 2.0, at(step + 1) - at(step))
    })
}

/// A colour for each height and cosine of the sun's angle from the zenith.
struct Table {
    size: [usize; 2],
    values: Vec<Vec3>,
}

impl Table {
    fn new(size: [usize; 2], value: impl Fn(f32, Vec3) -> Vec3) -> Self {
        let entry = |i: usize| {
            let (u, v) =
                ((i % size[0]) as f32 / (size[0] - 1) as f32 * 2.0 - 1.0, (i / size[0]) as f32 / (size[1] - 1) as f32);
            let cosine = u * u.abs();
            value(v * v * (THICKNESS - 0.1) + 0.01, Vec3::new((1.0 - cosine * cosine).sqrt(), cosine, 0.0))
        };
        Self { size, values: (0..size[0] * size[1]).map(entry).collect() }
    }

    fn at(&self, height: f32, cosine: f32) -> Vec3 {
        let u = (0.5 + 0.5 * cosine.abs().sqrt().copysign(cosine)).clamp(0.0, 0.9999) * (self.size[0] - 1) as f32;
        let v = (height / THICKNESS).clamp(0.0, 0.9999).sqrt() * (self.size[1] - 1) as f32;
        let row = |row: usize| {
            self.values[row * self.size[0] + u as usize]
                .lerp(self.values[row * self.size[0] + u as usize + 1], u.fract())
        };
        row(v as usize).lerp(row(v as usize + 1), v.fract())
    }
}

static TRANSMITTANCE: LazyLock<Table> = LazyLock::new(|| {
    Table::new([96, 24], |height, sun| {
        let in_shadow = sun.y < -(1.0 - (GROUND / (GROUND + height)).powi(2)).sqrt();
        let depth: Vec3 = march(height, sun, 24).map(|(point, step)| medium(point.length() - GROUND).2 * step).sum();
        if in_shadow { Vec3::ZERO } else { (-depth).exp() }
    })
});

/// Light scattered twice or more, summed as a geometric series.
static MULTIPLE_SCATTERING: LazyLock<Table> = LazyLock::new(|| {
    const RAYS: usize = 24;
    Table::new([32, 10], |height, sun| {
        let (mut second, mut again) = (Vec3::ZERO, Vec3::ZERO);
        for ray in 0..RAYS {
            let y = 1.0 - (2 * ray + 1) as f32 / RAYS as f32;
            let around = Vec2::from_angle(ray as f32 * 2.4) * (1.0 - y * y).sqrt();
            let direction = Vec3::new(around.x, y, around.y);
            second += gather(height, direction, sun, 10, |rayleigh, mie, at, cosine| {
                (rayleigh + mie) * TRANSMITTANCE.at(at, cosine) / (4.0 * PI)
            });
            second += f32::from(y < 0.0) * 0.2 / PI * sun.y.max(0.0) * TRANSMITTANCE.at(0.0, sun.y);
            again += gather(height, direction, sun, 10, |rayleigh, mie, _, _| rayleigh + mie);
        }
        second / (RAYS as f32 - again)
    })
});

/// The light that reaches the start of a ray, given what each kilometre adds from its scattering, height and sun.
fn gather(height: f32, direction: Vec3, sun: Vec3, steps: usize, source: impl Fn(Vec3, f32, f32, f32) -> Vec3) -> Vec3 {
    let (mut light, mut through) = (Vec3::ZERO, Vec3::ONE);
    for (point, step) in march(height, direction, steps) {
        let height = (point.length() - GROUND).max(0.0);
        let (rayleigh, mie, extinction) = medium(height);
        let passed = (-extinction * step).exp();
        light += through * source(rayleigh, mie, height, point.normalize().dot(sun)) * (1.0 - passed)
            / extinction.max(Vec3::splat(1e-9));
        through *= passed;
    }
    light
}

fn radiance(direction: Vec3, sun: Vec3) -> Vec3 {
    const G: f32 = 0.78;
    let cosine = direction.dot(sun);
    let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let mie_phase = (1.0 - G * G) / (4.0 * PI * (1.0 + G * G - 2.0 * G * cosine).powf(1.5));
    gather(VIEWER, direction, sun, 18, |rayleigh, mie, height, cosine| {
        (rayleigh * rayleigh_phase + mie * mie_phase) * TRANSMITTANCE.at(height, cosine)
            + (rayleigh + mie) * MULTIPLE_SCATTERING.at(height, cosine)
    })
}

/// The light of one moment. Colours are exposed, and are what a white surface facing the light would show.
pub(super) struct Daylight {
    /// The azimuth and elevation, in degrees, that this is for.
    pub sun: [f64; 2],
    pub sun_heading: Vec2,
    /// Toward the sun, or at night the moon.
    pub direction: Vec3,
    pub direct: Vec3,
    /// The direct light as it reaches the clouds, which keep the sun after the ground has lost it.
    pub cloud: Vec3,
    pub sky: Vec3,
    /// The extra light from the sun's side of the horizon.
    pub glow: Vec3,
    pub ground: Vec3,
    /// From 0 to 1 as the stars come out.
    pub night: f32,
    pub texels: Vec<[u16; 4]>,
}

impl Daylight {
    pub fn new([azimuth, elevation]: [f64; 2]) -> Self {
        let (sun_heading, degrees) = (Vec2::from(heading(azimuth)), elevation as f32);
        let toward = |degrees: f32| Vec2::from_angle(degrees.to_radians()).extend(0.0);
        let (sun, moon) = (toward(degrees), toward(150.0 + degrees.min(0.0) * 0.3));
        let night = smoothstep(-3.0, -12.0, degrees);
        let direction_of = |i: usize| {
            let [u, v] = [i % SKY_SIZE, i / SKY_SIZE].map(|at| (at as f32 / (SKY_SIZE - 1) as f32).powi(2));
            let (around, level) = (1.0 - 2.0 * u, (1.0 - v * v).sqrt());
            Vec3::new(around * level, v, (1.0 - around * around).sqrt() * level)
        };
        let moonlit = |direction| if degrees < 0.0 { radiance(direction, moon) * MOONLIGHT } else { Vec3::ZERO };
        let table: Vec<Vec3> = (0..SKY_SIZE * SKY_SIZE)
            .map(direction_of)
            .map(|direction| radiance(direction, sun) + moonlit(direction))
            .collect();
        let average = |weight: &dyn Fn(Vec3) -> f32| {
            // A texel's solid angle grows with the square root of its height, and shrinks toward the sun.
            let share = |d: Vec3| weight(d) * d.y.sqrt() / (1.05 + d.x / (1.0 - d.y * d.y).sqrt().max(1e-3)).sqrt();
            let (sum, total) = table.iter().enumerate().fold((Vec3::ZERO, 0.0), |(sum, total), (i, &color)| {
                (sum + color * share(direction_of(i)), total + share(direction_of(i)))
            });
            sum / total
        };
        let sky = average(&|d| d.y + 0.05);
        let glow = (average(&|d| d.x.max(0.0)) - average(&|d| (-d.x).max(0.0))).max(Vec3::ZERO) * 0.25;

        // Peaks see the sun for a little after it has set for the valleys.
        let by_moon = degrees < MOONRISE;
        let (source, strength) =
            if by_moon { (moon, MOONLIGHT * smoothstep(MOONRISE, MOONRISE - 4.0, degrees)) } else { (sun, Vec3::ONE) };
        let [direct, cloud] = [2.0, 2.4].map(|height| TRANSMITTANCE.at(height, source.y) * strength / PI);
        let brightness = |color: Vec3| color.dot(Vec3::new(0.2126, 0.7152, 0.0722));
        let on_ground = direct * (0.2 + 0.8 * source.y.max(0.0)) + sky * 1.4;
        // The eye adapts, but not all the way, so that dusk and night still look it.
        let adapted =
            brightness(on_ground) + 0.5 * brightness(glow) + 0.22 * brightness(direct) * (1.0 - source.y).powi(4);
        // White is the sun's colour in the middle of the day.
        let white = TRANSMITTANCE.at(2.2, 0.75);
        // At twilight the sky is all the light there is, so exposing for the ground would bleach it.
        let twilight = 1.0 - 0.6 * smoothstep(7.0, -2.0, degrees) * (1.0 - night);
        let exposure = twilight * 1.6 * (brightness(on_ground) / 0.2).powf(0.19) / adapted * brightness(white) / white;
        // Real skies are paler than clear air alone, and what they light is less blue. Beside a red sun, shade looks bluer.
        let daytime = smoothstep(0.0, 20.0, degrees.abs());
        let sky_light = sky.lerp(Vec3::splat(brightness(sky)), 0.42 * daytime)
            * Vec3::new(1.6, 2.1, 2.7).lerp(Vec3::splat(1.5), daytime);
        Self {
            sun: [azimuth, elevation],
            sun_heading,
            direction: Vec3::new(sun_heading.x * source.x, source.y, sun_heading.y * source.x),
            direct: direct * exposure,
            cloud: cloud * exposure,
            sky: sky_light * exposure,
            glow: glow * exposure,
            ground: (direct * source.y.max(0.0) + sky_light) * Vec3::new(0.13, 0.135, 0.09) * exposure,
            night,
            texels: table
                .iter()
                .map(|&color| {
                    (color * exposure * 1.15).extend(1.0).to_array().map(|v| f16::from_f32(v.min(1e4)).to_bits())
                })
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noon_is_blue_sunset_is_red_and_night_can_be_seen_in() {
        let [noon, sunset, night] = [60.0, 1.0, -30.0].map(|elevation| Daylight::new([180.0, elevation]));
        assert!(noon.sky.z > 1.5 * noon.sky.x && noon.direct.x < 1.4 * noon.direct.z);
        assert!(sunset.direct.x > 3.0 * sunset.direct.z);
        assert!(night.direction.y > 0.3 && (0.1..0.8).contains(&night.direct.y));
        assert!((-90..=90).step_by(5).all(|elevation| Daylight::new([0.0, elevation.into()]).sky.is_finite()));
    }
}
