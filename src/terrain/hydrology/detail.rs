//! From the skeleton down to full resolution, a level at a time.
//!
//! Each level interpolates the one above and adds one octave of detail, steered by the slope so far. So gullies
//! branch as they get finer, all octaves together cost a third more than the last, and a coarse level is the fine
//! one less what it could not show.

use super::geology::{Beds, Gullies, Texture};
use super::skeleton::{Eroded, Land, SETTLED};
use crate::foundation::math::{INTEGER_BITS, ease, hash, larger, lerp, saturate, smaller, smoothstep};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::grid::raster::tabulate;
use crate::terrain::grid::refine::{double, interpolate, parent};

/// Samples from one gully to the next.
const WAVELENGTH: f32 = 6.0;

/// What is added to the skeleton.
pub(super) struct Detail {
    seed: u32,
    amount: f32,
    grain: Grain,
    /// How many of the finest levels get an octave.
    pub levels: u32,
    /// Absent until the skeleton is drained, and in a model.
    pub gullies: Option<Gullies>,
}

enum Grain {
    /// The same gullies, crags and bumps at every level.
    Model {
        hardness: f32,
        /// From 0 where sediment buries all detail to 1 on bare ground.
        bare: Field,
    },
    TrueToScale(Texture),
}

impl Detail {
    pub fn new(land: &Land, eroded: &Eroded, amount: f32, beds: Option<Beds>) -> Self {
        let grain = if !land.is_model() {
            Grain::TrueToScale(Texture::new(land, eroded, amount, beds))
        } else {
            let bare = tabulate(eroded.heights.window, |i| saturate(1.0 - eroded.sediment.values[i] / SETTLED));
            Grain::Model { hardness: land.params.hardness as f32, bare }
        };
        Self { seed: land.seed, amount, grain, levels: u32::MAX, gullies: None }
    }

    /// The ground of any window finer than the skeleton.
    pub fn heights(&self, lattice: &Lattice, skeleton: &Field, window: Window) -> Field {
        let mut field = self.refined(lattice, skeleton, window);
        let is_coarser = |gullies: &&Gullies| (gullies.level() + 1..skeleton.window.level).contains(&window.level);
        if let Some(gullies) = self.gullies.as_ref().filter(is_coarser) {
            gullies.draw(lattice, &mut field);
        }
        field
    }

    /// The ground that the next finer level starts from.
    fn refined(&self, lattice: &Lattice, skeleton: &Field, window: Window) -> Field {
        if window.level >= skeleton.window.level.min(self.levels) || self.amount == 0.0 {
            return interpolate(skeleton, window);
        }
        let wide = Window { width: window.width.next_multiple_of(8), ..window }.grow(1);
        let mut field = self.add(lattice, &double(&self.refined(lattice, skeleton, parent(wide)), wide), window);
        if let Some(gullies) = self.gullies.as_ref().filter(|gullies| gullies.level() == window.level) {
            gullies.draw(lattice, &mut field);
        }
        field
    }

