//! Makes each thing at full detail, from the numbers that its entry gives.

mod bark;
mod blocks;
mod cards;
mod conifers;
mod cornices;
mod crowns;
mod deadwood;
mod herbs;
mod palms;
mod patterns;
mod plane;
mod plant;
mod timber;
mod weathering;
mod wood;

use std::sync::Arc;

use glam::Vec3;
use serde::Deserialize;

pub(crate) use self::bark::BarkKind;
use self::cards::Card;
pub(crate) use self::patterns::Pattern;
pub(crate) use self::plane::{Fractal, Mosaic, PATTERN_SIZE, PATTERN_SLOPE, Plane};
use self::plant::Plant;
pub(crate) use self::timber::{bridge, bridge_skins};
use super::imported::Imported;
use super::mesh::{Mesh, Part, plain_skin};
use crate::formats::model::Skin;
use crate::foundation::dice::Dice;
use crate::foundation::math::{lerp, saturate};

/// Successive branches and blocks turn by the golden angle, which spreads them evenly.
const GOLDEN_ANGLE: f32 = 2.4;

/// The linear colours of a model in one season.
pub(crate) struct Palette {
    pub color: Vec3,
    pub bark: Vec3,
    pub bark_kind: BarkKind,
    /// Whether its leaves have fallen.
    pub is_bare: bool,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(super) enum Shape {
    Conifer(conifers::Conifer),
    Crowned(crowns::Crowned),
    Palm(palms::Palm),
    Tuft(herbs::Tuft),
    Herb(herbs::Herb),
    Litter(herbs::Litter),
    Blocks(blocks::Blocks),
    Cornice(cornices::Cornice),
    Log(deadwood::Log),
    Stump(deadwood::Stump),
    Post,
    #[serde(skip)]
    Imported(Arc<Imported>),
}

impl Shape {
    pub fn grow(&self, palette: &Palette, dice: &mut Dice) -> Mesh {
        let colored = |mut part: Part| {
            part.vertices.iter_mut().for_each(|vertex| vertex.color *= palette.color);
            Mesh(vec![part])
        };
        let mut mesh = match self {
            Self::Conifer(conifer) => Plant::grown(|plant| conifer.grow(plant, dice)),
            Self::Crowned(crowned) => Plant::grown(|plant| crowned.grow(plant, dice)),
            Self::Palm(palm) => Plant::grown(|plant| palm.grow(plant, dice)),
            Self::Log(log) => Plant::grown(|plant| log.grow(&mut plant.wood, dice)),
            Self::Stump(stump) => Plant::grown(|plant| stump.grow(&mut plant.wood, dice)),
            Self::Tuft(tuft) => Mesh(vec![tuft.grow(palette.color, dice)]),
            Self::Herb(herb) => Mesh(vec![herb.grow(palette.color, dice)]),
            Self::Litter(litter) => colored(litter.grow(dice)),
            Self::Blocks(blocks) => colored(blocks.grow(dice)),
            Self::Cornice(cornice) => colored(cornice.grow(dice)),
            Self::Post => colored(timber::post(dice)),
            Self::Imported(file) => return file.mesh.clone(),
        };
        let height = mesh.size().y;
        for part in &mut mesh.0 {
            let at_foot = if self.is_plant() { 0.55 } else { 0.85 };
            part.vertices.iter_mut().for_each(|it| it.open_sky = lerp(at_foot, 1.0, saturate(it.position.y / height)));
            if part.substance.is_closed() {
                part.wind_outward();
            }
        }
        mesh
    }

    pub fn skins(&self, name: &str, palette: &Palette) -> Vec<Skin> {
        let card = match self {
            Self::Conifer(_) => Some(Card::Bough),
            Self::Crowned(crowned) => Some(crowned.foliage),
            Self::Palm(_) => Some(Card::Frond),
            Self::Log(_) | Self::Stump(_) => None,
            Self::Post => return vec![timber::boards()],
            Self::Imported(file) => return file.skins.clone(),
            _ => return vec![plain_skin(name)],
        };
        let leaves = card.map_or_else(|| plain_skin(name), |card| card.skin(name, palette));
        vec![palette.bark_kind.skin(name, palette.bark), leaves]
    }

    pub fn is_plant(&self) -> bool {
        match self {
            Self::Imported(file) => file.is_plant,
            _ => matches!(self, Self::Conifer(_) | Self::Crowned(_) | Self::Palm(_) | Self::Tuft(_) | Self::Herb(_)),
        }
    }
}
