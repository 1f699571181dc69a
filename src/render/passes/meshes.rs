//! Draws the props that are largest on screen as meshes, within a budget of triangles; and their shadows.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;

use super::parts::*;
use crate::catalogue::{self, Catalogue, Detail, Inventory, Mesh, VARIANTS};
use crate::render::frame::Frame;
use crate::stream::{Frustum, Prop, Selection, Streamer, gpu_struct};
use crate::terrain::Bridge;

pub(super) const SHADER: Shader = Shader { name: "meshes", groups: &[SharedBindings::LAYOUT, Inputs::LAYOUT] };
/// The fraction by which a prop grows on screen while one level of detail dissolves into the next.
pub(in crate::render) const FADE: f32 = 0.15;
/// A flat picture of a rock gives itself away far sooner than one of a tree, so rocks count as this much larger.
pub(in crate::render) const SOLID_IMPORTANCE: f32 = 8.0;
/// The height over distance down to which a prop may cast its mesh's shadow.
const LEAST_CASTER: f32 = 0.12;
/// Metres that a bridge's piles reach below its deck.
const PILE_DEPTH: f32 = 9.0;

bindings! {
    struct Inputs {
        props: Buffer = Slot::storage("array<Prop>"),
        vertices: Buffer = Slot::storage("array<MeshVertex>"),
    }
}

gpu_struct! {
    /// See [`catalogue::Mesh`].
    struct MeshVertex {
        position: [f32; 3],
        sway: f32,
        normal: [f32; 3],
        brightness: f32,
        uv: [f32; 2],
        card: f32,
        /// 0 in a full mesh, 1 in a simple one, and 2 in one that is always shown.
        detail: f32,
    }
}

/// In the order of drawing, which is roughly near to far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum MeshKey {
    Bridge(usize),
    Model(Detail, usize),
}

/// A mesh's place in the index buffer.
#[derive(Clone)]
struct Part {
    indices: Range<u32>,
    solid: bool,
}

/// A world's meshes on the GPU.
pub(in crate::render) struct MeshLibrary {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    parts: HashMap<MeshKey, Part>,
    pub bridges: Vec<Bridge>,
}

impl MeshLibrary {
    pub fn new(gpu: &Gpu, catalogue: &Catalogue, inventory: &Inventory, bridges: &[Bridge]) -> Self {
        // No buffer may be empty.
        let (mut vertices, mut indices, mut parts) = (vec![MeshVertex::default()], vec![0], HashMap::new());
        let mut add = |key, mesh: &Mesh, solid| {
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend(mesh.vertices.iter().map(|vertex| MeshVertex {
                position: vertex.position.into(),
                sway: vertex.sway,
                normal: vertex.normal.into(),
                brightness: vertex.brightness,
                uv: vertex.uv.into(),
                card: vertex.card.map_or(0.0, |card| card as u32 as f32),
                detail: if let MeshKey::Model(detail, _) = key { detail as u32 as f32 } else { 2.0 },
            }));
            parts.insert(key, Part { indices: first..indices.len() as u32, solid });
        };
        for variant in inventory.models.iter().flat_map(|model| model * VARIANTS..(model + 1) * VARIANTS) {
            let model = &catalogue.models[variant / VARIANTS];
            for detail in Detail::ALL {
                add(MeshKey::Model(detail, variant), model.mesh(variant % VARIANTS, detail), model.is_solid());
            }
        }
        for (number, Bridge { ends: [from, to], width, .. }) in bridges.iter().enumerate() {
            add(MeshKey::Bridge(number), &catalogue::bridge(Vec3::from(*to) - Vec3::from(*from), *width), true);
        }
        Self {
            vertices: gpu.buffer("mesh vertices", &vertices, wgpu::BufferUsages::STORAGE),
            indices: gpu.buffer::<u32>("mesh indices", &indices, wgpu::BufferUsages::INDEX),
            parts,
            bridges: bridges.to_vec(),
        }
    }

    /// Takes `props`, which are largest first, until they are no larger than `least` or the triangles are spent.
    /// Returns the size at which it stopped: as a threshold, that moves smoothly with the camera.
    fn spend(
        &self,
        props: &[(f32, Prop)],
        detail: Detail,
        least: f32,
        mut triangles: usize,
        chosen: &mut Vec<(MeshKey, Prop)>,
    ) -> f32 {
        for &(size, prop) in props.iter().take_while(|prop| prop.0 > least) {
            let key = MeshKey::Model(detail, prop.variant());
            let Some(left) = triangles.checked_sub(self.parts[&key].indices.len() / 3) else { return size };
            triangles = left;
            chosen.push((key, prop));
        }
        least
    }

    fn bridges_in_view(&self, catalogue: &Catalogue, frustum: Frustum, frame: &Frame) -> Vec<(MeshKey, Prop)> {
        let look = Prop::look(catalogue.land.timber.0, catalogue.plain_model(), 0);
        let seen = |(number, bridge): (usize, &Bridge)| {
            let [from, to] = bridge.ends.map(|end| Vec3::from(end) - Vec3::from(frame.eye));
            let half = (to - from).abs() / 2.0 + bridge.width + PILE_DEPTH;
            let prop = Prop { position: bridge.ends[0], height: 1.0, radius: 1.0, reach: 1e6, rotation: 0.0, look };
            (frustum.sees((from + to) / 2.0, half) && from.length() * frame.footprint < bridge.width)
                .then_some((MeshKey::Bridge(number), prop))
        };
        self.bridges.iter().enumerate().filter_map(seen).collect()
    }
}

