//! Reading and writing single image, elevation and mesh files.

pub(crate) mod bitmap;
pub(crate) mod elevation;
pub(crate) mod glb;
pub(crate) mod image;
pub(crate) mod model;
#[cfg(feature = "viewer")]
pub(crate) mod video;
