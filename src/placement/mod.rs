//! What stands where, in three sizes, and the small relief that it stands in. None of it depends on the quality.
//!
//! | | Placed | Promised |
//! |---|---|---|
//! | The world's trees and objects | By `terrain` | Kept for good |
//! | Decor: outcrops, logs and shrubs | By the same code, from a biome's rules | Stood on, and exported |
//! | Cover: grass, herbs and pebbles | On the GPU, from densities that the same kind of rule gives | Only seen |

mod buildings;
mod cliffs;
mod decor;
mod ground;
mod nearfield;
mod prop;
mod props;
mod roads;
mod rule;
mod shelter;
#[cfg(test)]
mod tests;
mod thicket;
mod unevenness;
mod warnings;
mod wayside;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};

pub(crate) use self::buildings::Building;
pub(crate) use self::nearfield::{MOST_COVER, NEARFIELD_SIDE, NEARFIELD_SPAN, Nearfield};
pub(crate) use self::prop::Prop;
pub(crate) use self::props::CROWD_PIXELS;
pub(crate) use self::roads::Stretch;
pub(crate) use self::rule::Rule;
pub(crate) use self::shelter::SHELTER_SIZE;
pub(crate) use self::thicket::{THICKET_HEIGHT, THICKET_SIZE};
pub(crate) use self::unevenness::{Unevenness, VERGE};
pub(crate) use self::warnings::model_warnings;
use self::wayside::Wayside;
use crate::Terrain;
use crate::catalogue::{Casting, Catalogue};
use crate::foundation::math::heading;
use crate::terrain::{Field, Plot, Population, Rect};
use crate::world::Stance;

/// The side in cells of the squares that decor is placed in, and the most of one kind that may stand on one.
const SQUARE_CELLS: f64 = 128.0;
const MOST_IN_SQUARE: f64 = 40_000.0;

/// The rules that hold in one world.
pub(crate) struct Placement {
    pub catalogue: Arc<Catalogue>,
    pub decor: Vec<Rule>,
    pub cover: Vec<Rule>,
    pub wayside: Wayside,
    /// The metres that no piece of decor exceeds in height, or in three times its radius.
    pub largest_decor: f32,
}

/// What stands on a plot.
#[derive(Default)]
pub(crate) struct Standing {
    pub props: Vec<Prop>,
    /// The share of the sky that a forest as thick as this one hides. Absent where the world has none.
    pub canopy: Option<Field>,
}

/// The way that the usual wind blows.
fn downwind(terrain: &Terrain) -> Vec2 {
    -Vec2::from(heading(terrain.document().climate.clone().unwrap_or_default().wind_from))
}

impl Placement {
    pub fn new(terrain: &Terrain, catalogue: Arc<Catalogue>) -> Self {
        let (document, square) = (terrain.document(), SQUARE_CELLS * terrain.lattice().spacing(0));
        let (all, trees) = (document.placement_rules(), catalogue.models_of(document));
        let prepared = |rules: Vec<_>| -> Vec<_> {
            rules.into_iter().filter_map(|rule| Rule::new(terrain, &catalogue, &trees, rule)).collect()
        };
        let (mut decor, mut cover) = (prepared(all.decor), prepared(all.cover));
        decor.retain(|rule| document.decor && square * square * rule.layer.density <= MOST_IN_SQUARE);
        cover.truncate(MOST_COVER);
        let largest_decor = decor.iter().map(|rule| rule.largest(&catalogue)).fold(0.0, f32::max);
        let wayside = Wayside::new(terrain, catalogue.clone());
        let largest_decor = wayside.kinds.iter().map(|(_, across)| 1.5 * across).fold(largest_decor, f32::max);
        Self { catalogue, decor, cover, wayside, largest_decor }
    }

    /// Every model that may be placed.
    pub fn models(&self, terrain: &Terrain) -> BTreeSet<usize> {
        let ruled = self.decor.iter().chain(&self.cover).map(|rule| rule.model);
        let ruled = ruled.chain(self.wayside.kinds.iter().map(|(model, _)| *model));
        self.catalogue.models_of(terrain.document()).into_iter().chain(ruled).collect()
    }

    /// The metres that nothing exceeds in height, or in three times its radius; but for cliffs, which lie in the ground.
    pub fn tallest(&self, terrain: &Terrain) -> f32 {
        let layers = terrain.scatter_layers().iter().map(|it| props::largest(it, &Casting::new(&self.catalogue, it)));
        let marked = terrain.document().markers.iter().filter_map(|marker| {
            self.catalogue.model_of_marker(marker).map(|it| it.height.max(3.0 * it.radius) * marker.scale as f32)
        });
        let decor =
            self.decor.iter().filter(|rule| rule.given.stance != Stance::Coursed).map(|it| it.largest(&self.catalogue));
        layers.chain(marked).chain(decor).fold(0.5, f32::max)
    }

