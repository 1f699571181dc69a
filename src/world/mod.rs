//! The world document: its types, defaults, loading, validation, saving and schema.

mod base;
mod brush;
mod document;
mod grid;
mod layer;
mod mask;
mod material;
mod params;
mod road;
mod scatter;
mod source;
mod values;
mod view;
mod water;

pub use source::World;
pub(crate) use {base::*, brush::*, document::*, grid::*, layer::*, mask::*, material::*, road::*};
pub(crate) use {scatter::*, values::*, view::*, water::*};
