//! A world as a place to look at: the scene and the camera, maps, and where it is best seen from.

mod camera;
mod chart;
mod elements;
mod footprints;
mod habitat;
mod map;
mod overlay;
mod presentation;
mod relief;
mod scene;
mod summits;
mod trails;
mod viewpoints;

pub(crate) use self::camera::{Camera, Frustum, NEAR};
pub(crate) use self::chart::{Chart, round_up};
pub(crate) use self::elements::{Past, Strike, dampness, falling, sleet};
pub(crate) use self::footprints::{Footprints, PRINT_CELL, PRINT_CELLS};
pub(crate) use self::habitat::{Habitat, is_leafy};
pub(crate) use self::map::Map;
pub(crate) use self::overlay::Overlay;
pub(crate) use self::presentation::{Presentation, Quality};
pub(crate) use self::relief::Relief;
pub(crate) use self::scene::Scene;
pub(crate) use self::trails::way;
pub(crate) use self::viewpoints::{
    Bias, facing, landing, on_foot, opening_view, opening_view_in, portrait, spawn_point, standing_view, stated_start,
    view_from,
};
