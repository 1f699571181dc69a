//! A solid made of many blocks, as signed distances on a grid, and the one skin that is drawn over them all.

use fast_surface_nets::ndshape::RuntimeShape;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use glam::{UVec3, Vec3, Vec4};

use crate::catalogue::bake::simplified;
use crate::catalogue::mesh::{Part, Substance, Vertex};
use crate::foundation::dice::sunflower;
use crate::foundation::math::larger;

/// The cells from the surface to which distances are kept.
const BAND: f32 = 2.0;
/// The rays that a vertex looks for the sky along, and the cells out at which each is tested.
const RAYS: usize = 12;
const RAY_STEPS: [f32; 5] = [1.2, 2.4, 4.0, 7.0, 12.0];
/// The cells by which the skin may stray from the solid.
const SKIN_ERROR: f32 = 0.2;

/// An outward normal, and its distance from the middle.
pub(super) type Face = (Vec3, f32);

/// A convex solid with worn edges.
pub(super) struct Block {
    pub middle: Vec3,
    /// It is cut off at this far from its middle.
    pub reach: Vec3,
    pub faces: Vec<Face>,
    pub rounding: f32,
    pub tint: Vec3,
}

pub(super) struct Volume {
    size: UVec3,
    corner: Vec3,
    cell: f32,
    distances: Vec<f32>,
    /// Of the nearest block.
    tints: Vec<Vec3>,
}

impl Volume {
    /// It reaches `half` each way from the origin.
    pub fn empty(half: Vec3, cell: f32) -> Self {
        let size = (2.0 * half / cell).ceil().as_uvec3() + 1;
        let count = size.element_product() as usize;
        Self { size, corner: -half, cell, distances: vec![BAND * cell; count], tints: vec![Vec3::ONE; count] }
    }

    fn index(&self, at: UVec3) -> usize {
        ((at.z * self.size.y + at.y) * self.size.x + at.x) as usize
    }

    /// The outermost samples are left empty, so that the skin is closed.
    fn sample_near(&self, at: Vec3) -> UVec3 {
        ((at - self.corner) / self.cell + 0.5).as_uvec3().clamp(UVec3::ONE, self.size - 2)
    }

    pub fn add(&mut self, block: &Block) {
        let [low, high] =
            [-1.0, 1.0].map(|side| self.sample_near(block.middle + side * (block.reach + BAND * self.cell)));
        // Neighbours overlap a little, so that only their worn edges part them.
        let inset = block.rounding - 0.6 * self.cell;
        // Four faces at a time: their normals' coordinates, and their distances.
        let fours: Vec<[Vec4; 4]> = (block.faces.chunks(4))
            .map(|faces| {
                let face =
                    |lane: usize| faces.get(lane).map_or(Vec4::W * 9.0, |&(out, reach)| out.extend(reach - inset));
                [0, 1, 2, 3].map(|axis| Vec4::from([0, 1, 2, 3].map(|lane| face(lane)[axis])))
            })
            .collect();
        for (y, z) in (low.z..=high.z).flat_map(|z| (low.y..=high.y).map(move |y| (y, z))) {
            for sample in (low.x..=high.x).map(|x| UVec3::new(x, y, z)) {
                let (at, index) = (self.corner + sample.as_vec3() * self.cell - block.middle, self.index(sample));
                let (squares, most) =
                    fours.iter().fold((Vec4::ZERO, Vec4::MIN), |(squares, most), [x, y, z, reach]| {
                        let past = x * at.x + y * at.y + z * at.z - reach;
                        (squares + past.max(Vec4::ZERO) * past, most.max(past))
                    });
                let distance = squares.element_sum().sqrt() - larger(-most.max_element(), 0.0) - block.rounding;
                if distance < self.distances[index] {
                    (self.distances[index], self.tints[index]) = (distance, block.tint);
                }
            }
        }
    }

    fn open_sky(&self, at: Vec3, normal: Vec3, rays: &[Vec3]) -> f32 {
        let (across, along) = normal.any_orthonormal_pair();
        let is_open = |ray: &&Vec3| {
            let way = (across * ray.x + along * ray.y + normal * ray.z) * self.cell;
            let start = at + 0.6 * self.cell * normal;
            RAY_STEPS.iter().all(|&step| self.distances[self.index(self.sample_near(start + way * step))] > 0.0)
        };
        rays.iter().filter(is_open).count() as f32 / rays.len() as f32
    }

    /// `weather` may move each vertex.
    pub fn skin(&self, weather: impl Fn(&mut Vertex)) -> Part {
        let mut net = SurfaceNetsBuffer::default();
        surface_nets(
            &self.distances,
            &RuntimeShape::<u32, 3>::new(self.size.into()),
            [0; 3],
            (self.size - 1).into(),
            &mut net,
        );
        let rays: Vec<_> = sunflower(RAYS).map(|at| at.extend((1.0 - at.length_squared()).sqrt())).collect();
        let vertex = |(&at, &normal): (&[f32; 3], &[f32; 3])| {
            let mut vertex = Vertex::new(self.corner + Vec3::from(at) * self.cell, normal.into());
            vertex.open_sky = self.open_sky(vertex.position, vertex.normal, &rays);
            vertex.color = self.tints[self.index(self.sample_near(vertex.position))] * (0.8 + 0.25 * vertex.open_sky);
            weather(&mut vertex);
            vertex
        };
        let vertices = net.positions.iter().zip(&net.normals).map(vertex).collect();
        let mut part = Part { substance: Substance::Stone, vertices, indices: net.indices };
        part.smooth_normals();
        simplified(&part, SKIN_ERROR * self.cell)
    }
}
