//! Screenshots, which are drawn in the background.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::explore::{Camera, Past, Quality, Scene};
use crate::formats::photo::Photo;
use crate::foundation::{Monitor, atomic};
use crate::render::{Gpu, Lens, Panorama, Shot, Still};
use crate::world::{Link, View};

/// A new name in the user's pictures folder, or else where their worlds go.
pub(super) fn new_path(seed: i64) -> PathBuf {
    let pictures = directories::UserDirs::new().and_then(|folders| folders.picture_dir().map(Path::to_owned));
    let folder = pictures.filter(|folder| folder.is_dir()).unwrap_or_else(crate::foundation::user::work_folder);
    let milliseconds = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    folder.join(format!("ridgeline-{seed}-{milliseconds}.png"))
}

/// A picture to draw.
pub(super) struct Screenshot {
    pub camera: Camera,
    pub lens: Lens,
    pub view: View,
    pub time: f64,
    pub past: Past,
    pub has_lightning: bool,
    pub size: [u32; 2],
    pub is_panorama: bool,
    pub link: Option<Link>,
}

/// Gives the result of work on a graphics device of its own.
///
/// The window's must be idle whenever the window is resized, and a fault on it, such as running out of memory, ends the
/// program.
pub(super) fn on_own_device<T>(work: impl FnOnce(&Gpu) -> Result<T>) -> Result<T> {
    // wgpu panics on some faults of a device that has been lost.
    catch_unwind(AssertUnwindSafe(|| work(&Gpu::headless()?)))
        .unwrap_or_else(|_| bail!("the graphics adapter failed. Try a smaller size."))
}

/// The same place at a level of quality.
pub(super) fn at_quality(scene: Scene, quality: Quality) -> Result<Scene> {
    if scene.quality == quality { Ok(scene) } else { Scene::open(scene.terrain, scene.presentation, quality) }
}

impl Screenshot {
    /// Draws and saves it at the best quality, whatever the window shows, and gives the message to show.
    pub fn save(&self, scene: Scene) -> String {
        let Self { camera, lens, time, past, has_lightning, size, is_panorama, .. } = *self;
        // Viewers of panoramas look for their description in JPEG files.
        let path = new_path(scene.terrain.document().seed).with_extension(if is_panorama { "jpg" } else { "png" });
        let saved = on_own_device(|gpu| {
            let (shot, monitor) = (
                &Shot { lens, time, past: Some(past), has_lightning, ..Shot::still(camera, &self.view) },
                &Monitor::default(),
            );
            let scene = at_quality(scene, Quality::High)?;
            let pixels = &match is_panorama {
                true => Panorama::new(gpu, scene, shot, size, monitor)?.develop(shot)?,
                false => Still::new(gpu, scene, shot, size, monitor)?.finish(shot)?,
            };
            let (source, heading) =
                (self.link.as_ref().map(Link::to_string), is_panorama.then_some(camera.yaw.to_degrees()));
            atomic::write_with(&path, |file| Photo { size, pixels, source, heading }.write(file, &path))
        });
        saved.map_or_else(|error| format!("No screenshot: {error:#}"), |()| format!("Saved {}", path.display()))
    }
}
