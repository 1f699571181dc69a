//! Draws the props that are largest on screen as meshes, within a budget of triangles.

use std::ops::Range;

use glam::{DVec2, Vec3};

use super::Gpu;
use super::art::{Mesh, MeshVertex, art, bridge};
use super::frame::Frame;
use super::kit::{List, Output, Program, STORAGE};
use crate::stream::{Budget, Frustum, Kind, Prop, Selection, Streamer, VARIANTS};
use crate::terrain::Bridge;

/// The fraction by which a prop grows on screen while one level of detail dissolves into the next.
pub(super) const FADE: f32 = 0.15;
/// A flat picture of a rock gives itself away far sooner than one of a tree, so rocks count as this much larger.
pub(super) const SOLID_IMPORTANCE: f32 = 8.0;

const TIMBER: [u8; 3] = [0x6c, 0x5e, 0x4e];

/// A mesh's place in the index buffer.
#[derive(Clone)]
struct Part {
    indices: Range<u32>,
    solid: bool,
}

/// Meshes on the GPU.
struct Library {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    parts: Vec<Part>,
}

impl Library {
    fn new<'a>(gpu: &Gpu, meshes: impl Iterator<Item = &'a Mesh>) -> Self {
        let (mut vertices, mut indices, mut parts): (Vec<MeshVertex>, Vec<u32>, _) =
            (Vec::new(), Vec::new(), Vec::new());
        for mesh in meshes {
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend(&mesh.vertices);
            parts.push(Part { indices: first..indices.len() as u32, solid: mesh.is_solid() });
        }
        let vertices = gpu.buffer("mesh vertices", &vertices, wgpu::BufferUsages::STORAGE);
        Self { vertices, indices: gpu.buffer("mesh indices", &indices, wgpu::BufferUsages::INDEX), parts }
    }
}

pub(super) struct MeshPass {
    layout: wgpu::BindGroupLayout,
    /// For foliage, and for stone.
    pipelines: [wgpu::RenderPipeline; 2],
    /// Each model's full mesh and simple mesh, and then each bridge.
    library: Library,
    list: List,
    bridges: Vec<Bridge>,
}

pub(super) struct Meshes {
    group: wgpu::BindGroup,
    runs: Vec<(Part, Range<u32>)>,
}

impl Meshes {
    pub fn triangles(&self) -> usize {
        self.runs.iter().map(|(part, props)| part.indices.len() / 3 * props.len()).sum()
    }
}

impl MeshPass {
    pub fn new(gpu: &Gpu, budget: &Budget, frame: &wgpu::BindGroupLayout) -> Self {
        let layout = gpu.layout("meshes", &[STORAGE, STORAGE]);
        let program = Program::new(gpu, "meshes", budget, &[frame, &layout]);
        let pipelines =
            ["foliage", "solid"].map(|fragment| program.pipeline("vertex", Some(fragment), Output::Surfaces(false)));
        Self {
            pipelines,
            library: Library::new(gpu, art().models.iter().flatten()),
            list: List::new(gpu, "near props"),
            bridges: Vec::new(),
            layout,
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
    ) -> Meshes {
        let bridges = streamer.scene().terrain.features().bridges;
        if bridges != self.bridges {
            let meshes: Vec<_> =
                bridges.iter().map(|b| bridge(Vec3::from(b.ends[1]) - Vec3::from(b.ends[0]), b.width)).collect();
            (self.library, self.bridges) =
                (Library::new(gpu, art().models.iter().flatten().chain(&meshes)), bridges.to_vec());
        }
        let (budget, eye, parts) = (streamer.scene().quality.budget(), Vec3::from(frame.eye), &self.library.parts);
        let mut from = budget.mesh_pixels.map(|pixels| pixels * frame.footprint);
        let mut near: Vec<(f32, Prop)> = Vec::new();
        for stand in &selection.stands {
            let chunk = streamer.cache.slot(stand.slot);
            let group = &chunk.groups[stand.group];
            if group.tallest * SOLID_IMPORTANCE < from[1] * stand.distance {
                continue;
            }
            for prop in chunk.props[group.props.clone()]
                .iter()
                .take_while(|prop| prop.reach > stand.distance * frame.prop_footprint)
            {
                let [x, y, z] = prop.position;
                let at =
                    stand.image.place(DVec2::new(x.into(), z.into()), frame.world_size.map(f64::from).into()).as_vec2();
                let foot = Vec3::new(at.x, y, at.y) - eye;
                let size =
                    prop.height * if parts[2 * prop.model()].solid { SOLID_IMPORTANCE } else { 1.0 } / foot.length();
                let half = Vec3::new(prop.radius, prop.height * 0.5, prop.radius) * 1.2;
                if size > from[1] && frustum.sees(foot + Vec3::Y * prop.height * 0.5, half) {
                    near.push((size, Prop { position: [at.x, y, at.y], ..*prop }));
                }
            }
        }

        // Raising a threshold to the size of the first prop over budget keeps it moving smoothly with the camera.
        near.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut chosen: Vec<(usize, Prop)> = Vec::new();
        for detail in 0..2 {
            let mut left = budget.mesh_triangles[detail] as isize;
            let largest = if detail == 0 { f32::MAX } else { from[0] * (1.0 + FADE) };
            for &(size, prop) in near.iter().skip_while(|near| near.0 >= largest) {
                let part = 2 * prop.model() + detail;
                left -= parts[part].indices.len() as isize / 3;
                if size <= from[detail] || left < 0 {
                    from[detail] = from[detail].max(size);
                    break;
                }
                chosen.push((part, prop));
            }
        }
        frame.mesh_from = from;

        for (part, bridge) in (parts.len() - bridges.len()..).zip(bridges) {
            let [from, to] = bridge.ends.map(|end| Vec3::from(end) - eye);
            let seen = frustum.sees((from + to) / 2.0, (to - from).abs() / 2.0 + bridge.width + 9.0)
                && from.length() * frame.footprint < bridge.width;
            let look = u32::from_le_bytes([TIMBER[0], TIMBER[1], TIMBER[2], Kind::Post as u8 * VARIANTS as u8]);
            chosen.extend(seen.then_some((
                part,
                Prop { position: bridge.ends[0], height: 1.0, radius: 1.0, reach: 1e6, rotation: 0.0, look },
            )));
        }
        chosen.sort_by_key(|&(part, _)| (part % 2, part));
        let (props, mut runs): (Vec<Prop>, Vec<(Part, Range<u32>)>) =
            (chosen.iter().map(|chosen| chosen.1).collect(), Vec::new());
        for same in chosen.chunk_by(|a, b| a.0 == b.0) {
            let first = runs.last().map_or(0, |run| run.1.end);
            runs.push((parts[same[0].0].clone(), first..first + same.len() as u32));
        }
        Meshes {
            group: gpu.group(
                "meshes",
                &self.layout,
                [self.list.fill(gpu, &props), self.library.vertices.as_entire_binding()],
            ),
            runs,
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, meshes: &Meshes) {
        pass.set_index_buffer(self.library.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (part, props) in &meshes.runs {
            pass.set_pipeline(&self.pipelines[usize::from(part.solid)]);
            pass.set_bind_group(1, &meshes.group, &[]);
            pass.draw_indexed(part.indices.clone(), 0, props.clone());
        }
    }
}
