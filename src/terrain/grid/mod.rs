//! What every stage works on: the world's samples, fields of them, and lines and strips among them.

pub(super) mod buckets;
pub(super) mod curve;
pub(super) mod field;
pub(super) mod lattice;
pub(super) mod polygon;
pub(super) mod raster;
pub(super) mod refine;
pub(super) mod ribbon;
pub(super) mod shore;
