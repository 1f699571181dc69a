//! A small map of the world after each stage, redrawn from the first stage that a change reaches.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Context, TextureHandle, TextureOptions};

use crate::app::job::Job;
use crate::app::map;
use crate::app::workspace::Workspace;
use crate::stream::{CHUNK_CELLS, Map, Presentation};
use crate::terrain::{Build, Window, every_sample};
use crate::world::Stage;
use crate::{Terrain, World};

const SAMPLES: usize = 130 * 130;

struct Thumbnail {
    /// The session's whole world when this was drawn, or last found to hold.
    world: Arc<World>,
    /// Absent if the stage could not be built.
    picture: Option<(Arc<Terrain>, TextureHandle)>,
}

/// The stage drawn, and for materials the time that they take on one chunk.
type Drawing = (Stage, Thumbnail, Option<Duration>);

#[derive(Default)]
pub(super) struct Thumbnails {
    stages: [Option<Thumbnail>; Stage::ALL.len()],
    /// The session's world, and its revision.
    current: (u64, Arc<World>),
    /// How often the files that the world reads had changed when these were drawn.
    asset_changes: u64,
    job: Job<Drawing>,
    pub material_time: Option<Duration>,
}

impl Thumbnails {
    pub fn texture(&self, stage: Stage) -> Option<&TextureHandle> {
        self.stages[stage as usize].as_ref()?.picture.as_ref().map(|(_, texture)| texture)
    }

    /// Whether a stage's result is known for the world as it is now.
    pub fn is_current(&self, stage: Stage) -> bool {
        self.stages[stage as usize].as_ref().is_some_and(|drawn| Arc::ptr_eq(&drawn.world, &self.current.1))
    }

    /// The stage being drawn.
    pub fn running(&self) -> Option<Stage> {
        Stage::ALL.into_iter().find(|&stage| self.job.is_running() && !self.is_current(stage))
    }

    /// Draws one stale stage at a time, and only while the picture itself is not being built.
    pub fn refresh(&mut self, context: &Context, workspace: &Workspace) {
        if self.asset_changes != workspace.session.asset_changes() {
            *self = Self { asset_changes: workspace.session.asset_changes(), ..Self::default() };
        }
        if self.current.0 != workspace.session.revision() {
            self.current = (workspace.session.revision(), Arc::new(workspace.session.world().clone()));
        }
        if let Some((stage, thumbnail, took)) = self.job.collect() {
            self.stages[stage as usize] = Some(thumbnail);
            self.material_time = took.or(self.material_time);
        }
        let world = self.current.1.clone();
        for (stage, drawn) in Stage::ALL.into_iter().zip(&mut self.stages) {
            if let Some(drawn) = drawn.as_mut().filter(|drawn| !Arc::ptr_eq(&drawn.world, &world))
                && world.first_difference(&drawn.world).is_none_or(|first| first as u8 > stage as u8)
            {
                drawn.world = world.clone();
            }
        }
        let is_free = !self.job.is_running() && workspace.is_settled();
        let Some(stage) = Stage::ALL.into_iter().find(|&stage| is_free && !self.is_current(stage)) else { return };
        let built = |index: usize| Some(self.stages.get(index)?.as_ref()?.picture.as_ref()?.0.clone());
        // The world on show has the eroded ground and the routed roads, unless an early stage is being looked at.
        let shown = workspace.scene().map(|scene| scene.terrain.clone());
        let shown = shown.filter(|shown| stage as u8 >= Stage::Hydrology as u8 && shown.document().hydrology.is_some());
        let (previous, context) = (shown.or_else(|| built((stage as usize).wrapping_sub(1))), context.clone());
        self.job.start(&workspace.wake, move || {
            let picture = draw(&world.after(stage), previous.as_deref(), &context).ok();
            let took =
                picture.as_ref().filter(|_| stage == Stage::Materials).map(|(terrain, _)| time_materials(terrain));
            (stage, Thumbnail { world, picture }, took)
        });
    }

    pub fn forget(&mut self) {
        *self = Self::default();
    }
}

fn draw(world: &World, previous: Option<&Terrain>, context: &Context) -> Result<(Arc<Terrain>, TextureHandle)> {
    let terrain = Terrain::build_with(world, &Build { previous, ..Build::default() })?;
    let image = map::image(&Map::new(&terrain, &Presentation::default(), SAMPLES));
    Ok((Arc::new(terrain), context.load_texture("stage", image, TextureOptions::LINEAR)))
}

/// Materials have no whole-world work to time: they are laid on each chunk as it is baked.
fn time_materials(terrain: &Terrain) -> Duration {
    let middle = terrain.lattice().cells.map(|cells| cells / 2);
    let window = Window::between(middle, middle.map(|line| line + CHUNK_CELLS as i32), 0);
    let samples = terrain.measure(&terrain.heights(window.grow(1)), &every_sample(window));
    let start = Instant::now();
    std::hint::black_box(terrain.ids_and_colors(&samples));
    start.elapsed()
}