/// Props, sorted into a draw for each mesh.
struct MeshList {
    list: List,
    group: CachedGroup,
    runs: Vec<(Part, Range<u32>)>,
    /// For foliage, and for solids.
    pipelines: [wgpu::RenderPipeline; 2],
}

impl MeshList {
    fn new(gpu: &Gpu, label: &'static str, pipelines: [wgpu::RenderPipeline; 2]) -> Self {
        Self { list: List::new(gpu, label), group: CachedGroup::default(), runs: Vec::new(), pipelines }
    }

    fn fill(&mut self, gpu: &Gpu, library: &MeshLibrary, mut chosen: Vec<(MeshKey, Prop)>) {
        chosen.sort_by_key(|chosen| chosen.0);
        self.runs.clear();
        for same in chosen.chunk_by(|a, b| a.0 == b.0) {
            let first = self.runs.last().map_or(0, |run| run.1.end);
            self.runs.push((library.parts[&same[0].0].clone(), first..first + same.len() as u32));
        }
        let props: Vec<Prop> = chosen.iter().map(|chosen| chosen.1).collect();
        self.group.update(gpu, &Inputs { props: self.list.fill(gpu, &props), vertices: &library.vertices });
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, library: &MeshLibrary) {
        pass.set_index_buffer(library.indices.slice(..), wgpu::IndexFormat::Uint32);
        self.group.set(pass, 1);
        for (part, props) in &self.runs {
            pass.set_pipeline(&self.pipelines[usize::from(part.solid)]);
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
    pub fn new(gpu: &Gpu, prelude: &str, library: MeshLibrary) -> Self {
        let program = Program::new(gpu, &SHADER, prelude);
        let output = Output::GBuffer { back_faces: true };
        let seen = ["foliage", "solid"].map(|fragment| program.pipeline("vertex", Some(fragment), output));
        let casters =
            [Some("cut_out"), None].map(|fragment| program.pipeline("near_shadow", fragment, Output::ShadowMap));
        Self {
            library,
            seen: MeshList::new(gpu, "near props", seen),
            casters: MeshList::new(gpu, "mesh casters", casters),
        }
    }

    /// Picks the props, and tells `frame` the sizes from which they are meshes.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        streamer: &Streamer,
        selection: &Selection,
        frustum: Frustum,
        frame: &mut Frame,
    ) {
        let (library, budget) = (&self.library, streamer.scene().quality.budget());
        let [full, simple] = budget.mesh_pixels.map(|pixels| pixels * frame.footprint);
        let near = largest(streamer, selection, frustum, frame, simple);
        let mut chosen = library.bridges_in_view(&streamer.scene().catalogue, frustum, frame);
        let full = library.spend(&near, Detail::Full, full, budget.mesh_triangles[0], &mut chosen);
        let rest = &near[near.partition_point(|near| near.0 >= full * (1.0 + FADE))..];
        frame.mesh_from = [full, library.spend(rest, Detail::Simple, simple, budget.mesh_triangles[1], &mut chosen)];
        self.seen.fill(gpu, library, chosen);
    }

    /// Picks the props on every side that cast their meshes' shadows, and tells `frame` the size from which they do.
    pub fn prepare_shadow(&mut self, gpu: &Gpu, streamer: &Streamer, selection: &Selection, frame: &mut Frame) {
        let (library, budget) = (&self.library, streamer.scene().quality.budget());
        let near = largest(streamer, selection, Frustum::ALL_ROUND, frame, LEAST_CASTER);
        let mut chosen = library.bridges_in_view(&streamer.scene().catalogue, Frustum::ALL_ROUND, frame);
        frame.mesh_shadow_from =
            library.spend(&near, budget.shadow_mesh_detail, LEAST_CASTER, budget.shadow_mesh_triangles, &mut chosen);
        self.casters.fill(gpu, library, chosen);
    }

    pub fn triangles(&self) -> usize {
        self.seen.runs.iter().map(|(part, props)| part.indices.len() / 3 * props.len()).sum()
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.seen.draw(pass, &self.library);
    }

    pub fn draw_shadow(&self, pass: &mut wgpu::RenderPass) {
        self.casters.draw(pass, &self.library);
    }
}

/// The props in view whose heights over their distances exceed `least`, with those sizes, largest first.
fn largest(
    streamer: &Streamer,
    selection: &Selection,
    frustum: Frustum,
    frame: &Frame,
    least: f32,
) -> Vec<(f32, Prop)> {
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
            let importance = if models[prop.variant() / VARIANTS].is_solid() { SOLID_IMPORTANCE } else { 1.0 };
            let (size, half) =
                (prop.height * importance / foot.length(), Vec3::new(prop.radius, prop.height / 2.0, prop.radius));
            if size > least && frustum.sees(foot + Vec3::Y * half.y, half * 1.2) {
                found.push((size, *prop));
            }
        }
    }
    found.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    found
}
