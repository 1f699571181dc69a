//! Where a world is best seen from, in the air and on foot.

mod landing;
mod panorama;
mod portrait;
mod vantage;

pub(crate) use self::portrait::{facing, portrait};
pub(crate) use landing::{landing, on_foot, spawn_point, standing_view, stated_start, view_from};
pub(crate) use panorama::Bias;
pub(crate) use vantage::{opening_view, opening_view_in};
