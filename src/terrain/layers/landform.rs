//! What each type of layer does to the heights.

use crate::foundation::math::{ease, heading, larger, lerp, saturate, smaller, smoothstep};
use crate::foundation::simd;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::grid::shore::Shore;
use crate::terrain::layers::{lake, massifs, stroke};
use crate::terrain::noise::pattern::Pattern;
use crate::terrain::pictures::bounds_of;
use crate::terrain::talus::Slide;
use crate::world::{Crater, Noise, NoiseKind, Paint, Plant, Point, Sculpt, SculptTool, Shape, Talus, Terrace, Waves};

/// The ground that a shape can change.
pub(crate) fn bounds(shape: &Shape) -> Rect {
    match shape {
        Shape::Mountain(mountain) => Rect::around(&[mountain.center], mountain.radius),
        Shape::Crater(crater) => Rect::around(&[crater.center], crater.radius),
        Shape::Plateau(plateau) => Rect::around(&[plateau.center], plateau.radius),
        Shape::Ridge(ridge) => Rect::around(&ridge.points, ridge.width / 2.0),
        Shape::Valley(valley) => Rect::around(&valley.points, valley.width / 2.0),
        Shape::Lake(lake) => lake::bounds(lake),
        Shape::Flatten(flatten) => {
            flatten.radius.map_or(Rect::EVERYWHERE, |radius| Rect::around(&[flatten.center], radius))
        }
        Shape::Sculpt(sculpt) => Rect::around(&sculpt.points, sculpt.radius),
        Shape::Stamp(stamp) => bounds_of(&stamp.outline()),
        Shape::Erode(erode) if erode.points.is_empty() => Rect::EVERYWHERE,
        Shape::Erode(erode) => Rect::around(&erode.points, erode.radius),
        Shape::Paint(Paint { image: Some(image), .. }) | Shape::Plant(Plant { image: Some(image), .. }) => {
            bounds_of(&image.outline())
        }
        Shape::Paint(paint) => Rect::around(&paint.points, paint.radius),
        Shape::Plant(plant) => Rect::around(&plant.points, plant.radius),
        Shape::Place(place) => Rect::around(&[place.position], 0.01),
        Shape::Remove(remove) => Rect::around(&[remove.position], remove.radius),
        Shape::Waves(_)
        | Shape::Noise(_)
        | Shape::Massifs(_)
        | Shape::Tableland(_)
        | Shape::Terrace(_)
        | Shape::Talus(_)
        | Shape::Scatter(_) => Rect::EVERYWHERE,
    }
}

pub(crate) fn changes_height(shape: &Shape) -> bool {
    !matches!(shape, Shape::Paint(_) | Shape::Plant(_) | Shape::Place(_) | Shape::Remove(_))
}

/// The place whose height a level floor or top is measured from.
pub(crate) fn anchor(shape: &Shape) -> Option<Point> {
    match shape {
        Shape::Crater(crater) if crater.floor_radius > 0.0 => Some(crater.center),
        Shape::Plateau(plateau) => Some(plateau.center),
        Shape::Flatten(flatten) if flatten.height.is_none() => Some(flatten.center),
        _ => None,
    }
}

/// How many samples away a shape reads.
pub(crate) fn halo(shape: &Shape, lattice: &Lattice, level: u32) -> i32 {
    match shape {
        Shape::Talus(talus) => slide(talus, lattice, level).halo(),
        Shape::Sculpt(Sculpt { tool: SculptTool::Smooth, radius, .. }) => {
            (radius / lattice.spacing(level) / 3.0).clamp(1.0, 16.0) as i32
        }
        _ => 0,
    }
}

