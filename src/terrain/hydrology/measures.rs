//! What masks can ask of a watershed.

use super::{Reflow, Surface, Watershed};
use crate::foundation::math::{ease, larger};
use crate::terrain::{Field, Water};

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
}
