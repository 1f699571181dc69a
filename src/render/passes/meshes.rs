//! Draws the props that are largest on screen as meshes, within a budget of triangles; and their shadows.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use super::mesh_library::{MeshKey, MeshLibrary, Part};
use super::parts::*;
use crate::catalogue::{Catalogue, Detail, SOLID_IMPORTANCE, VARIANTS};
use crate::render::frame::Frame;
use crate::render::looks::WALL_MATERIAL;
use crate::stream::{Frustum, MeshBudget, MeshInstance, Prop, Selection, Streamer};
use crate::terrain::Bridge;

pub(super) const SHADER: Shader = Shader { name: "meshes", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };
/// The fraction by which a prop grows on screen while one level of detail dissolves into the next.
pub(in crate::render) const FADE: f32 = 0.15;
/// The height over distance down to which a prop may cast its mesh's shadow.
const LEAST_CASTER: f32 = 0.12;
/// The same for decor, which has no other shadow.
const LEAST_DECOR_CASTER: f32 = 0.015;
/// Metres that a bridge's piles reach below its deck.
const PILE_DEPTH: f32 = 9.0;

bindings! {
    struct Inputs {
        instances: Buffer = Slot::storage("array<MeshInstance>"),
        vertices: Buffer = Slot::storage("array<MeshVertex>"),
    }
}

/// Meshes to choose from, each with its size over its distance, largest first.
type Candidates = [(f32, MeshInstance)];
type Chosen = Vec<(MeshKey, MeshInstance)>;

/// Props, sorted into a draw for each mesh.
struct MeshList {
    list: List,
    group: CachedGroup,
    runs: Vec<(Part, Range<u32>)>,
    /// By `Finish`.
    pipelines: Vec<wgpu::RenderPipeline>,
}

impl MeshList {
    fn new(gpu: &Gpu, label: &'static str, pipelines: Vec<wgpu::RenderPipeline>) -> Self {
        Self { list: List::new(gpu, label), group: CachedGroup::default(), runs: Vec::new(), pipelines }
    }

    fn fill(&mut self, gpu: &Gpu, library: &MeshLibrary, mut chosen: Chosen) {
        chosen.sort_by_key(|chosen| chosen.0);
        self.runs.clear();
        for same in chosen.chunk_by(|a, b| a.0 == b.0) {
            let first = self.runs.last().map_or(0, |run| run.1.end);
            self.runs.push((library.parts[&same[0].0].clone(), first..first + same.len() as u32));
        }
        let instances: Vec<_> = chosen.iter().map(|chosen| chosen.1).collect();
        self.group.update(gpu, &Inputs { instances: self.list.fill(gpu, &instances), vertices: &library.vertices });
    }

    fn draw(&self, pass: &mut Pass, library: &MeshLibrary) {
        pass.set_index_buffer(library.indices.slice(..), wgpu::IndexFormat::Uint32);
        self.group.set(pass, 1);
        for (part, props) in &self.runs {
            pass.set_pipeline(&self.pipelines[part.finish as usize]);
            pass.draw_indexed(part.indices.clone(), 0, props.clone());
        }
    }
}

pub(in crate::render) struct MeshPass {
    pub library: MeshLibrary,
    seen: MeshList,
    casters: MeshList,
}

impl MeshPass {
    pub fn new(gpu: &Gpu, prelude: &str, library: MeshLibrary, has_own_models: bool) -> Self {
        let program = Program::new(gpu, &SHADER, prelude);
        let output = Output::GBuffer { back_faces: true };
        let entries = [
            ["vertex", "foliage", "cut_out"],
            ["vertex", "solid", ""],
            ["painted_vertex", "painted", "painted_cut_out"],
        ];
        let entries = &entries[..2 + usize::from(has_own_models)];
        let seen =
            entries.iter().map(|[vertex, fragment, _]| program.pipeline(vertex, Some(fragment), output)).collect();
        let caster = |[.., holes]: &[&str; 3]| {
            program.pipeline("near_shadow", Some(*holes).filter(|name| !name.is_empty()), Output::ShadowMap)
        };
        let casters = entries.iter().map(caster).collect();
        Self {
            library,
            seen: MeshList::new(gpu, "near props", seen),
            casters: MeshList::new(gpu, "mesh casters", casters),
        }
    }

