//! How a frame relates to those before it, which decides how much they count for.

use glam::{Mat4, Vec2};

use super::frame::Frame;
use super::passes::accumulate::Change;
use super::weather::Weather;
use crate::explore::Camera;

/// The weight of earlier frames while the picture is changing.
const MOVING_HISTORY: f32 = 0.9;
/// Their greatest weight in what stands still under a resting camera, while the rest moves.
const RESTING_HISTORY: f32 = 0.98;

#[derive(Default)]
pub(super) struct History {
    /// The last frame's camera, and its numbers less those that change by themselves.
    last: Option<(Camera, Frame)>,
    /// Frames since the picture last changed.
    pub rested: u32,
    /// Frames since anything but the time did.
    camera_rested: u32,
}

impl History {
    /// Makes the next frame start afresh.
    pub fn forget(&mut self) {
        self.last = None;
    }

    /// `steady` is `frame` as it would be in any frame, and `changed` whether anything else differs from the last.
    pub fn follow(&mut self, camera: Camera, steady: Frame, changed: bool, frame: &mut Frame) -> Change {
        let last = self.last.replace((camera, steady));
        let timeless =
            |frame: Frame| Frame { time: 0.0, weather: Weather { drift: 0.0, blown: 0.0, ..frame.weather }, ..frame };
        let change = match last {
            Some((_, last)) if changed || timeless(last) != timeless(steady) => Change::Anything,
            Some((_, last)) if last != steady => Change::Time,
            _ => Change::Nothing,
        };
        if change != Change::Nothing || last.is_none() {
            self.rested = 0;
        }
        let is_resting = change != Change::Anything && last.is_some();
        self.camera_rested = if is_resting { self.camera_rested.saturating_add(1) } else { 0 };
        let (before, numbers) = last.unwrap_or((camera, steady));
        let shift = Mat4::from_translation(camera.eye.as_vec3() - before.eye.as_vec3());
        frame.last_clip_from_relative =
            before.clip_from_relative(frame.size.map(|side| side as u32), Vec2::ZERO) * shift;
        frame.last_time = numbers.time;
        let even = |frames: u32| 1.0 - 1.0 / (frames as f32 + 1.0);
        frame.history = if change == Change::Nothing { even(self.rested) } else { MOVING_HISTORY };
        frame.resting_history = even(self.camera_rested).clamp(MOVING_HISTORY, RESTING_HISTORY);
        change
    }
}
