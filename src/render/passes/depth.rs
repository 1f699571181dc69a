//! Draws all geometry, with nothing dear in any fragment shader: into the visibility buffer, or into a shadow map.

use super::choose::{ChoosePass, Job, draw_offset, quad_indices};
use super::parts::*;
use super::patches::{Patches, Sheet};
use crate::render::resident::library::{DrawList, Library, LibraryBindings};

pub(super) const SHADER: Shader =
    Shader { name: "depth", groups: &[SharedBindings::LAYOUT, LibraryBindings::LAYOUT, Lists::LAYOUT] };

bindings! {
    struct Lists {
        batch: Buffer = Slot::indexed("Batch"),
        patches: Buffer = Slot::storage("array<Patch>"),
        draws: Buffer = Slot::storage("array<Draw>"),
        drawn: Buffer = Slot::storage("array<DrawnCluster>"),
        posed: Buffer = Slot::storage("array<Posed>"),
    }
}

/// Whose picture is drawn.
#[derive(Clone, Copy)]
pub(in crate::render) enum Seen {
    FromEye,
    FromLight,
}

struct Pipelines {
    ground: Pipeline,
    /// By `DrawList`. Absent for a list that no shape has anything in.
    things: [Option<Pipeline>; DrawList::ALL.len()],
}

pub(in crate::render) struct DepthPass {
    /// By `Seen`.
    pipelines: [Pipelines; 2],
    quads: wgpu::Buffer,
    group: CachedGroup,
}

impl DepthPass {
    pub fn new(workshop: &Workshop, has_imported: bool) -> Self {
        let program = workshop.program(&SHADER);
        // The vertex shader, the fragment shaders for the eye and for the light, and whether back faces are drawn.
        let entries = |list, seen| match list {
            DrawList::Stone => Some(("stone", ["solid", ""], false)),
            DrawList::Wood => Some(("wood", ["solid", ""], false)),
            DrawList::Painted => has_imported.then_some(("painted", ["solid", ""], true)),
            DrawList::Leaves => Some(("leaves", ["solid", ""], true)),
            DrawList::CutOuts => Some(("cut_outs", ["cut_out", "cut_out_shadow"], true)),
            DrawList::Shoots => matches!(seen, Seen::FromEye).then_some(("shoots", ["cut_out", ""], true)),
            DrawList::Impostors => Some(("impostors", ["impostor", "impostor_shadow"], true)),
        };
        let pipelines = [Seen::FromEye, Seen::FromLight].map(|seen| {
            let pipeline = |(vertex, fragments, back_faces): (_, [&'static str; 2], _)| {
                let output = [Output::Visibility { back_faces }, Output::ShadowMap { back_faces }][seen as usize];
                program.pipeline(vertex, Some(fragments[seen as usize]).filter(|entry| !entry.is_empty()), output)
            };
            let ground = [("ground", ["ground_address", ""], false), ("ground_shadow", ["", ""], true)][seen as usize];
            Pipelines { ground: pipeline(ground), things: DrawList::ALL.map(|list| entries(list, seen).map(pipeline)) }
        });
        let quads = workshop.gpu.buffer("quads", &quad_indices(), wgpu::BufferUsages::INDEX);
        Self { pipelines, quads, group: CachedGroup::default() }
    }

    pub fn bind(&mut self, gpu: &Gpu, chosen: &ChoosePass, patches: &Patches) {
        let lists = Lists {
            batch: &chosen.batches.buffer,
            patches: &patches.list.buffer,
            draws: &chosen.tally.buffer,
            drawn: &chosen.drawn,
            posed: &chosen.posed,
        };
        self.group.update(gpu, &lists);
    }

    /// Makes a pass ready for the draws of a job.
    pub fn begin(&self, pass: &mut Pass, library: &Library, job: &Job) {
        library.group.set(pass, 1);
        pass.set_bind_group(2, self.group.get(), &job.offset());
    }

    pub fn draw_ground(&self, pass: &mut Pass, seen: Seen, patches: &Patches, sheet: &Sheet) {
        pass.set_pipeline(&self.pipelines[seen as usize].ground);
        patches.draw(pass, sheet);
    }

    pub fn draw_things(&self, pass: &mut Pass, seen: Seen, chosen: &ChoosePass, job: &Job) {
        pass.set_index_buffer(self.quads.slice(..), wgpu::IndexFormat::Uint16);
        for (list, pipeline) in DrawList::ALL.into_iter().zip(&self.pipelines[seen as usize].things) {
            if let Some(pipeline) = pipeline.as_ref().filter(|_| !job.is_empty()) {
                pass.set_pipeline(pipeline);
                pass.draw_indexed_indirect(&chosen.tally.buffer, draw_offset(job, list));
            }
        }
    }
}
