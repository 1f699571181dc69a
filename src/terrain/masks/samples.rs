//! Everything that masks can ask about a grid of places.

use std::cell::OnceCell;

use super::BiomeMask;
use crate::foundation::math::slope_degrees;
use crate::foundation::simd::vectorized;
use crate::terrain::Terrain;
use crate::terrain::climate::{Local, LocalClimate};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::terrain::noise::pattern::Pattern;
use crate::terrain::pictures::Pictures;

/// What holds for the whole world.
#[derive(Clone, Copy)]
pub(crate) struct MaskContext<'a> {
    pub lattice: &'a Lattice,
    pub seed: u32,
    /// The heights of altitude 0 and 1.
    pub altitudes: [f32; 2],
    /// The natural ground's curvature over the whole world. Without it, curvature is measured between neighbours.
    pub curvature: Option<&'a Field>,
    pub climate: Option<&'a LocalClimate>,
    /// The sea's level.
    pub sea: Option<f32>,
    pub biomes: &'a [BiomeMask],
    pub pictures: &'a Pictures,
    /// Whose materials lie on the ground, once it has any.
    pub terrain: Option<&'a Terrain>,
    /// Whether the ground is as it was before `edits`.
    pub is_natural: bool,
}

impl<'a> MaskContext<'a> {
    /// What is known before there is any water or climate.
    pub fn early(lattice: &'a Lattice, seed: u32, altitudes: [f32; 2], pictures: &'a Pictures) -> Self {
        Self {
            lattice,
            seed,
            altitudes,
            curvature: None,
            climate: None,
            sea: None,
            biomes: &[],
            pictures,
            terrain: None,
            is_natural: true,
        }
    }
}

/// Water at each sample.
#[derive(Clone, Default)]
pub(crate) struct Water {
    /// Metres above the surface of the nearest water, negative under it. It is continuous across a shore, and grows
    /// with distance from it up to [`Water::DRY`], so ground behind a bank is never negative.
    pub shore: Vec<f32>,
    /// `shore` as it would be if edits moved no water, where the world's materials and plants go by that.
    pub natural_shore: Option<Vec<f32>>,
    /// The surface's velocity `[x, z]` in metres a second.
    pub current: Vec<[f32; 2]>,
    /// Drained area on a logarithmic scale, 0 to 1.
    pub flow: Vec<f32>,
    /// 0 to 1.
    pub wetness: Vec<f32>,
    /// 0 to 1.
    pub sediment: Vec<f32>,
    /// The hardness of the bed of rock, 0 to 1. Absent without `geology`.
    pub strata: Option<Vec<f32>>,
    /// 0 to 1. Absent without `climate`.
    pub snow: Option<Vec<f32>>,
    /// Over 0.5 on a glacier, and 0.25 on the ground that it has lately left. Absent without `glaciers`.
    pub ice: Option<Vec<f32>>,
    /// Over 0.5 among dunes. Absent without `dunes`.
    pub sand: Option<Vec<f32>>,
}

impl Water {
    /// The `shore` of ground far from any water.
    pub const DRY: f32 = 8.0;

    /// The `shore` that materials and plants go by.
    pub fn shore_for_rules(&self) -> &[f32] {
        self.natural_shore.as_ref().unwrap_or(&self.shore)
    }

    /// What masks find at `count` samples of a world with no water.
    pub fn dry(count: usize) -> Self {
        let [flow, wetness, sediment] = [(); 3].map(|()| vec![0.0; count]);
        Self {
            shore: vec![Self::DRY; count],
            current: vec![[0.0; 2]; count],
            flow,
            wetness,
            sediment,
            ..Self::default()
        }
    }
}

/// Measures at every crossing of `xs` and `zs`, in rows from north to south.
pub(crate) struct GroundSamples<'a> {
    pub context: MaskContext<'a>,
    pub xs: Vec<f32>,
    pub zs: Vec<f32>,
    /// Metres between the height samples that the measures come from.
    pub spacing: f32,
    pub heights: Vec<f32>,
    /// Rise per metre along x, and along z.
    pub gradient: [Vec<f32>; 2],
    /// Absent in a world without hydrology.
    pub water: Option<Water>,
    /// 1 on a road, 0.5 at its edge, and 0 past its shoulder. Absent where there is none.
    pub road: Option<Vec<f32>>,
    /// The same for trails.
    pub trail: Option<Vec<f32>>,
    altitude: OnceCell<Vec<f32>>,
    slope: OnceCell<Vec<f32>>,
    curvature: OnceCell<Vec<f32>>,
    ragged: OnceCell<[Vec<f32>; 2]>,
    materials: OnceCell<Vec<u8>>,
    pub(super) climatic: Climatic,
}

/// The measures that `climatic.rs` works out when they are first asked for.
#[derive(Default)]
pub(super) struct Climatic {
    pub local: OnceCell<Option<Local<Vec<f32>>>>,
    pub warmth: OnceCell<Vec<f32>>,
    pub moisture: OnceCell<Vec<f32>>,
    pub snow: OnceCell<Vec<f32>>,
    pub above_sea: OnceCell<Vec<f32>>,
    pub biomes: OnceCell<Vec<Vec<f32>>>,
}

/// The column and row indices of every sample of a window.
pub(crate) fn every_sample(window: Window) -> [Vec<i32>; 2] {
    [0, 1].map(|axis| (window.first()[axis]..window.end()[axis]).collect())
}