/// The smallest part of a shape, and the widest spacing that still shows it.
pub(crate) fn finest_feature(shape: &Shape) -> Option<(&'static str, f64)> {
    match shape {
        Shape::Crater(crater) if crater.floor_radius > 0.0 => {
            Some(("flat floor", crater.floor_radius.min(crater.radius / 2.0)))
        }
        Shape::Crater(crater) => Some(("crater", crater.radius / 2.0)),
        Shape::Mountain(mountain) => Some(("mountain", mountain.radius / 2.0)),
        Shape::Plateau(plateau) => Some(("flat top", plateau.radius * plateau.top.clamp(0.1, 0.5))),
        Shape::Ridge(ridge) => Some(("ridge", ridge.width / 4.0)),
        Shape::Valley(valley) => Some(("valley", valley.width / 4.0)),
        Shape::Lake(lake) => Some(("lake", f64::from(Shore::new(&lake.points).size) / 6.0)),
        Shape::Waves(waves) => Some(("wavelength", waves.wavelength / 4.0)),
        Shape::Noise(noise) => Some(("wavelength", noise.wavelength / 2.0)),
        Shape::Massifs(massifs) => Some(("massif", massifs.spacing / 8.0)),
        Shape::Tableland(tableland) => Some(("mesa", tableland.size / 16.0)),
        Shape::Flatten(flatten) => flatten.radius.map(|radius| ("flattened ground", radius / 2.0)),
        _ => None,
    }
}

fn slide(talus: &Talus, lattice: &Lattice, level: u32) -> Slide {
    Slide::new(libm::tan(talus.angle.to_radians()), talus.passes, lattice.spacing(level), level)
}

/// A shape's effect on each sample of a window.
pub(crate) enum Effect {
    /// A form that stands on the ground or, in the other blends, on the layer's `base`.
    Form {
        rise: Vec<f32>,
        /// How far out each sample is: 0 in the middle and 1 where the form ends. Empty for an endless form.
        reach: Vec<f32>,
        /// How far the ground beneath is levelled to the anchor's height first. Empty for not at all.
        level: Vec<f32>,
    },
    /// New heights.
    Heights(Vec<f32>),
}

impl Effect {
    pub fn endless(rise: Vec<f32>) -> Self {
        Self::Form { rise, reach: Vec::new(), level: Vec::new() }
    }
}

/// The samples that a shape is being applied to.
pub(crate) struct Canvas<'a> {
    pub lattice: &'a Lattice,
    /// The ground beneath, reaching the shape's halo past `window`.
    pub ground: &'a Field,
    pub window: Window,
    pub xs: &'a [f32],
    pub zs: &'a [f32],
    pub seed: u32,
    /// The height of the ground beneath at the shape's anchor, or a lake's level.
    pub anchor: f32,
}

fn map(values: &[f32], f: impl Fn(f32) -> f32) -> Vec<f32> {
    values.iter().map(|&value| f(value)).collect()
}

/// Falls from 1 at `t = 0` to 0, with no slope, at `t = 1`.
#[inline]
fn peak(t: f32, sharpness: f32) -> f32 {
    let (round, pointed) = (1.0 - t * t, 1.0 - t);
    lerp(round * round, pointed * pointed, sharpness)
}

