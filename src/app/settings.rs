//! What the window remembers between runs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::stream::Quality;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Settings {
    /// In logical pixels.
    pub window_size: [u32; 2],
    /// Absent until the user chooses, as are the next two: the adapter then decides.
    pub quality: Option<Quality>,
    pub render_scale: Option<f32>,
    pub animate: Option<bool>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { window_size: [1280, 720], quality: None, render_scale: None, animate: None }
    }
}

fn path() -> PathBuf {
    crate::user::state_folder().join("settings.json")
}

impl Settings {
    /// Missing or damaged settings are the defaults.
    pub fn load() -> Self {
        let text = std::fs::read(path()).ok();
        let settings: Self = text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
        Self {
            window_size: settings.window_size.map(|side| side.clamp(200, 8192)),
            render_scale: settings.render_scale.map(|scale| scale.clamp(0.25, 1.0)),
            ..settings
        }
    }

    pub fn save(&self) -> anyhow::Result<()> {
        let path = path();
        std::fs::create_dir_all(crate::atomic::folder_of(&path))?;
        crate::atomic::write(&path, &serde_json::to_vec_pretty(self)?)
    }
}
