//! What a writer is given.

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// Fills its argument with the next row of heights.
pub(crate) type Rows<'a> = &'a mut dyn FnMut(&mut [f32]) -> Result<()>;

/// The scale of a grid that is written. PNG and EXR files carry it as text, so that they read back true.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Layout {
    /// Columns and rows.
    pub size: [usize; 2],
    /// Metres between columns, and between rows.
    pub cell_size: [f64; 2],
    /// The metres that 0 and 65535 stand for in 16-bit files.
    pub height_range: [f64; 2],
}

/// The name under which our files carry their `Layout`, and by which they are known as ours.
pub(crate) const SIGNATURE: &str = "Ridgeline";

impl Layout {
    /// The layout in a file's note, unless the image has been resized since.
    pub(super) fn from_note(note: &str, size: [usize; 2]) -> Option<Self> {
        serde_json::from_str(note).ok().filter(|layout: &Self| layout.size == size)
    }
}

/// Turns metres into the nearest 16-bit value over a range. Everything is 0 if the range is empty.
#[derive(Clone, Copy)]
pub(crate) struct Quantizer {
    low: f64,
    steps_per_metre: f64,
}

impl Quantizer {
    pub fn new([low, high]: [f64; 2]) -> Self {
        Self { low, steps_per_metre: if high > low { 65535.0 / (high - low) } else { 0.0 } }
    }

    #[inline]
    pub fn value(self, height: f32) -> u16 {
        // Adding 2⁵² leaves the rounded number in the low bits. Unlike a saturating cast, that vectorises.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        (((f64::from(height) - self.low) * self.steps_per_metre).clamp(0.0, 65535.0) + ROUNDER).to_bits() as u16
    }
}
