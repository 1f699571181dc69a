//! The world document: its types, defaults, loading, validation, saving and schema.

mod asset_keys;
mod assets;
mod base;
mod biome;
mod brush;
mod builtin;
mod climate;
mod conform;
mod consistency;
mod document;
mod fault;
mod grid;
mod hydrology;
mod image;
mod layer;
mod link;
#[cfg(feature = "viewer")]
mod linking;
mod marker;
mod mask;
mod material;
mod models;
mod names;
mod outline;
mod params;
mod parse;
mod placement;
mod print;
mod road;
mod rule;
mod save;
mod scatter;
mod schema;
mod set;
mod sketch;
mod source;
mod splice;
mod stage;
pub(crate) mod sun_path;
#[cfg(test)]
mod tests;
mod text;
mod texture_names;
mod three_js;
mod values;
mod view;

pub(crate) use fault::closest;
pub(crate) use link::Link;
#[cfg(feature = "viewer")]
pub(crate) use link::Sight;
pub(crate) use models::*;
pub use source::World;
pub(crate) use source::{description_of, is_elevation_file, sidecar_of};
#[cfg(feature = "viewer")]
pub(crate) use texture_names::SetMember;
pub(crate) use {asset_keys::*, biome::*, climate::*, image::*, names::*};
pub(crate) use {
    assets::*, base::*, brush::*, document::*, grid::*, layer::*, mask::*, material::*, outline::*, placement::*,
    road::*,
};
pub(crate) use {builtin::*, consistency::MAX_CELLS, rule::*, schema::schema, text::read_text};
pub(crate) use {hydrology::*, marker::*, scatter::*, sketch::*, stage::Stage, values::*, view::*};
