//! What the window remembers between runs.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::visit::Visit;
use crate::explore::{Camera, Quality};

pub(super) const FIELDS_OF_VIEW: RangeInclusive<f32> = 30.0..=100.0;
pub(super) const RENDER_SCALES: RangeInclusive<f32> = 0.25..=1.0;
pub(super) const MOUSE_SPEEDS: RangeInclusive<f32> = 0.2..=5.0;
pub(super) const INTERFACE_SCALES: RangeInclusive<f32> = 0.75..=2.0;
/// Radians turned for each pixel that the mouse moves, at a speed of 1.
const SENSITIVITY: f32 = 0.0025;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Settings {
    /// In logical pixels.
    pub window_size: [u32; 2],
    /// Absent: Auto, which sets the render scale too.
    pub quality: Option<Quality>,
    /// The level that Auto last came to.
    pub auto_level: Option<Quality>,
    /// These two are absent until the user chooses, and until then they suit the adapter.
    pub render_scale: Option<f32>,
    pub animate: Option<bool>,
    pub full_screen: bool,
    /// Degrees from the bottom of the picture to its top.
    pub field_of_view: f32,
    pub mouse_speed: f32,
    pub invert_mouse: bool,
    /// On top of the screen's own scale.
    pub interface_scale: f32,
    pub head_bob: bool,
    /// From 0 to 1.
    pub volume: f32,
    pub muted: bool,
    pub lightning: bool,
    /// Whether a new seed leaves the camera where it is.
    pub keep_camera: bool,
    /// Where the window was when it closed.
    pub last_visit: Option<Visit>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            window_size: [1280, 720],
            quality: None,
            auto_level: None,
            last_visit: None,
            render_scale: None,
            animate: None,
            full_screen: false,
            field_of_view: Camera::DEFAULT_FOV,
            mouse_speed: 1.0,
            invert_mouse: false,
            interface_scale: 1.0,
            head_bob: false,
            volume: 0.7,
            muted: false,
            lightning: true,
            keep_camera: false,
        }
    }
}

fn path() -> PathBuf {
    crate::foundation::user::state_folder().join("settings.json")
}

impl Settings {
    /// Missing or damaged settings are the defaults.
    pub fn load() -> Self {
        let text = std::fs::read(path()).ok();
        let settings: Self = text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
        let within = |value: f32, range: RangeInclusive<f32>| value.clamp(*range.start(), *range.end());
        Self {
            field_of_view: within(settings.field_of_view, FIELDS_OF_VIEW),
            mouse_speed: within(settings.mouse_speed, MOUSE_SPEEDS),
            interface_scale: within(settings.interface_scale, INTERFACE_SCALES),
            volume: within(settings.volume, 0.0..=1.0),
            window_size: settings.window_size.map(|side| side.clamp(200, 8192)),
            render_scale: settings.render_scale.map(|scale| within(scale, RENDER_SCALES)),
            ..settings
        }
    }

    /// The radians to the right and down that a motion of the mouse turns the view by.
    pub fn turn_for(&self, pixels: Vec2) -> Vec2 {
        pixels * Vec2::new(1.0, if self.invert_mouse { -1.0 } else { 1.0 }) * SENSITIVITY * self.mouse_speed
    }

    pub fn save(&self) -> anyhow::Result<()> {
        let path = path();
        std::fs::create_dir_all(crate::foundation::atomic::folder_of(&path))?;
        crate::foundation::atomic::write(&path, &serde_json::to_vec_pretty(self)?)
    }
}
