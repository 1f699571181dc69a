//! How much ground each quality level streams.

use crate::explore::Quality;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The least width of a terrain quad on screen, in pixels. Its textures are four times as fine.
    pub quad_pixels: f32,
    /// The most patches from the eye to the end of a level, whatever the screen's size.
    pub most_reach: f32,
    /// Chunks in the cache.
    pub chunks: usize,
    /// Scales the distances to which trees and objects are kept.
    pub prop_reach: f32,
}

impl Limits {
    pub fn of(quality: Quality) -> Self {
        match quality {
            Quality::Low => Self { quad_pixels: 6.0, most_reach: 7.0, chunks: 17 * 17, prop_reach: 0.66 },
            Quality::Medium => Self { quad_pixels: 6.0, most_reach: 11.0, chunks: 22 * 22, prop_reach: 0.7 },
            Quality::High => Self { quad_pixels: 4.5, most_reach: 15.0, chunks: 29 * 29, prop_reach: 1.2 },
        }
    }
}
