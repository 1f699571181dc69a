//! The `layers` and `edits` stages: landforms and brush strokes, applied in order.

mod copies;
pub(super) mod landform;
pub(super) mod placed;
pub(super) mod stack;
mod stroke;
