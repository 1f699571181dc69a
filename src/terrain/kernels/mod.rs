//! Arithmetic that several stages share. It gives the same bits on every platform and at every SIMD level.

pub(crate) mod math;
pub(crate) mod pattern;
pub(super) mod perlin;
pub(crate) mod simd;
