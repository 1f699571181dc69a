//! The light of clear air, after Hillaire (2020), at four wavelengths: with three, twilight turns olive or violet.
//!
//! The tables are small enough to integrate on the CPU in a few milliseconds. Lengths here are in kilometres, and the sun
//! above the air gives an irradiance of 1.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};

/// At 440, 495, 560 and 635 nm.
type Spectrum = Vec4;

/// The linear sRGB of each wavelength's share of a smooth spectrum.
const COLORS: [Vec3; 4] = [
    Vec3::new(0.0434, -0.0674, 0.8111),
    Vec3::new(-0.2345, 0.3838, 0.2956),
    Vec3::new(0.374, 0.6693, -0.0829),
    Vec3::new(0.8171, 0.0143, -0.0238),
];
const GROUND: f32 = 6360.0;
const THICKNESS: f32 = 100.0;
const VIEWER: f32 = 1.0;
const GROUND_ALBEDO: f32 = 0.15;
/// For each kilometre, where each is thickest.
const RAYLEIGH: Spectrum = Vec4::new(33.5e-3, 20.8e-3, 12.6e-3, 7.6e-3);
const AEROSOL: Spectrum = Vec4::new(35e-3, 29.7e-3, 25e-3, 21e-3);
const OZONE: Spectrum = Vec4::new(0.08e-3, 0.6e-3, 2.1e-3, 1.9e-3);
const AEROSOL_ALBEDO: f32 = 0.9;
const AEROSOL_ASYMMETRY: f32 = 0.76;

/// The scattering by air and by aerosols at a height, and the extinction.
fn medium(height: f32) -> (Spectrum, Spectrum, Spectrum) {
    let (air, aerosol) = (RAYLEIGH * (-height / 8.0).exp(), AEROSOL * (-height / 2.3).exp());
    (air, aerosol * AEROSOL_ALBEDO, air + aerosol + OZONE * (1.0 - (height - 25.0).abs() / 15.0).max(0.0))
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

/// A spectrum for each height and cosine of the sun's angle from the zenith.
struct Table {
    size: [usize; 2],
    values: Vec<Spectrum>,
}

impl Table {
    fn new(size: [usize; 2], value: impl Fn(f32, Vec3) -> Spectrum) -> Self {
        let entry = |i: usize| {
            let (u, v) =
                ((i % size[0]) as f32 / (size[0] - 1) as f32 * 2.0 - 1.0, (i / size[0]) as f32 / (size[1] - 1) as f32);
            let cosine = u * u.abs();
            value(v * v * (THICKNESS - 0.1) + 0.01, Vec3::new((1.0 - cosine * cosine).sqrt(), cosine, 0.0))
        };
        Self { size, values: (0..size[0] * size[1]).map(entry).collect() }
    }

    fn at(&self, height: f32, cosine: f32) -> Spectrum {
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
        let depth: Spectrum =
            march(height, sun, 24).map(|(point, step)| medium(point.length() - GROUND).2 * step).sum();
        if in_shadow { Vec4::ZERO } else { (-depth).exp() }
    })
});

/// Light scattered twice or more, summed as a geometric series.
static MULTIPLE_SCATTERING: LazyLock<Table> = LazyLock::new(|| {
    const RAYS: usize = 24;
    Table::new([48, 10], |height, sun| {
        let (mut second, mut again) = (Vec4::ZERO, Vec4::ZERO);
        for ray in 0..RAYS {
            let y = 1.0 - (2 * ray + 1) as f32 / RAYS as f32;
            let around = Vec2::from_angle(ray as f32 * 2.4) * (1.0 - y * y).sqrt();
            let direction = Vec3::new(around.x, y, around.y);
            second += gather(height, direction, sun, 10, |rayleigh, mie, at, cosine| {
                (rayleigh + mie) * TRANSMITTANCE.at(at, cosine) / (4.0 * PI)
            });
            second += f32::from(y < 0.0) * GROUND_ALBEDO / PI * sun.y.max(0.0) * TRANSMITTANCE.at(0.0, sun.y);
            again += gather(height, direction, sun, 10, |rayleigh, mie, _, _| rayleigh + mie);
        }
        second / (RAYS as f32 - again)
    })
});

/// The light that reaches the start of a ray, given what each kilometre adds from its scattering, height and sun.
fn gather(
    height: f32,
    direction: Vec3,
    sun: Vec3,
    steps: usize,
    source: impl Fn(Spectrum, Spectrum, f32, f32) -> Spectrum,
) -> Spectrum {
    let (mut light, mut through) = (Vec4::ZERO, Vec4::ONE);
    for (point, step) in march(height, direction, steps) {
        let height = (point.length() - GROUND).max(0.0);
        let (rayleigh, mie, extinction) = medium(height);
        let passed = (-extinction * step).exp();
        light += through * source(rayleigh, mie, height, point.normalize().dot(sun)) * (1.0 - passed)
            / extinction.max(Vec4::splat(1e-9));
        through *= passed;
    }
    light
}

fn color(spectrum: Spectrum) -> Vec3 {
    COLORS.into_iter().zip(spectrum.to_array()).map(|(color, power)| color * power).sum::<Vec3>().max(Vec3::ZERO)
}

/// The radiance of the sky in a direction.
pub(super) fn sky(direction: Vec3, sun: Vec3) -> Vec3 {
    let (cosine, g) = (direction.dot(sun), AEROSOL_ASYMMETRY);
    let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let mie_phase = (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
    color(gather(VIEWER, direction, sun, 20, |rayleigh, mie, height, cosine| {
        (rayleigh * rayleigh_phase + mie * mie_phase) * TRANSMITTANCE.at(height, cosine)
            + (rayleigh + mie) * MULTIPLE_SCATTERING.at(height, cosine)
    }))
}

/// The radiance of a white surface that faces the sun, at a height.
pub(super) fn sunlight(height: f32, sun: Vec3) -> Vec3 {
    color(TRANSMITTANCE.at(height, sun.y)) / PI
}
