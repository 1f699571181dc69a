//! A small map of the world after each stage, redrawn from the first stage that a change reaches.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Context, TextureHandle, TextureOptions};

use crate::app::job::Job;
use crate::app::map;
use crate::app::workspace::Workspace;
use crate::explore::{Map, Presentation};
use crate::stream::CHUNK_CELLS;
use crate::terrain::{Build, StageKeys, Window};
use crate::world::Stage;
use crate::{Terrain, World};

const SAMPLES: usize = 130 * 130;

struct Thumbnail {
    /// Those of the session's whole world when this was drawn.
    keys: Arc<StageKeys>,
    /// Whether its stage would still give the same.
    is_current: bool,
    /// Absent if the stage could not be built.
    picture: Option<(Arc<Terrain>, TextureHandle)>,
}

/// The stage drawn, and for materials the time that they take on one chunk.
type Drawing = (Stage, Thumbnail, Option<Duration>);

#[derive(Default)]
pub(super) struct Thumbnails {
    stages: [Option<Thumbnail>; Stage::ALL.len()],
    /// The session's revision, and the keys of its world.
    current: Option<(u64, Arc<StageKeys>)>,
    job: Job<Drawing>,
    pub material_time: Option<Duration>,
}

impl Thumbnails {
    pub fn texture(&self, stage: Stage) -> Option<&TextureHandle> {
        self.stages[stage as usize].as_ref()?.picture.as_ref().map(|(_, texture)| texture)
    }

    /// Whether a stage's result is known for the world as it is now.
    pub fn is_current(&self, stage: Stage) -> bool {
        self.stages[stage as usize].as_ref().is_some_and(|drawn| drawn.is_current)
    }

    /// The stage being drawn.
    pub fn running(&self) -> Option<Stage> {
        Stage::ALL.into_iter().find(|&stage| self.job.is_running() && !self.is_current(stage))
    }

    /// Draws one stale stage at a time, and only while the picture itself is not being built.
    pub fn refresh(&mut self, context: &Context, workspace: &Workspace) {
        if let Some((stage, thumbnail, took)) = self.job.collect() {
            self.stages[stage as usize] = Some(thumbnail);
            self.material_time = took.or(self.material_time);
        }
        let (world, revision) = (workspace.session.world(), workspace.session.revision());
        if self.current.as_ref().is_none_or(|current| current.0 != revision) {
            let keys = &self.current.insert((revision, Arc::new(StageKeys::new(world)))).1;
            for (stage, drawn) in Stage::ALL.into_iter().zip(&mut self.stages) {
                let Some(drawn) = drawn else { continue };
                drawn.is_current = keys.first_difference(&drawn.keys).is_none_or(|first| first as u8 > stage as u8);
            }
            self.job.cancel();
        }
        let Some((_, keys)) = self.current.clone() else { return };
        let is_free = !self.job.is_running() && workspace.is_settled();
        let Some(stage) = Stage::ALL.into_iter().find(|&stage| is_free && !self.is_current(stage)) else { return };
        let built = |index: usize| Some(self.stages.get(index)?.as_ref()?.picture.as_ref()?.0.clone());
        // The world on show has the eroded ground and the routed roads, unless an early stage is being looked at.
        let shown = workspace.scene().map(|scene| scene.terrain.clone());
        let shown = shown.filter(|shown| stage as u8 >= Stage::Hydrology as u8 && shown.document().hydrology.is_some());
        let (previous, context) = (shown.or_else(|| built((stage as usize).wrapping_sub(1))), context.clone());
        let world = world.after(stage);
        self.job.start_build(&workspace.wake, move |monitor| {
            let picture =
                draw(&world, &Build { previous: previous.as_deref(), monitor, ..Build::default() }, &context).ok();
            let took =
                picture.as_ref().filter(|_| stage == Stage::Materials).map(|(terrain, _)| time_materials(terrain));
            (stage, Thumbnail { keys, is_current: true, picture }, took)
        });
    }

    pub fn forget(&mut self) {
        *self = Self::default();
    }
}

fn draw(world: &World, build: &Build, context: &Context) -> Result<(Arc<Terrain>, TextureHandle)> {
    let terrain = Terrain::build_with(world, build)?;
    let image = map::image(&Map::new(&terrain, &Presentation::default(), SAMPLES, &build.monitor));
    Ok((Arc::new(terrain), context.load_texture("stage", image, TextureOptions::LINEAR)))
}

/// Materials have no whole-world work to time: they are laid on each chunk as it is baked.
fn time_materials(terrain: &Terrain) -> Duration {
    let middle = terrain.lattice().cells.map(|cells| cells / 2);
    let window = Window::between(middle, middle.map(|line| line + CHUNK_CELLS as i32), 0);
    let samples = terrain.samples(window);
    let start = Instant::now();
    std::hint::black_box(terrain.ids_and_colors(&samples));
    start.elapsed()
}
