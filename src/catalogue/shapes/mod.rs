//! The generators of meshes, each with the numbers that an entry gives it.

mod blocks;
mod conifers;
mod cornices;
mod crowns;
mod deadwood;
mod palms;
mod timber;
mod weathering;
mod wood;

use std::sync::Arc;

use serde::Deserialize;

pub(crate) use self::timber::{abutments, bridge};
use super::Card;
use super::dice::Dice;
use super::imported::Imported;
use super::mesh::Mesh;

/// Successive branches and blocks turn by the golden angle, which spreads them evenly.
const GOLDEN_ANGLE: f32 = 2.4;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(super) enum Shape {
    Conifer(conifers::Conifer),
    Crowned(crowns::Crowned),
    Palm(palms::Palm),
    Blocks(blocks::Blocks),
    Cornice(cornices::Cornice),
    Log(deadwood::Log),
    Stump(deadwood::Stump),
    Post,
    #[serde(skip)]
    Imported(Arc<Imported>),
}

impl Shape {
    pub fn grow(&self, mesh: &mut Mesh, dice: &mut Dice) {
        match self {
            Self::Conifer(conifer) => conifer.grow(mesh, dice),
            Self::Crowned(crowned) => crowned.grow(mesh, dice),
            Self::Palm(palm) => palm.grow(mesh, dice),
            Self::Blocks(blocks) => blocks.grow(mesh, dice),
            Self::Cornice(cornice) => cornice.grow(mesh, dice),
            Self::Log(log) => log.grow(mesh, dice),
            Self::Stump(stump) => stump.grow(mesh, dice),
            Self::Post => timber::post(mesh),
            Self::Imported(file) => *mesh = file.mesh(mesh.detail),
        }
    }

    pub fn is_solid(&self) -> bool {
        match self {
            Self::Imported(file) => !file.is_foliage(),
            _ => matches!(self, Self::Blocks(_) | Self::Cornice(_) | Self::Post),
        }
    }

    pub fn last_card(&self) -> Option<Card> {
        (!self.is_solid() && !matches!(self, Self::Imported(_))).then_some(if matches!(self, Self::Palm(_)) {
            Card::Frond
        } else {
            Card::Bark
        })
    }

    pub fn top_width(&self) -> f32 {
        if matches!(self, Self::Conifer(_)) { 0.22 } else { 1.0 }
    }
}
