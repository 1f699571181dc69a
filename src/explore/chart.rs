//! A walker's map of the world, or of a part of it: its colours paled, with shaded relief and contours.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::Scene;
use crate::terrain::{Rect, Window};

const MOST_SAMPLES: usize = 1600 * 1600;
const PAPER: Vec3 = Vec3::new(246.0, 243.0, 228.0);
const WOOD: Vec3 = Vec3::new(172.0, 205.0, 150.0);
const WATER: Vec3 = Vec3::new(140.0, 190.0, 225.0);
const CONTOUR_INK: Vec3 = Vec3::new(140.0, 90.0, 45.0);
/// Every this many contours, one is bold.
const INDEX_CONTOUR: f32 = 5.0;

pub(crate) struct Chart {
    pub window: Window,
    pub colors: Vec<[u8; 3]>,
    /// Metres from one contour up to the next.
    pub interval: f32,
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `value`.
pub(crate) fn round_up(value: f32) -> f32 {
    let decade = 10f32.powf(value.log10().floor());
    [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|&round| round >= value).unwrap_or(10.0 * decade)
}

impl Chart {
    /// It is fine enough to be shown `pixels` wide.
    pub fn new(scene: &Scene, part: Rect, pixels: usize) -> Self {
        let (terrain, lattice, [low, high]) = (&scene.terrain, scene.terrain.lattice(), scene.relief.map.range);
        let mut windows = (0..).map(|level| lattice.covering(part, level));
        let window = windows
            .find(|window| window.len() <= MOST_SAMPLES.min(4 * pixels * pixels).max(64))
            .expect("each level is half the last");
        let share = (part.size()[0] / lattice.bounds().size()[0]) as f32;
        let samples = terrain.samples(window);
        let (ground, forest) = (terrain.ids_and_colors(&samples).1, terrain.document().forest.as_ref());
        let wooded = forest.map(|_| terrain.scatter_mask(&terrain.scatter_layers()[0], &samples));
        let (interval, spacing) = (round_up((high - low) / 24.0 * share.sqrt()), lattice.spacing(window.level) as f32);
        let color = |i: usize| {
            let own = Vec3::from_array(ground.each_ref().map(|plane| plane[i]));
            let land = PAPER.lerp(own * 1.1, 0.3).lerp(WOOD, wooded.as_ref().map_or(0.0, |mask| mask[i].sqrt() * 0.8));
            let gradient = Vec2::from_array(samples.gradient.each_ref().map(|plane| plane[i]));
            let light = (1.0 + 0.7 * gradient.element_sum()) / (1.0 + gradient.length_squared()).sqrt();
            // How much of a line `width` samples wide covers this one.
            let line = |interval: f32, width: f32| {
                let off = ((samples.heights[i] / interval + 0.5).rem_euclid(1.0) - 0.5).abs() * interval;
                (width - off / (gradient.length() * spacing).max(1e-4)).clamp(0.0, 1.0)
                    * f32::from(gradient != Vec2::ZERO)
            };
            let ink = (0.55 * line(interval, 1.2)).max(0.8 * line(interval * INDEX_CONTOUR, 1.9));
            let is_wet = samples.water.as_ref().is_some_and(|water| water.shore[i] < 0.0);
            let dry = (land * (0.74 + 0.24 * light.clamp(-0.3, 1.2))).lerp(CONTOUR_INK, ink);
            if is_wet { WATER } else { dry }.to_array().map(|channel| channel as u8)
        };
        Self { window, colors: (0..window.len()).into_par_iter().map(color).collect(), interval }
    }
}
