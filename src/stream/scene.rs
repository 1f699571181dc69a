//! A terrain made ready to be looked at.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec2;

use super::{Budget, Overlay, Quality, Relief, ShaderFeatures, props};
use crate::Terrain;
use crate::catalogue::{Catalogue, Inventory, LayerModels, Surface};
use crate::foundation::Monitor;
use crate::terrain::{COUNTRY_WIDTHS, Country, Lattice, Rect, ScatterLayer};
use crate::world::{Horizon, Marker};

/// The least size, in metres, of a world that gets distant country by default.
const LEAST_SURROUNDED: f64 = 500.0;

/// Metres that decor is allowed for in culling.
const DECOR_HEIGHT: f32 = 6.0;

/// Ways of showing a world that are not part of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Presentation {
    pub overlay: Option<Overlay>,
    /// Shows this tile alone.
    pub only_tile: Option<u32>,
    /// Leaves out the distant country, so that the world's true edge shows.
    pub bare: bool,
}

impl Presentation {
    pub fn shown(&self, lattice: &Lattice) -> Rect {
        self.only_tile.map_or(lattice.bounds(), |tile| lattice.rect(lattice.tile_window(tile)))
    }

    /// Whether the ground is in plain colours, with nothing standing on it.
    pub fn hides_props(&self) -> bool {
        !matches!(self.overlay, None | Some(Overlay::Contours | Overlay::Tiles | Overlay::Lod | Overlay::Wireframe))
    }
}

#[derive(Clone)]
pub(crate) struct Scene {
    pub terrain: Arc<Terrain>,
    pub catalogue: Arc<Catalogue>,
    /// What the terrain that it was built for uses of that.
    pub inventory: Arc<Inventory>,
    /// May lag behind the terrain while a brush is moving.
    pub relief: Arc<Relief>,
    /// The land past the edge, if any is drawn.
    pub country: Option<Arc<Country>>,
    pub presentation: Presentation,
    pub quality: Quality,
    pub has_holes: bool,
    /// In metres.
    pub tallest_prop: f32,
}

/// Whether a world's own settings put distant country around it.
pub(crate) fn has_surround(terrain: &Terrain) -> bool {
    let lattice = terrain.lattice();
    !lattice.has_holes()
        && match terrain.document().view.horizon {
            Horizon::Auto => lattice.extent() >= LEAST_SURROUNDED,
            horizon => horizon != Horizon::Mist,
        }
}

/// The metres that nothing on a marker exceeds in height, or in three times its radius.
fn tallest_on_markers(terrain: &Terrain, catalogue: &Catalogue) -> f32 {
    let size = |marker: &Marker| {
        catalogue.model_of_marker(marker).map(|it| it.height.max(3.0 * it.radius) * marker.scale as f32)
    };
    terrain.document().markers.iter().filter_map(size).fold(0.0, f32::max)
}

impl Scene {
    /// Fails if one of the world's models cannot be read.
    pub fn open(terrain: Arc<Terrain>, presentation: Presentation, quality: Quality) -> Result<Self> {
        let catalogue = Catalogue::of(terrain.world())?;
        Self::build(terrain, catalogue, presentation, quality, &Monitor::default())
    }

    #[cfg(test)]
    pub fn new(terrain: Arc<Terrain>, presentation: Presentation, quality: Quality) -> Self {
        Self::open(terrain, presentation, quality).unwrap()
    }

    /// The same scene with a terrain that differs only in places.
    pub fn with_terrain(&self, terrain: Arc<Terrain>) -> Self {
        let tallest_prop = self.tallest_prop.max(tallest_on_markers(&terrain, &self.catalogue));
        Self { terrain, tallest_prop, ..self.clone() }
    }

    /// Fails only if it is cancelled.
    pub fn build(
        terrain: Arc<Terrain>,
        catalogue: Arc<Catalogue>,
        presentation: Presentation,
        quality: Quality,
        monitor: &Monitor,
    ) -> Result<Self> {
        let has_holes = terrain.lattice().has_holes() || presentation.only_tile.is_some();
        let is_surrounded = !has_holes && !presentation.bare && has_surround(&terrain);
        let inventory = Arc::new(catalogue.inventory(terrain.document()));
        let ((relief, country), ()) = rayon::join(
            || {
                let (country, samples) =
                    (is_surrounded.then(|| Arc::new(Country::new(&terrain))), quality.budget().relief_samples);
                (Relief::new(&terrain, &catalogue, &presentation, samples, country.as_deref(), monitor), country)
            },
            // Scenes are made in the background, so the first frame does not wait for this.
            || catalogue.generate(&inventory),
        );
        let largest = |layer: &ScatterLayer| props::largest(layer, &LayerModels::new(&catalogue, layer));
        let least = if quality.budget().decor.is_some() { DECOR_HEIGHT } else { 0.5 };
        let tallest_prop = terrain
            .scatter_layers()
            .iter()
            .map(largest)
            .fold(least.max(tallest_on_markers(&terrain, &catalogue)), f32::max);
        Ok(Self {
            terrain,
            catalogue,
            inventory,
            relief: Arc::new(relief?),
            country,
            presentation,
            quality,
            has_holes,
            tallest_prop,
        })
    }