    /// Picks the props, and tells `frame` the size from which they are meshes.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        streamer: &Streamer,
        selection: &Selection,
        frustum: Frustum,
        frame: &mut Frame,
    ) {
        let (library, budget) = (&self.library, streamer.scene().quality.budget());
        let mut chosen = bridges(library, &streamer.scene().catalogue, frustum, frame);
        let least = |budget: &MeshBudget| budget.pixels[Detail::Simple as usize] * frame.footprint;
        if let Some(budget) = &budget.decor {
            let near = largest_decor(streamer, selection, frustum, frame, least(budget));
            choose_levels(library, &near, budget, frame.footprint, &mut chosen);
        }
        let near = largest(streamer, selection, frustum, frame, least(&budget.meshes));
        frame.mesh_from = choose_levels(library, &near, &budget.meshes, frame.footprint, &mut chosen);
        self.seen.fill(gpu, library, chosen);
    }

    /// Picks the props on every side that cast their meshes' shadows, and tells `frame` the size from which they do.
    pub fn prepare_shadow(&mut self, gpu: &Gpu, streamer: &Streamer, selection: &Selection, frame: &mut Frame) {
        let (library, budget) = (&self.library, streamer.scene().quality.budget());
        let mut chosen = bridges(library, &streamer.scene().catalogue, Frustum::ALL_ROUND, frame);
        let mut choose = |near: &Candidates, least: f32, triangles: usize| {
            let detail = budget.shadow_mesh_detail;
            let from = threshold(library, near, detail, least, triangles);
            let casters = near.iter().take_while(|near| near.0 > from);
            chosen.extend(casters.map(|(_, instance)| (MeshKey::Model(detail, instance.prop.variant()), *instance)));
            from
        };
        let decor = largest_decor(streamer, selection, Frustum::ALL_ROUND, frame, LEAST_DECOR_CASTER);
        choose(&decor, LEAST_DECOR_CASTER, budget.shadow_mesh_triangles / 2);
        let props = largest(streamer, selection, Frustum::ALL_ROUND, frame, LEAST_CASTER);
        frame.mesh_shadow_from = choose(&props, LEAST_CASTER, budget.shadow_mesh_triangles);
        self.casters.fill(gpu, library, chosen);
    }

    pub fn triangles(&self) -> usize {
        self.seen.runs.iter().map(|(part, props)| part.indices.len() / 3 * props.len()).sum()
    }

    pub fn draw(&self, pass: &mut Pass) {
        self.seen.draw(pass, &self.library);
    }

    pub fn draw_shadow(&self, pass: &mut Pass) {
        self.casters.draw(pass, &self.library);
    }
}

/// The size down to which `near` can have a level of detail: `least`, or that of the first one over budget, which
/// moves smoothly with the camera.
fn threshold(library: &MeshLibrary, near: &Candidates, detail: Detail, least: f32, mut triangles: usize) -> f32 {
    let is_over_budget = |(_, instance): &&(f32, MeshInstance)| {
        let cost = library.parts[&MeshKey::Model(detail, instance.prop.variant())].indices.len() / 3;
        triangles.checked_sub(cost).map(|left| triangles = left).is_none()
    };
    near.iter().take_while(|near| near.0 > least).find(is_over_budget).map_or(least, |first| first.0)
}

/// Gives each of `near` its level of detail, or the two that it is dissolving between. Returns the size from which
/// they have any.
fn choose_levels(
    library: &MeshLibrary,
    near: &Candidates,
    budget: &MeshBudget,
    footprint: f32,
    chosen: &mut Chosen,
) -> f32 {
    let mut finer_from = f32::INFINITY;
    for detail in Detail::ALL.into_iter().filter(|&detail| budget.triangles[detail as usize] > 0) {
        let rest = &near[near.partition_point(|near| near.0 >= finer_from * (1.0 + FADE))..];
        let least = budget.pixels[detail as usize] * footprint;
        let from = threshold(library, rest, detail, least, budget.triangles[detail as usize]).min(finer_from);
        for &(size, instance) in rest.iter().take_while(|near| near.0 > from) {
            let shown = [finer_from, from].map(|from| ((size / from - 1.0) / FADE).clamp(0.0, 1.0));
            chosen.push((MeshKey::Model(detail, instance.prop.variant()), MeshInstance { shown, ..instance }));
        }
        finer_from = from;
    }
    finer_from
}

