//! The ground that everything else is laid on: generated noise and imported elevation.

use super::params::params;
use super::values::MAX_HEIGHT;

params! {
    /// Mountains from damped fractal noise. The same parameters give the same heights as three.js's `TerrainGenerator`.
    struct Fractal {
        /// Metres from the lowest possible valley to the highest possible peak.
        height_scale: f64 = 65.0, [0.0, MAX_HEIGHT];
        /// Mountains per metre. Smaller values give broader ranges.
        frequency: f64 = 0.01, [0.000_001, 10.0];
        /// Layers of ever finer detail.
        octaves: u32 = 5, [1, 16];
        /// How much finer each octave is than the last.
        lacunarity: f64 = 1.97, [1.0, 4.0];
        /// How much weaker each octave is than the last.
        gain: f64 = 0.5, [0.0, 1.0];
        /// Smooths steep ground and sharpens ridges. 0 is plain fractal noise.
        erosion: f64 = 0.7, [0.0, 20.0];
        /// Bends ridges and valleys sideways.
        warp: f64 = 0.35, [0.0, 10.0];
        /// Above 1, widens valleys and narrows peaks.
        valley_bias: f64 = 1.2, [0.05, 10.0];
        /// The fraction of `heightScale` that lies below height 0.
        sea_level: f64 = 0.15, [-1.0, 1.0];
        /// The steepest slope that loose rock holds, as rise over run.
        talus: f64 = 1.0, [0.0, 20.0];
        /// Rounds of rock sliding off slopes steeper than `talus`.
        talus_passes: u32 = 12, [0, 100];
    }
}

params! {
    /// Elevation read from a file. With `terrain` too, the two add.
    struct Heightmap {
        /// The elevation file, relative to the world file.
        path: String = String::new();
    }
}
