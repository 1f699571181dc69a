//! A terrain made ready to be looked at.

use std::sync::Arc;

use anyhow::Result;

use super::{Presentation, Quality, Relief};
use crate::Terrain;
use crate::catalogue::Catalogue;
use crate::foundation::Monitor;
use crate::placement::{Placement, model_warnings};
use crate::terrain::{COUNTRY_WIDTHS, Country, Rect};
use crate::world::Horizon;

/// The least size, in metres, of a world that gets distant country by default.
const LEAST_SURROUNDED: f64 = 500.0;

#[derive(Clone)]
pub(crate) struct Scene {
    pub terrain: Arc<Terrain>,
    pub catalogue: Arc<Catalogue>,
    pub placement: Arc<Placement>,
    /// May lag behind the terrain while a brush is moving.
    pub relief: Arc<Relief>,
    /// The land past the edge, if any is drawn.
    pub country: Option<Arc<Country>>,
    pub presentation: Presentation,
    pub quality: Quality,
    pub has_holes: bool,
    /// In metres.
    pub tallest_prop: f32,
    /// What is amiss with its buildings. It lags as the relief does.
    pub model_warnings: Arc<[String]>,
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
        let tallest_prop = self.tallest_prop.max(self.placement.tallest(&terrain));
        // What stands by a trail moves with it.
        let placement = match terrain.features().roads == self.terrain.features().roads {
            true => self.placement.clone(),
            false => Arc::new(Placement::new(&terrain, self.catalogue.clone())),
        };
        Self { terrain, tallest_prop, placement, ..self.clone() }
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
        let country = is_surrounded.then(|| Arc::new(Country::new(&terrain)));
        let relief = Arc::new(Relief::new(&terrain, &presentation, quality, country.as_deref(), monitor)?);
        let placement = Arc::new(Placement::new(&terrain, catalogue.clone()));
        let tallest_prop = placement.tallest(&terrain);
        let model_warnings = model_warnings(&terrain, &catalogue).into();
        Ok(Self {
            terrain,
            catalogue,
            placement,
            relief,
            country,
            presentation,
            quality,
            has_holes,
            tallest_prop,
            model_warnings,
        })
    }

    /// The same scene, with a relief that has caught up with its terrain. The country stays, and so do its chunks.
    pub fn with_new_relief(&self, monitor: &Monitor) -> Result<Self> {
        let relief = Relief::new(&self.terrain, &self.presentation, self.quality, self.country.as_deref(), monitor)?;
        let model_warnings = model_warnings(&self.terrain, &self.catalogue).into();
        Ok(Self { relief: Arc::new(relief), model_warnings, ..self.clone() })
    }

    /// Whether it is shown as a place, with the weather all round, and not as a thing to be worked on.
    pub fn is_immersive(&self) -> bool {
        self.presentation == Presentation::default()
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
