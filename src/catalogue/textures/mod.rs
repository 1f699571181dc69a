//! The generators of textures.

mod cards;
mod image;
mod impostors;
mod patterns;
mod plane;

pub(crate) use self::cards::Card;
pub(crate) use self::image::{Image, texel_bytes};
pub(super) use self::impostors::impostor_views;
pub(crate) use self::impostors::{IMPOSTOR_BARK, IMPOSTOR_VIEWS, IMPOSTOR_WIDTH};
pub(crate) use self::patterns::Pattern;
pub(crate) use self::plane::{Fractal, Mosaic, PATTERN_SIZE, PATTERN_SLOPE, Plane};