    /// Adds this level's octave. `ground` reaches one sample past `window`, or farther to the east.
    pub fn add(&self, lattice: &Lattice, ground: &Field, window: Window) -> Field {
        let inner = ground.window.grow(-1);
        let spacing = lattice.spacing(window.level) as f32;
        let seed = hash(self.seed, window.level as i32, 72);
        // Each level's cells are turned differently, and none with the grid.
        let (sin, cos) = libm::sincosf(0.35 + 0.83 * window.level as f32);
        let rills = Octave {
            seed,
            turn: [cos, sin].map(|v| v / (1.3 * WAVELENGTH)),
            per_rise: 0.5 / spacing,
            gully: self.amount * spacing * lerp(0.275, 0.5, smoothstep(1.0, 6.0, spacing)),
            soil: 1.0,
            crag: 0.0,
            bump: 0.0,
        };
        match &self.grain {
            Grain::Model { hardness, bare } => {
                let soil = smoothstep(0.0, 12.0, spacing) * 0.7 + 0.1;
                let crag = self.amount * spacing * hardness * 1.6;
                let bump = self.amount * smaller(spacing, 1.0 + 0.1 * spacing) * 0.2;
                Octave { soil, crag, bump, ..rills }.add(ground, &bare.spread(inner), window)
            }
            Grain::TrueToScale(texture) => {
                let mut field = rills.add(ground, &vec![1.0; inner.len()], window);
                texture.apply(lattice, ground, &mut field);
                field
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Octave {
    seed: u32,
    turn: [f32; 2],
    per_rise: f32,
    /// The depth of gullies in rock, per unit of slope.
    gully: f32,
    /// The share of that which shows through soil.
    soil: f32,
    /// The height of steps in rock.
    crag: f32,
    /// The height of bumps on any ground.
    bump: f32,
}

impl Octave {
    /// `bare` covers all of `ground` but its border.
    fn add(self, ground: &Field, bare: &[f32], window: Window) -> Field {
        let inner = ground.window.grow(-1);
        let (mut values, mut row) = (Vec::with_capacity(window.len()), vec![0.0; inner.width]);
        for (z, bare) in (inner.z..inner.end()[1]).zip(bare.chunks_exact(inner.width)) {
            let rows = [z - 1, z, z + 1].map(|z| ground.row(ground.window, z));
            vectorized!({ self.row(rows, bare, [inner.x, z], &mut row) });
            values.extend_from_slice(&row[..window.width]);
        }
        Field { window, values }
    }

    /// Each corner of a random lattice sends out a zigzag wave across the slope, so that its creases run downhill.
    #[inline(always)]
    fn row(self, [north, here, south]: [&[f32]; 3], bare: &[f32], [first, z]: [i32; 2], out: &mut [f32]) {
        let (count, [cos, sin]) = (out.len(), self.turn);
        let (north, south, bare) = (&north[1..][..count], &south[1..][..count], &bare[..count]);
        let (west, east, here) = (&here[..count], &here[2..][..count], &here[1..][..count]);
        for i in 0..count {
            let (dx, dz) = ((east[i] - west[i]) * self.per_rise, (south[i] - north[i]) * self.per_rise);
            let slope = (dx * dx + dz * dz).sqrt();
            let scale = 1.3 * 1.3 * WAVELENGTH / (slope + 0.02);
            let across = [(-dz * cos - dx * sin) * scale, (dx * cos - dz * sin) * scale];

            let (x, z) = ((first + i as i32) as f32, z as f32);
            let (u, v) = (x * cos - z * sin, x * sin + z * cos);
            let (column, row) = (u.floor(), v.floor());
            let (u, v) = (u - column, v - row);
            let key = (column + INTEGER_BITS)
                .to_bits()
                .wrapping_mul(0x9e37_79b1)
                .wrapping_add((row + INTEGER_BITS).to_bits().wrapping_mul(0x85eb_ca77))
                .wrapping_add(self.seed);
            // The steps below are the two multipliers and their sum, so each gives a neighbouring corner's key.
            let corner = |step: u32, u: f32, v: f32| {
                let bits = key.wrapping_add(step);
                let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
                let draw = |shift: u32| ((bits >> shift) & 255) as i32 as f32 * (1.0 / 255.0);
                let phase = (u * across[0] + v * across[1]) * (0.55 + 0.6 * draw(8)) + draw(24);
                [(phase - phase.floor() - 0.5).abs() * 2.0 - 0.5, draw(16) - 0.5]
            };
            let (a, b) = (corner(0, u, v), corner(0x9e37_79b1, u - 1.0, v));
            let (c, d) = (corner(0x85eb_ca77, u, v - 1.0), corner(0x2423_4428, u - 1.0, v - 1.0));
            let (s, t) = (u * u * (3.0 - 2.0 * u), v * v * (3.0 - 2.0 * v));
            let wave = lerp(lerp(a[0], b[0], s), lerp(c[0], d[0], s), t);
            let noise = lerp(lerp(a[1], b[1], s), lerp(c[1], d[1], s), t);

            let rock = ease((slope - 0.6) * 2.2) * bare[i];
            let gully = self.gully * smaller(slope, 1.3) * lerp(self.soil * (0.35 + 0.65 * bare[i]), 1.0, rock);
            // A sharp step where the noise changes sign breaks a face into blocks and ledges.
            let ledge = smaller(larger(noise * 5.0, -0.5), 0.5) - noise;
            let bump = self.bump * (0.55 + 1.8 * smaller(slope, 0.7));
            out[i] = here[i] + wave * gully * (1.0 + noise) + ledge * rock * self.crag + noise * bump;
        }
    }
}
