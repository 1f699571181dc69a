//! Turns a mask into a weight for each sample.

mod climatic;
pub(super) mod region;
pub(super) mod samples;

use crate::foundation::math::{ease, heading, larger, slope_degrees};
use crate::foundation::simd::vectorized;
use crate::terrain::grid::lattice::Rect;
use crate::terrain::masks::region::Region;
use crate::terrain::masks::samples::{GroundSamples, Water};
use crate::terrain::noise::pattern::Pattern;
use crate::terrain::pictures::bounds_of;
use crate::world::{Band, BiomeName, Mask, Patches};

/// One of the world's biomes, and where it lies.
pub(crate) type BiomeMask = (BiomeName, Option<PreparedMask>);

/// A mask with its outline indexed, ready to be applied many times.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PreparedMask {
    /// Every condition but the outline.
    rules: Mask,
    region: Option<Region>,
}

impl PreparedMask {
    pub fn new(mask: &Mask) -> Self {
        Self { rules: Mask { circle: None, rectangle: None, polygon: None, ..mask.clone() }, region: Region::new(mask) }
    }

    /// The ground outside which its weight is 0.
    pub fn bounds(&self) -> Rect {
        let image = self.rules.image.iter().map(|image| bounds_of(&image.outline()));
        let limits = self.region.iter().map(|region| region.bounds).chain(image).filter(|_| !self.rules.invert);
        limits.fold(Rect::EVERYWHERE, Rect::intersect)
    }

    /// Takes out the outline, unless the mask is what lies outside it.
    pub fn take_region(&mut self) -> Option<Region> {
        self.region.take_if(|_| !self.rules.invert)
    }

    pub fn uses_altitude(&self) -> bool {
        self.rules.altitude.is_some() || self.rules.ragged > 0.0
    }

    /// Whether a sample's weight depends on the heights beside it.
    pub fn reads_neighbours(&self) -> bool {
        self.rules.slope.is_some() || self.rules.curvature.is_some() || self.rules.aspect.is_some()
    }

    /// Multiplies `weights` by the mask's.
    pub fn apply(&self, samples: &GroundSamples, weights: &mut [f32]) {
        if let Some(name) = &self.rules.biome {
            let Some(share) = samples.biome(name) else { return weights.fill(0.0) };
            weights.iter_mut().zip(share).for_each(|(weight, share)| *weight *= share);
        }
        if self.rules.invert {
            let mut inside = vec![1.0; weights.len()];
            apply_conditions(self, samples, &mut inside);
            weights.iter_mut().zip(inside).for_each(|(weight, inside)| *weight *= 1.0 - inside);
        } else {
            apply_conditions(self, samples, weights);
        }
    }

    /// Its weight at each sample.
    pub fn weights(&self, samples: &GroundSamples) -> Vec<f32> {
        let mut weights = vec![1.0; samples.len()];
        self.apply(samples, &mut weights);
        weights
    }
}

pub(crate) fn is_all_zero(weights: &[f32]) -> bool {
    weights.chunks(64).all(|group| group.iter().fold(0, |bits, weight| bits | weight.to_bits()) == 0)
}

/// Multiplies `weights` by how far each of `values` is within a band.
pub(crate) fn apply_band(band: &Band, values: &[f32], weights: &mut [f32]) {
    Ramp::new(band).apply(values, None, weights);
}

