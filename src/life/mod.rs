//! What moves through the air: birds, butterflies, seeds, leaves, spindrift, fireflies and lightning.
//!
//! Each belongs to a square of the map, and is where the time puts it, so the same moment always looks the same. All are
//! drawn as a few tapered strokes.

mod birds;
mod drifters;
mod lightning;
mod moment;
#[cfg(test)]
mod tests;

use self::birds::Startled;
pub(crate) use self::lightning::bolt;
pub(crate) use self::moment::{Moment, Stroke};

#[derive(Default)]
pub(crate) struct Life {
    startled: Startled,
}

impl Life {
    pub fn strokes(&mut self, moment: &Moment) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        birds::soaring(moment, &mut strokes);
        self.startled.fly(moment, &mut strokes);
        drifters::all(moment, &mut strokes);
        strokes
    }
}