fn bridges(library: &MeshLibrary, catalogue: &Catalogue, frustum: Frustum, frame: &Frame) -> Chosen {
    let [timber, stone] =
        [catalogue.land.timber, catalogue.land.wall_color].map(|color| Prop::look(color.0, catalogue.plain_model(), 0));
    let seen = |(number, bridge): (usize, &Bridge)| {
        let [from, to] = bridge.ends.map(|end| Vec3::from(end) - Vec3::from(frame.eye));
        let half = (to - from).abs() / 2.0 + bridge.width + PILE_DEPTH;
        let prop = Prop { position: bridge.ends[0], height: 1.0, radius: 1.0, reach: 1e6, rotation: 0.0, look: 0 };
        let part = |look, material| MeshInstance { material, ..Prop { look, ..prop }.into() };
        (frustum.sees((from + to) / 2.0, half) && from.length() * frame.footprint < bridge.width).then(|| {
            [
                (MeshKey::Bridge(number), part(timber, MeshInstance::TIMBER)),
                (MeshKey::Abutments(number), part(stone, WALL_MATERIAL as u32)),
            ]
        })
    };
    library.bridges.iter().enumerate().filter_map(seen).flatten().collect()
}

/// As [`largest`], for decor, less any that the eye is inside.
fn largest_decor(
    streamer: &Streamer,
    selection: &Selection,
    frustum: Frustum,
    frame: &Frame,
    least: f32,
) -> Vec<(f32, MeshInstance)> {
    let (eye, mut found) = (Vec3::from(frame.eye), Vec::new());
    let holds_eye =
        |decor: &MeshInstance| decor.top_at(&streamer.scene().catalogue, eye.xz()).is_some_and(|top| top > eye.y - 0.3);
    for visible in &selection.prop_groups {
        let decor = &streamer.cache.slot(visible.slot).groups[visible.group].decor;
        for instance in decor.iter().take_while(|instance| instance.prop.span() > least * visible.distance) {
            let (foot, span) = (Vec3::from(instance.prop.position) - eye, instance.prop.span());
            if span > least * foot.length()
                && frustum.sees(foot, Vec3::new(0.6, 1.0, 0.6) * span)
                && !holds_eye(instance)
            {
                found.push((span / foot.length(), *instance));
            }
        }
    }
    found.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    found
}

/// The props in view whose heights over their distances exceed `least`, with those sizes, largest first.
fn largest(
    streamer: &Streamer,
    selection: &Selection,
    frustum: Frustum,
    frame: &Frame,
    least: f32,
) -> Vec<(f32, MeshInstance)> {
    let (models, mut found) = (&streamer.scene().catalogue.models, Vec::new());
    for visible in &selection.prop_groups {
        let chunk = streamer.cache.slot(visible.slot);
        let group = &chunk.groups[visible.group];
        if group.tallest * SOLID_IMPORTANCE < least * visible.distance {
            continue;
        }
        let is_drawn = |prop: &&Prop| prop.reach > visible.distance * frame.prop_footprint;
        for prop in chunk.props[group.props.clone()].iter().take_while(is_drawn) {
            let foot = Vec3::from(prop.position) - Vec3::from(frame.eye);
            let importance = models[prop.variant() / VARIANTS].importance();
            let (size, half) =
                (prop.height * importance / foot.length(), Vec3::new(prop.radius, prop.height / 2.0, prop.radius));
            if size > least && frustum.sees(foot + Vec3::Y * half.y, half * 1.2) {
                found.push((size, (*prop).into()));
            }
        }
    }
    found.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    found
}
