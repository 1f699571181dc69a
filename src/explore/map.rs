//! The overview of a world.

use glam::DVec2;

use super::Presentation;
use crate::Terrain;
use crate::foundation::Monitor;
use crate::foundation::math::{larger, lerp};
use crate::terrain::{Field, Lattice, Window, every_sample};

/// A picture of the whole world from above, north up. It is the same at every quality, so views are chosen on it.
pub(crate) struct Map {
    pub window: Window,
    pub colors: Vec<[u8; 3]>,
    /// The same with no hill shading.
    pub unlit: Vec<[u8; 3]>,
    /// Whether each sample is under water.
    pub wet: Vec<bool>,
    /// The share of the forest's full density at each.
    pub wooded: Vec<f32>,
    pub heights: Field,
    pub range: [f32; 2],
}

/// The whole world within a number of samples and, however long and thin it is, within any adapter's textures.
pub(super) fn overall(lattice: &Lattice, samples: usize) -> Window {
    const LONGEST: usize = 2048;
    let fits = |window: &Window| window.width.max(window.height) <= LONGEST;
    (lattice.level_within(samples)..).map(|level| lattice.whole(level)).find(fits).expect("each level is half the last")
}

impl Map {
    /// Once `monitor` is cancelled it soon ends, with a picture that means nothing.
    pub fn new(terrain: &Terrain, presentation: &Presentation, samples: usize, monitor: &Monitor) -> Self {
        let lattice = terrain.lattice();
        let window = overall(lattice, samples);
        let samples =
            terrain.measure(&terrain.heights_unless_cancelled(window.grow(1), monitor), &every_sample(window));
        let wet: Vec<bool> =
            (0..samples.len()).map(|i| samples.water.as_ref().is_some_and(|water| water.shore[i] < 0.0)).collect();
        let wooded = match terrain.document().forest {
            Some(_) => terrain.scatter_mask(&terrain.scatter_layers()[0], &samples),
            None => vec![0.0; samples.len()],
        };
        let natural = || {
            let planes = terrain.ids_and_colors(&samples).1;
            let color = |i: usize| {
                let wooded = wooded[i].sqrt() * 0.85;
                let land = [0, 1, 2].map(|channel| lerp(planes[channel][i], [48.0, 76.0, 44.0][channel], wooded) as u8);
                if wet[i] { [62, 112, 150] } else { land }
            };
            (0..samples.len()).map(color).collect()
        };
        let mut colors =
            presentation.overlay.as_ref().and_then(|overlay| overlay.colors(terrain, &samples)).unwrap_or_else(natural);
        let unlit = colors.clone();
        // Lit from the north-west, as maps are.
        for (i, color) in colors.iter_mut().enumerate().filter(|(i, _)| !wet[*i]) {
            let (dx, dz) = (samples.gradient[0][i], samples.gradient[1][i]);
            let light = 0.45 + 0.75 * larger((1.0 + 0.8 * (dx + dz)) / (1.0 + dx * dx + dz * dz).sqrt(), 0.0).min(1.3);
            *color = color.map(|channel| (f32::from(channel) * light) as u8);
        }
        let heights = Field { window, values: samples.heights };
        let [low, high] = heights.range();
        Self { window, colors, unlit, wet, wooded, heights, range: [low, larger(high, low + 1.0)] }
    }

    /// The sample nearest to a place.
    pub fn index_at(&self, lattice: &Lattice, at: DVec2) -> usize {
        let [x, z] = [0, 1].map(|axis| (lattice.index(axis, at[axis], self.window.level) + 0.5) as usize);
        z.min(self.window.height - 1) * self.window.width + x.min(self.window.width - 1)
    }
}
