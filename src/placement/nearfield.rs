//! What is worked out only for the ground round the eye: its unevenness, what stands on it, and how thick its cover is.

use glam::{DVec2, Vec2, Vec3Swizzles};

use super::Building;
use super::ground::Ground;
use super::shelter::Shelter;
use super::thicket::Thicket;
use super::{Placement, Unevenness};
use crate::Terrain;
use crate::foundation::math::byte;
use crate::terrain::{Rect, Window, every_sample};

/// Samples of unevenness along its side, and the metres that they span.
pub(crate) const NEARFIELD_SIDE: usize = 512;
pub(crate) const NEARFIELD_SPAN: f32 = NEARFIELD_SIDE as f32 * Unevenness::SPACING;
/// The most rules of cover in one world.
pub(crate) const MOST_COVER: usize = 48;

pub(crate) struct Nearfield {
    pub bounds: Rect,
    pub unevenness: Unevenness,
    /// See [`Shelter::texels`].
    pub shelter: Vec<[u8; 2]>,
    pub thicket: Thicket,
    /// The samples that cover is measured on.
    pub window: Window,
    /// For each rule of cover, the share of its full density at each of those.
    pub densities: Vec<u8>,
}

impl Nearfield {
    pub fn around(placement: &Placement, terrain: &Terrain, middle: DVec2) -> Self {
        let (first, bounds, window) = Unevenness::square(terrain, middle, NEARFIELD_SIDE);
        let inside = terrain.lattice().rect(window);
        let heights = terrain.heights(window.grow(1).union(terrain.plot_window(inside, window.level)));
        let mut shelter = Shelter::open(DVec2::from(bounds.min).as_vec2(), NEARFIELD_SPAN);
        let props = placement.on(&terrain.plot(&heights, inside), 0.0).props;
        for prop in &props {
            shelter.add(prop, placement.catalogue.models[prop.model()].is_plant());
        }
        let samples = terrain.measure(&heights, &every_sample(window));
        let ground = Ground::new(terrain, &placement.catalogue, &samples);
        let places = samples.zs.iter().flat_map(|&z| samples.xs.iter().map(move |&x| Vec2::new(x, z)));
        let canopy: Vec<_> = places.clone().map(|place| shelter.canopy_at(place)).collect();
        let buildings = Building::among(
            &placement.catalogue,
            &super::props::on_markers(terrain, &placement.catalogue, inside).collect::<Vec<_>>(),
        );
        let is_built_on = |at: Vec2| buildings.iter().any(|it| it.heights_at(at.extend(0.0).xzy()).next().is_some());
        let built_on: Vec<_> = places.map(is_built_on).collect();
        let density = |rule: &super::Rule| {
            let weights = rule.weights(&samples, &ground, &canopy).into_iter().zip(&built_on);
            weights.map(|(weight, &is_built_on)| if is_built_on { 0 } else { byte(weight) })
        };
        Self {
            bounds,
            unevenness: Unevenness::on(placement, terrain, (window, &samples, &ground), &props, first, NEARFIELD_SIDE),
            shelter: shelter.texels(),
            thicket: Thicket::new((terrain, &placement.catalogue), bounds, (window, &samples), &props),
            window,
            densities: placement.cover.iter().flat_map(density).collect(),
        }
    }

    pub fn rules(&self) -> usize {
        self.densities.len() / self.window.len()
    }

    pub fn middle(&self) -> DVec2 {
        DVec2::from(self.bounds.min).midpoint(self.bounds.max.into())
    }
}