impl<'a> GroundSamples<'a> {
    /// Measures some columns and rows of `field`, which must reach one sample past them.
    pub fn new(context: MaskContext<'a>, field: &Field, [columns, rows]: &[Vec<i32>; 2]) -> Self {
        let (window, lattice) = (field.window, context.lattice);
        let spacing = lattice.spacing(window.level) as f32;
        let count = columns.len() * rows.len();
        let (mut heights, mut dx, mut dz) =
            (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
        let mut bends = Vec::new();
        let offsets: Vec<usize> = columns.iter().map(|&x| (x - window.x) as usize).collect();
        let (half, contiguous) = (0.5 / spacing, offsets.windows(2).all(|pair| pair[1] == pair[0] + 1));
        for &z in rows {
            let [north, here, south] = [z - 1, z, z + 1].map(|z| field.row(window, z));
            if let (true, Some(&first)) = (contiguous, offsets.first()) {
                heights.extend_from_slice(&here[first..][..offsets.len()]);
                dx.extend(
                    here[first + 1..][..offsets.len()].iter().zip(&here[first - 1..]).map(|(e, w)| (e - w) * half),
                );
                dz.extend(south[first..][..offsets.len()].iter().zip(&north[first..]).map(|(s, n)| (s - n) * half));
            } else {
                heights.extend(offsets.iter().map(|&x| here[x]));
                dx.extend(offsets.iter().map(|&x| (here[x + 1] - here[x - 1]) * half));
                dz.extend(offsets.iter().map(|&x| (south[x] - north[x]) * half));
            }
            if context.curvature.is_none() {
                bends.extend(
                    offsets.iter().map(|&x| bend(here[x], [here[x - 1], here[x + 1], north[x], south[x]], spacing)),
                );
            }
        }
        let positions = |axis, indices: &[i32]| {
            indices.iter().map(|&i| lattice.line(axis, i64::from(i) << window.level) as f32).collect()
        };
        Self {
            context,
            xs: positions(0, columns),
            zs: positions(1, rows),
            spacing,
            heights,
            gradient: [dx, dz],
            water: None,
            road: None,
            trail: None,
            altitude: OnceCell::new(),
            slope: OnceCell::new(),
            curvature: if context.curvature.is_none() { bends.into() } else { OnceCell::new() },
            ragged: OnceCell::new(),
            materials: OnceCell::new(),
            climatic: Climatic::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.heights.len()
    }

    pub fn bounds(&self) -> Rect {
        Rect::of_lines(&self.xs, &self.zs)
    }

    /// 0 at the world's lowest ground and 1 at its highest.
    pub fn altitude(&self) -> &[f32] {
        let [low, high] = self.context.altitudes;
        let scale = 1.0 / (high - low).max(1e-3);
        self.altitude.get_or_init(|| self.heights.iter().map(|height| (height - low) * scale).collect())
    }

    /// In degrees.
    pub fn slope(&self) -> &[f32] {
        self.slope.get_or_init(|| {
            let mut slope = vec![0.0; self.len()];
            vectorized!({
                for (slope, (dx, dz)) in slope.iter_mut().zip(self.gradient[0].iter().zip(&self.gradient[1])) {
                    *slope = slope_degrees((dx * dx + dz * dz).sqrt());
                }
            });
            slope
        })
    }

    pub fn curvature(&self) -> &[f32] {
        let resample = |whole: &Field| whole.resample(self.context.lattice, &self.xs, &self.zs);
        self.curvature.get_or_init(|| self.context.curvature.map(resample).unwrap_or_default())
    }

    /// The id of the material that shows.
    pub fn materials(&self) -> &[u8] {
        self.materials
            .get_or_init(|| self.context.terrain.map(|terrain| terrain.ids_and_colors(self).0).unwrap_or_default())
    }

    pub fn curvature_mut(&mut self) -> &mut [f32] {
        self.curvature();
        self.curvature.get_mut().expect("it has just been measured")
    }

    /// Noise that breaks up the edges of bands, about -1 to 1: a broad mix for heights, and a fine one for the rest.
    pub fn ragged(&self) -> &[Vec<f32>; 2] {
        self.ragged.get_or_init(|| {
            // 80, 20 and 5 m suit 130 m of relief, and taller mountains need broader wobbles.
            let [low, high] = self.context.altitudes;
            let broad = 80.0 * f64::from((high - low) / 130.0).max(1.0).sqrt();
            let octave = |salt, wavelength: f64| match wavelength > f64::from(self.spacing) {
                true => Pattern::new(self.context.seed, salt, wavelength).grid(&self.xs, &self.zs),
                false => vec![0.0; self.len()],
            };
            let (mut large, mut middle, small) =
                (octave(900, broad), octave(901, (5.0 * broad).sqrt()), octave(902, 5.0));
            for ((large, middle), small) in large.iter_mut().zip(&mut middle).zip(small) {
                (*large, *middle) =
                    (0.9 * *large + 0.5 * *middle + 0.25 * small, 0.4 * *large + 0.8 * *middle + 0.6 * small);
            }
            [large, middle]
        })
    }
}

/// The change of gradient over 10 m at a sample, given its four neighbours `reach` metres away.
pub(crate) fn bend(height: f32, [west, east, north, south]: [f32; 4], reach: f32) -> f32 {
    ((height - west) + (height - east) + (height - north) + (height - south)) * (10.0 / (reach * reach))
}