/// Applies each condition in turn, cheapest first, and stops once nothing is left.
fn apply_conditions(PreparedMask { rules: mask, region }: &PreparedMask, samples: &GroundSamples, weights: &mut [f32]) {
    if region.as_ref().is_some_and(|region| !region.bounds.grow(1.0).touches(samples.bounds())) {
        return weights.fill(0.0);
    }
    if let Some(image) = &mask.image {
        if !bounds_of(&image.outline()).touches(samples.bounds()) {
            return weights.fill(0.0);
        }
        samples.context.pictures.mask(image, &samples.xs, &samples.zs, weights);
    }
    for (_, cover) in [(mask.road, &samples.road), (mask.trail, &samples.trail)].into_iter().filter(|(on, _)| *on) {
        let Some(cover) = cover else { return weights.fill(0.0) };
        weights.iter_mut().zip(cover).for_each(|(weight, cover)| *weight *= cover);
    }

    let ragged = mask.ragged as f32;
    type Measure = for<'a> fn(&'a GroundSamples) -> Option<&'a [f32]>;
    // Each band, its measure, the value where the samples lack that measure, and which ragged noise it takes.
    let bands: [(&Option<Band>, Measure, f32, usize); 16] = [
        (&mask.shore, |samples| Some(samples.water.as_ref()?.shore_for_rules()), Water::DRY, 1),
        (&mask.flow, |samples| Some(&samples.water.as_ref()?.flow), 0.0, 1),
        (&mask.wetness, |samples| Some(&samples.water.as_ref()?.wetness), 0.0, 1),
        (&mask.sediment, |samples| Some(&samples.water.as_ref()?.sediment), 0.0, 1),
        (&mask.ice, |samples| samples.water.as_ref()?.ice.as_deref(), 0.0, 1),
        (&mask.sand, |samples| samples.water.as_ref()?.sand.as_deref(), 0.0, 1),
        (&mask.snow, |samples| Some(samples.snow()), 0.0, 1),
        (&mask.sea, |samples| samples.above_sea(), 1e9, 1),
        (&mask.warmth, |samples| Some(samples.warmth()), 0.0, 0),
        (&mask.moisture, |samples| Some(samples.moisture()), 0.0, 0),
        (&mask.shelter, |samples| Some(&samples.local()?.shelter), 0.5, 1),
        (&mask.strata, |samples| samples.water.as_ref()?.strata.as_deref(), 0.5, 1),
        (&mask.height, |samples| Some(&samples.heights), 0.0, 0),
        (&mask.altitude, |samples| Some(samples.altitude()), 0.0, 0),
        (&mask.slope, |samples| Some(samples.slope()), 0.0, 1),
        (&mask.curvature, |samples| Some(samples.curvature()), 0.0, 1),
    ];
    for (band, measure, absent, noise) in bands {
        let Some(band) = band else { continue };
        let ramp = Ramp::new(band);
        match measure(samples) {
            Some(values) => ramp.apply(values, (ragged > 0.0).then(|| (&samples.ragged()[noise][..], ragged)), weights),
            None => weights.iter_mut().for_each(|weight| *weight *= ramp.weight(absent, 0.0)),
        }
        if is_all_zero(weights) {
            return;
        }
    }

    if let Some(band) = &mask.aspect {
        apply_aspect(band, ragged, samples, weights);
    }
    if let Some(patches) = &mask.noise {
        apply_patches(patches, ragged, samples, weights);
    }
    if let Some(ids) = mask.materials.as_ref().filter(|_| !is_all_zero(weights)) {
        weights.iter_mut().zip(samples.materials()).for_each(|(weight, id)| *weight *= f32::from(ids.contains(id)));
    }
    if let Some(region) = region {
        for (row, &z) in weights.chunks_exact_mut(samples.xs.len().max(1)).zip(&samples.zs) {
            region.apply(&samples.xs, z, row);
        }
    }
}

