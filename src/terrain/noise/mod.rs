//! The noises that several stages share. They give the same bits on every platform and at every SIMD level.

pub(crate) mod pattern;
pub(super) mod perlin;
