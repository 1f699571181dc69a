//! The ground that everything else is laid on: generated noise and imported elevation.

use super::assets::AssetPaths;
use super::params::{choice, params};
use super::values::{MAX_HEIGHT, MAX_LENGTH};
use crate::formats::elevation::{ColorEncoding, Hints};

params! {
    /// Mountains from damped fractal noise. The same parameters give the same heights as three.js's `TerrainGenerator`.
    struct Fractal {
        /// Metres from the lowest possible valley to the highest possible peak, before `hydrology.relief` stretches them.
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
        /// Lowers the ground by this fraction of `heightScale`. It adds no water: `hydrology.seaLevel` does.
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
        /// The elevation file, relative to the world file; or a list or a folder of files that lie side by side.
        path: AssetPaths = AssetPaths::default();
        /// Keeps only the ground within [west, south, east, north], in the files' own coordinates.
        #[schemars(inner(range(min = -1e9, max = 1e9)))]
        crop: Option<[f64; 4]> = None;
        /// The world's cells along each of the file's, unless `tileSize`, `segments` or `tiles` is given.
        subdivide: u32 = 1, [1, 1024];
        /// Metres between the file's samples. Absent: what the file states; else it is fitted to `tileSize`; else a guess.
        cell_size: Option<f64> = None, [0.001, MAX_LENGTH / 100.0];
        /// For cells that are not square: their north-south size, as a multiple of `cellSize`.
        cell_aspect: f64 = 1.0, [0.001, 1000.0];
        /// The metres that black and white stand for in a grey image or r16 file, or 0 and 1 in a file of floats.
        #[schemars(inner(range(min = -MAX_HEIGHT, max = MAX_HEIGHT)))]
        height_range: Option<[f64; 2]> = None;
        /// Multiplies every height. 0.3048 turns feet into metres.
        scale: f64 = 1.0, [-1000.0, 1000.0];
        /// Metres added to every height, after `scale`.
        offset: f64 = 0.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The [columns, rows] of a raw file. Absent: it is square.
        #[schemars(inner(range(min = 2, max = 1_048_577)))]
        size: Option<[u32; 2]> = None;
        /// The byte order of a raw file. Absent: whichever gives smoother ground.
        byte_order: Option<ByteOrder> = None;
        /// Whether a raw file's 16-bit samples are signed. They are then metres.
        signed: bool = false;
        /// How a picture's colours stand for heights. Absent: guessed from the colours, with a warning if it has any.
        encoding: Option<Encoding> = None;
        /// A stored value that marks a missing sample, besides any that the file declares.
        no_data: Option<f64> = None, [-1e39, 1e39];
        /// Turns samples at exactly 0, and missing ones beside low ground, into a sea floor this many metres deep.
        sea_depth: Option<f64> = None, [0.0, MAX_HEIGHT];
        /// Smooths away the steps of an 8-bit file. No sample moves by more than half a step.
        smooth: bool = false;
        /// Whether the file's first row is its south edge, as in Unity's RAW files.
        south_first: bool = false;
    }
}

choice! {
    /// The order of the bytes of a raw file's samples.
    enum ByteOrder {
        /// Least significant first, as on Windows.
        Little,
        /// Most significant first.
        Big,
    }
}

choice! {
    /// How a picture's colours stand for heights.
    enum Encoding {
        /// Brightness, from black to white over `heightRange`.
        Gray,
        /// Mapbox Terrain-RGB: (65536 R + 256 G + B) / 10 − 10000 metres.
        TerrainRgb,
        /// Mapzen Terrarium: 256 R + G + B / 256 − 32768 metres.
        Terrarium,
    }
}

impl Heightmap {
    /// What the keys tell the reader. A file that states no cell size is fitted to a world of `fit_to` metres.
    pub fn hints(&self, fit_to: Option<[f64; 2]>) -> Hints {
        Hints {
            cell_size: self.cell_size.map(|size| [size, size * self.cell_aspect]),
            fit_to,
            height_range: self.height_range,
            transform: Some([self.scale, self.offset]),
            size: self.size,
            big_endian: self.byte_order.map(|order| order == ByteOrder::Big),
            encoding: self.encoding.map(|encoding| match encoding {
                Encoding::Gray => ColorEncoding::Grey,
                Encoding::TerrainRgb => ColorEncoding::TerrainRgb,
                Encoding::Terrarium => ColorEncoding::Terrarium,
            }),
            no_data: self.no_data,
            south_first: self.south_first,
            signed: self.signed,
            smooth: self.smooth,
            sea_depth: self.sea_depth,
            crop: self.crop,
            // A world on a finer grid than its file's is dressed, and has no use for the file's own coarse samples.
            exact: self.subdivide == 1,
        }
    }
}