    /// `footprint` is the fewest metres that a pixel will cover there. What is too small for that is left out.
    pub fn on(&self, plot: &Plot, footprint: f32) -> Standing {
        let (mut standing, terrain, wind) = (Standing::default(), plot.terrain, downwind(plot.terrain));
        for layer in terrain.scatter_layers() {
            let casting = Casting::new(&self.catalogue, layer);
            let most = props::most_drawn(layer, &casting, footprint);
            if most > 0.0 || matches!(layer.population, Population::Forest(_)) {
                let mask = plot.mask(layer);
                let instances = if most > 0.0 { plot.instances(layer, &mask, most) } else { Vec::new() };
                standing
                    .props
                    .extend(instances.iter().map(|it| props::prop_of(&self.catalogue, layer, &casting, it, wind)));
                standing.canopy = standing.canopy.or(props::canopy(layer, mask));
            }
        }
        standing.props.extend(self.built(terrain, plot.bounds));
        standing.props.extend(decor::strew(self, plot, standing.canopy.as_ref(), footprint).into_iter().map(|it| it.1));
        standing
    }

    /// What has been put up in a rectangle: on markers, and by the wayside.
    fn built<'a>(&'a self, terrain: &'a Terrain, bounds: Rect) -> impl Iterator<Item = Prop> + 'a {
        props::on_markers(terrain, &self.catalogue, bounds).chain(self.wayside.within(terrain, bounds).map(|it| it.1))
    }

    /// Just the decor that is at least `least` metres across, each piece with the number of its rule.
    pub fn decor_on(&self, plot: &Plot, least: f32) -> Vec<(usize, Prop)> {
        let canopy = plot.terrain.scatter_layers().first().and_then(|layer| props::canopy(layer, plot.mask(layer)));
        decor::strew(self, plot, canopy.as_ref(), least / decor::LEAST_PIXELS)
    }

    /// The share of the sky that the forest hides, given the share of its full density.
    pub fn canopy(terrain: &Terrain, wooded: Field) -> Option<Field> {
        props::canopy(terrain.scatter_layers().first()?, wooded)
    }

    /// All that stands in a small rectangle.
    pub fn around(&self, terrain: &Terrain, bounds: Rect) -> Vec<Prop> {
        let heights = terrain.heights(terrain.plot_window(bounds, 0));
        self.on(&terrain.plot(&heights, bounds), 0.0).props
    }

    /// The same, and the buildings and large pieces of decor that reach into it from outside.
    pub fn reaching(&self, terrain: &Terrain, bounds: Rect) -> Vec<Prop> {
        const LARGE: f32 = 8.0;
        let farthest = self.decor.iter().map(|rule| 0.8 * rule.size[1]).fold(0.0, f32::max);
        let (mut props, wider) = (self.around(terrain, bounds), bounds.grow(farthest.into()));
        let reaches = |prop: &Prop| {
            let [x, z] = prop.position.xz().as_dvec2().into();
            bounds.grow(prop.radius().into()).contains(x, z) && !props.contains(prop)
        };
        let is_building_near = |prop: &Prop| self.catalogue.models[prop.model()].is_building() && reaches(prop);
        let widest = terrain
            .document()
            .markers
            .iter()
            .filter_map(|it| Some(f64::from(self.catalogue.model_of_marker(it)?.radius) * it.scale));
        let widest = widest.chain(self.wayside.kinds.iter().map(|(_, across)| f64::from(*across)));
        let marked = self.built(terrain, bounds.grow(widest.fold(0.0, f64::max)));
        let buildings: Vec<_> = marked.filter(is_building_near).collect();
        let heights = terrain.heights(terrain.plot_window(wider, Unevenness::level(terrain)));
        let large = self.decor_on(&terrain.plot(&heights, wider), LARGE).into_iter().map(|(_, prop)| prop);
        let large: Vec<_> = large.filter(reaches).chain(buildings).collect();
        props.extend(large);
        props
    }

    /// The height over a place of one bed of rock, to which the others are parallel.
    pub fn bed_height(&self, terrain: &Terrain, at: Vec2) -> f32 {
        match terrain.bedding() {
            Some(bedding) => bedding.sample(terrain.lattice(), at.x.into(), at.y.into()),
            None => -at.dot(self.catalogue.land.bedding_dip.into()),
        }
    }
}
