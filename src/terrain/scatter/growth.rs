//! Gives each placed instance its size, turn and species, a tray of them at a time.

use crate::foundation::math::{ease, larger, lerp, mix};
use crate::foundation::simd::vectorized;
use crate::terrain::masks::samples::MaskContext;
use crate::terrain::scatter::Instance;
use crate::terrain::scatter::habitat::{Population, ScatterLayer};

const TRAY: usize = 64;
/// The altitude below the tree line over which trees shrink to half their size.
const STUNTING: f32 = 0.07;
/// Trees that have less than this share of their full size there are misshapen too.
const STUNTED: f32 = 0.75;
/// Trees are in a stand where their crowns add up to this share of the ground.
const CLOSED: f32 = 0.3;

/// The kind of place that a tree has grown in, which shapes it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Site {
    Open,
    Stand,
    TreeLine,
}

impl Site {
    /// The radius of a crown there, over that of one in the open.
    pub fn breadth(self) -> f32 {
        if self == Self::Stand { 0.8 } else { 1.0 }
    }
}

/// A place where something may stand.
pub(super) struct Seedling {
    /// On the ground.
    pub position: [f32; 3],
    pub bits: u32,
    pub rank: f32,
    /// Of its layer's full density, round it.
    pub share: f32,
    pub wetness: f32,
}

pub(super) struct Nursery<'a> {
    layer: &'a ScatterLayer,
    altitudes: [f32; 2],
    /// The altitude of the climate's tree line.
    tree_line: Option<f32>,
    count: usize,
    position: [[f32; TRAY]; 3],
    bits: [u32; TRAY],
    rank: [f32; TRAY],
    share: [f32; TRAY],
    wetness: [f32; TRAY],
}

impl<'a> Nursery<'a> {
    pub fn new(layer: &'a ScatterLayer, context: &MaskContext) -> Self {
        let altitudes @ [low, high] = context.altitudes;
        Self {
            layer,
            altitudes,
            tree_line: context.climate.map(|climate| (climate.params.tree_line as f32 - low) / (high - low)),
            count: 0,
            position: [[0.0; TRAY]; 3],
            bits: [0; TRAY],
            rank: [0.0; TRAY],
            share: [0.0; TRAY],
            wetness: [0.0; TRAY],
        }
    }

    /// Whether a seedling `stands` is a coin toss, so it is always written and only then counted, with no branch.
    #[inline(always)]
    pub fn offer(&mut self, seedling: Seedling, stands: bool, out: &mut Vec<Instance>) {
        let i = self.count % TRAY;
        [self.position[0][i], self.position[1][i], self.position[2][i]] = seedling.position;
        (self.bits[i], self.rank[i], self.wetness[i]) = (seedling.bits, seedling.rank, seedling.wetness);
        self.share[i] = seedling.share;
        self.count += usize::from(stands);
        if self.count == TRAY {
            self.grow(out);
        }
    }

    /// Moves the seedlings so far into `out`.
    pub fn grow(&mut self, out: &mut Vec<Instance>) {
        let (ends, turns, sink) = match &self.layer.population {
            Population::Objects(objects) => (objects.scale, objects.rotation, objects.sink),
            Population::Forest(forest) => ([forest.min_scale, forest.max_scale], [0.0, 360.0], forest.sink),
        };
        let (ends, turns) = (ends.map(|v| v as f32), turns.map(|degrees| degrees.to_radians() as f32));
        let (mut scale, mut rotation, mut pick, mut species) = ([0.0; TRAY], [0.0; TRAY], [0.0; TRAY], [0u32; TRAY]);
        let mut sites = [Site::Open; TRAY];
        vectorized!({
            for i in 0..TRAY {
                let bits = mix(self.bits[i]);
                let draw = |field: u32| ((bits >> (10 * field)) & 1023) as i32 as f32 / 1024.0;
                (scale[i], rotation[i], pick[i]) =
                    (lerp(ends[0], ends[1], draw(0) * draw(0)), lerp(turns[0], turns[1], draw(1)), draw(2));
            }
            if let Population::Forest(forest) = &self.layer.population {
                let ([low, high], lowest, line) =
                    (self.altitudes, forest.altitude_min as f32, self.tree_line.unwrap_or(forest.altitude_max as f32));
                let crowns = (self.layer.density * std::f64::consts::PI * forest.radius.powi(2)) as f32;
                for i in 0..TRAY {
                    let altitude = (self.position[1][i] - low) * (1.0 / (high - low));
                    let climb = (altitude - lowest) * (1.0 / larger(line - lowest, 1e-3));
                    let broadleaf = forest.broadleaf as f32 * ease(1.2 - 2.6 * climb + 1.2 * self.wetness[i]);
                    let pine = 0.08 + 0.5 * ease(1.5 * climb - 0.4 - self.wetness[i]);
                    species[i] = if pick[i] < broadleaf { 2 } else { u32::from(pick[i] > 1.0 - pine) };
                    let size = 0.5 + 0.5 * ease((line - altitude) * (1.0 / STUNTING));
                    let sheltered = if self.share[i] * crowns > CLOSED { Site::Stand } else { Site::Open };
                    (scale[i], sites[i]) = (scale[i] * size, if size < STUNTED { Site::TreeLine } else { sheltered });
                }
            }
        });
        out.extend((0..std::mem::take(&mut self.count).min(TRAY)).map(|i| Instance {
            position: [self.position[0][i], self.position[1][i] - sink as f32, self.position[2][i]],
            rotation_radians: rotation[i],
            scale: scale[i],
            species: species[i] as u8,
            site: sites[i],
            variety: (self.bits[i].wrapping_mul(0x9e37_79b9) >> 16) as u16,
            rank: self.rank[i],
        }));
    }
}
