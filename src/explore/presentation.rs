//! The user's choices of how a world is shown, which are not part of it.

use serde::{Deserialize, Serialize};

use super::Overlay;
use crate::terrain::{Lattice, Rect};

/// How much detail to draw. It changes what is drawn, and never what is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Quality {
    Low,
    Medium,
    High,
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn lower(self) -> Option<Self> {
        Some(Self::ALL[(self as usize).checked_sub(1)?])
    }

    pub fn higher(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }
}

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