impl Canvas<'_> {
    pub fn effect(&self, shape: &Shape) -> Effect {
        let hill = |reach: Vec<f32>, height: f64, sharpness: f64| Effect::Form {
            rise: map(&reach, |t| height as f32 * peak(t, sharpness as f32)),
            reach,
            level: Vec::new(),
        };
        match shape {
            Shape::Mountain(m) => hill(self.reach(&[m.center], m.radius, m.roughness), m.height, m.sharpness),
            Shape::Ridge(r) => hill(self.reach(&r.points, r.width / 2.0, r.roughness), r.height, r.sharpness),
            Shape::Valley(v) => hill(self.reach(&v.points, v.width / 2.0, v.roughness), -v.depth, v.sharpness),
            Shape::Lake(lake) => Effect::Heights(lake::dug(
                lake,
                self.anchor,
                self.lattice,
                self.seed,
                [self.xs, self.zs],
                self.heights(),
            )),
            Shape::Crater(crater) => self.crater(crater),
            Shape::Plateau(plateau) => {
                let reach = self.reach(&[plateau.center], plateau.radius, plateau.roughness * 0.6);
                let level = map(&reach, |t| smoothstep(1.0, plateau.top as f32, t));
                Effect::Form { rise: map(&level, |top| top * plateau.height as f32), reach, level }
            }
            Shape::Waves(waves) => Effect::endless(self.waves(waves)),
            Shape::Noise(noise) => Effect::endless(self.noise(noise)),
            Shape::Massifs(params) => Effect::endless(massifs::rise(params, self.seed, self.xs, self.zs)),
            Shape::Tableland(params) => Effect::endless(super::tableland::rise(params, self.seed, self.xs, self.zs)),
            Shape::Flatten(flatten) => {
                let weights = match flatten.radius {
                    Some(radius) => map(&self.reach(&[flatten.center], radius, 0.0), |t| {
                        ease((1.0 - t) / larger(flatten.falloff as f32, 1e-6))
                    }),
                    None => vec![1.0; self.window.len()],
                };
                self.toward(std::iter::repeat(flatten.height.map_or(self.anchor, |height| height as f32)), &weights)
            }
            Shape::Terrace(terrace) => Effect::Heights(map(&self.heights(), |height| terraced(terrace, height))),
            Shape::Talus(talus) => Effect::Heights(
                slide(talus, self.lattice, self.window.level).apply(simd::best(), self.ground, self.window).values,
            ),
            Shape::Sculpt(sculpt) => self.sculpt(sculpt, halo(shape, self.lattice, self.window.level)),
            // These need more than their keys, or leave the heights alone.
            Shape::Stamp(_)
            | Shape::Erode(_)
            | Shape::Scatter(_)
            | Shape::Paint(_)
            | Shape::Plant(_)
            | Shape::Place(_)
            | Shape::Remove(_) => Effect::Heights(self.heights()),
        }
    }

    fn heights(&self) -> Vec<f32> {
        self.ground.extract(self.window).values
    }

    fn toward(&self, targets: impl Iterator<Item = f32>, weights: &[f32]) -> Effect {
        let mut heights = self.heights();
        for ((height, target), &weight) in heights.iter_mut().zip(targets).zip(weights) {
            *height = blend(*height, target, weight);
        }
        Effect::Heights(heights)
    }

    /// The distance to a point or line as a fraction of `radius`. Roughness bends it everywhere but at 0 and 1.
    fn reach(&self, points: &[Point], radius: f64, roughness: f64) -> Vec<f32> {
        let mut reach = stroke::distances(points, radius as f32, self.xs, self.zs);
        reach.iter_mut().for_each(|distance| *distance /= radius as f32);
        if roughness > 0.0 {
            let spurs = self.noise(&Noise {
                kind: NoiseKind::Ridged,
                amplitude: 1.0,
                wavelength: radius * 0.8,
                ..Noise::default()
            });
            for (t, spur) in reach.iter_mut().zip(spurs) {
                *t = saturate(*t + roughness as f32 * 2.0 * (0.5 - spur) * *t * (1.0 - *t));
            }
        }
        reach
    }

    fn crater(&self, crater: &Crater) -> Effect {
        let reach = self.reach(&[crater.center], crater.radius, 0.0);
        let floor = smaller((crater.floor_radius / crater.radius) as f32, 0.98);
        let (depth, rim) = (crater.depth as f32, crater.rim_height as f32);
        let crest = if rim > 0.0 { lerp(floor, 1.0, 0.62) } else { 1.0 };
        let bowl = |t| smoothstep(crest, floor, t);
        let rise = map(&reach, |t| match t < crest || rim == 0.0 {
            true => blend(rim, -depth, bowl(t)),
            false => rim * smoothstep(1.0, crest, t),
        });
        Effect::Form { rise, level: if floor > 0.0 { map(&reach, bowl) } else { Vec::new() }, reach }
    }

    fn waves(&self, waves: &Waves) -> Vec<f32> {
        let along = heading(waves.direction).map(|v| v / waves.wavelength as f32);
        let mut rise = Pattern::new(self.seed, 0, waves.wavelength * 3.0).grid(self.xs, self.zs);
        for (row, &z) in rise.chunks_exact_mut(self.xs.len()).zip(self.zs) {
            for (rise, &x) in row.iter_mut().zip(self.xs) {
                let phase = x * along[0] + z * along[1] + *rise * waves.roughness as f32 * 1.5;
                *rise = waves.amplitude as f32 * libm::sinf((phase - phase.floor()) * std::f32::consts::TAU);
            }
        }
        rise
    }

    fn noise(&self, noise: &Noise) -> Vec<f32> {
        let (mut rise, mut row) = (vec![0.0; self.window.len()], vec![0.0; self.xs.len()]);
        let weights =
            || std::iter::successors(Some(1.0), |weight| Some(weight * noise.gain)).take(noise.octaves as usize);
        let total: f64 = weights().sum();
        for (octave, weight) in (0..).zip(weights()) {
            let pattern = Pattern::new(
                self.seed,
                noise.seed.wrapping_mul(16).wrapping_add(octave),
                noise.wavelength / f64::from(1 << octave),
            );
            let amplitude = (noise.amplitude * weight / total) as f32;
            for (rise, &z) in rise.chunks_exact_mut(self.xs.len()).zip(self.zs) {
                match noise.kind {
                    NoiseKind::Cellular => pattern.cellular_row(self.xs, z, &mut row),
                    _ => pattern.row(self.xs, z, &mut row),
                }
                let pairs = rise.iter_mut().zip(&row);
                let fold = |value: &f32| smaller(value.abs() * 1.6, 1.0);
                match noise.kind {
                    NoiseKind::Fbm | NoiseKind::Cellular => pairs.for_each(|(rise, value)| *rise += amplitude * value),
                    NoiseKind::Billow => pairs.for_each(|(rise, value)| *rise += amplitude * fold(value)),
                    NoiseKind::Ridged => {
                        pairs.for_each(|(rise, value)| *rise += amplitude * (1.0 - fold(value)) * (1.0 - fold(value)))
                    }
                }
            }
        }
        rise
    }

    fn sculpt(&self, sculpt: &Sculpt, halo: i32) -> Effect {
        let (radius, falloff, amount) = (sculpt.radius as f32, sculpt.falloff as f32, sculpt.amount as f32);
        let piled = |sign: f32| {
            stroke::dabs(&sculpt.points, radius, falloff, [self.xs, self.zs], |sum, dab| sum + sign * amount * dab)
        };
        let pull = || {
            stroke::dabs(&sculpt.points, radius, falloff, [self.xs, self.zs], |sum, dab| {
                sum + (1.0 - sum) * saturate(amount) * dab
            })
        };
        let raised = |mut rise: Vec<f32>| {
            rise.iter_mut().zip(self.heights()).for_each(|(rise, height)| *rise += height);
            Effect::Heights(rise)
        };
        match sculpt.tool {
            SculptTool::Raise => raised(piled(1.0)),
            SculptTool::Lower => raised(piled(-1.0)),
            SculptTool::Roughen => {
                let bumps = self.noise(&Noise {
                    amplitude: 2.0,
                    wavelength: sculpt.radius / 2.0,
                    octaves: 3,
                    ..Noise::default()
                });
                raised(piled(1.0).iter().zip(bumps).map(|(weight, bump)| weight * bump).collect())
            }
            SculptTool::Flatten => self.toward(std::iter::repeat(sculpt.height as f32), &pull()),
            SculptTool::Smooth => self.toward(self.blurred(halo).into_iter(), &pull()),
        }
    }

    /// The ground under a tent filter. Every sum runs in the same order, wherever the window starts.
    fn blurred(&self, halo: i32) -> Vec<f32> {
        let source = self.ground.extract(self.window.grow(halo));
        let (wide, width) = (source.window.width, self.window.width);
        let taps: Vec<f32> =
            (-halo..=halo).map(|tap| (halo + 1 - tap.abs()) as f32 / ((halo + 1) * (halo + 1)) as f32).collect();
        let mut out = vec![0.0; self.window.len()];
        for (z, out) in out.chunks_exact_mut(width).enumerate() {
            let mut column_sums = vec![0.0; wide];
            for (tap, weight) in taps.iter().enumerate() {
                column_sums
                    .iter_mut()
                    .zip(&source.values[(z + tap) * wide..])
                    .for_each(|(sum, height)| *sum += weight * height);
            }
            for (tap, weight) in taps.iter().enumerate() {
                out.iter_mut().zip(&column_sums[tap..]).for_each(|(sum, height)| *sum += weight * height);
            }
        }
        out
    }
}

/// Interpolates, giving exactly `a` at 0 and exactly `b` at 1.
#[inline]
pub(crate) fn blend(a: f32, b: f32, t: f32) -> f32 {
    if t == 1.0 { b } else { lerp(a, b, t) }
}

fn terraced(terrace: &Terrace, height: f32) -> f32 {
    let steps = height / terrace.step as f32;
    let riser = 1.0 - 0.9 * terrace.sharpness as f32;
    (steps.floor() + ease((steps - steps.floor() - 0.5) / riser + 0.5)) * terrace.step as f32
}