/// A band of headings runs clockwise from `min` to `max`, through north if need be.
fn apply_aspect(band: &Band, ragged: f32, samples: &GroundSamples, weights: &mut [f32]) {
    let (from, to) = (band.min.unwrap_or(0.0), band.max.unwrap_or(360.0));
    if to - from >= 360.0 {
        return;
    }
    let half = (to - from).rem_euclid(360.0) / 2.0;
    let [east, south] = heading(from + half);
    let off_middle = |(dx, dz): (&f32, &f32)| {
        let (along, across) = (-dx * east - dz * south, (dx * south - dz * east).abs());
        let angle = slope_degrees(across / larger(along.abs(), 1e-9));
        if along > 0.0 { angle } else { 180.0 - angle }
    };
    let angles: Vec<f32> = samples.gradient[0].iter().zip(&samples.gradient[1]).map(off_middle).collect();
    let ramp = Ramp::new(&Band { min: None, max: Some(half), feather: band.feather });
    ramp.apply(&angles, (ragged > 0.0).then(|| (&samples.ragged()[1][..], ragged)), weights);
}

fn apply_patches(patches: &Patches, ragged: f32, samples: &GroundSamples, weights: &mut [f32]) {
    let mut values = Pattern::new(samples.context.seed, patches.seed, patches.size).grid(&samples.xs, &samples.zs);
    // The noise is bell-shaped; an S-curve evens it out, so that the threshold is the coverage.
    values.iter_mut().for_each(|value| *value = ease(0.5 + *value * 1.05));
    let edge = (patches.coverage - 0.5) * (1.001 + patches.feather) + 0.5;
    let ramp = Ramp::new(&Band { min: None, max: Some(edge), feather: patches.feather });
    ramp.apply(&values, (ragged > 0.0).then(|| (&samples.ragged()[1][..], ragged * 0.6)), weights);
}

struct Ramp {
    min: f32,
    max: f32,
    /// The reciprocal of the feather.
    steepness: f32,
    /// Where on the S-curve each end lies. With no feather, the ends are inside the band.
    middle: f32,
}

impl Ramp {
    fn new(band: &Band) -> Self {
        Self {
            min: band.min.unwrap_or(-1e20) as f32,
            max: band.max.unwrap_or(1e20) as f32,
            steepness: 1.0 / larger(band.feather as f32, 1e-9),
            middle: if band.feather > 0.0 { 0.5 } else { 1.0 },
        }
    }

    /// `shift` moves both ends, in feathers.
    #[inline(always)]
    fn weight(&self, value: f32, shift: f32) -> f32 {
        ease((value - self.min) * self.steepness + self.middle + shift)
            * ease((self.max - value) * self.steepness + self.middle - shift)
    }

    fn apply(&self, values: &[f32], noise: Option<(&[f32], f32)>, weights: &mut [f32]) {
        let (noise, amount) = noise.unwrap_or((values, 0.0));
        vectorized!({
            for (weight, (&value, &noise)) in weights.iter_mut().zip(values.iter().zip(noise)) {
                *weight *= self.weight(value, noise * amount);
            }
        });
    }
}

impl GroundSamples<'_> {
    /// A mask's weight at each place.
    pub fn weights(&self, mask: &Mask) -> Vec<f32> {
        PreparedMask::new(mask).weights(self)
    }
}

#[cfg(test)]
mod tests {

    use crate::tests::terrain;
    use crate::world::{Band, Mask};

    #[test]
    fn aspect_runs_clockwise_and_through_north() {
        let hill = terrain(r#"{ tileSize: 100, segments: 10, layers: [{ type: "mountain", radius: 50 }] }"#);
        let window = hill.lattice().whole(0);
        let samples = hill.samples(window);
        let sides = |min, max| {
            let weights = samples.weights(&Mask { aspect: Band::between(min, max, 0.0), ..Mask::default() });
            // North, east, south and west of the summit.
            [[5, 3], [7, 5], [5, 7], [3, 5]].map(|[x, z]| weights[z * window.width + x])
        };
        assert_eq!(sides(315.0, 45.0), [1.0, 0.0, 0.0, 0.0]);
        assert_eq!(sides(-45.0, 100.0), [1.0, 1.0, 0.0, 0.0]);
        assert_eq!(sides(80.0, 280.0), [0.0, 1.0, 1.0, 1.0]);
        assert_eq!(sides(0.0, 360.0), [1.0; 4]);
    }
}