    /// The same scene, with a relief that has caught up with its terrain. The country stays, and so do its chunks.
    pub fn with_new_relief(&self, monitor: &Monitor) -> Result<Self> {
        let (samples, country) = (self.quality.budget().relief_samples, self.country.as_deref());
        let relief = Relief::new(&self.terrain, &self.catalogue, &self.presentation, samples, country, monitor)?;
        Ok(Self { relief: Arc::new(relief), ..self.clone() })
    }

    pub fn budget(&self) -> Budget {
        let budget = self.quality.budget();
        // By the document, so that a preview needs the same shaders as the finished world.
        let (hydrology, roads) = (self.terrain.document().hydrology.as_ref(), &self.terrain.document().roads);
        let features = ShaderFeatures {
            near_shadows: self.relief.large || self.quality == Quality::High,
            large_world: self.relief.large,
            overlay: self.presentation.overlay.is_some(),
            mist_sea: !self.has_surround(),
            folded_beds: budget.decor.is_some() && hydrology.is_some_and(|water| water.geology.is_some()),
            ways: budget.decor.is_some() && !roads.is_empty(),
            water: hydrology.is_some(),
            sea: hydrology.is_some_and(|water| water.sea_level.is_some()),
            open_sea: self.country.as_ref().is_some_and(|country| country.is_sea),
            own_models: !self.inventory.files.is_empty(),
            own_ground: self.terrain.materials().iter().any(|material| material.images.is_some()),
            season: self.terrain.document().view.season,
            ice: self.terrain.materials().iter().any(|material| self.catalogue.surface_of(material).is_ice()),
        };
        Budget { features, ..budget }
    }

    /// The surface of the material with an id.
    pub(super) fn surface(&self, id: u8) -> Option<&Surface> {
        Some(self.catalogue.surface_of(self.terrain.materials().iter().find(|material| material.id == Some(id))?))
    }

    /// Decor is left out wherever the world is shown as it will be exported.
    pub fn has_decor(&self) -> bool {
        let Presentation { overlay, only_tile, bare } = &self.presentation;
        self.quality.budget().decor.is_some() && overlay.is_none() && only_tile.is_none() && !bare
    }

    /// Whether clouds may come between the eye and the ground. Otherwise they stay above both.
    pub fn has_low_clouds(&self) -> bool {
        self.has_decor() && self.quality.budget().cloud_steps > 1
    }

    /// The height over a place of one bed of rock, to which the others are parallel.
    pub fn bed_height(&self, at: Vec2) -> f32 {
        match self.terrain.bedding() {
            Some(bedding) => bedding.sample(self.terrain.lattice(), at.x.into(), at.y.into()),
            None => -at.dot(self.catalogue.land.bedding_dip.into()),
        }
    }

    pub fn has_surround(&self) -> bool {
        self.country.is_some()
    }

    /// All the ground that is drawn, in cells from the world's north-west corner.
    pub fn drawn_cells(&self) -> Rect {
        let (cells, widths) = (self.terrain.lattice().cells, if self.has_surround() { COUNTRY_WIDTHS } else { 0 });
        let side = |widths: i32| cells.map(|cells| f64::from(cells) * f64::from(widths));
        Rect { min: side(-widths), max: side(widths + 1) }
    }

    /// Whether the tile at a column and row is drawn.
    pub fn shows(&self, [column, row]: [i32; 2]) -> bool {
        let lattice = self.terrain.lattice();
        let [columns, rows] = lattice.tiles.map(|count| count as i32);
        let index = row * columns + column;
        (0..columns).contains(&column)
            && (0..rows).contains(&row)
            && lattice.ground[index as usize]
            && self.presentation.only_tile.is_none_or(|only| only == index as u32)
    }

    /// The height at which the walls around the world are lost in mist.
    pub fn wall_foot(&self) -> f32 {
        self.relief.range[0] - (self.terrain.lattice().extent() as f32 * 0.09).max(8.0)
    }
}
