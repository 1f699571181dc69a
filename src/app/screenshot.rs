//! Screenshots, which are drawn in the background.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use crate::explore::{Quality, Scene};
use crate::render::{self, Gpu, Shot};

/// A new name in the user's pictures folder, or else where their worlds go.
pub(super) fn new_path(seed: i64) -> PathBuf {
    let pictures = directories::UserDirs::new().and_then(|folders| folders.picture_dir().map(Path::to_owned));
    let folder = pictures.filter(|folder| folder.is_dir()).unwrap_or_else(crate::foundation::user::work_folder);
    let milliseconds = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    folder.join(format!("ridgeline-{seed}-{milliseconds}.png"))
}

/// Draws and saves a picture at the best quality, whatever the window shows, and gives the message to show.
///
/// It has a device of its own. The window's must be idle whenever the window is resized, and a fault on it, such as
/// running out of memory, ends the program.
pub(super) fn save(scene: Scene, shot: &Shot, size: [u32; 2], path: &Path) -> String {
    let draw = || {
        let best = match scene.quality {
            Quality::High => scene,
            _ => Scene::open(scene.terrain, scene.presentation, Quality::High)?,
        };
        render::save_picture(&Gpu::headless()?, best, shot, size, path)
    };
    match catch_unwind(AssertUnwindSafe(draw)) {
        Ok(Ok(())) => format!("Saved {}", path.display()),
        Ok(Err(error)) => format!("No screenshot: {error:#}"),
        // wgpu panics on some faults of a device that has been lost.
        Err(_) => "No screenshot: the graphics adapter failed. Try a smaller size.".into(),
    }
}
