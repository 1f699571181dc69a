//! What masks can ask of a watershed.

use super::geology::snow;
use super::{Reflow, Surface, Watershed};
use crate::foundation::math::{ease, larger, lerp, smoothstep};
use crate::terrain::masks::samples::GroundSamples;
use crate::terrain::{Field, Rect, Water};
use crate::world::Climate;

/// The metres above the natural ground between which an edit's ground loses the cover that lay there.
const RAISED: [f32; 2] = [20.0, 80.0];

impl Watershed {
    /// Each measure of `water` that is read from a field of the skeleton, with that field.
    pub fn fields<'a>(&'a self, water: &'a mut Water) -> impl Iterator<Item = (&'a mut Vec<f32>, &'a Field)> {
        let Water { shore: _, current: _, natural_shore: _, strata: _, flow, wetness, sediment, snow, ice, sand } =
            water;
        let optional = [
            (snow, self.snow.as_ref()),
            (ice, self.eroded.ice.as_ref()),
            (sand, self.dunes.as_ref().map(|it| &it.sand)),
        ];
        let optional = optional
            .into_iter()
            .filter_map(|(measure, field)| field.map(|field| (measure.get_or_insert_default(), field)));
        [(flow, &self.flow), (wetness, &self.wetness), (sediment, &self.eroded.sediment)].into_iter().chain(optional)
    }

    /// The height at which the column of beds starts, in a world with geology.
    pub fn bedding(&self) -> Option<&Field> {
        self.beds.as_ref().map(|beds| &beds.datum)
    }

    /// With `reflow` the heights are those of the edited ground.
    pub fn water(&self, reflow: Option<&Reflow>, xs: &[f32], zs: &[f32], heights: &[f32], blur: f32) -> Water {
        let natural = || self.surface(xs, zs, heights, blur);
        let Surface { shore, current } = reflow.map_or_else(natural, |it| it.surface(self, xs, zs, heights, blur));
        let natural_shore = reflow.filter(|reflow| !reflow.has_beds).map(|_| natural().shore);
        let strata = self.beds.as_ref().map(|beds| beds.hardness(&self.lattice, xs, zs, heights, blur));
        let mut water = Water { shore, current, natural_shore, strata, ..Water::default() };
        for (measure, field) in self.fields(&mut water) {
            *measure = field.resample(&self.lattice, xs, zs);
        }
        for (wetness, shore) in water.wetness.iter_mut().zip(water.natural_shore.as_ref().unwrap_or(&water.shore)) {
            *wetness = larger(*wetness, ease(1.0 - shore / 5.0));
        }
        water
    }

    /// Gives the samples in some `places` that stand well above the natural ground the cover of their new height.
    pub fn cover_anew(&self, climate: Option<&Climate>, places: &[Rect], samples: &mut GroundSamples) {
        let GroundSamples { xs, zs, heights, gradient: [east, south], water: Some(water), .. } = samples else {
            return;
        };
        let (natural, snowfall) = (self.eroded.heights.resample(&self.lattice, xs, zs), climate.map(snow::snowfall));
        let is_within =
            |&i: &usize| places.iter().any(|it| it.contains(xs[i % xs.len()].into(), zs[i / xs.len()].into()));
        for i in (0..heights.len()).filter(is_within) {
            let raised = smoothstep(RAISED[0], RAISED[1], heights[i] - natural[i]);
            let old = [&mut water.flow, &mut water.wetness, &mut water.sediment].into_iter().chain(&mut water.ice);
            old.for_each(|measure| measure[i] *= 1.0 - raised);
            if let Some((cover, snowfall)) = water.snow.as_mut().zip(snowfall.as_ref()) {
                let slope = (east[i] * east[i] + south[i] * south[i]).sqrt();
                cover[i] = lerp(cover[i], snow::lying(snowfall(heights[i], [east[i], south[i]]), slope), raised);
            }
        }
    }
}
