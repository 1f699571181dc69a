//! What the renderer is asked for, and what it tells of the answer.

use super::lens::Lens;
use crate::explore::{Camera, Footprints, Past, Strike};
use crate::world::View;

/// What to draw.
#[derive(Clone, Copy)]
pub(crate) struct Shot<'a> {
    pub camera: Camera,
    pub lens: Lens,
    pub view: &'a View,
    /// Seconds that wind, water and clouds have moved for.
    pub time: f64,
    /// Absent: the weather has always been as it is.
    pub past: Option<Past>,
    pub has_lightning: bool,
    /// Seconds since the last frame.
    pub elapsed: f32,
    /// Pixels drawn per pixel shown, along each side.
    pub scale: f32,
    pub footprints: Option<&'a Footprints>,
}

impl<'a> Shot<'a> {
    pub fn still(camera: Camera, view: &'a View) -> Self {
        Self {
            camera,
            lens: Lens::PINHOLE,
            view,
            time: 0.0,
            past: None,
            has_lightning: true,
            elapsed: 1.0,
            scale: 1.0,
            footprints: None,
        }
    }

    pub(super) fn past(&self) -> Past {
        self.past.unwrap_or_else(|| Past::of(self.view, self.time))
    }

    /// The lightning that is flashing.
    pub(super) fn flash(&self) -> Option<Strike> {
        Strike::at(self.view, self.time).filter(|strike| self.has_lightning && strike.brightness() > 0.0)
    }

    /// The pixels drawn for a target of `size`.
    pub fn size(&self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| ((side as f32 * self.scale).round() as u32).max(1))
    }
}

/// Figures from a recent frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stats {
    /// After culling, and with the shadows that every frame draws.
    pub triangles: usize,
    pub draw_calls: u32,
    /// The trees, objects and decor drawn.
    pub props: usize,
    /// Times that the mountains' shadows, and one of the cached maps round the camera, have been drawn.
    pub shadow_renders: [u32; 2],
    /// Time spent selecting, ordering and uploading chunks.
    pub streaming_ms: f32,
    /// Time spent on the CPU listing what the GPU is to choose from.
    pub culling_ms: f32,
    /// Whether it was drawn in full, with none of the work of a new world or sun.
    pub is_typical: bool,
}
